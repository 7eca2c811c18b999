#include <fmt/format.h>

#include <array>
#include <map>

#include "report/html/page.hpp"
#include "report/mutation/mutation_report.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

Tone toneOfFate(Fate fate) {
  return std::array{Tone::Good, Tone::Bad, Tone::Neutral, Tone::Open}.at(static_cast<std::size_t>(fate));
}

Json editOf(const MutantResult& result, Page& page) {
  const Mutant& mutant = *result.mutant;
  const auto [span, replacement] = mutant.inFile();
  return {{"place", page.place(span)},
          {"replacement", replacement},
          {"caption", fmt::format("{} {}, {}", mutant.operatorName, mutant.id, nameOf(result.fate))}};
}

Json editsBlock(Json edits) {
  return {{"type", "edits"}, {"items", std::move(edits)}};
}

/// One for each constraint that has mutants to attend to.
Blocks survivorBlocks(const MutationReport& report, Page& page) {
  std::vector<std::vector<const MutantResult*>> groups;
  for (const MutantResult& result : report.mutants) {
    if (!isNotable(result, report)) continue;
    if (groups.empty() || groups.back().back()->mutant->site().name != result.mutant->site().name)
      groups.emplace_back();
    groups.back().push_back(&result);
  }
  Blocks findings;
  for (const std::vector<const MutantResult*>& group : groups) {
    std::map<Fate, std::size_t> counts;
    for (const MutantResult* result : group) ++counts[result->fate];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [fate, count] : counts) parts.push_back(fmt::format("{} {}", count, nameOf(fate)));
    const Json edits = editsBlock(arrayOf(group, [&](const MutantResult* each) { return editOf(*each, page); }));
    findings.push_back(findingBlock({counts.contains(Fate::Survived) ? Tone::Bad : Tone::Open,
                                     fmt::to_string(fmt::join(parts, ", ")), group.front()->mutant->site().name},
                                    Blocks{edits}));
  }
  return findings;
}

Json mutantDetail(const MutationReport& report, const MutantResult& result, Page& page) {
  const Mutant& mutant = *result.mutant;
  const Json edit = editOf(result, page);
  page.mark(mutant.span, toneOfFate(result.fate), nameOf(result.fate), edit);
  Blocks blocks{editsBlock(Json::array({edit}))};
  if (result.fate == Fate::Killed) {
    blocks.push_back(textBlock(fmt::format("Killed by {}.", listed(report.namesOf(result.killers)))));
  } else if (result.fate == Fate::Equivalent) {
    blocks.push_back(textBlock(equivalenceInWords(result)));
  } else if (result.fate == Fate::Undecided) {
    blocks.push_back(textBlock(fmt::format("Undecided: {}.", result.detail)));
  } else if (!result.detail.empty()) {
    append(blocks, Blocks{textBlock("This test would kill it:"), listingBlock(result.detail)});
  }
  Json json = detail("Mutant " + mutant.id, mutant.site().name, std::move(blocks), toneOfFate(result.fate));
  json.update({{"group", mutant.site().name}, {"killers", result.killers}});
  return json;
}

Json mutantBrowser(const MutationReport& report, Page& page) {
  std::vector<Row> rows{{"mutant", "status", "constraint", "operator"}};
  for (const MutantResult& result : report.mutants) {
    const Mutant& mutant = *result.mutant;
    rows.push_back({mutant.id, std::string(nameOf(result.fate)), mutant.site().name, mutant.operatorName});
  }
  Json json = browserBlock("mutants", rows,
                           [&](std::size_t index) { return mutantDetail(report, report.mutants[index], page); });
  json["tests"] = report.tests;
  return json;
}

}  // namespace

std::string htmlReport(const MutationReport& report, const PageFrame& frame) {
  Page page(frame, verdictOf(report));
  if (report.mutants.empty()) return page.finish();
  const FateCounts& counts = report.metrics.overall;
  for (const auto& [fate, count] : {std::pair{Fate::Killed, counts.killed},
                                    {Fate::Survived, counts.survived},
                                    {Fate::Undecided, counts.undecided},
                                    {Fate::Equivalent, counts.equivalent}})
    page.addShare(nameOf(fate), count, toneOfFate(fate));
  page.addSection("Findings", survivorBlocks(report, page));
  page.addSection("Kill matrix", Blocks{mutantBrowser(report, page)});
  page.addSection("Operators", Blocks{tableBlock(operatorRows(report.metrics))});
  return page.finish();
}

}  // namespace specimen
