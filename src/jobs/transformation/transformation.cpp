#include "jobs/transformation/transformation.hpp"

#include <algorithm>

#include "jobs/setup.hpp"
#include "jobs/transformation/computed_strings.hpp"

namespace specimen {
namespace {

Bounds boundsOf(const Transformation& transformation, std::span<const Term> terms) {
  const Model& model = *transformation.model;
  return transformation.bounds ? *transformation.bounds
                               : deriveBounds(model, ObjectModel(model), terms, transformation.scope);
}

/// A completion adds nothing that it can leave out, and leaving a carrier out would switch the correspondence off.
void requireCarrier(Bounds& bounds, ClassId carrier) {
  CountBounds& count = bounds.classes[carrier].count;
  count.min.value = count.max.value = std::max<std::int64_t>(1, std::ssize(bounds.classes[carrier].names.value));
  count.maxIsGuess = false;
}

bool isHeldBySource(const Model& model, const Sides& sides, AttributeId attribute) {
  return std::ranges::any_of(model.classes[model.attributes[attribute].owner].descendants,
                             [&](ClassId cls) { return sides.classes[cls] == Side::Source; });
}

bool isHeldBySourceAlone(const Model& model, const Sides& sides, AttributeId attribute) {
  return std::ranges::all_of(model.classes[model.attributes[attribute].owner].descendants, [&](ClassId cls) {
    return sides.classes[cls] == Side::Source || !model.classes[cls].hasObjects();
  });
}

/// Takes away all that the bounds ask of the objects and links of the sides that `isLifted` accepts.
template <class IsLifted>
void liftBounds(Bounds& bounds, const Model& model, const Sides& sides, const IsLifted& isLifted) {
  const auto isOwn = [&](ClassId cls) { return isLifted(sides.classes[cls]); };
  for (const ClassId cls : model.classes.ids()) {
    if (std::ranges::any_of(model.classes[cls].descendants, isOwn)) bounds.classes[cls].maxTotal = {unlimited};
    if (!isOwn(cls)) continue;
    const std::vector<std::string>& names = bounds.classes[cls].names.value;
    std::erase_if(bounds.fixedValues,
                  [&](const FixedValue& fixed) { return std::ranges::count(names, fixed.object) > 0; });
    bounds.classes[cls] = {.count = {{0}, {0}}};
  }
  for (const AssociationId association : model.associations.ids()) {
    if (isLifted(sides.associations[association])) bounds.associations[association] = {};
  }
  for (const AttributeId attribute : model.attributes.ids()) {
    const auto& holders = model.classes[model.attributes[attribute].owner].descendants;
    if (std::ranges::all_of(holders, [&](ClassId cls) { return isOwn(cls) || !model.classes[cls].hasObjects(); }))
      bounds.attributes[attribute].defined = {{0}, {unlimited}};
  }
}

/// A source or target that is given need not have the objects that the bounds name.
void dropLinksOfMissingObjects(Problem& problem) {
  const auto exists = [&](const std::string& name) {
    return problem.given.find(name) || std::ranges::any_of(problem.bounds.classes, [&](const ClassBounds& cls) {
             return std::ranges::count(cls.names.value, name) > 0;
           });
  };
  for (AssociationBounds& association : problem.bounds.associations)
    std::erase_if(association.links, [&](const RequiredLink& link) { return !std::ranges::all_of(link.ends, exists); });
}

Problem finished(Problem problem) {
  dropLinksOfMissingObjects(problem);
  problem.computedStrings = computedStrings(problem);
  return problem;
}

}  // namespace

bool Room::growFor(const ObjectModel& pair) {
  const Room before = *this;
  for (const ClassId cls : objects.ids())
    objects[cls] = std::max<std::int64_t>(objects[cls], std::ssize(pair.objectsOf(cls)));
  for (const ObjectId object : pair.objects()) {
    for (const AttributeId attribute : pair.model().classes[pair[object].identity->cls].attributes) {
      if (pair.model().attributes[attribute].derivation) continue;
      const Value& value = pair.field(object, attribute).value;
      if (value.isNull()) undefined.insert(attribute);
      if (const Collection* collection = value.asCollection())
        elements[attribute] = std::max<std::int64_t>(elements[attribute], std::ssize(collection->elements));
    }
  }
  return !std::ranges::equal(before.objects, objects) || !std::ranges::equal(before.elements, elements) ||
         before.undefined != undefined;
}

Room Room::withSpare() const {
  Room room = *this;
  for (std::int64_t& count : room.objects) count += spareObjects;
  for (std::int64_t& count : room.elements) count += spareObjects;
  return room;
}

Room Room::withUndefined() const {
  Room room = *this;
  for (const AttributeId attribute : elements.ids()) room.undefined.insert(attribute);
  return room;
}

void allowUndefinedInTarget(Problem& problem, const Sides& sides, const std::set<AttributeId>& attributes) {
  for (const AttributeId attribute : attributes) {
    // The values of a frozen source are settled, so the bound has no say in them.
    if (!problem.frozen.empty() ? !isHeldBySourceAlone(*problem.model, sides, attribute)
                                : !isHeldBySource(*problem.model, sides, attribute))
      problem.bounds.attributes[attribute].defined.min.value = 0;
  }
}

Transformation reversed(Transformation transformation) {
  transformation.sides = reversed(std::move(transformation.sides));
  return transformation;
}

Problem sourceProblem(const Transformation& transformation, std::span<const Term> terms) {
  const Model& model = *transformation.model;
  const Sides& sides = transformation.sides;
  Problem problem{&model, boundsOf(transformation, terms), ObjectModel(model)};
  liftBounds(problem.bounds, model, sides, [](Side side) { return side != Side::Source; });
  for (const InvariantId id : model.invariants.ids()) {
    const Side side = sides.invariants[id];
    if (side == Side::Target || side == Side::Transformation)
      problem.bounds.invariants[id].value = InvariantUse::Inactive;
    for (const ClassId carrier : sides.carriers) {
      if (side == Side::Source && model.isKindOf(carrier, model.invariants[id].context))
        requireCarrier(problem.bounds, carrier);
    }
  }
  for (const EndId end : model.ends.ids()) {
    if (sides.associations[model.ends[end].association] != Side::Source) problem.waivedEnds.push_back(end);
  }
  return finished(std::move(problem));
}

Problem completionProblem(const Transformation& transformation, ObjectModel source) {
  const Model& model = *transformation.model;
  const Sides& sides = transformation.sides;
  Problem problem{&model,
                  transformation.bounds ? *transformation.bounds : deriveBounds(model, source, {}, std::nullopt),
                  std::move(source)};
  const auto isSource = [](Side side) { return side == Side::Source; };
  // The objects that the bounds name are in the source already, or else it is one of the user's own.
  liftBounds(problem.bounds, model, sides, isSource);
  for (const ClassId cls : model.classes.ids()) {
    CountBounds& count = problem.bounds.classes[cls].count;
    // `deriveBounds` takes any class that has nothing but invariants for a carrier.
    if (problem.bounds.isDerived && sides.classes[cls] == Side::Target && count.min.value > 0)
      count = {{0}, {count.max.value + defaultScope}, true};
    if (sides.classes[cls] != Side::Source) continue;
    problem.frozen.push_back(cls);
    count.max.value = std::ssize(problem.given.objectsOf(cls));
  }
  for (const ClassId carrier : sides.carriers) requireCarrier(problem.bounds, carrier);
  return finished(std::move(problem));
}

Problem outputProblem(const Transformation& transformation, ObjectModel pair) {
  const Sides& sides = transformation.sides;
  Problem problem = completionProblem(transformation, std::move(pair));
  liftBounds(problem.bounds, *problem.model, sides, [](Side side) { return side == Side::Target; });
  for (const ClassId cls : sides.classes.ids()) {
    if (sides.classes[cls] == Side::Target)
      problem.bounds.classes[cls].count.max.value = std::ssize(problem.given.objectsOf(cls));
  }
  dropLinksOfMissingObjects(problem);
  return problem;
}

Problem pairProblem(const Transformation& transformation, const Room& room, std::span<const Term> terms) {
  const Model& model = *transformation.model;
  const Sides& sides = transformation.sides;
  Problem problem{&model, boundsOf(transformation, terms), ObjectModel(model)};
  if (!transformation.bounds) {
    for (const ClassId cls : model.classes.ids()) {
      if (sides.classes[cls] != Side::Source && model.classes[cls].hasObjects())
        problem.bounds.classes[cls].count = {{0}, {room.objects[cls]}, true};
    }
    allowUndefinedInTarget(problem, sides, room.undefined);
  }
  for (const AttributeId id : model.attributes.ids()) {
    CountBounds& size = problem.bounds.attributes[id].size;
    if (size.maxIsGuess && !isHeldBySourceAlone(model, sides, id))
      size.max.value = std::max(size.max.value, room.elements[id]);
  }
  for (const ClassId carrier : sides.carriers) requireCarrier(problem.bounds, carrier);
  problem = finished(std::move(problem));
  // An equation with a target's text must not free a source from its bounds.
  const std::set<AttributeId> inSource = sourceProblem(transformation, terms).computedStrings;
  std::erase_if(problem.computedStrings,
                [&](AttributeId id) { return isHeldBySourceAlone(model, sides, id) && !inSource.contains(id); });
  return problem;
}

}  // namespace specimen
