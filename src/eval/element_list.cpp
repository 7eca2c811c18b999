#include "eval/element_list.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace specimen {

const Value& ElementList::value() {
  if (isListed_)
    assign(Value::collection(kind_, {std::make_move_iterator(list_.begin()), std::make_move_iterator(list_.end())}));
  return value_;
}

void ElementList::putInOrder() {
  if (isOrdered(kind_) || list_.size() > inlineSize) {
    value();
    return;
  }
  // An insertion sort is stable, as the order of 2 and 2.0 requires, and takes no heap.
  for (auto next = list_.begin(); next != list_.end(); ++next) {
    for (auto at = next; at != list_.begin() && *at < *std::prev(at); --at) std::iter_swap(at, std::prev(at));
  }
  if (kind_ == CollectionKind::Set && arrangement_ == Arrangement::Members)
    list_.erase(std::unique(list_.begin(), list_.end()), list_.end());
  arrangement_ = Arrangement::Ordered;
}

bool Novelty::isNew(const Value& value, std::span<const Value> known) {
  constexpr std::size_t scannedSize = 12;
  if (known.size() <= scannedSize) return std::ranges::find(known, value) == known.end();
  if (table_.size() < 2 * known.size()) {
    for (const Entry entry : std::exchange(table_, std::vector<Entry>(std::bit_ceil(4 * known.size())))) {
      if (entry.ordinal != 0) enter(entry);
    }
  }
  const auto hashOf = [](const Value& hashed) { return static_cast<std::uint32_t>(ValueHash()(hashed)); };
  for (; entered_ < known.size(); ++entered_)
    enter({hashOf(known[entered_]), static_cast<std::uint32_t>(entered_ + 1)});

  const std::uint32_t hash = hashOf(value);
  const std::size_t mask = table_.size() - 1;
  for (std::size_t at = hash & mask; table_[at].ordinal != 0; at = (at + 1) & mask) {
    if (table_[at].hash == hash && known[table_[at].ordinal - 1] == value) return false;
  }
  return true;
}

void Novelty::enter(Entry entry) {
  const std::size_t mask = table_.size() - 1;
  std::size_t at = entry.hash & mask;
  while (table_[at].ordinal != 0) at = (at + 1) & mask;
  table_[at] = entry;
}

}  // namespace specimen
