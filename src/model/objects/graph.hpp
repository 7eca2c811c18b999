#pragma once

#include <compare>
#include <cstddef>
#include <vector>

/// Canonical labelling of graphs, by nauty's Traces.
namespace specimen {

/// Undirected, without loops or parallel edges.
struct ColouredGraph {
  std::vector<std::size_t> colours;
  std::vector<std::vector<int>> neighbours;

  friend auto operator<=>(const ColouredGraph&, const ColouredGraph&) = default;
};

/// The vertices in such an order that isomorphic graphs become equal when they are numbered by it.
std::vector<int> canonicalOrder(ColouredGraph graph);

}  // namespace specimen
