#include <algorithm>

#include "formats/table/cell_text.hpp"
#include "formats/table/csv/csv_records.hpp"
#include "formats/table/write_tables.hpp"

namespace specimen::relational {
namespace {

/// Beyond what RFC 4180 asks: quotes tell the empty string from null, keep other separators and outer spaces within
/// their field, and mark digits as text for the programs that heed them.
bool needsQuotes(std::string_view text) {
  const auto isSpecial = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == ',' || byte == ';'; };
  return text.empty() || text.front() == ' ' || text.back() == ' ' || (text.front() >= '0' && text.front() <= '9') ||
         isNullWord(text) || std::ranges::any_of(text, isSpecial);
}

void appendCsvText(std::string& csv, std::string text) {
  if (looksLikeFormula(text)) text.insert(0, "'");
  if (!needsQuotes(text)) {
    csv += text;
    return;
  }
  csv += '"';
  for (const char byte : text) csv.append(byte == '"' ? 2 : 1, byte);
  csv += '"';
}

}  // namespace

std::string csvText(const Rows& rows, const Relation& relation) {
  std::string csv;
  for (const Column& column : relation.columns) csv.append(csv.empty() ? "" : ",").append(column.name);
  csv += "\r\n";
  rows.forEach(relation, [&](Row row) {
    for (std::size_t index = 0; index < row.size(); ++index) {
      if (index > 0) csv += ',';
      if (row[index].isNull()) continue;
      const Column& column = relation.columns[index];
      std::string text = cellText(rows.model(), column, row[index]);
      if (row[index].asNumeric() != nullptr && text.find_first_not_of("-.0123456789") == std::string::npos) {
        csv += text;
      } else {
        appendCsvText(csv, std::move(text));
      }
    }
    csv += "\r\n";
  });
  return csv;
}

}  // namespace specimen::relational
