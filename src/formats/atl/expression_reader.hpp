#pragma once

#include "formats/syntax/errors.hpp"
#include "formats/syntax/syntax.hpp"
#include "model/atl/unit.hpp"

namespace specimen::atl {

/// Turns the expressions of one unit into `Expr`. It resolves variables, and leaves all other names to the run.
class ExpressionReader {
 public:
  ExpressionReader(Unit& unit, Errors& errors) : unit_(unit), errors_(errors) {}

  /// The names of the variables in scope, by slot.
  std::vector<std::string> scope;

  Slot declare(std::string name);
  /// The innermost variable of this name. If there is none, that is an error.
  Slot slotOf(const Syntax& name);
  TypeName type(const Syntax& syntax);
  Expr read(const Syntax& syntax);
  void noteMetamodel(const Syntax& name);

 private:
  Expr dynamic(node::Dynamic::Kind kind, std::string name, Span span, std::vector<Expr> operands = {});
  std::vector<Expr> readAll(std::span<const Syntax> items);
  Expr literal(const Syntax& syntax);
  Expr step(const Syntax& syntax);
  Expr loop(const Syntax& syntax, Expr source);

  Unit& unit_;
  Errors& errors_;
};

}  // namespace specimen::atl
