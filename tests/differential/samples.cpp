#include "samples.hpp"

#include "ground/requirement_logic.hpp"
#include "ground/values/theory_values.hpp"
#include "logic/solver.hpp"

namespace specimen {
namespace {

constexpr std::size_t sampledUnrolling = 4;

/// The rules are dropped so that object models break them too. Kept multiplicities let the grounder take short cuts,
/// and dropped domains and facts give the spaces in which conflicts are explained.
Relaxation randomRelaxation(const Demands& demands, Dice& random) {
  const bool keepsMultiplicities = random.oneIn(4);
  const bool widens = random.oneIn(5);
  Relaxation relaxation;
  for (const Requirement& requirement : demands.all()) {
    const bool drops = requirement.need == Need::Multiplicity ? !keepsMultiplicities
                       : requirement.shapesSpace()            ? widens && requirement.need != Need::ClassMax
                                                              : true;
    if (drops) relaxation.dropped.insert(requirement);
  }
  return relaxation;
}

Space wholeSpace(const Demands& demands, const Relaxation& relaxation) {
  SpaceBuilder builder(demands, relaxation, newObjectsAllowed(demands, relaxation));
  for (const AssociationId association : demands.model().associations.ids()) builder.offerAll(association);
  return std::move(builder.space());
}

Value randomValue(Sort sort, Dice& random) {
  if (sort == Sort::String)
    return Value::string(random.pick({"", "a", "Ab", "ab", "1", "-12", "2.5", "true", " a b ", "é"}));
  const Number whole = Number(static_cast<std::int64_t>(random.below(8))) - 3;
  if (random.oneIn(8)) return Value(Numeric{whole * 1'000'003, sort == Sort::Real});
  return sort == Sort::Real ? Value::real(whole / static_cast<std::int64_t>(random.between(1, 4)))
                            : Value::integer(whole);
}

/// Soft constraints for random values of the inputs and variables, and gives up those that stand in the way.
std::optional<Assignment> randomSolution(Circuit& circuit, const SymbolicModel& objects, Solver& solver, Dice& random) {
  std::vector<Lit> soft;
  for (const ObjectId object : objects.space().slots.ids()) {
    if (!objects.exists(object).isConstant() && !random.oneIn(3)) soft.push_back(objects.exists(object));
  }
  for (std::uint32_t gate = 0; gate < circuit.size(); ++gate) {
    if (circuit.kind(gate) == GateKind::Input && random.oneIn(2)) soft.emplace_back(gate, !random.oneIn(3));
  }
  Terms& terms = circuit.terms();
  for (std::uint32_t variable = 0; variable < circuit.plainValues().size(); ++variable) {
    const Sort sort = sortOf(circuit.plainValues()[variable]);
    if (random.oneIn(4)) continue;
    const TermId value = terms.constant(randomValue(sort, random));
    soft.push_back(relateTerms(circuit, Op::Equal, terms.variable(variable, sort), value));
  }
  for (Effort budget = anyEffort;;) {
    const Verdict verdict = solver.check(soft, budget);
    if (verdict == Verdict::Satisfiable) return solver.solution();
    if (verdict == Verdict::OutOfBudget || solver.core().empty()) return std::nullopt;
    std::erase(soft, solver.core().back());
  }
}

}  // namespace

SampledSpace::SampledSpace(const Problem& problem, std::size_t count, Dice& random)
    : demands(problem),
      relaxation(randomRelaxation(demands, random)),
      objects(circuit, demands, wholeSpace(demands, relaxation)),
      grounder(circuit, objects, relaxation, sampledUnrolling, control) {
  Solver solver(circuit, 0, control);
  solver.require(objects.wellFormed());
  for (const Requirement& requirement : demands.all()) {
    if (!relaxation.keeps(requirement)) continue;
    const auto [holds, cutOff] = literalOf(grounder, requirement);
    solver.require(circuit.both(holds, !cutOff));
  }
  while (samples.size() < count) {
    const auto assignment = randomSolution(circuit, objects, solver, random);
    if (!assignment) return;
    samples.push_back({*assignment, objects.decode(*assignment)});
  }
}

Expr unwrapped(const Expr& term) {
  // The wrapping is `let v = Sequence{body} in ...`.
  const bool isWrapped = term.is(LoopKind::CollectNested) && term.operands[1].as<node::Let>() != nullptr &&
                         term.operands[1].operands[0].as<node::CollectionLiteral>() != nullptr &&
                         term.operands[1].operands[0].operands.size() == 1;
  return isWrapped
             ? makeExpr(term.node, term.type, term.span, {term.operands[0], term.operands[1].operands[0].operands[0]})
             : term;
}

}  // namespace specimen
