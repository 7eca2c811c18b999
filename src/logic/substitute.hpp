#pragma once

#include <functional>

#include "logic/circuit.hpp"

namespace specimen {

/// The formula with other literals for its leaves, which are its inputs and all gates before `firstGate`, and with
/// other terms for the variables of its later atoms. `forVariable` gets the number and the term of each.
Lit substitute(Circuit& circuit, Lit formula, std::uint32_t firstGate, const std::function<Lit(Lit)>& forLeaf,
               const std::function<TermId(std::uint32_t, TermId)>& forVariable);

/// The terms of the formula's atoms from `firstGate` on, with those that decide the choices in such terms.
std::vector<TermId> atomsOf(const Circuit& circuit, Lit formula, std::uint32_t firstGate);

}  // namespace specimen
