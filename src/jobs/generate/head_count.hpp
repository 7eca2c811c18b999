#pragma once

#include <set>

#include "engine/strategies/counting.hpp"
#include "jobs/generate/key_capacity.hpp"
#include "jobs/generate/proportions.hpp"

namespace specimen {

/// Linear reasoning on the numbers of objects under the user's quotas. Its cost does not depend on those numbers.
class HeadCount {
 public:
  /// The demands' own bounds on the classes that a quota names are left to that quota. The arguments must outlive this.
  HeadCount(const Demands& demands, const std::vector<Quota>& quotas, const std::vector<KeyCapacity>& capacities,
            const Control& control);

  /// What cannot hold together, if counting shows that. Without any one of its causes, the numbers add up.
  std::optional<Conflict> conflict();

  /// Without a conflict: numbers that add up, near those that are wished for, and with room for the links to vary.
  /// `sample` is as in an Order, and the classes of `dead` get no objects if that can be.
  /// Throws InputError if they are past the limit, and LimitReached if none are found.
  Census census(const ClassCounts& sample, const std::set<ClassId>& dead = {});

 private:
  /// What a group of inequalities rests on.
  struct Blame {
    Requirements requirements;
    const Quota* quota = nullptr;
  };
  using Groups = std::vector<std::size_t>;

  LinearSum sumOf(const std::vector<ClassId>& classes) const;
  LinearSum instancesOf(ClassId cls) const { return sumOf(demands_.model().classes[cls].descendants); }
  std::size_t between(const LinearSum& count, std::int64_t least, std::int64_t most);
  Verdict check(const Groups& groups);
  /// Keeps as many of them as can be, the earlier ones first.
  void prefer(Groups soft);
  Groups roomForLinks();
  void approach(Proportions wished);

  const Demands& demands_;
  const std::vector<Quota>& quotas_;
  LinearSystem system_;
  CountingTerms terms_;
  std::map<std::size_t, Blame> required_;  ///< By group.
  Groups kept_;                            ///< The system's solution satisfies these.
  Effort budget_ = 0;
};

}  // namespace specimen
