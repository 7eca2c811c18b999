#pragma once

#include <string>

#include "report/report.hpp"

/// Reports and object models for programs. docs/formats.md describes the fields.
namespace specimen {

std::string jsonReport(const CheckReport& report);
std::string jsonReport(const EvalReport& report);
std::string jsonReport(const FindReport& report);
std::string jsonReport(const ClassifyReport& report);

}  // namespace specimen
