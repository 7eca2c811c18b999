// The moves that end a pursuit: those on attributes and links.

#include <algorithm>
#include <array>

#include "base/budgets.hpp"
#include "engine/local/moves/mover.hpp"
#include "ground/space/domain.hpp"

namespace specimen {
namespace {

std::optional<ClassId> classOfObjects(const Model& model, const Type& type) {
  const Type& element = innermost(type);
  const bool isObject = element.is(TypeKind::Class) && model.classes[element.classId()].kind == ClassKind::Class;
  return isObject ? std::optional(element.classId()) : std::nullopt;
}

}  // namespace

bool Mover::pursueAttribute(const Expr& expr, AttributeId attribute, const Want& want) {
  const Expr& source = expr.operands[0];
  const Value owner = evaluate(source);
  if (owner.isUndefined()) return pursue(source, Want::defined());
  if (owner.asObject() == nullptr) return perturb(expr);
  const auto& derivation = model_.attributes[attribute].derivation;
  return either(
      context_.freedom >= Freedom::Links ? 0.5 : 1,
      [&] {
        return derivation ? pursueBody(*derivation, {owner}, want)
                          : changeAttribute(owner.asObject()->id, attribute, want);
      },
      [&] {
        const bool isTestable = !derivation && !want.is(Aim::Grow) && !want.is(Aim::Shrink);
        return context_.freedom >= Freedom::Links && redirect(source, [&](ObjectId other) {
                 return !isTestable || want.isMetBy(state_.value(other, attribute));
               });
      });
}

bool Mover::changeAttribute(ObjectId object, AttributeId attribute, const Want& want) {
  if (state_.isSettled(object, attribute) || !state_.contains(object)) return false;
  const Sampler& sampler = context_.samplers.of(state_.classOf(object), attribute);
  for (const RuleId id : context_.rules.definitionsOf(attribute)) {
    const Rule& rule = context_.rules[id];
    if (!context_.monitor.isActive(id) || !model_.isKindOf(state_.classOf(object), *rule.cls) ||
        context_.monitor.isWaived({id, object}))
      continue;
    Frame frame;
    slotIn(frame, rule.self) = state_.objectAt(object);
    const auto exempts = [&](const Expr& option) { return context_.gauge.evaluate(option, frame).isTrue(); };
    if (std::ranges::any_of(rule.unless, exempts)) continue;
    if (!rule.unless.empty() && random_.chance(0.2) && pursueBody(random_.pick(rule.unless), frame, Want::truth(true)))
      return true;
    const bool isNarrowed = want.is(Aim::Within) && !mayLeaveRanges_;
    return pursueBody(*rule.value, std::move(frame),
                      isNarrowed ? Want::within(intersection(want.range, sampler.range())) : want);
  }
  if (!context_.mayChange(attribute)) return false;
  const Cell cell{object.index, WorkingState::featureOf(attribute)};
  auto value = want.is(Aim::Within) ? numberFor(sampler, cell, want.range) : valueFor(sampler, object, attribute, want);
  if (!value || *value == state_.value(object, attribute)) return false;
  const bool mayBeNull = mayLeaveRanges_
                             ? context_.demands.bounds().attributes[attribute].defined.min.value != unlimited
                             : sampler.mayBeUndefined();
  const bool isObjects = classOfObjects(model_, model_.attributes[attribute].type).has_value();
  if (value->isNull()
          ? !mayBeNull
          : !(isObjects ? hasType(model_, *value, model_.attributes[attribute].type, false) : sampler.admits(*value)))
    return false;
  const auto isFixed = [&](const Tabu& tabu) { return tabu.kind == Tabu::Kind::Value && tabu.cell == cell; };
  if (std::ranges::any_of(context_.tabus, isFixed)) return false;
  // A string or a collection is often mended piece by piece.
  if (want.is(Aim::Be) && value->asString() == nullptr && value->asCollection() == nullptr)
    context_.tabus.push_back({Tabu::Kind::Value, cell});
  state_.set(object, attribute, std::move(*value));
  return true;
}

/// Each move of a chain narrows the range of a number, until one value meets all the rules that read it.
std::optional<Value> Mover::numberFor(const Sampler& sampler, Cell cell, const Interval& wanted) {
  Interval range = mayLeaveRanges_ && random_.chance(0.5) ? wanted : intersection(wanted, sampler.range());
  for (const Tabu& tabu : context_.tabus) {
    if (tabu.kind == Tabu::Kind::Range && tabu.cell == cell) range = intersection(std::move(range), tabu.range);
  }
  // Few quantities may be negative, even where the model does not say so.
  const Numeric* present = state_.value({cell.holder}, {cell.feature.index}).asNumeric();
  if (present != nullptr && present->number.sign() >= 0 && !mayLeaveRanges_ && !sampler.range().lower &&
      (context_.reach < 2 || random_.chance(0.75)))
    range = intersection(std::move(range), {{{0}}, {}});
  if (range.isEmpty()) return std::nullopt;
  context_.tabus.push_back({Tabu::Kind::Range, cell, {}, wanted});
  return sampler.drawWithin(range, random_, context_.valueReach());
}

std::optional<Value> Mover::valueFor(const Sampler& sampler, ObjectId object, AttributeId attribute, const Want& want) {
  if (want.is(Aim::Be)) return want.value;
  const Value& current = state_.value(object, attribute);
  const Type& type = model_.attributes[attribute].type;
  const auto fresh = [&] { return context_.samplers.draw(state_, object, attribute, random_); };
  if (want.is(Aim::Avoid)) {
    if (current.asString() != nullptr && (mayLeaveRanges_ || context_.reach > 1) && random_.chance(0.5))
      return Value::string(mutated(*current.asString()));
    if (mayLeaveRanges_ && random_.chance(0.5)) {
      // The sampler keeps to the very rule that is to be broken.
      if (const Numeric* number = current.asNumeric())
        return Value(Numeric{number->number + random_.pick(std::array{-2, -1, 1, 2}), number->isReal});
      if (const std::vector<Value> literals = literalValues(model_, type); !literals.empty())
        return random_.pick(literals);
    }
    for (int left = 4; left > 0; --left) {
      Value other = current.isNull() || classOfObjects(model_, type)
                        ? fresh()
                        : sampler.drawOther(current, random_, context_.valueReach());
      if (want.isMetBy(other)) return other;
    }
    return std::nullopt;
  }
  if (!type.is(TypeKind::Collection)) return std::nullopt;
  std::vector<Value> elements(elementsOf(current).begin(), elementsOf(current).end());
  if (want.is(Aim::Hold)) elements.push_back(want.value);
  if (want.is(Aim::Lack)) std::erase(elements, want.value);
  if (want.is(Aim::Shrink) && !elements.empty())
    elements.erase(elements.begin() + static_cast<std::ptrdiff_t>(random_.below(elements.size())));
  if (want.is(Aim::Grow)) {
    const Value more = fresh();
    if (!elementsOf(more).empty()) elements.push_back(random_.pick(elementsOf(more)));
  }
  return Value::collection(type.collection == CollectionKind::Collection ? CollectionKind::Bag : type.collection,
                           std::move(elements));
}

const std::vector<Route>& Mover::routesFor(const node::Navigate& way, ObjectId source) {
  const auto [entry, isNew] = routes_.try_emplace({way.from, way.to, state_.classOf(source)});
  if (isNew) entry->second = routesOf(model_, way.from, way.to, state_.classOf(source));
  return entry->second;
}

std::optional<std::pair<Route, ObjectId>> Mover::storedRouteOf(const Expr& expr) {
  const auto* way = expr.as<node::Navigate>();
  const Value source = way != nullptr ? evaluate(expr.operands[0]) : Value();
  if (source.asObject() == nullptr) return std::nullopt;
  const std::vector<Route>& routes = routesFor(*way, source.asObject()->id);
  if (routes.empty()) return std::nullopt;
  const Route& route = random_.pick(routes);
  if (!context_.isWired[model_.ends[route.to].association]) return std::nullopt;
  return std::pair(route, source.asObject()->id);
}

bool Mover::pursueNavigation(const Expr& expr, const node::Navigate& way, const Want& want) {
  const Expr& start = expr.operands[0];
  const Value owner = evaluate(start);
  if (owner.isUndefined()) return pursue(start, Want::defined());
  if (owner.asObject() == nullptr) return false;
  const ObjectId source = owner.asObject()->id;
  const auto changeOwn = [&] {
    const std::vector<Route>& routes = routesFor(way, source);
    return anyOf(routes.size(), [&](std::size_t i) {
      const End& to = model_.ends[routes[i].to];
      if (context_.isWired[to.association]) return changeLinks(routes[i], source, want);
      const bool isBinary = model_.associations[to.association].ends.size() == 2;
      return to.derivation && isBinary ? pursueBody(*to.derivation, {owner}, want) : perturb(expr);
    });
  };
  const auto changeStart = [&] {
    if (const auto* variable = start.as<node::Variable>()) {
      if (variable->slot >= scope_.origins.size() || scope_.origins[variable->slot].expr == nullptr) return false;
    }
    const Identity* wanted = want.is(Aim::Be) || want.is(Aim::Hold) ? want.value.asObject() : nullptr;
    if (wanted == nullptr) {
      return redirect(start, [&](ObjectId other) {
        const auto degree = [&](ObjectId object) { return state_.linksAt(way.from, object).size(); };
        if (want.is(Aim::Grow) || want.isDefinedness()) return degree(other) > degree(source);
        if (want.is(Aim::Shrink) || want.is(Aim::Be)) return degree(other) < degree(source);
        return want.value.asObject() == nullptr ||
               !state_.linkBetween(way.from, other, way.to, want.value.asObject()->id);
      });
    }
    // Those that lead to the wanted object are its own partners, the other way round.
    const auto back = state_.linksAt(way.to, wanted->id);
    if (back.empty()) return false;
    const auto stored = storedRouteOf(start);
    const auto pickOne = [&] { return state_.link(random_.pick(back).link).ends[model_.ends[way.from].position]; };
    ObjectId chosen = pickOne();
    for (int left = stored && back.size() > 1 ? 3 : 0; left > 0; --left) {
      const int drawback = matchmaker_.drawbackOf(stored->first, stored->second, chosen);
      if (drawback == 0) break;
      if (const ObjectId other = pickOne(); matchmaker_.drawbackOf(stored->first, stored->second, other) < drawback)
        chosen = other;
    }
    return pursue(start, Want::be(state_.objectAt(chosen)));
  };
  return either(0.5, changeOwn, changeStart);
}

bool Mover::changeLinks(const Route& route, ObjectId source, const Want& want) {
  if (!context_.mayChange(model_.ends[route.to].association)) return false;
  const auto links = state_.linksAt(route.from, source);
  if (const Identity* object = want.value.asObject()) {
    if (want.is(Aim::Be) || want.is(Aim::Hold)) return linker_.connect(route.from, source, route.to, object->id, true);
    const auto link = state_.linkBetween(route.from, source, route.to, object->id);
    return link && removePartner(route, source, *link, true);
  }
  if (want.is(Aim::Grow) || want.isDefinedness()) return addPartner(route, source);
  const bool wantsFewer = want.is(Aim::Shrink) || (want.is(Aim::Be) && want.value.isNull());
  return wantsFewer && !links.empty() && removePartner(route, source, random_.pick(links).link, false);
}

bool Mover::addPartner(const Route& route, ObjectId source) {
  const auto connect = [&](std::optional<ObjectId> target) {
    return target && linker_.connect(route.from, source, route.to, *target, false);
  };
  const ClassId cls = model_.ends[route.to].cls;
  return either(
      context_.freedom == Freedom::Objects ? 0.3 : 1,
      [&] { return connect(matchmaker_.partnerFor(route, source, cls)); },
      [&] { return connect(linker_.create(cls)); });
}

/// With `mayReplace`, the source may get another partner instead.
bool Mover::removePartner(const Route& route, ObjectId source, LinkId link, bool mayReplace) {
  const ObjectId partner = state_.link(link).ends[model_.ends[route.to].position];
  const auto isNeeded = [&](EndId end, ObjectId object) {
    return std::ssize(state_.linksAt(end, object)) <= linker_.needAt(end);
  };
  const bool sourceNeedsIt = isNeeded(route.from, source);
  const bool partnerNeedsIt = isNeeded(route.to, partner);
  if (!sourceNeedsIt && !partnerNeedsIt && random_.chance(0.7) && attempt([&] { return linker_.drop(link); }))
    return true;
  if (context_.freedom == Freedom::Objects && random_.chance(0.3) && attempt([&] { return linker_.destroy(partner); }))
    return true;
  const auto repoint = [&](const Route& way, ObjectId kept) {
    const ClassId cls = model_.ends[way.to].cls;
    auto other = random_.chance(0.3) ? linker_.create(cls) : std::nullopt;
    if (!other) other = matchmaker_.partnerFor(way, kept, cls);
    return other && linker_.repoint(link, way.to, *other, false);
  };
  double staysAtSource = 0.5;
  if (sourceNeedsIt != partnerNeedsIt) {
    staysAtSource = sourceNeedsIt ? 0.9 : 0.1;
  } else if ((linker_.capacityAt(route.from) == 1) != (linker_.capacityAt(route.to) == 1)) {
    staysAtSource = linker_.capacityAt(route.from) == 1 ? 0.9 : 0.1;
  }
  return either(
             staysAtSource, [&] { return mayReplace && repoint(route, source); },
             [&] { return repoint({route.to, route.from}, partner); }) ||
         linker_.drop(link);
}

bool Mover::pursueLinkEnd(const Expr& expr, EndId end, const Want& want) {
  const Value owner = evaluate(expr.operands[0]);
  if (owner.asObject() == nullptr) return pursue(expr.operands[0], Want::defined());
  const auto link = state_.linkOf(owner.asObject()->id);
  if (!link) return false;
  const std::vector<EndId>& ends = model_.associations[state_.link(*link).association].ends;
  const EndId own = ends[model_.ends[end].position];
  if (want.is(Aim::Be))
    return want.value.asObject() != nullptr && linker_.repoint(*link, own, want.value.asObject()->id, true);
  const std::size_t fixed = own == ends[0] ? 1 : 0;
  const auto other = matchmaker_.partnerFor({ends[fixed], own}, state_.link(*link).ends[fixed], model_.ends[own].cls);
  return other && linker_.repoint(*link, own, *other, false);
}

bool Mover::pursueLinkObjects(const Expr& expr, EndId from, const Want& want) {
  const Value owner = evaluate(expr.operands[0]);
  if (owner.asObject() == nullptr) return pursue(expr.operands[0], Want::defined());
  const ObjectId source = owner.asObject()->id;
  const std::vector<EndId>& ends = model_.associations[model_.ends[from].association].ends;
  const Route route{from, ends[ends[0] == from ? 1 : 0]};
  if (want.value.asObject() == nullptr) return changeLinks(route, source, want);
  const auto link = state_.linkOf(want.value.asObject()->id);
  if (!link || state_.link(*link).association != model_.ends[from].association) return false;
  if (want.is(Aim::Be) || want.is(Aim::Hold)) return linker_.repoint(*link, from, source, true);
  return removePartner(route, source, *link, false);
}

bool Mover::redirect(const Expr& expr, const Test& fits) {
  if (const auto* variable = expr.as<node::Variable>()) {
    const Origin origin = variable->slot < scope_.origins.size() ? scope_.origins[variable->slot] : Origin();
    if (origin.expr == nullptr || origin.isElement) return false;
  }
  const auto cls = classOfObjects(model_, expr.type);
  const auto other = cls ? candidateFor(expr, *cls, fits) : std::nullopt;
  return other && pursue(expr, Want::be(state_.objectAt(*other)));
}

std::optional<ObjectId> Mover::candidateFor(const Expr& expr, ClassId cls, const Test& fits) {
  if (context_.freedom == Freedom::Objects && random_.chance(0.5)) {
    std::optional<ObjectId> made;
    if (attempt([&] { return (made = linker_.create(cls)).has_value(); })) return made;
  }
  if (const auto stored = storedRouteOf(expr)) {
    const auto& [route, source] = *stored;
    if (!context_.mayChange(model_.ends[route.to].association)) return std::nullopt;
    return matchmaker_.partnerFor(route, source, cls, fits);
  }
  if (const auto* way = expr.as<node::LinkEnd>()) {
    const Value owner = evaluate(expr.operands[0]);
    const auto link = owner.asObject() != nullptr ? state_.linkOf(owner.asObject()->id) : std::nullopt;
    const std::vector<EndId>& ends = model_.associations[model_.ends[way->end].association].ends;
    const std::size_t fixed = way->end == ends[0] ? 1 : 0;
    if (link) return matchmaker_.partnerFor({ends[fixed], way->end}, state_.link(*link).ends[fixed], cls, fits);
  }
  for (int left = budgets::drawsPerPartner; left > 0; --left) {
    auto object = random_.chance(0.2) ? matchmaker_.troubled(cls) : std::nullopt;
    if (!object) object = state_.anyOf(cls, random_);
    if (object && (!fits || fits(*object))) return object;
  }
  return std::nullopt;
}

}  // namespace specimen
