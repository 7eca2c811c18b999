#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "base/source.hpp"

namespace specimen {

struct SearchOptions {
  std::uint32_t seed = 0;
  unsigned jobs = 1;
  Control control;
};

enum class Status { Satisfiable, Unsatisfiable, Unknown };

enum class CauseKind { Invariant, Multiplicity, Composition, Bound, Fact };

/// One member of a conflict.
struct Cause {
  CauseKind kind = CauseKind::Invariant;
  std::string name;    ///< "Class::invariant", "Association::role", a bounds key, or a fact such as "ada.name".
  std::string detail;  ///< What it demands, in words: "at most 2 Book objects".
  Span span;           ///< Empty for a default and for an option.
  bool isDefault = false;
};

/// Causes that no object model satisfies together.
struct Conflict {
  std::vector<Cause> causes;
  /// Whether it was shown that an object model exists without any one of them. False if a budget ran out first.
  bool isMinimal = true;
};

/// How a search ended.
struct Outcome {
  Status status = Status::Unknown;  ///< Satisfiable as soon as one object model was found.
  bool exhaustive = false;          ///< It was proved that there is nothing more to find.
  std::string undecided;            ///< Why the search ended before it had what was asked for; empty if it had.
  std::vector<Conflict> conflicts;  ///< At least one if unsatisfiable.
};

}  // namespace specimen
