#include "engine/variants/step_miter.hpp"

#include <algorithm>
#include <array>

#include "base/budgets.hpp"
#include "base/limits.hpp"
#include "engine/behaviour/footprint.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "ground/behaviour/execution.hpp"
#include "ground/values/comparison.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

bool hasAllObjects(const Problem& problem, const ClassCounts& mostObjects) {
  for (const ClassId cls : problem.model->classes.ids()) {
    const bool hasMore =
        hasNoLimit(problem.bounds, cls) || problem.bounds.classes[cls].count.max.value > mostObjects[cls];
    if (problem.model->classes[cls].hasObjects() && hasMore) return false;
  }
  return true;
}

/// Links have constants as qualifiers, and collections have only so many places.
bool hasAllValues(const Universe& universe) {
  const Model& model = universe.model();
  const auto isPartial = [&](const Parameter& parameter) { return universe.allValuesOf(parameter.type).isPartial; };
  return std::ranges::none_of(universe.demands().storedAttributes(),
                              [&](AttributeId id) { return universe.domainOf(id).isPartial; }) &&
         std::ranges::none_of(model.ends, [&](const End& end) { return universe.hasUnlistedKeys(end); }) &&
         std::ranges::none_of(callableOperations(model), [&](OperationId id) {
           return std::ranges::any_of(model.operations[id].parameters, isPartial);
         });
}

ClassCounts objectsToChoose(const Problem& problem, const ClassCounts& mostObjects) {
  const Model& model = *problem.model;
  ClassCounts counts(model.classes.size());
  for (const ClassId cls : model.classes.ids()) {
    const std::int64_t max = problem.bounds.classes[cls].count.max.value;
    if (model.classes[cls].hasObjects() && !(model.net && model.net->cls == cls))
      counts[cls] = hasNoLimit(problem.bounds, cls) ? mostObjects[cls] : std::min(max, mostObjects[cls]);
  }
  return counts;
}

Problem withOnlyNetObject(Problem problem) {
  const Model& model = *problem.model;
  problem.given = ObjectModel(model);
  if (model.net) problem.given.create(model.net->cls, std::string(Net::objectName));
  return problem;
}

Footprint footprintOfAnyState(const Problem& problem) {
  Footprint footprint = footprintOfBodies(*problem.model, problem.bounds);
  for (const AssociationId association : problem.model->associations.ids()) footprint.associations.insert(association);
  return footprint;
}

ClassCounts withSpareSlots(const Problem& problem, ClassCounts counts, std::size_t unrolling) {
  const std::int64_t spare = std::max(budgets::slotsForOneStep, static_cast<std::int64_t>(unrolling) / 2);
  for (const ClassId cls : footprintOfBodies(*problem.model, problem.bounds).created) counts[cls] += spare;
  return counts;
}

bool callsOthers(const Operation& operation) {
  bool calls = false;
  const auto note = [&](const Statement& each) { calls = calls || std::holds_alternative<soil::Call>(each.action); };
  if (operation.body) forEachStatement(*operation.body, note);
  return calls;
}

}  // namespace

StepMiter::StepMiter(const Problem& problem, const ClassCounts& mostObjects, std::size_t unrolling,
                     const SearchOptions& options)
    : counts_(objectsToChoose(problem, mostObjects)),
      universe_(withOnlyNetObject(problem), footprintOfAnyState(problem), withSpareSlots(problem, counts_, unrolling)),
      context_{circuit_, universe_, unrolling, options.control},
      open_(anyState(context_, counts_)),
      firstRank_(context_.nextRank),
      state_(std::make_shared<Snapshot>(context_, open_.content)),
      solver_(circuit_, options),
      coversValues_(hasAllValues(universe_)),
      isComplete_(coversValues_ && hasAllObjects(problem, mostObjects)) {
  circuit_.obey(options.control);
  const auto [isValid, cutOff] = state_->isValid();
  validityIsCutOff_ = cutOff;
  solver_.require(circuit_.both(open_.isInBounds, circuit_.either(isValid, cutOff)));
}

StepMiter::Response StepMiter::respond(RunContext& context, const std::shared_ptr<Snapshot>& state,
                                       OperationId operation, const OpenArguments& arguments) const {
  Circuit& circuit = context.circuit;
  const Admission admission = admitCall(context, *state, operation, arguments.frame);
  Response response{admission.isAccepted, admission.isAccepted, never, admission.cutOff};
  if (!context.model().operations[operation].body || admission.isAccepted == never) return response;
  context.nextRank = firstRank_;
  Executed executed = execute(context, state, operation, narrowed(*state, operation, arguments.frame), admission.moves);
  const auto [isValid, validityIsCutOff] = Snapshot(context, executed.after).isValid();
  response.succeeds = circuit.all({admission.isAccepted, !executed.fails, isValid});
  response.lacksRoom = circuit.both(admission.isAccepted, executed.lacksRoom);
  const Lit laterCutOff = circuit.either(executed.cutOff, circuit.both(!executed.fails, validityIsCutOff));
  response.cutOff = circuit.either(admission.cutOff, circuit.both(admission.isAccepted, laterCutOff));
  response.after = std::move(executed.after);
  response.result = executed.result;
  return response;
}

const StepMiter::Round& StepMiter::roundOf(OperationId operation) {
  if (const auto known = rounds_.find(operation); known != rounds_.end()) return known->second;
  Round round{operation, anyArguments(context_, *state_, operation, ArgumentValues::Any)};
  if (round.arguments.areValid != never) round.original = respond(context_, state_, operation, round.arguments);
  return rounds_.emplace(operation, std::move(round)).first->second;
}

Lit StepMiter::differs(const Response& one, const Response& other) {
  std::vector<Lit> ways{circuit_.differ(one.isAccepted, other.isAccepted),
                        circuit_.differ(one.succeeds, other.succeeds)};
  if (one.after && other.after) {
    ways.push_back(circuit_.both(one.succeeds, circuit_.either(statesDiffer(circuit_, *one.after, *other.after),
                                                               !equal(circuit_, one.result, other.result))));
  }
  return circuit_.all({circuit_.any(std::move(ways)), !one.lacksRoom, !other.lacksRoom, !one.cutOff, !other.cutOff});
}

Answer StepMiter::compare(const Model& variant, std::optional<OperationId> changed, Effort budget,
                          std::optional<StepWitness>& witness) {
  circuit_.allow(circuit_.spent() + limits::groundingSize);
  const Universe universe(universe_, variant);
  RunContext context{circuit_, universe, context_.unrolling, context_.control};
  const auto state = std::make_shared<Snapshot>(context, open_.content);
  bool isDecided = true;
  const auto finds = [&](Lit wanted) {
    const Verdict verdict = wanted == never ? Verdict::Unsatisfiable : solver_.check(std::array{wanted}, budget);
    isDecided = isDecided && verdict != Verdict::OutOfBudget;
    return verdict == Verdict::Satisfiable;
  };
  const auto shows = [&](const Round* round, Lit difference) {
    const Lit isWitness = circuit_.both(difference, !validityIsCutOff_);
    if (finds(isWitness)) witness = polished(round, isWitness);
    return witness.has_value();
  };

  Lit cutOff = validityIsCutOff_;
  if (!changed) {
    const Unrolled<Lit> isValid = state->isValid();
    if (shows(nullptr, circuit_.both(!isValid.value, !isValid.cutOff))) return Answer::Found;
    cutOff = circuit_.either(cutOff, isValid.cutOff);
  }
  std::vector<Guarded<const Round*>> withFault;
  for (const OperationId operation : callableOperations(context_.model())) {
    if (changed && operation != *changed && !callsOthers(variant.operations[operation])) continue;
    const Round& round = roundOf(operation);
    if (round.arguments.areValid == never) continue;
    const Response mutated = respond(context, state, operation, round.arguments);
    const Lit difference = circuit_.both(round.arguments.areValid, differs(round.original, mutated));
    const Lit hasFault = circuit_.both(round.original.isAccepted, !round.original.succeeds);
    if (shows(&round, circuit_.both(difference, !hasFault))) return Answer::Found;
    withFault.push_back({circuit_.both(difference, hasFault), &round});
    cutOff = circuit_.either(
        cutOff, circuit_.both(round.arguments.areValid, circuit_.any({round.original.cutOff, mutated.cutOff,
                                                                      round.original.lacksRoom, mutated.lacksRoom})));
  }
  for (const auto& [difference, round] : withFault) {
    if (shows(round, difference)) return Answer::Found;
  }
  if (finds(cutOff)) return Answer::TooShallow;
  if (!isDecided) return Answer::OutOfBudget;
  return isComplete_ ? Answer::None : Answer::NoneInGuess;
}

StepWitness StepMiter::polished(const Round* round, Lit isWitness) {
  std::vector<Lit> assumptions{isWitness};
  satisfyInTurn(solver_, assumptions, open_.soft);
  if (round != nullptr) satisfyInTurn(solver_, assumptions, round->arguments.soft);
  solver_.makeValuesPlain(assumptions);
  StepWitness witness{state_->decode(solver_.solution())};
  if (round == nullptr) return witness;
  witness.call = {round->operation};
  for (const Sym& argument : round->arguments.frame)
    witness.call->arguments.push_back(decode(argument, solver_.solution()));
  return witness;
}

}  // namespace specimen
