#include "jobs/mutation/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/cut_short.hpp"
#include "base/digest.hpp"
#include "base/system/parallel.hpp"
#include "base/vectors.hpp"
#include "engine/stopwatch.hpp"
#include "engine/variants/distinguish.hpp"
#include "engine/variants/site_slices.hpp"
#include "jobs/mutation/completions.hpp"
#include "jobs/mutation/history/fingerprints.hpp"
#include "jobs/mutation/traces.hpp"
#include "jobs/mutation/witness.hpp"

namespace specimen {
namespace {

/// What one test says of each mutant; empty where that is not known.
struct Column {
  std::string digest;
  std::vector<std::optional<bool>> kills;
  std::vector<bool> isFresh;
};

class MutantExaminer {
 public:
  MutantExaminer(const MutationSetup& setup, std::span<const Trial> trials, VersionTable& table)
      : setup_(setup),
        model_(*setup.problem.model),
        demands_(setup.problem),
        quiet_(quietly(setup.options)),
        trials_(trials),
        table_(table),
        count_(setup.mutants.size()),
        isFresh_(count_),
        doubts_(count_) {
    const std::string diagram = fingerprintOfDiagram(model_);
    const std::string behaviour = fingerprintOfBehaviour(model_);
    for (const SourceFile* file : setup.files) text_ = digestOf(text_ + file->text);
    space_ = fmt::format("{} {} {}", fingerprintOfSpace(demands_), setup.options.seed, setup.effort);
    for (const Mutant* mutant : setup.mutants) {
      quiet_.control.throwIfStopped();
      const Site& site = mutant->site();
      const std::string meaning =
          site.isOfSteps
              ? digestOf(diagram + text_)
              : digestOf(diagram + fingerprintOf(model_, mutant->variant) + (site.needsCall() ? behaviour : ""));
      Evidence known = table.evidenceFor(*mutant);
      evidence_.push_back(known.meaning == meaning ? std::move(known) : Evidence{meaning});
      result_.mutants.push_back({mutant});
      openVariants_.push_back({&mutant->variant});
    }
  }

  MutationResult run() && {
    result_.stopped = reasonIfCutShort([&] {
      runTests();
      runTraces();
      if (setup_.transformation) runSources();
      hasRunTests_ = true;
    });
    gatherKills();
    std::vector<OpenVariant*> all = pointersTo(openVariants_);
    record(all);
    if (hasRunTests_) result_.stopped = reasonIfCutShort([&] { judgeSurvivors(); });
    if (!result_.stopped.empty()) record(all);
    for (std::size_t index = 0; index < count_; ++index) conclude(index);
    result_.reused = std::ranges::count(isFresh_, 0);
    return std::move(result_);
  }

 private:
  /// Fills in from the evidence, and returns the mutants that are still to be run.
  std::vector<std::size_t> open(Column& column, const std::function<bool(const Site&)>& counts) const {
    column.kills.resize(count_);
    column.isFresh.resize(count_);
    std::vector<std::size_t> unknown;
    for (std::size_t index = 0; index < count_; ++index) {
      if (!counts(setup_.mutants[index]->site())) continue;
      const auto known = evidence_[index].kills.find(column.digest);
      column.isFresh[index] = known == evidence_[index].kills.end();
      if (column.isFresh[index]) {
        unknown.push_back(index);
      } else {
        column.kills[index] = known->second;
      }
    }
    return unknown;
  }

  void runTests() {
    const Stopwatch stopwatch(setup_.options, Phase::Checking);
    setup_.options.control.progress(fmt::format("running {} mutants against {} tests", count_, trials_.size()));
    states_.resize(trials_.size());
    forEachInParallel(trials_.size(), setup_.options.jobs, [&](std::size_t test) {
      const Trial& trial = trials_[test];
      Column& column = states_[test];
      // The script is there for the states of state machines, which no script states outright.
      column.digest = digestOf(witnessScript({*trial.result.objects}) + trial.script);
      Judge judge(*trial.result.objects, quiet_.control);
      for (const std::size_t index : open(column, [&](const Site& site) { return trial.counts(site); })) {
        quiet_.control.throwIfStopped();
        column.kills[index] = judge.tellsApart(setup_.mutants[index]->variant);
      }
    });
  }

  /// Each mutant is read once for all traces. Any edit to the model may change what a trace says of it.
  void runTraces() {
    const Stopwatch stopwatch(setup_.options, Phase::Checking);
    std::vector<std::vector<std::size_t>> pending(count_);
    for (const TraceText& trace : setup_.traces) {
      Column& column = traces_.emplace_back(Column{digestOf(text_ + trace.file->text)});
      for (const std::size_t index : open(column, [](const Site&) { return true; }))
        pending[index].push_back(traces_.size() - 1);
    }
    setup_.options.control.progress(fmt::format("running {} mutants against {} traces", count_, traces_.size()));
    forEachInParallel(count_, setup_.options.jobs, [&](std::size_t index) {
      if (pending[index].empty()) return;
      MutatedModel mutated(setup_, *setup_.mutants[index], quiet_);
      for (const std::size_t trace : pending[index])
        traces_[trace].kills[index] = mutated.isKilledBy(setup_.traces[trace]);
    });
  }

  void runSources() {
    const Transformation& transformation = *setup_.transformation;
    std::map<std::string, std::size_t> columnOf;
    std::vector<Problem> problems;
    for (std::size_t test = 0; test < trials_.size(); ++test) {
      const CaseResult& result = trials_[test].result;
      const bool isValid =
          std::ranges::none_of(result.verdicts, [](const ConstraintVerdict& one) { return one.holds == false; });
      if (!isValid && !holdsOnlySource(transformation.sides, *result.objects)) continue;
      ObjectModel source = projection(transformation.sides, *result.objects, Side::Source);
      const auto [entry, isNew] = columnOf.try_emplace(witnessScript({source}), problems.size());
      sourceOf_[test] = entry->second;
      if (!isNew) continue;
      const Demands demands(problems.emplace_back(completionsOf(transformation, std::move(source))));
      sources_.push_back({digestOf(entry->first + fingerprintOfSpace(demands) + fingerprintOfInvariants(demands))});
    }
    setup_.options.control.progress(fmt::format("comparing the completions of {} sources", problems.size()));
    std::vector<std::vector<std::size_t>> unknown(problems.size());
    forEachInParallel(problems.size(), setup_.options.jobs, [&](std::size_t source) {
      unknown[source] = open(sources_[source],
                             [&](const Site& site) { return isOfCorrespondence(transformation.sides, model_, site); });
      compareCompletions(problems[source], sources_[source], unknown[source], MiterPlan::Spaces::Widening);
    });
    // That a source does not kill a mutant takes a proof, which is worth it only if nothing else kills the mutant.
    for (std::size_t source = 0; source < problems.size(); ++source)
      std::erase_if(unknown[source],
                    [&](std::size_t index) { return sources_[source].kills[index] || isKilled(index); });
    forEachInParallel(problems.size(), setup_.options.jobs, [&](std::size_t source) {
      if (hasGuessedClass(Demands(problems[source]), {}))
        compareCompletions(problems[source], sources_[source], unknown[source], MiterPlan::Spaces::Rest);
    });
  }

  void compareCompletions(const Problem& problem, Column& column, const std::vector<std::size_t>& indices,
                          MiterPlan::Spaces spaces) const {
    const std::vector<const Variant*> variants =
        mapped(indices, [&](std::size_t index) { return &setup_.mutants[index]->variant; });
    const auto differ = completionsDiffer(problem, variants, spaces, setup_.effort, quiet_);
    for (std::size_t place = 0; place < indices.size(); ++place) column.kills[indices[place]] = differ[place];
  }

  bool isKilled(std::size_t index) const {
    const auto kills = [&](const Column& column) { return column.kills[index].value_or(false); };
    return std::ranges::any_of(states_, kills) || std::ranges::any_of(traces_, kills) ||
           std::ranges::any_of(sources_, kills) ||
           std::ranges::any_of(trials_, [&](const Trial& trial) { return trial.killsByCalls[index]; });
  }

  /// Keeps what the column says of a mutant as evidence.
  bool killsByColumn(const Column& column, std::size_t index, const std::string& test) {
    if (column.kills.empty()) return false;
    if (column.isFresh[index]) isFresh_[index] = 1;
    if (column.kills[index]) {
      evidence_[index].kills[column.digest] = *column.kills[index];
    } else if (column.isFresh[index]) {
      doubts_[index] = fmt::format("it is not known whether {} kills it; --scope or --bounds may settle that", test);
    }
    return column.kills[index].value_or(false);
  }

  void gatherKills() {
    for (std::size_t index = 0; index < count_; ++index) {
      if (hasRunTests_) evidence_[index].kills.clear();
      for (std::size_t test = 0; test < states_.size(); ++test) {
        const std::string& name = trials_[test].result.name;
        const auto source = sourceOf_.find(test);
        const bool bySource = source != sourceOf_.end() && source->second < sources_.size() &&
                              killsByColumn(sources_[source->second], index, name);
        const bool byState = killsByColumn(states_[test], index, name);
        if (bySource || byState || trials_[test].killsByCalls[index]) result_.mutants[index].killers.push_back(test);
      }
      for (std::size_t trace = 0; trace < traces_.size(); ++trace) {
        if (killsByColumn(traces_[trace], index, setup_.traces[trace].file->name))
          result_.mutants[index].killers.push_back(trials_.size() + trace);
      }
    }
  }

  void judgeSurvivors() {
    std::vector<OpenVariant*> survivors;
    std::vector<std::vector<OpenVariant*>> ofSteps;
    for (std::size_t index = 0; index < count_; ++index) {
      if (!result_.mutants[index].killers.empty() || evidence_[index].space == space_) continue;
      isFresh_[index] = 1;
      OpenVariant* openVariant = &openVariants_[index];
      (openVariant->variant->site->isOfSteps ? listForSite(ofSteps, *openVariant) : survivors).push_back(openVariant);
    }
    judgeBySteps(ofSteps);
    if (!survivors.empty()) judgeByStates(survivors);
  }

  /// The open variants come site by site.
  static std::vector<OpenVariant*>& listForSite(std::vector<std::vector<OpenVariant*>>& bySite,
                                                const OpenVariant& openVariant) {
    const bool isKnown = !bySite.empty() && bySite.back().front()->variant->site == openVariant.variant->site;
    return isKnown ? bySite.back() : bySite.emplace_back();
  }

  void judgeBySteps(const std::vector<std::vector<OpenVariant*>>& bySite) {
    setup_.options.control.progress(fmt::format("comparing one step for the mutants of {} sites", bySite.size()));
    forEachInParallel(bySite.size(), setup_.options.jobs, [&](std::size_t site) {
      const std::vector<Ruling> rulings = judgeByOneStep(setup_, demands_, mutantsOf(bySite[site]), quiet_);
      for (std::size_t place = 0; place < rulings.size(); ++place) noteRuling(*bySite[site][place], rulings[place]);
      record(bySite[site]);
    });
  }

  std::vector<const Mutant*> mutantsOf(const std::vector<OpenVariant*>& openVariants) const {
    return mapped(openVariants, [&](const OpenVariant* openVariant) { return setup_.mutants[indexOf(*openVariant)]; });
  }

  void judgeByStates(const std::vector<OpenVariant*>& survivors) {
    if (hasNoRoomForTests(demands_, setup_.options)) {
      throw InputError(
          {}, "no object model within the bounds meets the multiplicities, so every mutant would be equivalent",
          "`specimen find` with the same bounds shows the conflict");
    }
    const auto confirm = [this](const Witness& witness, const std::vector<OpenVariant*>& claimed) {
      confirmWitness(witness, claimed);
    };
    // Whether a call goes as the solver expects is partly luck, which must not depend on the other sites of a run.
    std::vector<OpenVariant*> ofStates = survivors;
    std::erase_if(ofStates, [](const OpenVariant* openVariant) { return openVariant->variant->site->needsCall(); });
    const std::vector<SiteSlice> slices = sliceSites(demands_, ofStates);
    forEachInParallel(slices.size(), setup_.options.jobs, [&](std::size_t index) {
      distinguish(demands_, slices[index].openVariants, {.effort = setup_.effort, .slice = slices[index].classes},
                  confirm, quiet_);
    });
    distinguish(demands_, ofStates, {.spaces = MiterPlan::Spaces::Narrowest, .effort = setup_.effort}, confirm,
                setup_.options);

    std::vector<std::vector<OpenVariant*>> bySite;
    std::vector<OpenVariant*> settled;
    for (OpenVariant* openVariant : survivors) {
      (openVariant->isFound ? settled : listForSite(bySite, *openVariant)).push_back(openVariant);
    }
    record(settled);
    setup_.options.control.progress(fmt::format("proving mutants of {} constraints equivalent", bySite.size()));
    // A solver of its own for each site keeps its answers apart from --jobs and --shard.
    forEachInParallel(bySite.size(), setup_.options.jobs, [&](std::size_t site) {
      if (bySite[site].front()->variant->site->needsCall())
        distinguish(demands_, bySite[site], {.spaces = MiterPlan::Spaces::Narrowest, .effort = setup_.effort}, confirm,
                    quiet_);
      distinguish(demands_, bySite[site], {.spaces = MiterPlan::Spaces::Rest, .effort = setup_.effort}, confirm,
                  quiet_);
      for (const OpenVariant* openVariant : bySite[site]) {
        if (!openVariant->isFound) noteRuling(*openVariant, rulingOf(openVariant->standing, openVariant->obstacle));
      }
      record(bySite[site]);
    });
  }

  void confirmWitness(const Witness& witness, const std::vector<OpenVariant*>& claimed) {
    const std::string script = witnessScript(witness);
    const std::vector<const Mutant*> mutants = mutantsOf(claimed);
    const std::optional<ScriptKills> played =
        witness.operation ? killsOf(model_, script, mutants, quiet_.control) : std::nullopt;
    Judge judge(witness.objects, quiet_.control);
    for (std::size_t place = 0; place < claimed.size(); ++place) {
      const std::optional<bool> kills =
          witness.operation ? played && played->kills[place] : judge.tellsApart(mutants[place]->variant);
      if (!witness.operation && kills == false) {
        throw InternalError(fmt::format("the solver tells the mutant {} from the original, but the evaluator does not",
                                        mutants[place]->id));
      }
      claimed[place]->isFound = kills.value_or(false);
      if (claimed[place]->isFound) noteRuling(*claimed[place], {Fate::Survived, script});
    }
  }

  std::size_t indexOf(const OpenVariant& openVariant) const { return &openVariant - openVariants_.data(); }

  void noteRuling(const OpenVariant& openVariant, Ruling ruling) {
    Evidence& evidence = evidence_[indexOf(openVariant)];
    evidence.space = space_;
    evidence.ruling = std::move(ruling);
  }

  void conclude(std::size_t index) {
    MutantResult& result = result_.mutants[index];
    const Evidence& evidence = evidence_[index];
    const auto settle = [&](const Ruling& ruling) {
      result.fate = ruling.fate;
      result.detail = ruling.detail;
      result.forAnyNumber = ruling.forAnyNumber;
    };
    if (!result.killers.empty()) return settle({Fate::Killed});
    if (!hasRunTests_ || evidence.space != space_) return settle({Fate::Undecided, result_.stopped});
    if (!doubts_[index].empty() && evidence.ruling.fate == Fate::Survived)
      return settle({Fate::Undecided, doubts_[index]});
    settle(evidence.ruling);
  }

  void record(const std::vector<OpenVariant*>& openVariants) {
    std::vector<VersionTable::Entry> entries;
    for (const OpenVariant* openVariant : openVariants) {
      const std::size_t index = indexOf(*openVariant);
      conclude(index);
      entries.push_back({setup_.mutants[index], result_.mutants[index].fate, &evidence_[index]});
    }
    table_.record(entries);
  }

  const MutationSetup& setup_;
  const Model& model_;
  Demands demands_;
  SearchOptions quiet_;
  std::span<const Trial> trials_;
  VersionTable& table_;
  std::size_t count_;
  std::string text_;  ///< The digest of the model's files.
  std::string space_;
  bool hasRunTests_ = false;

  // One a mutant.
  std::vector<Evidence> evidence_;
  std::vector<OpenVariant> openVariants_;
  std::vector<char> isFresh_;
  std::vector<std::string> doubts_;

  std::vector<Column> states_;   ///< One a trial.
  std::vector<Column> traces_;   ///< One a trace.
  std::vector<Column> sources_;  ///< One for each different source.
  std::map<std::size_t, std::size_t> sourceOf_;
  MutationResult result_;
};

}  // namespace

SearchOptions quietly(SearchOptions options) {
  options.control.onProgress = nullptr;
  options.statistics = nullptr;
  options.jobs = 1;
  return options;
}

std::vector<Trial> runTrials(const MutationSetup& setup, const Suite& suite, Replayer& replayer) {
  const Stopwatch stopwatch(setup.options, Phase::Reading);
  std::vector<Trial> trials;
  for (TestCase test : suite) {
    Trial trial = runTrial(replayer, test, setup.mutants);
    // A suite of sources may come from the source metamodel alone, and then knows nothing of the other constraints.
    if (setup.transformation && test.expectation.kind == Expectation::Kind::Recorded && !test.isSource &&
        trial.result.objects && holdsOnlySource(setup.transformation->sides, *trial.result.objects)) {
      test.isSource = true;
      trial = runTrial(replayer, test, setup.mutants);
    }
    if (!trial.result.undecided.empty()) throw LimitReached(fmt::format("{} in {}", trial.result.undecided, test.name));
    if (test.expectation.kind == Expectation::Kind::Unstated && trial.result.objects) trial.result.changes.clear();
    trials.push_back(std::move(trial));
  }
  return trials;
}

MutationResult analyseMutants(const MutationSetup& setup, std::span<const Trial> trials, VersionTable& table) {
  return MutantExaminer(setup, trials, table).run();
}

}  // namespace specimen
