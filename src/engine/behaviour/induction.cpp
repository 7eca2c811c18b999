#include "engine/behaviour/induction.hpp"

#include "base/budgets.hpp"
#include "engine/behaviour/effect_choice.hpp"
#include "ground/behaviour/any_state.hpp"
#include "ground/behaviour/execution.hpp"

namespace specimen {

std::set<OperationId> soundInAnyState(const RunContext& chain, const Content& state,
                                      const std::set<OperationId>& operations,
                                      const std::map<OperationId, Footprint>& contracts, const SearchOptions& options) {
  Circuit circuit;
  circuit.obey(options.control);
  RunContext context{circuit, chain.universe, chain.unrolling, chain.control, chain.nextRank, chain.listsValues};
  const OpenState open = anyStateLike(circuit, state);
  const auto before = std::make_shared<Snapshot>(context, open.content);
  const auto [wasValid, wasCutOff] = before->isValid();
  const Lit isStart =
      circuit.all({open.isInBounds, before->objects().wellFormed(), circuit.either(wasValid, wasCutOff)});
  std::set<OperationId> sound;
  for (const OperationId operation : operations) {
    const OpenArguments arguments =
        relevantArguments(context, *before, operation, ArgumentValues::OfBounds, Calls::Accepted);
    if (arguments.areValid == never) continue;
    const Admission admission = admitCall(context, *before, operation, arguments.frame);
    const std::vector<Sym> frame = narrowed(*before, operation, arguments.frame);
    ForallSolver solver(circuit, options);
    solver.require(circuit.all({isStart, arguments.areValid, admission.isAccepted}));
    if (contracts.contains(operation)) {
      const EffectChoice choice =
          chooseEffect(context, *before, operation, contracts.at(operation), frame, admission.moves);
      const auto [isValid, cutOff] = choice.effect.after->isValid();
      solver.requireForall(choice.noneIs(circuit, circuit.all({isValid, !cutOff, !choice.effect.cutOff}), always, 0));
    } else {
      const Executed executed = execute(context, before, operation, frame, admission.moves);
      const auto [isValid, cutOff] = Snapshot(context, executed.after).isValid();
      solver.require(
          circuit.both(!executed.lacksRoom, circuit.any({executed.fails, executed.cutOff, cutOff, !isValid})));
    }
    Effort budget = circuit.hasVariables() || contracts.contains(operation) ? budgets::effortPerRareQuery : anyEffort;
    if (solver.check({}, budget) == Verdict::Unsatisfiable) sound.insert(operation);
  }
  return sound;
}

}  // namespace specimen
