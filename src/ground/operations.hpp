#pragma once

#include <span>

#include "ground/values/sym.hpp"
#include "model/model.hpp"

namespace specimen {

/// An operation of the standard library on symbolic arguments: the counterpart of `apply`.
Sym applySymbolic(Circuit& circuit, Op op, std::vector<Sym> arguments, const Type& result,
                  Dialect dialect = Dialect::Use);

/// oclIsKindOf, oclIsTypeOf, oclAsType, selectByKind or selectByType.
Sym applyTypeOp(Circuit& circuit, const Model& model, const node::TypeOp& op, Sym operand);

}  // namespace specimen
