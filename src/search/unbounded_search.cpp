// What a search does where the user has not bounded the objects: it widens its guess, and tries to prove that no
// widening would help.
#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "search/refutation.hpp"
#include "search/search.hpp"
#include "search/stopwatch.hpp"

namespace specimen {

bool Search::isUnbounded() const {
  return hasGuessedClass(demands_, relaxation_);
}

bool Search::isProved(ProofEffort effort) {
  if (proofTried_ >= effort) return false;
  proofTried_ = effort;
  options_.control.progress("trying to prove that no size would help");
  const Stopwatch stopwatch(options_, Phase::Solving);
  Refutation refutation{keptBy(relaxation_, demands_), {}, relaxation_.loosened};
  for (const Expr& condition : conditions_) refutation.goals.push_back(&condition);
  ClassCounts likely;
  if (standingOf(demands_, refutation, effort, options_.control, &likely) != Standing::Open) return true;
  if (isUnbounded() && std::ranges::any_of(likely, [](std::int64_t count) { return count > 1; }))
    addLikelyStage(likely);
  return false;
}

/// Next comes a space with these objects, and with those that they need in turn.
void Search::addLikelyStage(const ClassCounts& counts) {
  Problem problem = demands_.problem();
  for (const ClassId cls : counts.ids()) {
    std::int64_t& min = problem.bounds.classes[cls].count.min.value;
    min = std::max({min, counts[cls], census_.newObjects[cls] + demands_.givenCount(cls)});
  }
  const Demands needy(problem);
  Relaxation relaxation = relaxation_;
  std::erase_if(relaxation.dropped, [](const Requirement& each) { return each.need == Need::ClassMin; });
  const Census census = takeCensus(needy, relaxation, options_.control, true);
  if (census.conflict) return;
  std::vector<Stage> likely = narrowStages(demands_, relaxation_, census.newObjects, options_);
  const auto isRoomy = [](const Stage& stage) { return stage.spare > 1; };
  likely.erase(std::ranges::find_if(likely, isRoomy), likely.end());
  stages_.insert(stages_.begin() + static_cast<std::ptrdiff_t>(std::min(stage_ + 1, stages_.size())), likely.begin(),
                 likely.end());
}

/// If so, the guesses become those bounds, and there is a whole space to search.
bool Search::isBoundedByCounting() {
  if (std::exchange(hasCounted_, true) || !options_.strategies.counting) return false;
  const ClassCounts most = mostNewObjects(
      demands_, withRoom(demands_, relaxation_, ClassCounts(census_.newObjects.size(), limits::objectSlots)),
      options_.control);
  if (std::ranges::count(most, limits::objectSlots) > 0 || denseSize(demands_, most) > largestSelectable) return false;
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
  return text + (isUnbounded() ? ". --scope or a bounds file asks about fewer objects and values"
                               : ". Smaller bounds, or bounds on the values, may settle it");
}

}  // namespace specimen
