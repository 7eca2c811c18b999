#pragma once

#include <string_view>

namespace specimen {

/// The release, as "major.minor.patch".
std::string_view version();

}  // namespace specimen
