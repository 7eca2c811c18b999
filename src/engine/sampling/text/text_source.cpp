#include "engine/sampling/text/text_source.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "engine/sampling/text/prototypes.hpp"

namespace specimen {
namespace {

using Texts = std::variant<Phrases, TextFormat, Dates>;

/// The part of the draws that meet the conditions. A key that is rejected moves on to later texts, which must then fit.
double shareFitting(const Phrases& phrases, const Subject& subject, const Conditions& conditions) {
  Random random(subject.salt);
  const auto fits = [&](std::uint64_t ordinal) {
    const Turn turn{ObjectId{static_cast<std::uint32_t>(ordinal)}, ordinal, random.fraction()};
    return subject.tester->meets(conditions, Value::string(phrases.draw(turn, random)));
  };
  std::size_t fitting = 0;
  std::size_t fittingLater = 0;
  for (std::size_t trial = 0; trial < budgets::trialDraws; ++trial) {
    if (trial == budgets::trialDraws / 4 && fitting == 0) return 0;
    if (fits(random.below(subject.count))) ++fitting;
  }
  if (!subject.isKey || fitting == budgets::trialDraws) return static_cast<double>(fitting) / budgets::trialDraws;
  for (std::size_t trial = 0; trial < budgets::trialDraws; ++trial) {
    if (fits(subject.count + random.below(8 * subject.count))) ++fittingLater;
  }
  return static_cast<double>(std::min(fitting, fittingLater)) / budgets::trialDraws;
}

std::optional<Phrases> fittingPhrases(const Subject& subject, const Conditions& conditions, const TextKind& kind,
                                      const TextFacts& facts) {
  using Case = Styling::Case;
  // Rejecting the others is then cheap, and leaves variety.
  constexpr double enough = 0.25;
  if (Phrases plain(subject, kind); conditions.empty() || shareFitting(plain, subject, conditions) >= enough)
    return plain;
  const bool isCode = facts.size.upper == facts.size.lower || (kind.alphabet != Alphabet::Letters && !kind.isCategory);
  if (isCode || std::cmp_greater(facts.size.lower, limits::madeUpStringLength)) return std::nullopt;
  std::vector<const TextKind*> kinds{&kind};
  for (const TextKind& plainer : plainerKinds(kind)) kinds.push_back(&plainer);
  // An address with a given domain needs only its first half.
  if (facts.suffix.find(U'@') != std::u32string::npos && kinds.size() > 1) kinds.erase(kinds.begin());
  std::optional<Phrases> secondBest;
  for (const TextKind* each : kinds) {
    for (const Case letters :
         {Case::AsWritten, Case::Lower, Case::Upper, Case::Joined, Case::JoinedLower, Case::JoinedUpper}) {
      if (kind.alphabet == Alphabet::Capitals && (letters == Case::Upper || letters == Case::JoinedUpper)) continue;
      Phrases styled(subject, *each, {letters, utf8Of(facts.prefix), utf8Of(facts.suffix), facts.size});
      const double share = shareFitting(styled, subject, conditions);
      if (share >= 3 * enough) return styled;
      if (share >= enough && !secondBest) secondBest = std::move(styled);
    }
  }
  return secondBest;
}

std::optional<Texts> textsMeeting(const Subject& subject, const Conditions& conditions, const TextKind& kind) {
  const TextFacts facts = textFactsOf(conditions);
  if (std::optional<Phrases> phrases = fittingPhrases(subject, conditions, kind, facts)) return std::move(*phrases);
  // After a prefix such as "BK-" comes a number more often than a word.
  const Alphabet alphabet =
      kind.alphabet == Alphabet::Capitals && !facts.prefix.empty() ? Alphabet::Digits : kind.alphabet;
  const std::vector<std::u32string> prototypes = prototypesOf(subject, conditions, facts, alphabet);
  if (prototypes.empty()) return std::nullopt;
  return TextFormat(subject, conditions, facts, prototypes, alphabet);
}

Texts textsFor(const Subject& subject, const Domain::Open& domain) {
  if (domain.isDate) return Dates(subject, *domain.step->toInt());
  const TextKind& kind = textKindOf(subject.name, subject.owners);
  if (!subject.hints.empty()) {
    Conditions all = subject.conditions;
    all.insert(all.end(), subject.hints.begin(), subject.hints.end());
    if (std::optional<Texts> texts = textsMeeting(subject, all, kind)) return std::move(*texts);
  }
  std::optional<Texts> texts = textsMeeting(subject, subject.conditions, kind);
  return texts ? std::move(*texts) : Texts(Phrases(subject, kind));
}

}  // namespace

TextSource::TextSource(const Subject& subject, const Domain::Open& domain) : texts_(textsFor(subject, domain)) {
  if (subject.isKey) return;
  landmarks_ = filtered(subject.landmarks, [&](const Value& value) {
    return domain.contains(value) && !value.asString()->empty() && subject.tester->meets(subject.conditions, value);
  });
  if (landmarks_.empty()) return;
  const bool isCategory = textKindOf(subject.name, subject.owners).isCategory;
  shareOfLandmarks_ = isCategory ? std::min(0.9, 0.3 * static_cast<double>(landmarks_.size())) : 0.03;
}

Value TextSource::draw(const Turn& turn, Random& random) const {
  if (turn.quantile < shareOfLandmarks_) return random.pick(landmarks_);
  return Value::string(std::visit([&](const auto& texts) { return texts.draw(turn, random); }, texts_));
}

Value TextSource::drawOther(const Value& current, const Turn& turn, Random& random, int reach) const {
  if (!landmarks_.empty() && random.chance(std::max(shareOfLandmarks_, reach > 0 ? 0.3 : 0)))
    return random.pick(landmarks_);
  static const std::string none;
  const std::string& text = current.asString() != nullptr ? *current.asString() : none;
  return Value::string(
      std::visit([&](const auto& texts) { return texts.drawOther(text, turn, random, reach); }, texts_));
}

}  // namespace specimen
