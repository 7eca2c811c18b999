#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>

#include "base/system/process.hpp"
#include "jobs/check.hpp"
#include "report/diagram/render.hpp"
#include "report/diagram/uml.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

using Mark = Diagram::Mark;
using Tip = Diagram::Tip;
using Texts = std::vector<std::string>;

constexpr std::string_view campus = R"(model Campus
enum Grade {good, poor}
abstract class Person attributes name : String  initial : String derive = name.substring(1, 1)
  operations greet(other : Person) : String = name end
class Student < Person end
class Teacher < Person end
class Course end
class Room attributes seats : Integer end
class School end
associationclass Enrolment between Student[*] role students Course[1..4] role courses attributes grade : Grade end
association Booking between Teacher[*] role teachers Course[*] role taught Room[0..1] role room end
aggregation Staff between School[0..1] role school qualifier (number : Integer) Teacher[0..1] role employee end
composition Rooms between School[0..1] role building Room[*] role rooms ordered end
association Next between Room[0..1] role before Room[0..1] role after end
constraints context Room inv roomy: seats <> 3
)";

const Diagram::Node& nodeNamed(const Diagram& diagram, std::string_view name) {
  const auto found = std::ranges::find(diagram.nodes, name, [](const Diagram::Node& node) { return node.name.text; });
  REQUIRE_MESSAGE(found != diagram.nodes.end(), name);
  return *found;
}

const Diagram::Edge& edgeNamed(const Diagram& diagram, std::string_view name) {
  const auto found = std::ranges::find(diagram.edges, name, &Diagram::Edge::name);
  REQUIRE_MESSAGE(found != diagram.edges.end(), name);
  return *found;
}

Texts linesIn(const Diagram::Node& node, std::optional<Mark> mark = {}) {
  Texts texts;
  for (const auto& lines : node.compartments) {
    for (const Diagram::Line& line : lines) {
      if (line.mark == mark.value_or(line.mark)) texts.push_back(line.text);
    }
  }
  return texts;
}

Texts namesMarked(const Diagram& diagram, Mark mark) {
  Texts names;
  for (const Diagram::Node& node : diagram.nodes) {
    if (node.mark == mark) names.push_back(node.name.text);
  }
  for (const Diagram::Edge& edge : diagram.edges) {
    if (edge.mark == mark) names.push_back(edge.name);
  }
  return names;
}

Texts selectedIn(const std::string& svg, const char* query) {
  pugi::xml_document document;
  REQUIRE(document.load_string(svg.c_str()));
  Texts texts;
  for (const pugi::xpath_node& each : document.select_nodes(query))
    texts.emplace_back(each.attribute() ? each.attribute().value() : each.node().child_value());
  return texts;
}

std::string svgOfOne(const Diagram& diagram) {
  return svgElements({&diagram, 1}).front();
}

std::string chainOfRooms(int count) {
  std::string script;
  for (int room = 0; room < count; ++room) script += fmt::format("!new Room('r{}')\n", room);
  for (int room = 1; room < count; ++room) script += fmt::format("!insert (r{}, r{}) into Next\n", room - 1, room);
  return script;
}

TEST_CASE("a class diagram has UML's notation") {
  Inputs inputs;
  const Diagram diagram = classDiagram(inputs.model(campus));
  CHECK(nodeNamed(diagram, "Person").name.isItalic);
  CHECK_FALSE(nodeNamed(diagram, "Student").name.isItalic);
  CHECK(linesIn(nodeNamed(diagram, "Person")) ==
        Texts{"name : String", "/initial : String", "greet(other : Person) : String"});
  CHECK(linesIn(nodeNamed(diagram, "Student")).empty());
  CHECK(nodeNamed(diagram, "Grade").stereotype == "«enumeration»");
  CHECK(nodeNamed(diagram, "Booking").shape == Diagram::Shape::Diamond);

  const Diagram::Edge& staff = edgeNamed(diagram, "Staff");
  CHECK(diagram.nodes[staff.from.node].name.text == "School");
  CHECK(staff.from.tip == Tip::Diamond);
  CHECK(staff.from.qualifier == "number : Integer");
  const Diagram::Edge& rooms = edgeNamed(diagram, "Rooms");
  CHECK(rooms.from.tip == Tip::SolidDiamond);
  CHECK(Texts{rooms.from.multiplicity, rooms.to.multiplicity, rooms.to.role} == Texts{"0..1", "*", "rooms {ordered}"});

  Texts generalisations;
  Texts anchored;
  for (const Diagram::Edge& edge : diagram.edges) {
    const std::string& lower = diagram.nodes[edge.to.node].name.text;
    if (edge.from.tip == Tip::Triangle)
      generalisations.push_back(lower + " < " + diagram.nodes[edge.from.node].name.text);
    if (edge.isAnchor) anchored.push_back(lower);
  }
  CHECK(generalisations == Texts{"Student < Person", "Teacher < Person"});
  CHECK(anchored == Texts{"Enrolment"});
  CHECK(diagram.notes.empty());
}

TEST_CASE("a completion marks the objects, values and links that it adds") {
  Inputs inputs;
  const Model model = inputs.model(campus);
  const std::string start = "!new Room('a')\n!new Room('b')\n!a.seats := 1\n!insert (a, b) into Next\n";
  const ObjectModel given = inputs.state(model, start).objects;
  const ObjectModel whole =
      inputs.state(model, "!new School('s')\n" + start + "!b.seats := 2\n!insert (s, a) into Rooms").objects;
  const Diagram diagram = objectDiagram(whole, {&given});
  CHECK(namesMarked(diagram, Mark::Added) == Texts{"s : School", "Rooms"});
  CHECK(linesIn(nodeNamed(diagram, "a : Room"), Mark::Added).empty());
  CHECK(diagram.frames == Texts{"given", "added"});

  const std::string svg = svgOfOne(diagram);
  CHECK(selectedIn(svg, "//g[@class='node plain']/text[@class='added']") == Texts{"+ seats = 2"});
  CHECK(selectedIn(svg, "//g[rect/@stroke-dasharray]/text[@text-decoration='underline']") == Texts{"s : School"});
  const Texts lefts = selectedIn(svg, "//g[@class='frame']/rect/@x");
  const Texts widths = selectedIn(svg, "//g[@class='frame']/rect/@width");
  CHECK(std::stod(lefts.at(0)) + std::stod(widths.at(0)) < std::stod(lefts.at(1)));
}

TEST_CASE("a difference marks values, links and orders on both sides") {
  Inputs inputs;
  const Model model = inputs.model(campus);
  const std::string start = "!new School('s')\n!new Room('a')\n!new Room('b')\n";
  const auto differing = [&](const std::string& one, const std::string& other) {
    return differenceDiagram(inputs.state(model, start + one).objects, inputs.state(model, start + other).objects);
  };
  const std::string first = "!insert (s, a) into Rooms\n";
  const std::string second = "!insert (s, b) into Rooms\n";
  CHECK(namesMarked(differing(first, first + "!new Course('c')"), Mark::Differs) == Texts{"c : Course"});
  CHECK(namesMarked(differing(first, first + second), Mark::Differs) == Texts{"Rooms"});
  CHECK(namesMarked(differing(first + second, second + first), Mark::Differs) == Texts(4, "Rooms"));
  CHECK(selectedIn(svgOfOne(differing("!a.seats := 1", "")), "//g[@class='node plain']/text[@class='differs']") ==
        Texts{"≠ seats = 1", "≠ seats = null"});
  CHECK(differing(first, first).notes.at(0).text == "They do not differ.");
}

TEST_CASE("a large object model is cut down to its violations, and says so") {
  Inputs inputs;
  const Model model = inputs.model(campus);
  const ObjectModel objects = inputs.state(model, chainOfRooms(200) + "!r150.seats := 3").objects;
  const CheckResult checked = checkState(objects, {});
  const Diagram diagram = objectDiagram(objects, {.violations = checked.violations, .most = 5});
  CHECK(namesMarked(diagram, Mark::Plain) ==
        Texts{"r148 : Room", "r149 : Room", "r151 : Room", "r152 : Room", "Next", "Next", "Next", "Next"});
  CHECK(linesIn(nodeNamed(diagram, "r150 : Room"), Mark::Faulty) == Texts{"Room::roomy"});
  CHECK(linesIn(nodeNamed(diagram, "r152 : Room")).back() == "1 link not shown");
  CHECK(diagram.notes.back().text == "This shows only 5 of 200 objects and 4 of 199 links.");
}

TEST_CASE("a large completion shows both what was given and what was added") {
  Inputs inputs;
  const Model model = inputs.model(campus);
  const ObjectModel given = inputs.state(model, chainOfRooms(50)).objects;
  const ObjectModel whole =
      inputs.state(model, chainOfRooms(50) + "!for i in Sequence{1..50} do new Course end").objects;
  const Diagram diagram = objectDiagram(whole, {.given = &given, .most = 10});
  CHECK(diagram.nodes.size() == 10);
  CHECK(namesMarked(diagram, Mark::Added).size() == 5);
}

TEST_CASE("texts stay text in SVG and in DOT") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(<script>"a" & 'b'</script>)", ""},
      {R"(\N \G \\ \n \l \)", ""},
      {"&amp; &#65; ]]> --> {x|y}", ""},
      {"é 日本", ""},
      {"a\nb\x01\x7f\xEF\xBF\xBF", R"(a\nb\u0001\u007f\uffff)"},
      {std::string(100'000, 'x'), std::string(55, 'x') + "…"}};
  for (const auto& [text, changed] : cases) {
    const std::string shown = changed.empty() ? text : changed;
    const Diagram diagram{text,
                          {text},
                          {{.name = {text}, .compartments = {{{text}}}, .frame = 0}, {.name = {"b"}, .frame = 0}},
                          {{{.node = 0, .role = text}, {.node = 1, .multiplicity = text}}}};
    CHECK(std::ranges::count(selectedIn(svgFiles({&diagram, 1}).front(), "//text"), shown) == 5);
    const ProcessResult graphviz = runProcess({{"dot", "-Tsvg"}, dotFile(diagram)}, {});
    CHECK(graphviz.succeeded());
    CHECK(std::ranges::count(selectedIn(graphviz.out, "//text"), shown) == 5);
  }
}

TEST_CASE("a diagram looks the same alone and among others, and fits into a page") {
  Inputs inputs;
  const Model model = inputs.model(campus);
  const std::vector<Diagram> diagrams{objectDiagram(inputs.state(model, chainOfRooms(4)).objects), classDiagram(model),
                                      objectDiagram(ObjectModel(model))};
  const Texts together = svgElements(diagrams);
  for (std::size_t index = 0; index < diagrams.size(); ++index) {
    CHECK(together[index] == svgOfOne(diagrams[index]));
    CHECK(selectedIn(together[index], "//@id | //@style | //style").empty());
  }
  CHECK(selectedIn(together[2], "//text") == Texts{"There are no objects."});
}

TEST_CASE("a superclass is above its subclass, and the source left of the target, however links point") {
  const Diagram::Edge upward{{.node = 1, .role = "a"}, {.node = 0, .role = "b"}};
  Diagram diagram{.nodes = {{.name = {"One"}}, {.name = {"Two"}}},
                  .edges = {upward, upward, {{0, Tip::Triangle}, {1}}}};
  const auto figureOf = [&](const char* query) { return std::stod(selectedIn(svgOfOne(diagram), query).at(0)); };
  CHECK(figureOf("//text[.='One']/@y") < figureOf("//text[.='Two']/@y"));

  diagram.frames = {"source", "target"};
  for (const std::size_t source : {0, 1}) {
    diagram.nodes = {{.frame = source}, {.frame = 1 - source}, {.frame = source}, {.frame = 1 - source}};
    diagram.edges = {upward, {{0}, {2}}, {{1}, {3}}, {{2}, {3}}};
    CHECK(figureOf("//text[.='source']/@x") < figureOf("//text[.='target']/@x"));
  }
}

TEST_CASE("the labels of many lines between two boxes do not cover each other") {
  Diagram diagram{.nodes = {{.name = {"A"}}, {.name = {"B"}}}};
  for (std::size_t edge = 0; edge < 8; ++edge)
    diagram.edges.push_back(
        {{0, Tip::None, "xxxx", "xxxx"}, {edge % 4 == 0 ? 0U : 1U, Tip::None, "xxxx", "xxxx"}, "xxxx"});
  const std::string svg = svgOfOne(diagram);
  const Texts xs = selectedIn(svg, "//g[@class='labels']/text/@x");
  const Texts ys = selectedIn(svg, "//g[@class='labels']/text/@y");
  REQUIRE(xs.size() == 40);
  for (std::size_t one = 0; one < xs.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other)
      CHECK((std::abs(std::stod(xs[one]) - std::stod(xs[other])) >= 20 ||
             std::abs(std::stod(ys[one]) - std::stod(ys[other])) >= 10));
  }
}

TEST_CASE("nothing moves between the steps of a net") {
  const auto step = [](std::size_t tokens) {
    const Diagram::Node place{.shape = Diagram::Shape::Place,
                              .name = {"p"},
                              .compartments = {std::vector<Diagram::Line>(tokens, {"a token"})}};
    return Diagram{
        .nodes = {place, {.shape = Diagram::Shape::Transition, .name = {"t"}}}, .edges = {{{0}, {1}}}, .isFlow = true};
  };
  const std::vector<Diagram> steps{step(0), step(6)};
  const auto isStill = [](const Texts& svgs) {
    return selectedIn(svgs[0], "//ellipse/@* | //@d") == selectedIn(svgs[1], "//ellipse/@* | //@d");
  };
  CHECK(isStill(svgSteps(steps)));
  CHECK_FALSE(isStill(svgElements(steps)));
}

}  // namespace
}  // namespace specimen
