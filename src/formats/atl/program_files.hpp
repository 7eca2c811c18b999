#pragma once

#include <deque>
#include <map>

#include "base/diagnostic.hpp"
#include "eval/atl/execution.hpp"

namespace specimen::atl {

/// Paths by the names that a module has for them.
using NamedPaths = std::map<std::string, std::string>;

/// A module or query, with its libraries and metamodels.
class ProgramFiles {
 public:
  /// A library that is not given lies beside the file that uses it. A metamodel that is not given is named by an
  /// `@path` or `@nsURI` comment. Throws InputError.
  ProgramFiles(const std::string& path, const NamedPaths& metamodels, const NamedPaths& libraries, Sources& sources,
               std::vector<Diagnostic>& warnings);
  ProgramFiles(const ProgramFiles&) = delete;
  ProgramFiles& operator=(const ProgramFiles&) = delete;
  ~ProgramFiles() = default;

  /// It may be a library, or lack metamodels.
  const Program& program() const { return program_; }
  const std::vector<Diagnostic>& unfoundFiles() const { return unfound_; }
  /// Throws InputError unless it can be run.
  const Program& runnable() const;

 private:
  std::deque<Unit> units_;
  std::map<std::string, Model> models_;  ///< By file.
  Program program_;
  std::vector<Diagnostic> unfound_;  ///< The comments that lead to no file.
};

}  // namespace specimen::atl
