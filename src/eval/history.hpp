#pragma once

#include <functional>
#include <list>
#include <vector>

#include "model/object_model.hpp"

namespace specimen {

/// Earlier states of an object model, for `@pre`. Copying the model at each call would make scripts quadratic, so
/// this keeps the changes, and a few copies that lag behind and catch up when asked.
class History {
 public:
  using Change = std::function<void(ObjectModel&)>;

  explicit History(ObjectModel start) : start_(std::move(start)) {}

  void record(Change change) { changes_.push_back(std::move(change)); }
  /// The number of changes so far.
  std::size_t now() const { return changes_.size(); }
  /// Valid until the next call.
  const ObjectModel& at(std::size_t moment);

 private:
  struct Copy {
    ObjectModel objects;
    std::size_t moment = 0;
  };

  ObjectModel start_;
  std::vector<Change> changes_;
  std::list<Copy> copies_;  ///< The latest first.
};

}  // namespace specimen
