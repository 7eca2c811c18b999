#include "report/trace_results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "formats/trace/write_trace.hpp"

namespace specimen {
namespace {

std::string breachSentence(const TraceDifference& difference) {
  if (!difference.breach)
    return fmt::format("{} should violate {}, but fires", difference.subject, difference.expected);
  if (!difference.expected.empty()) {
    return fmt::format("{} should violate {}, but {}", difference.subject, difference.expected,
                       describe(*difference.breach));
  }
  return fmt::format("{} {}: {}", difference.subject, difference.breach->isRefusal() ? "is refused" : "is a violation",
                     describe(*difference.breach));
}

std::string sentenceFor(const TraceDifference& difference) {
  switch (difference.kind) {
    case TraceDifference::Kind::Unreadable:
      return difference.detail;
    case TraceDifference::Kind::Start:
      return describe(*difference.breach);
    case TraceDifference::Kind::Fireable:
      return fmt::format("{} should {}be fireable, but is{}", difference.subject,
                         difference.actual == "fireable" ? "not " : "", difference.actual == "fireable" ? "" : " not");
    case TraceDifference::Kind::Breach:
      return breachSentence(difference);
    case TraceDifference::Kind::Value:
      break;
  }
  return fmt::format("{} should be {}, but is {}", difference.subject, difference.expected, difference.actual);
}

std::string conditionText(const Model& model, const PreconditionPart& part) {
  std::string text;
  for (const char byte : textOf(part.expr->span ? part.expr->span : part.precondition->span)) {
    const bool isBlank = byte == ' ' || byte == '\n' || byte == '\t';
    if (!isBlank || !text.ends_with(' ')) text += isBlank ? ' ' : byte;
  }
  return fmt::format("{}::{}: {}", nameOf(model, part.operation), part.precondition->name, text);
}

}  // namespace

Change changeOf(const TraceDifference& difference) {
  return {Change::Kind::Step,
          difference.subject,
          difference.expected,
          difference.actual,
          difference.span || !difference.breach ? difference.span : difference.breach->span,
          sentenceFor(difference),
          difference.step};
}

std::vector<CoverageCount> coverageCounts(const Model& model, const Coverage& coverage) {
  const std::string noun = model.net ? "transition" : "operation";
  const std::size_t count = coverage.operations.size();
  CoverageCount singles{"transitions", noun + "s", count};
  CoverageCount pairs{"pairs", noun + " pairs", count * count};
  CoverageCount conditions{"conditions", "conditions, true and false", 2 * coverage.parts.size()};
  for (const OperationId first : coverage.operations) {
    if (!coverage.fired.contains(first)) singles.missing.push_back(nameOf(model, first));
    for (const OperationId second : coverage.operations) {
      if (!coverage.pairs.contains({first, second}))
        pairs.missing.push_back(nameOf(model, first) + " then " + nameOf(model, second));
    }
  }
  for (const PreconditionPart& part : coverage.parts) {
    if (!part.wasTrue) conditions.missing.push_back("true in " + conditionText(model, part));
    if (!part.wasNotTrue) conditions.missing.push_back("false in " + conditionText(model, part));
  }
  return {singles, pairs, conditions};
}

std::string coverageText(const std::vector<CoverageCount>& counts) {
  constexpr std::size_t shownMissing = 5;
  std::string text;
  for (const CoverageCount& count : counts) {
    text += fmt::format("  {}: {} of {}\n", count.label, count.total - count.missing.size(), count.total);
    const std::size_t named = std::min(count.missing.size(), shownMissing);
    for (const std::string& missing : std::span(count.missing).first(named))
      text += "    never " + printable(missing) + "\n";
    if (named < count.missing.size()) text += fmt::format("    and {} more\n", count.missing.size() - named);
  }
  return counts.empty() ? "" : "Coverage:\n" + text + "\n";
}

}  // namespace specimen
