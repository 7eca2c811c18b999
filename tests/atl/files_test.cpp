#include "graphs.hpp"

namespace specimen::graphs {
namespace {

const std::string copying = "rule R { from s : P!Leaf to t : Q!Node (name <- s.name) }";

}  // namespace

TEST_CASE("check reports each syntax error, and goes on at the next rule or helper") {
  const Scratch scratch(filesWith(heading + "rule A { from s : P!Node to t : Q!Node (name <- ) }\n"
                                            "helper def : h : Integer = 1\n"
                                            "rule B extends A { from s : P!Node to t : Q!Node (name <- s.name) }\n"
                                            "rule C { from s : P!Node to t : Q!Node (name <- x) }\n"));
  const Printed answer = run("check m.atl");
  CHECK(answer.code == 2);
  CHECK(mentions(answer.err, "m.atl:4:49: error: expected an expression"));
  CHECK(mentions(answer.err, "expected ';'"));
  CHECK(mentions(answer.err, "m.atl:7:49: error: unknown variable 'x'"));
  CHECK_FALSE(mentions(answer.err, "m.atl:6:16"));
}

TEST_CASE("check finds the names that cannot exist") {
  const auto checked = [](const std::string& value, const std::string& more = "") {
    const Scratch scratch(
        filesWith(heading + "rule R { from s : P!Node to t : Q!Node (name <- " + value + ") }" + more));
    return run("check m.atl");
  };
  const std::string helper = "helper context P!Node def : kin : String = self.whole.parts->select(p | p <> self);";
  const std::pair<std::string, std::string> cases[] = {
      {"s.next.nme", "P!Node has no feature 'nme'"},
      {"s.parts.name", "Sequence has no feature 'name'"},
      {"s.kin->collect(k | k.uses)->flatten()->first().colour", "P!Node has no feature 'colour'"},
      {"s.name.upper()", "String has no operation 'upper'"},
      {"P!Leaf.allInstances()->at(1)", "OrderedSet has no operation 'at'"},
      {"s.next->select(x | true)", "a loop needs a collection"},
      {"s.oclIsKindOf(P!Lief)", "has no class 'Lief'"},
      {"'', label <- ''", "Q!Node has no feature 'label'"},
      {"thisModule.R(s)", "thisModule has no operation 'R'"},
  };
  for (const auto& each : cases) {
    CAPTURE(each.first);
    const Printed answer = checked(each.first, helper);
    CHECK(answer.code == 2);
    CHECK(mentions(answer.err, each.second));
  }
  // A subclass has the feature, and the helper's declared type is wrong but harmless.
  CHECK(checked("s.next.label + s.kin->first().name", helper).err == "");
  const Printed doubtful = checked("''", "helper def : f(n : P!Node) : String = n.colour;");
  CHECK(doubtful.code == 0);
  CHECK(mentions(doubtful.err, "warning: as far as the declared types are right"));
}

TEST_CASE("check says which metamodels it lacks") {
  const Scratch scratch(
      filesWith("module M; create OUT : Q from IN : P; rule R { from s : P!Node to t : Q!Node (colour <- s.name) }"));
  CHECK(mentions(run("check m.atl --metamodel P=p.ecore").out, "features of Q were not checked"));
  CHECK(run("check m.atl --metamodel Q=q.ecore").code == 2);
}

TEST_CASE("no part of a module is read without an answer") {
  const std::string whole = readFile(projectPath("models/courses-to-timetable/courses2timetable.atl"));
  const Scratch scratch;
  for (std::size_t cut = 0; cut < whole.size(); cut += 7) {
    writeFile("m.atl", whole.substr(0, cut) + whole.substr(std::min(whole.size(), cut + 9)));
    CHECK(run("check m.atl").code <= 2);
  }
}

TEST_CASE("a cycle of rules is an error") {
  CHECK(
      mentions(transformWith(heading + "rule A extends B { from s : P!Node } rule B extends A { from s : P!Node }").err,
               "inherits from itself"));
}

TEST_CASE("an endless recursion is undecided, and writes nothing") {
  const Transformed done = transformWith(
      heading + "helper def : f() : Integer = thisModule.f(); helper def : x : Integer = thisModule.f();");
  CHECK(done.code == 3);
  CHECK(done.target == "no file");
}

TEST_CASE("a library lies beside the module, unless an option names it") {
  Files files = filesWith(heading + "uses Texts; rule R { from s : P!Leaf to t : Q!Node (name <- s.name.twice) }");
  files["Texts.atl"] = "library Texts; helper context String def : twice : String = self + self;";
  files["other.atl"] = "library Texts; helper context String def : twice : String = '2' + self;";
  const Scratch scratch(files);
  CHECK(run("transform m.atl --input in.xmi --output out.xmi").code == 0);
  CHECK(elementsIn("out.xmi") == "<q:Node name='cc'/>");
  CHECK(run("transform m.atl --input in.xmi --output out.xmi --library Texts=other.atl").code == 0);
  CHECK(elementsIn("out.xmi") == "<q:Node name='2c'/>");
}

TEST_CASE("several inputs and outputs, named in specimen.toml") {
  Files files = filesWith(
      "module M; create X : Q, Y : Q from A : P, B : P;"
      "rule R { from s : P!Leaf in B to t : Q!Node in Y (name <- s.name), u : Q!Node (size <- "
      "P!Node.allInstances()->size()) }");
  files["b.xmi"] = ecore::xmi(R"(<p:Leaf name="z" label=""/>)");
  files["specimen.toml"] =
      "model = 'm.atl'\nmetamodel = ['P=p.ecore', 'Q=q.ecore']\ninput = ['A=in.xmi', 'B=b.xmi']\noutput = ['X=x.xmi', "
      "'Y=y.xmi']";
  const Scratch scratch(files);
  CHECK(run("transform").out == "Wrote X to x.xmi: 1 object.\nWrote Y to y.xmi: 1 object.\n");
  CHECK(elementsIn("x.xmi") == "<q:Node size='4'/>");
  CHECK(elementsIn("y.xmi") == "<q:Node name='z'/>");
  writeFile("specimen.toml", "model = 'm.atl'\noutput = ['X=../x.xmi']");
  CHECK(mentions(run("transform").err, "leads out of the folder"));
}

TEST_CASE("a path from Eclipse's workspace finds its file") {
  CHECK(transformWith(
            "-- @path P=/Project/p.ecore\n-- @path Q=/Project/models/q.ecore\nmodule M; create OUT : Q from IN : P;" +
            copying)
            .code == 0);
}

TEST_CASE("an input may be a metamodel") {
  const Scratch scratch(
      filesWith("-- @nsURI E=http://www.eclipse.org/emf/2002/Ecore\n"
                "query V = E!EClass.allInstances()->collect(c | c.name + c.eStructuralFeatures->size());"));
  CHECK(run("transform m.atl --input IN=p.ecore").out == "Sequence {'Node9', 'Leaf1'}\n");
}

TEST_CASE("what the options lack or have too much is refused") {
  const Scratch scratch(filesWith(heading + copying));
  const std::pair<std::string, std::string> cases[] = {
      {"--output o.xmi", "give --input IN=FILE"},
      {"--input in.xmi", "give --output OUT=FILE"},
      {"--input in.xmi --input INN=in.xmi --output o.xmi", "has no input 'INN'"},
      {"--input in.xmi --output o.xmi --output X=x.xmi", "has no output 'X'"},
      {"--input in.xmi --output o.xmi --metamodel R=p.ecore", "has no metamodel 'R'"},
      {"--input in.xmi --output o.xmi --metamodel p.ecore", "takes NAME=FILE"},
      {"--input in.xmi --output nowhere/o.xmi", "cannot write"},
  };
  for (const auto& each : cases) {
    CAPTURE(each.first);
    const Printed answer = run("transform m.atl " + each.first);
    CHECK(answer.code == 2);
    CHECK(mentions(answer.err, each.second));
    CHECK(elementsIn("o.xmi") == "no file");
  }
  CHECK(mentions(run("find m.atl").err, "does not take an .atl file"));
}

TEST_CASE("an input that breaks a multiplicity gets a warning") {
  const Transformed done = transformWith(heading + copying, R"(<p:Leaf name="z"/>)");
  CHECK(done.code == 0);
  CHECK(done.target == "<q:Node name='z'/>");
  CHECK(mentions(done.err, "in.xmi:2:2: warning: this input breaks Leaf::"));
}

TEST_CASE("writeTo writes only where the user says") {
  const Scratch scratch(filesWith("query V = 'hello'.writeTo('note.txt');"));
  CHECK(run("transform m.atl").out == "hello\n");
  CHECK_FALSE(std::filesystem::exists("note.txt"));
  CHECK(run("transform m.atl --output note.txt=mine.txt").code == 0);
  CHECK(readFile("mine.txt") == "hello");
}

}  // namespace specimen::graphs
