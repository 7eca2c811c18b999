#include "jobs/equations.hpp"

#include "base/limits.hpp"
#include "base/utf8.hpp"

namespace specimen {
namespace {

bool holdsOneValue(const Expr& expr) {
  return !expr.type.is(TypeKind::Collection) && !expr.type.is(TypeKind::Tuple);
}

void addEquations(const Model& model, const ScopedExpr& side, const ScopedExpr& other, std::vector<Equation>& found) {
  for (const ScopedExpr& target : originsOf(model, side)) {
    const std::optional<AttributeId> attribute = storedAttributeOf(model, *target.expr);
    if (!attribute && !target->is(Op::Concat)) continue;
    for (const ScopedExpr& value : originsOf(model, other, holdsOneValue)) {
      const bool saysNothing = attribute && attribute == storedAttributeOf(model, *value.expr);
      if (!saysNothing && found.size() < limits::followedDefinitions) found.push_back({target, value});
    }
  }
}

/// Tries the ways to cut a text into one stretch for each part of a concatenation.
class Cutter {
 public:
  Cutter(const Model& model, const ScopedExpr& concatenation)
      : model_(model), scope_(concatenation.scope), parts_(chainOf(*concatenation.expr, Op::Concat)) {}

  std::vector<Piece> cut(std::string_view text) {
    match(text);
    return std::move(pieces_);
  }

 private:
  bool isExhausted() const {
    return matches_ >= limits::equatedCombinationsPerObject || attempts_ >= limits::equatedCombinations;
  }

  void match(std::string_view rest) {
    ++attempts_;
    if (stretches_.size() == parts_.size()) {
      if (rest.empty()) record();
      return;
    }
    const auto* literal = parts_[stretches_.size()]->as<node::Literal>();
    if (const std::string* fixed = literal != nullptr ? literal->value.asString() : nullptr) {
      if (rest.starts_with(*fixed)) take(rest, fixed->size());
    } else if (stretches_.size() + 1 == parts_.size()) {
      take(rest, rest.size());
    } else {
      for (std::size_t size = 0; !isExhausted(); size += firstCodePoints(rest.substr(size), 1).size()) {
        take(rest, size);
        if (size == rest.size()) break;
      }
    }
  }

  void take(std::string_view rest, std::size_t size) {
    stretches_.push_back(rest.substr(0, size));
    match(rest.substr(size));
    stretches_.pop_back();
  }

  void record() {
    ++matches_;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      for (const AttributeId attribute : attributesBehind(model_, {parts_[index], scope_})) {
        pieces_.push_back({attribute, Value::string(std::string(stretches_[index]))});
      }
    }
  }

  const Model& model_;
  Locals scope_;
  std::vector<const Expr*> parts_;
  std::vector<std::string_view> stretches_;
  std::vector<Piece> pieces_;
  std::size_t matches_ = 0;
  std::size_t attempts_ = 0;
};

}  // namespace

std::vector<Equation> equationsOf(const Model& model, const Bounds& bounds) {
  std::vector<Equation> equations;
  for (const InvariantId id : model.invariants.ids()) {
    if (bounds.invariants[id].value == InvariantUse::Inactive) continue;
    forEachScoped(model, bodyOf(model.invariants[id]), [&](const ScopedExpr& expr) {
      if (!expr->is(Op::Equal) && !expr->is(Op::Includes) && !expr->is(Op::IncludesAll)) return;
      addEquations(model, operandOf(expr, 0), operandOf(expr, 1), equations);
      addEquations(model, operandOf(expr, 1), operandOf(expr, 0), equations);
    });
  }
  return equations;
}

std::vector<Piece> piecesOf(const Model& model, const ScopedExpr& concatenation, const std::string& text) {
  return Cutter(model, concatenation).cut(text);
}

}  // namespace specimen
