#include <doctest/doctest.h>

#include <algorithm>

#include "brute_force.hpp"
#include "engine/variants/miter.hpp"
#include "engine/variants/step_proof.hpp"
#include "engine/variants/variant_proof.hpp"
#include "formats/soil/write_script.hpp"
#include "jobs/mutation/analysis.hpp"
#include "jobs/mutation/operators/sites.hpp"
#include "jobs/mutation/traces.hpp"
#include "jobs/setup.hpp"
#include "rounds.hpp"
#include "support/inputs.hpp"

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
  MutationSetup setup{problem, std::nullopt, {}, options};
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

const std::string behaviourText = R"(model M
class A
attributes
  n : Integer
  total : Integer derived = n + bs->size()
operations
  move(other : A, k : Integer)
    begin
      declare old : Integer;
      old := self.n;
      self.n := old - k;
      if other.n >= 0 then other.n := other.n + k end
    end
    pre some: k > 0
    post less: total < total@pre or other = self
  grow()
    begin
      declare b : B;
      b := new B;
      b.m := self.n + 1;
      insert (self, b) into R;
      self.move(self, b.m)
    end
  adopt(b : B)
    begin insert (self, b) into R; for each in self.bs do self.n := self.n + each.m end end
    post has: bs->includes(b)
  drop(c : C)
    begin destroy c; declare d : C; d := new C; d.on := true end
    post left: C.allInstances->exists(on) and C.allInstances->size() >= C.allInstances@pre->size()
  swap(b : B)
    pre positive: n > 0
    post gone: n > n@pre and (b.isDefined implies B.allInstances->includes(b))
end
class B attributes m : Integer end
class C attributes on : Boolean end
association R between A[0..1] role a B[*] role bs end
constraints
context A inv natural: n >= 0
context B inv positive: m > 0
)";

// A run looks for small tests first, which would hide a false proof.
TEST_CASE("no proof for any size succeeds for a mutant that a test kills") {
  Inputs inputs;
  const Model model = inputs.model(behaviourText, eachDialect());
  const std::vector files{model.classes.begin()->span.file};
  const std::vector<Site> sites = sitesOf(model, files, true);
  const std::vector<std::string> operators{"ABS", "ROR", "LCR", "JL5", "structure", "behaviour"};
  const std::vector<Mutant> mutants = mutantsOf(model, files, sites, operatorsNamed(operators), inputs.sources, {});
  const Problem problem{&model, deriveBounds(model, ObjectModel(model), termsFor(sites), 2), ObjectModel(model)};
  const Demands demands(problem);
  const SearchOptions options;
  MutationSetup setup{.problem = problem, .options = options, .files = files};
  for (const Mutant& mutant : mutants) setup.mutants.push_back(&mutant);
  VersionTable table(std::nullopt);
  const std::vector<MutantResult> results = analyseMutants(setup, {}, table).mutants;
  for (const MutantResult& result : results) {
    if (result.fate != Fate::Survived) continue;
    CAPTURE(result.mutant->editedFile());
    const Site& site = result.mutant->site();
    Requirements requirements = demands.all();
    std::erase_if(requirements,
                  [&](const Requirement& each) { return each.need == Need::Invariant || isOf(each, site); });
    const Standing standing =
        site.isOfSteps ? standingOfSteps(demands, MutatedModel(setup, *result.mutant, options).model(), std::nullopt,
                                         ProofEffort::Quick, {})
                       : standingOfVariant(demands, result.mutant->variant, requirements, ProofEffort::Quick, {});
    CHECK(standing == Standing::Open);
  }
  CHECK(std::ranges::count(results, Fate::Survived, &MutantResult::fate) > 100);
  CHECK(std::ranges::count(results, true, &MutantResult::forAnyNumber) > 10);
}

}  // namespace
}  // namespace specimen
