#include "jobs/analyze/scoped_expr.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"

namespace specimen {
namespace {

Locals declare(Locals outer, Slot slot, ScopedExpr source) {
  return std::make_shared<const Local>(Local{slot, std::move(source), std::move(outer)});
}

ScopedExpr definition(const Expr& body, const ScopedExpr& use) {
  Locals scope;
  for (Slot slot = 0; slot < use->operands.size(); ++slot) scope = declare(scope, slot, operandOf(use, slot));
  return {&body, scope};
}

Locals localOf(const ScopedExpr& user, Slot slot) {
  for (Locals local = user.scope; local; local = local->outer) {
    if (local->slot == slot) return local;
  }
  throw InternalError("a variable outside its scope");
}

/// Whether the operand is in the scope of variables that its parent binds.
bool isBody(const Expr& parent, std::size_t operand) {
  return operand + 1 == parent.operands.size() &&
         (parent.as<node::Let>() != nullptr || parent.as<node::Loop>() != nullptr ||
          parent.as<node::Iterate>() != nullptr);
}

/// What a call, under any receiver, or a derived attribute stands for. Empty for any other expression.
std::vector<ScopedExpr> definitionsOf(const Model& model, const ScopedExpr& use) {
  std::vector<ScopedExpr> definitions;
  if (const auto* read = use->as<node::Attribute>()) {
    const Attribute& attribute = model.attributes[read->attribute];
    if (attribute.derivation) definitions.push_back(definition(*attribute.derivation, use));
  } else if (const auto* call = use->as<node::Call>()) {
    std::vector<OperationId> seen;
    for (const ClassId receiver : model.classes[model.operations[call->operation].owner].descendants) {
      const OperationId id = model.dispatch(call->operation, receiver);
      const Operation& operation = model.operations[id];
      if (!operation.query || std::ranges::find(seen, id) != seen.end()) continue;
      seen.push_back(id);
      definitions.push_back(definition(*operation.query, use));
    }
  }
  return definitions;
}

bool isOperand(const Expr& parent, const Expr& expr) {
  return !parent.operands.empty() && !std::less()(&expr, &parent.operands.front()) &&
         !std::less()(&parent.operands.back(), &expr);
}

/// Goes from each expression to those that `next` gives for it.
class Walk {
 public:
  using Step = std::function<std::vector<ScopedExpr>(const ScopedExpr&)>;

  explicit Walk(Step next) : next_(std::move(next)) {}

  void from(const ScopedExpr& current) {
    for (const ScopedExpr& next : next_(current)) {
      if (isOperand(*current.expr, *next.expr)) {
        from(next);
      } else if (mayEnter(*next.expr)) {
        entered_.push_back(next.expr);
        from(next);
        entered_.pop_back();
      }
    }
  }

 private:
  /// Recursion would make a walk endless, and definitions that use others twice over exponentially long.
  bool mayEnter(const Expr& definition) {
    return ++followed_ <= limits::followedDefinitions && std::ranges::find(entered_, &definition) == entered_.end();
  }

  Step next_;
  std::vector<const Expr*> entered_;
  std::size_t followed_ = 0;
};

std::vector<ScopedExpr> operandsOf(const ScopedExpr& parent, std::size_t first, std::size_t past) {
  std::vector<ScopedExpr> operands;
  for (std::size_t index = first; index < past; ++index) operands.push_back(operandOf(parent, index));
  return operands;
}

/// Of a collection literal. A range has no value of its own, so its ends stand for it.
std::vector<ScopedExpr> itemsOf(const ScopedExpr& literal) {
  std::vector<ScopedExpr> items;
  for (const ScopedExpr& item : operandsOf(literal, 0, literal->operands.size())) {
    if (item->as<node::Range>() != nullptr) {
      std::ranges::move(operandsOf(item, 0, 2), std::back_inserter(items));
    } else {
      items.push_back(item);
    }
  }
  return items;
}

/// One step towards the origins; empty if the expression is one.
std::vector<ScopedExpr> passedOn(const Model& model, const ScopedExpr& current) {
  const Expr& expr = *current.expr;
  const auto isAnyOf = [&](auto... kinds) { return (expr.is(kinds) || ...); };
  if (const auto* variable = expr.as<node::Variable>()) {
    const ScopedExpr& source = localOf(current, variable->slot)->source;
    return source.expr != nullptr ? std::vector{source} : std::vector<ScopedExpr>();
  }
  if (expr.as<node::If>() != nullptr || expr.as<node::Let>() != nullptr ||
      isAnyOf(LoopKind::Collect, LoopKind::CollectNested)) {
    return operandsOf(current, 1, expr.operands.size());
  }
  if (expr.as<node::CollectionLiteral>() != nullptr) return itemsOf(current);
  if (expr.as<node::TupleLiteral>() != nullptr || isAnyOf(Op::Union, Op::Including, Op::Append, Op::Prepend)) {
    return operandsOf(current, 0, expr.operands.size());
  }
  if (isAnyOf(LoopKind::Select, LoopKind::Reject, LoopKind::Any, LoopKind::SortedBy, Op::AsSet, Op::AsBag,
              Op::AsSequence, Op::AsOrderedSet, Op::Flatten, Op::SetOf, Op::First, Op::Last, Op::At, Op::Excluding)) {
    return operandsOf(current, 0, 1);
  }
  return definitionsOf(model, current);
}

}  // namespace

ScopedExpr operandOf(const ScopedExpr& parent, std::size_t operand) {
  ScopedExpr child{&parent->operands[operand], parent.scope};
  if (!isBody(*parent.expr, operand)) return child;
  const ScopedExpr source = operandOf(parent, 0);
  const auto bindElements = [&](const std::vector<Binding>& variables) {
    for (const Binding& variable : variables) child.scope = declare(child.scope, variable.slot, source);
  };
  if (const auto* let = parent->as<node::Let>()) {
    child.scope = declare(child.scope, let->variable.slot, source);
  } else if (const auto* loop = parent->as<node::Loop>()) {
    bindElements(loop->variables);
  } else if (const auto* iterate = parent->as<node::Iterate>()) {
    bindElements(iterate->variables);
    child.scope = declare(child.scope, iterate->accumulator.slot, {});
  }
  return child;
}

ScopedExpr bodyOf(const Invariant& invariant) {
  Locals scope;
  for (Slot slot = 0; slot < invariant.variableCount; ++slot) scope = declare(scope, slot, {});
  return {&invariant.body, scope};
}

void forEachScoped(const Model& model, const ScopedExpr& root, const std::function<void(const ScopedExpr&)>& visit) {
  Walk([&](const ScopedExpr& current) {
    visit(current);
    std::vector<ScopedExpr> next = operandsOf(current, 0, current->operands.size());
    std::ranges::move(definitionsOf(model, current), std::back_inserter(next));
    return next;
  }).from(root);
}

std::vector<ScopedExpr> originsOf(const Model& model, const ScopedExpr& root) {
  std::vector<ScopedExpr> origins;
  Walk([&](const ScopedExpr& current) {
    std::vector<ScopedExpr> next = passedOn(model, current);
    if (next.empty()) origins.push_back(current);
    return next;
  }).from(root);
  return origins;
}

std::optional<AttributeId> storedAttributeOf(const Model& model, const Expr& expr) {
  const auto* read = expr.as<node::Attribute>();
  if (read == nullptr || model.attributes[read->attribute].derivation) return std::nullopt;
  return read->attribute;
}

std::vector<AttributeId> attributesBehind(const Model& model, const ScopedExpr& root) {
  std::vector<AttributeId> attributes;
  for (const ScopedExpr& origin : originsOf(model, root)) {
    if (const auto attribute = storedAttributeOf(model, *origin.expr)) attributes.push_back(*attribute);
  }
  return attributes;
}

}  // namespace specimen
