#include "engine/forall/forall_solver.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "engine/forall/instantiation.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "engine/stopwatch.hpp"
#include "logic/substitute.hpp"

namespace specimen {
namespace {

std::optional<std::size_t> placeAmong(const std::vector<Lit>& inputs, Lit leaf) {
  const auto found = std::ranges::lower_bound(inputs, leaf);
  return found != inputs.end() && *found == leaf ? std::optional<std::size_t>(found - inputs.begin()) : std::nullopt;
}

}  // namespace

CircuitMark CircuitMark::of(const Circuit& circuit) {
  return {static_cast<std::uint32_t>(circuit.size()), static_cast<std::uint32_t>(circuit.plainValues().size())};
}

BoundVariables BoundVariables::since(const Circuit& circuit, CircuitMark first) {
  BoundVariables own{first, CircuitMark::of(circuit)};
  for (std::uint32_t gate = first.gates; gate < own.end.gates; ++gate) {
    if (circuit.kind(gate) == GateKind::Input) own.inputs.emplace_back(gate, false);
  }
  return own;
}

ForallSolver::ForallSolver(Circuit& circuit, const SearchOptions& options)
    : circuit_(circuit),
      options_(options),
      effortWithTheories_(budgets::effortWithTheories),
      solver_(circuit, options.seed, options.control) {}

ForallSolver::~ForallSolver() = default;

void ForallSolver::require(Lit lit) {
  needsTheories_ = needsTheories_ || circuit_.reachesAtom(lit.gate());
  solver_.require(lit);
}

ForallSolver::Family ForallSolver::familyOf(const Forall& forall) const {
  const BoundVariables& own = forall.forbidden.own;
  std::vector<Sort> sorts;
  for (std::uint32_t number = own.first.variables; number < own.end.variables; ++number)
    sorts.push_back(sortOf(circuit_.plainValues()[number]));
  return {forall.family, own.inputs.size(), std::move(sorts)};
}

void ForallSolver::requireForall(Forall forall) {
  if (forall.where == never || forall.forbidden.formula == never) return;
  needsTheories_ = needsTheories_ || circuit_.reachesAtom(forall.forbidden.formula.gate());
  for (const Values& values : refutations_[familyOf(forall)]) ruleOut(forall, values);
  foralls_.push_back(std::move(forall));
}

void ForallSolver::ruleOut(const Forall& forall, const Values& values) {
  ruleOut(forall, circuit_.both(forall.forbidden.formula, !forall.exception.formula), values);
}

void ForallSolver::ruleOut(const Forall& forall, Lit counts, const Values& values) {
  const BoundVariables& own = forall.forbidden.own;
  // The solver may seek an exception for these values alone, so its unknowns are fresh ones.
  const auto forLeaf = [&](Lit leaf) {
    if (const auto place = placeAmong(own.inputs, leaf)) return Lit::of(values.inputs[*place]);
    return placeAmong(forall.exception.own.inputs, leaf) ? circuit_.input() : leaf;
  };
  const auto forVariable = [&](std::uint32_t number, TermId term) {
    if (own.hasVariable(number)) return circuit_.terms().constant(values.variables[number - own.first.variables]);
    return forall.exception.own.hasVariable(number) ? circuit_.variable(circuit_.plainValues()[number]) : term;
  };
  require(circuit_.implies(forall.where, !substitute(circuit_, counts, own.first.gates, forLeaf, forVariable)));
}

bool ForallSolver::ruleOutAsTerms(const Forall& forall, const Assignment& candidate, const Values& values) {
  const BoundVariables& own = forall.forbidden.own;
  if (values.variables.empty() || !circuit_.reachesAtom(forall.forbidden.formula.gate())) return false;
  const auto with = [&](Lit formula, std::optional<std::uint32_t> variable = {}, TermId image = {}) {
    const auto forLeaf = [&](Lit leaf) {
      const auto place = placeAmong(own.inputs, leaf);
      return place ? Lit::of(values.inputs[*place]) : leaf;
    };
    return substitute(circuit_, formula, own.first.gates, forLeaf,
                      [&](std::uint32_t number, TermId term) { return number == variable ? image : term; });
  };
  Lit holds = with(forall.forbidden.formula);
  Lit exception = with(forall.exception.formula);
  Valuation variables = candidate.variables();
  std::ranges::copy(values.variables, variables.begin() + own.first.variables);
  bool hasTerms = false;
  for (std::uint32_t number = own.first.variables; number < own.end.variables; ++number) {
    const Assignment present = candidate.with(variables);
    const TermId variable = circuit_.terms().variable(number, sortOf(circuit_.plainValues()[number]));
    const std::vector<TermId> instances =
        instantiationsFor(circuit_, variable, atomsOf(circuit_, holds, own.first.gates), present);
    const Value former = variables[number];
    const auto fitting = std::ranges::find_if(instances, [&](TermId instance) {
      variables[number] = present[instance];
      return variables[number] == former || candidate.with(variables)[holds];
    });
    if (fitting == instances.end()) variables[number] = former;
    if (instances.empty()) continue;
    const TermId image = fitting != instances.end() ? *fitting : circuit_.terms().constant(former);
    hasTerms = hasTerms || !circuit_.terms()[image].isConstant();
    holds = with(holds, number, image);
    exception = with(exception, number, image);
  }
  if (hasTerms) ruleOut(forall, circuit_.both(holds, !exception), values);
  return hasTerms;
}

void ForallSolver::learn(const Forall& forall, const Assignment& candidate, Values values) {
  // Constants that follow from this candidate are of no use to other universal constraints, but they are sure to rule
  // it out.
  if (ruleOutAsTerms(forall, candidate, values)) return ruleOut(forall, values);
  const Family family = familyOf(forall);
  std::vector<Values>& known = refutations_[family];
  if (std::ranges::count(known, values) > 0) return;
  for (const Forall& relative : foralls_) {
    if (familyOf(relative) == family) ruleOut(relative, values);
  }
  known.push_back(std::move(values));
}

Verdict ForallSolver::refute(const Forall& forall, const Assignment& candidate, Effort& budget, Values& values) {
  const BoundVariables& own = forall.forbidden.own;
  const auto settled = [&](Lit formula) {
    const auto forLeaf = [&](Lit leaf) {
      const bool isOpen = placeAmong(own.inputs, leaf) || placeAmong(forall.exception.own.inputs, leaf);
      return isOpen ? leaf : Lit::of(candidate[leaf]);
    };
    return substitute(circuit_, formula, own.first.gates, forLeaf, [&](std::uint32_t number, TermId term) {
      const bool isOpen = own.hasVariable(number) || forall.exception.own.hasVariable(number);
      return isOpen ? term : circuit_.terms().constant(candidate[term]);
    });
  };
  std::vector<Lit> assumptions{settled(forall.forbidden.formula)};
  if (assumptions.front() == never) return Verdict::Unsatisfiable;
  const Lit exception = settled(forall.exception.formula);
  // A universal constraint stays with its solver for good, so one with an exception gets a solver of its own.
  std::unique_ptr<ForallSolver> single;
  std::unique_ptr<ForallSolver>& verifier = exception == never ? verifier_ : single;
  if (!verifier) verifier = std::make_unique<ForallSolver>(circuit_, options_);
  verifier->requireForall({always, {exception, forall.exception.own}});
  const Verdict verdict = verifier->check(assumptions, budget);
  if (verdict != Verdict::Satisfiable) return verdict;
  // Values that set few inputs refute more candidates than this one.
  satisfyInTurn(*verifier, assumptions, mapped(own.inputs, &Lit::operator!));
  for (const Lit input : own.inputs) values.inputs.push_back(verifier->solution()[input]);
  const Valuation& variables = verifier->solution().variables();
  values.variables.assign(variables.begin() + own.first.variables, variables.begin() + own.end.variables);
  return verdict;
}

Verdict ForallSolver::check(std::span<const Lit> assumptions, Effort& budget) {
  const Stopwatch stopwatch(options_, Phase::Solving);
  for (std::size_t endlessRounds = 0; endlessRounds < budgets::roundsWithTheories;) {
    const Verdict verdict = solver_.check(assumptions, budget);
    noteSolverCall(options_, circuit_.size(), solver_.clauseCount());
    if (verdict != Verdict::Satisfiable) return verdict;
    Assignment candidate = solver_.solution();
    bool isRefuted = false;
    bool isEndless = false;
    for (const Forall& forall : foralls_) {
      if (!candidate[forall.where]) continue;
      Values values;
      const Verdict refutation = refute(forall, candidate, budget, values);
      if (refutation == Verdict::OutOfBudget) return refutation;
      if (refutation == Verdict::Unsatisfiable) continue;
      isRefuted = true;
      isEndless = isEndless || (!values.variables.empty() && circuit_.reachesAtom(forall.forbidden.formula.gate()));
      learn(forall, candidate, std::move(values));
    }
    if (!isRefuted) {
      solution_ = std::move(candidate);
      return verdict;
    }
    endlessRounds += isEndless ? 1 : 0;
    if (budget != anyEffort) budget -= std::min(budget, budgets::effortPerRound);
    if (budget == 0) break;
  }
  return Verdict::OutOfBudget;
}

bool ForallSolver::solve(std::span<const Lit> assumptions) {
  needsTheories_ =
      needsTheories_ || std::ranges::any_of(assumptions, [&](Lit lit) { return circuit_.reachesAtom(lit.gate()); });
  Effort budget = needsTheories_ ? effortWithTheories_ : effortWithSat_;
  const Verdict verdict = check(assumptions, budget);
  if (verdict == Verdict::OutOfBudget)
    throw LimitReached("the solver cannot decide the conditions on numbers or strings");
  return verdict == Verdict::Satisfiable;
}

void ForallSolver::makeValuesPlain(std::span<const Lit> assumptions) {
  Effort budget = budgets::effortPerSoft;
  if (!needsTheories_ || check(assumptions, budget) != Verdict::Satisfiable) return;
  Assignment plain = solver_.withPlainValues(solution(), assumptions);
  for (const Forall& forall : foralls_) {
    Values values;
    if (plain[forall.where] && refute(forall, plain, budget, values) != Verdict::Unsatisfiable) return;
  }
  solution_ = std::move(plain);
}

}  // namespace specimen
