#include <fmt/core.h>

#include <set>

#include "report/analysis.hpp"
#include "report/html/page.hpp"
#include "report/text.hpp"

namespace specimen {
namespace {

/// Marks the owners of the rules, which also keeps them in the diagram of a large model.
template <class Rule>
void markOwners(const std::vector<Rule>& rules, const Model& model, ClassView& view) {
  std::set<std::string> names;
  for (const Rule& rule : rules) names.insert(rule.name);
  for (const InvariantId id : model.invariants.ids()) {
    if (names.contains(model.nameOf(id))) view.faultyClasses.push_back(model.invariants[id].context);
  }
  for (const EndId id : model.ends.ids()) {
    if (names.contains(model.nameOf(id))) view.faultyAssociations.push_back(model.ends[id].association);
  }
}

ClassView viewOfConflicts(const Outcome& outcome, const Model& model) {
  ClassView view;
  for (const Conflict& conflict : outcome.conflicts) markOwners(conflict.causes, model, view);
  return view;
}

}  // namespace

std::string htmlReport(const CheckReport& report, const PageFrame& frame) {
  Page page(frame, verdictOf(report));
  page.addFindings(findingsOf(report));
  if (report.state)
    page.addSection("State", Blocks{page.figure(*report.state, {.violations = report.result.violations})});
  ClassView view;
  markOwners(report.result.violations, frame.model, view);
  return page.finish(std::move(view));
}

std::string htmlReport(const FindReport& report, const PageFrame& frame) {
  Page page(frame, verdictOf(report));
  page.addFindings(findingsOf(report.result.outcome.conflicts));
  const std::vector<ObjectModel>& models = report.result.models;
  const std::string noun = report.given != nullptr ? "Completion" : "Object model";
  std::vector<Row> rows{{report.given != nullptr ? "completion" : "model", "content"}};
  for (const ObjectModel& found : models)
    rows.push_back({std::to_string(rows.size()), describeContent(found, report.given)});
  const auto detailOf = [&](std::size_t index) {
    return detail(fmt::format("{} {}", noun, index + 1), rows[index + 1].back(),
                  Blocks{page.figure(models[index], {.given = report.given})});
  };
  if (!models.empty()) {
    page.addSection(noun + (models.size() > 1 ? "s" : ""),
                    Blocks{browserBlock(report.given != nullptr ? "completions" : "object models", rows, detailOf)});
  } else if (report.given != nullptr) {
    page.addSection("Given state", Blocks{page.figure(*report.given)});
  }
  return page.finish(viewOfConflicts(report.result.outcome, frame.model));
}

std::string htmlReport(const ClassifyReport& report, const PageFrame& frame) {
  Page page(frame, verdictOf(report));
  page.addFindings(findingsOf(report.result.outcome.conflicts));
  const auto detailOf = [&](std::size_t index) {
    const ObjectModel& objects = report.result.classes[index].representative;
    return detail(fmt::format("Class {}", index + 1), describeContent(objects, nullptr), Blocks{page.figure(objects)});
  };
  if (!report.result.classes.empty())
    page.addSection("Classes", Blocks{browserBlock("classes", classRows(report), detailOf)});
  page.addSection("Impossible", blocksOf(impossibleCombinations(report), page));
  page.addTerms(report.terms);
  return page.finish(viewOfConflicts(report.result.outcome, frame.model));
}

std::string htmlReport(const Analysis& analysis, const PageFrame& frame) {
  Page page(frame, verdictOf(analysis));
  page.addFindings(findingsOf(analysis));
  ClassView view;
  for (const Flaw& flaw : analysis.flaws) {
    if (flaw.kind == FlawKind::Contradiction) markOwners(flaw.reason->conflict.causes, frame.model, view);
    if (flaw.kind == FlawKind::DeadClass) view.faultyClasses.push_back(*frame.model.findClass(flaw.name));
    if (flaw.kind == FlawKind::DeadAssociation)
      view.faultyAssociations.push_back(*frame.model.findAssociation(flaw.name));
  }
  return page.finish(std::move(view));
}

}  // namespace specimen
