#include "model/objects/graph.hpp"

#include <algorithm>
#include <numeric>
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

  /// Splits the cells until neighbours tell no more vertices apart, and gives the vertices cell by cell. The colour of
  /// each becomes the place at which its cell starts.
  Vertices refine(std::vector<std::size_t>& colours) && {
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
    for (std::size_t at = 0; at < order_.size(); ++at)
      colours[order_[at]] = at > 0 && goesOn_[at - 1] != 0 ? colours[order_[at - 1]] : at;
    return std::move(order_);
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

/// `numbers` has -1 for each vertex of the graph, before and after. It spares each small piece a table of its own.
ColouredGraph induced(const ColouredGraph& graph, const Vertices& vertices, Vertices& numbers) {
  for (int next = 0; const int vertex : vertices) numbers[vertex] = next++;
  ColouredGraph part;
  for (const int vertex : vertices) {
    part.colours.push_back(graph.colours[vertex]);
    Vertices& neighbours = part.neighbours.emplace_back();
    for (const int other : graph.neighbours[vertex]) {
      if (numbers[other] >= 0) neighbours.push_back(numbers[other]);
    }
    std::ranges::sort(neighbours);
  }
  for (const int vertex : vertices) numbers[vertex] = -1;
  return part;
}

/// The connected components that are left without the vertices that are alone in their colours. The refined colours of
/// the others tell their edges to those.
std::vector<Vertices> piecesOf(const ColouredGraph& refined) {
  std::vector<int> counts(refined.colours.size());
  for (const std::size_t colour : refined.colours) ++counts[colour];
  std::vector<bool> isTaken(counts.size());
  const auto take = [&](int vertex, Vertices& piece) {
    if (!isTaken[vertex] && counts[refined.colours[vertex]] > 1) piece.push_back(vertex);
    isTaken[vertex] = true;
  };
  std::vector<Vertices> pieces;
  for (int start = 0; start < std::ssize(counts); ++start) {
    Vertices piece;
    take(start, piece);
    for (std::size_t next = 0; next < piece.size(); ++next) {
      for (const int other : refined.neighbours[piece[next]]) take(other, piece);
    }
    if (!piece.empty()) pieces.push_back(std::move(piece));
  }
  return pieces;
}

// Traces takes seconds for some hundred alike parts around one hub, which object models often have. So it gets each
// part alone.
Vertices orderByPieces(ColouredGraph graph) {
  Vertices order = NautyGraph(graph).refine(graph.colours);
  std::vector<Vertices> pieces = piecesOf(graph);
  if (pieces.size() == 1 && pieces.front().size() == order.size()) return NautyGraph(graph).canonicalOrder();
  std::vector<std::pair<ColouredGraph, Vertices>> forms;
  Vertices numbers(order.size(), -1);
  for (Vertices& piece : pieces) {
    const auto colourOf = [&](int vertex) { return graph.colours[vertex]; };
    std::ranges::sort(piece, {}, colourOf);
    if (std::ranges::adjacent_find(piece, {}, colourOf) != piece.end()) {
      Vertices inner = orderByPieces(induced(graph, piece, numbers));
      for (int& vertex : inner) vertex = piece[vertex];
      piece = std::move(inner);
    }
    ColouredGraph form = induced(graph, piece, numbers);
    forms.emplace_back(std::move(form), std::move(piece));
  }
  std::ranges::sort(forms);
  std::vector<std::size_t> filled(order.size());
  for (const auto& [form, piece] : forms) {
    for (const int vertex : piece) order[graph.colours[vertex] + filled[graph.colours[vertex]]++] = vertex;
  }
  return order;
}

}  // namespace

std::vector<int> canonicalOrder(ColouredGraph graph) {
  if (graph.colours.empty()) return {};
  Vertices order = orderByPieces(std::move(graph));
  // What nauty has allocated would be lost when the thread ends.
  traces_freedyn();
  schreier_freedyn();
  nausparse_freedyn();
  return order;
}

}  // namespace specimen
