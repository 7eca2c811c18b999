#include "logic/theory/automaton.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "base/budgets.hpp"
#include "eval/library/java_regex.hpp"

namespace specimen {
namespace {

constexpr char32_t lastLatin = 0x24F;

CharacterClass classOfRanges(CodePointRanges ranges) {
  const auto isBeyondLatin = [](const auto& range) { return range.first > lastLatin; };
  if (static_cast<std::size_t>(std::ranges::count_if(ranges, isBeyondLatin)) <= budgets::mostCharacterRanges)
    return {std::move(ranges)};
  std::erase_if(ranges, isBeyondLatin);
  return {std::move(ranges), lastLatin};
}

class AutomatonBuilder {
 public:
  std::optional<Automaton> build(const Regex& root) && {
    automaton_.states.emplace_back();
    const Fragment whole = sequence({.last = {0}}, fragmentOf(root, {true, true}));
    if (failed_) return std::nullopt;
    for (const std::uint32_t state : whole.last) automaton_.states[state].accepts = true;
    return std::move(automaton_);
  }

 private:
  struct Fragment {
    std::vector<std::uint32_t> first;
    std::vector<std::uint32_t> last;
    bool mayBeEmpty = false;
  };

  /// Whether nothing can come before a part, and after it. The whole string must match, so an anchor there says
  /// nothing.
  struct Edges {
    bool atStart = false;
    bool atEnd = false;
  };

  Fragment fail() {
    failed_ = true;
    return {};
  }

  static void join(std::vector<std::uint32_t>& states, const std::vector<std::uint32_t>& more) {
    states.insert(states.end(), more.begin(), more.end());
  }

  void connect(const Fragment& from, const Fragment& to) {
    for (const std::uint32_t state : to.first) join(automaton_.states[state].predecessors, from.last);
  }

  Fragment sequence(Fragment left, Fragment right) {
    connect(left, right);
    if (left.mayBeEmpty) join(left.first, right.first);
    if (right.mayBeEmpty) join(right.last, left.last);
    return {std::move(left.first), std::move(right.last), left.mayBeEmpty && right.mayBeEmpty};
  }

  Fragment fragmentOf(const Regex& regex, Edges edges) {
    if (failed_ || automaton_.states.size() > budgets::mostAutomatonStates ||
        ++parts_ > budgets::regexPartsPerState * budgets::mostAutomatonStates)
      return fail();
    switch (regex.kind) {
      case Regex::Kind::Characters:
        return position(regex.ranges);
      case Regex::Kind::Sequence:
        return concatenation(regex.parts, edges);
      case Regex::Kind::Choice:
        return alternatives(regex.parts, edges);
      case Regex::Kind::Repetition:
        return regex.mark == "+" ? fail() : repetition(regex);
      case Regex::Kind::Group:
        return regex.mark == "(" || regex.mark == "(?:" ? fragmentOf(regex.parts.front(), edges) : fail();
      case Regex::Kind::Start:
        return edges.atStart ? Fragment{.mayBeEmpty = true} : fail();
      case Regex::Kind::End:
        return edges.atEnd ? Fragment{.mayBeEmpty = true} : fail();
      default:
        return fail();
    }
  }

  Fragment position(const CodePointRanges& ranges) {
    const auto [entry, isNew] = classes_.try_emplace(ranges, classes_.size());
    if (isNew) automaton_.classes.push_back(classOfRanges(ranges));
    const auto state = static_cast<std::uint32_t>(automaton_.states.size());
    automaton_.states.push_back({entry->second});
    return {{state}, {state}};
  }

  Fragment concatenation(const std::vector<Regex>& parts, Edges edges) {
    Fragment whole{.mayBeEmpty = true};
    for (const Regex& part : parts) {
      const Edges own{edges.atStart && &part == &parts.front(), edges.atEnd && &part == &parts.back()};
      whole = sequence(std::move(whole), fragmentOf(part, own));
    }
    return whole;
  }

  Fragment alternatives(const std::vector<Regex>& parts, Edges edges) {
    Fragment all;
    for (const Regex& part : parts) {
      const Fragment one = fragmentOf(part, edges);
      join(all.first, one.first);
      join(all.last, one.last);
      all.mayBeEmpty = all.mayBeEmpty || one.mayBeEmpty;
    }
    return all;
  }

  Fragment repetition(const Regex& regex) {
    const std::size_t copies = regex.most.value_or(std::max<std::size_t>(regex.least, 1));
    // From the last copy to the first, so that each optional one leads only to the next.
    Fragment whole{.mayBeEmpty = true};
    for (std::size_t place = copies; place-- > 0 && !failed_;) {
      Fragment copy = fragmentOf(regex.parts.front(), {});
      if (place + 1 == copies && !regex.most) connect(copy, copy);
      whole = sequence(std::move(copy), std::move(whole));
      whole.mayBeEmpty = whole.mayBeEmpty || place >= regex.least;
    }
    return whole;
  }

  bool failed_ = false;
  std::size_t parts_ = 0;
  std::map<CodePointRanges, std::size_t> classes_;
  Automaton automaton_;
};

}  // namespace

std::optional<Automaton> automatonOf(std::string_view pattern) {
  const std::optional<JavaRegex> regex = parseJavaRegex(pattern);
  return regex ? AutomatonBuilder().build(regex->root) : std::nullopt;
}

std::optional<std::u32string> shortestWordOf(const Automaton& automaton) {
  // Backwards from the accepting states, each with the rest of the word.
  std::deque<std::pair<std::size_t, std::u32string>> pending;
  std::vector<bool> isReached(automaton.states.size());
  const auto reach = [&](std::size_t state, std::u32string rest) {
    if (!isReached[state]) pending.emplace_back(state, std::move(rest));
    isReached[state] = true;
  };
  for (std::size_t state = 0; state < automaton.states.size(); ++state) {
    if (automaton.states[state].accepts) reach(state, {});
  }
  for (; !pending.empty(); pending.pop_front()) {
    const auto& [state, rest] = pending.front();
    if (state == 0) return rest;
    const auto& ranges = automaton.classes[automaton.states[state].characters].ranges;
    if (ranges.empty()) continue;
    const auto visible = std::ranges::find_if(ranges, [](const auto& range) { return range.second >= U'!'; });
    const char32_t character = visible != ranges.end() ? std::max(visible->first, U'!') : ranges.back().second;
    for (const std::uint32_t earlier : automaton.states[state].predecessors) reach(earlier, character + rest);
  }
  return std::nullopt;
}

}  // namespace specimen
