#pragma once

#include "ground/behaviour/snapshot.hpp"

/// Changes to a symbolic state: the counterparts of ObjectModel's.
namespace specimen {

/// A literal for each slot.
using SlotSet = Table<ObjectId, Lit>;

/// Each part as the branch has it whose guard holds, or else as in `otherwise`. At most one guard may hold.
Content blend(Circuit& circuit, std::span<const Guarded<const Content*>> branches, Content otherwise);

Sym& fieldIn(const Universe& universe, Content& state, ObjectId object, AttributeId attribute);
void setField(const RunContext& context, Content& state, const Sym& object, AttributeId attribute, const Sym& value);

/// The slots that a new object may get.
struct NewSlot {
  std::vector<Guarded<ObjectId>> slots;
  Lit isLacking;  ///< An object is wanted, but all slots are taken.
};

/// The first numbered slot of the class that is not taken, where `wanted` holds. It is then taken.
NewSlot takeSlot(const RunContext& context, SlotSet& isTaken, ClassId cls, Lit wanted);
/// Where the guard holds, the slot has an object with unset attributes, in its machines' first states.
void bringIn(const RunContext& context, Content& state, Guarded<ObjectId> slot);
/// Where `inserted` holds, the link is there, as the last of its association.
void insertLink(RunContext& context, SymbolicLink& link, Lit inserted);

/// Removes the objects with their links, and adds the objects of those links to `doomed`.
void destroyObjects(const RunContext& context, Content& state, SlotSet& doomed);
/// Adds the objects that the value is or holds, where `guard` holds.
void addObjectsOf(Circuit& circuit, const Sym& value, Lit guard, SlotSet& objects);
/// Where the value is itself one of the objects.
Lit isOneOf(Circuit& circuit, const Sym& value, const SlotSet& objects);
/// The counterpart of ObjectModel::withoutDestroyed.
Sym withoutObjects(Circuit& circuit, const Sym& value, const SlotSet& gone);

}  // namespace specimen
