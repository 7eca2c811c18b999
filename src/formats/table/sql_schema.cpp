#include "formats/table/sql_schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/vectors.hpp"
#include "formats/table/cell_text.hpp"
#include "model/values/date.hpp"

namespace specimen::relational {
namespace {

/// What the rows of a table allow its declaration to say.
struct Fit {
  std::vector<bool> hasNull;
  std::vector<bool> isWidened;
  std::vector<bool> uniqueHolds;
};

bool isWholeType(const Type& type) {
  return type.is(TypeKind::Integer) || type.is(TypeKind::UnlimitedNatural);
}

/// SQLite would round an Integer past 64 bits in any column but one of text.
bool fitsItsType(const Column& column, const Value& value) {
  if (isWholeType(column.type)) return value.asNumeric() != nullptr && value.asNumeric()->number.toInt();
  if (column.type.is(TypeKind::Real)) return value.asNumeric() != nullptr;
  return !column.isDate || value.asString() == nullptr || instantOfExactText(*value.asString());
}

Fit fitOf(const Rows& rows, const Relation& relation) {
  const std::size_t width = relation.columns.size();
  Fit fit{std::vector<bool>(width), std::vector<bool>(width)};
  const auto uniques = mapped(relation.uniques, [&](const std::vector<std::string>& names) {
    return mapped(names, [&](const std::string& name) -> std::size_t {
      return std::ranges::find(relation.columns, name, &Column::name) - relation.columns.begin();
    });
  });
  std::vector<std::vector<std::size_t>> hashes(uniques.size());
  rows.forEach(relation, [&](Row row) {
    for (std::size_t index = 0; index < width; ++index) {
      if (row[index].isNull()) {
        fit.hasNull[index] = true;
      } else if (!fitsItsType(relation.columns[index], row[index])) {
        fit.isWidened[index] = true;
      }
    }
    for (std::size_t unique = 0; unique < uniques.size(); ++unique) {
      // UNIQUE passes over rows with a null.
      if (std::ranges::any_of(uniques[unique], [&](std::size_t index) { return row[index].isNull(); })) continue;
      std::string key;
      for (const std::size_t index : uniques[unique])
        appendSqlString(key, cellText(rows.model(), relation.columns[index], row[index]));
      hashes[unique].push_back(std::hash<std::string>()(key));
    }
  });
  for (std::vector<std::size_t>& all : hashes) {
    std::ranges::sort(all);
    fit.uniqueHolds.push_back(std::ranges::adjacent_find(all) == all.end());
  }
  return fit;
}

std::string sqlNames(const std::vector<std::string>& names) {
  return fmt::to_string(fmt::join(mapped(names, sqlName), ", "));
}

class SqlSchemaWriter {
 public:
  SqlSchemaWriter(const Rows& rows, std::vector<Diagnostic>& warnings)
      : rows_(rows), model_(rows.model()), warnings_(warnings), names_(rows.schema().names) {}

  SqlSchema write() && {
    const std::vector<Relation>& relations = rows_.schema().relations;
    for (const Relation& relation : relations) {
      if (relation.cls) relationOf_[*relation.cls] = &relation;
    }
    for (const Relation& relation : relations) {
      for (const Column& column : relation.columns) {
        if (refers(column)) chooseTarget(column.type.classId());
      }
    }
    for (const Relation& relation : relations) createAfterTargets(relation);
    schema_.statements += afterTables_;
    return std::move(schema_);
  }

 private:
  enum class Stage { Unseen, Waiting, Created };

  struct Target {
    std::string table;
    std::string key;
    const Relation* relation = nullptr;  ///< Null for a key table.
  };

  bool refers(const Column& column) const { return column.kind != ColumnKind::Key && isReference(model_, column.type); }

  /// Constraints have names, since one that PostgreSQL makes up may be that of a later table.
  std::string primaryKey(const std::string& table, const std::vector<std::string>& columns) {
    return fmt::format("CONSTRAINT {} PRIMARY KEY ({})", sqlName(names_.take(table + "_pkey")), sqlNames(columns));
  }

  void chooseTarget(ClassId cls) {
    if (targets_.contains(cls)) return;
    const Class& declared = model_.classes[cls];
    const auto concrete = filtered(declared.descendants, [&](ClassId each) { return relationOf_.contains(each); });
    if (concrete.size() == 1) {
      const Relation* relation = relationOf_.at(concrete.front());
      targets_[cls] = {relation->name, relation->columns.front().name, relation};
      return;
    }
    const std::string name = names_.take(declared.name + (declared.hasObjects() ? "_all" : ""));
    targets_[cls] = {name, "id"};
    schema_.keyTables.push_back({name, cls});
    create(name, {"\"id\" TEXT NOT NULL", "\"table\" TEXT NOT NULL", primaryKey(name, {"id"})});
  }

  void create(const std::string& table, const std::vector<std::string>& parts) {
    schema_.statements += fmt::format("CREATE TABLE {} (\n  {}\n);\n", sqlName(table), fmt::join(parts, ",\n  "));
  }

  void createAfterTargets(const Relation& relation) {
    if (stages_[&relation] != Stage::Unseen) return;
    stages_[&relation] = Stage::Waiting;
    for (const Column& column : relation.columns) {
      const Relation* target = refers(column) ? targets_.at(column.type.classId()).relation : nullptr;
      if (target != nullptr) createAfterTargets(*target);
    }
    createTable(relation);
    stages_[&relation] = Stage::Created;
  }

  void createTable(const Relation& relation) {
    const Fit fit = fitOf(rows_, relation);
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < relation.columns.size(); ++index) {
      const Column& column = relation.columns[index];
      std::string definition = sqlName(column.name) + " " + typeOf(relation, column, fit.isWidened[index]);
      if (column.isRequired && !fit.hasNull[index]) definition += " NOT NULL";
      if (column.isRequired && fit.hasNull[index]) noteBroken(relation, "NOT NULL", {column.name});
      definition += checkOf(column);
      if (!refers(column) || addReference(relation, column, definition)) parts.push_back(std::move(definition));
    }
    if (relation.cls) addKeys(relation, parts);
    for (std::size_t index = 0; index < relation.uniques.size(); ++index) {
      const std::vector<std::string>& columns = relation.uniques[index];
      const bool hasNoQualifier = std::ranges::count(relation.columns, ColumnKind::Qualifier, &Column::kind) == 0;
      if (!fit.uniqueHolds[index]) {
        noteBroken(relation, "UNIQUE", columns);
      } else if (!relation.cls && index == 0 && hasNoQualifier) {
        parts.push_back(primaryKey(relation.name, columns));
      } else {
        addIndex(relation, columns, true);
      }
    }
    create(relation.name, parts);
    schema_.tables.push_back({&relation, fit.isWidened});
  }

  void addKeys(const Relation& relation, std::vector<std::string>& parts) {
    const std::string& key = relation.columns.front().name;
    parts.push_back(primaryKey(relation.name, {key}));
    for (const KeyTable& above : schema_.keyTables) {
      if (model_.isKindOf(*relation.cls, above.cls))
        parts.push_back(fmt::format("FOREIGN KEY ({}) REFERENCES {} (\"id\")", sqlName(key), sqlName(above.name)));
    }
  }

  /// False if the column closes a cycle of tables. PostgreSQL lets no table refer to a later one, and SQLite adds no
  /// constraint to a column that is there, so the whole column is added afterwards.
  bool addReference(const Relation& relation, const Column& column, std::string& definition) {
    const Target& target = targets_.at(column.type.classId());
    definition += fmt::format(" REFERENCES {} ({})", sqlName(target.table), sqlName(target.key));
    if (target.relation == nullptr || stages_[target.relation] == Stage::Created) return true;
    definition += " DEFERRABLE INITIALLY DEFERRED";
    const bool isToItself = target.relation == &relation;
    if (!isToItself) afterTables_ += fmt::format("ALTER TABLE {} ADD COLUMN {};\n", sqlName(relation.name), definition);
    // For each new row, SQLite looks for the rows that wait for it. Without an index, that takes quadratic time.
    addIndex(relation, {column.name}, false);
    return isToItself;
  }

  void addIndex(const Relation& relation, const std::vector<std::string>& columns, bool isUnique) {
    const std::string name = fmt::format("{}_{}_{}", relation.name, fmt::join(columns, "_"), isUnique ? "key" : "idx");
    afterTables_ += fmt::format("CREATE {}INDEX {} ON {} ({});\n", isUnique ? "UNIQUE " : "",
                                sqlName(names_.take(name)), sqlName(relation.name), sqlNames(columns));
  }

  void noteBroken(const Relation& relation, std::string_view constraint, const std::vector<std::string>& columns) {
    schema_.statements += fmt::format("-- The rows break {} on {} ({}), so it is left out.\n", constraint,
                                      sqlName(relation.name), sqlNames(columns));
  }

  std::string typeOf(const Relation& relation, const Column& column, bool isWidened) {
    const std::string_view type = isWholeType(column.type)                            ? "BIGINT"
                                  : column.type.is(TypeKind::Real)                    ? "NUMERIC"
                                  : column.type.is(TypeKind::Boolean)                 ? "BOOLEAN"
                                  : column.isDate && column.type.is(TypeKind::String) ? "TIMESTAMPTZ"
                                                                                      : "TEXT";
    if (!isWidened) return std::string(type);
    warnings_.push_back({Severity::Warning, column.span,
                         fmt::format("{}.{} has a value that {} cannot hold, so in SQL its type is TEXT", relation.name,
                                     column.name, type)});
    return "TEXT";
  }

  std::string checkOf(const Column& column) const {
    std::vector<std::string> allowed;
    if (column.type.is(TypeKind::Enum)) allowed = model_.enums[column.type.enumId()].literals;
    if (column.machine != nullptr) allowed = mapped(column.machine->states, &StateMachine::State::name);
    std::string list;
    for (const std::string& text : allowed) appendSqlString(list.append(list.empty() ? "" : ", "), text);
    return list.empty() ? "" : fmt::format(" CHECK ({} IN ({}))", sqlName(column.name), list);
  }

  const Rows& rows_;
  const Model& model_;
  std::vector<Diagnostic>& warnings_;
  NamePool names_;
  std::map<ClassId, const Relation*> relationOf_;
  std::map<ClassId, Target> targets_;
  std::map<const Relation*, Stage> stages_;
  SqlSchema schema_;
  std::string afterTables_;
};

}  // namespace

SqlSchema sqlSchemaOf(const Rows& rows, std::vector<Diagnostic>& warnings) {
  return SqlSchemaWriter(rows, warnings).write();
}

std::string sqlName(std::string_view name) {
  // A NamePool's names have no quotes of their own.
  return fmt::format("\"{}\"", name);
}

void appendSqlString(std::string& sql, std::string_view text) {
  // SQLite's shell drops a CR at the end of a line. So each CR gets a dot after it, which the database takes away.
  const bool hidesLineEnds = text.find("\r\n") != std::string_view::npos;
  sql += hidesLineEnds ? "replace('" : "'";
  for (const char byte : text) {
    if (byte == '\0') {
      sql += "\xEF\xBF\xBD";
      continue;
    }
    sql += byte;
    if (byte == '\'') sql += '\'';
    if (byte == '\r' && hidesLineEnds) sql += '.';
  }
  sql += hidesLineEnds ? "', '\r.', '\r')" : "'";
}

}  // namespace specimen::relational
