#pragma once

#include <map>
#include <mutex>

#include "engine/refutation.hpp"
#include "jobs/mutation/history/database.hpp"
#include "jobs/mutation/operators/mutants.hpp"

namespace specimen {

enum class Fate { Killed, Survived, Equivalent, Undecided };

std::string_view nameOf(Fate fate);

/// What has been found of a mutant.
struct Ruling {
  Fate fate = Fate::Undecided;
  std::string detail;         ///< The script or trace that kills a survivor, or why the mutant is undecided.
  bool forAnyNumber = false;  ///< It is equivalent whatever the bounds on objects and values.
};

/// Equivalent, or else undecided for that reason.
Ruling rulingOf(Standing standing, std::string obstacle);

/// What is known of a mutant, with the fingerprints of what that depends on.
struct Evidence {
  std::string meaning;
  std::map<std::string, bool> kills;  ///< By a test's digest.
  std::string space;                  ///< Empty unless the solver has had its say, which is the ruling.
  Ruling ruling;
};

/// One copy of the source, and a row for each mutant. docs/formats.md describes the file. All members throw InputError,
/// and Stopped while they wait for another process.
class VersionTable {
 public:
  /// Without a path it lasts for this run only.
  explicit VersionTable(const std::optional<std::string>& path, Control control = {});

  /// Takes in the evidence of another file, which wins over its own.
  void merge(const std::string& path);
  /// If the source has changed, its copy is replaced and the rows of the old one go; their evidence stays.
  void adopt(std::span<const SourceFile* const> files);
  Evidence evidenceFor(const Mutant& mutant) const;

  struct Entry {
    const Mutant* mutant = nullptr;
    Fate fate = Fate::Undecided;
    const Evidence* evidence = nullptr;
  };
  /// Several threads may call this at once.
  void record(std::span<const Entry> entries);
  /// Drops the evidence for mutants without a row.
  void tidy();

  /// The mutant's whole file, if there is a row with this id.
  static std::optional<std::string> rebuild(const std::string& path, const std::string& id, const Control& control);

 private:
  void load(Database& database);

  Control control_;
  std::optional<Database> database_;
  std::map<std::string, Evidence> evidence_;  ///< By id.
  std::mutex mutex_;
};

}  // namespace specimen
