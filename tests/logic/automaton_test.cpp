#include "logic/theory/automaton.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

#include "base/utf8.hpp"
#include "eval/library/library.hpp"

namespace specimen {
namespace {

bool isAcceptedBy(const Automaton& automaton, const std::u32string& text) {
  std::vector<std::uint32_t> active{0};
  for (const char32_t character : text) {
    std::vector<std::uint32_t> next;
    for (std::uint32_t state = 1; state < automaton.states.size(); ++state) {
      const Automaton::State& own = automaton.states[state];
      const auto holds = [&](const auto& range) { return range.first <= character && character <= range.second; };
      if (std::ranges::any_of(automaton.classes[own.characters].ranges, holds) &&
          std::ranges::find_first_of(own.predecessors, active) != own.predecessors.end())
        next.push_back(state);
    }
    active = next;
  }
  return std::ranges::any_of(active, [&](std::uint32_t state) { return automaton.states[state].accepts; });
}

TEST_CASE("an automaton accepts what the evaluator matches") {
  std::vector<std::u32string> texts{U""};
  for (std::size_t shorter = 0; texts[shorter].size() < 3; ++shorter) {
    for (const char32_t character : std::u32string_view(U"aA1:é\n")) texts.push_back(texts[shorter] + character);
  }
  for (const std::string pattern :
       {R"(\w+)", R"(^\d?\D$)", "[[:alpha:]]*", R"(\p{L}{2,})", R"((?i)a(?-i)a?|\p{Punct})", "(a?){2}1", "(|a){2,3}",
        "(^a|.$)", R"((?s)[^a&&\W].*?\z)", R"(\Q:\E(?<n>A|é){0,2})", "a{0}", R"(\R)"}) {
    const std::optional<Automaton> automaton = automatonOf(pattern);
    REQUIRE_MESSAGE(automaton, pattern);
    for (const std::u32string& text : texts) {
      const std::array arguments{Value::string(utf8Of(text)), Value::string(pattern)};
      CHECK_MESSAGE(isAcceptedBy(*automaton, text) == apply(Op::Matches, arguments, {}, Dialect::Omg).isTrue(), pattern,
                    " on ", utf8Of(text));
    }
  }
}

TEST_CASE("what is malformed, or more than an automaton can do, gets none") {
  for (const char* pattern :
       {"(", "a*+a", "(?>a|ab)c", R"((a)\1)", "a$b", "(a$)+", "a^", R"(a\b)", "(?=a).", "a{5000}"})
    CHECK_FALSE_MESSAGE(automatonOf(pattern), pattern);
}

}  // namespace
}  // namespace specimen
