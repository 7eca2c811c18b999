#include "jobs/mutation/operators/mutants.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>

#include "base/system/files.hpp"
#include "jobs/mutation/metrics.hpp"
#include "jobs/mutation/operators/operators.hpp"
#include "jobs/mutation/operators/sites.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

using Texts = std::vector<std::string>;

struct Mutated {
  Sources sources;
  std::vector<const SourceFile*> files;
  Model model;
  std::vector<Site> sites;
  std::vector<Mutant> mutants;

  explicit Mutated(const std::string& text, const Texts& operators = {})
      : files{&sources.add("m.use", text)},
        model(readModel(*files.front())),
        sites(sitesOf(model, files)),
        mutants(mutantsOf(model, files, sites, operatorsNamed(operators), sources, {})) {}
};

const std::string diagram = R"(model M
class A
attributes
  n : Integer
  m : Integer
  p : Boolean
  q : Boolean
  s : String
  ns : Sequence(Integer)
operations
  step()
end
association R between A[*] role up A[*] role down end
constraints
context A::step() post: )";

TEST_CASE("each operator gives exactly its mutants") {
  const std::tuple<std::string, std::string, Texts> cases[] = {
      {"JL1", "n = m or n <> 1", {"n <> m or n <> 1", "n = m or n = 1"}},
      {"JL2", "n >= m or n > 1", {"n < m or n > 1", "n >= m or n <= 1"}},
      {"JL3", "n <= m or n < 1", {"n > m or n < 1", "n <= m or n >= 1"}},
      {"JL4", "true or p = false", {"false or p = false", "true or p = true"}},
      {"JL5", "n@pre < up@pre.n->sum()", {"n < up@pre.n->sum()", "n@pre < up.n->sum()"}},
      {"JL6", "up->forAll(a, b | a.n = b.n)", {"up->exists(a, b | not (a.n = b.n))"}},
      {"JL7", "up->exists(p)", {"up->forAll(not p)"}},
      {"JL8",
       "up->includes(self) or ns->excludes(1)",
       {"up->excludes(self) or ns->excludes(1)", "up->includes(self) or ns->includes(1)"}},
      {"JL9", "up->select(p) = up->reject(q)", {"up->reject(p) = up->reject(q)"}},
      {"JL10", "ns->min() < n.max(m)", {"ns->max() < n.max(m)", "ns->min() < n.min(m)"}},
      {"JL11", "ns->first() < ns->last", {"ns->last() < ns->last", "ns->first() < ns->first"}},
      {"JL12", "up->select(p)->isEmpty() or up->isEmpty()", {"up->select(p)->notEmpty() or up->isEmpty()"}},
      {"JL13", "p and n > 1 xor q", {"(not p or not (n > 1)) xor q"}},
      {"JL14", "p or q", {"not p and not q"}},
      {"JL15",
       "if n > 1 then p else if not q then p else q endif endif",
       {"if not (n > 1) then p else if not q then p else q endif endif",
        "if n > 1 then p else if q then p else q endif endif"}},
      {"JL16", "if p then(q)else p endif", {"if p then p else (q) endif"}},
      {"one-exists", "up->one(p) or up->exists(q)", {"up->exists(p) or up->exists(q)", "up->one(p) or up->one(q)"}},
      {"drop-conjunct", "p and q and n > 1", {"p and q", "q and n > 1", "p and n > 1"}},
      {"other-property", "up.n->includes(s.size())", {"up.m->includes(s.size())", "down.n->includes(s.size())"}},
      {"ABS",
       "1 -n > 0",
       {"(1 -n).abs() > 0", "-(1 -n).abs() > 0", "0 > 0", "1 -n.abs() > 0", "1 - -n.abs() > 0", "1 -0 > 0"}},
      {"ABS", "up->size() > 0", {"-up->size() > 0", "0 > 0"}},
      {"AOR",
       "ns->at(n + 1) > 0",
       {"ns->at(n - 1) > 0", "ns->at(n * 1) > 0", "ns->at(n div 1) > 0", "ns->at(n.mod(1)) > 0"}},
      {"AOR",
       "n.mod(m) = s.size()",
       {"n + m = s.size()", "n - m = s.size()", "n * m = s.size()", "n / m = s.size()", "n div m = s.size()"}},
      {"AOR", "s + s = s", {}},
      {"LCR", "p and q", {"p or q", "p xor q", "p implies q", "p", "q", "false"}},
      {"ROR", "n < m", {"n <= m", "n > m", "n >= m", "n = m", "n <> m", "true", "false"}},
      {"ROR", "up = down", {"up <> down", "true", "false"}},
      {"UOI",
       "not (n * 2 = 0)",
       {"not not (n * 2 = 0)", "not (-(n * 2) = 0)", "not (n * 2 + 1 = 0)", "not (n * 2 - 1 = 0)", "not (-n * 2 = 0)",
        "not ((n + 1) * 2 = 0)", "not ((n - 1) * 2 = 0)", "not (n * -2 = 0)", "not (n * (2 + 1) = 0)",
        "not (n * (2 - 1) = 0)", "not (n * 2 = 0 + 1)", "not (n * 2 = 0 - 1)"}},
  };
  for (const auto& one : cases) {
    const Mutated mutated(diagram + std::get<1>(one), {std::get<0>(one)});
    std::string expected;
    std::string actual;
    for (const std::string& text : std::get<2>(one)) expected += text + "\n";
    for (const Mutant& mutant : mutated.mutants) actual += mutant.editedFile().substr(diagram.size()) + "\n";
    CHECK_MESSAGE(actual == expected, std::get<0>(one));
  }
}

TEST_CASE("a multiplicity's bounds move, unless that breaks a navigation") {
  const auto moved = [](const std::string& invariant) {
    const Mutated mutated(
        "model M class A end association R between A[1] role up A[2..*] role down end constraints context A inv: " +
            invariant,
        {"multiplicity"});
    Texts texts;
    for (const Mutant& mutant : mutated.mutants) texts.push_back(mutant.replacement);
    return texts;
  };
  CHECK(moved("true") == Texts{"[0..1]", "[1..2]", "[1..*]", "[1..*]", "[3..*]", "[2]", "[2..3]"});
  CHECK(moved("let a : A = up in true") == Texts{"[0..1]", "[1..*]", "[3..*]", "[2]", "[2..3]"});
}

TEST_CASE("a multiplicity is mutated exactly where the whole model would still be well typed") {
  const std::string text = R"(model M
    class A attributes n : Integer  m : Integer init = self.three.n
      operations f() begin self.two.n := 1 end  g() : Integer = many->collect(n)->sum()  h() post: four.n@pre > 0
    end
    association R1 between A[0..1] role one A[*] role many end
    association R2 between A[1] role two A[0..2] role some end
    association R3 between A[1] role three A[0..1] role four end
    association R4 between A[1] role sub subsets one A[0..2] role subs subsets many end
    association R5 between A[*] role from A[0..1] role to derived = self.one end
    constraints context A inv: some->forAll(n > 0) and one.n < 3)";
  const Mutated mutated(text, {"multiplicity"});
  Sources sources;
  VariantReader reader(mutated.model, mutated.files, sources);
  std::size_t tolerated = 0;
  std::size_t refused = 0;
  for (const Site& site : mutated.sites) {
    for (const Edit& edit : editsOf(site, Texts{"multiplicity"}, reader)) {
      const bool isMade = std::ranges::any_of(mutated.mutants, [&](const Mutant& mutant) {
        return &mutant.site() == &site && mutant.replacement == edit.text;
      });
      CHECK_MESSAGE(isMade == reader.toleratesEdit(edit.span, edit.text), site.name, edit.text);
      ++(isMade ? tolerated : refused);
    }
  }
  CHECK(tolerated > 10);
  CHECK(refused > 10);
}

bool sameTree(const Expr& left, const Expr& right) {
  const auto* builtin = left.as<node::Builtin>();
  return left.node.index() == right.node.index() && left.type == right.type &&
         (builtin == nullptr || right.is(builtin->op)) && left.freeVariables == right.freeVariables &&
         std::ranges::equal(left.operands, right.operands, sameTree);
}

TEST_CASE("every mutant is a well-typed model that says what the mutant was taken to say") {
  const std::string awkward = R"(model M
class A
attributes
  n : Integer
  r : Real derived =n/2-n -- half
operations
  f(k : Integer) : Integer = (if(k<0)then-k else k endif)
    pre: k<>0
    post: result>=0 and let z=k, y=z in y<n or self.oclIsNew
end
association R between A[0..1,3] role up A[*] role down end
association S between A[*] role from A[*] role to derived (x) = x.down->select(n>x.n) end
constraints
context a, b : A
  inv:(a<>b)implies(a.n*-b.n -- a remark
    >0)and Set{1..n}->iterate(i; t : Integer = 0 | t+i)>1
  existential inv some: n = 1
)";
  for (const std::string& text : {awkward, readFile(projectPath("models/bibliography/revision3.use"))}) {
    const Mutated mutated(text);
    CHECK(mutated.mutants.size() > 100);
    std::set<std::string> ids;
    for (const Mutant& mutant : mutated.mutants) {
      CAPTURE(mutant.replacement);
      CHECK(ids.insert(mutant.id).second);
      Sources sources;
      const std::array files{&sources.add("m.use", mutant.editedFile())};
      const std::vector<Site> sites = sitesOf(readModel(*files.front()), files);
      const Meaning& reread = sites.at(&mutant.site() - mutated.sites.data()).original;
      CHECK(sameTree(reread.body, mutant.variant.meaning.body));
      CHECK(toString(reread.multiplicity) == toString(mutant.variant.meaning.multiplicity));
    }
  }
}

TEST_CASE("the metrics are those of Jin and Lano's Table 3") {
  struct Line {
    std::string name;
    int mutants, killed;
    double contribution, score, impact;
  };
  const std::vector<Line> table{
      {"JL1", 12, 7, .292, .583, -.061}, {"JL2", 10, 10, .246, 1, .087}, {"JL3", 1, 1, .024, 1, .0067},
      {"JL4", 2, 0, .049, 0, -.037},     {"JL5", 3, 0, .073, 0, -.058},  {"JL6", 2, 2, .049, 1, .014},
      {"JL7", 1, 1, .024, 1, .0067},     {"JL9", 1, 0, .024, 0, -.018},  {"JL12", 1, 1, .024, 1, .0067},
      {"JL13", 3, 3, .073, 1, .021},     {"JL14", 1, 1, .024, 1, .0067}, {"JL15", 2, 2, .049, 1, .014},
      {"JL16", 2, 2, .049, 1, .014}};
  std::deque<Mutant> mutants;
  std::vector<MutantResult> results;
  for (const Line& line : table) {
    for (int index = 0; index < line.mutants; ++index) {
      results.push_back({&mutants.emplace_back(Mutant{.operatorName = line.name}),
                         index < line.killed ? Fate::Killed : Fate::Survived});
    }
  }
  const MutationMetrics metrics = metricsOf(results, operatorsNamed(Texts{"jin-lano"}));
  REQUIRE(metrics.operators.size() == 16);
  for (const OperatorMetrics& own : metrics.operators) {
    const auto line = std::ranges::find(table, own.name, &Line::name);
    if (line == table.end()) {
      CHECK((own.contribution == 0 && !own.counts.score() && !own.impact));
      continue;
    }
    CHECK(std::abs(own.contribution - line->contribution) <= 0.003);
    CHECK(std::abs(own.counts.score().value().least - line->score) <= 0.003);
    CHECK(std::abs(own.impact.value() - line->impact) <= 0.003);
  }
}

TEST_CASE("undecided mutants make the score a range") {
  const ScoreRange score = FateCounts{.killed = 1, .survived = 2, .equivalent = 5, .undecided = 1}.score().value();
  CHECK(score.least == 0.25);
  CHECK(score.most == 0.5);
}

TEST_CASE("a cover has no set to spare") {
  CHECK(smallCover({{0, 1, 3, 4}, {0, 1, 2}, {3, 4, 5}, {}}) == std::vector<std::size_t>{1, 2});
  CHECK(smallCover({}).empty());
}

}  // namespace
}  // namespace specimen
