#include "eval/library/java_regex.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cctype>
#include <limits>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "eval/library/character_class.hpp"

namespace specimen {
namespace {

struct MalformedRegex {};

/// Each class in it is spelt out, which for the letters of Unicode takes a thousand times the room.
constexpr std::size_t longestPattern = 100'000;
constexpr char32_t endOfPattern = 0x110000;

bool isAsciiOf(int (*test)(int), char32_t character) {
  return character < 0x80 && test(static_cast<int>(character)) != 0;
}

/// Java first turns each `\Q...\E` into escaped characters.
std::u32string withoutQuotations(const std::u32string& pattern) {
  std::u32string plain;
  bool isQuoted = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char32_t each = pattern[at];
    if (pattern.compare(at, 2, isQuoted ? U"\\E" : U"\\Q") == 0) {
      isQuoted = !isQuoted;
      ++at;
    } else if (isQuoted && each < 0x80 && !isAsciiOf(std::isalpha, each)) {
      plain += codePointsOf(fmt::format("\\x{:02X}", static_cast<unsigned>(each)));
    } else {
      plain += each;
      if (!isQuoted && each == '\\' && ++at < pattern.size()) plain += pattern[at];
    }
  }
  return plain;
}

Regex oneOf(const icu::UnicodeSet& set) {
  Regex regex{Regex::Kind::Characters};
  for (std::int32_t part = 0; part < set.getRangeCount(); ++part)
    regex.ranges.emplace_back(set.getRangeStart(part), set.getRangeEnd(part));
  return regex;
}

Regex around(Regex::Kind kind, std::string mark, Regex part) {
  Regex regex{kind, std::move(mark)};
  regex.parts.push_back(std::move(part));
  return regex;
}

class JavaRegexParser {
 public:
  explicit JavaRegexParser(std::string_view pattern) : text_(withoutQuotations(codePointsOf(pattern))) {}

  JavaRegex parse() && {
    Regex root = choice();
    require(peek() == endOfPattern);
    return {std::move(root), std::move(groups_)};
  }

 private:
  using Kind = Regex::Kind;

  static void require(bool isWellFormed) {
    if (!isWellFormed) throw MalformedRegex{};
  }

  char32_t rawAt(std::size_t offset = 0) const {
    return at_ + offset < text_.size() ? text_[at_ + offset] : endOfPattern;
  }

  char32_t takeRaw() {
    require(at_ < text_.size());
    return text_[at_++];
  }

  /// With the flag x, it first skips white space and comments.
  char32_t peek() {
    while (flags_.comments && (isAsciiOf(std::isspace, rawAt()) || rawAt() == '#')) {
      if (takeRaw() != '#') continue;
      const icu::UnicodeSet terminators = lineTerminators(flags_);
      while (at_ < text_.size() && !terminators.contains(static_cast<UChar32>(rawAt()))) ++at_;
    }
    return rawAt();
  }

  char32_t take() {
    peek();
    return takeRaw();
  }

  bool take(char32_t expected) {
    if (peek() != expected) return false;
    ++at_;
    return true;
  }

  std::string textUpTo(char32_t closer) {
    std::u32string text;
    while (!take(closer)) text += take();
    return utf8Of(text);
  }

  void enterNesting() {
    if (++depth_ > limits::nesting)
      throw LimitReached(fmt::format("a regular expression is nested more than {} deep", limits::nesting));
  }

  Regex choice() {
    Regex all{Kind::Choice};
    do {
      Regex& sequence = all.parts.emplace_back();
      while (peek() != endOfPattern && peek() != '|' && peek() != ')') {
        if (std::optional<Regex> part = primary()) sequence.parts.push_back(repeated(std::move(*part)));
      }
    } while (take('|'));
    return all;
  }

  std::size_t count() {
    std::size_t value = 0;
    while (isAsciiOf(std::isdigit, peek())) {
      value = value * 10 + (take() - '0');
      require(value <= std::numeric_limits<std::int32_t>::max());
    }
    return value;
  }

  Regex repeated(Regex part) {
    const char32_t sign = peek();
    if (sign != '?' && sign != '*' && sign != '+' && sign != '{') return part;
    ++at_;
    Regex repetition = around(Kind::Repetition, "", std::move(part));
    if (sign == '?') repetition.most = 1;
    if (sign == '+') repetition.least = 1;
    if (sign == '{') {
      require(isAsciiOf(std::isdigit, rawAt()));
      repetition.most = repetition.least = count();
      if (take(',')) repetition.most = peek() == '}' ? std::nullopt : std::optional(count());
      require(take('}') && repetition.least <= repetition.most.value_or(repetition.least));
    }
    repetition.mark = take('?') ? "?" : take('+') ? "+" : "";
    return repetition;
  }

  /// Nothing for a group that only sets flags.
  std::optional<Regex> primary() {
    // Java lets a count stand by itself, where it repeats nothing.
    if (peek() == '{') return Regex{};
    const char32_t first = take();
    require(first != '?' && first != '*' && first != '+');
    switch (first) {
      case '(':
        return group();
      case '[':
        return oneOf(bracket());
      case '.':
        return oneOf((flags_.dotAll ? icu::UnicodeSet() : lineTerminators(flags_)).complement());
      case '^':
        return lineStart();
      case '$':
        return lineEnd(flags_.multiline);
      case '\\':
        return escape();
      default:
        return oneOf(charactersBetween(first, first, flags_));
    }
  }

  Regex lineStart() const {
    if (!flags_.multiline) return {Kind::Start, R"(\A)"};
    return {Kind::Other,
            flags_.unixLines ? R"((?!\z)(?:\A|(?<=\n)))" : R"((?!\z)(?:\A|(?<=[\n\x85\u2028\u2029])|(?<=\r)(?!\n)))"};
  }

  Regex lineEnd(bool ofAnyLine) const {
    const std::string_view terminator = flags_.unixLines ? R"(\n)" : R"(\r\n|(?<!\r)\n|[\r\x85\u2028\u2029])";
    return {Kind::End,
            ofAnyLine ? fmt::format(R"((?=\z|{}))", terminator) : fmt::format(R"((?=(?:{})?\z))", terminator)};
  }

  /// Unlike `\w`, it knows the letters of all scripts, and the marks on them.
  Regex wordBoundary(bool isOne) const {
    const std::string_view word =
        flags_.unicodeClasses ? R"([\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}])" : R"([\p{L}\p{Nd}_])";
    const std::string before = fmt::format(R"((?<={}|[\p{{L}}\p{{Nd}}]\p{{Mn}}{{1,16}}))", word);
    const std::string after = fmt::format(R"((?={}|(?<=[\p{{L}}\p{{Nd}}]\p{{Mn}}{{0,16}})\p{{Mn}}))", word);
    return {Kind::Other, fmt::format("(?{2}{0}(?!{1})|(?!{0}){1})", before, after, isOne ? '=' : '!')};
  }

  std::string groupName() {
    std::string name = textUpTo('>');
    require(!name.empty() && isAsciiOf(std::isalpha, static_cast<unsigned char>(name.front())) &&
            std::ranges::all_of(name, [](unsigned char each) { return isAsciiOf(std::isalnum, each); }));
    return name;
  }

  void readFlags() {
    for (bool isOn = true; peek() != ')' && peek() != ':';) {
      const char32_t flag = take();
      require(std::u32string_view(isOn ? U"idmsuxUc-" : U"idmsuxUc").find(flag) != std::u32string_view::npos);
      if (flag == 'c' && isOn)
        throw LimitReached("a regular expression asks for canonical equivalence, which Specimen lacks");
      if (flag == 'i') flags_.ignoresCase = isOn;
      if (flag == 'd') flags_.unixLines = isOn;
      if (flag == 'm') flags_.multiline = isOn;
      if (flag == 's') flags_.dotAll = isOn;
      if (flag == 'x') flags_.comments = isOn;
      if (flag == 'u' || flag == 'U') flags_.unicodeCase = isOn;
      if (flag == 'U') flags_.unicodeClasses = isOn;
      if (flag == '-') isOn = false;
    }
  }

  /// What opens the group for ICU; nothing if it only sets flags.
  std::optional<std::string> groupOpener() {
    if (!take('?')) {
      groups_.emplace_back();
      return "(";
    }
    if (rawAt() == '=' || rawAt() == '!' || rawAt() == '>') return std::string("(?") + static_cast<char>(takeRaw());
    if (rawAt() != '<') {
      readFlags();
      return take() == ':' ? std::optional("(?:") : std::nullopt;
    }
    ++at_;
    if (peek() == '=' || peek() == '!') return std::string("(?<") + static_cast<char>(take());
    std::string name = groupName();
    require(std::ranges::count(groups_, name) == 0);
    groups_.push_back(std::move(name));
    return "(";
  }

  std::optional<Regex> group() {
    const RegexFlags outer = flags_;
    std::optional<std::string> opener = groupOpener();
    if (!opener) return std::nullopt;
    enterNesting();
    Regex inner = choice();
    require(take(')'));
    --depth_;
    flags_ = outer;
    return around(Kind::Group, std::move(*opener), std::move(inner));
  }

  Regex reference(std::size_t number) const {
    return {.kind = Kind::Reference, .mark = flags_.ignoresCase ? "i" : "", .least = number};
  }

  Regex escape() {
    const char32_t letter = takeRaw();
    if (letter >= '1' && letter <= '9') {
      std::size_t number = letter - '0';
      while (isAsciiOf(std::isdigit, peek()) && number * 10 + (peek() - '0') <= groups_.size())
        number = number * 10 + (take() - '0');
      return reference(number);
    }
    switch (letter) {
      case 'A':
        return {Kind::Start, R"(\A)"};
      case 'z':
        return {Kind::End, R"(\z)"};
      case 'Z':
        return lineEnd(false);
      case 'b':
      case 'B':
        if (letter == 'b' && text_.compare(at_, 3, U"{g}") == 0)
          throw LimitReached("a regular expression asks for the boundary of a grapheme, which Specimen lacks");
        return wordBoundary(letter == 'b');
      case 'G':
        return {Kind::Other, R"(\G)"};
      case 'X':
        return {Kind::Other, R"(\X)"};
      case 'R':
        return JavaRegexParser(R"(\r\n|\v)").parse().root;
      case 'k': {
        require(take('<'));
        const auto named = std::ranges::find(groups_, groupName());
        require(named != groups_.end());
        return reference(named - groups_.begin() + 1);
      }
      default:
        break;
    }
    if (const std::optional<icu::UnicodeSet> set = escapedClass(letter)) return oneOf(*set);
    const char32_t character = escapedCharacter(letter);
    return oneOf(charactersBetween(character, character, flags_));
  }

  std::optional<icu::UnicodeSet> escapedClass(char32_t letter) {
    if (letter != 'p' && letter != 'P') return predefinedClass(letter, flags_);
    std::optional<icu::UnicodeSet> set =
        propertyClass(take('{') ? textUpTo('}') : utf8Of(std::u32string(1, take())), flags_);
    require(set.has_value());
    if (letter == 'P') set->complement();
    return set;
  }

  char32_t hexDigit() {
    require(isAsciiOf(std::isxdigit, peek()));
    return static_cast<char32_t>(u_digit(static_cast<UChar32>(take()), 16));
  }

  char32_t hexNumber(std::size_t digits) {
    char32_t value = 0;
    while (digits-- > 0) value = value * 16 + hexDigit();
    return value;
  }

  char32_t bracedHexNumber() {
    char32_t value = 0;
    do {
      value = value * 16 + hexDigit();
      require(value < endOfPattern);
    } while (!take('}'));
    return value;
  }

  char32_t utf16Number() {
    const char32_t unit = hexNumber(4);
    if (!U16_IS_LEAD(unit) || text_.compare(at_, 2, U"\\u") != 0) return unit;
    const std::size_t second = std::exchange(at_, at_ + 2);
    if (const char32_t trail = hexNumber(4); U16_IS_TRAIL(trail))
      return 0x10000 + ((unit - 0xD800) << 10U) + (trail - 0xDC00);
    at_ = second;
    return unit;
  }

  char32_t octalNumber() {
    const auto isOctal = [&] { return peek() >= '0' && peek() <= '7'; };
    require(isOctal());
    char32_t value = 0;
    for (int digits = 0; digits < 3 && value < 040 && isOctal(); ++digits) value = value * 8 + (take() - '0');
    return value;
  }

  char32_t namedCharacter() {
    require(take('{'));
    UErrorCode status = U_ZERO_ERROR;
    const UChar32 character = u_charFromName(U_UNICODE_CHAR_NAME, textUpTo('}').c_str(), &status);
    require(U_SUCCESS(status));
    return static_cast<char32_t>(character);
  }

  char32_t escapedCharacter(char32_t letter) {
    if (const std::size_t place = std::u32string_view(U"aefnrt").find(letter); place != std::u32string_view::npos)
      return U"\a\x1B\f\n\r\t"[place];
    if (letter == '0') return octalNumber();
    if (letter == 'c') return take() ^ 0x40U;
    if (letter == 'x') return take('{') ? bracedHexNumber() : hexNumber(2);
    if (letter == 'u') return utf16Number();
    if (letter == 'N') return namedCharacter();
    require(!isAsciiOf(std::isalnum, letter));
    return letter;
  }

  /// A character, a range, or a class that is escaped or in brackets of its own.
  icu::UnicodeSet bracketItem() {
    char32_t first = take();
    if (first == '[') return bracket();
    if (first == '\\') {
      const char32_t letter = takeRaw();
      if (std::optional<icu::UnicodeSet> set = escapedClass(letter)) return *set;
      first = escapedCharacter(letter);
    }
    if (peek() != '-' || rawAt(1) == '[' || rawAt(1) == ']') return charactersBetween(first, first, flags_);
    ++at_;
    const char32_t last = take('\\') ? escapedCharacter(takeRaw()) : take();
    require(first <= last);
    return charactersBetween(first, last, flags_);
  }

  /// After its `[`. A `^` negates all of it, and `&&` binds less tightly than a union.
  icu::UnicodeSet bracket() {
    enterNesting();
    const bool isNegated = rawAt() == '^' && take('^');
    std::vector<std::optional<icu::UnicodeSet>> operands(1);
    for (bool isFirst = true; std::exchange(isFirst, false) || !take(']');) {
      if (peek() == '&' && rawAt(1) == '&') {
        at_ += 2;
        operands.emplace_back();
        continue;
      }
      const icu::UnicodeSet item = bracketItem();
      operands.back() = operands.back().value_or(icu::UnicodeSet()).addAll(item);
    }
    std::erase(operands, std::nullopt);
    require(!operands.empty());
    icu::UnicodeSet set = *operands.front();
    for (const std::optional<icu::UnicodeSet>& operand : operands) set.retainAll(*operand);
    --depth_;
    return isNegated ? set.complement() : set;
  }

  std::u32string text_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  RegexFlags flags_;
  std::vector<std::string> groups_;
};

}  // namespace

std::optional<JavaRegex> parseJavaRegex(std::string_view pattern) {
  if (pattern.size() > longestPattern)
    throw LimitReached(fmt::format("a regular expression is longer than {} bytes", longestPattern));
  try {
    return JavaRegexParser(pattern).parse();
  } catch (const MalformedRegex&) {
    return std::nullopt;
  }
}

}  // namespace specimen
