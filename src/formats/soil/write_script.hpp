#pragma once

#include <string>
#include <string_view>

#include "model/objects/object_model.hpp"

namespace specimen {

/// A script that builds the object model from the empty state, in Specimen and in USE. It states every stored
/// attribute, so that neither `init` nor a later completion changes one.
/// A state of a net is written as a marking instead.
/// With `given`, of which `objects` is a completion, it has two parts: what was given, and what was added.
std::string soilScript(const ObjectModel& objects, const ObjectModel* given = nullptr);

/// The statements that lead from one object model to another, in which an id stands for the same object.
std::string soilChanges(const ObjectModel& before, const ObjectModel& after);

/// One line of a script that stays a comment whatever the text holds.
std::string soilComment(std::string_view text);

}  // namespace specimen
