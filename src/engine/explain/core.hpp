#pragma once

#include <memory>
#include <vector>

#include "base/vectors.hpp"
#include "engine/search.hpp"

namespace specimen {

/// What stays in force while a conflict is sought, and is never blamed.
struct Premises {
  Requirements background;
  std::shared_ptr<const Term> goal;  ///< A Boolean term that must be true, or null.
};

/// Requirements that no object model meets together with the premises.
struct Core {
  Requirements requirements;
  bool isMinimal = true;
  Premises premises;
  /// Whether to minimise and narrow it on a small budget, and give up at the first trial that needs more.
  bool isQuick = false;
};

Requirements unionOf(const Requirements& some, const Requirements& others);
Requirements differenceOf(const Requirements& all, const Requirements& unwanted);

Requirements keptBy(const Relaxation& relaxation, const Demands& demands);

/// Whether it is a max of objects or elements, or a bound on values.
bool limitsSpace(const Requirement& requirement);
/// Whether it is one of those, or another max.
bool isUpperBound(const Requirement& requirement);

/// Does without all but `kept`. A dropped max allows `extraObjects` more.
Relaxation dropping(const Demands& demands, const Requirements& kept, std::int64_t extraObjects);
/// The same with the least extra objects, or as many as counting shows that the rest may need.
Relaxation keepingOnly(const Demands& demands, const Requirements& kept, const Control& control);

/// The goal alone, or nothing.
std::span<const Term> termsOf(const Premises& premises);
/// Where the goal is true or cut off. Always, if there is none.
Lit goalHolds(Attempt& attempt, const Premises& premises);

/// A search, with all its strategies, that neither reports progress nor adds to the statistics.
class SideSearch {
 public:
  /// The relaxation must keep the background.
  SideSearch(const Demands& demands, Relaxation relaxation, Premises premises, SearchOptions options);

  /// Reaching a limit counts as running out of budget. Throws Stopped.
  Answer run(Effort budget);
  Search& search() { return search_; }

 private:
  SearchOptions options_;
  Premises premises_;
  Search search_;
};

}  // namespace specimen
