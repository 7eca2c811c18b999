#pragma once

#include "formats/soil/read_script.hpp"

namespace specimen {

/// Whether the file is an object model as JSON, and not some other JSON that lies in a folder of tests.
bool holdsJsonState(const std::filesystem::path& path);

/// One script, one object model as JSON, or any number of XMI files. Throws InputError.
ScriptState readStateFiles(const Model& model, std::span<const SourceFile* const> files, Sources& sources,
                           const Control& control, std::vector<Diagnostic>& warnings,
                           const ContractObserver& observer = {});

}  // namespace specimen
