#include <doctest/doctest.h>

#include <set>
#include <sstream>

#include "base/vectors.hpp"
#include "eval/evaluator.hpp"
#include "formats/model_files.hpp"
#include "formats/state_files.hpp"
#include "formats/table/write_tables.hpp"
#include "model/objects/isomorphism.hpp"
#include "model/values/value_text.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

/// The rows of a link table may come in any order.
std::multiset<std::string> linesOf(const Files& files) {
  std::multiset<std::string> lines;
  for (const auto& [name, text] : files) {
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.insert(name + ": " + line);
  }
  return lines;
}

struct Tables : Inputs {
  Model modelIn(std::string_view path) {
    return readModelFiles(std::array{&sources.load(projectPath(path))}, sources, warnings);
  }

  ObjectModel stateIn(const Model& of, std::string_view path) {
    return readScript(of, sources.load(projectPath(path)), sources, control, warnings).objects;
  }

  Files csvOf(const ObjectModel& objects) const {
    const relational::Rows rows(objects, control);
    Files files;
    for (const relational::Relation& relation : rows.schema().relations)
      files[relation.name + ".csv"] = relational::csvText(rows, relation);
    return files;
  }

  ObjectModel read(const Model& of, const Files& files) {
    const auto all = mapped(files, [&](const auto& file) { return &sources.add(file.first, file.second); });
    return readStateFiles(of, all, sources, control, warnings).objects;
  }

  void checkRoundTrip(const ObjectModel& objects) {
    warnings.clear();
    const Files files = csvOf(objects);
    const ObjectModel back = read(objects.model(), files);
    CHECK(isomorphic(objects, back, 0));
    CHECK(linesOf(csvOf(back)) == linesOf(files));
    CHECK(warnings.empty());
    for (const ObjectId id : objects.objects()) {
      const Identity& object = *objects[id].identity;
      const ObjectRef twin = back.find(object.name);
      REQUIRE(twin);
      for (const AttributeId attribute : objects.model().classes[object.cls].attributes)
        CHECK(toExactString(back.field(twin->id, attribute).value) ==
              toExactString(objects.field(id, attribute).value));
    }
  }
};

TEST_CASE_FIXTURE(Tables, "tables: CSV reads back as the same object model") {
  const Model awkward = modelIn("tests/databases/awkward.use");
  checkRoundTrip(stateIn(awkward, "tests/databases/awkward.soil"));
  checkRoundTrip(ObjectModel(awkward));
  const Model diary = modelIn("tests/databases/diary.ecore");
  checkRoundTrip(stateIn(diary, "tests/databases/diary.xmi"));
}

TEST_CASE_FIXTURE(Tables, "tables: any text reads back, and none is a formula") {
  const Model notes = model("model M class Note attributes text : String end");
  const std::vector<std::pair<std::string, std::string>> cells{{"null", ""},
                                                               {"''", R"("")"},
                                                               {"'NULL'", R"("NULL")"},
                                                               {"' a '", R"(" a ")"},
                                                               {"'=A1'", "'=A1"},
                                                               {R"('\'-1')", "''-1"},
                                                               {R"('\'t Hooft')", "'t Hooft"},
                                                               {"'a;=1'", R"("a;=1")"},
                                                               {R"('\r\n"')", "\"'\r\n\"\"\""},
                                                               {R"('a\u0000')", std::string("\"a\0\"", 4)}};
  for (const auto& [literal, cell] : cells) {
    const ObjectModel objects = state(notes, "!new Note('n')\n!n.text := " + literal).objects;
    CHECK(csvOf(objects).at("Note.csv") == "id,text\r\nn," + cell + "\r\n");
    checkRoundTrip(objects);
  }
}

TEST_CASE_FIXTURE(Tables, "tables: names that clash are told apart") {
  const Model awkward = modelIn("tests/databases/awkward.use");
  const Files files = csvOf(ObjectModel(awkward));
  CHECK(files.at("Order.csv") ==
        "object_id,id,ID_2,group,xmin_2,buyer_id,payer_id,tags,grid,signed,anything,price,Life_state,buyer_id_2,"
        "orders_position\r\n");
  for (const char* name : {"ORDER_2.csv", "Con_2.csv", "_sqlite_master.csv", "_pg_class.csv",
                           "AClassWhoseNameIsLongerThanTheSixtyThreeBytesThatPostgreSQLKe_2.csv"})
    CHECK(files.contains(name));
}

TEST_CASE_FIXTURE(Tables, "tables: rows that break a multiplicity are written whole, without that constraint") {
  const Model teams = model(R"(model M class Team end class Member end
    association Employs between Team[1] role team Member[*] role members end
    association Leads between Team[0..1] role led Member[1] role leader end)");
  const ObjectModel objects = state(teams, R"(!create a, b, c : Team
!create m : Member
!insert (a, m) into Employs
!insert (b, m) into Employs
!insert (a, m) into Leads
!insert (b, m) into Leads)")
                                  .objects;
  CHECK(csvOf(objects).at("Employs.csv") == "team_id,members_id\r\na,m\r\nb,m\r\n");
  checkRoundTrip(objects);
  const std::string sql = relational::sqlText(relational::Rows(objects, control), "find", warnings);
  CHECK(mentions(sql, R"("leader_id" TEXT REFERENCES "Member" ("id"))"));
  CHECK(!mentions(sql, "CREATE UNIQUE"));
}

TEST_CASE_FIXTURE(Tables, "tables: a damaged file is read, or refused at a place in one of the files") {
  const Model awkward = modelIn("tests/databases/awkward.use");
  const Files sound = csvOf(stateIn(awkward, "tests/databases/awkward.soil"));
  const std::string_view slips = "\",\n[{'-";
  std::size_t refused = 0;
  for (const char* name : {"Order.csv", "Files.csv", "Job.csv"}) {
    for (std::size_t place = 0; place < sound.at(name).size(); place += 2) {
      Files files = sound;
      files[name][place] = slips[place % slips.size()];
      try {
        read(awkward, files);
      } catch (const InputError& error) {
        ++refused;
        CHECK(mentions(locationOf(error.diagnostics().front().span), ".csv:"));
      }
    }
  }
  CHECK(refused > 0);
}

TEST_CASE_FIXTURE(Tables, "tables: reading and writing stop when they are asked to") {
  const Model notes = model("model M class Note end");
  const ObjectModel objects = state(notes, "!new Note('n')").objects;
  const Files files = csvOf(objects);
  const std::atomic<bool> isInterrupted = true;
  control.interrupted = &isInterrupted;
  CHECK_THROWS_AS(csvOf(objects), Stopped);
  CHECK_THROWS_AS(read(notes, files), Stopped);
}

struct RealData : Tables {
  Model shop = model(R"(model Shop enum Tier { basic, goldPlus }
    abstract class Party end
    class Guest < Party attributes fullName : String  age : Integer  debt : Real  vip : Boolean  tier : Tier end
    class Firm < Party end
    class Room attributes id : Integer  beds : Set(Integer) end
    association Books between Party[0..1] role payer Room[*] role rooms ordered end
    association Keeps between Guest[0..1] role keeper Room[0..1] role kept end
    association Likes between Guest[*] role fans Room[*] role liked end)");

  std::string valueIn(const Files& files, std::string_view ocl) {
    const ScriptState loaded{read(shop, files)};
    return toString(Evaluator(loaded.objects, control).evaluate(expression(loaded, ocl)));
  }

  std::string errorIn(const Files& files) {
    try {
      read(shop, files);
    } catch (const InputError& error) {
      const Diagnostic& first = error.diagnostics().front();
      return locationOf(first.span) + " " + first.message;
    }
    return "none";
  }
};

TEST_CASE_FIXTURE(RealData, "tables: a file is read as people and programs save it") {
  for (const char* text : {
           "id,fullName,age,debt,vip,tier\n1,Zoë Li,30,1.5,true,goldPlus",
           "\xEF\xBB\xBFid;fullName;age;debt;vip;tier\r\n1;Zoë Li;30;1,5;TRUE;goldPlus\r\n;;;;;\r\n\r\n",
           "sep=;\nid;fullName;age;debt;vip;tier\n1;Zoë Li;30;1,500;1;Tier::goldPlus\n",
           "Tier\tVIP\tDebt\tAge\tFull name\tGuest ID\rGOLD_PLUS\tyes\t15e-1\t30.0\tZoë Li\t1\r",
           "\nid, full_name, age, debt, vip, tier,\n  \n1, \"Zoë Li\", 30, 3/2, t, goldPlus,\n",
           R"("fullName","age","debt","vip","tier"
"Zoë Li","30","1.50","True","goldPlus")",
       }) {
    CAPTURE(text);
    CHECK(
        valueIn({{"guest.CSV", text}}, "Sequence{guest1.fullName, guest1.age, guest1.debt, guest1.vip, guest1.tier}") ==
        "Sequence{'Zoë Li',30,1.5,true,Tier::goldPlus}");
  }
  CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(RealData, "tables: an id need only be unique in its table, and may be any text") {
  const Files files{{"Guest.csv", "id,kept\n1,2\nab-7,\n"},
                    {"Firm.csv", "id\n3\n"},
                    {"Room.csv", "id,payer_id,rooms_position,keeper_id\n1,3.0,20,ab-7\n2,3,10,1\n3,NULL,,\n"},
                    {"Likes.csv", "room_id,guest_id\n1,1\n"}};
  CHECK(valueIn(files, "firm3.rooms") == "OrderedSet{room2,room1}");
  CHECK(valueIn(files, "Sequence{room1.keeper, room2.keeper, room3.payer, room3.id}") ==
        "Sequence{guest_ab_7,guest1,null,3}");
  CHECK(valueIn(files, "guest1.liked") == "Set{room1}");
}

TEST_CASE_FIXTURE(RealData, "tables: an empty field is null, a missing column is unset, and extras get a warning") {
  const ObjectModel objects = read(shop, {{"Guest.csv", "id,age,created\nann,,today\n"}, {"migrations.csv", "a\n"}});
  const std::vector<AttributeId>& attributes = shop.classes[objects.find("ann")->cls].attributes;
  CHECK(!objects.field(objects.find("ann")->id, attributes[0]).isSet);
  CHECK(objects.field(objects.find("ann")->id, attributes[1]).isSet);
  CHECK(mapped(warnings, &Diagnostic::message) ==
        std::vector<std::string>{"the model has no table 'migrations', so this file is passed over",
                                 "'Guest' has no column 'created', so this one is passed over"});
  warnings.clear();
  read(shop, {{"Guest.csv", "id,age\n1,2\n2,3\nTotal,5\n"}, {"Room.csv", ""}});
  CHECK(mapped(warnings, [](const Diagnostic& warning) { return locationOf(warning.span); }) ==
        std::vector<std::string>{"Room.csv:1:1", "Guest.csv:4:1"});
}

TEST_CASE_FIXTURE(RealData, "tables: what is wrong or ambiguous is refused at its place") {
  const std::vector<std::pair<std::string, std::string>> guests{
      {"id,age\n1,2\n1,3", "3:1 the row at Guest.csv:2:1 has the id '1' too"},
      {"id,age\n,2", "2:1 this row has no id"},
      {"id,age\r\n1,two\r\n", "2:3 'two' is not an Integer"},
      {"id,age\r1,2\r2,2.5\r", "3:3 '2.5' is not an Integer"},
      {"id,age\n1,1.2E+15", "2:3 '1.2E+15' may be an Integer that a spreadsheet has rounded"},
      {"id,age\n1,1.000", "2:3 this number is ambiguous"},
      {"id;debt\n1;1.234", "2:3 this number is ambiguous"},
      {"id,debt\n1,\"1,234\"", "2:3 this number is ambiguous"},
      {"id,debt\n1,1,5", "2:5 the header has 2 fields, but this row has 3"},
      {"id,age,vip\n1,2", "2:3 the header has 3 fields, but this row has 2"},
      {"id,fullName,vip\n1,\"a\nb\",maybe", "3:4 'maybe' is not a Boolean"},
      {"id,tier\n1,basic-", "2:3 'basic-' is not a literal of 'Tier'"},
      {"id,age\n1,*", "2:3 '*' is not an Integer"},
      {"id,tier\n1,tin", "2:3 'tin' is not a literal of 'Tier'"},
      {"id,fullName\n1,\"Ann\n2,Bo", "2:3 this quote is never closed"},
      {"id,fullName\n1,5\" disk", "2:4 a quote may only enclose a whole field"},
      {"id,fullName\n1,Zo\xEB", "2:5 this character is not encoded as UTF-8"},
      {"Our guests\nid,age\n1,2", "1:1 this line names no column of 'Guest'"},
      {"id,fulName\n1,a", "1:4 'Guest' has no column 'fulName'"},
      {"id,age,Age\n1,2,2", "1:8 an earlier column stands for 'age' too"},
      {"id,kept_id\n1,9", "2:3 no 'Room' has the id '9'"}};
  for (const auto& [text, error] : guests) {
    const std::string expected = "Guest.csv:" + error;
    CHECK(errorIn({{"Guest.csv", text}}).substr(0, expected.size()) == expected);
  }
  CHECK(errorIn({{"Guest.csv", "id\n1"}, {"Firm.csv", "id\n1"}, {"Room.csv", "id,payer\n1,1"}}) ==
        "Room.csv:2:3 the id '1' is ambiguous: both a 'Guest' and a 'Firm' have it");
  CHECK(errorIn({{"Room.csv", "id,beds\n1,\"[1,1]\""}}) ==
        "Room.csv:2:3 a value of the type Set(Integer) cannot hold an element twice");
  CHECK(mentions(errorIn({{"Room.csv", "id,beds\n1,[1"}}), "Room.csv:2:3 this is not valid JSON"));
  CHECK(errorIn({{"Likes.csv", "fans\n"}}) == "Likes.csv:1:1 a link needs the column 'liked_id', which is missing");
  CHECK(errorIn({{"Room.csv", ""}, {"Guests.csv", ""}}) == "Guests.csv:1:1 the model has no table 'Guests'");
  CHECK(errorIn({{"Room.csv", ""}, {"Party.csv", ""}}) == "Party.csv:1:1 the model has no table 'Party'");
}

}  // namespace
}  // namespace specimen
