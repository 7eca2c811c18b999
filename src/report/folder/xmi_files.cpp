#include "report/folder/xmi_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/vectors.hpp"
#include "formats/xmi/write_values.hpp"
#include "formats/xmi/write_xmi.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

XmiFiles namedXmiTexts(const ObjectModel& objects, const XmiLayout& layout) {
  const XmiLosses losses = lossesInXmi(objects);
  XmiFiles written{.warnings = losses.warnings};
  for (std::string& text : xmiTexts(objects, layout))
    written.files.push_back({layout.fileNames[written.files.size()], std::move(text)});
  if (losses.isExact) written.parts = layout.fileNames;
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

XmiFiles xmiFilesOf(const ObjectModel& objects, const std::string& stem, const std::filesystem::path& folder) {
  const Metamodel& metamodel = *objects.model().metamodel;
  const auto groupOf = [&](ClassId cls) { return metamodel.packages[metamodel.classes[cls].package].group; };
  const auto resourceOf = [](const Identity& object) { return object.xmi ? object.xmi->resource : 0; };
  std::map<std::pair<std::uint32_t, PackageId>, std::size_t> files;
  std::vector<std::string> names;
  const auto addFile = [&](std::uint32_t resource, PackageId group, std::string part) {
    if (!files.emplace(std::pair(resource, group), names.size()).second) return;
    std::ranges::replace_if(part, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '_');
    while (std::ranges::count(names, fmt::format("{}-{}.xmi", stem, part)) > 0) part += '_';
    names.push_back(fmt::format("{}-{}.xmi", stem, part));
  };
  for (const ClassId cls : metamodel.classes.ids()) addFile(0, groupOf(cls), metamodel.packages[groupOf(cls)].name);
  if (names.size() < 2) names = {stem + ".xmi"};
  for (const ObjectId id : objects.objects()) {
    const Identity& object = *objects[id].identity;
    if (resourceOf(object) != 0 && !isForeign(object))
      addFile(resourceOf(object), groupOf(object.cls), std::filesystem::path(object.xmi->file->name).stem());
  }
  const auto fileOf = [&](const Identity& object) { return files.at({resourceOf(object), groupOf(object.cls)}); };
  return namedXmiTexts(objects, {names, fileOf, folder});
}

XmiFiles xmiFileOfSide(const ObjectModel& side, const std::string& stem, const Sides& sides) {
  return namedXmiTexts(side, {std::vector{xmiNameOf(stem, sideHeldBy(side, sides))}});
}

XmiFiles xmiFilesOfPair(const ObjectModel& pair, const ObjectModel& side, const std::string& stem, const Sides& sides) {
  std::vector<Side> order{sideHeldBy(side, sides)};
  if (hasObjectOn(pair, sides, Side::Transformation)) order.push_back(Side::Transformation);
  order.push_back(order.front() == Side::Source ? Side::Target : Side::Source);
  std::vector<std::string> names = mapped(order, [&](const Side each) { return xmiNameOf(stem, each); });
  const auto fileOf = [&](const Identity& object) {
    return std::ranges::find(order, sides.classes[object.cls]) - order.begin();
  };
  XmiFiles written = namedXmiTexts(pair, {names, fileOf});
  // It differs if its objects refer to those of the other files.
  if (written.files.front().text != xmiText(side)) written.parts.clear();
  written.files.erase(written.files.begin());
  return written;
}

}  // namespace specimen
