#pragma once

#include <unicode/uniset.h>

#include <optional>
#include <string>

/// The sets of characters that Java's regular expressions name.
namespace specimen {

/// Java's inline flags.
struct RegexFlags {
  bool ignoresCase = false;     ///< i
  bool unicodeCase = false;     ///< u
  bool unicodeClasses = false;  ///< U
  bool unixLines = false;       ///< d
  bool multiline = false;       ///< m
  bool dotAll = false;          ///< s
  bool comments = false;        ///< x
};

/// The characters that `first-last` matches.
icu::UnicodeSet charactersBetween(char32_t first, char32_t last, const RegexFlags& flags);
/// Those of `\d` for 'd', and so on. Nothing if the letter names no class.
std::optional<icu::UnicodeSet> predefinedClass(char32_t letter, const RegexFlags& flags);
/// Those of `\p{name}`.
std::optional<icu::UnicodeSet> propertyClass(const std::string& name, const RegexFlags& flags);
/// Those that `.` does not match without the flag s.
icu::UnicodeSet lineTerminators(const RegexFlags& flags);

}  // namespace specimen
