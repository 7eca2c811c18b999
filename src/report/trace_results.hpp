#pragma once

#include "jobs/behaviour/replay_trace.hpp"
#include "jobs/suite/replay.hpp"

/// What replaying the traces of a suite has shown, in words.
namespace specimen {

/// With the whole sentence as its detail.
Change changeOf(const TraceDifference& difference);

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
