#include "report/exploration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/trace/write_trace.hpp"
#include "report/json_parts.hpp"
#include "report/simulation.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

using Question = Exploration::Question;

std::string_view nameOf(TracePurpose purpose) {
  constexpr std::array<std::string_view, 4> names{"target", "violation", "deadlock", "coverage"};
  return names.at(static_cast<std::size_t>(purpose));
}

std::string headlineOfTrace(const FoundTrace& found) {
  const std::size_t length = found.trace.steps.size();
  const std::string when = length == 0 ? "in the starting state" : "after " + counted(length, "step");
  if (found.purpose == TracePurpose::Target) return fmt::format("The target holds {}", when);
  if (found.purpose == TracePurpose::Deadlock) return fmt::format("A deadlock: nothing can fire {}", when);
  return fmt::format("A violation at step {}", length);
}

Passage shownTrace(const FoundTrace& found) {
  const std::string headline = headlineOfTrace(found);
  Passage passage(headline + ".\n\n", Passage::Title{found.purpose == TracePurpose::Target ? Tone::Good : Tone::Bad,
                                                     std::string(nameOf(found.purpose)), headline});
  std::string steps;
  for (std::size_t number = 1; number <= found.trace.steps.size(); ++number) steps += stepView(found.trace, number, {});
  return passage + Passage(steps.empty() ? "" : steps + "\n", &found.trace);
}

std::string withinSteps(const Exploration& result) {
  return "within " + counted(result.undecided.empty() ? result.steps : result.stepsSearched.value_or(0), "step");
}

std::string restrictionLines(const Exploration& result) {
  std::string text = result.restrictions.empty() ? "" : "That is within these bounds:\n";
  for (const std::string& restriction : result.restrictions) text += fmt::format("  {}\n", restriction);
  return text;
}

std::string verdictOnTraces(const Exploration& result) {
  const bool isReach = result.question == Question::Reach;
  if (result.traces.empty()) {
    if (!result.undecided.empty() && result.stepsSearched.value_or(0) == 0)
      return "Not even the first step is decided.\n";
    return fmt::format("{} {}{}.\n", isReach ? "No trace reaches the target" : "No violation and no deadlock",
                       withinSteps(result),
                       result.undecided.empty() ? "" : fmt::format("; {} were asked for", result.steps)) +
           restrictionLines(result);
  }
  const FoundTrace& first = result.traces.front();
  std::string text = fmt::format("{} {}{}.\n",
                                 isReach                                                  ? "Reached in"
                                 : result.traces.back().purpose == TracePurpose::Deadlock ? "Deadlock after"
                                                                                          : "Violated in",
                                 counted(result.traces.back().trace.steps.size(), "step"),
                                 first.isShortest && result.traces.back().isShortest
                                     ? "; no shorter trace does that"
                                     : "; a shorter trace may exist: " + result.undecided);
  if (!isReach && result.traces.back().purpose == TracePurpose::Deadlock)
    return text + fmt::format("No violation {}.\n", withinSteps(result)) + restrictionLines(result);
  return result.traces.back().trace.steps.size() > 1 ? text + restrictionLines(result) : text;
}

std::vector<Row> coverageRows(const Exploration& result) {
  std::vector<Row> rows{{"criterion", "goals", "covered"}};
  for (const CoverageCount& count : countsOfGoals(result.goals))
    rows.push_back({count.label, std::to_string(count.total), std::to_string(count.total - count.missing.size())});
  return rows;
}

std::vector<Passage> uncoveredGoals(const Exploration& result) {
  std::string missing;
  for (const CoverGoal& goal : result.goals) {
    if (!goal.trace) missing += fmt::format("  {}\n", printable(goal.name));
  }
  if (missing.empty()) return {};
  const std::string headline = fmt::format("No trace {} covers", withinSteps(result));
  return {Passage(headline + ":\n", Passage::Title{Tone::Open, "not covered", headline}) +
          Passage(missing + restrictionLines(result) + "\n", Passage::Listing{})};
}

std::string_view statusOf(const ExplorationReport& report) {
  if (!report.undecided().empty()) return "unknown";
  if (report.result.question == Question::Cover) return report.isYes() ? "covered" : "uncovered";
  return report.result.traces.empty() && !report.result.ofStart ? "none" : "found";
}

Json breachOrNull(const std::optional<Breach>& breach) {
  return breach ? toJson(*breach) : Json();
}

Json foundTraceJson(const ExplorationReport& report, const FoundTrace& found) {
  const Trace& trace = found.trace;
  const auto index = static_cast<std::size_t>(&found - report.result.traces.data());
  const auto call = [&](const TraceStep& step) { return callText(trace.start.model(), step.call); };
  return {{"kind", nameOf(found.purpose)},
          {"length", trace.steps.size()},
          {"shortest", found.isShortest},
          {"calls", arrayOf(trace.steps, call)},
          {"violation", breachOrNull(trace.steps.empty() ? std::nullopt : trace.steps.back().breach)},
          {"file", unlessEmpty(report.files.empty() ? "" : report.files[index])},
          {"text", traceFile(trace)}};
}

}  // namespace

bool ExplorationReport::isYes() const {
  const auto isDeadTransition = [](const CoverGoal& goal) {
    return goal.criterion == Criterion::Transitions && !goal.trace;
  };
  if (result.question == Question::Cover) return std::ranges::none_of(result.goals, isDeadTransition);
  return result.question == Question::Reach ? !result.traces.empty() : result.traces.empty() && !result.ofStart;
}

std::string ExplorationReport::undecided() const {
  const auto isCovered = [](const CoverGoal& goal) { return goal.trace.has_value(); };
  const bool claimsNone = result.traces.empty() || !std::ranges::all_of(result.goals, isCovered);
  return claimsNone ? result.undecided : "";
}

std::string verdictOf(const ExplorationReport& report) {
  const Exploration& result = report.result;
  if (result.ofStart) return "Violated in the starting state.\n";
  if (result.question != Question::Cover) return verdictOnTraces(result);
  std::size_t steps = 0;
  for (const FoundTrace& found : result.traces) steps += found.trace.steps.size();
  const auto covered =
      std::ranges::count_if(result.goals, [](const CoverGoal& goal) { return goal.trace.has_value(); });
  return fmt::format("{} of {} covered by {} with {}.\n", covered, counted(result.goals.size(), "goal"),
                     counted(result.traces.size(), "trace"), counted(steps, "step"));
}

std::vector<Passage> findingsOf(const ExplorationReport& report) {
  const Exploration& result = report.result;
  if (result.ofStart) {
    const std::string headline = "A violation before any step";
    return {Passage(headline + ".\n\n", Passage::Title{Tone::Bad, "violation", headline, result.ofStart->span}) +
            Passage(breachView(*result.ofStart, nullptr, {}) + "\n", Passage::Listing{})};
  }
  if (result.question == Question::Cover) return uncoveredGoals(result);
  return mapped(result.traces, shownTrace);
}

std::string textReport(const ExplorationReport& report) {
  const std::string written = report.files.empty() ? "" : fmt::format("Wrote {}.\n", listed(report.files));
  const bool isCover = report.result.question == Question::Cover;
  return (isCover ? table(coverageRows(report.result)) + "\n" : "") + textOf(findingsOf(report)) + verdictOf(report) +
         written;
}

std::string jsonReport(const ExplorationReport& report) {
  const Exploration& result = report.result;
  const auto goal = [](const CoverGoal& one) {
    return Json{{"criterion", nameOf(one.criterion)}, {"name", one.name}, {"trace", orNull(one.trace)}};
  };
  return print({{"status", statusOf(report)},
                {"steps", result.steps},
                {"stepsSearched", orNull(result.stepsSearched)},
                {"traces", arrayOf(result.traces, [&](const FoundTrace& one) { return foundTraceJson(report, one); })},
                {"goals", arrayOf(result.goals, goal)},
                {"startViolation", breachOrNull(result.ofStart)},
                {"forAnyNumber", result.standing() == Standing::ForAnyNumber},
                {"restrictions", result.restrictions},
                {"undecided", unlessEmpty(result.undecided)}});
}

std::vector<CoverageCount> countsOfGoals(const std::vector<CoverGoal>& goals) {
  std::vector<CoverageCount> counts;
  for (const Criterion criterion : criteriaNamed({})) {
    CoverageCount count{.label = std::string(nameOf(criterion))};
    for (const CoverGoal& goal : goals) {
      if (goal.criterion != criterion) continue;
      ++count.total;
      if (!goal.trace) count.missing.push_back(goal.name);
    }
    if (count.total > 0) counts.push_back(std::move(count));
  }
  return counts;
}

}  // namespace specimen
