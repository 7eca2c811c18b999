// A repair must drop a member of every conflict. So try the smallest set that does this for the known ones: either
// it is a repair, or what it leaves has a conflict that is new. Once no such set is left, all of both are known.

#include "engine/explain/all_conflicts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/explain/causes.hpp"
#include "engine/explain/explain.hpp"
#include "engine/refutation.hpp"
#include "engine/verify.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

class HittingSets {
 public:
  explicit HittingSets(const SearchOptions& options) : solver_(circuit_, options.seed, options.control) {}

  void mustHit(const Requirements& conflict) {
    for (const Requirement& requirement : conflict) {
      if (!isDropped_.contains(requirement)) isDropped_.emplace(requirement, circuit_.input());
    }
    solver_.require(circuit_.any(literalsOf(conflict)));
  }
  void mustNotInclude(const Requirements& tried) { solver_.require(!circuit_.all(literalsOf(tried))); }

  /// On Satisfiable, `smallest` is one.
  Verdict next(Requirements& smallest) {
    Effort budget = budgets::effortPerTrial;
    Verdict verdict = solver_.check({}, budget);
    if (verdict != Verdict::Satisfiable) return verdict;
    const std::vector<Lit> all = mapped(isDropped_, [](const auto& entry) { return entry.second; });
    while ((verdict = solver_.check(std::array{atMost(circuit_, all, size_)}, budget)) == Verdict::Unsatisfiable)
      ++size_;
    if (verdict != Verdict::Satisfiable) return verdict;
    const Assignment solution(circuit_, solver_.trueInputs());
    smallest.clear();
    for (const auto& [requirement, isDropped] : isDropped_) {
      if (solution[isDropped]) smallest.push_back(requirement);
    }
    return verdict;
  }

 private:
  std::vector<Lit> literalsOf(const Requirements& requirements) const {
    return mapped(requirements, [&](const Requirement& requirement) { return isDropped_.at(requirement); });
  }

  Circuit circuit_;
  Solver solver_;
  std::map<Requirement, Lit> isDropped_;
  std::int64_t size_ = 1;
};

}  // namespace

void findAllConflicts(const Demands& demands, const Core& first, const SearchOptions& options, Contradictions& found) {
  HittingSets candidates(options);
  bool allAreMinimal = true;
  const auto note = [&](const Core& core) {
    found.reasons.push_back(reasonOf(demands, core, options));
    allAreMinimal = allAreMinimal && core.isMinimal;
    candidates.mustHit(core.requirements);
  };
  note(first);
  Requirements dropped;
  for (int undecided = 0; undecided < budgets::undecidedTries && found.repairs.size() < budgets::mostRepairs;) {
    options.control.progress(
        fmt::format("{} conflicts and {} repairs found", found.reasons.size(), found.repairs.size()));
    if (const Verdict verdict = candidates.next(dropped); verdict != Verdict::Satisfiable) {
      found.isComplete = verdict == Verdict::Unsatisfiable && undecided == 0 && allAreMinimal;
      return;
    }
    const Requirements kept = differenceOf(demands.all(), dropped);
    const Relaxation relaxation = keepingOnly(demands, kept, options.control);
    SideSearch side(demands, relaxation, {}, options);
    const Answer answer = side.run(budgets::effortPerTrial);
    if (answer == Answer::None) {
      if (found.reasons.size() == budgets::mostConflicts) return;
      note(minimise(demands, {kept}, options));
      continue;
    }
    candidates.mustNotInclude(dropped);
    if (answer != Answer::Found) {
      ++undecided;
      continue;
    }
    checkedSolution(side.search().attempt(), kept, options);
    // That would only make the empty object model count.
    if (std::ranges::count(dropped, Need::NonEmpty, &Requirement::need) > 0) continue;
    std::vector<Cause>& repair = found.repairs.emplace_back();
    for (const Requirement& requirement : dropped) {
      repair.push_back(causeOf(demands, requirement));
      repair.back().widenedTo = wideningOf(demands, requirement, relaxation);
      repair.back().lineToAdd = lineThatLifts(demands, requirement, relaxation);
    }
  }
}

}  // namespace specimen
