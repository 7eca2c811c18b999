#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/cut_short.hpp"
#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "base/system/supervisor.hpp"
#include "cli/options/option_rules.hpp"
#include "cli/program.hpp"
#include "specimen/specimen.hpp"

namespace specimen {
namespace {

std::optional<std::string> pathText(const std::optional<std::filesystem::path>& path) {
  return path ? std::optional(path->string()) : std::nullopt;
}

std::vector<Example> examplesIn(const nlohmann::json& answer) {
  using Texts = std::vector<std::string>;
  std::vector<Example> examples;
  const char* list = answer.contains("classes") ? "classes" : "models";
  if (!answer.contains(list)) return examples;
  for (const nlohmann::json& found : answer.at(list)) {
    const Texts files = found.value("files", Texts());
    examples.push_back({found.value("values", Texts()), found.value("script", ""), {}});
    examples.back().files.assign(files.begin(), files.end());
  }
  return examples;
}

Conclusion conclusionOf(ExitCode code) {
  if (code == ExitCode::Yes) return Conclusion::Yes;
  return code == ExitCode::No ? Conclusion::No : Conclusion::Undecided;
}

}  // namespace

/// The options of one command, and the content of the files that it has read or is given.
class Specification::Job {
 public:
  Options options;

  /// A job on the same model.
  Job derive(std::string command, const Settings& settings, const std::vector<Input>& state = {}) const {
    Job job = *this;
    job.options.command = std::move(command);
    job.apply(settings);
    job.options.state = job.take(state);
    return job;
  }

  /// The path under which the command finds the input.
  std::string take(const Input& input) {
    if (input.text) contents_[input.path] = std::make_shared<const std::string>(*input.text);
    return input.path.string();
  }
  std::optional<std::string> take(const std::optional<Input>& input) {
    return input ? std::optional(take(*input)) : std::nullopt;
  }
  std::vector<std::string> take(const std::vector<Input>& inputs) {
    std::vector<std::string> paths;
    paths.reserve(inputs.size());
    for (const Input& input : inputs) paths.push_back(take(input));
    return paths;
  }

  /// A job that does not stop is left running, so it works on a copy of this one, and never sees the caller's flag.
  Result run(const std::string& standardInput = {}) {
    struct Shared {
      Job job;
      std::atomic<bool> stop = false;
      Result result;
    };
    const auto shared = std::make_shared<Shared>(*this);
    const Control control{deadlineOf(options, std::chrono::steady_clock::now()), &shared->stop};
    const auto isStopped = [&] {
      if (stop_ != nullptr && *stop_) shared->stop = true;
      return control.shouldStop();
    };
    isStopped();
    std::unique_ptr<Thread> overdue;
    const std::string lack = reasonIfCutShort([&] {
      overdue = supervise(
          [shared, control, standardInput](const Control& delivery) {
            shared->result = shared->job.execute(standardInput, control, delivery);
          },
          isStopped);
    });
    if (!lack.empty()) return {Conclusion::Undecided, "", "", "undecided: " + lack + "\n", {}};
    if (overdue) {
      leaveRunning(std::move(overdue));
      const LastWords words = lastWordsAfter(control);
      return {Conclusion::Undecided, "", words.json, words.note, {}};
    }
    contents_ = std::move(shared->job.contents_);
    return std::move(shared->result);
  }

  Result search() {
    Result result = run();
    if (!result.json.empty()) result.examples = examplesIn(nlohmann::json::parse(result.json));
    return result;
  }

  /// From now on, the files that were read stay as they are.
  void fixContents() { keepsReads_ = false; }

 private:
  Result execute(const std::string& standardInput, const Control& work, const Control& delivery) {
    std::istringstream in(standardInput);
    std::ostringstream text;
    std::ostringstream json;
    std::ostringstream notes;
    Sources sources([&](const std::filesystem::path& path, Span origin) { return contentOf(path, origin, work); });
    try {
      checkOptions(options);
      options.formats = formatsFor(options, formats_);
      const ExitCode code =
          runCommand(options, sources, {.out = text, .err = notes, .in = &in, .json = &json}, work, delivery);
      if (code == ExitCode::BadInput) throw BadInput(notes.str());
      return {conclusionOf(code), text.str(), json.str(), notes.str(), {}};
    } catch (const InputError& error) {
      throw BadInput(error.what());
    }
  }

  void apply(const Settings& settings) {
    options.bounds = take(settings.bounds);
    options.section = settings.section;
    options.scope = settings.scope;
    options.seed = settings.seed;
    options.jobs = std::clamp(settings.jobs, 1U, mostJobs);
    if (settings.timeout) options.timeout = std::clamp(settings.timeout->count(), 0.0, longestTimeout);
    options.out = pathText(settings.out);
    options.report = pathText(settings.report);
    formats_ = settings.formats;
    stop_ = settings.stop;
  }

  std::string contentOf(const std::filesystem::path& path, Span origin, const Control& control) {
    if (const auto known = contents_.find(path); known != contents_.end()) return *known->second;
    std::string bytes = readFile(path, origin, limits::fileBytes, control);
    if (keepsReads_) contents_[path] = std::make_shared<const std::string>(bytes);
    return bytes;
  }

  std::map<std::filesystem::path, std::shared_ptr<const std::string>> contents_;
  bool keepsReads_ = true;
  std::vector<std::string> formats_;
  const std::atomic<bool>* stop_ = nullptr;
};

Specification::Specification(const std::vector<Input>& model, const std::vector<Input>& constraints) {
  Job reading;
  reading.options.command = "check";
  reading.options.model = reading.take(model);
  reading.options.constraints = reading.take(constraints);
  const Result checked = reading.run();
  if (checked.conclusion != Conclusion::Yes) throw BadInput(checked.notes);
  reading.fixContents();
  common_ = std::make_shared<const Job>(std::move(reading));
}

Result Specification::check(const std::vector<Input>& state, const Settings& settings) const {
  return common_->derive("check", settings, state).run();
}

Result Specification::eval(const std::string& expression, const std::vector<Input>& state,
                           const Settings& settings) const {
  Job job = common_->derive("eval", settings, state);
  job.options.expr = expression;
  return job.run();
}

Result Specification::find(const FindRequest& request, const Settings& settings) const {
  Job job = common_->derive("find", settings);
  job.options.count = request.count;
  return job.search();
}

Result Specification::classify(const ClassifyRequest& request, const Settings& settings) const {
  Job job = common_->derive("classify", settings);
  job.options.terms = job.take(request.terms);
  job.options.explain = request.explain;
  return job.search();
}

Result Specification::complete(const CompleteRequest& request, const Settings& settings) const {
  Job job = common_->derive("complete", settings, request.state);
  job.options.freeze = request.freeze;
  job.options.count = request.count;
  return job.search();
}

Result Specification::analyze(const AnalyzeRequest& request, const Settings& settings) const {
  Job job = common_->derive("analyze", settings);
  job.options.implies = request.implies;
  return job.run();
}

Result Specification::validate(const ValidateRequest& request, const Settings& settings) const {
  Job job = common_->derive("validate", settings);
  job.options.source = request.source;
  job.options.target = request.target;
  job.options.terms = job.take(request.terms);
  job.options.targetTerms = job.take(request.targetTerms);
  job.options.tests = pathText(request.tests);
  job.options.correspondences = request.correspond;
  job.options.exhaustive = request.exhaustive;
  job.options.bidirectional = request.bidirectional;
  job.options.run.command = request.run;
  return job.run();
}

Result Specification::mutate(const MutateRequest& request, const Settings& settings) const {
  Job job = common_->derive("mutate", settings);
  job.options.tests = request.tests.string();
  job.options.source = request.source;
  job.options.target = request.target;
  job.options.mutate = {.operators = request.operators,
                        .strengthen = request.strengthen,
                        .minimize = request.minimize,
                        .history = pathText(request.history)};
  return job.run();
}

Result Specification::test(const TestRequest& request, const Settings& settings) const {
  Job job = common_->derive("test", settings);
  job.options.tests = request.tests.string();
  job.options.update = request.update;
  return job.run();
}

Result Specification::simulate(const SimulateRequest& request, const Settings& settings) const {
  Job job = common_->derive("simulate", settings, request.state);
  job.options.simulate = {
      .reach = request.reach, .verify = request.verify, .cover = request.cover, .steps = request.steps};
  return job.run(request.commands);
}

Result Specification::draw(const std::string& format, const std::vector<Input>& state) const {
  return common_->derive("draw", {.formats = {format}}, state).run();
}

}  // namespace specimen
