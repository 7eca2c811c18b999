#include <array>

#include "report/json_parts.hpp"
#include "report/mutation/mutation_report.hpp"
#include "specimen/version.hpp"

namespace specimen {
namespace {

const char* nameOf(SiteKind kind) {
  constexpr std::array names{"invariant",  "precondition", "postcondition", "query", "derivation",
                             "derivation", "multiplicity", "actions",       "arc"};
  return names.at(static_cast<std::size_t>(kind));
}

Json describe(const FateCounts& counts) {
  return {{"mutants", counts.all()},
          {"killed", counts.killed},
          {"survived", counts.survived},
          {"equivalent", counts.equivalent},
          {"undecided", counts.undecided}};
}

Json leastOf(const std::optional<ScoreRange>& score) {
  return score ? Json(score->least) : Json();
}

Json endsOf(const std::optional<ScoreRange>& score) {
  return score ? Json::array({score->least, score->most}) : Json();
}

Json describeOperator(const OperatorMetrics& metrics) {
  Json json{{"name", metrics.name}};
  json.update(describe(metrics.counts));
  json.update({{"contribution", metrics.contribution},
               {"score", leastOf(metrics.counts.score())},
               {"scoreRange", endsOf(metrics.counts.score())},
               {"impact", orNull(metrics.impact)}});
  return json;
}

Json viewerPosition(const SourceFile* file, std::uint32_t offset) {
  const Position position = positionOf({file, offset, offset});
  return {{"line", position.line}, {"column", position.column}};
}

Json viewerMutant(const MutationReport& report, const MutantResult& result) {
  const Mutant& mutant = *result.mutant;
  Json json{{"id", mutant.id},
            {"mutatorName", mutant.operatorName},
            {"description", mutant.site().name},
            {"replacement", mutant.inFile().second},
            {"location",
             {{"start", viewerPosition(mutant.span.file, mutant.span.begin)},
              {"end", viewerPosition(mutant.span.file, mutant.span.end)}}},
            // The schema's Timeout counts as detected, and no test has detected an undecided mutant.
            {"status", result.fate == Fate::Killed       ? "Killed"
                       : result.fate == Fate::Equivalent ? "Ignored"
                                                         : "Survived"},
            {"killedBy", report.namesOf(result.killers)}};
  if (result.fate == Fate::Equivalent) json["statusReason"] = equivalenceInWords(result);
  if (result.fate == Fate::Undecided) json["statusReason"] = "Undecided: " + result.detail;
  return json;
}

}  // namespace

std::string jsonReport(const MutationReport& report) {
  const auto mutant = [&](const MutantResult& result) {
    const Mutant& one = *result.mutant;
    return Json{{"id", one.id},
                {"operator", one.operatorName},
                {"constraint", one.site().name},
                {"kind", nameOf(one.site().kind)},
                {"status", nameOf(result.fate)},
                {"forAnyNumber", result.fate == Fate::Equivalent ? Json(result.forAnyNumber) : Json()},
                {"location", locationOf(one.span)},
                {"previous", textOf(one.span)},
                {"new", one.replacement},
                {"killedBy", report.namesOf(result.killers)},
                {"reason", unlessEmpty(result.fate == Fate::Undecided ? result.detail : "")}};
  };
  const ScoreRange score =
      report.mutants.empty() && !report.undecided.empty() ? ScoreRange{0, 1} : report.metrics.score();
  return print({{"score", score.least},
                {"scoreRange", endsOf(score)},
                {"counts", describe(report.metrics.overall)},
                {"operators", arrayOf(report.metrics.operators, describeOperator)},
                {"tests", report.tests},
                {"scoreBefore", leastOf(report.scoreBefore)},
                {"scoreRangeBefore", endsOf(report.scoreBefore)},
                {"added", report.added},
                {"minimalTests", report.neededTests ? Json(report.namesOf(*report.neededTests)) : Json()},
                {"mutants", arrayOf(report.mutants, mutant)},
                {"undecided", unlessEmpty(report.undecided)}});
}

std::string viewerReport(const MutationReport& report) {
  // The schema demands these, and a viewer takes its colours from them.
  constexpr int goodPercent = 100;
  constexpr int poorPercent = 80;
  Json files = Json::object();
  for (const SourceFile* file : report.files)
    files[file->name] = {{"language", "ocl"}, {"source", file->text}, {"mutants", Json::array()}};
  for (const MutantResult& result : report.mutants)
    files[result.mutant->span.file->name]["mutants"].push_back(viewerMutant(report, result));
  Json tests = Json::object();
  for (const std::string& test : report.tests) tests[test]["tests"].push_back({{"id", test}, {"name", test}});
  return print({{"framework", {{"name", "Specimen"}, {"version", version()}}},
                {"schemaVersion", "1"},
                {"thresholds", {{"high", goodPercent}, {"low", poorPercent}}},
                {"files", std::move(files)},
                {"testFiles", std::move(tests)}});
}

}  // namespace specimen
