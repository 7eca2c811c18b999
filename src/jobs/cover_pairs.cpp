#include "jobs/cover_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/cut_short.hpp"
#include "jobs/conclude.hpp"
#include "search/polish.hpp"

namespace specimen {
namespace {

constexpr Effort effortForMorePairs = 1'000'000;
/// Showing that no pair is left only ends the search, so it is not worth more than this.
constexpr Effort effortForLastPair = 10'000'000;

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
    std::vector<Lit> partners;
    for (const Trait partner : open[trait]) partners.push_back(literalOf(attempt, terms, partner));
    ways.push_back(
        attempt.circuit().both(literalOf(attempt, terms, trait), attempt.circuit().any(std::move(partners))));
  }
  return attempt.circuit().any(std::move(ways));
}

/// Keeps one open pair of the solution, and wishes for the trait of each other term that would close the most.
void closeMorePairs(Attempt& attempt, std::span<const Term> terms, const OpenPairs& open) {
  const auto has = [&](Trait trait) { return attempt.solution()[literalOf(attempt, terms, trait)]; };
  std::vector<Trait> chosen;
  for (Trait trait = 0; trait < open.size() && chosen.empty(); ++trait) {
    const auto partner = std::ranges::find_if(open[trait], has);
    if (has(trait) && partner != open[trait].end()) chosen = {trait, *partner};
  }
  std::vector<Lit> kept;
  kept.reserve(chosen.size());
  for (const Trait trait : chosen) kept.push_back(literalOf(attempt, terms, trait));
  const auto gain = [&](Trait trait) {
    return std::pair{
        std::ranges::count_if(chosen, [&](Trait other) { return std::ranges::binary_search(open[trait], other); }),
        open[trait].size()};
  };
  std::vector<Lit> wishes;
  for (Trait fails = 0; fails < open.size(); fails += 2) {
    chosen.push_back(gain(fails) > gain(fails + 1) ? fails : fails + 1);
    wishes.push_back(literalOf(attempt, terms, chosen.back()));
  }
  Effort budget = effortForMorePairs;
  grantWishes(attempt, kept, wishes, budget);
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
    Answer answer = search.next();
    for (; answer == Answer::Found; answer = search.next(effortForLastPair)) {
      closeMorePairs(search.attempt(), terms, open);
      const std::vector<Value>& values =
          result.classes.emplace_back(classOfSolution(demands, search.attempt(), terms, options)).values;
      result.outcome.status = Status::Satisfiable;
      options.control.progress(fmt::format("{} test cases found", result.classes.size()));
      const auto occurs = [&](Trait trait) { return values[trait / 2].isTrue() == (trait % 2 == 1); };
      for (Trait trait = 0; trait < open.size(); ++trait) {
        if (occurs(trait)) std::erase_if(open[trait], occurs);
      }
      // Each of these goals implies those before it, so only the latest has to be grounded again.
      search.requireInstead([&](Attempt& attempt) { return hasOpenPair(attempt, terms, open); });
    }
    if (answer == Answer::None) concludeNoMore(demands, search, options, result.outcome);
  });
  return result;
}

}  // namespace specimen
