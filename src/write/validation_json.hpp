#pragma once

#include "write/json_parts.hpp"
#include "write/validation_report.hpp"

namespace specimen {

Json toJson(const ClassMapping& mapping, const ValidationPlan& plan);

}  // namespace specimen
