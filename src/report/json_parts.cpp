#include "report/json_parts.hpp"

#include "report/wording/words.hpp"

namespace specimen {

namespace {

Json blameToJson(const Blame& step) {
  return {{"expression", unlessEmpty(step.expression)},
          {"value", unlessEmpty(step.value)},
          {"bindings", step.bindings},
          {"note", unlessEmpty(step.note)},
          {"location", locationOf(step.span)},
          {"causes", arrayOf(step.causes, blameToJson)}};
}

}  // namespace

std::string print(const Json& json) {
  // A path is the one string here that need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json unlessEmpty(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json toJson(const std::vector<Span>& parts) {
  return arrayOf(parts, [](Span part) { return Json{{"text", textOf(part)}, {"location", locationOf(part)}}; });
}

Json toJson(const Violation& violation) {
  return {{"kind", nameOf(violation.kind)}, {"name", violation.name},
          {"objects", violation.objects},   {"location", locationOf(violation.span)},
          {"detail", violation.detail},     {"why", arrayOf(violation.why, blameToJson)}};
}

Json toJson(const Breach& breach) {
  return {{"kind", nameOf(breach.kind)},
          {"name", breach.name},
          {"location", locationOf(breach.span)},
          {"detail", breach.detail}};
}

Json toJson(const Cause& cause) {
  return {{"kind", nameOf(cause.kind)},
          {"name", cause.name},
          {"location", locationOf(cause.span)},
          {"detail", cause.detail},
          {"default", cause.isDefault},
          {"widenedTo", unlessEmpty(cause.widenedTo)},
          {"lineToAdd", unlessEmpty(cause.lineToAdd)},
          {"parts", toJson(cause.parts)}};
}

Json toJson(const std::vector<Conflict>& conflicts) {
  return arrayOf(conflicts, [](const Conflict& conflict) {
    return arrayOf(conflict.causes, [](const Cause& cause) { return toJson(cause); });
  });
}

Json fieldsOf(const std::optional<Reason>& reason) {
  return {{"conflicts", reason ? toJson(std::vector{reason->conflict}) : Json::array()},
          {"conflictsAreMinimal", !reason || reason->conflict.isMinimal},
          {"forAnyNumber", reason ? Json(reason->holdsForAnyNumber) : Json()}};
}

}  // namespace specimen
