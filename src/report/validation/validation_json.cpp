#include "report/validation/validation_json.hpp"

#include <algorithm>

#include "formats/soil/write_script.hpp"
#include "report/wording/prose.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

Json splitJson(const ValidationReport& report) {
  if (!report.transformation) return {};
  const auto side = [&](Side each) {
    return Json{{"classes", report.classesOn(each)},
                {"associations", report.associationsOn(each)},
                {"invariants", report.invariantsOn(each)}};
  };
  return {
      {"source", side(Side::Source)}, {"target", side(Side::Target)}, {"transformation", side(Side::Transformation)}};
}

/// `isProved` and `forAnyNumber` tell the two kinds of "one" apart.
Json countJson(Completions count) {
  return nameOf(count == Completions::OneFound ? Completions::One : count);
}

Json extentJson(const ValidationReport& report, const SourceCase& each, Direction direction) {
  const Completions count = direction == Direction::Forward ? each.forward : each.backward;
  if (count == Completions::Undecided || count == Completions::Several) return {};
  const std::size_t index = &each - report.result.cases.data();
  const bool holdsOfAnySize = std::ranges::any_of(report.result.findings, [&](const Finding& finding) {
    return finding.forAnyNumber && finding.direction == direction && std::ranges::count(finding.cases, index) > 0;
  });
  const bool isProved = count != Completions::OneFound;
  return {{"isProved", isProved},
          {"forAnyNumber", isProved && (holdsOfAnySize || !report.transformation->bounds)},
          {"spare", isProved ? Json() : Json(spareObjects)}};
}

Json describe(const ValidationReport& report, const SourceCase& each) {
  Json json{{"name", each.name},
            {"values", toStrings(each.values)},
            {"objects", each.source.size()},
            {"forward", each.direction == Direction::Forward ? countJson(each.forward) : Json()},
            {"forwardExtent", extentJson(report, each, Direction::Forward)},
            {"backward", each.pair || each.direction == Direction::Backward ? countJson(each.backward) : Json()},
            {"backwardExtent", extentJson(report, each, Direction::Backward)}};
  json["output"] = each.run == RunVerdict::NotRun ? Json() : Json(nameOf(each.run));
  if (!report.files.empty()) {
    json["files"] = report.files[&each - report.result.cases.data()];
  } else {
    json["source"] = soilScript(each.source);
    json["pair"] = each.pair ? Json(soilScript(*each.pair, &each.source)) : Json();
  }
  return json;
}

Json fieldsOfMisbehaviour(const ValidationReport& report, const Finding& finding) {
  const auto& [execution, shrunkFrom, pair, violations, nearest] = finding.misbehaviour;
  const ObjectModel& source = report.result.cases[finding.cases.front()].source;
  const std::optional<ObjectModel> right = report.rightTargetOf(finding);
  Json json{{"shrunkFrom", shrunkFrom ? Json(report.result.cases[*shrunkFrom].name) : Json()},
            {"objects", source.size()},
            {"source", exchangeText(source)},
            {"output", unlessEmpty(execution.output)},
            {"right", right ? Json(exchangeText(*right)) : Json()},
            {"details", unlessEmpty(execution.details)}};
  if (!pair) {
    json["failure"] = nameOf(execution.failure);
    json["problem"] = execution.problem;
    return json;
  }
  json["violations"] = arrayOf(violations, [](const Violation& each) { return toJson(each); });
  json["changes"] =
      nearest ? Json(changesBetween(projection(report.transformation->sides, *pair, Side::Target), *nearest)) : Json();
  return json;
}

Json describe(const ValidationReport& report, const Finding& finding) {
  const bool hasConflict = finding.kind == FindingKind::NoCompletion && !finding.conflict.causes.empty();
  Json json{{"kind", nameOf(finding.kind)},
            {"direction", nameOf(finding.direction)},
            {"fault", isFault(finding, report.plan)},
            {"cases", report.namesOf(finding.cases)},
            {"example", report.result.cases[finding.cases.front()].name},
            {"conflicts", toJson(hasConflict ? std::vector{finding.conflict} : std::vector<Conflict>())}};
  if (finding.kind == FindingKind::NoCompletion) {
    json["conflictsAreMinimal"] = hasConflict && finding.conflict.isMinimal;
    json["forAnyNumber"] = finding.forAnyNumber;
    json["inWiderBounds"] = nameOf(finding.inWiderBounds);
    json["tightBounds"] = arrayOf(finding.tightBounds, [](const TightBound& each) {
      return Json{
          {"name", each.bound.name}, {"location", locationOf(each.bound.span)}, {"needed", unlessEmpty(each.needed)}};
    });
  } else if (finding.kind == FindingKind::Ambiguous) {
    json["differences"] = arrayOf(finding.differences, [&](const Difference& each) {
      return Json{{"kind", nameOf(each.kind)},
                  {"name", each.subject},
                  {"cases", report.namesOf(each.cases)},
                  {"example", report.result.cases[each.cases.front()].name},
                  {"changes", changesBetween(each.one, each.other)},
                  {"one", soilScript(each.one)},
                  {"other", soilScript(each.other)}};
    });
  } else if (isOfImplementation(finding)) {
    json.update(fieldsOfMisbehaviour(report, finding));
  } else {
    json["terms"] = finding.terms;
    json["values"] = toStrings(finding.values);
  }
  return json;
}

Json describe(const ValidationReport& report, const Decision& decision) {
  return {
      {"kind", nameOf(decision.question)},
      {"direction", nameOf(decision.direction)},
      {"status", decision.holds            ? "holds"
                 : decision.counterexample ? "fails"
                                           : "undecided"},
      {"forAnyNumber", decision.holds && report.transformation->isUnbounded()},
      {"counterexample", decision.counterexample ? Json(report.result.cases[*decision.counterexample].name) : Json()},
      {"undecided", unlessEmpty(decision.undecided)}};
}

}  // namespace

Json toJson(const ClassMapping& mapping, const ValidationPlan& plan) {
  const auto row = [](const ClassMapping::Row& each) {
    return Json{{"source", toStrings(each.source)}, {"targets", arrayOf(each.targets, toStrings)}};
  };
  const auto dependency = [&](const ClassMapping::Dependency& each) {
    return Json{{"target", plan.targetTerms[each.targetTerm].name},
                {"source", plan.sourceTerms[each.sourceTerm].name},
                {"equal", each.isEqual}};
  };
  return {{"sourceTerms", namesOf(plan.sourceTerms)},
          {"targetTerms", namesOf(plan.targetTerms)},
          {"classes", arrayOf(mapping.rows, row)},
          {"exhaustive", mapping.isComplete},
          {"forAnyNumber", mapping.forAnyNumber},
          {"unreached", arrayOf(mapping.unreached, toStrings)},
          {"follows", arrayOf(mapping.dependencies, dependency)}};
}

std::string jsonReport(const ValidationReport& report) {
  const Validation& result = report.result;
  const auto each = [&](const auto& item) { return describe(report, item); };
  const auto illFormed = [](const IllFormedTest& test) {
    return Json{{"name", test.name}, {"breaks", toJson(test.broken)}};
  };
  return print({{"findings", arrayOf(result.findings, each)},
                {"undecided", unlessEmpty(result.undecided)},
                {"split", splitJson(report)},
                {"terms", namesOf(result.terms)},
                {"cases", arrayOf(result.cases, each)},
                {"casesAreExhaustive", result.sources.exhaustive},
                {"forAnyNumber", result.sources.forAnyNumber},
                {"conflicts", toJson(result.sources.conflicts)},
                {"illFormed", arrayOf(result.illFormed, illFormed)},
                {"mapping", result.mapping ? toJson(*result.mapping, report.plan) : Json()},
                {"allSources", arrayOf(result.decisions, each)}});
}

}  // namespace specimen
