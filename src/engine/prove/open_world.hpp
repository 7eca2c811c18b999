#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "ground/values/sym.hpp"

namespace specimen {

/// Quantifiers and sums over finite pools of any size, of which only a few members are named. A quantifier starts as
/// an unknown, and gets witnesses and instances as solutions come to rest on it. Each lemma holds in every world, so a
/// contradiction is one for all sizes.
///
/// Named members are distinct. One that is made as a witness exists only if no earlier member will do.
class OpenWorld {
 public:
  using Pool = std::uint32_t;
  /// How many witnesses lead from the question to something.
  using Level = std::size_t;

  struct Member {
    std::uint32_t id = 0;
    Pool pool = 0;
    Lit exists;
    /// Stands for any member. What a predicate makes of it tells whether two predicates are the same.
    bool isProbe = false;
    Level level = 0;
    Sym value;
  };

  using Predicate = std::function<Lit(const Member&)>;
  using Weight = std::function<TermId(const Member&)>;

  static Lit anyMember(const Member& /*member*/) { return always; }
  struct WeightRange {
    std::optional<Number> least;
    std::optional<Number> most;
  };

  /// Throws LimitReached past `mostWitnesses`.
  OpenWorld(Circuit& circuit, std::size_t mostWitnesses) : circuit_(circuit), witnessesLeft_(mostWitnesses) {}

  /// A closed pool has only the members that are added by `add`.
  Pool addPool(std::function<Sym(const Member&)> valueOf, bool isClosed = false);
  const Member& add(Pool pool, Lit exists, bool isProbe = false);
  /// Null for a closed pool.
  const Member* addWitness(Pool pool);
  const Member& operator[](std::uint32_t id) const { return members_[id]; }
  const std::vector<const Member*>& membersOf(Pool pool) const { return pools_[pool].members; }
  Lit same(const Member& one, const Member& other);

  Lit exists(Pool pool, Predicate holds);
  TermId count(Pool pool, const Predicate& isCounted);
  /// `range`, if given, is known to hold the weight of each counted member.
  TermId sum(Pool pool, const Predicate& isCounted, Weight weight,
             const std::optional<WeightRange>& range = std::nullopt);

  /// Holds, and is unfolded for as long as the solutions rest on it.
  void assume(Lit lit);
  /// Holds, but is no reason to unfold anything.
  void require(Lit lit) { unsent_.push_back(lit); }
  /// What is assumed from now on is a lemma, and no part of the question.
  void endQuestion() { isInQuestion_ = false; }
  /// Once a solution rests on the input being as in `trigger`, the lemma is made, and holds wherever that does.
  void onDemand(Lit trigger, std::function<Lit()> lemma);
  /// Assumes a lemma once its level has its turn.
  void assumeLater(std::function<Lit()> lemma);

  /// Adds the lemmas of the lowest level that the solution calls for, and says whether there were any. A proof mostly
  /// lies near the question, and what lies further out has no end.
  bool unfold(const Assignment& solution);
  std::vector<Lit> takeUnsent() { return std::exchange(unsent_, {}); }

  /// Where each witness exists that has been named since the last call.
  std::vector<Lit> takeNewWitnesses() { return std::exchange(newWitnesses_, {}); }

  /// The counts that the last solution rested on.
  std::vector<std::pair<Pool, TermId>> countsInUse() const;
  /// The pools of which it rested on the number of all members.
  std::vector<Pool> poolsCountedWhole() const;
  /// The question's quantifiers outside all others that have needed a witness.
  std::vector<std::pair<Pool, Predicate>> outermostWitnessed() const;

 private:
  struct PoolData {
    std::function<Sym(const Member&)> valueOf;
    bool isClosed = false;
    std::vector<const Member*> members;
    std::vector<const Member*> probes;  ///< One for each depth of nesting.
  };

  struct Quantifier {
    Pool pool = 0;
    Predicate holds;
    Level level = 0;
    bool isOutermost = false;
    bool hasWitness = false;
    std::set<std::uint32_t> instances;
  };

  /// A count, or a sum over what a count counts. The named members that it covers are spelled out, and the rest
  /// bounded.
  struct Total {
    Pool pool = 0;
    Lit countedProbe;
    Predicate isCounted;
    Weight weight;
    std::optional<WeightRange> range;
    Lit isInUse;
    Level level = 0;
    TermId value;
    TermId count;
    bool isStarted = false;
    std::vector<const Member*> covered;
    std::vector<TermId> weights;
    std::vector<TermId> ones;
    TermId rest;
    std::optional<std::pair<TermId, TermId>> extremes;
    std::size_t witnesses = 0;
    std::set<const Total*> compared;
  };

  template <class Function>
  auto onProbe(Pool pool, const Function& function);
  void imply(Lit trigger, Lit lemma);
  void plan(Level level, std::function<void()> step) { steps_.emplace(level, std::move(step)); }
  void planQuantifier(Quantifier& quantifier, Lit lit, const Assignment& solution);
  void addWitnessOf(Quantifier& quantifier, Lit lit, const Assignment& solution);

  // totals.cpp
  Total& totalOf(Pool pool, Lit countedProbe, TermId weightOfProbe, const Predicate& isCounted, Weight weight);
  void planTotal(Total& total, const Assignment& solution);
  void cover(Total& total, const Assignment& solution);
  void addWitnessOf(Total& total);
  void startTotal(Total& total);
  void boundRest(Total& total);
  void planComparison(Total& larger, const Total& smaller);
  void compareTotals(Total& larger, const Total& smaller);
  Lit isLess(TermId left, TermId right);

  Circuit& circuit_;
  std::size_t witnessesLeft_;
  std::deque<Member> members_;
  std::deque<PoolData> pools_;
  /// Of nested probes. It is part of what tells predicates apart, since the probe that one predicate is about may be a
  /// free variable of another, further in.
  std::size_t depth_ = 0;
  bool isInQuestion_ = true;
  Level level_ = 0;  ///< Of what is being unfolded.
  std::multimap<Level, std::function<void()>> steps_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Lit> identities_;
  std::map<std::tuple<Pool, std::size_t, Lit>, Lit> quantifierOf_;
  std::map<std::uint32_t, Quantifier> quantifiers_;  ///< By their input.
  std::map<std::tuple<Pool, std::size_t, Lit, TermId>, Total> totals_;
  std::map<Lit, Total*> totalByUse_;
  std::vector<Total*> totalsInUse_;
  std::map<Lit, std::pair<Level, std::function<Lit()>>> onDemand_;
  std::multimap<Lit, Lit> lemmas_;  ///< By their trigger.
  std::vector<Lit> roots_;
  std::vector<Lit> unsent_;
  std::vector<Lit> newWitnesses_;
};

template <class Function>
auto OpenWorld::onProbe(Pool pool, const Function& function) {
  while (pools_[pool].probes.size() <= depth_) pools_[pool].probes.push_back(&add(pool, never, true));
  struct Deeper {
    std::size_t& depth;
    ~Deeper() { --depth; }
  } const deeper{++depth_};
  return function(*pools_[pool].probes[depth_ - 1]);
}

}  // namespace specimen
