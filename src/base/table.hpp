#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

namespace specimen {

/// An index that fits only one kind of table.
template <class Tag>
struct Id {
  std::uint32_t index = 0;

  friend auto operator<=>(Id, Id) = default;
};

/// A vector indexed by one kind of Id.
template <class Key, class Row>
class Table {
 public:
  class Ids {
   public:
    struct Iterator {
      Key id;
      Key operator*() const { return id; }
      void operator++() { ++id.index; }
      bool operator==(const Iterator&) const = default;
    };

    explicit Ids(Key past) : past_(past) {}
    Iterator begin() const { return {}; }
    Iterator end() const { return {past_}; }

   private:
    Key past_;
  };

  Table() = default;
  explicit Table(std::size_t size, const Row& row = {}) : rows_(size, row) {}

  Key add(Row row) {
    const Key id = nextId();
    rows_.push_back(std::move(row));
    return id;
  }
  void removeLast() { rows_.pop_back(); }
  Key nextId() const { return Key{static_cast<std::uint32_t>(rows_.size())}; }
  Ids ids() const { return Ids(nextId()); }

  decltype(auto) operator[](Key id) { return rows_[id.index]; }
  decltype(auto) operator[](Key id) const { return rows_[id.index]; }
  std::size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }
  auto begin() { return rows_.begin(); }
  auto end() { return rows_.end(); }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

 private:
  std::vector<Row> rows_;
};

}  // namespace specimen
