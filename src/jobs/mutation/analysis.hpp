#pragma once

#include "engine/outcome.hpp"
#include "formats/trace/trace_text.hpp"
#include "jobs/mutation/history/version_table.hpp"
#include "jobs/mutation/judge.hpp"
#include "jobs/transformation/transformation.hpp"

namespace specimen {

/// What all steps of a mutation analysis share.
struct MutationSetup {
  const Problem& problem;
  std::optional<Transformation> transformation;
  std::vector<const Mutant*> mutants;  ///< Site by site.
  const SearchOptions& options;
  unsigned effort = 1;
  std::vector<const SourceFile*> files;  ///< Those of the model.
  std::vector<TraceText> traces;         ///< They pass on the original.
};

struct MutantResult {
  const Mutant* mutant = nullptr;
  Fate fate = Fate::Undecided;
  std::vector<std::size_t> killers;  ///< Ascending: indices of trials, and past those, of traces.
  std::string detail;                ///< The script or trace that kills a survivor, or why the mutant is undecided.
  bool forAnyNumber = false;         ///< It is equivalent whatever the bounds on objects and values.
};

struct MutationResult {
  std::vector<MutantResult> mutants;
  std::string stopped;     ///< Why the work ended early, if it did.
  std::size_t reused = 0;  ///< The mutants for which the version table had all that was needed.
};

/// Runs the suite on the original. Only the changes against an expectation that a case states are kept.
std::vector<Trial> runTrials(const MutationSetup& setup, const Suite& suite, Replayer& replayer);

/// Runs the mutants against the trials and traces, and has the solver judge those that none kills.
MutationResult analyseMutants(const MutationSetup& setup, std::span<const Trial> trials, VersionTable& table);

/// For work on other threads, which may not report progress or statistics.
SearchOptions quietly(SearchOptions options);

}  // namespace specimen
