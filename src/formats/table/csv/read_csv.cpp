#include "formats/table/csv/read_csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "formats/ocl/check_expr.hpp"
#include "formats/table/csv/csv_layout.hpp"
#include "formats/table/csv/read_cells.hpp"
#include "formats/table/rows.hpp"
#include "model/net.hpp"
#include "model/objects/link_order.hpp"

namespace specimen::relational {
namespace {

using Record = std::span<const CsvField>;

/// The fields of a file that tell of one link.
struct LinkFields {
  AssociationId association;
  /// For a foreign key: the end at which the row's object is. Without it, each row is a link.
  std::optional<EndId> holder;
  std::vector<std::size_t> ends;  ///< With their qualifiers.
  std::optional<std::size_t> order;
  std::optional<std::size_t> place;
};

std::vector<LinkFields> linkFieldsOf(const Model& model, const CsvLayout& layout) {
  std::vector<LinkFields> all;
  const auto associationOf = [&](const Column& column) { return model.ends[column.end].association; };
  for (std::size_t field = 0; field < layout.columns.size(); ++field) {
    const Column* column = layout.columns[field];
    if (column == nullptr || (column->kind != ColumnKind::End && column->kind != ColumnKind::Qualifier)) continue;
    LinkFields link{associationOf(*column)};
    if (link.association != layout.relation->association) link.holder = model.opposite(column->end);
    auto known = std::ranges::find(all, link.association, &LinkFields::association);
    if (known == all.end() || link.holder) known = all.insert(all.end(), link);
    known->ends.push_back(field);
  }
  for (std::size_t field = 0; field < layout.columns.size(); ++field) {
    const Column* column = layout.columns[field];
    if (column == nullptr || column->kind < ColumnKind::Position) continue;
    const auto link = std::ranges::find(all, associationOf(*column), &LinkFields::association);
    if (link != all.end()) (holdsPlace(model, *column) ? link->place : link->order) = field;
  }
  return all;
}

class CsvStateReader {
 public:
  CsvStateReader(const Model& model, const Control& control, std::vector<Diagnostic>& warnings)
      : model_(model), control_(control), warnings_(warnings), waiting_(model.associations.size()) {}

  /// Objects come first, since any row may refer to any other.
  ObjectModel read(std::span<const SourceFile* const> files) && {
    const Schema schema = schemaOf(model_);
    const std::vector<CsvLayout> layouts = layoutsOf(model_, schema, files, warnings_);
    for (const CsvLayout& layout : layouts) {
      if (layout.relation->cls) declareObjects(layout);
    }
    errors_.throwIfAny();
    for (const CsvLayout& layout : layouts) {
      for (const LinkFields& fields : linkFieldsOf(model_, layout)) {
        if (fields.order || fields.place) waiting_[fields.association].emplace();
      }
    }
    for (const CsvLayout& layout : layouts) readRows(layout);
    for (const AssociationId association : model_.associations.ids()) insertInOrder(association);
    errors_.throwIfAny();
    if (model_.net && state_.objectsOf(model_.net->cls).size() != 1)
      throw InputError({files.front()}, "a marking needs exactly one object of the net itself");
    return std::move(state_);
  }

 private:
  /// Without a position, it comes after those that have one.
  struct WaitingLink {
    Link link;
    std::int64_t order = std::numeric_limits<std::int64_t>::max();
  };

  /// Goes on after an error, to find the others.
  template <class Work>
  void collecting(const Work& work) {
    try {
      work();
    } catch (const InputError& error) {
      errors_.add(error);
    }
  }

  template <class Visit>
  void forEachRow(const CsvLayout& layout, CsvRecords& records, const Visit& visit) {
    Pace pace(control_, "reading " + layout.file->name);
    records.next();
    for (Record record = records.next(); !record.empty(); record = records.next()) {
      pace.step();
      collecting([&] { visit(record); });
    }
  }

  void declareObjects(const CsvLayout& layout) {
    const ClassId cls = *layout.relation->cls;
    CsvRecords records(*layout.file);
    std::size_t numberedRows = 0;
    std::size_t namedRows = 0;
    Span lastIfNamed;
    forEachRow(layout, records, [&](Record record) {
      requireWidth(layout, record);
      if (!layout.key) {
        keys_.declareWithoutId(cls, record.front().span);
        return;
      }
      const CsvField& field = record[*layout.key];
      const std::string_view id = withoutPadding(field.text);
      keys_.declare(cls, id, field.span);
      const bool isNumbered = id.find_first_not_of("0123456789") == std::string_view::npos;
      ++(isNumbered ? numberedRows : namedRows);
      lastIfNamed = isNumbered ? Span() : field.span;
    });
    if (lastIfNamed && namedRows == 1 && numberedRows > 1) {
      warnings_.push_back({Severity::Warning, lastIfNamed, "of all ids, only that of this last row is no number",
                           "the row is read as an object; remove it if it holds totals"});
    }
  }

  void readRows(const CsvLayout& layout) {
    const std::vector<LinkFields> links = linkFieldsOf(model_, layout);
    const std::optional<ClassId> cls = layout.relation->cls;
    const std::vector<ObjectId> objects = cls ? state_.objectsOf(*cls) : std::vector<ObjectId>();
    CsvRecords records(*layout.file);
    CellReader cells({state_, keys_, names_, control_, warnings_}, records.separator());
    std::size_t row = 0;
    forEachRow(layout, records, [&](Record record) {
      requireWidth(layout, record);
      const std::optional<ObjectId> object = cls ? std::optional(objects[row++]) : std::nullopt;
      if (object) readValues(layout, record, *object, cells);
      for (const LinkFields& fields : links) readLink(layout, fields, record, object, cells);
    });
    collecting([&] { cells.finish(); });
  }

  void readValues(const CsvLayout& layout, Record record, ObjectId object, CellReader& cells) {
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
      const Column* column = layout.columns[index];
      if (column == nullptr) continue;
      if (column->kind == ColumnKind::Attribute) {
        Value value = cells.read(record[index], *column);
        // Ecore's lists are never null.
        if (value.isNull() && model_.metamodel && column->type.is(TypeKind::Collection))
          value = Value::collection(column->type.collection, {});
        editor_.set(object, column->attribute, value, record[index].span);
      } else if (column->kind == ColumnKind::State) {
        if (const auto state = CellReader::readState(record[index], *column->machine))
          state_.setState(object, *column->machine, *state);
      }
    }
  }

  void readLink(const CsvLayout& layout, const LinkFields& fields, Record record, std::optional<ObjectId> object,
                CellReader& cells) {
    const std::size_t arity = model_.associations[fields.association].ends.size();
    WaitingLink made{Link{.origin = record[fields.ends.front()].span}};
    Link& link = made.link;
    link.ends.resize(arity);
    for (const std::size_t field : fields.ends) {
      const Column& column = *layout.columns[field];
      const End& end = model_.ends[column.end];
      Value value = cells.read(record[field], column);
      if (column.kind == ColumnKind::Qualifier) {
        link.qualifiers.resize(arity);
        link.qualifiers[end.position].resize(end.qualifiers.size());
        link.qualifiers[end.position][column.qualifier] = std::move(value);
      } else if (!value.isNull()) {
        link.ends[end.position] = value.asObject()->id;
      } else if (fields.holder) {
        return;
      } else {
        throw InputError(record[field].span, fmt::format("a link needs an object in the column '{}'", column.name));
      }
    }
    if (fields.holder) {
      link.ends[model_.ends[*fields.holder].position] = *object;
    } else {
      link.object = object;
    }
    const auto readPosition = [&](std::optional<std::size_t> field, std::int64_t& position) {
      const Value value = field ? cells.read(record[*field], *layout.columns[*field]) : Value();
      if (value.isNull()) return;
      if (value.asNumeric() == nullptr || !value.asNumeric()->number.toInt())
        throw InputError(record[*field].span, "this position is too large");
      position = *value.asNumeric()->number.toInt();
    };
    readPosition(fields.order, made.order);
    readPosition(fields.place, link.place);
    if (auto& waiting = waiting_[fields.association]) {
      waiting->push_back(std::move(made));
    } else if (!isKnownFromOtherSide(fields, link)) {
      insert(fields.association, std::move(link));
    }
  }

  /// Both tables of a one-to-one association may have the foreign key.
  bool isKnownFromOtherSide(const LinkFields& fields, const Link& link) const {
    return fields.holder && !model_.ends[*fields.holder].multiplicity.isMany() &&
           state_.findLink(fields.association, link) != nullptr;
  }

  void insert(AssociationId association, Link link) {
    const Span origin = link.origin;
    editor_.insert(association, std::move(link), origin);
  }

  /// Only the order among the partners of one object counts, so the lists of all objects are sorted as one.
  void insertInOrder(AssociationId association) {
    if (!waiting_[association]) return;
    std::vector<WaitingLink> waiting = std::move(*waiting_[association]);
    std::ranges::stable_sort(waiting, {}, &WaitingLink::order);
    std::vector<Link> links;
    links.reserve(waiting.size());
    for (WaitingLink& each : waiting) links.push_back(std::move(each.link));
    renumberPlaces(links);
    Pace pace(control_, "ordering links");
    for (Link& link : links) {
      pace.step();
      collecting([&] { insert(association, std::move(link)); });
    }
  }

  const Model& model_;
  const Control& control_;
  std::vector<Diagnostic>& warnings_;
  ObjectModel state_{model_};
  Editor editor_{state_};
  RowKeys keys_{state_, editor_};
  Names names_{model_};
  Errors errors_;
  /// Set for the associations of which some file gives positions.
  Table<AssociationId, std::optional<std::vector<WaitingLink>>> waiting_;
};

}  // namespace

ObjectModel readCsv(const Model& model, std::span<const SourceFile* const> files, const Control& control,
                    std::vector<Diagnostic>& warnings) {
  return CsvStateReader(model, control, warnings).read(files);
}

}  // namespace specimen::relational
