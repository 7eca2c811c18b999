#include "engine/sampling/text/prototypes.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "engine/sampling/random.hpp"
#include "engine/sampling/solved_example.hpp"

namespace specimen {
namespace {

constexpr std::int64_t usualLength = 7;

/// A letter or digit if the class has one, and else the most ordinary character that it has.
std::optional<char32_t> memberOf(const CodePointRanges& ranges, Random& random) {
  const CodePointRanges preferences[] = {
      {{U'0', U'9'}, {U'A', U'Z'}, {U'a', U'z'}}, {{U' ', U'~'}}, {{0xA1, 0xD7FF}}, {{1, 0xD7FF}, {0xE000, 0x10FFFF}}};
  for (const CodePointRanges& preferred : preferences) {
    CodePointRanges common;
    for (const auto& [first, last] : ranges) {
      for (const auto& [from, to] : preferred) {
        if (first <= to && from <= last) common.emplace_back(std::max(first, from), std::min(last, to));
      }
    }
    if (common.empty()) continue;
    const auto [first, last] = random.pick(common);
    return first + static_cast<char32_t>(random.below(last - first + 1));
  }
  return std::nullopt;
}

/// Appends a text that matches, unless there are assertions or references. `spare` limits the optional repeats.
void appendMatch(const Regex& regex, std::size_t spare, Random& random, std::u32string& text) {
  if (text.size() > limits::madeUpStringLength) return;
  switch (regex.kind) {
    case Regex::Kind::Characters:
      if (const std::optional<char32_t> member = memberOf(regex.ranges, random)) text += *member;
      break;
    case Regex::Kind::Choice:
      if (!regex.parts.empty()) appendMatch(random.pick(regex.parts), spare, random, text);
      break;
    case Regex::Kind::Repetition: {
      const bool isOfCharacters = regex.parts.front().kind == Regex::Kind::Characters;
      const std::size_t room =
          std::min(regex.most.value_or(regex.least + spare) - regex.least, isOfCharacters ? spare : 2);
      const std::size_t times = regex.least + (room > 2 ? room - random.below(room / 2 + 1) : random.below(room + 1));
      for (std::size_t time = 0; time < std::min(times, limits::madeUpStringLength); ++time)
        appendMatch(regex.parts.front(), spare, random, text);
      break;
    }
    case Regex::Kind::Group:
    case Regex::Kind::Sequence:
      if (regex.mark.find_first_of("=!") != std::string::npos) break;
      for (const Regex& part : regex.parts) appendMatch(part, spare, random, text);
      break;
    default:
      break;
  }
}

std::size_t openRepetitionsIn(const Regex& regex) {
  std::size_t count = regex.kind == Regex::Kind::Repetition && !regex.most ? 1 : 0;
  for (const Regex& part : regex.parts) count += openRepetitionsIn(part);
  return count;
}

class PrototypeFinder {
 public:
  PrototypeFinder(const Subject& subject, const Conditions& conditions, const TextFacts& facts)
      : subject_(subject), conditions_(conditions), facts_(facts), random_(subject.salt) {}

  void expandPatterns() {
    const auto longest = static_cast<std::size_t>(std::max(facts_.size.lower + 2, usualLength));
    for (std::size_t tries = 0; !facts_.patterns.empty() && tries < budgets::regexExpansions; ++tries) {
      const Regex& pattern = random_.pick(facts_.patterns);
      const std::size_t usual =
          std::max<std::size_t>(longest / std::max<std::size_t>(openRepetitionsIn(pattern), 1), subject_.isKey ? 3 : 1);
      // Until one fits, the optional repeats take each number in turn.
      const std::size_t spare = found_.empty() ? (usual + tries) % (longest + 4) : lastSpare_;
      std::u32string text;
      appendMatch(pattern, spare, random_, text);
      if (offer(withFixedParts(text)) || offer(text)) lastSpare_ = spare;
    }
  }

  void fillLengths(Alphabet alphabet) {
    const std::u32string_view fillers = alphabet == Alphabet::Digits ? U"1Aa" : U"Aa1";
    for (const std::size_t length : lengths()) {
      for (const char32_t filler : fillers) {
        if (offer(withFixedParts(std::u32string(length, filler)))) break;
      }
    }
  }

  /// Each alternative of `code.startsWith('A-') or code.startsWith('B-')` is a format of its own.
  void insertLiterals() {
    if (!found_.empty()) return insertLiteralsInto(std::u32string(found_.front()));
    for (const std::size_t length : lengths()) {
      for (const char32_t filler : std::u32string_view(U"1A")) {
        if (found_.empty()) insertLiteralsInto(std::u32string(length, filler));
      }
    }
  }

  /// The solver's strings are as short as can be, so each of its characters is tried as the one to repeat.
  void solve() {
    const std::optional<Value> solved = solvedExample(subject_, conditions_);
    if (!solved || solved->asString() == nullptr) return;
    const std::u32string shortest = codePointsOf(*solved->asString());
    for (const std::size_t length : lengths()) {
      if (length <= shortest.size()) continue;
      const std::size_t more = length - shortest.size();
      bool isLengthened = false;
      for (std::size_t at = shortest.size(); !isLengthened && at-- > 0;)
        isLengthened = offer(std::u32string(shortest).insert(at, more, shortest[at]));
      // A capital may stand alone, and yet be followed only by small letters.
      for (const char32_t filler : std::u32string_view(U"aA1"))
        isLengthened = isLengthened || offer(shortest + std::u32string(more, filler));
    }
    if (found_.empty()) offer(shortest);
  }

  bool hasAny() const { return !found_.empty(); }
  std::vector<std::u32string> prototypes() && { return std::move(found_); }

 private:
  /// A few near the usual one.
  std::vector<std::size_t> lengths() const {
    const auto fixed = static_cast<std::int64_t>(facts_.prefix.size() + facts_.suffix.size());
    std::int64_t least = std::max(facts_.size.lower, usualLength - 1 + fixed);
    for (const auto& [place, part] : facts_.parts)
      least = std::max(least, static_cast<std::int64_t>(place + part.size()));
    const std::int64_t most = std::min(least + 2, facts_.size.upper.value_or(least + 2));
    std::vector<std::size_t> list;
    const std::int64_t choices = subject_.isKey && most < least ? 1 : 3;
    for (std::int64_t length = most; length > most - choices && length >= facts_.size.lower; --length)
      list.push_back(std::min<std::size_t>(length, limits::madeUpStringLength));
    return list;
  }

  std::u32string withFixedParts(std::u32string text) const {
    const auto put = [&](std::size_t place, const std::u32string& part) {
      if (place + part.size() <= text.size()) text.replace(place, part.size(), part);
    };
    put(0, facts_.prefix);
    if (facts_.suffix.size() <= text.size()) put(text.size() - facts_.suffix.size(), facts_.suffix);
    for (const auto& [place, part] : facts_.parts) put(place, part);
    return text;
  }

  void insertLiteralsInto(const std::u32string& base) {
    for (const std::string& literal : facts_.literals) {
      const std::u32string part = codePointsOf(literal);
      if (part.empty() || part.size() >= base.size() || found_.size() > budgets::mostFormats) continue;
      if (!offer(std::u32string(base).replace(0, part.size(), part)))
        offer(std::u32string(base).replace(base.size() - part.size(), part.size(), part));
    }
  }

  bool offer(const std::u32string& text) {
    if (std::ranges::count(found_, text) > 0) return true;
    if (text.empty() || !subject_.tester->meets(conditions_, Value::string(utf8Of(text)))) return false;
    found_.push_back(text);
    return true;
  }

  const Subject& subject_;
  const Conditions& conditions_;
  const TextFacts& facts_;
  Random random_;
  std::size_t lastSpare_ = 0;
  std::vector<std::u32string> found_;
};

}  // namespace

std::vector<std::u32string> prototypesOf(const Subject& subject, const Conditions& conditions, const TextFacts& facts,
                                         Alphabet alphabet) {
  PrototypeFinder finder(subject, conditions, facts);
  finder.expandPatterns();
  if (!finder.hasAny()) finder.fillLengths(alphabet);
  if (!finder.hasAny()) finder.insertLiterals();
  if (!finder.hasAny()) finder.solve();
  if (std::ranges::any_of(conditions, [](const Expr& condition) { return condition.is(Op::Or); }))
    finder.insertLiterals();
  return std::move(finder).prototypes();
}

}  // namespace specimen
