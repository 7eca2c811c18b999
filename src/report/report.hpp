#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/check.hpp"
#include "jobs/classify.hpp"
#include "jobs/find.hpp"

/// What each command has to say. A report may be cut short at any point, even before the model was read, and so
/// points to nothing that it does not need for what it has.
namespace specimen {

struct CheckReport {
  const Model* model = nullptr;
  std::optional<ObjectModel> state;
  CheckResult result;
};

struct EvalReport {
  std::optional<Value> value;
  std::optional<std::string> type;
  std::string undecided;
};

/// For each object model of a result, the paths of its files, one a format. Empty without `--out`.
using WrittenFiles = std::vector<std::vector<std::string>>;

struct FindReport {
  const ObjectModel* given = nullptr;  ///< Set for a completion.
  FindResult result;
  WrittenFiles files;
};

struct ClassifyReport {
  std::vector<Term> terms;
  Classification result;
  WrittenFiles files;
};

}  // namespace specimen
