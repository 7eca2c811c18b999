#include "engine/optimise/polish.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "ground/values/comparison.hpp"
#include "model/values/floating_point.hpp"

namespace specimen {
namespace {

std::vector<Lit> absentObjects(const SymbolicModel& objects) {
  std::vector<std::pair<std::size_t, Lit>> byPlace;
  for (const auto& slots : objects.space().newSlots) {
    for (std::size_t place = 0; place < slots.size(); ++place)
      byPlace.emplace_back(place, !objects.exists(slots[place]));
  }
  // Giving up the first object of a class before the second of another keeps the classes level.
  std::ranges::stable_sort(byPlace, std::greater<>{}, &std::pair<std::size_t, Lit>::first);
  return mapped(byPlace, &std::pair<std::size_t, Lit>::second);
}

std::vector<Lit> absentLinks(const SymbolicModel& objects) {
  std::vector<Lit> soft;
  for (const AssociationId association : objects.model().associations.ids()) {
    for (const SymbolicLink& link : objects.links(association)) soft.push_back(!link.guard);
  }
  return soft;
}

std::vector<Lit> givenOrder(Attempt& attempt) {
  const SymbolicModel& objects = attempt.objects();
  std::vector<Lit> soft;
  for (const AssociationId association : objects.model().associations.ids()) {
    const auto& links = objects.links(association);
    for (std::size_t i = 1; i < objects.demands().givenLinks(association).size(); ++i) {
      soft.push_back(SymbolicModel::isEarlier(attempt.circuit(), links[i - 1], links[i]));
    }
    std::ranges::copy(objects.placesAsGiven(attempt.circuit(), association, [](const Link&) { return true; }),
                      std::back_inserter(soft));
  }
  return soft;
}

/// One order of insertion is easier to read than one at each end.
std::vector<Lit> unshiftedPlaces(Attempt& attempt) {
  std::vector<Lit> soft;
  for (const AssociationId association : attempt.objects().model().associations.ids()) {
    for (const SymbolicLink& link : attempt.objects().links(association)) {
      if (link.placeShift && attempt.solution()[link.guard])
        soft.push_back(equal(attempt.circuit(), *link.placeShift, Sym(Value::integer(0))));
    }
  }
  return soft;
}

/// XMI omits a default, so what a given object leaves unset should stay as it reads.
std::vector<Lit> keptDefaults(Attempt& attempt) {
  const SymbolicModel& objects = attempt.objects();
  const ObjectModel& facts = objects.demands().facts();
  std::vector<Lit> soft;
  if (!objects.model().metamodel) return soft;
  for (const ObjectId id : facts.objects()) {
    for (const AttributeId attribute : objects.model().classes[facts[id].identity->cls].attributes) {
      const Field& given = facts.field(id, attribute);
      if (given.isSet || objects.model().attributes[attribute].derivation) continue;
      soft.push_back(equal(attempt.circuit(), objects.field(id, attribute), Sym(given.value)));
    }
  }
  return soft;
}

/// For each open value of an existing object: that it is defined and, if a number, not negative; then that the n-th
/// holder of a String or number has the n-th value of its domain.
std::vector<Lit> plainValues(Attempt& attempt) {
  Circuit& circuit = attempt.circuit();
  const SymbolicModel& objects = attempt.objects();
  const Model& model = objects.model();
  std::vector<Lit> modest;
  std::vector<Lit> exact;
  Table<AttributeId, std::int64_t> holders(model.attributes.size());
  for (const auto& [identity, mustExist, domains] : objects.space().slots) {
    if (!identity || !attempt.solution()[objects.exists(identity->id)]) continue;
    for (std::size_t i = 0; i < domains.size(); ++i) {
      if (!domains[i]) continue;
      const AttributeId attribute = model.classes[identity->cls].attributes[i];
      const Sym& field = objects.field(identity->id, attribute);
      const TypeKind type = model.attributes[attribute].type.kind;
      const std::int64_t place = holders[attribute]++;
      const bool isNumber = type == TypeKind::Integer || type == TypeKind::Real;
      modest.push_back(isNumber ? compare(circuit, Op::GreaterEqual, field, Sym(Value::integer(0))).yes
                                : !isNull(field));
      // A narrow space has handed out its values in order already.
      if (!objects.space().isUniform || field.constant() != nullptr || (!isNumber && type != TypeKind::String))
        continue;
      const Domain& domain = *domains[i];
      if (!domain.open.empty()) continue;
      if (!domain.ranges.empty()) {
        exact.push_back(equal(circuit, field, Sym(plainValue(domain.ranges.front(), place % 20))));
      } else if (place < std::ssize(domain.values) && !domain.values[place].isNull()) {
        exact.push_back(equal(circuit, field, Sym(domain.values[place])));
      }
    }
  }
  modest.insert(modest.end(), exact.begin(), exact.end());
  return modest;
}

/// For each Real that EMF would load as another number: that it is one of the two next to it that EMF can hold.
std::vector<Lit> loadableReals(Attempt& attempt) {
  Circuit& circuit = attempt.circuit();
  const SymbolicModel& objects = attempt.objects();
  const Model& model = objects.model();
  std::vector<Lit> soft;
  for (const AttributeId attribute : objects.demands().storedAttributes()) {
    if (!model.metamodel || !model.attributes[attribute].type.is(TypeKind::Real)) continue;
    const TextForm form = model.metamodel->attributes[attribute].form;
    for (const Item& holder : objects.allInstances(model.attributes[attribute].owner)) {
      const Sym& field = objects.field(identityOf(holder).id, attribute);
      const Value value = attempt.solution()[holder.guard] ? decode(field, attempt.solution()) : Value();
      if (value.asNumeric() == nullptr || asLoaded(value.asNumeric()->number, form) == value.asNumeric()->number)
        continue;
      const auto [below, above] = loadableAround(value.asNumeric()->number, form);
      soft.push_back(circuit.either(equal(circuit, field, Sym(Value::real(below))),
                                    equal(circuit, field, Sym(Value::real(above)))));
    }
  }
  return without(std::move(soft), &Lit::isConstant);
}

/// Moving some Reals may move others that depend on them, so it takes rounds.
void makeRealsLoadable(Attempt& attempt, std::vector<Lit> kept) {
  Effort budget = budgets::polishingEffort;
  for (int round = 0; round < budgets::roundsOfMovingReals; ++round) {
    const std::vector<Lit> soft = loadableReals(attempt);
    if (soft.empty()) return;
    const std::size_t before = kept.size();
    satisfyMost(attempt, kept, soft, budget);
    if (kept.size() == before) return;
    attempt.makeValuesPlain(kept);
  }
}

}  // namespace

void polish(Attempt& attempt, std::vector<Lit> kept) {
  Effort budget = budgets::polishingEffort;
  polishWithin(attempt, std::move(kept), budget);
}

void polishWithin(Attempt& attempt, std::vector<Lit> kept, Effort& budget) {
  if (!attempt.canImprove() || attempt.circuit().size() > budgets::largestPolished)
    return attempt.makeValuesPlain(std::move(kept));
  satisfyMost(attempt, kept, givenOrder(attempt), budget);
  satisfyMost(attempt, kept, absentObjects(attempt.objects()), budget);
  // The solution has few links to lose, and asking for none at all would give them up one call at a time.
  satisfyOneMore(attempt, kept, absentLinks(attempt.objects()), budget);
  satisfyMost(attempt, kept, unshiftedPlaces(attempt), budget);
  satisfyMost(attempt, kept, keptDefaults(attempt), budget);
  budget = std::min(budget, budgets::polishingEffort / 4);
  const std::vector<Lit> plain = without(plainValues(attempt), &Lit::isConstant);
  satisfyByCores(attempt, kept, plain, budget);
  std::ranges::copy_if(plain, std::back_inserter(kept), [&](Lit lit) { return attempt.solution()[lit]; });
  attempt.makeValuesPlain(kept);
  makeRealsLoadable(attempt, std::move(kept));
}

}  // namespace specimen
