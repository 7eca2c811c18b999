#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/one_line.hpp"
#include "engine/behaviour/objectives.hpp"
#include "jobs/behaviour/exploring.hpp"

namespace specimen {
namespace {

constexpr std::array<std::string_view, 3> criterionNames{"transitions", "pairs", "conditions"};

bool beginsWith(const Trace& trace, const Trace& start) {
  const auto isSame = [](const TraceStep& one, const TraceStep& other) {
    const auto text = [](const Value& argument) { return toString(argument); };
    return one.call.operation == other.call.operation &&
           std::ranges::equal(one.call.arguments, other.call.arguments, {}, text, text);
  };
  return start.steps.size() <= trace.steps.size() &&
         std::equal(start.steps.begin(), start.steps.end(), trace.steps.begin(), isSame);
}

class Coverer {
 public:
  Coverer(const Problem& problem, std::span<const Criterion> criteria, const SearchOptions& options)
      : problem_(problem), model_(*problem.model), options_(options), blank_(model_) {
    for (const Criterion criterion : criteria) {
      if (criterion == Criterion::Conditions) {
        for (std::size_t part = 0; part < blank_.parts.size(); ++part) addCondition(part);
        continue;
      }
      for (const OperationId operation : blank_.operations)
        criterion == Criterion::Transitions ? addTransition(operation) : addPairsFrom(operation);
    }
  }

  Exploration run(std::size_t steps) && {
    FoundTraces foundTraces = findSimulatedTraces(problem_, objectives_, steps, ArgumentStyle::Varied, options_);
    Exploration exploration = explorationOf(Exploration::Question::Cover, steps, foundTraces);
    keepNeeded(foundTraces.traces);
    std::ranges::stable_sort(kept_, {}, [](const Kept& one) { return one.trace.steps.size(); });
    for (Goal& goal : goals_) {
      const auto first = std::ranges::find_if(kept_, goal.isMetBy, &Kept::coverage);
      if (first != kept_.end()) {
        goal.shown.trace = first - kept_.begin();
        first->trace.notes.push_back(fmt::format("It covers {}.", goal.shown.name));
      }
      exploration.goals.push_back(std::move(goal.shown));
    }
    for (Kept& one : kept_) {
      const bool isShortest = exploration.isShortest(one.trace);
      exploration.traces.push_back({TracePurpose::Coverage, std::move(one.trace), isShortest});
    }
    completeTraces(exploration, problem_, options_);
    return exploration;
  }

 private:
  struct Goal {
    CoverGoal shown;
    std::function<bool(const Coverage&)> isMetBy;
  };
  struct Purpose {
    std::size_t goal = 0;
    bool isDecisive = false;  ///< It asks more than the goal does, so another trace that meets the goal will not do.
  };
  struct Kept {
    Trace trace;
    Coverage coverage;
  };

  void addObjective(Objective objective, bool isDecisive = false) {
    objectives_.push_back(std::move(objective));
    purposes_.push_back({goals_.size() - 1, isDecisive});
  }

  void addTransition(OperationId operation) {
    goals_.push_back({{Criterion::Transitions, nameOf(model_, operation)},
                      [=](const Coverage& coverage) { return coverage.fired.contains(operation); }});
    addObjective(objective::effectOf(operation));
  }

  void addPairsFrom(OperationId first) {
    for (const OperationId second : blank_.operations) {
      goals_.push_back({{Criterion::Pairs, fmt::format("{} then {}", nameOf(model_, first), nameOf(model_, second))},
                        [=](const Coverage& coverage) { return coverage.pairs.contains({first, second}); }});
      addObjective(objective::effectOf(second, first));
    }
  }

  void addCondition(std::size_t index) {
    const PreconditionPart& part = blank_.parts[index];
    std::string name = nameOf(model_, part.operation) + "::" + part.precondition->name;
    if (part.expr != &part.precondition->body) name += fmt::format(" ({})", onOneLine(textOf(part.expr->span)));
    for (const bool isTrue : {true, false}) {
      goals_.push_back({{Criterion::Conditions, name + (isTrue ? " true" : " false")}, [=](const Coverage& coverage) {
                          return isTrue ? coverage.parts[index].wasTrue : coverage.parts[index].wasNotTrue;
                        }});
      for (const bool decides : {true, false})
        addObjective(
            objective::truthOf({part.operation, part.precondition, part.expr, isTrue, decides}, options_.control),
            decides);
    }
  }

  /// Longer traces go first, since they meet the goals of many shorter ones on their way.
  void keepNeeded(std::vector<std::optional<Trace>>& traces) {
    std::vector<std::size_t> order(traces.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t objective) { return !traces[objective]; });
    std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t objective) {
      return std::pair(purposes_[objective].isDecisive, traces[objective]->steps.size());
    });
    for (const std::size_t objective : order) {
      const Purpose purpose = purposes_[objective];
      const auto serves = [&](const Kept& other) {
        return goals_[purpose.goal].isMetBy(other.coverage) &&
               (!purpose.isDecisive || beginsWith(other.trace, *traces[objective]));
      };
      if (std::ranges::any_of(kept_, serves)) continue;
      Kept& added = kept_.emplace_back(Kept{std::move(*traces[objective]), blank_});
      added.coverage.note(added.trace, {});
    }
  }

  const Problem& problem_;
  const Model& model_;
  const SearchOptions& options_;
  Coverage blank_;
  std::vector<Goal> goals_;
  std::vector<Objective> objectives_;
  std::vector<Purpose> purposes_;  ///< One an objective.
  std::vector<Kept> kept_;
};

}  // namespace

std::string_view nameOf(Criterion criterion) {
  return criterionNames.at(static_cast<std::size_t>(criterion));
}

std::vector<Criterion> criteriaNamed(std::span<const std::string> names) {
  std::vector<Criterion> criteria{Criterion::Transitions, Criterion::Pairs, Criterion::Conditions};
  std::erase_if(criteria, [&](Criterion one) { return !names.empty() && std::ranges::count(names, nameOf(one)) == 0; });
  return criteria;
}

Exploration cover(const Problem& problem, std::span<const Criterion> criteria, std::size_t steps,
                  const SearchOptions& options) {
  requireValidStart(problem, options.control);
  return Coverer(problem, criteria, options).run(steps);
}

}  // namespace specimen
