#include "report/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/ocl/literal.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/trace/write_trace.hpp"
#include "model/net.hpp"
#include "report/json_parts.hpp"
#include "report/wording/text_parts.hpp"
#include "report/wording/why.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

constexpr std::size_t mostStateRows = 200;

std::string attributeValues(const ObjectModel& state, const Identity& object) {
  const Model& model = state.model();
  std::vector<std::string> values;
  for (const AttributeId id : model.net ? ownAttributes(model, object.cls) : model.classes[object.cls].attributes) {
    const Attribute& attribute = model.attributes[id];
    if (!attribute.derivation) values.push_back(attribute.name + " = " + toString(state.field(object.id, id).value));
  }
  for (const StateMachine* machine : model.stateMachinesOf(object.cls)) {
    if (machine->states.empty()) continue;
    values.push_back(fmt::format("in {}::{}", machine->name, machine->states[state.stateOf(object.id, *machine)].name));
  }
  return fmt::to_string(fmt::join(values, ", "));
}

Row withoutEmptyEnd(Row row) {
  if (row.back().empty()) row.pop_back();
  return row;
}

/// At most so many rows, and then a line that counts the rest.
std::string cutTable(std::vector<Row> rows, std::size_t most, std::string_view advice) {
  if (rows.empty()) return "";
  const std::size_t hidden = rows.size() - std::min(rows.size(), most);
  rows.resize(rows.size() - hidden);
  return table(std::move(rows)) + (hidden > 0 ? fmt::format("  and {} more; {}\n", hidden, advice) : "");
}

std::string markingView(const ObjectModel& state) {
  const Net& net = *state.model().net;
  std::vector<Row> rows;
  for (const PlaceId place : net.places.ids()) {
    const std::vector<ObjectRef> tokens = tokensIn(state, place);
    if (tokens.empty()) rows.push_back({net.places[place].name, "-"});
    for (const ObjectRef& token : tokens) {
      rows.push_back(withoutEmptyEnd(
          {token == tokens.front() ? net.places[place].name : "", token->name, attributeValues(state, *token)}));
    }
  }
  const std::string globals = printable(attributeValues(state, *netObject(state)));
  return "Marking:\n" + cutTable(std::move(rows), mostStateRows, "ask for them with '?'") +
         (globals.empty() ? "" : "Globals: " + globals + "\n");
}

std::string objectsView(const ObjectModel& state) {
  const Model& model = state.model();
  if (state.size() == 0) return "There are no objects. Make some with '!', or start with --state.\n";
  std::vector<Row> objects;
  for (const ObjectId id : state.objects()) {
    const Identity& object = *state[id].identity;
    objects.push_back(
        objects.size() >= mostStateRows
            ? Row()
            : withoutEmptyEnd({object.name + " : " + model.classes[object.cls].name, attributeValues(state, object)}));
  }
  std::vector<Row> links;
  for (const AssociationId id : model.associations.ids()) {
    std::string name = model.associations[id].name;
    for (const Link* link : state.links(id)) {
      if (links.size() >= mostStateRows) {
        links.emplace_back();
        continue;
      }
      std::vector<std::string> ends = mapped(link->ends, [&](const ObjectId end) { return state[end].identity->name; });
      links.push_back({std::exchange(name, ""), fmt::format("({})", fmt::join(ends, ", "))});
    }
  }
  return "Objects:\n" + cutTable(std::move(objects), mostStateRows, "ask for them with '?'") +
         (links.empty() ? "" : "Links:\n" + cutTable(links, mostStateRows, "ask for them with '?'"));
}

std::string argumentLists(const Model& model, const Offer& offer) {
  constexpr std::size_t room = 72;
  if (!offer.undecided.empty()) return "undecided: " + offer.undecided;
  std::string text;
  for (const Call& call : offer.calls) {
    if (call.arguments.size() == 1) return "";
    const std::string list = argumentsText(model, call);
    if (!text.empty() && text.size() + list.size() > room) return text + " ...";
    text += (text.empty() ? "" : " ") + list;
  }
  return offer.hasMore ? text + " ..." : text;
}

}  // namespace

std::string stateView(const ObjectModel& state) {
  return state.model().net ? markingView(state) : objectsView(state);
}

std::string offersView(const Model& model, const Offers& offers, std::size_t mostRows) {
  const std::string advice = "'fireable' lists all";
  if (offers.found.empty() && offers.untried == 0) return "Nothing can fire.\n";
  std::vector<Row> rows = mapped(
      offers.found, [&](const Offer& offer) { return withoutEmptyEnd({offer.event, argumentLists(model, offer)}); });
  if (offers.untried == 0) return "Fireable:\n" + cutTable(std::move(rows), mostRows, advice);
  if (rows.empty()) return fmt::format("Too many operations to try them all unasked; {} that can fire.\n", advice);
  rows.resize(std::min(rows.size(), mostRows));
  return fmt::format("Fireable:\n{}  and perhaps more; {}\n", table(std::move(rows)), advice);
}

std::string callsView(const Model& model, const Offer& offer) {
  if (!offer.undecided.empty()) return fmt::format("  {}: undecided: {}\n", offer.event, offer.undecided);
  std::string text;
  for (const Call& call : offer.calls) text += "  " + callText(model, call) + "\n";
  return offer.hasMore ? text + "  ...\n" : text;
}

std::string breachView(const Breach& breach, const ObjectModel* state, const Control& control) {
  std::string text = "  " + printable(describe(breach)) + "\n";
  if (breach.span) text += describe(std::span(&breach.span, 1));
  if (state == nullptr || breach.kind != BreachKind::Invariant) return text;
  for (const InvariantId id : state->model().invariants.ids()) {
    if (state->model().nameOf(id) != breach.name) continue;
    for (const std::string& line : whyLines(blameFor(*state, id, control, breach.violators)))
      text += "    " + line + "\n";
  }
  return text;
}

std::string stepView(const Trace& trace, std::size_t number, const Control& control) {
  const TraceStep& step = trace.steps[number - 1];
  const ObjectModel& before = trace.stateAfter(number - 1);
  const Model& model = before.model();
  const std::string heading = fmt::format("Step {}: {}", number, callText(model, step.call));
  if (step.effect) {
    const std::optional<Type>& result = model.operations[step.call.operation].result;
    const std::string changes = indentedLines(soilChanges(before, step.effect->state));
    return heading + (result ? " returns " + literalOf(model, step.effect->result, *result) : "") + "\n" +
           (changes.empty() ? "  (no change)\n" : changes);
  }
  if (step.breach->isRefusal()) return heading + " is refused.\n" + breachView(*step.breach, nullptr, control);
  const std::string changes = step.rejected ? soilChanges(before, step.rejected->state) : "";
  return heading + " is a violation. The state stays as it was.\n" +
         breachView(*step.breach, step.rejected ? &step.rejected->state : nullptr, control) +
         (changes.empty() ? "" : "  It would have changed:\n" + indentedLines(indentedLines(changes)));
}

std::string historyView(const Trace& trace) {
  if (trace.steps.empty()) return "No step was taken.\n";
  return table(mapped(trace.steps, [&](const TraceStep& step) {
    const std::string breach =
        step.breach ? fmt::format("violates {} {}", nameOf(step.breach->kind), step.breach->name) : "";
    return withoutEmptyEnd(
        {std::to_string(&step - trace.steps.data() + 1), callText(trace.start.model(), step.call), breach});
  }));
}

std::string verdictOf(const SimulationReport& report) {
  if (!report.ofStart.empty()) return "The starting state is not valid: " + describe(report.ofStart.front()) + ".\n";
  std::size_t steps = 0;
  std::size_t refused = 0;
  std::size_t violations = 0;
  for (const Trace& trace : report.traces) {
    steps += trace.steps.size();
    for (const TraceStep& step : trace.steps) {
      if (step.breach) ++(step.breach->isRefusal() ? refused : violations);
    }
  }
  return fmt::format("{}: {} refused, {}.\n", counted(steps, "step"), refused, counted(violations, "violation"));
}

std::string textReport(const SimulationReport& /*report*/) {
  return "";
}

std::string jsonReport(const SimulationReport& report) {
  const auto& [traces, ofStart, answers, undecided] = report;
  Json steps = Json::array();
  for (const Trace& trace : traces) {
    for (const TraceStep& step : trace.steps) {
      const ObjectModel& before = trace.stateAfter(&step - trace.steps.data());
      steps.push_back(
          {{"fireable", orNull(step.fireable)},
           {"call", callText(trace.start.model(), step.call)},
           {"violation", step.breach ? toJson(*step.breach) : Json()},
           {"result", step.effect && !step.effect->result.isNull() ? Json(toString(step.effect->result)) : Json()},
           {"changes", step.effect ? Json(soilChanges(before, step.effect->state)) : Json()}});
    }
  }
  return print({{"violations", arrayOf(ofStart, [](const Breach& breach) { return toJson(breach); })},
                {"steps", std::move(steps)},
                {"state", soilScript(traces.back().end())},
                {"fireable", orNull(traces.back().fireableAtEnd)},
                {"answers", std::vector(answers.begin(), answers.end())},
                {"undecided", unlessEmpty(undecided)}});
}

}  // namespace specimen
