#pragma once

#include <z3++.h>

#include <optional>
#include <span>

#include "logic/term.hpp"

/// Numbers and linear arithmetic in Z3's terms.
namespace specimen {

z3::expr freshConstant(const z3::sort& sort);
z3::sort numberSort(z3::context& context, Sort sort);
z3::expr numeral(z3::context& context, const Number& number, Sort sort);
/// An Integer as a Real if that is the sort.
z3::expr widened(const z3::expr& number, Sort sort);
/// Nothing for an irrational number.
std::optional<Number> numberIn(const z3::model& model, const z3::expr& number);

/// An application to numbers, unless it is not linear.
std::optional<z3::expr> linearForm(const Terms& terms, const TermNode& node, std::span<const z3::expr> operands);
/// What linear arithmetic can say of `product = left * right`.
z3::expr productAxioms(const z3::expr& product, const z3::expr& left, const z3::expr& right);
/// The tangent plane of that product where the factors are `a` and `b`, which bounds it in each quadrant around them.
z3::expr tangentLemma(const z3::expr& product, const z3::expr& left, const z3::expr& right, const Number& a,
                      const Number& b);

}  // namespace specimen
