#include "search/behaviour/prover.hpp"

#include <algorithm>

#include "logic/counting.hpp"
#include "logic/substitute.hpp"
#include "search/stopwatch.hpp"

namespace specimen {
namespace {

constexpr Effort effortPerWish = 300'000;
/// Every round of refuting counts as so much work, since most of it is not the solver's.
constexpr Effort effortPerRound = 20'000;

std::optional<std::size_t> placeAmong(const std::vector<Lit>& inputs, Lit leaf) {
  const auto found = std::ranges::lower_bound(inputs, leaf);
  return found != inputs.end() && *found == leaf ? std::optional<std::size_t>(found - inputs.begin()) : std::nullopt;
}

std::uint32_t firstGateOf(const Denial& denial, const Circuit& circuit) {
  if (!denial.denied.inputs.empty()) return denial.denied.inputs.front().gate();
  return denial.excuse.inputs.empty() ? static_cast<std::uint32_t>(circuit.size())
                                      : denial.excuse.inputs.front().gate();
}

}  // namespace

Prover::Prover(Circuit& circuit, const SearchOptions& options)
    : circuit_(circuit), options_(options), solver_(circuit, options.seed, options.control) {}

Prover::~Prover() = default;

void Prover::deny(Denial denial) {
  if (denial.where == never || denial.denied.formula == never) return;
  for (const Values& values : refutations_[familyOf(denial)]) ruleOut(denial, values);
  denials_.push_back(std::move(denial));
}

void Prover::ruleOut(const Denial& denial, const Values& values) {
  const Lit counts = circuit_.both(denial.denied.formula, !denial.excuse.formula);
  // The solver may seek an excuse for these values alone, so its inputs are fresh ones.
  const Lit instance = substitute(circuit_, counts, firstGateOf(denial, circuit_), [&](Lit leaf) {
    if (const auto place = placeAmong(denial.denied.inputs, leaf)) return Lit::of(values[*place]);
    return placeAmong(denial.excuse.inputs, leaf) ? circuit_.input() : leaf;
  });
  solver_.require(circuit_.implies(denial.where, !instance));
}

Verdict Prover::refute(const Denial& denial, const Assignment& candidate, Effort& budget, Values& values) {
  const auto settled = [&](Lit formula) {
    return substitute(circuit_, formula, firstGateOf(denial, circuit_), [&](Lit leaf) {
      const bool isOpen = placeAmong(denial.denied.inputs, leaf) || placeAmong(denial.excuse.inputs, leaf);
      return isOpen ? leaf : Lit::of(candidate[leaf]);
    });
  };
  std::vector<Lit> assumptions{settled(denial.denied.formula)};
  if (assumptions.front() == never) return Verdict::Unsatisfiable;
  const Lit excuse = settled(denial.excuse.formula);
  // A denial stays with its prover for good, so one with an excuse gets a prover of its own.
  std::unique_ptr<Prover> own;
  std::unique_ptr<Prover>& opponent = excuse == never ? opponent_ : own;
  if (!opponent) opponent = std::make_unique<Prover>(circuit_, options_);
  opponent->deny({always, {excuse, denial.excuse.inputs}});
  const Verdict verdict = opponent->check(assumptions, budget);
  if (verdict != Verdict::Satisfiable) return verdict;
  // Values that set few inputs refute more candidates than this one.
  std::vector<Lit> unset(denial.denied.inputs.size());
  std::ranges::transform(denial.denied.inputs, unset.begin(), [](Lit input) { return !input; });
  opponent->prefer(unset, assumptions);
  for (const Lit input : denial.denied.inputs) values.push_back(opponent->solution()[input]);
  return verdict;
}

Verdict Prover::check(std::span<const Lit> assumptions, Effort& budget) {
  const Stopwatch stopwatch(options_, Phase::Solving);
  for (;;) {
    const Verdict verdict = solver_.check(assumptions, budget);
    if (Statistics* statistics = options_.statistics) {
      ++statistics->solverCalls;
      statistics->gates = std::max(statistics->gates, circuit_.size());
      statistics->clauses = std::max(statistics->clauses, solver_.clauseCount());
    }
    if (verdict != Verdict::Satisfiable) return verdict;
    Assignment candidate = solver_.solution();
    bool isRefuted = false;
    for (const Denial& denial : denials_) {
      if (!candidate[denial.where]) continue;
      Values values;
      const Verdict refutation = refute(denial, candidate, budget, values);
      if (refutation == Verdict::OutOfBudget) return refutation;
      if (refutation == Verdict::Unsatisfiable) continue;
      isRefuted = true;
      std::vector<Values>& known = refutations_[familyOf(denial)];
      if (std::ranges::count(known, values) > 0) continue;
      for (const Denial& relative : denials_) {
        if (familyOf(relative) == familyOf(denial)) ruleOut(relative, values);
      }
      known.push_back(std::move(values));
    }
    if (!isRefuted) {
      solution_ = std::move(candidate);
      return verdict;
    }
    if (budget != anyEffort) budget -= std::min(budget, effortPerRound);
    if (budget == 0) return Verdict::OutOfBudget;
  }
}

bool Prover::solve(std::span<const Lit> assumptions) {
  Effort budget = anyEffort;
  return check(assumptions, budget) == Verdict::Satisfiable;
}

void Prover::prefer(std::span<const Lit> wishes, std::vector<Lit>& assumptions) {
  for (const Lit wish : wishes) {
    if (wish.isConstant()) continue;
    assumptions.push_back(wish);
    Effort budget = effortPerWish;
    if (!solution()[wish] && check(assumptions, budget) != Verdict::Satisfiable) assumptions.pop_back();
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
