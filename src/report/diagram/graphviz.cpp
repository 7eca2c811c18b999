#include "report/diagram/graphviz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/diagnostic.hpp"
#include "base/system/process.hpp"

namespace specimen::drawing {
namespace {

constexpr double pointsPerInch = 72;

std::string boxText(std::size_t index, const Graph::Box& box) {
  return fmt::format("{}[width={:.3f} height={:.3f}{}]\n", index, box.size.x / pointsPerInch,
                     box.size.y / pointsPerInch, box.isRound ? " shape=ellipse" : "");
}

std::string arcText(std::size_t index, const Graph::Arc& arc) {
  std::string text = fmt::format("{}->{}[id={} weight={} minlen={}", arc.from, arc.to, index, arc.weight, arc.ranks);

  if (arc.room.y > 0) {
    text += fmt::format(R"( label=<<table border="0" cellpadding="0" cellspacing="0" fixedsize="true" width="{:.0f}")"
                        R"( height="{:.0f}"><tr><td></td></tr></table>>)",
                        arc.room.x + 4, arc.room.y);
  }
  return text + "]\n";
}

/// The limits count iterations, so that a dense graph is quick and yet always looks the same.
std::string graphText(const Graph& graph) {
  // Many arcs make a wide picture, in which those between close ranks would lie almost level.
  const double rankGap = std::clamp(0.015 * static_cast<double>(graph.arcs.size()), 0.45, 1.5);
  std::string text = fmt::format(
      "digraph{{rankdir={} nodesep=0.3 ranksep={:.2f} nslimit=20 nslimit1=20 remincross=true newrank=true\n"
      "node[shape=box fixedsize=true label=\"\"] edge[dir=none]\n",
      graph.isSideways ? "LR" : "TB", rankGap);
  std::map<std::size_t, std::string> clusters;
  for (std::size_t index = 0; index < graph.boxes.size(); ++index) {
    text += boxText(index, graph.boxes[index]);
    if (const auto cluster = graph.boxes[index].cluster) clusters[*cluster] += fmt::format(" {}", index);
  }
  for (const auto& [cluster, boxes] : clusters)
    text += fmt::format("subgraph cluster{}{{margin=32;{}}}\n", cluster, boxes);
  for (std::size_t index = 0; index < graph.arcs.size(); ++index) text += arcText(index, graph.arcs[index]);
  return text + "}\n";
}

Path pointsIn(const nlohmann::json& element) {
  std::istringstream text(element.value("pos", ""));
  text.imbue(std::locale::classic());
  Path points;
  char comma = 0;
  for (Point point; text >> point.x >> comma >> point.y;) points.push_back({point.x, -point.y});
  return points;
}

Placement inGrid(const Graph& graph) {
  Point cell;
  for (const Graph::Box& box : graph.boxes)
    cell = {std::max(cell.x, box.size.x + 90), std::max(cell.y, box.size.y + 90)};
  const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(graph.boxes.size())));
  std::map<std::optional<std::size_t>, std::vector<std::size_t>> clusters;
  for (std::size_t box = 0; box < graph.boxes.size(); ++box) clusters[graph.boxes[box].cluster].push_back(box);
  std::vector<Point> centres(graph.boxes.size());
  Point next;
  for (const auto& [cluster, boxes] : clusters) {
    for (std::size_t index = 0; index < boxes.size(); ++index) {
      next = index % columns == 0 ? Point{next.x + cell.x, 0} : next + Point{0, cell.y};
      centres[boxes[index]] = next;
    }
  }
  return {std::move(centres), std::vector<Path>(graph.arcs.size()), !graph.arcs.empty()};
}

Placement placementIn(const nlohmann::json& answer, const Graph& graph) {
  std::vector<Point> centres(graph.boxes.size());
  for (const nlohmann::json& object : answer.at("objects")) {
    if (const Path place = pointsIn(object); !place.empty())
      centres.at(std::stoul(object.at("name").get<std::string>())) = place.front();
  }
  Placement placement{std::move(centres), std::vector<Path>(graph.arcs.size())};
  for (const nlohmann::json& edge : answer.at("edges")) {
    const Path controls = pointsIn(edge);
    if (controls.size() < 4) continue;
    const std::size_t index = std::stoul(edge.at("id").get<std::string>());
    Path& curve = placement.arcs.at(index) = flattened(controls);
    const auto gaps = [&](Point start, Point end) {
      return (start - placement.centres[graph.arcs[index].from]).length() +
             (end - placement.centres[graph.arcs[index].to]).length();
    };
    if (gaps(curve.back(), curve.front()) < gaps(curve.front(), curve.back())) std::ranges::reverse(curve);
  }
  return placement;
}

std::string runDot(const ProcessPlan& plan, const Control& control) try {
  return runProcess(plan, control).out;
} catch (const InputError&) {
  throw InputError({}, "cannot start `dot`, the program of Graphviz that lays out diagrams",
                   "install the package graphviz; the format dot needs no Graphviz");
}

struct Question {
  const Graph* graph = nullptr;
  std::string text;
  Placement answer;
};

/// Halves the questions until it has found those on which Graphviz fails.
void ask(std::span<Question> questions, const Control& control) {
  std::string input;
  for (const Question& question : questions) input += question.text;
  std::istringstream output(runDot({.arguments = {"dot", "-Tjson0"}, .input = std::move(input)}, control));
  try {
    for (Question& question : questions) {
      nlohmann::json answer;
      output >> answer;
      question.answer = placementIn(answer, *question.graph);
    }
  } catch (const nlohmann::json::exception&) {
    if (questions.size() == 1) {
      questions.front().answer = inGrid(*questions.front().graph);
      return;
    }
    ask(questions.first(questions.size() / 2), control);
    ask(questions.subspan(questions.size() / 2), control);
  }
}

}  // namespace

// Whether it starts is known at once, so a `dot` that hangs holds nothing up.
void startDot() {
  runDot({.arguments = {"dot", "-V"}, .timeLimit = std::chrono::seconds(0)}, {});
}

std::vector<Placement> place(std::span<const Graph> graphs, const Control& control) {
  constexpr std::size_t questionsPerRun = 500;
  std::vector<Question> questions;
  std::map<std::string, std::size_t> known;
  std::vector<std::optional<std::size_t>> asked;
  for (const Graph& graph : graphs) {
    asked.emplace_back();
    if (graph.arcs.empty()) continue;
    const auto [entry, isNew] = known.emplace(graphText(graph), questions.size());
    if (isNew) questions.push_back({&graph, entry->first});
    asked.back() = entry->second;
  }
  for (std::size_t first = 0; first < questions.size(); first += questionsPerRun)
    ask(std::span(questions).subspan(first, std::min(questionsPerRun, questions.size() - first)), control);
  std::vector<Placement> placements;
  placements.reserve(graphs.size());
  for (std::size_t index = 0; index < graphs.size(); ++index)
    placements.push_back(asked[index] ? questions[*asked[index]].answer : inGrid(graphs[index]));
  return placements;
}

}  // namespace specimen::drawing
