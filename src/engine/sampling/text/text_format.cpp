#include "engine/sampling/text/text_format.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"

namespace specimen {
namespace {

constexpr std::u32string_view decimalDigits = U"0123456789";
constexpr std::u32string_view capitalLetters = U"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::u32string_view smallLetters = U"abcdefghijklmnopqrstuvwxyz";
constexpr std::u32string_view punctuation = U"-_.+/:#*!?=&$%@~^|()[]{}<>,;";

/// How many characters a position gets, where it may have many. A key takes more only if it needs the room.
enum class Breadth { OneAlphabet, LettersAndDigits, Printable };

/// The characters of each position.
using Positions = std::vector<std::u32string>;

bool covers(const Positions& positions, const std::u32string& text) {
  return std::ranges::equal(positions, text, [](const std::u32string& allowed, char32_t character) {
    return allowed.find(character) != std::u32string::npos;
  });
}

/// Whether some text fits both.
bool overlap(const Positions& one, const Positions& other) {
  return std::ranges::equal(one, other, [](const std::u32string& left, const std::u32string& right) {
    return left.find_first_of(right) != std::u32string::npos;
  });
}

Pattern patternOfCharacters(const Positions& positions) {
  return Pattern(mapped(positions, [](const std::u32string& allowed) {
    return Pattern::Place{mapped(allowed, [](char32_t character) { return utf8Of({&character, 1}); })};
  }));
}

class FormatLearner {
 public:
  FormatLearner(const Subject& subject, const Conditions& conditions, const TextFacts& facts, Alphabet alphabet,
                Breadth breadth)
      : subject_(subject),
        conditions_(conditions),
        facts_(facts),
        alphabet_(alphabet),
        breadth_(breadth),
        random_(subject.salt) {}

  Patterns learn(const std::vector<std::u32string>& prototypes) {
    std::vector<Positions> formats;
    for (const std::u32string& prototype : prototypes) {
      if (formats.size() == budgets::mostFormats || probes_ > budgets::formatProbes) break;
      if (std::ranges::any_of(formats, [&](const Positions& known) { return covers(known, prototype); })) continue;
      Positions learnt = positionsOf(prototype);
      const auto mayRepeatKey = [&](const Positions& known) {
        return known == learnt || (subject_.isKey && overlap(known, learnt));
      };
      if (std::ranges::none_of(formats, mayRepeatKey)) formats.push_back(std::move(learnt));
    }
    return Patterns(mapped(formats, patternOfCharacters));
  }

 private:
  Positions positionsOf(std::u32string text) {
    Positions positions;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool stays = probes_ > budgets::formatProbes || isSeparator(text[at]);
      positions.push_back(stays ? text.substr(at, 1) : charactersAt(text, at));
      // The later positions are then tried beside a typical character, and not beside the prototype's.
      const char32_t before = std::exchange(text[at], random_.pick(positions.back()));
      if (!isValid(text)) text[at] = before;
    }
    freeCheckedDigits(text, positions);
    return positions;
  }

  /// Punctuation that the conditions mention gives a format its look, even where it is optional.
  bool isSeparator(char32_t character) const {
    const auto mentionsIt = [&](const std::string& literal) {
      return literal.find(static_cast<char>(character)) != std::string::npos;
    };
    return (character == U' ' || punctuation.find(character) != std::u32string_view::npos) &&
           std::ranges::any_of(facts_.literals, mentionsIt);
  }

  std::u32string charactersAt(const std::u32string& text, std::size_t at) {
    const bool prefersSmall = alphabet_ == Alphabet::Letters && at > 0;
    const std::u32string_view letters = prefersSmall ? smallLetters : capitalLetters;
    const std::u32string_view first = alphabet_ == Alphabet::Digits ? decimalDigits : letters;
    std::u32string allowed = allowedAmong(first, text, at);
    if (breadth_ == Breadth::OneAlphabet && allowed.size() + 1 >= first.size()) return allowed;
    allowed += allowedAmong(alphabet_ == Alphabet::Digits ? letters : decimalDigits, text, at);
    const bool hasLetters = allowed.find_first_of(letters) != std::u32string::npos;
    if (breadth_ == Breadth::Printable || !hasLetters)
      allowed += allowedAmong(prefersSmall ? capitalLetters : smallLetters, text, at);
    if (breadth_ == Breadth::Printable) allowed += allowedAmong(punctuation, text, at);
    if (allowed.empty() && text[at] > 0xC0 && text[at] < 0xD700) {
      std::u32string neighbours;
      for (char32_t near = text[at] - 24; near <= text[at] + 24; ++near) neighbours += near;
      allowed = allowedAmong(neighbours, text, at);
    }
    return allowed.empty() ? text.substr(at, 1) : allowed;
  }

  std::u32string allowedAmong(std::u32string_view characters, std::u32string text, std::size_t at) {
    std::u32string allowed;
    for (const char32_t character : characters) {
      text[at] = character;
      if (isValid(text)) allowed += character;
    }
    return allowed;
  }

  /// Under a check digit, no digit can change alone. Those that can change together with the last one are made free,
  /// and about every tenth text is then valid.
  void freeCheckedDigits(const std::u32string& text, Positions& positions) {
    const auto isFixedDigit = [&](const std::u32string& allowed) {
      return allowed.size() == 1 && decimalDigits.find(allowed.front()) != std::u32string_view::npos;
    };
    if (!isFixedDigit(positions.back())) return;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
      if (!isFixedDigit(positions[at])) continue;
      std::u32string changed = text;
      changed[at] = text[at] == U'9' ? U'8' : text[at] + 1;
      if (!allowedAmong(decimalDigits, changed, text.size() - 1).empty())
        positions[at] = positions.back() = decimalDigits;
    }
  }

  bool isValid(const std::u32string& text) {
    // A long text costs more to evaluate.
    probes_ += 1 + text.size() / 32;
    return subject_.tester->meets(conditions_, Value::string(utf8Of(text)));
  }

  const Subject& subject_;
  const Conditions& conditions_;
  const TextFacts& facts_;
  Alphabet alphabet_;
  Breadth breadth_;
  Random random_;
  std::size_t probes_ = 0;
};

}  // namespace

TextFormat::TextFormat(const Subject& subject, const Conditions& conditions, const TextFacts& facts,
                       const std::vector<std::u32string>& prototypes, Alphabet alphabet)
    : isKey_(subject.isKey), salt_(subject.salt) {
  for (const Breadth breadth : {Breadth::OneAlphabet, Breadth::LettersAndDigits, Breadth::Printable}) {
    Patterns learnt = FormatLearner(subject, conditions, facts, alphabet, breadth).learn(prototypes);
    if (learnt.size() > patterns_.size()) patterns_ = std::move(learnt);
    if (!isKey_ || std::cmp_greater_equal(patterns_.size(), subject.count)) break;
  }
}

std::string TextFormat::draw(const Turn& turn, Random& random) const {
  return isKey_ ? patterns_.at(turn.ordinal % patterns_.size(), salt_) : patterns_.any(random);
}

std::string TextFormat::drawOther(const std::string& current, const Turn& turn, Random& random, int reach) const {
  std::u32string text = codePointsOf(current);
  const Pattern* nearest = nullptr;
  std::size_t mostInCommon = 0;
  for (const Pattern& pattern : patterns_.all()) {
    if (pattern.places().size() != text.size() || pattern.size() == 1) continue;
    std::size_t inCommon = 1;
    for (std::size_t at = 0; patterns_.all().size() > 1 && at < text.size(); ++at)
      inCommon += std::ranges::count(pattern.places()[at].options, utf8Of({&text[at], 1}));
    if (inCommon <= mostInCommon) continue;
    nearest = &pattern;
    mostInCommon = inCommon;
  }
  if (nearest == nullptr || random.chance(reach / (reach + 12.0))) return draw(turn, random);

  std::vector<std::size_t> free;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (nearest->places()[at].options.size() > 1) free.push_back(at);
  }
  for (std::uint64_t changes = 1 + random.below(3); changes > 0; --changes) {
    std::size_t back = 0;
    while (random.chance(0.6)) ++back;
    const std::size_t at = free[free.size() - 1 - back % free.size()];
    text[at] = codePointsOf(random.pick(nearest->places()[at].options)).front();
  }
  return utf8Of(text);
}

}  // namespace specimen
