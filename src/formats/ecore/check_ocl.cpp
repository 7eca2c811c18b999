#include <fmt/core.h>

#include "formats/ecore/ecore_draft.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/lowering/coerce.hpp"
#include "formats/soil/check_statement.hpp"

#include <algorithm>
#include <functional>

namespace specimen {
namespace {

void noteQualifiedCalls(const Syntax& syntax, std::set<std::string>& names) {
  if (syntax.is(SyntaxKind::Path) && syntax.has(SyntaxKind::Arguments))
    names.insert(syntax.all(SyntaxKind::Name).back()->string());
  for (const Syntax& child : syntax.children) noteQualifiedCalls(child, names);
}

class EcoreOclChecker {
 public:
  explicit EcoreOclChecker(EcoreDraft& draft) : draft_(draft), model_(draft.model), ocl_(draft.ocl) {}

  void check() {
    addFreeCopies();
    // Calls must know which operations have a body before any is checked.
    for (const auto& [id, body] : ocl_.bodies) {
      if (model_.operations[id].result) model_.operations[id].query.emplace();
    }
    for (const auto& [id, value] : ocl_.derivations)
      model_.attributes[id].derivation = valueOf(model_.attributes[id], value);
    for (const auto& [id, value] : ocl_.initials) model_.attributes[id].initial = valueOf(model_.attributes[id], value);
    for (const auto& [id, value] : ocl_.endDerivations) model_.ends[id].derivation = valueOf(id, value);
    for (const auto& [id, value] : ocl_.initialLinks) checkInitialLinks(id, value);
    for (const auto& entry : ocl_.bodies) checkQuery(entry.first, entry.second);
    for (const auto& entry : ocl_.preconditions) attempt([&] { checkContract(entry.first, entry.second, false); });
    for (const auto& entry : ocl_.postconditions) attempt([&] { checkContract(entry.first, entry.second, true); });
    for (const auto& entry : ocl_.invariants) attempt([&] { checkInvariant(entry.first, entry.second); });
  }

 private:
  /// `Class::name()` runs that class's body even where it is overridden. It calls a copy that nothing can override.
  void addFreeCopies() {
    std::set<std::string> names;
    for (const Syntax& tree : draft_.trees) noteQualifiedCalls(tree, names);
    for (const Class& cls : model_.classes) {
      for (const OperationId id : cls.operations) {
        if (!names.contains(model_.operations[id].name)) continue;
        const OperationId copy = model_.operations.add(Operation(model_.operations[id]));
        if (const auto body = ocl_.bodies.find(id); body != ocl_.bodies.end())
          draft_.ocl.bodies.emplace(copy, body->second);
      }
    }
  }

  /// Eclipse compiles an annotation when it is first needed, so a fault in one that defines a feature only leaves that
  /// without a value. In Complete OCL the same goes for a feature that nothing names.
  Expr checkDefining(ClassId owner, const std::string& name, const Type& type, const WrittenOcl& written,
                     const std::function<Expr(Scope&)>& check) {
    const Span text = written.expression->span;
    Errors faults;
    draft_.names.lookFrom(owner);
    Scope scope{.model = model_, .names = draft_.names, .errors = faults, .origin = text.file};
    std::optional<Expr> expr = attempt([&] { return check(scope); });
    std::vector<Diagnostic> warnings;
    faults.moveWarningsTo(warnings);
    for (const Diagnostic& warning : warnings) draft_.errors.warn(warning.span, warning.message, warning.hint);
    if (expr && faults.found().empty()) return std::move(*expr);
    for (const Diagnostic& fault : faults.found()) {
      if (text.file->host == nullptr && used_.contains(name)) {
        draft_.errors.add(fault.span, fault.message, fault.hint);
      } else if (&fault == &faults.found().front()) {
        draft_.errors.warn(fault.span, fmt::format("{}; so whatever needs '{}' is undecided", fault.message, name),
                           fault.hint);
      }
    }
    const std::string cause = faults.found().empty() ? "" : ": " + faults.found().front().message;
    std::vector<Expr> frame;
    for (const Binding& variable : scope.variables.all()) frame.push_back(variableExpr(variable, subspan(text, 0, 0)));
    return makeExpr(node::Unknown{fmt::format("the OCL of '{}' at {} has an error{}", name, locationOf(text), cause)},
                    type, text, std::move(frame));
  }

  Expr valueOf(ClassId owner, const std::string& name, const Type& type, const WrittenOcl& value) {
    return checkDefining(owner, name, type, value, [&](Scope& scope) {
      scope.variables.declare("self", Type::of(owner), true);
      return checkBodyExpr(scope, *value.expression, type, fmt::format("the value of '{}'", name));
    });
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

  void checkQuery(OperationId id, const WrittenOcl& body) {
    Operation& operation = model_.operations[id];
    Expr query =
        checkDefining(operation.owner, operation.name, operation.result.value_or(Type{}), body, [&](Scope& scope) {
          if (!operation.result)
            scope.errors.fail(body.span, fmt::format("'{}' has a body, so it needs a result type", operation.name));
          declareFrameOf(scope, id, body, false);
          scope.isQuery = true;
          return checkBodyExpr(scope, *body.expression, *operation.result,
                               fmt::format("the result of '{}'", operation.name));
        });
    if (operation.result) operation.query = std::move(query);
  }

  void declareFrameOf(Scope& scope, OperationId id, const WrittenOcl& written, bool withResult) const {
    const Operation& operation = model_.operations[id];
    const std::vector<Helper>& helpers = draft_.metamodel->helpers;
    const auto helper = std::ranges::find(helpers, id, &Helper::operation);
    if (helper == helpers.end()) {
      declareFrame(scope, operation, withResult);
      return narrowParameters(scope, written.parameters);
    }
    scope.variables.declare(helper->isStatic ? "" : written.self,
                            helper->isStatic ? Type::of(TypeKind::Boolean) : helper->context, !helper->isStatic);
    for (const Parameter& parameter : operation.parameters) scope.variables.declare(parameter.name, parameter.type);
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
    const auto checkIn = [&](Scope& scope) {
      declareFrameOf(scope, id, condition, isPost);
      scope.isPostcondition = isPost;
      return checkCondition(scope, *condition.expression, isPost ? "a postcondition" : "a precondition");
    };
    Scope strict = draft_.scopeOf(operation.owner);
    const bool isAnnotation = condition.expression->span.file->host != nullptr;
    Expr body = isAnnotation ? checkDefining(operation.owner, name, Type::of(TypeKind::Boolean), condition, checkIn)
                             : checkIn(strict);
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
  const ByName<bool> used_ = draft_.usedFeatureNames();
  ByName<std::size_t> unnamed_;
  std::set<std::string> taken_;
};

}  // namespace

void checkEcoreOcl(EcoreDraft& draft) {
  EcoreOclChecker(draft).check();
}

}  // namespace specimen
