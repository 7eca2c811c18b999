#pragma once

#include "formats/ocl/scope.hpp"

namespace specimen {

/// An operation's body. `scope` holds `self`, the parameters and `result`; other variables must be declared.
Statement checkBody(Scope& scope, const Syntax& block);

/// A script's Block or Enter node. An assignment declares its variable, which stays in `scope`.
Statement checkCommand(Scope& scope, const Syntax& command);

/// Declares `self`, the parameters and, if asked for and there is one, `result`.
void declareFrame(Scope& scope, const Operation& operation, bool withResult);

}  // namespace specimen
