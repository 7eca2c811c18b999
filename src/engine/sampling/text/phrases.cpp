#include "engine/sampling/text/phrases.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <locale>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "engine/sampling/permutation.hpp"
#include "engine/sampling/text/word_lists.hpp"

namespace specimen {
namespace {

/// The lists that an object's own entries come from. Those of one family are picked together.
struct OwnList {
  std::string_view name;
  std::size_t trait;
  std::array<std::string_view, 2> family;
};
constexpr OwnList ownLists[] = {{"first", 0, {"first", "last"}},    {"last", 1, {"first", "last"}},
                                {"gender", 0, {"first", "last"}},   {"stem", 0, {"stem", "ending"}},
                                {"ending", 1, {"stem", "ending"}},  {"city", 0, {"city", "ending"}},
                                {"country", 0, {"city", "ending"}}, {"countrycode", 0, {"city", "ending"}}};

const OwnList& ownList(std::string_view name) {
  return *std::ranges::find(ownLists, name, &OwnList::name);
}

std::vector<std::string> splitAt(char separator, std::string_view text) {
  std::vector<std::string> parts;
  boost::split(parts, text, [&](char letter) { return letter == separator; });
  return parts;
}

std::string_view listOfSign(char sign) {
  constexpr std::pair<char, std::string_view> signs[] = {
      {'#', "digit"}, {'%', "nonzero"}, {'^', "capital"}, {'*', "hex"}};
  const auto* found = std::ranges::find(signs, sign, &std::pair<char, std::string_view>::first);
  return found != std::end(signs) ? found->second : "";
}

Pattern::Place placeOf(std::string_view reference, bool followsObject) {
  const std::string_view name = reference.substr(reference.find_first_not_of("=~"));
  Pattern::Place place{wordList(name)};
  if (reference.find('~') != std::string_view::npos) {
    for (std::string& option : place.options) boost::to_lower(option, std::locale::classic());
  }
  if (reference.starts_with('=') && followsObject) place.trait = ownList(name).trait;
  return place;
}

Pattern patternOf(std::string_view phrase, bool followsObject) {
  std::vector<Pattern::Place> places;
  while (!phrase.empty()) {
    std::size_t length = 1;
    if (phrase.front() == '{') {
      length = phrase.find('}') + 1;
      places.push_back(placeOf(phrase.substr(1, length - 2), followsObject));
    } else if (const std::string_view list = listOfSign(phrase.front()); !list.empty()) {
      places.push_back({wordList(list)});
    } else {
      length = std::min(phrase.find_first_of("{#%^*"), phrase.size());
      places.push_back({{std::string(phrase.substr(0, length))}});
    }
    phrase.remove_prefix(length);
  }
  return Pattern(std::move(places));
}

Patterns tierOf(std::string_view phrases, bool followsObject) {
  return Patterns(
      mapped(splitAt('|', phrases), [&](const std::string& phrase) { return patternOf(phrase, followsObject); }));
}

/// Those of the first pattern.
std::vector<const OwnList*> ownListsIn(std::string_view phrases) {
  phrases = phrases.substr(0, phrases.find_first_of("|>"));
  std::vector<const OwnList*> lists;
  for (std::size_t at = phrases.find("{="); at != std::string_view::npos; at = phrases.find("{=", at + 1)) {
    const std::size_t start = phrases.find_first_not_of("{=~", at);
    lists.push_back(&ownList(phrases.substr(start, phrases.find('}', at) - start)));
  }
  return lists;
}

void restyle(std::string& text, Styling::Case letters) {
  using Case = Styling::Case;
  const std::locale& ascii = std::locale::classic();
  if (letters >= Case::Joined) std::erase_if(text, [&](char letter) { return !std::isalnum(letter, ascii); });
  if (letters == Case::Lower || letters == Case::JoinedLower) boost::to_lower(text, ascii);
  if (letters == Case::Upper || letters == Case::JoinedUpper) boost::to_upper(text, ascii);
}

}  // namespace

Phrases::Phrases(const Subject& subject, const TextKind& kind, Styling styling)
    : styling_(std::move(styling)),
      isDistinct_(subject.isKey || (kind.isDistinct && !subject.isElement)),
      salt_(subject.salt),
      identitySalt_(subject.options->seed) {
  for (const char letter : qualifierOf(subject.name, subject.owners)) identitySalt_ = scrambled(identitySalt_, letter);
  std::vector<const OwnList*> own = ownListsIn(kind.phrases);
  for (const NameWords& partner : subject.keyPartners) {
    if (qualifierOf(partner, subject.owners) != qualifierOf(subject.name, subject.owners)) continue;
    for (const OwnList* list : ownListsIn(textKindOf(partner, subject.owners).phrases)) {
      if (own.size() == 1 && list->name == own.front()->family[1 - own.front()->trait]) own.push_back(list);
    }
  }
  // A key that shows only one of the two traits would repeat.
  const bool followsObject = !subject.isElement && own.size() >= (isDistinct_ ? 2U : 1U);
  if (followsObject) traitSizes_ = {wordList(own.front()->family[0]).size(), wordList(own.front()->family[1]).size()};
  for (const std::string& tier : splitAt('>', kind.phrases)) tiers_.push_back(tierOf(tier, followsObject));
}

Traits Phrases::traitsOf(ObjectId object) const {
  const auto [firsts, seconds] = traitSizes_;
  if (firsts == 1) return {};
  const std::uint64_t pair = permuted(object.index % (firsts * seconds), firsts * seconds, identitySalt_);
  const auto middleOf = [](std::uint64_t part, std::uint64_t parts) {
    return (static_cast<double>(part) + 0.5) / static_cast<double>(parts);
  };
  return {middleOf(pair % firsts, firsts), middleOf(pair / firsts, seconds)};
}

std::string Phrases::nth(std::uint64_t index, std::uint64_t seed, const Traits& traits) const {
  for (const Patterns& tier : tiers_) {
    if (index < tier.size()) return tier.at(index, seed, traits);
    index -= tier.size();
  }
  // No tier ends like this, so these are new.
  const Patterns& last = tiers_.back();
  const std::string text = last.at(index % last.size(), seed, traits);
  const char* const separator = text.find(' ') != std::string::npos ? " #" : "-";
  return text + separator + std::to_string(index / last.size() + 2);
}

std::string Phrases::styled(std::string text, Random& random) const {
  restyle(text, styling_.letters);
  const auto affixes = static_cast<std::int64_t>(countCodePoints(styling_.prefix) + countCodePoints(styling_.suffix));
  while (std::ssize(text) + affixes < styling_.size.lower) {
    std::string more = " " + tiers_.front().any(random, {random.fraction(), random.fraction()});
    restyle(more, styling_.letters);
    text += more;
  }
  // Cutting would make keys alike.
  if (const auto& most = styling_.size.upper; most && std::ssize(text) + affixes > *most && !isDistinct_) {
    const auto room = static_cast<std::size_t>(std::max<std::int64_t>(*most - affixes, 0));
    const std::size_t blank = text.rfind(' ', room);
    if (blank != std::string::npos) text.resize(blank);
  }
  return affixes == 0 ? std::move(text) : styling_.prefix + text + styling_.suffix;
}

std::string Phrases::draw(const Turn& turn, Random& random) const {
  const Traits traits = traitsOf(turn.object);
  if (!isDistinct_) return styled(tiers_.front().any(random, traits), random);
  const std::uint64_t identities = traitSizes_[0] * traitSizes_[1];
  if (identities == 1) return styled(nth(turn.ordinal, salt_, traits), random);
  const std::uint64_t seed = scrambled(salt_, turn.object.index % identities);
  return styled(nth(turn.object.index / identities, seed, traits), random);
}

std::string Phrases::drawOther(const std::string& /*current*/, const Turn& turn, Random& random, int reach) const {
  const Traits traits = traitsOf(turn.object);
  if (isDistinct_ && traitSizes_[0] == 1 && reach == 0) return draw(turn, random);
  // One step past the last tier are the numbered texts.
  const std::size_t tier = random.below(std::min<std::size_t>(reach / 2, tiers_.size()) + 1);
  if (tier < tiers_.size()) return styled(tiers_[tier].any(random, traits), random);
  return styled(tiers_.front().any(random, traits) + " " + std::to_string(2 + random.below(8U << std::min(reach, 24))),
                random);
}

std::uint64_t usualVarietyOf(const TextKind& kind) {
  return tierOf(kind.phrases.substr(0, kind.phrases.find('>')), false).size();
}

}  // namespace specimen
