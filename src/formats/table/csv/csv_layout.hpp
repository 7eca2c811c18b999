#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/diagnostic.hpp"
#include "formats/table/csv/csv_records.hpp"
#include "formats/table/schema.hpp"

namespace specimen::relational {

/// Where a CSV file has the columns of its table.
struct CsvLayout {
  const SourceFile* file = nullptr;
  const Relation* relation = nullptr;
  std::vector<const Column*> columns;  ///< One a field of the header; null for one that is passed over.
  /// The field with the row's id. Where the table has no such column of its own, it may be an attribute's.
  std::optional<std::size_t> key;
};

/// Matches files with tables, and their first lines with columns. What matches nothing gets a warning, but an error if
/// it resembles something that is missing. The result is in the order of the schema. Throws InputError.
std::vector<CsvLayout> layoutsOf(const Model& model, const Schema& schema, std::span<const SourceFile* const> files,
                                 std::vector<Diagnostic>& warnings);

/// Throws InputError unless the record has a field for each of the header, and nothing beyond them.
void requireWidth(const CsvLayout& layout, std::span<const CsvField> record);

}  // namespace specimen::relational
