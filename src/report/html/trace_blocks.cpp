#include "report/html/trace_blocks.hpp"

#include "formats/ocl/literal.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/trace/write_trace.hpp"
#include "report/diagram/trace.hpp"
#include "report/html/page.hpp"

namespace specimen {
namespace {

std::string outcomeOfBreach(const Breach& breach) {
  return breach.isRefusal() ? "refused" : "violation";
}

Tone toneOfBreach(const Breach& breach) {
  return breach.isRefusal() ? Tone::Open : Tone::Bad;
}

Passage shownBreach(const TraceStep& step) {
  const Breach& breach = *step.breach;
  Passage text = titleOf(breach);
  for (const Violation& violation : violationsAfter(step)) {
    if (violation.span.file == breach.span.file && violation.span.begin == breach.span.begin)
      text += Passage("", violation.why);
  }
  return text;
}

/// From 1.
Json stepOf(const Trace& trace, std::size_t number, Page& page) {
  const TraceStep& step = trace.steps[number - 1];
  const Model& model = trace.start.model();
  Blocks blocks;
  for (const std::string& note : step.notes) blocks.push_back(textBlock(note));
  if (step.breach) append(blocks, blocksOf(shownBreach(step), page));
  if (step.rejected) blocks.push_back(textBlock("The state stays as it was. This is what the call would have left:"));
  const std::optional<Type>& result = model.operations[step.call.operation].result;
  if (step.effect && result)
    blocks.push_back(textBlock("It returns " + literalOf(model, step.effect->result, *result) + "."));
  if (const std::optional<Effect>& effect = step.effect ? step.effect : step.rejected) {
    const std::string changes = soilChanges(trace.stateAfter(number - 1), effect->state);
    blocks.push_back(changes.empty() ? textBlock("Nothing changes.") : listingBlock(changes));
  }
  return detail(callText(model, step.call), step.breach ? outcomeOfBreach(*step.breach) : "", std::move(blocks),
                step.breach ? toneOfBreach(*step.breach) : Tone::Neutral);
}

}  // namespace

Passage titleOf(const Breach& breach, const std::string& when) {
  const std::string claim = when + describe(breach);
  return {claim + "\n", Passage::Title{toneOfBreach(breach), outcomeOfBreach(breach), claim, breach.span}};
}

Json traceBlock(const Trace& trace, std::size_t opening, Page& page) {
  Json steps = Json::array();
  for (Json& figure :
       page.figuresOfSteps(trace.steps.size() + 1, [&](std::size_t count) { return diagramAfter(trace, count); })) {
    Json step = steps.empty() ? detail("start", "", {}) : stepOf(trace, steps.size(), page);
    step.update({{"fireable", orNull(fireableAfter(trace, steps.size()))}, {"figure", std::move(figure)}});
    steps.push_back(std::move(step));
  }
  return {{"type", "trace"}, {"notes", trace.notes}, {"steps", std::move(steps)}, {"opening", opening}};
}

Blocks coverageBlocks(const std::vector<CoverageCount>& counts) {
  const auto item = [](const CoverageCount& count) {
    return Json{{"label", count.label}, {"total", count.total}, {"missing", count.missing}};
  };
  return counts.empty() ? Blocks() : Blocks{Json{{"type", "coverage"}, {"items", arrayOf(counts, item)}}};
}

}  // namespace specimen
