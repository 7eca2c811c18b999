#pragma once

#include <filesystem>
#include <span>

#include "formats/suite/manifest.hpp"
#include "model/objects/trace.hpp"

/// A suite as a folder. All functions throw InputError, and Stopped while they wait for another run.
namespace specimen {

/// The cases in the folder and below it: those that a manifest lists, then the other scripts by name.
Suite readSuite(const std::filesystem::path& folder, Sources& sources, const Control& control);

/// The `.trace` files in the folder and below it, by name.
Suite tracesIn(const std::filesystem::path& folder, Sources& sources, const Control& control);

/// Replaces the file. One that a manifest owns stays owned.
void renewTraceFile(const std::filesystem::path& path, const Trace& trace, const Control& control);

/// The one to change: empty if the folder has none.
Manifest finishedManifest(const std::filesystem::path& folder);

/// The comments at the top of a script in a suite.
std::string scriptHeader(std::string_view model, std::string_view command);
std::string termComments(std::span<const TermText> terms, std::span<const std::string> values);

}  // namespace specimen
