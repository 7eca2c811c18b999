#pragma once

#include "ground/sym.hpp"
#include "model/expr.hpp"

namespace specimen {

/// OCL's `=`, which is never undefined.
Lit equal(Circuit& circuit, const Sym& left, const Sym& right);

/// Less, LessEqual, Greater or GreaterEqual.
Truth compare(Circuit& circuit, Op op, const Sym& left, const Sym& right);

/// Whether `left` comes before `right` where a Set is printed.
Lit precedes(Circuit& circuit, const Sym& left, const Sym& right);

}  // namespace specimen
