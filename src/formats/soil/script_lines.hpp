#pragma once

#include "base/source.hpp"

namespace specimen {

/// Takes the first line off the text, and gives it without the blanks around it.
Span takeLine(Span& script);

/// Takes the next command off the front of `script`: a line, or the lines between a lone `\` and a lone `.`.
/// For a `/* */` comment, which may also have several lines, the span is empty.
Span takeCommand(Span& script);

}  // namespace specimen
