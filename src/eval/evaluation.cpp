#include "eval/evaluation.hpp"

#include <fmt/format.h>
#include <boost/mp11/algorithm.hpp>

#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"
#include "base/overloaded.hpp"
#include "eval/library/library.hpp"

namespace specimen {
namespace {

/// Whether the operation takes about as long on a large receiver as on a small one.
bool isQuick(Op op, const Value& receiver) {
  const Collection* collection = receiver.asCollection();
  switch (op) {
    case Op::IsDefined:
    case Op::IsUndefined:
    case Op::IsInvalid:
    case Op::Size:
    case Op::IsEmpty:
    case Op::NotEmpty:
    case Op::At:
    case Op::First:
    case Op::Last:
      return true;
    case Op::Includes:
    case Op::Excludes:
    case Op::Count:
      return collection == nullptr || !isOrdered(collection->kind);
    default:
      return false;
  }
}

template <class Node>
constexpr std::size_t placeInNode = boost::mp11::mp_find<Expr::Node, Node>::value;

Value valueOfClass(const Model& model, ClassId cls, const std::map<std::string, Value>& parts) {
  Tuple tuple{.dataType = cls, .dataTypeName = model.classes[cls].name};
  for (const auto& [name, part] : parts) {
    tuple.names.push_back(name);
    tuple.parts.push_back(part);
  }
  return Value::tuple(std::move(tuple));
}

Value construct(const Model& model, const Operation& constructor, std::span<const Value> arguments) {
  std::map<std::string, Value> parts;
  for (std::size_t i = 0; i < arguments.size(); ++i) parts.emplace(constructor.parameters[i].name, arguments[i]);
  return valueOfClass(model, constructor.owner, parts);
}

Value objectLiteral(const Model& model, ClassId cls, const node::ObjectLiteral& literal,
                    std::span<const Value> values) {
  std::map<std::string, Value> parts;
  for (std::size_t i = 0; i < values.size(); ++i) parts.emplace(literal.features[i], values[i]);
  for (const AttributeId id : model.classes[cls].attributes) {
    if (!model.attributes[id].derivation) parts.emplace(model.attributes[id].name, model.attributes[id].unsetValue);
  }
  return valueOfClass(model, cls, parts);
}

Value partOf(const Model& model, const Value& value, const std::string& name) {
  const Tuple* tuple = value.asTuple();
  const Value* part = tuple != nullptr ? tuple->find(partNameIn(model, *tuple, name)) : nullptr;
  return part != nullptr ? *part : Value();
}

Value objectNamed(const StateView& state, const Value& name, const Type& type) {
  const Value object = name.asString() != nullptr ? state.objectNamed(*name.asString()) : Value();
  return !object.isNull() && conforms(state.model(), Type::of(object.asObject()->cls), type) ? object : Value();
}

/// In OMG's dialect, whether the operands alone make it invalid. The library sees to its own operations.
bool isSpoilt(const Expr& expr, std::span<const Value> operands) {
  if (operands.empty() || expr.as<node::Builtin>() != nullptr || expr.as<node::ObjectNamed>() != nullptr) return false;
  if (std::ranges::any_of(operands, &Value::isInvalid)) return true;
  const auto* typeOp = expr.as<node::TypeOp>();
  const bool takesNull = expr.as<node::TupleLiteral>() != nullptr || expr.as<node::Construct>() != nullptr ||
                         expr.as<node::IsNew>() != nullptr || expr.as<node::ObjectLiteral>() != nullptr ||
                         (typeOp != nullptr && typeOp->kind == TypeOpKind::AsType);
  return operands.front().isNull() && !takesNull;
}

bool isLazy(const Expr& expr) {
  return expr.as<node::If>() != nullptr || expr.as<node::Let>() != nullptr || expr.as<node::Loop>() != nullptr ||
         expr.as<node::Iterate>() != nullptr || expr.as<node::CollectionLiteral>() != nullptr ||
         expr.as<node::Variable>() != nullptr || expr.as<node::AtPre>() != nullptr ||
         expr.as<node::Unknown>() != nullptr;
}

}  // namespace

Value Evaluation::evaluate(const Expr& expr, Frame& frame) {
  switch (expr.node.index()) {
    case placeInNode<node::Variable>:
      return slotIn(frame, expr.as<node::Variable>()->slot);
    case placeInNode<node::Literal>:
      return expr.as<node::Literal>()->value;
    case placeInNode<node::Builtin>:
      return operation(expr, expr.as<node::Builtin>()->op, frame);
    case placeInNode<node::Attribute>:
      return attributeValue(expr, frame);
    case placeInNode<node::Navigate>:
      return navigation(expr, frame);
    case placeInNode<node::AllInstances>:
      return instances(expr.as<node::AllInstances>()->cls);
    case placeInNode<node::If>:
      return conditional(expr, frame);
    case placeInNode<node::Let>:
      return let(expr, frame);
    case placeInNode<node::Dynamic>:
      return late_->send(expr, view(operandsOf(expr, frame)));
    case placeInNode<node::Loop>:
      return late_ != nullptr ? eagerLoop(expr, frame) : gathered(expr, frame);
    case placeInNode<node::CollectionLiteral>:
      return gathered(expr, frame);
    case placeInNode<node::Iterate>:
      return iterate(expr, frame);
    case placeInNode<node::AtPre>:
      return atPre(expr.operands[0], frame);
    case placeInNode<node::Unknown>:
      return unknown(expr, frame);
    default:
      return eager(expr, frame);
  }
}

void Evaluation::forget(const Expr& expr) {
  forEachNode(expr, [&](const Expr& node) {
    memo_.forget(&node);
    const auto forgotten = plans_.extract(&node);
    if (forgotten.empty()) return;
    for (const auto& [slot, plan] : forgotten.mapped()) {
      if (plan.unfolded) forget(*plan.unfolded);
    }
  });
}

const Value& Evaluation::readAttribute(const Expr& expr, Frame& frame, Value& made) {
  const AttributeId id = expr.as<node::Attribute>()->attribute;
  if (model_.attributes[id].derivation) return made = eager(expr, frame);
  const Identity* owner = objectOf(expr.operands[0], frame, made);
  return owner != nullptr ? state_.valueOf(*owner, id) : made = combine(expr, {&made, 1});
}

const Identity* Evaluation::objectOf(const Expr& expr, Frame& frame, Value& other) {
  const node::Navigate* step = simpleStep(expr);
  if (step == nullptr || expr.type.is(TypeKind::Collection)) {
    const Value& value = read(expr, frame, other);
    const Identity* object = existing(value);
    if (object == nullptr && &value != &other) other = value;
    return object;
  }
  const Identity* source = objectOf(expr.operands[0], frame, other);
  if (source == nullptr) {
    other = combine(expr, {&other, 1});
    return existing(other);
  }
  Partners partners;
  state_.appendPartners(step->from, step->to, source->id, partners);
  if (partners.size() == 1) return &state_.identityAt(partners.front().object);
  other = Value();
  return nullptr;
}

Value Evaluation::attributeValue(const Expr& expr, Frame& frame) {
  Value made;
  return readAttribute(expr, frame, made);
}

Value Evaluation::navigation(const Expr& expr, Frame& frame) {
  if (simpleStep(expr) == nullptr) return eager(expr, frame);
  if (expr.type.is(TypeKind::Collection)) return gathered(expr, frame);
  Value other;
  const Identity* partner = objectOf(expr, frame, other);
  return partner != nullptr ? valueOf(partner->id) : std::move(other);
}

Value Evaluation::conditional(const Expr& expr, Frame& frame) {
  const Value condition = evaluate(expr.operands[0], frame);
  return failsIf(condition) ? failure() : evaluate(expr.operands[condition.isTrue() ? 1 : 2], frame);
}

Value Evaluation::let(const Expr& expr, Frame& frame) {
  Value value = evaluate(expr.operands[0], frame);
  Rebinding variable(frame, expr.as<node::Let>()->variable.slot);
  variable.set(std::move(value));
  return evaluate(expr.operands[1], frame);
}

Value Evaluation::eager(const Expr& expr, Frame& frame) {
  return combine(expr, view(operandsOf(expr, frame)));
}

Evaluation::Values Evaluation::operandsOf(const Expr& expr, Frame& frame) {
  Values values;
  for (const Expr& operand : expr.operands) values.push_back(evaluate(operand, frame));
  return values;
}

Value Evaluation::combine(const Expr& expr, std::span<const Value> operands) {
  if (isOmg() && isSpoilt(expr, operands)) return Value::invalid();
  const auto isNew = [&](const Identity* object) {
    if (object == nullptr) return isOmg() ? Value::boolean(false) : Value();
    return Value::boolean(firstNew_ && object->id >= *firstNew_);
  };
  return std::visit(
      Overloaded{
          [&](const node::Literal& it) { return it.value; },
          [&](const node::Builtin& it) { return builtin(expr, it.op, operands); },
          [&](node::TupleLiteral) { return Value::tuple({expr.type.names, {operands.begin(), operands.end()}}); },
          [&](const node::Construct& it) { return construct(model_, model_.operations[it.constructor], operands); },
          [&](const node::ObjectLiteral& it) { return objectLiteral(model_, expr.type.classId(), it, operands); },
          [&](const node::Part& it) { return partOf(model_, operands[0], it.name); },
          [&](const node::Attribute& it) { return attribute(it.attribute, operands[0]); },
          [&](const node::Navigate& it) { return navigate(expr, it.from, it.to, operands); },
          [&](const node::LinkObjects& it) { return navigate(expr, it.from, std::nullopt, operands); },
          [&](const node::LinkEnd& it) { return linkEnd(it.end, operands[0]); },
          [&](const node::AllInstances& it) { return Value(instances(it.cls)); },
          [&](const node::AllLinks& it) { return allLinks(expr, it.association); },
          [&](node::ObjectNamed) { return objectNamed(state_, operands[0], expr.type); },
          [&](const node::Call& it) { return call(expr, it.operation, operands); },
          [&](const node::TypeOp& it) { return typeOp(expr, it, operands[0]); },
          [&](node::IsNew) { return isNew(operands[0].asObject()); },
          [&](const node::InState& it) { return inState(operands[0], it.state); },
          [&](const node::Dynamic&) { return late_->send(expr, operands); },
          [](const auto&) -> Value { throw InternalError("the operands of a lazy expression were evaluated first"); },
      },
      expr.node);
}

Value Evaluation::builtin(const Expr& expr, Op op, std::span<const Value> arguments) {
  const bool isPower = op == Op::Pow || op == Op::Sqrt;
  if (isQuick(op, arguments[0]) || (!isPower && std::ranges::all_of(arguments, isSmallScalar)))
    return specimen::apply(op, arguments, expr.type, model_.dialect);
  const auto compute = [&] {
    constexpr std::size_t stepsPerPower = 100;
    if (isPower) budget_.spend(stepsPerPower);
    for (const Value& argument : arguments) chargeFor(argument);
    return specimen::apply(op, arguments, expr.type, model_.dialect);
  };
  const bool hasLarge = std::ranges::any_of(arguments, [](const Value& argument) { return isLarge(argument); });
  return hasLarge ? remember(&expr, arguments, compute) : compute();
}

bool Evaluation::fits(const Value& value, const node::TypeOp& op) const {
  return hasType(model_, value, op.target, op.kind == TypeOpKind::IsTypeOf || op.kind == TypeOpKind::SelectByType);
}

Value Evaluation::typeOp(const Expr& expr, const node::TypeOp& op, const Value& value) {
  if (op.kind == TypeOpKind::IsKindOf || op.kind == TypeOpKind::IsTypeOf) return Value::boolean(fits(value, op));
  if (op.kind == TypeOpKind::AsType) return fits(value, op) ? value : failure();
  const Collection* source = value.asCollection();
  if (source == nullptr) return {};
  return remember(&expr, {&value, 1}, [&] {
    budget_.spend(source->elements.size());
    std::vector<Value> kept = source->elements;
    std::erase_if(kept, [&](const Value& element) { return element.isNull() || !fits(element, op); });
    return Value::collection(source->kind, std::move(kept));
  });
}

Value Evaluation::attribute(AttributeId id, const Value& owner) {
  const Attribute& declared = model_.attributes[id];
  if (owner.asTuple() == nullptr && existing(owner) == nullptr) return failure();
  if (declared.derivation) return runBody(*declared.derivation, {&owner, 1});
  return owner.asTuple() != nullptr ? partOf(model_, owner, declared.name) : state_.valueOf(*owner.asObject(), id);
}

Value Evaluation::call(const Expr& expr, OperationId operation, std::span<const Value> arguments) {
  const Identity* object = existing(arguments[0]);
  const Tuple* data = arguments[0].asTuple();
  if (!model_.isFree(operation)) {
    if (object == nullptr && data == nullptr) return failure();
    operation = model_.dispatch(operation, data != nullptr ? *data->dataType : object->cls);
  }
  const Operation& called = model_.operations[operation];
  if (!called.query) {
    const std::string cause = fmt::format("{}::{} has no OCL body, so this call has no value",
                                          model_.classes[called.owner].name, called.name);
    // In Ecore that is no fault, since Java code may be its body.
    if (model_.metamodel) throw LimitReached(cause, expr.span);
    throw InputError(expr.span, cause);
  }
  return runBody(*called.query, arguments);
}

Value Evaluation::runBody(const Expr& body, std::span<const Value> arguments) {
  // The body's root may remember its own value under other inputs, so these go under a second address.
  return remember(&body.span, arguments, [&] {
    const Budget::Call call(budget_, body.span);
    Frame frame;
    if (!spareFrames_.empty()) {
      frame = std::move(spareFrames_.back());
      spareFrames_.pop_back();
    }
    frame.assign(arguments.begin(), arguments.end());
    Value result = evaluate(body, frame);
    frame.clear();
    spareFrames_.push_back(std::move(frame));
    return result;
  });
}

Value Evaluation::unknown(const Expr& expr, Frame& frame) {
  if (state_.mayKnowUnknowns()) {
    if (std::optional<Value> known = state_.valueOfUnknown(expr, view(operandsOf(expr, frame))))
      return std::move(*known);
  }
  throw LimitReached(expr.as<node::Unknown>()->cause, expr.span);
}

Value Evaluation::atPre(const Expr& expr, Frame& frame) {
  Evaluation& earlier = before_ != nullptr ? *before_ : *this;
  return isLazy(expr) ? earlier.evaluate(expr, frame) : earlier.combine(expr, view(operandsOf(expr, frame)));
}

Value Evaluation::inState(const Value& object, const std::string& state) const {
  const Identity* identity = existing(object);
  if (identity == nullptr) return failure();
  return Value::boolean(std::ranges::any_of(model_.stateMachinesOf(identity->cls), [&](const StateMachine* machine) {
    return !machine->states.empty() && machine->states[state_.stateOf(identity->id, *machine)].name == state;
  }));
}

void Evaluation::chargeFor(const Value& value) {
  const std::size_t steps = footprint(value) / Budget::bytesPerStep;
  // Arithmetic on long numbers takes quadratic time.
  budget_.spend(value.asNumeric() != nullptr ? 16 * steps * steps : steps);
}

void Evaluation::chargeFor(const ElementList& elements) {
  if (elements.isListed()) {
    budget_.spend(elements.listedBytes() / Budget::bytesPerStep);
  } else if (!isSmallScalar(elements.whole())) {
    chargeFor(elements.whole());
  }
}

const Identity* Evaluation::existing(const Value& value) const {
  const Identity* object = value.asObject();
  return object != nullptr && state_.contains(object->id) ? object : nullptr;
}

}  // namespace specimen
