#include "engine/behaviour/chain.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "engine/behaviour/backbone.hpp"
#include "engine/behaviour/footprint.hpp"
#include "engine/behaviour/induction.hpp"
#include "engine/behaviour/rebase.hpp"
#include "engine/behaviour/restrictions.hpp"
#include "engine/stopwatch.hpp"
#include "eval/statements/step.hpp"
#include "ground/behaviour/execution.hpp"
#include "ground/requirement_logic.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

std::map<OperationId, Footprint> contractsAmong(const Model& model, const std::vector<OperationId>& operations) {
  std::map<OperationId, Footprint> contracts;
  for (const OperationId operation : operations) {
    if (!model.operations[operation].body) contracts.emplace(operation, footprintOfContract(model, operation));
  }
  return contracts;
}

Footprint footprintOfRun(const Problem& problem, const std::map<OperationId, Footprint>& contracts) {
  Footprint footprint = footprintOfBodies(*problem.model, problem.bounds);
  for (const auto& [operation, own] : contracts) footprint.add(own);
  return footprint;
}

ClassCounts classCapacities(const Problem& problem, std::size_t steps, std::int64_t roomFactor) {
  ClassCounts capacity;
  for (const ClassId cls : problem.model->classes.ids()) {
    if (const std::int64_t total = problem.bounds.classes[cls].maxTotal.value; total != unlimited) {
      capacity.add(std::max<std::int64_t>(total, std::ssize(Evaluator(problem.given, {}).instances(cls))));
      continue;
    }
    const std::int64_t present = std::ssize(problem.given.objectsOf(cls));
    capacity.add(hasNoLimit(problem.bounds, cls)
                     ? present + static_cast<std::int64_t>(std::max(steps, budgets::leastRoom)) * roomFactor
                     : std::max(problem.bounds.classes[cls].count.max.value, present));
  }
  return capacity;
}

/// One more than fit, since a step does not reuse the name of an object that it destroys.
ClassCounts slotsFor(const Problem& problem, const Footprint& footprint, const ClassCounts& capacity) {
  ClassCounts slots(capacity.size());
  for (const ClassId cls : footprint.created)
    slots[cls] = capacity[cls] - (footprint.destroyed.contains(cls) ? 0 : std::ssize(problem.given.objectsOf(cls))) + 1;
  return slots;
}

}  // namespace

const CallOption* SymbolicStep::optionFor(OperationId operation) const {
  const auto found = std::ranges::find(options, operation, &CallOption::operation);
  return found != options.end() ? &*found : nullptr;
}

std::size_t familyOf(ForallKind kind, OperationId operation) {
  return operation.index * static_cast<std::size_t>(ForallKind::Count) + static_cast<std::size_t>(kind);
}

Chain::Chain(const Problem& problem, std::size_t steps, ChainSize size, Calls calls, const SearchOptions& options)
    : problem_(problem),
      options_(options),
      calls_(calls),
      operations_(callableOperations(*problem.model)),
      contracts_(contractsAmong(*problem.model, operations_)),
      footprint_(footprintOfRun(problem, contracts_)),
      capacity_(classCapacities(problem, steps, size.roomFactor)),
      universe_(problem, footprint_, slotsFor(problem, footprint_, capacity_)),
      context_{circuit_, universe_, size.unrolling, options.control, universe_.firstFreeRank(), size.listsValues},
      solver_(circuit_, options),
      present_(std::make_shared<Snapshot>(context_, universe_.start())) {
  circuit_.obey(options.control);
  // A refutation among guessed values is worth nothing, so it is not waited for.
  if (size.listsValues) solver_.limitSatTo(budgets::effortPerRareQuery);
  if (options.statistics != nullptr) ++options.statistics->attempts;
}

void Chain::openEffect(CallOption& option, const std::vector<Sym>& frame, std::span<const MachineMove> moves) {
  option.choice = chooseEffect(context_, *present_, option.operation, contracts_.at(option.operation), frame, moves);
  option.ends = circuit_.all({option.isPicked, option.isAccepted, option.choice->effect.isAllowed});
  solver_.requireForall(
      {option.ends, option.choice->smallerChange, {}, familyOf(ForallKind::NoSmallerChange, option.operation)});
}

CallOption Chain::groundOption(OperationId operation, OpenArguments arguments, Content& after, Lit& cutOff) {
  const Lit isPicked = circuit_.both(circuit_.input(), arguments.areValid);
  CallOption option{operation, isPicked, std::move(arguments)};
  const Admission admission = admitCall(context_, *present_, operation, option.arguments.frame);
  option.isAccepted = admission.isAccepted;
  Lit ownCutOff = never;
  if (option.isAccepted != never) {
    const std::vector<Sym> frame = narrowed(*present_, operation, option.arguments.frame);
    if (contracts_.contains(operation)) {
      openEffect(option, frame, admission.moves);
      after = option.choice->effect.after->content();
      ownCutOff = option.choice->effect.cutOff;
    } else {
      Executed executed = execute(context_, present_, operation, frame, admission.moves);
      after = std::move(executed.after);
      ownCutOff = executed.cutOff;
      option.fails = executed.fails;
      option.lacksRoom = circuit_.all({isPicked, option.isAccepted, executed.lacksRoom});
      option.ends = circuit_.all({isPicked, option.isAccepted, !executed.fails, !executed.lacksRoom});
      if (executed.lacksRoom != never) crowded_.insert(footprint_.created.begin(), footprint_.created.end());
    }
  }
  ownCutOff = circuit_.either(admission.cutOff, circuit_.both(option.isAccepted, ownCutOff));
  cutOff = circuit_.either(cutOff, circuit_.both(isPicked, ownCutOff));
  return option;
}

Lit Chain::isWithinCapacity(const Snapshot& state, bool ofLimited) {
  std::vector<Lit> limits;
  for (const ClassId cls : footprint_.created) {
    if (hasNoLimit(problem_.bounds, cls) == ofLimited) continue;
    limits.push_back(atMost(circuit_, guardsOf(state.objects().instances(cls)), capacity_[cls]));
    if (limits.back() != always) crowded_.insert(cls);
  }
  for (const ClassId cls : problem_.model->classes.ids()) {
    if (!ofLimited || problem_.bounds.classes[cls].maxTotal.value == unlimited) continue;
    limits.push_back(totalFits(circuit_, state.objects(), cls, capacity_[cls]));
    if (limits.back() != always) crowded_.insert(cls);
  }
  return circuit_.all(std::move(limits));
}

const SymbolicStep& Chain::extend() {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  SymbolicStep step{present_};
  std::deque<Content> outcomes;
  std::vector<Guarded<const Content*>> branches;
  std::vector<Lit> picks;
  std::vector<Lit> ends;

  for (const OperationId operation : operations_) {
    OpenArguments arguments = relevantArguments(context_, *present_, operation, ArgumentValues::OfBounds, calls_);
    if (arguments.areValid == never) continue;
    const CallOption& option =
        step.options.emplace_back(groundOption(operation, std::move(arguments), outcomes.emplace_back(), step.cutOff));
    picks.push_back(option.isPicked);
    ends.push_back(option.ends);
    step.lacksRoom = circuit_.either(step.lacksRoom, option.lacksRoom);
    Lit isOversized = calls_ == Calls::AlsoRefused ? Lit::of(option.arguments.isPartial) : option.arguments.isOversized;
    if (option.choice) {
      isOversized = circuit_.either(isOversized, circuit_.both(option.isAccepted, option.choice->effect.isOversized));
      step.mayNotBeLeast =
          circuit_.either(step.mayNotBeLeast, circuit_.both(option.ends, option.choice->effect.mayNotBeLeast));
    }
    step.isOversized = circuit_.either(step.isOversized, circuit_.both(option.isPicked, isOversized));
    if (option.ends != never) branches.push_back({option.isPicked, &outcomes.back()});
  }
  step.isCall = exactly(circuit_, picks, 1);
  step.after = std::make_shared<Snapshot>(context_, blend(circuit_, branches, present_->content()));
  const Lit hasEnded = circuit_.any(std::move(ends));
  const auto [isValid, validityIsCutOff] = step.after->isValid();
  step.isValidAfter = isValid;
  step.cutOff = circuit_.both(step.isCall, circuit_.either(step.cutOff, circuit_.both(hasEnded, validityIsCutOff)));
  const Lit isAllowed = circuit_.all({hasEnded, isValid, isWithinCapacity(*step.after, true)});
  const Lit fits = isWithinCapacity(*step.after, false);
  step.succeeds = circuit_.all({step.isCall, isAllowed, !step.cutOff, fits});
  const bool mayGrow =
      std::ranges::any_of(footprint_.created, [&](ClassId cls) { return hasNoLimit(problem_.bounds, cls); });
  step.lacksRoom =
      circuit_.all({Lit::of(mayGrow), step.isCall, circuit_.either(step.lacksRoom, circuit_.both(isAllowed, !fits))});
  step.isOversized = circuit_.both(step.isCall, step.isOversized);
  step.mayNotBeLeast = circuit_.both(step.isCall, step.mayNotBeLeast);
  return steps_.emplace_back(std::move(step));
}

std::set<OperationId> Chain::soundOperations() {
  if (steps_.size() < budgets::stepsBeforeInduction) return {};
  std::set<OperationId> hopeful;
  for (const CallOption& option : steps_.back().options) {
    if (option.isAccepted != never && !suspects_.contains(option.operation)) hopeful.insert(option.operation);
  }
  if (hopeful.empty()) return {};
  std::set<OperationId> sound = soundInAnyState(context_, present_->content(), hopeful, contracts_, options_);
  std::ranges::set_difference(hopeful, sound, std::inserter(suspects_, suspects_.end()));
  return sound;
}

Lit Chain::lacksEffect(const CallOption& option) {
  const Lit lacks = circuit_.all({circuit_.input(), option.isPicked, option.isAccepted});
  solver_.requireForall({lacks,
                         {option.choice->effect.isAllowed, option.choice->unknowns},
                         {},
                         familyOf(ForallKind::NoEffect, option.operation)});
  return lacks;
}

bool Chain::commit() {
  const SymbolicStep& step = steps_.back();
  solver_.require(step.succeeds);
  if (!solver_.solve({})) return false;
  present_ = std::make_shared<Snapshot>(
      context_, withBackboneFixed(circuit_, solver_, step.before->content(), step.after->content()));
  return true;
}

TraceStep Chain::replayStep(const SymbolicStep& step, const ObjectModel& state, const Fire& fire) {
  const Assignment& solution = solver_.solution();
  const CallOption& option = step.pickedIn(solution);
  Call call{option.operation};
  for (const Sym& argument : option.arguments.frame)
    call.arguments.push_back(rebased(decode(argument, solution), state));
  if (!option.choice || !solution[option.isAccepted]) return takeStep(state, call, options_.control);
  if (solution[step.succeeds]) {
    const Effect effect =
        rebased({step.after->decode(solution), decode(option.choice->effect.result, solution)}, state);
    return takeStep(state, call, options_.control, &effect);
  }
  return fire(state, call);
}

Trace Chain::replay(const Fire& fire) {
  const Stopwatch stopwatch(options_, Phase::Checking);
  Trace trace{problem_.given};
  for (const SymbolicStep& step : steps_) {
    trace.add(replayStep(step, trace.end(), fire));
    const std::optional<Breach>& breach = trace.steps.back().breach;
    if (breach && solver_.solution()[step.succeeds]) throw InternalError("the solver's trace breaks " + breach->name);
  }
  return trace;
}

std::vector<std::string> Chain::restrictions() const {
  std::map<ClassId, std::int64_t> counts;
  for (const ClassId cls : crowded_) {
    if (!hasNoLimit(problem_.bounds, cls)) counts.emplace(cls, capacity_[cls]);
  }
  return restrictionsOf(problem_, counts, contracts_);
}

}  // namespace specimen
