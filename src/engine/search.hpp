#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/attempt.hpp"
#include "engine/strategies/counting.hpp"
#include "engine/strategies/lazy_whole.hpp"
#include "engine/strategies/stages.hpp"

namespace specimen {

enum class ProofEffort;
class UnboundedProver;

/// Finds object models one after another: guess narrow, prove wide. It moves through ever larger parts of the space.
/// Only counting, a whole space that rests on no guess, or a proof for any size may say that there is nothing more.
class Search {
 public:
  /// Something more to require, in terms of whichever space is being searched.
  using Goal = std::function<Lit(Attempt&)>;

  /// Goals may read the `terms`. With `populate`, the first guess gives objects to as many classes as it can.
  Search(const Demands& demands, Relaxation relaxation, const SearchOptions& options, std::span<const Term> terms = {},
         bool populate = false);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  /// Found, None, or OutOfBudget if the answer needs more than `budget`. Without one, an open question is a
  /// LimitReached that says how far the search looked. Throws Stopped.
  Answer next(Effort budget = anyEffort);
  /// The same for what nobody should have to wait for: no stage or proof goes past `budget`, which it takes the work
  /// off, and there is no last resort. Only for a search whose objects nothing bounds.
  Answer nextIfCheap(Effort& budget);
  /// After Found: the space with the solution. What is required of it directly is forgotten when the search moves on.
  Attempt& attempt() { return narrow_ ? *narrow_ : whole_->attempt(); }
  /// `condition` is true wherever the goal holds. A proof for any size knows nothing else of the goal.
  void require(Goal goal, std::optional<Expr> condition = std::nullopt);
  /// The same for a goal that implies all those before it.
  void requireInstead(Goal goal, std::optional<Expr> condition = std::nullopt);
  /// Where nothing bounds the objects: the first guess has at least so many new ones.
  void startFrom(const ClassCounts& counts);
  /// Requires that the terms do not have these values.
  void exclude(const Combination& values);

  /// After Found: whether `attempt` is the whole space, whose slots then keep their ids.
  bool isWhole() const { return !narrow_; }
  const CountingResult& counting() const { return counting_; }
  std::size_t unrolling() const { return unrolling_; }

 private:
  void forgetGroundings();
  void planStages();
  std::optional<Answer> searchStages(Effort& budget);
  void openNarrow();
  void openWhole();
  void ruleOutTermValues();
  /// Each `check` is one try at the present unrolling, which its `search` deepens.
  Answer checkNarrow(Effort budget, Effort& cost);
  Answer checkWhole(Effort& budget);
  Answer searchNarrow(Effort budget, Effort& cost);
  Answer searchWhole(Effort budget);
  bool isRefutedEarly(bool withInvariants);
  Answer answered(Answer answer, const std::string& strategy) const;

  // unbounded_search.cpp
  bool isUnbounded() const;
  bool isProved(ProofEffort effort, const ClassCounts* refuted = nullptr);
  void requireOtherValues(const Combination& values);
  void addLikelyStage(const ClassCounts& counts, std::span<const Expr* const> goals);
  bool isBoundedByCounting();
  std::string howFarItLooked() const;

  const Demands& demands_;
  Relaxation relaxation_;
  const SearchOptions& options_;
  std::span<const Term> terms_;
  Table<ClassId, bool> namesMatter_;
  CountingResult counting_;
  std::vector<Stage> stages_;
  std::size_t stage_ = 0;
  std::optional<std::size_t> lastFruitful_;
  std::size_t unrolling_;
  std::vector<Goal> goals_;
  std::unique_ptr<UnboundedProver> prover_;
  std::set<std::pair<const Term*, Value>> triedValues_;
  std::unique_ptr<Attempt> narrow_;
  std::unique_ptr<LazyWhole> whole_;
  bool canRefuteEarly_ = false;
  std::size_t narrowGrounding_ = 0;  ///< The work that the last stage took to ground.

  /// Values that no bound limits are tried in two ways, in the theories and from finite lists.
  bool hasOtherValuesToTry_ = false;
  int proofsTried_ = 0;
  ClassCounts lastRefuted_;  ///< The new objects of the last stage without a solution.
  ClassCounts likelyCounts_;
  std::set<std::vector<std::int64_t>> likelyTried_;
  bool hasCounted_ = false;
  bool isFrugal_ = false;
  int undecidedStages_ = 0;
  std::int64_t roomRefuted_ = 0;  ///< Each class had room for so many new objects in a stage without a solution.
  std::string obstacle_;          ///< The last limit that a stage met.
};

}  // namespace specimen
