#include "engine/strategies/lazy_whole.hpp"

#include <algorithm>
#include <array>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/stopwatch.hpp"
#include "engine/strategies/stages.hpp"
#include "engine/values/possible_values.hpp"

namespace specimen {

LazyWhole::LazyWhole(const Demands& demands, const Relaxation& relaxation, std::span<const Term> terms,
                     std::size_t unrolling, const SearchOptions& options)
    : options_(options),
      attempt_(demands, relaxation, denseSpace(demands, relaxation, newObjectsAllowed(demands, relaxation)), unrolling,
               limits::groundingSize, options) {
  for (const Requirement& requirement : demands.all()) {
    if (!relaxation.keeps(requirement)) continue;
    if (requirement.need == Need::Invariant) {
      untried_.push_back(requirement);
    } else {
      attempt_.require(attempt_.literalOf(requirement));
    }
  }
  for (const Term& term : terms) {
    const auto values = options.strategies.deferring ? possibleValues(demands, relaxation, term.expr) : std::nullopt;
    if (values) {
      attempt_.abstractTerm(term.expr, *values);
      untriedTerms_.push_back(&term.expr);
    } else {
      attempt_.valueOf(term.expr);
    }
  }
}

void LazyWhole::requireGoal(Lit goal) {
  goals_.push_back(goal);
  attempt_.require(goal);
}

bool LazyWhole::goalsContradictEachOther() {
  std::vector<Lit> lits = goals_;
  lits.push_back(attempt_.abstractionsAreValid());
  const Stopwatch stopwatch(options_, Phase::Solving);
  Solver solver(attempt_.circuit(), options_.seed, options_.control);
  for (const Lit lit : lits) solver.require(lit);
  Effort budget = budgets::effortPerRelaxation;
  return attempt_.objects().space().isComplete && solver.check({}, budget) == Verdict::Unsatisfiable;
}

bool LazyWhole::refutesWithCheapInvariants() {
  groundWhatIsCheap();
  const std::size_t slices =
      std::min<std::size_t>(cheapInvariants_.size(), budgets::effortForAllRelaxations / budgets::effortPerRelaxation);
  const Effort each = budgets::effortPerRelaxation * slices / std::max<std::size_t>(1, cheapInvariants_.size());
  return refutes({}, budgets::effortPerRelaxation) ||
         std::ranges::any_of(cheapInvariants_, [&](Lit invariant) { return refutes(std::array{invariant}, each); }) ||
         refutes(cheapInvariants_, budgets::effortForAllRelaxations);
}

bool LazyWhole::sparesWork() {
  groundWhatIsCheap();
  return !costlyInvariants_.empty() || !costlyTerms_.empty();
}

void LazyWhole::finish() {
  groundWhatIsCheap();
  const Stopwatch stopwatch(options_, Phase::Grounding);
  for (const Lit invariant : std::exchange(cheapInvariants_, {})) attempt_.require(invariant);
  for (const Requirement& invariant : std::exchange(costlyInvariants_, {}))
    attempt_.require(attempt_.literalOf(invariant));
  for (const Expr* term : std::exchange(costlyTerms_, {})) attempt_.settle(*term);
}

/// Grounds something unless that proves costly.
bool LazyWhole::isCheap(const std::function<void()>& grounding) {
  Circuit& circuit = attempt_.circuit();
  const std::size_t allowance = circuit.allowance();
  if (options_.strategies.deferring)
    circuit.allow(std::min(allowance, circuit.spent() + options_.strategies.cheapGrounding));
  bool finished = true;
  try {
    grounding();
  } catch (const LimitReached&) {
    finished = false;
  }
  circuit.allow(allowance);
  return finished;
}

void LazyWhole::groundWhatIsCheap() {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  for (const Expr* term : std::exchange(untriedTerms_, {})) {
    if (!isCheap([&] { attempt_.settle(*term); })) costlyTerms_.push_back(term);
  }
  for (const Requirement& invariant : std::exchange(untried_, {})) {
    if (!isCheap([&] { cheapInvariants_.push_back(attempt_.literalOf(invariant)); }))
      costlyInvariants_.push_back(invariant);
  }
}

bool LazyWhole::refutes(std::span<const Lit> assumptions, Effort budget) {
  return attempt_.check(assumptions, budget) == Answer::None;
}

}  // namespace specimen
