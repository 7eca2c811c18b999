#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "eval/atl/execution.hpp"

namespace specimen {

/// Of `check` on an ATL file without errors.
struct AtlCheckReport {
  const atl::Unit* unit = nullptr;
  std::vector<std::string> unknownMetamodels;
};

struct TransformationReport {
  struct Output {
    std::string name;
    std::string path;
    std::optional<std::size_t> objects;  ///< Empty for a text.
  };

  std::optional<atl::Fault> fault;
  std::vector<atl::Fault> warnings;
  std::vector<Output> outputs;
  std::vector<atl::WrittenText> texts;  ///< Those that went into no file.
  std::optional<std::string> value;     ///< Of a query that writes no text.
  std::string undecided;
};

/// The message at its line, then the call stack with the objects that each rule and helper had.
std::string describe(const atl::Fault& fault);

std::string textReport(const AtlCheckReport& report);
std::string textReport(const TransformationReport& report);
std::string jsonReport(const AtlCheckReport& report);
std::string jsonReport(const TransformationReport& report);

}  // namespace specimen
