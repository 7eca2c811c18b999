#pragma once

#include "jobs/behaviour/explore.hpp"
#include "report/trace_results.hpp"
#include "report/wording/passage.hpp"

namespace specimen {

/// What `simulate` answers with `--reach`, `--verify` or `--cover`.
struct ExplorationReport {
  Exploration result;
  std::vector<std::string> files;  ///< One a trace, if they were written.

  /// Whether the target is reached, nothing is wrong, or each transition that was asked for fires.
  bool isYes() const;
  /// Why there is no answer. A trace to the target, or to a fault, is one even if a shorter may have been missed.
  std::string undecided() const;
};

std::string verdictOf(const ExplorationReport& report);
std::vector<Passage> findingsOf(const ExplorationReport& report);
std::string textReport(const ExplorationReport& report);
std::string jsonReport(const ExplorationReport& report);

/// One for each criterion that has goals.
std::vector<CoverageCount> countsOfGoals(const std::vector<CoverGoal>& goals);

}  // namespace specimen
