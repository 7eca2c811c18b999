#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "report/diagram/diagram.hpp"
#include "report/diagram/geometry.hpp"

/// A diagram with a place for everything.
namespace specimen::drawing {

inline constexpr double loopWidth = 30;
inline constexpr double tipLength = 13;

/// Nodes and edges that are laid out together.
struct Part {
  struct Track {
    Path path;
    double rounding = 0;  ///< The radius of its bends.
  };
  struct Label {
    enum class Kind { Role, Multiplicity, Name, Qualifier };

    Kind kind = Kind::Name;
    std::string text;
    Diagram::Mark mark = Diagram::Mark::Plain;
    Rect box;
    bool hidesLines = false;
    std::optional<std::size_t> frame;  ///< The one that it must be within.
  };

  Diagram diagram;
  std::vector<Rect> boxes;    ///< One a node.
  std::vector<Track> tracks;  ///< One an edge.
  std::vector<Label> labels;
  Point offset;  ///< From its own coordinates to those of the picture.
};

struct Picture {
  struct Frame {
    std::string title;
    Rect box;
  };

  std::string title;
  std::vector<Frame> frames;
  std::vector<Part> parts;
  std::vector<Diagram::Line> notes;
  Point size;  ///< Without the notes.
};

/// With `areSteps`, the diagrams have the same nodes and edges, and these get the same places in all.
std::vector<Picture> layOut(std::span<const Diagram> diagrams, bool areSteps, const Control& control);

bool joinsFrames(const Diagram& diagram, const Diagram::Edge& edge);

/// Turns round those edges that may point either way and would make the picture taller.
void orient(Diagram& diagram);

/// Turns the curves from Graphviz into lines with few bends, which meet a box apart from each other, and adds the
/// qualifiers. A loop needs no curve.
void straighten(Part& part);

/// Puts each text of an edge where it covers least.
void addLabels(Part& part);

/// An `<svg>` element. One that stands alone has a background, and a style for the dark.
std::string svgOf(const Picture& picture, bool standsAlone);

}  // namespace specimen::drawing
