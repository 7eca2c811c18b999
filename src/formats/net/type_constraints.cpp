#include <fmt/format.h>

#include <algorithm>

#include "formats/net/net_draft.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_type.hpp"

namespace specimen {

TypeConstraints::TypeConstraints(NetDraft& draft, Syntax& netFile) : draft_(draft) {
  for (Syntax& type : netFile.children) {
    if (!type.is(SyntaxKind::ConstrainedType)) continue;
    std::vector<Rule> rules;
    resolve(type.children[1], 0, rules);
    rules.push_back({&type});
    if (!types_.emplace(type[0].string(), std::pair(&type, std::move(rules))).second) {
      draft.errors.add(type[0].span, fmt::format("the net already has a type named '{}'", type[0].text()));
    }
  }
  resolveMembers(netFile);
  refuseOtherUses(netFile);
}

void TypeConstraints::resolve(Syntax& type, std::size_t depth, std::vector<Rule>& rules) const {
  if (type.children.size() == 2 && type[0].is(SyntaxKind::Name)) return resolve(type.children[1], depth + 1, rules);
  const auto named = types_.find(type.text());
  if (named == types_.end()) return;
  const auto& [declaration, own] = named->second;
  for (const Rule& rule : own) rules.push_back({rule.type, rule.depth + depth});
  type = (*declaration)[1];
}

void TypeConstraints::resolveMembers(Syntax& parent) {
  for (Syntax& child : parent.children) {
    if (child.is(SyntaxKind::Attribute) || child.is(SyntaxKind::Declaration)) {
      resolve(child.children[1], 0, uses_[child[0].span.begin]);
    }
    if (child.is(SyntaxKind::Class) || child.is(SyntaxKind::Transition) || child.is(SyntaxKind::Parameters)) {
      resolveMembers(child);
    }
  }
}

void TypeConstraints::refuseOtherUses(const Syntax& syntax) {
  if (syntax.is(SyntaxKind::Type) && types_.contains(syntax.text())) {
    draft_.errors.add(syntax.span, fmt::format("'{}' has a constraint, which nothing would check here", syntax.text()),
                      "it can be the type of an attribute, a global, a transition's argument or a later 'type'");
    draft_.names.excuse(syntax.text());
  }
  for (const Syntax& child : syntax.children) refuseOtherUses(child);
}

Expr TypeConstraints::holdsFor(Expr value, Rule rule, Slot firstFree) {
  const Type boolean = Type::of(TypeKind::Boolean);
  const auto* variable = value.as<node::Variable>();
  if (rule.depth > 0 || variable == nullptr) {
    const Binding inner{"", rule.depth > 0 ? value.type.element() : value.type, firstFree};
    Expr body = holdsFor(variableExpr(inner, {}), {rule.type, rule.depth > 0 ? rule.depth - 1 : 0}, firstFree + 1);
    Expr::Node binder = rule.depth > 0 ? Expr::Node(node::Loop{LoopKind::ForAll, {inner}}) : node::Let{inner};
    return makeExpr(std::move(binder), boolean, {}, operandsOf(std::move(value), std::move(body)));
  }
  Scope scope = draft_.scope();
  while (scope.variables.nextSlot() < firstFree) {
    const bool isSelf = scope.variables.nextSlot() == variable->slot;
    scope.variables.declare(isSelf ? "self" : "", value.type, isSelf);
  }
  Expr body = checkCondition(scope, rule.type->last(), "a type's constraint");
  body.span = {};
  return body;
}

void TypeConstraints::constrainAttributes() {
  for (const auto& [name, entry] : types_) {
    const Syntax& type = *entry.first;
    const std::size_t errors = draft_.errors.found().size();
    const bool isSound = attempt([&] {
      if (draft_.names.predefinedOrDeclaredType(type[0].text()) != nullptr) {
        draft_.errors.fail(type[0].span, fmt::format("the net already has a type named '{}'", type[0].text()));
      }
      holdsFor(variableExpr({"", checkType(draft_.scope(), type[1]), 0}, {}), {&type}, 1);
    });
    if (!isSound || draft_.errors.found().size() > errors) faulty_.push_back(&type);
  }
  for (const AttributeId id : draft_.model.attributes.ids()) {
    const Attribute& attribute = draft_.model.attributes[id];
    for (const Rule& rule : uses_[attribute.span.begin]) {
      if (std::ranges::count(faulty_, rule.type) > 0) continue;
      Expr value = makeExpr(node::Attribute{id}, attribute.type, {},
                            operandsOf(variableExpr({"", Type::of(attribute.owner), 0}, {})));
      draft_.net->typeConstraints.push_back(
          draft_.model.invariants.add({.name = fmt::format("{}_{}", attribute.name, (*rule.type)[0].text()),
                                       .span = rule.type->last().span,
                                       .context = attribute.owner,
                                       .body = holdsFor(std::move(value), rule, 1)}));
    }
  }
}

std::vector<Condition> TypeConstraints::onArgument(Span name, const Binding& argument, Slot firstFree) {
  std::vector<Condition> conditions;
  for (const Rule& rule : uses_[name.begin]) {
    if (std::ranges::count(faulty_, rule.type) > 0) continue;
    conditions.push_back({fmt::format("{}_{}", argument.name, (*rule.type)[0].text()), rule.type->last().span,
                          holdsFor(variableExpr(argument, {}), rule, firstFree)});
  }
  return conditions;
}

}  // namespace specimen
