// The grounder's rule for `closure`: reachability in the graph of what the body may give for each value.

#include <algorithm>

#include "base/budgets.hpp"
#include "ground/grounder.hpp"
#include "ground/values/collections.hpp"
#include "ground/values/lift.hpp"
#include "ground/values/sequences.hpp"

namespace specimen {

std::vector<Guarded<std::uint32_t>> Grounder::Successors::nodesOf(Circuit& circuit, std::span<const Item> items) {
  std::vector<Guarded<std::uint32_t>> result;
  for (const Item& item : items) {
    for (const auto& [guard, value] : choicesOf(circuit, item.value)) {
      const auto [place, isNew] = places.try_emplace(value, nodes.size());
      if (isNew) nodes.emplace_back(value);
      result.push_back({circuit.both(item.guard, guard), place->second});
    }
  }
  return result;
}

void Grounder::explore(Successors& successors, const Expr& body, const Binding& variable) {
  const bool givesMany = isManyOf(model_, body.type, variable.type);
  const std::size_t limit =
      successors.nodes.size() + objects_.space().slots.size() + budgets::valuesPerLevel * unrolling_;
  while (successors.edges.size() < successors.nodes.size()) {
    Unrolled<std::vector<Item>> next{{}, always};
    if (successors.edges.size() < limit) {
      const Item node{always, successors.nodes[successors.edges.size()]};
      next = noting([&] {
        return bodies(body, variable.slot, std::span(&node, 1), givesMany ? Detail::ElementsOnly : Detail::Exact);
      });
    }
    const Lit failure = isOmg() ? takeInvalid(circuit_, next.value) : never;
    for (Item& step : next.value) step.guard = circuit_.both(step.guard, !failure);
    if (givesMany) next.value = flattenOnce(circuit_, next.value, false, true);
    if (isOmg()) {
      for (Item& step : next.value) step.guard = circuit_.both(step.guard, !takeNull(circuit_, step.value));
      std::erase_if(next.value, [](const Item& step) { return step.guard == never; });
    }
    successors.failures.push_back(failure);
    successors.edges.push_back(successors.nodesOf(circuit_, next.value));
    successors.cutOffs.push_back(next.cutOff);
  }
  successors.paths.emplace(circuit_, successors.edges);
}

Sym Grounder::closure(const Expr& expr, const Binding& variable, const Group& source) {
  const Expr& body = expr.operands[1];
  std::vector<Slot> outer = body.freeVariables;
  std::erase(outer, variable.slot);
  // The graph is taken out while it grows, since the body may recurse to this very closure.
  Instance instance = instanceOf(body, outer);
  auto known = closures_.extract(instance);
  const auto successors = known ? known.mapped() : std::make_shared<Successors>();
  // Closures from many sources share one graph, which is then better explored at once.
  if (!known && outer.empty() && variable.type.is(TypeKind::Class))
    successors->nodesOf(circuit_, objects_.allInstances(variable.type.classId()));
  const auto starts = successors->nodesOf(circuit_, source.items);
  if (!successors->paths || successors->edges.size() < successors->nodes.size()) explore(*successors, body, variable);
  const bool isWhole = std::ranges::all_of(successors->cutOffs, [](Lit cutOff) { return cutOff == never; });
  if (isWhole || fuel_ == unrolling_) closures_.insert_or_assign(std::move(instance), successors);

  Group reached;
  std::vector<Lit> failures;
  for (const auto& [guard, node] : successors->paths->reachedFrom(circuit_, starts)) {
    reached.items.push_back({guard, successors->nodes[node]});
    cutOffWhere(circuit_.both(guard, successors->cutOffs[node]));
    failures.push_back(circuit_.both(guard, successors->failures[node]));
  }
  const Lit spoilt = circuit_.any(std::move(failures));
  if (!isOrdered(source.kind)) return invalidWhere(circuit_, spoilt, symOf(std::move(reached)));
  const std::vector<Lit> inSource = memberships(circuit_, source.items, reached.items);
  for (std::size_t i = 0; i < inSource.size(); ++i)
    reached.items[i].guard = circuit_.both(reached.items[i].guard, !inSource[i]);
  return invalidWhere(circuit_, spoilt,
                      symOf(Group{CollectionKind::OrderedSet,
                                  concatenate(firstOccurrences(circuit_, source.items), withOrder(reached))}));
}

}  // namespace specimen
