#pragma once

#include <functional>
#include <span>
#include <vector>

#include "logic/circuit.hpp"

namespace specimen {

/// Visits the atoms, and `withInputs` the inputs, on which the values of the roots rest under an assignment, each with
/// the sign that it has there. A visit may add further roots.
void justify(const Circuit& circuit, const Assignment& assignment, std::span<const Lit> roots, bool withInputs,
             const std::function<void(Lit leaf, std::vector<Lit>& roots)>& visit);

/// The atoms on whose truth the roots rest under an assignment, each with the sign that it has there. Any values that
/// agree with it on these make the roots true, so no other atom needs a theory's attention.
std::vector<Lit> justifyingAtoms(const Circuit& circuit, const Assignment& assignment, std::span<const Lit> roots);

/// Adds the conditions of the choices that the assignment makes within an atom, each with the sign that it has.
void addConditions(const Circuit& circuit, const Assignment& assignment, Lit atom, std::vector<Lit>& conditions);

}  // namespace specimen
