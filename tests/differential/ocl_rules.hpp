#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/dialect.hpp"

namespace specimen {

/// One way to write an expression of a type.
///
/// In both texts, #T and #U stand for any type, #S for any but a collection, #N and #M for number types, #C for a
/// class, #K and #L for kinds of collection, #O for an ordered kind and #D for an unordered one.
/// In the pattern, `Type` is an operand. `Type;A;B` is one that may read the new variables $1 : A and $2 : B.
struct OclRule {
  std::string type;
  std::string pattern;
  std::optional<Dialect> only;  ///< Set if the other dialect refuses it, or gives it another type.
};

/// Literals and constructors. Their operands have smaller types.
std::span<const OclRule> leafRules();
/// The standard library and the iterators.
std::span<const OclRule> libraryRules();
/// What only OMG's dialect has.
std::span<const OclRule> omgRules();
/// Irrational numbers and long ranges, which are cheap to ground but may take a solver long.
std::span<const OclRule> costlyRules();
/// Invariants of the forms that counting and witness seeding look for.
std::span<const OclRule> invariantRules();

}  // namespace specimen
