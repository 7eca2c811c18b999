#pragma once

#include <map>
#include <span>
#include <string>

#include "model/bounds.hpp"
#include "model/variant.hpp"

namespace specimen {

/// Where mutants are judged if the user gives neither bounds nor a scope.
struct MutationSpace {
  Bounds bounds;
  /// By the name of a site: why the bounds are too small to call its mutants equivalent.
  std::map<std::string, std::string> shortfalls;
};

/// Derived bounds that reach past the multiplicities, and past the numbers that the sites compare sizes with.
MutationSpace deriveMutationSpace(const Model& model, std::span<const Site> sites);

}  // namespace specimen
