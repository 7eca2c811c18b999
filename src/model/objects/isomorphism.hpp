#pragma once

#include "model/objects/object_model.hpp"

namespace specimen {

/// Whether renaming objects turns one into the other, with the order of ordered ends. Objects with an id below
/// `pinned` keep their identity.
bool isomorphic(const ObjectModel& left, const ObjectModel& right, std::uint32_t pinned);

/// For isomorphic object models: the object of `right` that each of `left` becomes.
std::map<ObjectId, ObjectId> renaming(const ObjectModel& left, const ObjectModel& right);

/// Equal for isomorphic object models, and rarely for others.
std::size_t shapeHash(const ObjectModel& objects, std::uint32_t pinned);

}  // namespace specimen
