#include <fstream>

#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

struct Step {
  std::string arguments;
  std::vector<std::string> passages{""};  ///< Of the output, with anything between them.
};

std::vector<Step> stepsOf(const std::filesystem::path& page) {
  constexpr std::string_view prompt = "$ specimen ";
  std::vector<Step> steps;
  std::ifstream file(page);
  bool isInConsole = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("```")) {
      isInConsole = line == "```console";
    } else if (isInConsole && line.starts_with(prompt)) {
      steps.push_back({line.substr(prompt.size())});
    } else if (isInConsole && line == "…") {
      steps.back().passages.emplace_back();
    } else if (isInConsole) {
      steps.back().passages.back() += line + "\n";
    }
  }
  return steps;
}

TEST_CASE("the commands of the tutorial and the README print what those pages show") {
  for (const char* page : {"docs/tutorial.md", "README.md"}) {
    const std::vector<Step> steps = stepsOf(projectPath(page));
    REQUIRE_FALSE(steps.empty());
    const Scratch scratch(filesIn(projectPath("models/bibliography")));
    for (const Step& step : steps) {
      const Answer answer = run(step.arguments);
      INFO(step.arguments, "\n", answer.out, answer.err);
      CHECK(answer.code <= 1);
      std::size_t place = 0;
      for (const std::string& passage : step.passages) {
        place = answer.out.find(passage, place);
        REQUIRE_MESSAGE(place != std::string::npos, passage);
      }
    }
  }
}

}  // namespace
}  // namespace specimen
