#include "ground/behaviour/execution.hpp"

#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"
#include "base/overloaded.hpp"
#include "ground/values/sequences.hpp"

namespace specimen {

Executed execute(RunContext& context, const std::shared_ptr<Snapshot>& before, OperationId operation,
                 std::vector<Sym> frame, std::span<const MachineMove> moves) {
  SymbolicExecution execution(context, before);
  const Sym result = execution.perform(operation, std::move(frame), moves);
  return std::move(execution).finish(result);
}

SymbolicExecution::SymbolicExecution(RunContext& context, const std::shared_ptr<Snapshot>& before)
    : context_(context),
      circuit_(context.circuit),
      model_(context.model()),
      now_{before->content(), {}, before->content().exists, SlotSet(before->content().exists.size()), before},
      fuel_(context.unrolling) {}

Executed SymbolicExecution::finish(const Sym& result) && {
  return {std::move(now_.state), withoutObjects(circuit_, result, now_.isGone), fails_, lacksRoom_, cutOff_};
}

const std::shared_ptr<Snapshot>& SymbolicExecution::snapshot() {
  if (!now_.snapshot) now_.snapshot = std::make_shared<Snapshot>(context_, now_.state);
  return now_.snapshot;
}

Content& SymbolicExecution::changing() {
  now_.snapshot = nullptr;
  return now_.state;
}

Sym& SymbolicExecution::variable(Slot slot) {
  if (now_.frame.size() <= slot) now_.frame.resize(slot + 1);
  return now_.frame[slot];
}

Sym SymbolicExecution::value(const Expr& expr) {
  for (const Slot slot : expr.freeVariables) {
    Sym& held = variable(slot);
    if (hasDestroyed_ && !objectsIn(held).empty()) held = withoutObjects(circuit_, held, now_.isGone);
  }
  if (const auto* read = expr.as<node::Variable>()) return variable(read->slot);
  if (const auto* literal = expr.as<node::Literal>()) return Sym(literal->value);
  return valueWith(expr, now_.frame);
}

Sym SymbolicExecution::valueWith(const Expr& expr, std::vector<Sym> frame) {
  // A collection in a variable may still hold an object that is gone, which only a grounder of two states expects.
  std::optional<TwoStateGrounder> wary;
  if (hasDestroyed_) wary.emplace(context_, *snapshot(), *snapshot());
  const Unrolled<Sym> result = valueIn(wary ? wary->grounder() : snapshot()->grounder(), expr, std::move(frame));
  note(cutOff_, result.cutOff);
  return result.value;
}

Sym SymbolicExecution::objectOf(const Expr& expr) {
  Sym object = withoutObjects(circuit_, value(expr), now_.isGone);
  note(fails_, objectsIn(object).empty() ? always : circuit_.either(isNull(object), isInvalid(object)));
  return object;
}

void SymbolicExecution::note(Lit& fault, Lit condition) {
  const Lit happens = circuit_.both(path_, condition);
  fault = circuit_.either(fault, circuit_.both(isSound_, happens));
  isSound_ = circuit_.both(isSound_, !happens);
}

void SymbolicExecution::branch(Lit condition, const std::function<void()>& then,
                               const std::function<void()>& otherwise) {
  if (circuit_.both(path_, condition) == never) return otherwise ? otherwise() : void();
  if (circuit_.both(path_, !condition) == never) return then();
  const Lit outer = path_;
  PathState taken = now_;
  path_ = circuit_.both(outer, condition);
  then();
  std::swap(now_, taken);
  path_ = circuit_.both(outer, !condition);
  if (otherwise) otherwise();
  path_ = outer;

  if (!now_.snapshot || now_.snapshot != taken.snapshot) {
    const std::array branches{Guarded<const Content*>{condition, &taken.state}};
    now_.state = blend(circuit_, branches, std::move(changing()));
  }
  taken.frame.resize(std::max(taken.frame.size(), now_.frame.size()));
  for (Slot slot = 0; slot < taken.frame.size(); ++slot)
    variable(slot) = choose(circuit_, condition, taken.frame[slot], variable(slot));
  for (const ObjectId slot : context_.universe.slots()) {
    now_.isTaken[slot] = circuit_.choose(condition, taken.isTaken[slot], now_.isTaken[slot]);
    now_.isGone[slot] = circuit_.choose(condition, taken.isGone[slot], now_.isGone[slot]);
  }
}

void SymbolicExecution::run(const Statement& statement) {
  circuit_.spend(1);
  if (isSound_ == never) return;
  const auto notInBodies = [] { throw InternalError("a command of the shell in an operation's body"); };
  std::visit(Overloaded{[&](const soil::Enter&) { notInBodies(); }, [&](const soil::Exit&) { notInBodies(); },
                        [this](const auto& action) { this->run(action); }},
             statement.action);
}

void SymbolicExecution::run(const soil::Block& block) {
  for (const Statement& statement : block.statements) run(statement);
}

void SymbolicExecution::run(const soil::Assign& assign) {
  const Sym assigned = value(assign.value);
  variable(assign.variable) = assigned;
}

void SymbolicExecution::run(const soil::If& choice) {
  branch(truthOf(value(choice.condition)).yes, [&] { run(choice.then); }, [&] { run(choice.otherwise); });
}

void SymbolicExecution::run(const soil::For& loop) {
  const Sym range = value(loop.range);
  for (const Case& each : range.cases()) {
    const auto group = each.group();
    if (!group) continue;
    for (const Item& item : inOrder(circuit_, *group)) {
      branch(circuit_.both(each.guard, item.guard), [&] {
        variable(loop.variable) = item.value;
        run(loop.body);
      });
    }
  }
}

void SymbolicExecution::run(const soil::While& loop) {
  repeat(loop, context_.unrolling);
}

/// Rounds that are certain take no fuel.
void SymbolicExecution::repeat(const soil::While& loop, std::size_t fuel) {
  Lit goesOn = truthOf(value(loop.condition)).yes;
  for (; goesOn == always && isSound_ != never; goesOn = truthOf(value(loop.condition)).yes) {
    circuit_.spend(16);
    run(loop.body);
  }
  if (fuel == 0 || isSound_ == never) return note(cutOff_, goesOn);
  branch(goesOn, [&] {
    run(loop.body);
    repeat(loop, fuel - 1);
  });
}

void SymbolicExecution::run(const soil::Call& call) {
  std::vector<Sym> frame{objectOf(call.arguments.front())};
  for (const Expr& argument : std::span(call.arguments).subspan(1)) frame.push_back(value(argument));
  std::map<OperationId, std::vector<Case>> receivers;
  for (const auto& [guard, object] : objectsIn(frame.front())) {
    receivers[model_.dispatch(call.operation, context_.universe.identity(object).cls)].push_back(
        {guard, Value(context_.universe.space().slots[object].identity)});
  }
  for (const auto& entry : receivers) {
    Lit isChosen = never;
    for (const Case& each : entry.second) isChosen = circuit_.either(isChosen, each.guard);
    frame.front() = merge(circuit_, entry.second);
    branch(receivers.size() == 1 ? always : isChosen, [&] { callAs(entry.first, frame, call.target); });
  }
}

void SymbolicExecution::callAs(OperationId operation, std::vector<Sym> frame, std::optional<Slot> target) {
  const Operation& called = model_.operations[operation];
  if (!called.body && !called.query) return note(fails_, always);
  const bool recurses = std::ranges::count(active_, operation) > 0;
  if (recurses && fuel_ == 0) return note(cutOff_, always);
  const Admission admission = admitCall(context_, *snapshot(), operation, frame, moves_);
  note(cutOff_, admission.cutOff);
  note(fails_, !admission.isAccepted);
  fuel_ -= recurses ? 1 : 0;
  const Sym result = perform(operation, std::move(frame), admission.moves);
  fuel_ += recurses ? 1 : 0;
  if (target) variable(*target) = result;
}

Sym SymbolicExecution::perform(OperationId operation, std::vector<Sym> frame, std::span<const MachineMove> moves) {
  const Operation& called = model_.operations[operation];
  const auto resultSlot = static_cast<Slot>(called.parameters.size() + 1);
  const bool isChecked = !called.postconditions.empty() || !moves.empty();
  const std::shared_ptr<Snapshot> before = isChecked ? snapshot() : nullptr;
  active_.push_back(operation);
  receivers_.push_back(frame.front());
  moves_.insert(moves_.end(), moves.begin(), moves.end());
  std::swap(now_.frame, frame);
  if (called.body) {
    run(*called.body);
  } else {
    const Sym queried = value(*called.query);
    variable(resultSlot) = queried;
  }
  Sym result = called.result ? variable(resultSlot) : Sym();
  if (isChecked) {
    const std::shared_ptr<Snapshot> after = snapshot();
    const auto [holds, cutOff] = checkReturn(context_, *before, *after, operation, now_.frame, moves, changing());
    note(cutOff_, cutOff);
    note(fails_, !holds);
  }
  std::swap(now_.frame, frame);
  moves_.resize(moves_.size() - moves.size());
  receivers_.pop_back();
  active_.pop_back();
  return result;
}

}  // namespace specimen
