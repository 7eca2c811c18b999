#include "engine/sampling/key_parts.hpp"

#include "engine/sampling/number_set.hpp"
#include "engine/sampling/text/phrases.hpp"
#include "engine/sampling/text/text_facts.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

struct Variety {
  double usual = 1;        ///< About so many values are commonly drawn.
  bool isEndless = false;  ///< There are as many further ones as are needed.
};

Variety varietyOf(const Demands& demands, ClassId cls, AttributeId id, std::span<const NameWords> owners,
                  ConditionTester& tester) {
  constexpr double usualInOpenRange = 50;
  const Attribute& attribute = demands.model().attributes[id];
  const Domain domain = domainOf(demands, id);
  const Conditions conditions = givenDefined(ownConditions(demands, cls, id, tester));
  if (attribute.type.is(TypeKind::String) && !domain.open.empty()) {
    if (const auto listed = listedStrings(conditions)) return {static_cast<double>(listed->size())};
    return {static_cast<double>(usualVarietyOf(textKindOf(NameWords(attribute.name), owners))), true};
  }
  const auto isValue = [](const Expr& expr) { return isVariable(expr, 0); };
  const NumberSet numbers = commonPart(numbersOf(domain), numbersAllowedBy(conditions, isValue));
  if (numbers.empty()) return {static_cast<double>(std::max<std::size_t>(domain.values.size(), 1))};
  double count = 0;
  for (const auto& [interval, lattice] : numbers) {
    if (!interval.lower || !interval.upper || (!lattice && !interval.isPoint())) return {usualInOpenRange, true};
    count += ((interval.upper->at - interval.lower->at) / (lattice ? lattice->step : 1)).toDouble() + 1;
  }
  // The range of a machine integer is as good as open.
  return count > 1e9 ? Variety{usualInOpenRange, true} : Variety{count};
}

}  // namespace

std::optional<AttributeId> distinctPartOf(const KeyFact& key, const Demands& demands, ClassId cls,
                                          std::span<const NameWords> owners, std::int64_t objects,
                                          ConditionTester& tester) {
  if (key.attributes.size() == 1) return key.attributes.front();
  double combinations = 1;
  double most = 0;
  std::optional<AttributeId> richest;
  for (const AttributeId part : key.attributes) {
    const Variety variety = varietyOf(demands, cls, part, owners, tester);
    combinations *= variety.usual;
    if (!variety.isEndless || variety.usual < most) continue;
    most = variety.usual;
    richest = part;
  }
  return combinations < 4 * static_cast<double>(objects) ? richest : std::nullopt;
}

}  // namespace specimen
