#include <fmt/core.h>

#include "read/check_expr.hpp"
#include "read/check_statement.hpp"
#include "read/ecore/ecore_draft.hpp"

namespace specimen {
namespace {

class EcoreOclChecker {
 public:
  explicit EcoreOclChecker(EcoreDraft& draft) : draft_(draft), model_(draft.model), ocl_(draft.ocl) {}

  void check() {
    // Calls must know which operations have a body before any is checked.
    for (const auto& [id, body] : ocl_.bodies) {
      if (model_.operations[id].result) model_.operations[id].query.emplace();
    }
    for (const auto& [id, value] : ocl_.derivations)
      model_.attributes[id].derivation = valueOf(model_.attributes[id], value);
    for (const auto& [id, value] : ocl_.initials) model_.attributes[id].initial = valueOf(model_.attributes[id], value);
    for (const auto& [id, value] : ocl_.endDerivations) model_.ends[id].derivation = valueOf(id, value);
    for (const auto& [id, value] : ocl_.initialLinks) checkInitialLinks(id, value);
    for (const auto& entry : ocl_.bodies) attempt([&] { checkQuery(model_.operations[entry.first], entry.second); });
    for (const auto& entry : ocl_.preconditions) attempt([&] { checkContract(entry.first, entry.second, false); });
    for (const auto& entry : ocl_.postconditions) attempt([&] { checkContract(entry.first, entry.second, true); });
    for (const auto& entry : ocl_.invariants) attempt([&] { checkInvariant(entry.first, entry.second); });
  }

 private:
  Expr valueOf(ClassId owner, const std::string& name, const Type& type, const WrittenOcl& value) {
    Scope scope = draft_.scopeOf(owner);
    scope.variables.declare("self", Type::of(owner), true);
    return attempt([&] { return checkExpr(scope, *value.expression, type, fmt::format("the value of '{}'", name)); })
        .value_or(Expr());
  }

  Expr valueOf(const Attribute& attribute, const WrittenOcl& value) {
    return valueOf(attribute.owner, attribute.name, attribute.type, value);
  }

  Expr valueOf(EndId id, const WrittenOcl& value) {
    const End& end = model_.ends[id];
    const Type many = Type::of(end.ordered ? CollectionKind::OrderedSet : CollectionKind::Set, Type::of(end.cls));
    return valueOf(model_.ends[model_.opposite(id)].cls, end.role, end.multiplicity.isMany() ? many : many.element(),
                   value);
  }

  void checkInitialLinks(EndId id, const WrittenOcl& value) {
    valueOf(id, value);
    const Syntax& written = *value.expression;
    const bool isEmpty =
        written.is(SyntaxKind::Null) || (written.is(SyntaxKind::CollectionLiteral) && written.children.size() == 1);
    if (!isEmpty)
      draft_.warnings.push_back({Severity::Warning, written.span, "this has no effect: a new object has no links"});
  }

  void checkQuery(Operation& operation, const WrittenOcl& body) {
    if (!operation.result)
      draft_.errors.fail(body.span, fmt::format("'{}' has a body, so it needs a result type", operation.name));
    Scope scope = draft_.scopeOf(operation.owner);
    declareFrame(scope, operation, false);
    operation.query =
        checkExpr(scope, *body.expression, *operation.result, fmt::format("the result of '{}'", operation.name));
  }

  /// Eclipse lets two constraints have one name, so the second gets a number. So does one without a name.
  std::string nameFor(const WrittenOcl& constraint, const std::string& kind, const std::string& owner) {
    std::string name = constraint.name.empty() ? kind + std::to_string(++unnamed_[kind]) : constraint.name;
    const std::size_t length = name.size();
    for (int number = 2; !taken_.insert(fmt::format("{}::{}", owner, name)).second; ++number)
      name = fmt::format("{}_{}", name.substr(0, length), number);
    return name;
  }

  void checkContract(OperationId id, const WrittenOcl& condition, bool isPost) {
    Operation& operation = model_.operations[id];
    std::string name =
        nameFor(condition, isPost ? "post" : "pre", model_.classes[operation.owner].name + "::" + operation.name);
    Scope scope = draft_.scopeOf(operation.owner);
    declareFrame(scope, operation, isPost);
    scope.isPostcondition = isPost;
    Expr body = checkCondition(scope, *condition.expression, isPost ? "a postcondition" : "a precondition");
    (isPost ? operation.postconditions : operation.preconditions)
        .push_back({std::move(name), condition.span, std::move(body)});
  }

  void checkInvariant(ClassId cls, const WrittenOcl& invariant) {
    std::string name = nameFor(invariant, "inv", model_.classes[cls].name);
    Scope scope = draft_.scopeOf(cls);
    scope.variables.declare(invariant.self, Type::of(cls), true);
    model_.invariants.add({.name = std::move(name),
                           .span = invariant.span,
                           .context = cls,
                           .body = checkCondition(scope, *invariant.expression, "an invariant")});
  }

  EcoreDraft& draft_;
  Model& model_;
  const OclParts& ocl_;
  ByName<std::size_t> unnamed_;
  std::set<std::string> taken_;
};

}  // namespace

void checkEcoreOcl(EcoreDraft& draft) {
  EcoreOclChecker(draft).check();
}

}  // namespace specimen
