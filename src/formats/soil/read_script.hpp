#pragma once

#include "eval/statements/contracts.hpp"
#include "formats/read.hpp"

namespace specimen {

/// As `readScript`, for a script or a marking. A script runs only up to its first syntax error; the rest is checked.
///
/// With an observer, a broken contract is no error: the observer learns of it. The script goes on after one of its own
/// calls was refused, and after `opexit`. Any other broken contract ends it.
Reading<ScriptState> tryReadScript(const Model& model, const SourceFile& file, Sources& sources, const Control& control,
                                   std::vector<Diagnostic>& warnings, const ContractObserver& observer = {});

}  // namespace specimen
