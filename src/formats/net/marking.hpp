#pragma once

#include "base/control.hpp"
#include "formats/ocl/names.hpp"
#include "model/objects/object_model.hpp"

/// The states of a net as text. Reading one throws InputError.
namespace specimen {

/// Makes, moves and removes the tokens that the text names, and sets the values that it gives. All else stays.
/// The empty state first gets the net's object.
void applyMarking(Span text, const Names& names, ObjectModel& state, const Control& control);

/// The one in the net's own file.
ObjectModel initialMarking(const Model& model, const Control& control);

/// A state of a net, a line for each global and token. With `before`, in which an id stands for the same token, only
/// what differs from that.
std::string markingText(const ObjectModel& state, const ObjectModel* before = nullptr);

}  // namespace specimen
