#include "engine/optimise/populate.hpp"

#include <doctest/doctest.h>

#include "engine/strategies/stages.hpp"
#include "puzzle.hpp"

namespace specimen {
namespace {

const std::string optional = "A_min = 0\nA_max = 4\nB_min = 0\nB_max = 4";

TEST_CASE("an object model is kept if the search is stopped while it grows") {
  const Puzzle puzzle("model M class A end class B end", optional);
  std::atomic<bool> interrupted = false;
  SearchOptions options;
  options.control.interrupted = &interrupted;
  Search search(puzzle.demands, {}, options);
  // Leaves something to grow, which takes the solver.
  search.require([](Attempt& attempt) { return !attempt.objects().allInstances({0}).front().guard; });
  REQUIRE(search.next() == Answer::Found);
  interrupted = true;
  Population population;
  CHECK_THROWS_AS(populate(puzzle.demands, search, {}, population), Stopped);
  CHECK(population.objects);
  CHECK_FALSE(population.isMaximal);
}

TEST_CASE("few objects are tried first even in small bounds, if an invariant recurses") {
  const auto stagesWith = [](const std::string& invariant) {
    const Puzzle puzzle(R"(model M class B end class A operations
        plain(n : Integer) : Boolean = n > 0
        even(n : Integer) : Boolean = n = 0 or odd(n - 1)
        odd(n : Integer) : Boolean = n > 0 and even(n - 1) end constraints context A inv: )" +
                            invariant,
                        optional);
    return narrowStages(puzzle.demands, {}, ClassCounts(2, 1), {}).size();
  };
  CHECK(stagesWith("plain(2)") == 0);
  CHECK(stagesWith("even(2)") > 0);
}

}  // namespace
}  // namespace specimen
