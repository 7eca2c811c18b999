#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace specimen {

using CodePointRanges = std::vector<std::pair<char32_t, char32_t>>;

/// A regular expression whose flags and named classes are resolved, so that it means the same to any engine.
struct Regex {
  enum class Kind {
    Characters,  ///< One of `ranges`.
    Sequence,
    Choice,
    Repetition,  ///< Of its one part, greedy unless `mark` is "?" or "+".
    Group,       ///< Of its one part. `mark` opens it: "(", "(?:", "(?=" and so on.
    Start,       ///< `mark` spells it for ICU.
    End,         ///< `mark` spells it for ICU, since it may also hold before a last line break.
    Reference,   ///< To the group with the number `least`; `mark` holds flags.
    Other,       ///< `mark` spells it for ICU.
  };

  Kind kind = Kind::Sequence;
  std::string mark;
  std::vector<Regex> parts;
  CodePointRanges ranges;
  std::size_t least = 0;
  std::optional<std::size_t> most;
};

struct JavaRegex {
  Regex root;
  std::vector<std::string> groups;  ///< The name of each capturing group, which may be empty.
};

/// As `java.util.regex.Pattern.compile` of Java 17 reads it, which is what USE and Eclipse OCL call. Nothing where that
/// throws. Throws LimitReached if the pattern is nested too deeply.
std::optional<JavaRegex> parseJavaRegex(std::string_view pattern);

}  // namespace specimen
