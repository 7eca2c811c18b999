#include "engine/variants/distinguish.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "engine/deepening.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "engine/search.hpp"
#include "engine/stopwatch.hpp"
#include "engine/strategies/symmetry.hpp"
#include "engine/variants/variant_proof.hpp"

namespace specimen {
namespace {

using OpenVariants = std::vector<OpenVariant*>;

/// What a finding of nothing in a space is worth.
struct Extent {
  bool isWhole = false;
  Standing standing = Standing::Open;  ///< If it is the whole.
  std::int64_t room = 0;  ///< If not, and it leaves out nothing but objects: how many new ones each class can have.
};

Relaxation withoutInvariants(const Demands& demands) {
  Relaxation relaxation;
  for (const Requirement& requirement : demands.all()) {
    if (requirement.need == Need::Invariant) relaxation.dropped.insert(requirement);
  }
  return relaxation;
}

OpenVariants openAmong(const OpenVariants& variants) {
  return filtered(variants, &OpenVariant::isOpen);
}

/// The search in one space.
class MiterRound {
 public:
  MiterRound(Miter& miter, const Extent& extent, const MiterPlan& plan, const OnWitness& onWitness)
      : miter_(miter),
        attempt_(miter.attempt()),
        circuit_(attempt_.circuit()),
        extent_(extent),
        plan_(plan),
        onWitness_(onWitness) {}

  /// The open variants of a site must stand together.
  void run(const OpenVariants& openVariants, const SearchOptions& options) {
    {
      const Stopwatch stopwatch(options, Phase::Grounding);
      for (OpenVariant* openVariant : openVariants) ground(*openVariant);
    }
    circuit_.allow(circuit_.spent() + limits::groundingSize);
    for (auto first = grounded_.begin(); first != grounded_.end();) {
      const Site& site = *(*first)->variant->site;
      const auto last =
          std::find_if(first, grounded_.end(), [&](const OpenVariant* next) { return next->variant->site != &site; });
      options.control.progress("looking for tests of " + site.name);
      settle(site, {first, last});
      first = last;
    }
  }

  bool wasTooShallow() const { return wasTooShallow_; }
  bool wasTooHard() const { return wasTooHard_; }
  bool ranOutOfRoom() const { return ranOutOfRoom_; }

 private:
  void ground(OpenVariant& openVariant) {
    const Site& site = *openVariant.variant->site;
    try {
      circuit_.allow(limits::groundingSize);
      if (!premises_.contains(&site)) {
        std::vector<Lit> premises = plan_.keepsOtherConstraints ? miter_.otherConstraints(site) : std::vector<Lit>();
        premises.push_back(miter_.admits(site));
        premises_[&site] = circuit_.all(std::move(premises));
      }
      if (!extent_.isWhole)
        circuit_.allow(std::min(limits::groundingSize, circuit_.spent() + budgets::groundingPerVariant));
      const auto [differs, cutOff] = miter_.differs(*openVariant.variant);
      literals_[&openVariant] = {circuit_.both(differs, !cutOff), circuit_.either(differs, cutOff)};
      grounded_.push_back(&openVariant);
    } catch (const LimitReached& limit) {
      openVariant.obstacle = limit.what();
      ranOutOfRoom_ = true;
    }
  }

  /// Asks for any of a group at once, since one proof then serves all. A group that is too hard falls apart.
  void settle(const Site& site, OpenVariants all) {
    for (std::deque<OpenVariants> groups{std::move(all)}; !groups.empty();) {
      const OpenVariants group = openAmong(groups.front());
      groups.pop_front();
      if (group.empty()) continue;
      const Answer answer = ask(site, group);
      if (answer == Answer::Found) {
        groups.push_front(follow(site, group));
      } else if (answer == Answer::None || answer == Answer::NoneInGuess) {
        ruleOut(site, group, answer == Answer::None);
      } else if (group.size() > 1) {
        for (OpenVariant* openVariant : group) groups.push_back({openVariant});
      } else if (literals_.at(group.front()).misses > 0) {
        continue;
      } else if (answer == Answer::TooShallow) {
        wasTooShallow_ = true;
        group.front()->obstacle = "the answer may lie past the limit on recursion and ranges";
      } else {
        wasTooHard_ = true;
        if (extent_.isWhole) group.front()->obstacle = "the solver's budget ran out; a higher --effort may settle it";
      }
    }
  }

  void ruleOut(const Site& site, const OpenVariants& group, bool isComplete) {
    const bool coversCalls = miter_.coversCalls(site);
    for (OpenVariant* openVariant : group) {
      const Difference& difference = literals_.at(openVariant);
      if (!extent_.isWhole) {
        const bool isExact = coversCalls && difference.surely == difference.possibly;
        if (isExact) openVariant->roomRefuted = std::max(openVariant->roomRefuted, extent_.room);
        wasTooShallow_ = wasTooShallow_ || (!isExact && difference.misses == 0);
      } else if (isComplete && coversCalls) {
        openVariant->standing = extent_.standing;
      } else {
        openVariant->obstacle = isComplete
                                    ? "no test with short collections as arguments tells it from the original, and "
                                      "no bound limits their size"
                                    : "a qualifier has more values than can be tried";
      }
    }
  }

  Answer ask(const Site& site, const OpenVariants& group) {
    std::vector<Lit> surely;
    std::vector<Lit> possibly;
    for (const OpenVariant* openVariant : group) {
      surely.push_back(literals_.at(openVariant).surely);
      possibly.push_back(literals_.at(openVariant).possibly);
    }
    const bool isProof = extent_.isWhole && !plan_.polishes;
    Effort budget = (isProof ? budgets::effortPerRefutation : budgets::effortPerGuess) * plan_.effort;
    asked_ = {premises_.at(&site), circuit_.any(surely)};
    const Answer answer = attempt_.check(asked_, budget);
    if ((answer != Answer::None && answer != Answer::NoneInGuess) || !extent_.isWhole || surely == possibly)
      return answer;
    const Answer relaxed = attempt_.check(std::array{premises_.at(&site), circuit_.any(possibly)}, budget);
    return relaxed == Answer::Found ? Answer::TooShallow : relaxed;
  }

  /// Hands the solution over, and returns the open variants that are worth asking for again.
  OpenVariants follow(const Site& site, OpenVariants group) {
    if (plan_.polishes) polishFor(site, group);
    OpenVariants claimed;
    for (OpenVariant* openVariant : openAmong(grounded_)) {
      const Site& other = *openVariant->variant->site;
      const bool canServe = &other == &site || (!site.needsCall() && !other.needsCall());
      if (canServe && attempt_.solution()[premises_.at(&other)] &&
          attempt_.solution()[literals_.at(openVariant).surely])
        claimed.push_back(openVariant);
    }
    if (!plan_.polishes) {
      std::vector<Lit> kept = asked_;
      for (const OpenVariant* openVariant : claimed)
        kept.insert(kept.end(), {premises_.at(openVariant->variant->site), literals_.at(openVariant).surely});
      attempt_.makeValuesPlain(std::move(kept));
    }
    onWitness_(miter_.witness(site), claimed);
    std::erase_if(group, [&](OpenVariant* openVariant) {
      if (openVariant->isFound || std::ranges::count(claimed, openVariant) == 0) return false;
      openVariant->wasMissed = true;
      openVariant->obstacle = "the tests that the solver proposed did not run as it expected";
      // `possibly` stays, so that ruling out what was tried never passes for a proof.
      Difference& difference = literals_.at(openVariant);
      difference.surely = circuit_.both(difference.surely, miter_.startsElsewhere(site));
      return ++difference.misses >= budgets::callsTried || difference.surely == never;
    });
    return group;
  }

  void polishFor(const Site& site, const OpenVariants& group) {
    std::vector<Lit> kept = asked_;
    const auto prefer = [&](const std::vector<Lit>& soft) {
      Effort budget = budgets::effortPerSoft;
      satisfyMost(attempt_, kept, soft, budget);
    };
    if (!plan_.keepsOtherConstraints) prefer(miter_.otherConstraints(site));
    prefer(mapped(group, [&](const OpenVariant* each) { return literals_.at(each).surely; }));
    prefer(miter_.sameness(site));
    polish(attempt_, kept);
  }

  struct Difference {
    Lit surely;
    Lit possibly;  ///< Also where evaluation would go past what was unrolled.
    std::size_t misses = 0;
  };

  Miter& miter_;
  Attempt& attempt_;
  Circuit& circuit_;
  const Extent& extent_;
  const MiterPlan& plan_;
  const OnWitness& onWitness_;
  OpenVariants grounded_;
  std::map<const Site*, Lit> premises_;
  std::map<const OpenVariant*, Difference> literals_;
  std::vector<Lit> asked_;
  bool wasTooShallow_ = false;
  bool wasTooHard_ = false;
  bool ranOutOfRoom_ = false;
};

/// The search for open variants that can share a relaxation.
class VariantSearch {
 public:
  VariantSearch(const Demands& demands, OpenVariants openVariants, const MiterPlan& plan, const OnWitness& onWitness,
                const SearchOptions& options)
      : demands_(demands),
        openVariants_(std::move(openVariants)),
        plan_(plan),
        onWitness_(onWitness),
        options_(options),
        relaxation_(withoutInvariants(demands)) {
    for (const OpenVariant* openVariant : openVariants_) {
      const Site& site = *openVariant->variant->site;
      if (site.kind == SiteKind::Multiplicity) relaxation_.dropped.insert({Need::Multiplicity, site.end.index});
    }
  }

  void run() {
    using Spaces = MiterPlan::Spaces;
    if (!plan_.slice.empty()) return searchSlice();
    if (plan_.spaces == Spaces::Rest) prove(ProofEffort::Quick);
    if (openAmong(openVariants_).empty()) return;
    const CountingResult counting = solveByCounting(demands_, withoutInvariants(demands_), options_.control);
    needed_ = counting.conflict ? newObjectsNeeded(demands_, relaxation_) : counting.newObjects;
    const std::vector<Stage> stages = narrowStages(demands_, relaxation_, needed_, options_);
    const std::span narrowest = std::span(stages).first(std::min(stages.size(), budgets::narrowestSpaces));
    const std::span wider = std::span(stages).subspan(narrowest.size());
    if (plan_.spaces != Spaces::Rest) search(narrowest);
    if (plan_.spaces == Spaces::Narrowest) {
      if (stages.empty() && !isUnbounded()) searchWhole();
      return;
    }
    if (isUnbounded()) return plan_.spaces == Spaces::Rest ? widen(wider) : searchGuess(wider);
    if (plan_.spaces == Spaces::Rest) searchWhole();
    search(wider);
    if (plan_.spaces == Spaces::Widening) searchWhole();
    if (plan_.polishes) return;
    searchOtherwise();
    prove(ProofEffort::Deep);
  }

 private:
  enum class NextTry { None, Deeper, Afresh };

  bool isUnbounded() const { return hasGuessedClass(demands_, relaxation_); }

  /// What each test of the site meets.
  Requirements requirementsFor(const Site& site) const {
    return without(demands_.all(), [&](const Requirement& each) {
      return isOf(each, site) || (each.need == Need::Invariant && !plan_.keepsOtherConstraints);
    });
  }

  /// The quick one leaves out the user's bounds, and so may also improve on what holds within them.
  void prove(ProofEffort effort) {
    const Stopwatch stopwatch(options_, Phase::Solving);
    const bool isQuick = effort == ProofEffort::Quick;
    for (OpenVariant* openVariant : isQuick ? openVariants_ : openAmong(openVariants_)) {
      if (openVariant->isFound || openVariant->wasMissed || openVariant->standing == Standing::ForAnyNumber) continue;
      Requirements requirements = requirementsFor(*openVariant->variant->site);
      if (isQuick && !plan_.keepsOtherConstraints)
        requirements = bearingOn(demands_, *openVariant->variant, std::move(requirements));
      ClassCounts likely;
      // Within bounds, the whole space will give an answer anyway.
      const ProofEffort own = isQuick && !isUnbounded() ? ProofEffort::Least : effort;
      const Standing standing = standingOfVariant(demands_, *openVariant->variant, requirements, own, options_.control,
                                                  isQuick && isUnbounded() ? &likely : nullptr);
      openVariant->standing = std::max(openVariant->standing, standing);
      if (std::ranges::any_of(likely, [](std::int64_t count) { return count > budgets::modestSpare; }))
        likelyCounts_.emplace_back(openVariant, std::move(likely));
    }
  }

  void searchSlice() {
    const ClassCounts allowed = newObjectsAllowed(demands_, relaxation_);
    ClassCounts counts = newObjectsNeeded(demands_, relaxation_);
    for (const std::int64_t room : {1, 3}) {
      for (const ClassId cls : plan_.slice) counts[cls] = std::max(counts[cls], std::min(room, allowed[cls]));
      search([&] { return denseSpace(demands_, relaxation_, counts, budgets::miterUnrolling); }, {},
             budgets::miterUnrolling);
    }
  }

  /// Where there is no whole space: as far as the guessed maxima go.
  void searchGuess(std::span<const Stage> stages) {
    const ClassCounts guess = newObjectsAllowed(demands_, relaxation_);
    const auto isSmaller = [&](const Stage& stage) {
      return !stage.dense || denseSize(demands_, *stage.dense) < denseSize(demands_, guess) / 2;
    };
    search({stages.begin(), std::ranges::find_if_not(stages, isSmaller)});
    search([&] { return denseSpace(demands_, relaxation_, guess); });
  }

  /// Where there is no whole space: ever further, with proofs in between.
  void widen(std::span<const Stage> stages) {
    const auto upTo = [&](std::int64_t room) {
      return std::ranges::find_if(stages, [&](const Stage& stage) { return stage.spare > room; });
    };
    search({stages.begin(), upTo(budgets::modestSpare)});
    // More objects would not make a body run as the solver expects.
    std::erase_if(openVariants_, [](const OpenVariant* openVariant) { return openVariant->wasMissed; });
    for (const auto& [openVariant, counts] : likelyCounts_) {
      if (openVariant->isOpen()) searchNear(counts);
    }
    searchOtherwise();
    prove(ProofEffort::Deep);
    search({upTo(budgets::modestSpare), upTo(budgets::amplestSpare)});
    for (OpenVariant* openVariant : openAmong(openVariants_)) {
      if (openVariant->roomRefuted > 0 && !openVariant->wasMissed)
        openVariant->obstacle = noneUpTo(openVariant->roomRefuted);
      if (openVariant->obstacle.empty())
        openVariant->obstacle =
            "the search found neither a test nor a proof that there is none; --scope or a bounds file asks about fewer "
            "objects and values";
    }
  }

  void searchNear(const ClassCounts& counts) {
    const std::optional<ClassCounts> objects = objectsAround(demands_, relaxation_, counts, options_.control);
    if (!objects || !searchedNear_.emplace(objects->begin(), objects->end()).second) return;
    for (const Stage& stage : narrowStages(demands_, relaxation_, *objects, options_)) {
      if (stage.spare <= 1 && !(stage.dense && denseSize(demands_, *objects) > budgets::largestDenseSpace))
        search(stage.build);
    }
  }

  /// In a small space: with longer collections and recursions, and with values from finite lists.
  void searchOtherwise() {
    ClassCounts counts = newObjectsAllowed(demands_, relaxation_);
    for (const ClassId cls : counts.ids()) {
      if (isGuessed(demands_, relaxation_, cls) || counts[cls] > needed_[cls]) counts[cls] = needed_[cls] + 1;
    }
    const auto build = [&] { return denseSpace(demands_, relaxation_, counts, budgets::miterUnrolling); };
    searchEverDeeper(build, {}, budgets::deepestMiterGuess);
    relaxation_.listsValues = true;
    if (wasTooHard_) search(build);
    relaxation_.listsValues = false;
  }

  void searchWhole() {
    // A call that replaces objects needs slots for those of both states.
    Relaxation relaxation = relaxation_;
    const auto tracks = [&](const OpenVariant* openVariant) {
      return tracksObjects(demands_.model(), *openVariant->variant->site);
    };
    if (!plan_.polishes && std::ranges::any_of(openAmong(openVariants_), tracks)) {
      relaxation.extraObjects = newObjectsAllowed(demands_, relaxation_);
      std::ranges::copy_if(demands_.all(), std::inserter(relaxation.dropped, relaxation.dropped.end()),
                           [](const Requirement& each) { return each.need == Need::ClassMax; });
    }
    const Extent extent{true, standingOf(demands_, {.requirements = demands_.all(), .restsOnGuess = false},
                                         ProofEffort::Least, options_.control)};
    std::swap(relaxation, relaxation_);
    const auto build = [&] { return denseSpace(demands_, relaxation_, newObjectsAllowed(demands_, relaxation_)); };
    searchEverDeeper(build, extent, limits::unrollDepth);
    relaxation_ = std::move(relaxation);
  }

  void searchEverDeeper(const std::function<Space()>& build, const Extent& extent, std::size_t deepest) {
    std::size_t unrolling = budgets::miterUnrolling;
    const auto settles = [&](bool) {
      NextTry next = search(build, extent, unrolling);
      while (next == NextTry::Afresh && extent.isWhole) next = search(build, extent, unrolling);
      return next != NextTry::Deeper;
    };
    deepenUntil(unrolling, deepest, settles, budgets::miterDeepening);
  }

  void search(std::span<const Stage> stages) {
    for (const Stage& stage : stages) search(stage.build, {.room = stage.dense ? stage.spare : 0});
  }

  NextTry search(const std::function<Space()>& build, const Extent& extent = {},
                 std::size_t unrolling = budgets::miterUnrolling) {
    const OpenVariants open = openAmong(openVariants_);
    if (open.empty()) return NextTry::None;
    try {
      Miter miter(demands_, relaxation_, build(), unrolling, options_);
      if ((extent.isWhole || extent.room > 1) && options_.strategies.symmetry) breakSymmetry(miter, open);
      MiterRound round(miter, extent, plan_, onWitness_);
      round.run(open, options_);
      wasTooHard_ = wasTooHard_ || round.wasTooHard();
      if (round.ranOutOfRoom() && openAmong(open).size() < open.size()) return NextTry::Afresh;
      return round.wasTooShallow() ? NextTry::Deeper : NextTry::None;
    } catch (const LimitReached& limit) {
      for (OpenVariant* openVariant : open) {
        if (extent.isWhole) openVariant->obstacle = limit.what();
      }
      return NextTry::None;
    }
  }

  /// Renaming the objects of one of two states would change what lies between them.
  void breakSymmetry(Miter& miter, const OpenVariants& open) const {
    std::vector<Term> bodies;
    for (const OpenVariant* openVariant : open) {
      const Site& site = *openVariant->variant->site;
      if (site.isContract()) return;
      if (site.kind == SiteKind::Multiplicity) continue;
      bodies.push_back({"", site.original.body});
      bodies.push_back({"", openVariant->variant->meaning.body});
    }
    miter.attempt().breakSymmetry(classesWhoseNamesMatter(demands_.model(), bodies));
  }

  const Demands& demands_;
  OpenVariants openVariants_;
  const MiterPlan& plan_;
  const OnWitness& onWitness_;
  const SearchOptions& options_;
  Relaxation relaxation_;
  ClassCounts needed_;
  std::vector<std::pair<const OpenVariant*, ClassCounts>> likelyCounts_;
  std::set<std::vector<std::int64_t>> searchedNear_;
  bool wasTooHard_ = false;
};

}  // namespace

OpenVariants pointersTo(std::vector<OpenVariant>& openVariants) {
  return mapped(std::span(openVariants), [](OpenVariant& each) { return &each; });
}

std::optional<ClassCounts> objectsAround(const Demands& demands, const Relaxation& relaxation,
                                         const ClassCounts& counts, const Control& control) {
  Problem problem = demands.problem();
  for (const ClassId cls : counts.ids()) {
    std::int64_t& min = problem.bounds.classes[cls].count.min.value;
    min = std::max(min, counts[cls]);
  }
  CountingResult counting = solveByCounting(Demands(problem), relaxation, control);
  if (counting.conflict ||
      std::ranges::any_of(counting.newObjects, [](std::int64_t count) { return count > budgets::mostLikelyObjects; }))
    return std::nullopt;
  return std::move(counting.newObjects);
}

std::string noneUpTo(std::int64_t objects) {
  return fmt::format(
      "no test with up to {0} object{1} of each class tells it from the original, but there is no proof that more "
      "would not; --scope {0} settles it for that size",
      objects, objects == 1 ? "" : "s");
}

void distinguish(const Demands& demands, const OpenVariants& openVariants, const MiterPlan& plan,
                 const OnWitness& onWitness, const SearchOptions& options) {
  // Expressions ground to less where all multiplicities are certain.
  for (const bool ofMultiplicities : {false, true}) {
    const auto isMember = [&](const OpenVariant* each) {
      return (each->variant->site->kind == SiteKind::Multiplicity) == ofMultiplicities;
    };
    VariantSearch(demands, filtered(openVariants, isMember), plan, onWitness, options).run();
  }
}

bool hasNoRoomForTests(const Demands& demands, const SearchOptions& options) {
  try {
    return Search(demands, withoutInvariants(demands), options).next(budgets::effortPerRefutation) == Answer::None;
  } catch (const LimitReached&) {
    return false;
  }
}

}  // namespace specimen
