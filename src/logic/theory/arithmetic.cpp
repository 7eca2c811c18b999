#include "logic/theory/arithmetic.hpp"

#include <algorithm>

namespace specimen {
namespace {

z3::expr made(z3::context& context, Z3_ast ast) {
  context.check_error();
  return {context, ast};
}

}  // namespace

z3::expr freshConstant(const z3::sort& sort) {
  return made(sort.ctx(), Z3_mk_fresh_const(sort.ctx(), "v", sort));
}

z3::sort numberSort(z3::context& context, Sort sort) {
  return sort == Sort::Real ? context.real_sort() : context.int_sort();
}

z3::expr numeral(z3::context& context, const Number& number, Sort sort) {
  const std::string text = number.toString();
  return sort == Sort::Real ? context.real_val(text.c_str()) : context.int_val(text.c_str());
}

z3::expr widened(const z3::expr& number, Sort sort) {
  return sort == Sort::Real && number.is_int() ? z3::to_real(number) : number;
}

std::optional<Number> numberIn(const z3::model& model, const z3::expr& number) {
  const bool isInterpreted = number.is_const() && model.has_interp(number.decl());
  const z3::expr value = isInterpreted ? model.get_const_interp(number.decl()) : model.eval(number, true);
  std::string text;
  if (value.is_algebraic() || !value.is_numeral(text)) return std::nullopt;
  const std::size_t slash = text.find('/');
  const std::optional<Number> top = Number::parse(text.substr(0, slash));
  return slash == std::string::npos ? top : *top / *Number::parse(text.substr(slash + 1));
}

std::optional<z3::expr> linearForm(const Terms& terms, const TermNode& node, std::span<const z3::expr> operands) {
  if (node.kind != TermKind::Apply) return std::nullopt;
  z3::context& context = operands.front().ctx();
  const bool hasReal = std::ranges::any_of(operands, &z3::expr::is_real);
  const Sort sort = hasReal || node.sort == Sort::Real ? Sort::Real : Sort::Integer;
  const auto operand = [&](std::size_t index) { return widened(operands[index], sort); };
  switch (node.op) {
    case Op::Equal:
      return operand(0) == operand(1);
    case Op::Less:
      return operand(0) < operand(1);
    case Op::Add: {
      z3::expr_vector parts(context);
      for (std::size_t i = 0; i < operands.size(); ++i) parts.push_back(operand(i));
      return z3::sum(parts);
    }
    case Op::Multiply:
      return terms[node.operands[0]].isConstant() ? std::optional(operand(0) * operand(1)) : std::nullopt;
    case Op::Floor:
      return hasReal ? made(context, Z3_mk_real2int(context, operands[0])) : operands[0];
    case Op::Div:
      if (!terms[node.operands[1]].isConstant()) return std::nullopt;
      if (terms[node.operands[1]].constant.asNumeric()->number == 0) return context.int_val(0);
      // Z3's division leaves a remainder that is not negative, and OCL's rounds towards zero.
      return z3::ite(operands[0] >= 0, operands[0] / operands[1], -(-operands[0] / operands[1]));
    default:
      return std::nullopt;
  }
}

z3::expr productAxioms(const z3::expr& product, const z3::expr& left, const z3::expr& right) {
  const auto bySign = [&](const z3::expr& one, const z3::expr& other) {
    return z3::implies(one > 0 && other > 0,
                       product > 0 && (one > 1) == (product > other) && (one < 1) == (product < other)) &&
           z3::implies(one < 0 && other > 0, product < 0);
  };
  return (left == 0 || right == 0) == (product == 0) && z3::implies(left < 0 && right < 0, product > 0) &&
         bySign(left, right) && bySign(right, left);
}

z3::expr tangentLemma(const z3::expr& product, const z3::expr& left, const z3::expr& right, const Number& a,
                      const Number& b) {
  const auto of = [&](const Number& number) {
    return numeral(product.ctx(), number, product.is_int() ? Sort::Integer : Sort::Real);
  };
  const z3::expr tangent = of(b) * left + of(a) * right - of(a * b);
  return z3::implies((left >= of(a) && right >= of(b)) || (left <= of(a) && right <= of(b)), product >= tangent) &&
         z3::implies((left >= of(a) && right <= of(b)) || (left <= of(a) && right >= of(b)), product <= tangent);
}

}  // namespace specimen
