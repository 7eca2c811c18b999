#include "ground/behaviour/universe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"

namespace specimen {
namespace {

std::string numberedName(const Class& cls, std::size_t number) {
  return cls.name + std::to_string(number);
}

/// A run starts from the given state alone, so the facts that the bounds name are left out.
Problem withSlots(Problem problem, const Footprint& footprint, const ClassCounts& newSlots) {
  problem.frozen.clear();
  problem.bounds.fixedValues.clear();
  for (ClassBounds& cls : problem.bounds.classes) cls.names = {};
  for (AssociationBounds& association : problem.bounds.associations) association.links.clear();
  ObjectModel& slots = problem.given;
  for (const auto& [cls, name] : footprint.names) {
    if (!slots.find(name)) slots.create(cls, name);
  }
  for (const ClassId cls : problem.model->classes.ids()) {
    if (newSlots[cls] > static_cast<std::int64_t>(limits::objectSlots) - std::ssize(slots))
      throw LimitReached(fmt::format("the search would need room for more than {} objects", limits::objectSlots));
    std::int64_t made = 0;
    for (std::size_t number = 1; made < newSlots[cls]; ++number) {
      std::string name = numberedName(problem.model->classes[cls], number);
      if (slots.find(name)) continue;
      slots.create(cls, std::move(name));
      ++made;
    }
  }
  return problem;
}

Relaxation withoutLinkRules(const Demands& demands) {
  Relaxation relaxation;
  for (const EndId end : demands.model().ends.ids()) relaxation.dropped.insert({Need::Multiplicity, end.index});
  for (const Requirement& requirement : demands.all()) {
    if (requirement.need == Need::GivenLink) relaxation.dropped.insert(requirement);
  }
  return relaxation;
}

}  // namespace

void Footprint::add(const Footprint& other) {
  attributes.insert(other.attributes.begin(), other.attributes.end());
  associations.insert(other.associations.begin(), other.associations.end());
  attachments.insert(other.attachments.begin(), other.attachments.end());
  created.insert(other.created.begin(), other.created.end());
  destroyed.insert(other.destroyed.begin(), other.destroyed.end());
  names.insert(other.names.begin(), other.names.end());
}

bool hasNoLimit(const Bounds& bounds, ClassId cls) {
  return bounds.classes[cls].count.maxIsGuess || bounds.classes[cls].count.max.value == unlimited;
}

Universe::Universe(const Problem& problem, const Footprint& footprint, const ClassCounts& newSlots)
    : problem_(withSlots(problem, footprint, newSlots)), demands_(problem_), relaxation_(withoutLinkRules(demands_)) {
  SpaceBuilder builder(demands_, relaxation_, ClassCounts(model().classes.size()));
  for (const AssociationId association : model().associations.ids()) {
    if (footprint.associations.contains(association) || footprint.attachments.contains(association))
      builder.offerAll(association);
  }
  space_ = std::move(builder.space());
  // What a step computes is exact, so no field has a domain.
  for (ObjectSlot& slot : space_.slots) std::ranges::fill(slot.fields, nullptr);
  listSlots();
  fillStart(problem.given);
}

Universe::Universe(const Universe& original, const Model& variant)
    : problem_{&variant, original.problem_.bounds, ObjectModel(variant)},
      demands_(problem_),
      relaxation_(original.relaxation_),
      space_(original.space_),
      slots_(original.slots_),
      numbered_(original.numbered_),
      start_(original.start_),
      firstFreeRank_(original.firstFreeRank_) {}

void Universe::listSlots() {
  slots_ = problem_.given.objects();
  for (const ClassId cls : model().classes.ids()) {
    std::vector<ObjectId> own;
    for (std::size_t number = 1;; ++number) {
      const ObjectRef slot = problem_.given.find(numberedName(model().classes[cls], number));
      if (!slot) break;
      if (slot->cls == cls) own.push_back(slot->id);
    }
    numbered_.add(std::move(own));
  }
}

void Universe::fillStart(const ObjectModel& given) {
  start_.exists = Table<ObjectId, Lit>(space_.slots.size());
  start_.fields = start_.machineStates = Table<ObjectId, std::vector<Sym>>(space_.slots.size());
  for (const ObjectId slot : slots_) {
    start_.exists[slot] = Lit::of(given.contains(slot));
    for (const Field& field : problem_.given[slot].fields) start_.fields[slot].emplace_back(field.value);
    for (const StateMachine* machine : model().stateMachinesOf(identity(slot).cls))
      start_.machineStates[slot].emplace_back(Value::integer(problem_.given.stateOf(slot, *machine)));
  }
  for (const AssociationId association : model().associations.ids()) {
    const std::int64_t present = std::ssize(demands_.givenLinks(association));
    firstFreeRank_ = std::max(firstFreeRank_, present);
    std::vector<SymbolicLink> links;
    for (const CandidateLink& candidate : space_.links[association].candidates) {
      const std::int64_t rank = std::ssize(links);
      links.push_back({&candidate.link, Lit::of(rank < present)});
      if (space_.links[association].orderIsOpen) links.back().keys = {Sym(Value::integer(rank))};
    }
    start_.links.add(std::move(links));
  }
}

/// A Set of objects is no larger than the universe.
Domain Universe::withAllSets(Domain domain) const {
  if (domain.collections.size() != 1) return domain;
  Domain::Collections& sets = domain.collections.front();
  const Domain& element = sets.element;
  if (!sets.sizeIsGuess || sets.kind != CollectionKind::Set || !element.ranges.empty() || !element.isListable())
    return domain;
  sets.maxSize = std::ssize(element.values) + std::ranges::count_if(slots_, [&](ObjectId slot) {
                   return std::ranges::count(element.objectsOf, identity(slot).cls) > 0;
                 });
  sets.sizeIsGuess = false;
  domain.isPartial = element.isPartial;
  return domain;
}

Domain Universe::domainOf(AttributeId attribute) const {
  return withAllSets(specimen::domainOf(demands_, attribute));
}

Domain Universe::domainOf(const Type& type) const {
  return withAllSets(specimen::domainOf(demands_, type));
}

Domain Universe::allValuesOf(const Type& type) const {
  return withAllSets(specimen::domainOf(demands_, type, [](const Requirement&) { return true; }));
}

bool Universe::hasUnlistedKeys(const End& end) const {
  return std::ranges::any_of(end.qualifiers, [&](const Parameter& key) { return !domainOf(key.type).isListable(); });
}

}  // namespace specimen
