// The unfolder's rules for associations and for `closure`.

#include "base/vectors.hpp"
#include "engine/prove/unfolder.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/merge.hpp"
#include "normal/trees.hpp"

namespace specimen {

Lit Unfolder::follows(Route route, const Member& source, const Member& target, const Frame& caller) {
  const End& to = model_.ends[route.to];
  if (!model_.isKindOf({target.pool}, to.cls)) return never;
  const std::optional<EndId> derived = derivedEndOf(model_, to.association);
  if (!derived) return objects_.linked(route.from, source, route.to, target);
  const bool isForward = *derived == route.to;
  const Operand found = call(*model_.ends[*derived].derivation, {{(isForward ? source : target).value}}, caller);
  const Sym& sought = (isForward ? target : source).value;
  if (!model_.ends[*derived].derivation->type.is(TypeKind::Collection)) return objects_.equal(found.value, sought);
  const Lit hasValue = isDefined(found);
  return circuit_.both(hasValue, includes(elementsOf(found), sought));
}

Elements Unfolder::partners(EndId from, EndId to, const Member& object, const Frame& caller) {
  const std::vector<Route> routes = routesOf(model_, from, to, {object.pool});
  for (const Route route : routes) {
    const AssociationId association = model_.ends[route.to].association;
    const std::optional<EndId> derived = derivedEndOf(model_, association);
    const Type* type = derived ? &model_.ends[*derived].derivation->type : nullptr;
    if (derived && (model_.associations[association].ends.size() > 2 ||
                    !isObjectType(model_, type->is(TypeKind::Collection) ? type->element() : *type)))
      throw Inexpressible();
  }
  return objects_.instances(model_.ends[to].cls, [this, routes, &object, active = caller.active](const Member& target) {
    return circuit_.any(
        mapped(routes, [&](Route route) { return follows(route, object, target, {.active = active}); }));
  });
}

Operand Unfolder::navigate(const Expr& expr, EndId from, std::optional<EndId> to, const Frame& frame) {
  if (expr.operands.size() > 1) throw Inexpressible();
  const AssociationId association = model_.ends[from].association;
  const bool isPlain = objects_.hasPlainLinks(association);
  const bool isMany = expr.type.is(TypeKind::Collection);
  const auto reached = [=, this](const Member& object) {
    if (to) return partners(from, *to, object, frame);
    if (!isPlain) throw Inexpressible();
    return objects_.instances(*model_.associations[association].linkClass, [this, from, &object](const Member& link) {
      return objects_.equal(objects_.linkEnd(link, from), object.value);
    });
  };
  const Sym receiver = value(expr.operands[0], frame).value;
  if (isMany) {
    return forEachObject(receiver, [&](const Member& object) {
      Elements elements = reached(object);
      if (!isPlain && !isUnique(expr.type.collection)) elements.sum = {};
      return Operand::of(std::move(elements));
    });
  }
  return forEachObject(receiver, [&](const Member& object) {
    if (to && isPlain) {
      return Operand{objects_.onlyPartner(
          from, *to, object, [=, this, &object] { return hasTwo(partners(from, *to, object), anyElement); })};
    }
    // As `self.role`, so that it is the same value wherever the object comes from.
    const auto [step, isNew] = steps_.try_emplace({from, to});
    if (isNew) step->second = makeExpr(expr.node, expr.type, {}, {variableOf(0, Type::of(model_.ends[from].cls))});
    return unknown(step->second, {{{object.value}}}, [this, all = reached(object)](const Operand& one) {
      const Lit hasAny = all.some(anyElement);
      const Lit hasOne = circuit_.both(hasAny, !hasTwo(all, anyElement));
      return circuit_.choose(hasOne, includes(all, one.value), isNull(one.value));
    });
  });
}

Lit Unfolder::reaches(Relation& relation, const Member& from, const Member& to) {
  const auto [entry, isNew] = relation.reaches.try_emplace({from.id, to.id});
  if (!isNew) return entry->second;
  const Lit isReached = entry->second = circuit_.input();
  if (from.isProbe || to.isProbe) return isReached;
  const auto steps = [this, &relation](const Member& one, const Member& other) {
    return includes(relation.step(one.value), other.value);
  };
  const auto through = [this, &relation](const std::function<Lit(const Member&)>& joins) {
    return objects_.instances(relation.cls, joins).some(anyElement);
  };
  world_.onDemand(isReached, [=, this, &relation, &from, &to] {
    assumeEnds(relation);
    const Lit isDirect = steps(from, to);
    const Lit hasFirstStep = through([=, this, &relation, &from, &to](const Member& via) {
      const Lit starts = steps(from, via);
      return circuit_.both(starts, reaches(relation, via, to));
    });
    const Lit hasLastStep = through([=, this, &relation, &from, &to](const Member& via) {
      const Lit ends = steps(via, to);
      return circuit_.both(ends, reaches(relation, from, via));
    });
    return circuit_.either(isDirect, circuit_.both(hasFirstStep, hasLastStep));
  });
  world_.onDemand(!isReached, [=, this, &relation, &from, &to] {
    assumeEnds(relation);
    const Lit isDirect = steps(from, to);
    return !circuit_.either(isDirect, through([=, this, &relation, &from, &to](const Member& via) {
                              const Lit starts = reaches(relation, from, via);
                              return circuit_.both(starts, reaches(relation, via, to));
                            }));
  });
  return isReached;
}

/// A finite graph has a node from which all steps lead back to it, and one to which all steps come from itself.
void Unfolder::assumeEnds(Relation& relation) {
  if (std::exchange(relation.hasEnds, true)) return;
  const Elements all = objects_.instances(relation.cls);
  for (const bool isSink : {true, false}) {
    const Lit hasEnd = all.some([=, this, &relation](const Sym& end) {
      return !all.some([=, this, &relation](const Sym& other) {
        const Sym& first = isSink ? end : other;
        const Sym& second = isSink ? other : end;
        const Lit steps = includes(relation.step(first), second);
        return circuit_.both(steps, !reaches(relation, objects_.objectOf(second), objects_.objectOf(first)));
      });
    });
    world_.assume(circuit_.implies(all.some(anyElement), hasEnd));
  }
}

Operand Unfolder::closure(const Expr& expr, const Binding& variable, const Elements& source, const Frame& frame) {
  const Expr& body = expr.operands[1];
  if (!isObjectType(model_, variable.type) || !(expr.type.element() == variable.type)) throw Inexpressible();
  const auto next = [this, &body, &variable, frame](const Sym& element) {
    return value(body, frame.with(variable.slot, {element}));
  };
  const auto step = [this, next, &body](const Sym& element) { return spliced(next(element), body.type); };
  // In USE's dialect null is an element like any other, and need not be the end of a path.
  const auto isObject = [](const Sym& element) { return !isNull(element); };
  if (!isOmg() && step(Sym()).some(isObject) != never) throw Inexpressible();
  Relation& relation =
      relations_.try_emplace(instanceOf(body, frame, variable.slot), Relation{variable.type.classId(), step})
          .first->second;
  const Elements objects = objects_.instances(relation.cls, [this, source, &relation](const Member& target) {
    return source.some([this, &relation, &target](const Sym& start) {
      std::vector<Lit> ways{objects_.equal(start, target.value)};
      for (const Case& each : start.cases()) {
        if (!each.isNull())
          ways.push_back(circuit_.both(each.guard, reaches(relation, *objects_.objectIn(each), target)));
      }
      return circuit_.any(std::move(ways));
    });
  });
  Lit hasNull = includes(source, Sym());
  if (!isOmg())
    hasNull =
        circuit_.either(hasNull, objects.some([this, step](const Sym& each) { return includes(step(each), Sym()); }));
  Operand all = Operand::of(joined(circuit_, {{always, objects}, {hasNull, listed(circuit_, {{always, Sym()}})}}));
  if (isOmg()) {
    const Lit spoilt = all.elements->some([next](const Sym& each) { return isInvalid(next(each).value); });
    all.value = invalidWhere(circuit_, spoilt, all.value);
    if (hasNull != never) return mergeOperands(circuit_, {{hasNull, unknown(expr, frame)}, {!hasNull, all}}, failure());
  }
  return all;
}

}  // namespace specimen
