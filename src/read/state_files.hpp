#pragma once

#include "read/observed_script.hpp"

namespace specimen {

/// One script, or any number of XMI files. Throws InputError.
ScriptState readStateFiles(const Model& model, std::span<const SourceFile* const> files, Sources& sources,
                           const Control& control, std::vector<Diagnostic>& warnings,
                           const ContractObserver& observer = {});

}  // namespace specimen
