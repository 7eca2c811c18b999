#include "jobs/validate/alignment.hpp"

#include <algorithm>

#include "ground/values/comparison.hpp"

namespace specimen {
namespace {

/// Whether `slot` holds an object with the values of the first target's `original`. Values that are objects would
/// change with a renaming, and do not count.
Lit hasValuesOf(Circuit& circuit, const SymbolicModel& objects, ObjectId slot, ObjectId original,
                const FirstValue& firstValue) {
  const Model& model = objects.model();
  std::vector<Lit> conditions{objects.exists(slot)};
  for (const AttributeId id : model.classes[objects.space().slots[slot].identity->cls].attributes) {
    const Attribute& attribute = model.attributes[id];
    if (attribute.derivation || attribute.type.is(TypeKind::Any) || holdsObjects(model, attribute.type)) continue;
    const std::optional<Sym> value = firstValue(original, id);
    if (!value) return never;
    conditions.push_back(equal(circuit, objects.field(slot, id), *value));
  }
  return circuit.all(std::move(conditions));
}

}  // namespace

std::vector<ClassId> classesToAlign(const Sides& sides, const SymbolicModel& objects, Table<ClassId, bool>& pinned) {
  std::vector<ClassId> classes;
  const Space& space = objects.space();
  for (const ClassId cls : sides.classes.ids()) {
    if (sides.classes[cls] != Side::Target || pinned[cls] || space.newSlots[cls].empty() || !space.isUniform) continue;
    const auto isOpen = [](const Shared<Domain>& domain) { return domain && domain->isOpen(); };
    if (std::ranges::none_of(space.slots[space.newSlots[cls].front()].fields, isOpen)) continue;
    classes.push_back(cls);
    pinned[cls] = true;
  }
  return classes;
}

Lit isAligned(Circuit& circuit, const SymbolicModel& objects, std::span<const ClassId> classes,
              const FirstValue& firstValue) {
  std::vector<Lit> conditions;
  for (const ClassId cls : classes) {
    const std::span<const ObjectId> slots = objects.space().newSlots[cls];
    for (std::size_t i = 0; i + 1 < slots.size(); ++i) {
      const Lit isInPlace = hasValuesOf(circuit, objects, slots[i], slots[i], firstValue);
      for (const ObjectId later : slots.subspan(i + 1))
        conditions.push_back(circuit.implies(hasValuesOf(circuit, objects, later, slots[i], firstValue), isInPlace));
    }
  }
  return circuit.all(std::move(conditions));
}

}  // namespace specimen
