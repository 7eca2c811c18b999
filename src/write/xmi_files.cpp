#include "write/xmi_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "jobs/stored_values.hpp"
#include "model/metamodel.hpp"
#include "write/literal.hpp"
#include "write/xmi.hpp"

namespace specimen {
namespace {

bool isExactInXmi(const ObjectModel& objects) {
  return std::ranges::none_of(basicValuesOf(objects), [](const Value& value) {
    return value.asNumeric() != nullptr && realLiteral(value.asNumeric()->number).find('/') != std::string::npos;
  });
}

XmiFiles namedXmiTexts(const ObjectModel& objects, const std::vector<std::string>& names,
                       const std::function<std::size_t(ClassId)>& fileOf) {
  XmiFiles written;
  for (std::string& text : xmiTexts(objects, names, fileOf))
    written.files.push_back({names[written.files.size()], std::move(text)});
  if (isExactInXmi(objects)) written.parts = names;
  return written;
}

bool hasObjectOn(const ObjectModel& objects, const Sides& sides, Side side) {
  return std::ranges::any_of(objects.objects(),
                             [&](ObjectId id) { return sides.classes[objects[id].identity->cls] == side; });
}

Side sideHeldBy(const ObjectModel& side, const Sides& sides) {
  return hasObjectOn(side, sides, Side::Target) ? Side::Target : Side::Source;
}

std::string xmiNameOf(const std::string& stem, Side side) {
  return stem + (side == Side::Source ? "-source.xmi" : side == Side::Target ? "-target.xmi" : "-correspondence.xmi");
}

}  // namespace

XmiFiles xmiFilesOf(const ObjectModel& objects, const std::string& stem) {
  const Metamodel& metamodel = *objects.model().metamodel;
  const auto groupOf = [&](ClassId cls) { return metamodel.packages[metamodel.classes[cls].package].group; };
  std::map<PackageId, std::size_t> files;
  std::vector<std::string> names;
  for (const ClassId cls : metamodel.classes.ids()) {
    if (!files.emplace(groupOf(cls), names.size()).second) continue;
    std::string part = metamodel.packages[groupOf(cls)].name;
    std::ranges::replace_if(part, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '_');
    while (std::ranges::count(names, fmt::format("{}-{}.xmi", stem, part)) > 0) part += '_';
    names.push_back(fmt::format("{}-{}.xmi", stem, part));
  }
  if (names.size() < 2) names = {stem + ".xmi"};
  return namedXmiTexts(objects, names, [&](ClassId cls) { return files.at(groupOf(cls)); });
}

XmiFiles xmiFileOfSide(const ObjectModel& side, const std::string& stem, const Sides& sides) {
  return namedXmiTexts(side, {xmiNameOf(stem, sideHeldBy(side, sides))}, [](ClassId) { return 0; });
}

XmiFiles xmiFilesOfPair(const ObjectModel& pair, const ObjectModel& side, const std::string& stem, const Sides& sides) {
  std::vector<Side> order{sideHeldBy(side, sides)};
  if (hasObjectOn(pair, sides, Side::Transformation)) order.push_back(Side::Transformation);
  order.push_back(order.front() == Side::Source ? Side::Target : Side::Source);
  std::vector<std::string> names;
  names.reserve(order.size());
  for (const Side each : order) names.push_back(xmiNameOf(stem, each));
  XmiFiles written = namedXmiTexts(
      pair, names, [&](ClassId cls) { return std::ranges::find(order, sides.classes[cls]) - order.begin(); });
  // It differs if its objects refer to those of the other files.
  if (written.files.front().text != xmiText(side)) written.parts.clear();
  written.files.erase(written.files.begin());
  return written;
}

}  // namespace specimen
