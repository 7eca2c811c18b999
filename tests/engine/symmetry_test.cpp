#include "engine/strategies/symmetry.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/optimise/agreement.hpp"
#include "engine/search.hpp"
#include "model/objects/isomorphism.hpp"
#include "puzzle.hpp"

namespace specimen {
namespace {

struct Tallies {
  std::size_t solutions = 0;
  std::size_t shapes = 0;
};

Tallies enumerate(const Puzzle& puzzle, bool symmetry) {
  SearchOptions options;
  options.strategies.symmetry = symmetry;
  Search search(puzzle.demands, {}, options);
  std::vector<ObjectModel> shapes;
  std::size_t solutions = 0;
  for (; search.next() == Answer::Found; ++solutions) {
    Attempt& attempt = search.attempt();
    ObjectModel objects = attempt.objects().decode(attempt.solution());
    if (std::ranges::none_of(shapes, [&](const ObjectModel& known) { return isomorphic(known, objects, 0); }))
      shapes.push_back(std::move(objects));
    attempt.require(!isCurrentModel(attempt));
  }
  return {solutions, shapes.size()};
}

TEST_CASE("blocking meets each labelled structure once, and symmetry breaking keeps one of each shape") {
  struct Example {
    std::string model;
    std::string bounds;
    std::size_t labelled;
    std::size_t shapes;
  };
  const std::string edges = "association E between N[*] role s N[*] role t end ";
  const std::vector<Example> examples{
      // Simple graphs on four nodes.
      {"class N end " + edges + "constraints context N inv: s = t and t->excludes(self)", "N_min = 4", 64, 11},
      // Directed graphs without loops on three.
      {"class N end " + edges + "constraints context N inv: t->excludes(self)", "N_min = 3", 64, 16},
      // Rooted forests on four.
      {"class N end composition E between N[0..1] role s N[*] role t end", "N_min = 4", 125, 9},
      // Forests on three, with ordered children; the roots have no order.
      {"class N end composition E between N[0..1] role s N[*] role t ordered end", "N_min = 3", 19, 4},
      // Functions on three, held in an attribute, beside a colour that is fixed.
      {"class N attributes f : N  c : Boolean end constraints context N inv: c = (f = self)", "N_min = 3", 27, 7},
      // Multisets of three numbers out of three, in bits.
      {"class N attributes x : Integer end constraints context N inv: x.abs() < 2",
       "N_min = 3\nInteger_min = -50\nInteger_max = 50", 27, 10},
      // Two links with objects among two nodes.
      {"class N end associationclass L between N[*] role s N[*] role t end", "N_min = 2\nL_min = 2", 12, 4},
  };
  for (const Example& each : examples) {
    INFO(each.model);
    const Puzzle puzzle("model M " + each.model, each.bounds + "\nE_min = 0\nE_max = -1");
    const Tallies plain = enumerate(puzzle, false);
    const Tallies broken = enumerate(puzzle, true);
    CHECK(plain.solutions == each.labelled);
    CHECK(plain.shapes == each.shapes);
    CHECK(broken.shapes == each.shapes);
    CHECK(broken.solutions < each.labelled);
  }
}

TEST_CASE("symmetry is left alone where an expression sees the names of objects") {
  Inputs inputs;
  const Model model = inputs.model(R"(model M
    class A attributes n : Integer  pick : Integer derived = bs->any(true).n
      operations firstN() : Integer = bs->asSequence()->first().n end
    class B attributes n : Integer end
    class C < B end
    association Plain between A[*] role owners B[*] role bs end
    association Listed between A[*] role lists B[*] role items ordered end
    association Computed between A[*] role sources ordered B[*] role targets derived = self.bs end)");
  const std::vector<std::pair<std::string, std::string>> marks{
      {"A.allInstances->forAll(a | a.bs->exists(b | b.n = a.n))", ""},
      {"A.allInstances->collect(items->first().n)", ""},
      {"A.allInstances.n->asSequence()", ""},
      {"A.allInstances->any(n > 0).n", "A"},
      {"A.allInstances->sortedBy(n)->first().bs->size()", "A"},
      {"C.allInstances->iterate(c; last : Integer = 0 | c.n)", "C"},
      {"A.allInstances.pick", "BC"},
      {"A.allInstances->collect(firstN())", "BC"},
      {"A.allInstances->collect(items->closure(b | b.owners.bs).n)", "BC"},
      {"B.allInstances->collect(sources->first().n)", "A"},
      {"A.allInstances->collect(useToId())", "A"},
      {"C.byUseId('c1').n", "C"},
      {"Set{Tuple{c = C.allInstances}}->asSequence()->size()", "C"},
  };
  for (const auto& each : marks) {
    const auto matters = classesWhoseNamesMatter(model, inputs.terms(model, each.first));
    std::string marked;
    for (const ClassId cls : model.classes.ids()) marked += matters[cls] ? model.classes[cls].name : "";
    CHECK_MESSAGE(marked == each.second, each.first);
  }
}

}  // namespace
}  // namespace specimen
