#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace specimen {

inline constexpr char32_t lastCodePoint = 0x10FFFF;

/// The characters that one position of a regular expression accepts.
struct CharacterClass {
  std::vector<std::pair<char32_t, char32_t>> ranges;
  char32_t lastKnown = lastCodePoint;  ///< It may or may not accept any character past this one.
};

/// Glushkov's automaton of a regular expression: a state for each position, which is entered by a character of its
/// class. State 0 is the start.
struct Automaton {
  struct State {
    std::size_t characters = 0;  ///< Among the classes.
    std::vector<std::uint32_t> predecessors;
    bool accepts = false;
  };

  std::vector<CharacterClass> classes;
  std::vector<State> states;
};

/// Accepts the strings that `matches` the pattern. Nothing if the pattern is malformed or very long, or needs more than
/// an automaton, as a back reference or a look-ahead does.
std::optional<Automaton> automatonOf(std::string_view pattern);

/// One of the shortest strings that it accepts, of visible ASCII where its classes allow that.
std::optional<std::u32string> shortestWordOf(const Automaton& automaton);

}  // namespace specimen
