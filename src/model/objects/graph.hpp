#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// Isomorphism of coloured graphs. Boost.Graph's tests take exponential time on the many interchangeable vertices
/// that object models have, and know nothing of colour refinement.
namespace specimen {

struct ColouredGraph {
  struct Arc {
    std::uint32_t target = 0;
    std::uint32_t label = 0;
  };

  /// Each arc has a reverse, whose label follows from its own.
  std::vector<std::vector<Arc>> arcs;
  std::vector<std::uint32_t> colours;
};

/// Splits the colours until any two vertices of one colour have the same labelled arcs to each colour. The new
/// colours count from 0, and do not depend on how the vertices are numbered.
void refine(ColouredGraph& graph);

/// Whether the vertices below `split` and the rest, with no arc between them, are isomorphic graphs.
bool halvesMatch(ColouredGraph graph, std::uint32_t split);
/// For halves that match: the partner of each vertex below `split`.
std::vector<std::uint32_t> partnersInHalves(ColouredGraph graph, std::uint32_t split);

}  // namespace specimen
