#pragma once

#include <string>

#include "write/report.hpp"

/// Reports for people.
namespace specimen {

std::string textReport(const CheckReport& report);
std::string textReport(const EvalReport& report);
/// If there are object models and no files, all but their scripts is comment, so that the text itself is a script.
std::string textReport(const FindReport& report);
std::string textReport(const ClassifyReport& report);

}  // namespace specimen
