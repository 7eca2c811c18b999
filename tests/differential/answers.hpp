#pragma once

#include "rounds.hpp"

namespace specimen {

/// The settings of the strategies: all on, each off in turn, and all off.
std::uint32_t strategySettings();

/// Compares what `classify`, `find` and `complete` answer with brute force, and checks conflicts for minimality.
/// It does so with all strategies on, and with the other setting that the seed picks.
std::string compareAnswers(const Scenario& scenario, std::uint32_t seed, Events& events);

}  // namespace specimen
