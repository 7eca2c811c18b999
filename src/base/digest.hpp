#pragma once

#include <string>
#include <string_view>

namespace specimen {

/// Tells changed content from unchanged. It guards against accidents, not against forgery.
std::string digestOf(std::string_view content);

}  // namespace specimen
