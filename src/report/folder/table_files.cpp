#include "report/folder/table_files.hpp"

#include <fmt/core.h>

#include "formats/table/write_tables.hpp"

namespace specimen {
namespace {

std::string tableFileName(const relational::Relation& relation, Format format) {
  return fmt::format("{}.{}", relation.name, nameOf(format));
}

}  // namespace

std::string tablePrefixOf(const OutputFolder& folder, const std::string& stem) {
  return holdsDataSet(folder) ? "" : stem + "/";
}

std::vector<std::string> possibleTableFiles(const OutputFolder& folder, const Model& model) {
  std::vector<std::string> names;
  for (const Format format : folder.formats) {
    if (format != Format::Csv && format != Format::JsonLines) continue;
    const relational::Schema schema = relational::schemaOf(model);
    for (const relational::Relation& relation : schema.relations) names.push_back(tableFileName(relation, format));
  }
  return names;
}

std::vector<NamedText> tableFilesOf(const ObjectModel& objects, Format format, const OutputFolder& folder,
                                    const std::string& stem, std::vector<Diagnostic>& warnings) {
  const relational::Rows rows(objects, folder.writing);
  std::vector<NamedText> files;
  const auto add = [&](std::string name, std::string text) { files.push_back({std::move(name), std::move(text)}); };
  if (format == Format::Sql) {
    add(stem + ".sql", relational::sqlText(rows, folder.command, warnings));
    return files;
  }
  for (const relational::Relation& relation : rows.schema().relations) {
    add(tablePrefixOf(folder, stem) + tableFileName(relation, format),
        format == Format::Csv ? relational::csvText(rows, relation)
                              : relational::jsonLinesText(rows, relation, warnings));
  }
  return files;
}

}  // namespace specimen
