#pragma once

#include <functional>
#include <span>
#include <unordered_map>

#include "base/control.hpp"
#include "formats/table/schema.hpp"
#include "model/objects/object_model.hpp"

namespace specimen::relational {

/// One value a column. A key or a foreign key is its object.
using Row = std::span<const Value>;

/// Counts rows, and now and then reports progress and throws Stopped.
class Pace {
 public:
  Pace(const Control& control, std::string activity) : control_(control), activity_(std::move(activity)) {}

  void step();

 private:
  const Control& control_;
  std::string activity_;
  std::size_t rows_ = 0;
};

/// An object model seen as tables. It and the control must outlive this. All members throw Stopped.
class Rows {
 public:
  Rows(const ObjectModel& objects, const Control& control);

  const Model& model() const { return objects_.model(); }
  const ObjectModel& objects() const { return objects_; }
  /// It holds each association once: as a foreign key where it can, but as a link table if an object has more partners
  /// than its to-one end allows.
  const Schema& schema() const { return schema_; }

  void forEach(const Relation& relation, const std::function<void(Row)>& visit) const;

 private:
  using Numbering = std::unordered_map<const Link*, std::int64_t>;

  bool fitsForeignKey(AssociationId association) const;
  Numbering numberingFor(const Column& column) const;
  Value cellOf(const Column& column, ObjectId object) const;
  Value cellOf(const Column& column, const Link* link) const;
  const Link* linkOf(const Relation& relation, EndId end, ObjectId object) const;

  const ObjectModel& objects_;
  const Control& control_;
  Schema schema_;
  std::unordered_map<std::uint32_t, Numbering> numberings_;  ///< By the index of a column's end.
};

}  // namespace specimen::relational
