#include "jobs/mutation/strengthen.hpp"

#include <algorithm>

#include "base/cut_short.hpp"
#include "base/vectors.hpp"
#include "engine/variants/distinguish.hpp"
#include "jobs/mutation/metrics.hpp"
#include "jobs/mutation/traces.hpp"
#include "jobs/mutation/witness.hpp"

namespace specimen {
namespace {

class Strengthener {
 public:
  Strengthener(const MutationSetup& setup, std::span<const MutantResult> results) : setup_(setup) {
    for (const MutantResult& result : results) {
      if (result.fate != Fate::Survived || result.mutant->site().isOfSteps) continue;
      survivors_.push_back(result.mutant);
      knownKillers_.push_back(&result.detail);
      openVariants_.push_back({&result.mutant->variant});
    }
  }

  std::vector<NewTest> run() && {
    if (survivors_.empty()) return {};
    const Demands demands(setup_.problem);
    const auto onWitness = [&](const Witness& witness, const std::vector<OpenVariant*>&) {
      consider(witnessScript(witness), setup_.options.control);
    };
    reasonIfCutShort([&] {
      for (const bool keepsOthers : {true, false}) {
        for (OpenVariant& openVariant : openVariants_) openVariant.standing = Standing::Open;
        distinguish(demands, pointersTo(openVariants_),
                    {.keepsOtherConstraints = keepsOthers, .polishes = true, .effort = setup_.effort}, onWitness,
                    setup_.options);
      }
    });
    for (std::size_t index = 0; index < survivors_.size(); ++index) {
      if (!openVariants_[index].isFound) consider(*knownKillers_[index], {});
    }
    return mapped(smallCover(kills_), [&](std::size_t test) { return std::move(tests_[test]); });
  }

 private:
  /// Plays the script as a later run will, and keeps it if it kills a mutant that none has killed so far.
  void consider(const std::string& script, const Control& control) {
    std::optional<ScriptKills> played = killsOf(*setup_.problem.model, script, survivors_, control);
    if (!played) return;
    NewTest test{script, std::move(played->verdicts), played->objects};
    std::vector<std::size_t> killed;
    for (std::size_t index = 0; index < survivors_.size(); ++index) {
      if (!played->kills[index]) continue;
      killed.push_back(index);
      test.victims.push_back(survivors_[index]);
      const std::string& site = survivors_[index]->site().name;
      if (!std::exchange(openVariants_[index].isFound, true) && std::ranges::count(test.sites, site) == 0)
        test.sites.push_back(site);
    }
    if (test.sites.empty()) return;
    tests_.push_back(std::move(test));
    kills_.push_back(std::move(killed));
  }

  const MutationSetup& setup_;
  std::vector<const Mutant*> survivors_;
  std::vector<const std::string*> knownKillers_;
  std::vector<OpenVariant> openVariants_;
  std::vector<NewTest> tests_;
  std::vector<std::vector<std::size_t>> kills_;  ///< One a test.
};

/// Each survivor of one step comes with a small trace that kills it, and which may kill others.
std::vector<NewTest> tracesThatKill(const MutationSetup& setup, std::span<const MutantResult> results) {
  std::vector<const MutantResult*> survivors;
  std::vector<NewTest> tests;
  for (const MutantResult& result : results) {
    if (result.fate != Fate::Survived || !result.mutant->site().isOfSteps) continue;
    survivors.push_back(&result);
    if (std::ranges::count(tests, result.detail, &NewTest::script) == 0)
      tests.push_back({.script = result.detail, .isTrace = true});
  }
  SearchOptions unstoppable = quietly(setup.options);
  unstoppable.control = {};
  std::vector<std::vector<std::size_t>> kills(tests.size());
  for (std::size_t index = 0; index < survivors.size(); ++index) {
    MutatedModel mutated(setup, *survivors[index]->mutant, unstoppable);
    for (std::size_t test = 0; test < tests.size(); ++test) {
      const bool isOwn = tests[test].script == survivors[index]->detail;
      if (!isOwn && (setup.options.control.shouldStop() || !mutated.isKilledBy(tests[test].script))) continue;
      kills[test].push_back(index);
      tests[test].victims.push_back(survivors[index]->mutant);
    }
  }
  return mapped(smallCover(kills), [&](std::size_t test) { return std::move(tests[test]); });
}

}  // namespace

std::vector<NewTest> strengthen(const MutationSetup& setup, std::span<const MutantResult> results) {
  std::vector<NewTest> tests = tracesThatKill(setup, results);
  std::ranges::move(Strengthener(setup, results).run(), std::back_inserter(tests));
  return tests;
}

}  // namespace specimen
