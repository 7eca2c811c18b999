#include "report/html/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "formats/soil/write_script.hpp"
#include "report/diagram/render.hpp"
#include "report/wording/words.hpp"
#include "specimen/version.hpp"

namespace specimen {
namespace {

/// docs/limits.md states these.
constexpr std::size_t mostDiagramsOfAPage = 1'000;
constexpr std::size_t mostObjectsWithAScript = 2'000;

bool hasBothSides(const ObjectModel& objects, const Sides& sides) {
  return projection(sides, objects, Side::Source).size() > 0 && projection(sides, objects, Side::Target).size() > 0;
}

Json undrawnBlock() {
  return textBlock(
      fmt::format("This is not drawn: a report holds {} at most.", counted(mostDiagramsOfAPage, "diagram")));
}

}  // namespace

Page::Page(const PageFrame& frame, std::string verdict, const Sides* sides)
    : frame_(frame),
      verdict_(std::move(verdict)),
      sides_(sides),
      files_(frame.modelFiles.begin(), frame.modelFiles.end()) {}

void Page::addShare(std::string_view label, std::size_t count, Tone tone) {
  if (count > 0) shares_.push_back({{"label", label}, {"count", count}, {"tone", nameOf(tone)}});
}

void Page::addSection(std::string_view title, Blocks blocks) {
  if (!blocks.empty()) sections_.push_back({{"title", title}, {"blocks", std::move(blocks)}});
}

void Page::addFindings(const std::vector<Passage>& findings) {
  addSection("Findings", blocksOf(findings, *this));
  findingsText_ += textOf(findings);
}

void Page::addTerms(std::span<const Term> terms) {
  if (terms.empty()) return;
  const auto entry = [&](const Term& term) { return Json{{"name", term.name}, {"place", place(term.expr.span)}}; };
  addSection("Terms", Blocks{Json{{"type", "terms"}, {"items", arrayOf(terms, entry)}}});
}

std::size_t Page::indexOf(const SourceFile* file) {
  // A file that is loaded twice, as a script that two cases open is, appears once.
  const auto found = std::ranges::find_if(files_, [&](const SourceFile* known) {
    return known == file || (known->name == file->name && known->text == file->text);
  });
  const auto index = static_cast<std::size_t>(found - files_.begin());
  if (found == files_.end()) files_.push_back(file);
  return index;
}

Json Page::place(Span span) {
  if (!span) return {};
  span = inHost(span);
  const Position first = positionOf(span);
  const Position end = positionOf({span.file, span.end, span.end});
  return {{"file", indexOf(span.file)}, {"from", {first.line, first.column}}, {"to", {end.line, end.column}}};
}

Json Page::mark(Span span, Tone tone, std::string_view label, Json edit) {
  Json json = place(span);
  if (span) marks_.push_back({{"place", json}, {"tone", nameOf(tone)}, {"label", label}, {"edit", std::move(edit)}});
  return json;
}

bool Page::hasRoomForDiagram() const {
  return diagramCount_ < mostDiagramsOfAPage;
}

Json Page::diagramBlock(std::size_t batch, Diagram diagram) {
  ++diagramCount_;
  batches_[batch].diagrams.push_back(std::move(diagram));
  return {{"type", "figure"}, {"batch", batch}, {"index", batches_[batch].diagrams.size() - 1}};
}

Json Page::figure(const ObjectModel& objects, ObjectView view) {
  if (!hasRoomForDiagram()) return undrawnBlock();
  if (sides_ != nullptr && (view.given != nullptr || hasBothSides(objects, *sides_))) view.sides = sides_;
  Json json = diagramBlock(0, objectDiagram(objects, view));
  if (objects.size() <= mostObjectsWithAScript) json["script"] = soilScript(objects, view.given);
  return json;
}

Json Page::figure(const Passage::Contrast& contrast) {
  return hasRoomForDiagram()
             ? diagramBlock(0, differenceDiagram(contrast.one, contrast.other, contrast.oneTitle, contrast.otherTitle))
             : undrawnBlock();
}

Blocks Page::figuresOfSteps(std::size_t count, const std::function<Diagram(std::size_t)>& diagramOf) {
  // Only the diagrams of a net have the same nodes at each step.
  if (frame_.model.net) batches_.push_back({.areSteps = true});
  const std::size_t batch = frame_.model.net ? batches_.size() - 1 : 0;
  Blocks figures;
  figures.reserve(count);
  for (std::size_t step = 0; step < count; ++step)
    figures.push_back(hasRoomForDiagram() ? diagramBlock(batch, diagramOf(step)) : undrawnBlock());
  return figures;
}

// A run whose diagrams fail, or take too long, still gets its page.
Json Page::drawAll(std::string& failure) const try {
  return arrayOf(batches_, [&](const Batch& batch) {
    return (batch.areSteps ? svgSteps : svgElements)(batch.diagrams, frame_.drawing);
  });
} catch (const InputError& error) {
  failure = error.diagnostics().front().message;
  return {};
} catch (const Stopped& stop) {
  failure = stop.what();
  return {};
}

std::string Page::finish(ClassView view, Blocks aboutModel) {
  const Model& model = frame_.model;
  view.sides = sides_;
  if (!model.classes.empty()) aboutModel.push_back(diagramBlock(0, classDiagram(model, view)));
  addSection("Model", std::move(aboutModel));
  if (!files_.empty()) addSection("Source", Blocks{Json{{"type", "source"}}});
  const Tone tone = !frame_.undecided.empty() ? Tone::Open : frame_.isYes ? Tone::Good : Tone::Bad;
  const std::string undecided = frame_.undecided.empty() ? "" : fmt::format("Undecided: {}.\n", frame_.undecided);
  std::string failure;
  Json diagrams = drawAll(failure);
  const auto file = [](const SourceFile* each) { return Json{{"name", each->name}, {"text", each->text}}; };
  return filledShell(fmt::format("{}{}specimen {}", model.name, model.name.empty() ? "" : ": ", frame_.command),
                     verdict_ + undecided + findingsText_,
                     {{"version", version()},
                      {"command", frame_.command},
                      {"model", model.name},
                      {"tone", nameOf(tone)},
                      {"verdict", linesOf(verdict_ + undecided)},
                      {"shares", std::move(shares_)},
                      {"sections", std::move(sections_)},
                      {"files", arrayOf(files_, file)},
                      {"marks", std::move(marks_)},
                      {"diagrams", std::move(diagrams)},
                      {"drawingFailure", failure}});
}

Json browserBlock(std::string_view noun, const std::vector<Row>& rows,
                  const std::function<Json(std::size_t)>& detailOf) {
  Json details = Json::array();
  for (std::size_t index = 0; index + 1 < rows.size(); ++index) details.push_back(detailOf(index));
  return {{"type", "browser"}, {"noun", noun}, {"rows", rows}, {"details", std::move(details)}};
}

Json detail(std::string_view title, std::string_view summary, Blocks blocks, Tone tone) {
  return {{"title", title}, {"summary", summary}, {"tone", nameOf(tone)}, {"blocks", std::move(blocks)}};
}

}  // namespace specimen
