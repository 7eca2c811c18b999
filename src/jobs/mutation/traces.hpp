#pragma once

#include "formats/trace/trace_text.hpp"
#include "jobs/behaviour/stepper.hpp"
#include "jobs/mutation/analysis.hpp"

/// Traces as tests of mutants.
namespace specimen {

/// A mutant as a model of its own, read from the edited text.
class MutatedModel {
 public:
  MutatedModel(const MutationSetup& setup, const Mutant& mutant, const SearchOptions& options);
  MutatedModel(const MutatedModel&) = delete;
  MutatedModel& operator=(const MutatedModel&) = delete;

  const Model& model() const { return model_; }
  /// Whether the replay departs from the trace, or runs into a limit that it does not meet on the original.
  bool isKilledBy(const TraceText& trace);
  bool isKilledBy(const std::string& traceFile);

 private:
  Sources sources_;
  Model model_;
  const SearchOptions& options_;
  Stepper stepper_;
  bool isEndless_ = false;
};

/// For each mutant of one site, whether one step from a valid state within the bounds tells it from the original.
std::vector<Ruling> judgeByOneStep(const MutationSetup& setup, const Demands& demands,
                                   std::span<const Mutant* const> mutants, const SearchOptions& options);

}  // namespace specimen
