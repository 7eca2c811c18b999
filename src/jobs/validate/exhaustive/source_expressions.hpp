#pragma once

#include <vector>

#include "jobs/transformation/sides.hpp"

namespace specimen {

/// A part of the correspondence that reads only the source, such as `paper.writers.name`.
struct SourceExpression {
  const Expr* expr = nullptr;
  std::vector<Binding> variables;  ///< The free ones. Each is an object of the source.
};

/// Those with at most two variables, parents first. Literals and lone variables are left out.
std::vector<SourceExpression> sourceExpressions(const Model& model, const Sides& sides);

/// The parts of the target's rules and of the correspondence that give numbers, whatever they read. Their variables, at
/// most two, are objects of any side.
std::vector<SourceExpression> numberExpressions(const Model& model, const Sides& sides);

}  // namespace specimen
