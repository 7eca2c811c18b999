#include "report/generation/generation_report.hpp"
#include "report/json_parts.hpp"

namespace specimen {
namespace {

Json fieldsOfChart(const Chart& chart, const Histogram& histogram, bool isOfNumbers) {
  const auto figure = [&](double number) { return isOfNumbers && !histogram.bins.empty() ? Json(number) : Json(); };
  const auto barJson = [](const Chart::Bar& bar) { return Json{{"label", bar.label}, {"count", bar.count}}; };
  return {{"name", chart.name},
          {"least", figure(histogram.least)},
          {"mean", figure(histogram.mean)},
          {"greatest", figure(histogram.greatest)},
          {"histogram", arrayOf(chart.bars, barJson)}};
}

Json profileJson(const Model& model, const Profile& profile) {
  Json classes = Json::object();
  for (const ClassId cls : model.classes.ids()) {
    if (model.classes[cls].hasObjects()) classes[model.classes[cls].name] = profile.objects[cls];
  }
  const auto attribute = [&](const AttributeProfile& each) {
    Json json = fieldsOfChart(chartOf(model, each), each.histogram, each.measure != Measure::Literal);
    json["distinct"] = each.distinct;
    json["undefined"] = each.undefined;
    return json;
  };
  const auto role = [&](const EndProfile& each) { return fieldsOfChart(chartOf(model, each), each.links, true); };
  return {{"classes", std::move(classes)},
          {"attributes", arrayOf(profile.attributes, attribute)},
          {"roles", arrayOf(profile.ends, role)}};
}

}  // namespace

std::string jsonReport(const GenerationReport& report) {
  const Generation& result = report.result;
  FindReport found = asFound(report);
  // The files were asked for in vain, and the script is no substitute for them.
  if (report.hasFolder && report.files.empty()) found.result = {result.outcome};
  Json json = fieldsOfFound(found);
  json["unmet"] = arrayOf(result.unmet, [](const auto& entry) {
    Json rule = toJson(entry.first);
    rule["times"] = entry.second;
    return rule;
  });
  json["shares"] = arrayOf(result.shares, [&](const ReachedShare& share) {
    return Json{{"class", result.objects->model().classes[share.cls].name},
                {"condition", share.label.condition},
                {"asked", share.asked},
                {"reached", share.part()},
                {"met", share.isMet()}};
  });
  json["violated"] =
      result.objects && result.violated
          ? Json{{"name", result.objects->model().nameOf(*result.violated)}, {"objects", violatorNames(result)}}
          : Json();
  json["profile"] = result.objects ? profileJson(result.objects->model(), result.profile) : Json();
  return print(json);
}

}  // namespace specimen
