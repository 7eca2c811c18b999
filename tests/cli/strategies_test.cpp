#include <fmt/format.h>

#include <algorithm>

#include "run.hpp"

namespace specimen {
namespace {

constexpr int objects = 120;

/// The strategy that completes a given side, whose objects have different keys.
std::string strategyFor(const std::string& rule, const std::string& given) {
  std::string state;
  for (int i = 1; i <= objects; ++i)
    state += fmt::format("!new {0}('o{1}')\n!o{1}.key := 'k{1}'\n!o{1}.flag := {2}\n", given, i, i % 3 == 0);
  const Scratch scratch({{"m.use", R"(model M
class S attributes key : String flag : Boolean end
class T attributes key : String flag : Boolean end
class Rules operations
  matches(s : S, t : T) : Boolean = t.key = s.key and t.flag = s.flag
  images(s : S) : Set(T) = T.allInstances->select(t | self.matches(s, t))
end
association Unused between S[*] role s T[*] role t end
constraints
context S inv keyed: S.allInstances->isUnique(key)
context Rules inv counted: S.allInstances->size() = T.allInstances->size()
context Rules inv rule: )" + rule},
                         {"given.soil", state}});
  const Printed answer = run("complete m.use --state given.soil --stats --freeze " + given);
  REQUIRE(answer.code == 0);
  const std::size_t start = answer.err.find("answered by ");
  REQUIRE(start != std::string::npos);
  return answer.err.substr(start, answer.err.find('\n', start) - start);
}

TEST_CASE("witness seeding completes a correspondence in either direction, however it is phrased") {
  for (const std::string rule :
       {"S.allInstances->forAll(s | T.allInstances->one(t | t.key = s.key and t.flag = s.flag))",
        "not S.allInstances->exists(s | T.allInstances->forAll(t | s.key <> t.key or s.flag <> t.flag))",
        "S.allInstances->reject(s | T.allInstances->exists(t | self.matches(s, t)))->isEmpty()",
        "S.allInstances->select(s | self.images(s)->size() = 0)->size() < 1"}) {
    INFO(rule);
    CHECK(strategyFor(rule, "S") == "answered by witness seeding");
    CHECK(strategyFor(rule, "T") == "answered by witness seeding");
  }
}

TEST_CASE("counting reads sizes within a forAll over all instances") {
  const Scratch scratch(Files{{"m.use", R"(model M class A end class B end
association R between A[*] role a B[*] role b end
constraints
context A inv needy: A.allInstances->forAll(each | each.b->size() > 2)
context B inv shy: a->size() <= 1 and B.allInstances->size() <= 2 * A.allInstances->size() and A.allInstances->notEmpty())"}});
  const Printed answer = run("find m.use --scope 1000 --stats");
  CHECK(answer.code == 1);
  CHECK(mentions(answer.err, "answered by counting"));
}

TEST_CASE("a conflict that counting finds in a normal form blames the user's own words") {
  const Scratch scratch(Files{{"m.use", R"(model M class A attributes n : Integer
operations isCrowded() : Boolean = n < 0 or b->size() > 2 end
class B end
association R between A[1] role a B[*] role b end
constraints
context A inv few: not isCrowded()
context B inv many: let all = B.allInstances in not (all->size() <= 2 * A.allInstances->size())
context A inv some: b->notEmpty())"}});
  const Printed answer = run("find m.use --scope 1000 --stats");
  CHECK(answer.code == 1);
  CHECK(mentions(answer.err, "answered by counting"));
  CHECK(mentions(answer.out, "b->size() > 2"));
}

TEST_CASE("each wording of a key gives the same formula") {
  const auto formulaFor = [](const std::string& key) {
    const Scratch scratch(
        {{"m.use", "model M class A attributes x : Integer y : Integer end constraints context a : A inv key: " + key},
         {"m.properties", "A_min = 12\nA_max = 12\nInteger_min = 0\nInteger_max = 3\n"}});
    const Printed answer = run("find m.use --bounds m.properties --stats");
    REQUIRE(answer.code == 0);
    const std::size_t start = answer.err.find("formulas");
    REQUIRE(start != std::string::npos);
    return answer.err.substr(start, answer.err.find('\n', start) - start);
  };
  const std::string usual = formulaFor("A.allInstances->isUnique(b | Tuple{x = b.x, y = b.y})");
  CHECK(formulaFor("A.allInstances->forAll(b | a = b or not (a.x = b.x and a.y = b.y))") == usual);
  CHECK(formulaFor("let all = A.allInstances in all->select(x = a.x)->select(y = a.y)->size() < 2") == usual);
}

TEST_CASE("classify rules out a value of a term without grounding the invariants in the whole space") {
  const Scratch scratch(
      {{"m.use", "model M class A attributes day : Integer end association R between A[*] role x A[*] role y end"},
       {"m.properties", "A_min = 50\nA_max = 50\nR_min = 0\nR_max = -1\nA_day = Set{1,2,3}\n"},
       {"m.ct",
        "[clash] A.allInstances->exists(a, b | a <> b and a.day = b.day)\n[lonely] "
        "A.allInstances->exists(x->isEmpty())"}});
  const Printed answer = run("classify m.use --bounds m.properties --terms m.ct --stats");
  CHECK(mentions(answer.out, "2 classes, exhaustive"));
  CHECK(mentions(answer.err, "relaxation"));
}

TEST_CASE("classify rules out a value of a term also where the links are too many to ground") {
  const Scratch scratch(
      {{"m.use", R"(model M class A attributes day : Integer end class B end class C end
association R between B[*] role x C[*] role y end)"},
       {"m.properties",
        "A_min = 9\nA_max = 9\nB_min = 1100\nB_max = 1100\nC_min = 1100\nC_max = 1100\nR_min = 0\nR_max = -1\n"
        "A_day = Set{1,2,3,4,5}\n"},
       {"m.ct",
        "[clash] A.allInstances->exists(a, b | a <> b and a.day = b.day)\n[early] A.allInstances->exists(day = 1)"}});
  CHECK(mentions(run("classify m.use --bounds m.properties --terms m.ct").out, "2 classes, exhaustive"));
}

TEST_CASE("a conflict among Strings that are alike is minimal") {
  const Scratch scratch(
      {{"m.use",
        "model M class A attributes name : String nick : String end constraints\n"
        "context A inv keyed: A.allInstances->isUnique(name)\n"
        "context A inv apart: A.allInstances.name->excludes(nick)"},
       {"m.properties", "A_min = 3\nA_max = 3\nA_name = Set{'a','b','c'}\nA_nick = Set{'c','b','a'}\n"}});
  const nlohmann::json report = run("find m.use --bounds m.properties --json").json();
  CHECK(report["conflictsAreMinimal"] == true);
  std::vector<std::string> names;
  for (const nlohmann::json& cause : report["conflicts"][0]) names.push_back(cause["name"]);
  for (const std::string name : {"A::keyed", "A::apart", "A_min", "A_name", "A_nick"})
    CHECK_MESSAGE(std::ranges::count(names, name) == 1, name);
}

}  // namespace
}  // namespace specimen
