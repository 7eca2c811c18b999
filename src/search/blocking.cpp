#include "search/blocking.hpp"

#include <algorithm>

#include "ground/comparison.hpp"

namespace specimen {
namespace {

/// The order of the links at each object of an ordered end's opposites.
void pinOrder(Attempt& attempt, AssociationId association, std::vector<Lit>& conditions) {
  const SymbolicModel& objects = attempt.objects();
  const Model& model = objects.model();
  const auto& ends = model.associations[association].ends;
  std::vector<const SymbolicLink*> present;
  for (const SymbolicLink& link : objects.links(association)) {
    if (attempt.solution()[link.guard]) present.push_back(&link);
  }
  std::ranges::stable_sort(present, {},
                           [&](const SymbolicLink* link) { return decode(link->keys.front(), attempt.solution()); });
  for (const EndId from : ends) {
    if (std::ranges::none_of(ends, [&](EndId to) { return to != from && model.ends[to].ordered; })) continue;
    std::map<ObjectId, const SymbolicLink*> latest;
    for (const SymbolicLink* link : present) {
      if (const SymbolicLink* earlier = std::exchange(latest[link->link->ends[model.ends[from].position]], link)) {
        conditions.push_back(SymbolicModel::isEarlier(attempt.circuit(), *earlier, *link));
      }
    }
  }
}

}  // namespace

Lit isCurrentModel(Attempt& attempt) {
  const SymbolicModel& objects = attempt.objects();
  const Model& model = objects.model();
  const Assignment& solution = attempt.solution();
  std::vector<Lit> conditions;
  const auto pin = [&](Lit lit) { conditions.push_back(solution[lit] ? lit : !lit); };
  for (const ObjectId object : objects.space().slots.ids()) {
    pin(objects.exists(object));
    if (!solution[objects.exists(object)]) continue;
    for (const AttributeId attribute : model.classes[objects.space().slots[object].identity->cls].attributes) {
      const Sym& field = objects.field(object, attribute);
      conditions.push_back(equal(attempt.circuit(), field, Sym(decode(field, solution))));
    }
  }
  for (const AssociationId association : model.associations.ids()) {
    for (const SymbolicLink& link : objects.links(association)) pin(link.guard);
    if (objects.space().links[association].orderIsOpen) pinOrder(attempt, association, conditions);
  }
  return attempt.circuit().all(std::move(conditions));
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
