#include "model/objects/graph.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

// nauty keeps its state for each thread, and declares that with C's keyword.
#define _Thread_local thread_local  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
#include <traces.h>
#undef _Thread_local

static_assert(HAVE_TLS, "several jobs call nauty at once, so it must be built with --enable-tls");

namespace specimen {
namespace {

using Vertices = std::vector<int>;

/// A graph as nauty takes it, with an ordered partition of its vertices that starts as that by colours.
class NautyGraph {
 public:
  explicit NautyGraph(const ColouredGraph& coloured) : order_(coloured.colours.size()) {
    for (const Vertices& neighbours : coloured.neighbours) {
      starts_.push_back(ends_.size());
      degrees_.push_back(static_cast<int>(neighbours.size()));
      ends_.insert(ends_.end(), neighbours.begin(), neighbours.end());
    }
    graph_.nv = static_cast<int>(order_.size());
    graph_.nde = ends_.size();
    graph_.v = starts_.data();
    graph_.d = degrees_.data();
    graph_.e = ends_.data();
    const auto colourOf = [&](int vertex) { return coloured.colours[vertex]; };
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, colourOf);
    for (std::size_t next = 1; next <= order_.size(); ++next)
      goesOn_.push_back(next < order_.size() && colourOf(order_[next - 1]) == colourOf(order_[next]) ? 1 : 0);
  }

  /// For each vertex, the place at which its cell starts once neighbours tell no more vertices apart.
  std::vector<std::size_t> refinedColours() && {
    const int words = SETWORDSNEEDED(graph_.nv);
    std::vector<setword> cellStarts(words);
    for (int at = 0; at < graph_.nv; ++at) {
      if (at == 0 || goesOn_[at - 1] == 0) ADDELEMENT(cellStarts.data(), at);
    }
    int cells = static_cast<int>(std::ranges::count(goesOn_, 0));
    int code = 0;
    std::vector<int> scratch(order_.size());
    // Traces has a refinement of its own, refine_tr, but in nauty 2.8.6 that writes past its arrays.
    refine_sg(reinterpret_cast<graph*>(&graph_), order_.data(), goesOn_.data(), 0, &cells, scratch.data(),
              cellStarts.data(), &code, words, graph_.nv);
    std::vector<std::size_t> colours(order_.size());
    for (std::size_t at = 1; at < order_.size(); ++at)
      colours[order_[at]] = goesOn_[at - 1] != 0 ? colours[order_[at - 1]] : at;
    return colours;
  }

  Vertices canonicalOrder() && {
    Vertices orbits(order_.size());
    TracesStats statistics{};
    sparsegraph canonical{};
    TracesOptions options{};
    options.getcanon = TRUE;
    // Which of the canonical orders it finds may depend on its random numbers.
    ran_init(1);
    Traces(&graph_, order_.data(), goesOn_.data(), orbits.data(), &options, &statistics, &canonical);
    SG_FREE(canonical);
    return std::move(order_);
  }

 private:
  std::vector<std::size_t> starts_;
  Vertices degrees_;
  Vertices ends_;
  Vertices order_;
  std::vector<int> goesOn_;  ///< 0 where a cell ends in the order.
  sparsegraph graph_{};
};

ColouredGraph induced(const ColouredGraph& graph, const Vertices& vertices) {
  std::unordered_map<int, int> renamed;
  for (const int vertex : vertices) renamed.emplace(vertex, static_cast<int>(renamed.size()));
  ColouredGraph part;
  for (const int vertex : vertices) {
    part.colours.push_back(graph.colours[vertex]);
    Vertices& neighbours = part.neighbours.emplace_back();
    for (const int other : graph.neighbours[vertex]) {
      if (const auto found = renamed.find(other); found != renamed.end()) neighbours.push_back(found->second);
    }
    std::ranges::sort(neighbours);
  }
  return part;
}

/// The connected components that are left without the vertices that are alone in their colours. Each of those is a
/// piece too: the refined colours of the others tell their edges to it.
std::vector<Vertices> piecesOf(const ColouredGraph& refined) {
  std::vector<int> counts(refined.colours.size());
  for (const std::size_t colour : refined.colours) ++counts[colour];
  std::vector<bool> isTaken(counts.size());
  std::vector<Vertices> pieces;
  for (int start = 0; start < std::ssize(counts); ++start) {
    if (isTaken[start]) continue;
    isTaken[start] = true;
    Vertices& piece = pieces.emplace_back(1, start);
    for (std::size_t next = 0; next < piece.size() && counts[refined.colours[start]] > 1; ++next) {
      for (const int other : refined.neighbours[piece[next]]) {
        if (!isTaken[other] && counts[refined.colours[other]] > 1) {
          isTaken[other] = true;
          piece.push_back(other);
        }
      }
    }
  }
  return pieces;
}

// Traces takes seconds for some hundred alike parts around one hub, which object models often have. So it gets each
// part alone.
Vertices orderByPieces(ColouredGraph graph) {
  graph.colours = NautyGraph(graph).refinedColours();
  std::vector<Vertices> pieces = piecesOf(graph);
  if (pieces.size() == 1) return NautyGraph(graph).canonicalOrder();
  std::vector<std::pair<ColouredGraph, Vertices>> forms;
  for (Vertices& piece : pieces) {
    if (piece.size() > 1) {
      Vertices order = orderByPieces(induced(graph, piece));
      for (int& vertex : order) vertex = piece[vertex];
      piece = std::move(order);
    }
    ColouredGraph form = induced(graph, piece);
    forms.emplace_back(std::move(form), std::move(piece));
  }
  std::ranges::sort(forms);
  Vertices order;
  for (const auto& [form, piece] : forms) order.insert(order.end(), piece.begin(), piece.end());
  return order;
}

}  // namespace

std::vector<int> canonicalOrder(const ColouredGraph& graph) {
  if (graph.colours.empty()) return {};
  Vertices order = orderByPieces(graph);
  // What nauty has allocated would be lost when the thread ends.
  traces_freedyn();
  schreier_freedyn();
  nausparse_freedyn();
  return order;
}

}  // namespace specimen
