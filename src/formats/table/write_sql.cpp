#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/table/cell_text.hpp"
#include "formats/table/sql_schema.hpp"
#include "formats/table/write_tables.hpp"

namespace specimen::relational {
namespace {

/// Gathers rows into statements that are long enough to load quickly, and short enough for any client.
class Inserts {
 public:
  Inserts(std::string& sql, const std::string& table, const std::vector<std::string>& columns)
      : sql_(sql),
        head_(fmt::format("INSERT INTO {} ({}) VALUES\n(", sqlName(table), fmt::join(mapped(columns, sqlName), ", "))) {
  }

  /// The caller then appends the row's values.
  void beginRow() {
    constexpr std::size_t mostRows = 500;
    constexpr std::size_t mostBytes = 500'000;
    if (rows_ == mostRows || sql_.size() - start_ > mostBytes) finish();
    if (rows_ == 0) start_ = sql_.size();
    sql_ += rows_++ == 0 ? std::string_view(head_) : "),\n(";
  }

  void finish() {
    if (std::exchange(rows_, 0) > 0) sql_ += ");\n";
  }

 private:
  std::string& sql_;
  std::string head_;
  std::size_t rows_ = 0;
  std::size_t start_ = 0;
};

/// Whether SQLite, which keeps a decimal as a double, gives these digits back.
bool survivesAsDouble(std::string_view digits) {
  const std::size_t first = digits.find_first_of("123456789");
  if (first == std::string_view::npos) return true;
  const std::string_view significant = digits.substr(first, digits.find_last_of("123456789") + 1 - first);
  return digits.size() < std::numeric_limits<double>::max_exponent10 &&
         std::ssize(significant) - std::ranges::count(significant, '.') <= std::numeric_limits<double>::digits10;
}

class SqlWriter {
 public:
  SqlWriter(const Rows& rows, std::vector<Diagnostic>& warnings) : rows_(rows), warnings_(warnings) {}

  std::string write(std::string_view command) && {
    const SqlSchema schema = sqlSchemaOf(rows_, warnings_);
    sql_ = fmt::format("-- An object model of {}, from `specimen {}` (table format {}).\nBEGIN;\n\n{}\n",
                       printable(rows_.model().name), command, mappingVersion, schema.statements);
    for (const KeyTable& keys : schema.keyTables) insertKeys(keys);
    for (const SqlTable& table : schema.tables) insertRows(table);
    sql_ += "\nCOMMIT;\n";
    return std::move(sql_);
  }

 private:
  void insertKeys(const KeyTable& keys) {
    Inserts inserts(sql_, keys.name, {"id", "table"});
    for (const Relation& relation : rows_.schema().relations) {
      if (!relation.cls || !rows_.model().isKindOf(*relation.cls, keys.cls)) continue;
      const Relation keysAlone{relation.name, relation.cls, {}, std::vector{relation.columns.front()}};
      rows_.forEach(keysAlone, [&](Row row) {
        inserts.beginRow();
        appendSqlString(sql_, row.front().asObject()->name);
        appendSqlString(sql_.append(", "), relation.name);
      });
    }
    inserts.finish();
  }

  void insertRows(const SqlTable& table) {
    const Relation& relation = *table.relation;
    Inserts inserts(sql_, relation.name, mapped(relation.columns, &Column::name));
    rows_.forEach(relation, [&](Row row) {
      inserts.beginRow();
      for (std::size_t index = 0; index < row.size(); ++index) {
        if (index > 0) sql_ += ", ";
        append(relation, relation.columns[index], row[index], table.isWidened[index]);
      }
    });
    inserts.finish();
  }

  void append(const Relation& relation, const Column& column, const Value& value, bool isWidened) {
    if (value.isNull() || column.type.is(TypeKind::Boolean)) {
      sql_ += value.isNull() ? "NULL" : value.isTrue() ? "TRUE" : "FALSE";
      return;
    }
    const std::string text = cellText(rows_.model(), column, value);
    if (value.asNumeric() == nullptr || isWidened || formOf(rows_.model(), column.type) != CellForm::Plain) {
      appendSqlString(sql_, text);
      if (text.find('\0') != std::string::npos)
        warn(relation, column, "PostgreSQL cannot store the character NUL", "it is written as U+FFFD");
    } else if (isFraction(text)) {
      const std::string rounded = roundedText(value);
      sql_ += rounded;
      warn(relation, column, "SQL has no fractions", fmt::format("{} is written as {}", text, rounded));
    } else {
      sql_ += text;
      if (column.type.is(TypeKind::Real) && !survivesAsDouble(text))
        warn(relation, column, "SQLite keeps only 15 digits", fmt::format("only PostgreSQL holds {} exactly", text));
    }
  }

  void warn(const Relation& relation, const Column& column, std::string_view cause, std::string_view effect) {
    if (!warned_.emplace(&column, cause).second) return;
    warnings_.push_back({Severity::Warning, column.span,
                         fmt::format("{}, so a value of {}.{} changes", cause, relation.name, column.name),
                         fmt::format("{}; the formats csv and soil are exact", effect)});
  }

  const Rows& rows_;
  std::vector<Diagnostic>& warnings_;
  std::set<std::pair<const Column*, std::string_view>> warned_;
  std::string sql_;
};

}  // namespace

std::string sqlText(const Rows& rows, std::string_view command, std::vector<Diagnostic>& warnings) {
  return SqlWriter(rows, warnings).write(command);
}

}  // namespace specimen::relational
