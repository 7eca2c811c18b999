#include <fmt/core.h>

#include "base/vectors.hpp"
#include "formats/table/cell_text.hpp"
#include "formats/table/write_tables.hpp"

namespace specimen::relational {

std::string jsonLinesText(const Rows& rows, const Relation& relation, std::vector<Diagnostic>& warnings) {
  struct Member {
    std::string opening;
    CellForm form = CellForm::Plain;
    bool wasRounded = false;
  };
  std::vector<Member> members = mapped(relation.columns, [&](const Column& column) {
    Member member{&column == &relation.columns.front() ? "{" : ",", formOf(rows.model(), column.type)};
    appendJsonString(member.opening, column.name);
    member.opening += ':';
    return member;
  });
  std::string lines;
  const auto appendValue = [&](const Column& column, Member& member, const Value& value) {
    const std::string text = value.isNull() ? "null" : cellText(rows.model(), column, value);
    const bool isNumber = member.form == CellForm::Plain && value.asNumeric() != nullptr;
    const bool isBoolean = member.form == CellForm::Plain && value.asBoolean() != nullptr;
    if (isNumber && isFraction(text)) {
      lines += roundedText(value);
      if (std::exchange(member.wasRounded, true)) return;
      warnings.push_back(
          {Severity::Warning, column.span,
           fmt::format("JSON has no fractions, so a value of {}.{} changes", relation.name, column.name),
           fmt::format("{} is written as {}; the formats csv and soil are exact", text, roundedText(value))});
    } else if (isNumber || isBoolean || value.isNull() || member.form == CellForm::Json) {
      lines += text;
    } else {
      appendJsonString(lines, text);
    }
  };
  rows.forEach(relation, [&](Row row) {
    for (std::size_t index = 0; index < row.size(); ++index) {
      lines += members[index].opening;
      appendValue(relation.columns[index], members[index], row[index]);
    }
    lines += "}\n";
  });
  return lines;
}

}  // namespace specimen::relational
