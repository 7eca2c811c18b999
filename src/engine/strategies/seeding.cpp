#include "engine/strategies/seeding.hpp"

#include <algorithm>

#include "engine/chase/chase.hpp"
#include "engine/strategies/sparse.hpp"
#include "engine/values/value_windows.hpp"
#include "model/objects/instances.hpp"

namespace specimen {
namespace {

using SlotOf = Table<ObjectId, ObjectId>;

/// Puts each object of the draft into a slot, with the values that the draft has for it.
SlotOf placeObjects(const Demands& demands, const ObjectModel& draft, Space& space) {
  const Model& model = demands.model();
  SlotOf slotOf(draft.idLimit());
  Table<ClassId, std::size_t> used(model.classes.size());
  for (const ObjectId object : draft.objects()) {
    const ClassId cls = draft[object].identity->cls;
    slotOf[object] = demands.facts().contains(object) ? object : space.newSlots[cls][used[cls]++];
  }
  for (const ObjectId object : draft.objects()) {
    ObjectSlot& slot = space.slots[slotOf[object]];
    slot.mustExist = true;
    for (const AttributeId attribute : model.classes[slot.identity->cls].attributes) {
      const Field& field = draft.field(object, attribute);
      if (!field.isSet) continue;
      const Identity* held = field.value.asObject();
      const Value value = held != nullptr ? Value(space.slots[slotOf[held->id]].identity) : field.value;
      fieldOf(model, slot, attribute) = std::make_shared<const Domain>(Domain{.values = {value}});
    }
  }
  return slotOf;
}

/// The slots that still lack a partner at `to`.
std::vector<ObjectId> lackingPartners(const Draft& draft, const SlotOf& slotOf, EndId to, std::vector<ObjectId> open) {
  const Model& model = draft.objects().model();
  std::set<ObjectId> served;
  for (const ObjectId object : instancesOf(draft.objects(), model.ends[model.opposite(to)].cls)) {
    if (std::ssize(draft.partners(object, to)) >= model.ends[to].multiplicity.lower()) served.insert(slotOf[object]);
  }
  std::erase_if(open, [&](ObjectId slot) { return model.ends[to].multiplicity.lower() == 0 || served.contains(slot); });
  return open;
}

}  // namespace

Space seededSpace(const Demands& demands, const Relaxation& relaxation, const ClassCounts& least, std::size_t width,
                  const Control& control) {
  const Model& model = demands.model();
  Chase chase(demands, relaxation, least, control);
  chase.run();
  const Draft& draft = chase.draft();

  ClassCounts counts = newObjectsAllowed(demands, relaxation);
  for (const ClassId cls : counts.ids())
    counts[cls] = std::min(counts[cls], std::max(chase.least()[cls], draft.newCount(cls)));
  SpaceBuilder builder(demands, relaxation, counts, 1 + width);
  const SlotOf slotOf = placeObjects(demands, draft.objects(), builder.space());
  const bool trustsDraft = width == 1;
  for (const AssociationId association : model.associations.ids()) {
    const auto& ends = model.associations[association].ends;
    NearbyLinks nearby(builder, model, association);
    const auto links = draft.objects().links(association);
    for (const Link* link : std::span(links).subspan(demands.givenLinks(association).size())) {
      nearby.offer({slotOf[link->ends[0]], slotOf[link->ends[1]]});
      builder.space().links[association].candidates.back().mustExist = trustsDraft;
    }
    const auto columns = builder.openColumns(association);
    if (!trustsDraft || !draft.canLink(ends.front())) {
      nearby.offerBlocks(columns, {width});
      continue;
    }
    nearby.offerBlocks({lackingPartners(draft, slotOf, ends[1], columns[0]), columns[1]}, {width});
    nearby.offerBlocks({columns[0], lackingPartners(draft, slotOf, ends[0], columns[1])}, {width});
  }
  Space space = std::move(builder.space());
  narrowValues(demands, space, width);
  return space;
}

}  // namespace specimen
