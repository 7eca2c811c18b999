#include "engine/strategies/possible_values.hpp"

#include "engine/definedness.hpp"

namespace specimen {

std::optional<Domain> possibleValues(const Demands& demands, const Relaxation& relaxation, const Expr& term) {
  const Model& model = demands.model();
  Domain domain{.values = literalValues(model, term.type)};
  if (domain.values.empty()) return std::nullopt;
  std::vector<Risk> frame;
  const Risk risk =
      model.dialect == Dialect::Omg ? riskOf(demands, relaxation, term) : riskInAnyState(model, term, frame);
  if (risk.null) domain.add(Value());
  if (risk.invalid) domain.add(Value::invalid());
  return domain;
}

}  // namespace specimen
