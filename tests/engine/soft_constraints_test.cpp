#include "engine/optimise/soft_constraints.hpp"

#include <doctest/doctest.h>

#include "base/control.hpp"
#include "engine/deepening.hpp"

namespace specimen {

TEST_CASE("of soft constraints that cannot hold together, the last gives way") {
  Circuit circuit;
  const Control control;
  const Lit first = circuit.input();
  const Lit second = circuit.input();
  const Lit third = circuit.input();
  Solver solver(circuit, 0, control);
  solver.require(!circuit.both(first, second));
  const auto check = [&](const std::vector<Lit>& assumptions) {
    Effort budget = anyEffort;
    return solver.check(assumptions, budget);
  };

  std::vector<Lit> soft{first, second, third};
  CHECK(relaxByCores(solver, {}, soft, GiveUp::Last, check) == Verdict::Satisfiable);
  CHECK(soft == std::vector{first, third});

  SUBCASE("a hard constraint never does") {
    CHECK(relaxByCores(solver, {second}, soft, GiveUp::Last, check) == Verdict::Satisfiable);
    CHECK(soft == std::vector{third});
    CHECK(relaxByCores(solver, {first, second}, soft, GiveUp::Last, check) == Verdict::Unsatisfiable);
  }
}

TEST_CASE("deepening stops at the first depth that settles the question, or else at the deepest") {
  std::size_t depth = 2;
  std::vector<std::pair<std::size_t, bool>> tries;
  const auto needs = [&](std::size_t needed) {
    return [&, needed](bool hasGrown) {
      tries.emplace_back(depth, hasGrown);
      return depth >= needed;
    };
  };
  CHECK(deepenUntil(depth, 20, needs(3)));
  CHECK_FALSE(deepenUntil(depth, 20, needs(21)));
  CHECK(tries == decltype(tries){{2, false}, {4, true}, {4, false}, {8, true}, {16, true}, {20, true}});
}

}  // namespace specimen
