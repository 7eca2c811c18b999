#include "engine/values/possible_values.hpp"

#include <algorithm>

#include "engine/reachable_expressions.hpp"

namespace specimen {

Risk riskOf(const Demands& demands, const Relaxation& relaxation, const Expr& term) {
  const Model& model = demands.model();
  const auto keeps = [&](const Requirement& each) {
    return std::ranges::binary_search(demands.all(), each) && relaxation.keeps(each);
  };
  // The bound says nothing of given objects.
  const auto isSet = [&](AttributeId id) {
    return demands.bounds().attributes[id].defined.min.value == unlimited && keeps({Need::DefinedMin, id.index}) &&
           std::ranges::none_of(model.classes[model.attributes[id].owner].descendants,
                                [&](ClassId cls) { return demands.givenCount(cls) > 0; });
  };
  const auto hasOnePartner = [&](EndId id) {
    const End& end = model.ends[id];
    const Association& association = model.associations[end.association];
    return !end.multiplicity.allows(0) && !end.multiplicity.isMany() && keeps({Need::Multiplicity, id.index}) &&
           !association.linkClass && std::ranges::all_of(association.ends, [&](EndId each) {
             return model.ends[each].qualifiers.empty() && model.ends[each].redefinedBy.empty();
           });
  };
  std::vector<Op> total{Op::StartsWith, Op::EndsWith, Op::Find};
  // Arithmetic fails on `*`.
  bool meetsUnlimited = false;
  forEachRunBy(model, {&term},
               [&](const Expr& part) { meetsUnlimited |= innermost(part.type).is(TypeKind::UnlimitedNatural); });
  if (!meetsUnlimited) total.insert(total.end(), {Op::Add, Op::Subtract, Op::Multiply, Op::Negate, Op::Abs});
  return riskUnder({isSet, hasOnePartner, std::move(total)}, model, term);
}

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
