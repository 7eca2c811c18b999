#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "model/values/value.hpp"

namespace specimen {

/// How far a list of elements is the collection that it stands for; or how far its reader needs that.
enum class Arrangement : std::uint8_t {
  Members,  ///< In any order, and a Set's may repeat.
  Counted,  ///< In any order.
  Ordered,
};

/// The result of an expression. Most collections are small and are read once, so their elements are merely listed
/// here, without the heap and, unless that is asked for, without sorting. It starts as null.
class ElementList {
 public:
  ElementList() = default;
  explicit ElementList(Value value) : value_(std::move(value)) {}
  ElementList(const ElementList&) = delete;
  ElementList& operator=(const ElementList&) = delete;

  void assign(Value value) {
    value_ = std::move(value);
    isListed_ = false;
    list_.clear();
  }
  /// Begins an empty list. `arrangement` is that in which the elements will be added.
  void start(CollectionKind kind, Arrangement arrangement) {
    isListed_ = true;
    kind_ = kind;
    arrangement_ = arrangement;
    list_.clear();
    extent_ = {};
  }
  /// Throws LimitReached as soon as the elements are too many or too large.
  void add(Value element) {
    if (list_.size() >= inlineSize) requireCollectionSize(list_.size() + 1);
    if (element.asObject() == nullptr) extent_.add(element);
    list_.push_back(std::move(element));
  }
  /// Makes a Set of a list.
  void becomeSet() {
    if (kind_ != CollectionKind::Set) arrangement_ = Arrangement::Members;
    kind_ = CollectionKind::Set;
  }
  void arrange(Arrangement needed) {
    if (arrangement() < needed) putInOrder();
  }
  /// Ends any listing.
  const Value& value();

  bool isListed() const { return isListed_; }
  bool isCollection() const { return isListed_ || value_.asCollection() != nullptr; }
  /// Unless it is listed.
  const Value& whole() const { return value_; }

  // Of a collection.
  CollectionKind kind() const { return isListed_ ? kind_ : value_.asCollection()->kind; }
  Arrangement arrangement() const { return isListed_ ? arrangement_ : Arrangement::Ordered; }
  std::span<const Value> items() const {
    return isListed_ ? std::span<const Value>(list_.data(), list_.size()) : value_.asCollection()->elements;
  }
  /// About the footprint of a listed one.
  std::size_t listedBytes() const { return std::max(extent_.bytes, list_.size() * sizeof(Value)); }

 private:
  static constexpr std::size_t inlineSize = 16;

  void putInOrder();

  Value value_;
  bool isListed_ = false;
  CollectionKind kind_ = CollectionKind::Set;
  Arrangement arrangement_ = Arrangement::Ordered;
  Extent extent_;  ///< Of the elements that are no objects.
  boost::container::small_vector<Value, inlineSize> list_;
};

/// Tells new values from those of a growing list of distinct ones, in constant time.
class Novelty {
 public:
  /// `known` must have all that it had at the last call.
  bool isNew(const Value& value, std::span<const Value> known);

 private:
  struct Entry {
    std::uint32_t hash = 0;
    std::uint32_t ordinal = 0;  ///< From 1; 0 in a free entry.
  };

  void enter(Entry entry);

  std::vector<Entry> table_;
  std::size_t entered_ = 0;
};

}  // namespace specimen
