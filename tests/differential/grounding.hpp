#pragma once

#include "rounds.hpp"

namespace specimen {

/// Grounds every term and requirement once, and compares each with the evaluator in some random object models.
std::string compareGrounding(const Scenario& scenario, std::uint32_t seed, Events& events);

}  // namespace specimen
