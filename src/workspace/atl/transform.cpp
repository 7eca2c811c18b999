#include <fmt/format.h>

#include <algorithm>

#include "base/system/files.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "eval/atl/inference.hpp"
#include "eval/violations.hpp"
#include "formats/atl/program_files.hpp"
#include "formats/xmi/read_xmi.hpp"
#include "formats/xmi/write_xmi.hpp"
#include "model/metamodel.hpp"
#include "workspace/commands/commands.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuseTransform(std::string message, const std::string& suggestion = "") {
  refuseUsage(question::Transform::name, std::move(message), suggestion);
}

/// Where the module has only one such model, its name may be left out.
atl::NamedPaths namedPaths(std::string_view option, const std::vector<std::string>& entries,
                           std::span<const atl::ModelDeclaration> models = {}) {
  atl::NamedPaths paths;
  for (const std::string& entry : entries) {
    const std::size_t mark = entry.find('=');
    if (entry.empty() || mark == 0 || mark + 1 == entry.size() || (mark == std::string::npos && models.size() != 1))
      refuseTransform(fmt::format("{} takes NAME=FILE, not '{}'", option, entry));
    const std::string name = mark == std::string::npos ? models.front().name : entry.substr(0, mark);
    if (!paths.emplace(name, entry.substr(mark + 1)).second)
      refuseTransform(fmt::format("{} names '{}' twice", option, name));
  }
  return paths;
}

const atl::ProgramFiles& loadProgram(Run& run, const question::AtlFiles& named) {
  std::vector<Diagnostic> warnings;
  const auto& files =
      run.keep<atl::ProgramFiles>(run.files().model.front(), namedPaths("--metamodel", named.metamodels),
                                  namedPaths("--library", named.libraries), run.sources(), warnings);
  run.warn(warnings);
  return files;
}

void requireEach(std::string_view option, std::span<const atl::ModelDeclaration> models, const atl::NamedPaths& paths) {
  for (const atl::ModelDeclaration& model : models) {
    if (!paths.contains(model.name))
      throw InputError(model.span, fmt::format("the model {} has no file", model.name),
                       fmt::format("give {} {}=FILE", option, model.name));
  }
}

/// A query declares no inputs, so each goes by the name of its metamodel, or has the only one.
const Model& metamodelOfInput(const atl::Program& program, const std::string& name) {
  const atl::Unit& unit = *program.main;
  const auto declared = std::ranges::find(unit.inputs, name, &atl::ModelDeclaration::name);
  if (declared != unit.inputs.end()) return *program.metamodels.at(declared->metamodel);
  if (unit.kind == atl::UnitKind::Module) {
    refuseTransform(fmt::format("{} has no input '{}'", unit.name.text, name),
                    suggestName(name, mapped(unit.inputs, [](const auto& each) { return each.name; })));
  }
  if (program.metamodels.contains(name)) return *program.metamodels.at(name);
  if (program.metamodels.size() == 1) return *program.metamodels.begin()->second;
  refuseTransform(fmt::format("the metamodel of the input '{}' is not known", name),
                  "give it with --metamodel, and name the input after it");
}

void warnOfMultiplicities(const Run& run, const ObjectModel& objects, const SourceFile& file) {
  const Model& model = objects.model();
  Evaluator evaluator(objects, run.control());
  std::vector<Diagnostic> warnings;
  const auto warn = [&](const std::vector<Violation>& violations, const std::string& rule) {
    if (violations.empty()) return;
    const Violation& first = violations.front();
    const ObjectRef object = first.objects.empty() ? nullptr : objects.find(first.objects.front());
    const std::size_t count = std::max(violations.size(), first.objects.size());
    warnings.push_back(
        {Severity::Warning, object ? objects[object->id].origin : Span{&file},
         fmt::format("this input breaks {}{}: {}", first.name, count > 1 ? fmt::format(" {} times", count) : "",
                     rule.empty() ? "this object " + first.detail : rule)});
  };
  for (const EndId end : model.ends.ids()) {
    const Multiplicity& multiplicity = model.ends[end].multiplicity;
    // Reading refuses a second value where only one fits.
    const bool mayBreak = multiplicity.lower() > 0 || multiplicity.upper().value_or(1) > 1;
    if (mayBreak && !model.isComputed(model.ends[end].association)) warn(multiplicityViolations(evaluator, end), "");
  }
  for (const InvariantId id : model.invariants.ids()) {
    if (isMadeUp(model.invariants[id])) warn(violationsOf(evaluator, id), model.invariants[id].rule);
  }
  run.warn(warnings);
}

std::vector<atl::Input> loadInputs(Run& run, const atl::Program& program, const atl::NamedPaths& paths) {
  std::vector<atl::Input> inputs;
  for (const auto& [name, path] : paths) {
    const Model& model = metamodelOfInput(program, name);
    const XmiFile file{&run.sources().loadData(path), true};
    const ObjectModel& objects = run.keep<ObjectModel>(readXmi(model, {&file, 1}, run.sources(), run.control()));
    warnOfMultiplicities(run, objects, *file.file);
    inputs.push_back({name, &objects, file.file});
  }
  const std::vector<atl::ModelDeclaration>& declared = program.main->inputs;
  std::ranges::stable_sort(inputs, {}, [&](const atl::Input& input) {
    return std::ranges::find(declared, input.name, &atl::ModelDeclaration::name) - declared.begin();
  });
  return inputs;
}

void refuseSharedFiles(const atl::NamedPaths& outputs) {
  std::set<fs::path> files;
  for (const auto& [name, path] : outputs) {
    std::error_code unreachable;
    const fs::path file = fs::weakly_canonical(fs::absolute(path), unreachable);
    if (!files.insert(file).second) refuseTransform(fmt::format("two outputs have the file '{}'", path));
    if (!fs::is_directory(file.parent_path(), unreachable) || fs::is_directory(file, unreachable))
      throw InputError({}, fmt::format("cannot write '{}'", path), "name a file in a folder that exists");
  }
}

/// No file is written before all have their text. A path in the ATL file only names a text: the user says where it
/// goes.
void writeOutputs(const Run& run, const atl::Unit& unit, const atl::Execution& execution, const atl::NamedPaths& paths,
                  TransformationReport& report) {
  std::map<std::string, std::string> texts;
  std::vector<TransformationReport::Output> written;
  for (std::size_t i = 0; i < unit.outputs.size(); ++i) {
    const std::string& name = unit.outputs[i].name;
    const fs::path path = paths.at(name);
    texts[name] =
        xmiTexts(execution.outputs[i], {.fileNames = {path.filename()}, .folder = path.parent_path() / "."}).front();
    written.push_back({name, path, execution.outputs[i].size()});
  }
  for (const atl::WrittenText& text : execution.texts) {
    if (!paths.contains(text.path) || std::ranges::count(unit.outputs, text.path, &atl::ModelDeclaration::name) > 0) {
      report.texts.push_back(text);
      run.warn(
          {{Severity::Warning, text.span, fmt::format("the text for '{}' is printed, and goes into no file", text.path),
            fmt::format("to write it, give --output '{}=FILE'", text.path)}});
    } else if (texts.insert_or_assign(text.path, text.text).second) {
      written.push_back({text.path, paths.at(text.path)});
    }
  }
  for (const auto& [name, path] : paths) {
    if (!texts.contains(name)) refuseTransform(fmt::format("{} has no output '{}'", unit.name.text, name));
  }
  run.client().delivery.throwIfStopped();
  for (const auto& [name, text] : texts) writeFile(paths.at(name), text);
  report.outputs = std::move(written);
}

}  // namespace

void checkAtl(Run& run, const question::AtlFiles& named) {
  const atl::ProgramFiles& files = loadProgram(run, named);
  const atl::Program& program = files.program();
  std::vector<Diagnostic> warnings = files.unfoundFiles();
  for (Diagnostic& warning : warnings) warning.severity = Severity::Warning;
  AtlCheckReport report{program.main};
  std::vector<Diagnostic> errors;
  for (const Diagnostic& found : atl::findImpossibleNames(program, run.control()))
    (found.severity == Severity::Error ? errors : warnings).push_back(found);
  run.warn(warnings);
  if (!errors.empty()) throw InputError(std::move(errors));
  for (const atl::Name& metamodel : program.main->metamodels) {
    if (!program.metamodels.contains(metamodel.text)) report.unknownMetamodels.push_back(metamodel.text);
  }
  run.deliver(report, "", true);
}

void answer(Run& run, const question::Transform& asked) {
  TransformationReport report;
  attempt(report.undecided, [&] {
    const atl::Program& program = loadProgram(run, asked.atl).runnable();
    const atl::Unit& unit = *program.main;
    const atl::NamedPaths inputs = namedPaths("--input", asked.inputs, unit.inputs);
    const atl::NamedPaths outputs = namedPaths("--output", asked.outputs, unit.outputs);
    requireEach("--input", unit.inputs, inputs);
    requireEach("--output", unit.outputs, outputs);
    refuseSharedFiles(outputs);

    const auto& execution =
        run.keep<atl::Execution>(atl::execute(program, loadInputs(run, program, inputs), run.control()));
    for (const std::string& line : execution.log) run.client().note(printable(line));
    for (const atl::Fault& warning : execution.warnings) run.client().note(describe(warning));
    report.warnings = execution.warnings;
    report.fault = execution.fault;
    if (report.fault) return run.client().note(describe(*report.fault));
    if (execution.texts.empty()) report.value = execution.value;
    writeOutputs(run, unit, execution, outputs, report);
  });
  run.deliver(report, report.undecided, !report.fault);
}

}  // namespace specimen
