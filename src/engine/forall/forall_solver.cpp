#include "engine/forall/forall_solver.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "engine/behaviour/witness.hpp"
#include "engine/stopwatch.hpp"
#include "logic/counting.hpp"
#include "logic/substitute.hpp"

namespace specimen {
namespace {

constexpr Effort effortPerSoft = 300'000;
/// Every round of refuting counts as so much work, since most of it is not the solver's.
constexpr Effort effortPerRound = 20'000;
/// With endlessly many values, the refuting need not come to an end.
constexpr std::size_t roundsWithTheories = 100;

std::optional<std::size_t> placeAmong(const std::vector<Lit>& inputs, Lit leaf) {
  const auto found = std::ranges::lower_bound(inputs, leaf);
  return found != inputs.end() && *found == leaf ? std::optional<std::size_t>(found - inputs.begin()) : std::nullopt;
}

}  // namespace

CircuitMark CircuitMark::of(const Circuit& circuit) {
  return {static_cast<std::uint32_t>(circuit.size()), static_cast<std::uint32_t>(circuit.plainValues().size())};
}

OwnUnknowns OwnUnknowns::since(const Circuit& circuit, CircuitMark first) {
  OwnUnknowns own{first, CircuitMark::of(circuit)};
  for (std::uint32_t gate = first.gates; gate < own.end.gates; ++gate) {
    if (circuit.kind(gate) == GateKind::Input) own.inputs.emplace_back(gate, false);
  }
  return own;
}

Prover::Prover(Circuit& circuit, const SearchOptions& options, Patience patience)
    : circuit_(circuit), options_(options), patience_(patience), solver_(circuit, options.seed, options.control) {}

Prover::~Prover() = default;

void Prover::require(Lit lit) {
  needsTheories_ = needsTheories_ || circuit_.reachesAtom(lit.gate());
  solver_.require(lit);
}

Prover::Family Prover::familyOf(const Forall& forall) const {
  const OwnUnknowns& own = forall.denied.own;
  std::vector<Sort> sorts;
  for (std::uint32_t number = own.first.variables; number < own.end.variables; ++number)
    sorts.push_back(sortOf(circuit_.plainValues()[number]));
  return {forall.family, own.inputs.size(), std::move(sorts)};
}

void Prover::deny(Forall forall) {
  if (forall.where == never || forall.denied.formula == never) return;
  needsTheories_ = needsTheories_ || circuit_.reachesAtom(forall.denied.formula.gate());
  for (const Values& values : refutations_[familyOf(forall)]) ruleOut(forall, values);
  foralls_.push_back(std::move(forall));
}

void Prover::ruleOut(const Forall& forall, const Values& values) {
  ruleOut(forall, circuit_.both(forall.denied.formula, !forall.excuse.formula), values);
}

void Prover::ruleOut(const Forall& forall, Lit counts, const Values& values) {
  const OwnUnknowns& own = forall.denied.own;
  // The solver may seek an excuse for these values alone, so its unknowns are fresh ones.
  const auto forLeaf = [&](Lit leaf) {
    if (const auto place = placeAmong(own.inputs, leaf)) return Lit::of(values.inputs[*place]);
    return placeAmong(forall.excuse.own.inputs, leaf) ? circuit_.input() : leaf;
  };
  const auto forVariable = [&](std::uint32_t number, TermId term) {
    if (own.hasVariable(number)) return circuit_.terms().constant(values.variables[number - own.first.variables]);
    return forall.excuse.own.hasVariable(number) ? circuit_.variable(circuit_.plainValues()[number]) : term;
  };
  require(circuit_.implies(forall.where, !substitute(circuit_, counts, own.first.gates, forLeaf, forVariable)));
}

bool Prover::ruleOutAsTerms(const Forall& forall, const Assignment& candidate, const Values& values) {
  const OwnUnknowns& own = forall.denied.own;
  if (values.variables.empty() || !circuit_.reachesAtom(forall.denied.formula.gate())) return false;
  const auto with = [&](Lit formula, std::optional<std::uint32_t> variable = {}, TermId image = {}) {
    const auto forLeaf = [&](Lit leaf) {
      const auto place = placeAmong(own.inputs, leaf);
      return place ? Lit::of(values.inputs[*place]) : leaf;
    };
    return substitute(circuit_, formula, own.first.gates, forLeaf,
                      [&](std::uint32_t number, TermId term) { return number == variable ? image : term; });
  };
  Lit holds = with(forall.denied.formula);
  Lit excuse = with(forall.excuse.formula);
  Valuation variables = candidate.variables();
  std::ranges::copy(values.variables, variables.begin() + own.first.variables);
  bool hasTerms = false;
  for (std::uint32_t number = own.first.variables; number < own.end.variables; ++number) {
    const Assignment present = candidate.with(variables);
    const TermId variable = circuit_.terms().variable(number, sortOf(circuit_.plainValues()[number]));
    const std::vector<TermId> witnesses =
        witnessesFor(circuit_, variable, atomsOf(circuit_, holds, own.first.gates), present);
    const Value former = variables[number];
    const auto fitting = std::ranges::find_if(witnesses, [&](TermId witness) {
      variables[number] = present[witness];
      return variables[number] == former || candidate.with(variables)[holds];
    });
    if (fitting == witnesses.end()) variables[number] = former;
    if (witnesses.empty()) continue;
    const TermId image = fitting != witnesses.end() ? *fitting : circuit_.terms().constant(former);
    hasTerms = hasTerms || !circuit_.terms()[image].isConstant();
    holds = with(holds, number, image);
    excuse = with(excuse, number, image);
  }
  if (hasTerms) ruleOut(forall, circuit_.both(holds, !excuse), values);
  return hasTerms;
}

void Prover::learn(const Forall& forall, const Assignment& candidate, Values values) {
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

Verdict Prover::refute(const Forall& forall, const Assignment& candidate, Effort& budget, Values& values) {
  const OwnUnknowns& own = forall.denied.own;
  const auto settled = [&](Lit formula) {
    const auto forLeaf = [&](Lit leaf) {
      const bool isOpen = placeAmong(own.inputs, leaf) || placeAmong(forall.excuse.own.inputs, leaf);
      return isOpen ? leaf : Lit::of(candidate[leaf]);
    };
    return substitute(circuit_, formula, own.first.gates, forLeaf, [&](std::uint32_t number, TermId term) {
      const bool isOpen = own.hasVariable(number) || forall.excuse.own.hasVariable(number);
      return isOpen ? term : circuit_.terms().constant(candidate[term]);
    });
  };
  std::vector<Lit> assumptions{settled(forall.denied.formula)};
  if (assumptions.front() == never) return Verdict::Unsatisfiable;
  const Lit excuse = settled(forall.excuse.formula);
  // A universal constraint stays with its prover for good, so one with an excuse gets a prover of its own.
  std::unique_ptr<Prover> single;
  std::unique_ptr<Prover>& opponent = excuse == never ? opponent_ : single;
  if (!opponent) opponent = std::make_unique<Prover>(circuit_, options_);
  opponent->deny({always, {excuse, forall.excuse.own}});
  const Verdict verdict = opponent->check(assumptions, budget);
  if (verdict != Verdict::Satisfiable) return verdict;
  // Values that set few inputs refute more candidates than this one.
  std::vector<Lit> unset(own.inputs.size());
  std::ranges::transform(own.inputs, unset.begin(), [](Lit input) { return !input; });
  opponent->prefer(unset, assumptions);
  for (const Lit input : own.inputs) values.inputs.push_back(opponent->solution()[input]);
  const Valuation& variables = opponent->solution().variables();
  values.variables.assign(variables.begin() + own.first.variables, variables.begin() + own.end.variables);
  return verdict;
}

Verdict Prover::check(std::span<const Lit> assumptions, Effort& budget) {
  const Stopwatch stopwatch(options_, Phase::Solving);
  for (std::size_t endlessRounds = 0; endlessRounds < roundsWithTheories;) {
    const Verdict verdict = solver_.check(assumptions, budget);
    if (Statistics* statistics = options_.statistics) {
      ++statistics->solverCalls;
      statistics->gates = std::max(statistics->gates, circuit_.size());
      statistics->clauses = std::max(statistics->clauses, solver_.clauseCount());
    }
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
      isEndless = isEndless || (!values.variables.empty() && circuit_.reachesAtom(forall.denied.formula.gate()));
      learn(forall, candidate, std::move(values));
    }
    if (!isRefuted) {
      solution_ = std::move(candidate);
      return verdict;
    }
    endlessRounds += isEndless ? 1 : 0;
    if (budget != anyEffort) budget -= std::min(budget, effortPerRound);
    if (budget == 0) break;
  }
  return Verdict::OutOfBudget;
}

bool Prover::solve(std::span<const Lit> assumptions) {
  needsTheories_ =
      needsTheories_ || std::ranges::any_of(assumptions, [&](Lit lit) { return circuit_.reachesAtom(lit.gate()); });
  Effort budget = needsTheories_ ? patience_.withTheories : patience_.otherwise;
  const Verdict verdict = check(assumptions, budget);
  if (verdict == Verdict::OutOfBudget)
    throw LimitReached("the solver cannot decide the conditions on numbers or strings");
  return verdict == Verdict::Satisfiable;
}

void Prover::makeValuesPlain(std::span<const Lit> assumptions) {
  Effort budget = effortPerSoft;
  if (!needsTheories_ || check(assumptions, budget) != Verdict::Satisfiable) return;
  Assignment plain = solver_.withPlainValues(solution(), assumptions);
  for (const Forall& forall : foralls_) {
    Values values;
    if (plain[forall.where] && refute(forall, plain, budget, values) != Verdict::Unsatisfiable) return;
  }
  solution_ = std::move(plain);
}

void Prover::prefer(std::span<const Lit> soft, std::vector<Lit>& assumptions) {
  for (const Lit softOne : soft) {
    if (softOne.isConstant()) continue;
    assumptions.push_back(softOne);
    Effort budget = effortPerSoft;
    if (!solution()[softOne] && check(assumptions, budget) != Verdict::Satisfiable) assumptions.pop_back();
  }
}

void Prover::minimise(std::span<const Lit> counted, std::vector<Lit>& assumptions) {
  const auto count = [&] { return std::ranges::count_if(counted, [&](Lit lit) { return solution()[lit]; }); };
  // From below, since the least is mostly small and a small bound is a small formula.
  std::int64_t least = 0;
  for (std::int64_t stride = 1; least < count(); stride *= 2) {
    const std::int64_t bound = std::min(least + stride - 1, (least + count() - 1) / 2);
    assumptions.push_back(atMost(circuit_, counted, bound));
    if (!solve(assumptions)) least = bound + 1;
    assumptions.pop_back();
  }
  assumptions.push_back(atMost(circuit_, counted, least));
}

}  // namespace specimen
