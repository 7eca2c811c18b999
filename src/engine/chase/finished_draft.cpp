#include "engine/chase/finished_draft.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "engine/chase/chase.hpp"
#include "model/objects/instances.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

/// Deals out the objects at each end to those that still lack a mandatory partner there.
void addSharedPartners(const Model& model, Draft& draft) {
  for (const EndId to : model.ends.ids()) {
    const std::int64_t lower = model.ends[to].multiplicity.lower();
    if (lower == 0 || !draft.canLink(to)) continue;
    const EndId from = model.opposite(to);
    std::vector<ObjectId> partners = instancesOf(draft.objects(), model.ends[to].cls);
    std::size_t next = 0;
    for (const ObjectId object : instancesOf(draft.objects(), model.ends[from].cls)) {
      std::int64_t missing = lower - std::ssize(draft.partners(object, to));
      for (std::size_t refusals = 0; missing > 0 && refusals < std::min(partners.size(), budgets::shortList);) {
        next %= partners.size();
        if (!draft.hasRoom(partners[next], from)) {
          partners[next] = partners.back();
          partners.pop_back();
          continue;
        }
        const std::size_t revision = draft.revision();
        draft.link(object, to, partners[next++]);
        if (draft.revision() != revision) --missing;
        if (draft.revision() == revision) ++refusals;
      }
    }
  }
}

/// The values of a domain, the plainest first. Empty past the last.
std::optional<Value> valueAt(const Domain& domain, std::int64_t place) {
  if (place < std::ssize(domain.values)) return domain.values[place];
  place -= std::ssize(domain.values);
  if (!domain.ranges.empty() && place < domain.ranges.front().count()) return plainValue(domain.ranges.front(), place);
  if (!domain.open.empty()) return domain.open.front().plainValue(place + 1);
  if (!domain.collections.empty() && place == 0) return Value::collection(domain.collections.front().kind, {});
  return std::nullopt;
}

/// Each object gets a value that no other has, while there are such.
void fillBlanks(const Demands& demands, AttributeId attribute, Draft& draft) {
  const Model& model = demands.model();
  // XMI omits a default, so what a given object leaves unset should stay as it reads.
  const bool keepsDefaults = model.metamodel && (!model.attributes[attribute].unsetValue.isNull() ||
                                                 demands.bounds().attributes[attribute].defined.min.value != unlimited);
  std::int64_t place = 0;
  bool repeats = false;
  for (const ObjectId object : std::vector(draft.blanks(attribute))) {
    if (keepsDefaults && demands.facts().contains(object)) continue;
    const Domain& domain = draft.domain(attribute);
    std::optional<Value> value = valueAt(domain, place++);
    while (value && !repeats && draft.isTaken(attribute, *value)) value = valueAt(domain, place++);
    if (!value) {
      repeats = true;
      place = 1;
      value = valueAt(domain, 0);
    }
    if (value) draft.give(object, {Path{.attribute = attribute}, *value});
  }
}

}  // namespace

ObjectModel finishedDraft(const Demands& demands, const ClassCounts& least, const Control& control) {
  const Model& model = demands.model();
  const Relaxation none;
  Chase chase(demands, none, least, control);
  chase.run();
  const auto chaseAfter = [&](const auto& change) {
    const std::size_t revision = chase.draft().revision();
    change();
    if (chase.draft().revision() != revision) chase.run();
  };
  chaseAfter([&] { addSharedPartners(model, chase.draft()); });

  std::set<AttributeId> defined;
  for (const InvariantId id : model.invariants.ids()) {
    for (const Definition& definition : normalFormOf(model).facts(id).definitions) defined.insert(definition.attribute);
  }
  // The chase computes a defined attribute once those that it is made of have values.
  for (const bool isDefined : {false, true}) {
    chaseAfter([&] {
      for (const AttributeId attribute : demands.storedAttributes()) {
        if (isDefined == defined.contains(attribute)) fillBlanks(demands, attribute, chase.draft());
      }
    });
  }
  return chase.draft().objects();
}

}  // namespace specimen
