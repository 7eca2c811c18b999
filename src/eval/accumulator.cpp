#include "eval/accumulator.hpp"

#include <algorithm>
#include <ranges>

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "base/utf8.hpp"
#include "eval/library/library.hpp"
#include "eval/library/primitives.hpp"

namespace specimen {

StringDraft::StringDraft(const std::string& text) : back_(text), codePoints_(countCodePoints(text)) {}

bool StringDraft::edit(Op op, std::size_t side, const Value& other) {
  const std::string* text = other.asString();
  if (op != Op::Concat || text == nullptr || reversedFront_.size() + back_.size() + text->size() > limits::stringBytes)
    return false;
  side == 0 ? back_.append(*text) : reversedFront_.append(text->rbegin(), text->rend());
  codePoints_ += countCodePoints(*text);
  return true;
}

std::optional<Value> StringDraft::query(Op op, const Value& other) const {
  if (op == Op::Length) return primitive::integerOf(codePoints_);
  const std::string* text = other.asString();
  if (text == nullptr) return std::nullopt;
  if ((op == Op::Equal || op == Op::NotEqual) && text->size() != reversedFront_.size() + back_.size())
    return Value::boolean(op == Op::NotEqual);
  if (op == Op::EndsWith && text->size() <= back_.size()) return Value::boolean(back_.ends_with(*text));
  return std::nullopt;
}

Value StringDraft::finish() const {
  return Value::string(std::string(reversedFront_.rbegin(), reversedFront_.rend()) + back_);
}

CollectionDraft::CollectionDraft(const Collection& collection, Dialect dialect)
    : kind_(collection.kind),
      dialect_(dialect),
      elements_(collection.elements.begin(), collection.elements.end()),
      extent_(collection.extent) {}

CollectionDraft::Index& CollectionDraft::index() {
  if (index_) return *index_;
  index_.emplace();
  for (auto element = elements_.begin(); element != elements_.end(); ++element) index_->emplace(*element, element);
  return *index_;
}

void CollectionDraft::add(const Value& element, bool atFront) {
  if (isUnique(kind_) && index().contains(element)) return;
  requireCollectionSize(elements_.size() + 1);
  extent_.add(element);
  const auto added = elements_.insert(atFront ? elements_.begin() : elements_.end(), element);
  if (index_) index_->emplace(element, added);
}

void CollectionDraft::remove(const Value& element) {
  const auto [first, past] = index().equal_range(element);
  for (const auto& [value, place] : std::ranges::subrange(first, past)) {
    extent_.bytes -= footprint(value);
    elements_.erase(place);
  }
  index_->erase(first, past);
}

bool CollectionDraft::edit(Op op, std::size_t side, const Value& other) {
  if (other.isInvalid()) return false;
  const Collection* others = other.asCollection();
  if (op == Op::Union && others != nullptr && others->kind == kind_) {
    const auto addEach = [&](const auto& range) {
      for (const Value& element : range) {
        // Of two equal elements, that of the left operand stays.
        if (side == 1 && isUnique(kind_)) remove(element);
        add(element, side == 1);
      }
    };
    side == 0 ? addEach(others->elements) : addEach(std::ranges::reverse_view(others->elements));
  } else if (op == Op::Difference && side == 0 && others != nullptr) {
    for (const Value& element : others->elements) remove(element);
  } else if (op == Op::Excluding && side == 0) {
    remove(other);
  } else if ((op == Op::Including || op == Op::Append || op == Op::Prepend) && side == 0) {
    if (dialect_ == Dialect::Omg && movesElement(op) && kind_ == CollectionKind::OrderedSet) remove(other);
    add(other, op == Op::Prepend);
  } else {
    return (op == Op::AsSet && kind_ == CollectionKind::Set) || (op == Op::AsBag && kind_ == CollectionKind::Bag) ||
           (op == Op::AsSequence && kind_ == CollectionKind::Sequence) ||
           (op == Op::AsOrderedSet && kind_ == CollectionKind::OrderedSet);
  }
  return true;
}

/// It walks from the nearer end, and no further than a look at the last few elements takes.
std::optional<Value> CollectionDraft::at(const Value& position) const {
  constexpr std::size_t longestWalk = 64;
  const auto place = primitive::positionUpTo(elements_.size(), position);
  if (!place || !isOrdered(kind_)) return std::nullopt;
  if (*place <= longestWalk) return *std::next(elements_.begin(), static_cast<std::ptrdiff_t>(*place - 1));
  if (elements_.size() - *place > longestWalk) return std::nullopt;
  return *std::next(elements_.rbegin(), static_cast<std::ptrdiff_t>(elements_.size() - *place));
}

std::optional<Value> CollectionDraft::query(Op op, const Value& other) {
  if (other.isInvalid()) return std::nullopt;
  switch (op) {
    case Op::Size:
      return primitive::integerOf(elements_.size());
    case Op::IsEmpty:
    case Op::NotEmpty:
      return Value::boolean(elements_.empty() == (op == Op::IsEmpty));
    case Op::Includes:
    case Op::Excludes:
      return Value::boolean(index().contains(other) == (op == Op::Includes));
    case Op::Count:
      return primitive::integerOf(index().count(other));
    case Op::First:
    case Op::Last:
      return at(primitive::integerOf(op == Op::First ? 1 : elements_.size()));
    case Op::At:
      return at(other);
    case Op::Equal:
    case Op::NotEqual:
      if (other.asCollection() == nullptr || other.asCollection()->elements.size() == elements_.size()) break;
      return Value::boolean(op == Op::NotEqual);
    default:
      break;
  }
  return std::nullopt;
}

Value CollectionDraft::finish() const {
  return Value::collection(kind_, {elements_.begin(), elements_.end()});
}

void Accumulator::assign(Value value) {
  value_ = std::move(value);
  edits_ = 0;
  // A draft costs several copies to make, so each that ends early makes the next wait longer.
  constexpr std::size_t longestWait = 64;
  if (isDraft()) editsBeforeDraft_ = std::min(2 * editsBeforeDraft_, longestWait);
  draft_.emplace<std::monostate>();
}

bool Accumulator::edit(Op op, std::size_t side, const Value& other) {
  if (!isDraft() && ++edits_ > editsBeforeDraft_) {
    if (value_.asString() != nullptr) draft_.emplace<StringDraft>(*value_.asString());
    if (value_.asCollection() != nullptr) draft_.emplace<CollectionDraft>(*value_.asCollection(), dialect_);
  }
  return std::visit(
      Overloaded{[](std::monostate) { return false; }, [&](auto& draft) { return draft.edit(op, side, other); }},
      draft_);
}

std::optional<Value> Accumulator::query(Op op, const Value& other) {
  if (isDraft() && !other.isInvalid() && (op == Op::IsDefined || op == Op::IsUndefined || op == Op::IsInvalid))
    return Value::boolean(op == Op::IsDefined);
  return std::visit(Overloaded{[](std::monostate) { return std::optional<Value>(); },
                               [&](auto& draft) { return draft.query(op, other); }},
                    draft_);
}

const Value& Accumulator::value() {
  std::visit(Overloaded{[](std::monostate) {}, [&](const auto& draft) { assign(draft.finish()); }}, draft_);
  return value_;
}

}  // namespace specimen
