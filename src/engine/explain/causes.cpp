#include "engine/explain/causes.hpp"

#include <fmt/format.h>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "ground/space/domain.hpp"

namespace specimen {
namespace {

Cause bound(std::string key, std::string detail, Span span) {
  return {CauseKind::Bound, std::move(key), std::move(detail), span, !span};
}

std::string counted(std::int64_t count, std::string_view owner, std::string_view noun) {
  return fmt::format("{} {} {}{}", count, owner, noun, count == 1 ? "" : "s");
}

Cause countBound(const std::string& name, const CountBounds& count, bool isMin, std::string_view noun) {
  const auto& setting = isMin ? count.min : count.max;
  return bound(name + (isMin ? "_min" : "_max"),
               (isMin ? "at least " : "at most ") + counted(setting.value, name, noun), setting.span);
}

std::string listed(const std::vector<Value>& values) {
  constexpr std::size_t shown = 6;
  std::vector<std::string> texts;
  for (const Value& value : std::span(values).first(std::min(shown, values.size()))) texts.push_back(toString(value));
  if (values.size() > shown) texts.push_back(fmt::format("and {} more", values.size() - shown));
  return values.empty() ? "no value" : fmt::format("{}", fmt::join(texts, ", "));
}

std::int64_t widenedMax(const Demands& demands, ClassId cls, const Relaxation& relaxation) {
  return std::max(demands.bounds().classes[cls].count.max.value, demands.givenCount(cls)) +
         relaxation.extraObjects[cls];
}

Cause ruleOfModel(const Demands& demands, const Requirement& requirement) {
  const Model& model = demands.model();
  if (requirement.need == Need::Invariant) {
    const auto id = requirement.id<InvariantId>();
    if (const Invariant& invariant = model.invariants[id]; invariant.isImplied()) {
      return {CauseKind::Multiplicity, model.nameOf(id),
              fmt::format("each {} {}", model.classes[invariant.context].name, invariant.rule), invariant.span};
    }
    const bool negated = demands.bounds().invariants[id].value == InvariantUse::Negate;
    return {CauseKind::Invariant, model.nameOf(id), negated ? "negated by the bounds: it must not hold" : "",
            model.invariants[id].span};
  }
  const auto id = requirement.id<EndId>();
  const End& end = model.ends[id];
  std::vector<std::string> names;
  if (requirement.need == Need::Subsets) {
    for (const EndId superset : end.subsets) names.push_back(model.ends[superset].role);
    return {CauseKind::Multiplicity, model.nameOf(id), fmt::format("{} subsets {}", end.role, fmt::join(names, ", ")),
            end.span};
  }
  for (const EndId other : model.associations[end.association].ends) {
    if (other != id) names.push_back(model.classes[model.ends[other].cls].name);
  }
  return {CauseKind::Multiplicity, model.nameOf(id),
          fmt::format("each {} has {} {}", fmt::join(names, " with each "), toString(end.multiplicity), end.role),
          end.span};
}

Cause attributeBound(const Demands& demands, const Requirement& requirement) {
  const Attribute& attribute = demands.model().attributes[requirement.id<AttributeId>()];
  const AttributeBounds& bounds = demands.bounds().attributes[requirement.id<AttributeId>()];
  const std::string& owner = demands.model().classes[attribute.owner].name;
  const std::string key = owner + "_" + attribute.name;
  const auto& min = bounds.defined.min;
  const auto& max = bounds.defined.max;
  switch (requirement.need) {
    case Need::DefinedMin:
      return bound(
          key + "_min",
          fmt::format("{} is defined for {}", attribute.name,
                      min.value == unlimited ? "every " + owner : "at least " + counted(min.value, owner, "object")),
          min.span);
    case Need::DefinedMax:
      return bound(key + "_max",
                   fmt::format("{} is defined for at most {}", attribute.name, counted(max.value, owner, "object")),
                   max.span);
    case Need::SizeMin:
      return bound(key + "_minSize", "at least " + counted(bounds.size.min.value, attribute.name, "element"),
                   bounds.size.min.span);
    case Need::SizeMax:
      return bound(key + "_maxSize", "at most " + counted(bounds.size.max.value, attribute.name, "element"),
                   bounds.size.max.span);
    default:
      return bound(key, fmt::format("{} takes only {}", attribute.name, listed(bounds.domain->value)),
                   bounds.domain->span);
  }
}

Cause numberBound(const Bounds& bounds, const Requirement& requirement) {
  const bool isReal = requirement.subject == static_cast<std::uint32_t>(TypeKind::Real);
  const NumberBounds& numbers = isReal ? bounds.reals : bounds.integers;
  const std::string type = isReal ? "Real" : "Integer";
  const auto limit = [&](const char* suffix, const char* relation, const Setting<Number>& setting) {
    return bound(type + suffix,
                 fmt::format("stored {}s {} {}", type, relation, toString(Value(Numeric{setting.value, isReal}))),
                 setting.span);
  };
  if (requirement.need == Need::NumberMin) return limit("_min", "are at least", *numbers.range->min);
  if (requirement.need == Need::NumberMax) return limit("_max", "are at most", *numbers.range->max);
  if (requirement.need == Need::NumberStep) return limit("_step", "go in steps of", *numbers.range->step);
  return bound(type, fmt::format("stored {}s take only {}", type, listed(numbers.listed.value)), numbers.listed.span);
}

/// A fact of the given state or, if the state lacks it, the key of the bounds that names it.
Cause fact(const Demands& demands, const Requirement& requirement) {
  const Model& model = demands.model();
  const ObjectModel& given = demands.problem().given;
  const ObjectModel& facts = demands.facts();
  if (requirement.need == Need::GivenLink) {
    const auto association = requirement.id<AssociationId>();
    const Link& link = demands.givenLinks(association)[requirement.detail];
    const std::vector<std::string> ends = mapped(link.ends, [&](ObjectId end) { return facts[end].identity->name; });
    const std::string& name = model.associations[association].name;
    const std::string text = fmt::format("({}) in {}", fmt::join(ends, ", "), name);
    return given.findLink(association, link) != nullptr
               ? Cause{CauseKind::Fact, text, "this link is given", link.origin}
               : bound(name, text, link.origin);
  }
  const auto id = requirement.id<ObjectId>();
  const Identity& object = *facts[id].identity;
  if (requirement.need == Need::GivenObject) {
    const std::string& cls = model.classes[object.cls].name;
    const std::string text = fmt::format("the {} {} exists", cls, object.name);
    return given.contains(id) ? Cause{CauseKind::Fact, object.name, text, facts[id].origin}
                              : bound(cls, text, facts[id].origin);
  }
  const AttributeId attribute{requirement.detail};
  const std::string& name = model.attributes[attribute].name;
  const Field& field = facts.field(id, attribute);
  const std::string text = fmt::format("{}.{} = {}", object.name, name, toString(field.value));
  if (given.contains(id) && given.field(id, attribute).isSet)
    return {CauseKind::Fact, object.name + "." + name, text, field.origin};
  if (given.contains(id) && demands.isFrozen(object.cls) && field.value == model.attributes[attribute].unsetValue)
    return {CauseKind::Fact, object.name + "." + name, text + ", the default that a frozen object keeps", field.origin};
  return bound(object.name + "_" + name, text, field.origin);
}

}  // namespace

Cause causeOf(const Demands& demands, const Requirement& requirement) {
  const Model& model = demands.model();
  const Bounds& bounds = demands.bounds();
  const auto cls = requirement.id<ClassId>();
  const auto association = requirement.id<AssociationId>();
  const auto composition = [](const char* key, const char* detail, const Setting<bool>& setting) {
    return Cause{CauseKind::Composition, key, detail, setting.span, !setting.span};
  };
  switch (requirement.need) {
    case Need::Invariant:
    case Need::Multiplicity:
    case Need::Subsets:
      return ruleOfModel(demands, requirement);
    case Need::NoCycles:
      return composition("aggregationcyclefreeness", "no object is a part of itself", bounds.aggregationsAcyclic);
    case Need::NoSharing:
      return composition("forbiddensharing", "no part has two composites", bounds.sharingForbidden);
    case Need::NonEmpty:
      return bound("nonEmpty", "at least one object exists", {});
    case Need::ClassMin:
    case Need::ClassMax:
      return countBound(model.classes[cls].name, bounds.classes[cls].count, requirement.need == Need::ClassMin,
                        "object");
    case Need::TotalMax:
      return countBound(model.classes[cls].name, {.max = bounds.classes[cls].maxTotal}, false, "object");
    case Need::LinkMin:
    case Need::LinkMax:
      return countBound(model.associations[association].name, bounds.associations[association].count,
                        requirement.need == Need::LinkMin, "link");
    case Need::DefinedMin:
    case Need::DefinedMax:
    case Need::SizeMin:
    case Need::SizeMax:
    case Need::OwnDomain:
      return attributeBound(demands, requirement);
    case Need::NumberMin:
    case Need::NumberMax:
    case Need::NumberStep:
    case Need::NumberSet:
      return numberBound(bounds, requirement);
    case Need::Strings:
      return bound("String_max", "stored Strings take only " + listed(bounds.strings->value), bounds.strings->span);
    case Need::FrozenClass:
      return {CauseKind::Fact, "freeze " + model.classes[cls].name,
              "no new object of this class, and no value for an unset attribute"};
    case Need::FrozenLinks:
      return {CauseKind::Fact, "freeze " + model.associations[association].name,
              "no new or reordered link among frozen classes"};
    case Need::GivenObject:
    case Need::GivenValue:
    case Need::GivenLink:
      return fact(demands, requirement);
  }
  throw InternalError("unknown requirement");
}

std::string wideningOf(const Demands& demands, const Requirement& requirement, const Relaxation& relaxation) {
  if (requirement.need == Need::ClassMax)
    return fmt::format("at most {}", widenedMax(demands, requirement.id<ClassId>(), relaxation));
  if (requirement.need != Need::SizeMax) return "";
  const IsDropped isDropped = [&](const Requirement& asked) { return asked == requirement; };
  return fmt::format("at most {}",
                     domainOf(demands, requirement.id<AttributeId>(), isDropped).collections.front().maxSize);
}

std::string lineThatLifts(const Demands& demands, const Requirement& requirement, const Relaxation& relaxation) {
  if (demands.bounds().isDerived || requirement.need < Need::ClassMin || requirement.need > Need::ClassMax) return "";
  const Cause cause = causeOf(demands, requirement);
  if (!cause.isDefault) return "";
  const std::int64_t value = requirement.need == Need::ClassMax
                                 ? widenedMax(demands, requirement.id<ClassId>(), relaxation)
                             : requirement.need == Need::LinkMax ? unlimited
                                                                 : 0;
  return fmt::format("{} = {}", escapedKey(cause.name), value);
}

}  // namespace specimen
