#pragma once

#include <string>

namespace specimen {

/// That of the Z3 library in use, such as "4.8.12".
std::string solverVersion();

}  // namespace specimen
