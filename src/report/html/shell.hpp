#pragma once

#include <string>
#include <string_view>

#include "report/json_parts.hpp"

namespace specimen {

/// page.html with its styles and scripts, as the build embeds it.
std::string_view pageShell();

/// The shell around the data that its script shows. `fallback` is for readers who run no script.
std::string filledShell(std::string_view title, std::string_view fallback, const Json& data);

}  // namespace specimen
