#include "jobs/mutation/metrics.hpp"

#include <algorithm>

#include "base/vectors.hpp"

namespace specimen {
namespace {

template <class IsCounted>
FateCounts countsOf(std::span<const MutantResult> mutants, const IsCounted& isCounted) {
  const auto count = [&](Fate fate) -> std::size_t {
    return std::ranges::count_if(
        mutants, [&](const MutantResult& one) { return one.fate == fate && isCounted(one.mutant->operatorName); });
  };
  return {count(Fate::Killed), count(Fate::Survived), count(Fate::Equivalent), count(Fate::Undecided)};
}

double share(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

std::optional<ScoreRange> FateCounts::score() const {
  if (all() == equivalent) return std::nullopt;
  return ScoreRange{share(killed, all() - equivalent), share(killed + undecided, all() - equivalent)};
}

MutationMetrics metricsOf(std::span<const MutantResult> mutants, std::span<const std::string> operators) {
  MutationMetrics metrics{countsOf(mutants, [](const std::string&) { return true; })};
  for (const std::string& name : operators) {
    OperatorMetrics own{name, countsOf(mutants, [&](const std::string& other) { return other == name; })};
    if (!mutants.empty()) own.contribution = share(own.counts.all(), mutants.size());
    const std::optional<ScoreRange> without =
        countsOf(mutants, [&](const std::string& other) { return other != name; }).score();
    if (own.counts.score() && without && metrics.overall.undecided == 0)
      own.impact = metrics.score().least - without->least;
    metrics.operators.push_back(std::move(own));
  }
  return metrics;
}

// A member weighs more the fewer sets have it, so that the sets which are needed anyway come first.
std::vector<std::size_t> smallCover(const std::vector<std::vector<std::size_t>>& sets) {
  std::size_t members = 0;
  for (const auto& set : sets) members = std::max(members, set.empty() ? 0 : std::ranges::max(set) + 1);
  std::vector<std::size_t> holders(members);
  for (const auto& set : sets) {
    for (const std::size_t member : set) ++holders[member];
  }
  std::vector<std::size_t> covers(members);
  const auto gainOf = [&](const std::vector<std::size_t>& set) {
    double gain = 0;
    for (const std::size_t member : set)
      gain += covers[member] > 0 ? 0 : share(holders[member] == 1 ? members : 1, holders[member]);
    return gain;
  };
  std::vector<std::size_t> chosen;
  while (!sets.empty()) {
    const std::vector<double> gains = mapped(sets, gainOf);
    const std::size_t best = std::ranges::max_element(gains) - gains.begin();
    if (gains[best] == 0) break;
    chosen.push_back(best);
    for (const std::size_t member : sets[best]) ++covers[member];
  }
  std::vector<std::size_t> needed;
  std::ranges::reverse(chosen);
  for (const std::size_t set : chosen) {
    if (std::ranges::any_of(sets[set], [&](std::size_t member) { return covers[member] == 1; })) {
      needed.push_back(set);
    } else {
      for (const std::size_t member : sets[set]) --covers[member];
    }
  }
  std::ranges::sort(needed);
  return needed;
}

std::vector<std::size_t> neededTests(std::span<const MutantResult> mutants, std::size_t tests) {
  std::vector<std::vector<std::size_t>> kills(tests);
  for (std::size_t index = 0; index < mutants.size(); ++index) {
    for (const std::size_t test : mutants[index].killers) kills[test].push_back(index);
  }
  return smallCover(kills);
}

}  // namespace specimen
