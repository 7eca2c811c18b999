#pragma once

#include <functional>
#include <vector>

#include "ground/space/requirement.hpp"
#include "logic/term.hpp"

namespace specimen {

/// A set of values: the union of all its members.
struct Domain {
  /// `min`, and each step from it up to `max`.
  struct Range {
    Number min;
    Number max;
    Number step = 1;
    bool isReal = false;

    Number count() const { return ((max - min) / step).floor() + 1; }
    Value at(const Number& index) const { return Value(Numeric{min + index * step, isReal}); }
  };
  /// Endlessly many numbers or strings, which are left to the solver's theories.
  struct Open {
    Sort sort = Sort::String;
    std::optional<Number> min;
    std::optional<Number> max;
    std::optional<Number> step;
    Number origin;        ///< Of the steps.
    std::string stem;     ///< Of the strings that are made up for it.
    bool isDate = false;  ///< Then its strings are the texts of instants, `step` milliseconds apart.

    /// What the n-th unknown takes if nothing speaks against it.
    Value plainValue(std::int64_t number) const;
    bool contains(const Value& value) const;
  };
  struct Collections;
  struct Tuples;

  std::vector<Value> values;  ///< All different, the plainest first.
  std::vector<Range> ranges;
  std::vector<Open> open;
  std::vector<ClassId> objectsOf;  ///< Exact classes.
  std::vector<Collections> collections;
  std::vector<Tuples> tuples;

  /// Whether the bounds allow more than this: longer collections, or values that cannot be listed.
  bool isPartial = false;

  /// Whether it has endlessly many numbers or strings, at any depth.
  bool isOpen() const;
  /// Whether it has nothing but objects and finitely many single values, as the qualifier of a candidate link must.
  bool isListable() const { return open.empty() && collections.empty() && tuples.empty(); }
  void add(const Value& value);
  /// Leaves sizes aside, which are requirements of their own.
  bool contains(const Value& value) const;
};

struct Domain::Collections {
  CollectionKind kind = CollectionKind::Set;
  std::int64_t maxSize = 0;
  Domain element;
  bool sizeIsGuess = false;  ///< Then it grows with the unrolling.
};

struct Domain::Tuples {
  Tuple form;
  std::vector<Domain> parts;
};

using IsDropped = std::function<bool(const Requirement&)>;

inline bool noneIsDropped(const Requirement& /*requirement*/) {
  return false;
}

/// The defined values that the bounds allow an attribute, but for those that are dropped.
Domain domainOf(const Demands& demands, AttributeId attribute, const IsDropped& isDropped = noneIsDropped);
/// The same for a qualifier of this type.
Domain domainOf(const Demands& demands, const Type& type, const IsDropped& isDropped = noneIsDropped);
/// What one bound alone allows an attribute. Empty if the bound has no say in it.
std::optional<Domain> domainUnder(const Demands& demands, AttributeId attribute, const Requirement& requirement);

/// A finite part of a domain, as a guess: `count` made-up strings, and the values that the problem mentions with the
/// numbers around them.
Domain finitePartOf(const Demands& demands, Domain domain, std::size_t count, std::span<const Term> terms = {});

/// The defined values of Boolean or of an enumeration; none for any other type.
std::vector<Value> literalValues(const Model& model, const Type& type);

/// The values of a range that a reader expects first: 1, 2, 3 rather than -10, -9, -8.
Value plainValue(const Domain::Range& range, std::int64_t place);

}  // namespace specimen
