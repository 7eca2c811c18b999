#pragma once

#include <string>

#include "ground/space/requirement.hpp"
#include "model/variant.hpp"

/// Digests of what results depend on. Comments, and all that a digest is not said to cover, leave it alone.
namespace specimen {

/// Classes, attributes, associations and signatures, but no constraints: of a multiplicity, only whether it is many.
std::string fingerprintOfDiagram(const Model& model);
/// The site's meaning and the variant's, with the queries and derivations that they may run.
std::string fingerprintOf(const Model& model, const Variant& variant);
/// All that a call in a script may run or check: statements, queries, contracts and initial values.
std::string fingerprintOfBehaviour(const Model& model);
/// The object models that tests are drawn from: bounds and multiplicities.
std::string fingerprintOfSpace(const Demands& demands);
/// The invariants that the bounds leave in force.
std::string fingerprintOfInvariants(const Demands& demands);

}  // namespace specimen
