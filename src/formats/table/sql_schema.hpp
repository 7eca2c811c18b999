#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "formats/table/rows.hpp"

/// The tables as SQL declares them. Only what SQLite and PostgreSQL both understand is used.
namespace specimen::relational {

/// A foreign key to a class whose objects lie in several tables refers to this, which lists them all.
struct KeyTable {
  std::string name;
  ClassId cls;
};

struct SqlTable {
  const Relation* relation = nullptr;
  /// For each column: whether its type is TEXT, although the model's is a number or a date.
  std::vector<bool> isWidened;
};

struct SqlSchema {
  std::string statements;
  /// To be filled in this order, the key tables first. A foreign key against the order is checked at the commit.
  std::vector<KeyTable> keyTables;
  std::vector<SqlTable> tables;
};

/// A constraint that the rows break is left out, so that they load. Throws Stopped.
SqlSchema sqlSchemaOf(const Rows& rows, std::vector<Diagnostic>& warnings);

/// In quotes, so that it may be a keyword.
std::string sqlName(std::string_view name);

/// An expression for the text. PostgreSQL cannot store NUL, so that becomes U+FFFD.
void appendSqlString(std::string& sql, std::string_view text);

}  // namespace specimen::relational
