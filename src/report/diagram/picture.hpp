#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "report/diagram/diagram.hpp"
#include "report/diagram/geometry.hpp"

/// A diagram with a place for everything.
namespace specimen::drawing {

inline constexpr double tipLength = 13;

struct Frame {
  std::string title;
  Rect box;
};

/// Nodes and edges that Graphviz lays out together.
struct Part {
  struct Label {
    enum class Kind { End, Name, Qualifier };

    Kind kind = Kind::Name;
    std::string text;
    Diagram::Mark mark = Diagram::Mark::Plain;
    Rect box;
    bool hidesLines = false;
  };
  struct Tip {
    Diagram::Tip shape = Diagram::Tip::None;
    Heading heading;  ///< It leads away from the node.
    std::size_t edge = 0;
  };

  Diagram diagram;
  std::vector<Rect> boxes;    ///< One a node.
  std::vector<Path> curves;   ///< One an edge: the control points of cubic Bézier curves.
  std::vector<Frame> frames;  ///< Only if its edges tie them together.
  std::vector<Label> labels;
  std::vector<Tip> tips;
  Rect extent;
  Point offset;  ///< From its own coordinates to those of the picture.
  bool isGrid = false;
};

struct Picture {
  std::string title;
  std::vector<Frame> frames;
  std::vector<Part> parts;
  std::vector<Diagram::Line> notes;
  Point size;  ///< Without the notes.
};

/// With `areSteps`, the diagrams have the same nodes and edges, and these get the same places in all.
std::vector<Picture> layOut(std::span<const Diagram> diagrams, bool areSteps, const Control& control);

/// Puts the tips and qualifiers on the edges, and each text where it covers least. Graphviz would let the texts at the
/// ends of edges cover lines and each other.
void addLabels(Part& part);

/// An `<svg>` element. One that stands alone has a background, and a style for the dark.
std::string svgOf(const Picture& picture, bool standsAlone);

/// For Graphviz to draw by itself.
std::string dotOf(const Diagram& diagram);

}  // namespace specimen::drawing
