#include "ground/behaviour/guessed_sizes.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "ground/operations.hpp"
#include "ground/space/unknowns.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {
namespace {

void growCollections(Domain& domain, std::int64_t factor) {
  for (Domain::Collections& each : domain.collections) {
    if (each.sizeIsGuess) each.maxSize *= factor;
    growCollections(each.element, factor);
  }
  for (Domain::Tuples& each : domain.tuples) {
    for (Domain& part : each.parts) growCollections(part, factor);
  }
}

/// The least size of a value that the domain lacks, if it lacks values only for their size.
std::optional<std::int64_t> firstSizeBeyond(const Domain& domain) {
  std::optional<std::int64_t> size;
  for (const Domain::Collections& each : domain.collections) {
    if (each.element.isPartial) return std::nullopt;
    if (each.sizeIsGuess) size = std::min(size.value_or(each.maxSize + 1), each.maxSize + 1);
  }
  return size;
}

}  // namespace

Domain choicesFrom(const RunContext& context, Domain domain) {
  growCollections(domain, static_cast<std::int64_t>(
                              std::clamp<std::size_t>(context.unrolling, 2, budgets::deepestCollections) / 2));
  return context.listsValues ? finitePartOf(context.universe.demands(), std::move(domain), budgets::listedStrings)
                             : domain;
}

Guarded<Sym> anyChoiceIn(Circuit& circuit, const SymbolicModel& objects, const Domain& domain) {
  const auto unknownNumber = [](const Item& item) {
    const std::span<const Case> cases = item.value.cases();
    return cases.size() == 1 && cases.front().isNumber() ? cases.front().as<TheoryValue>() : nullptr;
  };
  Guarded<Sym> chosen = anyValueIn(circuit, objects, domain);
  for (const Case& each : chosen.value.cases()) {
    const auto* group = each.as<Group>();
    for (std::size_t i = 1; group != nullptr && !isOrdered(group->kind) && i < group->items.size(); ++i) {
      const TheoryValue* earlier = unknownNumber(group->items[i - 1]);
      const TheoryValue* later = unknownNumber(group->items[i]);
      if (earlier == nullptr || later == nullptr) break;
      const Lit ascends = isUnique(group->kind) ? relateTerms(circuit, Op::Less, earlier->term, later->term)
                                                : !relateTerms(circuit, Op::Less, later->term, earlier->term);
      chosen.guard = circuit.both(chosen.guard, circuit.implies(group->items[i].guard, ascends));
    }
  }
  return chosen;
}

Lit mayHoldIfLarger(Grounder& grounder, std::span<const Condition> conditions, const std::vector<Sym>& frame,
                    const Domain& domain, const std::function<bool(const Expr&)>& isSubject,
                    const std::function<bool(const Expr&)>& isKnown) {
  Circuit& circuit = grounder.circuit();
  const std::optional<std::int64_t> size = firstSizeBeyond(domain);
  const auto mayHold = [&](const Expr& conjunct) {
    if (isKnown(conjunct)) {
      const auto [holds, cutOff] = isTrueIn(grounder, conjunct, frame);
      return circuit.either(holds, cutOff);
    }
    if (size && conjunct.is(Op::IsEmpty) && isSubject(conjunct.operands[0])) return never;
    const bool isReversed = conjunct.is(Op::Greater) || conjunct.is(Op::GreaterEqual);
    const bool isStrict = conjunct.is(Op::Greater) || conjunct.is(Op::Less);
    if (!size || !(isReversed || isStrict || conjunct.is(Op::LessEqual) || conjunct.is(Op::Equal))) return always;
    for (const std::size_t side : {0, 1}) {
      const Expr& lesser = conjunct.operands[side];
      const Expr& limit = conjunct.operands[1 - side];
      if ((!conjunct.is(Op::Equal) && isReversed != (side == 1)) || !lesser.is(Op::Size) ||
          !isSubject(lesser.operands[0]) || !limit.type.is(TypeKind::Integer) || !isKnown(limit))
        continue;
      const auto [most, cutOff] = valueIn(grounder, limit, frame);
      const Sym fits = applySymbolic(circuit, isStrict ? Op::Less : Op::LessEqual, {Sym(Value::integer(*size)), most},
                                     conjunct.type);
      return circuit.either(truthOf(fits).yes, cutOff);
    }
    return always;
  };
  std::vector<Lit> all;
  for (const Condition& condition : conditions) {
    for (const Expr* conjunct : chainOf(condition.body, Op::And)) all.push_back(mayHold(*conjunct));
  }
  return circuit.all(std::move(all));
}

}  // namespace specimen
