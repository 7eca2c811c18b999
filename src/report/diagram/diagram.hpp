#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

/// What a diagram shows, without places or sizes. All its texts are plain, of any length and with any characters.
namespace specimen {

struct Diagram {
  /// Each is told apart by its lines or a sign, as well as by its colour.
  enum class Mark { Plain, Added, Differs, Faulty, Fireable, Faint };

  struct Line {
    std::string text;
    Mark mark = Mark::Plain;
    bool isItalic = false;
    bool isUnderlined = false;
  };

  enum class Shape { Box, Diamond, Junction, Place, Transition };

  struct Node {
    Shape shape = Shape::Box;
    Mark mark = Mark::Plain;
    std::string stereotype;
    Line name;
    std::vector<std::vector<Line>> compartments;
    std::optional<std::size_t> frame;
  };

  enum class Tip { None, Arrow, SolidArrow, Triangle, Diamond, SolidDiamond };

  struct End {
    std::size_t node = 0;
    Tip tip = Tip::None;
    std::string role;
    std::string multiplicity;
    std::string qualifier;
  };

  /// `from` goes above `to` where that is possible.
  struct Edge {
    End from;
    End to;
    std::string name;
    Mark mark = Mark::Plain;
    bool isAnchor = false;  ///< The dashed line to an association class.
  };

  std::string title;                ///< For those who cannot see the picture.
  std::vector<std::string> frames;  ///< The titles of groups of nodes, which go side by side.
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Line> notes;  ///< Below the picture: what the marks mean, and what was left out.
  bool isFlow = false;      ///< It reads from left to right.
};

}  // namespace specimen
