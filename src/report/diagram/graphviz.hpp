#pragma once

#include <span>

#include "base/control.hpp"
#include "report/diagram/picture.hpp"

/// Asking Graphviz where boxes and lines go. It is given only numbers, never a text from a model, so neither that nor
/// the installed fonts can change its answer. It runs as a program because its library is not safe for threads, cannot
/// be stopped, and ends the process on some graphs.
namespace specimen::drawing {

/// Throws InputError if it is not installed.
void requireGraphviz();

/// Gives each part, whose boxes have their sizes, its places, curves and frames. One on which Graphviz fails becomes a
/// plain grid. Throws InputError and Stopped.
void place(std::span<Part* const> parts, const Control& control);

}  // namespace specimen::drawing
