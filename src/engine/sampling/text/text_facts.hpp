#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/sampling/own_constraints.hpp"
#include "eval/library/java_regex.hpp"

namespace specimen {

/// What conditions say of a string on their face. They may say more.
struct TextFacts {
  Multiplicity::Range size;
  std::u32string prefix;
  std::u32string suffix;
  std::vector<std::pair<std::size_t, std::u32string>> parts;  ///< Each with its place, from 0.
  std::vector<Regex> patterns;                                ///< Those that it must match, or may have to.
  std::vector<std::string> literals;                          ///< All that are mentioned.
};

TextFacts textFactsOf(const Conditions& conditions);

/// If the conditions allow nothing but some strings that they name: those, or more.
std::optional<std::vector<Value>> listedStrings(const Conditions& conditions);

}  // namespace specimen
