#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/vectors.hpp"
#include "logic/solver.hpp"

/// Soft constraints: literals that a solution should make true if it can. Earlier ones matter more.
namespace specimen {

class Attempt;
class ForallSolver;

/// Which of the soft constraints in an unsatisfiable core give way.
enum class GiveUp { Last, LaterHalf };

/// Has `check` assume `hard` and all of `soft`, and takes out of `soft` what the solver's core blames, until the
/// verdict is no longer their fault.
template <class Assumption, class CoreSolver, class Check>
Verdict relaxByCores(const CoreSolver& solver, const std::vector<Assumption>& hard, std::vector<Assumption>& soft,
                     GiveUp giveUp, const Check& check) {
  for (;;) {
    std::vector<Assumption> assumptions = hard;
    assumptions.insert(assumptions.end(), soft.begin(), soft.end());
    if (const Verdict verdict = check(assumptions); verdict != Verdict::Unsatisfiable) return verdict;
    const auto blamed = filtered(soft, [&](Assumption each) { return std::ranges::count(solver.core(), each) > 0; });
    if (blamed.empty()) return Verdict::Unsatisfiable;
    const auto givenUp = std::span(blamed).subspan(giveUp == GiveUp::Last ? blamed.size() - 1 : blamed.size() / 2);
    std::erase_if(soft, [&](Assumption each) { return std::ranges::count(givenUp, each) > 0; });
  }
}

// Each of the following moves a solution that satisfies `kept` on to a better one, as far as a budget allows.

/// Quick if most of them can hold.
void satisfyByCores(Attempt& attempt, const std::vector<Lit>& kept, std::vector<Lit> soft, Effort& budget);
/// Asks for any one more, until there is none: quick if most of them hold already. Adds those that hold to `kept`.
void satisfyOneMore(Attempt& attempt, std::vector<Lit>& kept, std::vector<Lit> soft, Effort& budget);
/// Both in turn, for a maximal set.
void satisfyMost(Attempt& attempt, std::vector<Lit>& kept, const std::vector<Lit>& soft, Effort& budget);

/// Tries each by itself, since a refutation of a universal constraint has no core. Adds those that hold to `kept`.
void satisfyInTurn(ForallSolver& solver, std::vector<Lit>& kept, std::span<const Lit> soft);
/// Makes as few of the literals true as can be, and adds that bound to `kept`. Throws LimitReached.
void minimiseCount(ForallSolver& solver, std::vector<Lit>& kept, std::span<const Lit> counted);

}  // namespace specimen
