#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "formats/table/rows.hpp"

/// All throw Stopped. A value that a format cannot hold exactly gets a warning, one for each column.
namespace specimen::relational {

std::string csvText(const Rows& rows, const Relation& relation);

std::string jsonLinesText(const Rows& rows, const Relation& relation, std::vector<Diagnostic>& warnings);

/// The schema and all rows in one transaction, for both SQLite and PostgreSQL. `command` is named in the first line.
std::string sqlText(const Rows& rows, std::string_view command, std::vector<Diagnostic>& warnings);

}  // namespace specimen::relational
