#pragma once

#include <string>

#include "jobs/analyze/analyze.hpp"
#include "report/wording/passage.hpp"

namespace specimen {

std::string_view nameOf(FlawKind kind);

std::string verdictOf(const Analysis& analysis);
std::vector<Passage> findingsOf(const Analysis& analysis);
std::string textReport(const Analysis& analysis);
std::string jsonReport(const Analysis& analysis);

}  // namespace specimen
