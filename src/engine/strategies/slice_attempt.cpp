#include "engine/strategies/slice_attempt.hpp"

#include <algorithm>
#include <set>

#include "base/budgets.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/stopwatch.hpp"
#include "ground/requirement_logic.hpp"

namespace specimen {

SliceAttempt::SliceAttempt(const Demands& demands, Relaxation relaxation, const ClassSlice& slice, Limits limits,
                           const Table<ClassId, bool>& namesMatter, const SearchOptions& options)
    : relaxation_(std::move(relaxation)),
      limits_(limits),
      attempt_(demands, relaxation_, slice.space(relaxation_), limits.unrolling, limits.grounding, options) {
  const Stopwatch stopwatch(options, Phase::Grounding);
  for (const Requirement& requirement : demands.all()) {
    const auto [holds, cutOff] = specimen::literalOf(attempt_.grounder(), requirement);
    if (const Lit lit = attempt_.circuit().both(holds, !cutOff); lit != always) literals_.emplace(requirement, lit);
  }
  if (options.strategies.symmetry) attempt_.breakSymmetry(namesMatter);
  spent_ = budgets::effortPerClause * attempt_.circuit().spent();
}

Lit SliceAttempt::literalOf(const Expr& goal) {
  Grounder& grounder = attempt_.grounder();
  attempt_.circuit().allow(attempt_.circuit().spent() + limits_.grounding);
  const auto [isTrue, cutOff] = grounder.run([&] { return truthOf(grounder.term(goal)).yes; });
  return attempt_.circuit().both(isTrue, !cutOff);
}

Answer SliceAttempt::check(Requirements& kept, const std::vector<Lit>& goals) {
  assumptions_ = goals;
  for (const auto& [requirement, lit] : literals_) {
    if (std::ranges::binary_search(kept, requirement)) assumptions_.push_back(lit);
  }
  Effort budget = limits_.effort;
  const Answer answer = attempt_.check(assumptions_, budget);
  spent_ += limits_.effort - budget;
  if (answer == Answer::Found || answer == Answer::OutOfBudget) return answer;
  const std::set<Lit> core(attempt_.core().begin(), attempt_.core().end());
  std::erase_if(kept, [&](const Requirement& each) {
    const auto entry = literals_.find(each);
    return entry == literals_.end() || !core.contains(entry->second);
  });
  return Answer::NoneInGuess;
}

bool SliceAttempt::shrink(Requirements& conflict, const std::vector<Lit>& goals) {
  // The model's own rules come first, and say more than the bounds do.
  const Requirements lastFirst(conflict.rbegin(), conflict.rend());
  for (const Requirement& each : lastFirst) {
    Requirements rest = conflict;
    if (std::erase(rest, each) == 0) continue;
    const Answer answer = check(rest, goals);
    if (answer == Answer::OutOfBudget) return false;
    if (answer == Answer::NoneInGuess) conflict = std::move(rest);
  }
  return true;
}

void SliceAttempt::polishSolution(Effort effort) {
  const Effort granted = effort;
  polishWithin(attempt_, assumptions_, effort);
  spent_ += granted - effort;
}

}  // namespace specimen
