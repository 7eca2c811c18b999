#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace specimen {

/// Nothing unless the bytes are XML in another encoding than UTF-8. Throws InputError if that is an unknown one.
std::optional<std::string> xmlAsUtf8(std::string_view name, std::string_view bytes);

}  // namespace specimen
