#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/values/value.hpp"

namespace specimen {

/// Whether the value is too large to compare or hash in passing.
bool isLarge(const Value& value);

/// The positions of a collection's elements, each after the hash of its join keys; sorted.
using JoinIndex = std::vector<std::pair<std::size_t, std::uint32_t>>;

/// What expressions gave for the values that they read. A large value is recognised by its address alone, so a look-up
/// takes constant time. When the memo is full, it forgets everything.
class Memo {
 public:
  /// The address of an expression, or of a part of one.
  using Site = const void*;

  const Value* find(Site site, std::span<const Value> inputs) const;
  void store(Site site, std::span<const Value> inputs, const Value& result);

  /// The place for the index of `source` by `key`, or nullptr on the first asking: one scan is cheaper than an index.
  std::shared_ptr<JoinIndex> indexFor(Site key, const Value& source);

  /// Drops all that is known of this site, whose address may have been another's.
  void forget(Site site) { sites_.erase(site); }
  bool isEmpty() const { return sites_.empty(); }

 private:
  struct Inputs {
    using is_transparent = void;
    std::size_t operator()(std::span<const Value> inputs) const;
    bool operator()(std::span<const Value> left, std::span<const Value> right) const;
  };

  template <class T>
  using ByInputs = std::unordered_map<std::vector<Value>, T, Inputs, Inputs>;

  struct Known {
    ByInputs<Value> results;
    ByInputs<std::shared_ptr<JoinIndex>> indexes;
  };

  void makeRoom();
  void charge(const Value& value);

  std::unordered_map<Site, Known> sites_;
  std::unordered_set<const void*> charged_;
  std::size_t bytes_ = 0;
};

}  // namespace specimen
