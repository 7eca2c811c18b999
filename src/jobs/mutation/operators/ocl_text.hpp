#pragma once

#include <string>

#include "formats/syntax/syntax.hpp"

/// Pieces of OCL text that know how tightly they bind, so that they can be joined with just the parentheses they need.
namespace specimen {

/// `Open` is that of a text which ends in a `let`, and so would swallow whatever followed it.
enum class Precedence { Open, Implies, LooserOr, TighterOr, And, Equality, Comparison, Sum, Product, Unary, Postfix };

Precedence precedenceOf(std::string_view binaryOperator, Dialect dialect);
/// What the child of `parent` at this position must bind like.
Precedence neededAt(const Syntax& parent, std::size_t position, Dialect dialect);

struct OclText {
  std::string text;
  Precedence precedence = Precedence::Postfix;

  static OclText of(const Syntax& expression, Dialect dialect);
  /// In parentheses unless it binds at least so tightly.
  std::string bindingLike(Precedence needed) const;
};

/// `not x` or `-x`.
OclText prefixed(std::string_view unaryOperator, const OclText& operand);
OclText infixed(const OclText& left, std::string_view binaryOperator, const OclText& right, Dialect dialect);
/// `x.name(argument)`
OclText invoked(const OclText& receiver, std::string_view name, std::string_view argument = {});

/// Whether the operands of a Binary node stay its operands under another operator.
bool keepsOperands(const Syntax& binary, std::string_view binaryOperator, Dialect dialect);

/// The text, with blanks where it would otherwise run into a token beside `place`.
std::string setApart(Span place, std::string text);

}  // namespace specimen
