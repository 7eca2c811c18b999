#pragma once

#include <functional>
#include <memory>

#include "ground/values/sym.hpp"

namespace specimen {

/// What the proof cannot express. The nearest expression that it can, takes any value.
struct Inexpressible {};

/// The elements of a collection of any size, in no order. They are no collections themselves.
struct Elements {
  using Predicate = std::function<Lit(const Sym&)>;
  using Weight = std::function<TermId(const Sym&)>;

  std::function<Lit(const Predicate&)> some;
  /// Over the elements with their repeats. Empty if those are not known.
  std::function<TermId(const Weight&)> sum;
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

TermId addTerms(Circuit& circuit, TermId left, TermId right);

Elements listed(Circuit& circuit, std::vector<Guarded<Sym>> items);
Elements filtered(Circuit& circuit, const Elements& source, const Elements::Predicate& keeps);
/// With the repeats of all.
Elements joined(Circuit& circuit, const std::vector<Guarded<Elements>>& parts);
Elements flatMapped(const Elements& source, const std::function<Elements(const Sym&)>& ofElement, bool knowsRepeats);

/// The branch whose guard holds, or else `otherwise`.
Operand mergeOperands(Circuit& circuit, const std::vector<Guarded<Operand>>& branches, const Sym& otherwise);

}  // namespace specimen
