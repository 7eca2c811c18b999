#pragma once

#include <functional>
#include <optional>
#include <set>

#include "normal/call_graph.hpp"
#include "normal/risk.hpp"
#include "normal/trees.hpp"

namespace specimen {

/// Makes the normal form of one expression, from the leaves up: each rule takes operands in normal form, and gives the
/// normal form of one node over them. While it works, every binder has a slot of its own, so none captures a variable.
///
/// rewriter.cpp has the dispatch; the other members are in the files that their comments name.
class Rewriter {
 public:
  /// `frame` has the risks of the free variables.
  Rewriter(const Model& model, const CallGraph& calls, std::vector<Risk> frame);

  Expr normalise(const Expr& expr);
  /// The sub-expressions in `unknown` become the variable in slot 0, which the frame must then have.
  Expr normalise(const Invariant& invariant, const std::set<const Expr*>& unknown);

 private:
  /// What stands for each variable of the expression that is being read.
  using Meanings = std::map<Slot, const Expr*>;
  /// Makes an expression from what stands for a variable.
  using Scoped = std::function<Expr(const Expr&)>;

  bool isOmg() const { return model_.dialect == Dialect::Omg; }
  Risk risk(const Expr& expr) { return riskInAnyState(model_, expr, risks_); }
  /// Whether its evaluation surely ends. No rule runs what is not total in more cases than the original does.
  bool isTotal(const Expr& expr) const;
  /// Whether it makes no difference how often it is evaluated, if at all.
  bool isHarmless(const Expr& expr) { return isTotal(expr) && !risk(expr).invalid; }

  Expr rewrite(const Expr& expr, const Meanings& meanings);
  Expr rewriteBinder(const Expr& expr, const Meanings& meanings);
  Expr rewriteQuantifier(LoopKind kind, std::span<const Binding> variables, const Expr& source, const Expr& body,
                         Meanings meanings, Span span);
  Expr operation(Op op, Type type, std::vector<Expr> operands);

  Binding declare(Binding variable, Risk risk);
  /// Gives fresh slots to the bindings of a copy of the binder. `meanings` then points into the result.
  [[nodiscard]] std::vector<Expr> redeclare(const Expr& binder, const std::vector<Binding*>& bindings, Risk source,
                                            Meanings& meanings);
  Expr variable(const Binding& binding) const;
  Expr literal(Value value, Type type) const;
  Expr boolean(bool truth) const;
  template <class... Operands>
  Expr predicate(Op op, Operands... operands) const {
    return makeExpr(node::Builtin{op}, Type::of(TypeKind::Boolean), span_, movedOperands(std::move(operands)...));
  }

  // inlining.cpp
  Expr copy(const Expr& expr, const Meanings& meanings = {});
  bool mayCopy(const Expr& value, std::size_t uses) const;
  Expr share(const Binding& declared, Expr value, std::size_t uses, const Scoped& body);
  const Expr* bodyToInline(const Expr& call, std::span<const Expr> arguments);
  Expr inlined(const Expr& call, const Expr& body, std::span<Expr> arguments, Meanings meanings);

  // connectives.cpp
  Expr connect(Op op, Expr left, Expr right);
  Expr connect(Op op, std::span<Expr> operands);
  Expr negate(Expr condition);
  Expr opposite(Expr condition);
  Expr isTrue(Expr condition);
  Expr isNotTrue(Expr condition) { return negate(isTrue(std::move(condition))); }
  Expr whereTrue(Expr condition);
  Expr conditional(Type type, Expr condition, Expr then, Expr otherwise);

  // comparisons.cpp
  Expr equal(Expr left, Expr right);
  Expr less(Op op, Expr left, Expr right);
  Expr isUndefined(Expr value);
  Expr isEmpty(Expr collection);
  Expr size(Expr collection);
  std::optional<Expr> losesNothing(const Expr& part, const Expr& whole);

  // quantifiers.cpp
  bool isOneToOne(const Expr& collection);
  bool isPlainFilter(const Expr& loop);
  Expr loop(LoopKind kind, Expr source, Binding iterator, Expr body);
  bool absorbSource(LoopKind kind, Expr& source, Binding& iterator, Expr& body);
  Expr search(Op op, Expr collection, Expr element);

  // folds.cpp
  std::optional<Expr> namedFold(const Expr& iterate);
  std::optional<Expr> quantifierFold(const Expr& iterate);
  std::optional<Expr> sumFold(Expr source, const Binding& iterator, Slot total, const Expr& step);
  Expr sum(Type type, Expr terms);

  // keys.cpp
  std::optional<Expr> withKeysApart(const Expr& source, const Binding& iterator, const Expr& body);
  std::optional<Expr> keyByCounting(const Expr& source, Slot one, const Expr& condition);
  std::optional<Expr> keysByPairs(const Expr& source, Slot one, const Expr& condition);
  std::optional<Expr> keyByClause(const Expr& others, Slot one, std::span<const Expr* const> clause);
  std::optional<Expr> unique(const Expr& others, std::span<const Expr* const> parts,
                             std::span<const Expr* const> exemptions);

  const Model& model_;
  const CallGraph& calls_;
  Slot frameSize_;
  std::vector<Risk> risks_;  ///< By slot.
  const std::set<const Expr*>* unknown_ = nullptr;
  Span span_;  ///< Of the expression that the rules are replacing, and so of the nodes that they make.
};

}  // namespace specimen
