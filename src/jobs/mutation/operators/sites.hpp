#pragma once

#include <span>

#include "model/variant.hpp"

namespace specimen {

/// All that can be mutated, in the order of the files. Data types and signals have no objects to test, so they have
/// none. Actions are sites only `withTraces`, which a net always is.
std::vector<Site> sitesOf(const Model& model, std::span<const SourceFile* const> files, bool withTraces = false);

/// The bodies that no invariant need reach, as terms, so that derived bounds have the values which they ask for.
std::vector<Term> termsFor(std::span<const Site> sites);

/// Adds the sites that only traces can test, and marks those that one step decides. Of a net, it leaves out what the
/// translation made.
void adaptToSteps(const Model& model, std::vector<Site>& sites);

}  // namespace specimen
