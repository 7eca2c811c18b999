#include "report/wording/words.hpp"

#include <fmt/core.h>

#include "base/vectors.hpp"

#include <array>

namespace specimen {

std::string_view nameOf(Status status) {
  constexpr std::array names{"satisfiable", "unsatisfiable", "unknown"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view nameOf(CauseKind kind) {
  constexpr std::array names{"invariant", "multiplicity", "composition", "bound", "fact"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(ViolationKind kind) {
  constexpr std::array names{"invariant", "multiplicity", "composition", "subsets", "redefines"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<std::string> namesOf(const std::vector<Term>& terms) {
  return mapped(terms, [&](const Term& term) { return term.name; });
}

std::string counted(std::size_t count, std::string_view noun) {
  const char* plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

std::vector<std::string> toStrings(const std::vector<Value>& values) {
  return mapped(values, [&](const Value& value) { return toString(value); });
}

}  // namespace specimen
