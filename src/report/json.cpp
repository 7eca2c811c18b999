#include "report/json.hpp"

#include <algorithm>

#include "formats/soil/write_script.hpp"
#include "model/net.hpp"
#include "report/json_parts.hpp"
#include "report/wording/prose.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

Json describe(const Outcome& outcome) {
  return {{"status", nameOf(outcome.status)},
          {"exhaustive", outcome.exhaustive},
          {"forAnyNumber", outcome.exhaustive || outcome.forAnyNumber ? Json(outcome.forAnyNumber) : Json()},
          {"undecided", unlessEmpty(outcome.undecided)},
          {"conflicts", toJson(outcome.conflicts)},
          {"conflictsAreMinimal", std::ranges::all_of(outcome.conflicts, &Conflict::isMinimal)}};
}

const std::string& nameIn(const ObjectModel& objects, ObjectId id) {
  return objects[id].identity->name;
}

Json describe(const Additions& added, const ObjectModel& objects) {
  const auto value = [&](const Additions::Filled& filled) {
    return nameIn(objects, filled.object) + "." + objects.model().attributes[filled.attribute].name;
  };
  return {{"objects", arrayOf(added.objects, [&](ObjectId id) { return nameIn(objects, id); })},
          {"values", arrayOf(added.values, value)},
          {"links", added.links}};
}

Json describeFound(const ObjectModel& objects, const ObjectModel* given, const WrittenFiles& files, std::size_t index) {
  Json json{{"objects", countObjects(objects)}};
  if (given != nullptr) json["added"] = describe(additionsTo(*given, objects), objects);
  if (files.empty()) {
    json["script"] = soilScript(objects, given);
  } else {
    json["file"] = files[index].front();
    json["files"] = files[index];
  }
  return json;
}

}  // namespace

std::string jsonReport(const CheckReport& report) {
  const auto violation = [](const Violation& found) { return toJson(found); };
  return print({{"violations", arrayOf(report.result.violations, violation)},
                {"undecided", unlessEmpty(report.result.undecided)}});
}

std::string jsonReport(const EvalReport& report) {
  return print({{"value", report.value ? Json(toString(*report.value)) : Json()},
                {"type", orNull(report.type)},
                {"undecided", unlessEmpty(report.undecided)}});
}

Json fieldsOfFound(const FindReport& report) {
  const FindResult& result = report.result;
  Json json = describe(result.outcome);
  Json& models = json["models"] = Json::array();
  for (const ObjectModel& found : result.models) {
    models.push_back(describeFound(found, report.given, report.files, models.size()));
  }
  json["unpopulated"] =
      arrayOf(result.unpopulated, [&](ClassId cls) { return result.models.front().model().classes[cls].name; });
  json["unpopulatedIsProved"] = result.unpopulatedIsProved;
  return json;
}

std::string jsonReport(const FindReport& report) {
  return print(fieldsOfFound(report));
}

std::string jsonReport(const ClassifyReport& report) {
  Json json = describe(report.result.outcome);
  json["terms"] = namesOf(report.terms);
  Json& classes = json["classes"] = Json::array();
  for (const EquivalenceClass& found : report.result.classes) {
    Json entry{{"values", toStrings(found.values)}};
    entry.update(describeFound(found.representative, nullptr, report.files, classes.size()));
    classes.push_back(std::move(entry));
  }
  json["impossible"] = arrayOf(report.result.impossible, [](const Combination& combination) {
    return arrayOf(combination,
                   [](const std::optional<Value>& value) { return value ? Json(toString(*value)) : Json(); });
  });
  json["reasons"] = arrayOf(report.result.reasons, fieldsOf);
  return print(json);
}

}  // namespace specimen
