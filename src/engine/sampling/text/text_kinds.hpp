#pragma once

#include <span>
#include <string_view>

#include "engine/sampling/name_words.hpp"

namespace specimen {

/// The characters that a format should have where it leaves the choice.
enum class Alphabet { Capitals, Digits, Letters };

/// What a string is, such as a city or a phone number.
struct TextKind {
  std::string_view words;  ///< Those that name it.
  /// Patterns, parted by `|`. After each `>` come further ones, for when those before are used up. `{list}` stands for
  /// an entry of a word list, `{~list}` for one in lower case, and `{=list}` or `{=~list}` for the object's own.
  /// `#` is a digit, `%` one that is not 0, `^` a capital and `*` a hexadecimal digit.
  std::string_view phrases;
  Alphabet alphabet = Alphabet::Letters;
  bool isDistinct = false;  ///< Real data has no repeats, whether or not a constraint says so.
  bool isCategory = false;  ///< A few values repeat, and the constraints probably name them.
};

/// `owners` are the names of the class and its ancestors, the nearest first.
const TextKind& textKindOf(const NameWords& name, std::span<const NameWords> owners);

bool isPerson(std::span<const NameWords> owners);

/// What may serve instead where constraints rule a kind out, the best first.
std::span<const TextKind> plainerKinds(const TextKind& kind);

/// What sets the thing that the name describes apart from others of its object: "billing" for `billingCity`, and
/// nothing for `firstName`.
std::string_view qualifierOf(const NameWords& name, std::span<const NameWords> owners);

}  // namespace specimen
