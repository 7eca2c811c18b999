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
  const Answer answer = run("complete m.use --state given.soil --stats --freeze " + given);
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
  const Answer answer = run("find m.use --scope 1000 --stats");
  CHECK(answer.code == 1);
  CHECK(mentions(answer.err, "answered by counting"));
}

TEST_CASE("classify rules out a value of a term without grounding the invariants in the whole space") {
  const Scratch scratch(
      {{"m.use", "model M class A attributes day : Integer end association R between A[*] role x A[*] role y end"},
       {"m.properties", "A_min = 50\nA_max = 50\nR_min = 0\nR_max = -1\nA_day = Set{1,2,3}\n"},
       {"m.ct",
        "[clash] A.allInstances->exists(a, b | a <> b and a.day = b.day)\n[lonely] "
        "A.allInstances->exists(x->isEmpty())"}});
  const Answer answer = run("classify m.use --bounds m.properties --terms m.ct --stats");
  CHECK(mentions(answer.out, "2 classes, exhaustive"));
  CHECK(mentions(answer.err, "relaxation"));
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
