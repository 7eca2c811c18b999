#pragma once

#include <optional>

#include "engine/sampling/subject.hpp"

namespace specimen {

/// A number or string of the subject's type that meets the conditions, if the solver finds one with little effort.
/// The user's bounds are not known to it.
std::optional<Value> solvedExample(const Subject& subject, const Conditions& conditions);

}  // namespace specimen
