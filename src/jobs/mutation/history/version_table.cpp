#include "jobs/mutation/history/version_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "base/diagnostic.hpp"

namespace specimen {
namespace {

/// "SPMT" in ASCII.
constexpr std::string_view applicationId = "1397771604";
constexpr std::string_view historyVersion = "1";
constexpr std::array<std::string_view, 4> fateNames{"killed", "survived", "equivalent", "undecided"};

/// The detail of an equivalent mutant whose proof rests on no bound.
constexpr std::string_view forAnyNumberMark = "for any number";

constexpr std::array schema{
    "CREATE TABLE sources (file TEXT PRIMARY KEY, text TEXT NOT NULL)",
    "CREATE TABLE mutants (id TEXT PRIMARY KEY, site TEXT, operator TEXT, file TEXT, offset INTEGER, line INTEGER,"
    " column INTEGER, previous TEXT, new TEXT, time TEXT, verdict TEXT)",
    "CREATE TABLE evidence (id TEXT PRIMARY KEY, meaning TEXT, kills TEXT, space TEXT, verdict TEXT, detail TEXT)"};

std::string valueOf(Database& database, const std::string& sql) {
  return database.run(sql).at(0).at(0);
}

void requireOwn(Database& database, const std::string& path) {
  if (valueOf(database, "PRAGMA application_id") != applicationId) {
    throw InputError({}, fmt::format("'{}' is not a history that `specimen mutate` wrote", path));
  }
  if (valueOf(database, "PRAGMA user_version") != historyVersion) {
    throw InputError({}, fmt::format("another version of Specimen wrote the history '{}'", path));
  }
}

std::string killsAsText(const std::map<std::string, bool>& kills) {
  std::string text;
  for (const auto& [test, isKilled] : kills) text += (isKilled ? "+" : "-") + test + " ";
  return text;
}

std::map<std::string, bool> killsIn(const std::string& text) {
  std::map<std::string, bool> kills;
  std::istringstream words(text);
  for (std::string word; words >> word;) kills.emplace_hint(kills.end(), word.substr(1), word.front() == '+');
  return kills;
}

}  // namespace

std::string_view nameOf(Fate fate) {
  return fateNames.at(static_cast<std::size_t>(fate));
}

Ruling rulingOf(Standing standing, std::string obstacle) {
  if (standing == Standing::Open) return {Fate::Undecided, std::move(obstacle)};
  return {Fate::Equivalent, "", standing == Standing::ForAnyNumber};
}

VersionTable::VersionTable(const std::optional<std::string>& path, Control control) : control_(std::move(control)) {
  if (!path) return;
  Database& database = database_.emplace(*path, true, control_);
  database.transact([&] {
    const bool isBlank = valueOf(database, "SELECT count(*) FROM sqlite_master") == "0" &&
                         valueOf(database, "PRAGMA application_id") == "0";
    if (!isBlank) return;
    database.run(fmt::format("PRAGMA application_id = {}", applicationId));
    database.run(fmt::format("PRAGMA user_version = {}", historyVersion));
    for (const char* table : schema) database.run(table);
  });
  requireOwn(database, *path);
  load(database);
}

void VersionTable::load(Database& database) {
  for (const Database::Fields& row : database.run("SELECT id, meaning, kills, space, verdict, detail FROM evidence")) {
    const auto* const fate = std::ranges::find(fateNames, row[4]);
    if (fate == fateNames.end()) continue;
    Ruling ruling{static_cast<Fate>(fate - fateNames.begin()), row[5]};
    if (ruling.fate == Fate::Equivalent) ruling.forAnyNumber = std::exchange(ruling.detail, "") == forAnyNumberMark;
    evidence_[row[0]] = {row[1], killsIn(row[2]), row[3], std::move(ruling)};
  }
}

void VersionTable::merge(const std::string& path) {
  Database other(path, false, control_);
  requireOwn(other, path);
  load(other);
}

void VersionTable::adopt(std::span<const SourceFile* const> files) {
  if (!database_) return;
  std::vector<Database::Fields> copies;
  for (const SourceFile* file : files) copies.push_back({file->name, file->text});
  database_->transact([&] {
    if (database_->run("SELECT file, text FROM sources ORDER BY rowid") == copies) return;
    database_->run("DELETE FROM mutants");
    database_->run("DELETE FROM sources");
    for (const Database::Fields& copy : copies) database_->run("INSERT OR REPLACE INTO sources VALUES (?, ?)", copy);
  });
}

Evidence VersionTable::evidenceFor(const Mutant& mutant) const {
  const auto found = evidence_.find(mutant.id);
  return found != evidence_.end() ? found->second : Evidence();
}

void VersionTable::record(std::span<const Entry> entries) {
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries) evidence_[entry.mutant->id] = *entry.evidence;
  if (!database_) return;
  database_->transact([&] {
    for (const auto& [mutant, fate, evidence] : entries) {
      const auto [place, replacement] = mutant->inFile();
      const Position position = positionOf(place);
      database_->run(
          "INSERT INTO mutants VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?) ON CONFLICT (id) "
          "DO UPDATE"
          " SET operator = excluded.operator, verdict = excluded.verdict, time = iif(verdict = excluded.verdict, time, "
          "excluded.time)",
          {mutant->id, mutant->site().name, mutant->operatorName, mutant->span.file->name, std::to_string(place.begin),
           std::to_string(position.line), std::to_string(position.column), std::string(textOf(place)), replacement,
           std::string(nameOf(fate))});
      database_->run("INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?, ?, ?)",
                     {mutant->id, evidence->meaning, killsAsText(evidence->kills), evidence->space,
                      std::string(nameOf(evidence->ruling.fate)),
                      evidence->ruling.forAnyNumber ? std::string(forAnyNumberMark) : evidence->ruling.detail});
    }
  });
}

void VersionTable::tidy() {
  if (database_) database_->run("DELETE FROM evidence WHERE id NOT IN (SELECT id FROM mutants)");
}

std::optional<std::string> VersionTable::rebuild(const std::string& path, const std::string& id,
                                                 const Control& control) {
  Database database(path, false, control);
  requireOwn(database, path);
  const auto rows =
      database.run("SELECT text, offset, previous, new FROM mutants JOIN sources USING (file) WHERE id = ?", {id});
  if (rows.empty()) return std::nullopt;
  std::string text = rows[0][0];
  const std::size_t offset = std::strtoull(rows[0][1].c_str(), nullptr, 10);
  const std::string& previous = rows[0][2];
  if (offset > text.size() || text.compare(offset, previous.size(), previous) != 0) {
    throw InputError({}, fmt::format("in '{}', the row of the mutant {} does not fit the source", path, id));
  }
  return text.replace(offset, previous.size(), rows[0][3]);
}

}  // namespace specimen
