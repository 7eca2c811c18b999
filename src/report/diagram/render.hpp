#pragma once

#include <filesystem>
#include <span>

#include "base/control.hpp"
#include "report/diagram/diagram.hpp"

/// Diagrams as text and files. An SVG needs Graphviz's `dot`, which lays it out. All throw InputError and Stopped.
namespace specimen {

/// One `<svg class="diagram">` element for each, for a light page. They hold no ids, styles or links.
/// One call starts Graphviz once, so many diagrams in a call are quick.
std::vector<std::string> svgElements(std::span<const Diagram> diagrams, const Control& control = {});
/// The same for states of one net, in which nothing then moves from step to step.
std::vector<std::string> svgSteps(std::span<const Diagram> diagrams, const Control& control = {});

/// The texts of files that stand alone, each with a background, light or dark as the reader prefers.
std::vector<std::string> svgFiles(std::span<const Diagram> diagrams, const Control& control = {});
std::string dotFile(const Diagram& diagram);

/// Throws unless the path ends in .svg, .dot or .gv, and is free or holds a diagram just as Specimen wrote it.
void checkDiagramFile(const std::filesystem::path& path);
/// In the format that the extension names.
void saveDiagram(const std::filesystem::path& path, const Diagram& diagram, const Control& control = {});

}  // namespace specimen
