#pragma once

#include <doctest/doctest.h>

#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "cli/program.hpp"
#include "logic/solver_version.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen {

struct Printed {
  int code = 0;
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

inline Printed runArguments(const std::vector<std::string>& arguments, bool interrupted = false,
                            const std::string& input = "") {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  const std::atomic<bool> flag = interrupted;
  const ExitCode code = runProgram(arguments, {out, err, 0, &flag, &in});
  return {static_cast<int>(code), out.str(), err.str()};
}

/// Runs the program on arguments that blanks separate.
inline Printed run(const std::string& commandLine, bool interrupted = false) {
  std::istringstream words(commandLine);
  return runArguments({std::istream_iterator<std::string>(words), {}}, interrupted);
}

/// The same, with this on standard input.
inline Printed runWithInput(const std::string& commandLine, const std::string& input) {
  std::istringstream words(commandLine);
  return runArguments({std::istream_iterator<std::string>(words), {}}, false, input);
}

/// Whether this build finds the very examples in testcases/. Another compiler makes gates in another order, and
/// another Z3 chooses otherwise.
inline bool isReferenceBuild() {
#if defined(__x86_64__) && !defined(__clang__)
  return solverVersion() == "4.8.12";
#else
  return false;
#endif
}

/// The folder "suite" has the classes and verdicts of testcases/NAME, whose own object models still get those verdicts.
inline void checkSuiteIsCurrent(const std::string& name) {
  const auto classesAndVerdicts = [](const Files& files) {
    nlohmann::json manifest = nlohmann::json::parse(files.at("manifest.json"));
    manifest.erase("digest");
    // As a set, since the number of cases that cover all pairs of derived terms depends on the solver's choices.
    std::set<nlohmann::json> classes;
    for (const nlohmann::json& file : manifest["files"])
      classes.insert(nlohmann::json::array({file["values"], file["verdicts"]}));
    manifest["files"] = classes;
    return manifest;
  };
  const std::filesystem::path kept = projectPath("testcases/" + name);
  CHECK(classesAndVerdicts(filesIn("suite")) == classesAndVerdicts(filesIn(kept)));
  CHECK(runArguments({"test", "--tests", kept}).code == 0);
  if (isReferenceBuild()) CHECK(filesIn("suite") == filesIn(kept));
}

}  // namespace specimen
