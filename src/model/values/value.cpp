#include "model/values/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <span>
#include <unordered_set>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "model/model.hpp"

namespace specimen {
namespace {

/// Java orders text by UTF-16 code units. UTF-8 differs only in putting U+E000..U+FFFF before the supplementary planes.
unsigned char rankOfByte(unsigned char byte) {
  if (byte < 0xEE) return byte;
  return static_cast<unsigned char>(byte <= 0xEF ? byte + 0x10 : byte - 2);
}

std::weak_ordering compareText(std::string_view left, std::string_view right) {
  // Names tend to begin alike.
  constexpr std::size_t word = sizeof(std::uint64_t);
  while (std::min(left.size(), right.size()) >= word && std::memcmp(left.data(), right.data(), word) == 0) {
    left.remove_prefix(word);
    right.remove_prefix(word);
  }
  const auto [mine, theirs] = std::ranges::mismatch(left, right);
  if (mine == left.end() || theirs == right.end()) return left.size() <=> right.size();
  return rankOfByte(*mine) <=> rankOfByte(*theirs);
}

/// USE orders values of different types by their printed text, which is no total order. These ranks agree with it
/// where enumerations are capitalised and objects are not.
int rankOf(const Value& value) {
  // Null, Invalid, Unlimited, false, true, enum, number, String, object, collection, tuple.
  static constexpr std::array ranks{0, 1, 4, 8, 8, 5, 3, 2, 8, 6, 7};
  static_assert(ranks.size() == static_cast<std::size_t>(Value::Kind::Tuple) + 1);
  return ranks[static_cast<std::size_t>(value.kind())];
}

/// Of Booleans and objects, which go by name.
std::weak_ordering compareNamed(const Value& left, const Value& right) {
  const Identity* mine = left.asObject();
  const Identity* theirs = right.asObject();
  if (mine != nullptr && theirs != nullptr) {
    if (mine->id == theirs->id) return std::weak_ordering::equivalent;
    const auto byName = compareText(mine->name, theirs->name);
    return byName != 0 ? byName : mine->id <=> theirs->id;
  }
  if (mine == nullptr && theirs == nullptr) return left.isTrue() <=> right.isTrue();
  const auto byName = compareText(toString(left), toString(right));
  return byName != 0 ? byName : (mine != nullptr) <=> (theirs != nullptr);
}

std::weak_ordering compareLiterals(const EnumLiteral& left, const EnumLiteral& right) {
  const auto byName = compareText(left.type->literals[left.index], right.type->literals[right.index]);
  return byName != 0 ? byName : compareText(left.type->name, right.type->name);
}

std::weak_ordering compareCollections(const Collection& left, const Collection& right) {
  static constexpr std::array ranks{0, 2, 1, 3};  // Set, Bag, Sequence, OrderedSet.
  if (&left == &right) return std::weak_ordering::equivalent;
  if (left.kind != right.kind) {
    return ranks.at(static_cast<std::size_t>(left.kind)) <=> ranks.at(static_cast<std::size_t>(right.kind));
  }
  if (left.elements.size() != right.elements.size()) return left.elements.size() <=> right.elements.size();
  return left.elements <=> right.elements;
}

std::vector<std::size_t> inNameOrder(const Tuple& tuple) {
  std::vector<std::size_t> order(tuple.names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t part) -> const std::string& { return tuple.names[part]; });
  return order;
}

std::weak_ordering compareTuples(const Tuple& left, const Tuple& right) {
  if (left.dataTypeName != right.dataTypeName) return compareText(left.dataTypeName, right.dataTypeName);
  if (left.parts.size() != right.parts.size()) return left.parts.size() <=> right.parts.size();
  if (left.isLink() || (left.names == right.names && std::ranges::is_sorted(left.names)))
    return left.parts <=> right.parts;
  const auto mine = inNameOrder(left);
  const auto theirs = inNameOrder(right);
  for (std::size_t i = 0; i < mine.size(); ++i) {
    if (const auto order = left.names[mine[i]] <=> right.names[theirs[i]]; order != 0) return order;
  }
  for (std::size_t i = 0; i < mine.size(); ++i) {
    if (const auto order = left.parts[mine[i]] <=> right.parts[theirs[i]]; order != 0) return order;
  }
  return std::weak_ordering::equivalent;
}

/// Sorts by a copy of the start of each name, so that hardly any comparison has to fetch the objects.
void sortObjects(std::span<Value> objects) {
  struct Keyed {
    std::array<std::uint64_t, 2> start{};
    std::size_t position = 0;
  };
  std::vector<Keyed> keyed(objects.size());
  for (std::size_t position = 0; position < objects.size(); ++position) {
    const std::string& name = objects[position].asObject()->name;
    Keyed& key = keyed[position];
    key.position = position;
    for (std::size_t i = 0; i < std::min(name.size(), sizeof(key.start)); ++i)
      key.start[i / 8] |= std::uint64_t{rankOfByte(name[i])} << (56 - 8 * (i % 8));
  }
  std::stable_sort(keyed.begin(), keyed.end(), [&](const Keyed& left, const Keyed& right) {
    if (left.start[0] != right.start[0]) return left.start[0] < right.start[0];
    if (left.start[1] != right.start[1]) return left.start[1] < right.start[1];
    return objects[left.position] < objects[right.position];
  });
  std::vector<Value> sorted;
  sorted.reserve(objects.size());
  for (const Keyed& key : keyed) sorted.push_back(std::move(objects[key.position]));
  std::ranges::move(sorted, objects.begin());
}

/// Most collections come from sorted ones with something added at the end, so only the rest is sorted.
void sortStably(std::vector<Value>& elements) {
  const auto rest = std::is_sorted_until(elements.begin(), elements.end());
  if (rest == elements.end()) return;
  if (!std::is_sorted(rest, elements.end())) {
    const bool areObjects = std::ranges::all_of(rest, elements.end(), &Value::asObject);
    areObjects ? sortObjects({rest, elements.end()}) : std::stable_sort(rest, elements.end());
  }
  std::inplace_merge(elements.begin(), rest, elements.end());
}

void keepFirstOfEach(std::vector<Value>& elements) {
  if (elements.size() < 2) return;
  std::unordered_set<Value, ValueHash> seen(elements.size());
  std::erase_if(elements, [&](const Value& element) { return !seen.insert(element).second; });
}

const Extent* extentOf(const Value& value) {
  if (const auto* collection = value.asCollection()) return &collection->extent;
  return value.asTuple() != nullptr ? &value.asTuple()->extent : nullptr;
}

/// The least type that the value has.
Type typeOf(const Model& model, const Value& value) {
  if (const auto* object = value.asObject()) return Type::of(object->cls);
  if (const auto* numeric = value.asNumeric()) return Type::of(numeric->isReal ? TypeKind::Real : TypeKind::Integer);
  if (const auto* literal = value.asEnum()) return Type::of(literal->type->id);
  if (value.asBoolean() != nullptr) return Type::of(TypeKind::Boolean);
  if (value.asString() != nullptr) return Type::of(TypeKind::String);
  if (const auto* collection = value.asCollection()) {
    Type common;
    for (const Value& element : collection->elements) {
      common = commonSupertype(model, common, typeOf(model, element)).value_or(Type::of(TypeKind::Any));
    }
    return Type::of(collection->kind, std::move(common));
  }
  if (const auto* tuple = value.asTuple()) {
    if (tuple->dataType) return Type::of(*tuple->dataType);
    if (tuple->isLink()) return linkType(model, model.findAssociation(tuple->dataTypeName).value());
    Type type{.kind = TypeKind::Tuple, .names = tuple->names};
    for (const Value& part : tuple->parts) type.parts.push_back(typeOf(model, part));
    return type;
  }
  return Type::of(value.kind() == Value::Kind::Unlimited ? TypeKind::UnlimitedNatural : TypeKind::Void);
}

}  // namespace

void Extent::add(const Value& value) {
  bytes += footprint(value);
  const Extent* inner = extentOf(value);
  depth = std::max(depth, inner != nullptr ? inner->depth + 1 : 1);
  if (bytes > limits::valueBytes) {
    throw LimitReached(fmt::format("a value takes more than {} MiB", limits::valueBytes >> 20U));
  }
  if (depth > limits::nesting) throw LimitReached(fmt::format("a value is nested more than {} deep", limits::nesting));
}

const Value* Tuple::find(std::string_view name) const {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? nullptr : &parts[found - names.begin()];
}

Value Value::string(std::string text) {
  requireStringSize(text.size());
  // `characters()` makes many of these. They last as long as the program, and so have no owners to count.
  constexpr std::size_t asciiCharacters = 128;
  static const auto* const characters = [] {
    auto* all = new std::array<std::string, asciiCharacters>;
    for (std::size_t code = 0; code < asciiCharacters; ++code) (*all)[code].assign(1, static_cast<char>(code));
    return all;
  }();
  if (text.size() == 1 && static_cast<unsigned char>(text[0]) < asciiCharacters)
    return {Kind::String, Shared(Shared(), &(*characters)[static_cast<unsigned char>(text[0])])};
  return {Kind::String, std::make_shared<const std::string>(std::move(text))};
}

Value Value::collection(CollectionKind kind, std::vector<Value> elements) {
  if (!isOrdered(kind)) sortStably(elements);
  if (kind == CollectionKind::Set) elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
  if (kind == CollectionKind::OrderedSet) keepFirstOfEach(elements);
  requireCollectionSize(elements.size());
  Extent extent{sizeof(Collection), 1};
  for (const Value& element : elements) extent.add(element);
  return {Kind::Collection, std::make_shared<const Collection>(Collection{kind, std::move(elements), extent})};
}

Value Value::tuple(Tuple tuple) {
  tuple.extent = {sizeof(Tuple), 1};
  for (const std::string& name : tuple.names) tuple.extent.bytes += sizeof(std::string) + name.size();
  for (const Value& part : tuple.parts) tuple.extent.add(part);
  return {Kind::Tuple, std::make_shared<const Tuple>(std::move(tuple))};
}

void Value::release() {
  isShared() ? std::destroy_at(&shared_) : std::destroy_at(&numeric_);
}

Value::Data Value::data() const {
  switch (kind_) {
    case Kind::Null:
      return Null{};
    case Kind::Invalid:
      return Invalid{};
    case Kind::Unlimited:
      return Unlimited{};
    case Kind::False:
    case Kind::True:
      return isTrue();
    case Kind::Enum:
      return literal_;
    case Kind::Numeric:
      return numeric_;
    case Kind::String:
      return std::static_pointer_cast<const std::string>(shared_);
    case Kind::Object:
      return std::static_pointer_cast<const Identity>(shared_);
    case Kind::Collection:
      return std::static_pointer_cast<const Collection>(shared_);
    case Kind::Tuple:
      break;
  }
  return std::static_pointer_cast<const Tuple>(shared_);
}

bool operator==(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) return false;
  if (const auto* object = left.asObject()) return object->id == right.asObject()->id;
  if (const auto* text = left.asString()) return *text == *right.asString();
  if (const auto* numeric = left.asNumeric()) return numeric->number == right.asNumeric()->number;
  if (const auto* mine = left.asEnum(); mine != nullptr && mine->type == right.asEnum()->type)
    return mine->index == right.asEnum()->index;
  return (left <=> right) == 0;
}

std::weak_ordering operator<=>(const Value& left, const Value& right) {
  if (const auto byRank = rankOf(left) <=> rankOf(right); byRank != 0) return byRank;
  if (left.asObject() != nullptr || left.asBoolean() != nullptr) return compareNamed(left, right);
  if (const auto* numeric = left.asNumeric()) return numeric->number <=> right.asNumeric()->number;
  if (const auto* text = left.asString()) return compareText(*text, *right.asString());
  if (const auto* literal = left.asEnum()) return compareLiterals(*literal, *right.asEnum());
  if (const auto* collection = left.asCollection()) return compareCollections(*collection, *right.asCollection());
  if (const auto* tuple = left.asTuple()) return compareTuples(*tuple, *right.asTuple());
  return std::weak_ordering::equivalent;
}

bool identical(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) return false;
  if (const auto* mine = left.asCollection()) {
    const Collection* theirs = right.asCollection();
    return mine == theirs ||
           (mine->kind == theirs->kind && std::ranges::equal(mine->elements, theirs->elements, identical));
  }
  if (const auto* mine = left.asTuple()) {
    const Tuple* theirs = right.asTuple();
    return mine->dataTypeName == theirs->dataTypeName && mine->names == theirs->names &&
           std::ranges::equal(mine->parts, theirs->parts, identical);
  }
  return left == right && (left.asNumeric() == nullptr || left.asNumeric()->isReal == right.asNumeric()->isReal);
}

std::size_t ValueHash::operator()(const Value& value) const {
  auto hash = static_cast<std::size_t>(value.kind());
  if (const auto* object = value.asObject()) return mixHash(hash, object->id.index);
  if (const auto* numeric = value.asNumeric()) return numeric->number.hash();
  if (const auto* text = value.asString()) return std::hash<std::string>()(*text);
  if (const auto* literal = value.asEnum()) return mixHash(mixHash(hash, literal->type->id.index), literal->index);
  if (const auto* collection = value.asCollection()) {
    for (const Value& element : collection->elements) hash = mixHash(hash, (*this)(element));
  } else if (const auto* tuple = value.asTuple()) {
    for (std::size_t i = 0; i < tuple->parts.size(); ++i) {
      hash += mixHash(std::hash<std::string>()(tuple->names[i]), (*this)(tuple->parts[i]));
    }
  }
  return mixHash(hash, 0);
}

std::size_t footprint(const Value& value) {
  if (const auto* numeric = value.asNumeric()) return sizeof(Value) + numeric->number.footprint();
  if (const auto* text = value.asString()) return sizeof(Value) + sizeof(std::string) + text->size();
  const Extent* extent = extentOf(value);
  return sizeof(Value) + (extent != nullptr ? extent->bytes : 0);
}

void requireCollectionSize(std::size_t size) {
  if (size > limits::collectionSize) {
    throw LimitReached(fmt::format("a collection has more than {} elements", limits::collectionSize));
  }
}

void requireStringSize(std::size_t bytes) {
  if (bytes > limits::stringBytes) {
    throw LimitReached(fmt::format("a string is longer than {} MiB", limits::stringBytes >> 20U));
  }
}

void appendObjects(const Value& value, std::vector<ObjectId>& objects) {
  if (const auto* object = value.asObject()) {
    objects.push_back(object->id);
  } else if (const auto* collection = value.asCollection()) {
    for (const Value& element : collection->elements) appendObjects(element, objects);
  } else if (const auto* tuple = value.asTuple()) {
    for (const Value& part : tuple->parts) appendObjects(part, objects);
  }
}

bool hasType(const Model& model, const Value& value, const Type& type, bool exactly) {
  if (const auto* object = value.asObject(); object != nullptr && type.is(TypeKind::Class))
    return exactly ? object->cls == type.classId() : model.isKindOf(object->cls, type.classId());
  if (exactly) return typeOf(model, value) == type;
  // Under multiple inheritance, the elements may have several common supertypes.
  if (const auto* collection = value.asCollection(); collection != nullptr && type.is(TypeKind::Collection)) {
    return (type.collection == CollectionKind::Collection || type.collection == collection->kind) &&
           std::ranges::all_of(collection->elements,
                               [&](const Value& element) { return hasType(model, element, type.element(), false); });
  }
  return conforms(model, typeOf(model, value), type);
}

}  // namespace specimen
