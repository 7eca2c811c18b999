#pragma once

#include <string>

#include "report/diagram/diagram.hpp"

namespace specimen::drawing {

/// For Graphviz to draw by itself.
std::string dotOf(const Diagram& diagram);

}  // namespace specimen::drawing
