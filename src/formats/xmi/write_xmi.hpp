#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "model/objects/object_model.hpp"

/// Object models of an Ecore model, as EMF saves them. What XMI cannot hold throws InputError.
namespace specimen {

std::string xmiText(const ObjectModel& objects);

struct XmiLayout {
  std::vector<std::string> fileNames;
  /// Places the objects that have no container.
  std::function<std::size_t(const Identity&)> fileOf = [](const Identity&) { return 0; };
  /// Where the files will lie. References to metamodels start from there.
  std::filesystem::path folder = ".";
};

/// One text for each file name. The files refer to each other.
std::vector<std::string> xmiTexts(const ObjectModel& objects, const XmiLayout& layout);

/// Whether the object is a part of a metamodel that is only referred to.
bool isForeign(const Identity& object);

/// Throws InputError unless the model is from Ecore.
void requireEcore(const Model& model);

}  // namespace specimen
