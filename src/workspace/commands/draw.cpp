#include <fmt/core.h>

#include <algorithm>

#include "jobs/behaviour/stepper.hpp"
#include "jobs/setup.hpp"
#include "report/diagram/net.hpp"
#include "report/diagram/render.hpp"
#include "report/diagram/uml.hpp"
#include "workspace/commands/commands.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

/// Empty for standard output.
std::vector<fs::path> diagramPaths(const Run& run) {
  const Request& request = run.request();
  const std::vector<Format> formats = run.formats().empty() ? std::vector{Format::Svg} : run.formats();
  if (!std::ranges::all_of(formats, isDiagram)) throw InputError({}, "the formats of `draw` are svg and dot");
  const fs::path out = request.out.value_or("");
  std::error_code unreachable;
  const bool isFile = out.has_extension() && !fs::is_directory(out, unreachable);
  if (formats.size() > 1 && (isFile || out.empty())) throw InputError({}, "for two formats, --out must name a folder");
  if (isFile && !run.formats().empty() && (out.extension() == ".svg") != (formats.front() == Format::Svg))
    throw InputError({}, fmt::format("'{}' is no name for --format {}", out.string(), nameOf(formats.front())));
  if (isFile) return {out};
  std::vector<fs::path> paths;
  const std::string stem =
      fs::path((request.state.empty() ? run.files().model : request.state).front()).stem().string();
  for (const Format format : formats) {
    if (!out.empty()) paths.push_back(out / fmt::format("{}.{}", stem, nameOf(format)));
  }
  return paths;
}

/// Each name is that of an object, or of a class for all its objects.
std::vector<ObjectId> objectsInFocus(const ObjectModel& objects, const std::vector<std::string>& names) {
  const Model& model = objects.model();
  std::vector<ObjectId> focus;
  for (const std::string& name : names) {
    const std::size_t before = focus.size();
    const std::optional<ClassId> cls = model.findClass(name);
    std::vector<std::string> known;
    for (const ObjectId id : objects.objects()) {
      const Identity& object = *objects[id].identity;
      if (object.name == name || (cls && model.isKindOf(object.cls, *cls))) focus.push_back(id);
      known.push_back(object.name);
    }
    if (focus.size() == before)
      throw InputError({}, fmt::format("--focus {}: the state has no such object", name), suggestName(name, known));
  }
  return focus;
}

Diagram diagramOfState(Run& run, const question::Draw& own, const Sides* sides, std::size_t size,
                       std::string& undecided) {
  const Request& request = run.request();
  if (run.model().net && (own.given || own.against || !own.focus.empty() || sides != nullptr))
    throw InputError({}, "a net is drawn whole, without --given, --against, --focus or --source");
  const ObjectModel objects = run.loadStart();
  if (own.against)
    return differenceDiagram(objects, run.loadState({&*own.against, 1}).objects, request.state.front(), *own.against,
                             size);
  const ObjectModel given = own.given ? run.loadState({&*own.given, 1}).objects : ObjectModel(run.model());
  const CheckResult checked = checkState(objects, run.control());
  undecided = checked.undecided;
  if (run.model().net && checked.violations.empty() && undecided.empty()) {
    Fireable fireable;
    attempt(undecided, [&] { fireable = Stepper(run.model(), run.search()).fireable(objects); });
    if (undecided.empty()) return netDiagram(objects, fireable);
  }
  Diagram diagram = objectDiagram(
      objects, {own.given ? &given : nullptr, sides, checked.violations, objectsInFocus(objects, own.focus), size});
  if (!undecided.empty()) diagram.notes.push_back({"Not every constraint could be checked.", Diagram::Mark::Faint});
  return diagram;
}

}  // namespace

void answer(Run& run, const question::Draw& asked) {
  const Request& request = run.request();
  const std::vector<fs::path> paths = diagramPaths(run);
  std::ranges::for_each(paths, checkDiagramFile);
  Document picture;
  std::string undecided;
  attempt(undecided, [&] {
    const Model& model = run.loadModel();
    const std::optional<Sides> split =
        request.source.empty() ? std::nullopt : std::optional(splitModel(model, request.source, request.target));
    const Sides* sides = split ? &*split : nullptr;
    const std::size_t size = asked.size.value_or(defaultDiagramSize);
    const Diagram diagram =
        !request.state.empty() || model.net
            ? diagramOfState(run, asked, sides, size, undecided)
            : classDiagram(model, {.sides = sides, .focus = classesNamed(model, asked.focus, "--focus"), .most = size});
    for (const fs::path& path : paths) saveDiagram(path, diagram, run.control());
    if (!paths.empty()) return;
    const bool isSvg = run.formats().empty() || run.formats().front() == Format::Svg;
    picture.text = isSvg ? svgFiles({&diagram, 1}, run.control()).front() : dotFile(diagram);
  });
  run.deliver(picture, undecided, true);
}

}  // namespace specimen
