#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace specimen {

/// Copy on write: makes the pointer the only one to its T, which is a new one if there was none.
template <class T, class Pointer>
T& ownCopy(Pointer& pointer) {
  if (pointer.use_count() != 1)
    pointer = pointer ? std::make_shared<T>(*static_cast<const T*>(pointer.get())) : std::make_shared<T>();
  // The last other owner may have been another thread, whose reads must come before these writes.
  std::atomic_thread_fence(std::memory_order_acquire);
  return *static_cast<T*>(pointer.get());
}

/// A persistent vector, indexed by one kind of Id: a radix tree whose copies share every node that neither has changed.
/// A copy takes constant time, and a change to one takes logarithmic time and memory.
template <class Key, class Row>
class SharedTable {
 public:
  SharedTable() = default;
  explicit SharedTable(std::size_t size) {
    while (size_ < size) add({});
  }

  std::size_t size() const { return size_; }
  Key nextId() const { return Key{size_}; }

  const Row& operator[](Key id) const {
    const void* node = root_.get();
    for (unsigned height = height_; height > 0; --height) node = childrenOf(node)[branchOf(id, height)].get();
    return rowsOf(node)[id.index % leafSize];
  }

  /// Valid until the next change or copy.
  Row& edit(Key id) {
    Node* node = &root_;
    for (unsigned height = height_; height > 0; --height) node = &ownCopy<Branch>(*node)[branchOf(id, height)];
    return ownCopy<Leaf>(*node)[id.index % leafSize];
  }

  Key add(Row row) {
    if (size_ == capacityAt(height_)) {
      root_ = std::make_shared<Branch>(Branch{root_});
      ++height_;
    }
    edit(nextId()) = std::move(row);
    return Key{size_++};
  }

  /// Calls `visit` on each row, in order.
  template <class Visit>
  void forEach(const Visit& visit) const {
    for (std::size_t first = 0; first < size_; first += leafSize) {
      const Row* rows = &(*this)[Key{static_cast<std::uint32_t>(first)}];
      for (std::size_t row = 0; row < leafSize && first + row < size_; ++row) visit(rows[row]);
    }
  }

  /// The ids, of either table, whose rows the two do not share; ascending. Some of those rows may still be equal.
  std::vector<Key> unshared(const SharedTable& other) const {
    if (size_ < other.size_) return other.unshared(*this);
    std::vector<Key> ids;
    addUnshared({root_.get(), height_}, {other.root_.get(), other.height_}, 0, ids);
    return ids;
  }

 private:
  static constexpr unsigned branchBits = 5;
  static constexpr std::size_t branchCount = std::size_t{1} << branchBits;
  /// A change copies a whole leaf, so a leaf has few large rows.
  static constexpr unsigned leafBits = sizeof(Row) > 16 ? 4 : 6;
  static constexpr std::size_t leafSize = std::size_t{1} << leafBits;

  /// A Leaf at height 0, and a Branch above.
  using Node = std::shared_ptr<void>;
  using Branch = std::array<Node, branchCount>;
  using Leaf = std::array<Row, leafSize>;

  static const Branch& childrenOf(const void* node) { return *static_cast<const Branch*>(node); }
  static const Leaf& rowsOf(const void* node) { return *static_cast<const Leaf*>(node); }

  struct Subtree {
    const void* node = nullptr;
    unsigned height = 0;

    /// Seen from a greater height, a subtree is its own first child.
    Subtree child(std::size_t branch, unsigned from) const {
      if (height < from) return branch == 0 ? *this : Subtree{};
      return {node != nullptr ? childrenOf(node)[branch].get() : nullptr, from - 1};
    }
  };

  static std::size_t capacityAt(unsigned height) { return leafSize << (branchBits * height); }
  static std::size_t branchOf(Key id, unsigned height) {
    return (id.index >> (leafBits + branchBits * (height - 1))) % branchCount;
  }

  /// `mine` is a part of this table, which is the larger one.
  void addUnshared(Subtree mine, Subtree other, std::size_t first, std::vector<Key>& ids) const {
    if (mine.node == other.node) return;
    if (mine.height == 0) {
      for (std::size_t index = first; index < first + leafSize && index < size_; ++index)
        ids.push_back(Key{static_cast<std::uint32_t>(index)});
      return;
    }
    for (std::size_t branch = 0; branch < branchCount; ++branch) {
      addUnshared(mine.child(branch, mine.height), other.child(branch, mine.height),
                  first + branch * capacityAt(mine.height - 1), ids);
    }
  }

  Node root_;
  std::uint32_t size_ = 0;
  unsigned height_ = 0;
};

/// A hash index of ids, by linear probing in a SharedTable. Nothing is erased: the owner says which ids are gone.
template <class Key>
class SharedIndex {
 public:
  /// An id that was added under this hash, and that `matches`.
  template <class Matches>
  std::optional<Key> find(std::size_t hash, const Matches& matches) const {
    if (used_ == 0) return std::nullopt;
    const std::uint32_t mark = markOf(hash);
    for (Place place = placeOf(mark); cells_[place].mark != 0; place = placeOf(place.index + 1)) {
      if (const Cell& cell = cells_[place]; cell.mark == mark && matches(cell.id)) return cell.id;
    }
    return std::nullopt;
  }

  template <class Exists>
  void add(std::size_t hash, Key id, const Exists& exists) {
    if (2 * used_ >= cells_.size()) {
      constexpr std::size_t leastCells = 16;
      const auto old = std::exchange(cells_, SharedTable<Place, Cell>(std::max(2 * cells_.size(), leastCells)));
      used_ = 0;
      old.forEach([&](const Cell& cell) {
        if (cell.mark != 0) put(cell, exists);
      });
    }
    put({markOf(hash), id}, exists);
  }

 private:
  struct Place {
    std::uint32_t index = 0;
  };

  struct Cell {
    std::uint32_t mark = 0;  ///< Of the hash; 0 if the cell is empty.
    Key id;
  };

  /// Fibonacci hashing, since probing needs hashes that are spread evenly.
  static std::uint32_t markOf(std::uint64_t hash) {
    return std::max(static_cast<std::uint32_t>((hash * 0x9E3779B97F4A7C15U) >> 32U), 1U);
  }
  Place placeOf(std::uint32_t mark) const { return {mark & static_cast<std::uint32_t>(cells_.size() - 1)}; }

  template <class Exists>
  void put(const Cell& cell, const Exists& exists) {
    const auto isTaken = [&](const Cell& old) { return old.mark != 0 && (old.mark != cell.mark || exists(old.id)); };
    Place place = placeOf(cell.mark);
    while (isTaken(cells_[place])) place = placeOf(place.index + 1);
    if (std::exchange(cells_.edit(place), cell).mark == 0) ++used_;
  }

  SharedTable<Place, Cell> cells_;
  std::size_t used_ = 0;
};

}  // namespace specimen
