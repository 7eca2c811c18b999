#pragma once

#include <concepts>
#include <functional>
#include <memory>

#include "base/vectors.hpp"
#include "ground/values/sym.hpp"

namespace specimen {

/// What the proof cannot express. The nearest expression that it can, takes any value.
struct Inexpressible {};

/// A function that is copied in constant time. Those of nested collections capture each other, so deep copies would
/// take exponential room.
template <class Result, class Argument>
class SharedFunction {
 public:
  SharedFunction() = default;
  template <std::invocable<const Argument&> Function>
    requires(!std::same_as<Function, SharedFunction>)
  SharedFunction(Function function) : function_(std::make_shared<const Plain>(std::move(function))) {}

  Result operator()(const Argument& argument) const { return (*function_)(argument); }
  explicit operator bool() const { return function_ != nullptr; }

 private:
  using Plain = std::function<Result(const Argument&)>;
  std::shared_ptr<const Plain> function_;
};

inline Lit anyElement(const Sym& /*element*/) {
  return always;
}

/// The elements of a collection of any size, in no order. They are no collections themselves.
struct Elements {
  using Predicate = SharedFunction<Lit, Sym>;
  using Weight = SharedFunction<TermId, Sym>;

  SharedFunction<Lit, Predicate> some;
  /// Over the elements with their repeats. Empty if those are not known.
  SharedFunction<TermId, Weight> sum;
  /// Whether a value is among them, if that can be told without a quantifier.
  Predicate has;
};

/// A value in a proof.
struct Operand {
  /// Of a collection: true where it is defined, and else null or invalid.
  Sym value;
  std::shared_ptr<const Elements> elements;  ///< Of a collection. They mean nothing where it is undefined.

  static Operand of(Elements all) {
    return {Sym(Value::boolean(true)), std::make_shared<const Elements>(std::move(all))};
  }
};

Elements listed(Circuit& circuit, std::vector<Guarded<Sym>> items);
Elements filtered(Circuit& circuit, const Elements& source, const Elements::Predicate& keeps);
/// With the repeats of all.
Elements joined(Circuit& circuit, const std::vector<Guarded<Elements>>& parts);
Elements flatMapped(const Elements& source, const SharedFunction<Elements, Sym>& ofElement);

/// The branch whose guard holds, or else `otherwise`.
Operand mergeOperands(Circuit& circuit, const std::vector<Guarded<Operand>>& branches, const Sym& otherwise);

}  // namespace specimen
