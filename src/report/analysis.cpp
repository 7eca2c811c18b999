#include "report/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/utf8.hpp"
#include "formats/soil/write_script.hpp"
#include "report/json_parts.hpp"
#include "report/wording/text_parts.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

// JSON has them all.
constexpr std::size_t shownRepairs = 10;

struct Wording {
  std::string_view id;
  std::string_view noun;
};

const Wording& wordingOf(FlawKind kind) {
  static constexpr std::array<Wording, 6> wordings{{{"contradiction", "contradiction"},
                                                    {"dead-class", "dead class"},
                                                    {"dead-association", "dead association"},
                                                    {"undefined", "undefined navigation"},
                                                    {"vacuous", "vacuous invariant"},
                                                    {"redundant", "redundant invariant"}}};
  return wordings[static_cast<std::size_t>(kind)];
}

Passage indentedScript(const ObjectModel& objects) {
  if (objects.size() == 0) return "    -- the empty object model\n";
  std::string text;
  for (const char byte : soilScript(objects)) {
    if (byte != '\n' && (text.empty() || text.back() == '\n')) text += "    ";
    text += byte;
  }
  return {std::move(text), objects};
}

Passage justified(std::string_view claim, const Reason& reason) {
  return fmt::format("{} ({}), {}\n", claim, scopeOf(reason),
                     reason.conflict.causes.empty() ? "whatever the other constraints are." : "because of:") +
         shown(reason);
}

Passage describeDead(const Flaw& flaw, std::string_view claim) {
  if (flaw.reason) return justified(claim, *flaw.reason);
  if (flaw.deadClasses.empty()) return fmt::format("{}, as it is abstract and has no concrete subclass.\n", claim);
  return fmt::format("{}, as {} can have no objects.\n", claim, listed(flaw.deadClasses));
}

Passage describeBody(const Flaw& flaw) {
  switch (flaw.kind) {
    case FlawKind::Contradiction:
      return fmt::format("these cannot hold together, {}:\n", scopeOf(*flaw.reason)) + shown(*flaw.reason);
    case FlawKind::DeadClass:
      return describeDead(flaw, "it can have no objects");
    case FlawKind::DeadAssociation:
      return describeDead(flaw, "it can have no links");
    case FlawKind::Undefined:
      return "this can be undefined, and the invariant then fails:\n" + excerpts({flaw.span}) +
             fmt::format("  as it does for {} here:\n", listed(flaw.violators)) + indentedScript(*flaw.example);
    case FlawKind::Vacuous:
      if (!flaw.reason) return describeDead(flaw, "it applies to nothing");
      return "no object gets past its guard:\n" + excerpts(flaw.reason->conflict.goalParts) +
             justified("  That is so", *flaw.reason);
    case FlawKind::Redundant:
      break;
  }
  return justified("it cannot be violated", *flaw.reason);
}

Passage describe(const Flaw& flaw, std::string_view noun, Tone tone) {
  const bool isNamed = flaw.kind != FlawKind::Contradiction;
  const bool isUndefined = flaw.kind == FlawKind::Undefined;
  const bool showsItsPlace = isUndefined || (flaw.kind == FlawKind::Vacuous && flaw.reason);
  return Passage(fmt::format("\n{}{}{}: ", flaw.span ? locationOf(flaw.span) + ": " : "", noun,
                             isNamed ? (isUndefined ? " in " : " ") + printable(flaw.name) : ""),
                 Passage::Title{tone, std::string(noun), flaw.name, showsItsPlace ? Span() : flaw.span}) +
         describeBody(flaw);
}

Passage describe(const Implication& implication) {
  const std::string property = printable(textOf(implication.property));
  const auto title = [&](Tone tone) {
    return Passage("\n" + property + "\n", Passage::Title{tone, "property", property});
  };
  if (!implication.follows) return title(Tone::Open) + "  Whether this follows is undecided.\n";
  if (implication.counterexample)
    return title(Tone::Bad) + "  This does not follow. A counterexample:\n" +
           indentedScript(*implication.counterexample);
  return title(Tone::Good) + (implication.reason ? justified("  This follows", *implication.reason)
                                                 : "  This follows, as anything does from a contradiction.\n");
}

Passage describeRepairs(const std::vector<std::vector<Cause>>& repairs) {
  std::string list;
  for (std::size_t i = 0; i < std::min(repairs.size(), shownRepairs); ++i) {
    for (const Cause& cause : repairs[i])
      list += fmt::format("{:>5} {}\n", &cause == &repairs[i].front() ? fmt::format("{}.", i + 1) : "and",
                          summaryOf(cause));
  }
  if (repairs.size() > shownRepairs) list += fmt::format("  and {} more\n", repairs.size() - shownRepairs);
  return Passage("\n", Passage::Title{Tone::Neutral, "repairs", "What could be left out"}) +
         "There is an object model without any one of these sets, of which the smallest come first:\n" +
         Passage(std::move(list), Passage::Listing());
}

Passage describeOpen(const std::vector<Analysis::Open>& open) {
  std::map<FlawKind, std::vector<std::string>> names;
  for (const Analysis::Open& each : open) names[each.kind].push_back(each.name);
  const std::string claim = "These checks are undecided";
  Passage text("\n" + claim + ":\n", Passage::Title{Tone::Open, "undecided", claim});
  for (const auto& [kind, some] : names) text += fmt::format("  {}: {}\n", wordingOf(kind).noun, listed(some));
  return text;
}

std::string describeStatus(const Analysis& analysis) {
  if (analysis.status == Status::Unknown) return "Unknown: no object model was found so far, and no contradiction.\n";
  if (analysis.status == Status::Satisfiable) return "Satisfiable: there is an object model.\n";
  return fmt::format("Unsatisfiable: there is no object model {}.\n", extentInWords(analysis.forAnyNumber));
}

std::string summaryOf(const Analysis& analysis) {
  std::map<FlawKind, std::size_t> counts;
  for (const Flaw& flaw : analysis.flaws) ++counts[flaw.kind];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts) parts.push_back(counted(count, wordingOf(kind).noun));
  const bool isComplete = analysis.hasAllConflicts && analysis.open.empty() && analysis.undecided.empty();
  return fmt::format("{}{}.\n", parts.empty() ? "No findings" : fmt::to_string(fmt::join(parts, ", ")),
                     isComplete ? "" : " so far: there may be more");
}

Json scriptOf(const std::optional<ObjectModel>& objects) {
  return objects ? Json(soilScript(*objects)) : Json();
}

Json toJson(const Flaw& flaw) {
  Json json{{"kind", wordingOf(flaw.kind).id}, {"name", flaw.name}, {"location", locationOf(flaw.span)}};
  json.update(fieldsOf(flaw.reason));
  std::vector<Span> parts;
  if (flaw.kind == FlawKind::Undefined) parts = {flaw.span};
  if (flaw.kind == FlawKind::Vacuous && flaw.reason) parts = flaw.reason->conflict.goalParts;
  json["parts"] = toJson(parts);
  json["deadClasses"] = flaw.deadClasses;
  json["example"] = scriptOf(flaw.example);
  json["objects"] = flaw.violators;
  return json;
}

Json toJson(const Implication& implication) {
  Json json{{"property", textOf(implication.property)},
            {"follows", orNull(implication.follows)},
            {"counterexample", scriptOf(implication.counterexample)}};
  json.update(fieldsOf(implication.reason));
  return json;
}

}  // namespace

std::string_view nameOf(FlawKind kind) {
  return wordingOf(kind).id;
}

std::string verdictOf(const Analysis& analysis) {
  return (analysis.status == Status::Unknown ? "" : summaryOf(analysis)) + describeStatus(analysis);
}

std::vector<Passage> findingsOf(const Analysis& analysis) {
  std::vector<Passage> findings;
  if (analysis.status == Status::Unknown) return findings;
  for (const Implication& implication : analysis.implications) findings.push_back(describe(implication));
  for (const Flaw& flaw : analysis.flaws) {
    findings.push_back(
        describe(flaw, wordingOf(flaw.kind).noun, flaw.kind <= FlawKind::DeadAssociation ? Tone::Bad : Tone::Open));
  }
  for (const Flaw& flaw : analysis.unchallenged)
    findings.push_back(describe(flaw, "note: the bounds are too tight to test", Tone::Neutral));
  if (!analysis.repairs.empty()) findings.push_back(describeRepairs(analysis.repairs));
  if (!analysis.open.empty()) findings.push_back(describeOpen(analysis.open));
  return findings;
}

std::string textReport(const Analysis& analysis) {
  if (analysis.status == Status::Unknown) return verdictOf(analysis);
  return describeStatus(analysis) + textOf(findingsOf(analysis)) + "\n" + summaryOf(analysis);
}

std::string jsonReport(const Analysis& analysis) {
  std::vector<Conflict> conflicts;
  for (const Flaw& flaw : analysis.flaws) {
    if (flaw.kind == FlawKind::Contradiction) conflicts.push_back(flaw.reason->conflict);
  }
  const auto each = [](const auto& item) { return toJson(item); };
  const auto unchallenged = [](const Flaw& flaw) {
    Json json{{"name", flaw.name}, {"location", locationOf(flaw.span)}};
    json.update(fieldsOf(flaw.reason));
    return json;
  };
  const auto open = [](const Analysis::Open& check) {
    return Json{{"kind", wordingOf(check.kind).id}, {"name", check.name}};
  };
  return print({{"status", nameOf(analysis.status)},
                {"undecided", unlessEmpty(analysis.undecided)},
                {"forAnyNumber", analysis.status == Status::Unsatisfiable ? Json(analysis.forAnyNumber) : Json()},
                {"findings", arrayOf(analysis.flaws, each)},
                {"conflicts", toJson(conflicts)},
                {"conflictsAreMinimal", std::ranges::all_of(conflicts, &Conflict::isMinimal)},
                {"conflictsAreAll", analysis.status != Status::Unknown && analysis.hasAllConflicts},
                {"repairs", arrayOf(analysis.repairs, [&](const auto& repair) { return arrayOf(repair, each); })},
                {"implications", arrayOf(analysis.implications, each)},
                {"unchallenged", arrayOf(analysis.unchallenged, unchallenged)},
                {"open", arrayOf(analysis.open, open)}});
}

}  // namespace specimen
