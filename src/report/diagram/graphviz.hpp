#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "report/diagram/geometry.hpp"

/// Asking Graphviz where boxes and arcs go. It is given only numbers, never a text from a model. It runs as a program
/// because its library is not safe for threads, cannot be stopped, and ends the process on some graphs.
namespace specimen::drawing {

struct Graph {
  struct Box {
    Point size;
    bool isRound = false;
    std::optional<std::size_t> cluster;
  };
  struct Arc {
    std::size_t from = 0;
    std::size_t to = 0;
    Point room;     ///< To keep free beside it.
    int ranks = 1;  ///< How far `to` lies below `from`, at least.
    int weight = 1;
  };

  std::vector<Box> boxes;
  std::vector<Arc> arcs;
  bool isSideways = false;
};

struct Placement {
  std::vector<Point> centres;
  std::vector<Path> arcs;  ///< Empty where Graphviz gave none.
  bool hasFailed = false;
};

/// Throws InputError if it is not installed.
void startDot();

/// One for each graph; a plain grid for one on which Graphviz fails. Throws InputError and Stopped.
std::vector<Placement> place(std::span<const Graph> graphs, const Control& control);

}  // namespace specimen::drawing
