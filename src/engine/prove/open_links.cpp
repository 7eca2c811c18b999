// The open model's links.
#include <algorithm>

#include "engine/prove/open_model.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/theory_values.hpp"
#include "model/navigation.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {

bool OpenModel::hasPlainLinks(AssociationId association) const {
  return isUnqualifiedBinary(model_, association) && !model_.isComputed(association) &&
         contributorsOf(model_, association).size() == 1 && !mayRepeatLinks(model_, association);
}

bool OpenModel::hasOnePartner(EndId to) const {
  return model_.ends[to].multiplicity.upper() == 1 && keeps({Need::Multiplicity, to.index}) &&
         hasPlainLinks(model_.ends[to].association);
}

Lit OpenModel::linked(EndId from, const Member& source, EndId to, const Member& target) {
  if (model_.ends[to].position < model_.ends[from].position) return linked(to, target, from, source);
  if (const auto known = links_.find({from, source.id, to, target.id}); known != links_.end()) return known->second;
  const AssociationId association = model_.ends[from].association;
  const bool isGeneric = source.isProbe || target.isProbe;
  // Once the partner of an object has been named, a later object can only be one of several.
  const auto mayHaveMore = [&](EndId end, const Member& object) {
    return partners_.contains({end, object.id}) ? hasSeveral_[{end, object.id}] : always;
  };
  const Lit isPossible = isGeneric ? always : circuit_.both(mayHaveMore(to, source), mayHaveMore(from, target));
  const Lit link = isGeneric || model_.associations[association].ends.size() > 2 ? circuit_.input()
                   : isPossible == never                                         ? never
                                                                                 : newLink(association, source, target);
  world_.require(circuit_.implies(link, isPossible));
  return links_[{from, source.id, to, target.id}] = link;
}

Lit OpenModel::newLink(AssociationId association, const Member& first, const Member& second) {
  const Association& declared = model_.associations[association];
  if (!admits(model_, declared.ends[0], {first.pool}) || !admits(model_, declared.ends[1], {second.pool})) return never;
  if (keeps({Need::FrozenLinks, association.index}) && demands_.isFrozen({first.pool}) &&
      demands_.isFrozen({second.pool})) {
    if (!givenAs_.contains(first.id) || !givenAs_.contains(second.id)) return never;
    const auto isGiven = [&](const Link* link) { return link->ends[1] == givenAs_[second.id]; };
    if (std::ranges::none_of(demands_.facts().linksAt(declared.ends[0], givenAs_[first.id]), isGiven)) return never;
  }
  const Lit isLinked = circuit_.input();
  world_.require(circuit_.implies(isLinked, circuit_.both(first.exists, second.exists)));
  constrainLink(association, first, second, isLinked);
  if (!declared.linkClass) return isLinked;
  world_.onDemand(isLinked, [this, &declared, &first, &second] {
    return instances(*declared.linkClass).some([=, this, &declared](const Sym& object) {
      const Lit hasFirst = equal(linkEnd(objectOf(object), declared.ends[0]), first.value);
      return circuit_.both(hasFirst, equal(linkEnd(objectOf(object), declared.ends[1]), second.value));
    });
  });
  return isLinked;
}

void OpenModel::constrainLink(AssociationId association, const Member& first, const Member& second, Lit link) {
  const Association& declared = model_.associations[association];
  for (const auto& [to, source] : {std::pair{declared.ends[1], &first}, std::pair{declared.ends[0], &second}}) {
    if (!hasOnePartner(to)) continue;
    Lit& hasPartner = hasPartner_[{to, source->id}];
    world_.require(!circuit_.both(hasPartner, link));
    hasPartner = circuit_.either(hasPartner, link);
  }
  if (!isPartWhole(model_, association)) return;
  if (keeps({Need::NoCycles})) {
    const TermId ofWhole = rankOf(first);
    world_.require(circuit_.implies(link, relateTerms(circuit_, Op::Less, ofWhole, rankOf(second))));
  }
  if (declared.kind != AssociationKind::Composition || !keeps({Need::NoSharing})) return;
  for (auto [other, past] = composites_.equal_range(second.id); other != past; ++other) {
    if (!mayShareParts(model_, association, other->second.first))
      world_.require(!circuit_.both(link, other->second.second));
  }
  composites_.emplace(second.id, std::pair{association, link});
}

TermId OpenModel::rankOf(const Member& object) {
  const auto [entry, isNew] = ranks_.try_emplace(object.id);
  if (isNew) entry->second = circuit_.variable(Value::real(0));
  return entry->second;
}

Sym OpenModel::onlyPartner(EndId from, EndId to, const Member& source, std::function<Lit()> hasSeveral) {
  if (const auto known = partners_.find({to, source.id}); known != partners_.end()) return known->second;
  const bool isRequired = hasOnePartner(to) && model_.ends[to].multiplicity.lower() > 0;
  const Lit several = hasSeveral_[{to, source.id}] = hasOnePartner(to) || source.isProbe ? never : circuit_.input();
  if (several != never) world_.onDemand(several, std::move(hasSeveral));
  std::vector<Guarded<Sym>> candidates;
  Lit hasEarlier = never;
  for (const ClassId cls : model_.classes[model_.ends[to].cls].descendants) {
    if (!model_.classes[cls].hasObjects() || source.isProbe) continue;
    world_.addWitness(cls.index);
    circuit_.spend(world_.membersOf(cls.index).size());
    for (const Member* target : world_.membersOf(cls.index)) {
      const Lit link = linked(from, source, to, *target);
      if (link != never) candidates.push_back({circuit_.both(link, !several), target->value});
      if (several == never) continue;
      world_.require(circuit_.implies(circuit_.both(hasEarlier, link), several));
      hasEarlier = circuit_.either(hasEarlier, link);
    }
  }
  Sym partner = source.isProbe ? anyObject(model_.ends[to].cls, true) : mergeOrNull(circuit_, candidates);
  if (isRequired) {
    world_.require(circuit_.implies(source.exists, !isNull(partner)));
    // Without the case of null, what follows is smaller. Any partner will do for an object that does not exist.
    std::vector<Guarded<Sym>> objects;
    for (const Case& each : partner.cases()) {
      if (!each.isNull()) objects.push_back({each.guard, symOf(each)});
    }
    if (!objects.empty()) partner = mergeOr(circuit_, {objects.begin(), objects.end() - 1}, objects.back().value);
  }
  return partners_[{to, source.id}] = partner;
}

Sym OpenModel::linkEnd(const Member& linkObject, EndId end) {
  if (const auto known = linkEnds_.find({end, linkObject.id}); known != linkEnds_.end()) return known->second;
  const std::vector<EndId>& ends = model_.associations[*model_.classes[{linkObject.pool}].association].ends;
  const EndId own = ends[model_.ends[end].position];
  if (own != end) return linkEnd(linkObject, own);
  for (const EndId each : ends) {
    const Sym& object = linkEnds_[{each, linkObject.id}] = anyObject(model_.ends[each].cls, linkObject.isProbe);
    world_.require(circuit_.implies(linkObject.exists, !isNull(object)));
  }
  if (ends.size() != 2 || linkObject.isProbe) return linkEnds_[{end, linkObject.id}];
  const Sym first = linkEnds_[{ends[0], linkObject.id}];
  const Sym second = linkEnds_[{ends[1], linkObject.id}];
  for (const Case& one : first.cases()) {
    for (const Case& other : second.cases()) {
      if (one.isNull() || other.isNull()) continue;
      const Lit link = linked(ends[0], *objectIn(one), ends[1], *objectIn(other));
      world_.require(circuit_.implies(circuit_.all({linkObject.exists, one.guard, other.guard}), link));
    }
  }
  for (const Member* rival :
       hasPlainLinks(model_.ends[end].association) ? world_.membersOf(linkObject.pool) : std::vector<const Member*>()) {
    if (rival == &linkObject || !linkEnds_.contains({end, rival->id})) continue;
    world_.require(!circuit_.all({linkObject.exists, rival->exists, equal(first, linkEnds_[{ends[0], rival->id}]),
                                  equal(second, linkEnds_[{ends[1], rival->id}])}));
  }
  return linkEnds_[{end, linkObject.id}];
}

}  // namespace specimen
