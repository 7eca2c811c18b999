#pragma once

#include <string>
#include <vector>

#include "ground/space/requirement.hpp"
#include "support/inputs.hpp"

namespace specimen {

/// A problem written in the input languages.
struct Puzzle {
  Inputs inputs;
  Model model;
  Problem problem;
  Demands demands{problem};

  Puzzle(std::string_view modelText, std::string_view bounds, std::string_view state = "",
         const std::vector<std::string>& frozen = {})
      : model(inputs.model(modelText)),
        problem{&model, inputs.bounds(model, bounds), inputs.state(model, state).objects, classesNamed(frozen)} {}

  std::vector<ClassId> classesNamed(const std::vector<std::string>& names) const {
    std::vector<ClassId> classes;
    classes.reserve(names.size());
    for (const std::string& name : names) classes.push_back(model.findClass(name).value());
    return classes;
  }
};

}  // namespace specimen
