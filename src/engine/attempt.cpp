#include "engine/attempt.hpp"

#include <algorithm>

#include "engine/stopwatch.hpp"
#include "engine/strategies/symmetry.hpp"
#include "ground/requirement_logic.hpp"
#include "ground/space/unknowns.hpp"
#include "ground/values/comparison.hpp"
#include "logic/parts.hpp"

namespace specimen {

Attempt::Attempt(const Demands& demands, const Relaxation& relaxation, Space space, std::size_t unrolling,
                 std::size_t allowance, const SearchOptions& options)
    : options_(options),
      circuit_(allowance),
      objects_(circuit_, demands, std::move(space), growthFor(unrolling)),
      grounder_(circuit_, objects_, relaxation, unrolling, options.control) {
  circuit_.obey(options.control);
  require(objects_.wellFormed());
  if (options.statistics != nullptr) ++options.statistics->attempts;
}

Lit Attempt::literalOf(const Requirement& requirement) {
  const auto [holds, cutOff] = specimen::literalOf(grounder_, requirement);
  nothingCutOff_ = circuit_.both(nothingCutOff_, !cutOff);
  return circuit_.either(holds, cutOff);
}

Unrolled<Sym> Attempt::ground(const Expr& expr) {
  Unrolled<Sym> result = grounder_.run([&] { return grounder_.term(expr); });
  nothingCutOff_ = circuit_.both(nothingCutOff_, !result.cutOff);
  return result;
}

const Unrolled<Sym>& Attempt::valueOf(const Expr& expr) {
  auto known = values_.find(&expr);
  if (known == values_.end()) known = values_.emplace(&expr, ground(expr)).first;
  return known->second;
}

void Attempt::abstractTerm(const Expr& expr, const Domain& domain) {
  const Table<ObjectId, Lit> noObjects;
  const Table<ClassId, std::vector<Item>> noInstances;
  Unknowns unknowns(circuit_, noObjects, noInstances);
  values_.emplace(&expr, Unrolled<Sym>{unknowns.anyOf(domain).value, never});
  abstractionsAreValid_ = circuit_.both(abstractionsAreValid_, circuit_.all(unknowns.constraints()));
  require(abstractionsAreValid_);
}

Lit Attempt::settle(const Expr& expr) {
  const auto [value, cutOff] = ground(expr);
  const Lit tie = circuit_.either(cutOff, equal(circuit_, values_.at(&expr).value, value));
  require(tie);
  return tie;
}

void Attempt::require(Lit lit) {
  isRefuted_ = isRefuted_ || lit == never;
  if (lit != always) unsent_.push_back(lit);
}

void Attempt::breakSymmetry(const Table<ClassId, bool>& namesMatter) {
  symmetryBroken_ = isSymmetryLeader(circuit_, objects_, namesMatter);
}

Answer Attempt::check(std::span<const Lit> assumptions, Effort& budget) {
  std::vector<Lit> all(assumptions.begin(), assumptions.end());
  all.push_back(symmetryBroken_);
  const Verdict verdict = improve(all, budget);
  if (verdict != Verdict::Unsatisfiable) return verdict == Verdict::Satisfiable ? Answer::Found : Answer::OutOfBudget;
  if (std::erase(core_, nothingCutOff_) > 0) {
    // What is cut off counts as satisfied, so this is a relaxation.
    const Verdict relaxed = solveOnce(all, budget);
    if (relaxed != Verdict::Unsatisfiable)
      return relaxed == Verdict::Satisfiable ? Answer::TooShallow : Answer::OutOfBudget;
  }
  std::erase(core_, symmetryBroken_);
  return objects_.space().isComplete ? Answer::None : Answer::NoneInGuess;
}

std::optional<Answer> Attempt::checkInParts(Effort effortPerPart) {
  if (solver_ || isRefuted_ || solution_) return std::nullopt;
  const Stopwatch stopwatch(options_, Phase::Solving);
  std::vector<Lit> requirements = unsent_;
  requirements.push_back(nothingCutOff_);
  if (std::ranges::any_of(requirements, [&](Lit lit) { return circuit_.reachesAtom(lit.gate()); })) return std::nullopt;
  const Parts parts(circuit_, requirements);
  if (nothingCutOff_ == never || parts.largestShare() > 0.5) return std::nullopt;
  const auto trueInputs = parts.solve(options_.seed, options_.jobs, effortPerPart, options_.control);
  noteSolverCall(options_, circuit_.size(), 0);
  if (trueInputs) solution_.emplace(circuit_, *trueInputs, Valuation());
  return trueInputs ? Answer::Found : Answer::OutOfBudget;
}

void Attempt::makeValuesPlain(std::vector<Lit> kept) {
  if (!solver_) return;
  const Stopwatch stopwatch(options_, Phase::Solving);
  kept.push_back(nothingCutOff_);
  solution_.emplace(solver_->withPlainValues(*solution_, kept));
}

Verdict Attempt::improve(std::vector<Lit> assumptions, Effort& budget) {
  assumptions.push_back(nothingCutOff_);
  const Verdict verdict = solveOnce(assumptions, budget);
  const Stopwatch stopwatch(options_, Phase::Solving);
  if (verdict == Verdict::Satisfiable) solution_.emplace(solver_->solution());
  return verdict;
}

Verdict Attempt::solveOnce(std::span<const Lit> assumptions, Effort& budget) {
  const Stopwatch stopwatch(options_, Phase::Solving);
  core_.clear();
  if (isRefuted_) return Verdict::Unsatisfiable;
  if (!solver_) solver_ = std::make_unique<Solver>(circuit_, options_.seed, options_.control);
  for (const Lit lit : std::exchange(unsent_, {})) solver_->require(lit);
  const Verdict verdict = solver_->check(assumptions, budget);
  if (verdict == Verdict::Unsatisfiable) core_ = solver_->core();
  noteSolverCall(options_, circuit_.size(), solver_->clauseCount());
  return verdict;
}

}  // namespace specimen
