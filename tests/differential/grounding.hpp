#pragma once

#include "rounds.hpp"

namespace specimen {

/// Grounds every term and requirement once, and compares each with the evaluator in some random object models.
/// The problem is the scenario's, perhaps with other bounds.
std::string compareGrounding(const Scenario& scenario, const Problem& problem, std::uint32_t seed, Events& events);

}  // namespace specimen
