#pragma once

#include <string>

#include "engine/explain/causes.hpp"
#include "engine/explain/explain.hpp"
#include "engine/verify.hpp"

namespace specimen {

/// An object model that meets all of `kept`, if there is one. It is found without any strategy but counting's say in
/// how far a dropped max widens.
inline std::optional<ObjectModel> modelKeeping(const Demands& demands, const std::vector<Requirement>& kept) {
  SearchOptions options;
  options.strategies.counting = options.strategies.symmetry = options.strategies.deferring = false;
  options.strategies.smallProblem = std::numeric_limits<std::uint32_t>::max();
  Search search(demands, keepingOnly(demands, kept, options.control), options);
  if (search.next() == Answer::None) return std::nullopt;
  return search.attempt().objects().decode(search.attempt().solution());
}

/// Says why the core is no conflict, or is not as minimal as it claims; "" if it is both.
inline std::string faultOfCore(const Demands& demands, const Core& core) {
  std::string conflict = "the conflict of";
  for (const Requirement& member : core.requirements) conflict += " [" + causeOf(demands, member).name + "]";
  if (modelKeeping(demands, core.requirements)) return conflict + " is satisfiable";
  if (!core.isMinimal) return "";
  const Control control;
  for (const Requirement& member : core.requirements) {
    std::vector<Requirement> rest = core.requirements;
    std::erase(rest, member);
    const auto witness = modelKeeping(demands, rest);
    if (!witness) return conflict.append(" does not need ").append(causeOf(demands, member).name);
    Evaluator evaluator(*witness, control);
    for (const Requirement& other : rest) {
      if (!isMet(demands, other, evaluator))
        return conflict.append(" has a witness that breaks ").append(causeOf(demands, other).name);
    }
  }
  return "";
}

}  // namespace specimen
