#include "fragment.hpp"

#include <algorithm>
#include <ranges>

namespace specimen {
namespace {

void addOfType(const Fragment& fragment, const std::string& type, std::vector<Fragment>& found) {
  for (const Fragment& part : fragment.parts) {
    if (part.type == type) found.push_back(part);
    addOfType(part, type, found);
  }
}

/// Each is shorter than the fragment, so shrinking ends.
std::vector<Fragment> replacementsFor(const Fragment& fragment) {
  std::vector<Fragment> found;
  if (fragment.isOptional) found.emplace_back();
  if (!fragment.type.empty()) {
    const char* plain = fragment.type == "Boolean" ? "true" : fragment.type == "Integer" ? "1" : nullptr;
    found.push_back({.text = plain != nullptr ? plain : "oclUndefined(" + fragment.type + ")", .type = fragment.type});
    addOfType(fragment, fragment.type, found);
  }
  const auto length = [](const Fragment& each) { return textOf(each).size(); };
  std::erase_if(found, [&, own = length(fragment)](const Fragment& each) { return length(each) >= own; });
  std::ranges::stable_sort(found, {}, length);
  return found;
}

bool shrinkWithin(Fragment& fragment, const std::function<bool()>& wholeStillFails) {
  bool shrank = false;
  for (Fragment& replacement : replacementsFor(fragment)) {
    std::swap(fragment, replacement);
    shrank = wholeStillFails();
    if (shrank) break;
    std::swap(fragment, replacement);
  }
  // Later parts depend on earlier ones, so they go first.
  for (auto& part : std::ranges::reverse_view(fragment.parts)) shrank = shrinkWithin(part, wholeStillFails) || shrank;
  return shrank;
}

}  // namespace

std::string textOf(const Fragment& fragment) {
  std::string text = fragment.text;
  for (const Fragment& part : fragment.parts) text += textOf(part);
  return text;
}

Fragment shrink(Fragment failing, const std::function<bool(const Fragment&)>& stillFails) {
  while (shrinkWithin(failing, [&] { return stillFails(failing); })) {
  }
  return failing;
}

}  // namespace specimen
