#pragma once

#include <span>

#include "base/control.hpp"
#include "write/diagram/diagram.hpp"

/// Diagrams as files. Graphviz's `dot` program places the nodes of an SVG; DOT text needs no Graphviz.
namespace specimen {

/// Near the start of every file, by which Specimen knows it as its own.
inline constexpr std::string_view diagramMark = "A diagram by Specimen";

std::string dotFile(const Diagram& diagram);

/// Throws InputError if Graphviz is not installed.
void requireGraphviz();

/// One `<svg class="diagram">` element for each, for a light page. They hold no ids, styles or links.
/// One call starts Graphviz once, so many diagrams in a call are quick. Throws InputError and Stopped.
std::vector<std::string> svgElements(std::span<const Diagram> diagrams, const Control& control = {});

/// The same as files that stand alone, with a background, light or dark as the reader prefers.
std::vector<std::string> svgFiles(std::span<const Diagram> diagrams, const Control& control = {});

}  // namespace specimen
