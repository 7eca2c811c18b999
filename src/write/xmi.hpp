#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/object_model.hpp"

/// Object models of an Ecore model, as EMF saves them. What XMI cannot hold throws InputError.
namespace specimen {

std::string xmiText(const ObjectModel& objects);

/// One text for each file name. `fileOf` places the objects that have no container; the files refer to each other.
std::vector<std::string> xmiTexts(const ObjectModel& objects, std::span<const std::string> fileNames,
                                  const std::function<std::size_t(ClassId)>& fileOf);

/// Throws InputError unless the model is from Ecore.
void requireEcore(const Model& model);

}  // namespace specimen
