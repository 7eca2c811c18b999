#pragma once

#include <functional>
#include <ranges>
#include <type_traits>
#include <vector>

/// What C++23 does with views and `ranges::to`. Each function is called once an element and in order, so it may make
/// gates.
namespace specimen {

template <class Range, class Function>
auto mapped(const Range& range, const Function& function) {
  std::vector<std::decay_t<std::invoke_result_t<const Function&, decltype(*range.begin())>>> images;
  if constexpr (std::ranges::sized_range<Range>) images.reserve(std::ranges::size(range));
  for (auto&& element : range) images.push_back(std::invoke(function, element));
  return images;
}

template <class Range, class Predicate>
auto filtered(const Range& range, const Predicate& isWanted) {
  std::vector<std::decay_t<decltype(*range.begin())>> wanted;
  for (const auto& element : range) {
    if (std::invoke(isWanted, element)) wanted.push_back(element);
  }
  return wanted;
}

template <class Element, class Predicate>
std::vector<Element> without(std::vector<Element> elements, const Predicate& isUnwanted) {
  std::erase_if(elements, [&](const Element& element) { return std::invoke(isUnwanted, element); });
  return elements;
}

}  // namespace specimen
