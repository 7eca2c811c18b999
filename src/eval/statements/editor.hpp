#pragma once

#include <optional>
#include <set>
#include <string>

#include "model/objects/object_model.hpp"

namespace specimen {

/// Changes an object model as statements may. A change that USE refuses is an InputError at `span`, which is otherwise
/// the origin of what the change makes.
class Editor {
 public:
  explicit Editor(ObjectModel& objects);

  /// Without a name, the object gets its class's name and the next free number. `link` is for an association class.
  ObjectRef create(ClassId cls, std::optional<std::string> name, std::optional<Link> link, Span span);
  /// The same for a file that lists objects before links: an object of an association class gets its link by `insert`.
  ObjectRef declare(ClassId cls, std::optional<std::string> name, Span span);
  void set(ObjectId id, AttributeId attribute, const Value& value, Span span);
  void insert(AssociationId association, Link link, Span span);
  void erase(AssociationId association, const Link& link, Span span);

  void avoidNamesOf(const ObjectModel& other) { avoided_ = &other; }

 private:
  std::string nextName(ClassId cls);
  void requireInsertable(AssociationId association, const Link& link, Span span);
  void requireStored(AssociationId association, Span span) const;
  std::string describe(AssociationId association, const Link& link) const;

  ObjectModel& objects_;
  const Model& model_;
  Table<ClassId, std::size_t> lastNumbers_;
  Table<EndId, std::set<ClassId>> admitted_;  ///< Those asked about so far, since `admits` looks at the whole model.
  const ObjectModel* avoided_ = nullptr;
};

}  // namespace specimen
