#include <fmt/format.h>

#include <algorithm>

#include "base/budgets.hpp"
#include "base/cut_short.hpp"
#include "base/vectors.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "jobs/classify.hpp"
#include "jobs/conclude.hpp"
#include "jobs/validate/guesses.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

/// Twice a term's index, plus one if it holds.
using Trait = std::size_t;

/// For each trait, the traits with which it has not occurred yet.
using OpenPairs = std::vector<std::vector<Trait>>;

Lit literalOf(Attempt& attempt, std::span<const Term> terms, Trait trait) {
  const Lit holds = truthOf(attempt.valueOf(terms[trait / 2].expr).value).yes;
  return trait % 2 == 1 ? holds : !holds;
}

Lit hasOpenPair(Attempt& attempt, std::span<const Term> terms, const OpenPairs& open) {
  std::vector<Lit> ways;
  for (Trait trait = 0; trait < open.size(); ++trait) {
    std::vector<Lit> partners = mapped(open[trait], [&](Trait partner) { return literalOf(attempt, terms, partner); });
    if (!partners.empty()) ways.push_back(attempt.valueOf(terms[trait / 2].expr).cutOff);
    ways.push_back(
        attempt.circuit().both(literalOf(attempt, terms, trait), attempt.circuit().any(std::move(partners))));
  }
  return attempt.circuit().any(std::move(ways));
}

/// The same in OCL.
std::optional<Expr> conditionOfOpenPair(std::span<const Term> terms, const OpenPairs& open) {
  const auto conditionOf = [&](Trait trait) {
    return trait % 2 == 1 ? condition::isTrue(terms[trait / 2].expr) : condition::isNotTrue(terms[trait / 2].expr);
  };
  const auto isOpenAlone = [&](Trait trait) { return std::ranges::binary_search(open[trait], trait); };
  Expr any = condition::constant(false);
  std::size_t pairs = 0;
  for (Trait trait = 0; trait < open.size(); ++trait) {
    for (const Trait partner : open[trait]) {
      if (partner < trait || (partner != trait && (isOpenAlone(trait) || isOpenAlone(partner)))) continue;
      if (++pairs > budgets::mostPairsToRefute) return std::nullopt;
      any = condition::either(std::move(any), condition::both(conditionOf(trait), conditionOf(partner)));
    }
  }
  return any;
}

/// Keeps one open pair of the solution, and prefers for each other term the trait that would close the most.
void closeMorePairs(Attempt& attempt, std::span<const Term> terms, const OpenPairs& open) {
  const auto has = [&](Trait trait) { return attempt.solution()[literalOf(attempt, terms, trait)]; };
  std::vector<Trait> chosen;
  for (Trait trait = 0; trait < open.size() && chosen.empty(); ++trait) {
    const auto partner = std::ranges::find_if(open[trait], has);
    if (has(trait) && partner != open[trait].end()) chosen = {trait, *partner};
  }
  std::vector<Lit> kept = mapped(chosen, [&](Trait trait) { return literalOf(attempt, terms, trait); });
  const auto gain = [&](Trait trait) {
    return std::pair{
        std::ranges::count_if(chosen, [&](Trait other) { return std::ranges::binary_search(open[trait], other); }),
        open[trait].size()};
  };
  std::vector<Lit> soft;
  for (Trait fails = 0; fails < open.size(); fails += 2) {
    chosen.push_back(gain(fails) > gain(fails + 1) ? fails : fails + 1);
    soft.push_back(literalOf(attempt, terms, chosen.back()));
  }
  Effort budget = budgets::effortPerSoftSet;
  satisfyMost(attempt, kept, soft, budget);
}

/// Adds cases until it is shown that no pair is left, which it says, or until that is not worth the effort.
bool addCases(Search& search, const Demands& demands, std::span<const Term> terms, const SearchOptions& options,
              OpenPairs& open, Classification& result) {
  const bool hasWhole = !hasGuesses(demands.problem());
  for (;;) {
    Answer answer = Answer::OutOfBudget;
    if (result.classes.empty()) {
      answer = search.next();
    } else {
      // Each of these goals implies those before it, so only the latest has to be grounded again.
      search.requireInstead([terms, &open](Attempt& attempt) { return hasOpenPair(attempt, terms, open); },
                            hasWhole ? std::nullopt : conditionOfOpenPair(terms, open));
      reasonIfCutShort(
          [&] { answer = search.next(hasWhole ? budgets::effortPerRefutation : budgets::effortPerGuess); });
      options.control.throwIfStopped();
    }
    if (answer != Answer::Found) return answer == Answer::None;
    closeMorePairs(search.attempt(), terms, open);
    const std::vector<Value>& values =
        result.classes.emplace_back(classOfSolution(demands, search.attempt(), terms, options)).values;
    result.outcome.status = Status::Satisfiable;
    options.control.progress(fmt::format("{} test cases found", result.classes.size()));
    const auto occurs = [&](Trait trait) { return values[trait / 2].isTrue() == (trait % 2 == 1); };
    for (Trait trait = 0; trait < open.size(); ++trait) {
      if (occurs(trait)) std::erase_if(open[trait], occurs);
    }
  }
}

}  // namespace

Classification coverPairs(const Problem& problem, std::span<const Term> terms, const SearchOptions& options) {
  Classification result;
  const Demands demands(problem);
  OpenPairs open(2 * terms.size());
  for (Trait trait = 0; trait < open.size(); ++trait) {
    for (Trait partner = 0; partner < open.size(); ++partner) {
      if (partner != (trait ^ 1U)) open[trait].push_back(partner);
    }
  }
  result.outcome.undecided = reasonIfCutShort([&] {
    Search search(demands, {}, options, terms);
    if (addCases(search, demands, terms, options, open, result))
      concludeNoMore(demands, search, options, result.outcome);
  });
  return result;
}

}  // namespace specimen
