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
  [[no_unique_address]] Number number;  ///< Its padding takes the flag.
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
  /// Those from `String` on share what they hold.
  enum class Kind : std::uint8_t {
    Null,
    Invalid,
    Unlimited,
    False,
    True,
    Enum,
    Numeric,
    String,
    Object,
    Collection,
    Tuple
  };
  using Data = std::variant<Null, Invalid, Unlimited, bool, Numeric, Text, EnumLiteral, ObjectRef,
                            std::shared_ptr<const Collection>, std::shared_ptr<const Tuple>>;

  Value() : Value(Kind::Null) {}
  explicit Value(Invalid /*tag*/) : Value(Kind::Invalid) {}
  explicit Value(Unlimited /*tag*/) : Value(Kind::Unlimited) {}
  explicit Value(EnumLiteral literal) : literal_(literal), kind_(Kind::Enum) {}
  explicit Value(Numeric numeric) : numeric_(std::move(numeric)), kind_(Kind::Numeric) {}
  /// Null if `object` is.
  explicit Value(ObjectRef object) : Value() {
    if (!object) return;
    std::construct_at(&shared_, std::move(object));
    kind_ = Kind::Object;
  }

  Value(const Value& other) : kind_(other.kind_) { constructFrom(other); }
  Value(Value&& other) noexcept : kind_(other.kind_) { constructFrom(std::move(other)); }
  /// By value, since the other may be a part of this one.
  Value& operator=(Value other) noexcept {
    destroy();
    kind_ = other.kind_;
    constructFrom(std::move(other));
    return *this;
  }
  ~Value() { destroy(); }

  static Value invalid() { return Value(Invalid{}); }
  /// What an operation gives that has no result, such as a navigation from null.
  static Value failure(Dialect dialect) { return dialect == Dialect::Omg ? invalid() : Value(); }
  static Value boolean(bool truth) { return Value(truth ? Kind::True : Kind::False); }
  static Value integer(Number number) { return Value(Numeric{std::move(number), false}); }
  static Value real(Number number) { return Value(Numeric{std::move(number), true}); }
  static Value string(std::string text);
  /// Sorts a Set or Bag, and keeps only the first of equal elements of a Set or OrderedSet.
  static Value collection(CollectionKind kind, std::vector<Value> elements);
  static Value tuple(Tuple tuple);

  Kind kind() const { return kind_; }
  /// A copy of what it holds, for `std::visit`.
  Data data() const;
  bool isNull() const { return kind_ == Kind::Null; }
  bool isInvalid() const { return kind_ == Kind::Invalid; }
  bool isUndefined() const { return isNull() || isInvalid(); }
  bool isTrue() const { return kind_ == Kind::True; }
  bool isFalse() const { return kind_ == Kind::False; }

  // Each gives nullptr for a value of another kind.
  const bool* asBoolean() const {
    static constexpr bool yes = true;
    static constexpr bool no = false;
    if (isTrue()) return &yes;
    return isFalse() ? &no : nullptr;
  }
  const Numeric* asNumeric() const { return kind_ == Kind::Numeric ? &numeric_ : nullptr; }
  const EnumLiteral* asEnum() const { return kind_ == Kind::Enum ? &literal_ : nullptr; }
  const std::string* asString() const { return shared<std::string>(Kind::String); }
  const Identity* asObject() const { return shared<Identity>(Kind::Object); }
  const Collection* asCollection() const { return shared<Collection>(Kind::Collection); }
  const Tuple* asTuple() const { return shared<Tuple>(Kind::Tuple); }

 private:
  using Shared = std::shared_ptr<const void>;

  explicit Value(Kind kind) : literal_(), kind_(kind) {}
  Value(Kind kind, Shared shared) : shared_(std::move(shared)), kind_(kind) {}

  bool isShared() const { return kind_ >= Kind::String; }

  template <class T>
  const T* shared(Kind kind) const {
    return kind_ == kind ? static_cast<const T*>(shared_.get()) : nullptr;
  }

  /// Of another of the same kind.
  template <class Other>
  void constructFrom(Other&& other) {
    if (isShared()) {
      std::construct_at(&shared_, std::forward<Other>(other).shared_);
    } else if (kind_ == Kind::Numeric) {
      std::construct_at(&numeric_, std::forward<Other>(other).numeric_);
    } else {
      std::construct_at(&literal_, other.literal_);
    }
  }

  void destroy() {
    if (isShared() || (kind_ == Kind::Numeric && numeric_.number.isBig())) release();
  }
  /// Out of line, so that `destroy` is short enough to be inlined.
  void release();

  // A std::variant would do, but it is several times slower to copy and destroy, which is most of what evaluation does.
  union {
    EnumLiteral literal_;  ///< Also for the kinds that hold nothing.
    Numeric numeric_;
    Shared shared_;
  };
  Kind kind_;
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
