#pragma once

#include <functional>
#include <string>

namespace specimen {

/// Runs `work`. If a limit, the time, the user or a lack of memory ends it early, says which; otherwise gives "".
std::string reasonIfCutShort(const std::function<void()>& work);

}  // namespace specimen
