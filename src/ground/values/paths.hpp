#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ground/values/sym.hpp"

namespace specimen {

/// For each node, the nodes that it may have an edge to.
using GuardedGraph = std::vector<std::vector<Guarded<std::uint32_t>>>;

/// Paths in a graph whose edges have guards, by eliminating one node after another as Gauss does unknowns. Nodes go
/// in topological order, so only those that may share a cycle gain edges: a tree costs no more than its size.
class Paths {
 public:
  Paths(Circuit& circuit, const GuardedGraph& graph);

  /// The sources, and the nodes that a path leads to from them.
  std::vector<Guarded<std::uint32_t>> reachedFrom(Circuit& circuit,
                                                  std::span<const Guarded<std::uint32_t>> sources) const;
  Lit hasCycle() const { return hasCycle_; }

 private:
  std::vector<std::uint32_t> turnOf_;
  std::vector<std::uint32_t> nodeAt_;
  GuardedGraph forward_;   ///< By turn, to later turns.
  GuardedGraph backward_;  ///< By turn, to earlier turns.
  Lit hasCycle_;
};

/// A literal that can be made true exactly where the graph has no cycle. It is for requiring, not for negating.
Lit canBeAcyclic(Circuit& circuit, const GuardedGraph& graph);

}  // namespace specimen
