#pragma once

#include <vector>

#include "model/values/value.hpp"

namespace specimen {

/// Gathers elements, and throws LimitReached as soon as they are too many or too large, before memory runs out.
class CollectionBuilder {
 public:
  void add(Value element) {
    requireCollectionSize(elements_.size() + 1);
    extent_.add(element);
    elements_.push_back(std::move(element));
  }

  /// The elements of a collection; any other value, null included, itself.
  void addFlattened(const Value& value) {
    if (value.asCollection() == nullptr) return add(value);
    for (const Value& element : value.asCollection()->elements) add(element);
  }

  /// The same at every depth.
  void addLeaves(const Value& value) {
    if (value.asCollection() == nullptr) return add(value);
    for (const Value& element : value.asCollection()->elements) addLeaves(element);
  }

  const std::vector<Value>& elements() const { return elements_; }
  Value finish(CollectionKind kind) && { return Value::collection(kind, std::move(elements_)); }

 private:
  std::vector<Value> elements_;
  Extent extent_;
};

}  // namespace specimen
