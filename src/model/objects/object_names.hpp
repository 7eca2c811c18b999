#pragma once

#include <string>
#include <string_view>

namespace specimen {

/// What comes before the number in the name of a new object: "person" for Person.
std::string objectStem(std::string_view className);

/// In an XMI file, a comment that begins so lists the names of its objects, in their order.
inline constexpr std::string_view objectNamesMark = " Objects:";

}  // namespace specimen
