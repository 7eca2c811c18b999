#pragma once

#include <filesystem>

#include "jobs/behaviour/replay_trace.hpp"
#include "jobs/suite/replay.hpp"

/// Traces as the cases of a suite.
namespace specimen {

/// The `.trace` files in the folder and below it, by name. Throws InputError and Stopped.
Suite tracesIn(const std::filesystem::path& folder, Sources& sources, const Control& control);

/// With the whole sentence as its detail.
Change changeOf(const TraceDifference& difference);

/// Replaces the file. One that a manifest owns stays owned. Throws InputError and Stopped.
void renewTraceFile(const std::filesystem::path& path, const Trace& trace, const Control& control);

struct CoverageCount {
  std::string key;    ///< For JSON.
  std::string label;  ///< For text.
  std::size_t total = 0;
  std::vector<std::string> missing;
};

/// Of transitions or operations, of their pairs, and of the conditions of preconditions.
std::vector<CoverageCount> coverageCounts(const Model& model, const Coverage& coverage);
/// Empty if there are none.
std::string coverageText(const std::vector<CoverageCount>& counts);

}  // namespace specimen
