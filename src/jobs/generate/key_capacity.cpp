#include "jobs/generate/key_capacity.hpp"

#include "engine/explain/core.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

struct ValueCount {
  Number count;
  Requirements blamed;
};

/// What the type and the bounds allow, if that is finite.
std::optional<ValueCount> countByBounds(const Demands& demands, AttributeId attribute) {
  const Domain domain = domainOf(demands, attribute);
  const Type& type = demands.model().attributes[attribute].type;
  if (!domain.isListable() || domain.isPartial || !domain.objectsOf.empty() || type.is(TypeKind::Class) ||
      demands.bounds().attributes[attribute].domainIsGuess)
    return std::nullopt;
  ValueCount found{std::ssize(domain.values)};
  for (const Domain::Range& range : domain.ranges) found.count = found.count + range.count();
  found.blamed = filtered(demands.all(), [&](const Requirement& each) {
    return each.isDomain() && (each.need != Need::OwnDomain || each.id<AttributeId>() == attribute) &&
           domainUnder(demands, attribute, each);
  });
  return found;
}

std::optional<ValueCount> countValues(const Demands& demands, ClassId cls, AttributeId attribute) {
  if (demands.model().attributes[attribute].derivation) return std::nullopt;
  std::optional<ValueCount> found = countByBounds(demands, attribute);
  if (!found) return std::nullopt;
  const Requirement defined{Need::DefinedMin, attribute.index};
  if (demands.bounds().attributes[attribute].defined.min.value == unlimited) {
    found->blamed = unionOf(found->blamed, {defined});
  } else {
    found->count = found->count + 1;
  }
  // Bounds do not bind given values.
  const Domain domain = domainOf(demands, attribute);
  for (const ClassId exact : demands.model().classes[cls].descendants) {
    for (const ObjectId id : demands.facts().objectsOf(exact)) {
      const Field field = demands.facts().field(id, attribute);
      if (field.isSet && (field.value.isNull() || !domain.contains(field.value))) found->count = found->count + 1;
    }
  }
  return found;
}

}  // namespace

std::vector<KeyCapacity> keyCapacities(const Demands& demands, std::int64_t enough, const SearchOptions& options) {
  const Model& model = demands.model();
  std::vector<KeyCapacity> capacities;
  for (const InvariantId id : model.invariants.ids()) {
    if (demands.bounds().invariants[id].value != InvariantUse::Active) continue;
    for (const KeyFact& key : normalFormOf(model).facts(id).keys) {
      options.control.throwIfStopped();
      ValueCount all{1, {{Need::Invariant, id.index}}};
      for (const AttributeId attribute : key.attributes) {
        const ValueCount own = countValues(demands, key.cls, attribute).value_or(ValueCount{enough});
        all = {all.count * own.count, unionOf(all.blamed, own.blamed)};
      }
      if (all.count < enough) capacities.push_back({key.cls, *all.count.toInt(), key.unlessEmpty, all.blamed});
    }
  }
  return capacities;
}

}  // namespace specimen
