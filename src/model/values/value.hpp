#pragma once

#include <compare>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/source.hpp"
#include "model/type.hpp"
#include "model/values/number.hpp"

namespace specimen {

class Value;

struct Enumeration {
  EnumId id;
  std::string name;
  Span span;
  std::vector<std::string> literals;
};

struct XmiOrigin;

/// What never changes about an object. Values carry it, so that they compare and print without an object model.
struct Identity {
  ObjectId id;
  ClassId cls;
  std::string name;
  std::shared_ptr<const XmiOrigin> xmi;  ///< Set if it was read from XMI.
};

struct Null {};
/// OMG OCL's error value. It never arises in USE's dialect, and no collection, tuple or attribute holds it.
struct Invalid {};
/// The literal `*`.
struct Unlimited {};

/// An Integer or a Real. `2 = 2.0`, but they print and convert differently.
struct Numeric {
  Number number;
  bool isReal = false;
};

struct EnumLiteral {
  const Enumeration* type = nullptr;
  std::uint32_t index = 0;
};

using Text = std::shared_ptr<const std::string>;
using ObjectRef = std::shared_ptr<const Identity>;

/// What a collection or tuple holds at all depths, if nothing were shared. Value's factories fill it in.
struct Extent {
  std::size_t bytes = 0;
  std::size_t depth = 0;

  /// Counts one more element or part. Throws LimitReached past limits::valueBytes or limits::nesting.
  void add(const Value& value);
};

/// Sets and Bags hold their elements in the order of `<=>`, which is the order in which they print.
struct Collection {
  CollectionKind kind = CollectionKind::Set;
  std::vector<Value> elements;
  Extent extent;
};

/// A tuple, or with `dataType` a value of a data type. Parts are in written order; a data type's are sorted by name.
struct Tuple {
  std::vector<std::string> names;
  std::vector<Value> parts;
  std::optional<ClassId> dataType;
  std::string dataTypeName;
  Extent extent;

  /// A link has the name of its association as `dataTypeName`, and a part for each end.
  bool isLink() const { return !dataType && !dataTypeName.empty(); }
  /// Nullptr if there is no such part.
  const Value* find(std::string_view name) const;
};

/// An immutable OCL value that is cheap to copy. The default is null. The factories throw LimitReached.
class Value {
 public:
  using Data = std::variant<Null, Invalid, Unlimited, bool, Numeric, Text, EnumLiteral, ObjectRef,
                            std::shared_ptr<const Collection>, std::shared_ptr<const Tuple>>;

  Value() = default;
  explicit Value(Data data) : data_(std::move(data)) {}

  static Value invalid() { return Value(Invalid{}); }
  /// What an operation gives that has no result, such as a navigation from null.
  static Value failure(Dialect dialect) { return dialect == Dialect::Omg ? invalid() : Value(); }
  static Value boolean(bool truth) { return Value(truth); }
  static Value integer(Number number) { return Value(Numeric{std::move(number), false}); }
  static Value real(Number number) { return Value(Numeric{std::move(number), true}); }
  static Value string(std::string text);
  /// Sorts a Set or Bag, and keeps only the first of equal elements of a Set or OrderedSet.
  static Value collection(CollectionKind kind, std::vector<Value> elements);
  static Value tuple(Tuple tuple);

  const Data& data() const { return data_; }
  bool isNull() const { return std::holds_alternative<Null>(data_); }
  bool isInvalid() const { return std::holds_alternative<Invalid>(data_); }
  bool isUndefined() const { return isNull() || isInvalid(); }
  bool isTrue() const { return asBoolean() != nullptr && *asBoolean(); }
  bool isFalse() const { return asBoolean() != nullptr && !*asBoolean(); }

  // Each gives nullptr for a value of another kind.
  const bool* asBoolean() const { return std::get_if<bool>(&data_); }
  const Numeric* asNumeric() const { return std::get_if<Numeric>(&data_); }
  const EnumLiteral* asEnum() const { return std::get_if<EnumLiteral>(&data_); }
  const std::string* asString() const { return shared<std::string>(); }
  const Identity* asObject() const { return shared<Identity>(); }
  const Collection* asCollection() const { return shared<Collection>(); }
  const Tuple* asTuple() const { return shared<Tuple>(); }

 private:
  template <class T>
  const T* shared() const {
    const auto* pointer = std::get_if<std::shared_ptr<const T>>(&data_);
    return pointer != nullptr ? pointer->get() : nullptr;
  }

  Data data_;
};

/// OCL's `=`: null equals null, `2 = 2.0`, objects are equal by id, and the order of tuple parts does not count.
/// Unlike in OCL, invalid equals invalid.
bool operator==(const Value& left, const Value& right);
/// The order in which USE prints a Set: total, and equivalent exactly where `==` holds.
std::weak_ordering operator<=>(const Value& left, const Value& right);
/// Equal, and no expression can tell them apart: 2 is not identical to 2.0.
bool identical(const Value& left, const Value& right);

/// Agrees with `==`.
struct ValueHash {
  std::size_t operator()(const Value& value) const;
};

/// The bytes that the value would take if it shared nothing.
std::size_t footprint(const Value& value);

/// Throws LimitReached if a collection may not have so many elements.
void requireCollectionSize(std::size_t size);
/// The same for the bytes of a string.
void requireStringSize(std::size_t bytes);

/// Adds the objects that the value is or holds at any depth, in order and with repeats.
void appendObjects(const Value& value, std::vector<ObjectId>& objects);

/// As USE prints it.
std::string toString(const Value& value);

/// Whether the value is one of `type` (oclIsKindOf) or, if `exactly`, has that very type (oclIsTypeOf).
bool hasType(const Model& model, const Value& value, const Type& type, bool exactly);

}  // namespace specimen
