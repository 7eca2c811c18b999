#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace specimen {

/// Generated text with enough structure to be shrunk: `text`, then the parts.
struct Fragment {
  std::string text;
  std::vector<Fragment> parts;
  std::string type;  ///< Set for an OCL expression, which any other of this type may replace.
  bool isOptional = false;

  Fragment& add(Fragment part) {
    parts.push_back(std::move(part));
    return *this;
  }
  Fragment& add(std::string plain) { return add(Fragment{std::move(plain)}); }
};

inline Fragment removable(std::string text) {
  return {.text = std::move(text), .isOptional = true};
}

std::string textOf(const Fragment& fragment);

/// Leaves out optional parts and replaces expressions by smaller ones, for as long as `stillFails`.
Fragment shrink(Fragment failing, const std::function<bool(const Fragment&)>& stillFails);

}  // namespace specimen
