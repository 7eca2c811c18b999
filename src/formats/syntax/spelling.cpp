#include "formats/syntax/spelling.hpp"

#include <algorithm>

#include "formats/syntax/syntax.hpp"
#include "model/model.hpp"

namespace specimen {
namespace {

bool breaksEscapedName(char letter) {
  return letter == '\'' || letter == '\n' || letter == '\r';
}

}  // namespace

std::string spelled(const Model& model, std::string_view name) {
  if (!model.metamodel) return std::string(name);
  if (const std::size_t at = name.find("::"); at != std::string_view::npos)
    return spelled(model, name.substr(0, at)) + "::" + spelled(model, name.substr(at + 2));
  constexpr std::string_view keywords[] = {"invalid",  "elseif",     "Set",        "Bag",
                                           "Sequence", "OrderedSet", "Collection", "Tuple"};
  if (isName(name) && std::ranges::count(keywords, name) == 0) return std::string(name);
  return "_'" + std::string(name) + "'";
}

bool isSpellable(std::string_view name) {
  return std::ranges::none_of(name, breaksEscapedName);
}

std::string madeSpellable(std::string name) {
  std::ranges::replace_if(name, breaksEscapedName, '_');
  for (std::size_t at = name.find("::"); at != std::string::npos; at = name.find("::", at)) name.replace(at, 2, "__");
  return name;
}

}  // namespace specimen
