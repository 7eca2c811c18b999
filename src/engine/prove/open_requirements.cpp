#include "engine/prove/open_requirements.hpp"

#include <algorithm>

#include "base/vectors.hpp"
#include "ground/values/theory_values.hpp"
#include "model/metamodel.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

/// The stored numbers that a comparison sets against themselves, as in `depth = parent.depth + 1`.
void addRankingAttributes(const Model& model, const Expr& root, std::set<AttributeId>& ranking) {
  forEachNode(root, [&](const Expr& comparison) {
    const auto isOrdered = [&](const Expr& each) {
      return each.type.is(TypeKind::Integer) || each.type.is(TypeKind::Real) || readsDate(model, each);
    };
    if (!comparison.type.is(TypeKind::Boolean) || comparison.operands.size() != 2 ||
        !isOrdered(comparison.operands[0]) || comparison.is(Op::NotEqual))
      return;
    const auto isBare = [](const Expr& each) { return each.as<node::Attribute>() != nullptr; };
    // That only joins objects, or tells them apart.
    if (comparison.is(Op::Equal) && std::ranges::all_of(comparison.operands, isBare)) return;
    std::map<AttributeId, const Expr*> receivers;
    forEachNode(comparison, [&](const Expr& each) {
      const auto* read = each.as<node::Attribute>();
      if (read == nullptr || !isOrdered(each) || !isObjectType(model, each.operands[0].type) ||
          model.attributes[read->attribute].derivation)
        return;
      const Expr& first = *receivers.try_emplace(read->attribute, &each.operands.front()).first->second;
      if (first.freeVariables != each.operands[0].freeVariables || first.node.index() != each.operands[0].node.index())
        ranking.insert(read->attribute);
    });
  });
}

/// The classes whose objects may be parts of their own kind, at some remove.
std::set<ClassId> classesThatNest(const Model& model) {
  std::set<ClassId> nesting;
  for (const ClassId cls : model.classes.ids()) {
    if (model.classes[cls].hasObjects()) nesting.insert(cls);
  }
  const auto hasNeighbour = [&](ClassId cls, std::size_t side) {
    return std::ranges::any_of(model.ends, [&](const End& own) {
      if (own.position != side || !isPartWhole(model, own.association) || !model.isKindOf(cls, own.cls)) return false;
      const ClassId other = model.ends[model.associations[own.association].ends[1 - side]].cls;
      return std::ranges::any_of(nesting, [&](ClassId each) { return model.isKindOf(each, other); });
    });
  };
  for (auto end = nesting.begin(); end != nesting.end();) {
    end = std::ranges::find_if(nesting, [&](ClassId cls) { return !hasNeighbour(cls, 0) || !hasNeighbour(cls, 1); });
    if (end == nesting.end()) break;
    nesting.erase(end);
    end = nesting.begin();
  }
  return nesting;
}

}  // namespace

void OpenRequirements::assume(const Requirement& requirement) {
  Lit holds = always;
  try {
    holds = literalOf(requirement);
  } catch (const Inexpressible&) {
    return;
  }
  world_.assume(holds);
}

void OpenRequirements::assumeLinkEnds() {
  for (const Association& association : model_.associations) {
    if (!association.linkClass) continue;
    world_.assume(!objects_.instances(*association.linkClass).some([this, &association](const Sym& link) {
      return isNull(objects_.linkEnd(objects_.objectOf(link), association.ends.front()));
    }));
  }
}

Lit OpenRequirements::isBetween(TermId count, std::int64_t least, std::optional<std::int64_t> most) {
  Terms& terms = circuit_.terms();
  const Lit isEnough = least > 0 ? !relateTerms(circuit_, Op::Less, count, terms.integer(least)) : always;
  return circuit_.both(isEnough, most ? !relateTerms(circuit_, Op::Less, terms.integer(*most), count) : always);
}

Lit OpenRequirements::literalOf(const Requirement& requirement) {
  const Bounds& bounds = demands_.bounds();
  switch (requirement.need) {
    case Need::Invariant: {
      const Lit holds = unfolder_.holds(requirement.id<InvariantId>());
      return bounds.invariants[requirement.id<InvariantId>()].value == InvariantUse::Negate ? !holds : holds;
    }
    case Need::Multiplicity:
      return multiplicityHolds(requirement.id<EndId>());
    case Need::NonEmpty: {
      return circuit_.any(
          mapped(model_.classes.ids(), [&](ClassId cls) { return world_.exists(cls.index, OpenWorld::anyMember); }));
    }
    case Need::ClassMin:
    case Need::ClassMax: {
      const CountBounds& count = bounds.classes[requirement.id<ClassId>()].count;
      if (requirement.need == Need::ClassMin && count.min.value == 1)
        return world_.exists(requirement.subject, OpenWorld::anyMember);
      const TermId objects = world_.count(requirement.subject, OpenWorld::anyMember);
      return requirement.need == Need::ClassMin ? isBetween(objects, count.min.value, std::nullopt)
                                                : isBetween(objects, 0, count.max.value);
    }
    case Need::TotalMax:
      return isBetween(unfolder_.sizeOf(objects_.instances(requirement.id<ClassId>())), 0,
                       bounds.classes[requirement.id<ClassId>()].maxTotal.value);
    case Need::LinkMin:
    case Need::LinkMax: {
      const CountBounds& count = bounds.associations[requirement.id<AssociationId>()].count;
      const std::vector<EndId>& ends = model_.associations[requirement.id<AssociationId>()].ends;
      const bool isPlain = objects_.hasPlainLinks(requirement.id<AssociationId>());
      if (requirement.need == Need::LinkMax)
        return isPlain ? isBetween(linkCount(ends[0]), 0, count.max.value) : always;
      if (isPlain && count.min.value > 1) return isBetween(linkCount(ends[0]), count.min.value, std::nullopt);
      return objects_.instances(model_.ends[ends[0]].cls).some([this, &ends](const Sym& source) {
        return unfolder_.partners(ends[0], ends[1], objects_.objectOf(source)).some(anyElement);
      });
    }
    default:
      return always;
  }
}

Lit OpenRequirements::multiplicityHolds(EndId to) {
  const End& end = model_.ends[to];
  if (model_.associations[end.association].ends.size() != 2) return always;
  const EndId from = model_.opposite(to);
  const bool isPlain = objects_.hasPlainLinks(end.association);
  const bool hasKeys = std::ranges::any_of(contributorsOf(model_, end.association),
                                           [&](const std::vector<EndId>& ends) { return hasQualifiers(model_, ends); });
  const std::optional<std::int64_t> most = end.multiplicity.upper();
  return !objects_.instances(model_.ends[from].cls).some([=, this, &end](const Sym& source) {
    const Elements partners = unfolder_.partners(from, to, objects_.objectOf(source));
    const Lit isEnough = end.multiplicity.lower() > 0 ? partners.some(anyElement) : always;
    // The open model itself keeps a plain link from having a second.
    if (!countsPartners_ || hasKeys || mayRepeatLinks(model_, end.association) ||
        (end.multiplicity.ranges.size() == 1 && end.multiplicity.lower() <= 1 && (!most || (most == 1 && isPlain))))
      return !isEnough;
    const TermId count = unfolder_.sizeOf(partners);
    return !circuit_.any(mapped(end.multiplicity.ranges, [&](const Multiplicity::Range& range) {
      return isBetween(count, range.lower, range.upper);
    }));
  });
}

TermId OpenRequirements::linkCount(EndId from) {
  const EndId to = model_.opposite(from);
  const Multiplicity& multiplicity = model_.ends[to].multiplicity;
  OpenWorld::WeightRange range{0};
  if (objects_.keeps({Need::Multiplicity, to.index})) range = {multiplicity.lower(), multiplicity.upper()};
  TermId total = circuit_.terms().integer(0);
  for (const ClassId cls : model_.classes[model_.ends[from].cls].descendants) {
    const auto partners = [this, from, to](const Member& source) {
      return unfolder_.sizeOf(unfolder_.partners(from, to, source));
    };
    total = circuit_.terms().plus(total, world_.sum(cls.index, OpenWorld::anyMember, partners, range));
  }
  return total;
}

bool OpenRequirements::assumeDoubleCounting() {
  const std::size_t before = counted_.size();
  for (const OpenWorld::Pool pool : world_.poolsCountedWhole()) {
    for (const End& end : model_.ends) {
      if (pool >= model_.classes.size() || !model_.isKindOf({pool}, end.cls) ||
          !objects_.hasPlainLinks(end.association))
        continue;
      const std::vector<EndId>& ends = model_.associations[end.association].ends;
      const auto bounds = [&](EndId each) { return objects_.keeps({Need::Multiplicity, each.index}); };
      if (std::ranges::none_of(ends, bounds) || !counted_.insert(end.association).second) continue;
      const TermId links = linkCount(ends[0]);
      world_.assume(relateTerms(circuit_, Op::Equal, links, linkCount(ends[1])));
    }
  }
  return counted_.size() > before;
}

void OpenRequirements::assumeExtremesOf(const Elements& objects, const Rank& rank) {
  const Elements ranked =
      filtered(circuit_, objects, [this, rank](const Sym& object) { return rank(objects_.objectOf(object)).guard; });
  for (const bool isLeast : {true, false}) {
    const Lit hasExtreme = ranked.some([=, this](const Sym& extreme) {
      return !ranked.some([=, this](const Sym& other) {
        const TermId own = rank(objects_.objectOf(extreme)).value;
        const TermId theirs = rank(objects_.objectOf(other)).value;
        return isLeast ? relateTerms(circuit_, Op::Less, theirs, own) : relateTerms(circuit_, Op::Less, own, theirs);
      });
    });
    world_.assume(circuit_.implies(ranked.some(anyElement), hasExtreme));
  }
}

OpenRequirements::Rank OpenRequirements::rankBy(AttributeId attribute) {
  return [this, attribute](const Member& object) {
    const Sym value = objects_.field(object, attribute).value;
    const auto [isText, text] = stringTermIn(circuit_, value);
    const std::optional<TermId> instant = circuit_.terms().instantIn(text);
    return instant ? Guarded<TermId>{isText, *instant} : numberTermIn(circuit_, value);
  };
}

bool OpenRequirements::assumeExtremeWitnesses() {
  bool hasAdded = false;
  const auto witnessed = world_.outermostWitnessed();
  for (const AttributeId attribute : std::exchange(ranking_, {})) {
    for (const auto& [pool, holds] : witnessed) {
      if (pool >= model_.classes.size() || !model_.isKindOf({pool}, model_.attributes[attribute].owner)) continue;
      const auto isWitness = [exact = pool, passes = holds](const Member& each) {
        return each.pool == exact ? passes(each) : never;
      };
      assumeExtremesOf(objects_.instances({pool}, isWitness), rankBy(attribute));
      hasAdded = true;
    }
  }
  return hasAdded;
}

void OpenRequirements::assumeExtremes(const ProofQuestion& question) {
  world_.endQuestion();
  for (const Requirement& each : question.requirements) {
    if (each.need == Need::Invariant)
      addRankingAttributes(model_, model_.invariants[each.id<InvariantId>()].body, ranking_);
  }
  for (const Expr* goal : question.goals) addRankingAttributes(model_, *goal, ranking_);
  for (const AttributeId attribute : ranking_)
    assumeExtremesOf(objects_.instances(model_.attributes[attribute].owner), rankBy(attribute));
  std::vector<Guarded<Elements>> nesting;
  for (const ClassId cls : objects_.keeps({Need::NoCycles}) ? classesThatNest(model_) : std::set<ClassId>())
    nesting.push_back(
        {always, objects_.instances(cls, [cls](const Member& each) { return Lit::of(each.pool == cls.index); })});
  if (!nesting.empty())
    assumeExtremesOf(joined(circuit_, nesting),
                     [this](const Member& object) { return Guarded<TermId>{always, objects_.rankOf(object)}; });
}

}  // namespace specimen
