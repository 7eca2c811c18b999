#pragma once

#include <functional>
#include <span>
#include <vector>

#include "normal/call_graph.hpp"

namespace specimen {

/// The bodies of all invariants, and then the terms.
std::vector<const Expr*> rootsOf(const Model& model, std::span<const Term> terms = {});

/// Visits each node of the roots, and once each those of the queries and derivations that they may run.
void forEachRunBy(const Model& model, std::vector<const Expr*> roots, const std::function<void(const Expr&)>& visit);

/// The same with all derived ends, which multiplicities and link counts run too.
void forEachReachable(const Model& model, std::vector<const Expr*> roots,
                      const std::function<void(const Expr&)>& visit);

}  // namespace specimen
