#include "report/wording/words.hpp"

#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"

namespace specimen {

std::string_view nameOf(Status status) {
  switch (status) {
    case Status::Satisfiable:
      return "satisfiable";
    case Status::Unsatisfiable:
      return "unsatisfiable";
    case Status::Unknown:
      return "unknown";
  }
  throw InternalError("a status without a name");
}

std::string_view nameOf(CauseKind kind) {
  switch (kind) {
    case CauseKind::Invariant:
      return "invariant";
    case CauseKind::Multiplicity:
      return "multiplicity";
    case CauseKind::Composition:
      return "composition";
    case CauseKind::Bound:
      return "bound";
    case CauseKind::Fact:
      return "fact";
  }
  throw InternalError("a kind of cause without a name");
}

std::string_view nameOf(ViolationKind kind) {
  switch (kind) {
    case ViolationKind::Invariant:
      return "invariant";
    case ViolationKind::Multiplicity:
      return "multiplicity";
    case ViolationKind::Composition:
      return "composition";
    case ViolationKind::Subsets:
      return "subsets";
    case ViolationKind::Redefines:
      return "redefines";
  }
  throw InternalError("a kind of violation without a name");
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
