#include "formats/table/rows.hpp"

#include "model/objects/instances.hpp"

namespace specimen::relational {

void Pace::step() {
  constexpr std::size_t rowsBetweenLooks = 4096;
  if (rows_++ % rowsBetweenLooks != 0) return;
  control_.throwIfStopped();
  control_.progress(activity_);
}

Rows::Rows(const ObjectModel& objects, const Control& control)
    : objects_(objects), control_(control), schema_(schemaOf(objects.model())) {
  Table<AssociationId, bool> isEmbedded(model().associations.size());
  for (const AssociationId association : model().associations.ids())
    isEmbedded[association] = fitsForeignKey(association);
  std::erase_if(schema_.relations,
                [&](const Relation& relation) { return !relation.cls && isEmbedded[*relation.association]; });
  for (Relation& relation : schema_.relations) {
    std::erase_if(relation.columns, [&](const Column& column) {
      if (!column.isOfLink()) return false;
      const AssociationId association = model().ends[column.end].association;
      if (!column.isSpare && (association == relation.association || isEmbedded[association])) return false;
      std::erase(relation.uniques, std::vector{column.name});
      return true;
    });
    for (const Column& column : relation.columns) {
      if (column.kind >= ColumnKind::Position && !numberings_.contains(column.end.index))
        numberings_.emplace(column.end.index, numberingFor(column));
    }
  }
}

bool Rows::fitsForeignKey(AssociationId association) const {
  const std::optional<EndId> end = embeddedEndOf(model(), association);
  if (!end) return false;
  control_.throwIfStopped();
  const std::uint32_t holder = model().ends[model().opposite(*end)].position;
  std::vector<bool> isLinked(objects_.idLimit());
  for (const Link* link : objects_.links(association)) {
    if (isLinked[link->ends[holder].index]) return false;
    isLinked[link->ends[holder].index] = true;
  }
  return true;
}

Rows::Numbering Rows::numberingFor(const Column& column) const {
  Numbering numbering;
  Pace pace(control_, "ordering links");
  const auto number = [&](const std::vector<const Link*>& links) {
    for (std::int64_t place = 0; const Link* link : links) {
      pace.step();
      numbering.emplace(link, ++place);
    }
  };
  if (column.kind == ColumnKind::Serial) {
    number(objects_.links(model().ends[column.end].association));
  } else {
    const EndId from = model().opposite(column.end);
    for (const ObjectId object : instancesOf(objects_, model().ends[from].cls)) number(objects_.linksAt(from, object));
  }
  return numbering;
}

void Rows::forEach(const Relation& relation, const std::function<void(Row)>& visit) const {
  Pace pace(control_, "writing the table " + relation.name);
  std::vector<Value> row(relation.columns.size());
  if (!relation.cls) {
    for (const Link* link : objects_.links(*relation.association)) {
      pace.step();
      for (std::size_t index = 0; index < row.size(); ++index) row[index] = cellOf(relation.columns[index], link);
      visit(row);
    }
    return;
  }
  for (const ObjectId object : objects_.objectsOf(*relation.cls)) {
    pace.step();
    // The columns of a link follow each other, and its first is an end.
    const Link* link = nullptr;
    for (std::size_t index = 0; index < row.size(); ++index) {
      const Column& column = relation.columns[index];
      if (column.kind == ColumnKind::End) link = linkOf(relation, column.end, object);
      row[index] = column.isOfLink() ? cellOf(column, link) : cellOf(column, object);
    }
    visit(row);
  }
}

const Link* Rows::linkOf(const Relation& relation, EndId end, ObjectId object) const {
  if (model().ends[end].association == relation.association) return objects_.linkOf(object);
  const Link* only = nullptr;
  objects_.forEachLinkAt(model().opposite(end), object, [&](const Link& link) { only = &link; });
  return only;
}

Value Rows::cellOf(const Column& column, ObjectId object) const {
  if (column.kind == ColumnKind::Key) return Value(objects_[object].identity);
  if (column.kind == ColumnKind::Attribute) return objects_.field(object, column.attribute).value;
  return Value::string(column.machine->states[objects_.stateOf(object, *column.machine)].name);
}

Value Rows::cellOf(const Column& column, const Link* link) const {
  if (link == nullptr) return {};
  const std::uint32_t position = model().ends[column.end].position;
  if (column.kind == ColumnKind::End) return Value(objects_[link->ends[position]].identity);
  if (column.kind == ColumnKind::Qualifier) return link->qualifiers[position][column.qualifier];
  return Value::integer(numberings_.at(column.end.index).at(link));
}

}  // namespace specimen::relational
