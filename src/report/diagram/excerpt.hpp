#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "eval/violations.hpp"
#include "jobs/transformation/sides.hpp"
#include "report/diagram/diagram.hpp"

/// What class and object diagrams share: choosing a part that can be read, and drawing associations.
namespace specimen::drawing {

/// Classes or objects, by their indices, and what ties them together.
struct Web {
  struct Item {
    std::optional<std::size_t> frame;
    bool isUrgent = false;
    bool isFocus = false;
  };
  struct Tie {
    std::vector<std::size_t> items;
    bool isUrgent = false;
  };

  std::vector<Item> items;
  std::vector<Tie> ties;
};

struct Excerpt {
  std::vector<std::optional<std::size_t>> nodes;  ///< For each item that is shown, its place among those.
  std::vector<std::size_t> ties;                  ///< Those that are shown, ascending.
  std::vector<std::size_t> hiddenTies;            ///< How many of each item's are not.
  std::size_t size = 0;
};

/// Up to `most` items, of which each frame has its share: the focus and what is urgent, then the items with most ties,
/// each with what is near it. If there is a focus, only it and its neighbours.
Excerpt excerptOf(const Web& web, std::size_t most);

/// Says so if something was left out. The last nodes of the diagram are the items. The nouns are singular.
void noteOmissions(Diagram& diagram, const Web& web, const Excerpt& excerpt, std::string_view itemNoun,
                   std::string_view tieNoun);

/// Each rule once, with the number of objects at fault.
void noteViolations(Diagram& diagram, std::span<const Violation> violations);

/// The frames "source" and "target" are the first two.
std::optional<std::size_t> frameOf(Side side);

/// An association, or one of its links.
struct Connection {
  AssociationKind kind = AssociationKind::Plain;
  std::string name;
  std::vector<Diagram::End> ends;
  std::optional<std::size_t> linkNode;  ///< Its association class, or its link object.
  Diagram::Mark mark = Diagram::Mark::Plain;
};

void connect(Diagram& diagram, Connection connection);

/// Of the end, in a diagram: an arrow if it is the far end of a one-way reference.
Diagram::Tip tipAt(const Model& model, EndId end);

}  // namespace specimen::drawing
