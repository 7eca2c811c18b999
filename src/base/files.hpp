#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/limits.hpp"
#include "base/source.hpp"

namespace specimen {

/// The bytes of a file or pipe. Throws InputError, at `origin`, if it is unreadable or has more than `limit`.
std::string readFile(const std::filesystem::path& path, Span origin = {}, std::size_t limit = limits::fileBytes);

/// Creates or replaces the file in one step: a reader, or a run that is killed, sees the old content or the new.
/// Throws InputError.
void writeFile(const std::filesystem::path& path, std::string_view content);

}  // namespace specimen
