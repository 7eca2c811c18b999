#pragma once

#include <unordered_map>

#include "engine/local/monitor/rules.hpp"
#include "engine/local/monitor/working_state.hpp"

namespace specimen {

/// The present contents of the keys, lookups, counts, sums and shared values. Changes can be taken back.
class Aggregates {
 public:
  using Hash = std::uint64_t;
  /// The bucket of no object. A Count has its objects in `counted` and `uncounted`.
  static constexpr Hash nowhere = 0;
  static constexpr Hash counted = 1;
  static constexpr Hash uncounted = 2;

  Aggregates(WorkingState& state, const RuleBook& rules);
  Aggregates(const Aggregates&) = delete;
  Aggregates& operator=(const Aggregates&) = delete;

  static Hash hashOf(std::span<const Value> keys);

  std::span<const ObjectId> bucket(RuleId rule, Hash hash) const;
  Hash bucketOf(RuleId rule, ObjectId object) const;
  /// Puts the object last in that bucket. The last object of its old one takes its place there.
  void file(RuleId rule, ObjectId object, Hash hash);
  void setTerm(RuleId rule, ObjectId object, const Number& term);
  void setShared(RuleId rule, Value value);

  std::size_t mark() const { return trail_.size(); }
  void rollBack(std::size_t mark);
  void commit() { trail_.clear(); }

 private:
  struct Filing {
    Hash hash = nowhere;
    std::uint32_t position = 0;
  };
  struct Contents {
    std::unordered_map<Hash, boost::container::small_vector<ObjectId, 2>> buckets;
    Column<Filing> filings;
    Column<Number> terms;
    Number total;
    Value shared;
  };
  struct Change {
    RuleId rule;
    ObjectId object;
    Seat seat;
    std::variant<Filing, Number, Value> old;
  };

  std::optional<Value> valueOf(const Expr& expr, std::span<const Value> operands) const;
  Cell cellOf(RuleId rule, Hash hash) const;
  Contents& contentsOf(RuleId rule);
  /// To that position, or else to the end.
  void move(Contents& contents, ObjectId object, Seat seat, Hash hash, std::optional<std::uint32_t> position);

  WorkingState& state_;
  const RuleBook& rules_;
  Table<RuleId, Contents> contents_;
  std::vector<Change> trail_;
};

}  // namespace specimen
