#pragma once

#include "jobs/mutation/strengthen.hpp"
#include "jobs/suite/replay.hpp"

/// Changes to the folder of a suite. All functions throw InputError, and Stopped while they wait for another run.
namespace specimen {

/// Records the present verdicts and values of the changed cases that a manifest lists and that still run, and
/// returns their names. Of a script it changes only the comments with term values, and only if Specimen owns it.
std::vector<std::string> acceptChanges(const std::filesystem::path& folder, const Suite& suite,
                                       std::span<const CaseResult> results, const Control& control);

/// Changes nothing: asks before a search whether tests could be added to the folder, which need not exist.
void checkAdding(const std::filesystem::path& folder, const Control& control);
/// Writes the tests under names that no file has, records them in the manifest, and returns the names.
std::vector<std::string> addTests(const std::filesystem::path& folder, const Model& model,
                                  std::span<const NewTest> tests, const Control& control);

}  // namespace specimen
