#include "ground/behaviour/arguments.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "ground/behaviour/contract.hpp"
#include "ground/behaviour/guessed_sizes.hpp"
#include "ground/behaviour/hints.hpp"
#include "ground/behaviour/integer_range.hpp"
#include "ground/values/lift.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

Domain receiversOf(const Model& model, OperationId operation) {
  Domain receivers;
  for (const ClassId cls : model.classes[model.operations[operation].owner].descendants) {
    if (model.classes[cls].hasObjects() && model.dispatch(operation, cls) == operation)
      receivers.objectsOf.push_back(cls);
  }
  return receivers;
}

std::vector<Domain> argumentDomains(const RunContext& context, OperationId operation, ArgumentValues values,
                                    std::span<const std::optional<Value>> fixed) {
  std::vector<Domain> domains{receiversOf(context.model(), operation)};
  for (const Parameter& parameter : context.model().operations[operation].parameters) {
    domains.push_back(choicesFrom(context, values == ArgumentValues::Any ? context.universe.allValuesOf(parameter.type)
                                                                         : context.universe.domainOf(parameter.type)));
  }
  for (Slot slot = 0; slot < std::min(fixed.size(), domains.size()); ++slot) {
    if (fixed[slot]) domains[slot] = {.values = {*fixed[slot]}};
  }
  return domains;
}

OpenArguments argumentsIn(const RunContext& context, Snapshot& state, OperationId operation,
                          const std::vector<Domain>& domains) {
  Circuit& circuit = context.circuit;
  OpenArguments arguments{.areValid = always};
  for (const Domain& domain : domains) {
    const auto [isValid, value] = anyChoiceIn(circuit, state.objects(), domain);
    arguments.areValid = circuit.both(arguments.areValid, isValid);
    arguments.frame.push_back(value);
  }
  const auto isKnown = [&](const Expr& expr) {
    return std::ranges::none_of(expr.freeVariables, [&](Slot slot) { return domains[slot].isPartial; });
  };
  for (Slot slot = 0; slot < domains.size() && arguments.areValid != never; ++slot) {
    if (!domains[slot].isPartial) continue;
    arguments.isPartial = true;
    arguments.isOversized =
        circuit.either(arguments.isOversized,
                       mayHoldIfLarger(
                           state.grounder(), context.model().operations[operation].preconditions, arguments.frame,
                           domains[slot], [&](const Expr& expr) { return isVariable(expr, slot); }, isKnown));
  }
  return arguments;
}

OpenArguments withPlainnessPreferred(Circuit& circuit, OpenArguments arguments) {
  for (const Sym& value : arguments.frame) addPlainness(circuit, value, arguments.soft);
  return arguments;
}

bool isOfOpenIntegers(const Domain& domain) {
  return domain.open.size() == 1 && domain.open.front().sort == Sort::Integer && domain.values.empty();
}

/// The grounder skips the parts that do not bear on the whole.
void groundEachPart(Grounder& grounder, const Expr& condition, const std::vector<Sym>& frame) {
  if (!isConnective(condition)) valueIn(grounder, condition, frame);
  for (std::size_t i = 0; isConnective(condition) && i < condition.operands.size(); ++i)
    groundEachPart(grounder, condition.operands[i], frame);
}

Domain integersIn(const IntegerRange& whole, const Domain::Open& allowed) {
  const Domain::Range range{std::max(whole.min, allowed.min.value_or(whole.min)),
                            std::min(whole.max, allowed.max.value_or(whole.max))};
  if (range.count() > std::int64_t{budgets::shortList}) return {.ranges = {range}};
  Domain listed;
  for (std::int64_t place = 0; place < range.count(); ++place) listed.values.push_back(plainValue(range, place));
  return listed;
}

/// It grounds the call in a copy of the circuit, since a single variable turns the circuit's arithmetic into terms.
void confineIntegers(const RunContext& context, const Snapshot& state, OperationId operation, Calls calls,
                     std::vector<Domain>& domains) {
  Circuit circuit = context.circuit;
  const auto firstGate = static_cast<std::uint32_t>(circuit.size());
  const RunContext trial{circuit, context.universe, context.unrolling, context.control, context.nextRank};
  Snapshot copy(trial, state.content());
  const OpenArguments arguments = argumentsIn(trial, copy, operation, domains);
  if (arguments.areValid == never) return;
  const Admission admission = admitCall(trial, copy, operation, arguments.frame);
  const Lit matters =
      circuit.both(arguments.areValid, circuit.any({admission.isAccepted, admission.cutOff, arguments.isOversized}));
  for (const Condition& condition : context.model().operations[operation].preconditions) {
    if (calls == Calls::AlsoRefused) groundEachPart(copy.grounder(), condition.body, arguments.frame);
  }
  for (Slot slot = 0; slot < domains.size(); ++slot) {
    if (!isOfOpenIntegers(domains[slot])) continue;
    const TermId variable = arguments.frame[slot].cases().front().as<TheoryValue>()->term;
    std::optional<IntegerRange> range = rangeWhereTrue(circuit, matters, variable, firstGate);
    if (range && calls == Calls::AlsoRefused) range = rangeOfChanges(circuit, variable, firstGate);
    if (range && range->max - range->min < budgets::valuesWorthBits)
      domains[slot] = integersIn(*range, domains[slot].open.front());
  }
}

bool isWorthTrying(const Sym& value) {
  return std::ranges::all_of(value.cases(), [](const Case& each) {
    const auto* number = each.as<Quantity>();
    if (number == nullptr) return each.value() != nullptr;
    return number->denominator.isConstant() &&
           number->numerator.high - number->numerator.low < budgets::valuesWorthTrying;
  });
}

}  // namespace

OpenArguments anyArguments(const RunContext& context, Snapshot& state, OperationId operation, ArgumentValues values,
                           std::span<const std::optional<Value>> fixed) {
  return withPlainnessPreferred(
      context.circuit, argumentsIn(context, state, operation, argumentDomains(context, operation, values, fixed)));
}

OpenArguments relevantArguments(const RunContext& context, Snapshot& state, OperationId operation,
                                ArgumentValues values, Calls calls, std::span<const std::optional<Value>> fixed) {
  std::vector<Domain> domains = argumentDomains(context, operation, values, fixed);
  if (std::ranges::any_of(domains, isOfOpenIntegers)) confineIntegers(context, state, operation, calls, domains);
  return withPlainnessPreferred(context.circuit, argumentsIn(context, state, operation, domains));
}

std::vector<Sym> narrowed(Snapshot& state, OperationId operation, std::vector<Sym> frame) {
  Circuit& circuit = state.grounder().circuit();
  std::vector<std::vector<const Expr*>> rules(frame.size());
  for (const Condition& condition : state.objects().model().operations[operation].preconditions) {
    for (const Expr* conjunct : chainOf(condition.body, Op::And)) {
      if (conjunct->freeVariables.size() == 1) rules[conjunct->freeVariables.front()].push_back(conjunct);
    }
  }
  for (Slot slot = 0; slot < frame.size(); ++slot) {
    if (rules[slot].empty() || !isWorthTrying(frame[slot])) continue;
    std::vector<Case> kept;
    std::vector<Sym> tried(frame.size());
    for (const auto& [guard, value] : choicesOf(circuit, frame[slot])) {
      tried[slot] = Sym(value);
      const bool isRefused = std::ranges::any_of(rules[slot], [&](const Expr* rule) {
        const auto [holds, cutOff] = isTrueIn(state.grounder(), *rule, tried);
        return holds == never && cutOff == never;
      });
      if (!isRefused) kept.push_back({guard, value});
    }
    if (!kept.empty() && (frame[slot].isChoice() || kept.size() <= budgets::shortList))
      frame[slot] = merge(circuit, std::move(kept));
  }
  return frame;
}

}  // namespace specimen
