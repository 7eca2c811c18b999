#include "eval/statements/interpreter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/limits.hpp"
#include "eval/evaluation.hpp"
#include "eval/object_model_view.hpp"
#include "eval/statements/editor.hpp"
#include "eval/statements/protocol.hpp"

namespace specimen {
namespace {

/// The transitions among which a call will choose when it ends.
struct Move {
  const StateMachine* machine = nullptr;
  std::vector<const StateMachine::Transition*> options;
};

/// An operation that has begun and not ended.
struct Activation {
  OperationId operation;
  ObjectRef receiver;
  Frame frame;
  ObjectModel before;  ///< For `@pre`.
  std::vector<Move> moves;
};

}  // namespace

struct Interpreter::State {
  ObjectModel& objects;
  const Control& control;
  std::vector<Diagnostic>& warnings;
  ContractObserver observer;
  const Model& model = objects.model();
  Budget budget{control};
  Editor editor{objects};
  Frame scriptFrame;
  std::deque<Activation> calls;
  std::size_t loopSteps = 0;
  std::size_t computedAdditions = 0;
  std::set<AssociationId> warnedUnions;
  std::set<AttributeId> warnedAttributes;

  Frame& frame() { return calls.empty() ? scriptFrame : calls.back().frame; }

  /// `call` is the operation that a postcondition belongs to.
  Value evaluate(const Expr& expr, Frame& variables, const Activation* call = nullptr) {
    if (call == nullptr) {
      for (const Slot slot : expr.freeVariables) forgetDestroyed(slotIn(variables, slot));
      return Evaluation(ObjectModelView(objects), budget).evaluate(expr, variables);
    }
    const ObjectModelView earlier(call->before);
    Evaluation before(earlier, budget);
    return Evaluation(ObjectModelView(objects), budget, &before, ObjectId{call->before.idLimit()})
        .evaluate(expr, variables);
  }

  Value evaluate(const Expr& expr) {
    const auto* literal = expr.as<node::Literal>();
    return literal != nullptr ? literal->value : evaluate(expr, frame());
  }

  void forgetDestroyed(Value& value) const {
    if (value.asObject() != nullptr && !objects.contains(value.asObject()->id)) value = {};
  }

  ObjectRef objectOf(const Value& value, Span span) const {
    if (value.asObject() != nullptr && objects.contains(value.asObject()->id)) return std::get<ObjectRef>(value.data());
    const bool isData = value.asTuple() != nullptr;
    throw InputError(span, isData ? "an object is needed here, and values of a data type never change"
                                  : "an object is needed here, but the value is null");
  }

  ObjectRef objectOf(const Expr& expr) { return objectOf(evaluate(expr), expr.span); }

  Link linkOf(AssociationId association, const std::vector<soil::Participant>& participants, Span span) {
    const Association& declared = model.associations[association];
    if (participants.size() != declared.ends.size()) {
      throw InputError(span, fmt::format("a link of '{}' needs {} objects", declared.name, declared.ends.size()));
    }
    Link link;
    for (const soil::Participant& participant : participants) {
      const End& end = model.ends[declared.ends[link.ends.size()]];
      const bool givesPlace = participant.qualifiers.size() == 1 && takesPlace(model, end);
      if (participant.qualifiers.size() != end.qualifiers.size() && !givesPlace) {
        throw InputError(participant.object.span,
                         fmt::format("the end '{}' needs {} qualifier values", end.role, end.qualifiers.size()));
      }
      link.ends.push_back(objectOf(participant.object)->id);
      if (!participant.qualifiers.empty()) link.qualifiers.resize(participants.size());
      for (const Expr& qualifier : participant.qualifiers) link.qualifiers[end.position].push_back(evaluate(qualifier));
    }
    return link;
  }

  ObjectRef create(ClassId cls, std::optional<std::string> name, std::optional<Link> link, Span span) {
    countAddition(span);
    ObjectRef object = editor.create(cls, std::move(name), std::move(link), span);
    Frame self{Value(object)};
    for (const AttributeId attribute : model.classes[cls].attributes) {
      const auto& initial = model.attributes[attribute].initial;
      if (initial) editor.set(object->id, attribute, evaluate(*initial, self), span);
    }
    for (const StateMachine* machine : model.stateMachinesOf(cls)) {
      if (machine->states.empty() || allows(machine->states[machine->startState()], object)) continue;
      throw InputError(span, fmt::format("the new object breaks the invariant of its first state, '{}'",
                                         machine->states[machine->startState()].name));
    }
    return object;
  }

  bool allows(const StateMachine::State& state, const ObjectRef& object) {
    Frame self{Value(object)};
    return !state.invariant || evaluate(*state.invariant, self).isTrue();
  }

  /// USE lets scripts change a union's links, and then never reads them.
  bool warnIfUnion(AssociationId association, Span span) {
    if (!isUnion(model, association)) return false;
    if (warnedUnions.insert(association).second) {
      warnings.push_back(
          {Severity::Warning, span,
           fmt::format("'{}' is a union, so changing its links has no effect", model.associations[association].name),
           "use an association that subsets it"});
    }
    return true;
  }

  void countLoopStep(Span span) {
    budget.spend(1);
    if (++loopSteps > limits::loopSteps) {
      throw LimitReached(fmt::format("a statement's loops take more than {} steps", limits::loopSteps), span);
    }
  }

  /// Outside loops and calls, the length of the script bounds what it makes.
  void countAddition(Span span) {
    if ((loopSteps == 0 && calls.empty()) || ++computedAdditions <= limits::computedAdditions) return;
    throw LimitReached(
        fmt::format("the script's loops and calls make more than {} objects and links", limits::computedAdditions),
        span);
  }

  /// Receivers cannot be destroyed, directly or with a link.
  void requireReceivers(Span span) const {
    for (const Activation& call : calls) {
      if (objects.contains(call.receiver->id)) continue;
      throw InputError(span, fmt::format("'{}' cannot be destroyed while it runs '{}'", call.receiver->name,
                                         model.operations[call.operation].name));
    }
  }

  Activation activate(OperationId operation, const std::vector<Expr>& arguments) {
    Activation call{.operation = operation, .receiver = objectOf(arguments[0]), .before = objects};
    call.frame.emplace_back(call.receiver);
    for (const Expr& argument : std::span(arguments).subspan(1)) call.frame.push_back(evaluate(argument));
    return call;
  }

  /// The fault of the first condition that is not true.
  std::optional<Diagnostic> breach(const std::vector<Condition>& conditions, Activation& call, bool isPost, Span span) {
    std::optional<Diagnostic> fault;
    const auto valueOf = [&](const Expr& body) { return evaluate(body, call.frame, isPost ? &call : nullptr); };
    for (const Condition& condition : conditions) {
      const bool holds = valueOf(condition.body).isTrue();
      if (observer)
        observer({call.operation, &condition, *call.receiver, holds,
                  [&](const Expr& other) { return aside(other, call, isPost); }});
      if (holds || fault) continue;
      fault = {Severity::Error, span,
               fmt::format("the {}condition '{}' of {}.{} does not hold", isPost ? "post" : "pre", condition.name,
                           call.receiver->name, model.operations[call.operation].name),
               "it is stated at " + locationOf(condition.span)};
      if (!observer) break;
    }
    return fault;
  }

  /// Evaluates for an observer, whose steps are not the script's.
  Value aside(const Expr& expr, const Activation& call, bool isPost) {
    Budget own(control);
    own.restart(objects.size());
    Frame variables = call.frame;
    const ObjectModelView earlier(isPost ? call.before : objects);
    Evaluation before(earlier, own);
    return Evaluation(ObjectModelView(objects), own, &before, ObjectId{call.before.idLimit()})
        .evaluate(expr, variables);
  }

  /// A machine that is in the middle of a transition ignores the calls that the operation makes.
  bool isMoving(const StateMachine* machine, const ObjectRef& object) const {
    return std::ranges::any_of(calls, [&](const Activation& call) {
      return call.receiver->id == object->id && std::ranges::count(call.moves, machine, &Move::machine) > 0;
    });
  }

  void planMoves(Activation& call, Span span) {
    const Identity& receiver = *call.receiver;
    for (const StateMachine* machine : model.stateMachinesOf(receiver.cls)) {
      auto options = transitionsFor(objects, *machine, receiver, call.operation);
      if (!options || isMoving(machine, call.receiver)) continue;
      std::erase_if(*options, [&](const StateMachine::Transition* option) {
        return option->guard && !evaluate(*option->guard, call.frame).isTrue();
      });
      if (options->empty()) {
        throw InputError(span, fmt::format("the state machine '{}' does not allow {}.{} in the state '{}'",
                                           machine->name, receiver.name, model.operations[call.operation].name,
                                           machine->states[objects.stateOf(receiver.id, *machine)].name));
      }
      call.moves.push_back({machine, std::move(*options)});
    }
  }

  void finishMoves(Activation& call, Span span) {
    for (Move& move : call.moves) {
      std::erase_if(move.options, [&](const StateMachine::Transition* option) {
        return (option->postcondition && !evaluate(*option->postcondition, call.frame, &call).isTrue()) ||
               !allows(move.machine->states[option->target], call.receiver);
      });
      if (move.options.size() != 1) {
        throw UnfitOutcome(span,
                           fmt::format("{} transitions of the state machine '{}' fit the outcome of {}.{}; one must",
                                       move.options.size(), move.machine->name, call.receiver->name,
                                       model.operations[call.operation].name),
                           *move.machine, call.receiver->cls);
      }
      objects.setState(call.receiver->id, *move.machine, move.options.front()->target);
    }
  }

  void enter(Activation call, Span span) {
    if (auto fault = breach(model.operations[call.operation].preconditions, call, false, span)) {
      throw BrokenContract(std::move(*fault), calls.empty());
    }
    planMoves(call, span);
    calls.push_back(std::move(call));
  }

  /// Returns the postcondition that is broken, if one is.
  std::optional<Diagnostic> leave(Span span) {
    Activation& call = calls.back();
    auto fault = breach(model.operations[call.operation].postconditions, call, true, span);
    if (!fault) finishMoves(call, span);
    calls.pop_back();
    return fault;
  }

  Value& result() {
    return slotIn(frame(), static_cast<Slot>(model.operations[calls.back().operation].parameters.size() + 1));
  }

  void run(const Statement& statement) {
    std::visit([&](const auto& action) { run(action, statement.span); }, statement.action);
  }

  void run(const soil::Block& block, Span /*span*/) {
    for (const Statement& statement : block.statements) run(statement);
  }

  /// A query's contract stops nothing, but an observer sees it where a script assigns the query's value.
  void showQueryCall(const Expr& expr, const Value& value, Span span) {
    const auto* query = expr.as<node::Call>();
    if (query == nullptr || evaluate(expr.operands[0]).asObject() == nullptr) return;
    Activation call = activate(query->operation, expr.operands);
    call.operation = model.dispatch(query->operation, call.receiver->cls);
    const auto inPlace = [&](const Expr& body) { return aside(body, call, false); };
    observer({call.operation, nullptr, *call.receiver, true, inPlace});
    if (breach(model.operations[call.operation].preconditions, call, false, span)) return;
    slotIn(call.frame, static_cast<Slot>(expr.operands.size())) = value;
    breach(model.operations[call.operation].postconditions, call, true, span);
  }

  void run(const soil::Assign& assign, Span span) {
    Value value = evaluate(assign.value);
    if (observer && calls.empty()) showQueryCall(assign.value, value, span);
    slotIn(frame(), assign.variable) = std::move(value);
  }

  void run(const soil::SetAttribute& set, Span span) {
    if (const Attribute& attribute = model.attributes[set.attribute]; attribute.derivation) {
      // USE stores the value, and then never reads it.
      if (!warnedAttributes.insert(set.attribute).second) return;
      warnings.push_back(
          {Severity::Warning, span, fmt::format("'{}' is derived, so setting it has no effect", attribute.name)});
      return;
    }
    editor.set(objectOf(set.object)->id, set.attribute, evaluate(set.value), span);
  }

  void run(const soil::New& make, Span span) {
    std::optional<std::string> name;
    if (make.name) {
      const Value text = evaluate(*make.name);
      if (text.asString() == nullptr) throw InputError(make.name->span, "the name of the new object is null");
      name = *text.asString();
    }
    std::optional<Link> link;
    const auto association = model.classes[make.cls].association;
    if (association && !make.between.empty()) link = linkOf(*association, make.between, span);
    const ObjectRef object = create(make.cls, std::move(name), std::move(link), span);
    if (make.target) slotIn(frame(), *make.target) = Value(object);
  }

  void run(const soil::Destroy& destroy, Span span) {
    const Value doomed = evaluate(destroy.objects);
    if (destroy.objects.type.is(TypeKind::Class)) objectOf(doomed, destroy.objects.span);
    std::vector<ObjectId> ids;
    appendObjects(doomed, ids);
    objects.destroyAll(ids);
    requireReceivers(span);
  }

  void run(const soil::Insert& insert, Span span) {
    Link link = linkOf(insert.association, insert.participants, span);
    if (warnIfUnion(insert.association, span)) return;
    if (const auto linkClass = model.associations[insert.association].linkClass) {
      create(*linkClass, std::nullopt, std::move(link), span);
    } else {
      countAddition(span);
      editor.insert(insert.association, std::move(link), span);
    }
  }

  void run(const soil::Delete& erase, Span span) {
    const Link link = linkOf(erase.association, erase.participants, span);
    if (warnIfUnion(erase.association, span)) return;
    editor.erase(erase.association, link, span);
    requireReceivers(span);
  }

  void run(const soil::If& branch, Span span) {
    run(evaluate(branch.condition).isTrue() ? branch.then : branch.otherwise, span);
  }

  void run(const soil::For& loop, Span span) {
    const Value range = evaluate(loop.range);
    if (range.isUndefined()) return;
    for (const Value& element : range.asCollection()->elements) {
      countLoopStep(span);
      slotIn(frame(), loop.variable) = element;
      run(loop.body, span);
    }
  }

  void run(const soil::While& loop, Span span) {
    while (evaluate(loop.condition).isTrue()) {
      countLoopStep(span);
      run(loop.body, span);
    }
  }

  void run(const soil::Call& statement, Span span) {
    const Budget::Call depth(budget, span);
    Activation call = activate(statement.operation, statement.arguments);
    call.operation = model.dispatch(statement.operation, call.receiver->cls);
    const Operation& called = model.operations[call.operation];
    if (!called.body && !called.query) {
      throw InputError(span, fmt::format("{}::{} has no body to run", model.classes[called.owner].name, called.name),
                       "state its effect between 'openter' and 'opexit'");
    }
    enter(std::move(call), span);
    if (called.body) {
      run(*called.body);
    } else {
      Value value = evaluate(*called.query);
      result() = std::move(value);
    }
    Value value = called.result ? result() : Value();
    if (auto fault = leave(span)) throw BrokenContract(std::move(*fault), false);
    if (statement.target) slotIn(frame(), *statement.target) = std::move(value);
  }

  void run(const soil::Enter& statement, Span span) {
    if (calls.size() >= limits::recursionDepth) {
      throw LimitReached(fmt::format("more than {} operations are open", limits::recursionDepth), span);
    }
    enter(activate(statement.operation, statement.arguments), span);
  }

  void run(const soil::Exit& statement, Span span) {
    if (calls.empty()) throw InputError(span, "no operation is open", "'opexit' ends what 'openter' began");
    const Operation& called = model.operations[calls.back().operation];
    if (called.result && !statement.result) {
      throw InputError(span,
                       fmt::format("'{}' needs a result of type {}", called.name, toString(model, *called.result)));
    }
    if (called.result) {
      Value value = evaluate(*statement.result);
      result() = std::move(value);
    }
    // The script has made the changes itself and they stay, so its state is as sound as any other.
    if (auto fault = leave(span); fault && !observer) {
      fault->severity = Severity::Warning;
      warnings.push_back(std::move(*fault));
    }
  }
};

Interpreter::Interpreter(ObjectModel& objects, const Control& control, std::vector<Diagnostic>& warnings,
                         ContractObserver observer)
    : state_(std::make_unique<State>(objects, control, warnings, std::move(observer))) {}

Interpreter::~Interpreter() = default;

void Interpreter::run(const Statement& statement) {
  state_->loopSteps = 0;
  state_->budget.restart(state_->objects.size());
  state_->budget.spend(1);
  locatingLimits(statement.span, [&] { state_->run(statement); });
}

Value Interpreter::evaluate(const Expr& expr) {
  state_->budget.restart(state_->objects.size());
  return locatingLimits(expr.span, [&] { return state_->evaluate(expr); });
}

Value Interpreter::variable(Slot slot) const {
  return state_->objects.withoutDestroyed(slotIn(state_->frame(), slot));
}

std::optional<OperationId> Interpreter::openOperation() const {
  return state_->calls.empty() ? std::nullopt : std::optional(state_->calls.back().operation);
}

void Interpreter::setState(ObjectId id, const StateMachine& machine, std::uint32_t state) {
  state_->objects.setState(id, machine, state);
}

void Interpreter::avoidNamesOf(const ObjectModel& other) {
  state_->editor.avoidNamesOf(other);
}

void Interpreter::reset() {
  state_->objects = ObjectModel(state_->model);
  state_ = std::make_unique<State>(state_->objects, state_->control, state_->warnings, state_->observer);
}

}  // namespace specimen
