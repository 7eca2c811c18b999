#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/table/table_names.hpp"

namespace specimen::relational {

/// Finds a thing's number by its name as people write it. The very name wins over a loose spelling of it, and that over
/// an alias. A spelling that fits two things equally well finds none.
class LooseIndex {
 public:
  void add(const std::string& name, std::size_t number) {
    exact_.emplace(name, number);
    addTo(loose_, name, number);
  }
  void addAlias(std::string_view alias, std::size_t number) { addTo(aliases_, alias, number); }

  std::optional<std::size_t> find(std::string_view text) const {
    if (const auto found = exact_.find(text); found != exact_.end()) return found->second;
    const std::string loose = looseName(text);
    for (const Spellings* spellings : {&loose_, &aliases_}) {
      if (const auto found = spellings->find(loose); found != spellings->end()) return found->second;
    }
    return std::nullopt;
  }

 private:
  using Spellings = std::map<std::string, std::optional<std::size_t>>;

  static void addTo(Spellings& spellings, std::string_view name, std::size_t number) {
    std::string loose = looseName(name);
    if (loose.empty()) return;
    std::optional<std::size_t>& meant = spellings.emplace(std::move(loose), number).first->second;
    if (meant != number) meant.reset();
  }

  std::map<std::string, std::size_t, std::less<>> exact_;
  Spellings loose_;
  Spellings aliases_;
};

}  // namespace specimen::relational
