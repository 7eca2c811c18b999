#include <fmt/core.h>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "model/net.hpp"
#include "report/generation/generation_report.hpp"
#include "report/html/page.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

constexpr std::size_t sampledRows = 5;
constexpr std::size_t longestSampledCell = 60;

Json chartJson(const Chart& chart, std::string_view remark) {
  const auto barJson = [](const Chart::Bar& bar) { return Json::array({bar.label, bar.count}); };
  return {{"name", chart.name}, {"range", chart.range}, {"remark", remark}, {"bars", arrayOf(chart.bars, barJson)}};
}

Blocks chartsBlock(Json items) {
  return items.empty() ? Blocks() : Blocks{Json{{"type", "charts"}, {"items", std::move(items)}}};
}

/// Objects from all over the class, with their values and their single partners.
Json sampleTable(const ObjectModel& objects, ClassId cls) {
  const Model& model = objects.model();
  const std::vector<AttributeId> stored =
      filtered(model.classes[cls].attributes, [&](AttributeId id) { return !model.attributes[id].derivation; });
  const std::vector<EndId> singles = filtered(model.ends.ids(), [&](EndId id) {
    const End& end = model.ends[id];
    return model.associations[end.association].ends.size() == 2 && !model.isComputed(end.association) &&
           !end.multiplicity.isMany() && model.isKindOf(cls, model.ends[model.opposite(id)].cls);
  });
  std::vector<Row> rows{{model.classes[cls].name}};
  for (const AttributeId id : stored) rows.front().push_back(model.attributes[id].name);
  for (const EndId id : singles) rows.front().push_back(model.ends[id].role);
  const std::vector<ObjectId> all = objects.objectsOf(cls);
  const std::size_t count = std::min(sampledRows, all.size());
  for (std::size_t index = 0; index < count; ++index) {
    const ObjectId object = all[index * all.size() / count];
    Row& row = rows.emplace_back(Row{objects[object].identity->name});
    for (const AttributeId id : stored) {
      const std::string text = toString(objects.field(object, id).value);
      const std::string_view start = firstCodePoints(text, longestSampledCell);
      row.push_back(fmt::format("{}{}", start, start.size() < text.size() ? "…" : ""));
    }
    for (const EndId id : singles) {
      const auto links = objects.linksAt(model.opposite(id), object);
      row.push_back(links.empty() ? "null" : objects[links.front()->ends[model.ends[id].position]].identity->name);
    }
  }
  return tableBlock(rows);
}

void addProfile(Page& page, const Generation& result) {
  const Model& model = result.objects->model();
  const Profile& profile = result.profile;
  const std::vector<ClassId> classes =
      filtered(model.classes.ids(), [&](ClassId cls) { return profile.objects[cls] > 0; });
  if (!result.shares.empty()) page.addSection("Shares", Blocks{tableBlock(shareRows(model, result.shares))});
  const auto classBar = [&](ClassId cls) { return Json::array({model.classes[cls].name, profile.objects[cls]}); };
  if (!classes.empty())
    page.addSection("Objects", Blocks{Json{{"type", "bars"}, {"bars", arrayOf(classes, classBar)}}});
  page.addSection("Values", chartsBlock(arrayOf(profile.attributes, [&](const AttributeProfile& each) {
                    return chartJson(chartOf(model, each), counted(each.distinct, "distinct value"));
                  })));
  const auto mayVary = [&](const EndProfile& each) {
    return model.ends[each.end].multiplicity.lower() != model.ends[each.end].multiplicity.upper();
  };
  page.addSection("Links", chartsBlock(arrayOf(filtered(profile.ends, mayVary), [&](const EndProfile& each) {
                    return chartJson(chartOf(model, each), toString(model.ends[each.end].multiplicity));
                  })));
  page.addSection("Sample rows", mapped(classes, [&](ClassId cls) { return sampleTable(*result.objects, cls); }));
}

}  // namespace

std::string htmlReport(const GenerationReport& report, const PageFrame& frame) {
  const Generation& result = report.result;
  std::string verdict = verdictOf(report);
  // The classes have a chart of their own, and would make the headline long.
  if (result.objects)
    verdict.replace(0, verdict.find('\n'),
                    fmt::format("Generated {}.", counted(countObjects(*result.objects), "object")));
  Page page(frame, std::move(verdict));
  page.addFindings(findingsOf(report));
  if (result.objects) addProfile(page, result);
  return page.finish();
}

}  // namespace specimen
