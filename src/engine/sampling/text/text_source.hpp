#pragma once

#include <variant>

#include "engine/sampling/text/dates.hpp"
#include "engine/sampling/text/phrases.hpp"
#include "engine/sampling/text/text_format.hpp"

namespace specimen {

/// Strings: readable ones that fit the subject's name if enough of those meet its conditions, and else formatted ones.
class TextSource {
 public:
  TextSource(const Subject& subject, const Domain::Open& domain);

  Value draw(const Turn& turn, Random& random) const;
  Value drawOther(const Value& current, const Turn& turn, Random& random, int reach) const;

 private:
  std::variant<Phrases, TextFormat, Dates> texts_;
  std::vector<Value> landmarks_;  ///< The legal ones, which take the place of this share of the texts.
  double shareOfLandmarks_ = 0;
};

}  // namespace specimen
