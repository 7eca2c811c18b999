#pragma once

#include <functional>

#include "model/model.hpp"

namespace specimen {

/// One pre- or postcondition, or the body of a query, at one call of its operation.
struct ContractCheck {
  OperationId operation;
  const Condition* condition = nullptr;  ///< Null for the body.
  const Identity& receiver;
  bool holds = false;
  /// The value that another expression has in its place.
  std::function<Value(const Expr&)> evaluate;
};

/// Sees every condition of every call, also those after one that is broken.
using ContractObserver = std::function<void(const ContractCheck&)>;

}  // namespace specimen
