#pragma once

#include <map>

#include "base/control.hpp"
#include "formats/table/csv/csv_records.hpp"
#include "formats/table/csv/loose_index.hpp"
#include "formats/table/csv/read_numbers.hpp"
#include "formats/table/csv/row_keys.hpp"

namespace specimen {

class Names;
struct JsonNode;

namespace relational {

/// What the cells of all files may refer to.
struct CellContext {
  const ObjectModel& objects;
  const RowKeys& keys;
  const Names& names;
  const Control& control;
  std::vector<Diagnostic>& warnings;
};

/// Reads the cells of one file, as `cellText` writes them and as other programs do. Members throw InputError.
class CellReader {
 public:
  CellReader(const CellContext& context, char separator);

  Value read(const CsvField& field, const Column& column);
  /// The number of the state that the field names, or none if it is empty.
  static std::optional<std::uint32_t> readState(const CsvField& field, const StateMachine& machine);
  /// After the last row.
  void finish() const { numbers_.requireClearMarks(); }

 private:
  Value readPlain(std::string_view text, const Type& type, bool isDate, Span span);
  Value readLiteral(std::string_view text, EnumId id, Span span);
  Value readJson(const JsonNode& node, const Type& type, bool isDate, Span span);
  Value readTuple(const JsonNode& node, const Type& type, Span span);
  Value readOcl(const SourceFile& text, const Column& column) const;
  bool meansNull(const CsvField& field, const Column& column);

  CellContext context_;
  const Model& model_;
  NumberReader numbers_;
  std::map<EnumId, LooseIndex> literals_;
  bool hasWarnedOfNullWord_ = false;
};

}  // namespace relational
}  // namespace specimen
