#include "engine/local/moves/linker.hpp"

#include <algorithm>
#include <limits>

#include "ground/space/domain.hpp"
#include "model/navigation.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

constexpr std::int64_t anyNumber = std::numeric_limits<std::int32_t>::max();

bool shareObjects(const Model& model, ClassId one, ClassId other) {
  return std::ranges::any_of(model.classes[one].descendants, [&](ClassId cls) { return model.isKindOf(cls, other); });
}

/// The n-th of the values that a qualifier of this type takes, from 0.
std::optional<Value> qualifierValue(const Model& model, const Parameter& qualifier, std::int64_t n) {
  if (qualifier.type.is(TypeKind::Integer)) return Value::integer(n + 1);
  if (qualifier.type.is(TypeKind::Real)) return Value::real(n + 1);
  if (qualifier.type.is(TypeKind::String)) return Value::string(qualifier.name + std::to_string(n + 1));
  const std::vector<Value> literals = literalValues(model, qualifier.type);
  return n < std::ssize(literals) ? std::optional(literals[n]) : std::nullopt;
}

}  // namespace

Linker::Linker(LocalContext& context)
    : context_(context),
      model_(context.model),
      state_(context.state),
      capacities_(model_.ends.size(), anyNumber),
      needs_(model_.ends.size()),
      admitted_(model_.ends.size(), Table<ClassId, bool>(model_.classes.size())),
      earlierEnds_(model_.associations.size()),
      rivals_(model_.associations.size()),
      rivalPartEnds_(model_.associations.size()),
      partEnds_(model_.classes.size()),
      isAcyclic_(model_.associations.size()) {
  for (const AssociationId association : model_.associations.ids()) {
    if (!model_.isComputed(association)) readLimits(association);
  }
  for (const InvariantId invariant : model_.invariants.ids()) {
    const bool isBroken = context.steering.breach && context.steering.breach->invariant == invariant;
    if (isBroken || context.demands.bounds().invariants[invariant].value != InvariantUse::Active) continue;
    for (const PartnerBound& bound : normalFormOf(model_).facts(invariant).sizes.partners) {
      if (!bound.unlessEmpty.empty() || !hasSimpleLinks(model_, model_.ends[bound.end].association)) continue;
      const EndId from = model_.opposite(bound.end);
      needs_[from] = std::max(needs_[from], bound.lower);
      capacities_[from] = std::min(capacities_[from], bound.upper.value_or(anyNumber));
    }
  }
}

void Linker::readLimits(AssociationId association) {
  const Association& declared = model_.associations[association];
  const Bounds& bounds = context_.demands.bounds();
  rivals_[association] = rivalsOf(model_, association);
  for (const EndId end : declared.ends) {
    for (const ClassId cls : model_.classes[model_.ends[end].cls].descendants)
      admitted_[end][cls] = specimen::admits(model_, end, cls);
    if (declared.ends.size() != 2) continue;
    const Multiplicity& multiplicity = model_.ends[model_.opposite(end)].multiplicity;
    if (std::ranges::count(context_.demands.problem().waivedEnds, model_.opposite(end)) == 0)
      needs_[end] = multiplicity.lower();
    if (model_.ends[end].qualifiers.empty()) capacities_[end] = multiplicity.upper().value_or(anyNumber);
  }
  if (declared.ends.size() != 2) return;
  const End& first = model_.ends[declared.ends[0]];
  const End& second = model_.ends[declared.ends[1]];
  if (shareObjects(model_, first.cls, second.cls))
    earlierEnds_[association] =
        declared.ends[declared.kind == AssociationKind::Plain && first.multiplicity.isMany() ? 1 : 0];
  if (!isPartWhole(model_, association)) return;
  if (declared.kind == AssociationKind::Composition || bounds.aggregationsAcyclic.value) {
    isAcyclic_[association] = true;
    for (const ClassId cls : model_.classes[second.cls].descendants) partEnds_[cls].push_back(declared.ends[1]);
  }
  if (declared.kind != AssociationKind::Composition || !bounds.sharingForbidden.value) return;
  capacities_[declared.ends[1]] = std::min<std::int64_t>(capacities_[declared.ends[1]], 1);
  for (const AssociationId id : model_.associations.ids()) {
    const Association& other = model_.associations[id];
    if (id != association && other.kind == AssociationKind::Composition && isPartWhole(model_, id) &&
        shareObjects(model_, second.cls, model_.ends[other.ends[1]].cls) && !mayShareParts(model_, association, id))
      rivalPartEnds_[association].push_back(other.ends[1]);
  }
}

bool Linker::hasOtherWhole(AssociationId association, ObjectId part) const {
  return std::ranges::any_of(rivalPartEnds_[association],
                             [&](EndId end) { return !state_.linksAt(end, part).empty(); });
}

Tabu Linker::tabuOn(Tabu::Kind kind, AssociationId association, const LinkEnds& ends) const {
  return {kind, {ends[0].index, state_.featureOf(model_.associations[association].ends[0])}, ends[1]};
}

bool Linker::isTabu(Tabu::Kind kind, AssociationId association, const LinkEnds& ends) const {
  if (context_.tabus.empty()) return false;
  const Tabu sought = tabuOn(kind, association, ends);
  return std::ranges::any_of(context_.tabus, [&](const Tabu& tabu) {
    return tabu.kind == kind && tabu.cell == sought.cell && tabu.partner == sought.partner;
  });
}

bool Linker::isPossible(AssociationId association, const LinkEnds& ends) const {
  const std::vector<EndId>& declared = model_.associations[association].ends;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (!state_.contains(ends[i]) || !admits(declared[i], ends[i])) return false;
  }
  const auto isFrozen = [&](ObjectId object) { return context_.demands.isFrozen(state_.classOf(object)); };
  const auto hasIt = [&](AssociationId rival) { return state_.findLink(rival, ends).has_value(); };
  return !std::ranges::all_of(ends, isFrozen) && !hasIt(association) &&
         std::ranges::none_of(rivals_[association], hasIt) && !isTabu(Tabu::Kind::DroppedLink, association, ends);
}

bool Linker::hasRoom(AssociationId association, const LinkEnds& ends) const {
  const std::vector<EndId>& declared = model_.associations[association].ends;
  const std::int64_t most = context_.demands.bounds().associations[association].count.max.value;
  if (most != unlimited && state_.linkCount(association) >= most) return false;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (std::ssize(state_.linksAt(declared[i], ends[i])) >= capacities_[declared[i]]) return false;
    const auto upper = ends.size() > 2 ? model_.ends[declared[i]].multiplicity.upper() : std::nullopt;
    if (!upper) continue;
    const std::size_t other = i == 0 ? 1 : 0;
    const auto differsOnlyHere = [&](const WorkingState::Adjacent& adjacent) {
      LinkEnds theirs = state_.link(adjacent.link).ends;
      theirs[i] = ends[i];
      return theirs == ends;
    };
    if (std::ranges::count_if(state_.linksAt(declared[other], ends[other]), differsOnlyHere) >= *upper) return false;
  }
  return ends.size() > 2 ||
         (!hasOtherWhole(association, ends[1]) && !(isAcyclic_[association] && wouldCloseCycle(ends[0], ends[1])));
}

bool Linker::wouldCloseCycle(ObjectId whole, ObjectId part) const {
  boost::container::small_vector<ObjectId, 16> open{whole};
  // Only a shared part can be reached twice.
  std::set<ObjectId> seen;
  bool hasForked = false;
  while (!open.empty()) {
    const ObjectId next = open.back();
    open.pop_back();
    if (next == part) return true;
    for (const EndId end : partEnds_[state_.classOf(next)]) {
      for (const auto& adjacent : state_.linksAt(end, next)) {
        hasForked = hasForked || !open.empty() || state_.isGiven(adjacent.link);
        if (!hasForked || seen.insert(adjacent.partner).second) open.push_back(adjacent.partner);
      }
    }
  }
  return false;
}

/// Each link of an object gets values of its own, so that no key leads to two partners.
std::optional<WorkingState::Qualifiers> Linker::freeQualifiers(AssociationId association, const LinkEnds& ends) const {
  const std::vector<EndId>& declared = model_.associations[association].ends;
  WorkingState::Qualifiers all;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const std::vector<Parameter>& qualifiers = model_.ends[declared[i]].qualifiers;
    if (qualifiers.empty()) continue;
    all.resize(ends.size());
    std::set<std::vector<Value>> taken;
    for (const auto& adjacent : state_.linksAt(declared[i], ends[i]))
      taken.insert(state_.qualifiersOf(adjacent.link)[i]);
    for (std::int64_t n = 0; all[i].empty() || taken.contains(all[i]); ++n) {
      all[i].clear();
      bool isNew = false;
      for (const Parameter& qualifier : qualifiers) {
        const auto value = qualifierValue(model_, qualifier, n);
        isNew = isNew || value;
        all[i].push_back(value.value_or(qualifierValue(model_, qualifier, 0).value_or(Value())));
      }
      if (!isNew) return std::nullopt;
    }
  }
  return all;
}

bool Linker::add(AssociationId association, const LinkEnds& ends, std::optional<ObjectId> linkObject) {
  if (!isPossible(association, ends) || !hasRoom(association, ends)) return false;
  auto qualifiers = freeQualifiers(association, ends);
  if (qualifiers) state_.insert({association, ends, linkObject}, std::move(*qualifiers));
  return qualifiers.has_value();
}

bool Linker::erase(LinkId link) {
  const WorkingState::StoredLink& stored = state_.link(link);
  if (state_.isGiven(link) || isTabu(Tabu::Kind::KeptLink, stored.association, stored.ends)) return false;
  context_.tabus.push_back(tabuOn(Tabu::Kind::DroppedLink, stored.association, stored.ends));
  state_.erase(link);
  return true;
}

bool Linker::makeRoom(EndId end, ObjectId object, std::optional<ObjectId>& orphan) {
  const auto links = state_.linksAt(end, object);
  if (std::ssize(links) < capacities_[end]) return true;
  if (links.empty()) return false;
  const WorkingState::Adjacent victim = context_.random.pick(links);
  orphan = victim.partner;
  return !state_.link(victim.link).object && erase(victim.link);
}

bool Linker::insert(AssociationId association, const LinkEnds& ends, std::optional<ObjectId> linkObject, bool isKept) {
  if (!isPossible(association, ends)) return false;
  const std::vector<EndId>& declared = model_.associations[association].ends;
  std::optional<ObjectId> leftFirst;
  std::optional<ObjectId> leftSecond;
  if (ends.size() == 2) {
    if (!makeRoom(declared[0], ends[0], leftSecond) || !makeRoom(declared[1], ends[1], leftFirst)) return false;
    for (const EndId rival : rivalPartEnds_[association]) {
      const auto links = state_.linksAt(rival, ends[1]);
      if (!links.empty() && !erase(links.front().link)) return false;
    }
  }
  if (!add(association, ends, linkObject)) return false;
  if (isKept) context_.tabus.push_back(tabuOn(Tabu::Kind::KeptLink, association, ends));
  const auto isNeedy = [&](EndId end, ObjectId object) {
    return std::ssize(state_.linksAt(end, object)) < needs_[end];
  };
  // The two that were pushed out may console each other.
  if (leftFirst && leftSecond && *leftFirst != *leftSecond &&
      (isNeedy(declared[0], *leftFirst) || isNeedy(declared[1], *leftSecond)))
    add(association, {*leftFirst, *leftSecond});
  return true;
}

bool Linker::connect(EndId from, ObjectId source, EndId to, ObjectId target, bool isKept) {
  const AssociationId association = model_.ends[from].association;
  const Association& declared = model_.associations[association];
  if (!context_.mayChange(association)) return false;
  LinkEnds ends;
  for (const EndId end : declared.ends) {
    const auto object = end == from ? source : end == to ? target : state_.anyOf(model_.ends[end].cls, context_.random);
    if (!object) return false;
    ends.push_back(*object);
  }
  if (!declared.linkClass) return insert(association, ends, std::nullopt, isKept);

  const ClassId cls = *declared.linkClass;
  if (context_.freedom == Freedom::Objects && state_.newObjectsOf(cls) < context_.census.most[cls] &&
      context_.random.chance(0.5))
    return insert(association, ends, createExactly(cls), isKept);
  // The link objects are counted, so this link is made of another.
  std::optional<LinkId> taken;
  for (const auto& [end, object] : {std::pair(from, source), std::pair(to, target)}) {
    const auto links = state_.linksAt(end, object);
    if (!taken && !links.empty() && (std::ssize(links) >= capacities_[end] || context_.random.chance(0.25)))
      taken = context_.random.pick(links).link;
  }
  if (!taken && !state_.rowsOf(cls).empty()) taken = state_.linkOf(context_.random.pick(state_.rowsOf(cls)));
  if (!taken) return false;
  const auto linkObject = state_.link(*taken).object;
  return erase(*taken) && insert(association, ends, linkObject, isKept);
}

bool Linker::repoint(LinkId link, EndId end, ObjectId object, bool isKept) {
  WorkingState::StoredLink stored = state_.link(link);
  stored.ends[model_.ends[end].position] = object;
  return context_.mayChange(stored.association) && erase(link) &&
         insert(stored.association, stored.ends, stored.object, isKept);
}

bool Linker::drop(LinkId link) {
  const WorkingState::StoredLink& stored = state_.link(link);
  if (context_.freedom < Freedom::Erasing) return false;
  if (stored.object) return destroy(*stored.object);
  return state_.linkCount(stored.association) >
             context_.demands.bounds().associations[stored.association].count.min.value &&
         erase(link);
}

ObjectId Linker::createExactly(ClassId cls) {
  const ObjectId object = state_.create(cls);
  for (const AttributeId attribute : model_.classes[cls].attributes) {
    if (context_.isDrawn[attribute])
      state_.set(object, attribute, context_.samplers.draw(state_, object, attribute, context_.random));
  }
  return object;
}

std::optional<ObjectId> Linker::create(ClassId cls) {
  if (context_.freedom < Freedom::Objects) return std::nullopt;
  std::vector<ClassId> roomy = model_.classes[cls].descendants;
  std::erase_if(roomy, [&](ClassId exact) {
    return !model_.classes[exact].hasObjects() || context_.demands.isFrozen(exact) ||
           state_.newObjectsOf(exact) >= context_.census.most[exact];
  });
  if (roomy.empty()) return std::nullopt;
  const ObjectId object = createExactly(context_.random.pick(roomy));
  const auto association = model_.classes[state_.classOf(object)].association;
  if (!association || !context_.isWired[*association]) return object;
  LinkEnds ends;
  for (const EndId end : model_.associations[*association].ends) {
    const auto partner = state_.anyOf(model_.ends[end].cls, context_.random);
    if (!partner) return std::nullopt;
    ends.push_back(*partner);
  }
  return add(*association, ends, object) ? std::optional(object) : std::nullopt;
}

bool Linker::destroy(ObjectId object) {
  const ClassId cls = state_.classOf(object);
  if (context_.freedom < Freedom::Objects || state_.attributesHoldObjects() || state_.isGiven(object) ||
      !state_.contains(object) || state_.newObjectsOf(cls) <= context_.census.least[cls])
    return false;
  if (const auto own = state_.linkOf(object); own && !erase(*own)) return false;
  for (const EndId end : model_.ends.ids()) {
    while (!state_.linksAt(end, object).empty()) {
      if (!drop(state_.linksAt(end, object).back().link)) return false;
    }
  }
  state_.destroy(object);
  return true;
}

}  // namespace specimen
