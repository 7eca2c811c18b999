#include "formats/trace/write_trace.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "formats/ocl/literal.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/suite/owned_files.hpp"
#include "formats/syntax/spelling.hpp"
#include "formats/trace/trace_text.hpp"

namespace specimen {
namespace {

std::string traceNotes(const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes) text += note.empty() ? "--\n" : soilComment(note);
  return text;
}

std::string fireableLine(const std::optional<Fireable>& fireable) {
  if (!fireable) return "";
  return fmt::format("fireable{}{}\n", fireable->empty() ? "" : " ", fmt::join(*fireable, ", "));
}

std::string stepLines(const ObjectModel& before, const TraceStep& step) {
  const Model& model = before.model();
  const std::string text =
      traceNotes(step.notes) + fireableLine(step.fireable) + "fire " + callText(model, step.call) + "\n";
  if (step.breach) return text + fmt::format("violates {} {}\n", nameOf(step.breach->kind), step.breach->name);
  const std::optional<Type>& result = model.operations[step.call.operation].result;
  return text + (result ? fmt::format("returns {}\n", literalOf(model, step.effect->result, *result)) : "") +
         indentedLines(soilChanges(before, step.effect->state));
}

}  // namespace

std::string indentedLines(std::string_view lines) {
  std::string text;
  for (const char byte : lines) {
    if (text.empty() || text.back() == '\n') text += "  ";
    text += byte;
  }
  return text;
}

std::string argumentsText(const Model& model, const Call& call) {
  const std::vector<Parameter>& parameters = model.operations[call.operation].parameters;
  std::vector<std::string> arguments;
  arguments.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    arguments.push_back(fmt::format("{} = {}", spelled(model, parameter.name),
                                    literalOf(model, call.arguments[arguments.size() + 1], parameter.type)));
  }
  return fmt::format("({})", fmt::join(arguments, ", "));
}

std::string callText(const Model& model, const Call& call) {
  return (model.net ? "" : spelled(model, call.receiver().name) + ".") +
         spelled(model, model.operations[call.operation].name) + argumentsText(model, call);
}

std::string describe(const Breach& breach) {
  const char* joint = breach.detail.empty() ? "" : breach.detail.starts_with("for ") ? " " : ": ";
  const auto sentence = [&](std::string_view rule, std::string_view verdict) {
    return fmt::format("the {} {} {}{}{}", rule, breach.name, verdict, joint, breach.detail);
  };
  switch (breach.kind) {
    case BreachKind::Arc:
      return sentence("arc", "cannot take the token");
    case BreachKind::ArgumentType:
    case BreachKind::Type:
      return sentence("type constraint", "does not hold");
    case BreachKind::Protocol:
      return sentence("state machine", "does not allow it");
    case BreachKind::Action:
      return sentence("actions of", "fail");
    case BreachKind::State:
      return sentence("state machine", "is violated");
    case BreachKind::Structure:
      return sentence("structure at", "is violated");
    default:
      return sentence(nameOf(breach.kind), "does not hold");
  }
}

void saveSealed(const std::filesystem::path& path, std::string text) {
  const std::string mark = fmt::format(" -- {}", savedMark);
  if (std::optional<std::string> old = plainText(path); old && !old->empty()) {
    const std::size_t end = std::min(old->find('\n'), old->size());
    const std::size_t begin = std::min(old->find(mark), end);
    const std::string seal = old->substr(begin, end - begin);
    if (seal != mark + digestOf(old->erase(begin, end - begin))) {
      refuseToReplace(path, "the simulator did not save it, or it was changed since");
    }
  }
  writeReportFile(path, mark, text.insert(text.find('\n'), mark + digestOf(text)));
}

std::string traceFile(const Trace& trace) {
  std::string text = fmt::format("{} {}\n{}\nstart\n{}", traceMark, traceVersion, traceNotes(trace.notes),
                                 indentedLines(soilScript(trace.start)));
  const ObjectModel* state = &trace.start;
  for (const TraceStep& step : trace.steps) {
    text += "\n" + stepLines(*state, step);
    if (step.effect) state = step.renumbered ? &*step.renumbered : &step.effect->state;
  }
  return trace.fireableAtEnd ? text + "\n" + fireableLine(trace.fireableAtEnd) : text;
}

}  // namespace specimen
