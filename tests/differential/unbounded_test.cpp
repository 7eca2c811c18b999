// Questions without bounds on values or sizes. No list of their answers exists, but one known object model is enough
// to expose a false "no".

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "brute_force.hpp"
#include "engine/explain/causes.hpp"
#include "engine/prove/any_size.hpp"
#include "engine/verify.hpp"
#include "formats/soil/write_script.hpp"
#include "grounding.hpp"
#include "jobs/classify.hpp"
#include "jobs/find.hpp"
#include "normal/conditions.hpp"
#include "samples.hpp"

namespace specimen {
namespace {

TEST_CASE("open values: terms and requirements have the evaluator's values in the solver's solutions") {
  constexpr std::uint32_t rounds = 25;
  Events events =
      compareAtRandom(rounds, Scale::Roomy, [](const Scenario& scenario, std::uint32_t seed, Events& noted) {
        return compareGrounding(scenario, Unbounded(scenario, Lift::Values).problem, seed, noted);
      });
  if (events["rounds"] < rounds) return;
  CHECK(events["samples with theory values"] > 8 * events["rounds"]);
  CHECK(events["expressions that varied"] > 12 * events["rounds"]);
  CHECK(events["values cut off"] < events["values compared"] / 4);
}

Expr hasValue(const Expr& expr, const Value& value) {
  const Term term{"", expr};
  return condition::haveValues({&term, 1}, {&value, 1});
}

/// Only a "no" is compared, so the deadline merely keeps a question that stays open from taking long.
SearchOptions briefSearch(std::uint32_t seed) {
  return {.seed = seed, .control = {.deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1)}};
}

std::string forallOf(const Problem& problem, std::span<const Term> terms, const ObjectModel& witness,
                     std::uint32_t seed, Events& events) {
  const Outcome found = (problem.given.size() > 0 ? complete : find)(problem, 1, briefSearch(seed), {}).outcome;
  ++events[found.status == Status::Unknown ? "searches left open" : "searches answered"];
  if (found.status == Status::Unsatisfiable) return "there is said to be no object model";

  // The terms themselves may have endlessly many values.
  const Control control;
  std::vector<Term> asInWitness;
  asInWitness.reserve(terms.size());
  for (const Term& term : terms)
    asInWitness.push_back({term.name, hasValue(term.expr, Evaluator(witness, control).evaluate(term.expr))});
  const Classification result = classify(problem, asInWitness, briefSearch(seed), {}, Representatives::AsFound);
  ++events[result.outcome.exhaustive ? "exhaustive classifications" : "classifications left open"];
  const auto isOfWitness = [](const EquivalenceClass& each) {
    return std::ranges::all_of(each.values, &Value::isTrue);
  };
  return result.outcome.exhaustive && std::ranges::none_of(result.classes, isOfWitness) ? "its class is denied" : "";
}

std::string compareWithoutBounds(const Scenario& scenario, std::uint32_t seed, Events& events) {
  const auto valid = bruteForce(scenario.problem, 500);
  if (!valid || valid->empty()) return "";
  const ObjectModel& witness = Dice(seed).pick(*valid);
  for (const Lift lift : {Lift::Values, Lift::ValuesAndSizes}) {
    const std::string fault = forallOf(Unbounded(scenario, lift).problem, scenario.terms, witness, seed, events);
    if (fault.empty()) continue;
    return fmt::format("without bounds on values{}, {}, but this is valid:\n{}",
                       lift == Lift::Values ? "" : " and sizes", fault, soilScript(witness));
  }
  return "";
}

TEST_CASE("lifted bounds: what brute force finds within the bounds is not denied without them") {
  constexpr std::uint32_t rounds = 40;
  Events events = compareAtRandom(rounds, Scale::Tiny, compareWithoutBounds);
  if (events["rounds"] < rounds) return;
  CHECK(events["searches answered"] > events["rounds"] / 4);
  CHECK(events["exhaustive classifications"] > events["rounds"] / 4);
}

/// Asks the prover about what is true of one object model.
class ProofCheck {
 public:
  ProofCheck(const Demands& demands, const ObjectModel& objects, Dice& random, Events& events)
      : demands_(demands), objects_(objects), evaluator_(objects, control_), random_(random), events_(events) {
    std::ranges::copy_if(demands.all(), std::back_inserter(met_),
                         [&](const Requirement& each) { return isMet(demands, each, evaluator_); });
  }

  /// A false step shows only if no other object model escapes it, so `features` tie the prover to this one.
  std::string firstFault(std::span<const Term> terms, std::span<const Term> features) {
    for (const Term& term : terms) {
      std::vector<Term> goals = factsOf(term);
      if (goals.empty()) continue;
      const std::size_t own = goals.size();
      const std::size_t odds = random_.between(1, 3);
      for (const Term& feature : features) {
        if (random_.oneIn(odds)) std::ranges::move(factsOf(feature), std::back_inserter(goals));
      }
      ++events_["true questions"];
      if (isRefuted(goals)) return report(goals);
      // That the prover can refute such questions at all.
      if (!random_.oneIn(4)) continue;
      goals.resize(own);
      goals.push_back({"", condition::negation(goals.back().expr)});
      ++events_[isRefuted(goals) ? "false questions refuted" : "false questions left open"];
    }
    return "";
  }

 private:
  /// Of a term over all objects of a class: that some object has each of its values, and that none has another.
  /// The prover sees further into those than into the equality of two bags.
  std::vector<Term> factsOf(const Term& term) {
    const Expr bare = unwrapped(term.expr);
    const Value whole = evaluator_.evaluate(bare);
    std::vector<Term> facts;
    if (!bare.is(LoopKind::CollectNested) || whole.asCollection() == nullptr) {
      facts.push_back({term.name + " is " + toString(whole), hasValue(bare, whole)});
    } else {
      const auto forSome = [&](Expr body) {
        return condition::exists(bare.operands[0], bare.as<node::Loop>()->variables, std::move(body));
      };
      const std::vector<Value>& elements = whole.asCollection()->elements;
      Expr isOther = condition::constant(true);
      for (const Value& value : std::set(elements.begin(), elements.end())) {
        const Expr isIt = hasValue(bare.operands[1], value);
        facts.push_back({term.name + " has " + toString(value), forSome(isIt)});
        isOther = condition::both(std::move(isOther), condition::negation(isIt));
      }
      facts.push_back({term.name + " has only " + toString(whole), condition::negation(forSome(std::move(isOther)))});
    }
    std::erase_if(facts, [&](const Term& fact) { return !evaluator_.evaluate(fact.expr).isTrue(); });
    return facts;
  }

  bool isRefuted(const std::vector<Term>& goals) const {
    ProofQuestion question{met_};
    for (const Term& goal : goals) question.goals.push_back(&goal.expr);
    return proveForAnySize(demands_, question, control_).isRefuted;
  }

  /// With only the goals and requirements that the refutation needs.
  std::string report(std::vector<Term>& goals) {
    const auto thin = [&](auto& list) {
      for (std::size_t i = list.size(); i-- > 0;) {
        const auto member = list[i];
        list.erase(list.begin() + static_cast<std::ptrdiff_t>(i));
        if (!isRefuted(goals)) list.insert(list.begin() + static_cast<std::ptrdiff_t>(i), member);
      }
    };
    thin(goals);
    thin(met_);
    std::string text = "the prover refutes";
    for (const Term& goal : goals) text += " [" + goal.name + "]";
    for (const Requirement& requirement : met_) text += " [" + causeOf(demands_, requirement).name + "]";
    return text + ", which hold in\n" + soilScript(objects_);
  }

  const Demands& demands_;
  const ObjectModel& objects_;
  Control control_;
  Evaluator evaluator_;
  Dice& random_;
  Events& events_;
  Requirements met_;
};

/// The numbers of objects, their attributes and the numbers of their partners.
std::vector<Term> featuresOf(const Model& model, Inputs& inputs) {
  std::vector<Term> features;
  const auto add = [&](const std::string& text) {
    try {
      features.push_back({text, inputs.terms(model, text).front().expr});
    } catch (const InputError&) {
      return;  // A term cannot hold objects, and not every end can be reached by its role alone.
    }
  };
  const auto addForEach = [&](ClassId cls, const std::string& feature) {
    add(fmt::format("{}.allInstances()->collectNested(x | x.{})", model.classes[cls].name, feature));
  };
  for (const Class& cls : model.classes) add(cls.name + ".allInstances()->size()");
  for (const Attribute& attribute : model.attributes) addForEach(attribute.owner, attribute.name);
  for (const Association& association : model.associations) {
    for (const EndId end : association.ends) {
      const EndId opposite = end == association.ends.front() ? association.ends.back() : association.ends.front();
      addForEach(model.ends[opposite].cls, model.ends[end].role + "->size()");
    }
  }
  return features;
}

std::string compareProofs(const Scenario& scenario, std::uint32_t seed, Events& events) {
  Dice random(seed);
  const Unbounded unbounded(scenario, seed % 2 == 0 ? Lift::Values : Lift::ValuesAndSizes);
  // The samples come from the space with the sizes, since a guess starts with one object of each class.
  const Unbounded sized(scenario, Lift::Values);
  const SampledSpace space(seed % 3 == 0 ? scenario.problem : sized.problem, 2, random);
  const Demands demands(seed % 3 == 0 ? scenario.problem : unbounded.problem);
  Inputs inputs;
  const std::vector<Term> features = featuresOf(scenario.model, inputs);
  const auto terms = std::span(scenario.terms).first(std::min<std::size_t>(scenario.terms.size(), 3));
  for (const Sample& sample : space.samples) {
    if (std::string fault = ProofCheck(demands, sample.objects, random, events).firstFault(terms, features);
        !fault.empty())
      return fault;
  }
  return "";
}

TEST_CASE("proofs: corners that random problems reach seldom") {
  const std::string two = "model M class A attributes n : Integer end class B end ";
  const std::string derived = two + "association D between A[*] role sources ";
  const std::vector<std::pair<Dialect, Files>> satisfiable{
      {Dialect::Use, {two + "class C < A end", "", "A.allInstances->exists(a | Bag{a}->any(true).oclIsTypeOf(C))"}},
      {Dialect::Use, {two, "A_n = Set{1}", "A.allInstances->exists(n = 7)", "!new A('a')\n!a.n := 7"}},
      {Dialect::Use, {two, "", "A.allInstances->exists(n = null)", "!new A('a')\n!a.n := null"}},
      {Dialect::Use,
       {derived + "A[0..1] role target derived = A.allInstances->any(true) end", "A_max = 2",
        "A.allInstances->exists(sources->size() = 2)"}},
      {Dialect::Omg,
       {derived + "B[0..1] role target derived = OrderedSet{B.allInstances()->any(true)}->first() end", "B_min = 0",
        "A.allInstances()->exists(target->size() = 0)"}},
      {Dialect::Use, {two, "A_max = -1\nB_max = 3", "B.allInstances->size() * B.allInstances->size() = 4"}},
  };
  for (const auto& [dialect, files] : satisfiable) {
    const Scenario scenario(files, dialect);
    const Demands demands(scenario.problem);
    CHECK_FALSE_MESSAGE(proveForAnySize(demands, {demands.all(), {&scenario.terms.front().expr}}, {}).isRefuted,
                        listingOf(files));
  }
}

void checkProofs(std::uint32_t rounds, Scale scale) {
  Events events = compareAtRandom(rounds, scale, compareProofs);
  if (events["rounds"] < rounds) return;
  CHECK(events["true questions"] > 2 * events["rounds"]);
  CHECK(events["false questions refuted"] > events["false questions left open"] / 4);
}

TEST_CASE("proofs: nothing that holds in an object model of a tiny problem is refuted") {
  checkProofs(30, Scale::Tiny);
}

TEST_CASE("proofs: nothing that holds in an object model of a roomy problem is refuted") {
  checkProofs(8, Scale::Roomy);
}

}  // namespace
}  // namespace specimen
