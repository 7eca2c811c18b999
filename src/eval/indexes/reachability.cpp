#include "eval/indexes/reachability.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace specimen {

std::vector<std::uint32_t> strongComponentsOf(std::size_t vertices, const Arcs& arcs) {
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(),
                                                   vertices);
  std::vector<std::uint32_t> components(vertices);
  if (vertices > 0)
    boost::strong_components(graph,
                             boost::make_iterator_property_map(components.begin(), boost::identity_property_map()));
  return components;
}

Reachability::Reachability(const Arcs& arcs) {
  std::uint32_t vertices = 0;
  for (const auto& [from, to] : arcs) vertices = std::max({vertices, from + 1, to + 1});
  componentOf_ = strongComponentsOf(vertices, arcs);
  labels_.resize(vertices);

  // A parent has a higher number than its child, so 0 can stand for none.
  std::vector<std::uint32_t> parents(vertices);
  for (const auto& [from, to] : arcs) {
    const std::uint32_t above = componentOf_[from];
    const std::uint32_t own = componentOf_[to];
    if (above == own || parents[own] == above) continue;
    if (parents[own] != 0) labels_[own].hasOtherWaysIn = true;
    parents[own] = above;
  }
  for (std::uint32_t own = 0; own < vertices; ++own) {
    if (parents[own] != 0) labels_[parents[own]].size += labels_[own].size;
  }
  std::vector<std::uint32_t> nextPlace(vertices);
  std::uint32_t nextRoot = 0;
  for (std::uint32_t own = vertices; own-- > 0;) {
    Label& label = labels_[own];
    std::uint32_t& place = parents[own] != 0 ? nextPlace[parents[own]] : nextRoot;
    label.first = place;
    place += label.size;
    nextPlace[own] = label.first + 1;
    if (parents[own] != 0 && labels_[parents[own]].hasOtherWaysIn) label.hasOtherWaysIn = true;
  }
}

std::optional<bool> Reachability::leads(std::uint32_t from, std::uint32_t to) const {
  if (std::max(from, to) >= componentOf_.size()) return from == to;
  if (componentOf_[from] < componentOf_[to]) return false;
  const Label& above = labels_[componentOf_[from]];
  const Label& below = labels_[componentOf_[to]];
  if (above.first <= below.first && below.first < above.first + above.size) return true;
  return below.hasOtherWaysIn ? std::nullopt : std::optional(false);
}

}  // namespace specimen
