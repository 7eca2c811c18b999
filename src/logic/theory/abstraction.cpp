#include "logic/theory/abstraction.hpp"

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "logic/theory/arithmetic.hpp"

namespace specimen {

Abstraction::Abstraction(const Circuit& circuit, z3::solver& solver, std::function<z3::expr(Lit)> conditionOf)
    : circuit_(circuit),
      solver_(solver),
      context_(solver.ctx()),
      conditionOf_(std::move(conditionOf)),
      strings_(context_.uninterpreted_sort("Text")),
      length_(context_.function("length", strings_, context_.int_sort())),
      place_(context_.function("place", strings_, context_.int_sort())) {}

z3::expr Abstraction::of(TermId term) {
  if (const auto known = images_.find(term.index); known != images_.end()) return known->second;
  return images_.emplace(term.index, translate(circuit_.terms()[term])).first->second;
}

Valuation Abstraction::valuesIn(const z3::model& model) const {
  Valuation values = circuit_.plainValues();
  for (const auto& [variable, number] : numbers_) {
    if (model.has_interp(number.decl())) values[variable] = Value(Numeric{*numberIn(model, number), number.is_real()});
  }
  return values;
}

void Abstraction::refineProducts(const z3::model& model) {
  for (auto& [product, whole, other, exactAt] : multiples_) {
    if (!model.has_interp(product.decl())) continue;
    const Number factor = *numberIn(model, whole);
    if (exactAt.insert(factor).second) solver_.add(tangentLemma(product, whole, other, factor, 0));
  }
}

z3::sort Abstraction::sortFor(Sort sort) const {
  if (sort == Sort::Boolean) return context_.bool_sort();
  return sort == Sort::String ? strings_ : numberSort(context_, sort);
}

z3::expr Abstraction::translate(const TermNode& node) {
  const std::vector<z3::expr> operands = mapped(node.operands, [&](TermId operand) { return of(operand); });
  if (node.kind == TermKind::Choice)
    return z3::ite(conditionOf_(node.condition), widened(operands[0], node.sort), widened(operands[1], node.sort));
  if (node.sort == Sort::String) return ofString(node, operands);
  if (node.isConstant()) return numeral(context_, node.constant.asNumeric()->number, node.sort);
  if (node.kind == TermKind::Variable)
    return numbers_.emplace_back(node.variable, freshConstant(sortFor(node.sort))).second;
  if (operands.front().is_arith()) return ofNumber(node, operands);
  if (node.is(Op::Equal)) return operands[0] == operands[1];
  if (node.is(Op::Length)) return length_(operands[0]);
  const z3::expr unknown = freshConstant(sortFor(node.sort));
  if (node.is(Op::Find)) solver_.add(unknown >= 0 && unknown <= length_(operands[0]));
  if (node.is(Op::Less)) solver_.add(z3::implies(unknown, operands[0] != operands[1]));
  return unknown;
}

z3::expr Abstraction::ofString(const TermNode& node, std::span<const z3::expr> operands) {
  const z3::expr text = freshConstant(strings_);
  const z3::expr length = length_(text);
  if (node.isConstant()) {
    solver_.add(length == context_.int_val(countCodePoints(*node.constant.asString())));
    solver_.add(place_(text) == constants_++);
  } else if (node.is(Op::Concat)) {
    solver_.add(length == length_(operands[0]) + length_(operands[1]));
  } else if (node.is(Op::Substring)) {
    const z3::expr fits = operands[1] >= 1 && operands[1] <= operands[2] && operands[2] <= length_(operands[0]);
    solver_.add(length == z3::ite(fits, operands[2] - operands[1] + 1, context_.int_val(0)));
  } else if (node.is(Op::ToUpper) || node.is(Op::ToLower)) {
    solver_.add(length >= length_(operands[0]));
  } else {
    solver_.add(length >= (node.is(Op::ToString) ? 1 : 0));
  }
  return text;
}

z3::expr Abstraction::ofNumber(const TermNode& node, std::span<const z3::expr> operands) {
  if (auto linear = linearForm(circuit_.terms(), node, operands)) return *linear;
  const z3::expr unknown = freshConstant(sortFor(node.sort));
  const z3::expr left = widened(operands.front(), node.sort);
  const z3::expr right = widened(operands.back(), node.sort);
  if (node.is(Op::Multiply)) solver_.add(productAxioms(unknown, left, right));
  if (node.is(Op::Multiply) && operands[0].is_int()) multiples_.push_back({unknown, left, right});
  if (node.is(Op::Multiply) && operands[1].is_int()) multiples_.push_back({unknown, right, left});
  if (node.is(Op::Divide)) solver_.add(right == 0 || productAxioms(left, unknown, right));
  if (node.is(Op::Sqrt)) solver_.add(unknown >= 0);
  return unknown;
}

}  // namespace specimen
