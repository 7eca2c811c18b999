#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "base/control.hpp"
#include "model/model.hpp"

/// Each result as one page that needs no other file. docs/reports.md describes it.
namespace specimen {

struct Analysis;
struct CheckReport;
struct ClassifyReport;
struct ExplorationReport;
struct FindReport;
struct GenerationReport;
struct MutationReport;
struct SimulationReport;
struct TestReport;
struct ValidationReport;

/// What a page says of the run, whatever its result is.
struct PageFrame {
  std::string command;
  const Model& model;  ///< Empty if the work ended before it was read.
  std::span<const SourceFile* const> modelFiles;
  std::string undecided;
  bool isYes = false;
  Control drawing;  ///< If it stops, the page has no diagrams, and says so.
};

std::string htmlReport(const CheckReport& report, const PageFrame& frame);
std::string htmlReport(const FindReport& report, const PageFrame& frame);
std::string htmlReport(const ClassifyReport& report, const PageFrame& frame);
std::string htmlReport(const GenerationReport& report, const PageFrame& frame);
std::string htmlReport(const Analysis& analysis, const PageFrame& frame);
std::string htmlReport(const ValidationReport& report, const PageFrame& frame);
std::string htmlReport(const MutationReport& report, const PageFrame& frame);
std::string htmlReport(const SimulationReport& report, const PageFrame& frame);
std::string htmlReport(const ExplorationReport& report, const PageFrame& frame);
std::string htmlReport(const TestReport& report, const PageFrame& frame);

/// Changes nothing: asks before a search whether a page could be written there. Throws InputError.
void checkHtmlFile(const std::filesystem::path& path);
inline constexpr std::string_view pageMark = R"(<meta name="generator" content="Specimen report)";

}  // namespace specimen
