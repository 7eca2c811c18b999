#include "logic/theory/slice_encoding.hpp"

#include <algorithm>
#include <array>

#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "logic/theory/arithmetic.hpp"

namespace specimen {
namespace {

/// A first operand for which the application may well have this value.
std::optional<Value> likelyOperand(const TermNode& node, Sort sort, const Value& result) {
  const auto through = [&](Op op, std::span<const Value> arguments) {
    const Value value = apply(op, arguments, {}, Dialect::Omg);
    return value.isUndefined() ? std::nullopt : std::optional(value);
  };
  if (node.kind == TermKind::Defined) return sort == Sort::String ? Value::string("1") : Value::integer(1);
  if (node.op == Op::Sqrt) return through(Op::Multiply, std::array{result, result});
  if (node.op == Op::ToReal) return through(Op::ToString, std::array{result});
  if (node.op == Op::ToString) return through(Op::ToReal, std::array{result});
  return sortOf(result) == sort ? std::optional(result) : std::nullopt;
}

}  // namespace

SliceEncoding::SliceEncoding(const Terms& terms, const z3::solver& solver, std::int64_t window)
    : terms_(terms), solver_(solver), context_(solver_.ctx()), window_(window), strings_(solver_, window) {
  stringGuesses_ = {strings_.allAreShort(), strings_.allArePrintable(), strings_.caseIsAscii()};
}

z3::expr SliceEncoding::of(TermId term) {
  if (const auto known = images_.find(term); known != images_.end()) return known->second;
  const TermNode& node = terms_[term];
  std::optional<z3::expr> image;
  if (node.isConstant()) {
    image = numeral(context_, node.constant.asNumeric()->number, node.sort);
  } else if (node.kind == TermKind::Variable) {
    variables_.emplace(node.variable, term);
  } else {
    image = terms_[node.operands.front()].sort == Sort::String ? onStrings(node) : onNumbers(node);
    if (!image) uninterpreted_.push_back({term});
  }
  if (!image)
    image = freshConstant(node.sort == Sort::Boolean ? context_.bool_sort() : numberSort(context_, node.sort));
  return images_.emplace(term, *image).first->second;
}

const EncodedString& SliceEncoding::stringOf(TermId term) {
  const auto known = stringImages_.find(term);
  return (known != stringImages_.end() ? known : stringImages_.emplace(term, encodeString(term)).first)->second;
}

EncodedString SliceEncoding::encodeString(TermId term) {
  const TermNode& node = terms_[term];
  if (node.isConstant()) return strings_.constant(*node.constant.asString());
  if (node.kind == TermKind::Variable) {
    variables_.emplace(node.variable, term);
    return strings_.unknown();
  }
  for (const TermId operand : node.operands)
    terms_[operand].sort == Sort::String ? void(stringOf(operand)) : void(of(operand));
  const TermId first = node.operands.front();
  if (node.is(Op::Concat)) return strings_.concat(stringOf(first), stringOf(node.operands[1]));
  if (node.is(Op::Substring)) return strings_.substring(stringOf(first), of(node.operands[1]), of(node.operands[2]));
  if (node.is(Op::ToUpper) || node.is(Op::ToLower)) return strings_.inCase(stringOf(first), node.is(Op::ToUpper));
  if (node.is(Op::ToString) && terms_[first].sort == Sort::Integer) return strings_.decimal(of(first));
  uninterpreted_.push_back({term});
  EncodedString text = strings_.unknown();
  if (node.is(Op::Trim)) solver_.add(text.length <= stringOf(first).length);
  return text;
}

std::optional<z3::expr> SliceEncoding::onNumbers(const TermNode& node) {
  const std::vector<z3::expr> operands = mapped(node.operands, [&](TermId operand) { return of(operand); });
  if (auto linear = linearForm(terms_, node, operands)) return linear;
  const z3::expr left = widened(operands.front(), node.sort);
  const z3::expr right = widened(operands.back(), node.sort);
  if (node.is(Op::Div)) return quotientOf(left, right);
  if (node.is(Op::Multiply)) {
    // A whole factor is the harder one to solve for, and one that is a product is kept by keeping its own factors.
    const auto rank = [&](std::size_t i) {
      return std::pair(!terms_[node.operands[i]].is(Op::Multiply), operands[i].is_int());
    };
    return rank(0) > rank(1) ? productOf(right, left) : productOf(left, right);
  }
  if (!node.is(Op::Divide)) return std::nullopt;
  z3::expr ratio = freshConstant(context_.real_sort());
  solver_.add(z3::ite(right == 0, ratio == 0, productOf(ratio, right) == left));
  return ratio;
}

z3::expr SliceEncoding::productOf(const z3::expr& left, const z3::expr& right) {
  z3::expr value = freshConstant(left.get_sort());
  solver_.add(productAxioms(value, left, right));
  products_.push_back({value, left, right});
  return value;
}

z3::expr SliceEncoding::quotientOf(const z3::expr& dividend, const z3::expr& divisor) {
  z3::expr quotient = freshConstant(context_.int_sort());
  const z3::expr rest = dividend - productOf(quotient, divisor);
  const z3::expr magnitude = z3::ite(divisor < 0, -divisor, divisor);
  definitions_.push_back(
      z3::ite(divisor == 0, quotient == 0,
              z3::ite(dividend >= 0, rest >= 0 && rest < magnitude, rest <= 0 && -rest < magnitude)));
  solver_.add(definitions_.back());
  return quotient;
}

std::optional<z3::expr> SliceEncoding::onStrings(const TermNode& node) {
  const EncodedString& left = stringOf(node.operands.front());
  for (const TermId operand : node.operands)
    terms_[operand].sort == Sort::String ? void(stringOf(operand)) : void(of(operand));
  if (node.kind == TermKind::Defined)
    return node.op == Op::ToInteger ? std::optional(strings_.isInteger(left)) : std::nullopt;
  const EncodedString& right = stringOf(node.operands.back());
  switch (node.op) {
    case Op::Length:
      return left.length;
    case Op::Equal:
      return strings_.equal(left, right);
    case Op::Less:
      return strings_.less(left, right);
    case Op::Find:
    case Op::FindLast:
      return strings_.position(left, right, node.op == Op::FindLast);
    case Op::ToInteger:
      return strings_.toInteger(left);
    case Op::EqualsIgnoreCase: {
      const EncodedString folded = strings_.inCase(left, false);
      return strings_.equal(folded, strings_.inCase(right, false));
    }
    case Op::Matches:
      return right.constant ? strings_.matches(left, *terms_[node.operands.back()].constant.asString()) : std::nullopt;
    default:
      return std::nullopt;
  }
}

void SliceEncoding::addGuesses(z3::expr_vector& assumptions) const {
  for (const z3::expr& guess : stringGuesses_) assumptions.push_back(guess);
  for (const Product& product : products_) {
    if (!product.guesses.empty()) assumptions.push_back(product.guesses.front());
  }
  for (const Uninterpreted& application : uninterpreted_) {
    if (!application.guesses.empty()) assumptions.push_back(application.guesses.front());
  }
}

bool SliceEncoding::withdraw(const z3::expr& assumption) {
  const auto isIt = [&](const z3::expr& guess) { return z3::eq(guess, assumption); };
  std::size_t withdrawn = std::erase_if(stringGuesses_, isIt);
  // The weaker guess waits until now, or one contradiction might blame both.
  if (isIt(strings_.allArePrintable())) stringGuesses_.push_back(strings_.classesAreKnown());
  for (Product& product : products_) withdrawn += std::erase_if(product.guesses, isIt);
  for (Uninterpreted& application : uninterpreted_) withdrawn += std::erase_if(application.guesses, isIt);
  return withdrawn > 0;
}

z3::expr SliceEncoding::productsAreExact() {
  z3::expr exact = freshConstant(context_.bool_sort());
  for (Product& product : products_) {
    solver_.add(z3::implies(exact, product.value == product.left * product.right));
    product.guesses.clear();
  }
  return exact;
}

bool SliceEncoding::isOfIntegers() const {
  return stringImages_.empty() && uninterpreted_.empty() &&
         std::ranges::none_of(images_, [](const auto& image) { return image.second.is_real(); });
}

z3::solver SliceEncoding::inBits(unsigned bits) const {
  z3::params size(context_);
  size.set("nla2bv_bv_size", bits);
  const auto step = [&](const char* name) { return z3::tactic(context_, name); };
  z3::solver solver = (step("simplify") & step("solve-eqs") & step("purify-arith") & z3::with(step("nla2bv"), size) &
                       step("simplify") & step("bit-blast") & step("smt"))
                          .mk_solver();
  for (const Product& product : products_) solver.add(product.value == product.left * product.right);
  for (const z3::expr& definition : definitions_) solver.add(definition);
  return solver;
}

std::optional<Value> SliceEncoding::valueIn(const z3::model& model, TermId term) {
  const Sort sort = terms_[term].sort;
  if (sort == Sort::Boolean) return Value::boolean(model.eval(of(term), true).is_true());
  if (sort == Sort::String) {
    auto text = strings_.read(model, stringOf(term));
    return text ? std::optional(Value::string(std::move(*text))) : std::nullopt;
  }
  const auto number = numberIn(model, of(term));
  return number ? std::optional(Value(Numeric{*number, sort == Sort::Real})) : std::nullopt;
}

bool SliceEncoding::read(const z3::model& model, Valuation& values) {
  return std::ranges::all_of(variables_, [&](const auto& variable) {
    const std::optional<Value> value = valueIn(model, variable.second);
    if (value) values[variable.first] = *value;
    return value.has_value();
  });
}

z3::expr SliceEncoding::is(TermId term, const Value& value) {
  if (value.asString() != nullptr) return strings_.equal(stringOf(term), strings_.constant(*value.asString()));
  if (value.asBoolean() != nullptr) return value.isTrue() ? of(term) : !of(term);
  return widened(of(term), Sort::Real) == numeral(context_, value.asNumeric()->number, Sort::Real);
}

bool SliceEncoding::refine(const z3::model& model, const Valuation& values) {
  bool isWrong = false;
  for (Product& product : products_) isWrong = product.refine(solver_, model) || isWrong;
  for (Uninterpreted& application : uninterpreted_) isWrong = refine(application, model, values) || isWrong;
  return isWrong;
}

bool SliceEncoding::refine(Uninterpreted& application, const z3::model& model, const Valuation& values) {
  const TermNode& node = terms_[application.term];
  const std::optional<Value> own = valueIn(model, application.term);
  TermValues known;
  if (!own || *own == evaluate(terms_, application.term, values, known)) return false;
  std::vector<Value> operands =
      mapped(node.operands, [&](TermId operand) { return evaluate(terms_, operand, values, known); });
  const auto guessOperands = [&] {
    z3::expr areSo = context_.bool_val(true);
    for (std::size_t i = 0; i < operands.size(); ++i) areSo = areSo && is(node.operands[i], operands[i]);
    solver_.add(z3::implies(areSo, is(application.term, applyNode(node, operands))));
    solver_.add(z3::implies(application.guesses.emplace_back(freshConstant(context_.bool_sort())), areSo));
  };
  application.guesses.clear();
  guessOperands();
  const Sort sort = terms_[node.operands.front()].sort;
  const std::optional<Value> other = likelyOperand(node, sort, *own);
  if (other && (sort != Sort::Integer || other->asNumeric()->number.isWhole())) {
    operands.front() =
        other->asNumeric() != nullptr ? Value(Numeric{other->asNumeric()->number, sort == Sort::Real}) : *other;
    guessOperands();
  }
  return true;
}

}  // namespace specimen
