#include "ground/values/paths.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <map>
#include <numeric>
#include <set>

#include "base/budgets.hpp"

namespace specimen {
namespace {

/// Numbered so that edges lead only to the same or to lower components.
std::vector<std::uint32_t> strongComponents(const GuardedGraph& graph) {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS> skeleton(graph.size());
  for (std::size_t from = 0; from < graph.size(); ++from) {
    for (const auto& edge : graph[from]) boost::add_edge(from, edge.value, skeleton);
  }
  std::vector<std::uint32_t> components(graph.size());
  if (!graph.empty()) boost::strong_components(skeleton, components.data());
  return components;
}

using Ways = std::map<std::uint32_t, std::vector<Lit>>;

}  // namespace

Paths::Paths(Circuit& circuit, const GuardedGraph& graph)
    : turnOf_(graph.size()), nodeAt_(graph.size()), forward_(graph.size()), backward_(graph.size()) {
  const std::vector<std::uint32_t> components = strongComponents(graph);
  std::iota(nodeAt_.begin(), nodeAt_.end(), 0);
  std::ranges::stable_sort(nodeAt_, std::greater<>{}, [&](std::uint32_t node) { return components[node]; });
  for (std::uint32_t turn = 0; turn < nodeAt_.size(); ++turn) turnOf_[nodeAt_[turn]] = turn;

  std::vector<Ways> edges(graph.size());
  std::vector<std::set<std::uint32_t>> laterPredecessors(graph.size());
  const auto connect = [&](std::uint32_t from, std::uint32_t to, Lit guard) {
    circuit.spend(1);
    edges[from][to].push_back(guard);
    if (from > to) laterPredecessors[to].insert(from);
  };
  for (std::size_t from = 0; from < graph.size(); ++from) {
    for (const auto& [guard, to] : graph[from]) connect(turnOf_[from], turnOf_[to], guard);
  }

  std::vector<Lit> loops;
  for (std::uint32_t turn = 0; turn < edges.size(); ++turn) {
    for (auto& [to, ways] : edges[turn]) {
      const Lit guard = circuit.any(std::move(ways));
      if (to == turn) loops.push_back(guard);
      if (to > turn && guard != never) forward_[turn].push_back({guard, to});
    }
    edges[turn].clear();
    for (const std::uint32_t from : laterPredecessors[turn]) {
      const Lit entering = circuit.any(std::move(edges[from].extract(turn).mapped()));
      if (entering == never) continue;
      backward_[from].push_back({entering, turn});
      for (const auto& [leaving, to] : forward_[turn]) connect(from, to, circuit.both(entering, leaving));
    }
  }
  hasCycle_ = circuit.any(std::move(loops));
}

std::vector<Guarded<std::uint32_t>> Paths::reachedFrom(Circuit& circuit,
                                                       std::span<const Guarded<std::uint32_t>> sources) const {
  Ways reached;
  for (const auto& [guard, node] : sources) reached[turnOf_[node]].push_back(guard);
  const auto interval = [&](Ways::value_type& entry, const GuardedGraph& edges) {
    const Lit here = circuit.any(entry.second);
    entry.second = {here};
    circuit.spend(1 + edges[entry.first].size());
    for (const auto& [guard, to] : edges[entry.first]) reached[to].push_back(circuit.both(here, guard));
  };
  // Both passes visit the entries that they add on the way.
  for (auto& entry : reached) interval(entry, forward_);
  for (auto entry = reached.end(); entry != reached.begin();) interval(*--entry, backward_);

  std::vector<Guarded<std::uint32_t>> result;
  for (const auto& [turn, ways] : reached) result.push_back({ways.front(), nodeAt_[turn]});
  return result;
}

Lit canBeAcyclic(Circuit& circuit, const GuardedGraph& graph) {
  const std::vector<std::uint32_t> components = strongComponents(graph);
  std::vector<std::int64_t> sizes(graph.size());
  for (const std::uint32_t component : components) ++sizes[component];

  std::vector<Lit> conditions;
  std::vector<Word> ranks(graph.size());
  for (std::size_t node = 0; node < graph.size(); ++node) {
    const std::int64_t size = sizes[components[node]];
    if (size > budgets::largestEliminatedCycle)
      ranks[node] = freshWord(circuit, 0, size - 1, conditions.emplace_back());
  }
  GuardedGraph eliminated(graph.size());
  for (std::size_t from = 0; from < graph.size(); ++from) {
    for (const auto& edge : graph[from]) {
      if (components[from] != components[edge.value]) continue;
      if (ranks[from].bits.empty()) {
        eliminated[from].push_back(edge);
      } else {
        conditions.push_back(circuit.implies(edge.guard, less(circuit, ranks[from], ranks[edge.value])));
      }
    }
  }
  conditions.push_back(!Paths(circuit, eliminated).hasCycle());
  return circuit.all(std::move(conditions));
}

}  // namespace specimen
