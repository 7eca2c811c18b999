#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "report/text.hpp"
#include "report/validation/validation_report.hpp"
#include "report/wording/prose.hpp"
#include "report/wording/text_parts.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

/// JSON and the files of `--out` have them all.
constexpr std::size_t shownLines = 20;
constexpr std::size_t widestPrintedLine = 300;

std::string indented(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), shownLines)))
    text += fmt::format("    {}\n", printable(line));
  if (lines.size() > shownLines) text += fmt::format("    and {} more\n", counted(lines.size() - shownLines, "line"));
  return lines.empty() ? "    no objects\n" : text;
}

Passage outlined(const ObjectModel& objects) {
  return {indented(outline(objects)), objects};
}

std::string_view givenSide(Direction direction) {
  return direction == Direction::Forward ? "source" : "target";
}

std::string_view soughtSide(Direction direction) {
  return direction == Direction::Forward ? "target" : "source";
}

std::string describeStrays(const ValidationReport& report) {
  std::string text;
  for (const auto& [cls, side] : report.transformation->sides.strays) {
    text += fmt::format(
        "\n{0} looks like a part of the {1}, but --{1} does not name it. So it is not tested, and no difference in it "
        "counts.\n",
        report.transformation->model->classes[cls].name, side == Side::Source ? "source" : "target");
  }
  return text;
}

Passage describeGiven(const ValidationReport& report, std::size_t testCase, Direction direction) {
  const SourceCase& example = report.result.cases[testCase];
  const ObjectModel given = example.direction == direction
                                ? example.source
                                : projection(report.transformation->sides, *example.pair, Side::Target);
  return fmt::format("The {} of {}:\n", givenSide(direction), printable(example.name)) + outlined(given);
}

Passage describeNoCompletion(const ValidationReport& report, const Finding& finding) {
  Passage text = describeGiven(report, finding.cases.front(), finding.direction);
  if (finding.conflict.causes.empty()) return text;
  text += fmt::format("\nTake that {} as given. ", givenSide(finding.direction)) + shown(finding.conflict) + "\n";
  if (finding.forAnyNumber)
    return text + fmt::format("That holds for a {} of any size, with any values.\n", soughtSide(finding.direction));
  if (finding.inWiderBounds == Status::Unsatisfiable)
    return text + fmt::format(
                      "There is none in wider bounds either, with more values and with room for another object of each "
                      "class for each of the {}'s.\n",
                      givenSide(finding.direction));
  if (finding.inWiderBounds == Status::Unknown)
    return text + "No completion was found in wider bounds either, though that search was not exhaustive.\n";
  std::vector<std::string> changes;
  changes.reserve(finding.tightBounds.size());
  for (const auto& [bound, needed] : finding.tightBounds)
    changes.push_back(needed.empty() ? "a wider " + bound.name : bound.name + " = " + needed);
  return text + fmt::format(
                    "There is a completion with {}. If a {} should not need that, the fault is in the constraints "
                    "above; otherwise the bounds are too tight.\n",
                    fmt::join(changes, " and "), soughtSide(finding.direction));
}

Passage describeAmbiguity(const ValidationReport& report, const Finding& finding) {
  static constexpr std::array headings{"Surplus objects",  "Other objects in place of these",  "A repeated value",
                                       "A free attribute", "A link that can move, come or go", "A free order"};
  std::map<DifferenceKind, std::vector<const Difference*>> byKind;
  for (const Difference& each : finding.differences) byKind[each.kind].push_back(&each);
  Passage text;
  for (const auto& [kind, differences] : byKind) {
    const std::vector<std::string> subjects = mapped(differences, &Difference::subject);
    const Difference& smallest = **std::ranges::min_element(
        differences, {}, [](const Difference* each) { return changesBetween(each->one, each->other).size(); });
    const bool isLost = finding.direction == Direction::Backward && kind == DifferenceKind::FreeAttribute;
    text += fmt::format("{}{}: {}. In another {} of {}\n", text.pieces().empty() ? "" : "\n",
                        isLost ? "Lost, as the target does not settle it" : headings[static_cast<std::size_t>(kind)],
                        fmt::join(subjects, ", "), soughtSide(finding.direction),
                        printable(report.result.cases[smallest.cases.front()].name));
    text += Passage(indented(changesBetween(smallest.one, smallest.other)),
                    Passage::Contrast{smallest.one, smallest.other});
    // Names alone do not tell a moved link from a renaming.
    if (kind >= DifferenceKind::MovableLink && isFault(finding, report.plan))
      text += Passage("  where the first is\n" + indented(outline(smallest.one)), Passage::TextOnly());
  }
  return text;
}

Passage describeTermsDiffer(const ValidationReport& report, const Finding& finding) {
  const SourceCase& example = report.result.cases[finding.cases.front()];
  return fmt::format("{} is {}, but {} is {}, in this pair:\n", printable(finding.terms[0]),
                     printable(toString(finding.values[0])), printable(finding.terms[1]),
                     printable(toString(finding.values[1]))) +
         outlined(example.pair.value_or(example.source));
}

Passage describeFailingSource(const ValidationReport& report, const Finding& finding) {
  const SourceCase& example = report.result.cases[finding.cases.front()];
  const std::optional<std::size_t> original = finding.misbehaviour.shrunkFrom;
  return fmt::format("The source of {}{}:\n", printable(example.name),
                     original ? ", shrunk from " + printable(report.result.cases[*original].name) : "") +
         outlined(example.source);
}

Passage describeWrongOutput(const ValidationReport& report, const Finding& finding) {
  const Misbehaviour& wrong = finding.misbehaviour;
  const ObjectModel output = projection(report.transformation->sides, *wrong.pair, Side::Target);
  Passage text = describeFailingSource(report, finding) + "The output:\n" + outlined(output) + "\n";
  const std::vector<Passage> violations = findingsOf(CheckReport{.result = {wrong.violations}});
  text += Passage(textOf(violations), violations);
  if (wrong.nearest) {
    return text + "\nIn the nearest right target\n" +
           Passage(indented(changesBetween(output, *wrong.nearest)),
                   Passage::Contrast{output, *wrong.nearest, "output", "nearest right target"});
  }
  const std::optional<ObjectModel> right = report.rightTargetOf(finding);
  return right ? text + "\nA right target:\n" + outlined(*right) : text;
}

Passage describeFailedCommand(const ValidationReport& report, const Finding& finding) {
  const Execution& execution = finding.misbehaviour.execution;
  const bool isUnreadable = execution.failure == Execution::Failure::Unreadable;
  std::vector<std::string> lines = linesOf(execution.details);
  for (std::string& line : lines) line.resize(firstCodePoints(line, widestPrintedLine).size());
  if (lines.empty()) return describeFailingSource(report, finding);
  // A program says last what went wrong, and a reader first.
  if (!isUnreadable && lines.size() > shownLines) lines.erase(lines.begin(), lines.end() - shownLines);
  return describeFailingSource(report, finding) + (isUnreadable ? "In the output:\n" : "The last that it printed:\n") +
         indented(lines);
}

Passage describeFinding(const ValidationReport& report, const Finding& finding) {
  const std::string cases = listed(report.namesOf(finding.cases));
  const bool isWrong = isFault(finding, report.plan);
  const std::string label = isWrong ? "Fault" : "Information";
  const std::string kind = fmt::format("{}, {}", nameOf(finding.kind), nameOf(finding.direction));
  const Passage heading(fmt::format("\n== {}: {}\n\n", label, kind),
                        Passage::Title{isWrong ? Tone::Bad : Tone::Neutral, label, kind});
  switch (finding.kind) {
    case FindingKind::NoCompletion:
      return heading + fmt::format("No {} for {}.\n", soughtSide(finding.direction), cases) +
             describeNoCompletion(report, finding);
    case FindingKind::Ambiguous:
      return heading + fmt::format("More than one {} for {}.\n", soughtSide(finding.direction), cases) +
             (isWrong ? describeGiven(report, finding.cases.front(), finding.direction) : "") + "\n" +
             describeAmbiguity(report, finding);
    case FindingKind::WrongOutput:
      return heading + fmt::format("The output is wrong for {}.\n", cases) + describeWrongOutput(report, finding);
    case FindingKind::CommandFailed:
      return heading + fmt::format("For {}, the command {}.\n", cases, finding.misbehaviour.execution.problem) +
             describeFailedCommand(report, finding);
    default:
      return heading + describeTermsDiffer(report, finding);
  }
}

Passage describeMapping(const ClassMapping& mapping, const ValidationPlan& plan) {
  const auto joined = [](Row source, const Row& target) {
    if (!source.empty()) source.emplace_back("->");
    source.insert(source.end(), target.begin(), target.end());
    return source;
  };
  std::vector<Row> rows{joined(namesOf(plan.sourceTerms), namesOf(plan.targetTerms))};
  for (const auto& [source, targets] : mapping.rows) {
    for (const ClassMapping::Values& target : targets)
      rows.push_back(joined(&target == targets.data() ? toStrings(source) : Row(source.size()), toStrings(target)));
  }
  return fmt::format("\n== Class mapping, {}\n\n", extentOf(mapping)) + shown(rows) + remarksOn(mapping, plan);
}

}  // namespace

Passage describeSplit(const ValidationReport& report) {
  const auto all = [](const std::vector<std::string>& names) {
    return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
  };
  std::vector<Row> rows;
  for (const auto& [name, side] : {std::pair{"source", Side::Source}, {"target", Side::Target}}) {
    rows.push_back({name, fmt::format("{}; {}", all(report.classesOn(side)),
                                      counted(report.invariantsOn(side).size(), "invariant"))});
  }
  std::vector<std::string> own = report.classesOn(Side::Transformation);
  for (std::string& name : report.associationsOn(Side::Transformation)) {
    if (std::ranges::count(own, name) == 0) own.push_back(std::move(name));
  }
  rows.push_back({"transformation", all(own)});
  rows.push_back({"correspondence", all(report.invariantsOn(Side::Transformation))});
  return (report.transformation->sides.areGrown
              ? "The model is split like this:\n\n"
              : "The sides are connected, so each has just the named classes and their subclasses:\n\n") +
         Passage(table(rows), Passage::Definitions{rows}) + describeStrays(report);
}

std::string describeOriginOfCases(const ValidationReport& report) {
  const Validation& result = report.result;
  const std::size_t extra = std::ranges::count(result.cases, SourceCase::Origin::Counterexample, &SourceCase::origin);
  const std::size_t shrunk = std::ranges::count(result.cases, SourceCase::Origin::Shrunk, &SourceCase::origin);
  std::string text = counted(result.cases.size() - extra - shrunk, "test case");
  if (report.plan.tests) {
    text += " from files";
  } else if (result.termsAreDerived) {
    text += fmt::format(", to cover {} pairs of {} derived from the model",
                        result.sources.exhaustive ? "all possible" : "many", counted(result.terms.size(), "term"));
  } else {
    text +=
        result.sources.exhaustive ? ", one for each class of the terms" : ", for the classes of the terms found so far";
  }
  return text + (extra > 0 ? ", and " + counted(extra, "counterexample") : "") +
         (shrunk > 0 ? ", and " + counted(shrunk, "shrunk source") : "");
}

std::vector<Row> caseRows(const ValidationReport& report) {
  const Validation& result = report.result;
  const std::size_t shownTerms = result.termsAreDerived ? 0 : result.terms.size();
  std::vector<Row> rows{{"case"}};
  for (const Term& term : std::span(result.terms).first(shownTerms)) rows.front().push_back(term.name);
  rows.front().insert(rows.front().end(), {"objects", "targets", "sources back"});
  if (report.plan.implementation) rows.front().emplace_back("output");
  if (!report.files.empty()) rows.front().emplace_back("files");
  for (const SourceCase& each : result.cases) {
    Row row = toStrings(each.values);
    row.resize(shownTerms, "-");
    row.insert(row.begin(), each.name);
    row.push_back(std::to_string(each.source.size()));
    row.emplace_back(each.direction == Direction::Forward ? nameOf(each.forward) : "-");
    row.emplace_back(each.pair || each.direction == Direction::Backward ? nameOf(each.backward) : "-");
    if (report.plan.implementation) row.emplace_back(nameOf(each.run));
    if (!report.files.empty()) row.push_back(listed(report.files[rows.size() - 1]));
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string describeIllFormed(const ValidationReport& report) {
  std::string text;
  for (const auto& [name, broken] : report.result.illFormed)
    text += fmt::format("  {} is left out: it breaks the source's {} {}\n", printable(name), nameOf(broken.kind),
                        broken.name);
  return text;
}

Passage describeDecision(const ValidationReport& report, const Decision& decision) {
  const std::string claim =
      fmt::format("Every {} has {} {}", givenSide(decision.direction),
                  decision.question == FindingKind::Ambiguous ? "at most one" : "a", soughtSide(decision.direction));
  const auto title = [&](Tone tone, const std::string& label, std::string_view end) {
    return Passage(fmt::format("{}: {}{}", claim, label, end), Passage::Title{tone, label, claim});
  };
  if (decision.holds)
    return title(Tone::Good, report.transformation->isUnbounded() ? "holds for any size" : "holds within these bounds",
                 ".\n");
  if (decision.counterexample)
    return title(Tone::Bad, "fails", ". ") + describeGiven(report, *decision.counterexample, decision.direction);
  return title(Tone::Open, "undecided", ", ") + fmt::format("since {}.\n", decision.undecided);
}

std::string verdictOf(const ValidationReport& report) {
  if (report.result.sources.status == Status::Unsatisfiable)
    return fmt::format("There is no well-formed source {}.\n", extentInWords(report.result.sources.forAnyNumber));
  const std::string faults = report.faults() == 0 ? "No fault" : counted(report.faults(), "fault");
  if (!report.result.undecided.empty()) return faults + " so far: not everything was decided.\n";
  if (report.faults() > 0) return faults + ".\n";
  const std::string_view wayBack = report.plan.bidirectional ? ", and the same holds the other way round" : "";
  const std::string_view output =
      report.plan.implementation ? " The command's output is right for each test case." : "";
  if (report.plan.exhaustive) {
    return fmt::format("No fault: every source{} has exactly one target{}.{}\n",
                       report.transformation->isUnbounded() ? "" : " within the bounds", wayBack, output);
  }
  const bool isProved = std::ranges::none_of(report.result.cases, [&](const SourceCase& each) {
    return each.forward == Completions::OneFound ||
           (report.plan.bidirectional && each.backward == Completions::OneFound);
  });
  if (isProved) {
    return fmt::format("No fault found: each test case has exactly one target{}{}.{}\n",
                       report.transformation->bounds ? " within the bounds" : "", wayBack, output);
  }
  return fmt::format(
      "No fault found: each test case has a target, and no second target was found{}.{}\nWhere the bounds set no "
      "limit, that search had room for {} more objects of each class, and elements of each collection.\n",
      wayBack, output, spareObjects);
}

std::string_view extentOf(const ClassMapping& mapping) {
  if (mapping.forAnyNumber) return "over all the sources of any size";
  return mapping.isComplete ? "over all the sources within the bounds" : "as far as it was found";
}

Passage remarksOn(const ClassMapping& mapping, const ValidationPlan& plan) {
  if (!mapping.isComplete) return {};
  std::string text = "\n";
  for (const auto& [target, source, isEqual] : mapping.dependencies)
    text += printable(fmt::format("{} follows {}: {}.", plan.targetTerms[target].name, plan.sourceTerms[source].name,
                                  isEqual ? "they are always equal" : "its value settles the other's")) +
            '\n';
  if (mapping.unreached.empty()) return text + "Every class of the target terms is reached.\n";
  std::vector<Row> rows{namesOf(plan.targetTerms)};
  for (const ClassMapping::Values& values : mapping.unreached) rows.push_back(toStrings(values));
  return text + "No source reaches these classes of well-formed targets:\n\n" + shown(rows);
}

std::vector<Passage> findingsOf(const ValidationReport& report) {
  std::vector<Passage> findings = findingsOf(report.result.sources.conflicts);
  for (const Direction direction : {Direction::Forward, Direction::Backward}) {
    for (const Finding& finding : report.result.findings) {
      if (finding.direction == direction) findings.push_back(describeFinding(report, finding));
    }
  }
  return findings;
}

std::string textReport(const ValidationReport& report) {
  const Validation& result = report.result;
  if (!report.transformation) return verdictOf(report);
  std::string text = describeSplit(report).text();
  if (result.sources.status == Status::Unsatisfiable)
    return text + "\n" + verdictOf(report) + textOf(findingsOf(report));
  if (!result.cases.empty())
    text +=
        fmt::format("\n{}:\n\n{}{}", describeOriginOfCases(report), table(caseRows(report)), describeIllFormed(report));
  text += textOf(findingsOf(report));
  if (result.mapping) text += describeMapping(*result.mapping, report.plan).text();
  if (!result.decisions.empty()) text += "\n== All sources\n\n";
  for (const Decision& decision : result.decisions) text += describeDecision(report, decision).text();
  return text + "\n" + verdictOf(report);
}

}  // namespace specimen
