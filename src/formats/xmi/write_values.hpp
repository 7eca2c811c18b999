#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "model/objects/object_model.hpp"

/// The values of attributes as the texts that EMF reads.
namespace specimen {

/// `origin` is where the value was read. A date or a Real from XMI keeps its spelling, such as its time zone.
std::string xmiTextOf(const Model& model, AttributeId attribute, const Value& value, Span origin = {});

/// Whether every Real is the same after loading.
bool isExactInXmi(const ObjectModel& objects);

/// One for each attribute with a Real that is not, or with a made-up text that only Java could judge.
std::vector<Diagnostic> warningsOfUnloadable(const ObjectModel& objects);

}  // namespace specimen
