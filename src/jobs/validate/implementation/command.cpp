#include "jobs/validate/implementation/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>

#include "base/cut_short.hpp"
#include "base/system/command_line.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "formats/read.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/xmi/read_xmi.hpp"
#include "formats/xmi/write_xmi.hpp"

namespace specimen {
namespace {

using RunFailure = Execution::Failure;

constexpr std::string_view sourceMark = "{source}";
constexpr std::string_view targetMark = "{target}";
constexpr std::size_t keptBytesOfCommand = 4'096;

/// In one pass, since a path may hold a mark itself.
std::string withPaths(std::string_view word, const std::string& source, const std::string& target) {
  std::string argument;
  while (!word.empty()) {
    const bool isMark = word.starts_with(sourceMark) || word.starts_with(targetMark);
    argument += !isMark ? word.substr(0, 1) : word.starts_with(sourceMark) ? std::string_view(source) : target;
    word.remove_prefix(isMark ? sourceMark.size() : 1);
  }
  return argument;
}

Execution executionOf(const ProcessResult& process, double seconds) {
  if (process.ending == ProcessResult::Ending::Unknown) {
    throw InputError(
        {}, "cannot learn whether the command of --run has failed",
        "the program that calls Specimen must neither ignore SIGCHLD nor reap children that are not its own");
  }
  Execution execution{.details = process.out + process.err};
  if (process.ending == ProcessResult::Ending::TimedOut) {
    execution.failure = RunFailure::Timeout;
    execution.problem = fmt::format("did not end within the {:g} s of --run-timeout", seconds);
  } else if (process.ending == ProcessResult::Ending::Signalled) {
    execution.failure = RunFailure::Signal;
    execution.problem = fmt::format("was ended by signal {} ({})", process.code, strsignal(process.code));
  } else if (process.code != 0) {
    execution.failure = RunFailure::ExitCode;
    execution.problem = fmt::format("exited with code {}", process.code);
  }
  return execution;
}

bool looksLikeScript(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return text.starts_with('!') || text.starts_with("--");
}

class CommandRunner {
 public:
  CommandRunner(std::vector<std::string> words, double seconds, const Model& model, const Control& control)
      : words_(std::move(words)), seconds_(seconds), model_(model), control_(control) {}

  Implemented operator()(const ObjectModel& source) {
    const PrivateFolder folder;
    const std::string_view extension = exchangeExtensionOf(model_);
    const std::string sourcePath = folder.path() / fmt::format("source.{}", extension);
    const std::string targetPath = folder.path() / fmt::format("target.{}", extension);
    const std::string sourceText = exchangeText(source);
    writeFile(sourcePath, sourceText);

    ProcessPlan plan{.timeLimit = std::chrono::duration<double>(seconds_), .keptBytes = keptBytesOfCommand};
    for (const std::string& word : words_) plan.arguments.push_back(withPaths(word, sourcePath, targetPath));
    Implemented result{executionOf(runProcess(plan, control_), seconds_)};
    if (result.execution.failure == RunFailure::None) {
      // The target may refer to the source, which the command may have changed.
      sources_ = std::make_shared<Sources>(diskReader(control_));
      readTarget(sources_->add(sourcePath, sourceText), targetPath, result);
    }
    // The folder's name is new each time, and the report must not be.
    for (std::string* text : {&result.execution.details, &result.execution.output})
      boost::replace_all(*text, folder.path().string() + "/", "");
    return result;
  }

 private:
  void readTarget(const SourceFile& source, const std::string& path, Implemented& result) const {
    Execution& execution = result.execution;
    std::error_code missing;
    if (!std::filesystem::is_regular_file(path, missing)) {
      execution.failure = RunFailure::NoOutput;
      execution.problem = fmt::format("wrote no file at {}", targetMark);
      return;
    }
    std::string fault;
    try {
      fault = reasonIfCutShort([&] {
        execution.output = readFile(path);
        result.target = objectsIn(source, sources_->add(path, execution.output));
      });
    } catch (const InputError& error) {
      fault = error.what();
    }
    control_.throwIfStopped();
    if (result.target) return;
    execution.failure = RunFailure::Unreadable;
    execution.problem = "wrote a target that cannot be read";
    execution.details = std::move(fault);
  }

  ObjectModel objectsIn(const SourceFile& source, const SourceFile& target) const {
    std::vector<Diagnostic> warnings;
    if (model_.metamodel && !looksLikeScript(target.text))
      return readXmi(model_, std::array{XmiFile{&source, true}, XmiFile{&target, true}}, *sources_, control_);
    try {
      return readScript(model_, target, *sources_, control_, warnings).objects;
    } catch (const InputError&) {
      if (model_.metamodel) throw;
      // A script with trace links names the objects of the source.
      if (std::optional<ObjectModel> both = afterSource(source, target)) return std::move(*both);
      throw;
    }
  }

  std::optional<ObjectModel> afterSource(const SourceFile& source, const SourceFile& target) const try {
    std::vector<Diagnostic> warnings;
    const SourceFile& both = sources_->add(target.name, source.text + target.text);
    return readScript(model_, both, *sources_, control_, warnings).objects;
  } catch (const InputError&) {
    return std::nullopt;
  }

  std::vector<std::string> words_;
  double seconds_;
  const Model& model_;
  const Control& control_;
  std::shared_ptr<Sources> sources_;  ///< Those of the latest run.
};

}  // namespace

std::string_view exchangeExtensionOf(const Model& model) {
  return model.metamodel ? "xmi" : "soil";
}

std::string exchangeText(const ObjectModel& objects) {
  return objects.model().metamodel ? xmiText(objects) : soilScript(objects);
}

Implementation commandAsImplementation(std::string_view command, double seconds, const Model& model,
                                       const Control& control, std::vector<Diagnostic>& warnings) {
  const std::vector<std::string> words = wordsOfCommand(command, "--run");
  for (const std::string_view mark : {sourceMark, targetMark}) {
    if (std::ranges::none_of(words, [&](const std::string& word) { return word.find(mark) != word.npos; })) {
      throw InputError({}, fmt::format("--run lacks {}", mark),
                       "the command reads the file {source} and writes the file {target}");
    }
  }
  constexpr std::array<std::string_view, 8> ofAShell{"|", "<", ">", ">>", "2>", ";", "&&", "||"};
  if (const auto word = std::ranges::find_first_of(words, ofAShell); word != words.end()) {
    warnings.push_back({Severity::Warning,
                        {},
                        fmt::format("--run uses no shell, so '{}' is an argument like any other", *word),
                        R"(for a shell, write: sh -c 'convert < "$1" > "$2"' sh {source} {target})"});
  }
  return CommandRunner(words, seconds, model, control);
}

}  // namespace specimen
