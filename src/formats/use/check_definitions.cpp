#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/ocl/lowering/coerce.hpp"
#include "formats/soil/check_statement.hpp"
#include "formats/use/model_draft.hpp"

namespace specimen {
namespace {

void checkAttribute(ModelDraft& draft, AttributeId id) {
  Attribute& attribute = draft.model.attributes[id];
  const Syntax& given = draft.attributeSyntax[id]->last();
  if (given.is(SyntaxKind::Type)) return;
  Scope scope = draft.scope();
  scope.variables.declare("self", Type::of(attribute.owner), true);
  (given.is(SyntaxKind::Derivation) ? attribute.derivation : attribute.initial) =
      checkExpr(scope, given[0], attribute.type, fmt::format("the value of '{}'", attribute.name));
}

Type derivedType(const End& end, bool isBinary) {
  const Type element = Type::of(end.cls);
  if (!end.multiplicity.isMany()) return isBinary ? element : Type::of(CollectionKind::Set, element);
  if (!end.qualifiers.empty()) return Type::of(end.ordered ? CollectionKind::Sequence : CollectionKind::Bag, element);
  return Type::of(end.ordered ? CollectionKind::OrderedSet : CollectionKind::Set, element);
}

void declareOtherEnds(Scope& scope, const End& end, const Syntax& derivation) {
  std::vector<Type> others;
  for (const EndId other : scope.model.associations[end.association].ends) {
    if (scope.model.ends[other].position != end.position) others.push_back(Type::of(scope.model.ends[other].cls));
  }
  const Syntax* variables = derivation.find(SyntaxKind::Variables);
  if ((variables != nullptr ? variables->children.size() : 1) != others.size()) {
    scope.errors.fail(end.span, fmt::format("the derivation of '{}' needs one variable for each other end", end.role),
                      "for example: derived (a : A, b : B) = ...");
  }
  if (variables == nullptr) {
    scope.variables.declare("self", others.front(), true);
    return;
  }
  checkDistinctNames(scope, *variables);
  for (std::size_t i = 0; i < others.size(); ++i) declareVariable(scope, (*variables)[i], others[i]);
}

void checkEndDerivation(ModelDraft& draft, EndId id) {
  const Syntax* derivation = draft.endSyntax[id]->find(SyntaxKind::Derivation);
  if (derivation == nullptr) return;
  End& end = draft.model.ends[id];
  Scope scope = draft.scope();
  declareOtherEnds(scope, end, *derivation);
  const Type type = derivedType(end, draft.model.associations[end.association].ends.size() == 2);
  end.derivation = checkExpr(scope, derivation->last(), type, fmt::format("the value of '{}'", end.role));
}

void checkOperation(ModelDraft& draft, OperationId id) {
  Operation& operation = draft.model.operations[id];
  const Syntax& syntax = *draft.operationSyntax[id];
  Scope scope = draft.scope();
  declareFrame(scope, operation, operation.body.has_value());
  if (operation.body) operation.body = checkBody(scope, *syntax.find(SyntaxKind::Block));
  if (operation.query) {
    operation.query = checkExpr(scope, syntax.find(SyntaxKind::Query)->last(), *operation.result,
                                fmt::format("the result of '{}'", operation.name));
  }
}

/// Adds invariants, preconditions and postconditions, and names them.
class ConstraintChecker {
 public:
  explicit ConstraintChecker(ModelDraft& draft) : draft_(draft) {}

  void checkClassifier(ClassId id) {
    for (const OperationId operation : draft_.model.classes[id].operations) {
      checkConditions(operation, *draft_.operationSyntax[operation]);
    }
    checkInvariants(id, *draft_.classSyntax[id]);
  }

  void checkContext(const Syntax& context) {
    checkInvariants(checkClass(draft_.scope(), *context.find(SyntaxKind::Type)), context);
  }

  void checkContract(const Syntax& contract) {
    const Scope scope = draft_.scope();
    const ClassId cls = checkClass(scope, contract[0]);
    const Syntax& name = contract.name();
    const auto id = draft_.names.operation(cls, name.text());
    if (!id) scope.failUnknown("operation", name, draft_.names.memberNames(cls), " for " + contract[0].string());
    const Operation& operation = draft_.model.operations[*id];
    if (operation.owner != cls) {
      scope.errors.fail(name.span, fmt::format("'{}' is declared in '{}', not in '{}'", name.text(),
                                               draft_.model.classes[operation.owner].name, contract[0].text()));
    }
    checkConditions(*id, contract, checkSignature(scope, operation, contract));
  }

 private:
  /// The parameters as the contract has them. Their types may be wider or narrower than the operation's.
  static std::vector<Parameter> checkSignature(const Scope& scope, const Operation& operation, const Syntax& contract) {
    const Syntax* result = contract.find(SyntaxKind::Declaration);
    const auto same = [&](const Parameter& left, const Parameter& right) {
      return left.name == right.name && areRelated(scope.model, left.type, right.type);
    };
    std::vector<Parameter> written = checkParameters(scope, *contract.find(SyntaxKind::Parameters));
    if (!std::ranges::equal(operation.parameters, written, same) ||
        (result != nullptr &&
         !(operation.result && areRelated(scope.model, *operation.result, checkType(scope, result->last()))))) {
      scope.errors.fail(contract.name().span,
                        fmt::format("this signature differs from the declaration at {}", locationOf(operation.span)));
    }
    return written;
  }

  /// An unnamed constraint is `prefix` and a number that counts through the whole model.
  std::string nameFor(const Syntax& constraint, const std::string& prefix, const std::string& owner) {
    const Syntax* written = constraint.find(SyntaxKind::Name);
    const bool isImported = std::ranges::count(draft_.model.imports, constraint.span.file, &ImportedFile::file) > 0;
    std::size_t& unnamed = unnamed_[{isImported ? constraint.span.file : nullptr, prefix}];
    std::string name = written != nullptr ? written->string() : prefix + std::to_string(++unnamed);
    // Each imported model counts for itself, so the importing one may come to the same number.
    const std::string qualifier = owner + "::";
    while (written == nullptr && !draft_.model.imports.empty() && taken_.contains(qualifier + name)) name += '_';
    if (!taken_.insert(qualifier + name).second) {
      draft_.errors.add(spanOf(constraint), fmt::format("'{}' already has a constraint named '{}'", owner, name));
    }
    return name;
  }

  static Span spanOf(const Syntax& constraint) {
    return constraint.has(SyntaxKind::Name) ? constraint.name().span : constraint.span;
  }

  void checkInvariants(ClassId cls, const Syntax& parent) {
    Scope scope = draft_.scope();
    if (const Syntax* variables = parent.find(SyntaxKind::Variables)) {
      for (const Syntax& name : variables->children) {
        if (scope.variables.find(name.text()) != nullptr) {
          scope.errors.fail(name.span, fmt::format("'{}' is declared twice", name.text()));
        }
        scope.variables.declare(name.string(), Type::of(cls), &name == &variables->last());
      }
    } else {
      scope.variables.declare("self", Type::of(cls), true);
    }
    for (const Syntax* invariant : parent.all(SyntaxKind::Invariant)) {
      std::string name = nameFor(*invariant, "inv", draft_.model.classes[cls].name);
      auto body = attempt([&] { return checkCondition(scope, invariant->last(), "an invariant"); });
      if (!body) continue;
      draft_.model.invariants.add({std::move(name), spanOf(*invariant), cls, scope.variables.nextSlot(),
                                   invariant->has(SyntaxKind::Existential), std::move(*body)});
    }
  }

  void checkConditions(OperationId id, const Syntax& parent, std::span<const Parameter> written = {}) {
    Operation& operation = draft_.model.operations[id];
    const std::string owner = draft_.model.classes[operation.owner].name + "::" + operation.name;
    for (const Syntax& condition : parent.children) {
      const bool isPost = condition.is(SyntaxKind::Postcondition);
      if (!isPost && !condition.is(SyntaxKind::Precondition)) continue;
      std::string name = nameFor(condition, isPost ? "post" : "pre", owner);
      auto body = attempt([&] {
        Scope scope = draft_.scope();
        declareFrame(scope, operation, isPost);
        narrowParameters(scope, written);
        scope.isPostcondition = isPost;
        return checkCondition(scope, condition.last(), isPost ? "a postcondition" : "a precondition");
      });
      if (!body) continue;
      (isPost ? operation.postconditions : operation.preconditions)
          .push_back({std::move(name), spanOf(condition), std::move(*body)});
    }
  }

  ModelDraft& draft_;
  std::map<std::pair<const SourceFile*, std::string>, std::size_t> unnamed_;
  std::set<std::string> taken_;
};

}  // namespace

void checkDefinitions(ModelDraft& draft, std::span<const Syntax> files) {
  for (const AttributeId id : draft.model.attributes.ids()) attempt([&] { checkAttribute(draft, id); });
  for (const EndId id : draft.model.ends.ids()) attempt([&] { checkEndDerivation(draft, id); });
  for (const OperationId id : draft.model.operations.ids()) attempt([&] { checkOperation(draft, id); });

  // In this order, unnamed constraints get the numbers that USE gives them.
  ConstraintChecker constraints(draft);
  for (const SyntaxKind kind : {SyntaxKind::DataType, SyntaxKind::Class, SyntaxKind::AssociationClass}) {
    for (const ClassId id : draft.model.classes.ids()) {
      if (draft.classSyntax[id]->is(kind)) constraints.checkClassifier(id);
    }
  }
  for (const Syntax& file : files) {
    for (const Syntax* context : file.all(SyntaxKind::Context)) attempt([&] { constraints.checkContext(*context); });
    for (const Syntax* contract : file.all(SyntaxKind::Contract))
      attempt([&] { constraints.checkContract(*contract); });
  }
  for (const ClassId id : draft.model.classes.ids()) {
    if (draft.classSyntax[id]->is(SyntaxKind::Signal)) constraints.checkClassifier(id);
  }
}

}  // namespace specimen
