#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/control.hpp"

struct sqlite3;

namespace specimen {

/// A connection to an SQLite file. Every failure is an InputError that names the file. A wait for another
/// process's lock ends with Stopped.
class Database {
 public:
  using Fields = std::vector<std::string>;

  Database(std::string path, bool mayCreate, Control control);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database() = default;

  /// Runs one statement with a text for each `?`, and returns its rows.
  std::vector<Fields> run(const std::string& sql, const Fields& arguments = {});
  /// Runs `work` so that a reader, or a run that is killed, sees all of its changes or none.
  void transact(const std::function<void()>& work);

 private:
  void require(bool succeeded) const;

  std::string path_;
  Control control_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace specimen
