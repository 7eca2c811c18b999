#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "search/attempt.hpp"
#include "search/counting.hpp"
#include "search/lazy_whole.hpp"
#include "search/stages.hpp"

namespace specimen {

/// Finds object models one after another: guess narrow, prove wide. It moves through ever larger parts of the space,
/// and only counting, the whole space or a relaxation of it may say that there is nothing more.
class Search {
 public:
  /// Something more to require, in terms of whichever space is being searched.
  using Goal = std::function<Lit(Attempt&)>;

  /// Goals may read the `terms`. With `populate`, the first guess gives objects to as many classes as it can.
  Search(const Demands& demands, Relaxation relaxation, const SearchOptions& options, std::span<const Term> terms = {},
         bool populate = false);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// Found, None, or OutOfBudget if the whole space needs more than `budget`. Throws LimitReached and Stopped.
  Answer next(Effort budget = anyEffort);
  /// After Found: the space with the solution. What is required of it directly is forgotten when the search moves on.
  Attempt& attempt() { return narrow_ ? *narrow_ : whole_->attempt(); }
  void require(Goal goal);
  /// The same for a goal that implies all those before it.
  void requireInstead(Goal goal);

  /// After Found: whether `attempt` is the whole space, whose slots then keep their ids.
  bool isWhole() const { return !narrow_; }
  const Census& census() const { return census_; }
  std::size_t unrolling() const { return unrolling_; }

 private:
  void openNarrow();
  void openWhole();
  void ruleOutTermValues();

  Answer searchNarrow();
  Answer searchWhole(Effort budget);
  bool isRefutedEarly(bool withInvariants);
  Answer answered(Answer answer, const std::string& strategy) const;

  const Demands& demands_;
  Relaxation relaxation_;
  const SearchOptions& options_;
  std::span<const Term> terms_;
  Table<ClassId, bool> namesMatter_;
  Census census_;
  std::vector<Stage> stages_;
  std::size_t stage_ = 0;
  std::optional<std::size_t> lastFruitful_;
  std::size_t unrolling_;
  std::vector<Goal> goals_;
  std::set<std::pair<const Term*, Value>> triedValues_;

  std::unique_ptr<Attempt> narrow_;
  std::unique_ptr<LazyWhole> whole_;
  bool canRefuteEarly_ = false;
};

}  // namespace specimen
