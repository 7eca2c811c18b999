#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/reason.hpp"
#include "model/objects/object_model.hpp"

/// What the text reports of several commands share.
namespace specimen {

using Row = std::vector<std::string>;

/// Indented, with aligned columns.
std::string table(std::vector<Row> rows);
/// The first few, and how many more there are.
std::string listed(std::span<const std::string> names);
/// "3 objects (2 Book, 1 Person)"
std::string census(const ObjectModel& objects, const std::vector<ObjectId>& ids);

/// Each place with its source line.
std::string describe(std::span<const Span> places);
/// What follows its name.
std::string demandOf(const Cause& cause);
/// The name and what it demands, on one line without its end.
std::string summaryOf(const Cause& cause);
/// With its source line, or those of its parts.
std::string describe(const Cause& cause);
/// "of any size" or "within the bounds"
std::string_view extentInWords(bool forAnyNumber);
/// "for any number of objects" or "within the bounds"
std::string_view scopeOf(const Reason& reason);

/// Without their ends.
std::vector<std::string> linesOf(std::string_view text);
std::vector<std::string> printableLines(std::string text);

}  // namespace specimen
