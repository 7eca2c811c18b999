#include "jobs/transformation/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "engine/reachable_expressions.hpp"
#include "jobs/setup.hpp"

namespace specimen {
namespace {

/// Each is what has no say.
Side joined(Side one, Side other) {
  if (one == Side::Each || one == other) return other;
  return other == Side::Each ? one : Side::Transformation;
}

/// Equal for classes that generalisations and associations connect.
Table<ClassId, std::size_t> componentsOf(const Model& model) {
  boost::disjoint_sets_with_storage<> sets(model.classes.size());
  const auto connect = [&](ClassId one, ClassId other) { sets.union_set<std::size_t>(one.index, other.index); };
  for (const ClassId cls : model.classes.ids()) {
    for (const ClassId parent : model.classes[cls].parents) connect(cls, parent);
  }
  for (const Association& association : model.associations) {
    const ClassId first = model.ends[association.ends.front()].cls;
    for (const EndId end : association.ends) connect(first, model.ends[end].cls);
    if (association.linkClass) connect(first, *association.linkClass);
  }
  Table<ClassId, std::size_t> components;
  for (const ClassId cls : model.classes.ids()) components.add(sets.find_set<std::size_t>(cls.index));
  return components;
}

void splitClasses(const Model& model, const std::vector<ClassId>& source, const std::vector<ClassId>& target,
                  Sides& sides) {
  sides.classes = Table<ClassId, Side>(model.classes.size(), Side::Transformation);
  const Table<ClassId, std::size_t> components = componentsOf(model);
  const auto reaches = [&](const std::vector<ClassId>& named, ClassId cls) {
    return std::ranges::any_of(named, [&](ClassId each) { return components[each] == components[cls]; });
  };
  sides.areGrown = std::ranges::none_of(target, [&](ClassId cls) { return reaches(source, cls); });
  for (const ClassId cls : model.classes.ids()) {
    const auto has = [&](const std::vector<ClassId>& named) {
      return sides.areGrown ? reaches(named, cls) : std::ranges::count(named, cls) > 0;
    };
    if (has(source) && has(target)) {
      throw InputError({}, fmt::format("'{}' would be in both the source and the target", model.classes[cls].name),
                       "--source and --target each take the named classes with their subclasses");
    }
    if (has(source) || has(target)) sides.classes[cls] = has(source) ? Side::Source : Side::Target;
  }
}

/// That of the objects which are of this class or a subclass.
Side sideOfInstances(const Model& model, const Sides& sides, ClassId cls) {
  Side side = Side::Each;
  for (const ClassId exact : model.classes[cls].descendants) {
    const bool isBareCarrier = std::ranges::count(sides.carriers, exact) > 0 && model.classes[exact].attributes.empty();
    if (model.classes[exact].hasObjects() && !isBareCarrier) side = joined(side, sides.classes[exact]);
  }
  return side;
}

Side sideOfAssociation(const Model& model, const Sides& sides, const Association& association) {
  Side side = association.linkClass ? sides.classes[*association.linkClass] : Side::Each;
  for (const EndId end : association.ends) side = joined(side, sideOfInstances(model, sides, model.ends[end].cls));
  return side == Side::Each ? sides.classes[model.ends[association.ends.front()].cls] : side;
}

bool isCarrier(const Model& model, const Sides& sides, ClassId cls) {
  const auto isContext = [&](const Invariant& invariant) { return model.isKindOf(cls, invariant.context); };
  return sides.classes[cls] == Side::Transformation && model.classes[cls].hasObjects() &&
         !model.classes[cls].association && std::ranges::any_of(model.invariants, isContext) &&
         std::ranges::none_of(model.ends, [&](const End& end) { return model.isKindOf(cls, end.cls); });
}

void findStrays(const Model& model, Sides& sides) {
  Table<ClassId, Side> neighbours(model.classes.size(), Side::Each);
  for (const Association& association : model.associations) {
    for (const EndId own : association.ends) {
      const ClassId cls = model.ends[own].cls;
      if (sides.classes[cls] != Side::Transformation || model.classes[cls].descendants.size() > 1) continue;
      for (const EndId other : association.ends) {
        if (other == own) continue;
        const Side side = sides.classes[model.ends[other].cls];
        neighbours[cls] = joined(neighbours[cls], side);
        if (association.kind == AssociationKind::Composition && model.ends[own].position > 0 &&
            side != Side::Transformation)
          sides.strays[cls] = side;
      }
    }
  }
  for (const ClassId cls : model.classes.ids()) {
    if (neighbours[cls] == Side::Source || neighbours[cls] == Side::Target) sides.strays[cls] = neighbours[cls];
  }
}

/// Whether it judges one object at a time by its own values, as an invariant of a superclass of both sides may.
bool looksOnlyAtSelf(const Model& model, const Invariant& invariant) {
  bool isLocal = invariant.variableCount == 1 && !invariant.existential;
  forEachRunBy(model, {&invariant.body}, [&](const Expr& expr) {
    isLocal = isLocal && (!holdsObjects(model, expr.type) || expr.as<node::Variable>() != nullptr);
  });
  return isLocal;
}

/// The condition's value for each `self` of exactly this class, if its tests of `self`'s type settle that.
std::optional<bool> verdictForClass(const Model& model, const Expr& condition, ClassId cls) {
  const auto of = [&](std::size_t operand) { return verdictForClass(model, condition.operands[operand], cls); };
  if (const auto* literal = condition.as<node::Literal>())
    return literal->value.asBoolean() != nullptr ? std::optional(literal->value.isTrue()) : std::nullopt;
  if (const auto* test = condition.as<node::TypeOp>()) {
    const auto* variable = condition.operands[0].as<node::Variable>();
    if (variable == nullptr || variable->slot != 0 || !test->target.is(TypeKind::Class)) return std::nullopt;
    if (test->kind == TypeOpKind::IsKindOf) return model.isKindOf(cls, test->target.classId());
    return test->kind == TypeOpKind::IsTypeOf ? std::optional(cls == test->target.classId()) : std::nullopt;
  }
  if (condition.as<node::Let>() != nullptr) return of(1);
  if (!condition.is(Op::Not) && !condition.is(Op::And) && !condition.is(Op::Or) && !condition.is(Op::Implies) &&
      condition.as<node::If>() == nullptr)
    return std::nullopt;
  std::optional<bool> first = of(0);
  if (condition.as<node::If>() != nullptr) return first ? of(*first ? 1 : 2) : std::nullopt;
  if (first && (condition.is(Op::Not) || condition.is(Op::Implies))) first = !*first;
  if (condition.is(Op::Not)) return first;
  const bool decisive = !condition.is(Op::And);
  const std::optional<bool> second = of(1);
  if (first == decisive || second == decisive) return decisive;
  return first && second ? first : std::nullopt;
}

/// That of the context's objects of which the invariant asks anything.
Side sideOfSubjects(const Model& model, const Sides& sides, const Invariant& invariant) {
  const Side ofContext = sideOfInstances(model, sides, invariant.context);
  if (ofContext != Side::Transformation || invariant.variableCount > 1 || invariant.existential) return ofContext;
  const std::vector<ClassId>& classes = model.classes[invariant.context].descendants;
  const Side read = sideReadBy(model, sides, invariant.body);
  if (!invariant.body.reads(0) && std::ranges::any_of(classes, [&](ClassId cls) { return sides.classes[cls] == read; }))
    return read;
  Side side = Side::Each;
  for (const ClassId cls : classes) {
    if (model.classes[cls].hasObjects() && verdictForClass(model, invariant.body, cls) != true)
      side = joined(side, sides.classes[cls]);
  }
  return side;
}

Side sideOfInvariant(const Model& model, const Sides& sides, const Invariant& invariant) {
  const Side subjects = sideOfSubjects(model, sides, invariant);
  const bool hasObjectsOnASide = std::ranges::any_of(model.classes[invariant.context].descendants, [&](ClassId cls) {
    return sides.classes[cls] != Side::Transformation;
  });
  if (subjects == Side::Transformation && hasObjectsOnASide && looksOnlyAtSelf(model, invariant)) return Side::Each;
  const Side side = joined(subjects, sideReadBy(model, sides, invariant.body));
  return side == Side::Each ? Side::Transformation : side;
}

}  // namespace

Sides splitModel(const Model& model, std::span<const std::string> source, std::span<const std::string> target) {
  Sides sides;
  splitClasses(model, classesNamed(model, source, "--source"), classesNamed(model, target, "--target"), sides);
  for (const ClassId cls : model.classes.ids()) {
    if (isCarrier(model, sides, cls)) sides.carriers.push_back(cls);
  }
  for (const Association& association : model.associations) {
    sides.associations.add(sideOfAssociation(model, sides, association));
    const Side own = association.linkClass ? sides.classes[*association.linkClass] : Side::Transformation;
    if (own != Side::Transformation && own != *std::prev(sides.associations.end())) {
      throw InputError(association.span,
                       fmt::format("'{}' is on one side, but links a class that is not", association.name),
                       "name that class too, or leave this one to the transformation");
    }
  }
  for (const Invariant& invariant : model.invariants) sides.invariants.add(sideOfInvariant(model, sides, invariant));
  findStrays(model, sides);
  return sides;
}

Sides reversed(Sides sides) {
  const auto swap = [](Side& side) {
    side = side == Side::Source ? Side::Target : side == Side::Target ? Side::Source : side;
  };
  std::ranges::for_each(sides.classes, swap);
  std::ranges::for_each(sides.associations, swap);
  std::ranges::for_each(sides.invariants, swap);
  for (auto& [cls, side] : sides.strays) swap(side);
  return sides;
}

Side sideReadBy(const Model& model, const Sides& sides, const Expr& expr) {
  Side side = Side::Each;
  forEachRunBy(model, {&expr}, [&](const Expr& each) {
    // A variable's objects come from an expression or a context, and may be fewer than its type allows.
    if (each.as<node::Variable>() == nullptr) side = joined(side, sideOfType(model, sides, each.type));
    if (const auto* navigation = each.as<node::Navigate>())
      side = joined(side, sides.associations[model.ends[navigation->to].association]);
  });
  return side;
}

Side sideOfType(const Model& model, const Sides& sides, const Type& type) {
  Side side = type.is(TypeKind::Class) ? sideOfInstances(model, sides, type.classId()) : Side::Each;
  for (const Type& part : type.parts) side = joined(side, sideOfType(model, sides, part));
  return side;
}

Side sideOf(const Sides& sides, const Demands& demands, const Requirement& requirement) {
  const Model& model = demands.model();
  switch (requirement.need) {
    case Need::Invariant:
      return sides.invariants[requirement.id<InvariantId>()];
    case Need::Multiplicity:
    case Need::Subsets:
      return sides.associations[model.ends[requirement.id<EndId>()].association];
    case Need::ClassMin:
    case Need::ClassMax:
    case Need::FrozenClass:
      return sides.classes[requirement.id<ClassId>()];
    case Need::TotalMax:
      return sideOfInstances(model, sides, requirement.id<ClassId>());
    case Need::LinkMin:
    case Need::LinkMax:
    case Need::FrozenLinks:
    case Need::GivenLink:
      return sides.associations[requirement.id<AssociationId>()];
    case Need::DefinedMin:
    case Need::DefinedMax:
    case Need::SizeMin:
    case Need::SizeMax:
    case Need::OwnDomain: {
      const Side side = sideOfInstances(model, sides, model.attributes[requirement.id<AttributeId>()].owner);
      const bool countsHolders =
          requirement.need == Need::DefinedMin &&
          demands.bounds().attributes[requirement.id<AttributeId>()].defined.min.value != unlimited;
      return side == Side::Transformation && !countsHolders ? Side::Each : side;
    }
    case Need::GivenObject:
    case Need::GivenValue:
      return sides.classes[demands.facts()[requirement.id<ObjectId>()].identity->cls];
    default:
      return Side::Each;
  }
}

ObjectModel projection(const Sides& sides, const ObjectModel& objects, Side side) {
  ObjectModel projected = objects;
  std::vector<ObjectId> others = objects.objects();
  std::erase_if(others, [&](ObjectId id) { return sides.classes[objects[id].identity->cls] == side; });
  projected.destroyAll(std::move(others));
  for (const AssociationId association : objects.model().associations.ids()) {
    if (sides.associations[association] == side) continue;
    const std::vector<Link> foreign = mapped(projected.links(association), [](const Link* link) { return *link; });
    for (const Link& link : foreign) projected.erase(association, link);
  }
  return projected;
}

}  // namespace specimen
