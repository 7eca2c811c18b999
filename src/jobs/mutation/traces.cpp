#include "jobs/mutation/traces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"
#include "jobs/behaviour/replay_trace.hpp"
#include "read/variant_reader.hpp"
#include "search/behaviour/step_duel.hpp"

namespace specimen {
namespace {

constexpr Effort effortPerStepMutant = 20'000'000;
/// Where the bounds set no limit.
constexpr std::int64_t manyObjects = 50;

struct DuelSize {
  std::int64_t objects = 0;
  std::size_t unrolling = 0;
};
/// Most witnesses are small. Only the whole space shows that there is none, and few mutants need it unrolled further.
constexpr std::array duelSizes{DuelSize{2, 4}, DuelSize{manyObjects, 4}, DuelSize{manyObjects, 32}};

class StepJudge {
 public:
  StepJudge(const MutationSetup& setup, std::span<const Mutant* const> mutants, const SearchOptions& options)
      : setup_(setup),
        mutants_(mutants),
        options_(options),
        stepper_(*setup.problem.model, options),
        rulings_(mutants.size()),
        isOpen_(mutants.size(), true) {}

  std::vector<StepRuling> run() && {
    for (const DuelSize size : duelSizes) {
      std::optional<StepDuel> duel;
      for (std::size_t index = 0; index < mutants_.size(); ++index) {
        if (!isOpen_[index]) continue;
        try {
          if (!duel) duel.emplace(setup_.problem, size.objects, size.unrolling, options_);
          judge(*duel, index, size);
        } catch (const LimitReached& limit) {
          settle(index, Fate::Undecided, limit.what());
          duel.reset();
        }
      }
    }
    return std::move(rulings_);
  }

 private:
  void settle(std::size_t index, Fate fate, std::string detail) {
    rulings_[index] = {fate, std::move(detail)};
    isOpen_[index] = false;
  }

  void judge(StepDuel& duel, std::size_t index, DuelSize size) {
    const Mutant& mutant = *mutants_[index];
    MutatedModel mutated(setup_, mutant, options_);
    const auto known =
        std::ranges::find_if(killers_, [&](const std::string& trace) { return mutated.isKilledBy(trace); });
    if (known != killers_.end()) return settle(index, Fate::Survived, *known);

    const Site& site = mutant.site();
    const bool isOfOneOperation =
        (site.isContract() || site.isOfBody()) && !setup_.problem.model->operations[site.operation].query;
    std::optional<StepWitness> witness;
    const Answer answer = duel.compare(mutated.model(), isOfOneOperation ? std::optional(site.operation) : std::nullopt,
                                       effortPerStepMutant * setup_.effort, witness);
    if (answer == Answer::Found) {
      if (!mutated.isKilledBy(killers_.emplace_back(traceFileOf(*witness, site)))) {
        throw InternalError(
            fmt::format("the solver tells the mutant {} from the original, but its trace does not", mutant.id));
      }
      return settle(index, Fate::Survived, killers_.back());
    }
    if (size.objects < manyObjects) return;
    if (answer == Answer::None) return settle(index, Fate::Equivalent, "");
    if (answer == Answer::OutOfBudget) return settle(index, Fate::Undecided, "the solver's budget ran out");
    rulings_[index].detail = fmt::format("a step may loop or recurse more than {} times", size.unrolling);
  }

  std::string traceFileOf(const StepWitness& witness, const Site& site) {
    Trace trace{.start = witness.state, .notes = {fmt::format("It kills mutants of {}.", site.name)}};
    if (witness.call) trace.add(stepper_.fire(witness.state, *witness.call));
    stepper_.noteFireable(trace);
    return setup_.traceFileOf(trace);
  }

  const MutationSetup& setup_;
  std::span<const Mutant* const> mutants_;
  const SearchOptions& options_;
  Stepper stepper_;
  std::vector<StepRuling> rulings_;
  std::vector<bool> isOpen_;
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

std::vector<StepRuling> judgeByOneStep(const MutationSetup& setup, std::span<const Mutant* const> mutants,
                                       const SearchOptions& options) {
  return StepJudge(setup, mutants, options).run();
}

}  // namespace specimen
