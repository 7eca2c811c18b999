#include <algorithm>
#include <mutex>

#include "base/cut_short.hpp"
#include "base/system/supervisor.hpp"
#include "base/vectors.hpp"
#include "workspace/library/results.hpp"

namespace specimen {
namespace {

std::optional<std::string> pathText(const std::optional<std::filesystem::path>& path) {
  return path ? std::optional(path->string()) : std::nullopt;
}

std::vector<std::string> pathsOf(const std::vector<Input>& inputs) {
  return mapped(inputs, [&](const Input& input) { return input.path.string(); });
}

/// One call of the library. A job that does not stop is left running, so this shares nothing with its caller.
class Job {
 public:
  Job(Workspace workspace, const Settings& settings, const std::vector<Input>& state = {})
      : workspace_(std::move(workspace)), progress_(settings.progress) {
    for (const Input& input : state) request.state.push_back(*take(input));
    request.bounds = take(settings.bounds);
    request.section = settings.section;
    request.scope = settings.scope;
    request.seed = settings.seed;
    request.jobs = std::clamp(settings.jobs, 1U, mostJobs);
    request.out = pathText(settings.out);
    request.report = pathText(settings.report);
    request.formats = settings.formats;
  }

  /// The path under which the workspace has the input.
  std::optional<std::string> take(const std::optional<Input>& input) {
    if (!input) return std::nullopt;
    if (input->text) workspace_.replace(input->path, *input->text);
    return input->path.string();
  }

  void execute(const Control& work, const Control& delivery) {
    Client client{work, delivery};
    client.work.onProgress = [this](std::string_view activity) {
      const std::scoped_lock lock(mutex_);
      if (progress_) progress_(activity);
    };
    client.show = [this](std::string_view lines) { result.text += lines; };
    client.note = [this](std::string_view line) { result.notes.append(line).push_back('\n'); };
    client.warn = [&](const std::vector<Diagnostic>& warnings) {
      client.note(render(warnings));
      std::ranges::move(published(warnings), std::back_inserter(result.warnings));
    };
    Response response = respond(workspace_, request, client);
    if (response.fault) throw BadInput(response.fault->what(), published(response.fault->diagnostics()));
    const std::string reason = reasonIfCutShort([&] {
      result.text += response.text();
      result.json = response.json();
      publish(response.report, result);
    });
    if (!reason.empty()) response.undecided = reason;
    std::ranges::for_each(response.closingNotes(), client.note);
    if (response.isDecided()) result.conclusion = response.isYes ? Conclusion::Yes : Conclusion::No;
  }

  void forgetCaller() {
    const std::scoped_lock lock(mutex_);
    progress_ = nullptr;
  }

  Request request;
  std::stringbuf script;
  std::atomic<bool> stop = false;
  Result result;

 private:
  Workspace workspace_;
  std::mutex mutex_;
  std::function<void(std::string_view)> progress_;
};

/// `pose` gives the question, and hands its inputs to the job.
template <class Pose>
Result perform(const Workspace& workspace, const Settings& settings, const std::vector<Input>& state,
               const Pose& pose) {
  const auto job = std::make_shared<Job>(workspace, settings, state);
  job->request.question = pose(*job);
  Control control{.interrupted = &job->stop};
  if (settings.timeout)
    control.deadline =
        deadlineAfter(std::clamp(settings.timeout->count(), 0.0, longestTimeout), std::chrono::steady_clock::now());
  const auto isStopped = [&] {
    if (settings.stop != nullptr && *settings.stop) job->stop = true;
    return control.shouldStop();
  };
  isStopped();
  std::unique_ptr<Thread> overdue;
  const std::string lack = reasonIfCutShort([&] {
    overdue = supervise([job, control](const Control& delivery) { job->execute(control, delivery); }, isStopped);
  });
  if (!lack.empty()) return {Conclusion::Undecided, "", "", "undecided: " + lack + "\n", {}};
  if (!overdue) return std::move(job->result);
  job->forgetCaller();
  leaveRunning(std::move(overdue));
  const LastWords words = lastWordsAfter(job->request, control);
  return {Conclusion::Undecided, "", words.json, words.note, {}};
}

}  // namespace

Specification::Specification(const std::vector<Input>& model, const std::vector<Input>& constraints) {
  const auto workspace = std::make_shared<Workspace>(ModelFiles{pathsOf(model), pathsOf(constraints)});
  for (const std::vector<Input>* inputs : {&model, &constraints}) {
    for (const Input& input : *inputs) {
      if (input.text) workspace->replace(input.path, *input.text);
    }
  }
  workspace_ = workspace;
  const Result checked = check({});
  if (checked.conclusion != Conclusion::Yes) throw BadInput(checked.notes + checked.text);
}

Specification Specification::edited(const Input& file) const {
  const auto workspace = std::make_shared<Workspace>(*workspace_);
  file.text ? workspace->replace(file.path, *file.text) : workspace->revert(file.path);
  Specification next = *this;
  next.workspace_ = workspace;
  return next;
}

std::vector<results::Diagnostic> Specification::diagnostics() const try {
  const Result checked = check({});
  if (checked.conclusion == Conclusion::Undecided) return {{.message = checked.notes}};
  return checked.warnings;
} catch (const BadInput& fault) {
  return fault.diagnostics();
}

Result Specification::check(const std::vector<Input>& state, const Settings& settings) const {
  return perform(*workspace_, settings, state, [](Job&) { return question::Check(); });
}

Result Specification::eval(const std::string& expression, const std::vector<Input>& state,
                           const Settings& settings) const {
  return perform(*workspace_, settings, state, [&](Job&) { return question::Eval{expression}; });
}

Result Specification::find(const FindRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, {}, [&](Job&) { return question::Find{request.count}; });
}

Result Specification::classify(const ClassifyRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, {},
                 [&](Job& job) { return question::Classify{job.take(request.terms), request.explain}; });
}

Result Specification::complete(const CompleteRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, request.state,
                 [&](Job&) { return question::Complete{request.count, request.freeze}; });
}

Result Specification::generate(const GenerateRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, request.state, [&](Job& job) {
    job.request.scope.reset();
    question::Generate asked{
        OrderText{{request.objects}, request.shares, request.distributions, request.violate, request.violators}};
    for (const Input& input : request.like) asked.like.push_back(*job.take(input));
    return asked;
  });
}

Result Specification::analyze(const AnalyzeRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, {}, [&](Job&) { return question::Analyze{request.implies}; });
}

Result Specification::validate(const ValidateRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, {}, [&](Job& job) {
    job.request.source = request.source;
    job.request.target = request.target;
    return question::Validate{.terms = job.take(request.terms),
                              .targetTerms = job.take(request.targetTerms),
                              .tests = pathText(request.tests),
                              .correspondences = request.correspond,
                              .exhaustive = request.exhaustive,
                              .bidirectional = request.bidirectional,
                              .run = request.run};
  });
}

Result Specification::mutate(const MutateRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, {}, [&](Job& job) {
    job.request.source = request.source;
    job.request.target = request.target;
    return question::Mutate{.tests = request.tests.string(),
                            .operators = request.operators,
                            .strengthen = request.strengthen,
                            .minimize = request.minimize,
                            .history = pathText(request.history)};
  });
}

Result Specification::test(const TestRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, {},
                 [&](Job&) { return question::Test{request.tests.string(), request.update}; });
}

Result Specification::simulate(const SimulateRequest& request, const Settings& settings) const {
  return perform(*workspace_, settings, request.state, [&](Job& job) {
    job.script.str(request.commands);
    return question::Simulate{.reach = request.reach,
                              .verify = request.verify,
                              .cover = request.cover,
                              .steps = request.steps,
                              .script = &job.script,
                              .notesFireable = true};
  });
}

Result Specification::draw(const std::string& format, const std::vector<Input>& state) const {
  return perform(*workspace_, {.formats = {format}}, state, [](Job&) { return question::Draw(); });
}

}  // namespace specimen
