#include <algorithm>

#include "base/vectors.hpp"
#include "formats/ocl/check_member.hpp"
#include "formats/ocl/lowering/lowering.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

/// Those with the narrowest contexts first.
std::vector<Helper> helpersFor(const Scope& scope, const Type* receiver, const Feature& feature) {
  std::vector<Helper> found;
  if (!scope.model.metamodel || !feature.keys.empty()) return found;
  for (const Helper& helper : scope.model.metamodel->helpers) {
    if (!feature.is(scope.model.operations[helper.operation].name) || helper.isProperty == feature.isCall()) continue;
    if (receiver != nullptr && !conforms(scope.model, *receiver, helper.context)) continue;
    const auto isWider = [&](const Helper& other) { return conforms(scope.model, helper.context, other.context); };
    found.insert(std::ranges::find_if(found, isWider), helper);
  }
  return found;
}

/// The operations by which classes override a helper of OclAny, without those that they override themselves.
std::vector<OperationId> overridersOf(const Scope& scope, const Operation& helper, const Type& receiver) {
  std::vector<OperationId> found;
  for (const Class& cls : scope.model.classes) {
    for (const OperationId id : cls.operations) {
      const Operation& own = scope.model.operations[id];
      if (own.name == helper.name && own.result && conforms(scope.model, *own.result, *helper.result) &&
          std::ranges::equal(own.parameters, helper.parameters, {}, &Parameter::type, &Parameter::type) &&
          canBeBoth(scope.model, Type::of(own.owner), receiver))
        found.push_back(id);
    }
  }
  return without(found, [&](OperationId id) {
    return std::ranges::any_of(found, [&](OperationId other) {
      return other != id && scope.model.isKindOf(scope.model.operations[id].owner, scope.model.operations[other].owner);
    });
  });
}

/// The call, unless the receiver is of a class that has one of the other operations.
Expr dispatched(Scope& scope, Expr call, std::span<const OperationId> overriders) {
  const Lowering make(scope, call.span);
  const InnerScope inner(scope.variables);
  std::vector<Binding> variables;
  std::vector<Expr> reads;
  for (const Expr& operand : call.operands) {
    variables.push_back(scope.variables.declare("", operand.type));
    reads.push_back(make.read(variables.back()));
  }
  Expr result = makeExpr(call.node, call.type, make.nowhere(), reads);
  for (const OperationId id : overriders) {
    const Type owner = Type::of(scope.model.operations[id].owner);
    std::vector<Expr> operands = reads;
    operands.front() = make.typeOp(TypeOpKind::AsType, owner, reads.front());
    result = make.choose(make.typeOp(TypeOpKind::IsKindOf, owner, reads.front()),
                         makeExpr(node::Call{id}, call.type, make.nowhere(), std::move(operands)), std::move(result));
  }
  for (std::size_t i = variables.size(); i-- > 0;)
    result = letExpr(variables[i], std::move(call.operands[i]), std::move(result), i == 0 ? call.span : make.nowhere());
  return result;
}

Expr callOneOf(Scope& scope, std::span<const Helper> helpers, std::vector<Expr> operands, const Feature& feature) {
  const OperationId id = overloadFor(scope, mapped(helpers, &Helper::operation), std::span(operands).subspan(1));
  const Helper& helper = *std::ranges::find(helpers, id, &Helper::operation);
  // A call needs a receiver that is defined, although a static body never reads it.
  if (helper.isStatic) operands.front() = Lowering(scope, feature.span).truth(true);
  Expr call = callExpr(scope, id, std::move(operands), feature);
  if (helper.isStatic || helper.isProperty) return call;
  const std::vector<OperationId> overriders =
      overridersOf(scope, scope.model.operations[id], call.operands.front().type);
  return overriders.empty() ? call : dispatched(scope, std::move(call), overriders);
}

}  // namespace

bool hasHelper(const Scope& scope, const Type& receiver, const Feature& feature) {
  return !helpersFor(scope, &receiver, feature).empty();
}

Expr checkHelperCall(Scope& scope, std::vector<Expr> operands, const Feature& feature) {
  const std::vector<Helper> helpers = helpersFor(scope, &operands.front().type, feature);
  return inStateOf(feature, callOneOf(scope, helpers, std::move(operands), feature));
}

std::optional<Expr> checkStaticHelper(Scope& scope, const Type* context, const Feature& feature,
                                      std::vector<Expr> operands) {
  const std::vector<Helper> helpers = filtered(helpersFor(scope, context, feature), &Helper::isStatic);
  if (helpers.empty()) return std::nullopt;
  if (operands.empty()) {
    operands = checkEach(scope, feature.arguments());
    operands.emplace(operands.begin());
  }
  return inStateOf(feature, callOneOf(scope, helpers, std::move(operands), feature));
}

}  // namespace specimen
