#include "engine/sampling/text/text_facts.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "engine/sampling/number_set.hpp"
#include "engine/values/stored_values.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

const std::string* constantText(const Expr& expr) {
  return expr.as<node::Literal>() != nullptr ? expr.as<node::Literal>()->value.asString() : nullptr;
}

bool isOfValue(const Expr& expr, Op op) {
  return expr.is(op) && isVariable(expr.operands[0], 0);
}

void readAffix(const Expr& condition, TextFacts& facts) {
  if (condition.as<node::Builtin>() == nullptr || condition.operands.size() != 2) return;
  const Expr& left = condition.operands[0];
  if (condition.is(Op::Equal) && isOfValue(left, Op::Find) && smallInteger(condition.operands[1]) == 1) {
    if (const std::string* sought = constantText(left.operands[1])) facts.prefix = codePointsOf(*sought);
  }
  const std::string* text = constantText(condition.operands[1]);
  if (text == nullptr) return;
  if (isOfValue(condition, Op::StartsWith)) facts.prefix = codePointsOf(*text);
  if (isOfValue(condition, Op::EndsWith)) facts.suffix = codePointsOf(*text);
  if (!condition.is(Op::Equal) || (!isOfValue(left, Op::Substring) && !isOfValue(left, Op::CharacterAt))) return;
  const std::optional<std::int64_t> first = smallInteger(left.operands[1]);
  if (first == 1) {
    facts.prefix = codePointsOf(*text);
  } else if (first && *first > 1) {
    facts.parts.emplace_back(*first - 1, codePointsOf(*text));
  } else if (isOfValue(left.operands.back(), Op::Length)) {
    facts.suffix = codePointsOf(*text);
  }
}

void readPatterns(const Expr& condition, TextFacts& facts) {
  if (condition.is(Op::And) || condition.is(Op::Or) || condition.is(Op::IsTrue)) {
    for (const Expr& operand : condition.operands) readPatterns(operand, facts);
  }
  const std::string* pattern = isOfValue(condition, Op::Matches) ? constantText(condition.operands[1]) : nullptr;
  if (pattern == nullptr) return;
  try {
    if (std::optional<JavaRegex> regex = parseJavaRegex(*pattern)) facts.patterns.push_back(std::move(regex->root));
  } catch (const LimitReached&) {
    // The evaluator reports that, with its place.
    return;
  }
}

void addLiterals(const Expr& condition, std::vector<std::string>& literals) {
  forEachNode(condition, [&](const Expr& expr) {
    if (expr.as<node::Literal>() == nullptr) return;
    forEachBasicValue(expr.as<node::Literal>()->value, [&](const Value& value) {
      if (value.asString() != nullptr) literals.push_back(*value.asString());
    });
  });
}

/// Whether it is true only of strings that it names.
bool namesAll(const Expr& condition) {
  const std::vector<Expr>& operands = condition.operands;
  if (condition.is(Op::Or)) return std::ranges::all_of(operands, namesAll);
  if (condition.is(Op::And) || condition.is(Op::IsTrue)) return std::ranges::any_of(operands, namesAll);
  if (condition.is(Op::IsUndefined)) return isVariable(operands[0], 0);
  if (condition.is(Op::Equal)) return isVariable(operands[0], 0) && operands[1].as<node::Literal>() != nullptr;
  if (operands.size() != 2 || operands[0].as<node::Literal>() == nullptr) return false;
  if (condition.is(Op::Includes)) return isVariable(operands[1], 0);
  const auto isAnyVariable = [](const Expr& expr) { return expr.as<node::Variable>() != nullptr; };
  return (condition.is(LoopKind::Exists) || condition.is(LoopKind::One)) && operands[1].is(Op::Equal) &&
         operands[1].freeVariables.size() == 2 && std::ranges::all_of(operands[1].operands, isAnyVariable);
}

}  // namespace

TextFacts textFactsOf(const Conditions& conditions) {
  TextFacts facts{sizesAllowedBy(conditions)};
  for (const Expr& condition : conditions) {
    readAffix(condition, facts);
    readPatterns(condition, facts);
    addLiterals(condition, facts.literals);
  }
  return facts;
}

std::optional<std::vector<Value>> listedStrings(const Conditions& conditions) {
  const auto list = std::ranges::find_if(conditions, namesAll);
  if (list == conditions.end()) return std::nullopt;
  std::vector<std::string> literals;
  addLiterals(*list, literals);
  std::vector<Value> values;
  std::set<std::string_view> seen;
  for (const std::string& literal : literals) {
    if (seen.insert(literal).second) values.push_back(Value::string(literal));
  }
  return values;
}

}  // namespace specimen
