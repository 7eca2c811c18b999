#pragma once

#include <string>
#include <string_view>

namespace specimen {

/// The words of the text, with one blank between each two.
std::string onOneLine(std::string_view text);

}  // namespace specimen
