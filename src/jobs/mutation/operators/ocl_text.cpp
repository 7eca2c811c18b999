#include "jobs/mutation/operators/ocl_text.hpp"

#include <fmt/core.h>

#include <cctype>

namespace specimen {
namespace {

Precedence above(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

Precedence tightnessOf(const Syntax& expression, Dialect dialect) {
  if (expression.is(SyntaxKind::Let)) return Precedence::Open;
  if (!expression.is(SyntaxKind::Unary) && !expression.is(SyntaxKind::Binary)) return Precedence::Postfix;
  if (tightnessOf(expression.last(), dialect) == Precedence::Open) return Precedence::Open;
  return expression.is(SyntaxKind::Unary) ? Precedence::Unary : precedenceOf(expression[1].text(), dialect);
}

bool wouldJoin(char left, char right) {
  const auto isInWord = [](char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return std::isalnum(byte) != 0 || letter == '_' || letter == '$' || byte > 0x7F;
  };
  const auto isInOperator = [](char letter) {
    return std::string_view("+-*/<>=").find(letter) != std::string_view::npos;
  };
  return (isInWord(left) && isInWord(right)) || (isInOperator(left) && isInOperator(right));
}

}  // namespace

Precedence precedenceOf(std::string_view binaryOperator, Dialect dialect) {
  if (binaryOperator == "implies") return Precedence::Implies;
  if (binaryOperator == "or" || binaryOperator == "xor")
    return (binaryOperator == "or") == (dialect == Dialect::Use) ? Precedence::LooserOr : Precedence::TighterOr;
  if (binaryOperator == "and") return Precedence::And;
  if (binaryOperator == "=" || binaryOperator == "<>") return Precedence::Equality;
  if (binaryOperator.starts_with('<') || binaryOperator.starts_with('>')) return Precedence::Comparison;
  return binaryOperator == "+" || binaryOperator == "-" ? Precedence::Sum : Precedence::Product;
}

Precedence neededAt(const Syntax& parent, std::size_t position, Dialect dialect) {
  if (parent.is(SyntaxKind::Dot) || parent.is(SyntaxKind::Arrow)) return Precedence::Postfix;
  if (parent.is(SyntaxKind::Unary)) return Precedence::Unary;
  if (!parent.is(SyntaxKind::Binary)) return Precedence::Open;
  const Precedence own = precedenceOf(parent[1].text(), dialect);
  return position == 0 ? own : above(own);
}

OclText OclText::of(const Syntax& expression, Dialect dialect) {
  return {expression.string(), tightnessOf(expression, dialect)};
}

std::string OclText::bindingLike(Precedence needed) const {
  return precedence >= needed ? text : "(" + text + ")";
}

OclText prefixed(std::string_view unaryOperator, const OclText& operand) {
  // Two minus signs would begin a comment.
  if (unaryOperator == "-") return {"-" + operand.bindingLike(Precedence::Postfix), Precedence::Unary};
  return {fmt::format("{} {}", unaryOperator, operand.bindingLike(Precedence::Unary)), Precedence::Unary};
}

OclText infixed(const OclText& left, std::string_view binaryOperator, const OclText& right, Dialect dialect) {
  const Precedence own = precedenceOf(binaryOperator, dialect);
  return {fmt::format("{} {} {}", left.bindingLike(own), binaryOperator, right.bindingLike(above(own))), own};
}

OclText invoked(const OclText& receiver, std::string_view name, std::string_view argument) {
  return {fmt::format("{}.{}({})", receiver.bindingLike(Precedence::Postfix), name, argument)};
}

bool keepsOperands(const Syntax& binary, std::string_view binaryOperator, Dialect dialect) {
  const Precedence own = precedenceOf(binaryOperator, dialect);
  return tightnessOf(binary[0], dialect) >= own && tightnessOf(binary[2], dialect) > own;
}

std::string setApart(Span place, std::string text) {
  const std::string& file = place.file->text;
  if (place.begin > 0 && wouldJoin(file[place.begin - 1], text.empty() ? file[place.end] : text.front()))
    text.insert(0, " ");
  if (!text.empty() && wouldJoin(text.back(), file[place.end])) text += ' ';
  return text;
}

}  // namespace specimen
