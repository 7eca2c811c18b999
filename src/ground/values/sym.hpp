#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "base/vectors.hpp"
#include "logic/word.hpp"
#include "model/values/value.hpp"

namespace specimen {

struct Case;

/// A symbolic value: a sparse list of cases, of whose guards exactly one holds. No guard is constant false, and no two
/// cases could be one. Immutable and cheap to copy.
class Sym {
 public:
  Sym() : Sym(Value()) {}
  explicit Sym(Value constant);
  /// The cases must already be as described above; `merge` makes them so.
  explicit Sym(std::vector<Case> cases);

  std::span<const Case> cases() const;
  /// nullptr unless the value is the same in every object model.
  const Value* constant() const;
  /// Whether every case is a concrete value.
  bool isChoice() const;
  /// Equal for copies of one Sym.
  const void* address() const { return cases_.get(); }

 private:
  std::shared_ptr<const std::vector<Case>> cases_;
};

/// A number with too many candidates to list. The denominator is positive, and 1 for an Integer.
struct Quantity {
  Word numerator;
  Word denominator = Word::of(1);
  bool isReal = false;
};

/// An Integer that counts literals. Comparing it is a cardinality constraint; only arithmetic turns it into bits.
struct Tally {
  std::vector<Lit> counted;
};

/// A number or a string that the solver's theories work out.
struct TheoryValue {
  TermId term;
  Sort sort = Sort::Integer;
};

/// An element that is in its collection where the guard holds. Guards are independent, which keeps Bags exact.
struct Item {
  Lit guard;
  Sym value;
  /// Items are ordered by their keys, compared in turn as a Set prints them, and then by their place in the list.
  /// So an order that is open costs nothing until an expression looks at it.
  std::vector<Sym> keys;
};

/// A collection. In a Set or OrderedSet, the items that are present differ.
struct Group {
  CollectionKind kind = CollectionKind::Set;
  std::vector<Item> items;
};

/// A tuple, or a value of a data type. `form` has the names and no parts.
struct Record {
  Tuple form;
  std::vector<Sym> parts;
};

template <class T>
using Shared = std::shared_ptr<const T>;

struct Case {
  using Shape =
      std::variant<Value, Shared<Quantity>, Shared<Tally>, Shared<TheoryValue>, Shared<Group>, Shared<Record>>;

  Lit guard;
  Shape shape;

  const Value* value() const { return std::get_if<Value>(&shape); }
  template <class T>
  const T* as() const {
    const auto* pointer = std::get_if<Shared<T>>(&shape);
    return pointer != nullptr ? pointer->get() : nullptr;
  }
  const Identity* object() const { return value() != nullptr ? value()->asObject() : nullptr; }
  bool isNull() const { return value() != nullptr && value()->isNull(); }
  bool isInvalid() const { return value() != nullptr && value()->isInvalid(); }
  /// Of a number or a string.
  std::optional<Sort> sort() const;
  bool isNumber() const { return sort() == Sort::Integer || sort() == Sort::Real; }
  /// The collection in this case, concrete or not; nullptr if it is none.
  Shared<Group> group() const;
  /// The same for a tuple.
  Shared<Record> record() const;
};

inline std::span<const Case> Sym::cases() const {
  return *cases_;
}

template <class T>
struct Guarded {
  Lit guard;
  T value;
};

/// Of items, cases, links or anything else that has a guard.
template <class Range>
std::vector<Lit> guardsOf(const Range& guarded) {
  return mapped(guarded, [](const auto& each) { return each.guard; });
}

/// A Boolean. Where neither holds it is undefined.
struct Truth {
  Lit yes;
  Lit no;
  Lit invalid;  ///< Implies that neither holds.

  static Truth of(Lit holds) { return {holds, !holds}; }
};

// Each folds to a constant where it can.
Sym symOf(Quantity quantity);
Sym symOf(Tally tally);
Sym symOf(const Terms& terms, TermId term);
Sym symOf(Group group);
Sym symOf(Record record);
Sym symOf(Circuit& circuit, Truth truth);
/// The case's shape, unconditionally.
Sym symOf(const Case& oneCase);

Truth truthOf(const Sym& sym);
Lit isNull(const Sym& sym);
Lit isInvalid(const Sym& sym);

Value decode(const Sym& sym, const Assignment& assignment);

/// Agrees with `sameSym`.
std::size_t hashOf(const Sym& sym);
/// Copies of one Sym, or identical constants other than collections.
bool sameSym(const Sym& left, const Sym& right);

}  // namespace specimen
