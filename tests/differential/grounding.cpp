#include "grounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ground/requirement_logic.hpp"
#include "logic/solver.hpp"
#include "normal/normal_form.hpp"
#include "search/causes.hpp"
#include "search/definedness.hpp"
#include "search/verify.hpp"
#include "write/soil.hpp"

namespace specimen {
namespace {

constexpr int samplesPerScenario = 16;
constexpr std::size_t unrolling = 4;
constexpr std::size_t workPerExpression = 60'000;

/// The rules are dropped so that object models break them too. Kept multiplicities let the grounder take short cuts,
/// and dropped domains and facts give the spaces in which conflicts are explained.
Relaxation randomRelaxation(const Demands& demands, Random& random) {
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

/// Wishes for random values of the inputs, and gives up those that stand in the way.
std::optional<Assignment> randomSolution(const Circuit& circuit, const SymbolicModel& objects, Solver& solver,
                                         Random& random) {
  std::vector<Lit> wishes;
  for (const ObjectId object : objects.space().slots.ids()) {
    if (!objects.exists(object).isConstant() && !random.oneIn(3)) wishes.push_back(objects.exists(object));
  }
  for (std::uint32_t gate = 0; gate < circuit.size(); ++gate) {
    if (circuit.kind(gate) == GateKind::Input && random.oneIn(2)) wishes.emplace_back(gate, !random.oneIn(3));
  }
  for (Effort budget = anyEffort; solver.check(wishes, budget) != Verdict::Satisfiable;) {
    if (solver.core().empty()) return std::nullopt;
    std::erase(wishes, solver.core().back());
  }
  return Assignment(circuit, solver.trueInputs());
}

struct Sample {
  Assignment assignment;
  ObjectModel objects;
};

class GroundingComparison {
 public:
  GroundingComparison(const Scenario& scenario, std::uint32_t seed, Events& events)
      : scenario_(scenario),
        events_(events),
        random_(seed),
        demands_(scenario.problem),
        relaxation_(randomRelaxation(demands_, random_)),
        objects_(circuit_, demands_, wholeSpace(demands_, relaxation_)),
        grounder_(circuit_, objects_, relaxation_, unrolling, control_) {
    takeSamples();
  }

  std::string firstFault() {
    for (const Term& term : scenario_.terms) {
      const auto ground = [&] { return grounder_.run([&] { return grounder_.term(term.expr); }); };
      const auto evaluate = [&](Evaluator& evaluator) { return evaluator.evaluate(term.expr); };
      if (const std::string fault = compare(ground, evaluate); !fault.empty()) return term.name + fault;
      if (const std::string fault = compareNormalForm(term.expr); !fault.empty()) return term.name + fault;
      if (scenario_.model.dialect == Dialect::Omg && !isWithinRisk(term.expr))
        return term.name + " has a value that its risk rules out";
    }
    for (const Requirement& requirement : demands_.all()) {
      const auto ground = [&] {
        const auto [holds, cutOff] = literalOf(grounder_, requirement);
        return Unrolled<Sym>{symOf(circuit_, Truth::of(holds)), cutOff};
      };
      const auto evaluate = [&](Evaluator& evaluator) {
        return Value::boolean(isMet(demands_, requirement, evaluator));
      };
      // These two are only for requiring: they also speak of objects and links that do not exist.
      if (requirement.need == Need::FrozenClass || requirement.need == Need::FrozenLinks) continue;
      if (const std::string fault = compare(ground, evaluate); !fault.empty())
        return causeOf(demands_, requirement).name + fault;
    }
    return "";
  }

 private:
  void takeSamples() {
    Solver solver(circuit_, 0, control_);
    solver.require(objects_.wellFormed());
    for (const Requirement& requirement : demands_.all()) {
      if (!relaxation_.keeps(requirement)) continue;
      const auto [holds, cutOff] = literalOf(grounder_, requirement);
      solver.require(circuit_.both(holds, !cutOff));
    }
    while (samples_.size() < samplesPerScenario) {
      const auto assignment = randomSolution(circuit_, objects_, solver, random_);
      if (!assignment) return;
      samples_.push_back({*assignment, objects_.decode(*assignment)});
    }
  }

  std::string compareNormalForm(const Expr& term) {
    const Expr form = normalise(scenario_.model, term);
    try {
      for (const Sample& sample : samples_) {
        const Value expected = Evaluator(sample.objects, control_).evaluate(term);
        const Value actual = Evaluator(sample.objects, control_).evaluate(form);
        ++events_["normal forms compared"];
        if (identical(actual, expected)) continue;
        return fmt::format(" is {} in normal form, but evaluates to {} in\n{}", toString(actual), toString(expected),
                           soilScript(sample.objects));
      }
    } catch (const LimitReached&) {
      ++events_["expressions too large to evaluate"];
    }
    return "";
  }

  bool isWithinRisk(const Expr& term) {
    // The generator catches the invalid value of each object, in `let v = Sequence{body} in ...`.
    const bool isWrapped = term.is(LoopKind::CollectNested) && term.operands[1].as<node::Let>() != nullptr &&
                           term.operands[1].operands[0].as<node::CollectionLiteral>() != nullptr &&
                           term.operands[1].operands[0].operands.size() == 1;
    const Expr bare = isWrapped ? makeExpr(term.node, term.type, term.span,
                                           {term.operands[0], term.operands[1].operands[0].operands[0]})
                                : term;
    const Risk risk = riskOf(demands_, relaxation_, bare);
    if (risk.invalid) return true;
    ++events_["terms that cannot be invalid"];
    return std::ranges::all_of(samples_, [&](const Sample& sample) {
      const Value value = Evaluator(sample.objects, control_).evaluate(bare);
      const bool hasNull =
          value.asCollection() != nullptr && std::ranges::any_of(value.asCollection()->elements, &Value::isNull);
      return !value.isInvalid() && (risk.null || !value.isNull()) && (risk.nullElement || !hasNull);
    });
  }

  std::string compare(const std::function<Unrolled<Sym>()>& ground, const std::function<Value(Evaluator&)>& evaluate) {
    if (samples_.empty()) return "";
    try {
      circuit_.allow(circuit_.spent() + workPerExpression);
      const auto [grounded, cutOff] = ground();
      std::set<Value> seen;
      for (const auto& [assignment, objects] : samples_) {
        ++events_[assignment[cutOff] ? "values cut off" : "values compared"];
        if (assignment[cutOff]) continue;
        Evaluator evaluator(objects, control_);
        const Value expected = evaluate(evaluator);
        const Value actual = decode(grounded, assignment);
        seen.insert(expected);
        if (actual == expected) continue;
        return fmt::format(" is grounded as {}, but evaluates to {} in\n{}", toString(actual), toString(expected),
                           soilScript(objects));
      }
      ++events_[seen.size() > 1 ? "expressions that varied" : "expressions that did not vary"];
    } catch (const LimitReached&) {
      ++events_["expressions too large"];
    }
    return "";
  }

  const Scenario& scenario_;
  Events& events_;
  Random random_;
  Control control_;
  Demands demands_;
  Relaxation relaxation_;
  Circuit circuit_;
  SymbolicModel objects_;
  Grounder grounder_;
  std::vector<Sample> samples_;
};

}  // namespace

std::string compareGrounding(const Scenario& scenario, std::uint32_t seed, Events& events) {
  return GroundingComparison(scenario, seed, events).firstFault();
}

}  // namespace specimen
