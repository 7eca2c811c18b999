#pragma once

#include <span>
#include <vector>

#include "logic/circuit.hpp"

namespace specimen {

/// Of the conjuncts of the requirements, those that share an input with `focus`.
std::vector<Lit> conjunctsNear(const Circuit& circuit, std::span<const Lit> requirements, Lit focus);

}  // namespace specimen
