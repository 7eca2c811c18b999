#include "ground/behaviour/snapshot.hpp"

#include "ground/structure.hpp"
#include "ground/values/comparison.hpp"

namespace specimen {

Snapshot::Snapshot(const RunContext& context, Content content)
    : content_(std::move(content)),
      objects_(context.circuit, context.universe.demands(), context.universe.space(), content_),
      grounder_(context.circuit, objects_, context.universe.relaxation(), context.unrolling, context.control) {
  // Copying the state is work too, which must end a loop that makes no gates.
  std::size_t parts = content_.exists.size();
  for (const auto& links : content_.links) parts += links.size();
  context.circuit.spend(1 + parts / 8);
}

Lit Snapshot::structureHolds(bool withLimits) {
  Circuit& circuit = grounder_.circuit();
  const Model& model = objects_.model();
  std::vector<Lit> rules{noPartIsShared(circuit, objects_), !Paths(circuit, partGraphOf(objects_)).hasCycle()};
  for (const EndId end : model.ends.ids()) {
    Multiplicity multiplicity = model.ends[end].multiplicity;
    if (!withLimits && multiplicity.isMany()) multiplicity = {{{multiplicity.lower(), std::nullopt}}};
    if (multiplicity.lower() > 0 || multiplicity.upper() || multiplicity.ranges.size() > 1)
      rules.push_back(multiplicityHolds(grounder_, end, multiplicity));
    if (!model.ends[end].subsets.empty()) rules.push_back(subsettingHolds(grounder_, end));
  }
  return circuit.all(std::move(rules));
}

Lit Snapshot::machinesAreSound() {
  Circuit& circuit = grounder_.circuit();
  std::vector<Lit> rules;
  for (const ObjectId object : content_.exists.ids()) {
    if (content_.exists[object] == never) continue;
    const auto machines = objects_.model().stateMachinesOf(objects_.space().slots[object].identity->cls);
    for (std::size_t index = 0; index < machines.size(); ++index) {
      std::int64_t number = 0;
      for (const StateMachine::State& state : machines[index]->states) {
        const Lit isThere = circuit.both(content_.exists[object], equal(circuit, content_.machineStates[object][index],
                                                                        Sym(Value::integer(number++))));
        if (!state.invariant || isThere == never) continue;
        const Sym holds =
            grounder_.under(isThere, [&] { return grounder_.call(*state.invariant, {objects_.self(object)}); });
        rules.push_back(circuit.implies(isThere, truthOf(holds).yes));
      }
    }
  }
  return circuit.all(std::move(rules));
}

Unrolled<Lit> Snapshot::isValid() {
  return grounder_.run([&] {
    std::vector<Lit> rules{structureHolds(true), machinesAreSound()};
    for (const InvariantId invariant : objects_.model().invariants.ids()) rules.push_back(grounder_.holds(invariant));
    return grounder_.circuit().all(std::move(rules));
  });
}

Unrolled<Lit> Snapshot::hasForm() {
  return grounder_.run([&] { return grounder_.circuit().both(objects_.wellFormed(), structureHolds(false)); });
}

ObjectModel Snapshot::decode(const Assignment& assignment) const {
  ObjectModel state = objects_.decode(assignment);
  for (const ObjectId object : state.objects()) {
    std::size_t index = 0;
    for (const StateMachine* machine : state.model().stateMachinesOf(state[object].identity->cls)) {
      const Value number = specimen::decode(content_.machineStates[object][index++], assignment);
      state.setState(object, *machine, static_cast<std::uint32_t>(*number.asNumeric()->number.toInt()));
    }
  }
  return state;
}

TwoStateGrounder::TwoStateGrounder(const RunContext& context, const Snapshot& before, const Snapshot& after)
    : before_(context.circuit, before.objects(), context.universe.relaxation(), context.unrolling, context.control),
      after_(context.circuit, after.objects(), context.universe.relaxation(), context.unrolling, context.control) {
  after_.succeed(before_);
}

Unrolled<Sym> valueIn(Grounder& grounder, const Expr& expr, std::vector<Sym> frame) {
  if (!expr.freeVariables.empty() && expr.freeVariables.back() >= frame.size())
    frame.resize(expr.freeVariables.back() + 1);
  return grounder.run([&] { return grounder.call(expr, std::move(frame)); });
}

Unrolled<Lit> isTrueIn(Grounder& grounder, const Expr& expr, std::vector<Sym> frame) {
  const auto [value, cutOff] = valueIn(grounder, expr, std::move(frame));
  return {truthOf(value).yes, cutOff};
}

std::vector<Guarded<ObjectId>> objectsIn(const Sym& value) {
  std::vector<Guarded<ObjectId>> objects;
  for (const Case& each : value.cases()) {
    if (each.object() != nullptr) objects.push_back({each.guard, each.object()->id});
  }
  return objects;
}

}  // namespace specimen
