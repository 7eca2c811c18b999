#pragma once

#include "model/variant.hpp"

namespace specimen {

/// Adds the sites that only traces can test, and marks those that one step decides. Of a net, it leaves out what the
/// translation made.
void adaptToSteps(const Model& model, std::vector<Site>& sites);

}  // namespace specimen
