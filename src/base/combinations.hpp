#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

namespace specimen {

/// Calls `visit` with each way to take one entry from every column, the last column changing fastest.
/// A `visit` that returns a bool ends that with false.
template <class T, class Visit>
void forEachCombination(const std::vector<std::vector<T>>& columns, const Visit& visit) {
  if (std::ranges::any_of(columns, [](const auto& column) { return column.empty(); })) return;
  std::vector<std::size_t> places(columns.size());
  std::vector<T> row;
  row.reserve(columns.size());
  for (const auto& column : columns) row.push_back(column.front());
  for (;;) {
    if constexpr (std::is_void_v<decltype(visit(row))>) {
      visit(row);
    } else if (!visit(row)) {
      return;
    }
    std::size_t column = columns.size();
    do {
      if (column-- == 0) return;
      places[column] = (places[column] + 1) % columns[column].size();
      row[column] = columns[column][places[column]];
    } while (places[column] == 0);
  }
}

}  // namespace specimen
