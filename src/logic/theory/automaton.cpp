#include "logic/theory/automaton.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <string>

#include "base/utf8.hpp"
#include "eval/library.hpp"

namespace specimen {
namespace {

constexpr std::size_t mostStates = 2'000;
/// Unicode's letters are hundreds of ranges, of which those of Latin scripts are worth a formula.
constexpr std::size_t mostRanges = 16;
constexpr char32_t lastLatin = 0x24F;

/// Asks the library which characters an atom accepts, so that the two cannot differ on what a class means.
CharacterClass classOfAtom(const std::string& atom) {
  const auto namesOnlyAscii = [&] {
    for (std::size_t i = 0; i < atom.size(); ++i) {
      const bool isEscape = atom[i] == '\\';
      if (isEscape) ++i;
      const bool escapesClass = isEscape && std::isalnum(static_cast<unsigned char>(atom[i])) != 0;
      if (escapesClass || static_cast<unsigned char>(atom[i]) > 127) return false;
    }
    return atom != "." && !atom.starts_with("(?") && atom.find("[^") == std::string::npos &&
           atom.find("[:") == std::string::npos;
  };
  const bool isAscii = namesOnlyAscii();
  const char32_t lastProbed = isAscii ? 127 : 0xD7FF;
  std::u32string probe(lastProbed + 1, 0);
  for (char32_t each = 0; each <= lastProbed; ++each) probe[each] = each;
  const std::array arguments{Value::string(utf8Of(probe)), Value::string(atom), Value::string("")};
  const Value others = apply(Op::ReplaceAll, arguments, {}, Dialect::Omg);
  if (others.asString() == nullptr) return {.lastKnown = 0};
  CharacterClass found{.lastKnown = isAscii ? lastCodePoint : lastProbed};
  char32_t next = 0;
  for (const char32_t other : codePointsOf(*others.asString()) + static_cast<char32_t>(lastProbed + 1)) {
    if (other > next) found.ranges.emplace_back(next, other - 1);
    next = other + 1;
  }
  if (!isAscii && found.ranges.size() > mostRanges) {
    std::erase_if(found.ranges, [](const auto& range) { return range.first > lastLatin; });
    found.lastKnown = lastLatin;
  }
  return found;
}

class PatternReader {
 public:
  explicit PatternReader(std::string_view pattern) : rest_(pattern) {}

  std::optional<Automaton> read() && {
    if (take("(?i)")) flags_ = "(?i)";
    automaton_.states.emplace_back();
    const Fragment whole = sequence({.last = {0}}, alternatives(true));
    if (failed_ || !rest_.empty()) return std::nullopt;
    for (const std::uint32_t state : whole.last) automaton_.states[state].accepts = true;
    return std::move(automaton_);
  }

 private:
  struct Fragment {
    std::vector<std::uint32_t> first;
    std::vector<std::uint32_t> last;
    bool mayBeEmpty = false;
  };

  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    if (found) rest_.remove_prefix(prefix.size());
    return found;
  }

  Fragment fail() {
    failed_ = true;
    rest_ = {};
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

  /// The whole string must match, so anchors around the outermost alternatives say nothing.
  Fragment alternatives(bool isOutermost) {
    Fragment all;
    do {
      Fragment one{.mayBeEmpty = true};
      if (isOutermost) take("^");
      while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
        if (isOutermost && (rest_ == "$" || rest_.starts_with("$|")) && take("$")) break;
        one = sequence(std::move(one), repetition());
      }
      join(all.first, one.first);
      join(all.last, one.last);
      all.mayBeEmpty = all.mayBeEmpty || one.mayBeEmpty;
    } while (take("|"));
    return all;
  }

  std::optional<std::size_t> count() {
    std::size_t value = 0;
    const auto [past, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    rest_.remove_prefix(past - rest_.begin());
    return error == std::errc() ? std::optional(value) : std::nullopt;
  }

  Fragment repetition() {
    const std::string_view start = rest_;
    Fragment copy = primary();
    std::size_t least = 1;
    std::optional<std::size_t> most;
    if (take("{")) {
      least = count().value_or(0);
      most = take(",") ? count() : least;
      if (!take("}") || most.value_or(least) > mostStates) return fail();
    } else if (take("?")) {
      least = 0;
      most = 1;
    } else if (take("*")) {
      least = 0;
    } else if (!take("+")) {
      return copy;
    }
    take("?");
    const std::string_view after = rest_;
    const std::size_t copies = most.value_or(std::max<std::size_t>(least, 1));
    // From the last copy to the first, so that each optional one leads only to the next.
    Fragment whole{.mayBeEmpty = true};
    for (std::size_t place = copies; place-- > 0 && !failed_;) {
      if (place + 1 < copies) {
        rest_ = start;
        copy = primary();
      } else if (!most) {
        connect(copy, copy);
      }
      whole = sequence(copy, std::move(whole));
      whole.mayBeEmpty = whole.mayBeEmpty || place >= least;
    }
    if (!failed_) rest_ = after;
    return whole;
  }

  Fragment primary() {
    if (++primaries_ > mostStates) return fail();
    if (take("(?:") || (!rest_.starts_with("(?") && take("("))) {
      Fragment inner = alternatives(false);
      return take(")") ? inner : fail();
    }
    const std::size_t size = sizeOfAtom();
    if (size == 0 || size > rest_.size()) return fail();
    const auto [entry, isNew] = classes_.try_emplace(flags_ + std::string(rest_.substr(0, size)), classes_.size());
    if (isNew) automaton_.classes.push_back(classOfAtom(entry->first));
    rest_.remove_prefix(size);
    const auto state = static_cast<std::uint32_t>(automaton_.states.size());
    automaton_.states.push_back({entry->second});
    return {{state}, {state}};
  }

  /// The bytes of what stands for one character. 0 if something else comes next.
  std::size_t sizeOfAtom() const {
    const auto isAmong = [](char character, std::string_view some) { return some.find(character) != some.npos; };
    if (rest_.front() == '[') return sizeOfSet();
    if (rest_.front() != '\\') return isAmong(rest_.front(), "()*+?{^$") ? 0 : firstCodePoints(rest_, 1).size();
    if (rest_.size() < 2) return 0;
    if (isAmong(rest_[1], "pPx") && rest_.substr(2).starts_with('{')) return rest_.find('}') + 1;
    if (isAmong(rest_[1], "ux")) return rest_[1] == 'u' ? 6 : 4;
    if (std::isalnum(static_cast<unsigned char>(rest_[1])) != 0 && !isAmong(rest_[1], "dDwWsShHvVtnrfae")) return 0;
    return firstCodePoints(rest_, 2).size();
  }

  std::size_t sizeOfSet() const {
    std::size_t depth = 0;
    for (std::size_t i = 0; i < rest_.size(); ++i) {
      const std::string_view here = rest_.substr(i);
      if (here.starts_with("[]") || here.starts_with("[^]") || here.starts_with("\\Q")) return 0;
      if (rest_[i] == '[') ++depth;
      if (rest_[i] == ']' && --depth == 0) return i + 1;
      if (rest_[i] == '\\') ++i;
    }
    return 0;
  }

  std::string_view rest_;
  std::string flags_;
  bool failed_ = false;
  std::size_t primaries_ = 0;
  std::map<std::string, std::size_t> classes_;
  Automaton automaton_;
};

}  // namespace

std::optional<Automaton> automatonOf(std::string_view pattern) {
  const std::array arguments{Value::string(""), Value::string(std::string(pattern))};
  if (apply(Op::Matches, arguments, {}, Dialect::Omg).isUndefined()) return std::nullopt;
  return PatternReader(pattern).read();
}

}  // namespace specimen
