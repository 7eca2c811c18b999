#include "engine/explain/narrow.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "engine/explain/selectors.hpp"
#include "engine/reachable_expressions.hpp"
#include "engine/refutation.hpp"
#include "model/ocl/expr_shapes.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

using Exprs = std::vector<const Expr*>;

bool isPlain(const Expr& expr) {
  return expr.as<node::Literal>() != nullptr || expr.as<node::Variable>() != nullptr;
}

/// Whether it only combines the verdicts of its parts, and so is never at fault apart from them.
bool combinesVerdicts(const Expr& expr) {
  return isConnective(expr) || expr.as<node::If>() != nullptr || expr.as<node::Let>() != nullptr ||
         expr.as<node::Call>() != nullptr || isQuantifier(expr);
}

/// The nearest Boolean expressions below `expr` that are worth blaming by themselves.
void addParts(const Model& model, const Expr& expr, Exprs& parts) {
  const auto* call = expr.as<node::Call>();
  const Expr* body = call != nullptr && expr.type.is(TypeKind::Boolean) ? onlyQueryOf(model, call->operation) : nullptr;
  if (body != nullptr && !isPlain(*body)) parts.push_back(body);
  for (const Expr& operand : expr.operands) {
    const bool continuesChain = (expr.is(Op::And) && operand.is(Op::And)) || (expr.is(Op::Or) && operand.is(Op::Or));
    // `not x.active` and `x.active = true` say more as a whole.
    const bool readsWithParent =
        (expr.is(Op::Not) && !combinesVerdicts(operand)) ||
        (operand.as<node::Attribute>() != nullptr && !combinesVerdicts(expr) && expr.as<node::Loop>() == nullptr);

    if (operand.type.is(TypeKind::Boolean) && !continuesChain && !readsWithParent && !isPlain(operand)) {
      parts.push_back(&operand);
    } else {
      addParts(model, operand, parts);
    }
  }
}

class Narrower {
 public:
  Narrower(const Demands& demands, const Core& core, const SearchOptions& options)
      : demands_(demands), core_(core), options_(options) {
    for (const Requirement& requirement : core.requirements) {
      if (requirement.need == Need::Invariant) roots_.push_back(&bodyOf(requirement));
    }
    if (core.premises.goal) roots_.push_back(&core.premises.goal->expr);
    for (const Expr* root : roots_) explore(*root);
    kept_ = reachedAmong({});
  }

  void narrow(Conflict& conflict) {
    try {
      if (!kept_.empty()) dropUnneeded();
    } catch (const Stopped&) {
      // What is still kept is blamed.
      selectors_.reset();
    }
    for (std::size_t i = 0; i < core_.requirements.size(); ++i) {
      if (core_.requirements[i].need == Need::Invariant)
        conflict.causes[i].parts = blamedIn(bodyOf(core_.requirements[i]));
    }
    if (core_.premises.goal) conflict.goalParts = blamedIn(core_.premises.goal->expr);
  }

 private:
  const Expr& bodyOf(const Requirement& invariant) const {
    return demands_.model().invariants[invariant.id<InvariantId>()].body;
  }

  void explore(const Expr& expr) {
    const auto [entry, isNew] = parts_.try_emplace(&expr);
    if (!isNew) return;
    addParts(demands_.model(), expr, entry->second);
    for (const Expr* part : entry->second) explore(*part);
  }

  /// The parts that are not `dropped` nor only within such, outer ones first.
  Exprs reachedAmong(const std::set<const Expr*>& dropped) const {
    Exprs reached;
    std::set<const Expr*> seen = dropped;
    const std::function<void(const Expr*)> visit = [&](const Expr* expr) {
      for (const Expr* part : parts_.at(expr)) {
        if (!seen.insert(part).second) continue;
        reached.push_back(part);
        visit(part);
      }
    };
    std::ranges::for_each(roots_, visit);
    return reached;
  }

  bool isKept(const Expr* part) const { return std::ranges::find(kept_, part) != kept_.end(); }

  void dropUnneeded() {
    const Exprs all = kept_;
    relaxation_ = keepingOnly(demands_, unionOf(core_.requirements, core_.premises.background), options_.control);
    Relaxation switched = relaxation_;
    switched.loosened.insert(all.begin(), all.end());
    selectors_ = Selectors::open(demands_,
                                 {.relaxation = std::move(switched),
                                  .premises = core_.premises,
                                  .effort = core_.isQuick ? budgets::effortPerQuickTrial : budgets::effortPerTrial,
                                  .onlyDecides = true},
                                 options_);
    if (selectors_) tryWithout(nullptr, all);
    for (const Expr* part : all) {
      if (isKept(part)) tryWithout(part, all);
    }
  }

  void tryWithout(const Expr* part, const Exprs& all) {
    options_.control.progress("narrowing the conflict");
    const auto othersThan = [&](const Exprs& some) {
      std::set<const Expr*> others(all.begin(), all.end());
      for (const Expr* each : some) others.erase(each);
      return others;
    };
    Exprs trial = kept_;
    std::erase(trial, part);
    Answer answer = selectors_ ? selectors_->check(trial) : Answer::OutOfBudget;
    if (answer == Answer::NoneInGuess) {
      // The solver may have left out parts that only more objects need.
      Exprs untrimmed = kept_;
      std::erase(untrimmed, part);
      for (const Exprs& some : {trial, untrimmed}) {
        Refutation refutation = refutationOf(core_);
        refutation.loosened = othersThan(some);
        if (!isQuicklyProved(demands_, refutation, options_.control)) continue;
        kept_ = reachedAmong(refutation.loosened);
        return;
      }
    }
    if (answer == Answer::OutOfBudget || answer == Answer::TooShallow) {
      selectors_.reset();
      if (part == nullptr || core_.isQuick || searched_++ >= budgets::narrowingSearches) return;
      relaxation_.loosened = othersThan(trial);
      answer = SideSearch(demands_, relaxation_, core_.premises, options_)
                   .run(budgets::effortPerTrial / budgets::narrowingSearches);
    }
    if (answer == Answer::None) kept_ = reachedAmong(othersThan(trial));
  }

  std::vector<Span> blamedIn(const Expr& root) const {
    std::vector<Span> spans;
    std::set<const Expr*> seen;
    addBlamed(root, spans, seen);
    return spans;
  }

  void addBlamed(const Expr& expr, std::vector<Span>& spans, std::set<const Expr*>& seen) const {
    if (!seen.insert(&expr).second) return;
    const Exprs& parts = parts_.at(&expr);
    const auto keptCount =
        static_cast<std::size_t>(std::ranges::count_if(parts, [&](auto* part) { return isKept(part); }));
    if (keptCount == 0 || !combinesVerdicts(expr)) {
      // If the body of a quantifier does not matter, its collection does.
      const bool bodyIsDropped = isQuantifier(expr) && std::ranges::find(parts, &expr.operands[1]) != parts.end();
      if (const Span span = bodyIsDropped ? expr.operands[0].span : expr.span) spans.push_back(span);
      if (isWhollyKept(expr)) return;
    }
    for (const Expr* part : parts) {
      if (isKept(part)) addBlamed(*part, spans, seen);
    }
  }

  bool isWhollyKept(const Expr& expr) const {
    bool isWhole = true;
    for (const Expr& operand : expr.operands)
      forEachNode(operand, [&](const Expr& inner) { isWhole &= !parts_.contains(&inner) || isKept(&inner); });
    return isWhole;
  }

  const Demands& demands_;
  const Core& core_;
  const SearchOptions& options_;
  Exprs roots_;
  std::map<const Expr*, Exprs> parts_;
  Exprs kept_;  ///< Always enough for the conflict.
  Relaxation relaxation_;
  std::unique_ptr<Selectors> selectors_;
  int searched_ = 0;
};

}  // namespace

void narrow(const Demands& demands, const Core& core, Conflict& conflict, const SearchOptions& options) {
  // Its formulas have a switch for each part of the text as it is written, so their size says nothing of the search.
  SearchOptions uncounted = options;
  uncounted.statistics = nullptr;
  Narrower(demands, core, uncounted).narrow(conflict);
}

}  // namespace specimen
