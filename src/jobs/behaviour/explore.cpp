#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"
#include "engine/behaviour/objectives.hpp"
#include "jobs/behaviour/exploring.hpp"
#include "jobs/setup.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// The target is read in later states, where the object may be gone, or another may have its name.
Expr withObjectsByName(Expr expr) {
  for (Expr& operand : expr.operands) operand = withObjectsByName(std::move(operand));
  const auto* literal = expr.as<node::Literal>();
  if (literal == nullptr || literal->value.asObject() == nullptr) return expr;
  return makeExpr(node::ObjectNamed{}, expr.type, expr.span,
                  {constantOf(Value::string(literal->value.asObject()->name), Type::of(TypeKind::String))});
}

void addIfFound(Exploration& exploration, std::optional<Trace>& trace, TracePurpose purpose, const std::string& note) {
  if (!trace) return;
  trace->notes = {note};
  const bool isShortest = exploration.isShortest(*trace);
  exploration.traces.push_back({purpose, std::move(*trace), isShortest});
}

}  // namespace

Problem behaviourProblem(ObjectModel start, std::optional<Bounds> bounds, std::optional<std::int64_t> scope) {
  const Model& model = start.model();
  const auto canAct = [&](ObjectId object) { return !stepOperations(model, start[object].identity->cls).empty(); };
  if (std::ranges::none_of(start.objects(), canAct)) {
    if (model.net) throw InputError({}, "the net has no transition");
    throw InputError({}, "no object of the starting state has an operation that a step could call",
                     start.size() == 0 ? "give the objects to start with by --state" : "queries are not steps");
  }
  if (!bounds) bounds = deriveBounds(model, start, {}, scope);
  return makeProblem(std::move(*bounds), std::move(start), {});
}

void requireValidStart(const Problem& problem, const Control& control) {
  const std::vector<Breach> breaches = breachesOf(problem.given, control);
  if (breaches.empty()) return;
  const Breach& first = breaches.front();
  throw InputError(first.span, fmt::format("the starting state breaks {}{}{}", first.name,
                                           first.detail.empty() ? "" : " ", first.detail));
}

FoundTraces findSimulatedTraces(const Problem& problem, std::span<const Objective> objectives, std::size_t steps,
                                ArgumentStyle style, const SearchOptions& options) {
  Stepper stepper(*problem.model, options, problem.bounds);
  const Fire fire = [&](const ObjectModel& state, const Call& call) { return stepper.fire(state, call); };
  return findTraces(problem, objectives, steps, fire, style, options);
}

Exploration explorationOf(Exploration::Question question, std::size_t steps, const FoundTraces& foundTraces) {
  return {.question = question,
          .steps = steps,
          .stepsSearched = foundTraces.stepsSearched,
          .restrictions = foundTraces.restrictions,
          .undecided = foundTraces.undecided};
}

void completeTraces(Exploration& exploration, const Problem& problem, SearchOptions options) {
  options.control = {};
  Stepper stepper(*problem.model, options);
  for (FoundTrace& found : exploration.traces) stepper.noteFireable(found.trace);
}

Exploration reach(const Problem& problem, const Expr& target, std::size_t steps, const SearchOptions& options) {
  requireValidStart(problem, options.control);
  const Expr lasting = withObjectsByName(target);
  FoundTraces foundTraces = findSimulatedTraces(problem, std::array{objective::stateWhere(lasting, options.control)},
                                                steps, ArgumentStyle::Plain, options);
  Exploration exploration = explorationOf(Exploration::Question::Reach, steps, foundTraces);
  addIfFound(exploration, foundTraces.traces.front(), TracePurpose::Target,
             fmt::format("It reaches {}", textOf(target.span)));
  completeTraces(exploration, problem, options);
  return exploration;
}

Exploration verify(const Problem& problem, std::size_t steps, const SearchOptions& options) {
  if (std::vector<Breach> breaches = breachesOf(problem.given, options.control); !breaches.empty())
    return {.question = Exploration::Question::Verify, .steps = steps, .ofStart = std::move(breaches.front())};
  Stepper stepper(*problem.model, options);
  const std::array objectives{objective::deadlock([&](const ObjectModel& state) { return stepper.fireable(state); }),
                              objective::fault()};
  FoundTraces foundTraces = findSimulatedTraces(problem, objectives, steps, ArgumentStyle::Plain, options);
  Exploration exploration = explorationOf(Exploration::Question::Verify, steps, foundTraces);
  std::optional<Trace>& deadlock = foundTraces.traces.front();
  std::optional<Trace>& violation = foundTraces.traces.back();
  if (!violation || (deadlock && deadlock->steps.size() < violation->steps.size()))
    addIfFound(exploration, deadlock, TracePurpose::Deadlock, "It ends in a deadlock.");
  addIfFound(exploration, violation, TracePurpose::Violation, "It ends in a violation.");
  completeTraces(exploration, problem, options);
  return exploration;
}

}  // namespace specimen
