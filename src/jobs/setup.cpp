#include "jobs/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "jobs/transformation/computed_strings.hpp"
#include "model/metamodel.hpp"

namespace specimen {

std::vector<ClassId> classesNamed(const Model& model, std::span<const std::string> names, std::string_view option) {
  std::vector<std::string> known = mapped(model.classes, &Class::name);
  if (model.metamodel)
    std::ranges::transform(model.metamodel->packages, std::back_inserter(known), &Package::qualifiedName);
  std::set<ClassId> classes;
  std::vector<Diagnostic> errors;
  for (const std::string& name : names) {
    // A package often has the name of its root class.
    const std::vector<ClassId> within = model.metamodel ? model.metamodel->classesIn(name) : std::vector<ClassId>();
    if (!within.empty()) {
      classes.insert(within.begin(), within.end());
    } else if (const std::optional<ClassId> cls = model.findClass(name)) {
      classes.insert(model.classes[*cls].descendants.begin(), model.classes[*cls].descendants.end());
    } else {
      errors.push_back({.message = fmt::format("{} names '{}', but the model has no such class{}", option, name,
                                               model.metamodel ? ", package or file" : ""),
                        .hint = suggestName(name, known)});
    }
  }
  if (!errors.empty()) throw InputError(std::move(errors));
  return {classes.begin(), classes.end()};
}

Problem makeProblem(Bounds bounds, ObjectModel given, std::span<const std::string> freeze) {
  const Model& model = given.model();
  Problem problem{&model, std::move(bounds), std::move(given), classesNamed(model, freeze, "--freeze")};
  problem.computedStrings = computedStrings(problem);
  return problem;
}

}  // namespace specimen
