#pragma once

#include "cli/run.hpp"
#include "jobs/validate/implementation/implementation.hpp"

namespace specimen {

/// Runs the command of `--run` on files in a new folder each time: XMI for a model from Ecore, and scripts otherwise.
/// The model must be loaded. Throws InputError if the command lacks `{source}` or `{target}`.
Implementation commandAsImplementation(Run& run);

}  // namespace specimen
