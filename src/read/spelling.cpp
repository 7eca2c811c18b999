#include "read/spelling.hpp"

#include <algorithm>

#include "model/model.hpp"
#include "read/syntax.hpp"

namespace specimen {

std::string spelled(const Model& model, std::string_view name) {
  if (!model.metamodel) return std::string(name);
  if (const std::size_t at = name.find("::"); at != std::string_view::npos)
    return spelled(model, name.substr(0, at)) + "::" + spelled(model, name.substr(at + 2));
  constexpr std::string_view keywords[] = {"invalid",  "elseif",     "Set",        "Bag",
                                           "Sequence", "OrderedSet", "Collection", "Tuple"};
  if (isName(name) && std::ranges::count(keywords, name) == 0) return std::string(name);
  return "_'" + std::string(name) + "'";
}

}  // namespace specimen
