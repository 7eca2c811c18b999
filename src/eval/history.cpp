#include "eval/history.hpp"

#include <algorithm>

namespace specimen {

const ObjectModel& History::at(std::size_t moment) {
  // Calls end innermost first, so each level of nesting comes to have a copy of its own.
  constexpr std::size_t mostCopies = 8;
  auto copy = std::ranges::find_if(copies_, [&](const Copy& known) { return known.moment <= moment; });
  if (copy == copies_.end()) {
    if (copies_.size() == mostCopies) copies_.pop_front();
    copy = copies_.insert(copies_.end(), {start_});
  }
  for (; copy->moment < moment; ++copy->moment) changes_[copy->moment](copy->objects);
  return copy->objects;
}

}  // namespace specimen
