#pragma once

#include <list>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>

#include "model/ocl/expr.hpp"

namespace specimen {

/// A string that grows at either end. Both drafts do in place what the library does by copying.
class StringDraft {
 public:
  explicit StringDraft(const std::string& text);

  /// `side` is the place of the draft among the two operands. Returns false, having done nothing, if it cannot do that.
  bool edit(Op op, std::size_t side, const Value& other);
  /// Nothing if the answer takes the whole value. `other` is null for an operation with one operand.
  std::optional<Value> query(Op op, const Value& other) const;
  Value finish() const;

 private:
  std::string reversedFront_;
  std::string back_;
  std::size_t codePoints_;
};

/// A collection that gains and loses elements in constant time.
class CollectionDraft {
 public:
  CollectionDraft(const Collection& collection, Dialect dialect);
  CollectionDraft(const CollectionDraft&) = delete;
  CollectionDraft& operator=(const CollectionDraft&) = delete;

  bool edit(Op op, std::size_t side, const Value& other);
  std::optional<Value> query(Op op, const Value& other);
  Value finish() const;

 private:
  using Elements = std::list<Value>;
  using Index = std::unordered_multimap<Value, Elements::iterator, ValueHash>;

  Index& index();
  /// Unless it is there already and may not repeat.
  void add(const Value& element, bool atFront);
  void remove(const Value& element);
  std::optional<Value> at(const Value& position) const;

  CollectionKind kind_;
  Dialect dialect_;
  Elements elements_;  ///< Those of a Set or Bag are sorted only at the end.
  std::optional<Index> index_;
  Extent extent_;
};

/// The accumulator of an `iterate`: a value, or a draft of one while it is edited and not read whole.
class Accumulator {
 public:
  Accumulator(Value value, Dialect dialect) : value_(std::move(value)), dialect_(dialect) {}

  bool isDraft() const { return draft_.index() != 0; }
  void assign(Value value);
  /// As the drafts' functions. Where `edit` declines, the caller gives `assignEdited` what the library makes of
  /// `value`.
  bool edit(Op op, std::size_t side, const Value& other);
  void assignEdited(Value value) { value_ = std::move(value); }
  std::optional<Value> query(Op op, const Value& other);
  /// Ends any draft.
  const Value& value();

 private:
  Value value_;
  Dialect dialect_;
  std::variant<std::monostate, StringDraft, CollectionDraft> draft_;
  std::size_t edits_ = 0;  ///< Since the last draft ended.
  std::size_t editsBeforeDraft_ = 4;
};

}  // namespace specimen
