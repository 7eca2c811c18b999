#pragma once

#include <span>

#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "formats/xmi/xml.hpp"
#include "model/objects/object_model.hpp"

namespace specimen {

struct XmiFile {
  const SourceFile* file = nullptr;
  bool isWhole = false;  ///< What it omits is set to its default, and so is not left for a completion to fill in.
};

/// The objects of all the files, in their order, and of those that they refer to, which are loaded into `sources`.
/// Throws InputError, also if the model is not from Ecore.
ObjectModel readXmi(const Model& model, std::span<const XmiFile> files, Sources& sources, const Control& control);

}  // namespace specimen
