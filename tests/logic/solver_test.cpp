#include "logic/solver.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

#include "logic/counting.hpp"
#include "logic/linear.hpp"
#include "logic/parts.hpp"

namespace specimen {
namespace {

struct Solving {
  Control control;
  Circuit circuit;
  Solver solver{circuit, 0, control};
  Effort unlimited = anyEffort;

  /// Unsatisfiable, and hard, if there are more pigeons than holes.
  Lit eachPigeonHasOwnHole(std::size_t pigeons, std::size_t holes) {
    std::vector<std::vector<Lit>> byHole(holes);
    std::vector<Lit> rules;
    for (std::size_t pigeon = 0; pigeon < pigeons; ++pigeon) {
      std::vector<Lit> own;
      own.reserve(byHole.size());
      for (std::vector<Lit>& hole : byHole) own.push_back(hole.emplace_back(circuit.input()));
      rules.push_back(circuit.any(own));
    }
    for (const std::vector<Lit>& hole : byHole) rules.push_back(atMost(circuit, hole, 1));
    return circuit.all(rules);
  }

  /// That a new word of 0..255 is this number's square root.
  Lit hasRoot(std::int64_t square) {
    Lit fits;
    const Word root = freshWord(circuit, 0, 255, fits);
    return equal(circuit, multiply(circuit, root, root), Word::of(square));
  }
};

TEST_CASE("verdicts, solutions and cores agree with truth tables while a random circuit grows") {
  constexpr std::uint32_t inputCount = 6;
  std::mt19937 random(1);
  std::array<int, 2> verdicts{};
  for (int round = 0; round < 40; ++round) {
    Solving solving;
    Circuit& circuit = solving.circuit;
    std::vector<Lit> lits(inputCount);
    std::ranges::generate(lits, [&] { return circuit.input(); });
    const auto pick = [&] { return random() % 2 == 0 ? lits[random() % lits.size()] : !lits[random() % lits.size()]; };
    std::vector<Lit> required;
    const auto satisfies = [&](const Assignment& is, const std::vector<Lit>& assumed) {
      const auto holds = [&](Lit lit) { return is[lit]; };
      return std::ranges::all_of(required, holds) && std::ranges::all_of(assumed, holds);
    };
    const auto isSatisfiable = [&](const std::vector<Lit>& assumed) {
      for (std::uint32_t pattern = 0; pattern < 1U << inputCount; ++pattern) {
        std::vector<std::uint32_t> set;
        for (std::uint32_t i = 0; i < inputCount; ++i) {
          if ((pattern >> i & 1U) != 0) set.push_back(lits[i].gate());
        }
        if (satisfies(Assignment(circuit, set), assumed)) return true;
      }
      return false;
    };
    for (int step = 1; step <= 40; ++step) {
      const std::vector operands{pick(), pick(), pick()};
      lits.push_back(step % 2 == 0 ? circuit.all(operands) : circuit.choose(operands[0], operands[1], operands[2]));
      if (step % 12 == 0) solving.solver.require(required.emplace_back(pick()));
      const std::vector assumed{pick(), pick(), pick()};
      const bool found = solving.solver.check(assumed, solving.unlimited) == Verdict::Satisfiable;
      ++verdicts.at(found ? 1 : 0);
      if (found) {
        REQUIRE(satisfies(Assignment(circuit, solving.solver.trueInputs()), assumed));
        continue;
      }
      REQUIRE_FALSE(isSatisfiable(solving.solver.core()));
      for (const Lit blamed : solving.solver.core()) REQUIRE(std::ranges::count(assumed, blamed) > 0);
    }
  }
  CHECK(std::ranges::min(verdicts) > 50);
}

TEST_CASE_FIXTURE(Solving, "a core leaves out what has no part in the contradiction") {
  const std::vector in{circuit.input(), circuit.input(), circuit.input()};
  solver.requireAny(std::array{!in[0], !in[2]});
  REQUIRE(solver.check(std::array{in[2], always, in[1], in[0]}, unlimited) == Verdict::Unsatisfiable);
  CHECK(solver.core() == std::vector{in[2], in[0]});
  REQUIRE(solver.check(std::array{in[1], never}, unlimited) == Verdict::Unsatisfiable);
  CHECK(solver.core() == std::vector{never});
  REQUIRE(solver.check(std::array{in[0], !in[1], in[1]}, unlimited) == Verdict::Unsatisfiable);
  CHECK(solver.core() == std::vector{!in[1], in[1]});
  solver.require(never);
  REQUIRE(solver.check(std::array{in[1]}, unlimited) == Verdict::Unsatisfiable);
  CHECK(solver.core().empty());
}

TEST_CASE_FIXTURE(Solving, "a spent budget is no verdict, and the solver goes on afterwards") {
  const Lit hard = eachPigeonHasOwnHole(14, 13);
  const Lit easy = eachPigeonHasOwnHole(4, 3);
  Effort budget = 20'000;
  CHECK(solver.check(std::array{hard}, budget) == Verdict::OutOfBudget);
  CHECK(budget == 0);
  CHECK(solver.check({}, budget) == Verdict::OutOfBudget);
  budget = 10'000'000;
  CHECK(solver.check(std::array{easy}, budget) == Verdict::Unsatisfiable);
  CHECK(budget > 0);
  CHECK(budget < 10'000'000);
  CHECK(solver.check({}, unlimited) == Verdict::Satisfiable);
  CHECK(unlimited == anyEffort);
}

TEST_CASE("the same formula costs the same effort") {
  const auto leftOver = [] {
    Solving solving;
    Effort budget = 50'000'000;
    solving.solver.require(solving.eachPigeonHasOwnHole(6, 5));
    REQUIRE(solving.solver.check({}, budget) == Verdict::Unsatisfiable);
    return budget;
  };
  CHECK(leftOver() == leftOver());
}

TEST_CASE("an interrupt stops a check") {
  const std::atomic<bool> interrupted = true;
  Solving solving{.control = {.interrupted = &interrupted}};
  CHECK_THROWS_AS(solving.solver.check(std::array{solving.eachPigeonHasOwnHole(14, 13)}, solving.unlimited), Stopped);
}

TEST_CASE_FIXTURE(Solving, "independent parts are solved apart, alike for any number of jobs") {
  std::vector<Lit> requirements;
  // Enough different ones for several solvers, and each twice.
  requirements.reserve(60);
  for (std::int64_t i = 0; i < 60; ++i) requirements.push_back(hasRoot((200 + i / 2) * (200 + i / 2)));
  const Parts parts(circuit, requirements);
  CHECK(parts.largestShare() < 0.05);
  const auto solution = parts.solve(0, 1, anyEffort, control);
  REQUIRE(solution);
  CHECK(Assignment(circuit, *solution)[circuit.all(requirements)]);
  CHECK(parts.solve(0, 3, anyEffort, control) == solution);

  requirements.push_back(hasRoot(17));
  CHECK_FALSE(Parts(circuit, requirements).solve(0, 2, anyEffort, control));
}

TEST_CASE_FIXTURE(Solving, "parts that share an input are one part") {
  const Lit shared = circuit.input();
  const std::array requirements{circuit.either(shared, hasRoot(17)), circuit.either(!shared, hasRoot(49))};
  const Parts parts(circuit, requirements);
  CHECK(parts.largestShare() > 0.9);
  const auto solution = parts.solve(0, 1, anyEffort, control);
  REQUIRE(solution);
  CHECK(Assignment(circuit, *solution)[circuit.both(requirements[0], requirements[1])]);
}

TEST_CASE("linear systems are over natural numbers") {
  const Control control;
  LinearSystem system(control);
  Effort budget = anyEffort;
  const LinearSum x = system.newVariable();
  const LinearSum y = system.newVariable();
  const auto sum = [&](std::int64_t xs, std::int64_t ys, std::int64_t constant) {
    return LinearSum{.constant = constant}.add(x, xs).add(y, ys);
  };
  const auto group = [&](std::vector<Inequality> inequalities) { return system.addGroup(inequalities); };
  const std::size_t threeXAreTwoY = group({{sum(3, -2, 0)}, {sum(-3, 2, 0)}});
  const std::size_t someX = group({{sum(1, 0, -1)}});
  const std::size_t fewY = group({{sum(0, -1, 2)}});
  const std::size_t manyYUnlessNoX = group({{sum(0, 1, -1'000), {sum(-1, 0, 0)}}});
  const std::size_t negativeX = group({{sum(-1, 0, -1)}});

  REQUIRE(system.check(std::array{threeXAreTwoY, someX, fewY}, budget) == Verdict::Unsatisfiable);
  CHECK(system.core() == std::vector{threeXAreTwoY, someX, fewY});
  REQUIRE(system.check(std::array{fewY, negativeX}, budget) == Verdict::Unsatisfiable);
  CHECK(system.core() == std::vector{negativeX});
  REQUIRE(system.check(std::array{fewY, manyYUnlessNoX}, budget) == Verdict::Satisfiable);
  CHECK(system.valueOf(x) == 0);

  REQUIRE(system.check(std::array{threeXAreTwoY, someX, manyYUnlessNoX}, budget) == Verdict::Satisfiable);
  system.minimise(sum(1, 1, 0), budget);
  CHECK(system.valueOf(x) == 668);
  CHECK(system.valueOf(y) == 1'002);

  REQUIRE(system.check(std::array{fewY}, budget) == Verdict::Satisfiable);
  system.minimise(sum(0, -1, 0), budget);
  CHECK(system.valueOf(y) == 2);
  Effort nothing = 0;
  CHECK(system.check(std::array{fewY}, nothing) == Verdict::OutOfBudget);
}

}  // namespace
}  // namespace specimen
