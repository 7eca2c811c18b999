#pragma once

#include <string>

#include "jobs/analyze.hpp"

namespace specimen {

std::string textReport(const Analysis& analysis);
std::string jsonReport(const Analysis& analysis);

}  // namespace specimen
