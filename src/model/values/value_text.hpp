#pragma once

#include "model/values/value.hpp"

namespace specimen {

/// Like `toString`, but a Real that its digits would round is a fraction, "2/3", so that no two Reals look alike.
std::string toExactString(const Value& value);

}  // namespace specimen
