#include "logic/theory/products.hpp"

#include "base/budgets.hpp"
#include "logic/theory/arithmetic.hpp"

namespace specimen {
namespace {

z3::expr like(const z3::expr& example, const Number& number) {
  return numeral(example.ctx(), number, example.is_int() ? Sort::Integer : Sort::Real);
}

/// Linear lemmas close in on a whole product's factors only one by one.
z3::expr factorisations(const Product& product, std::int64_t value) {
  z3::expr_vector ways(product.value.ctx());
  for (std::int64_t small = 1; small * small <= std::abs(value); ++small) {
    if (value % small != 0) continue;
    for (const std::int64_t factor : {small, value / small, -small, -value / small})
      ways.push_back(product.left == like(product.left, factor) &&
                     product.right == like(product.right, value / factor));
  }
  return z3::implies(product.value == like(product.value, value), z3::mk_or(ways));
}

}  // namespace

Number roundedTo(const Number& number, int places) {
  const Number scale = *Number(10).power(places);
  return (number * scale + Number(1) / 2).floor() / scale;
}

bool Product::refine(z3::solver& solver, const z3::model& model) {
  const auto ofLeft = numberIn(model, left);
  const auto ofRight = numberIn(model, right);
  const auto own = numberIn(model, value);
  if (!ofLeft || !ofRight || !own) return false;
  const auto keep = [&](const z3::expr& factor, const Number& kept, const z3::expr& other) {
    solver.add(z3::implies(factor == like(factor, kept), value == like(factor, kept) * other));
    solver.add(
        z3::implies(guesses.emplace_back(freshConstant(solver.ctx().bool_sort())), factor == like(factor, kept)));
  };
  if (guesses.empty()) {
    // Round factors keep the numbers short, and are what a person would choose.
    if (const Number round = roundedTo(*ofRight, 2); round != *ofRight) keep(right, round, left);
    keep(right, *ofRight, left);
    if (const Number round = roundedTo(*ofLeft, 2); round != *ofLeft) keep(left, round, right);
    keep(left, *ofLeft, right);
  }
  if (*own == *ofLeft * *ofRight) return false;
  solver.add(tangentLemma(value, left, right, *ofLeft, *ofRight));
  solver.add(tangentLemma(value, left, right, 0, *ofRight));
  solver.add(tangentLemma(value, left, right, *ofLeft, 0));
  if (value.is_int() && *own != 0 && own->abs() <= budgets::largestFactorised)
    solver.add(factorisations(*this, *own->toInt()));
  return true;
}

}  // namespace specimen
