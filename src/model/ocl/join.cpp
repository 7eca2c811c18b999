#include "model/ocl/join.hpp"

#include <algorithm>

#include "model/ocl/expr_shapes.hpp"

namespace specimen {
namespace {

bool readsAny(const Expr& expr, std::span<const Slot> slots) {
  return std::ranges::any_of(slots, [&](Slot slot) { return expr.reads(slot); });
}

/// Finds the smallest parts of a condition that settle it, by Kleene's logic.
class ShortcutSearch {
 public:
  ShortcutSearch(std::span<const Slot> unbound, Dialect dialect)
      : unbound_(unbound.begin(), unbound.end()), dialect_(dialect) {}

  /// The parts that make `expr` be `wanted` or, with `orNull`, at least not the opposite.
  void search(const Expr& expr, bool wanted, bool orNull) {
    if (expr.is(Op::Not)) {
      search(expr.operands[0], !wanted, orNull);
    } else if (expr.is(Op::IsTrue)) {
      search(expr.operands[0], wanted, !wanted && dialect_ == Dialect::Use);
    } else if (expr.is(wanted ? Op::Or : Op::And)) {
      for (const Expr& operand : expr.operands) search(operand, wanted, orNull);
    } else if (wanted && expr.is(Op::Implies)) {
      search(expr.operands[0], false, orNull);
      search(expr.operands[1], true, orNull);
    } else if (expr.as<node::If>() != nullptr && isLiteral(expr.operands[2], Value::boolean(wanted))) {
      search(expr.operands[0], false, orNull);
      // A null condition makes the whole null, whatever the branch would be.
      if (orNull || isNeverNull(expr.operands[0])) search(expr.operands[1], wanted, orNull);
    } else if (expr.as<node::If>() != nullptr && isLiteral(expr.operands[1], Value::boolean(wanted))) {
      search(expr.operands[0], true, orNull);
      if (orNull || isNeverNull(expr.operands[0])) search(expr.operands[2], wanted, orNull);
    } else if (const auto* let = expr.as<node::Let>()) {
      searchUnder({let->variable}, expr.operands[1], wanted, orNull);
    } else if (isQuantifierFor(expr, wanted) && (orNull || isNeverNull(expr.operands[0]))) {
      // In USE, a quantifier counts a null body as false, and is itself null only if its source is.
      searchUnder(expr.as<node::Loop>()->variables, expr.operands[1], wanted, !wanted && dialect_ == Dialect::Use);
      noteIfBound({&expr, wanted, orNull});
    } else {
      noteIfBound({&expr, wanted, orNull});
    }
  }

  std::vector<Shortcut> found() && { return std::move(found_); }

 private:
  bool isNeverNull(const Expr& expr) const {
    return expr.as<node::AllInstances>() != nullptr || expr.is(Op::IsDefined) || expr.is(Op::IsUndefined) ||
           (dialect_ == Dialect::Use && (expr.is(Op::Equal) || expr.is(Op::NotEqual)));
  }

  /// Whether it is a loop whose value is `verdict` if that is the verdict on every element.
  static bool isQuantifierFor(const Expr& expr, bool verdict) {
    return verdict ? expr.is(LoopKind::ForAll) : expr.is(LoopKind::Exists) || expr.is(LoopKind::One);
  }

  void noteIfBound(const Shortcut& shortcut) {
    if (!readsAny(*shortcut.part, unbound_)) found_.push_back(shortcut);
  }

  void searchUnder(const std::vector<Binding>& variables, const Expr& body, bool wanted, bool orNull) {
    for (const Binding& variable : variables) unbound_.push_back(variable.slot);
    search(body, wanted, orNull);
    unbound_.resize(unbound_.size() - variables.size());
  }

  std::vector<Slot> unbound_;
  Dialect dialect_;
  std::vector<Shortcut> found_;
};

}  // namespace

std::optional<bool> idleVerdict(LoopKind kind) {
  switch (kind) {
    case LoopKind::ForAll:
    case LoopKind::Reject:
      return true;
    case LoopKind::Exists:
    case LoopKind::One:
    case LoopKind::Any:
    case LoopKind::Select:
      return false;
    default:
      return std::nullopt;
  }
}

std::optional<Join> findJoin(const Expr& loop, std::size_t variable) {
  const auto* node = loop.as<node::Loop>();
  const auto idle = node != nullptr ? idleVerdict(node->kind) : std::nullopt;
  if (!idle || variable >= node->variables.size()) return std::nullopt;
  std::vector<Slot> unbound;
  for (const Binding& binding : std::span(node->variables).subspan(variable)) unbound.push_back(binding.slot);
  return findJoin(loop.operands[1], unbound, *idle);
}

std::optional<Join> findJoin(const Expr& condition, std::span<const Slot> unbound, bool otherwise, Dialect dialect) {
  const Slot variable = unbound.front();
  Join join{.otherwise = otherwise};
  for (const Shortcut& shortcut : findShortcuts(condition, unbound.subspan(1), otherwise, dialect)) {
    if (!shortcut.part->is(shortcut.when ? Op::NotEqual : Op::Equal)) continue;
    const Expr* key = &shortcut.part->operands.front();
    const Expr* probe = &shortcut.part->operands.back();
    if (probe->reads(variable)) std::swap(key, probe);
    if (key->freeVariables != std::vector{variable} || probe->reads(variable)) continue;
    join.keys.push_back(key);
    join.probes.push_back(probe);
  }
  return join.keys.empty() ? std::nullopt : std::optional(std::move(join));
}

std::vector<Shortcut> findShortcuts(const Expr& condition, std::span<const Slot> unbound, bool verdict,
                                    Dialect dialect) {
  ShortcutSearch search(unbound, dialect);
  search.search(condition, verdict, !verdict && dialect == Dialect::Use);
  return std::move(search).found();
}

}  // namespace specimen
