#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"
#include "jobs/behaviour/exploring.hpp"
#include "jobs/open_terms.hpp"
#include "jobs/setup.hpp"
#include "search/behaviour/aims.hpp"
#include "search/behaviour/footprint.hpp"

namespace specimen {
namespace {

/// Derived bounds follow the literals of invariants, queries and terms.
std::vector<Term> literalsOfBehaviour(const Model& model) {
  std::vector<Term> literals;
  const auto add = [&](const Expr& whole) {
    addLiteralTerms(whole, literals);
    if (examinesText(model, whole)) literals.push_back({"", withVariablesBound(whole)});
  };
  for (const Operation& operation : model.operations) {
    for (const Condition& condition : operation.preconditions) add(condition.body);
    for (const Condition& condition : operation.postconditions) add(condition.body);
    if (!operation.body) continue;
    forEachStatement(*operation.body, [&](const Statement& statement) {
      for (const Expr* expr : expressionsOf(statement)) add(*expr);
    });
  }
  for (const Class& cls : model.classes) {
    for (const StateMachine& machine : cls.stateMachines) {
      for (const StateMachine::Transition& transition : machine.transitions) {
        if (transition.guard) add(*transition.guard);
      }
    }
  }
  return literals;
}

/// The target is read in later states, where the object may be gone, or another may have its name.
Expr withObjectsByName(Expr expr) {
  for (Expr& operand : expr.operands) operand = withObjectsByName(std::move(operand));
  const auto* literal = expr.as<node::Literal>();
  if (literal == nullptr || literal->value.asObject() == nullptr) return expr;
  std::vector<Expr> name;
  name.push_back(
      makeExpr(node::Literal{Value::string(literal->value.asObject()->name)}, Type::of(TypeKind::String), {}));
  return makeExpr(node::ObjectNamed{}, expr.type, expr.span, std::move(name));
}

void addIfFound(Exploration& exploration, std::optional<Trace>& trace, TracePurpose purpose, const std::string& note) {
  if (!trace) return;
  trace->notes = {note};
  const bool isShortest = trace->steps.size() <= (exploration.stepsSearched ? *exploration.stepsSearched + 1 : 0);
  exploration.traces.push_back({purpose, std::move(*trace), isShortest});
}

Stepper stepperFor(const Problem& problem, const SearchOptions& options) {
  return {*problem.model, options, problem.bounds.isDerived ? std::nullopt : std::optional(problem.bounds)};
}

}  // namespace

Problem behaviourProblem(ObjectModel start, std::optional<Bounds> bounds, std::int64_t scope,
                         std::span<const Term> terms, const Control& control) {
  const Model& model = start.model();
  const auto canAct = [&](ObjectId object) { return !stepOperations(model, start[object].identity->cls).empty(); };
  if (std::ranges::none_of(start.objects(), canAct)) {
    if (model.net) throw InputError({}, "the net has no transition");
    throw InputError({}, "no object of the starting state has an operation that a step could call",
                     start.size() == 0 ? "give the objects to start with by --state" : "queries are not steps");
  }
  if (!bounds) {
    std::vector<Term> all = literalsOfBehaviour(model);
    all.insert(all.end(), terms.begin(), terms.end());
    bounds = deriveBounds(model, start, all, scope);
  }
  control.throwIfStopped();
  return makeProblem(std::move(*bounds), std::move(start), {});
}

void requireValidStart(const Problem& problem, const Control& control) {
  const std::vector<Breach> breaches = breachesOf(problem.given, control);
  if (breaches.empty()) return;
  const Breach& first = breaches.front();
  throw InputError(first.span, fmt::format("the starting state breaks {}{}{}", first.name,
                                           first.detail.empty() ? "" : " ", first.detail));
}

Pursuit pursueAsSimulated(const Problem& problem, std::span<const Aim> aims, Horizon horizon, ArgumentStyle style,
                          const SearchOptions& options) {
  const Model& model = *problem.model;
  Stepper stepper = stepperFor(problem, options);
  const Fire fire = [&](const ObjectModel& state, const Call& call) {
    TraceStep step = stepper.fire(state, call);
    const bool isUnmet = step.breach && step.breach->kind == BreachKind::Postcondition;
    if (isUnmet && problem.bounds.isDerived && leavesCompoundsOpen(model, call.operation)) {
      throw LimitReached(fmt::format("no collections and Strings within the bounds meet the postconditions of {}",
                                     nameOf(model, call.operation)));
    }
    return step;
  };
  return pursue(problem, aims, horizon, fire, style, options);
}

Exploration explorationOf(Exploration::Question question, std::size_t steps, const Pursuit& pursuit) {
  return {.question = question,
          .steps = steps,
          .stepsSearched = pursuit.stepsSearched,
          .restrictions = pursuit.restrictions,
          .undecided = pursuit.undecided};
}

void completeTraces(Exploration& exploration, const Problem& problem, SearchOptions options) {
  options.control = {};
  Stepper stepper(*problem.model, options);
  for (FoundTrace& found : exploration.traces) stepper.noteFireable(found.trace);
}

Exploration reach(const Problem& problem, const Expr& target, Horizon horizon, const SearchOptions& options) {
  requireValidStart(problem, options.control);
  const Expr lasting = withObjectsByName(target);
  Pursuit pursuit = pursueAsSimulated(problem, std::array{aim::stateWhere(lasting, options.control)}, horizon,
                                      ArgumentStyle::Plain, options);
  Exploration exploration = explorationOf(Exploration::Question::Reach, horizon.steps, pursuit);
  addIfFound(exploration, pursuit.traces.front(), TracePurpose::Target,
             fmt::format("It reaches {}", textOf(target.span)));
  completeTraces(exploration, problem, options);
  return exploration;
}

Exploration verify(const Problem& problem, Horizon horizon, const SearchOptions& options) {
  if (std::vector<Breach> breaches = breachesOf(problem.given, options.control); !breaches.empty())
    return {.question = Exploration::Question::Verify, .steps = horizon.steps, .ofStart = std::move(breaches.front())};
  Stepper stepper = stepperFor(problem, options);
  const std::array aims{aim::deadlock([&](const ObjectModel& state) { return stepper.fireable(state); }), aim::fault()};
  Pursuit pursuit = pursueAsSimulated(problem, aims, horizon, ArgumentStyle::Plain, options);
  Exploration exploration = explorationOf(Exploration::Question::Verify, horizon.steps, pursuit);
  std::optional<Trace>& deadlock = pursuit.traces.front();
  std::optional<Trace>& violation = pursuit.traces.back();
  if (!violation || (deadlock && deadlock->steps.size() < violation->steps.size()))
    addIfFound(exploration, deadlock, TracePurpose::Deadlock, "It ends in a deadlock.");
  addIfFound(exploration, violation, TracePurpose::Violation, "It ends in a violation.");
  completeTraces(exploration, problem, options);
  return exploration;
}

}  // namespace specimen
