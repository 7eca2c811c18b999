#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

using Names = std::set<std::string>;

/// Boxes of items become crates of goods.
Files shopFiles(const std::string& correspondence, const std::string& more = "") {
  return {{"shop.use", fmt::format(R"(model Shop
class Box attributes label : String end
class Item attributes weight : Integer fragile : Boolean end
composition Packing between Box[1] role box Item[*] role items end
class Crate attributes label : String end
class Good attributes weight : Integer end
composition Loading between Crate[1] role crate Good[*] role goods end
class Rules end
{}
constraints
context Box inv labelIsKey: Box.allInstances->isUnique(label)
context Item inv weightIsKey: Item.allInstances->isUnique(weight)
context Rules inv rule: {})",
                                   more, correspondence)},
          {"shop.properties",
           "Box_min = 1\nBox_max = 2\nItem_min = 0\nItem_max = 2\nCrate_min = 0\nCrate_max = 3\nGood_min = 0\nGood_max "
           "= 3\n"
           "Packing_min = 0\nPacking_max = -1\nLoading_min = 0\nLoading_max = -1\nRules_min = 0\n"
           "Box_label = Set{'a','b'}\nCrate_label = Set{'a','b','c'}\nInteger_min = 1\nInteger_max = 3\n"},
          {"specimen.toml", "model = 'shop.use'\nbounds = 'shop.properties'\nsource = 'Box'\ntarget = 'Crate'\n"}};
}

const std::string crates = "Crate.allInstances.label = Box.allInstances.label";
const std::string goods = "Good.allInstances.weight = Item.allInstances.weight";
const std::string places =
    "Item.allInstances->forAll(i | Good.allInstances->exists(weight = i.weight and crate.label = i.box.label))";
const std::string right = crates + " and " + goods + " and " + places;

nlohmann::json findingOf(const nlohmann::json& report, const std::string& kind,
                         const std::string& direction = "forward") {
  for (const nlohmann::json& finding : report["findings"]) {
    if (finding["kind"] == kind && finding["direction"] == direction) return finding;
  }
  return {};
}

Names differencesOf(const nlohmann::json& report, const std::string& direction = "forward") {
  Names names;
  const nlohmann::json finding = findingOf(report, "ambiguous", direction);
  for (const nlohmann::json& each : finding.is_null() ? finding : finding["differences"])
    names.insert(each["kind"].get<std::string>() + " " + each["name"].get<std::string>());
  return names;
}

TEST_CASE("validate: a right transformation passes, and the way back is information") {
  const Scratch scratch(shopFiles(right));
  const Printed answer = run("validate --exhaustive --json");
  CHECK(answer.code == 0);
  CHECK(differencesOf(answer.json(), "backward") == Names{"free-attribute Item.fragile"});
  CHECK(answer.json()["allSources"][0]["status"] == "holds");
  CHECK(answer.json()["allSources"][1]["status"] == "holds");
  CHECK(answer.json()["split"]["source"]["invariants"].size() == 2);
  CHECK(run("validate --bidirectional").code == 1);
  CHECK(run("validate --scope 2 --exhaustive").code == 0);
}

TEST_CASE("validate: each kind of difference is named") {
  const std::vector<std::pair<std::string, Names>> cases{
      {crates + " and " + goods, {"movable-link Loading"}},
      {crates + " and Box.allInstances->forAll(b | Crate.allInstances->exists(label = b.label and goods->size() = "
                "b.items->size()))",
       {"free-attribute Good.weight"}},
      {"Crate.allInstances.label->includesAll(Box.allInstances.label) and " + goods + " and " + places,
       {"surplus-objects Crate", "repeated-value Crate.label"}}};
  for (const auto& [rule, expected] : cases) {
    const Scratch scratch(shopFiles(rule));
    CHECK(differencesOf(run("validate --json").json()) == expected);
  }
}

TEST_CASE("validate: a free order is a difference") {
  const Scratch ordered(shopFiles(right + " and Crate.allInstances->forAll(stack->asSet() = goods)",
                                  "association Stacking between Crate[*] role stacked Good[*] role stack ordered end"));
  CHECK(differencesOf(run("validate --scope 2 --json").json()) == Names{"free-order Stacking"});
}

TEST_CASE("validate: a target may be of one subclass or another") {
  const Scratch scratch(shopFiles(right, "class Pallet < Crate end"));
  const Names differences = differencesOf(run("validate --scope 1 --json").json());
  CHECK((differences == Names{"other-objects Crate"} || differences == Names{"other-objects Pallet"} ||
         differences == Names{"other-objects Crate", "other-objects Pallet"}));
}

TEST_CASE("validate: a contradiction is told from tight bounds, and its cases are merged") {
  {
    const Scratch scratch(shopFiles(right + " and Crate.allInstances->forAll(goods->size() < 2)"));
    const nlohmann::json report = run("validate --json").json();
    const nlohmann::json finding = findingOf(report, "no-completion");
    CHECK(finding["inWiderBounds"] == "unsatisfiable");
    CHECK(finding["conflicts"][0][0]["name"] == "Rules::rule");
    CHECK(finding["cases"].size() ==
          std::ranges::count_if(report["cases"], [](const auto& each) { return each["forward"] == "none"; }));
  }
  const Scratch scratch(shopFiles("Crate.allInstances->size() = 2 * Box.allInstances->size()"));
  const nlohmann::json finding = findingOf(run("validate --json").json(), "no-completion");
  REQUIRE(finding["tightBounds"].size() == 1);
  CHECK(finding["tightBounds"][0]["name"] == "Crate_max");
  CHECK(finding["tightBounds"][0]["needed"] == "4");
}

TEST_CASE("validate: without a bounds file, a target gets the room that it needs") {
  const Scratch scratch(
      shopFiles("Good.allInstances->isEmpty() and Crate.allInstances->size() = 7 * Box.allInstances->size() and "
                "Crate.allInstances->forAll(label = 'x')"));
  CHECK(run("validate --scope 1 --exhaustive").code == 0);
}

Files rows(const std::string& rule) {
  return {{"rows.use",
           "model Rows class Unit attributes n : Integer end class Row attributes y : Integer end class Rules end\n"
           "association Line between Unit[0..1] role boss Unit[*] role staff end\n"
           "constraints context Unit inv small: n >= 0 and n <= 5 and boss <> self\ncontext Rules inv rule: " +
               rule},
          {"source.ct", "[top] Unit.allInstances->exists(boss.isUndefined)"},
          {"target.ct", "[blank] Row.allInstances->exists(y = 77)"},
          {"any.ct", "true"},
          {"specimen.toml",
           "model = 'rows.use'\nscope = 2\n[validate]\nsource = 'Unit'\ntarget = 'Row'\nterms = 'any.ct'\n"}};
}

TEST_CASE("validate: without a bounds file, no verdict rests on values that the derived bounds lack") {
  const auto statusOf = [](const std::string& rule) {
    const Scratch scratch(rows(rule));
    const nlohmann::json decisions = run("validate --exhaustive --json").json()["allSources"];
    return decisions[0]["status"].get<std::string>() + " " + decisions[1]["status"].get<std::string>();
  };
  const std::string one =
      "Row.allInstances->size() = 1 and let total = Unit.allInstances.n->sum() in Row.allInstances->forAll(";
  CHECK(statusOf("Row.allInstances.y = Unit.allInstances->collect(boss.n)") == "holds holds");
  CHECK(statusOf(one + "y >= total * total * total and y <= total * total * total)") == "holds holds");
  CHECK(statusOf(one + "y >= total * total and y <= total * total + total div 9)") == "holds fails");
  CHECK(statusOf("Row.allInstances->size() = 2 * Unit.allInstances.n->sum() and Row.allInstances->forAll(y = 0)") ==
        "holds holds");

  const Scratch scratch(rows("Row.allInstances.y = Unit.allInstances->collect(boss.n)"));
  CHECK(run("validate --terms source.ct --target-terms target.ct --correspond top=blank").code == 1);
}

TEST_CASE("validate: without a bounds file, \"no target\" holds for any size and any value") {
  const auto forwardOf = [](const std::string& condition) {
    const Scratch scratch(rows("Unit.allInstances->forAll(u | " + condition + ")"));
    const nlohmann::json report = run("validate --json").json();
    const nlohmann::json finding = findingOf(report, "no-completion");
    CHECK((finding.is_null() || finding["forAnyNumber"] == true));
    return report["cases"][0]["forward"].get<std::string>();
  };
  CHECK(forwardOf("Sequence{1..12}->forAll(i | Row.allInstances->exists(y = i))") == "several");
  CHECK(forwardOf("Row.allInstances->exists(y div 100000 div 100000 > u.n)") == "several");
  CHECK(forwardOf("Row.allInstances->exists(y > u.n and y < u.n)") == "none");
  CHECK(forwardOf("Row.allInstances->exists(y = u.n and y * y > 30)") == "none");
  CHECK(forwardOf("Sequence{1..12}->forAll(i | Row.allInstances->exists(y = i and y < 12))") == "none");
}

/// Each order has entries, whose rule speaks of `self`.
Files ledger(const std::string& rule, const std::string& type = "Integer") {
  return {{"m.use", fmt::format("model Ledger class Order attributes given : {0} end\n"
                                "class Entry attributes made : {0} twice : {0} end\n"
                                "association Trace between Order[1] role order Entry[*] role entries end\n"
                                "constraints context Order inv rule: {1}",
                                type, rule)},
          {"cases/eight.soil", "!new Order('o')\n!o.given := 8\n"},
          {"specimen.toml", "model = 'm.use'\n[validate]\nsource = 'Order'\ntarget = 'Entry'\n"}};
}

TEST_CASE("validate: a target may be a long chain of objects") {
  const Scratch scratch(
      ledger("entries->exists(made = given) and entries->isUnique(made) and entries->forAll(e | e.twice = 0 and "
             "e.made >= 1 and e.made <= given and (e.made = 1 or entries->exists(made = e.made - 1)))"));
  const Printed answer = run("validate --tests cases --json");
  CHECK(answer.code == 0);
  CHECK(answer.json()["cases"][0]["forward"] == "one");
}

TEST_CASE("validate says how far it looked for a second target, and --exhaustive looks further") {
  const Scratch scratch(ledger("entries->forAll(made = 1 and twice = 2) and Set{1, 7}->includes(entries->size())"));
  const Printed plain = run("validate --tests cases");
  CHECK(plain.code == 0);
  CHECK(mentions(plain.out, "no second target was found"));
  CHECK(run("validate --tests cases --json").json()["cases"][0]["forwardExtent"]["isProved"] == false);
  const nlohmann::json report = run("validate --tests cases --scope 1 --exhaustive --json").json();
  CHECK(report["cases"][0]["forward"] == "several");
  CHECK(report["allSources"][1]["status"] == "fails");
}

std::string decisionsOf(const std::string& options) {
  const nlohmann::json decisions = run("validate --exhaustive --json " + options).json()["allSources"];
  return decisions[0]["status"].get<std::string>() + " " + decisions[1]["status"].get<std::string>();
}

TEST_CASE("validate --exhaustive decides for all numbers and strings") {
  const auto statusOf = [](const std::string& condition, const std::string& type = "Integer") {
    const Scratch scratch(ledger("entries->size() = 1 and entries->forAll(" + condition + ")", type));
    return decisionsOf("--scope 2");
  };
  CHECK(statusOf("made - 5 = given and twice = made + made") == "holds holds");
  CHECK(statusOf("made * 1.19 = given and twice = 0", "Real") == "holds holds");
  CHECK(statusOf("made > given and twice = 0") == "holds fails");
  CHECK(statusOf("made + made = given and twice = 0") == "fails holds");
  CHECK(statusOf("made = given and twice = 0 and made <> 123456789") == "fails holds");
  CHECK(statusOf("made = given + '!' and twice = made + made", "String") == "holds holds");
}

TEST_CASE("validate --exhaustive claims nothing of sources that are larger than those it tried") {
  const std::string copy = "entries->size() = 1 and entries->forAll(made = given and twice = 0)";
  {
    const Scratch scratch(ledger(copy));
    const Printed answer = run("validate --exhaustive");
    CHECK(answer.code == 3);
    CHECK(mentions(answer.out, "--scope 5"));
  }
  const Scratch scratch(ledger(copy + " context Order inv few: Order.allInstances->size() <= 2"));
  const Printed answer = run("validate --exhaustive --json");
  CHECK(answer.code == 0);
  CHECK(answer.json()["allSources"][0]["forAnyNumber"] == true);
}

TEST_CASE("validate --exhaustive does not count a source without objects, which switches its rules off") {
  const Scratch scratch(Files{{"m.use",
                               "model M class Unit end class Row end constraints\n"
                               "context Unit inv rule: Row.allInstances->size() = Unit.allInstances->size()"}});
  CHECK(run("validate m.use --source Unit --target Row --scope 2 --exhaustive").code == 0);
}

TEST_CASE("validate --exhaustive is open for a collection of a source until a bound limits its size") {
  const std::string bounds = "Box_max = 2\nCrate_max = 3\nTrace_max = -1\n";
  const Scratch scratch(
      Files{{"m.use",
             "model M class Box attributes tags : Set(Integer) end class Crate attributes count : Integer end\n"
             "association Trace between Box[1] role box Crate[1] role crate end\n"
             "constraints context Box inv rule: crate.count = tags->size() and crate.count < 40"},
            {"open.properties", bounds},
            {"closed.properties", bounds + "Box_tags_maxSize = 2\n"}});
  const std::string command = "validate m.use --source Box --target Crate --exhaustive --bounds ";
  const Printed open = run(command + "open.properties");
  CHECK(open.code == 3);
  CHECK(mentions(open.out, "Box_tags_maxSize"));
  CHECK(run(command + "closed.properties").code == 0);
}

TEST_CASE("validate: a collection of a target has any size") {
  const Scratch scratch(Files{{"m.use",
                               "model M class Order attributes given : Integer end\n"
                               "class Entry attributes steps : Set(Integer) end\n"
                               "association Trace between Order[1] role order Entry[1] role entry end\n"
                               "constraints context Order inv rule: entry.steps = Set{1, 2, 3, 4, 5, 6, given}"},
                              {"cases/seven.soil", "!new Order('o')\n!o.given := 7\n"}});
  const Printed answer = run("validate m.use --source Order --target Entry --tests cases --json");
  CHECK(answer.code == 0);
  CHECK(answer.json()["cases"][0]["forward"] == "one");
}

TEST_CASE("validate: the qualifiers of a source leave nothing open") {
  const Scratch scratch(
      Files{{"m.use",
             "model M class Bank end class Account end class Row end\n"
             "association Has between Bank[1] role bank qualifier (number : Integer) Account[0..1] end\n"
             "association Trace between Account[1] Row[1] end"},
            {"cases/a.soil", "!new Bank('b')\n!new Account('a')\n!insert (b {77}, a) into Has\n"}});
  const nlohmann::json report = run("validate m.use --source Bank,Account --target Row --tests cases --json").json();
  CHECK(report["cases"][0]["forward"] == "one");
  CHECK(report["cases"][0]["forwardExtent"]["forAnyNumber"] == true);
}

TEST_CASE("validate says whether the lack of a well-formed source rests on the scope") {
  {
    const Scratch scratch(ledger("entries->isEmpty() context Order inv never: given > 3 and given < 4"));
    CHECK(mentions(run("validate").out, "no well-formed source of any size"));
  }
  const Scratch scratch(ledger("entries->isEmpty() context Order inv many: Order.allInstances->size() > 6"));
  CHECK(mentions(run("validate --scope 2").out, "no well-formed source within the bounds"));
  CHECK(run("validate").code == 0);
}

TEST_CASE("validate: an invariant of a common superclass belongs to the side that it speaks of") {
  const Scratch scratch(Files{{"m.use", R"(model M
abstract class Named attributes name : String end
abstract class Sized attributes size : Integer end
class Box < Named, Sized end class Item end class Crate < Named end class Trace < Sized end
association Packing between Box[1] role box Item[*] role items end
association Tracing between Trace[1] Crate[1] end
constraints
context Named inv guarded: self.oclIsKindOf(Box) implies self.oclAsType(Box).items->notEmpty()
context Named inv global: Box.allInstances->isUnique(name)
context Named inv across: Box.allInstances->exists(b | b.name = self.name)
context Named inv each: name <> ''
context Sized inv own: size > 0)"}});
  const nlohmann::json split = run("validate m.use --source Box,Item --target Crate --scope 1 --json").json()["split"];
  CHECK(split["source"]["invariants"].get<Names>() ==
        Names{"Named::guarded", "Named::global", "Named::each", "Sized::own"});
  CHECK(split["transformation"]["invariants"].get<Names>() == Names{"Named::across"});
}

TEST_CASE("validate: the way back counts the case's own source, however much smaller another is") {
  const Scratch scratch(Files{{"m.use",
                               "model M class Unit end class Row end constraints\n"
                               "context Unit inv three: Unit.allInstances->size() = 3\n"
                               "context Unit inv rule: Row.allInstances->size() = 1"}});
  CHECK(run("validate m.use --source Unit --target Row --scope 3 --json").json()["cases"][0]["backward"] == "several");
}

/// How many targets each source has, by `find --all` on the sources and `complete --all` on each.
std::set<std::size_t> targetCounts() {
  std::set<std::size_t> counts;
  const nlohmann::json sources = run("find --all --json --section sources --out sources").json();
  REQUIRE(sources["exhaustive"] == true);
  for (const nlohmann::json& source : sources["models"])
    counts.insert(
        run("complete --count 2 --json --section pairs --freeze Box,Item --state " + source["file"].get<std::string>())
            .json()["models"]
            .size());
  return counts;
}

TEST_CASE("validate --exhaustive agrees with completing every source") {
  const std::string rare =
      "Item.allInstances->size() = 2 and Item.allInstances->forAll(fragile and box.label = 'b') and "
      "Item.allInstances.weight->sum() = 5";
  const std::string doubled =
      "Good.allInstances.weight = Item.allInstances->collect(if fragile then 1 else weight endif)";
  for (const std::string& rule :
       {right, right + " and not (" + rare + ")", right + " or (" + rare + ")", crates + " and " + goods,
        crates + " and " + doubled + " and Good.allInstances->forAll(crate.label = 'a')",
        crates + " and Good.allInstances.weight = Item.allInstances->select(fragile).weight and "
                 "Good.allInstances->forAll(crate.label = Box.allInstances.label->sortedBy(x | x)->first())"}) {
    Files files = shopFiles(rule);
    std::string bounds = files["shop.properties"];
    bounds.erase(bounds.find("Rules_min"), std::string_view("Rules_min = 0").size());
    const std::string sourcesOnly = bounds.substr(0, bounds.find("Crate_min")) +
                                    "Crate_max = 0\nGood_max = 0\nRules_max = 0\n" +
                                    bounds.substr(bounds.find("Packing_min"));
    files["shop.properties"] = "[pairs]\n" + bounds + "[sources]\n" + sourcesOnly;
    files["one.ct"] = "true";
    const Scratch scratch(files);
    INFO(rule);
    const std::set<std::size_t> counts = targetCounts();
    const nlohmann::json decisions = run("validate --terms one.ct --exhaustive --json").json()["allSources"];
    CHECK(decisions[0]["status"] == (counts.contains(0) ? "fails" : "holds"));
    CHECK(decisions[1]["status"] == (counts.contains(2) ? "fails" : "holds"));
  }
}

TEST_CASE("validate: the class mapping, and terms that do not correspond") {
  Files files = shopFiles(right);
  files["source.ct"] = "[empty] Item.allInstances->isEmpty()\n[fragile] Item.allInstances->exists(fragile)";
  files["target.ct"] = "[loaded] Good.allInstances->notEmpty()\n[three] Crate.allInstances->size() = 3";
  const Scratch scratch(files);
  const Printed answer = run("validate --terms source.ct --target-terms target.ct --correspond fragile=loaded --json");
  CHECK(answer.code == 1);
  const nlohmann::json mapping = answer.json()["mapping"];
  CHECK(mapping["follows"] == nlohmann::json::parse(R"([{"target": "loaded", "source": "empty", "equal": false}])"));
  CHECK(mapping["unreached"] == nlohmann::json::parse(R"([["false", "true"], ["true", "true"]])"));
  CHECK(findingOf(answer.json(), "terms-differ")["values"] == nlohmann::json{"false", "true"});
  CHECK(mentions(run("validate --terms target.ct").err, "reads more than the source"));
  CHECK(mentions(run("validate --terms source.ct --target-terms target.ct --correspond fragil=loaded").err,
                 "did you mean 'fragile'"));
}

TEST_CASE("validate --tests takes sources from outside the bounds, and leaves out repeats and ill-formed ones") {
  Files files = shopFiles(right);
  files["a.soil"] = "!new Box('b')\n!b.label := 'c'\n";
  files["again.soil"] = "!new Box('other')\n!other.label := 'c'\n!new Crate('ignored')\n";
  files["loose.soil"] = "!new Item('i')\n";
  const Scratch scratch(files);
  const Printed answer = run("validate --tests . --bidirectional --json");
  CHECK(answer.code == 0);
  CHECK(answer.json()["cases"].size() == 1);
  CHECK(answer.json()["illFormed"][0]["breaks"]["name"] == "Packing::box");
}

TEST_CASE("validate: sides that meet, and sides that overlap") {
  const Scratch scratch(shopFiles(right + " and Crate.allInstances->forAll(origin.label = label)",
                                  "association Trace between Box[1] role origin Crate[1] role image end"));
  const nlohmann::json report = run("validate --source Box,Item --target Crate,Good --scope 2 --json").json();
  CHECK(report["split"]["transformation"]["associations"] == nlohmann::json{"Trace"});
  CHECK(findingOf(report, "no-completion").is_null());
  CHECK(mentions(run("validate --source Box,Item --scope 1").out, "Good looks like a part of the target"));
  CHECK(mentions(run("validate --target Box").err, "both the source and the target"));
  CHECK(mentions(run("validate --target Crat").err, "did you mean 'Crate'"));
}

TEST_CASE(
    "validate tells the right revision of each example from the faulty one, and its suite in testcases/ is current") {
  for (const std::string name : {"families", "tables"}) {
    const Scratch scratch(filesIn(projectPath("models/" + name)));
    CHECK(run("validate faulty.use").code == 1);
    CHECK(run("validate --exhaustive").code == 0);
    CHECK(run("validate --scope 2 --exhaustive").code == 0);
    CHECK(run("validate --out suite").code == 0);
    checkSuiteIsCurrent(name);
    CHECK(runArguments({"validate", "--tests", projectPath("testcases/" + name)}).code == 0);
    CHECK(run("test suite").code == 0);
  }
}

}  // namespace
}  // namespace specimen
