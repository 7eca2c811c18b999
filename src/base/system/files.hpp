#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/control.hpp"
#include "base/limits.hpp"
#include "base/source.hpp"

namespace specimen {

/// The bytes of a file or pipe. Throws InputError, at `origin`, if it is unreadable or has more than `limit`, and
/// Stopped while it waits for a pipe.
std::string readFile(const std::filesystem::path& path, Span origin = {}, std::size_t limit = limits::fileBytes,
                     const Control& control = {});
/// The same for a text that is to be parsed. A large input that is no text at all is refused before its end.
Sources::Bytes readInput(const std::filesystem::path& path, Span origin, std::size_t limit, const Control& control);
/// Throws InputError if the file's size is over the limit.
void requireWithin(std::size_t limit, const std::filesystem::path& path, std::size_t size, Span origin);
/// Reads so for Sources, which the control must outlive.
Sources::Reader diskReader(const Control& control);

/// Creates or replaces the file in one step: a reader, or a run that is killed, sees the old content or the new.
/// The file keeps its permissions. Throws InputError.
void writeFile(const std::filesystem::path& path, std::string_view content);
/// Makes the new file `draft`, which is to be renamed to `target`. If that exists, the draft gets its owner and
/// permissions before any content. Throws InputError, which names the target.
void writeDraft(const std::filesystem::path& draft, const std::filesystem::path& target, std::string_view content);

/// Whether the path, which need not exist, leads to the folder or below it when its links are followed.
/// A link to nothing does not.
bool liesWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace specimen
