#include "workspace/simulator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "formats/ocl/check_loop.hpp"
#include "formats/soil/script_lines.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/suite/suite_folder.hpp"
#include "formats/syntax/syntax.hpp"
#include "formats/trace/trace_text.hpp"
#include "formats/trace/write_trace.hpp"
#include "report/diagram/net.hpp"
#include "report/diagram/render.hpp"
#include "report/diagram/uml.hpp"
#include "report/wording/text_parts.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

constexpr std::size_t callsOnALine = 5;
constexpr std::size_t callsOfOneEvent = 50;
constexpr std::size_t rowsUnasked = 15;
/// So that a step in a large state does not take the time to try each object.
constexpr std::size_t eventsUnasked = 100;

/// A name with blanks needs no quotes, but may have them.
std::filesystem::path fileNamedBy(Span operand) {
  std::string_view text = textOf(operand);
  const std::size_t closing =
      text.front() == '"' || text.front() == '\'' ? text.find(text.front(), 1) : std::string_view::npos;
  if (closing != std::string_view::npos) return text.substr(1, closing - 1);
  text = text.substr(0, std::min(text.find(" --"), text.find("\t--")));
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  const char* home = std::getenv("HOME");
  return text.starts_with("~/") && home != nullptr ? std::filesystem::path(home) / text.substr(2) : text;
}

std::vector<std::string> namesWithin(const ObjectModel& state) {
  const Model& model = state.model();
  std::vector<std::string> names = libraryNames(model.dialect);
  const auto addAll = [&](const auto& parts) {
    for (const auto& part : parts) names.push_back(part.name);
  };
  addAll(model.classes);
  addAll(model.enums);
  addAll(model.attributes);
  addAll(model.associations);
  addAll(model.operations);
  for (const Operation& operation : model.operations) addAll(operation.parameters);
  for (const End& end : model.ends) names.push_back(end.role);
  for (const Enumeration& type : model.enums) std::ranges::copy(type.literals, std::back_inserter(names));
  for (const ObjectId id : state.objects()) names.push_back(state[id].identity->name);
  std::ranges::move(loopNames(), std::back_inserter(names));
  names.emplace_back("allInstances");
  return names;
}

/// Without blank lines and comments. There are several only where lines end in a lone carriage return.
std::vector<Span> commandsIn(const std::string& typed, Sources& sources) {
  std::vector<Span> commands;
  for (Span rest = wholeOf(sources.add("input", typed)); rest.begin < rest.end;) {
    const Span line = takeLine(rest);
    if (!textOf(line).empty() && !textOf(line).starts_with("--")) commands.push_back(line);
  }
  return commands;
}

/// Each command is read as a file of one line. This puts its errors on the line that it has in the whole input.
InputError onLine(std::size_t number, const InputError& error, const SourceFile& command, Sources& sources) {
  const SourceFile& placed = sources.add(command.name, std::string(number - 1, '\n') + command.text);
  const auto shift = static_cast<std::uint32_t>(number - 1);
  std::vector<Diagnostic> faults = error.diagnostics();
  for (Diagnostic& fault : faults) {
    if (fault.span.file == &command) fault.span = {&placed, fault.span.begin + shift, fault.span.end + shift};
  }
  return InputError(std::move(faults));
}

}  // namespace

std::span<const Simulator::Command> Simulator::commands() {
  static constexpr std::array<Command, 12> all{{
      {"fire", "CALL", "Take a step; arguments that you leave out get the first values that fit", &Simulator::fire},
      {"fireable", "[NAME]", "List what can fire, or the calls of one", &Simulator::listFireable},
      {"state", "", "Show the state", &Simulator::showState},
      {"?", "OCL", "Evaluate an expression", &Simulator::query},
      {"!", "CHANGE", "Edit the state by SOIL or a line of a marking, and start a new trace there", &Simulator::edit},
      {"undo", "[N]", "Take back the last steps or edits", &Simulator::undo},
      {"reset", "", "Go back to the start of the trace", &Simulator::reset},
      {"trace", "", "List the steps", &Simulator::listSteps},
      {"save", "FILE", "Write the trace as FILE.trace, or the state as FILE.soil", &Simulator::save},
      {"draw", "FILE", "Draw the state as FILE.svg or FILE.dot", &Simulator::draw},
      {"help", "", "Show this", &Simulator::help},
      {"quit", "", "End, as Ctrl-D does", &Simulator::quit},
  }};
  return all;
}

Simulator::Simulator(Run& run)
    : run_(run),
      model_(run.model()),
      reader_(model_, run.control()),
      stepper_(model_, run.search(), run.loadBounds(), run.request().scope),
      traces_{{run.loadStart()}} {
  checkStart();
}

void Simulator::enter(const std::string& typed) {
  for (const Span command : commandsIn(typed, run_.sources())) obey(command);
}

void Simulator::follow(std::streambuf* script) {
  showAll();
  if (!hasValidStart() || script == nullptr) return;
  std::istream in(script);
  in.exceptions(std::ios::badbit);
  std::string typed;
  for (std::size_t number = 1; !hasQuit_ && std::getline(in, typed); ++number) {
    run_.control().throwIfStopped();
    for (const Span command : commandsIn(typed, run_.sources())) {
      if (hasQuit_) return;
      show("> " + printable(textOf(command)) + "\n");
      try {
        obey(command);
      } catch (const InputError& error) {
        throw onLine(number, error, *command.file, run_.sources());
      }
    }
  }
}

void Simulator::checkStart() {
  startBreaches_ = breachesOf(trace().start, run_.control());
}

void Simulator::showAll() {
  show(stateView(state()));
  showOffers(rowsUnasked);
}

void Simulator::showOffers(std::size_t mostRows) {
  offered_.emplace();
  if (!hasValidStart()) {
    show("Nothing may fire, since the state is not valid:\n");
    for (const Breach& breach : startBreaches_) show(breachView(breach, &state(), run_.control()));
    return;
  }
  const Offers offers = stepper_.offers(state(), callsOnALine, mostRows == SIZE_MAX ? SIZE_MAX : eventsUnasked);
  for (const Offer& offer : offers.found) offered_->push_back(offer.event);
  if (offers.untried > 0) offered_.reset();
  show(offersView(model_, offers, mostRows));
}

void Simulator::obey(Span line) {
  const std::string_view text = textOf(line);
  const bool isSign = text.starts_with('?') || text.starts_with('!');
  const std::string_view word = text.substr(0, isSign ? 1 : text.find_first_of(" \t"));
  Span rest{line.file, line.begin + static_cast<std::uint32_t>(word.size()), line.end};
  const Span operand = takeLine(rest);
  const Span name{line.file, line.begin, line.begin + static_cast<std::uint32_t>(word.size())};
  const auto command = std::ranges::find(commands(), word == "exit" || word == "q" ? "quit" : word, &Command::name);
  if (command == commands().end()) {
    const std::string_view start = word.substr(0, word.find_first_of(".(-"));
    const std::string near = std::ranges::count(namesWithin(state()), start) > 0
                                 ? "'fire' takes a step, and '?' evaluates an expression"
                                 : suggestName(word, completions(""));
    throw InputError(name, fmt::format("unknown command '{}'", printable(word)),
                     near.empty() ? "'help' lists the commands" : near);
  }
  const bool isGiven = operand.begin < operand.end && !textOf(operand).starts_with("--");
  if (!isGiven && !command->operand.empty() && !command->operand.starts_with('[')) {
    throw InputError(name, fmt::format("'{}' needs {}", word, command->operand), std::string(command->purpose));
  }
  if (isGiven && word == "state" && !model_.net) return edit(line);
  if (isGiven && command->operand.empty()) throw InputError(operand, fmt::format("'{}' takes nothing more", word));
  (this->*command->run)(!isGiven ? Span() : word == "!" && !model_.net ? line : operand);
}

void Simulator::fire(Span call) {
  const OpenCall open = reader_.openCall(call, state());
  if (!hasValidStart()) return showOffers(0);
  const bool isWhole = std::ranges::count(open.arguments, std::optional<Value>()) == 0;
  const Offer offer = isWhole ? Offer{.calls = {reader_.call(call, state())}} : stepper_.offer(state(), open, 1);
  if (!offer.undecided.empty()) throw LimitReached(offer.undecided);
  if (offer.calls.empty())
    throw InputError(call, "no arguments let this fire now", "give all of them, to see which rule refuses it");
  traces_.back().add(stepper_.fire(state(), offer.calls.front()));
  show(stepView(trace(), trace().steps.size(), run_.control()));
  if (trace().steps.back().effect) showOffers(rowsUnasked);
}

void Simulator::listFireable(Span event) {
  if (!event || !hasValidStart()) return showOffers(SIZE_MAX);
  const Offer offer = stepper_.offer(state(), reader_.openCall(event, state()), callsOfOneEvent);
  show((offer.calls.empty() && offer.undecided.empty() ? offer.event + " cannot fire.\n" : callsView(model_, offer)));
}

void Simulator::showState(Span /*nothing*/) {
  show(stateView(state()));
}

void Simulator::query(Span expression) {
  show(printable(answers_.emplace_back(toString(reader_.value(expression, state())))) + "\n");
}

void Simulator::edit(Span lines) {
  Trace edited{state()};
  reader_.apply(lines, edited.start);
  startBreaches_ =
      hasValidStart() ? stepper_.breachesAfter(state(), edited.start) : breachesOf(edited.start, run_.control());
  if (!trace().steps.empty()) show("A new trace starts here; 'undo' goes back to the old one.\n");
  traces_.push_back(std::move(edited));
  showOffers(rowsUnasked);
}

void Simulator::undo(Span count) {
  std::size_t times = 1;
  if (count) {
    const std::string_view digits = textOf(count);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), times);
    if (error != std::errc() || end != digits.data() + digits.size())
      throw InputError(count, "expected a number of steps");
  }
  std::size_t possible = traces_.size() - 1;
  for (const Trace& earlier : traces_) possible += earlier.steps.size();
  if (times > possible) {
    throw InputError(count,
                     possible == 0 ? "there is nothing to undo" : fmt::format("only {} can be undone", possible));
  }
  const std::size_t traces = traces_.size();
  for (; times > 0; --times) trace().steps.empty() ? traces_.pop_back() : traces_.back().steps.pop_back();
  if (traces_.size() < traces) checkStart();
  showAll();
}

void Simulator::reset(Span /*nothing*/) {
  traces_.back().steps.clear();
  showAll();
}

void Simulator::listSteps(Span /*nothing*/) {
  show(historyView(trace()));
}

void Simulator::save(Span file) {
  std::filesystem::path path = fileNamedBy(file);
  if (!path.has_filename()) throw InputError(file, "this names a folder, not a file");
  if (path.extension() == ".soil") {
    saveSealed(path, scriptHeader(model_.name, "simulate") + soilScript(state()));
    show(fmt::format("Saved the state in {}.\n", printable(path.string())));
    return;
  }
  if (!hasValidStart()) throw InputError(file, "a trace must start from a valid state");
  if (path.extension() != traceExtension) path += traceExtension;
  noteFireable();
  saveSealed(path, traceFile(trace()));
  const auto faults = std::ranges::count_if(
      trace().steps, [](const TraceStep& step) { return step.breach && !step.breach->isRefusal(); });
  show(fmt::format("Saved {} in {}.{}\n", counted(trace().steps.size(), "step"), printable(path.string()),
                   faults > 0 ? fmt::format(" As a test, it expects {}.", counted(faults, "violation")) : ""));
}

void Simulator::draw(Span file) {
  std::filesystem::path path = fileNamedBy(file);
  if (path.has_filename() && !path.has_extension()) path += ".svg";
  checkDiagramFile(path);
  const Diagram diagram = model_.net ? netDiagram(state(), hasValidStart() ? stepper_.fireable(state()) : Fireable())
                                     : objectDiagram(state());
  saveDiagram(path, diagram, run_.control());
  show(fmt::format("Drew the state in {}.\n", printable(path.string())));
}

void Simulator::help(Span /*nothing*/) {
  std::vector<Row> rows = mapped(commands(), [&](const Command& command) {
    return Row{fmt::format("{} {}", command.name, command.operand), std::string(command.purpose)};
  });
  show(table(std::move(rows)));
}

void Simulator::quit(Span /*nothing*/) {
  hasQuit_ = true;
}

std::vector<std::string> Simulator::completions(std::string_view before) const {
  std::vector<std::string> words;
  before.remove_prefix(std::min(before.find_first_not_of(' '), before.size()));
  if (before.empty()) {
    for (const Command& command : commands()) words.emplace_back(command.name);
    return words;
  }
  if (!before.starts_with("fire"))
    return before.starts_with('?') || before.starts_with('!') ? namesWithin(state()) : words;
  if (before.find('(') != std::string_view::npos) return namesWithin(state());
  const std::string_view receiver = before.substr(before.rfind(' ') + 1);
  for (const std::string& event : offered_ ? *offered_ : stepper_.events(state())) {
    if (event.starts_with(receiver)) words.push_back(event.substr(receiver.size()));
  }
  return words;
}

bool Simulator::isFlawless() const {
  const auto isClean = [](const Trace& each) {
    return std::ranges::none_of(each.steps, [](const TraceStep& step) { return step.breach.has_value(); });
  };
  return hasValidStart() && std::ranges::all_of(traces_, isClean);
}

void Simulator::noteFireable() {
  for (Trace& each : traces_) {
    if (!each.steps.empty() || (&each == &trace() && hasValidStart())) stepper_.noteFireable(each);
  }
}

}  // namespace specimen
