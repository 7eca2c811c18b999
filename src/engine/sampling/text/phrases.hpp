#pragma once

#include "engine/sampling/subject.hpp"
#include "engine/sampling/text/pattern.hpp"
#include "engine/sampling/text/text_kinds.hpp"

namespace specimen {

/// Changes to a phrase that constraints commonly ask for.
struct Styling {
  enum class Case { AsWritten, Lower, Upper, Joined, JoinedLower, JoinedUpper };

  Case letters = Case::AsWritten;  ///< The joined ones have nothing but letters and digits.
  std::string prefix;
  std::string suffix;
  Multiplicity::Range size;
};

/// Readable strings of one kind.
class Phrases {
 public:
  Phrases(const Subject& subject, const TextKind& kind, Styling styling = {});

  std::string draw(const Turn& turn, Random& random) const;
  std::string drawOther(const std::string& current, const Turn& turn, Random& random, int reach) const;

 private:
  Traits traitsOf(ObjectId object) const;
  std::string nth(std::uint64_t index, std::uint64_t seed, const Traits& traits) const;
  std::string styled(std::string text, Random& random) const;

  std::vector<Patterns> tiers_;  ///< The most natural first.
  Styling styling_;
  bool isDistinct_;
  std::uint64_t salt_;
  std::uint64_t identitySalt_;
  std::array<std::uint64_t, 2> traitSizes_{1, 1};  ///< Both are 1 if the texts do not depend on the object.
};

/// How many texts of the kind are of the most natural sort.
std::uint64_t usualVarietyOf(const TextKind& kind);

}  // namespace specimen
