// What a user who states no bounds, or only some, is told.

#include <array>

#include "run.hpp"

namespace specimen {
namespace {

const std::string shopModel = R"(model Shop
class Item attributes price : Real  net : Real  n : Integer  m : Integer  code : String  tags : Set(Integer) end
class Box end
association Holds between Box[1] role box Item[1..*] role items end
association Follows between Item[0..1] role before Item[0..1] role after end
constraints context Item inv rule: )";

TEST_CASE("unbounded: a true 'no' is proved for any size and any values") {
  for (const std::string rule : {
           "n > 5000 and n < 3",
           "2 * n = 2 * m + 1",
           "n * n < 0",
           "n.mod(4) = 3 and n.mod(2) = 0",
           "net > 0 and price = net * 1.19 and price < net",
           "code.size() = 2 and code.substring(1, 3) = 'abc'",
           "code < 'a' and code > 'b'",
           "code + 'x' = code",
           "tags->includes(n) and tags->forAll(t | t > n)",
           "box.items->exists(i | i.n > 5) and n < 3",
           "box.items->size() > 7 and box.items->size() < 5",
           "box.items->excludes(self)",
           "Item.allInstances->size() < Box.allInstances->size()",
           "Item.allInstances->isUnique(n) and after <> null and after <> self and after.n = n",
           "Item.allInstances->exists(i | i.n > self.n)",
           "n > 0 and box.items.n->sum() < 0",
       }) {
    CAPTURE(rule);
    const Scratch scratch(Files{{"m.use", shopModel + rule}});
    const Printed answer = run("find m.use --json");
    CHECK_MESSAGE(answer.code == 1, answer.out, answer.err);
    if (answer.code == 1) CHECK(answer.json()["forAnyNumber"] == true);
  }
}

TEST_CASE("unbounded: a 'no' that rests on the user's bounds says so, and without them there is an example") {
  for (const auto& [rule, option] :
       std::vector<std::pair<std::string, std::string>>{{"box.items->size() = 12", "--scope 5"},
                                                        {"n > 1000000", "--bounds b.properties"},
                                                        {"tags->size() = 6", "--bounds b.properties"}}) {
    INFO(rule);
    const Scratch scratch({{"m.use", shopModel + rule}, {"b.properties", "Integer_max = 10\nItem_tags_maxSize = 3"}});
    CHECK(run("find m.use --json " + option).json()["forAnyNumber"] == false);
    CHECK(run("find m.use").code == 0);
  }
}

TEST_CASE("unbounded: values are those that a person would write") {
  for (const auto& [rule, isPlain] : std::vector<std::pair<std::string, std::string>>{
           {"price > 19.98 and price < 20", "price = 19.99"},
           {"price > 0.11 and price < 0.12", "(price * 1000).floor() = price * 1000"},
           {"net > 10 and price = net * 1.19", "net.floor() = net"},
           {"price * net > 7 and price * net < 8",
            "(price * 100).floor() = price * 100 and (net * 100).floor() = net * 100"},
           {"n > 1000000", "n <= 2000000"},
           {"code.size() = 12", "code.characters()->forAll(c | c.toLower() <> c.toUpper() or (c >= '0' and c <= '9'))"},
       }) {
    INFO(rule);
    const Scratch scratch(Files{{"m.use", shopModel + rule}});
    const std::string script = run("find m.use --json").json()["models"][0]["script"];
    INFO(script);
    const Scratch found({{"m.use", shopModel + isPlain}, {"s.soil", script}});
    CHECK(run("check m.use --state s.soil").code == 0);
  }
}

TEST_CASE("unbounded: a conflict with an omitted count names the line that lifts it") {
  for (const auto& [rule, bounds, line] : std::vector<std::array<std::string, 3>>{
           {"after = null", "", "Follows_min = 0"},
           {"true", "Item_min = 3\n", "Holds_max = -1"},
           {"Box.allInstances->size() = 2", "Item_max = 2\nHolds_max = -1\n", "Box_max = "},
       }) {
    INFO(rule);
    const Scratch scratch({{"m.use", shopModel + rule}, {"b.properties", bounds}});
    const nlohmann::json result = run("find m.use --bounds b.properties --json").json();
    std::string offered;
    for (const nlohmann::json& cause : result["conflicts"][0]) {
      if (cause["lineToAdd"].is_string() && cause["lineToAdd"].get<std::string>().starts_with(line))
        offered = cause["lineToAdd"];
    }
    REQUIRE_MESSAGE(!offered.empty(), result.dump());
    CHECK(mentions(run("find m.use --bounds b.properties").out, "add the line: " + offered));
    const Scratch lifted({{"m.use", shopModel + rule}, {"b.properties", bounds + offered}});
    CHECK(run("find m.use --bounds b.properties").code == 0);
  }
}

TEST_CASE("unbounded: what is dead because of a dead class names that class, and does not repeat its conflict") {
  const Scratch scratch(
      Files{{"m.use", R"(model M class Free end class Item attributes n : Integer end class Box end class Van end
association Holds between Box[0..1] Item[1..*] end association Carries between Van[0..1] Box[2] end
constraints context Item inv never: n > 5 and n < 3)"}});
  const nlohmann::json result = run("analyze m.use --json").json();
  std::string dead;
  for (const nlohmann::json& finding : result["findings"]) {
    if (finding["kind"] == "dead-class")
      dead += finding["name"].get<std::string>() + finding["deadClasses"].dump() + " ";
  }
  CHECK(dead == R"(Item[] Box["Item"] Van["Item"] )");
}

}  // namespace
}  // namespace specimen
