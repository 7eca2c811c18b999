#pragma once

#include <functional>

#include "logic/circuit.hpp"

namespace specimen {

/// The formula with other literals for its leaves, which are its inputs and all gates before `firstGate`.
Lit substitute(Circuit& circuit, Lit formula, std::uint32_t firstGate, const std::function<Lit(Lit)>& forLeaf);

/// The inputs that were made since the circuit had this size, ascending.
std::vector<Lit> inputsSince(const Circuit& circuit, std::size_t size);

}  // namespace specimen
