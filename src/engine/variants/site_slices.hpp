#pragma once

#include <set>

#include "engine/variants/distinguish.hpp"

namespace specimen {

/// Some sites of a large model, and the few classes whose objects a test of them is likely to need.
struct SiteSlice {
  std::vector<OpenVariant*> openVariants;
  std::set<ClassId> classes;
};

/// None for a small model, and none for a site that needs many classes. The open variants of a site must stand
/// together.
std::vector<SiteSlice> sliceSites(const Demands& demands, const std::vector<OpenVariant*>& openVariants);

}  // namespace specimen
