#pragma once

#include "base/diagnostic.hpp"
#include "jobs/validate/implementation/implementation.hpp"

namespace specimen {

/// What an implementation reads and writes: "xmi" for a model from Ecore, and otherwise "soil".
std::string_view exchangeExtensionOf(const Model& model);
std::string exchangeText(const ObjectModel& objects);

/// Runs the command of `--run` on files in a new folder each time, for at most `seconds`.
/// Throws InputError if the command lacks `{source}` or `{target}`.
Implementation commandAsImplementation(std::string_view command, double seconds, const Model& model,
                                       const Control& control, std::vector<Diagnostic>& warnings);

}  // namespace specimen
