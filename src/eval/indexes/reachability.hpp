#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace specimen {

using Arcs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// The number of each vertex's strongly connected component. No arc leads to a higher number.
std::vector<std::uint32_t> strongComponentsOf(std::size_t vertices, const Arcs& arcs);

/// Says in constant time whether a path leads from one vertex to another. It labels a spanning forest of the graph's
/// components with intervals, so it always knows in a forest, and also whether an arc lies on a cycle.
class Reachability {
 public:
  explicit Reachability(const Arcs& arcs);

  /// The path may be empty. Nothing if the labels do not tell.
  std::optional<bool> leads(std::uint32_t from, std::uint32_t to) const;

 private:
  struct Label {
    std::uint32_t first = 0;  ///< Its subtree has the `size` places from here on.
    std::uint32_t size = 1;
    bool hasOtherWaysIn = false;  ///< Whether it, or one above it, has a second parent.
  };

  std::vector<std::uint32_t> componentOf_;
  std::vector<Label> labels_;
};

}  // namespace specimen
