#include "formats/table/csv/csv_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/syntax/errors.hpp"
#include "formats/table/csv/loose_index.hpp"

namespace specimen::relational {
namespace {

class LayoutMatcher {
 public:
  LayoutMatcher(const Model& model, const Schema& schema, std::vector<Diagnostic>& warnings)
      : model_(model), relations_(schema.relations), warnings_(warnings) {}

  std::vector<CsvLayout> match(std::span<const SourceFile* const> files) && {
    const std::vector<const SourceFile*> fileOf = filesByTable(files);
    std::vector<CsvLayout> layouts;
    for (std::size_t index = 0; index < relations_.size(); ++index) {
      if (fileOf[index] != nullptr) layouts.push_back(layoutOf(*fileOf[index], relations_[index]));
    }
    errors_.throwIfAny();
    return layouts;
  }

 private:
  static std::string tableNameOf(const SourceFile& file) { return std::filesystem::path(file.name).stem().string(); }

  std::vector<const SourceFile*> filesByTable(std::span<const SourceFile* const> files) {
    LooseIndex tables;
    for (std::size_t index = 0; index < relations_.size(); ++index) tables.add(relations_[index].name, index);
    std::vector<const SourceFile*> fileOf(relations_.size());
    std::vector<const SourceFile*> strays;
    for (const SourceFile* file : files) {
      const std::optional<std::size_t> index = tables.find(tableNameOf(*file));
      if (!index) {
        strays.push_back(file);
      } else if (const SourceFile* other = std::exchange(fileOf[*index], file)) {
        errors_.add({file}, fmt::format("'{}' holds the table '{}' too", other->name, relations_[*index].name));
      }
    }
    std::vector<std::string> missing;
    for (std::size_t index = 0; index < relations_.size(); ++index) {
      if (fileOf[index] == nullptr) missing.push_back(relations_[index].name);
    }
    for (const SourceFile* file : strays) noteStrayFile(*file, missing, strays.size() == files.size());
    return fileOf;
  }

  void noteStrayFile(const SourceFile& file, const std::vector<std::string>& missing, bool isAllThereIs) {
    const std::string name = tableNameOf(file);
    const std::string message = fmt::format("the model has no table '{}'", printable(name));
    const auto isMeant = [&](const Class& cls) { return cls.isAbstract && looseName(cls.name) == looseName(name); };
    if (std::ranges::any_of(model_.classes, isMeant)) {
      errors_.add({&file}, message, "the class is abstract, so each row belongs in the file of its own subclass");
    } else if (const std::string near = nearest(name, missing); !near.empty() || isAllThereIs) {
      errors_.add({&file}, message, near.empty() ? "name each file after its class or association" : near);
    } else {
      warnings_.push_back({Severity::Warning, Span{&file}, message + ", so this file is passed over"});
    }
  }

  /// As `suggestName`, but case and punctuation do not count as slips.
  static std::string nearest(std::string_view name, const std::vector<std::string>& candidates) {
    const std::string loose = looseName(name);
    const auto isNear = [&](const std::string& candidate) {
      const std::string other = looseName(candidate);
      return other == loose || !suggestName(loose, {&other, 1}).empty();
    };
    const auto found = std::ranges::find_if(candidates, isNear);
    return found == candidates.end() ? "" : fmt::format("did you mean '{}'?", *found);
  }

  CsvLayout layoutOf(const SourceFile& file, const Relation& relation) {
    CsvRecords records(file);
    const std::span<const CsvField> header = records.next();
    CsvLayout layout{&file, &relation};
    if (header.empty()) {
      warnings_.push_back(
          {Severity::Warning, Span{&file}, "this file has not even a header, so its table has no rows"});
      return layout;
    }
    LooseIndex columns;
    for (std::size_t index = 0; index < relation.columns.size(); ++index) {
      columns.add(relation.columns[index].name, index);
      for (const std::string& alias : relation.columns[index].aliases) columns.addAlias(alias, index);
    }
    for (const CsvField& field : header) {
      const std::optional<std::size_t> index = columns.find(field.text);
      const Column* column = index ? &relation.columns[*index] : nullptr;
      if (column != nullptr && has(layout, *column))
        errors_.add(field.span, fmt::format("an earlier column stands for '{}' too", column->name));
      layout.columns.push_back(column);
    }
    if (std::ranges::count(layout.columns, nullptr) == std::ssize(header)) {
      const auto written = without(relation.columns, &Column::isSpare);
      errors_.add(
          header.front().span, fmt::format("this line names no column of '{}'", relation.name),
          fmt::format("the first line must be the header, such as {}", fmt::join(mapped(written, &Column::name), ",")));
      return layout;
    }
    checkColumns(layout, header);
    if (relation.cls) layout.key = keyFieldOf(layout);
    return layout;
  }

  static bool has(const CsvLayout& layout, const Column& column) {
    return std::ranges::count(layout.columns, &column) > 0;
  }

  void checkColumns(const CsvLayout& layout, std::span<const CsvField> header) {
    const Relation& relation = *layout.relation;
    std::vector<std::string> missing;
    for (const Column& column : relation.columns) {
      if (has(layout, column)) continue;
      missing.push_back(column.name);
      const bool isOfEnd = column.kind == ColumnKind::End || column.kind == ColumnKind::Qualifier;
      if (isOfEnd && model_.ends[column.end].association == relation.association)
        errors_.add(header.front().span, fmt::format("a link needs the column '{}', which is missing", column.name));
    }
    for (std::size_t index = 0; index < header.size(); ++index) {
      const CsvField& field = header[index];
      if (layout.columns[index] != nullptr || withoutPadding(field.text).empty()) continue;
      const std::string message = fmt::format("'{}' has no column '{}'", relation.name, printable(field.text));
      const bool isDerived = relation.cls && isDerivedAttribute(*relation.cls, field.text);
      if (const std::string near = nearest(field.text, missing); !near.empty() && !isDerived) {
        errors_.add(field.span, message, near);
      } else {
        warnings_.push_back({Severity::Warning, field.span, message + ", so this one is passed over",
                             isDerived ? "the attribute is derived" : ""});
      }
    }
  }

  bool isDerivedAttribute(ClassId cls, std::string_view name) const {
    return std::ranges::any_of(model_.classes[cls].attributes, [&](AttributeId id) {
      return model_.attributes[id].derivation && looseName(model_.attributes[id].name) == looseName(name);
    });
  }

  static std::optional<std::size_t> keyFieldOf(const CsvLayout& layout) {
    const Column& key = layout.relation->columns.front();
    auto found = std::ranges::find(layout.columns, &key);
    for (auto alias = key.aliases.begin(); found == layout.columns.end() && alias != key.aliases.end(); ++alias) {
      found = std::ranges::find_if(layout.columns, [&](const Column* column) {
        return column != nullptr && column->kind == ColumnKind::Attribute && !column->type.is(TypeKind::Class) &&
               looseName(column->name) == looseName(*alias);
      });
    }
    if (found == layout.columns.end()) return std::nullopt;
    return found - layout.columns.begin();
  }

  const Model& model_;
  const std::vector<Relation>& relations_;
  std::vector<Diagnostic>& warnings_;
  Errors errors_;
};

}  // namespace

std::vector<CsvLayout> layoutsOf(const Model& model, const Schema& schema, std::span<const SourceFile* const> files,
                                 std::vector<Diagnostic>& warnings) {
  return LayoutMatcher(model, schema, warnings).match(files);
}

void requireWidth(const CsvLayout& layout, std::span<const CsvField> record) {
  const std::size_t width = layout.columns.size();
  const auto isBlank = [](const CsvField& field) { return withoutPadding(field.text).empty(); };
  if (record.size() >= width && std::ranges::all_of(record.subspan(width), isBlank)) return;
  const bool isShort = record.size() < width;
  throw InputError(isShort ? record.back().span : record[width].span,
                   fmt::format("the header has {} fields, but this row has {}", width, record.size()),
                   isShort ? "" : "put a field in quotes if it holds the separator");
}

}  // namespace specimen::relational
