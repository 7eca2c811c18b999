#pragma once

#include "report/json_parts.hpp"
#include "report/validation/validation_report.hpp"

namespace specimen {

Json toJson(const ClassMapping& mapping, const ValidationPlan& plan);

}  // namespace specimen
