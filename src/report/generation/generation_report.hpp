#pragma once

#include "jobs/generate/generate.hpp"
#include "report/report.hpp"
#include "report/wording/passage.hpp"

/// What `generate` has to say.
namespace specimen {

struct GenerationReport {
  Generation result;
  bool hasFolder = false;  ///< Then the report has no script, even if no file was written.
  WrittenFiles files;
};

/// Without a folder, it is the script, under a summary in comments.
std::string textReport(const GenerationReport& report);
std::string jsonReport(const GenerationReport& report);

/// The part that `find` would report too.
FindReport asFound(const GenerationReport& report);
/// The answer in one line, and any remarks on it in further lines.
std::string verdictOf(const GenerationReport& report);
/// Why there is no object model.
std::vector<Passage> findingsOf(const GenerationReport& report);
/// The headings, and a row a share.
std::vector<Row> shareRows(const Model& model, const std::vector<ReachedShare>& shares);
std::vector<std::string> violatorNames(const Generation& result);

/// A histogram in words.
struct Chart {
  struct Bar {
    std::string label;
    std::int64_t count = 0;
  };

  std::string name;   ///< "Guest.age" or "Guest.bookings".
  std::string range;  ///< Such as "18 to 110, mean 42".
  std::vector<Bar> bars;
};

Chart chartOf(const Model& model, const AttributeProfile& profile);
Chart chartOf(const Model& model, const EndProfile& profile);

}  // namespace specimen
