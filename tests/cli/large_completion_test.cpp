#include <fmt/format.h>

#include "base/system/files.hpp"
#include "run.hpp"

namespace specimen {
namespace {

constexpr int crateCount = 60;

const std::string cargo = R"(model Cargo
class Crate attributes port : String end
class Parcel attributes code : String
operations
  crate() : Crate = if asChilled.isDefined then asChilled else asPlain endif
  label() : String = code + '/' + crate().port
  isChilled() : Boolean = asChilled.isDefined
end
association Chilled between Crate[0..1] role asChilled Parcel[*] role chilled end
association Plain between Crate[0..1] role asPlain Parcel[*] role plain end
abstract class Entry attributes label : String end
class DryEntry < Entry end
class ColdEntry < Entry end
class Manifest end
)";

const std::string basicRules = R"(
constraints
context Parcel inv isPacked: asChilled.isDefined xor asPlain.isDefined
context Crate inv portIsKey: Crate.allInstances->isUnique(port)
context Manifest inv counted: Entry.allInstances->size() = Parcel.allInstances->size()
)";

const std::string bagRules = R"(
context Manifest inv cold: ColdEntry.allInstances.label = Parcel.allInstances->select(isChilled()).label()
context Manifest inv dry: DryEntry.allInstances.label = Parcel.allInstances->reject(isChilled()).label())";

const std::string traceLink = "association Trace between Parcel[1] role parcel Entry[1] role entry end";

/// Each crate has a chilled parcel and two plain ones. With `namesakes`, all three have one code.
std::string parcels(bool namesakes = false) {
  std::string state;
  for (int i = 0; i < crateCount; ++i) {
    state += fmt::format("!new Crate('c{0}')\n!c{0}.port := 'port{0}'\n", i);
    for (int j = 0; j < 3; ++j) {
      state += fmt::format("!new Parcel('p{0}_{1}')\n!p{0}_{1}.code := 'k{2}'\n!insert (c{0}, p{0}_{1}) into {3}\n", i,
                           j, namesakes ? i : (i + j) % 3, j == 0 ? "Chilled" : "Plain");
    }
  }
  return state;
}

std::string entries() {
  std::string state;
  for (int i = 0; i < crateCount; ++i) {
    for (int j = 0; j < 3; ++j) {
      state += fmt::format("!new {2}('e{0}_{1}')\n!e{0}_{1}.label := 'k{3}/port{0}'\n", i, j,
                           j == 0 ? "ColdEntry" : "DryEntry", (i + j) % 3);
    }
  }
  return state;
}

/// The first line of a completion, which must be valid and have needed no formula.
std::string drafted(const std::string& model, const std::string& state, const std::string& options = "") {
  const Scratch scratch({{"m.use", model}, {"given.soil", state}});
  const Printed answer = run("complete m.use --state given.soil --stats" + options);
  REQUIRE(answer.code == 0);
  CHECK_FALSE(mentions(answer.err, "grounded, the largest"));
  writeFile("completed.soil", answer.out);
  CHECK(run("check m.use --state completed.soil").code == 0);
  return answer.out.substr(0, answer.out.find('\n'));
}

TEST_CASE("a large completion that the invariants describe needs no formula, however they are worded") {
  const std::string byKind = R"(
context Manifest inv listed: Parcel.allInstances->forAll(p | Entry.allInstances->one(e |
  e.label = p.label() and e.oclIsTypeOf(ColdEntry) = p.isChilled())))";
  const std::string sameLabel = "context Entry inv same: label = parcel.label()\n";
  const std::string traced = cargo + traceLink + basicRules + sameLabel;
  for (const std::string& model :
       {cargo + basicRules + bagRules, cargo + basicRules + byKind,
        traced + "context Parcel inv kind: entry.oclIsKindOf(ColdEntry) = isChilled()",
        traced + "context Parcel inv kind: isChilled() implies not entry.oclIsKindOf(DryEntry)",
        traced + "context DryEntry inv dry: not parcel.isChilled() context ColdEntry inv cold: parcel.isChilled()"}) {
    INFO(model);
    for (const std::string options : {"", " --freeze Crate,Parcel"})
      CHECK(mentions(drafted(model, parcels(), options), "(120 DryEntry, 60 ColdEntry, 1 Manifest)"));
  }
}

TEST_CASE("a draft has a witness for each occurrence in a Bag") {
  CHECK(mentions(drafted(cargo + basicRules + bagRules, parcels(true)), "(120 DryEntry, 60 ColdEntry, 1 Manifest)"));
}

TEST_CASE("a draft takes a concatenation apart, and links each object by the role that its rules ask for") {
  const std::string traced = cargo + traceLink + basicRules + R"(
context Entry inv same: label = parcel.label() and oclIsTypeOf(ColdEntry) = parcel.isChilled())";
  for (const std::string& model : {cargo + basicRules + bagRules, traced}) {
    INFO(model);
    CHECK(mentions(drafted(model, entries()), "(60 Crate, 180 Parcel, 1 Manifest)"));
  }
}

TEST_CASE("a draft gets the partners and values that no rule determines") {
  const std::string stamps = R"(
class Stamp attributes serial : Integer copies : Integer pages : Integer year : Integer end
association Stamping between Entry[1] role entry Stamp[1] role stamp end
association Filing between Manifest[1] role manifest Stamp[*] role stamps end)";
  const std::string rules = R"(
context Stamp inv serialIsKey: Stamp.allInstances->isUnique(serial)
context Stamp inv isRecent: year >= 1990 and year <= 2040
context Stamp inv twoPagesEach: pages = 2 * copies)";
  CHECK(
      mentions(drafted(cargo + stamps + basicRules + bagRules + rules, parcels() + "!new Manifest('m')"), "180 Stamp"));
}

TEST_CASE("a valid state is its own completion, unless it leaves a value open") {
  const std::string model = cargo + basicRules + bagRules;
  CHECK(
      mentions(drafted(model, parcels() + entries() + "!new Manifest('m')"), "adds 0 objects, 0 links and 0 missing"));
  CHECK(mentions(drafted("model M class A attributes x : Integer end", "!new A('a')\n!a.x := 1"), "adds 0 objects"));
  const Scratch scratch({{"m.use", "model M class A attributes x : Integer end"},
                         {"m.properties", "A_min = 1\nA_max = 1\nA_x_min = 0\n"},
                         {"given.soil", "!new A('a')"}});
  CHECK(mentions(run("complete m.use --bounds m.properties --state given.soil").out, "1 missing value"));
}

TEST_CASE("the solver settles what a draft gets wrong") {
  const Scratch scratch({{"m.use", cargo + "class Shift attributes starts : Integer ends : Integer end" + basicRules +
                                       bagRules + "\ncontext Shift inv lasts: starts + 3 < ends"},
                         {"given.soil", parcels() + "!new Shift('s')"}});
  const Printed answer = run("complete m.use --state given.soil --stats");
  CHECK(mentions(answer.out, "(120 DryEntry, 60 ColdEntry, 1 Manifest), 0 links and 2 missing values"));
  CHECK(mentions(answer.err, "1 grounded"));
}

}  // namespace
}  // namespace specimen
