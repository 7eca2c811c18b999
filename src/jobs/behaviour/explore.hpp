#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/outcome.hpp"
#include "engine/refutation.hpp"
#include "ground/space/problem.hpp"
#include "jobs/behaviour/coverage.hpp"

/// Traces that the solver writes. Each job starts from the problem's given state, and returns what it has if it is
/// stopped or reaches a limit.
namespace specimen {

inline constexpr std::size_t defaultSteps = 10;
inline constexpr std::size_t longestTrace = 1'000;

/// The bounds of the file or, without one, none but the scope.
/// Throws InputError if no object of the state has an operation to call.
Problem behaviourProblem(ObjectModel start, std::optional<Bounds> bounds, std::optional<std::int64_t> scope);

enum class TracePurpose { Target, Violation, Deadlock, Coverage };

struct FoundTrace {
  TracePurpose purpose = TracePurpose::Target;
  Trace trace;
  bool isShortest = true;  ///< False if the search was cut short before that was shown.
};

enum class Criterion { Transitions, Pairs, Conditions };

std::string_view nameOf(Criterion criterion);
/// Those of these names, or all.
std::vector<Criterion> criteriaNamed(std::span<const std::string> names);

struct CoverGoal {
  Criterion criterion = Criterion::Transitions;
  std::string name;
  std::optional<std::size_t> trace;  ///< The first that covers it.
};

struct Exploration {
  enum class Question { Reach, Verify, Cover };

  Question question = Question::Reach;
  std::size_t steps = 0;
  std::vector<FoundTrace> traces;  ///< For `verify`, the shortest first.
  std::vector<CoverGoal> goals;
  std::optional<Breach> ofStart;  ///< What `verify` finds wrong before any step.
  /// All traces of up to so many steps have been considered. Empty if not even the starting state has.
  std::optional<std::size_t> stepsSearched;
  std::vector<std::string> restrictions;  ///< What the user's bounds left out, in words.
  std::string undecided;

  bool isShortest(const Trace& trace) const { return trace.steps.size() <= (stepsSearched ? *stepsSearched + 1 : 0); }
  /// Of each claim that there is no trace of up to `steps` steps, or no shorter one.
  Standing standing() const {
    if (!undecided.empty()) return Standing::Open;
    return restrictions.empty() ? Standing::ForAnyNumber : Standing::WithinBounds;
  }
};

/// A shortest trace to a state in which the target is true. The target may name the starting state's objects.
/// Throws InputError if that state is not valid.
Exploration reach(const Problem& problem, const Expr& target, std::size_t steps, const SearchOptions& options);

/// A shortest trace whose last call is accepted and has a breach, and a shorter one to a deadlock if there is one.
Exploration verify(const Problem& problem, std::size_t steps, const SearchOptions& options);

/// Few short traces without faults that meet as many goals of the criteria as can be met.
/// Throws InputError if the starting state is not valid.
Exploration cover(const Problem& problem, std::span<const Criterion> criteria, std::size_t steps,
                  const SearchOptions& options);

}  // namespace specimen
