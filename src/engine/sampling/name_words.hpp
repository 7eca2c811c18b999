#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace specimen {

/// The words of an identifier, in lower case: `vatID`, `vat_id` and `VatId2` all have "vat" and "id".
class NameWords {
 public:
  NameWords() = default;
  explicit NameWords(std::string_view identifier);

  /// Those that say what the thing is: what comes before "of", "per", "in" and the like, the last word first.
  /// Joins of words come before their parts, so `firstName` gives "firstname", "name" and "first".
  const std::vector<std::string>& heads() const { return heads_; }
  /// Whether any word, or any join of two, is in a list of words.
  bool hasAny(std::string_view list) const;
  /// The first of several words, or nothing.
  std::string_view leadingWord() const { return all_.size() > 1 ? std::string_view(all_.back()) : ""; }

 private:
  std::vector<std::string> heads_;
  std::vector<std::string> all_;
};

/// Whether a list of words, which are parted by blanks, has this one or its singular.
bool isListed(std::string_view word, std::string_view list);

/// The first of the rows whose `words` list the most telling head of the name, or nullptr.
template <class Rows>
auto rowFor(const NameWords& name, const Rows& rows) -> decltype(&*std::begin(rows)) {
  for (const std::string& head : name.heads()) {
    for (const auto& row : rows) {
      if (isListed(head, row.words)) return &row;
    }
  }
  return nullptr;
}

}  // namespace specimen
