#include "engine/optimise/soft_constraints.hpp"

#include "base/budgets.hpp"
#include "engine/attempt.hpp"
#include "engine/forall/forall_solver.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

/// Each call to the solver takes time in proportion to the formula, whatever work it reports.
Verdict improve(Attempt& attempt, const std::vector<Lit>& assumptions, Effort& budget) {
  budget -= std::min<Effort>(budget, attempt.circuit().size());
  return attempt.improve(assumptions, budget);
}

}  // namespace

void satisfyByCores(Attempt& attempt, const std::vector<Lit>& kept, std::vector<Lit> soft, Effort& budget) {
  std::erase_if(soft, std::mem_fn(&Lit::isConstant));
  relaxByCores(attempt, kept, soft, GiveUp::Last, [&](const std::vector<Lit>& assumptions) {
    const bool allHold = std::ranges::all_of(soft, [&](Lit lit) { return attempt.solution()[lit]; });
    return allHold ? Verdict::Satisfiable : improve(attempt, assumptions, budget);
  });
}

void satisfyOneMore(Attempt& attempt, std::vector<Lit>& kept, std::vector<Lit> soft, Effort& budget) {
  std::erase_if(soft, std::mem_fn(&Lit::isConstant));
  const auto holds = [&](Lit lit) { return attempt.solution()[lit]; };
  for (;;) {
    std::ranges::copy_if(soft, std::back_inserter(kept), holds);
    std::erase_if(soft, holds);
    if (soft.empty()) return;
    std::vector<Lit> assumptions = kept;
    assumptions.push_back(attempt.circuit().any(soft));
    if (improve(attempt, assumptions, budget) != Verdict::Satisfiable) return;
  }
}

void satisfyMost(Attempt& attempt, std::vector<Lit>& kept, const std::vector<Lit>& soft, Effort& budget) {
  Effort half = budget / 2;
  budget -= half;
  satisfyByCores(attempt, kept, soft, half);
  budget += half;
  satisfyOneMore(attempt, kept, soft, budget);
}

void satisfyInTurn(ForallSolver& solver, std::vector<Lit>& kept, std::span<const Lit> soft) {
  for (const Lit lit : soft) {
    if (lit.isConstant()) continue;
    kept.push_back(lit);
    Effort budget = budgets::effortPerSoft;
    if (!solver.solution()[lit] && solver.check(kept, budget) != Verdict::Satisfiable) kept.pop_back();
  }
}

void minimiseCount(ForallSolver& solver, std::vector<Lit>& kept, std::span<const Lit> counted) {
  const auto count = [&] { return std::ranges::count_if(counted, [&](Lit lit) { return solver.solution()[lit]; }); };
  // From below, since the least is mostly small and a small bound is a small formula.
  std::int64_t least = 0;
  for (std::int64_t stride = 1; least < count(); stride *= 2) {
    const std::int64_t bound = std::min(least + stride - 1, (least + count() - 1) / 2);
    kept.push_back(atMost(solver.circuit(), counted, bound));
    if (!solver.solve(kept)) least = bound + 1;
    kept.pop_back();
  }
  kept.push_back(atMost(solver.circuit(), counted, least));
}

}  // namespace specimen
