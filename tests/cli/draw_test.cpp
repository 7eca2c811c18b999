#include <cstdlib>
#include <filesystem>

#include "base/system/files.hpp"
#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

/// Lets Specimen find only the programs in the working directory.
class OwnPrograms {
 public:
  OwnPrograms() { setenv("PATH", std::filesystem::current_path().c_str(), 1); }
  OwnPrograms(const OwnPrograms&) = delete;
  OwnPrograms& operator=(const OwnPrograms&) = delete;
  ~OwnPrograms() { setenv("PATH", before_.c_str(), 1); }

 private:
  std::string before_ = std::getenv("PATH");
};

Files bibliographyFiles() {
  return filesIn(projectPath("models/bibliography"));
}

TEST_CASE("draw writes to standard output, a file or a folder") {
  const Scratch scratch(bibliographyFiles());
  const Printed svg = run("draw");
  const Printed dot = run("draw --format dot");
  CHECK(svg.code == 0);
  CHECK(mentions(svg.out, ">Listing</text>"));
  CHECK(dot.out.starts_with("digraph {"));
  CHECK(run("draw --out new/one.svg").out.empty());
  CHECK(run("draw --out new/one.gv").code == 0);
  CHECK(run("draw --out new --format svg,dot").code == 0);
  CHECK(filesIn("new") ==
        Files{{"one.svg", svg.out}, {"one.gv", dot.out}, {"revision3.svg", svg.out}, {"revision3.dot", dot.out}});
}

TEST_CASE("draw replaces only a diagram that is as Specimen wrote it") {
  const Scratch scratch(bibliographyFiles());
  REQUIRE(run("draw --out a.svg").code == 0);
  CHECK(run("draw --focus Page --out a.svg").code == 0);
  CHECK(mentions(readFile("a.svg"), "This shows only 3 of 8 classes"));
  for (const std::string& text : {std::string("<svg/>"), "<!-- edited -->" + readFile("a.svg")}) {
    writeFile("revision3.svg", text);
    const Printed refused = run("draw --out . --format dot,svg");
    CHECK(refused.code == 2);
    CHECK(mentions(refused.err, "will not replace"));
    CHECK(readFile("revision3.svg") == text);
    CHECK_FALSE(std::filesystem::exists("revision3.dot"));
  }
}

TEST_CASE("draw refuses what it cannot do") {
  const Scratch scratch(bibliographyFiles());
  for (const auto& [arguments, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"--out a.png", "must end in .svg or .dot"},
           {"--out a.svg --format dot", "no name for --format dot"},
           {"--format svg,dot", "must name a folder"},
           {"--format soil", "are svg and dot"},
           {"--given one-volume.soil", "only with --state"},
           {"--focus Pages", "did you mean 'Page'"},
           {"--state one-volume.soil --focus inez", "did you mean 'ines'"}}) {
    const Printed answer = run("draw " + arguments);
    INFO(arguments, ": ", answer.err);
    CHECK(answer.code == 2);
    CHECK(mentions(answer.err, complaint));
  }
  CHECK(filesIn(".") == bibliographyFiles());
}

TEST_CASE("draw marks the violations of a state") {
  const Scratch scratch(bibliographyFiles());
  writeFile("early.soil", readFile("one-volume.soil") + "!graphs.printedIn := 1999\n");
  const Printed answer = run("draw --state early.soil");
  CHECK(answer.code == 0);
  CHECK(mentions(answer.out, ">✗ Volume::printedAfterTheEvent</text>"));
  CHECK(mentions(run("draw --state early.soil --against one-volume.soil").out, ">≠ printedIn = 1999</text>"));
}

TEST_CASE("draw shows a net with its marking and what can fire") {
  const Scratch scratch(filesIn(projectPath("models/load-balancer")));
  const std::string svg = run("draw balancer.net").out;
  for (const char* text :
       {">up : Server<", ">● s1 (capacity = 2, load = 0)<", ">▶ stop<", ">dispatch<", ">new r<", ">served = 0<"})
    CHECK_MESSAGE(mentions(svg, text), text);
  CHECK(run("draw balancer.net --focus s1").code == 2);
}

TEST_CASE("simulate draws the state in which a trace ends") {
  const Scratch scratch(filesIn(projectPath("models/load-balancer")));
  REQUIRE(run("simulate balancer.net --no-config --reach down->notEmpty() --steps 1 --out o --format svg").code == 0);
  CHECK(mentions(readFile("o/trace1.svg"), ">▶ restart<"));
  CHECK(run("test balancer.net o --no-config --json").json()["passed"] == 1);
}

TEST_CASE("draw shows Ecore's one-way references without their hidden ends") {
  const Scratch scratch(filesIn(projectPath("models/museum")));
  const std::string dot = run("draw museum.ecore --format dot").out;
  CHECK(mentions(dot, "[arrowhead=vee headlabel=<artist<br/>0..1>]"));
  CHECK(mentions(dot, "[arrowtail=diamond taillabel=<room<br/>1> headlabel=<works {ordered}<br/>*>]"));
}

TEST_CASE("a search draws what it finds, and the folder is still a suite") {
  const Scratch scratch(bibliographyFiles());
  REQUIRE(run("complete --state one-volume.soil --out site --format svg,dot").code == 0);
  CHECK(mentions(readFile("site/model1.svg"), "class=\"node added\""));
  CHECK(mentions(readFile("site/model1.dot"), "style=dashed"));
  CHECK(run("test site --json").json()["passed"] == 1);
  REQUIRE(run("complete --state one-volume.soil --out site").code == 0);
  CHECK(filesIn("site").size() == 2);
}

TEST_CASE("validate draws the sides, and the difference of two targets") {
  const Scratch scratch(Files{{"m.use",
                               "model M class A end class B attributes on : Boolean end class T end constraints\n"
                               "context T inv: A.allInstances->size() = B.allInstances->size()"}});
  REQUIRE(run("validate m.use --source A --target B --scope 1 --out o --format soil,svg").code == 1);
  std::string differences;
  std::string pairs;
  for (const auto& [name, text] : filesIn("o")) (mentions(name, "-difference1.svg") ? differences : pairs) += text;
  CHECK(mentions(differences, ">≠ on = true</text>"));
  CHECK(mentions(differences, ">≠ on = false</text>"));
  CHECK(mentions(pairs, ">target</text>"));
  CHECK(run("test m.use o").code == 0);
}

TEST_CASE("without Graphviz there is still DOT, and a failing one gives a grid") {
  const Scratch scratch(bibliographyFiles());
  const OwnPrograms programs;
  CHECK(run("draw --format dot").code == 0);
  for (const char* command : {"draw", "complete --out site --format svg"}) {
    const Printed answer = run(command);
    CHECK(answer.code == 2);
    CHECK(mentions(answer.err, "install the package graphviz"));
  }
  writeFile("dot", "#!/bin/sh\necho '{\"objects\": ['\nexit 1\n");
  std::filesystem::permissions("dot", std::filesystem::perms::owner_all);
  const Printed answer = run("draw");
  CHECK(answer.code == 0);
  CHECK(mentions(answer.out, "so it is a plain grid"));
  CHECK(mentions(answer.out, ">Contents</text>"));
}

}  // namespace
}  // namespace specimen
