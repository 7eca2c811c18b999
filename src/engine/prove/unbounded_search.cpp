// What a search does where the user has not bounded the objects: it widens its guess, and tries to prove that no
// widening would help.
#include <fmt/core.h>

#include <algorithm>

#include "base/budgets.hpp"
#include "base/limits.hpp"
#include "engine/prove/unbounded_prover.hpp"
#include "engine/refutation.hpp"
#include "engine/search.hpp"
#include "engine/stopwatch.hpp"

namespace specimen {

bool Search::isUnbounded() const {
  return hasGuessedClass(demands_, relaxation_);
}

bool Search::isProved(ProofEffort effort, const ClassCounts* refuted) {
  options_.control.progress("trying to prove that no size would help");
  const Stopwatch stopwatch(options_, Phase::Solving);
  ++proofsTried_;
  const UnboundedProver::Progress progress = prover_->prove(refuted, effort);
  if (progress.isProved) return true;
  for (const Combination& impossible : progress.impossible) requireOtherValues(impossible);
  if (isUnbounded() && !progress.likelyCounts.empty()) addLikelyStage(progress.likelyCounts, progress.openGoals);
  return false;
}

void Search::startFrom(const ClassCounts& counts) {
  if (!isUnbounded() || counting_.conflict) return;
  for (const ClassId cls : counts.ids()) counting_.newObjects[cls] = std::max(counting_.newObjects[cls], counts[cls]);
  planStages();
}

/// The stages to come start from these objects, and from those that they need in turn.
void Search::addLikelyStage(const ClassCounts& counts, std::span<const Expr* const> goals) {
  Problem problem = demands_.problem();
  if (likelyCounts_.empty()) likelyCounts_ = ClassCounts(counts.size());
  for (const ClassId cls : counts.ids()) {
    std::int64_t& min = problem.bounds.classes[cls].count.min.value;
    // What an earlier proof asked for is most likely still needed.
    likelyCounts_[cls] =
        std::max({likelyCounts_[cls], counts[cls], counting_.newObjects[cls] + demands_.givenCount(cls)});
    if (isGuessed(demands_, relaxation_, cls)) min = std::max(min, likelyCounts_[cls]);
  }
  for (const End& end : demands_.model().ends) {
    // Many objects at an end of an association class are most likely wanted as partners.
    const std::optional<ClassId> links = demands_.model().associations[end.association].linkClass;
    if (links && demands_.model().classes[*links].hasObjects()) {
      std::int64_t& min = problem.bounds.classes[*links].count.min.value;
      min = std::max(min, counts[end.cls]);
    }
  }
  const Demands needy(problem);
  Relaxation relaxation = relaxation_;
  std::erase_if(relaxation.dropped, [](const Requirement& each) { return each.need == Need::ClassMin; });
  const CountingResult counting = solveByCounting(needy, relaxation, options_.control, true, goals);
  if (counting.conflict || !likelyTried_.emplace(counting.newObjects.begin(), counting.newObjects.end()).second) return;
  stages_.resize(std::min(stage_ + 1, stages_.size()));
  std::ranges::move(narrowStages(demands_, relaxation_, counting.newObjects, options_), std::back_inserter(stages_));
}

/// If so, the guesses become those bounds, and there is a whole space to search.
bool Search::isBoundedByCounting() {
  if (std::exchange(hasCounted_, true) || !options_.strategies.counting) return false;
  const ClassCounts most = mostNewObjects(
      demands_, withRoom(demands_, relaxation_, ClassCounts(counting_.newObjects.size(), limits::objectSlots)),
      options_.control);
  if (std::ranges::count(most, limits::objectSlots) > 0 || denseSize(demands_, most) > budgets::largestSelectable)
    return false;
  relaxation_ = withRoom(demands_, std::move(relaxation_), most);
  relaxation_.guessesSuffice = true;
  return true;
}

std::string Search::howFarItLooked() const {
  std::string text =
      roomRefuted_ > 0
          ? fmt::format("there is none with up to {} new objects of each class, but no proof that more would not help",
                        roomRefuted_)
          : "the search found neither an example nor a proof that there is none";
  if (!obstacle_.empty()) text += "; " + obstacle_;
  if (isUnbounded() && obstacle_.empty() && roomRefuted_ > 0)
    return text + fmt::format(". --scope {} settles it for that size", roomRefuted_);
  return text + (isUnbounded() ? ". A bounds file that limits the objects and the values settles it for those"
                               : ". Smaller bounds, or bounds on the values, may settle it");
}

}  // namespace specimen
