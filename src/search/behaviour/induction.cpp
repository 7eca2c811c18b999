#include "search/behaviour/induction.hpp"

#include "ground/behaviour/any_state.hpp"
#include "ground/behaviour/execution.hpp"
#include "search/behaviour/prover.hpp"

namespace specimen {

std::set<OperationId> soundInAnyState(const RunContext& chain, const Content& state,
                                      const std::set<OperationId>& operations, ArgumentValues values,
                                      const SearchOptions& options) {
  Circuit circuit;
  circuit.obey(options.control);
  RunContext context{circuit, chain.universe, chain.unrolling, chain.control, chain.nextRank};
  const OpenState open = anyStateLike(circuit, state);
  const auto before = std::make_shared<Snapshot>(context, open.content);
  const auto [wasValid, wasCutOff] = before->isValid();
  const Lit isStart =
      circuit.all({open.isInBounds, before->objects().wellFormed(), circuit.either(wasValid, wasCutOff)});
  std::set<OperationId> sound;
  for (const OperationId operation : operations) {
    const OpenArguments arguments = anyArguments(context, *before, operation, values);
    const Admission admission = admitCall(context, *before, operation, arguments.frame);
    const Executed executed =
        execute(context, before, operation, narrowed(*before, operation, arguments.frame), admission.moves);
    const auto [isValid, cutOff] = Snapshot(context, executed.after).isValid();
    Prover prover(circuit, options);
    prover.require(circuit.all({isStart, arguments.areValid, admission.isAccepted, !executed.lacksRoom,
                                circuit.any({executed.fails, executed.cutOff, cutOff, !isValid})}));
    if (!prover.solve({})) sound.insert(operation);
  }
  return sound;
}

}  // namespace specimen
