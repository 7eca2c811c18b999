#include "jobs/setup.hpp"

#include <fmt/core.h>

#include <set>

#include "base/diagnostic.hpp"
#include "jobs/equated_values.hpp"

namespace specimen {

std::vector<ClassId> classesNamed(const Model& model, std::span<const std::string> names, std::string_view option) {
  std::vector<std::string> known;
  for (const Class& cls : model.classes) known.push_back(cls.name);
  std::set<ClassId> classes;
  std::vector<Diagnostic> errors;
  for (const std::string& name : names) {
    if (const std::optional<ClassId> cls = model.findClass(name)) {
      classes.insert(model.classes[*cls].descendants.begin(), model.classes[*cls].descendants.end());
    } else {
      errors.push_back({.message = fmt::format("{} names '{}', but the model has no such class", option, name),
                        .hint = suggestName(name, known)});
    }
  }
  if (!errors.empty()) throw InputError(std::move(errors));
  return {classes.begin(), classes.end()};
}

Problem makeProblem(Bounds bounds, ObjectModel given, std::span<const std::string> freeze, const Control& control) {
  const Model& model = given.model();
  Problem problem{&model, std::move(bounds), std::move(given), classesNamed(model, freeze, "--freeze")};
  problem.equatedValues = equatedValues(problem, control);
  return problem;
}

}  // namespace specimen
