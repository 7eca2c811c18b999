#pragma once

#include "eval/statements/contracts.hpp"
#include "formats/read.hpp"

namespace specimen {

/// As `readScript`, but a broken contract is no error: the observer learns of it. The script goes on after one of its
/// own calls was refused, and after `opexit`. Any other broken contract ends it.
ScriptState readObservedScript(const Model& model, const SourceFile& file, Sources& sources, const Control& control,
                               std::vector<Diagnostic>& warnings, const ContractObserver& observer);

}  // namespace specimen
