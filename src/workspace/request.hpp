#pragma once

#include <istream>
#include <variant>

#include "jobs/behaviour/explore.hpp"
#include "jobs/generate/order_text.hpp"
#include "jobs/setup.hpp"
#include "report/folder/folder.hpp"
#include "workspace/workspace.hpp"

namespace specimen {

class Simulator;

/// One for each command, with the options that are its own. docs/commands.md explains them.
namespace question {

/// The files that an ATL file names, each as NAME=FILE.
struct AtlFiles {
  std::vector<std::string> metamodels;
  std::vector<std::string> libraries;
};

struct Check {
  static constexpr const char* name = "check";
  AtlFiles atl;
};

struct Eval {
  static constexpr const char* name = "eval";
  std::optional<std::string> expr;
};

struct Find {
  static constexpr const char* name = "find";
  std::optional<std::size_t> count = 1;  ///< Empty for all.
};

struct Complete {
  static constexpr const char* name = "complete";
  std::optional<std::size_t> count = 1;  ///< Empty for all.
  std::vector<std::string> freeze;
};

struct Generate {
  static constexpr const char* name = "generate";
  OrderText order;
  std::vector<std::string> like;  ///< XMI may take several files.
};

struct Classify {
  static constexpr const char* name = "classify";
  std::optional<std::string> terms;
  bool explain = false;
};

struct Analyze {
  static constexpr const char* name = "analyze";
  std::vector<std::string> implies;
};

struct BoundsFile {
  static constexpr const char* name = "bounds";
  std::optional<std::string> terms;
};

struct Validate {
  static constexpr const char* name = "validate";
  std::optional<std::string> terms;
  std::optional<std::string> targetTerms;
  std::optional<std::string> tests;
  std::vector<std::string> correspondences;
  bool exhaustive = false;
  bool bidirectional = false;
  std::optional<std::string> run;
  double runTimeout = 20;
};

struct Transform {
  static constexpr const char* name = "transform";
  AtlFiles atl;
  std::vector<std::string> inputs;  ///< Each is NAME=FILE, like the outputs.
  std::vector<std::string> outputs;
};

struct Test {
  static constexpr const char* name = "test";
  std::optional<std::string> tests;
  bool update = false;
  std::optional<std::string> junit;
};

struct Mutate {
  static constexpr const char* name = "mutate";
  std::optional<std::string> tests;
  std::vector<std::string> operators;
  bool strengthen = false;
  bool minimize = false;
  bool matrix = false;
  unsigned effort = 1;
  std::optional<double> minScore;
  std::optional<std::string> history;
  std::vector<std::string> merge;
  std::optional<std::string> show;
  std::size_t shard = 1;
  std::size_t shards = 1;
  std::optional<std::string> viewerReport;
};

struct Simulate {
  static constexpr const char* name = "simulate";
  std::optional<std::string> reach;
  bool verify = false;
  bool cover = false;
  std::vector<std::string> criteria;
  std::optional<std::size_t> steps;

  // The rest is for a simulation that does not ask the solver.
  std::streambuf* script = nullptr;  ///< The simulator's commands.
  /// In place of a script: a dialogue, which returns why it was cut short, or "".
  std::function<std::string(Simulator&)> converse;
  bool notesFireable = false;  ///< Whether the report's traces must say what could fire, as they do for a page.

  bool asksSolver() const { return reach || verify || cover; }
};

struct Draw {
  static constexpr const char* name = "draw";
  std::optional<std::string> given;
  std::optional<std::string> against;
  std::vector<std::string> focus;
  std::optional<std::size_t> size;
};

using Any = std::variant<Check, Eval, Find, Complete, Generate, Classify, Analyze, BoundsFile, Validate, Test, Mutate,
                         Simulate, Draw, Transform>;

}  // namespace question

inline constexpr unsigned mostJobs = 1024;
inline constexpr double longestTimeout = 1e9;  ///< In seconds.

/// A question, and the options that several commands share.
struct Request {
  question::Any question;

  std::vector<std::string> state;  ///< XMI may take several files.
  std::vector<std::string> source;
  std::vector<std::string> target;

  std::optional<std::string> bounds;
  std::optional<std::string> section;
  std::optional<std::int64_t> scope;
  std::uint32_t seed = 0;
  unsigned jobs = 1;

  bool stats = false;
  std::optional<std::string> report;
  std::optional<std::string> out;
  bool isOutFromFile = false;  ///< The user did not name it for this request.
  std::vector<std::string> formats;

  const char* command() const;
};

/// Throws InputError, with the suggestion or else a pointer to the command's help.
[[noreturn]] void refuseUsage(std::string_view command, std::string message, const std::string& suggestion = "");

bool isAtl(const ModelFiles& files);
bool isPartOfEcoreModel(const std::string& path);
/// Throws InputError unless the request has the options that it needs, and they go together.
void checkRequest(const ModelFiles& files, const Request& request);
/// What `formats` names, or the command's default. Throws InputError.
std::vector<Format> formatsOf(const Request& request);

std::optional<std::chrono::steady_clock::time_point> deadlineAfter(std::optional<double> seconds,
                                                                   std::chrono::steady_clock::time_point start);

}  // namespace specimen
