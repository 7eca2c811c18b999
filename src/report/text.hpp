#pragma once

#include <string>

#include "engine/outcome.hpp"
#include "report/report.hpp"
#include "report/wording/passage.hpp"

/// Reports for people.
namespace specimen {

std::string textReport(const CheckReport& report);
std::string textReport(const EvalReport& report);
/// If there are object models and no files, all but their scripts is comment, so that the text itself is a script.
std::string textReport(const FindReport& report);
std::string textReport(const ClassifyReport& report);

/// The answer in one line, and any remarks on it in further lines.
std::string verdictOf(const CheckReport& report);
std::string verdictOf(const FindReport& report);
std::string verdictOf(const ClassifyReport& report);

/// One for each violated rule.
std::vector<Passage> findingsOf(const CheckReport& report);
/// What an object model has or, if it completes `given`, adds.
std::string describeContent(const ObjectModel& objects, const ObjectModel* given);
/// The headings, and a row a class.
std::vector<Row> classRows(const ClassifyReport& report);
/// The combinations that cannot occur, with the reasons that are known.
Passage impossibleCombinations(const ClassifyReport& report);

/// What `--stats` prints about a run that took `total`.
std::string describe(const Statistics& statistics, Statistics::Clock::duration total);

}  // namespace specimen
