#include "ground/space/requirement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"

namespace specimen {
namespace {

bool mayHold(const Model& model, const Type& type, TypeKind kind) {
  if (type.is(TypeKind::Class)) return model.classes[type.classId()].kind == ClassKind::DataType;
  return type.is(kind) || type.is(TypeKind::Any) ||
         (type.is(TypeKind::UnlimitedNatural) && kind == TypeKind::Integer) ||
         std::ranges::any_of(type.parts, [&](const Type& part) { return mayHold(model, part, kind); });
}

/// If not, the bounds of that type have no effect, and even a conflict that is not minimal should not blame them.
bool mayStore(const Model& model, TypeKind kind) {
  const auto holds = [&](const auto& place) { return mayHold(model, place.type, kind); };
  return std::ranges::any_of(model.attributes, holds) ||
         std::ranges::any_of(model.ends, [&](const End& end) { return std::ranges::any_of(end.qualifiers, holds); });
}

void listNumberBounds(const NumberBounds& numbers, TypeKind type, std::vector<Requirement>& all) {
  if (!numbers.range) {
    all.push_back(numberRequirement(Need::NumberSet, type));
    return;
  }
  if (numbers.range->min) all.push_back(numberRequirement(Need::NumberMin, type));
  if (numbers.range->max) all.push_back(numberRequirement(Need::NumberMax, type));
  if (numbers.range->step) all.push_back(numberRequirement(Need::NumberStep, type));
}

void listAttributeBounds(const Attribute& attribute, const AttributeBounds& bounds, AttributeId id,
                         std::vector<Requirement>& all) {
  if (bounds.domain && !bounds.domainIsGuess) all.push_back({Need::OwnDomain, id.index});
  if (bounds.defined.min.value != 0) all.push_back({Need::DefinedMin, id.index});
  if (bounds.defined.max.value != unlimited) all.push_back({Need::DefinedMax, id.index});
  if (!attribute.type.is(TypeKind::Collection)) return;
  if (bounds.size.min.value > 0) all.push_back({Need::SizeMin, id.index});
  if (!bounds.size.maxIsGuess) all.push_back({Need::SizeMax, id.index});
}

bool allowsAnyCount(const Multiplicity& multiplicity) {
  return std::ranges::any_of(multiplicity.ranges, [](const auto& range) { return range.lower == 0 && !range.upper; });
}

}  // namespace

Demands::Demands(const Problem& problem)
    : problem_(&problem),
      facts_(problem.given),
      givenLinks_(model().associations.size()),
      givenCounts_(model().classes.size()),
      frozen_(model().classes.size()) {
  for (const ClassId cls : problem.frozen) {
    for (const ClassId descendant : model().classes[cls].descendants) frozen_[descendant] = true;
  }
  addNamedFacts();
  if (model().metamodel) freezeDefaults();
  for (const AssociationId association : model().associations.ids()) {
    for (const Link* link : facts_.links(association)) givenLinks_[association].push_back(*link);
  }
  for (const ObjectId object : facts_.objects()) ++givenCounts_[facts_[object].identity->cls];
  listRequirements();
}

void Demands::addNamedFacts() {
  for (const ClassId cls : model().classes.ids()) {
    const auto& names = bounds().classes[cls].names;
    for (const std::string& name : names.value) {
      const ObjectRef given = facts_.find(name);
      if (!given) facts_.create(cls, name, names.span);
      if (given && given->cls != cls) {
        throw InputError(names.span, fmt::format("'{}' is a {} here, but a {} in the given state", name,
                                                 model().classes[cls].name, model().classes[given->cls].name));
      }
    }
  }
  for (const FixedValue& fixed : bounds().fixedValues) {
    const ObjectId object = facts_.find(fixed.object)->id;
    if (!facts_.field(object, fixed.attribute).isSet) facts_.set(object, fixed.attribute, fixed.value, fixed.span);
  }
  for (const AssociationId association : model().associations.ids()) {
    for (const RequiredLink& required : bounds().associations[association].links) {
      Link link{.origin = required.span};
      for (const std::string& name : required.ends) link.ends.push_back(facts_.find(name)->id);
      if (!required.object.empty()) link.object = facts_.find(required.object)->id;
      if (facts_.findLink(association, link) == nullptr) facts_.insert(association, std::move(link));
    }
  }
}

/// A frozen object keeps what its unset attributes read as.
void Demands::freezeDefaults() {
  for (const ObjectId id : facts_.objects()) {
    const Object& object = facts_[id];
    if (!frozen_[object.identity->cls]) continue;
    for (const AttributeId attribute : model().classes[object.identity->cls].attributes) {
      const Field& field = facts_.field(id, attribute);
      if (!field.isSet && !field.value.isNull()) facts_.set(id, attribute, field.value, object.origin);
    }
  }
}

void Demands::listRequirements() {
  for (const InvariantId id : model().invariants.ids()) {
    if (bounds().invariants[id].value != InvariantUse::Inactive) all_.push_back({Need::Invariant, id.index});
  }
  for (const EndId id : model().ends.ids()) {
    if (std::ranges::count(problem_->waivedEnds, id) > 0) continue;
    if (!allowsAnyCount(model().ends[id].multiplicity)) all_.push_back({Need::Multiplicity, id.index});
    if (!model().ends[id].subsets.empty()) all_.push_back({Need::Subsets, id.index});
  }
  if (bounds().aggregationsAcyclic.value) all_.push_back({Need::NoCycles});
  if (bounds().sharingForbidden.value) all_.push_back({Need::NoSharing});
  if (bounds().isDerived && problem_->frozen.empty()) all_.push_back({Need::NonEmpty});
  for (const ClassId id : model().classes.ids()) {
    if (bounds().classes[id].maxTotal.value != unlimited) all_.push_back({Need::TotalMax, id.index});
    if (!model().classes[id].hasObjects()) continue;
    if (bounds().classes[id].count.min.value > 0) all_.push_back({Need::ClassMin, id.index});
    if (const CountBounds& count = bounds().classes[id].count; count.max.value != unlimited && !count.maxIsGuess)
      all_.push_back({Need::ClassMax, id.index});
    if (frozen_[id]) all_.push_back({Need::FrozenClass, id.index});
  }
  for (const AssociationId id : model().associations.ids()) {
    if (bounds().associations[id].count.min.value > 0) all_.push_back({Need::LinkMin, id.index});
    if (bounds().associations[id].count.max.value != unlimited) all_.push_back({Need::LinkMax, id.index});
    const auto touchesFrozen = [&](EndId end) {
      return std::ranges::any_of(model().classes[model().ends[end].cls].descendants,
                                 [&](ClassId cls) { return isFrozen(cls); });
    };
    if (!model().isComputed(id) && std::ranges::all_of(model().associations[id].ends, touchesFrozen)) {
      all_.push_back({Need::FrozenLinks, id.index});
    }
    for (std::uint32_t i = 0; i < givenLinks_[id].size(); ++i) all_.push_back({Need::GivenLink, id.index, i});
  }
  for (const AttributeId id : storedAttributes())
    listAttributeBounds(model().attributes[id], bounds().attributes[id], id, all_);
  if (mayStore(model(), TypeKind::Integer)) listNumberBounds(bounds().integers, TypeKind::Integer, all_);
  if (mayStore(model(), TypeKind::Real)) listNumberBounds(bounds().reals, TypeKind::Real, all_);
  if (bounds().strings && mayStore(model(), TypeKind::String)) all_.push_back({Need::Strings});
  for (const ObjectId object : facts_.objects()) {
    all_.push_back({Need::GivenObject, object.index});
    for (const AttributeId attribute : model().classes[facts_[object].identity->cls].attributes) {
      if (facts_.field(object, attribute).isSet) all_.push_back({Need::GivenValue, object.index, attribute.index});
    }
  }
  std::ranges::sort(all_);
}

std::vector<AttributeId> Demands::storedAttributes() const {
  return filtered(model().attributes.ids(), [&](AttributeId id) {
    const Attribute& attribute = model().attributes[id];
    return !attribute.derivation && model().classes[attribute.owner].kind == ClassKind::Class;
  });
}

bool Demands::isSettled(const Identity& object, AttributeId attribute) const {
  return facts_.contains(object.id) && (frozen_[object.cls] || facts_.field(object.id, attribute).isSet);
}

}  // namespace specimen
