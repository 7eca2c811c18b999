#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "scenario.hpp"

namespace specimen {

/// How often each thing happened, so that a test can tell that it was no idle run.
using Events = std::map<std::string, std::size_t>;

/// Says what is wrong in a scenario, or "". It may depend on the seed, and notes what it did.
using Comparison = std::function<std::string(const Scenario&, std::uint32_t seed, Events&)>;

/// Makes the calling test run once in each dialect, as the subcases `use` and `omg`.
Dialect eachDialect();

/// The first seed and the one past the last. SPECIMEN_ROUNDS replaces the number of rounds, and SPECIMEN_SEED the first
/// seed, 1.
std::pair<std::uint32_t, std::uint32_t> seedsFor(std::uint32_t rounds);

/// In each dialect, compares on `rounds` random scenarios, and fails with a shrunk one for each of the first that
/// disagree.
Events compareAtRandom(std::uint32_t rounds, Scale scale, const Comparison& comparison);
/// The same on scenarios of another kind, which have the parts of `Files`.
Events compareAtRandom(std::uint32_t rounds, const std::function<Fragment(std::uint32_t seed, Dialect)>& make,
                       const Comparison& comparison);

}  // namespace specimen
