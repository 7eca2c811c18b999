#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// Measuring and showing well-formed UTF-8.
namespace specimen {

bool isUtf8(std::string_view bytes);
/// With U+FFFD for each sequence that is not UTF-8.
std::string wellFormed(std::string_view bytes);

std::size_t countCodePoints(std::string_view text);

std::u32string codePointsOf(std::string_view text);
/// None may be a surrogate.
std::string utf8Of(std::u32string_view codePoints);

/// The first or last `count` code points, or all if there are fewer.
std::string_view firstCodePoints(std::string_view text, std::size_t count);
std::string_view lastCodePoints(std::string_view text, std::size_t count);

/// The terminal columns that the text takes: none for a combining mark, two for an East Asian wide character.
std::size_t displayWidth(std::string_view text);

/// The text for one line of a terminal, a comment or XML. Control characters, line separators, U+FFFE and U+FFFF
/// become escapes. Bytes that are not UTF-8, which a file's name may hold, become U+FFFD.
std::string printable(std::string_view text);

}  // namespace specimen
