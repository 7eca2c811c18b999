#include "jobs/derive_strings.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "eval/library.hpp"
#include "jobs/pattern_samples.hpp"

namespace specimen {
namespace {

constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view digits = "1234567890";
constexpr std::size_t gapBetweenFragments = 3;

/// The alphabet over and over. Its end is shifted by `variant`, so that different variants differ while they can.
std::string filler(std::string_view alphabet, std::size_t length, std::size_t variant) {
  std::string text(length, ' ');
  for (std::size_t index = length; index-- > 0; variant /= alphabet.size()) {
    text[index] = alphabet[(index + variant) % alphabet.size()];
  }
  return text;
}

/// The beginning of a string that has the fragments, as far as their offsets allow.
std::string arrange(std::vector<AttributeUse::Fragment> fragments) {
  std::ranges::stable_sort(fragments, {}, [](const auto& fragment) { return fragment.offset.value_or(SIZE_MAX); });
  std::string text;
  for (const auto& [fragment, offset] : fragments) {
    const std::size_t length = countCodePoints(text);
    if (offset && *offset < length) continue;
    text += filler(letters, offset ? *offset - length : gapBetweenFragments, 0) + fragment;
  }
  return text;
}

std::set<std::string> beginningsFor(const AttributeUse& use) {
  std::set<std::string> beginnings{"", arrange(use.fragments)};
  for (const AttributeUse::Fragment& fragment : use.fragments) beginnings.insert(arrange({fragment}));
  return beginnings;
}

std::set<std::size_t> lengthsFor(const AttributeUse& use, std::size_t shortest) {
  std::set<std::size_t> lengths;
  if (shortest > 0) lengths = {shortest, shortest + gapBetweenFragments};
  if (use.changesCase || use.readAsNumber || !use.alphabet.empty()) lengths.insert(shortest + gapBetweenFragments);
  for (const std::size_t length : use.lengths)
    lengths.insert({std::max<std::size_t>(length, 1) - 1, length, length + 1});
  lengths.erase(lengths.begin(), lengths.lower_bound(shortest));
  return lengths;
}

std::string changeCase(Op op, std::string_view text) {
  const Value argument = Value::string(std::string(text));
  return *apply(op, {&argument, 1}, Type::of(TypeKind::String)).asString();
}

/// Short ones, and those that are about as long as a tested length.
void addSamples(const std::string& pattern, const AttributeUse& use, std::size_t copies,
                std::vector<std::string>& strings) {
  constexpr std::size_t fewRepeats = 2;
  constexpr std::size_t fewestVariants = 3;
  std::set<std::size_t> extras{0, fewRepeats};
  const std::vector<std::string> plainest = samplesMatching(pattern, 0, 1);
  const std::size_t shortest = plainest.empty() ? 0 : countCodePoints(plainest.front());
  for (const std::size_t length : use.lengths)
    extras.insert({std::max(length, shortest) - shortest, std::max(length + 1, shortest) - shortest});
  for (const std::size_t extra : extras)
    std::ranges::move(samplesMatching(pattern, extra, std::max(copies, fewestVariants)), std::back_inserter(strings));
}

}  // namespace

std::vector<std::string> stringsFor(const AttributeUse& use, std::size_t copies, std::span<const Number> numbers) {
  std::vector<std::string> strings;
  std::size_t bytes = 0;
  const std::string alphabet(use.alphabet.begin(), use.alphabet.end());
  for (const std::string& beginning : beginningsFor(use)) {
    const std::size_t begun = countCodePoints(beginning);
    for (const std::size_t length : lengthsFor(use, begun)) {
      for (std::size_t copy = 0; copy < copies && bytes < limits::stringBytes; ++copy) {
        const std::string text = beginning + filler(letters, length - begun, copy);
        bytes += sizeof(std::string) + text.size();
        strings.push_back(text);
        if (use.changesCase) std::ranges::move(casesOf(text), std::back_inserter(strings));
        if (use.readAsNumber) strings.push_back(beginning + filler(digits, length - begun, copy));
        if (beginning.empty() && !alphabet.empty()) strings.push_back(filler(alphabet, length, copy));
      }
    }
  }
  for (const std::string& ending : use.endings) {
    for (std::size_t copy = 0; copy < copies; ++copy)
      strings.push_back(arrange(use.fragments) + filler(letters, gapBetweenFragments, copy) + ending);
  }
  for (const std::string& pattern : use.patterns) addSamples(pattern, use, copies, strings);
  if (!use.readAsNumber) return strings;
  for (const Number& number : numbers) {
    for (const std::int64_t offset : {0, 1, -1}) strings.push_back((number.floor() + offset).toString());
    if (!number.isWhole()) strings.push_back(toString(Value::real(number)));
  }
  return strings;
}

std::vector<std::string> casesOf(const std::string& text) {
  const std::string_view initial = firstCodePoints(text, 1);
  return {changeCase(Op::ToUpper, text), changeCase(Op::ToLower, text),
          changeCase(Op::ToUpper, initial) + changeCase(Op::ToLower, text.substr(initial.size()))};
}

}  // namespace specimen
