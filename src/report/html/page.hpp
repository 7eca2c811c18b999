#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ground/space/problem.hpp"
#include "report/diagram/uml.hpp"
#include "report/html/html_report.hpp"
#include "report/html/passage_blocks.hpp"
#include "report/json_parts.hpp"

namespace specimen {

/// Collects the data of a page: sections of blocks, each a JSON object whose `type` names its view in page/blocks.js.
/// Blocks refer to source files and diagrams by their index.
class Page {
 public:
  /// The first line of the verdict is the headline. With `sides`, diagrams put source and target side by side.
  Page(const PageFrame& frame, std::string verdict, const Sides* sides = nullptr);

  /// A part of the bar under the verdict.
  void addShare(std::string_view label, std::size_t count, Tone tone);
  /// Those that are empty are left out.
  void addSection(std::string_view title, Blocks blocks);
  void addFindings(const std::vector<Passage>& findings);
  void addTerms(std::span<const Term> terms);

  /// Null for the empty span.
  Json place(Span span);
  /// The same, and highlights it in the whole source. `edit` is a block that says more.
  Json mark(Span span, Tone tone, std::string_view label, Json edit = {});

  /// The diagram of an object model, with its script.
  Json figure(const ObjectModel& objects, ObjectView view = {});
  Json figure(const Passage::Contrast& contrast);
  /// One for each state of a trace.
  Blocks figuresOfSteps(std::size_t count, const std::function<Diagram(std::size_t)>& diagramOf);

  /// Adds the model's diagram, after `aboutModel`, and its source. Gives the whole file.
  std::string finish(ClassView view = {}, Blocks aboutModel = {});

 private:
  /// Diagrams that are laid out in one go.
  struct Batch {
    std::vector<Diagram> diagrams;
    bool areSteps = false;
  };

  std::size_t indexOf(const SourceFile* file);
  bool hasRoomForDiagram() const;
  Json diagramBlock(std::size_t batch, Diagram diagram);
  Json drawAll(std::string& failure) const;

  const PageFrame& frame_;
  std::string verdict_;
  std::string findingsText_;
  const Sides* sides_;
  Json shares_ = Json::array();
  Json sections_ = Json::array();
  Json marks_ = Json::array();
  std::vector<const SourceFile*> files_;
  std::vector<Batch> batches_{1};
  std::size_t diagramCount_ = 0;
};

/// A table that can be filtered, with a detail for each row. `rows` starts with the headings.
Json browserBlock(std::string_view noun, const std::vector<Row>& rows,
                  const std::function<Json(std::size_t)>& detailOf);
Json detail(std::string_view title, std::string_view summary, Blocks blocks, Tone tone = Tone::Neutral);

/// page.html with its styles and scripts, as the build embeds it.
std::string_view pageShell();

/// The shell around the data that its script shows. `fallback` is for readers who run no script.
std::string filledShell(std::string_view title, std::string_view fallback, const Json& data);

}  // namespace specimen
