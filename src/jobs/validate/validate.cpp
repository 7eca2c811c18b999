#include "jobs/validate/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/cut_short.hpp"
#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "jobs/classify.hpp"
#include "jobs/validate/class_mapping.hpp"
#include "jobs/validate/derived_terms.hpp"
#include "jobs/validate/examiner.hpp"
#include "jobs/validate/exhaustive/exhaustive.hpp"
#include "jobs/validate/implementation/tester.hpp"
#include "jobs/validate/rule_checks.hpp"
#include "model/objects/isomorphism.hpp"

namespace specimen {
namespace {

void requireSide(const Transformation& transformation, std::span<const Term> terms, Side side, std::string_view name) {
  for (const Term& term : terms) {
    const Side read = sideReadBy(*transformation.model, transformation.sides, term.expr);
    if (read != side && read != Side::Each)
      throw InputError(term.expr.span, fmt::format("the {0} term '{1}' reads more than the {0}", name, term.name));
  }
}

std::size_t positionOfTerm(std::span<const Term> terms, std::string name, std::string_view option) {
  name.erase(0, name.find_first_not_of(' ')).erase(name.find_last_not_of(' ') + 1);
  const auto found = std::ranges::find(terms, name, &Term::name);
  if (found != terms.end()) return found - terms.begin();
  const std::vector<std::string> known = mapped(terms, &Term::name);
  throw InputError({}, fmt::format("--correspond names '{}', which is not among the {}", name, option),
                   suggestName(name, known));
}

class Validator {
 public:
  Validator(const Transformation& transformation, const ValidationPlan& plan, const SearchOptions& options,
            Validation& result)
      : transformation_(transformation),
        plan_(plan),
        options_(options),
        result_(result),
        forward_(transformation, Direction::Forward, options, result.findings),
        backward_(reversed(transformation), Direction::Backward, options, result.findings) {
    requireSide(transformation, plan.sourceTerms, Side::Source, "source");
    requireSide(transformation, plan.targetTerms, Side::Target, "target");
    for (const std::string& pair : plan.correspondences) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos)
        throw InputError({}, fmt::format("--correspond takes SOURCE_TERM=TARGET_TERM, not '{}'", pair));
      correspondences_.emplace_back(positionOfTerm(plan.sourceTerms, pair.substr(0, equals), "--terms"),
                                    positionOfTerm(plan.targetTerms, pair.substr(equals + 1), "--target-terms"));
      const Type& ofSource = plan.sourceTerms[correspondences_.back().first].expr.type;
      const Type& ofTarget = plan.targetTerms[correspondences_.back().second].expr.type;
      const Model& model = *transformation.model;
      if (!conforms(model, ofSource, ofTarget) && !conforms(model, ofTarget, ofSource))
        throw InputError({}, fmt::format("--correspond {} pairs the types {} and {}", pair, toString(model, ofSource),
                                         toString(model, ofTarget)));
    }
  }

  void run() {
    plan_.tests ? takeTests() : generateCases();
    if (result_.cases.empty()) return;
    // The first case with a fault is its example, so the small ones go first.
    std::vector<std::size_t> order(result_.cases.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t each) { return result_.cases[each].source.size(); });
    for (const std::size_t each : order) examine(each);
    for (const std::size_t each : order) testImplementation(each);
    for (const std::size_t each : order) examineWayBack(each);
    if (!plan_.targetTerms.empty()) relateClasses();
    if (!plan_.exhaustive) return;
    decide(forward_, Direction::Forward);
    const bool isProved = std::ranges::all_of(result_.decisions, &Decision::holds);
    if (plan_.bidirectional) decide(backward_, Direction::Backward);
    for (std::size_t each = 0; each < result_.cases.size(); ++each) settleOnlyOne(each, isProved);
  }

 private:
  void leaveOpen(std::string reason) {
    if (result_.undecided.empty()) result_.undecided = std::move(reason);
  }

  std::size_t addCase(SourceCase::Origin origin, ObjectModel source, Direction direction = Direction::Forward) {
    result_.cases.push_back({origin, fmt::format("case{}", result_.cases.size() + 1), direction, std::move(source)});
    return result_.cases.size() - 1;
  }

  void takeTests() {
    std::set<CanonicalForm> forms;
    for (const ValidationPlan::Test& test : *plan_.tests) {
      ObjectModel source = projection(transformation_.sides, test.objects, Side::Source);
      CanonicalForm form = canonicalForm(source, 0);
      if (forms.contains(form)) continue;
      if (std::optional<Cause> fault = faultOfSource(transformation_, source, options_.control)) {
        result_.illFormed.push_back({test.name, std::move(*fault)});
        continue;
      }
      forms.insert(std::move(form));
      addCase(SourceCase::Origin::File, std::move(source));
      result_.cases.back().name = test.name;
    }
    if (result_.cases.empty()) {
      const auto& [name, broken] = result_.illFormed.front();
      throw InputError(broken.span, fmt::format("no test is a well-formed source: {} breaks {}", name, broken.name));
    }
    result_.sources.status = Status::Satisfiable;
  }

  void generateCases() {
    result_.termsAreDerived = plan_.sourceTerms.empty();
    result_.terms =
        result_.termsAreDerived ? deriveTerms(*transformation_.model, transformation_.sides) : plan_.sourceTerms;
    const Problem problem = sourceProblem(transformation_, result_.terms);
    Classification classes = result_.termsAreDerived ? coverPairs(problem, result_.terms, options_)
                                                     : classify(problem, result_.terms, options_);
    result_.sources = classes.outcome;
    // The problem's own limits only keep the other side out.
    if (transformation_.isUnbounded()) result_.sources.forAnyNumber = classes.outcome.exhaustive;
    leaveOpen(classes.outcome.undecided);
    for (EquivalenceClass& each : classes.classes)
      result_
          .cases[addCase(SourceCase::Origin::Terms,
                         projection(transformation_.sides, each.representative, Side::Source))]
          .values = std::move(each.values);
  }

  /// One case that reaches a limit does not hide the faults of the others.
  Examiner::Result examineWith(Examiner& examiner, std::size_t index, const ObjectModel& source,
                               const ObjectModel* known, Thoroughness thoroughness) {
    const std::string& name = result_.cases[index].name;
    options_.control.progress(fmt::format("completing {}", name));
    Examiner::Result result;
    std::string reason = reasonIfCutShort([&] { result = examiner.examine(index, source, known, thoroughness); });
    options_.control.throwIfStopped();
    if (reason.empty()) reason = "it could not be shown that the completion is the only one";
    if (result.count == Completions::OneFound && thoroughness == Thoroughness::Search) {
      result.count = Completions::Undecided;
      reason =
          "no second completion was found, but there may be a larger one, or one with other values; a bounds file "
          "settles it";
    }
    if (result.count == Completions::Undecided && (&examiner == &forward_ || plan_.bidirectional))
      leaveOpen(fmt::format("{}: {}", name, reason));
    return result;
  }

  void examine(std::size_t index, Thoroughness thoroughness = Thoroughness::Counting) {
    SourceCase& each = result_.cases[index];
    const bool isForward = each.direction == Direction::Forward;
    Examiner::Result examined =
        examineWith(isForward ? forward_ : backward_, index, each.source, nullptr, thoroughness);
    (isForward ? each.forward : each.backward) = examined.count;
    if (!each.pair) each.pair = std::move(examined.pair);
  }

  void examineWayBack(std::size_t index, Thoroughness thoroughness = Thoroughness::Counting) {
    SourceCase& each = result_.cases[index];
    if (each.pair && each.direction == Direction::Forward)
      each.backward = examineWith(backward_, index, projection(transformation_.sides, *each.pair, Side::Target),
                                  &each.source, thoroughness)
                          .count;
  }

  /// With --exhaustive, "only one" is a claim. `isProved` says that it holds of all the sources in the bounds.
  void settleOnlyOne(std::size_t index, bool isProved) {
    SourceCase& each = result_.cases[index];
    if (each.forward == Completions::OneFound && isProved && !plan_.tests) each.forward = Completions::One;
    if (each.forward == Completions::OneFound) examine(index, Thoroughness::Search);
    if (each.backward == Completions::OneFound && plan_.bidirectional) examineWayBack(index, Thoroughness::Search);
  }

  void testImplementation(std::size_t index) {
    const SourceCase& each = result_.cases[index];
    if (!plan_.implementation || each.direction != Direction::Forward || each.forward == Completions::None) return;
    const auto addShrunk = [&](ObjectModel source) {
      const std::size_t added = addCase(SourceCase::Origin::Shrunk, std::move(source));
      examine(added);
      examineWayBack(added);
      return added;
    };
    const std::string reason = reasonIfCutShort(
        [&] { ImplementationTester(transformation_, plan_.implementation, options_, result_, addShrunk).test(index); });
    options_.control.throwIfStopped();
    if (result_.cases[index].run == RunVerdict::Undecided) {
      leaveOpen(fmt::format("{}: {}", result_.cases[index].name,
                            reason.empty() ? "it could not be decided whether the output is right" : reason));
    }
  }

  Room roomOfCases() const {
    Room room(*transformation_.model);
    for (const SourceCase& each : result_.cases) room.growFor(each.pair.value_or(each.source));
    return room;
  }

  void relateClasses() {
    options_.control.progress("mapping the classes");
    Room room = roomOfCases();
    ClassMapping& mapping = result_.mapping.emplace();
    leaveOpen(mapClasses(transformation_, room, plan_.sourceTerms, plan_.targetTerms, options_, mapping));
    options_.control.throwIfStopped();
    for (const auto& [source, target] : correspondences_) checkCorrespondence(room, source, target);
  }

  void checkCorrespondence(const Room& room, std::size_t source, std::size_t target) {
    const auto differs = [&](const ClassMapping::Row& row) {
      return std::ranges::any_of(row.targets, [&](const auto& values) { return values[target] != row.source[source]; });
    };
    if (std::ranges::none_of(result_.mapping->rows, differs)) return;
    const std::vector<Term> terms{plan_.sourceTerms[source], plan_.targetTerms[target]};
    std::optional<EquivalenceClass> example =
        pairWhereTermsDiffer(transformation_, room, plan_.sourceTerms, plan_.targetTerms, terms, options_);
    if (!example) throw InternalError("the class mapping has a class that no search finds");
    const std::size_t index = addCase(SourceCase::Origin::Counterexample,
                                      projection(transformation_.sides, example->representative, Side::Source));
    result_.findings.push_back({.kind = FindingKind::TermsDiffer,
                                .cases = {index},
                                .terms = {terms[0].name, terms[1].name},
                                .values = example->values});
    examine(index);
    result_.cases[index].pair = std::move(example->representative);
    examineWayBack(index);
  }

  /// The cases were completed in spaces of their own, which may be wider than that of all pairs.
  std::optional<ObjectModel> caseWithFault(FindingKind question) const {
    const Completions fault = question == FindingKind::Ambiguous ? Completions::Several : Completions::None;
    for (const SourceCase& each : result_.cases) {
      if (each.origin == SourceCase::Origin::Terms && each.forward == fault) return each.source;
    }
    return std::nullopt;
  }

  /// Only if every source has been completed is it known which attributes some have to leave undefined.
  void findAmbiguous(const Examiner& examiner, const Room& room, bool knowsUndefined,
                     std::optional<ObjectModel>& source) const {
    askOfAllSources(examiner.transformation(), options_, source, [&](const Transformation& finite, Purpose purpose) {
      findAmbiguousSource(finite, purpose, room, options_, source);
      if (source || knowsUndefined || purpose != Purpose::Decide) return;
      std::optional<ObjectModel> withGaps;
      findAmbiguousSource(finite, purpose, room.withUndefined(), options_, withGaps);
      if (withGaps && examiner.count(*withGaps) != Completions::Several)
        throw LimitReached("some source may need undefined values in its completions; a bounds file settles it");
      source = std::move(withGaps);
    });
  }

  /// The search for one source's completions has bounds and budgets of its own.
  void requireConfirmed(Decision& decision) const {
    const SourceCase& example = result_.cases[*decision.counterexample];
    const Completions count = decision.direction == Direction::Forward ? example.forward : example.backward;
    if (count == (decision.question == FindingKind::Ambiguous ? Completions::Several : Completions::None)) return;
    decision.undecided = fmt::format("a search of {} alone does not confirm it as a counterexample", example.name);
    decision.counterexample.reset();
  }

  void decide(const Examiner& examiner, Direction direction) {
    const std::size_t first = result_.decisions.size();
    for (const FindingKind question : {FindingKind::NoCompletion, FindingKind::Ambiguous})
      result_.decisions.push_back({question, direction, false, std::nullopt, "the work ended before this question"});
    Room room = roomOfCases();
    for (Decision& decision : std::span(result_.decisions).subspan(first)) {
      std::optional<ObjectModel> source;
      decision.undecided = reasonIfCutShort([&] {
        if (decision.question == FindingKind::Ambiguous)
          return findAmbiguous(examiner, room, transformation_.bounds || result_.decisions[first].holds, source);
        askOfAllSources(examiner.transformation(), options_, source,
                        [&](const Transformation& finite, Purpose purpose) {
                          findSourceWithoutCompletion(finite, purpose, room, options_, source);
                        });
      });
      if (!source && direction == Direction::Forward) source = caseWithFault(decision.question);
      decision.holds = !source && decision.undecided.empty();
      if (source) {
        decision.undecided.clear();
        decision.counterexample = addCase(SourceCase::Origin::Counterexample, std::move(*source), direction);
        examine(*decision.counterexample, Thoroughness::Search);
        testImplementation(*decision.counterexample);
        examineWayBack(*decision.counterexample);
        requireConfirmed(decision);
      }
      options_.control.throwIfStopped();
      leaveOpen(decision.undecided);
    }
  }

  const Transformation& transformation_;
  const ValidationPlan& plan_;
  const SearchOptions& options_;
  Validation& result_;
  Examiner forward_;
  Examiner backward_;
  std::vector<std::pair<std::size_t, std::size_t>> correspondences_;
};

}  // namespace

Validation validate(const Transformation& transformation, const ValidationPlan& plan, const SearchOptions& options) {
  Validation result;
  const std::string cutShort = reasonIfCutShort([&] { Validator(transformation, plan, options, result).run(); });
  // An open question does not matter once the answer is no.
  if (std::ranges::any_of(result.findings, [&](const Finding& each) { return isFault(each, plan); }))
    result.undecided.clear();
  if (!cutShort.empty()) result.undecided = cutShort;
  return result;
}

bool isOfImplementation(const Finding& finding) {
  return finding.kind == FindingKind::WrongOutput || finding.kind == FindingKind::CommandFailed;
}

bool isFault(const Finding& finding, const ValidationPlan& plan) {
  return finding.direction == Direction::Forward || plan.bidirectional;
}

}  // namespace specimen
