#pragma once

#include <atomic>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "specimen/results.hpp"
#include "specimen/version.hpp"

/// Specimen as a library. Each job, and each member of its request, means what the command and the option of the same
/// name mean on the command line.
namespace specimen {

class Workspace;

/// A file, or text in memory that stands for one. Either way, the path's extension says what language it is in.
struct Input {
  Input(std::convertible_to<std::filesystem::path> auto file) : path(std::move(file)) {}
  static Input inMemory(std::filesystem::path name, std::string content) {
    Input input(std::move(name));
    input.text = std::move(content);
    return input;
  }

  std::filesystem::path path;
  std::optional<std::string> text;
};

/// Where to search, for how long, and which files to write. A job ignores what it has no use for.
struct Settings {
  std::optional<Input> bounds{};
  std::optional<std::string> section{};
  std::optional<std::uint32_t> scope{};
  std::uint32_t seed = 0;
  unsigned jobs = 1;
  std::optional<std::chrono::duration<double>> timeout{};
  const std::atomic<bool>* stop = nullptr;  ///< Once another thread sets it, the job ends as undecided.
  std::optional<std::filesystem::path> out{};
  std::vector<std::string> formats{};
  std::optional<std::filesystem::path> report{};
  /// Is told what a search is doing: on one of the job's threads at a time, and never after the job has returned.
  std::function<void(std::string_view activity)> progress{};
};

struct FindRequest {
  std::optional<std::size_t> count = 1;  ///< Empty for all.
};

struct ClassifyRequest {
  Input terms;
  bool explain = false;
};

struct CompleteRequest {
  std::vector<Input> state;
  std::vector<std::string> freeze{};
  std::optional<std::size_t> count = 1;  ///< Empty for all.
};

struct GenerateRequest {
  std::string objects;  ///< Such as "1000" or "Guest=500,Booking=2000".
  std::vector<Input> state{};
  std::vector<std::string> shares{};
  std::vector<std::string> distributions{};
  std::vector<Input> like{};
  std::optional<std::string> violate{};
  std::optional<std::uint32_t> violators{};
};

struct AnalyzeRequest {
  std::vector<std::string> implies{};
};

struct ValidateRequest {
  std::vector<std::string> source;
  std::vector<std::string> target;
  std::optional<Input> terms{};
  std::optional<Input> targetTerms{};
  std::optional<std::filesystem::path> tests{};
  std::vector<std::string> correspond{};
  bool exhaustive = false;
  bool bidirectional = false;
  std::optional<std::string> run{};
};

struct MutateRequest {
  std::filesystem::path tests;
  std::vector<std::string> operators{};
  std::vector<std::string> source{};
  std::vector<std::string> target{};
  bool strengthen = false;
  bool minimize = false;
  std::optional<std::filesystem::path> history{};
};

struct TestRequest {
  std::filesystem::path tests;
  bool update = false;
};

/// One of `commands`, `reach`, `verify` and `cover`.
struct SimulateRequest {
  std::vector<Input> state{};
  std::string commands{};  ///< As the simulator reads them from standard input.
  std::optional<std::string> reach{};
  bool verify = false;
  bool cover = false;
  std::optional<std::size_t> steps{};
};

/// The exit codes 0, 1 and 3.
enum class Conclusion { Yes, No, Undecided };

/// An object model that `find`, `classify`, `complete` or `generate` has found.
struct Example {
  std::vector<std::string> values;           ///< Those of the terms.
  std::string script;                        ///< In SOIL. Empty with `Settings::out`.
  std::vector<std::filesystem::path> files;  ///< Empty without `Settings::out`.
  std::vector<results::Value> termValues{};  ///< `values`, not as text.
  results::ObjectModel state{};
};

struct Result {
  Conclusion conclusion = Conclusion::Undecided;
  std::string text;   ///< What the command prints.
  std::string json;   ///< What it prints with `--json`.
  std::string notes;  ///< What it prints on standard error: warnings, and why it is undecided.
  std::vector<Example> examples;

  std::vector<results::Diagnostic> warnings{};
  std::optional<results::Value> value{};         ///< Of `eval`.
  std::vector<results::Violation> violations{};  ///< Of `check`, and the one that `generate` was asked for.
  std::vector<std::string> terms{};              ///< Of `classify`: their names.
  bool exhaustive = false;    ///< It is proved that there is no further example or, for `validate`, test case.
  bool forAnyNumber = false;  ///< That proof, or the conflict, rests on none of the bounds.
  std::vector<results::Conflict> conflicts{};  ///< Why there is no object model.
  std::vector<results::Finding> findings{};    ///< Of `analyze` and `validate`.
};

/// Bad input. `what()` has each fault with its place and source line.
class [[gnu::visibility("default")]] BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  BadInput(const std::string& text, std::vector<results::Diagnostic> diagnostics)
      : std::runtime_error(text), diagnostics_(std::move(diagnostics)) {}

  const std::vector<results::Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<results::Diagnostic> diagnostics_;
};

/// A class model with its constraints, or a net. It never changes: it keeps its files as they were when it was made.
/// Copies are cheap, and several threads may run jobs on one at once. No job parses what an earlier one has parsed.
/// The constructors and jobs throw BadInput; any other exception is a fault in Specimen or a lack of memory.
class [[gnu::visibility("default")]] Specification {
 public:
  explicit Specification(Input model) : Specification(std::vector<Input>{std::move(model)}, {}) {}
  Specification(const std::vector<Input>& model, const std::vector<Input>& constraints);

  /// A copy in which the file has the input's text or, for a mere path, is as the disk has it. It may be any file that
  /// the model or a job reads. The copy reads it when it is first needed; if it is faulty, those jobs throw BadInput.
  [[nodiscard]] Specification edited(const Input& file) const;
  /// The model's errors or, if it has none, its warnings.
  std::vector<results::Diagnostic> diagnostics() const;

  Result check(const std::vector<Input>& state, const Settings& settings = {}) const;
  Result eval(const std::string& expression, const std::vector<Input>& state = {}, const Settings& settings = {}) const;
  Result find(const FindRequest& request = {}, const Settings& settings = {}) const;
  Result classify(const ClassifyRequest& request, const Settings& settings = {}) const;
  Result complete(const CompleteRequest& request, const Settings& settings = {}) const;
  /// With `Settings::out`, the example has only its files, since its `state` may be very large.
  Result generate(const GenerateRequest& request, const Settings& settings = {}) const;
  Result analyze(const AnalyzeRequest& request = {}, const Settings& settings = {}) const;
  Result validate(const ValidateRequest& request, const Settings& settings = {}) const;
  Result mutate(const MutateRequest& request, const Settings& settings = {}) const;
  Result test(const TestRequest& request, const Settings& settings = {}) const;
  Result simulate(const SimulateRequest& request, const Settings& settings = {}) const;
  /// The class diagram or, with a state, the object diagram, as `Result::text`. `format` is "svg" or "dot".
  Result draw(const std::string& format, const std::vector<Input>& state = {}) const;

 private:
  std::shared_ptr<const Workspace> workspace_;
};

}  // namespace specimen
