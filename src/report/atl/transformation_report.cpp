#include "report/atl/transformation_report.hpp"

#include <fmt/format.h>

#include "base/utf8.hpp"
#include "report/json_parts.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

std::string_view nameOfFault(atl::FaultKind kind) {
  constexpr std::string_view names[] = {"runtime-error", "rule-conflict", "unresolved-binding", "lost-values"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view nameOfUnit(atl::UnitKind kind) {
  constexpr std::string_view names[] = {"module", "library", "query"};
  return names[static_cast<std::size_t>(kind)];
}

/// A deep recursion is shown by its two ends.
constexpr std::size_t shownAtEachEnd = 10;

Json faultJson(const atl::Fault& fault) {
  const auto object = [](const atl::Culprit& each) {
    return Json{
        {"model", each.model}, {"description", each.description}, {"location", unlessEmpty(locationOf(each.origin))}};
  };
  const auto activation = [&](const atl::Activation& each) {
    return Json{{"name", each.name}, {"location", locationOf(each.span)}, {"objects", arrayOf(each.objects, object)}};
  };
  return {{"kind", nameOfFault(fault.kind)},
          {"location", locationOf(fault.span)},
          {"message", fault.message},
          {"count", fault.count},
          {"stack", arrayOf(fault.stack, activation)}};
}

}  // namespace

std::string describe(const atl::Fault& fault) {
  const bool stops = fault.kind == atl::FaultKind::RuntimeError || fault.kind == atl::FaultKind::RuleConflict;
  std::string text =
      render(Diagnostic{stops ? Severity::Error : Severity::Warning, fault.span, fault.message, fault.hint});
  for (std::size_t depth = 0; depth < fault.stack.size(); ++depth) {
    if (depth >= shownAtEachEnd && depth + shownAtEachEnd < fault.stack.size()) {
      if (depth == shownAtEachEnd)
        text += fmt::format("\n  in {}", counted(fault.stack.size() - 2 * shownAtEachEnd, "further call"));
      continue;
    }
    const atl::Activation& activation = fault.stack[depth];
    text += printable(fmt::format("in {} at {}", activation.name, locationOf(activation.span))).insert(0, "\n  ");
    for (const atl::Culprit& object : activation.objects)
      text += "\n    on " + printable(object.description + (object.origin ? " at " + locationOf(object.origin) : ""));
  }
  if (fault.count > 1) text += fmt::format("\n  and {}", counted(fault.count - 1, "more time"));
  return text;
}

std::string textReport(const AtlCheckReport& report) {
  const atl::Unit& unit = *report.unit;
  std::string text = fmt::format("No error found in the {} {}: {}, {}.\n", nameOfUnit(unit.kind), unit.name.text,
                                 counted(unit.rules.size(), "rule"), counted(unit.helpers.size(), "helper"));
  for (const std::string& name : report.unknownMetamodels)
    text += fmt::format("The classes and features of {0} were not checked; give --metamodel {0}=FILE.\n", name);
  return text;
}

std::string textReport(const TransformationReport& report) {
  if (report.fault) return "The transformation stopped with an error, and wrote nothing.\n";
  std::string text = report.value ? *report.value + "\n" : "";
  for (const atl::WrittenText& written : report.texts)
    text += written.text + (written.text.ends_with('\n') ? "" : "\n");
  for (const TransformationReport::Output& output : report.outputs) {
    text += fmt::format("Wrote {} to {}{}.\n", output.name, output.path,
                        output.objects ? ": " + counted(*output.objects, "object") : "");
  }
  return text;
}

std::string jsonReport(const AtlCheckReport& /*report*/) {
  return print({{"violations", Json::array()}, {"undecided", Json()}});
}

std::string jsonReport(const TransformationReport& report) {
  const auto output = [](const TransformationReport::Output& each) {
    return Json{{"name", each.name}, {"file", each.path}, {"objects", orNull(each.objects)}};
  };
  const auto text = [](const atl::WrittenText& each) { return Json{{"name", each.path}, {"text", each.text}}; };
  return print({{"fault", report.fault ? faultJson(*report.fault) : Json()},
                {"warnings", arrayOf(report.warnings, faultJson)},
                {"outputs", arrayOf(report.outputs, output)},
                {"texts", arrayOf(report.texts, text)},
                {"value", orNull(report.value)},
                {"undecided", unlessEmpty(report.undecided)}});
}

}  // namespace specimen
