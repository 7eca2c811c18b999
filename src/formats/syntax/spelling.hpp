#pragma once

#include <string>
#include <string_view>

namespace specimen {

struct Model;

/// A name, perhaps a qualified one, as the model's OCL must write it. One from Ecore may need the form `_'name'`.
std::string spelled(const Model& model, std::string_view name);

/// Whether `spelled` can write this.
bool isSpellable(std::string_view name);
/// With `_` for each character that stands in the way of that, or would make it a qualified name.
std::string madeSpellable(std::string name);

}  // namespace specimen
