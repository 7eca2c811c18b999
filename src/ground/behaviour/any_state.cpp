#include "ground/behaviour/any_state.hpp"

#include <algorithm>

#include "base/overloaded.hpp"
#include "ground/behaviour/edits.hpp"
#include "ground/behaviour/hints.hpp"
#include "ground/requirement_logic.hpp"
#include "ground/space/unknowns.hpp"
#include "ground/values/comparison.hpp"
#include "logic/counting.hpp"
#include "model/net.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

bool mayBeNull(const Universe& universe, AttributeId attribute) {
  const Net* net = universe.model().net.get();
  const bool isPlace = net != nullptr && std::ranges::count(net->tokenTypes, attribute, &Net::TokenType::place) > 0;
  return !isPlace && universe.demands().bounds().attributes[attribute].defined.min.value != unlimited;
}

/// A script cannot put an object into an initial state, which it leaves as it is made.
Domain statesOf(const StateMachine& machine) {
  Domain states{.values = {Value::integer(machine.startState())}};
  for (std::uint32_t index = 0; index < machine.states.size(); ++index) {
    if (!machine.states[index].isInitial) states.add(Value::integer(index));
  }
  return states;
}

void openLinksOf(RunContext& context, std::vector<SymbolicLink>& links, bool hasPlaces, OpenState& open) {
  const std::int64_t ranks = std::ssize(links);
  for (SymbolicLink& symbolic : links) {
    symbolic.guard = context.circuit.input();
    for (const ObjectId end : symbolic.link->ends)
      symbolic.guard = context.circuit.both(symbolic.guard, open.content.exists[end]);
    open.soft.push_back(!symbolic.guard);
    if (symbolic.keys.empty() || symbolic.guard == never) continue;
    Lit isInRange;
    symbolic.keys = {symOf(Quantity{freshWord(context.circuit, 0, ranks, isInRange)})};
    open.isInBounds = context.circuit.both(open.isInBounds, isInRange);
    if (!hasPlaces) continue;
    symbolic.placeShift = symOf(Quantity{freshWord(context.circuit, 0, ranks, isInRange)});
    open.isInBounds = context.circuit.both(open.isInBounds, isInRange);
  }
  context.nextRank = std::max(context.nextRank, ranks + 1);
}

/// Gives each part of a symbolic value inputs of its own.
struct Loosener {
  Circuit& circuit;
  std::vector<Lit> rules;

  Lit loosened(Lit lit) { return lit.isConstant() ? lit : circuit.input(); }

  Word loosened(const Word& word) {
    return word.isConstant() ? word : freshWord(circuit, word.low, word.high, rules.emplace_back());
  }

  void loosen(std::vector<Sym>& values) {
    for (Sym& value : values) value = loosened(value);
  }

  Sym loosenedShape(const Case& each) {
    return std::visit(
        Overloaded{[](const Value& value) { return Sym(value); },
                   [&](const Shared<Quantity>& number) {
                     return symOf(Quantity{loosened(number->numerator), loosened(number->denominator), number->isReal});
                   },
                   [&](const Shared<Tally>& count) {
                     Tally tally = *count;
                     for (Lit& lit : tally.counted) lit = loosened(lit);
                     return symOf(std::move(tally));
                   },
                   [&](const Shared<TheoryValue>& own) {
                     const Value plain =
                         own->sort == Sort::String ? Value::string("") : Value(Numeric{0, own->sort == Sort::Real});
                     return symOf(circuit.terms(), circuit.variable(plain));
                   },
                   [&](const Shared<Group>& collection) {
                     Group group = *collection;
                     for (Item& item : group.items) {
                       item.guard = loosened(item.guard);
                       item.value = loosened(item.value);
                       loosen(item.keys);
                     }
                     return symOf(std::move(group));
                   },
                   [&](const Shared<Record>& tuple) {
                     Record record = *tuple;
                     loosen(record.parts);
                     return symOf(std::move(record));
                   }},
        each.shape);
  }

  Sym loosened(const Sym& value) {
    std::vector<Guarded<Sym>> options;
    std::vector<Lit> picks;
    for (const Case& each : value.cases()) {
      picks.push_back(value.cases().size() == 1 ? always : circuit.input());
      options.push_back({picks.back(), loosenedShape(each)});
    }
    rules.push_back(exactly(circuit, picks, 1));
    return merge(circuit, options);
  }
};

/// Only links that meet at an object can show their order.
Lit ordersDiffer(Circuit& circuit, const std::vector<SymbolicLink>& one, const std::vector<SymbolicLink>& other) {
  std::vector<Lit> ways;
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (one[i].keys.empty() || one[i].guard == never || sameSym(one[i].keys[0], other[i].keys[0])) continue;
    for (std::size_t j = 0; j < one.size(); ++j) {
      const bool meet = !std::ranges::equal(one[i].link->ends, one[j].link->ends, std::not_equal_to<>());
      if (i == j || !meet || one[j].guard == never) continue;
      ways.push_back(circuit.all({one[i].guard, one[j].guard,
                                  circuit.differ(SymbolicModel::isEarlier(circuit, one[i], one[j]),
                                                 SymbolicModel::isEarlier(circuit, other[i], other[j]))}));
    }
  }
  return circuit.any(std::move(ways));
}

}  // namespace

OpenState anyState(RunContext& context, const ClassCounts& counts) {
  Circuit& circuit = context.circuit;
  const Universe& universe = context.universe;
  const Model& model = context.model();
  OpenState open{universe.start(), always};
  for (const ClassId cls : model.classes.ids()) {
    Lit exists = always;
    for (const ObjectId slot : std::span(universe.numbered(cls)).first(static_cast<std::size_t>(counts[cls]))) {
      open.content.exists[slot] = exists = circuit.both(exists, circuit.input());
      open.soft.push_back(!exists);
    }
  }
  std::ranges::reverse(open.soft);
  for (const AssociationId id : open.content.links.ids())
    openLinksOf(context, open.content.links[id], hasTwoOrders(context.model(), id), open);

  const Snapshot shape(context, open.content);
  std::vector<Lit> rules{open.isInBounds, shape.objects().wellFormed()};
  for (const ClassId cls : model.classes.ids())
    rules.push_back(totalFits(circuit, shape.objects(), cls, universe.demands().bounds().classes[cls].maxTotal.value));
  for (const ObjectId slot : universe.slots()) {
    if (open.content.exists[slot] == never) continue;
    const auto anyIn = [&](const Domain& domain) {
      const auto [isValid, value] = anyValueIn(circuit, shape.objects(), domain);
      rules.push_back(circuit.implies(open.content.exists[slot], isValid));
      addPlainness(circuit, value, open.soft);
      return value;
    };
    const ClassId cls = universe.identity(slot).cls;
    for (const AttributeId attribute : model.classes[cls].attributes) {
      if (model.attributes[attribute].derivation) continue;
      Domain domain = universe.domainOf(attribute);
      if (mayBeNull(universe, attribute)) domain.add(Value());
      fieldIn(universe, open.content, slot, attribute) = anyIn(domain);
    }
    std::size_t index = 0;
    for (const StateMachine* machine : model.stateMachinesOf(cls))
      open.content.machineStates[slot][index++] = anyIn(statesOf(*machine));
  }
  open.isInBounds = circuit.all(std::move(rules));
  return open;
}

OpenState anyStateLike(Circuit& circuit, const Content& shapes) {
  Loosener loosener{circuit};
  Content state = shapes;
  SlotSet isAbsent;
  for (Lit& exists : state.exists) isAbsent.add(!(exists = loosener.loosened(exists)));
  for (const ObjectId slot : state.exists.ids()) {
    loosener.loosen(state.machineStates[slot]);
    loosener.loosen(state.fields[slot]);
    for (const Sym& field : state.fields[slot])
      loosener.rules.push_back(circuit.either(isAbsent[slot], !isOneOf(circuit, field, isAbsent)));
  }
  for (auto& links : state.links) {
    for (SymbolicLink& link : links) {
      link.guard = loosener.loosened(link.guard);
      for (const ObjectId end : link.link->ends) link.guard = circuit.both(link.guard, state.exists[end]);
      loosener.loosen(link.keys);
    }
  }
  return {std::move(state), circuit.all(std::move(loosener.rules))};
}

Lit statesDiffer(Circuit& circuit, const Content& one, const Content& other) {
  std::vector<Lit> ways;
  for (const ObjectId slot : one.exists.ids()) {
    ways.push_back(circuit.differ(one.exists[slot], other.exists[slot]));
    for (const auto table : {&Content::fields, &Content::machineStates}) {
      for (std::size_t i = 0; i < (one.*table)[slot].size() && one.exists[slot] != never; ++i) {
        const Sym& mine = (one.*table)[slot][i];
        const Sym& theirs = (other.*table)[slot][i];
        if (!sameSym(mine, theirs)) ways.push_back(circuit.both(one.exists[slot], !equal(circuit, mine, theirs)));
      }
    }
  }
  for (const AssociationId association : one.links.ids()) {
    for (std::size_t i = 0; i < one.links[association].size(); ++i)
      ways.push_back(circuit.differ(one.links[association][i].guard, other.links[association][i].guard));
    ways.push_back(ordersDiffer(circuit, one.links[association], other.links[association]));
  }
  return circuit.any(std::move(ways));
}

}  // namespace specimen
