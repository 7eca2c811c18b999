#include "report/diagram/graphviz.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/diagnostic.hpp"
#include "base/system/process.hpp"
#include "report/diagram/lettering.hpp"

namespace specimen::drawing {
namespace {

constexpr double pointsPerInch = 72;

/// A label that is nothing but room.
std::string blankLabel(Point size) {
  if (size.x == 0) return "";
  return fmt::format(R"( label=<<table border="0" cellpadding="0" cellspacing="0" fixedsize="true" width="{:.0f}")"
                     R"( height="{:.0f}"><tr><td></td></tr></table>>)",
                     size.x + 4, size.y);
}

/// How many ranks each edge spans at least. Many leaves of one node take turns in several, or they would be a ribbon.
std::vector<int> spansOf(const Diagram& diagram) {
  constexpr int leavesInARow = 6;
  std::vector<int> degrees(diagram.nodes.size());
  for (const Diagram::Edge& edge : diagram.edges) {
    ++degrees[edge.from.node];
    ++degrees[edge.to.node];
  }
  std::vector<int> spans;
  std::map<std::pair<std::size_t, bool>, int> leaves;
  for (const Diagram::Edge& edge : diagram.edges) {
    const bool isDownward = degrees[edge.to.node] == 1;
    const std::size_t hub = isDownward ? edge.from.node : edge.to.node;
    const bool hasLeaf = isDownward || degrees[edge.from.node] == 1;
    spans.push_back(1 + (hasLeaf ? leaves[{hub, isDownward}]++ % (1 + (degrees[hub] - 1) / leavesInARow) : 0));
  }
  return spans;
}

/// Edges lead down from earlier frames to later ones, and within a frame from more general classes to more special
/// ones. Graphviz would break a cycle anywhere, and so might put a class above its superclass.
std::vector<std::pair<std::size_t, int>> levelsOf(const Diagram& diagram) {
  std::vector<std::pair<std::size_t, int>> levels;
  levels.reserve(diagram.nodes.size());
  // What has no frame lies between the first two.
  for (const Diagram::Node& node : diagram.nodes) levels.emplace_back(node.frame ? 2 * *node.frame : 1, 0);
  for (std::size_t round = 0; round < levels.size(); ++round) {
    for (const Diagram::Edge& edge : diagram.edges) {
      if (edge.from.tip == Diagram::Tip::Triangle)
        levels[edge.to.node].second = std::max(levels[edge.to.node].second, levels[edge.from.node].second + 1);
    }
  }
  return levels;
}

std::string edgeAttributes(const Diagram& diagram, const Diagram::Edge& edge, int span) {
  const Diagram::Node& from = diagram.nodes[edge.from.node];
  const Diagram::Node& to = diagram.nodes[edge.to.node];
  if (edge.from.tip == Diagram::Tip::Triangle) return fmt::format("weight=3 minlen={}", span);
  if (edge.isAnchor) return "minlen=0";
  const bool isLeg = from.shape == Diagram::Shape::Junction || to.shape == Diagram::Shape::Junction;
  return fmt::format("weight={} minlen={}{}", isLeg ? 4 : 1, span, blankLabel(roomFor(edge)));
}

/// The limits count iterations, so that a dense graph is quick and yet always looks the same.
std::string graphText(const Part& part) {
  const Diagram& diagram = part.diagram;
  // Many edges make a wide picture, in which those between close ranks would lie almost level.
  const double rankGap = std::clamp(0.015 * static_cast<double>(diagram.edges.size()), 0.45, 1.5);
  std::string text = fmt::format(
      "digraph{{{} nodesep=0.3 ranksep={:.2f} nslimit=20 nslimit1=20 remincross=true newrank=true\n"
      "node[shape=box fixedsize=true label=\"\"] edge[dir=none]\n",
      diagram.isFlow ? "rankdir=LR" : "splines=polyline", rankGap);
  std::vector<std::string> members(diagram.frames.size());
  for (std::size_t index = 0; index < diagram.nodes.size(); ++index) {
    const Diagram::Node& node = diagram.nodes[index];
    const Point size = part.boxes[index].size * (1 / pointsPerInch);
    const char* shape = node.shape == Diagram::Shape::Place     ? " shape=ellipse"
                        : node.shape == Diagram::Shape::Diamond ? " shape=diamond"
                                                                : "";
    text += fmt::format("{}[width={:.3f} height={:.3f}{}]\n", index, size.x, size.y, shape);
    if (node.frame && !members.empty()) members[*node.frame] += fmt::format(" {}", index);
  }
  for (std::size_t frame = 0; frame < members.size(); ++frame) {
    text += fmt::format("subgraph cluster{0}{{id={0} margin=14{1};{2}}}\n", frame,
                        blankLabel({nameWidth(diagram.frames[frame]), labelHeight}), members[frame]);
  }
  const std::vector<int> spans = spansOf(diagram);
  const auto levels = levelsOf(diagram);
  for (std::size_t index = 0; index < diagram.edges.size(); ++index) {
    const Diagram::Edge& edge = diagram.edges[index];
    std::pair ends{edge.from.node, edge.to.node};
    const bool mayTurn =
        edge.from.tip != Diagram::Tip::Triangle && diagram.nodes[ends.second].shape == Diagram::Shape::Box;
    if (mayTurn && levels[ends.first] > levels[ends.second]) std::swap(ends.first, ends.second);
    text +=
        fmt::format("{}->{}[id={} {}]\n", ends.first, ends.second, index, edgeAttributes(diagram, edge, spans[index]));
  }
  return text + "}\n";
}

Path pointsIn(const nlohmann::json& element, const char* attribute) {
  std::string numbers = element.value(attribute, "");
  std::ranges::replace(numbers, ',', ' ');
  std::istringstream text(numbers);
  text.imbue(std::locale::classic());
  Path points;
  for (Point point; text >> point.x >> point.y;) points.push_back({point.x, -point.y});
  return points;
}

void adopt(const nlohmann::json& answer, Part& part) {
  for (const nlohmann::json& object : answer.value("objects", nlohmann::json::array())) {
    if (const Path place = pointsIn(object, "pos"); !place.empty()) {
      part.boxes.at(std::stoul(object.value("name", ""))).centre = place.front();
    } else if (const Path corners = pointsIn(object, "bb"); corners.size() == 2 && object.contains("nodes")) {
      part.frames.push_back(
          {part.diagram.frames.at(std::stoul(object.value("id", ""))), between(corners[0], corners[1])});
    }
  }
  for (const nlohmann::json& edge : answer.value("edges", nlohmann::json::array()))
    part.curves.at(std::stoul(edge.value("id", ""))) = pointsIn(edge, "pos");
}

void putInGrid(Part& part) {
  constexpr double gap = 90;
  Point cell;
  for (const Rect& box : part.boxes) cell = larger(cell, box.size + Point{gap, gap});
  const auto columns = static_cast<int>(std::ceil(std::sqrt(part.boxes.size())));
  for (int index = 0; Rect & box : part.boxes) {
    const auto [row, column] = std::div(index++, columns);
    box.centre = {cell.x * column, cell.y * row};
  }
  part.isGrid = true;
}

std::string runDot(const ProcessPlan& plan, const Control& control) try {
  return runProcess(plan, control).out;
} catch (const InputError&) {
  throw InputError({}, "cannot start `dot`, the program of Graphviz that lays out diagrams",
                   "install the package graphviz; the format dot needs no Graphviz");
}

/// A graph, and the parts that are like it.
using Question = std::pair<std::string, std::vector<Part*>>;

/// Halves the questions until it has found those on which Graphviz fails.
void ask(std::span<const Question> questions, const Control& control) {
  std::string input;
  for (const auto& [text, parts] : questions) input += text;
  std::istringstream output(runDot({.arguments = {"dot", "-Tjson0"}, .input = std::move(input)}, control));
  std::vector<nlohmann::json> answers(questions.size());
  try {
    for (nlohmann::json& answer : answers) output >> answer;
  } catch (const nlohmann::json::exception&) {
    if (questions.size() == 1) {
      for (Part* part : questions.front().second) putInGrid(*part);
    } else {
      ask(questions.first(questions.size() / 2), control);
      ask(questions.subspan(questions.size() / 2), control);
    }
    return;
  }
  for (std::size_t index = 0; index < questions.size(); ++index) {
    for (Part* part : questions[index].second) adopt(answers[index], *part);
  }
}

}  // namespace

// Whether it starts is known at once, so a `dot` that hangs holds nothing up.
void requireGraphviz() {
  runDot({.arguments = {"dot", "-V"}, .timeLimit = std::chrono::seconds(0)}, {});
}

void place(std::span<Part* const> parts, const Control& control) {
  constexpr std::size_t questionsPerRun = 500;
  std::map<std::string, std::vector<Part*>> alike;
  for (Part* part : parts) {
    if (part->boxes.size() > 1 || !part->curves.empty()) alike[graphText(*part)].push_back(part);
  }
  const std::vector<Question> questions(alike.begin(), alike.end());
  for (std::size_t first = 0; first < questions.size(); first += questionsPerRun)
    ask(std::span(questions).subspan(first, std::min(questionsPerRun, questions.size() - first)), control);
}

}  // namespace specimen::drawing
