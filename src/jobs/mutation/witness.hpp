#pragma once

#include "engine/variants/miter.hpp"

namespace specimen {

/// A script that builds the state and makes the call. It states the effect of an operation that has no body.
std::string witnessScript(const Witness& witness);

}  // namespace specimen
