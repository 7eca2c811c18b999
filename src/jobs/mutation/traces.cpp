#include "jobs/mutation/traces.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "engine/strategies/counting.hpp"
#include "engine/variants/distinguish.hpp"
#include "engine/variants/step_miter.hpp"
#include "engine/variants/step_proof.hpp"
#include "formats/trace/write_trace.hpp"
#include "formats/variant_reader.hpp"
#include "jobs/behaviour/replay_trace.hpp"

namespace specimen {
namespace {

struct MiterSize {
  std::int64_t objects = 0;
  std::size_t unrolling = 0;
};
class StepJudge {
 public:
  StepJudge(const MutationSetup& setup, const Demands& demands, std::span<const Mutant* const> mutants,
            const SearchOptions& options)
      : setup_(setup),
        demands_(demands),
        mutants_(mutants),
        options_(options),
        stepper_(*setup.problem.model, options),
        rulings_(mutants.size()),
        progress_(mutants.size()) {}

  std::vector<Ruling> run() && {
    search({budgets::smallestStepMiter, budgets::miterUnrolling});
    prove(ProofEffort::Quick);
    if (hasGuessedClass(demands_, {})) {
      widen();
    } else {
      // What a part of the space has shown says nothing of why the whole is not decided.
      progress_.assign(mutants_.size(), {});
      search({budgets::largestStepMiter, budgets::miterUnrolling});
      search({budgets::largestStepMiter, budgets::deepStepUnrolling});
    }
    prove(ProofEffort::Deep);
    return std::move(rulings_);
  }

 private:
  struct Progress {
    std::int64_t roomRefuted = 0;
    bool isTooHard = false;  ///< Then a larger space is not worth a try.
    bool wasTooShallow = false;
    ClassCounts likelyCounts;
  };

  std::optional<OperationId> operationChangedBy(const Mutant& mutant) const {
    const Site& site = mutant.site();
    const bool isOfOne = (site.isContract() || site.isOfBody()) && !demands_.model().operations[site.operation].query;
    return isOfOne ? std::optional(site.operation) : std::nullopt;
  }

  void prove(ProofEffort effort) {
    for (std::size_t index = 0; index < mutants_.size(); ++index) {
      Ruling& ruling = rulings_[index];
      const bool mayImprove = ruling.fate == Fate::Equivalent && !ruling.forAnyNumber && effort == ProofEffort::Quick;
      if (ruling.fate != Fate::Undecided && !mayImprove) continue;
      const MutatedModel mutated(setup_, *mutants_[index], options_);
      const Standing standing =
          standingOfSteps(demands_, mutated.model(), operationChangedBy(*mutants_[index]), effort, options_.control,
                          hasGuessedClass(demands_, {}) ? &progress_[index].likelyCounts : nullptr);
      if (standing != Standing::Open) ruling = rulingOf(standing, "");
    }
  }

  /// First with the objects that the failed proofs suggest.
  void widen() {
    std::set<std::vector<std::int64_t>> tried;
    for (std::size_t index = 0; index < mutants_.size(); ++index) {
      const ClassCounts& likely = progress_[index].likelyCounts;
      if (rulings_[index].fate != Fate::Undecided ||
          std::ranges::all_of(likely, [](std::int64_t count) { return count <= budgets::smallestStepMiter; }))
        continue;
      const std::optional<ClassCounts> objects = objectsAround(demands_, {}, likely, options_.control);
      if (objects && std::ranges::max(*objects) <= budgets::largestStepMiter &&
          tried.emplace(objects->begin(), objects->end()).second)
        search({1, budgets::miterUnrolling}, *objects);
    }
    if (std::ranges::count(rulings_, Fate::Undecided, &Ruling::fate) == 0) return;
    const CountingResult counting = solveByCounting(demands_, {}, options_.control, true);
    const ClassCounts needed = counting.conflict ? ClassCounts() : counting.newObjects;
    search({budgets::modestSpare, budgets::miterUnrolling}, needed);
    search({budgets::smallestStepMiter, budgets::deepStepUnrolling}, needed);
  }

  /// The size comes on top of the `needed` objects.
  void search(MiterSize size, ClassCounts needed = {}) {
    if (needed.empty()) needed = ClassCounts(demands_.model().classes.size());
    for (std::int64_t& count : needed) count += size.objects;
    std::optional<StepMiter> miter;
    for (std::size_t index = 0; index < mutants_.size(); ++index) {
      const Progress& progress = progress_[index];
      const bool isDeeper = size.unrolling > budgets::miterUnrolling;
      if (rulings_[index].fate != Fate::Undecided || progress.isTooHard || (isDeeper && !progress.wasTooShallow))
        continue;
      try {
        if (!miter) miter.emplace(setup_.problem, needed, size.unrolling, options_);
        judge(*miter, index, size);
      } catch (const LimitReached& limit) {
        giveUp(index, limit.what());
        miter.reset();
      }
    }
  }

  /// What a smaller space has shown is worth more to the user than why a larger one failed.
  void giveUp(std::size_t index, std::string why) {
    progress_[index].isTooHard = true;
    if (progress_[index].roomRefuted == 0) rulings_[index].detail = std::move(why);
  }

  void judge(StepMiter& miter, std::size_t index, MiterSize size) {
    const Mutant& mutant = *mutants_[index];
    Ruling& ruling = rulings_[index];
    MutatedModel mutated(setup_, mutant, options_);
    const auto known =
        std::ranges::find_if(killers_, [&](const std::string& trace) { return mutated.isKilledBy(trace); });
    if (known != killers_.end()) {
      ruling = {Fate::Survived, *known};
      return;
    }
    std::optional<StepWitness> witness;
    switch (miter.compare(mutated.model(), operationChangedBy(mutant), budgets::effortPerRareQuery * setup_.effort,
                          witness)) {
      case Answer::Found:
        if (!mutated.isKilledBy(killers_.emplace_back(traceFileOf(*witness, mutant.site())))) {
          throw InternalError(
              fmt::format("the solver tells the mutant {} from the original, but its trace does not", mutant.id));
        }
        ruling = {Fate::Survived, killers_.back()};
        break;
      case Answer::None:
        ruling = rulingOf(standingOfWhole(), "");
        break;
      case Answer::NoneInGuess:
        if (progress_[index].roomRefuted >= size.objects) break;
        progress_[index].roomRefuted = size.objects;
        ruling.detail = miter.coversValues()
                            ? noneUpTo(size.objects)
                            : "no step with short collections and few qualifiers tells it from the original, but there "
                              "is no proof that none does; a bounds file can limit them";
        break;
      case Answer::OutOfBudget:
        giveUp(index, "the solver's budget ran out; a higher --effort may settle it");
        break;
      case Answer::TooShallow:
        progress_[index].wasTooShallow = true;
        if (progress_[index].roomRefuted == 0)
          ruling.detail = fmt::format("a step may loop, recurse or make objects more than {} times", size.unrolling);
        break;
    }
  }

  /// A bounds file limits the arguments even where that is no requirement on a state.
  Standing standingOfWhole() const {
    const Standing standing = standingOf(demands_, {.requirements = demands_.all(), .restsOnGuess = false},
                                         ProofEffort::Least, options_.control);
    return demands_.bounds().isDerived ? standing : std::min(standing, Standing::WithinBounds);
  }

  std::string traceFileOf(const StepWitness& witness, const Site& site) {
    Trace trace{.start = witness.state, .notes = {fmt::format("It kills mutants of {}.", site.name)}};
    if (witness.call) trace.add(stepper_.fire(witness.state, *witness.call));
    stepper_.noteFireable(trace);
    return traceFile(trace);
  }

  const MutationSetup& setup_;
  const Demands& demands_;
  std::span<const Mutant* const> mutants_;
  const SearchOptions& options_;
  Stepper stepper_;
  std::vector<Ruling> rulings_;
  std::vector<Progress> progress_;
  std::vector<std::string> killers_;
};

}  // namespace

MutatedModel::MutatedModel(const MutationSetup& setup, const Mutant& mutant, const SearchOptions& options)
    : model_(readEdited(setup.files, setup.problem.model->dialect, mutant.inFile().first, mutant.inFile().second,
                        sources_)),
      options_(options),
      stepper_(model_, options) {}

bool MutatedModel::isKilledBy(const TraceText& trace) {
  // To run into a limit takes long, so that is done only once.
  if (isEndless_) return false;
  try {
    return replayTrace(model_, trace, stepper_, options_.control).difference.has_value();
  } catch (const LimitReached&) {
    isEndless_ = true;
    return true;
  }
}

bool MutatedModel::isKilledBy(const std::string& traceFile) {
  return isKilledBy(readTraceText(sources_.add("a new trace", traceFile)));
}

std::vector<Ruling> judgeByOneStep(const MutationSetup& setup, const Demands& demands,
                                   std::span<const Mutant* const> mutants, const SearchOptions& options) {
  return StepJudge(setup, demands, mutants, options).run();
}

}  // namespace specimen
