#include "engine/local/moves/mover.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/overloaded.hpp"
#include "normal/normal_form.hpp"

namespace specimen {

Want Want::be(Value value) {
  if (const Numeric* number = value.asNumeric()) return within(Interval::only(number->number));
  return {Aim::Be, std::move(value)};
}

Want Want::reach(const Expr& expr, Value value) {
  return expr.type.is(TypeKind::Collection) ? Want{Aim::Hold, std::move(value)} : be(std::move(value));
}

Want Want::miss(const Expr& expr, Value value) {
  return {expr.type.is(TypeKind::Collection) ? Aim::Lack : Aim::Avoid, std::move(value)};
}

bool Want::isMetBy(const Value& candidate) const {
  switch (aim) {
    case Aim::Be:
      return candidate == value;
    case Aim::Avoid:
      return value.isNull() ? !candidate.isUndefined() : candidate != value;
    case Aim::Within:
      return candidate.asNumeric() != nullptr && range.contains(candidate.asNumeric()->number);
    case Aim::Hold:
      return isOrHolds(candidate, value);
    case Aim::Lack:
      return !isOrHolds(candidate, value);
    default:
      return false;
  }
}

Mover::Bound::Bound(Mover& mover, Slot slot, Value value, Origin origin) : mover_(mover), slot_(slot) {
  Scope& scope = mover.scope_;
  oldValue_ = std::exchange(slotIn(scope.frame, slot), std::move(value));
  if (slot >= scope.origins.size()) scope.origins.resize(slot + 1);
  oldOrigin_ = std::exchange(scope.origins[slot], origin);
}

Mover::Bound::~Bound() {
  set(std::move(oldValue_));
  mover_.scope_.origins[slot_] = oldOrigin_;
}

/// One whole move.
template <class Move>
bool Mover::guarded(const Move& move) {
  context_.gauge.restart();
  pursuitsLeft_ = budgets::pursuitsPerMove;
  const std::size_t before = state_.mark();
  return attempt([&] {
    try {
      return move() && state_.mark() > before;
    } catch (const LimitReached&) {
      return false;
    }
  });
}

bool Mover::mend(Instance instance) {
  const Rule& rule = context_.rules[instance.rule];
  if (rule.cls && !state_.contains(instance.object)) return false;
  const bool isInverted = context_.monitor.isInverted(instance);
  mayLeaveRanges_ = isInverted;
  const Bound self(*this, rule.self, rule.cls ? state_.objectAt(instance.object) : Value(), {});
  const auto pursueRule = [&] {
    if (rule.kind == RuleKind::Key) return mendKey(instance, rule, isInverted);
    if (rule.isAggregate()) return pursue(rule.expr, Want::defined());
    if (rule.kind != RuleKind::Definition || isInverted || state_.isSettled(instance.object, rule.attribute))
      return pursue(rule.expr, Want::truth(!isInverted));
    // The attribute cannot take what its definition gives.
    const Sampler& sampler = context_.samplers.of(state_.classOf(instance.object), rule.attribute);
    const Value value = evaluate(*rule.value);
    if (!rule.unless.empty() && random_.chance(0.5) && pursue(random_.pick(rule.unless), Want::truth(true)))
      return true;
    if (value.isUndefined()) return pursue(*rule.value, Want::defined());
    const Want inRange = Want::within(sampler.range());
    if (value.asNumeric() != nullptr && !inRange.isMetBy(value)) return pursue(*rule.value, inRange);
    return pursue(*rule.value, Want::be(sampler.drawOther(value, random_, context_.valueReach())));
  };
  const bool isDesperate = context_.reach > 1 && random_.chance(0.1);
  const bool mayImitate = rule.cls && rule.kind == RuleKind::Condition && !isInverted &&
                          random_.chance(std::min(0.12 * context_.reach, 0.5));
  // To destroy the object mends any rule, so that comes last, unless it lacks a partner.
  const bool isExpendable = rule.cls && context_.freedom == Freedom::Objects &&
                            (rule.kind == RuleKind::Degree || context_.reach > 3) && random_.chance(0.15);
  return (isExpendable && guarded([&] { return linker_.destroy(instance.object); })) ||
         (mayImitate && guarded([&] { return imitate(instance, rule); })) || (!isDesperate && guarded(pursueRule)) ||
         (context_.freedom >= Freedom::Erasing && guarded([&] { return perturb(rule.expr); }));
}

bool Mover::steer(RuleId definition, ObjectId object, const Want& want) {
  const Rule& rule = context_.rules[definition];
  mayLeaveRanges_ = false;
  const Bound self(*this, rule.self, state_.objectAt(object), {});
  return guarded([&] { return pursue(*rule.value, want); });
}

bool Mover::mendKey(Instance instance, const Rule& rule, bool isInverted) {
  if (isInverted) {
    const auto model = state_.anyOf(*rule.cls, random_);
    if (!model || *model == instance.object) return false;
    return std::ranges::all_of(rule.keys, [&](const Expr& key) {
      Value theirs;
      {
        const Bound other(*this, rule.self, state_.objectAt(*model), {});
        theirs = evaluate(key);
      }
      return evaluate(key) == theirs || pursue(key, Want::be(theirs));
    });
  }
  const auto change = [&] {
    return anyOf(rule.keys.size(),
                 [&](std::size_t i) { return pursue(rule.keys[i], Want::avoid(evaluate(rule.keys[i]))); }) ||
           pursue(rule.expr, Want::truth(false));
  };
  return either(context_.reach > 0 ? 0.7 : 1, change, [&] {
    const auto rivals =
        context_.aggregates.bucket(instance.rule, context_.aggregates.bucketOf(instance.rule, instance.object));
    if (rivals.empty()) return false;
    const Bound first(*this, rule.self, state_.objectAt(rivals.front()), {});
    return change();
  });
}

bool Mover::imitate(Instance instance, const Rule& rule) {
  std::optional<ObjectId> example;
  for (int left = budgets::drawsPerPartner; left > 0 && !example; --left) {
    example = state_.anyOf(state_.classOf(instance.object), random_, state_.rankOf(instance.object));
    if (example && context_.monitor.penaltyOf({instance.rule, *example}) > 0) example.reset();
  }
  if (!example) return false;
  {
    const Bound other(*this, rule.self, state_.objectAt(*example), {});
    evaluate(rule.expr);
  }
  std::set<Feature> features;
  for (const Cell cell : state_.reads()) {
    if (cell.holder == example->index && state_.belongsToObjects(cell.feature)) features.insert(cell.feature);
  }
  for (const Feature feature : features) {
    const auto attribute = state_.attributeOf(feature);
    if (attribute && model_.isKindOf(state_.classOf(instance.object), model_.attributes[*attribute].owner))
      attempt(
          [&] { return changeAttribute(instance.object, *attribute, Want::be(state_.value(*example, *attribute))); });
    const auto from = state_.endOf(feature);
    if (!from || linker_.capacityAt(*from) != 1 || linker_.capacityAt(model_.opposite(*from)) == 1) continue;
    const auto links = state_.linksAt(*from, *example);
    if (!links.empty())
      attempt(
          [&] { return linker_.connect(*from, instance.object, model_.opposite(*from), links.front().partner, true); });
  }
  return true;
}

bool Mover::pursue(const Expr& expr, const Want& want) {
  if (pursuitsLeft_ == 0 || expr.as<node::Literal>() != nullptr) return false;
  --pursuitsLeft_;
  if (want.is(Aim::Within) && want.range.isEmpty()) return false;
  return attempt([&] { return pursueNode(expr, want); });
}

bool Mover::pursueNode(const Expr& expr, const Want& want) {
  const bool wantsWhole = want.is(Aim::Be) || want.is(Aim::Avoid);
  if (wantsWhole && want.value.asCollection() != nullptr && expr.as<node::Attribute>() == nullptr)
    return pursueCollectionValue(expr, want);
  return std::visit(
      Overloaded{
          [&](const node::Variable& it) { return pursueVariable(it.slot, want); },
          [&](const node::Attribute& it) { return pursueAttribute(expr, it.attribute, want); },
          [&](const node::Navigate& it) { return pursueNavigation(expr, it, want); },
          [&](const node::LinkEnd& it) { return pursueLinkEnd(expr, it.end, want); },
          [&](const node::LinkObjects& it) { return pursueLinkObjects(expr, it.from, want); },
          [&](const node::AllInstances& it) { return pursueExtent(it.cls, want); },
          [&](const node::Builtin&) { return pursueBuiltin(expr, want); },
          [&](const node::Loop& it) { return it.variables.size() == 1 ? pursueLoop(expr, want) : perturb(expr); },
          [&](const node::If&) { return pursueIf(expr, want); },
          [&](const node::Call&) { return pursueCall(expr, want); },
          [&](const node::TypeOp&) { return pursueTypeOp(expr, want); },
          [&](const node::Let& it) {
            const Bound variable(*this, it.variable.slot, evaluate(expr.operands[0]), {&expr.operands.front()});
            return pursue(expr.operands[1], want);
          },
          [&](const node::Unknown&) {
            const auto aggregate = RuleBook::aggregateOf(expr);
            return aggregate && pursueAggregate(expr, *aggregate, want);
          },
          [&](const node::TupleLiteral&) {
            const Tuple* wanted = want.value.asTuple();
            return wanted != nullptr && anyOf(expr.operands.size(), [&](std::size_t i) {
                     const Value* part = wanted->find(expr.type.names[i]);
                     if (part == nullptr) return false;
                     const Want ofPart = want.is(Aim::Be) ? Want::be(*part) : Want::avoid(*part);
                     return !ofPart.isMetBy(evaluate(expr.operands[i])) && pursue(expr.operands[i], ofPart);
                   });
          },
          [&](const node::CollectionLiteral&) {
            if (!want.is(Aim::Hold) && !want.is(Aim::Lack)) return perturb(expr);
            return anyOf(expr.operands.size(), [&](std::size_t i) {
              const Expr& item = expr.operands[i];
              if (item.as<node::Range>() != nullptr) return perturb(item.operands[random_.below(2)]);
              if (want.is(Aim::Hold)) return pursue(item, Want::be(want.value));
              return evaluate(item) == want.value && pursue(item, Want::avoid(want.value));
            });
          },
          [&](const auto&) { return perturb(expr); },
      },
      expr.node);
}

bool Mover::pursueVariable(Slot slot, const Want& want) {
  const Origin origin = slot < scope_.origins.size() ? scope_.origins[slot] : Origin();
  if (origin.expr == nullptr) return false;
  // An origin may bind this very slot again.
  const Value current = scope_.frame[slot];
  const Bound hidden(*this, slot, current, {});
  if (!origin.isElement) return pursue(*origin.expr, want);
  if (origin.expr->is(Op::Characters) && want.is(Aim::Be) && want.value.asString() != nullptr) {
    const Value text = evaluate(origin.expr->operands[0]);
    const std::size_t place =
        text.asString() != nullptr ? text.asString()->find(*current.asString()) : std::string::npos;
    return place != std::string::npos &&
           pursue(
               origin.expr->operands[0],
               Want::be(Value::string(
                   std::string(*text.asString()).replace(place, current.asString()->size(), *want.value.asString()))));
  }
  if (origin.expr->is(LoopKind::Collect) && !origin.expr->operands[1].type.is(TypeKind::Collection)) {
    const Quantified loop{origin.expr->operands[0], origin.expr->as<node::Loop>()->variables[0].slot,
                          origin.expr->operands[1]};
    return forSomeElement(loop, loop.source,
                          [&](const Value&) { return evaluate(loop.body) == current && pursue(loop.body, want); });
  }
  return false;
}

bool Mover::pursueIf(const Expr& expr, const Want& want) {
  const Value choice = evaluate(expr.operands[0]);
  if (choice.isUndefined()) return pursue(expr.operands[0], Want::defined());
  const Expr& other = expr.operands[choice.isTrue() ? 2 : 1];
  return either(
      0.75, [&] { return pursue(expr.operands[choice.isTrue() ? 1 : 2], want); },
      [&] {
        const auto* constant = other.as<node::Literal>();
        if (constant != nullptr && !want.isMetBy(constant->value)) return false;
        if (!pursue(expr.operands[0], Want::truth(!choice.isTrue()))) return false;
        if (!want.isMetBy(evaluate(other))) pursue(other, want);
        return true;
      });
}

bool Mover::pursueCall(const Expr& expr, const Want& want) {
  Frame arguments;
  for (const Expr& operand : expr.operands) arguments.push_back(evaluate(operand));
  if (arguments[0].isUndefined()) return pursue(expr.operands[0], Want::defined());
  OperationId operation = expr.as<node::Call>()->operation;
  if (const Identity* receiver = arguments[0].asObject(); receiver != nullptr && !model_.isFree(operation))
    operation = model_.dispatch(operation, receiver->cls);
  const auto& query = model_.operations[operation].query;
  return either(
      0.8, [&] { return query && pursueBody(*query, arguments, want); },
      [&] {
        return anyOf(arguments.size(),
                     [&](std::size_t i) { return pursue(expr.operands[i], Want::avoid(arguments[i])); });
      });
}

bool Mover::pursueBody(const Expr& body, Frame frame, const Want& want) {
  struct Entered {
    Scope& scope;
    Scope outer;
    ~Entered() { scope = std::move(outer); }
  };
  const Entered entered{scope_, std::exchange(scope_, {std::move(frame)})};
  return pursue(normalFormOf(model_).body(body), want);
}

bool Mover::pursueTypeOp(const Expr& expr, const Want& want) {
  const node::TypeOp& op = *expr.as<node::TypeOp>();
  const Expr& subject = expr.operands[0];
  const bool isExact = op.kind == TypeOpKind::IsTypeOf || op.kind == TypeOpKind::SelectByType;
  const auto fits = [&](const Value& value) { return hasType(model_, value, op.target, isExact); };
  const auto fitting = [&]() -> std::optional<ObjectId> {
    if (!op.target.is(TypeKind::Class)) return std::nullopt;
    return candidateFor(subject, op.target.classId(), [&](ObjectId object) { return fits(state_.objectAt(object)); });
  };
  const auto bringFitting = [&] {
    const auto object = fitting();
    return object && pursue(subject, Want::reach(subject, state_.objectAt(*object)));
  };
  if (op.kind == TypeOpKind::IsKindOf || op.kind == TypeOpKind::IsTypeOf) {
    if (want.asTruth()) return bringFitting();
    return redirect(subject, [&](ObjectId object) { return !fits(state_.objectAt(object)); });
  }
  if (want.is(Aim::Grow) || (op.kind == TypeOpKind::AsType && want.isDefinedness())) return bringFitting();
  if (!want.is(Aim::Shrink)) return pursue(subject, want);
  const Value kept = evaluate(expr);
  return !elementsOf(kept).empty() && pursue(subject, {Aim::Lack, random_.pick(elementsOf(kept))});
}

bool Mover::pursueAggregate(const Expr& expr, RuleId id, const Want& want) {
  const Rule& rule = context_.rules[id];
  if (rule.kind == RuleKind::Shared) return pursue(rule.expr, want);
  if (rule.kind == RuleKind::Lookup) return pursue(*rule.value, want);
  const Number total = evaluate(expr).asNumeric()->number;
  if (!want.is(Aim::Within) && !want.is(Aim::Avoid)) return false;
  const bool isTooLow = want.is(Aim::Within) ? !want.range.isAboveLower(total) : random_.chance(0.5);
  const auto changeObject = [&] {
    const auto among = context_.aggregates.bucket(id, isTooLow ? Aggregates::uncounted : Aggregates::counted);
    if (rule.kind == RuleKind::Count && among.empty()) return false;
    const auto object = rule.kind == RuleKind::Count ? random_.pick(among) : state_.anyOf(*rule.cls, random_);
    if (!object || !state_.contains(*object)) return false;
    const Bound self(*this, rule.self, state_.objectAt(*object), {});
    if (rule.kind == RuleKind::Count)
      return pursue(rule.expr, Want::truth(isTooLow)) || (!isTooLow && linker_.destroy(*object));
    const Value term = evaluate(rule.expr);
    if (term.asNumeric() == nullptr || !want.is(Aim::Within)) return pursue(rule.expr, Want::avoid(term));
    const Number& own = term.asNumeric()->number;
    const Interval exact = want.range.plus(own - total);
    // One term takes the whole gap only if that leaves it a usual one.
    const Number gap = ((isTooLow ? exact.lower : exact.upper)->at - own).abs();
    if ((gap <= own.abs() || context_.reach > 0) && pursue(rule.expr, Want::within(exact))) return true;
    return pursue(rule.expr,
                  Want::within(isTooLow ? Interval{{{own, true}}, exact.upper} : Interval{exact.lower, {{own, true}}}));
  };
  return either(0.6, changeObject, [&] {
    const auto object = isTooLow ? linker_.create(*rule.cls) : std::nullopt;
    if (!object) return false;
    const Bound self(*this, rule.self, state_.objectAt(*object), {});
    if (rule.kind == RuleKind::Count && !isTrue(rule.expr)) pursue(rule.expr, Want::truth(true));
    return true;
  });
}

bool Mover::pursueBuiltin(const Expr& expr, const Want& want) {
  const Op op = expr.as<node::Builtin>()->op;
  const bool takesUndefined = op <= Op::IsInvalid || (op >= Op::IsTrue && op <= Op::Implies) || op == Op::SetOf;
  const auto defineAnOperand = [&] {
    return anyOf(expr.operands.size(), [&](std::size_t i) {
      return expr.operands[i].as<node::AllInstances>() == nullptr && evaluate(expr.operands[i]).isUndefined() &&
             pursue(expr.operands[i], Want::defined());
    });
  };
  if (expr.type.is(TypeKind::Boolean))
    return pursueCondition(expr, op, want.asTruth()) || (!takesUndefined && defineAnOperand());
  if (op == Op::Sum || op == Op::Smallest || op == Op::Largest) {
    const Value terms = evaluate(expr.operands[0]);
    if (isOrHolds(terms, Value()) && terms.asCollection() != nullptr) return pursue(expr.operands[0], {Aim::Lack});
  }
  if (!takesUndefined && defineAnOperand()) return true;
  if (expr.type.is(TypeKind::Collection)) return pursueCollectionOperation(expr, op, want);
  if (op == Op::First || op == Op::Last || op == Op::At || op == Op::Single) {
    if (want.isDefinedness()) return pursue(expr.operands[0], {Aim::Grow});
    return (want.is(Aim::Be) && attempt([&] { return pursue(expr.operands[0], {Aim::Hold, want.value}); })) ||
           (random_.chance(0.5) ? pursue(expr.operands[0], {Aim::Lack, evaluate(expr)}) : perturb(expr));
  }
  if (expr.type.is(TypeKind::String)) return pursueString(expr, op, want);
  if (want.is(Aim::Within)) return pursueNumber(expr, op, want.range);
  if (want.isDefinedness() && (op == Op::ToInteger || op == Op::ToReal)) return pursueNumber(expr, op, {});
  if (want.isDefinedness() && (op == Op::Smallest || op == Op::Largest)) return pursue(expr.operands[0], {Aim::Grow});
  if (want.isDefinedness() && (op == Op::Divide || op == Op::Div || op == Op::Mod))
    return pursue(expr.operands[1], Want::avoid(Value::integer(0)));
  if (!want.is(Aim::Avoid) || want.value.asNumeric() == nullptr) return perturb(expr);
  const Interval::Bound avoided{want.value.asNumeric()->number, true};
  return either(
      0.5, [&] { return pursueNumber(expr, op, {avoided, {}}); },
      [&] { return pursueNumber(expr, op, {{}, avoided}); });
}

bool Mover::perturb(const Expr& expr) {
  context_.gauge.restart();
  try {
    evaluate(expr);
  } catch (const LimitReached&) {
    // What it read until then is what leads there.
    if (state_.reads().empty()) return false;
  }
  std::vector<Cell> cells = state_.reads();
  for (int left = cells.empty() ? 0 : 8; left > 0; --left) {
    const Cell cell = random_.pick(cells);
    const ObjectId object{cell.holder};
    if (const auto attribute = state_.attributeOf(cell.feature)) {
      if (attempt([&] { return changeAttribute(object, *attribute, Want::avoid(state_.value(object, *attribute))); }))
        return true;
    } else if (const auto from = state_.endOf(cell.feature)) {
      const std::vector<EndId>& ends = model_.associations[model_.ends[*from].association].ends;
      const Route route{*from, ends[(model_.ends[*from].position + 1) % ends.size()]};
      if (either(
              0.3, [&] { return addPartner(route, object); },
              [&] {
                const auto present = state_.linksAt(*from, object);
                return !present.empty() && removePartner(route, object, random_.pick(present).link, true);
              }))
        return true;
    }
  }
  return false;
}

}  // namespace specimen
