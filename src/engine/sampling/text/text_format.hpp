#pragma once

#include "engine/sampling/subject.hpp"
#include "engine/sampling/text/pattern.hpp"
#include "engine/sampling/text/text_facts.hpp"
#include "engine/sampling/text/text_kinds.hpp"

namespace specimen {

/// Strings such as "BK-4071953": for each of a few lengths and shapes, the characters that each position may have.
class TextFormat {
 public:
  /// Learns them from prototypes, of which there must be one, by changing one position after the other and evaluating
  /// the conditions. Where positions depend on each other, some of its strings do not meet the conditions.
  TextFormat(const Subject& subject, const Conditions& conditions, const TextFacts& facts,
             const std::vector<std::u32string>& prototypes, Alphabet alphabet);

  std::string draw(const Turn& turn, Random& random) const;
  /// Changes a few positions, mostly near the end, and keeps the others even if they do not fit the format.
  std::string drawOther(const std::string& current, const Turn& turn, Random& random, int reach) const;

 private:
  Patterns patterns_;  ///< Each place is one character.
  bool isKey_;
  std::uint64_t salt_;
};

}  // namespace specimen
