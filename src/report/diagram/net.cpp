#include "report/diagram/net.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/net.hpp"
#include "report/diagram/excerpt.hpp"

namespace specimen {
namespace {

class NetDrawer {
 public:
  NetDrawer(const ObjectModel& state, std::span<const Violation> violations)
      : state_(state), model_(state.model()), net_(*model_.net), violations_(violations) {}

  Diagram draw(const Fireable& fireable) && {
    diagram_ = {.title = "The net " + model_.name, .isFlow = true};
    for (const PlaceId place : net_.places.ids()) addPlace(place);
    for (const Net::Transition& transition : net_.transitions) addTransition(transition, fireable);
    if (!net_.globals.empty()) addGlobals();
    if (!fireable.empty()) diagram_.notes.push_back({"can fire", Diagram::Mark::Fireable});
    drawing::noteViolations(diagram_, violations_);
    return std::move(diagram_);
  }

 private:
  std::vector<std::string> valuesOf(const Identity& object) const {
    std::vector<std::string> values;
    for (const AttributeId attribute : ownAttributes(model_, object.cls)) {
      values.push_back(fmt::format("{} = {}", model_.attributes[attribute].name,
                                   toString(state_.field(object.id, attribute).value)));
    }
    return values;
  }

  Diagram::Line lineOf(const Identity& token) const {
    const auto blames = [&](const Violation& violation) {
      return std::ranges::count(violation.objects, token.name) > 0;
    };
    const std::vector<std::string> values = valuesOf(token);
    const std::string text = values.empty() ? token.name : fmt::format("{} ({})", token.name, fmt::join(values, ", "));
    return std::ranges::any_of(violations_, blames) ? Diagram::Line{text, Diagram::Mark::Faulty}
                                                    : Diagram::Line{"● " + text};
  }

  void addPlace(PlaceId id) {
    constexpr std::size_t mostTokens = 8;
    const Net::Place& place = net_.places[id];
    std::vector<Diagram::Line> lines;
    for (const ObjectRef& token : tokensIn(state_, id)) lines.push_back(lineOf(*token));
    const auto sound = std::ranges::stable_partition(
        lines, [](const Diagram::Line& line) { return line.mark == Diagram::Mark::Faulty; });
    const Diagram::Mark mark = sound.size() < lines.size() ? Diagram::Mark::Faulty : Diagram::Mark::Plain;
    if (lines.size() > mostTokens) {
      lines[mostTokens - 1] = {fmt::format("… {} more", lines.size() - mostTokens + 1), Diagram::Mark::Faint};
      lines.resize(mostTokens);
    }
    diagram_.nodes.push_back({.shape = Diagram::Shape::Place,
                              .mark = mark,
                              .name = {fmt::format("{} : {}", place.name, model_.classes[place.holds.cls].name)},
                              .compartments = {std::move(lines)}});
  }

  void addTransition(const Net::Transition& transition, const Fireable& fireable) {
    const Operation& operation = model_.operations[transition.operation];
    const Diagram::Mark mark =
        std::ranges::count(fireable, operation.name) > 0 ? Diagram::Mark::Fireable : Diagram::Mark::Plain;
    std::vector<std::string> arguments;
    for (const Parameter& parameter : std::span(operation.parameters).subspan(transition.inputs.size()))
      arguments.push_back(parameter.name);
    const std::string list = arguments.empty() ? "" : fmt::format("({})", fmt::join(arguments, ", "));
    const std::size_t node = diagram_.nodes.size();
    diagram_.nodes.push_back(
        {.shape = Diagram::Shape::Transition, .mark = mark, .name = {operation.name + list, mark}});
    for (const Net::Arc& arc : transition.inputs)
      diagram_.edges.push_back({{arc.place.index}, {node, Diagram::Tip::SolidArrow}, arc.token.name});
    for (const Net::Arc& arc : transition.outputs)
      diagram_.edges.push_back(
          {{node}, {arc.place.index, Diagram::Tip::SolidArrow}, (arc.isPaired ? "" : "new ") + arc.token.name});
  }

  void addGlobals() {
    std::vector<Diagram::Line> lines;
    if (const ObjectRef holder = state_.find(Net::objectName)) {
      for (std::string& value : valuesOf(*holder)) lines.push_back({std::move(value)});
    } else {
      for (const AttributeId id : net_.globals)
        lines.push_back(
            {fmt::format("{} : {}", model_.attributes[id].name, toString(model_, model_.attributes[id].type))});
    }
    diagram_.nodes.push_back({.name = {"globals"}, .compartments = {std::move(lines)}});
  }

  const ObjectModel& state_;
  const Model& model_;
  const Net& net_;
  std::span<const Violation> violations_;
  Diagram diagram_;
};

}  // namespace

Diagram netDiagram(const ObjectModel& state, const Fireable& fireable, std::span<const Violation> violations) {
  return NetDrawer(state, violations).draw(fireable);
}

}  // namespace specimen
