#include "model/objects/graph.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace specimen {
namespace {

using Vertex = std::uint32_t;
using Colour = std::uint32_t;
using Vertices = std::vector<Vertex>;

/// The vertices of each colour. A list keeps those that have moved on until it is next read.
struct Cells {
  std::vector<Vertices> members;
  std::vector<std::size_t> sizes;
  std::vector<Colour> waiting;  ///< Those that may still split others.

  void add(const Vertices& vertices, ColouredGraph& graph) {
    const auto colour = static_cast<Colour>(members.size());
    for (const Vertex vertex : vertices) graph.colours[vertex] = colour;
    members.push_back(vertices);
    sizes.push_back(vertices.size());
    waiting.push_back(colour);
  }
};

void splitBy(Colour splitter, Cells& cells, ColouredGraph& graph) {
  std::erase_if(cells.members[splitter], [&](Vertex vertex) { return graph.colours[vertex] != splitter; });
  std::unordered_map<Vertex, std::vector<std::uint32_t>> labelsTo;
  for (const Vertex vertex : cells.members[splitter]) {
    for (const auto& arc : graph.arcs[vertex]) labelsTo[arc.target].push_back(arc.label);
  }
  std::map<Colour, std::map<std::vector<std::uint32_t>, Vertices>> groups;
  for (auto& [vertex, labels] : labelsTo) {
    std::ranges::sort(labels);
    groups[graph.colours[vertex]][std::move(labels)].push_back(vertex);
  }
  for (auto& [colour, byLabels] : groups) {
    std::vector<const Vertices*> parts;
    for (const auto& [labels, part] : byLabels) parts.push_back(&part);
    // One part keeps the colour and need not split others again, so it had best be the largest.
    std::ranges::stable_sort(parts, {}, &Vertices::size);
    for (const Vertices* part : parts) {
      if (part->size() == cells.sizes[colour]) break;
      cells.sizes[colour] -= part->size();
      cells.add(*part, graph);
    }
  }
}

ColouredGraph induced(const ColouredGraph& graph, const Vertices& left, const Vertices& right) {
  Vertices vertices = left;
  vertices.insert(vertices.end(), right.begin(), right.end());
  std::unordered_map<Vertex, Vertex> renamed;
  for (const Vertex vertex : vertices) renamed.emplace(vertex, static_cast<Vertex>(renamed.size()));
  ColouredGraph part;
  for (const Vertex vertex : vertices) {
    part.colours.push_back(graph.colours[vertex]);
    auto& arcs = part.arcs.emplace_back();
    for (const auto& arc : graph.arcs[vertex]) {
      if (const auto target = renamed.find(arc.target); target != renamed.end()) {
        arcs.push_back({target->second, arc.label});
      }
    }
  }
  return part;
}

/// The connected components of the vertices that are not `done`, in the order of their least vertices.
std::vector<Vertices> componentsOf(const ColouredGraph& graph, std::vector<bool> done) {
  std::vector<Vertices> components;
  for (Vertex start = 0; start < done.size(); ++start) {
    if (done[start]) continue;
    done[start] = true;
    Vertices& component = components.emplace_back(1, start);
    for (std::size_t next = 0; next < component.size(); ++next) {
      for (const auto& arc : graph.arcs[component[next]]) {
        if (!done[arc.target]) component.push_back(arc.target);
        done[arc.target] = true;
      }
    }
  }
  return components;
}

/// Isomorphism is an equivalence, so a component may take any partner that fits, and never gives it back.
bool componentsMatch(const ColouredGraph& graph, const std::vector<Vertices>& components, Vertex split) {
  std::map<std::vector<Colour>, std::vector<const Vertices*>> unmatched;
  for (const Vertices& component : components) {
    std::vector<Colour> colours;
    for (const Vertex vertex : component) colours.push_back(graph.colours[vertex]);
    std::ranges::sort(colours);
    auto& alike = unmatched[std::move(colours)];
    if (component.front() < split) {
      alike.push_back(&component);
      continue;
    }
    const auto partner = std::find_if(alike.rbegin(), alike.rend(), [&](const Vertices* left) {
      return halvesMatch(induced(graph, *left, component), static_cast<Vertex>(left->size()));
    });
    if (partner == alike.rend()) return false;
    alike.erase(std::next(partner).base());
  }
  return true;
}

/// Tries each partner for a vertex of the rarest colour.
bool somePairingMatches(const ColouredGraph& graph, Vertex split, const std::vector<std::size_t>& counts) {
  const auto chosen = std::min_element(graph.colours.begin(), graph.colours.begin() + split,
                                       [&](Colour left, Colour right) { return counts[left] < counts[right]; });
  for (Vertex partner = split; partner < graph.colours.size(); ++partner) {
    if (graph.colours[partner] != *chosen) continue;
    ColouredGraph paired = graph;
    paired.colours[chosen - graph.colours.begin()] = paired.colours[partner] = static_cast<Colour>(counts.size());
    if (halvesMatch(std::move(paired), split)) return true;
  }
  return false;
}

}  // namespace

void refine(ColouredGraph& graph) {
  std::map<Colour, Vertices> initial;
  for (Vertex vertex = 0; vertex < graph.colours.size(); ++vertex) initial[graph.colours[vertex]].push_back(vertex);
  Cells cells;
  for (const auto& [colour, vertices] : initial) cells.add(vertices, graph);
  while (!cells.waiting.empty()) {
    const Colour splitter = cells.waiting.back();
    cells.waiting.pop_back();
    splitBy(splitter, cells, graph);
  }
}

bool halvesMatch(ColouredGraph graph, std::uint32_t split) {
  refine(graph);
  const std::size_t size = graph.colours.size();
  std::vector<std::size_t> onLeft(size);
  std::vector<std::size_t> onRight(size);
  for (Vertex vertex = 0; vertex < size; ++vertex) ++(vertex < split ? onLeft : onRight)[graph.colours[vertex]];
  if (onLeft != onRight) return false;

  // A vertex that is alone in its colour has found its partner, and the colours of the others tell their arcs to it.
  std::vector<bool> settled(size);
  for (Vertex vertex = 0; vertex < size; ++vertex) settled[vertex] = onLeft[graph.colours[vertex]] == 1;
  const auto components = componentsOf(graph, std::move(settled));
  const bool isIndivisible = components.size() == 2 && components[0].size() + components[1].size() == size;
  return isIndivisible ? somePairingMatches(graph, split, onLeft) : componentsMatch(graph, components, split);
}

std::vector<std::uint32_t> partnersInHalves(ColouredGraph graph, std::uint32_t split) {
  std::vector<Vertex> partners;
  const auto unusedColour = static_cast<Colour>(graph.colours.size());
  for (Vertex vertex = 0; vertex < split; ++vertex) {
    refine(graph);
    const bool hasChoice = std::ranges::count(graph.colours, graph.colours[vertex]) > 2;
    for (Vertex partner = split; partners.size() == vertex; ++partner) {
      if (graph.colours.at(partner) != graph.colours[vertex]) continue;
      ColouredGraph paired = graph;
      paired.colours[vertex] = paired.colours[partner] = unusedColour;
      if (hasChoice && !halvesMatch(paired, split)) continue;
      graph = std::move(paired);
      partners.push_back(partner);
    }
  }
  return partners;
}

}  // namespace specimen
