#pragma once

#include <string>
#include <vector>

#include "report/folder/folder.hpp"
#include "report/folder/xmi_files.hpp"

/// How an object model falls into files of CSV, SQL and JSON Lines.
namespace specimen {

inline bool isOfTables(Format format) {
  return format == Format::Csv || format == Format::Sql || format == Format::JsonLines;
}

/// What comes before the name of a table's file: "STEM/", or nothing where a folder only ever holds one object model.
std::string tablePrefixOf(const OutputFolder& folder, const std::string& stem);

/// The names of the files with one table each that the folder's formats may need, without that prefix.
std::vector<std::string> possibleTableFiles(const OutputFolder& folder, const Model& model);

/// STEM.sql, or a file for each table. Throws Stopped.
std::vector<NamedText> tableFilesOf(const ObjectModel& objects, Format format, const OutputFolder& folder,
                                    const std::string& stem, std::vector<Diagnostic>& warnings);

}  // namespace specimen
