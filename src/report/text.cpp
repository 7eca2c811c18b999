#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/xmi/xml.hpp"
#include "model/metamodel.hpp"
#include "model/net.hpp"
#include "report/wording/prose.hpp"
#include "report/wording/text_parts.hpp"
#include "report/wording/why.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

// JSON has them all.
constexpr std::size_t shownViolationsOfARule = 10;

/// An XMI file does not show the names of its objects, so these come with their places.
std::vector<std::string> placedNames(const std::optional<ObjectModel>& state, std::vector<std::string> names) {
  constexpr std::size_t placed = 10;
  for (std::string& name : std::span(names).first(std::min(names.size(), placed))) {
    const ObjectRef object = state ? state->find(name) : nullptr;
    const Span origin = object ? (*state)[object->id].origin : Span();
    if (origin && isXml(*origin.file)) name += fmt::format(" ({})", locationOf(origin));
  }
  return names;
}

/// All are of one rule.
Passage describeViolations(std::span<const Violation> violations, const std::optional<ObjectModel>& state) {
  const Violation& first = violations.front();
  const std::string claim = first.name + " is violated";
  Passage text(fmt::format("{}{} {}\n", first.span ? locationOf(first.span) + ": " : "", nameOf(first.kind), claim),
               Passage::Title{Tone::Bad, std::string(nameOf(first.kind)), claim, first.span});
  const std::size_t shown = std::min(violations.size(), shownViolationsOfARule);
  for (const Violation& violation : violations.first(shown)) {
    const std::string detail = printable(violation.detail);
    if (!violation.objects.empty()) {
      text += fmt::format("  by {}{}{}\n", listed(placedNames(state, violation.objects)), detail.empty() ? "" : ": ",
                          detail);
    } else if (!detail.empty()) {
      text += fmt::format("  {}\n", detail);
    }
    std::string why;
    for (const std::string& line : whyLines(violation.why)) why += fmt::format("  {}\n", line);
    if (!why.empty()) text += Passage(std::move(why), violation.why);
  }
  if (shown < violations.size()) text += fmt::format("  and {} more times\n", violations.size() - shown);
  return text;
}

std::string describeFailure(const Outcome& outcome, std::string_view sought) {
  if (outcome.status != Status::Unsatisfiable) return fmt::format("Unknown: no {} was found so far.\n", sought);
  return fmt::format("Unsatisfiable: there is no {} {}.\n", sought, extentInWords(outcome.forAnyNumber));
}

std::string_view soughtBy(const FindReport& report) {
  return report.given != nullptr ? "completion" : "object model";
}

std::vector<std::string> closingRemarks(const FindResult& result, std::string_view sought) {
  std::vector<std::string> remarks;
  if (!result.unpopulated.empty()) {
    std::vector<std::string> names =
        mapped(result.unpopulated, [&](const ClassId cls) { return result.models.front().model().classes[cls].name; });
    remarks.push_back(fmt::format("Left empty: {}. {}", fmt::join(names, ", "),
                                  result.unpopulatedIsProved && result.outcome.forAnyNumber
                                      ? "None of these can have objects beside the other classes."
                                  : result.unpopulatedIsProved
                                      ? "Within the bounds, none of these can have objects beside the other classes."
                                      : "The search gave up before it could populate them, or show that it cannot."));
  }
  if (result.outcome.exhaustive) {
    remarks.push_back(fmt::format("{} in all: up to the names of objects, there is no other {}.",
                                  counted(result.models.size(), sought), extentInWords(result.outcome.forAnyNumber)));
  } else if (!result.outcome.undecided.empty()) {
    remarks.push_back(fmt::format("{} so far: there may be more.", counted(result.models.size(), sought)));
  }
  return remarks;
}

Passage impossibleTable(const ClassifyReport& report) {
  std::vector<Row> rows{namesOf(report.terms)};
  for (const Combination& combination : report.result.impossible) {
    Row& row = rows.emplace_back();
    for (const std::optional<Value>& value : combination) row.push_back(value ? toString(*value) : "(any)");
  }
  return shown(rows);
}

Passage describeImpossible(const std::vector<Term>& terms, const Combination& combination, const Reason& reason) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (combination[i]) values.push_back(fmt::format("{} = {}", terms[i].name, toString(*combination[i])));
  }
  const std::string claim = printable(fmt::to_string(fmt::join(values, " and ")));
  return Passage("\n" + claim + " is ", Passage::Title{Tone::Neutral, "impossible", claim}) +
         fmt::format("impossible {}{}\n", scopeOf(reason),
                     reason.conflict.causes.empty() ? ", whatever the constraints are." : ", because of:") +
         shown(reason);
}

std::string verdictOnNet(const CheckReport& report, std::size_t violated) {
  const Net& net = *report.model->net;
  std::string typed = fmt::format("The net {} is well typed: {}, {}, {}.\n", report.model->name,
                                  counted(net.places.size(), "place"), counted(net.transitions.size(), "transition"),
                                  counted(report.model->invariants.size() - net.typeConstraints.size(), "invariant"));
  if (!report.state) return typed;
  const std::string tokens = counted(countObjects(*report.state), "token");
  if (violated > 0) return fmt::format("Invalid: {} in a marking of {}.\n", counted(violated, "violated rule"), tokens);
  return typed + fmt::format("Valid: its type constraints and invariants hold in a marking of {}.\n", tokens);
}

}  // namespace

std::vector<Passage> findingsOf(const CheckReport& report) {
  std::vector<Passage> findings;
  for (std::span<const Violation> rest = report.result.violations; !rest.empty();) {
    const auto next = std::ranges::find_if(rest, [&](const Violation& other) {
      return other.name != rest.front().name || other.kind != rest.front().kind;
    });
    findings.push_back(describeViolations({rest.begin(), next}, report.state));
    rest = {next, rest.end()};
  }
  return findings;
}

std::string verdictOf(const CheckReport& report) {
  const std::size_t rules = findingsOf(report).size();
  if (!report.result.undecided.empty()) {
    return fmt::format("Not everything was checked; {} so far.\n", counted(rules, "violated rule"));
  }
  if (report.model->net) return verdictOnNet(report, rules);
  const std::string invariants = counted(countStatedInvariants(*report.model), "invariant");
  if (!report.state) {
    return fmt::format("The model {} is well typed: {}, {}, {}.\n", report.model->name,
                       counted(report.model->classes.size(), "class"),
                       counted(report.model->associations.size(), "association"), invariants);
  }
  const std::string objects = counted(report.state->size(), "object");
  if (rules > 0) return fmt::format("Invalid: {} in a state of {}.\n", counted(rules, "violated rule"), objects);
  return fmt::format("Valid: the structure and {} hold in a state of {}.\n", invariants, objects);
}

std::string textReport(const CheckReport& report) {
  return textOf(findingsOf(report)) + verdictOf(report);
}

std::string textReport(const EvalReport& report) {
  return report.value ? fmt::format("{} : {}\n", toString(*report.value), *report.type) : "";
}

std::string describeContent(const ObjectModel& objects, const ObjectModel* given) {
  if (given == nullptr) return census(objects, objects.objects());
  const Additions added = additionsTo(*given, objects);
  if (objects.model().net) {
    return fmt::format("adds {} and {} to the {}", census(objects, added.objects),
                       counted(added.values.size(), "missing value"), counted(countObjects(*given), "given token"));
  }
  return fmt::format("adds {}, {} and {} to the {}", census(objects, added.objects), counted(added.links, "link"),
                     counted(added.values.size(), "missing value"), counted(given->size(), "given object"));
}

std::string verdictOf(const FindReport& report) {
  const FindResult& result = report.result;
  if (result.models.empty()) return describeFailure(result.outcome, soughtBy(report));
  std::string text = fmt::format("Satisfiable: found {}.\n", counted(result.models.size(), soughtBy(report)));
  for (const std::string& remark : closingRemarks(result, soughtBy(report))) text += remark + "\n";
  return text;
}

std::string textReport(const FindReport& report) {
  const FindResult& result = report.result;
  if (result.models.empty()) return verdictOf(report) + textOf(findingsOf(result.outcome.conflicts));
  const bool isScript = report.files.empty();
  std::string text;
  for (std::size_t index = 0; index < result.models.size(); ++index) {
    const std::string content = describeContent(result.models[index], report.given);
    if (isScript) {
      if (index > 0) text += '\n';
      text +=
          soilComment(fmt::format("{} {}: {}", report.given != nullptr ? "Completion" : "Model", index + 1, content));
      text += soilScript(result.models[index], report.given);
    } else {
      text += fmt::format("{}: {}\n", listed(report.files[index]), content);
    }
  }
  for (const std::string& remark : closingRemarks(result, soughtBy(report))) {
    text += isScript ? "\n" + soilComment(remark) : remark + "\n";
  }
  return text;
}

std::vector<Row> classRows(const ClassifyReport& report) {
  const auto framed = [&](std::string number, Row cells, std::string objects, std::string files) {
    cells.insert(cells.begin(), std::move(number));
    cells.push_back(std::move(objects));
    if (!report.files.empty()) cells.push_back(std::move(files));
    return cells;
  };
  std::vector<Row> rows{framed("class", namesOf(report.terms), "objects", "file")};
  for (const EquivalenceClass& found : report.result.classes) {
    const std::size_t number = rows.size();
    rows.push_back(framed(std::to_string(number), toStrings(found.values),
                          std::to_string(countObjects(found.representative)),
                          report.files.empty() ? "" : listed(report.files[number - 1])));
  }
  return rows;
}

Passage impossibleCombinations(const ClassifyReport& report) {
  const Classification& result = report.result;
  if (result.impossible.empty()) return {};
  std::vector<Passage> reasons;
  reasons.reserve(result.reasons.size());
  for (std::size_t i = 0; i < result.reasons.size(); ++i)
    reasons.push_back(describeImpossible(report.terms, result.impossible[i], result.reasons[i]));
  return "\nThese combinations cannot occur:\n\n" + impossibleTable(report) + Passage(textOf(reasons), reasons);
}

std::string verdictOf(const ClassifyReport& report) {
  const Classification& result = report.result;
  if (result.classes.empty()) return describeFailure(result.outcome, "object model");
  return counted(result.classes.size(), "class") +
         (result.outcome.exhaustive
              ? fmt::format(", exhaustive: there is no other {}.\n", extentInWords(report.result.outcome.forAnyNumber))
              : " so far: there may be more.\n");
}

std::string textReport(const ClassifyReport& report) {
  if (report.result.classes.empty()) return verdictOf(report) + textOf(findingsOf(report.result.outcome.conflicts));
  return verdictOf(report) + "\n" + table(classRows(report)) + impossibleCombinations(report).text();
}

std::string describe(const Statistics& statistics, Statistics::Clock::duration total) {
  const auto line = [](std::string_view label, Statistics::Clock::duration duration) {
    return fmt::format("{:<12}{:.3f} s\n", label, std::chrono::duration<double>(duration).count());
  };
  std::string text;
  for (const auto& [label, phase] : {std::pair{"read", Phase::Reading},
                                     {"ground", Phase::Grounding},
                                     {"solve", Phase::Solving},
                                     {"check", Phase::Checking}}) {
    text += line(label, statistics.spent[static_cast<std::size_t>(phase)]);
  }
  text += line("total", total);
  if (statistics.attempts > 0) {
    text += fmt::format("{:<12}{} grounded, the largest with {} and {}; {} to the solver\n", "formulas",
                        statistics.attempts, counted(statistics.gates, "gate"), counted(statistics.clauses, "clause"),
                        counted(statistics.solverCalls, "call"));
  }
  if (!statistics.answeredBy.empty())
    text += fmt::format("{:<12}{}\n", "answered by", fmt::join(statistics.answeredBy, ", "));
  return text;
}

}  // namespace specimen
