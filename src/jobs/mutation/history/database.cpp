#include "jobs/mutation/history/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <filesystem>
#include <thread>

#include "base/diagnostic.hpp"
#include "base/system/waiting.hpp"

namespace specimen {

namespace {

/// SQLite asks this whether to try a lock again.
int waitForOthers(void* control, int tries) {
  constexpr std::chrono::minutes longestWait{1};
  if (tries * pollInterval >= longestWait || static_cast<const Control*>(control)->shouldStop()) return 0;
  std::this_thread::sleep_for(pollInterval);
  return 1;
}

}  // namespace

Database::Database(std::string path, bool mayCreate, Control control)
    : path_(std::move(path)), control_(std::move(control)), connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  // SQLite gives some relative names, such as ":memory:", a meaning of their own.
  const int code = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &opened,
                                   SQLITE_OPEN_READWRITE | (mayCreate ? SQLITE_OPEN_CREATE : 0), nullptr);
  connection_.reset(opened);
  require(code == SQLITE_OK);
  sqlite3_busy_handler(opened, waitForOthers, &control_);
}

void Database::require(bool succeeded) const {
  if (succeeded) return;
  if (sqlite3_errcode(connection_.get()) == SQLITE_BUSY) control_.throwIfStopped();
  throw InputError({}, fmt::format("cannot use '{}': {}", path_, sqlite3_errmsg(connection_.get())));
}

std::vector<Database::Fields> Database::run(const std::string& sql, const Fields& arguments) {
  sqlite3_stmt* prepared = nullptr;
  require(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr) == SQLITE_OK);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int position = 0;
  for (const std::string& argument : arguments) {
    require(sqlite3_bind_text64(prepared, ++position, argument.data(), argument.size(), nullptr, SQLITE_UTF8) ==
            SQLITE_OK);
  }
  std::vector<Fields> rows;
  for (int code = sqlite3_step(prepared); code != SQLITE_DONE; code = sqlite3_step(prepared)) {
    require(code == SQLITE_ROW);
    Fields& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
      const unsigned char* text = sqlite3_column_text(prepared, column);
      row.emplace_back(text, text + sqlite3_column_bytes(prepared, column));
    }
  }
  return rows;
}

void Database::transact(const std::function<void()>& work) {
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

}  // namespace specimen
