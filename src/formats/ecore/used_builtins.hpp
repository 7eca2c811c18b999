#pragma once

#include <set>
#include <string>

#include "formats/ecore/ecore_draft.hpp"

namespace specimen {

/// The names of those of Ecore's own classes that the model needs. They get all their features if it may need those:
/// if its OCL names one, or is about Ecore, or its objects may contain a part of a metamodel or be one.
std::set<std::string> useEcoreClasses(EcoreDraft& draft);

}  // namespace specimen
