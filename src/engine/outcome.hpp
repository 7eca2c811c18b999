#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "base/source.hpp"
#include "model/values/value.hpp"

namespace specimen {

/// The ways in which a search may save time. With any of them off, the answers are the same.
struct Strategies {
  bool counting = true;       ///< Reason about the numbers of objects and links before grounding.
  bool smallestFirst = true;  ///< Try few objects before many.
  bool sparseLinks = true;    ///< Try few partners and values for each object before all.
  bool seeding = true;        ///< Guess a completion from the invariants that ask for witnesses.
  bool symmetry = true;       ///< Rule out most renamings of an object model.
  bool deferring = true;      ///< Try to refute without the constraints and terms that are costly to ground.
  bool splitting = true;      ///< Solve independent parts of a formula apart.
  bool localSearch = true;    ///< Build many objects from random choices and repairs.

  // Tests lower these to exercise the strategies on problems that brute force can check.
  std::size_t smallProblem = 400;        ///< Problems up to this size are grounded whole at once.
  std::size_t cheapGrounding = 200'000;  ///< Constraints and terms that take more work are deferred.
  std::int64_t manyObjects = 150;        ///< For fewer, the solver is quick and finds a smallest object model.
};

enum class Phase { Reading, Grounding, Solving, Checking, Other };

/// Where a run spent its time.
struct Statistics {
  using Clock = std::chrono::steady_clock;

  std::array<Clock::duration, static_cast<std::size_t>(Phase::Other) + 1> spent{};  ///< By phase, up to `since`.
  Phase phase = Phase::Other;
  Clock::time_point since = Clock::now();
  std::size_t attempts = 0;  ///< The spaces that were grounded.
  std::size_t solverCalls = 0;
  std::size_t gates = 0;                ///< Of the largest formula.
  std::size_t clauses = 0;              ///< Of the largest formula.
  std::vector<std::string> answeredBy;  ///< The strategies that found an object model or proved that none is left.
};

struct SearchOptions {
  std::uint32_t seed = 0;
  unsigned jobs = 1;
  Control control;
  Strategies strategies;
  Statistics* statistics = nullptr;  ///< Added to, if set.
};

inline void noteSolverCall(const SearchOptions& options, std::size_t gates, std::size_t clauses) {
  if (options.statistics == nullptr) return;
  ++options.statistics->solverCalls;
  options.statistics->gates = std::max(options.statistics->gates, gates);
  options.statistics->clauses = std::max(options.statistics->clauses, clauses);
}

/// Values of terms: one entry a term, empty where any value will do.
using Combination = std::vector<std::optional<Value>>;

enum class Status { Satisfiable, Unsatisfiable, Unknown };

enum class CauseKind { Invariant, Multiplicity, Composition, Bound, Fact };

/// One member of a conflict.
struct Cause {
  CauseKind kind = CauseKind::Invariant;
  std::string name;    ///< "Class::invariant", "Association::role", a bounds key, or a fact such as "ada.name".
  std::string detail;  ///< What it demands, in words: "at most 2 Book objects".
  Span span;           ///< Empty for a default and for an option.
  bool isDefault = false;
  /// Of an invariant, once the conflict is narrowed: the conjuncts and sub-expressions at fault.
  std::vector<Span> parts;
  /// Of a max of objects or elements: what stood in its place when the conflict was tried without it.
  std::string widenedTo;
  /// Of a count that a bounds file omits: the line that lifts its default.
  std::string lineToAdd;
};

/// Causes that no object model satisfies together.
struct Conflict {
  std::vector<Cause> causes;
  /// Whether it was shown that an object model exists without any one of them. False if a budget ran out first.
  bool isMinimal = true;
  /// If the causes rule out some goal rather than every object model: the goal's parts at fault, once narrowed.
  std::vector<Span> goalParts;
};

/// How a search ended.
struct Outcome {
  Status status = Status::Unknown;  ///< Satisfiable as soon as one object model was found.
  bool exhaustive = false;          ///< It was proved that there is nothing more to find.
  bool forAnyNumber = false;        ///< That proof rests on none of the user's bounds on objects and values.
  std::string undecided;            ///< Why the search ended before it had what was asked for; empty if it had.
  std::vector<Conflict> conflicts;  ///< At least one if unsatisfiable.
};

}  // namespace specimen
