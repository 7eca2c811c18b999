#include "jobs/validate/exhaustive/exhaustive.hpp"

#include <fmt/core.h>

#include "base/cut_short.hpp"
#include "base/diagnostic.hpp"
#include "jobs/setup.hpp"
#include "jobs/validate/guesses.hpp"

namespace specimen {

void askOfAllSources(const Transformation& transformation, const SearchOptions& options,
                     const std::optional<ObjectModel>& counterexample,
                     const std::function<void(const Transformation&, Purpose)>& question) {
  const std::string exceeded =
      lookBeyondGuesses(sourceProblem(transformation, {}), Thoroughness::Proof, options).exceeded;
  Transformation finite = transformation;
  if (transformation.isUnbounded()) finite.scope = defaultScope;
  if (exceeded.empty()) return question(finite, Purpose::Decide);
  if (!transformation.isUnbounded()) {
    question(finite, Purpose::FindCounterexample);
    if (counterexample) return;
    throw LimitReached(fmt::format(
        "no counterexample was found, but a source may be larger than those tried; {} in a bounds file settles it",
        exceeded));
  }
  std::int64_t tried = 0;
  for (const std::int64_t scope : {std::int64_t{1}, std::int64_t{2}, std::int64_t{3}, defaultScope}) {
    finite.scope = scope;
    const std::string obstacle = reasonIfCutShort([&] { question(finite, Purpose::FindCounterexample); });
    options.control.throwIfStopped();
    if (counterexample) return;
    if (!obstacle.empty() && tried == 0) throw LimitReached(obstacle);
    if (!obstacle.empty()) break;
    tried = scope;
  }
  throw LimitReached(
      fmt::format("no counterexample was found with up to {0} objects of each class, but there may be a larger one; "
                  "--scope {0} asks about that size alone",
                  tried));
}

}  // namespace specimen
