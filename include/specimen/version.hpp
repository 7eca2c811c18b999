#pragma once

#include <string_view>

namespace specimen {

/// The release, as "major.minor.patch".
[[gnu::visibility("default")]] std::string_view version();

}  // namespace specimen
