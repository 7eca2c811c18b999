#include "jobs/behaviour/call_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/budgets.hpp"
#include "base/combinations.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "eval/statements/protocol.hpp"
#include "ground/space/domain.hpp"
#include "jobs/behaviour/thresholds.hpp"

namespace specimen {
namespace {

bool isNarrowType(const Model& model, const Type& type) {
  return type.is(TypeKind::Boolean) || type.is(TypeKind::Enum) ||
         (type.is(TypeKind::Class) && model.classes[type.classId()].kind != ClassKind::DataType);
}

std::vector<Value> allValuesOf(Evaluator& state, const Type& type) {
  if (!type.is(TypeKind::Class)) return literalValues(state.objects().model(), type);
  return mapped(state.instances(type.classId()), [&](ObjectId id) { return Value(state.objects()[id].identity); });
}

void addValuesNear(const Value& input, const Type& type, std::set<Value>& values) {
  if (const Collection* collection = input.asCollection()) {
    for (const Value& element : collection->elements) addValuesNear(element, type, values);
  }
  if (input.asString() != nullptr && type.is(TypeKind::String)) values.insert(input);
  if (input.asNumeric() == nullptr) return;
  const Number& number = input.asNumeric()->number;
  for (const std::int64_t offset : {-1, 0, 1}) {
    if (type.is(TypeKind::Integer)) values.insert(Value::integer(number.floor() + offset));
    if (type.is(TypeKind::Real)) values.insert(Value::real(number + offset));
  }
}

/// Negative numbers come last, since few calls are meant to take them.
std::vector<Value> likelyValues(const Type& type, std::span<const Value> inputs, const std::vector<Value>& samples) {
  std::set<Value> near(samples.begin(), samples.end());
  if (type.is(TypeKind::Collection)) {
    near.insert(
        Value::collection(type.collection == CollectionKind::Collection ? CollectionKind::Set : type.collection, {}));
  }
  for (const Value& plain : {Value::integer(1), Value::string("string1")}) addValuesNear(plain, type, near);
  for (const Value& input : inputs) addValuesNear(input, type, near);
  std::vector<Value> values(near.begin(), near.end());
  std::ranges::stable_partition(
      values, [](const Value& value) { return value.asNumeric() == nullptr || value.asNumeric()->number > 0; });
  return values;
}

bool readsObjects(const Expr& expr) {
  return expr.as<node::Call>() != nullptr || expr.as<node::ObjectNamed>() != nullptr ||
         std::ranges::any_of(expr.operands, [](const Expr& operand) { return operand.type.is(TypeKind::Class); });
}

/// `known` says of each argument whether its value is chosen before the wide ones'.
void addInputsOf(const Expr& expr, const std::vector<bool>& known, std::vector<const Expr*>& parts, bool& areAll) {
  const auto isKnown = [&](Slot slot) { return slot < known.size() && known[slot]; };
  if (expr.as<node::Range>() == nullptr && std::ranges::all_of(expr.freeVariables, isKnown))
    return parts.push_back(&expr);
  areAll = areAll && !readsObjects(expr);
  for (const Expr& operand : expr.operands) addInputsOf(operand, known, parts, areAll);
}

std::vector<bool> allBut(std::span<const Slot> wide, std::size_t arguments) {
  std::vector<bool> known(arguments, true);
  for (const Slot slot : wide) known[slot] = false;
  return known;
}

}  // namespace

class CallFinder::Search {
 public:
  Search(Plan& plan, Evaluator& state, const OpenCall& open, std::size_t most, const Solve& solve)
      : plan_(plan),
        state_(state),
        operation_(state.objects().model().operations[open.operation]),
        open_(open),
        most_(most),
        solve_(solve),
        call_{open.operation, std::vector<Value>(open.arguments.size())} {
    call_.arguments.front() = *open.arguments.front();
  }

  Found run() && {
    chooseNarrow(0);
    return {.calls = std::move(found_), .undecided = std::move(undecided_)};
  }

 private:
  const Type& typeOf(Slot slot) const { return operation_.parameters[slot - 1].type; }
  Value valueOf(const Expr& expr) { return state_.evaluateLasting(expr, call_.arguments); }

  void chooseNarrow(std::size_t chosen) {
    if (++tries_ > limits::loopSteps) {
      throw LimitReached(
          fmt::format("'{}' has more than {} combinations of arguments", operation_.name, limits::loopSteps),
          operation_.span);
    }
    if (!std::ranges::all_of(plan_.checks[chosen], [&](const Expr* check) { return valueOf(*check).isTrue(); })) return;
    if (chosen == plan_.narrow.size()) return plan_.wide.empty() ? keepIfAccepted() : chooseWide();
    const Slot slot = plan_.narrow[chosen];
    for (const Value& value :
         open_.arguments[slot] ? std::vector{*open_.arguments[slot]} : allValuesOf(state_, typeOf(slot))) {
      if (found_.size() == most_) return;
      call_.arguments[slot] = value;
      chooseNarrow(chosen + 1);
    }
  }

  void keepIfAccepted() {
    if (found_.size() == most_ || std::ranges::count(found_, call_.arguments, &Call::arguments) > 0) return;
    if (!refusalOf(state_, call_)) found_.push_back(call_);
  }

  /// With those of the machines' guards. `key` gets the machines' states. Nothing if a machine allows no such call.
  std::optional<Inputs> presentInputs(std::vector<Value>& key) const {
    const ObjectModel& objects = state_.objects();
    Inputs inputs = plan_.inputs;
    for (const StateMachine* machine : objects.model().stateMachinesOf(call_.receiver().cls)) {
      const auto options = transitionsFor(objects, *machine, call_.receiver(), call_.operation);
      if (!options) continue;
      if (options->empty()) return std::nullopt;
      key.push_back(Value::integer(objects.stateOf(call_.receiver().id, *machine)));
      for (const StateMachine::Transition* option : *options) {
        if (!option->guard) continue;
        inputs.conditions.push_back(&*option->guard);
        addInputsOf(*option->guard, allBut(plan_.wide, call_.arguments.size()), inputs.parts, inputs.areAll);
      }
    }
    return inputs;
  }

  void chooseWide() {
    std::vector<Value> key{Value::integer(call_.receiver().cls.index)};
    const std::optional<Inputs> inputs = presentInputs(key);
    if (!inputs) return;
    for (const Expr* part : inputs->parts) key.push_back(valueOf(*part));
    const std::size_t before = found_.size();
    const bool triedAll = tryLikelyValues(*inputs, std::span(key).last(inputs->parts.size()));
    const auto isOpen = [&](Slot slot) { return !open_.arguments[slot]; };
    if (found_.size() == most_ || std::ranges::none_of(plan_.wide, isOpen) || (triedAll && found_.size() == before))
      return;

    const Value whole = Value::collection(CollectionKind::Sequence, std::move(key));
    std::vector<ObjectId> held;
    appendObjects(whole, held);
    const auto isPlain = [&](Slot slot) {
      return isOpen(slot) && !holdsObjects(state_.objects().model(), typeOf(slot));
    };
    Answer once;
    trySolver(inputs->areAll && held.empty() && std::ranges::all_of(plan_.wide, isPlain) ? plan_.answers[whole] : once);
  }

  /// Returns whether what it tried stands for all values.
  bool tryLikelyValues(const Inputs& inputs, std::span<const Value> inputValues) {
    std::vector<Slot> open;
    for (const Slot slot : plan_.wide) {
      if (open_.arguments[slot]) {
        call_.arguments[slot] = *open_.arguments[slot];
      } else {
        open.push_back(slot);
      }
    }
    Thresholds thresholds(state_, call_.arguments, open);
    for (const Expr* condition : inputs.conditions) thresholds.add(*condition);
    const std::vector<std::vector<Value>> columns = mapped(open, [&](Slot slot) {
      return likelyValues(typeOf(slot), inputValues, thresholds.samples(slot, typeOf(slot)));
    });
    std::size_t tries = 0;
    forEachCombination(columns, [&](const std::vector<Value>& row) {
      for (std::size_t i = 0; i < row.size(); ++i) call_.arguments[open[i]] = row[i];
      keepIfAccepted();
      return ++tries < budgets::mostLikelyCalls && found_.size() < most_;
    });
    return thresholds.areComplete() && tries > 0 && tries < budgets::mostLikelyCalls;
  }

  void trySolver(Answer& answer) {
    if (answer.asked < most_ && answer.found.calls.size() == answer.asked) {
      OpenCall question = open_;
      for (const Slot slot : plan_.narrow) question.arguments[slot] = call_.arguments[slot];
      answer = {solve_(question, most_), most_};
    }
    if (undecided_.empty()) undecided_ = answer.found.undecided;
    for (const Call& solved : answer.found.calls) {
      for (const Slot slot : plan_.wide) call_.arguments[slot] = solved.arguments[slot];
      keepIfAccepted();
    }
  }

  Plan& plan_;
  Evaluator& state_;
  const Operation& operation_;
  const OpenCall& open_;
  std::size_t most_;
  const Solve& solve_;
  Call call_;
  std::vector<Call> found_;
  std::string undecided_;
  std::size_t tries_ = 0;
};

CallFinder::Plan& CallFinder::planFor(const Model& model, OperationId operation) {
  const auto [entry, isNew] = plans_.try_emplace(operation);
  Plan& plan = entry->second;
  if (!isNew) return plan;
  const Operation& declared = model.operations[operation];
  for (Slot slot = 1; slot <= declared.parameters.size(); ++slot) {
    (isNarrowType(model, declared.parameters[slot - 1].type) ? plan.narrow : plan.wide).push_back(slot);
  }
  plan.checks.resize(plan.narrow.size() + 1);
  for (const Condition& condition : declared.preconditions) {
    for (const Expr* conjunct : chainOf(condition.body, Op::And)) {
      if (std::ranges::any_of(plan.wide, [&](Slot slot) { return conjunct->reads(slot); })) {
        plan.inputs.conditions.push_back(conjunct);
        addInputsOf(*conjunct, allBut(plan.wide, declared.parameters.size() + 1), plan.inputs.parts,
                    plan.inputs.areAll);
        continue;
      }
      const Slot last = conjunct->freeVariables.empty() ? 0 : conjunct->freeVariables.back();
      plan.checks[std::ranges::upper_bound(plan.narrow, last) - plan.narrow.begin()].push_back(conjunct);
    }
  }
  return plan;
}

CallFinder::Found CallFinder::find(Evaluator& state, const OpenCall& open, std::size_t most, const Solve& solve) {
  return Search(planFor(state.objects().model(), open.operation), state, open, most, solve).run();
}

}  // namespace specimen
