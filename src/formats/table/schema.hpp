#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/table/table_names.hpp"
#include "model/model.hpp"

/// The relational mapping of a class model, which CSV, SQL and JSON Lines share. docs/tables.md describes it.
namespace specimen::relational {

/// It rises when a reader of the old mapping would misread the new one.
inline constexpr int mappingVersion = 1;

enum class ColumnKind {
  Key,        ///< The row's object.
  Attribute,  ///< Its value for `attribute`.
  State,      ///< Its state in `machine`.
  // The others tell of the row's link in the association of `end`.
  End,        ///< The object at `end`.
  Qualifier,  ///< The value of the qualifier with the number `qualifier`, at `end`.
  Position,   ///< The place of the object at `end` among the partners of the one at the other end, from 1.
  Serial,     ///< The place of the link among all of its association, from 1.
};

struct Column {
  std::string name;
  ColumnKind kind = ColumnKind::Key;
  Type type;
  Span span;  ///< Of what it stands for.
  bool isRequired = false;
  bool isDate = false;
  /// It is read, but not written: the other way to store a one-to-one association.
  bool isSpare = false;
  AttributeId attribute;
  const StateMachine* machine = nullptr;
  EndId end;
  std::size_t qualifier = 0;
  std::vector<std::string> aliases;  ///< What else people call it.

  bool isOfLink() const { return kind >= ColumnKind::End; }
};

/// A table. It has a row for each object of exactly `cls` or, without that, for each link of `association`.
struct Relation {
  std::string name;
  std::optional<ClassId> cls;
  std::optional<AssociationId> association;  ///< With `cls`: each object stands for a link of this.
  std::vector<Column> columns;
  /// The names of columns whose values no two rows share. A link table's key comes first.
  std::vector<std::vector<std::string>> uniques;
};

struct Schema {
  /// Every stored association has a link table or an association class here, also if a foreign key can hold it.
  std::vector<Relation> relations;
  NamePool names{NamePool::Use::Tables};
};

Schema schemaOf(const Model& model);

/// The to-one end whose object is a foreign key in the row of the object at the other end, if there is one.
std::optional<EndId> embeddedEndOf(const Model& model, AssociationId association);

/// Whether this position is a second order of its links, which `Link::place` holds.
bool holdsPlace(const Model& model, const Column& column);

/// Whether the values of the type are objects.
bool isReference(const Model& model, const Type& type);

}  // namespace specimen::relational
