#include "jobs/analyze/analyze.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "brute_force.hpp"
#include "eval/evaluator.hpp"
#include "jobs/analyze/probes.hpp"
#include "rounds.hpp"

namespace specimen {
namespace {

constexpr std::size_t largestAnalysed = 1'500;

using Models = std::vector<ObjectModel>;

bool isTrueIn(const ObjectModel& objects, const Expr& expr) {
  const Control control;
  return Evaluator(objects, control).evaluate(expr).isTrue();
}

bool isTrueInSome(const Models& models, const Expr& expr) {
  return std::ranges::any_of(models, [&](const ObjectModel& objects) { return isTrueIn(objects, expr); });
}

std::vector<Term> propertiesOf(const Scenario& scenario) {
  std::vector<Term> properties = scenario.terms;
  std::erase_if(properties, [](const Term& term) { return !term.expr.type.is(TypeKind::Boolean); });
  return properties;
}

class AnalysisCheck {
 public:
  AnalysisCheck(const Scenario& scenario, Models valid, const SearchOptions& options, Events& events)
      : problem_(scenario.problem),
        model_(scenario.model),
        valid_(std::move(valid)),
        events_(events),
        properties_(propertiesOf(scenario)),
        analysis_(analyze(problem_, properties_, options)) {}

  std::string fault() {
    if (!analysis_.undecided.empty() || !analysis_.open.empty()) return "";
    ++events_["analyses"];
    expect("satisfiable", analysis_.status == Status::Satisfiable, !valid_.empty());
    if (valid_.empty()) {
      checkRepairs();
      return fault_;
    }
    checkDead();
    for (const InvariantId id : model_.invariants.ids()) {
      if (problem_.bounds.invariants[id].value == InvariantUse::Active) checkInvariant(id);
    }
    for (std::size_t i = 0; i < properties_.size(); ++i) {
      const auto holds = [&](const ObjectModel& objects) { return isTrueIn(objects, properties_[i].expr); };
      expect("implied", analysis_.implications[i].follows.value(), std::ranges::all_of(valid_, holds));
    }
    return fault_;
  }

 private:
  void expect(const std::string& what, bool said, bool truth) {
    ++events_[(truth ? "" : "not ") + what];
    if (said != truth) fault_ += what + (truth ? " is missed\n" : " is wrongly reported\n");
  }

  static bool has(const std::vector<Flaw>& flaws, FlawKind kind, const std::string& name) {
    return std::ranges::any_of(flaws, [&](const Flaw& flaw) { return flaw.kind == kind && flaw.name == name; });
  }

  void checkRepairs() {
    for (const std::vector<Cause>& repair : analysis_.repairs) {
      for (const Flaw& flaw : analysis_.flaws) {
        const auto isDropped = [&](const Cause& cause) {
          return std::ranges::count(repair, cause.name, &Cause::name) > 0;
        };
        expect("a conflict that a repair ends", std::ranges::any_of(flaw.reason->conflict.causes, isDropped), true);
      }
    }
  }

  bool isDead(ClassId cls) const {
    const Control control;
    return std::ranges::all_of(
        valid_, [&](const ObjectModel& objects) { return Evaluator(objects, control).instances(cls).empty(); });
  }

  void checkDead() {
    for (const ClassId id : model_.classes.ids()) {
      if (model_.classes[id].kind == ClassKind::Class)
        expect("dead class", has(analysis_.flaws, FlawKind::DeadClass, model_.classes[id].name), isDead(id));
    }
    const Control control;
    for (const AssociationId id : model_.associations.ids()) {
      if (model_.associations[id].linkClass) continue;
      const auto hasNone = [&](const ObjectModel& objects) { return Evaluator(objects, control).links(id).empty(); };
      expect("dead association", has(analysis_.flaws, FlawKind::DeadAssociation, model_.associations[id].name),
             std::ranges::all_of(valid_, hasNone));
    }
  }

  void checkInvariant(InvariantId id) {
    const Invariant& invariant = model_.invariants[id];
    const std::string name = model_.nameOf(id);
    const auto passes = getsPastGuards(invariant);
    const bool isVacuous =
        !invariant.existential && (isDead(invariant.context) || (passes && !isTrueInSome(valid_, *passes)));
    expect("vacuous", has(analysis_.flaws, FlawKind::Vacuous, name), isVacuous);
    if (isVacuous) return;
    Problem negated = problem_;
    negated.bounds.invariants[id].value = InvariantUse::Negate;
    expect("redundant",
           has(analysis_.flaws, FlawKind::Redundant, name) || has(analysis_.unchallenged, FlawKind::Redundant, name),
           bruteForce(negated, largestAnalysed).value().empty());
  }

  const Problem& problem_;
  const Model& model_;
  Models valid_;
  Events& events_;
  std::vector<Term> properties_;
  Analysis analysis_;
  std::string fault_;
};

TEST_CASE("analyze agrees with brute force") {
  constexpr std::uint32_t rounds = 40;
  Events events =
      compareAtRandom(rounds, Scale::Tiny, [](const Scenario& scenario, std::uint32_t round, Events& noted) {
        SearchOptions options;
        // Half the models count as large, and so are searched a few classes at a time.
        if (round % 2 == 1) options.strategies.smallProblem = 0;
        auto valid = bruteForce(scenario.problem, largestAnalysed);
        return valid ? AnalysisCheck(scenario, std::move(*valid), options, noted).fault() : "";
      });
  if (events["rounds"] < rounds) return;
  for (const std::string verdict : {"satisfiable", "dead class", "dead association", "redundant", "implied"})
    CHECK_MESSAGE(std::min(events[verdict], events["not " + verdict]) > 0, verdict);
}

}  // namespace
}  // namespace specimen
