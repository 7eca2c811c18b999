// A libFuzzer target for the reader that SPECIMEN_FUZZ names. What is read is also evaluated, where that needs no
// solver. An input may be accepted, refused or stopped at a limit; any other outcome is a finding.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <regex>
#include <stdexcept>
#include <string>

#include "base/cut_short.hpp"
#include "eval/statements/step.hpp"
#include "formats/model_files.hpp"
#include "formats/net/marking.hpp"
#include "formats/read.hpp"
#include "formats/trace/step_reader.hpp"
#include "formats/trace/trace_text.hpp"
#include "formats/xmi/read_xmi.hpp"

namespace specimen {
namespace {

/// The model and the state that the other languages refer to.
struct Fixture {
  Sources sources;
  std::vector<Diagnostic> warnings;
  Model model = readModel(sources.load(SPECIMEN_SEEDS "/model/fixture.use"));
  ScriptState state = readScript(model, sources.load(SPECIMEN_SEEDS "/script/fixture.soil"), sources, {}, warnings);
  const SourceFile* ecore = &sources.load(SPECIMEN_SEEDS "/ecore/fixture.ecore");
  Model metamodel = readModelFiles(std::array{ecore}, sources, warnings);
  Model net = readModel(sources.load(SPECIMEN_SEEDS "/net/fixture.net"));
};

/// One input, and what reading it needs.
struct Trial {
  const Fixture& fixture;
  Sources& sources;
  const SourceFile& input;
  Control control;
  std::vector<Diagnostic> warnings;
};

void tryModel(Trial& trial) {
  readModel(trial.input);
}

void tryExpression(Trial& trial) {
  const ScriptState& state = trial.fixture.state;
  const Expr expr = readExpression(trial.input, state);
  std::vector<Value> frame;
  frame.reserve(state.variables.size());
  for (const auto& [binding, value] : state.variables) frame.push_back(value);
  toString(Evaluator(state.objects, trial.control).evaluate(expr, frame));
}

void tryScript(Trial& trial) {
  // Made-up paths must not reach the files of the machine.
  const std::string& text = trial.input.text;
  const bool mayOpen = text.find("open") != std::string::npos || text.find("read") != std::string::npos;
  if (mayOpen && text.find_first_of("/\\") != std::string::npos) return;
  readScript(trial.fixture.model, trial.input, trial.sources, trial.control, trial.warnings);
}

void tryBounds(Trial& trial) {
  readBounds(trial.fixture.model, trial.input, std::nullopt, trial.warnings);
}

void tryTerms(Trial& trial) {
  Evaluator evaluator(trial.fixture.state.objects, trial.control);
  const std::vector<Term> terms = readTerms(trial.fixture.model, trial.input);
  for (const Term& term : terms) evaluator.evaluate(term.expr);
}

/// Whether a URI in the input could lead to a file of the machine, other than by a bare name in the working folder.
bool mayNameFiles(const SourceFile& input) {
  static const std::regex path(R"(["'\s][^"'\s:#]*[/\\%&][^"'\s]*(#|\.ocl)|file:|platform:|[iI]mport|include|library)");
  return std::regex_search(input.text, path);
}

void tryEcore(Trial& trial) {
  if (!mayNameFiles(trial.input)) readModelFiles(std::array{&trial.input}, trial.sources, trial.warnings);
}

void tryCompleteOcl(Trial& trial) {
  if (!mayNameFiles(trial.input))
    readModelFiles(std::array{trial.fixture.ecore, &trial.input}, trial.sources, trial.warnings);
}

void tryXmi(Trial& trial) {
  if (mayNameFiles(trial.input)) return;
  readXmi(trial.fixture.metamodel, std::array{XmiFile{&trial.input}}, trial.sources, trial.control);
}

void tryNet(Trial& trial) {
  readModel(trial.sources.add("input.net", trial.input.text));
}

void tryMarking(Trial& trial) {
  breachesOf(readScript(trial.fixture.net, trial.input, trial.sources, trial.control, trial.warnings).objects,
             trial.control);
}

void tryTrace(Trial& trial) {
  const TraceText trace = readTraceText(trial.input);
  const StepReader reader(trial.fixture.net, trial.control);
  ObjectModel state = initialMarking(trial.fixture.net, trial.control);
  reader.apply(trace.start, state);
  for (const TraceText::Step& step : trace.steps) {
    takeStep(state, reader.call(step.call, state), trial.control);
    reader.apply(step.changes, state);
    if (step.result) reader.value(step.result, state);
  }
}

using Reader = void (*)(Trial&);

Reader chosenReader() {
  const std::map<std::string, Reader> readers{
      {"model", tryModel}, {"expression", tryExpression}, {"script", tryScript},   {"bounds", tryBounds},
      {"terms", tryTerms}, {"ecore", tryEcore},           {"ocl", tryCompleteOcl}, {"xmi", tryXmi},
      {"net", tryNet},     {"marking", tryMarking},       {"trace", tryTrace}};
  const char* name = std::getenv("SPECIMEN_FUZZ");
  if (name == nullptr || !readers.contains(name)) {
    throw std::invalid_argument("set SPECIMEN_FUZZ to the name of a folder in tests/fuzz/seeds");
  }
  return readers.at(name);
}

void tryInput(std::string_view bytes) {
  static const Reader reader = chosenReader();
  static const Fixture fixture;
  constexpr std::chrono::milliseconds patience{100};
  Sources sources;
  try {
    reasonIfCutShort([&] {
      Trial trial{fixture, sources, sources.add("input", bytes), {std::chrono::steady_clock::now() + patience}};
      reader(trial);
      render(trial.warnings);
    });
  } catch (const InputError&) {
    return;
  }
}

}  // namespace
}  // namespace specimen

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  specimen::tryInput(std::string(data, data + size));
  return 0;
}
