#pragma once

#include <vector>

#include "model/objects/object_model.hpp"

namespace specimen {

/// The objects of the class and its subclasses, class by class.
inline std::vector<ObjectId> instancesOf(const ObjectModel& objects, ClassId cls) {
  std::vector<ObjectId> found;
  for (const ClassId exact : objects.model().classes[cls].descendants) {
    const std::vector<ObjectId> own = objects.objectsOf(exact);
    found.insert(found.end(), own.begin(), own.end());
  }
  return found;
}

}  // namespace specimen
