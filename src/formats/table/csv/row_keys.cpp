#include "formats/table/csv/row_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "model/objects/object_names.hpp"

namespace specimen::relational {
namespace {

/// Programs that hold a column with gaps as floating point write the id 7 as "7.0".
std::string_view withoutZeroFraction(std::string_view id) {
  const bool hasOne = id.size() > 2 && id.ends_with(".0") && id.find_first_not_of("0123456789") == id.size() - 2;
  return hasOne ? id.substr(0, id.size() - 2) : id;
}

}  // namespace

RowKeys::RowKeys(const ObjectModel& objects, Editor& editor)
    : objects_(objects), model_(objects.model()), editor_(editor), classes_(model_.classes.size()) {}

ObjectId RowKeys::declare(ClassId cls, std::string_view id, Span span) {
  id = withoutZeroFraction(id);
  if (id.empty()) throw InputError(span, "this row has no id");
  const ObjectRef sameName = objects_.find(id);
  std::optional<ObjectId> twin;
  if (sameName && sameName->cls == cls && !isRenamed_[sameName->id.index]) twin = sameName->id;
  auto& renamed = classes_[cls].renamed;
  if (const auto found = renamed.find(std::string(id)); found != renamed.end()) twin = found->second;
  if (twin) {
    throw InputError(
        span, fmt::format("the row at {} has the id '{}' too", locationOf(objects_[*twin].origin), printable(id)));
  }
  if (sameName || identifierFrom(id) != id) return renamed[std::string(id)] = declareRenamed(cls, id, span);
  const ObjectId object = editor_.declare(cls, std::string(id), span)->id;
  isRenamed_.push_back(false);
  return object;
}

ObjectId RowKeys::declareWithoutId(ClassId cls, Span span) {
  return declareRenamed(cls, std::to_string(++classes_[cls].withoutId), span);
}

ObjectId RowKeys::declareRenamed(ClassId cls, std::string_view id, Span span) {
  const bool isNumbered = id.front() >= '0' && id.front() <= '9';
  const std::string stem =
      identifierFrom(objectStem(model_.classes[cls].name).append(isNumbered ? "" : "_").append(id));
  std::string name = stem;
  if (objects_.find(name)) name = fmt::format("{}_{}", stem, objects_.size() + 1);
  while (objects_.find(name)) name += '_';
  const ObjectId object = editor_.declare(cls, std::move(name), span)->id;
  isRenamed_.push_back(true);
  hasRenamed_ = true;
  return object;
}

ObjectRef RowKeys::namedAs(std::string_view id) const {
  ObjectRef object = objects_.find(id);
  return object && !isRenamed_[object->id.index] ? object : nullptr;
}

ObjectRef RowKeys::find(ClassId cls, std::string_view id, Span span) const {
  id = withoutZeroFraction(id);
  const Class& wanted = model_.classes[cls];
  const auto classOf = [&](const ObjectRef& object) -> const std::string& { return model_.classes[object->cls].name; };
  const ObjectRef named = namedAs(id);
  ObjectRef found = named && model_.isKindOf(named->cls, cls) ? named : nullptr;
  for (const ClassId exact : hasRenamed_ ? std::span(wanted.descendants) : std::span<const ClassId>()) {
    const auto entry = classes_[exact].renamed.find(std::string(id));
    if (entry == classes_[exact].renamed.end()) continue;
    if (found) {
      throw InputError(span,
                       fmt::format("the id '{}' is ambiguous: both a '{}' and a '{}' have it", printable(id),
                                   classOf(found), model_.classes[exact].name),
                       fmt::format("give each kind of '{}' ids of its own", wanted.name));
    }
    found = objects_[entry->second].identity;
  }
  if (found) return found;
  const bool lacksIds =
      std::ranges::any_of(wanted.descendants, [&](ClassId exact) { return classes_[exact].withoutId > 0; });
  throw InputError(span, fmt::format("no '{}' has the id '{}'", wanted.name, printable(id)),
                   named      ? fmt::format("that is the id of a '{}'", classOf(named))
                   : lacksIds ? "its file has no column 'id'"
                              : "");
}

}  // namespace specimen::relational
