#include "report/test_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <sstream>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "report/json_parts.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

using CaseStatus = TestReport::Status;

const char* nameOf(Change::Kind kind) {
  constexpr std::array names{"constraint", "validity", "term", "script", "step"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string headlineOf(const Change& change) {
  switch (change.kind) {
    case Change::Kind::Constraint:
      if (change.actual == "absent") return change.name + " should be violated, but no constraint of that name applies";
      if (change.actual == "holds") return change.name + " should be violated, but holds";
      return change.name + (change.expected == "absent" ? " is new, and is violated" : " should hold, but is violated");
    case Change::Kind::Validity:
      return "it should be invalid, but every constraint holds";
    case Change::Kind::Term:
      if (!change.detail.empty()) return fmt::format("the term {} no longer fits the model", change.name);
      return fmt::format("the term {} was {}, and is now {}", change.name, change.expected, change.actual);
    case Change::Kind::Script:
      if (change.actual == "unreadable") return "the trace cannot be read";
      return change.actual == "missing" ? "the file is gone" : "the script does not run";
    case Change::Kind::Step:
      return change.step == 0 ? "at the start" : fmt::format("step {}", change.step);
  }
  throw InternalError("a change of no kind");
}

Passage explain(const CaseResult& result) {
  Passage text;
  for (const Change& change : result.changes) {
    text += fmt::format("  {}\n", describe(change));
    if (change.span) text += excerpts({change.span});
  }
  if (!result.undecided.empty()) text += fmt::format("  {}\n", printable(result.undecided));
  return text;
}

/// Printable, but with its lines.
std::string forXml(const std::string& text) {
  std::string clean;
  for (const std::string& line : printableLines(text)) clean += (clean.empty() ? "" : "\n") + line;
  return clean;
}

}  // namespace

CaseStatus TestReport::statusOf(const CaseResult& result) const {
  if (result.changes.empty()) return result.undecided.empty() ? Status::Passed : Status::Undecided;
  return std::ranges::count(updated, result.name) > 0 ? Status::Updated : Status::Failed;
}

std::size_t TestReport::count(Status status) const {
  return std::ranges::count_if(cases, [&](const CaseResult& result) { return statusOf(result) == status; });
}

std::string describe(const Change& change) {
  const char* joint = change.detail.empty() ? "" : change.detail.starts_with("by ") ? " " : ": ";
  return printable(headlineOf(change) + joint + change.detail);
}

const char* nameOf(CaseStatus status) {
  constexpr std::array names{"passed", "failed", "updated", "undecided"};
  return names.at(static_cast<std::size_t>(status));
}

Tone toneOf(CaseStatus status) {
  return std::array{Tone::Good, Tone::Bad, Tone::Neutral, Tone::Open}.at(static_cast<std::size_t>(status));
}

std::vector<Passage> findingsOf(const TestReport& report) {
  std::vector<Passage> findings;
  for (const CaseResult& result : report.cases) {
    const CaseStatus status = report.statusOf(result);
    if (status == CaseStatus::Passed) continue;
    findings.push_back(Passage(fmt::format("{}: {}\n", printable(result.name), nameOf(status)),
                               Passage::Title{toneOf(status), nameOf(status), result.name}) +
                       explain(result) + "\n");
  }
  return findings;
}

std::string verdictOf(const TestReport& report) {
  std::string text = fmt::format("{}: {} passed, {} failed", counted(report.cases.size(), "case"),
                                 report.count(CaseStatus::Passed), report.count(CaseStatus::Failed));
  for (const CaseStatus status : {CaseStatus::Updated, CaseStatus::Undecided}) {
    if (report.count(status) > 0) text += fmt::format(", {} {}", report.count(status), nameOf(status));
  }
  text += ".\n";
  if (report.isUpdating && report.count(CaseStatus::Failed) > 0) {
    text +=
        report.coverage.empty()
            ? "--update changes no script that you wrote, and cannot mend one that does not run.\n"
            : "--update leaves a trace as it is if a step can no longer fire, and changes no script that you wrote.\n";
  }
  return text;
}

std::string textReport(const TestReport& report) {
  return textOf(findingsOf(report)) + coverageText(report.coverage) + verdictOf(report);
}

std::string jsonReport(const TestReport& report) {
  const auto change = [](const Change& one) {
    return Json{{"kind", nameOf(one.kind)},
                {"name", one.name},
                {"expected", one.expected},
                {"actual", one.actual},
                {"location", locationOf(one.span)},
                {"detail", one.detail},
                {"step", one.kind == Change::Kind::Step ? Json(one.step) : Json()}};
  };
  const auto result = [&](const CaseResult& one) {
    return Json{{"file", one.name},
                {"status", nameOf(report.statusOf(one))},
                {"changes", arrayOf(one.changes, change)},
                {"undecided", unlessEmpty(one.undecided)}};
  };
  Json coverage;
  for (const CoverageCount& count : report.coverage) {
    coverage[count.key] = {
        {"covered", count.total - count.missing.size()}, {"total", count.total}, {"missing", count.missing}};
  }
  return print({{"passed", report.count(CaseStatus::Passed) + report.count(CaseStatus::Updated)},
                {"failed", report.count(CaseStatus::Failed)},
                {"updated", report.count(CaseStatus::Updated)},
                {"cases", arrayOf(report.cases, result)},
                {"coverage", std::move(coverage)},
                {"undecided", unlessEmpty(report.undecided)}});
}

std::string junitReport(const TestReport& report) {
  // A run that ended before it knew its cases must not look like a success.
  if (report.cases.empty() && !report.undecided.empty()) {
    return junitReport({.suite = report.suite, .cases = {{.name = report.suite, .undecided = report.undecided}}});
  }
  const std::string name = forXml(report.suite);
  const auto addGroup = [&](pugi::xml_node parent, const char* element, const char* label) {
    pugi::xml_node group = parent.append_child(element);
    group.append_attribute("name") = label;
    group.append_attribute("tests") = report.cases.size();
    group.append_attribute("failures") = report.count(CaseStatus::Failed);
    group.append_attribute("errors") = report.count(CaseStatus::Undecided);
    return group;
  };
  pugi::xml_document document;
  pugi::xml_node suite = addGroup(addGroup(document.root(), "testsuites", "specimen"), "testsuite", name.c_str());
  for (const CaseResult& result : report.cases) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("name") = forXml(result.name).c_str();
    test.append_attribute("classname") = name.c_str();
    const CaseStatus status = report.statusOf(result);
    if (status != CaseStatus::Failed && status != CaseStatus::Undecided) continue;
    pugi::xml_node fault = test.append_child(status == CaseStatus::Failed ? "failure" : "error");
    fault.append_attribute("message") =
        forXml(result.changes.empty() ? result.undecided : describe(result.changes.front())).c_str();
    fault.text() = forXml(explain(result).text()).c_str();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace specimen
