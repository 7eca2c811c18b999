#include "engine/blocking.hpp"

#include "engine/optimise/agreement.hpp"
#include "ground/values/comparison.hpp"

namespace specimen {

Lit isCurrentModel(Attempt& attempt) {
  return isExactly(attempt.circuit(), attempt.objects(), attempt.objects().decode(attempt.solution()));
}

Lit hasValues(Attempt& attempt, std::span<const Term> terms, std::span<const Value> values) {
  std::vector<Lit> conditions;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const auto& [value, cutOff] = attempt.valueOf(terms[i].expr);
    conditions.push_back(!cutOff);
    conditions.push_back(equal(attempt.circuit(), value, Sym(values[i])));
  }
  return attempt.circuit().all(std::move(conditions));
}

}  // namespace specimen
