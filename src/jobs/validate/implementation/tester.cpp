#include "jobs/validate/implementation/tester.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/cut_short.hpp"
#include "jobs/validate/implementation/output.hpp"
#include "jobs/validate/implementation/rounding.hpp"
#include "jobs/validate/shrink.hpp"
#include "jobs/validate/widening.hpp"

namespace specimen {
namespace {

bool goesWrong(RunVerdict verdict) {
  return verdict == RunVerdict::Wrong || verdict == RunVerdict::Failed;
}

/// The command fails in the same way, or the two outputs break some rule in common.
bool goWrongAlike(const Misbehaviour& one, const Misbehaviour& other) {
  if (!one.pair || !other.pair) return one.execution.problem == other.execution.problem;
  return std::ranges::find_first_of(one.violations, other.violations, {}, &Violation::name, &Violation::name) !=
         one.violations.end();
}

const ObjectModel* completionOf(const SourceCase& each) {
  return each.pair ? &*each.pair : nullptr;
}

}  // namespace

ImplementationTester::ImplementationTester(const Transformation& transformation, const Implementation& implementation,
                                           const SearchOptions& options, Validation& result, AddCase addCase)
    : transformation_(transformation),
      implementation_(implementation),
      options_(options),
      result_(result),
      addCase_(std::move(addCase)) {}

std::pair<RunVerdict, Misbehaviour> ImplementationTester::judge(const ObjectModel& source,
                                                                const ObjectModel* known) const {
  Implemented implemented = implementation_(source);
  if (!implemented.target) return {RunVerdict::Failed, {std::move(implemented.execution)}};
  std::optional<Output> output(std::in_place, transformation_, source, *implemented.target, known, options_);
  RunVerdict verdict = output->verdict();
  if (verdict != RunVerdict::Right) {
    if (const auto exact = withoutRounding(transformation_, source, *implemented.target, known, options_.control))
      verdict = output.emplace(transformation_, source, *exact, known, options_).verdict();
  }
  Misbehaviour misbehaviour = verdict == RunVerdict::Wrong ? output->faults() : Misbehaviour();
  misbehaviour.execution = std::move(implemented.execution);
  return {verdict, std::move(misbehaviour)};
}

void ImplementationTester::test(std::size_t testCase) {
  SourceCase& each = result_.cases[testCase];
  options_.control.progress(fmt::format("running the command on {}", each.name));
  each.run = RunVerdict::Undecided;
  auto [verdict, misbehaviour] = judge(each.source, completionOf(each));
  each.run = verdict;
  if (!goesWrong(verdict)) return;
  const FindingKind kind = verdict == RunVerdict::Wrong ? FindingKind::WrongOutput : FindingKind::CommandFailed;
  for (Finding& finding : result_.findings) {
    if (finding.kind == kind && goWrongAlike(finding.misbehaviour, misbehaviour))
      return finding.cases.push_back(testCase);
  }
  // It counts even if the time runs out before it is shrunk.
  result_.findings.push_back({.kind = kind, .cases = {testCase}, .misbehaviour = std::move(misbehaviour)});
  // Each smaller source on which the command hangs would cost the whole time limit.
  if (result_.findings.back().misbehaviour.execution.failure != Execution::Failure::Timeout)
    refine(result_.findings.size() - 1);
}

void ImplementationTester::refine(std::size_t finding) {
  const std::size_t original = result_.findings[finding].cases.front();
  const RunVerdict wrongness = result_.cases[original].run;
  Misbehaviour smallest = result_.findings[finding].misbehaviour;
  std::optional<ObjectModel> shrunk;
  shrinkSource(transformation_, result_.cases[original].source, options_.control, [&](const ObjectModel& source) {
    options_.control.progress(fmt::format("shrinking {}: {} objects", result_.cases[original].name, source.size()));
    bool failsAlike = false;
    reasonIfCutShort([&] {
      // No implementation is to blame for a source that has no target.
      const std::optional<ObjectModel> known = someCompletion(transformation_, source, options_);
      if (!known) return;
      auto [verdict, misbehaviour] = judge(source, &*known);
      failsAlike = verdict == wrongness && goWrongAlike(smallest, misbehaviour);
      if (failsAlike) smallest = std::move(misbehaviour);
    });
    if (failsAlike) shrunk = source;
    return failsAlike;
  });
  if (shrunk) {
    // This may add findings, and so move them.
    const std::size_t added = addCase_(std::move(*shrunk));
    result_.cases[added].run = wrongness;
    smallest.shrunkFrom = original;
    result_.findings[finding].cases = {added, original};
    result_.findings[finding].misbehaviour = std::move(smallest);
  }
  Misbehaviour& shown = result_.findings[finding].misbehaviour;
  const SourceCase& example = result_.cases[result_.findings[finding].cases.front()];
  if (!shown.pair || shown.nearest) return;
  const Output output(transformation_, example.source, *shown.pair, completionOf(example), options_);
  if (const auto pair = output.nearestPair()) shown.nearest = projection(transformation_.sides, *pair, Side::Target);
}

}  // namespace specimen
