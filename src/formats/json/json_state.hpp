#pragma once

#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "model/objects/object_model.hpp"

namespace specimen {

inline constexpr std::string_view objectModelFormat = "specimen-object-model";
inline constexpr int objectModelVersion = 1;

/// An object model as docs/formats.md describes it. Throws InputError.
ObjectModel readJsonState(const Model& model, const SourceFile& file, Sources& sources, const Control& control,
                          std::vector<Diagnostic>& warnings);

/// The text that `readJsonState` reads. Throws InputError if it would be too large for that.
std::string jsonObjectModel(const ObjectModel& objects);

}  // namespace specimen
