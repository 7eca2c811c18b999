#pragma once

#include <map>
#include <optional>
#include <span>

#include "ground/space/problem.hpp"

namespace specimen {

/// What the evaluator alone finds, by trying every call in every state.
struct BreadthFirst {
  std::vector<std::map<Value, std::size_t>> stepsToValue;  ///< For each probe, the fewest steps to each of its values.
  std::optional<std::size_t> stepsToViolation;
  std::optional<std::size_t> stepsToDeadlock;
  std::size_t states = 0;
};

/// Arguments are objects, truth values, enumeration literals, and the bounds' Integers and Strings.
BreadthFirst searchBreadthFirst(const Problem& problem, std::span<const Expr> probes, std::size_t steps);

}  // namespace specimen
