#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/object_model.hpp"
#include "search/outcome.hpp"

/// What the text reports of several commands share.
namespace specimen {

using Row = std::vector<std::string>;

/// Indented, with aligned columns. The first row is the longest.
std::string table(std::vector<Row> rows);
/// The first few, and how many more there are.
std::string listed(std::span<const std::string> names);
/// "3 objects (2 Book, 1 Person)"
std::string census(const ObjectModel& objects, const std::vector<ObjectId>& ids);

/// The parts at fault, each with its source line.
std::string describe(std::span<const Span> parts);
/// With its source line, or those of its parts.
std::string describe(const Cause& cause);
std::string describe(const Conflict& conflict);

}  // namespace specimen
