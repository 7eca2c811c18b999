#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>

namespace specimen::relational {

/// The text itself if it is an identifier. Otherwise '_' stands for each other character, and before a leading digit.
std::string identifierFrom(std::string_view text);

/// In one case and without what separates words, so that "First name", "first_name" and "firstName" are alike.
std::string looseName(std::string_view text);

/// Hands out names that SQLite, PostgreSQL and the usual file systems all take, and all tell apart.
class NamePool {
 public:
  /// Tables share their names with indexes and files.
  enum class Use { Tables, Columns };

  explicit NamePool(Use use);

  /// The wanted name, or the nearest that is free.
  std::string take(std::string_view wanted);
  bool isFree(std::string_view name) const;

 private:
  Use use_;
  std::unordered_set<std::string> taken_;  ///< Case-folded.
};

}  // namespace specimen::relational
