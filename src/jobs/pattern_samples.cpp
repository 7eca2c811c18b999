#include "jobs/pattern_samples.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "eval/library.hpp"

namespace specimen {
namespace {

constexpr std::size_t longestPattern = 1'000;
/// Those that look best come first.
constexpr std::string_view sampleCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890_-. @:/+,;!?#$%&*=<>()[]{}^~|'\"`\\";

bool matchesWhole(std::string_view text, std::string_view pattern) {
  const std::array operands{Value::string(std::string(text)), Value::string(std::string(pattern))};
  return apply(Op::Matches, operands, Type::of(TypeKind::Boolean)).isTrue();
}

/// The length of the escape, class, group or character that the pattern begins with.
std::size_t atomLength(std::string_view pattern) {
  if (pattern.starts_with("\\p{") || pattern.starts_with("\\P{"))
    return std::min(pattern.find('}'), pattern.size() - 1) + 1;
  if (pattern.starts_with('\\')) return 1 + firstCodePoints(pattern.substr(1), 1).size();
  if (!pattern.starts_with('(') && !pattern.starts_with('[')) return firstCodePoints(pattern, 1).size();
  const bool isGroup = pattern.starts_with('(');
  std::size_t length = 1;
  while (length < pattern.size() && pattern[length] != (isGroup ? ')' : ']'))
    length += !isGroup && pattern[length] == '(' ? 1 : atomLength(pattern.substr(length));
  return std::min(length + 1, pattern.size());
}

class PatternSampler {
 public:
  explicit PatternSampler(std::size_t extra) : extra_(extra) {}

  std::string sample(std::string_view pattern, std::size_t variant) {
    variant_ = variant;
    atoms_ = 0;
    addOneBranch(pattern);
    return std::exchange(text_, {});
  }

 private:
  std::size_t choose(std::size_t alternatives) {
    return std::exchange(variant_, variant_ / alternatives) % alternatives;
  }

  void addOneBranch(std::string_view pattern) {
    std::vector<std::string_view> branches;
    std::size_t begin = 0;
    for (std::size_t at = 0; at < pattern.size(); at += atomLength(pattern.substr(at))) {
      if (pattern[at] != '|') continue;
      branches.push_back(pattern.substr(begin, at - begin));
      begin = at + 1;
    }
    branches.push_back(pattern.substr(begin));
    for (std::string_view rest = branches[choose(branches.size())]; !rest.empty();) {
      const std::string_view atom = rest.substr(0, atomLength(rest));
      rest.remove_prefix(atom.size());
      for (std::size_t left = takeCount(rest); left > 0 && ++atoms_ <= limits::madeUpStringLength; --left)
        addAtom(atom);
    }
  }

  /// Takes the quantifier off, if there is one.
  std::size_t takeCount(std::string_view& rest) const {
    if (rest.find_first_of("*+?{") != 0) return 1;
    std::size_t least = rest.starts_with('+') ? 1 : 0;
    std::size_t most = rest.starts_with('?') ? 1 : limits::madeUpStringLength;
    std::size_t length = 1;
    if (rest.starts_with('{')) {
      length = std::min(rest.find('}'), rest.size() - 1) + 1;
      const char* const past = rest.data() + length;
      const char* const next = std::from_chars(rest.data() + 1, past, least).ptr;
      if (next != past && *next == ',') {
        std::from_chars(next + 1, past, most);
      } else {
        most = least;
      }
    }
    rest.remove_prefix(length);
    if (rest.find_first_of("?+") == 0) rest.remove_prefix(1);
    return std::min(least + extra_, most);
  }

  void addAtom(std::string_view atom) {
    if (atom.starts_with('(')) {
      // Of the groups that begin with `?`, only the one that does not capture consumes text.
      const std::size_t opening = atom.starts_with("(?:") ? 3 : 1;
      if (opening == 3 || !atom.starts_with("(?")) addOneBranch(atom.substr(opening, atom.size() - opening - 1));
    } else if (atom.find_first_of("\\[.^$") != 0) {
      text_ += atom;
    } else {
      const auto [known, isNew] = characters_.try_emplace(atom);
      const auto fits = [&](char character) { return matchesWhole({&character, 1}, atom); };
      if (isNew) std::ranges::copy_if(sampleCharacters, std::back_inserter(known->second), fits);
      if (!known->second.empty()) text_ += known->second[choose(known->second.size())];
    }
  }

  std::size_t extra_;
  std::size_t variant_ = 0;
  std::size_t atoms_ = 0;
  std::string text_;
  std::map<std::string_view, std::string> characters_;
};

}  // namespace

std::vector<std::string> samplesMatching(std::string_view pattern, std::size_t extra, std::size_t count) {
  std::vector<std::string> texts;
  PatternSampler sampler(extra);
  try {
    for (std::size_t variant = 0; variant < count && pattern.size() <= longestPattern; ++variant) {
      std::string text = sampler.sample(pattern, variant);
      if (matchesWhole(text, pattern)) texts.push_back(std::move(text));
    }
  } catch (const LimitReached&) {
    // The search matches the same pattern, and reports the limit if it matters.
    return texts;
  }
  return texts;
}

}  // namespace specimen
