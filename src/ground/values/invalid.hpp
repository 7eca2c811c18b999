#pragma once

#include <span>

#include "ground/values/sym.hpp"

/// OMG's `invalid` in symbolic values. Most rules never see it: it is taken out of their operands, and put back into
/// their result. None of this has anything to do in USE's dialect.
namespace specimen {

/// Each takes the case out, and says where it held. What remains means nothing there.
Lit takeInvalid(Circuit& circuit, Sym& sym);
Lit takeNull(Circuit& circuit, Sym& sym);
Lit takeInvalid(Circuit& circuit, std::span<Sym> syms);
/// Only items that are present count.
Lit takeInvalid(Circuit& circuit, std::span<Item> items);

Sym invalidWhere(Circuit& circuit, Lit condition, const Sym& otherwise);
/// For the result of a rule that gives null when it fails, and only then.
Sym failingAs(Dialect dialect, Circuit& circuit, const Sym& sym);

}  // namespace specimen
