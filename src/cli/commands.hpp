#pragma once

#include "cli/run.hpp"

/// Each reads its inputs, does its job and delivers the report, even one cut short by a limit. They throw InputError.
namespace specimen {

ExitCode runCheck(Run& run);
ExitCode runEval(Run& run);
ExitCode runFindOrComplete(Run& run);
ExitCode runClassify(Run& run);
ExitCode runAnalyze(Run& run);
ExitCode runBounds(Run& run);
ExitCode runTest(Run& run);
ExitCode runValidate(Run& run);
ExitCode runMutate(Run& run);
ExitCode runSimulate(Run& run);
/// `simulate` with `--reach`, `--verify` or `--cover`.
ExitCode runExplore(Run& run);
ExitCode runDraw(Run& run);

/// Whether the command is `simulate` at its prompt.
bool isDialogue(const Options& options, const Console& console);

}  // namespace specimen
