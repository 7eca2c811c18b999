#pragma once

#include <string_view>

#include "base/diagnostic.hpp"

namespace specimen {

/// "expected X, found Y" at the start of `rest`, or the likely cause if that is a stray character or a habit from
/// another language. `previous` is the last token that the parser has accepted.
Diagnostic syntaxError(Span rest, Span previous, std::string_view expected);

/// The input nests deeper than limits::nesting.
InputError nestingError(Span span);

/// Throws InputError if the text holds bytes that were not UTF-8.
void refuseUndecodedBytes(Span span);

/// Throws InputError if the text holds such bytes, a typographic quote or an unusual space.
void refuseStrayCharacters(Span span);

}  // namespace specimen
