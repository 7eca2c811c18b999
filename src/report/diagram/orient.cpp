#include <algorithm>
#include <cstdlib>
#include <deque>
#include <numeric>

#include "report/diagram/picture.hpp"

namespace specimen::drawing {
namespace {

/// Gives each node a level, such that the edges are short and few point upwards.
class Leveller {
 public:
  explicit Leveller(const Diagram& diagram)
      : diagram_(diagram), edgesOf_(diagram.nodes.size()), levels_(diagram.nodes.size()) {
    for (const Diagram::Edge& edge : diagram.edges) {
      if (edge.from.node == edge.to.node || joinsFrames(diagram, edge)) continue;
      edgesOf_[edge.from.node].push_back(&edge);
      edgesOf_[edge.to.node].push_back(&edge);
    }
    startAsDeclared();
    const int declaredCost = settle();
    const std::vector<int> declared = levels_;
    startFromHubs();
    if (settle() >= declaredCost) levels_ = declared;
  }

  bool shouldTurn(const Diagram::Edge& edge) const {
    if (!mayTurn(edge)) return false;
    if (!joinsFrames(diagram_, edge)) return levels_[edge.to.node] < levels_[edge.from.node];
    // What has no frame lies between the first two.
    const auto column = [&](const Diagram::End& end) {
      const auto frame = diagram_.nodes[end.node].frame;
      return frame ? 2 * *frame : 1;
    };
    return column(edge.to) < column(edge.from);
  }

 private:
  bool mayTurn(const Diagram::Edge& edge) const {
    const auto isJunction = [&](const Diagram::End& end) {
      return diagram_.nodes[end.node].shape == Diagram::Shape::Junction;
    };
    const bool hasWhole = edge.from.tip != Diagram::Tip::None && edge.from.tip != Diagram::Tip::Arrow;
    return !hasWhole && !edge.isAnchor && !isJunction(edge.from) && !isJunction(edge.to);
  }

  /// Every edge points down. The rounds end even if the edges form a cycle.
  void startAsDeclared() {
    constexpr int rounds = 12;
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t node = 0; node < levels_.size(); ++node) {
        for (const Diagram::Edge* edge : edgesOf_[node]) {
          if (edge->to.node == node)
            levels_[node] = std::max(levels_[node], levels_[edge->from.node] + (edge->isAnchor ? 0 : 1));
        }
      }
    }
  }

  /// Outwards from the nodes with most edges.
  void startFromHubs() {
    std::vector<std::size_t> roots(levels_.size());
    std::iota(roots.begin(), roots.end(), 0);
    std::ranges::stable_sort(roots, std::greater(), [&](std::size_t node) { return edgesOf_[node].size(); });
    std::vector<bool> isReached(levels_.size());
    for (const std::size_t root : roots) {
      if (isReached[root]) continue;
      isReached[root] = true;
      for (std::deque<std::size_t> waiting{root}; !waiting.empty(); waiting.pop_front()) {
        for (const Diagram::Edge* edge : edgesOf_[waiting.front()]) {
          const std::size_t other = edge->from.node + edge->to.node - waiting.front();
          if (isReached[other]) continue;
          isReached[other] = true;
          levels_[other] = levels_[waiting.front()] + (edge->isAnchor ? 0 : other == edge->to.node ? 1 : -1);
          waiting.push_back(other);
        }
      }
    }
  }

  int costAt(std::size_t node) const {
    int cost = 0;
    for (const Diagram::Edge* edge : edgesOf_[node]) {
      const int drop = levels_[edge->to.node] - levels_[edge->from.node] + (edge->isAnchor ? 1 : 0);
      const int penalty = drop > 0 ? 0 : !mayTurn(*edge) ? 40 : drop == 0 ? 12 : 1;
      cost += 4 * std::abs(drop) + penalty;
    }
    return cost;
  }

  bool improve() {
    bool hasMoved = false;
    for (std::size_t node = 0; node < levels_.size(); ++node) {
      const int before = levels_[node];
      std::pair best{costAt(node), before};
      for (const int step : {1, -1, 2, -2, 3, -3}) {
        levels_[node] = before + step;
        if (const int cost = costAt(node); cost < best.first) best = {cost, levels_[node]};
      }
      levels_[node] = best.second;
      hasMoved = hasMoved || best.second != before;
    }
    return hasMoved;
  }

  /// Moves single nodes for as long as that helps, and gives the cost that is left.
  int settle() {
    while (improve()) {
    }
    int cost = 0;
    for (std::size_t node = 0; node < levels_.size(); ++node) cost += costAt(node);
    return cost;
  }

  const Diagram& diagram_;
  std::vector<std::vector<const Diagram::Edge*>> edgesOf_;
  std::vector<int> levels_;
};

}  // namespace

bool joinsFrames(const Diagram& diagram, const Diagram::Edge& edge) {
  return diagram.nodes[edge.from.node].frame != diagram.nodes[edge.to.node].frame;
}

void orient(Diagram& diagram) {
  if (diagram.isFlow) return;
  const Leveller leveller(diagram);
  for (Diagram::Edge& edge : diagram.edges) {
    if (leveller.shouldTurn(edge)) std::swap(edge.from, edge.to);
  }
}

}  // namespace specimen::drawing
