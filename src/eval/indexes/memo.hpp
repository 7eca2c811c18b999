#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/hash.hpp"
#include "eval/indexes/join_index.hpp"
#include "model/values/value.hpp"

namespace specimen {

/// Whether a value with this footprint is too large to compare or hash in passing.
inline bool isLarge(std::size_t bytes) {
  constexpr std::size_t largeBytes = 1024;
  return bytes > largeBytes;
}

inline bool isLarge(const Value& value) {
  return isLarge(footprint(value));
}

/// What expressions gave for the values that they read. A large value is recognised by its address alone, so a look-up
/// takes constant time. When the memo is full, it forgets everything.
class Memo {
 public:
  /// The address of an expression, or of a part of one.
  using Site = const void*;

  /// A quick test that spares most look-ups which would fail.
  bool mayKnow(Site site) const { return stored_[bitOf(site)]; }
  const Value* find(Site site, std::span<const Value> inputs);
  /// Whether it is likely to pay to store a result that took so many steps.
  bool wants(Site site, std::size_t steps, bool isLargeResult) {
    return (steps >= worthwhileSteps || isLargeResult) && wantsCostly(site, steps, isLargeResult);
  }
  void store(Site site, std::span<const Value> inputs, const Value& result);

  /// Whether it may pay to ask `indexFor`.
  bool wantsIndex(Site key) { return !isShortLived_ || isAskedAgain(key); }
  /// The place for the index of `source` by `key`, or nullptr on the first asking: one scan is cheaper than an index.
  std::shared_ptr<std::optional<JoinIndex>> indexFor(Site key, const Value& source);

  /// Forgets everything, and expects to do so again soon. So it wants only costly results of sites that recur.
  void restartShortLived() {
    isShortLived_ = true;
    if (isUsed_) clear();
  }

  /// Drops all that is known of this site, whose address may have been another's.
  void forget(Site site) { sites_.erase(site); }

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
    ByInputs<std::shared_ptr<std::optional<JoinIndex>>> indexes;
    std::size_t hits = 0;
  };

  static constexpr std::size_t worthwhileSteps = 16;
  static constexpr unsigned filterWidth = 10;
  /// A set of sites that may hold others too.
  using Filter = std::bitset<std::size_t{1} << filterWidth>;

  static std::size_t bitOf(Site site) { return mixHash(0, std::hash<Site>()(site)) % Filter().size(); }
  bool wantsCostly(Site site, std::size_t steps, bool isLargeResult);
  bool isAskedAgain(Site site);
  void clear();
  void makeRoom();
  void charge(const Value& value);

  std::unordered_map<Site, Known> sites_;
  std::unordered_set<const void*> charged_;
  std::size_t bytes_ = 0;
  Filter stored_;
  Filter asked_;
  bool isUsed_ = false;
  bool isShortLived_ = false;
};

}  // namespace specimen
