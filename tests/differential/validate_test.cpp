#include "jobs/validate/validate.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "brute_force.hpp"
#include "formats/soil/write_script.hpp"
#include "jobs/check.hpp"
#include "model/objects/isomorphism.hpp"
#include "random.hpp"
#include "rounds.hpp"

namespace specimen {
namespace {

constexpr std::size_t mostOfASide = 100;

/// Transformations from the class A to the class B. Each starts as a right one, which copies or filters, and has some
/// of its rules changed or left out. Purely random rules would nearly always leave most sources without a target.
class TransformationMaker {
 public:
  explicit TransformationMaker(std::uint32_t seed) : random_(seed) {}

  /// As the parts of `Files`.
  Fragment make() && {
    Fragment model{
        "model M\nclass A attributes on : Boolean end\nclass B attributes on : Boolean end\nclass Rules end\n"};
    if (hasLinks_) {
      model.add(
          "association NextA between A[0..1] role before A[0..1] role after end\n"
          "association NextB between B[0..1] role before B[0..1] role after end\n");
    }
    if (hasTraces_)
      model.add(fmt::format("association Trace between A[{}] role a B[0..1] role b end\n", usually("1", {"0..1"})));
    model.add("constraints\n");
    if (random_.oneIn(3)) model.add(rule("A", wellFormedness("A")));
    if (random_.oneIn(5)) model.add(rule("B", wellFormedness("B")));
    model.add("context Rules inv: true\n");
    for (const std::string& body : hasTraces_ ? tracingRules() : matchingRules()) {
      if (!random_.oneIn(8)) model.add(rule("Rules", body));
    }
    Fragment files;
    return files.add(model).add(bounds()).add("").add("").add("");
  }

 private:
  std::string usually(const std::string& right, std::initializer_list<const char*> others) {
    return random_.oneIn(6) ? random_.pick(others) : right;
  }

  static Fragment rule(const std::string& context, const std::string& body) {
    return removable(fmt::format("context {} inv: {}\n", context, body));
  }

  /// Of the object `a`.
  std::string condition() {
    if (hasLinks_ && random_.oneIn(2)) return random_.pick({"a.after = null", "a.before <> null", "a.after <> a"});
    return random_.pick(
        {"a.on", "not a.on", "A.allInstances->exists(x | x <> a and x.on)", "A.allInstances->size() > 1"});
  }

  std::string wellFormedness(const std::string& cls) {
    if (hasLinks_ && random_.oneIn(2)) return random_.pick({"after <> self", "on implies after = null"});
    return cls + random_.pick({".allInstances->isUnique(on)", ".allInstances->exists(on)", ".allInstances->one(on)"});
  }

  std::vector<std::string> tracingRules() {
    const std::string filter = random_.oneIn(2) ? "true" : condition();
    const std::string value = condition();
    std::vector<std::string> rules{
        fmt::format("A.allInstances->forAll(a | ({}) {} (a.b <> null))", filter, usually("=", {"implies", "or"})),
        fmt::format("A.allInstances->forAll(a | a.b <> null implies (({}) {} a.b.on))", value,
                    usually("=", {"implies", "and", "<>"}))};
    if (hasLinks_) {
      rules.push_back(fmt::format("A.allInstances->forAll(a | a.b <> null implies {})",
                                  usually("a.b.after = a.after.b", {"a.b.before = a.after.b", "a.b.after <> a.b",
                                                                    "(a.b.after = null) = (a.after = null)"})));
    }
    return rules;
  }

  /// Without trace links, the objects of a target can often swap their names.
  std::vector<std::string> matchingRules() {
    const std::string counted = condition();
    std::vector<std::string> rules{
        fmt::format("A.allInstances->size() {} B.allInstances->size()", usually("=", {"<=", ">=", "<"})),
        fmt::format("A.allInstances->select(a | {})->size() {} B.allInstances->select(on)->size()", counted,
                    usually("=", {"<=", "<>"}))};
    if (hasLinks_) {
      rules.push_back(fmt::format("B.allInstances->forAll(b | {})",
                                  usually("b.after = null", {"b.after <> null", "b.on = (b.after = b)"})));
    }
    return rules;
  }

  std::string bounds() {
    const std::size_t most = hasLinks_ ? 2 : 3;
    std::string text = fmt::format("A_min = {}\n", random_.below(2));
    text += fmt::format("A_max = {}\n", random_.between(2, most));
    text += fmt::format("B_min = 0\nB_max = {}\nRules_min = 1\nRules_max = 1\n", random_.oneIn(6) ? most - 1 : most);
    text += "A_on_min = -1\nB_on_min = -1\n";
    if (hasLinks_) text += "NextA_min = 0\nNextA_max = 2\nNextB_min = 0\nNextB_max = 2\n";
    if (hasTraces_) text += "Trace_min = 0\nTrace_max = 3\n";
    return text;
  }

  Dice random_;
  bool hasLinks_ = random_.oneIn(3);
  bool hasTraces_ = !random_.oneIn(3);
};

ObjectModel pairOf(ObjectModel pair, const ObjectModel& target) {
  const Model& model = pair.model();
  std::map<ObjectId, ObjectId> copies;
  for (const ObjectId id : target.objects()) {
    const Identity& object = *target[id].identity;
    copies[id] = pair.create(object.cls, object.name)->id;
    for (const AttributeId attribute : model.classes[object.cls].attributes)
      pair.set(copies[id], attribute, target.field(id, attribute).value);
  }
  for (const AssociationId association : model.associations.ids()) {
    for (const Link* link : target.links(association))
      pair.insert(association, {.ends = {copies[link->ends[0]], copies[link->ends[1]]}});
  }
  pair.create(*model.findClass("Rules"), "rules");
  return pair;
}

/// Tries each way to give the objects of a source one of the objects of the target, or none.
bool isValidWithSomeTraces(const ObjectModel& pair, std::vector<ObjectId> sources,
                           const std::vector<ObjectId>& targets) {
  const std::optional<AssociationId> trace = pair.model().findAssociation("Trace");
  if (!trace || sources.empty()) return checkState(pair, {}).violations.empty();
  const ObjectId source = sources.back();
  sources.pop_back();
  for (const ObjectId target : targets) {
    ObjectModel traced = pair;
    traced.insert(*trace, {.ends = {source, target}});
    std::vector<ObjectId> others = targets;
    std::erase(others, target);
    if (isValidWithSomeTraces(traced, sources, others)) return true;
  }
  return isValidWithSomeTraces(pair, sources, targets);
}

using Shapes = std::map<CanonicalForm, ObjectModel>;
/// For each object model of one side, those of the other that go with it.
using Relation = std::map<CanonicalForm, std::set<CanonicalForm>>;

/// What validate should say, from trying each well-formed source with each well-formed target.
class ValidationCheck {
 public:
  ValidationCheck(const Scenario& scenario, Events& events)
      : scenario_(scenario),
        events_(events),
        transformation_{&scenario.model,
                        splitModel(scenario.model, std::vector<std::string>{"A"}, std::vector<std::string>{"B"}),
                        scenario.problem.bounds} {
    const Shapes sources = wellFormed("A");
    const Shapes targets = wellFormed("B");
    for (const auto& [form, target] : targets) relations_[Direction::Backward][form];
    for (const auto& [sourceForm, source] : sources) {
      std::set<CanonicalForm>& completions = relations_[Direction::Forward][sourceForm];
      for (const auto& [targetForm, target] : targets) {
        const ObjectModel pair = pairOf(source, target);
        if (!isValidWithSomeTraces(pair, source.objects(), pair.objectsOf(*scenario.model.findClass("B")))) continue;
        completions.insert(targetForm);
        relations_[Direction::Backward][targetForm].insert(sourceForm);
      }
    }
  }

  std::string fault(const ValidationPlan& plan, std::uint32_t seed) {
    const Validation result = validate(transformation_, plan, {.seed = seed});
    expect(result.undecided.empty(), "undecided: " + result.undecided);
    expect(result.cases.empty() == relations_[Direction::Forward].empty(), "there are cases just if there are sources");
    for (std::size_t index = 0; index < result.cases.size(); ++index) checkCase(result, index);
    for (const Finding& finding : result.findings) checkFinding(result, finding);
    const std::size_t questions = !plan.exhaustive || result.cases.empty() ? 0 : plan.bidirectional ? 4 : 2;
    expect(result.decisions.size() == questions, "each question about all sources is asked");
    for (const Decision& decision : result.decisions) checkDecision(result, decision);
    return fault_;
  }

 private:
  static Direction opposite(Direction direction) {
    return direction == Direction::Forward ? Direction::Backward : Direction::Forward;
  }

  static Completions faultOf(FindingKind kind) {
    return kind == FindingKind::Ambiguous ? Completions::Several : Completions::None;
  }

  static Completions countOf(const std::set<CanonicalForm>& completions) {
    return completions.empty() ? Completions::None : completions.size() == 1 ? Completions::One : Completions::Several;
  }

  static std::string nameOf(Completions count) {
    return count == Completions::None ? "none" : count == Completions::One ? "one" : "several";
  }

  /// Of the side from which the direction starts.
  CanonicalForm formOf(const ObjectModel& objects, Direction direction) const {
    return canonicalForm(
        projection(transformation_.sides, objects, direction == Direction::Forward ? Side::Source : Side::Target), 0);
  }

  /// The valid object models that have only objects of this class.
  Shapes wellFormed(const std::string& own) const {
    const Model& model = scenario_.model;
    Problem problem = scenario_.problem;
    for (const ClassId id : model.classes.ids()) {
      if (model.classes[id].name != own) problem.bounds.classes[id].count = {{0}, {0}};
    }
    for (const InvariantId id : model.invariants.ids()) {
      if (model.classes[model.invariants[id].context].name != own)
        problem.bounds.invariants[id].value = InvariantUse::Inactive;
    }
    for (const EndId id : model.ends.ids()) {
      if (model.associations[model.ends[id].association].name == "Trace") problem.waivedEnds.push_back(id);
    }
    const std::vector<ObjectModel> all = bruteForce(problem, mostOfASide).value();
    Shapes shapes;
    for (const ObjectModel& objects : all) shapes.emplace(canonicalForm(objects, 0), objects);
    return shapes;
  }

  void expect(bool holds, const std::string& what) {
    if (!holds) fault_ += "wrong: " + what + "\n";
  }

  /// What the case completes in the direction, if anything.
  static const ObjectModel* startOf(const SourceCase& each, Direction direction) {
    return direction == each.direction                     ? &each.source
           : each.pair && direction == Direction::Backward ? &*each.pair
                                                           : nullptr;
  }

  const std::set<CanonicalForm>& completionsOf(const SourceCase& each, Direction direction) {
    return relations_[direction].at(formOf(*startOf(each, direction), direction));
  }

  void checkCase(const Validation& result, std::size_t index) {
    const SourceCase& each = result.cases[index];
    for (const Direction direction : {each.direction, opposite(each.direction)}) {
      if (startOf(each, direction) == nullptr) continue;
      const Completions truth = countOf(completionsOf(each, direction));
      const std::string what =
          fmt::format("{} {}", direction == Direction::Forward ? "forward" : "backward", nameOf(truth));
      const std::string script = soilScript(*startOf(each, direction));
      ++events_["cases with " + what];
      expect((direction == Direction::Forward ? each.forward : each.backward) == truth, what + " for\n" + script);
      const auto namesIt = [&](const Finding& finding) {
        return finding.direction == direction && std::ranges::count(finding.cases, index) > 0;
      };
      expect(std::ranges::any_of(result.findings, namesIt) == (truth != Completions::One), "findings for\n" + script);
    }
    if (each.pair) {
      expect(completionsOf(each, each.direction).contains(formOf(*each.pair, opposite(each.direction))),
             "the pair\n" + soilScript(*each.pair));
    }
  }

  void checkFinding(const Validation& result, const Finding& finding) {
    for (const std::size_t index : finding.cases) {
      expect(countOf(completionsOf(result.cases[index], finding.direction)) == faultOf(finding.kind),
             "the kind of a finding");
    }
    for (const Difference& difference : finding.differences) {
      ++events_["differences"];
      const std::set<CanonicalForm>& right = completionsOf(result.cases[difference.cases.front()], finding.direction);
      const CanonicalForm one = canonicalForm(difference.one, 0);
      const CanonicalForm other = canonicalForm(difference.other, 0);
      expect(one != other && right.contains(one) && right.contains(other),
             fmt::format("the difference of\n{}and\n{}", soilScript(difference.one), soilScript(difference.other)));
    }
  }

  void checkDecision(const Validation& result, const Decision& decision) {
    const Completions fault = faultOf(decision.question);
    const bool holds = std::ranges::none_of(relations_[decision.direction],
                                            [&](const auto& entry) { return countOf(entry.second) == fault; });
    const std::string what = fmt::format("{} source has {}", holds ? "no" : "some", nameOf(fault));
    ++events_[what];
    expect(decision.holds == holds && decision.counterexample.has_value() != holds, what);
    if (!decision.counterexample) return;
    const SourceCase& example = result.cases[*decision.counterexample];
    if (example.origin == SourceCase::Origin::Counterexample) ++events_["counterexamples that were no case"];
    expect(countOf(completionsOf(example, decision.direction)) == fault,
           "the counterexample\n" + soilScript(example.source));
  }

  const Scenario& scenario_;
  Events& events_;
  Transformation transformation_;
  std::map<Direction, Relation> relations_;
  std::string fault_;
};

std::string compareValidation(const Scenario& scenario, std::uint32_t seed, Events& events) {
  ValidationPlan plan{.exhaustive = seed % 4 != 0, .bidirectional = seed % 3 == 0};
  // A term with one class gives a single case, and so leaves nearly all faults to the questions about all sources.
  Inputs inputs;
  if (seed % 2 == 1) plan.sourceTerms = inputs.terms(scenario.model, "[any]\ntrue\n");
  return ValidationCheck(scenario, events).fault(plan, seed);
}

TEST_CASE("validate agrees with brute force") {
  constexpr std::uint32_t rounds = 48;
  Events events = compareAtRandom(
      rounds, [](std::uint32_t seed, Dialect) { return TransformationMaker(seed).make(); }, compareValidation);
  if (events["rounds"] < rounds) return;
  for (const std::string event : {"cases with forward none", "cases with forward one", "cases with forward several",
                                  "cases with backward none", "cases with backward one", "cases with backward several",
                                  "differences", "no source has none", "some source has none", "no source has several",
                                  "some source has several", "counterexamples that were no case"})
    CHECK_MESSAGE(events[event] > 0, event);
  CHECK(events["past a limit"] == 0);
}

}  // namespace
}  // namespace specimen
