#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/values/value.hpp"

namespace specimen {

/// The positions of a collection's elements, each after the hash of its join keys; sorted.
using JoinIndex = std::vector<std::pair<std::size_t, std::uint32_t>>;

/// The hash under which an index lists the elements that any probe must visit, such as those with an invalid key.
inline constexpr std::size_t anyKey = 0;

/// The elements that one probe must visit, in order. They are not copied, since a search may end at the first of many.
class JoinMatches {
 public:
  /// None.
  JoinMatches() = default;
  JoinMatches(Value source, std::shared_ptr<const std::optional<JoinIndex>> index, std::size_t probe)
      : source_(std::move(source)), index_(std::move(index)), keyed_(under(probe)), unkeyed_(under(anyKey)) {}

  /// Nullptr after the last.
  const Value* next() {
    if (keyed_.empty() && unkeyed_.empty()) return nullptr;
    const bool isKeyed = unkeyed_.empty() || (!keyed_.empty() && keyed_.front().second < unkeyed_.front().second);
    Entries& entries = isKeyed ? keyed_ : unkeyed_;
    const std::uint32_t position = entries.front().second;
    entries = entries.subspan(1);
    return &source_.asCollection()->elements[position];
  }

 private:
  using Entries = std::span<const JoinIndex::value_type>;

  Entries under(std::size_t hash) const {
    const JoinIndex& index = index_->value();
    if (index.empty() || hash < index.front().first) return {};
    const auto found = std::ranges::equal_range(index, hash, {}, &JoinIndex::value_type::first);
    return {found.begin(), found.end()};
  }

  Value source_;
  std::shared_ptr<const std::optional<JoinIndex>> index_;
  Entries keyed_;
  Entries unkeyed_;
};

}  // namespace specimen
