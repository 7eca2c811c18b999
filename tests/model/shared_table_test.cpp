#include "model/objects/shared_table.hpp"

#include <doctest/doctest.h>

#include <random>

#include "model/ids.hpp"

namespace specimen {
namespace {

using Numbers = SharedTable<ObjectId, int>;

TEST_CASE("copies of a shared table change apart, and know where they may differ") {
  std::mt19937 random(1);
  std::vector<std::pair<Numbers, std::vector<int>>> versions(1);
  for (int round = 1; round < 200; ++round) {
    auto [table, plain] = versions[versions.size() - 1 - random() % std::min<std::size_t>(versions.size(), 3)];
    for (std::size_t more = 1 + random() % 90; more > 0; --more) table.add(plain.emplace_back(round));
    const auto place = static_cast<std::uint32_t>(random() % plain.size());
    table.edit({place}) = plain[place] = -round;
    versions.emplace_back(table, plain);
  }
  for (const auto& [table, plain] : versions) {
    std::vector<int> rows;
    table.forEach([&](int row) { rows.push_back(row); });
    REQUIRE(rows == plain);
    const auto& [other, otherPlain] = versions[random() % versions.size()];
    std::vector<ObjectId> differing;
    for (std::uint32_t place = 0; place < std::max(plain.size(), otherPlain.size()); ++place) {
      if (place >= std::min(plain.size(), otherPlain.size()) || table[{place}] != other[{place}])
        differing.push_back({place});
    }
    CHECK(std::ranges::includes(table.unshared(other), differing));
  }
}

TEST_CASE("one change to a large table leaves nearly all of it shared") {
  const Numbers table(100'000);
  Numbers copy = table;
  CHECK(copy.unshared(table).empty());
  copy.edit({77'777}) = 1;
  CHECK(copy.unshared(table).size() <= 64);
}

}  // namespace
}  // namespace specimen
