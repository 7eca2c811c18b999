#pragma once

#include <optional>
#include <vector>

#include "model/bounds.hpp"
#include "read/step_reader.hpp"

namespace specimen {

/// Bounds to try, one after the other, for a step that the user has not bounded: with the values that the state, the
/// contract and the given arguments suggest, and then with many more numbers.
std::vector<Bounds> boundsForStep(const ObjectModel& state, const OpenCall& call, std::optional<std::int64_t> scope);

}  // namespace specimen
