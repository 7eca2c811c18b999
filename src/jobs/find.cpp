#include "jobs/find.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/budgets.hpp"
#include "base/cut_short.hpp"
#include "engine/local/large_models.hpp"
#include "engine/optimise/agreement.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/optimise/populate_in_parts.hpp"
#include "engine/verify.hpp"
#include "jobs/conclude.hpp"
#include "jobs/likely_completion.hpp"
#include "model/metamodel.hpp"
#include "model/objects/isomorphism.hpp"

namespace specimen {
namespace {

/// The models of a result, no two isomorphic.
class Catalogue {
 public:
  Catalogue(FindResult& result, std::uint32_t pinned, const OnModel& onModel)
      : result_(result), pinned_(pinned), onModel_(onModel) {}

  bool has(const ObjectModel& objects) {
    // The forms wait for a second model, which most runs never have.
    while (forms_.size() < result_.models.size()) forms_.insert(canonicalForm(result_.models[forms_.size()], pinned_));
    return !forms_.empty() && forms_.contains(canonicalForm(objects, pinned_));
  }

  void add(ObjectModel objects) {
    result_.outcome.status = Status::Satisfiable;
    result_.models.push_back(std::move(objects));
    if (onModel_) onModel_(result_.models.back());
  }

 private:
  FindResult& result_;
  std::uint32_t pinned_;
  const OnModel& onModel_;
  std::multiset<CanonicalForm> forms_;
};

void findPopulated(const Demands& demands, const SearchOptions& options, Catalogue& catalogue, FindResult& result) {
  Population population;
  result.outcome.undecided = reasonIfCutShort([&] {
    if (isTooLargeToPopulateAtOnce(demands)) populateInParts(demands, options, population);
    if (population.objects) return;
    Search search(demands, {}, options, {}, true);
    if (search.next() == Answer::Found) {
      populate(demands, search, options, population);
    } else {
      concludeNoMore(demands, search, options, result.outcome);
    }
  });
  if (!population.objects) return;
  for (const ClassId cls : demands.model().classes.ids()) {
    if (isWorthPopulating(demands.model(), cls) && population.objects->objectsOf(cls).empty())
      result.unpopulated.push_back(cls);
  }
  result.unpopulatedIsProved = population.isMaximal;
  result.outcome.forAnyNumber = population.isMaximal && !hasUpperBounds(demands);
  catalogue.add(std::move(*population.objects));
}

void enumerate(const Demands& demands, std::size_t count, const SearchOptions& options, Catalogue& catalogue,
               FindResult& result) {
  if (auto likely = likelyCompletion(demands, options)) {
    catalogue.add(std::move(*likely));
    if (result.models.size() == count) return;
  }
  for (std::uint32_t variant = 0; count != std::numeric_limits<std::size_t>::max(); ++variant) {
    std::optional<ObjectModel> large = largeModel(demands, options, variant);
    if (!large || catalogue.has(*large)) break;
    catalogue.add(std::move(*large));
    if (result.models.size() == count) return;
  }
  Search search(demands, {}, options);
  while (search.next() == Answer::Found) {
    Attempt& attempt = search.attempt();
    ObjectModel objects = attempt.objectModel();
    bool isNew = !catalogue.has(objects);
    if (isNew && result.models.size() < std::min(budgets::polishedModels, count)) {
      polish(attempt, {});
      objects = attempt.objectModel();
      isNew = !catalogue.has(objects);
    }
    if (isNew) {
      verify(demands, demands.all(), objects, options);
      catalogue.add(std::move(objects));
      if (result.models.size() == count) return;
      if (count == std::numeric_limits<std::size_t>::max()) requireEnd(demands, result.models.size(), "object models");
      options.control.progress(fmt::format("{} found", result.models.size()));
    }
    attempt.require(!isCurrentModel(attempt));
  }
  concludeNoMore(demands, search, options, result.outcome);
}

FindResult findModels(const Problem& problem, std::optional<std::size_t> count, bool populateFirst,
                      const SearchOptions& options, const OnModel& onModel) {
  FindResult result;
  const Demands demands(problem);
  Catalogue catalogue(result, problem.given.idLimit(), onModel);
  if (populateFirst) {
    findPopulated(demands, options, catalogue, result);
    if (result.models.empty() || count == 1 || !result.outcome.undecided.empty()) return result;
  }
  result.outcome.undecided = reasonIfCutShort(
      [&] { enumerate(demands, count.value_or(std::numeric_limits<std::size_t>::max()), options, catalogue, result); });
  return result;
}

}  // namespace

FindResult find(const Problem& problem, std::optional<std::size_t> count, const SearchOptions& options,
                const OnModel& onModel) {
  return findModels(problem, count, problem.bounds.isDerived, options, onModel);
}

FindResult complete(const Problem& problem, std::optional<std::size_t> count, const SearchOptions& options,
                    const OnModel& onModel) {
  return findModels(problem, count, false, options, onModel);
}

}  // namespace specimen
