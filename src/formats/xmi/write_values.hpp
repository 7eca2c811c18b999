#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "model/objects/object_model.hpp"

/// The values of attributes as the texts that EMF reads.
namespace specimen {

/// `origin` is where the value was read. A date or a Real from XMI keeps its spelling, such as its time zone.
std::string xmiTextOf(const Model& model, AttributeId attribute, const Value& value, Span origin = {});

struct XmiLosses {
  bool isExact = true;  ///< Every Real is the same after loading.
  /// One for each attribute with a Real that is not, or with a made-up text that only Java could judge.
  std::vector<Diagnostic> warnings;
};

XmiLosses lossesInXmi(const ObjectModel& objects);

}  // namespace specimen
