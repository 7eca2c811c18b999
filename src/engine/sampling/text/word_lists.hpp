#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace specimen {

/// The entries of the list with this name, all different and in ASCII. The name must be that of a list.
const std::vector<std::string>& wordList(std::string_view name);

}  // namespace specimen
