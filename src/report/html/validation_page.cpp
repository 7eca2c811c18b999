#include <fmt/core.h>

#include <algorithm>

#include "base/vectors.hpp"
#include "report/html/page.hpp"
#include "report/text.hpp"
#include "report/validation/validation_json.hpp"

namespace specimen {
namespace {

Tone toneOfCase(const ValidationReport& report, std::size_t index) {
  const auto isAtFault = [&](const Finding& finding) {
    return isFault(finding, report.plan) && std::ranges::count(finding.cases, index) > 0;
  };
  if (std::ranges::any_of(report.result.findings, isAtFault)) return Tone::Bad;
  const SourceCase& each = report.result.cases[index];
  return each.forward == Completions::One && each.run != RunVerdict::Undecided ? Tone::Good : Tone::Open;
}

Blocks caseBlocks(const ValidationReport& report, Page& page) {
  if (report.result.cases.empty()) return {};
  const auto detailOf = [&](std::size_t index) {
    const SourceCase& each = report.result.cases[index];
    const ObjectModel& objects = each.pair ? *each.pair : each.source;
    const ObjectModel* given = each.pair ? &each.source : nullptr;
    return detail(each.name, (given != nullptr ? "its smallest completion " : "") + describeContent(objects, given),
                  Blocks{page.figure(objects, {.given = given})}, toneOfCase(report, index));
  };
  Blocks blocks = blocksOf(describeIllFormed(report), page);
  blocks.push_back(browserBlock("cases", caseRows(report), detailOf));
  return blocks;
}

Blocks mappingBlocks(const ValidationReport& report, Page& page) {
  if (!report.result.mapping) return {};
  const ClassMapping& mapping = *report.result.mapping;
  Json classes = toJson(mapping, report.plan);
  classes["type"] = "mapping";
  Blocks blocks{
      textBlock(fmt::format("Which classes of targets the classes of sources lead to, {}.", extentOf(mapping))),
      classes};
  append(blocks, blocksOf(remarksOn(mapping, report.plan), page));
  return blocks;
}

}  // namespace

std::string htmlReport(const ValidationReport& report, const PageFrame& frame) {
  if (!report.transformation) return Page(frame, verdictOf(report)).finish();
  const std::string origin = report.result.cases.empty() ? "" : describeOriginOfCases(report) + ".\n";
  Page page(frame, verdictOf(report) + origin, &report.transformation->sides);
  page.addFindings(findingsOf(report));
  const auto decision = [&](const Decision& each) { return describeDecision(report, each); };
  page.addSection("All sources", blocksOf(mapped(report.result.decisions, decision), page));
  page.addSection("Test cases", caseBlocks(report, page));
  page.addSection("Class mapping", mappingBlocks(report, page));
  std::vector<Term> terms = report.plan.sourceTerms;
  terms.insert(terms.end(), report.plan.targetTerms.begin(), report.plan.targetTerms.end());
  page.addTerms(terms);
  return page.finish({}, blocksOf(describeSplit(report), page));
}

}  // namespace specimen
