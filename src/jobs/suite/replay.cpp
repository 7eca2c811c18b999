#include "jobs/suite/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/vectors.hpp"
#include "formats/state_files.hpp"

namespace specimen {
namespace {

using Kind = Expectation::Kind;

template <class Verdicts>
auto* verdictOn(Verdicts& verdicts, const std::string& constraint) {
  const auto found = std::ranges::find(verdicts, constraint, &ConstraintVerdict::constraint);
  return found == verdicts.end() ? nullptr : &*found;
}

const char* inWords(bool holds) {
  return holds ? "holds" : "violated";
}

void noteContract(const Model& model, const ContractCheck& check, std::vector<ConstraintVerdict>& verdicts) {
  const std::string name = nameOf(model, check.operation, *check.condition);
  ConstraintVerdict* verdict = verdictOn(verdicts, name);
  if (verdict == nullptr) verdict = &verdicts.emplace_back(ConstraintVerdict{name, true, check.condition->span});
  if (check.holds || verdict->holds == false) return;
  verdict->holds = false;
  verdict->reason = "by a call on " + check.receiver.name;
}

void noteMissing(const Expectation& expectation, CaseResult& result) {
  const std::vector<std::string> names = mapped(result.verdicts, &ConstraintVerdict::constraint);
  for (const ConstraintVerdict& expected : expectation.verdicts) {
    if (expected.holds != false || verdictOn(result.verdicts, expected.constraint) != nullptr) continue;
    result.changes.push_back({Change::Kind::Constraint, expected.constraint, inWords(false), "absent", expected.span,
                              suggestName(expected.constraint, names)});
  }
}

void compareVerdicts(const Expectation& expectation, CaseResult& result) {
  const bool isInvalid =
      std::ranges::any_of(result.verdicts, [](const ConstraintVerdict& one) { return one.holds == false; });
  if (expectation.kind == Kind::Invalid && isInvalid) return;
  for (const ConstraintVerdict& verdict : result.verdicts) {
    const ConstraintVerdict* expected = verdictOn(expectation.verdicts, verdict.constraint);
    const std::optional<bool> shouldHold = expected != nullptr ? expected->holds : true;
    if (!shouldHold || verdict.holds == shouldHold) continue;
    if (!verdict.holds) {
      result.undecided = fmt::format("{}, while checking {}", verdict.reason, verdict.constraint);
      continue;
    }
    const bool isNew = expected == nullptr && expectation.kind == Kind::Recorded;
    result.changes.push_back({Change::Kind::Constraint, verdict.constraint, isNew ? "absent" : inWords(*shouldHold),
                              inWords(*verdict.holds), verdict.span, verdict.reason});
  }
  noteMissing(expectation, result);
  if (expectation.kind == Kind::Invalid && result.undecided.empty()) {
    result.changes.push_back({.kind = Change::Kind::Validity, .expected = "invalid", .actual = "valid"});
  }
}

}  // namespace

CaseResult Replayer::replay(const TestCase& test, const ContractObserver& observer) {
  CaseResult result{test.name};
  control_.throwIfStopped();
  if (test.script == nullptr) {
    result.changes.push_back({.kind = Change::Kind::Script, .expected = "runs", .actual = "missing"});
    return result;
  }
  try {
    run(test, observer, result);
    compareVerdicts(test.expectation, result);
    compareValues(test.expectation, result);
  } catch (const InputError& error) {
    const Diagnostic& first = error.diagnostics().front();
    result.changes.push_back({Change::Kind::Script, "", "runs", "fails", first.span,
                              first.message + (first.hint.empty() ? "" : "; " + first.hint)});
  } catch (const LimitReached& limit) {
    result.undecided = limit.what();
  }
  return result;
}

void Replayer::run(const TestCase& test, const ContractObserver& observer, CaseResult& result) {
  std::vector<ConstraintVerdict> contracts;
  const auto observe = [&](const ContractCheck& check) {
    if (check.condition != nullptr) noteContract(model_, check, contracts);
    if (observer) observer(check);
  };
  result.objects = readStateFiles(model_, test.files(), sources_, control_, warnings_, observe).objects;
  result.verdicts = verdictsOf(*result.objects, control_, [&](const Constraint& constraint) {
    return !test.isSource || verdictOn(test.expectation.verdicts, constraint.name) != nullptr;
  });
  std::ranges::move(contracts, std::back_inserter(result.verdicts));
}

void Replayer::compareValues(const Expectation& expectation, CaseResult& result) {
  Evaluator evaluator(*result.objects, control_);
  for (std::size_t index = 0; index < expectation.values.size(); ++index) {
    const CheckedTerm& term = checked(expectation.terms[index]);
    Change change{Change::Kind::Term, expectation.terms[index].name, expectation.values[index], "absent"};
    if (const auto* fault = std::get_if<std::string>(&term)) {
      change.detail = *fault;
      result.values.emplace_back();
    } else {
      change.actual = toString(evaluator.evaluateLasting(std::get<Expr>(term)));
      result.values.emplace_back(change.actual);
    }
    if (result.values.back() != change.expected) result.changes.push_back(std::move(change));
  }
}

const Replayer::CheckedTerm& Replayer::checked(const TermText& term) {
  const auto [place, isNew] = terms_.try_emplace(term.expression, std::string());
  if (!isNew) return place->second;
  try {
    place->second = readExpression(sources_.add("term " + term.name, term.expression), {ObjectModel(model_)});
  } catch (const InputError& error) {
    place->second = error.diagnostics().front().message;
  }
  return place->second;
}

}  // namespace specimen
