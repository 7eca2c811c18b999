#include "grounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/explain/causes.hpp"
#include "engine/values/possible_values.hpp"
#include "engine/verify.hpp"
#include "formats/soil/write_script.hpp"
#include "ground/requirement_logic.hpp"
#include "normal/normal_form.hpp"
#include "samples.hpp"

namespace specimen {
namespace {

constexpr std::size_t samplesPerScenario = 16;
constexpr std::size_t workPerExpression = 60'000;

class GroundingComparison {
 public:
  GroundingComparison(const Scenario& scenario, SampledSpace& space, Events& events)
      : scenario_(scenario), space_(space), events_(events) {}

  std::string firstFault() {
    for (const Term& term : scenario_.terms) {
      const auto ground = [&] { return space_.grounder.run([&] { return space_.grounder.term(term.expr); }); };
      const auto evaluate = [&](Evaluator& evaluator) { return evaluator.evaluate(term.expr); };
      if (const std::string fault = compare(ground, evaluate); !fault.empty()) return term.name + fault;
      if (const std::string fault = compareNormalForm(term.expr); !fault.empty()) return term.name + fault;
      if (scenario_.model.dialect == Dialect::Omg && !isWithinRisk(term.expr))
        return term.name + " has a value that its risk rules out";
    }
    for (const Requirement& requirement : space_.demands.all()) {
      const auto ground = [&] {
        const auto [holds, cutOff] = literalOf(space_.grounder, requirement);
        return Unrolled<Sym>{symOf(space_.circuit, Truth::of(holds)), cutOff};
      };
      const auto evaluate = [&](Evaluator& evaluator) {
        return Value::boolean(isMet(space_.demands, requirement, evaluator));
      };
      // These two are only for requiring: they also speak of objects and links that do not exist.
      if (requirement.need == Need::FrozenClass || requirement.need == Need::FrozenLinks) continue;
      if (const std::string fault = compare(ground, evaluate); !fault.empty())
        return causeOf(space_.demands, requirement).name + fault;
    }
    return "";
  }

 private:
  std::string compareNormalForm(const Expr& term) {
    const Expr form = normalise(scenario_.model, term);
    try {
      for (const Sample& sample : space_.samples) {
        const Value expected = Evaluator(sample.objects, space_.control).evaluate(term);
        const Value actual = Evaluator(sample.objects, space_.control).evaluate(form);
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
    const Expr bare = unwrapped(term);
    const Risk risk = riskOf(space_.demands, space_.relaxation, bare);
    if (risk.invalid) return true;
    ++events_["terms that cannot be invalid"];
    return std::ranges::all_of(space_.samples, [&](const Sample& sample) {
      const Value value = Evaluator(sample.objects, space_.control).evaluate(bare);
      const bool hasNull =
          value.asCollection() != nullptr && std::ranges::any_of(value.asCollection()->elements, &Value::isNull);
      return !value.isInvalid() && (risk.null || !value.isNull()) && (risk.nullElement || !hasNull);
    });
  }

  std::string compare(const std::function<Unrolled<Sym>()>& ground, const std::function<Value(Evaluator&)>& evaluate) {
    if (space_.samples.empty()) return "";
    try {
      space_.circuit.allow(space_.circuit.spent() + workPerExpression);
      const auto [grounded, cutOff] = ground();
      std::set<Value> seen;
      for (const auto& [assignment, objects] : space_.samples) {
        ++events_[assignment[cutOff] ? "values cut off" : "values compared"];
        if (assignment[cutOff]) continue;
        Evaluator evaluator(objects, space_.control);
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
  SampledSpace& space_;
  Events& events_;
};

}  // namespace

std::string compareGrounding(const Scenario& scenario, const Problem& problem, std::uint32_t seed, Events& events) {
  Dice random(seed);
  SampledSpace space(problem, samplesPerScenario, random);
  if (space.circuit.hasVariables()) events["samples with theory values"] += space.samples.size();
  return GroundingComparison(scenario, space, events).firstFault();
}

}  // namespace specimen
