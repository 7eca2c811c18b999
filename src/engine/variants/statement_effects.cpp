#include "engine/variants/statement_effects.hpp"

#include <algorithm>

#include "base/overloaded.hpp"
#include "engine/behaviour/footprint.hpp"
#include "model/ocl/expr_shapes.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

/// Whether an object of the class can be, or be within, a value of the type.
bool canHold(const Model& model, const Type& type, ClassId cls) {
  const Type& inner = innermost(type);
  return isObjectType(model, inner) ? classesOverlap(model, cls, inner.classId()) : !isBasicType(inner);
}

/// Whether no link or stored value can lead to its objects, so that destroying one changes nothing else.
bool standsAlone(const Model& model, ClassId cls) {
  return std::ranges::none_of(model.classes[cls].descendants,
                              [&](ClassId each) { return model.classes[each].association.has_value(); }) &&
         std::ranges::none_of(model.ends, [&](const End& end) { return canHold(model, Type::of(end.cls), cls); }) &&
         std::ranges::none_of(model.attributes, [&](const Attribute& attribute) {
           return !attribute.derivation && canHold(model, attribute.type, cls);
         });
}

}  // namespace

Effects::Effects(const Model& model, Regressor& regressor, const Statement* body, Bindings arguments)
    : model_(model), regressor_(regressor), bindings_(std::move(arguments)) {
  if (body == nullptr) return;
  forEachStatement(*body, [&](const Statement& statement) {
    const auto* make = std::get_if<soil::New>(&statement.action);
    if (make == nullptr || model.classes[make->cls].association || !model.classes[make->cls].hasObjects()) return;
    absenceOf_[make] = start_.absences.size();
    start_.absences.push_back({condition::constant(true), regressor.anyValue(Type::of(make->cls))});
  });
  now_ = start_;
}

std::optional<Expr> Effects::valueOf(const Expr& expr) {
  return regressor_.regress(expr, bindings_, {&model_, &now_});
}

void Effects::bind(Slot variable, std::optional<Expr> value) {
  bindings_[variable] = std::move(value);
  regressor_.moveOn();
}

void Effects::apply(const Statement& statement, const Expr& guard) {
  std::visit(Overloaded{[&](const soil::Assign& each) { assign(each.variable, valueOf(each.value), guard); },
                        [&](const soil::SetAttribute& each) {
                          write(each.attribute, valueOf(each.object), valueOf(each.value), guard);
                        },
                        [&](const soil::Insert& each) { editLink(each.association, each.participants, true, guard); },
                        [&](const soil::Delete& each) { editLink(each.association, each.participants, false, guard); },
                        [&](const soil::New& each) {
                          if (!create(each, guard)) forget(statement);
                        },
                        [&](const soil::Destroy& each) {
                          if (!destroy(each.objects, guard)) forget(statement);
                        },
                        [&](const auto&) { forget(statement); }},
             statement.action);
  regressor_.moveOn();
}

void Effects::assign(Slot variable, std::optional<Expr> value, const Expr& guard) {
  if (!value || isLiteral(guard, Value::boolean(true))) return bind(variable, std::move(value));
  const auto known = bindings_.find(variable);
  const std::optional<Expr> old = known != bindings_.end() ? known->second : constantOf(Value(), value->type);
  const std::optional<Type> type = old ? commonSupertype(model_, old->type, value->type) : std::nullopt;
  bind(variable, type ? std::optional(guarded(guard, *value, *old, *type)) : std::nullopt);
}

void Effects::write(AttributeId attribute, const std::optional<Expr>& object, const std::optional<Expr>& value,
                    const Expr& guard) {
  if (model_.attributes[attribute].derivation) return;
  if (object && value) {
    now_.writes[attribute].push_back({guard, *object, *value});
  } else {
    now_.lostAttributes.insert(attribute);
  }
  regressor_.moveOn();
}

void Effects::editLink(AssociationId association, const std::vector<soil::Participant>& ends, bool inserts,
                       const Expr& guard) {
  StateDelta::LinkEdit edit{guard, {}, inserts};
  for (const soil::Participant& end : ends) {
    if (std::optional<Expr> object = valueOf(end.object)) edit.ends.push_back(std::move(*object));
  }
  if (edit.ends.size() != 2 || !hasOnlyPairs(model_, association)) return forgetLinks(association);
  now_.linkEdits[association].push_back(std::move(edit));
}

bool Effects::create(const soil::New& make, const Expr& guard) {
  if (!absenceOf_.contains(&make)) return false;
  StateDelta::Absence& absence = now_.absences[absenceOf_.at(&make)];
  absence.guard = condition::negation(guard);
  const Expr object = absence.object;
  const std::vector<AttributeId>& attributes = model_.classes[make.cls].attributes;
  for (const AttributeId id : attributes)
    write(id, object, constantOf(model_.attributes[id].unsetValue, model_.attributes[id].type), guard);
  for (const AttributeId id : attributes) {
    if (const std::optional<Expr>& initial = model_.attributes[id].initial)
      write(id, object, regressor_.regress(*initial, {{0, object}}, {&model_, &now_}), guard);
  }
  if (make.target) assign(*make.target, object, guard);
  return true;
}

bool Effects::destroy(const Expr& objects, const Expr& guard) {
  const std::optional<Expr> object = valueOf(objects);
  if (!object || !object->type.is(TypeKind::Class) || !standsAlone(model_, object->type.classId())) return false;
  now_.absences.push_back({guard, *object});
  mayHaveDestroyed_ = true;
  // A run that destroys its receiver fails.
  for (auto& [slot, value] : bindings_) {
    if (slot > 0 && value && canHold(model_, value->type, object->type.classId())) value.reset();
  }
  return true;
}

void Effects::forget(const Statement& statement) {
  const auto forgetTarget = [&](std::optional<Slot> target) {
    if (target) bind(*target, std::nullopt);
  };
  forEachStatement(statement, [&](const Statement& inner) {
    std::visit(Overloaded{[&](const soil::Assign& each) { forgetTarget(each.variable); },
                          [&](const soil::For& each) { forgetTarget(each.variable); },
                          [&](const soil::SetAttribute& each) { now_.lostAttributes.insert(each.attribute); },
                          [&](const soil::Insert& each) { forgetLinks(each.association); },
                          [&](const soil::Delete& each) { forgetLinks(each.association); },
                          [&](const soil::Destroy&) { forgetAll(); },
                          [&](const soil::New& each) {
                            forgetAll();
                            forgetTarget(each.target);
                          },
                          [&](const soil::Call& each) {
                            forgetAll();
                            forgetTarget(each.target);
                          },
                          [](const auto&) {}},
               inner.action);
  });
  regressor_.moveOn();
}

void Effects::forgetLinks(AssociationId association) {
  now_.lostLinks.insert(association);
  if (model_.associations[association].linkClass) forgetAll();
}

void Effects::forgetAll() {
  now_.isAllLost = mayHaveDestroyed_ = true;
  for (auto& [slot, value] : bindings_) {
    if (slot > 0 && value && !isBasicType(innermost(value->type))) value.reset();
  }
}

}  // namespace specimen
