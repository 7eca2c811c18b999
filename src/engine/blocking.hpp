#pragma once

#include <span>

#include "engine/attempt.hpp"

namespace specimen {

/// Holds where the object model is the one of the attempt's solution, name for name.
Lit isCurrentModel(Attempt& attempt);

/// Holds where the terms have these values and are not cut off.
Lit hasValues(Attempt& attempt, std::span<const Term> terms, std::span<const Value> values);

}  // namespace specimen
