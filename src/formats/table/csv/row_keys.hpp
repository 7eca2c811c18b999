#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "eval/statements/editor.hpp"
#include "formats/table/schema.hpp"

namespace specimen::relational {

/// Makes the object of each row, and finds it by the row's id. An id need only be unique in its table. It is the
/// object's name if it can be; otherwise the name also has the class's, as in "guest17". Members throw InputError.
class RowKeys {
 public:
  RowKeys(const ObjectModel& objects, Editor& editor);

  ObjectId declare(ClassId cls, std::string_view id, Span span);
  /// For a table without ids, to whose rows nothing can refer.
  ObjectId declareWithoutId(ClassId cls, Span span);
  /// The one object of the class or its subclasses that has this id.
  ObjectRef find(ClassId cls, std::string_view id, Span span) const;

 private:
  struct OfClass {
    std::unordered_map<std::string, ObjectId> renamed;
    std::size_t withoutId = 0;
  };

  ObjectId declareRenamed(ClassId cls, std::string_view id, Span span);
  /// The object whose name is its id.
  ObjectRef namedAs(std::string_view id) const;

  const ObjectModel& objects_;
  const Model& model_;
  Editor& editor_;
  Table<ClassId, OfClass> classes_;
  std::vector<bool> isRenamed_;  ///< By the index of an object.
  bool hasRenamed_ = false;
};

}  // namespace specimen::relational
