// The statements that change the state, with the faults that eval/statements/editor.hpp finds in them.

#include <algorithm>

#include "ground/behaviour/execution.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/lift.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {

void SymbolicExecution::run(const soil::SetAttribute& set) {
  if (model_.attributes[set.attribute].derivation) return;
  const Sym object = objectOf(set.object);
  const Sym stored = withoutObjects(circuit_, value(set.value), now_.isGone);
  setField(context_, changing(), object, set.attribute, stored);
}

void SymbolicExecution::run(const soil::New& make) {
  const Class& cls = model_.classes[make.cls];
  if (!cls.hasObjects() || (cls.association && make.between.empty())) return note(fails_, always);
  const auto slots = make.name ? slotsNamed(make.cls, *make.name) : nextSlot(make.cls);
  const Participants between = participantsOf(make.between);
  const Sym object = create(make.cls, slots, cls.association ? &between : nullptr);
  if (make.target) variable(*make.target) = object;
}

std::vector<Guarded<ObjectId>> SymbolicExecution::nextSlot(ClassId cls) {
  NewSlot next = takeSlot(context_, now_.isTaken, cls, always);
  note(lacksRoom_, next.isLacking);
  return std::move(next.slots);
}

std::vector<Guarded<ObjectId>> SymbolicExecution::slotsNamed(ClassId cls, const Expr& name) {
  std::vector<Guarded<ObjectId>> slots;
  const std::vector<ObjectId>& all = context_.universe.slots();
  Sym names = value(name);
  if (hasTerms(names)) {
    std::vector<Guarded<Sym>> known;
    Lit isOther = stringTermIn(circuit_, names).guard;
    for (const ObjectId slot : all) {
      const Sym own(Value::string(context_.universe.identity(slot).name));
      known.push_back({equal(circuit_, names, own), own});
      isOther = circuit_.both(isOther, !known.back().guard);
    }
    note(cutOff_, isOther);
    names = mergeOr(circuit_, std::move(known), Sym());
  }
  for (const auto& [guard, text] : choicesOf(circuit_, names)) {
    if (text.asString() == nullptr) {
      note(fails_, guard);
      continue;
    }
    const auto slot =
        std::ranges::find(all, *text.asString(), [&](ObjectId each) { return context_.universe.identity(each).name; });
    if (slot != all.end()) note(fails_, circuit_.both(guard, now_.state.exists[*slot]));
    if (slot == all.end() || context_.universe.identity(*slot).cls != cls) {
      note(cutOff_, guard);
      continue;
    }
    // Within one step, a slot cannot stand for two objects.
    note(cutOff_, circuit_.both(guard, now_.isTaken[*slot]));
    now_.isTaken[*slot] = circuit_.either(now_.isTaken[*slot], guard);
    slots.push_back({guard, *slot});
  }
  return slots;
}

Sym SymbolicExecution::create(ClassId cls, const std::vector<Guarded<ObjectId>>& slots, const Participants* between) {
  std::vector<Case> cases;

  for (const auto& slot : slots) {
    bringIn(context_, changing(), slot);
    cases.push_back({slot.guard, Value(context_.universe.space().slots[slot.value].identity)});
  }

  Sym object = merge(circuit_, std::move(cases));
  if (between != nullptr) link(*model_.classes[cls].association, *between, object);
  for (const AttributeId attribute : model_.classes[cls].attributes) {
    const std::optional<Expr>& initial = model_.attributes[attribute].initial;
    if (!initial) continue;
    const Sym first = valueWith(*initial, {object});
    setField(context_, changing(), object, attribute, first);
  }
  for (const StateMachine* machine : model_.stateMachinesOf(cls)) {
    if (machine->states.empty()) continue;
    if (const std::optional<Expr>& invariant = machine->states[machine->startState()].invariant)
      note(fails_, !truthOf(valueWith(*invariant, {object})).yes);
  }
  return object;
}

void SymbolicExecution::run(const soil::Destroy& destroy) {
  SlotSet doomed(now_.isGone.size());
  addObjectsOf(circuit_, destroy.objects.type.is(TypeKind::Class) ? objectOf(destroy.objects) : value(destroy.objects),
               always, doomed);
  remove(std::move(doomed));
}

void SymbolicExecution::remove(SlotSet doomed) {
  hasDestroyed_ = true;
  destroyObjects(context_, changing(), doomed);
  for (const ObjectId slot : context_.universe.slots())
    now_.isGone[slot] = circuit_.either(now_.isGone[slot], doomed[slot]);
  for (const Sym& receiver : receivers_) note(fails_, isOneOf(circuit_, receiver, doomed));
}

SymbolicExecution::Participants SymbolicExecution::participantsOf(const std::vector<soil::Participant>& written) {
  Participants participants;
  for (const soil::Participant& participant : written) {
    participants.objects.push_back(objectOf(participant.object));
    std::vector<Sym>& qualifiers = participants.qualifiers.emplace_back();
    for (const Expr& qualifier : participant.qualifiers) qualifiers.push_back(value(qualifier));
  }
  return participants;
}

std::vector<Lit> SymbolicExecution::matching(AssociationId association, const Participants& participants) {
  std::vector<SlotSet> isAtEnd(participants.objects.size(), SlotSet(now_.isGone.size()));
  for (std::size_t end = 0; end < isAtEnd.size(); ++end)
    addObjectsOf(circuit_, participants.objects[end], always, isAtEnd[end]);
  std::vector<Lit> matches;
  for (const SymbolicLink& symbolic : now_.state.links[association]) {
    const Link& candidate = *symbolic.link;
    Lit agrees = Lit::of(candidate.ends.size() == isAtEnd.size());
    for (std::size_t end = 0; end < isAtEnd.size() && agrees != never; ++end) {
      const std::vector<Sym>& keys = participants.qualifiers[end];
      const std::size_t declared = candidate.qualifiers.empty() ? 0 : candidate.qualifiers[end].size();
      agrees = keys.size() == declared ? circuit_.both(agrees, isAtEnd[end][candidate.ends[end]]) : never;
      for (std::size_t key = 0; key < keys.size() && agrees != never; ++key)
        agrees = circuit_.both(agrees, equal(circuit_, keys[key], Sym(candidate.qualifiers[end][key])));
    }
    matches.push_back(agrees);
  }
  return matches;
}

Lit SymbolicExecution::isLinked(AssociationId association, const std::vector<Lit>& matches) {
  std::vector<Lit> ways(matches.size());
  for (std::size_t i = 0; i < ways.size(); ++i)
    ways[i] = circuit_.both(matches[i], now_.state.links[association][i].guard);
  return circuit_.any(std::move(ways));
}

void SymbolicExecution::link(AssociationId association, const Participants& participants, const Sym& linkObject) {
  const std::vector<Lit> matches = matching(association, participants);
  const bool hasKeys = std::ranges::any_of(participants.qualifiers, [](const auto& keys) { return !keys.empty(); });
  note(hasKeys ? cutOff_ : fails_, !circuit_.any(matches));
  note(fails_, isLinked(association, matches));
  for (const AssociationId rival : rivalsOf(model_, association))
    note(fails_, isLinked(rival, matching(rival, participants)));
  SlotSet isLinkObject(now_.isGone.size());
  addObjectsOf(circuit_, linkObject, always, isLinkObject);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    SymbolicLink& candidate = changing().links[association][i];
    const std::optional<ObjectId> object = candidate.link->object;
    insertLink(context_, candidate, object ? circuit_.both(matches[i], isLinkObject[*object]) : matches[i]);
  }
}

void SymbolicExecution::run(const soil::Insert& insert) {
  const Participants participants = participantsOf(insert.participants);
  if (isUnion(model_, insert.association)) return;
  const std::optional<ClassId> cls = model_.associations[insert.association].linkClass;
  if (!cls) return link(insert.association, participants, Sym());
  if (!model_.classes[*cls].hasObjects()) return note(fails_, always);
  create(*cls, nextSlot(*cls), &participants);
}

void SymbolicExecution::run(const soil::Delete& erase) {
  const Participants participants = participantsOf(erase.participants);
  if (isUnion(model_, erase.association)) return;
  const std::vector<Lit> matches = matching(erase.association, participants);
  note(fails_, !isLinked(erase.association, matches));
  SlotSet doomed(now_.isGone.size());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    SymbolicLink& candidate = changing().links[erase.association][i];
    if (const std::optional<ObjectId> object = candidate.link->object)
      doomed[*object] = circuit_.either(doomed[*object], circuit_.both(matches[i], candidate.guard));
    candidate.guard = circuit_.both(candidate.guard, !matches[i]);
  }
  if (model_.associations[erase.association].linkClass) remove(std::move(doomed));
}

}  // namespace specimen
