#include "engine/optimise/agreement.hpp"

#include <algorithm>

#include "base/vectors.hpp"
#include "ground/values/comparison.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

void addLinks(Circuit& circuit, const SymbolicModel& objects, const ObjectModel& reference, AssociationId association,
              std::vector<Agreement>& agreements) {
  std::unordered_map<const Link*, const SymbolicLink*> symbolicOf;
  for (const SymbolicLink& symbolic : objects.links(association)) {
    const Link* found = reference.findLink(association, *symbolic.link);
    if (found != nullptr && found->object == symbolic.link->object) {
      symbolicOf.emplace(found, &symbolic);
      agreements.push_back({Aspect::Linked, association.index, {}, symbolic.guard});
    } else {
      agreements.push_back({Aspect::Unlinked, association.index, {}, !symbolic.guard});
    }
  }
  if (!objects.space().links[association].orderIsOpen) return;
  for (const EndId from : endsThatSeeOrder(objects.model(), association)) {
    for (const auto& [earlier, later] : successionsAt(reference, from)) {
      const Lit follows = SymbolicModel::isEarlier(circuit, *symbolicOf.at(earlier), *symbolicOf.at(later),
                                                   objects.model().ends[from].position);
      agreements.push_back({Aspect::Order, association.index, {}, follows});
    }
  }
}

}  // namespace

std::vector<EndId> endsThatSeeOrder(const Model& model, AssociationId association) {
  const std::vector<EndId>& all = model.associations[association].ends;
  return filtered(all, [&](EndId from) {
    return std::ranges::any_of(all, [&](EndId to) { return to != from && model.ends[to].ordered; });
  });
}

std::vector<Agreement> agreementsTo(Circuit& circuit, const SymbolicModel& objects, const ObjectModel& reference) {
  const Model& model = objects.model();
  std::vector<Agreement> agreements;
  for (const ObjectSlot& slot : objects.space().slots) {
    if (!slot.identity) continue;
    const ObjectId id = slot.identity->id;
    const ClassId cls = slot.identity->cls;
    if (!reference.contains(id)) {
      agreements.push_back({Aspect::Absent, cls.index, id, !objects.exists(id)});
      continue;
    }
    agreements.push_back({Aspect::Present, cls.index, id, objects.exists(id)});
    for (const AttributeId attribute : model.classes[cls].attributes) {
      if (model.attributes[attribute].derivation) continue;
      agreements.push_back({Aspect::Value, attribute.index, id,
                            equal(circuit, objects.field(id, attribute), Sym(reference.field(id, attribute).value))});
    }
  }
  for (const AssociationId association : model.associations.ids())
    addLinks(circuit, objects, reference, association, agreements);
  return agreements;
}

Lit isExactly(Circuit& circuit, const SymbolicModel& objects, const ObjectModel& reference) {
  return circuit.all(mapped(agreementsTo(circuit, objects, reference), &Agreement::holds));
}

Lit isCurrentModel(Attempt& attempt) {
  return isExactly(attempt.circuit(), attempt.objects(), attempt.objectModel());
}

Lit hasValues(Attempt& attempt, std::span<const Term> terms, std::span<const Value> values) {
  std::vector<Lit> conditions;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const auto& [value, cutOff] = attempt.valueOf(terms[i].expr);
    conditions.push_back(!cutOff);
    conditions.push_back(equal(attempt.circuit(), value, Sym(values[i])));
  }
  return attempt.circuit().all(std::move(conditions));
}

}  // namespace specimen
