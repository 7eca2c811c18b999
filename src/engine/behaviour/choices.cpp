#include "engine/behaviour/choices.hpp"

#include <fmt/core.h>

#include <array>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "engine/behaviour/footprint.hpp"
#include "engine/behaviour/rebase.hpp"
#include "engine/deepening.hpp"
#include "engine/forall/forall_solver.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "eval/statements/step.hpp"
#include "ground/behaviour/arguments.hpp"
#include "ground/behaviour/open_effect.hpp"
#include "ground/values/comparison.hpp"

namespace specimen {
namespace {

/// A concrete state, grounded for one step.
struct GroundState {
  Circuit circuit;
  Universe universe;
  RunContext context;
  Snapshot state;
  ForallSolver solver;

  GroundState(const Problem& now, const Footprint& footprint, std::size_t unrolling, const SearchOptions& options)
      : universe(now, footprint, roomFor(*now.model, footprint, unrolling)),
        context{circuit, universe, unrolling, options.control},
        state(context, universe.start()),
        solver(circuit, options) {
    circuit.obey(options.control);
  }

  static ClassCounts roomFor(const Model& model, const Footprint& footprint, std::size_t unrolling) {
    ClassCounts room(model.classes.size());
    for (const ClassId cls : footprint.created)
      room[cls] = static_cast<std::int64_t>(std::min(unrolling, budgets::deepestEffect));
    return room;
  }
};

/// Unrolls ever deeper until `isDone`. Returns why it had to give up, if it did.
std::string reasonIfNeverDone(const std::function<bool(std::size_t unrolling)>& isDone) {
  try {
    std::size_t unrolling = firstUnrolling;
    if (deepenUntil(unrolling, limits::unrollDepth, [&](bool) { return isDone(unrolling); })) return {};
  } catch (const LimitReached& limit) {
    return limit.what();
  }
  return fmt::format("a condition recurses more than {} deep, or calls an operation without a body",
                     limits::unrollDepth);
}

/// Whether no guess can hide an effect. If one can and cannot be widened, throws LimitReached.
bool hasRoomEnough(GroundState& present, const OpenEffect& effect, const std::vector<Lit>& needsMoreObjects) {
  const std::size_t unrolling = present.context.unrolling;
  if (present.solver.solve(std::array{effect.isOversized})) {
    if (unrolling < budgets::deepestCollections) return false;
    throw LimitReached(
        "the next state may need a larger collection or other qualifier values than were tried; --bounds sets a limit");
  }
  if (!present.solver.solve(needsMoreObjects)) return true;
  if (unrolling < budgets::deepestEffect) return false;
  throw LimitReached(fmt::format("the next state may need more than {} new objects of a class; --scope sets a limit",
                                 budgets::deepestEffect));
}

}  // namespace

AcceptableCalls acceptableCalls(const Problem& now, OperationId operation, std::size_t most,
                                const SearchOptions& options, std::span<const std::optional<Value>> fixed) {
  AcceptableCalls found;
  Evaluator evaluator(now.given, options.control);
  found.undecided = reasonIfNeverDone([&](std::size_t unrolling) {
    found = {};
    GroundState present(now, {}, unrolling, options);
    present.solver.limitTheoriesTo(budgets::effortPerFrequentQuery);
    Circuit& circuit = present.circuit;
    ForallSolver& solver = present.solver;
    const OpenArguments arguments =
        relevantArguments(present.context, present.state, operation, ArgumentValues::Any, Calls::Accepted, fixed);
    if (arguments.areValid == never) return true;
    const Admission admission = admitCall(present.context, present.state, operation, arguments.frame);
    solver.require(arguments.areValid);
    const std::vector<Lit> accepted{admission.isAccepted, !admission.cutOff};
    while (solver.solve(accepted)) {
      found.hasMore = found.calls.size() == most;
      if (found.hasMore) return true;
      std::vector<Lit> assumptions = accepted;
      satisfyInTurn(solver, assumptions, arguments.soft);
      solver.makeValuesPlain(assumptions);
      Call& call = found.calls.emplace_back(Call{operation});
      Lit isThis = always;
      for (const Sym& argument : arguments.frame) {
        call.arguments.push_back(decode(argument, solver.solution()));
        isThis = circuit.both(isThis, equal(circuit, argument, Sym(call.arguments.back())));
      }
      if (const std::optional<Breach> refusal = refusalOf(evaluator, call))
        throw InternalError("the solver's arguments break " + refusal->name);
      solver.require(!isThis);
    }
    if (solver.solve(std::array{admission.cutOff})) return false;
    if (!solver.solve(std::array{arguments.isOversized})) return true;
    if (unrolling < budgets::deepestCollections) return false;
    throw LimitReached("an argument may be a larger collection than was tried");
  });
  return found;
}

Successor nextState(const Problem& now, const Call& call, const SearchOptions& options) {
  const Footprint footprint = footprintOfContract(*now.model, call.operation);
  const std::vector<Sym> frame = mapped(call.arguments, [](const Value& argument) { return Sym(argument); });
  Successor next;
  next.undecided = reasonIfNeverDone([&](std::size_t unrolling) {
    GroundState present(now, footprint, unrolling, options);
    ForallSolver& solver = present.solver;
    const Admission admission = admitCall(present.context, present.state, call.operation, frame);
    const OpenEffect effect =
        anyEffect(present.context, present.state, call.operation, footprint, frame, admission.moves);
    const auto [isValid, validityIsCutOff] = effect.after->isValid();
    if (admission.cutOff != never) return false;
    std::vector<Lit> assumptions{effect.isAllowed, !effect.cutOff};
    if (!solver.solve(assumptions))
      return !solver.solve(std::array{effect.cutOff}) && hasRoomEnough(present, effect, {effect.mayExistBeyond});
    for (const std::vector<Lit>& counted : effect.cost.counted) minimiseCount(solver, assumptions, counted);
    assumptions.push_back(present.circuit.both(isValid, !validityIsCutOff));
    const bool keepsInvariants = solver.solve(assumptions);
    if (!keepsInvariants) {
      assumptions.back() = validityIsCutOff;
      if (solver.solve(assumptions)) return false;
      assumptions.back() = effect.mayNotBeLeast;
      if (!hasRoomEnough(present, effect, assumptions)) return false;
      assumptions.pop_back();
    }
    satisfyInTurn(solver, assumptions, effect.soft);
    solver.makeValuesPlain(assumptions);
    Effect chosen =
        rebased({effect.after->decode(solver.solution()), decode(effect.result, solver.solution())}, now.given);
    const std::optional<Breach> breach = takeStep(now.given, call, options.control, &chosen).breach;
    if (breach && (keepsInvariants || breach->kind == BreachKind::Postcondition))
      throw InternalError("the solver's next state breaks " + breach->name);
    next.state = std::move(chosen.state);
    next.result = std::move(chosen.result);
    return true;
  });
  return next;
}

}  // namespace specimen
