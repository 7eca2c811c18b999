#include "engine/optimise/polish.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "ground/values/comparison.hpp"
#include "model/values/floating_point.hpp"

namespace specimen {
namespace {

/// Each call to the solver takes time in proportion to the formula, whatever work it reports.
Answer improve(Attempt& attempt, std::span<const Lit> assumptions, Effort& budget) {
  budget -= std::min<Effort>(budget, attempt.circuit().size());
  return attempt.improve(assumptions, budget);
}

/// Asks for all the soft constraints, and gives up the last of each set that the solver finds cannot hold together.
void grantByCores(Attempt& attempt, const std::vector<Lit>& kept, std::vector<Lit> soft, Effort& budget) {
  const auto isGranted = [&](Lit lit) { return attempt.solution()[lit]; };
  while (!std::ranges::all_of(soft, isGranted)) {
    std::vector<Lit> assumptions = kept;
    assumptions.insert(assumptions.end(), soft.begin(), soft.end());
    if (improve(attempt, assumptions, budget) != Answer::None) return;
    const auto last = std::find_first_of(soft.rbegin(), soft.rend(), attempt.core().begin(), attempt.core().end());
    if (last == soft.rend()) return;
    std::erase(soft, Lit(*last));
  }
}

/// Keeps what is granted and asks for any one soft constraint more, until there is none.
void grantOneByOne(Attempt& attempt, std::vector<Lit>& kept, std::vector<Lit> soft, Effort& budget) {
  for (;;) {
    const auto isGranted = [&](Lit lit) { return attempt.solution()[lit]; };
    std::ranges::copy_if(soft, std::back_inserter(kept), isGranted);
    std::erase_if(soft, isGranted);
    if (soft.empty()) return;
    std::vector<Lit> assumptions = kept;
    assumptions.push_back(attempt.circuit().any(soft));
    if (improve(attempt, assumptions, budget) != Answer::Found) return;
  }
}

std::vector<Lit> absentObjects(const SymbolicModel& objects) {
  std::vector<std::pair<std::size_t, Lit>> byPlace;
  for (const auto& slots : objects.space().newSlots) {
    for (std::size_t place = 0; place < slots.size(); ++place)
      byPlace.emplace_back(place, !objects.exists(slots[place]));
  }
  // Giving up the first object of a class before the second of another keeps the classes level.
  std::ranges::stable_sort(byPlace, std::greater<>{}, &std::pair<std::size_t, Lit>::first);
  std::vector<Lit> soft;
  soft.reserve(byPlace.size());
  for (const auto& [place, lit] : byPlace) soft.push_back(lit);
  return soft;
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

std::vector<Lit> openOnes(std::span<const Lit> soft) {
  std::vector<Lit> open;
  std::ranges::copy_if(soft, std::back_inserter(open), [](Lit lit) { return !lit.isConstant(); });
  return open;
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
  return openOnes(soft);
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

void satisfyMost(Attempt& attempt, std::vector<Lit>& kept, std::span<const Lit> soft, Effort& budget) {
  Effort half = budget / 2;
  budget -= half;
  grantByCores(attempt, kept, openOnes(soft), half);
  budget += half;
  grantOneByOne(attempt, kept, openOnes(soft), budget);
}

void polish(Attempt& attempt, std::vector<Lit> kept) {
  if (!attempt.canImprove() || attempt.circuit().size() > budgets::largestPolished)
    return attempt.makeValuesPlain(std::move(kept));
  Effort budget = budgets::polishingEffort;
  satisfyMost(attempt, kept, givenOrder(attempt), budget);
  satisfyMost(attempt, kept, absentObjects(attempt.objects()), budget);
  // The solution has few links to lose, and asking for none at all would give them up one call at a time.
  grantOneByOne(attempt, kept, openOnes(absentLinks(attempt.objects())), budget);
  if (const auto places = unshiftedPlaces(attempt); !places.empty()) satisfyMost(attempt, kept, places, budget);
  if (const auto defaults = keptDefaults(attempt); !defaults.empty()) satisfyMost(attempt, kept, defaults, budget);
  budget = std::min(budget, budgets::polishingEffort / 4);
  const std::vector<Lit> plain = openOnes(plainValues(attempt));
  grantByCores(attempt, kept, plain, budget);
  std::ranges::copy_if(plain, std::back_inserter(kept), [&](Lit lit) { return attempt.solution()[lit]; });
  attempt.makeValuesPlain(kept);
  makeRealsLoadable(attempt, std::move(kept));
}

}  // namespace specimen
