// The search fills in one association or attribute at a time, for all objects. A rule becomes active when all that it
// reads is filled in, and is mended at once. Little depends on the newest feature yet, so most repairs are cheap, and
// amount to drawing it again from what the earlier ones allow.

#include "engine/local/local_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/budgets.hpp"
#include "base/hash.hpp"
#include "engine/local/finishing.hpp"
#include "engine/local/wiring.hpp"
#include "engine/stopwatch.hpp"
#include "engine/verify.hpp"

namespace specimen {
namespace {

/// One run from one seed.
class LocalSearch {
 public:
  LocalSearch(const Demands& demands, const Census& census, const Steering& steering, const SearchOptions& options,
              std::uint64_t seed, Persistence persistence)
      : options_(options),
        persistence_(persistence),
        context_(demands, census, steering, options, seed),
        linker_(context_),
        matchmaker_(context_, linker_),
        mover_(context_, linker_, matchmaker_),
        repairer_(context_, mover_, matchmaker_, options.control) {}

  /// Up to a state that meets all rules.
  bool build() {
    for (const ClassId cls : context_.model.classes.ids()) {
      for (std::int64_t left = context_.census.start[cls]; left > 0; --left) {
        context_.state.create(cls);
        settle();
      }
    }
    const std::vector<AssociationId> associations = wiringOrder(context_.model);
    const std::vector<std::vector<AttributeId>> attributes = context_.rules.attributeStages();
    stages_ = associations.size() + attributes.size();
    return mendWhatIsReady() && std::ranges::all_of(associations, [&](AssociationId id) { return addLinks(id); }) &&
           std::ranges::all_of(attributes, [&](const std::vector<AttributeId>& stage) { return addValues(stage); });
  }

  bool finish() {
    context_.newestAssociation.reset();
    context_.newestAttributes.clear();
    const auto& total = context_.census.total;
    if (total && !bringToTotal(context_, linker_, repairer_, *total)) return false;
    options_.control.progress("evening out the values");
    steerDefinedValues(context_, mover_, repairer_);
    meetShares(context_, repairer_);
    const auto& breach = context_.steering.breach;
    if (breach) culprits_ = violate(context_, repairer_, breach->invariant, breach->objects);
    return !breach || culprits_;
  }

  ClassCounts newObjects() const {
    ClassCounts counts;
    for (const ClassId cls : context_.model.classes.ids()) counts.add(context_.state.newObjectsOf(cls));
    return counts;
  }

  std::vector<std::pair<Requirement, std::int64_t>> unmet() {
    std::map<Requirement, std::int64_t> counts;
    while (const auto instance = context_.monitor.nextBroken()) {
      if (const auto& origin = context_.rules[instance->rule].origin) ++counts[*origin];
    }
    std::vector<std::pair<Requirement, std::int64_t>> sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater(), &std::pair<Requirement, std::int64_t>::second);
    return sorted;
  }

  const std::set<Requirement>& unsure() const { return context_.rules.unsure(); }
  std::vector<ObjectId> culprits() const { return culprits_.value_or(std::vector<ObjectId>()); }
  ObjectModel release() { return context_.state.release(options_.control); }

 private:
  /// For changes that no active rule can have read.
  void settle() {
    constexpr std::uint64_t changesBetweenLooks = 1U << 14U;
    context_.state.commit();
    context_.state.changes().clear();
    if (++settled_ % changesBetweenLooks == 0) options_.control.throwIfStopped();
  }

  void announce(const std::string& feature) {
    options_.control.throwIfStopped();
    options_.control.progress(fmt::format("{} ({} of {})", feature, ++stage_, stages_));
  }

  bool addLinks(AssociationId association) {
    announce(context_.model.associations[association].name);
    if (!wire(context_, linker_, association)) return false;
    context_.isWired[association] = true;
    context_.newestAssociation = association;
    return mendWhatIsReady();
  }

  bool addValues(const std::vector<AttributeId>& attributes) {
    const Attribute& first = context_.model.attributes[attributes.front()];
    announce(context_.model.classes[first.owner].name + "." + first.name);
    context_.newestAssociation.reset();
    context_.newestAttributes = attributes;
    for (const AttributeId attribute : attributes) {
      draw(attribute);
      if (!activateWhatIsReady([](const Rule& rule) { return rule.writes(); })) return false;
    }
    return mendWhatIsReady();
  }

  /// A thousand bookings of one room do not fit into the usual year. So the first number that a rule on the pairs of a
  /// large group reads is spread wider by this factor, and the others follow when they are mended.
  std::int64_t stretchOf(AttributeId attribute) const {
    const auto isEarlierNumber = [&](AttributeId read) {
      const Type& type = context_.model.attributes[read].type;
      return context_.isDrawn[read] && (type.is(TypeKind::Integer) || type.is(TypeKind::Real));
    };
    std::int64_t stretch = 1;
    for (const RuleId id : context_.rules.ids()) {
      const Rule& rule = context_.rules[id];
      if (rule.attributes.contains(attribute) && std::ranges::none_of(rule.attributes, isEarlierNumber))
        stretch = std::max(stretch, rule.groupSize / budgets::roomyGroup);
    }
    return context_.steering.values.distributions.contains(attribute) ? 1 : stretch;
  }

  void draw(AttributeId attribute) {
    const Model& model = context_.model;
    const Attribute& declared = model.attributes[attribute];
    const std::int64_t stretch = stretchOf(attribute);
    for (const ClassId cls : model.classes[declared.owner].descendants) {
      const auto definesAll = [&](RuleId id) {
        return context_.rules[id].unless.empty() && model.isKindOf(cls, *context_.rules[id].cls);
      };
      if (std::ranges::any_of(context_.rules.definitionsOf(attribute), definesAll)) continue;
      for (const ObjectId object : context_.state.rowsOf(cls)) {
        if (context_.state.isSettled(object, attribute)) continue;
        Value value = context_.samplers.draw(context_.state, object, attribute, context_.random);
        if (const Numeric* number = value.asNumeric(); number != nullptr && stretch > 1) {
          const auto offset = static_cast<std::int64_t>(context_.random.below(stretch));
          Value stretched(Numeric{number->number * stretch + offset, number->isReal});
          const Sampler& sampler = context_.samplers.of(cls, attribute);
          if (sampler.range().contains(stretched.asNumeric()->number) && sampler.admits(stretched))
            value = std::move(stretched);
        }
        context_.state.set(object, attribute, std::move(value));
        settle();
      }
    }
    context_.isDrawn[attribute] = true;
  }

  template <class Predicate>
  bool activateWhatIsReady(const Predicate& isDue) {
    for (const RuleId id : context_.rules.ids()) {
      const Rule& rule = context_.rules[id];
      const bool isReady =
          !context_.monitor.isActive(id) &&
          std::ranges::all_of(rule.attributes, [&](AttributeId read) { return context_.isDrawn[read]; }) &&
          std::ranges::all_of(rule.associations, [&](AssociationId read) { return context_.isWired[read]; });
      if (isReady && isDue(rule) && !context_.monitor.activate(id)) return false;
    }
    return true;
  }

  bool mend() {
    matchmaker_.forget();
    return repairer_.mendAll(persistence_);
  }

  /// Values must be there before conditions are put on them. While costly rules sleep, moves for the others are quick.
  bool mendWhatIsReady() {
    return activateWhatIsReady([](const Rule& rule) { return rule.writes(); }) &&
           activateWhatIsReady([](const Rule& rule) { return !rule.isCostly; }) && mend() &&
           activateWhatIsReady([](const Rule&) { return true; }) && mend();
  }

  const SearchOptions& options_;
  Persistence persistence_;
  LocalContext context_;
  Linker linker_;
  Matchmaker matchmaker_;
  Mover mover_;
  Repairer repairer_;
  std::optional<std::vector<ObjectId>> culprits_;
  std::size_t stage_ = 0;
  std::size_t stages_ = 0;
  std::uint64_t settled_ = 0;
};

/// In the proportions of `counts`, within the census's limits, and with about this sum.
ClassCounts scaledTo(std::int64_t total, const ClassCounts& counts, const Census& census) {
  const double factor = static_cast<double>(total) / static_cast<double>(std::max<std::int64_t>(sumOf(counts), 1));
  ClassCounts scaled;
  for (const ClassId cls : counts.ids()) {
    const std::int64_t count = std::max<std::int64_t>(std::llround(static_cast<double>(counts[cls]) * factor),
                                                      std::min<std::int64_t>(counts[cls], 1));
    scaled.add(std::clamp(count, census.least[cls], std::max(census.least[cls], census.most[cls])));
  }
  return scaled;
}

/// A small run shows which classes the constraints need more or fewer of than was planned.
Census adjustedByPilot(const Demands& demands, Census census, const SearchOptions& options) {
  if (!census.total || *census.total < 3 * budgets::pilotObjects || demands.facts().size() > 0 ||
      sumOf(census.least) > budgets::pilotObjects / 4)
    return census;
  Census small = census;
  small.start = scaledTo(budgets::pilotObjects, census.start, census);
  const Steering none;
  LocalSearch pilot(demands, small, none, options, options.seed, Persistence::Full);
  if (!pilot.build()) return census;
  ClassCounts adjusted = pilot.newObjects();
  for (const ClassId cls : adjusted.ids()) {
    const double growth =
        static_cast<double>(adjusted[cls]) / static_cast<double>(std::max<std::int64_t>(small.start[cls], 1));
    adjusted[cls] = std::llround(static_cast<double>(std::max<std::int64_t>(census.start[cls], 1)) * growth);
  }
  census.start = scaledTo(*census.total, adjusted, census);
  return census;
}

std::vector<std::pair<Requirement, std::int64_t>> unmetAmong(const std::set<Requirement>& requirements,
                                                             const Demands& demands, const Steering& steering,
                                                             const ObjectModel& objects, const Control& control) {
  std::vector<std::pair<Requirement, std::int64_t>> unmet;
  Evaluator evaluator(objects, control);
  for (const Requirement& requirement : requirements) {
    const bool isBroken =
        steering.breach && requirement == Requirement{Need::Invariant, steering.breach->invariant.index};
    if (!isBroken && !isMet(demands, requirement, evaluator)) unmet.emplace_back(requirement, 1);
  }
  return unmet;
}

}  // namespace

std::int64_t sumOf(const ClassCounts& counts) {
  return std::reduce(counts.begin(), counts.end());
}

LocalResult searchLocally(const Demands& demands, const Census& census, const Steering& steering,
                          const SearchOptions& options, Persistence persistence) {
  const Stopwatch stopwatch(options, Phase::Solving);
  Census planned = adjustedByPilot(demands, census, options);
  LocalResult result;
  for (int run = 0; run < (persistence == Persistence::Full ? budgets::restarts : 1); ++run) {
    std::set<Requirement> unsure;
    {
      LocalSearch search(demands, planned, steering, options, mixHash(options.seed, run), persistence);
      const bool isBuilt = search.build();
      if (isBuilt && search.finish()) {
        unsure = search.unsure();
        result.culprits = search.culprits();
        result.objects = search.release();
      } else if (isBuilt && planned.total && sumOf(search.newObjects()) != *planned.total) {
        // It is easier to add objects than to take them away.
        planned.start = scaledTo(*planned.total * (8 - run) / 10, search.newObjects(), planned);
        continue;
      } else {
        result.unmet = search.unmet();
      }
    }
    if (result.objects) result.unmet = unmetAmong(unsure, demands, steering, *result.objects, options.control);
    if (result.objects && result.unmet.empty()) break;
    result.objects.reset();
    if (sumOf(planned.start) + std::ssize(demands.facts()) > 3 * budgets::pilotObjects) break;
  }
  return result;
}

}  // namespace specimen
