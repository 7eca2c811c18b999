#include "logic/term.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/hash.hpp"
#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "model/values/date.hpp"

namespace specimen {
namespace {

/// An Integer is also a Real, so a term of that sort may have been given one.
Value inSort(Sort sort, Value value) {
  const Numeric* numeric = value.asNumeric();
  return numeric != nullptr ? Value(Numeric{numeric->number, sort == Sort::Real}) : std::move(value);
}

Value defaultOf(Sort sort) {
  if (sort == Sort::Boolean) return Value::boolean(false);
  return sort == Sort::String ? Value::string("") : inSort(sort, Value::integer(0));
}

bool isChoiceOfConstants(const Terms& terms, TermId term) {
  while (terms[term].kind == TermKind::Choice && terms[terms[term].operands[0]].isConstant())
    term = terms[term].operands[1];
  return terms[term].isConstant();
}

}  // namespace

Sort sortOf(const Value& value) {
  if (const Numeric* numeric = value.asNumeric()) return numeric->isReal ? Sort::Real : Sort::Integer;
  return value.asString() != nullptr ? Sort::String : Sort::Boolean;
}

TermId Terms::constant(Value value) {
  const Sort sort = sortOf(value);
  return share({.sort = sort, .constant = std::move(value)});
}

TermId Terms::variable(std::uint32_t number, Sort sort) {
  return share({.kind = TermKind::Variable, .sort = sort, .variable = number});
}

TermId Terms::choice(Lit condition, TermId then, TermId otherwise) {
  if (condition == always || then == otherwise) return then;
  if (condition == never) return otherwise;
  if ((*this)[then].is(Op::DateText) || (*this)[otherwise].is(Op::DateText)) {
    const std::optional<TermId> one = instantIn(then);
    if (const std::optional<TermId> other = instantIn(otherwise); one && other)
      return apply(Op::DateText, Sort::String, {choice(condition, *one, *other)});
  }
  const Sort sort = std::max((*this)[then].sort, (*this)[otherwise].sort);
  if ((*this)[then].sort != sort) then = sum(sort, {then});
  if ((*this)[otherwise].sort != sort) otherwise = sum(sort, {otherwise});
  return share({.kind = TermKind::Choice, .sort = sort, .condition = condition, .operands = {then, otherwise}});
}

TermId Terms::apply(Op op, Sort sort, std::vector<TermId> operands) {
  if (op == Op::Add) return sum(sort, std::move(operands));
  if (op == Op::Multiply) return product(sort, operands[0], operands[1]);
  if ((op == Op::Equal || op == Op::Less) && operands[0] == operands[1])
    return constant(Value::boolean(op == Op::Equal));
  if (op == Op::Matches && (*this)[operands[1]].constant == Value::string(std::string(datePattern)) &&
      instantIn(operands[0]))
    return constant(Value::boolean(true));
  if (op == Op::Equal || op == Op::Less) {
    if (const std::optional<TermId> related = relateDates(op, operands[0], operands[1])) return *related;
  }
  if (op == Op::Equal) std::ranges::sort(operands);
  if (const TermNode& divisor = (*this)[operands.back()];
      op == Op::Divide && divisor.isConstant() && divisor.constant.asNumeric()->number != 0)
    return product(sort, constant(Value::real(1 / divisor.constant.asNumeric()->number)), operands[0]);
  return folded({.kind = TermKind::Apply, .sort = sort, .op = op, .operands = std::move(operands)});
}

TermId Terms::defined(Op op, std::vector<TermId> operands) {
  return folded({.kind = TermKind::Defined, .op = op, .operands = std::move(operands)});
}

std::optional<TermId> Terms::instantIn(TermId text) {
  const TermNode& node = (*this)[text];
  if (node.is(Op::DateText)) return node.operands.front();
  if (node.kind == TermKind::Choice) {
    const std::optional<TermId> then = instantIn(node.operands[0]);
    const std::optional<TermId> otherwise = then ? instantIn(node.operands[1]) : std::nullopt;
    return otherwise ? std::optional(choice(node.condition, *then, *otherwise)) : std::nullopt;
  }
  const std::string* known = node.constant.asString();
  const std::optional<Instant> instant = known != nullptr ? instantOfExactText(*known) : std::nullopt;
  return instant ? std::optional(integer(*instant)) : std::nullopt;
}

/// The texts of dates are in the order of their instants, and any other text lies between two of them.
std::optional<TermId> Terms::relateDates(Op op, TermId left, TermId right) {
  const bool isLeft = (*this)[left].is(Op::DateText);
  if (!isLeft && !(*this)[right].is(Op::DateText)) return std::nullopt;
  const TermId own = (*this)[isLeft ? left : right].operands.front();
  const TermId other = isLeft ? right : left;
  if (const std::optional<TermId> theirs = instantIn(other))
    return apply(op, Sort::Boolean, {isLeft ? own : *theirs, isLeft ? *theirs : own});
  if (!(*this)[other].isConstant()) return std::nullopt;
  if (op == Op::Equal) return constant(Value::boolean(false));
  const Instant next = firstInstantFrom(*(*this)[other].constant.asString());
  return apply(op, Sort::Boolean, {isLeft ? own : integer(next - 1), isLeft ? integer(next) : own});
}

TermId Terms::rebuild(const TermNode& node, std::vector<TermId> operands) {
  if (node.kind == TermKind::Apply) return apply(node.op, node.sort, std::move(operands));
  if (node.kind == TermKind::Defined) return defined(node.op, std::move(operands));
  return node.kind == TermKind::Choice ? choice(node.condition, operands[0], operands[1]) : share(node);
}

TermId Terms::sum(Sort sort, std::vector<TermId> operands) {
  Number fixed = 0;
  std::erase_if(operands, [&](TermId each) {
    if ((*this)[each].isConstant()) fixed = fixed + (*this)[each].constant.asNumeric()->number;
    return (*this)[each].isConstant();
  });
  std::ranges::sort(operands);
  if (fixed != 0 || operands.empty()) operands.push_back(constant(Value(Numeric{fixed, sort == Sort::Real})));
  if (operands.size() == 1 && (*this)[operands.front()].sort == sort) return operands.front();
  return share({.kind = TermKind::Apply, .sort = sort, .op = Op::Add, .operands = std::move(operands)});
}

/// A constant factor comes first. A factor that is one of some constants leaves the product linear.
TermId Terms::product(Sort sort, TermId left, TermId right) {
  if (right < left) std::swap(left, right);
  if ((*this)[right].isConstant() || (!(*this)[left].isConstant() && isChoiceOfConstants(*this, right)))
    std::swap(left, right);
  const TermNode& factor = (*this)[left];
  if (factor.kind == TermKind::Choice && isChoiceOfConstants(*this, left)) {
    const TermId then = product(sort, factor.operands[0], right);
    return choice(factor.condition, then, product(sort, factor.operands[1], right));
  }
  if (factor.isConstant() && factor.constant.asNumeric()->number == 0) return constant(defaultOf(sort));
  if (factor.isConstant() && factor.constant.asNumeric()->number == 1) return sum(sort, {right});
  return folded({.kind = TermKind::Apply, .sort = sort, .op = Op::Multiply, .operands = {left, right}});
}

TermId Terms::folded(TermNode node) {
  std::vector<Value> values;
  for (const TermId operand : node.operands) {
    if (!(*this)[operand].isConstant()) return share(std::move(node));
    values.push_back((*this)[operand].constant);
  }
  return constant(applyNode(node, values));
}

TermId Terms::share(TermNode node) {
  std::size_t hash = mixHash(static_cast<std::size_t>(node.op), node.condition.code());
  hash = mixHash(mixHash(hash, node.variable), ValueHash{}(node.constant));
  for (const TermId operand : node.operands) hash = mixHash(hash, operand.index);
  for (auto [known, past] = byHash_.equal_range(hash); known != past; ++known) {
    if ((*this)[known->second] == node) return known->second;
  }
  nodes_.push_back(std::move(node));
  return byHash_.emplace(hash, TermId{static_cast<std::uint32_t>(nodes_.size() - 1)})->second;
}

Value applyNode(const TermNode& node, std::span<const Value> operands) {
  if (node.is(Op::Add)) {
    Number total = 0;
    for (const Value& operand : operands) total = total + operand.asNumeric()->number;
    return Value(Numeric{total, node.sort == Sort::Real});
  }
  Value value = apply(node.op, operands, {}, Dialect::Omg);
  if (node.kind == TermKind::Defined) return Value::boolean(!value.isUndefined());
  return value.isUndefined() ? defaultOf(node.sort) : inSort(node.sort, std::move(value));
}

Value evaluate(const Terms& terms, TermId term, const Valuation& variables, TermValues& known,
               const std::function<bool(Lit)>& holds) {
  const TermNode& node = terms[term];
  if (node.isConstant()) return node.constant;
  if (node.kind == TermKind::Variable) return variables[node.variable];
  if (const auto found = known.find(term.index); found != known.end()) return found->second;
  Value value;
  if (node.kind == TermKind::Choice) {
    value = inSort(node.sort, evaluate(terms, node.operands[holds(node.condition) ? 0 : 1], variables, known, holds));
  } else {
    const std::vector<Value> operands =
        mapped(node.operands, [&](TermId operand) { return evaluate(terms, operand, variables, known, holds); });
    value = applyNode(node, operands);
  }
  return known[term.index] = std::move(value);
}

TermId TermCopier::operator()(TermId term) {
  if (const auto known = images_.find(term.index); known != images_.end()) return known->second;
  const TermNode& node = from_[term];
  std::optional<TermId> image = replace_(node, *this);
  if (!image) {
    std::vector<TermId> operands = mapped(node.operands, [&](TermId operand) { return (*this)(operand); });
    image = to_.rebuild(node, std::move(operands));
  }
  return images_[term.index] = *image;
}

std::vector<std::uint32_t> variablesOf(const Terms& terms, TermId term) {
  std::vector<std::uint32_t> variables;
  std::unordered_set<std::uint32_t> seen;
  for (std::vector<TermId> pending{term}; !pending.empty();) {
    const TermId next = pending.back();
    pending.pop_back();
    if (!seen.insert(next.index).second) continue;
    if (terms[next].kind == TermKind::Variable) variables.push_back(terms[next].variable);
    pending.insert(pending.end(), terms[next].operands.rbegin(), terms[next].operands.rend());
  }
  return variables;
}

}  // namespace specimen
