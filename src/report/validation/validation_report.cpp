#include "report/validation/validation_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/vectors.hpp"
#include "formats/xmi/write_xmi.hpp"
#include "report/folder/folder.hpp"

namespace specimen {
namespace {

template <class Key, class NameOf>
std::vector<std::string> namesOn(const Table<Key, Side>& sides, Side side, const NameOf& name) {
  std::vector<std::string> names;
  for (const Key key : sides.ids()) {
    if (sides[key] == side || (sides[key] == Side::Each && side != Side::Transformation)) names.push_back(name(key));
  }
  return names;
}

void attachEvidence(const ValidationReport& report, const Finding& finding, FolderCase& example) {
  const auto attach = [&](std::string_view role, std::string text) {
    const std::string_view extension = exchangeExtensionOf(*report.transformation->model);
    example.attachments.emplace(fmt::format("{}-{}.{}", example.stem, role, extension), std::move(text));
  };
  const Execution& execution = finding.misbehaviour.execution;
  attach("source", exchangeText(*example.source));
  if (execution.failure == Execution::Failure::None || execution.failure == Execution::Failure::Unreadable)
    attach("wrong", execution.output);
  if (const std::optional<ObjectModel> right = report.rightTargetOf(finding)) attach("right", exchangeText(*right));
}

}  // namespace

std::size_t ValidationReport::faults() const {
  return std::ranges::count_if(result.findings, [&](const Finding& each) { return isFault(each, plan); });
}

std::vector<std::string> ValidationReport::classesOn(Side side) const {
  return namesOn(transformation->sides.classes, side,
                 [&](ClassId id) { return transformation->model->classes[id].name; });
}

std::vector<std::string> ValidationReport::associationsOn(Side side) const {
  return namesOn(transformation->sides.associations, side,
                 [&](AssociationId id) { return transformation->model->associations[id].name; });
}

std::vector<std::string> ValidationReport::invariantsOn(Side side) const {
  const Model& model = *transformation->model;
  std::vector<std::string> names = namesOn(transformation->sides.invariants, side, [&](InvariantId id) {
    return model.invariants[id].isImplied() ? "" : model.nameOf(id);
  });
  std::erase(names, "");
  return names;
}

std::vector<std::string> ValidationReport::namesOf(std::vector<std::size_t> cases) const {
  std::ranges::sort(cases);
  return mapped(cases, [&](const std::size_t each) { return result.cases[each].name; });
}

std::optional<ObjectModel> ValidationReport::rightTargetOf(const Finding& finding) const {
  const std::optional<ObjectModel>& pair = result.cases[finding.cases.front()].pair;
  if (finding.misbehaviour.nearest || !pair) return finding.misbehaviour.nearest;
  return projection(transformation->sides, *pair, Side::Target);
}

std::string_view nameOf(FindingKind kind) {
  return std::array{"no-completion", "ambiguous", "terms-differ", "wrong-output",
                    "command-failed"}[static_cast<std::size_t>(kind)];
}

std::string_view nameOf(Direction direction) {
  return direction == Direction::Forward ? "forward" : "backward";
}

std::string_view nameOf(DifferenceKind kind) {
  return std::array{"surplus-objects", "other-objects", "repeated-value",
                    "free-attribute",  "movable-link",  "free-order"}[static_cast<std::size_t>(kind)];
}

std::string_view nameOf(Completions completions) {
  return std::array{"undecided", "none", "one", "several", "one found"}[static_cast<std::size_t>(completions)];
}

std::string_view nameOf(RunVerdict verdict) {
  return std::array{"-", "undecided", "right", "wrong", "failed"}[static_cast<std::size_t>(verdict)];
}

std::string_view nameOf(Execution::Failure failure) {
  return std::array{
      "none", "exit-code", "signal", "timeout", "no-output", "unreadable"}[static_cast<std::size_t>(failure)];
}

WrittenFiles writeFolder(const OutputFolder& folder, const ValidationReport& report) {
  const Model& model = *report.transformation->model;
  const Sides& sides = report.transformation->sides;
  FolderContent content{report.result.sources.status, report.result.sources.exhaustive};
  // A derived term has no text from which `test` could read it again.
  if (!report.result.termsAreDerived) content.terms = report.result.terms;
  for (const SourceCase& each : report.result.cases) {
    content.cases.push_back({fmt::format("case{}", content.cases.size() + 1), each.pair ? &*each.pair : nullptr,
                             content.terms.empty() ? std::vector<Value>() : each.values, &each.source, &each.source});
  }
  content.sides = &sides;
  for (const Finding& finding : report.result.findings) {
    if (!isFault(finding, report.plan)) continue;
    for (const Difference& each : finding.differences) content.cases[each.cases.front()].differences.push_back(&each);
    if (isOfImplementation(finding)) attachEvidence(report, finding, content.cases[finding.cases.front()]);
  }
  content.bindsSource = [&](const Constraint& constraint) {
    const bool isOfEnd = constraint.kind != ViolationKind::Composition;
    const Side side =
        constraint.kind == ViolationKind::Invariant
            ? sides.invariants[constraint.invariant]
            : sides.associations[isOfEnd ? model.ends[constraint.end].association : constraint.association];
    return side == Side::Source || side == Side::Each;
  };
  return writeFolder(folder, model, content);
}

}  // namespace specimen
