#pragma once

#include <optional>

#include "jobs/mutation/analysis.hpp"

namespace specimen {

/// From the score if all undecided mutants survive to that if all are killed.
struct ScoreRange {
  double least = 1;
  double most = 1;
};

struct FateCounts {
  std::size_t killed = 0;
  std::size_t survived = 0;
  std::size_t equivalent = 0;
  std::size_t undecided = 0;

  std::size_t all() const { return killed + survived + equivalent + undecided; }
  /// Killed over not shown to be equivalent, if there are any of those.
  std::optional<ScoreRange> score() const;
};

struct OperatorMetrics {
  std::string name;
  FateCounts counts;
  double contribution = 0;  ///< Its share of all mutants.
  /// The overall score minus the score without it, if both it and the others have one and no mutant is undecided.
  std::optional<double> impact;
};

struct MutationMetrics {
  FateCounts overall;
  std::vector<OperatorMetrics> operators;

  /// With no mutant to kill, a suite lacks nothing.
  ScoreRange score() const { return overall.score().value_or(ScoreRange()); }
};

MutationMetrics metricsOf(std::span<const MutantResult> mutants, std::span<const std::string> operators);

/// Few of the sets, by index and ascending, that together have all members of all. None of them can be left out.
std::vector<std::size_t> smallCover(const std::vector<std::vector<std::size_t>>& sets);

/// Such a cover of the tests' kills.
std::vector<std::size_t> neededTests(std::span<const MutantResult> mutants, std::size_t tests);

}  // namespace specimen
