#pragma once

#include <nlohmann/json.hpp>

#include "engine/reason.hpp"
#include "eval/violations.hpp"
#include "model/objects/trace.hpp"

/// What the JSON reports of several commands share.
namespace specimen {

struct FindReport;

using Json = nlohmann::ordered_json;

std::string print(const Json& json);

template <class Range, class Convert>
Json arrayOf(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

template <class T>
Json orNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json unlessEmpty(const std::string& text);
Json toJson(const std::vector<Span>& parts);
Json toJson(const Violation& violation);
Json toJson(const Breach& breach);
Json toJson(const Cause& cause);
Json toJson(const std::vector<Conflict>& conflicts);
/// Fields to merge into whatever has the reason, if there is one.
Json fieldsOf(const std::optional<Reason>& reason);
Json fieldsOfFound(const FindReport& report);

}  // namespace specimen
