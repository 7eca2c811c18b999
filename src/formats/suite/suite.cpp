#include "formats/suite/suite.hpp"

#include <algorithm>
#include <cctype>

#include "base/diagnostic.hpp"

namespace specimen {
namespace {

using Kind = Expectation::Kind;

constexpr const char* forms =
    "write '-- expect: valid', '-- expect: invalid' or '-- expect: violates Class::name, ...'";

char lowered(char letter) {
  return static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
}

Span trimmed(Span span) {
  const auto isBlank = [&](std::uint32_t at) { return span.file->text[at] == ' ' || span.file->text[at] == '\t'; };
  while (span.begin < span.end && isBlank(span.begin)) ++span.begin;
  while (span.begin < span.end && isBlank(span.end - 1)) --span.end;
  return span;
}

/// Takes `word`, in either case, and the blanks after it.
bool take(Span& rest, std::string_view word) {
  if (!std::ranges::equal(textOf(rest).substr(0, word.size()), word, {}, lowered)) return false;
  rest.begin += static_cast<std::uint32_t>(word.size());
  rest = trimmed(rest);
  return true;
}

std::vector<ConstraintVerdict> violationsNamedIn(Span list) {
  std::vector<ConstraintVerdict> named;
  for (;;) {
    const auto length = static_cast<std::uint32_t>(std::min(textOf(list).find(','), textOf(list).size()));
    const Span name = trimmed({list.file, list.begin, list.begin + length});
    if (name.begin == name.end) throw InputError(name, "the name of a constraint is missing", forms);
    named.push_back({std::string(textOf(name)), false, name});
    if (list.begin + length == list.end) return named;
    list.begin += length + 1;
  }
}

Expectation statedBy(Span text) {
  Span rest = text;
  if (take(rest, "violates")) return {Kind::Violates, violationsNamedIn(rest)};
  const Kind kind = take(rest, "valid") ? Kind::Valid : take(rest, "invalid") ? Kind::Invalid : Kind::Unstated;
  if (kind == Kind::Unstated || rest.begin < rest.end) throw InputError(text, "this is not an expectation", forms);
  return {kind};
}

/// The last word that says so decides: `valid/invalid-looking.soil` is invalid, and `validation.soil` says nothing.
Kind impliedBy(const std::string& name) {
  Kind kind = Kind::Unstated;
  std::string word;
  char previous = ' ';
  for (const char letter : name + ' ') {
    const auto is = [](int (*test)(int), char character) { return test(static_cast<unsigned char>(character)) != 0; };
    if (!is(std::isalpha, letter) || (is(std::isupper, letter) && is(std::islower, previous))) {
      if (word == "valid") kind = Kind::Valid;
      if (word == "invalid") kind = Kind::Invalid;
      word.clear();
    }
    if (is(std::isalpha, letter)) word += lowered(letter);
    previous = letter;
  }
  return kind;
}

}  // namespace

std::vector<const SourceFile*> TestCase::files() const {
  std::vector<const SourceFile*> all = earlier;
  all.push_back(script);
  return all;
}

Expectation expectationOf(const SourceFile& script, const std::string& name) {
  std::optional<Expectation> stated;
  for (const std::uint32_t start : script.lineStarts) {
    const auto length = static_cast<std::uint32_t>(lineOf({&script, start, start}).size());
    Span rest = trimmed({&script, start, start + length});
    const bool isOfXml = take(rest, "<!--");
    if (const std::size_t close = textOf(rest).find("-->"); isOfXml && close != std::string_view::npos)
      rest = trimmed({&script, rest.begin, rest.begin + static_cast<std::uint32_t>(close)});
    if (!(isOfXml || take(rest, "--") || take(rest, "//")) || !take(rest, "expect") || !take(rest, ":")) continue;
    Expectation more = statedBy(rest);
    if (!stated) {
      stated = std::move(more);
    } else if (stated->kind == more.kind) {
      std::ranges::move(more.verdicts, std::back_inserter(stated->verdicts));
    } else {
      throw InputError(rest, "an earlier line expects something else");
    }
  }
  return stated.value_or(Expectation{impliedBy(name)});
}

}  // namespace specimen
