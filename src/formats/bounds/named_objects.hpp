#pragma once

#include <string>
#include <vector>

#include "formats/ocl/names.hpp"
#include "formats/syntax/syntax.hpp"
#include "model/bounds.hpp"

namespace specimen {

/// The objects that a bounds file names. As in the Model Validator, a class's first `min` names must exist; the later
/// ones must only if a link or a value needs them.
class NamedObjects {
 public:
  /// The classes' counts must be read before an object is looked up. Both arguments must outlive this.
  NamedObjects(const Model& model, Bounds& bounds) : model_(model), bounds_(bounds) {}

  /// The names in `Set{a, b}`. Throws InputError if one is taken.
  std::vector<std::string> declare(ClassId cls, const Syntax& set);
  /// The object of this name, which is a kind of `cls`, and from now on must exist. The objects that a class must have
  /// beyond its named ones are called `person3`, `person4` and so on. Throws InputError.
  ObjectRef need(const Syntax& name, ClassId cls);
  void need(const std::string& name) { needed_.insert(name); }
  /// Leaves in each class's `names` only those that must exist.
  void dropOptionalNames();

 private:
  ObjectRef add(ClassId cls, const std::string& name);
  ObjectRef findNumbered(const std::string& name, ClassId cls);

  const Model& model_;
  Bounds& bounds_;
  ByName<ObjectRef> objects_;
  std::map<ClassId, std::int64_t> declaredCounts_;
  std::set<std::string> needed_;
};

}  // namespace specimen
