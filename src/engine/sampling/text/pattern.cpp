#include "engine/sampling/text/pattern.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <ranges>

#include "engine/sampling/permutation.hpp"

namespace specimen {
namespace {

std::uint64_t cappedProduct(std::uint64_t one, std::uint64_t other) {
  return one > largestWalk / other ? largestWalk : one * other;
}

}  // namespace

Pattern::Pattern(std::vector<Place> places) : places_(std::move(places)) {
  for (const Place& place : places_ | std::views::reverse) {
    if (place.trait) continue;
    size_ = cappedProduct(size_, place.options.size());
    if (block_ < 500) block_ = size_;
  }
}

std::string Pattern::at(std::uint64_t index, std::uint64_t seed, const Traits& traits) const {
  index += permuted(index % block_, block_, seed) - index % block_;
  boost::container::small_vector<const std::string*, 40> chosen(places_.size());
  std::size_t length = 0;
  // The index is written in mixed radix, and each digit is rotated by a hash of those after it, which loses nothing.
  for (std::size_t at = places_.size(); at-- > 0;) {
    const auto& [options, trait] = places_[at];
    const std::size_t count = options.size();
    std::size_t option = trait ? static_cast<std::size_t>(traits[*trait] * static_cast<double>(count)) : 0;
    if (!trait && count > 1) {
      const std::uint64_t digit = index < count ? index : index % count;
      index = index < count ? 0 : index / count;
      option = (digit + (seed >> 32U)) % count;
      seed = Random(seed ^ digit).next();
    }
    chosen[at] = &options[option];
    length += options[option].size();
  }
  std::string text;
  text.reserve(length);
  for (const std::string* part : chosen) text += *part;
  return text;
}

Patterns::Patterns(std::vector<Pattern> patterns) : patterns_(std::move(patterns)) {
  std::ranges::stable_sort(patterns_, {}, &Pattern::size);
  for (const Pattern& pattern : patterns_) size_ = std::min(size_ + pattern.size(), largestWalk);
}

std::string Patterns::at(std::uint64_t index, std::uint64_t seed, const Traits& traits) const {
  std::uint64_t used = 0;
  for (std::size_t first = 0;; ++first) {
    const std::uint64_t left = patterns_.size() - first;
    const std::uint64_t rounds = patterns_[first].size() - used;
    if (index / left < rounds || left == 1) {
      const std::uint64_t turn = (index + (scrambled(seed, index / left) >> 32U)) % left;
      return patterns_[first + turn].at(used + index / left, scrambled(seed, first + turn), traits);
    }
    index -= rounds * left;
    used += rounds;
  }
}

std::string Patterns::any(Random& random, const Traits& traits) const {
  const Pattern& pattern = random.pick(patterns_);
  return pattern.at(0, random.next(), traits);
}

}  // namespace specimen
