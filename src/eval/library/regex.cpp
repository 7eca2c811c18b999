#include <fmt/format.h>
#include <unicode/regex.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <memory>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "eval/library/java_regex.hpp"
#include "eval/library/primitives.hpp"

namespace specimen::primitive {
namespace {

/// ICU repeats a class by `*` or `+` without a stack frame for each character. For anything else it needs a count, or
/// it may repeat an empty match without end.
std::string quantifierOf(const Regex& repetition) {
  if (repetition.most) return fmt::format("{{{},{}}}", repetition.least, *repetition.most);
  if (repetition.least > 1 || repetition.parts.front().kind != Regex::Kind::Characters)
    return fmt::format("{{{},}}", repetition.least);
  return repetition.least == 0 ? "*" : "+";
}

/// Adds the expression in ICU's syntax, without any of the flags and names that mean something else there.
void spellForIcu(const Regex& regex, std::size_t groups, std::string& text) {
  const auto spellParts = [&](std::string_view opener, std::string_view separator) {
    text += opener;
    for (const Regex& part : regex.parts) {
      if (&part != &regex.parts.front()) text += separator;
      spellForIcu(part, groups, text);
    }
    if (!opener.empty()) text += ')';
  };
  switch (regex.kind) {
    case Regex::Kind::Characters:
      text += regex.ranges.empty() ? R"([^\x{0}-\x{10FFFF})" : "[";
      for (const auto& [first, last] : regex.ranges)
        text += fmt::format(R"(\x{{{:X}}}-\x{{{:X}}})", static_cast<unsigned>(first), static_cast<unsigned>(last));
      text += ']';
      return requireStringSize(text.size());
    case Regex::Kind::Sequence:
      return spellParts("", "");
    case Regex::Kind::Choice:
      return spellParts("(?:", "|");
    case Regex::Kind::Group:
      return spellParts(regex.mark, "");
    case Regex::Kind::Repetition:
      spellParts(regex.parts.front().kind == Regex::Kind::Characters ? "" : "(?:", "");
      text += quantifierOf(regex) + regex.mark;
      return;
    case Regex::Kind::Reference:
      text += regex.least <= groups ? fmt::format("(?{}:\\{})", regex.mark, regex.least) : "(?!)";
      return;
    case Regex::Kind::Start:
    case Regex::Kind::End:
    case Regex::Kind::Other:
      text += regex.mark;
  }
}

struct CompiledRegex {
  std::unique_ptr<icu::RegexPattern> pattern;  ///< Null if Java refuses it.
  std::vector<std::string> groups;
};

CompiledRegex compileRegex(const std::string& pattern) {
  std::optional<JavaRegex> regex = parseJavaRegex(pattern);
  if (!regex) return {};
  std::string text;
  spellForIcu(regex->root, regex->groups.size(), text);
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::RegexPattern> compiled(
      icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(text), 0, status));
  if (U_FAILURE(status)) {
    throw LimitReached(status == U_REGEX_LOOK_BEHIND_LIMIT ? "a regular expression looks behind by an unbounded length"
                                                           : "a regular expression is too large or too deeply nested");
  }
  return {std::move(compiled), std::move(regex->groups)};
}

/// An invariant matches each object against the same few patterns. Valid until the next call.
const CompiledRegex& cachedRegex(const std::string& pattern) {
  constexpr std::size_t capacity = 64;
  thread_local std::map<std::string, CompiledRegex> cache;
  if (const auto known = cache.find(pattern); known != cache.end()) return known->second;
  if (cache.size() == capacity) cache.clear();
  return cache.emplace(pattern, compileRegex(pattern)).first->second;
}

/// The matches of the second argument in the first.
class RegexSearch {
 public:
  explicit RegexSearch(const Arguments& arguments)
      : regex_(cachedRegex(*arguments[1].asString())), whole_(icu::UnicodeString::fromUTF8(*arguments[0].asString())) {
    if (!regex_.pattern) return;
    constexpr std::size_t stepsPerTick = 10'000;  // The unit of ICU's time limit, which counts work and reads no clock.
    constexpr std::size_t stepsPerCharacter = 8;
    matcher_.reset(regex_.pattern->matcher(whole_, status_));
    requireSuccess();
    const std::size_t steps = limits::loopSteps + stepsPerCharacter * static_cast<std::size_t>(whole_.length());
    matcher_->setTimeLimit(static_cast<std::int32_t>(steps / stepsPerTick), status_);
  }

  bool isWellFormed() const { return matcher_ != nullptr; }
  bool matchesWhole() { return checked(matcher_->matches(status_)); }
  bool findNext() { return checked(matcher_->find(status_)); }
  std::int32_t start(std::size_t group = 0) { return matcher_->start(static_cast<std::int32_t>(group), status_); }
  std::int32_t end(std::size_t group = 0) { return matcher_->end(static_cast<std::int32_t>(group), status_); }

  std::string between(std::int32_t first, std::int32_t past = INT32_MAX) const {
    std::string bytes;
    return whole_.tempSubStringBetween(first, past).toUTF8String(bytes);
  }

  /// Adds what Java's `appendReplacement` makes of the text at this match. False where that throws.
  bool expand(std::string_view replacement, std::string& result) {
    while (!replacement.empty()) {
      const char first = takeFirst(replacement);
      if (first != '$') {
        if (first == '\\' && replacement.empty()) return false;
        result += first == '\\' ? takeFirst(replacement) : first;
        continue;
      }
      const std::size_t group = takeGroup(replacement);
      if (group > regex_.groups.size()) return false;
      if (start(group) >= 0) result += between(start(group), end(group));
      requireStringSize(result.size());
    }
    return true;
  }

 private:
  static char takeFirst(std::string_view& text) { return std::exchange(text, text.substr(1)).front(); }

  /// The group that the text after a `$` names, or a number past the last.
  std::size_t takeGroup(std::string_view& text) const {
    const std::vector<std::string>& groups = regex_.groups;
    if (const std::size_t closer = text.find('}'); text.starts_with('{') && closer != text.npos && closer > 1) {
      const std::string_view name = std::exchange(text, text.substr(closer + 1)).substr(1, closer - 1);
      return std::ranges::find(groups, name) - groups.begin() + 1;
    }
    const auto hasDigit = [&] { return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0; };
    if (!hasDigit()) return groups.size() + 1;
    std::size_t group = takeFirst(text) - '0';
    while (hasDigit() && group * 10 + (text.front() - '0') <= groups.size())
      group = group * 10 + (takeFirst(text) - '0');
    return group;
  }

  void requireSuccess() const {
    if (U_FAILURE(status_)) throw LimitReached("a regular expression takes too many steps");
  }

  bool checked(UBool answer) const {
    requireSuccess();
    return answer != 0;
  }

  const CompiledRegex& regex_;
  icu::UnicodeString whole_;
  UErrorCode status_ = U_ZERO_ERROR;
  std::unique_ptr<icu::RegexMatcher> matcher_;
};

Value replaced(const Arguments& arguments, bool all) {
  RegexSearch search(arguments);
  if (!search.isWellFormed()) return {};
  std::string result;
  std::int32_t copied = 0;
  for (bool goesOn = true; goesOn && search.findNext(); goesOn = all) {
    result += search.between(std::exchange(copied, search.end()), search.start());
    if (!search.expand(*arguments[2].asString(), result)) return {};
    requireStringSize(result.size());
  }
  return Value::string(result + search.between(copied));
}

}  // namespace

Value split(const Arguments& arguments) {
  RegexSearch search(arguments);
  if (!search.isWellFormed()) return {};
  std::vector<Value> parts;
  std::int32_t start = 0;
  while (search.findNext()) {
    if (search.end() == 0) continue;
    parts.push_back(Value::string(search.between(std::exchange(start, search.end()), search.start())));
    requireCollectionSize(parts.size());
  }
  parts.push_back(Value::string(search.between(start)));
  while (start > 0 && !parts.empty() && parts.back().asString()->empty()) parts.pop_back();
  return Value::collection(CollectionKind::Sequence, std::move(parts));
}

Value matches(const Arguments& arguments) {
  RegexSearch search(arguments);
  return search.isWellFormed() ? Value::boolean(search.matchesWhole()) : Value();
}

Value replaceAll(const Arguments& arguments) {
  return replaced(arguments, true);
}

Value replaceFirst(const Arguments& arguments) {
  return replaced(arguments, false);
}

}  // namespace specimen::primitive
