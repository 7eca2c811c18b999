#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace specimen {

class Errors;
struct Declared;
struct Syntax;

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// Where a role name leads: to an end of the association or, without one, to the objects of its association class.
struct Role {
  AssociationId association;
  std::optional<EndId> end;
};

/// Finds the parts of a model by name, inherited ones included.
class Names {
 public:
  /// Knows what the model holds now; the `add` functions tell it of later parts. The model must outlive this.
  explicit Names(const Model& model);

  void add(EnumId id);
  void add(ClassId id);
  void add(AttributeId id);
  void add(OperationId id);
  void add(AssociationId id);

  /// From now on, the names in the package of this class hide equal ones in other packages.
  void lookFrom(ClassId cls);

  /// The name in the whole model of the type or association that a name, qualified or not, means in its own file.
  std::string meant(const Syntax& name) const;

  /// A class or enumeration. The name may be qualified, as in "outer::inner::Name".
  const Type* type(std::string_view name) const;
  /// As in USE, a class may share its name with a predefined type, which wins wherever a type is written.
  const Type* predefinedOrDeclaredType(std::string_view name) const;
  std::optional<AssociationId> association(std::string_view name) const;
  /// The enumerations that have this literal.
  std::vector<EnumId> enumsWith(std::string_view literal) const;
  std::optional<AttributeId> attribute(ClassId cls, std::string_view name) const;
  /// The one that overrides the others.
  std::optional<OperationId> operation(ClassId cls, std::string_view name) const;
  /// Ecore may give several operations one name. The nearest come first.
  std::vector<OperationId> overloads(ClassId cls, std::string_view name) const;
  std::optional<Role> role(ClassId cls, std::string_view name) const;
  /// An end of the link that an object of an association class stands for.
  std::optional<EndId> linkEnd(ClassId cls, std::string_view name) const;

  // For suggestions.
  std::vector<std::string> typeNames() const;
  std::vector<std::string> associationNames() const;
  std::vector<std::string> memberNames(ClassId cls) const;

  /// A declaration was faulty, so it is no further error that its name, or any member of its class, is unknown.
  void excuse(std::string_view name) { excusedNames_.emplace(name); }
  void excuse(ClassId cls) { excusedClasses_.insert(cls); }
  /// The same for all that the text with syntax errors may have declared.
  void excuseSkipped(const Errors& errors);
  bool isExcused(std::string_view name) const { return excusedNames_.contains(name); }
  bool isExcused(ClassId cls) const;

 private:
  struct Members {
    ByName<AttributeId> attributes;
    ByName<OperationId> operations;
    ByName<Role> roles;
    ByName<EndId> linkEnds;
  };

  template <class T>
  std::optional<T> inherited(ByName<T> Members::* table, ClassId cls, std::string_view name) const;

  /// "Model#Name" for what an imported file declares, and otherwise the name itself.
  std::string withModelName(const std::string& name, Span declaration) const;
  void addSpellings(const Declared& declared, const Type& type);

  const Model* model_;
  std::string package_;
  std::set<std::string, std::less<>> ambiguous_;
  ByName<Type> predefined_;
  ByName<Type> types_;
  ByName<AssociationId> associations_;
  ByName<std::vector<EnumId>> literals_;
  Table<ClassId, Members> members_;
  std::set<std::string, std::less<>> excusedNames_;
  std::set<ClassId> excusedClasses_;
};

/// The role name that a class has by default: its own, with the first letter in lower case.
std::string defaultRole(std::string_view className);

/// That of an End node.
std::string roleOf(const Syntax& end);

/// The roles that an object at `end` can navigate.
std::vector<std::pair<std::string, Role>> rolesFrom(const Model& model, EndId end);

}  // namespace specimen
