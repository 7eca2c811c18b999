#pragma once

#include "jobs/mutation/analysis.hpp"

namespace specimen {

struct NewTest {
  std::string script;  ///< Or the text of a trace.
  std::vector<ConstraintVerdict> verdicts;
  std::size_t objects = 0;
  std::vector<std::string> sites;  ///< Those whose surviving mutants it was written for.
  std::vector<const Mutant*> victims;
  bool isTrace = false;
};

/// Small tests that kill the survivors, of which each kills one that no other does. Where it can, a test breaks no
/// constraint but the mutated one. If the search is stopped, the tests that are left to find are larger.
std::vector<NewTest> strengthen(const MutationSetup& setup, std::span<const MutantResult> results);

}  // namespace specimen
