#pragma once

#include "jobs/mutation/operators/operators.hpp"

/// The mutation operators on statements and arcs.
namespace specimen {

void dropActions(const Site& actions, VariantReader& reader, std::vector<Edit>& edits);
/// Each other place that holds the same type of token.
void useOtherPlaces(const Site& arc, VariantReader& reader, std::vector<Edit>& edits);
/// The token is then consumed, or never made.
void dropOutputArc(const Site& arc, VariantReader& reader, std::vector<Edit>& edits);

}  // namespace specimen
