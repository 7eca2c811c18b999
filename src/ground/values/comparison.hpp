#pragma once

#include "ground/values/sym.hpp"
#include "model/ocl/expr.hpp"

namespace specimen {

/// OCL's `=`, which is never undefined.
Lit equal(Circuit& circuit, const Sym& left, const Sym& right);

/// Less, LessEqual, Greater or GreaterEqual.
Truth compare(Circuit& circuit, Op op, const Sym& left, const Sym& right);

/// Any of the six, with what the dialect makes of undefined operands.
Truth related(Circuit& circuit, Op op, Sym left, Sym right, Dialect dialect);

inline Truth negated(Truth truth) {
  return {truth.no, truth.yes, truth.invalid};
}

/// And, Or, Xor or Implies.
Truth connected(Circuit& circuit, Op op, Truth left, Truth right);

/// Whether `left` comes before `right` where a Set is printed.
Lit precedes(Circuit& circuit, const Sym& left, const Sym& right);

}  // namespace specimen
