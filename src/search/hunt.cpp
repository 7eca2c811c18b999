#include "search/hunt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "search/polish.hpp"
#include "search/search.hpp"
#include "search/stopwatch.hpp"
#include "search/symmetry.hpp"

namespace specimen {
namespace {

using Quarries = std::vector<Quarry*>;

constexpr std::size_t narrowestSpaces = 2;
constexpr std::size_t huntUnrolling = 4;
constexpr std::size_t groundingPerGuess = 300'000;
constexpr Effort effortPerGuess = 1'000'000;
constexpr Effort effortPerProof = 10'000'000;
constexpr Effort effortPerWishList = 300'000;
/// How often a call is tried that does not go as the solver, which knows no statements, took it to.
constexpr std::size_t callsTried = 12;

Relaxation withoutInvariants(const Demands& demands) {
  Relaxation relaxation;
  for (const Requirement& requirement : demands.all()) {
    if (requirement.need == Need::Invariant) relaxation.dropped.insert(requirement);
  }
  return relaxation;
}

Quarries openAmong(Quarries quarries) {
  std::erase_if(quarries, [](const Quarry* quarry) { return !quarry->isOpen(); });
  return quarries;
}

/// The hunt in one space.
class HuntRound {
 public:
  HuntRound(Duel& duel, bool isWhole, const Tactics& tactics, const OnWitness& onWitness)
      : duel_(duel),
        attempt_(duel.attempt()),
        circuit_(attempt_.circuit()),
        isWhole_(isWhole),
        tactics_(tactics),
        onWitness_(onWitness) {}

  /// The quarries of a site must stand together.
  void run(const Quarries& quarries, const SearchOptions& options) {
    {
      const Stopwatch stopwatch(options, Phase::Grounding);
      for (Quarry* quarry : quarries) ground(*quarry);
    }
    circuit_.allow(circuit_.spent() + limits::groundingSize);
    for (auto first = grounded_.begin(); first != grounded_.end();) {
      const Site& site = *(*first)->variant->site;
      const auto last =
          std::find_if(first, grounded_.end(), [&](const Quarry* next) { return next->variant->site != &site; });
      options.control.progress("looking for tests of " + site.name);
      settle(site, {first, last});
      first = last;
    }
  }

  bool wasTooShallow() const { return wasTooShallow_; }
  bool ranOutOfRoom() const { return ranOutOfRoom_; }

 private:
  void ground(Quarry& quarry) {
    const Site& site = *quarry.variant->site;
    try {
      circuit_.allow(limits::groundingSize);
      if (!premises_.contains(&site)) {
        std::vector<Lit> premises = tactics_.keepsOtherConstraints ? duel_.otherConstraints(site) : std::vector<Lit>();
        premises.push_back(duel_.admits(site));
        premises_[&site] = circuit_.all(std::move(premises));
      }
      if (!isWhole_) circuit_.allow(std::min(limits::groundingSize, circuit_.spent() + groundingPerGuess));
      const auto [differs, cutOff] = duel_.differs(*quarry.variant);
      literals_[&quarry] = {circuit_.both(differs, !cutOff), circuit_.either(differs, cutOff)};
      grounded_.push_back(&quarry);
    } catch (const LimitReached& limit) {
      quarry.obstacle = limit.what();
      ranOutOfRoom_ = true;
    }
  }

  /// Asks for any of a group at once, since one proof then serves all. A group that is too hard falls apart.
  void settle(const Site& site, Quarries all) {
    for (std::deque<Quarries> groups{std::move(all)}; !groups.empty();) {
      const Quarries group = openAmong(std::move(groups.front()));
      groups.pop_front();
      if (group.empty()) continue;
      const Answer answer = ask(site, group);
      if (answer == Answer::Found) {
        groups.push_front(follow(site, group));
      } else if (answer == Answer::None) {
        if (isWhole_) ruleOut(group);
      } else if (group.size() > 1) {
        for (Quarry* quarry : group) groups.push_back({quarry});
      } else if (literals_.at(group.front()).misses > 0) {
        continue;
      } else if (answer == Answer::TooShallow) {
        wasTooShallow_ = true;
        group.front()->obstacle = "the answer may lie past the limit on recursion and ranges";
      } else if (isWhole_) {
        group.front()->obstacle = "the solver's budget ran out";
      }
    }
  }

  void ruleOut(const Quarries& group) {
    for (Quarry* quarry : group) {
      quarry->isRuledOut = attempt_.objects().space().isComplete;
      if (!quarry->isRuledOut) quarry->obstacle = "a qualifier has more values than can be tried";
    }
  }

  Answer ask(const Site& site, const Quarries& group) {
    std::vector<Lit> surely;
    std::vector<Lit> possibly;
    for (const Quarry* quarry : group) {
      surely.push_back(literals_.at(quarry).surely);
      possibly.push_back(literals_.at(quarry).possibly);
    }
    const bool isProof = isWhole_ && !tactics_.polishes;
    Effort budget = (isProof ? effortPerProof : effortPerGuess) * tactics_.effort;
    asked_ = {premises_.at(&site), circuit_.any(surely)};
    const Answer answer = attempt_.check(asked_, budget);
    if (answer != Answer::None || !isWhole_ || surely == possibly) return answer;
    const Answer relaxed = attempt_.check(std::array{premises_.at(&site), circuit_.any(possibly)}, budget);
    return relaxed == Answer::Found ? Answer::TooShallow : relaxed;
  }

  /// Hands the solution over, and returns the quarries that are worth asking for again.
  Quarries follow(const Site& site, Quarries group) {
    if (tactics_.polishes) polishFor(site, group);
    Quarries claimed;
    for (Quarry* quarry : openAmong(grounded_)) {
      const Site& other = *quarry->variant->site;
      const bool canServe = &other == &site || (!site.needsCall() && !other.needsCall());
      if (canServe && attempt_.solution()[premises_.at(&other)] && attempt_.solution()[literals_.at(quarry).surely])
        claimed.push_back(quarry);
    }
    onWitness_(duel_.witness(site), claimed);
    std::erase_if(group, [&](Quarry* quarry) {
      if (quarry->isFound || std::ranges::count(claimed, quarry) == 0) return false;
      quarry->obstacle = "the tests that the solver proposed did not run as it expected";
      // `possibly` stays, so that ruling out what was tried never passes for a proof.
      Difference& difference = literals_.at(quarry);
      difference.surely = circuit_.both(difference.surely, duel_.startsElsewhere(site));
      return ++difference.misses >= callsTried || difference.surely == never;
    });
    return group;
  }

  void polishFor(const Site& site, const Quarries& group) {
    std::vector<Lit> kept = asked_;
    const auto wish = [&](const std::vector<Lit>& wishes) {
      Effort budget = effortPerWishList;
      grantWishes(attempt_, kept, wishes, budget);
    };
    if (!tactics_.keepsOtherConstraints) wish(duel_.otherConstraints(site));
    std::vector<Lit> served;
    for (const Quarry* quarry : group) served.push_back(literals_.at(quarry).surely);
    wish(served);
    wish(duel_.sameness(site));
    polish(attempt_, kept);
  }

  struct Difference {
    Lit surely;
    Lit possibly;  ///< Also where evaluation would go past what was unrolled.
    std::size_t misses = 0;
  };

  Duel& duel_;
  Attempt& attempt_;
  Circuit& circuit_;
  bool isWhole_;
  const Tactics& tactics_;
  const OnWitness& onWitness_;
  Quarries grounded_;
  std::map<const Site*, Lit> premises_;
  std::map<const Quarry*, Difference> literals_;
  std::vector<Lit> asked_;
  bool wasTooShallow_ = false;
  bool ranOutOfRoom_ = false;
};

/// The hunt for quarries that can share a relaxation.
class Party {
 public:
  Party(const Demands& demands, Quarries quarries, const Tactics& tactics, const OnWitness& onWitness,
        const SearchOptions& options)
      : demands_(demands),
        quarries_(std::move(quarries)),
        tactics_(tactics),
        onWitness_(onWitness),
        options_(options),
        relaxation_(withoutInvariants(demands)) {
    for (const Quarry* quarry : quarries_) {
      const Site& site = *quarry->variant->site;
      if (site.kind == SiteKind::Multiplicity) relaxation_.dropped.insert({Need::Multiplicity, site.end.index});
    }
  }

  void run() {
    using Spaces = Tactics::Spaces;
    if (tactics_.spaces == Spaces::WholeFirst) searchWhole();
    if (openAmong(quarries_).empty()) return;
    const Census census = takeCensus(demands_, withoutInvariants(demands_), options_.control);
    const std::vector<Stage> stages = narrowStages(
        demands_, relaxation_, census.conflict ? newObjectsNeeded(demands_, relaxation_) : census.newObjects, options_);
    const std::size_t few = std::min(stages.size(), narrowestSpaces);
    const std::size_t last = tactics_.spaces == Spaces::Narrowest ? few : stages.size();
    for (std::size_t stage = tactics_.spaces == Spaces::WholeFirst ? few : 0; stage < last; ++stage)
      search(stages[stage].build, false, huntUnrolling);
    if (tactics_.spaces == Spaces::Widening || (tactics_.spaces == Spaces::Narrowest && stages.empty())) searchWhole();
  }

 private:
  enum class Sequel { None, Deeper, Afresh };

  void searchWhole() {
    const auto build = [&] { return denseSpace(demands_, relaxation_, newObjectsAllowed(demands_, relaxation_)); };
    for (std::size_t unrolling = huntUnrolling; unrolling <= limits::unrollDepth;) {
      const Sequel sequel = search(build, true, unrolling);
      if (sequel == Sequel::None) return;
      if (sequel == Sequel::Deeper) unrolling *= 4;
    }
  }

  Sequel search(const std::function<Space()>& build, bool isWhole, std::size_t unrolling) {
    const Quarries open = openAmong(quarries_);
    if (open.empty()) return Sequel::None;
    try {
      Duel duel(demands_, relaxation_, build(), unrolling, options_);
      if (isWhole && options_.strategies.symmetry) breakSymmetry(duel, open);
      HuntRound round(duel, isWhole, tactics_, onWitness_);
      round.run(open, options_);
      if (round.ranOutOfRoom() && openAmong(open).size() < open.size()) return Sequel::Afresh;
      return round.wasTooShallow() ? Sequel::Deeper : Sequel::None;
    } catch (const LimitReached& limit) {
      for (Quarry* quarry : open) {
        if (isWhole) quarry->obstacle = limit.what();
      }
      return Sequel::None;
    }
  }

  /// Renaming the objects of one of two states would change what lies between them.
  void breakSymmetry(Duel& duel, const Quarries& open) const {
    std::vector<Term> bodies;
    for (const Quarry* quarry : open) {
      const Site& site = *quarry->variant->site;
      if (site.isContract()) return;
      if (site.kind == SiteKind::Multiplicity) continue;
      bodies.push_back({"", site.original.body});
      bodies.push_back({"", quarry->variant->meaning.body});
    }
    duel.attempt().breakSymmetry(classesWhoseNamesMatter(demands_.model(), bodies));
  }

  const Demands& demands_;
  Quarries quarries_;
  const Tactics& tactics_;
  const OnWitness& onWitness_;
  const SearchOptions& options_;
  Relaxation relaxation_;
};

}  // namespace

Quarries pointersTo(std::vector<Quarry>& quarries) {
  Quarries pointers;
  pointers.reserve(quarries.size());
  for (Quarry& quarry : quarries) pointers.push_back(&quarry);
  return pointers;
}

void hunt(const Demands& demands, const Quarries& quarries, const Tactics& tactics, const OnWitness& onWitness,
          const SearchOptions& options) {
  // Expressions ground to less where all multiplicities are certain.
  for (const bool ofMultiplicities : {false, true}) {
    Quarries members = quarries;
    std::erase_if(members, [&](const Quarry* quarry) {
      return (quarry->variant->site->kind == SiteKind::Multiplicity) != ofMultiplicities;
    });
    Party(demands, std::move(members), tactics, onWitness, options).run();
  }
}

bool hasNoRoomForTests(const Demands& demands, const SearchOptions& options) {
  try {
    return Search(demands, withoutInvariants(demands), options).next(effortPerProof) == Answer::None;
  } catch (const LimitReached&) {
    return false;
  }
}

}  // namespace specimen
