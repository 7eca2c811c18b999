#pragma once

#include <memory>

#include "base/compact_vector.hpp"
#include "model/model.hpp"

namespace specimen {

/// A view of an attribute's place in an object, which is valid until the object model changes. An unset one reads as
/// its `unsetValue`, but `complete` may fill it in.
struct Field {
  const Value& value;
  bool isSet = false;
  Span origin;
};

/// Those of one object, parallel to its class's `attributes`. Origins take room only where a file gave some.
class Fields {
 public:
  struct Iterator {
    const Fields* fields = nullptr;
    std::size_t index = 0;

    Field operator*() const { return (*fields)[index]; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  Fields() = default;
  /// All unset.
  Fields(const Model& model, ClassId cls);
  Fields(const Fields& other);
  Fields(Fields&&) noexcept = default;
  Fields& operator=(const Fields& other) { return *this = Fields(other); }
  Fields& operator=(Fields&&) noexcept = default;
  ~Fields() = default;

  std::size_t size() const { return isSet_.size(); }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }
  Field operator[](std::size_t index) const {
    return {values_[index], isSet_[index], origins_ ? origins_[index] : Span()};
  }

  void set(std::size_t index, Value value, Span origin);
  Value& edit(std::size_t index) { return values_[index]; }

 private:
  std::unique_ptr<Value[]> values_;
  std::unique_ptr<Span[]> origins_;
  CompactVector<bool> isSet_;
};

}  // namespace specimen
