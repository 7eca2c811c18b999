#include <doctest/doctest.h>

#include <algorithm>

#include "brute_force.hpp"
#include "jobs/mutation/analysis.hpp"
#include "jobs/mutation/sites.hpp"
#include "rounds.hpp"
#include "support/inputs.hpp"
#include "write/soil.hpp"
#include "write/witness.hpp"

namespace specimen {
namespace {

const std::string modelText = R"(model M
class A
attributes
  n : Integer
  twice : Integer derived = n + n.abs()
operations
  isAbove(k : Integer) : Boolean = n > k and n >= 0
end
class B
attributes
  on : Boolean
end
association R between A[0..1] role a B[0..2] role bs end
constraints
context A inv one: bs->exists(on) implies bs->select(not on)->size() <= n
context B inv two: a.n <> 1 or on = true
context x, y : A inv three: x <> y implies x.n.min(y.n) < 1
)";

const std::string boundsText = R"(
Integer_min = -1
Integer_max = 1
A_min = 0
A_max = 2
B_min = 1
B_max = 2
R_min = 0
R_max = -1
A_one = inactive
B_two = inactive
A_three = inactive
)";

/// Each object model of the bounds that meets the multiplicities, with what the site says of it.
std::string behaviourOf(const std::string& text, Dialect dialect, const Site& site) {
  Inputs inputs;
  const Model model = inputs.model(text, dialect);
  const ScriptState empty{ObjectModel(model)};
  const Expr values = inputs.expression(
      empty, site.kind == SiteKind::Query
                 ? "A.allInstances->asSequence()->collect(a | Sequence{-1..1}->collect(k | a.isAbove(k)))"
                 : "A.allInstances->asSequence().twice");
  const Problem problem{&model, inputs.bounds(model, boundsText), empty.objects};
  const std::vector<ObjectModel> all = bruteForce(problem, 100'000).value();
  std::string behaviour;
  for (const ObjectModel& objects : all) {
    Evaluator evaluator(objects, inputs.control);
    if (site.kind == SiteKind::Multiplicity) {
      behaviour += soilScript(objects);
    } else {
      behaviour += toString(site.kind == SiteKind::Invariant ? Value::boolean(evaluator.holds(site.invariant))
                                                             : evaluator.evaluate(values));
    }
  }
  return behaviour;
}

TEST_CASE("a mutant is equivalent just if brute force sees no difference in the edited model") {
  Inputs inputs;
  const Model model = inputs.model(modelText, eachDialect());
  const std::array files{model.classes.begin()->span.file};
  const std::vector<Site> sites = sitesOf(model, files);
  const std::vector<Mutant> mutants = mutantsOf(model, files, sites, operatorsNamed({}), inputs.sources, {});
  const Problem problem{&model, inputs.bounds(model, boundsText), ObjectModel(model)};
  SearchOptions options;
  MutationSetup setup{problem, std::nullopt, {}, witnessScript, options};
  for (const Mutant& mutant : mutants) setup.mutants.push_back(&mutant);
  const auto analyse = [&] {
    VersionTable table(std::nullopt);
    return analyseMutants(setup, {}, table).mutants;
  };
  const std::vector<MutantResult> atOnce = analyse();
  options.strategies.smallProblem = 0;
  options.jobs = 2;
  const std::vector<MutantResult> inStages = analyse();

  std::map<const Site*, std::string> originals;
  for (const Site& site : sites) originals[&site] = behaviourOf(modelText, model.dialect, site);
  for (std::size_t index = 0; index < mutants.size(); ++index) {
    const std::string edited = mutants[index].editedFile();
    CAPTURE(edited);
    const Site& site = mutants[index].site();
    const Fate expected =
        behaviourOf(edited, model.dialect, site) == originals[&site] ? Fate::Equivalent : Fate::Survived;
    CHECK(atOnce[index].fate == expected);
    CHECK(inStages[index].fate == expected);
  }
  CHECK(std::ranges::count(atOnce, Fate::Equivalent, &MutantResult::fate) > 10);
}

}  // namespace
}  // namespace specimen
