#include "engine/prove/any_size.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "engine/prove/alike_classes.hpp"
#include "engine/prove/open_requirements.hpp"
#include "ground/values/theory_values.hpp"
#include "logic/solver.hpp"

namespace specimen {
namespace {

class Proof {
 public:
  Proof(const Demands& demands, const ProofQuestion& question, const Control& control)
      : question_(question),
        budget_(question.isDeep ? budgets::deepProof : budgets::quickProof),
        circuit_(budget_.gates),
        world_(circuit_, budget_.witnesses),
        objects_(circuit_, world_, demands, question.requirements,
                 standInsFor(demands, question.requirements, question.goals)),
        unfolder_(circuit_, world_, objects_, question.loosened),
        requirements_(circuit_, world_, objects_, unfolder_, demands),
        solver_(circuit_, 0, control),
        caps_(demands.model().classes.size(), 1) {
    circuit_.obey(control);
  }

  /// Counted partners are all named, and each invariant is unfolded on all their combinations. That buries a
  /// contradiction which any one of them has.
  bool refutesWithoutPartnerCounts() {
    budget_ = budgets::proofWithoutCounts;
    requirements_.ignorePartnerCounts();
    return refutes();
  }

  bool refutes() {
    for (const Expr* goal : question_.goals) world_.assume(unfolder_.isTrue(*goal));
    for (const Requirement& requirement : question_.requirements) requirements_.assume(requirement);
    requirements_.assumeLinkEnds();
    requirements_.assumeExtremes(question_);
    for (int round = 0; round < budget_.rounds; ++round) {
      const Verdict verdict = checkSmallest();
      if (verdict != Verdict::Satisfiable) return verdict == Verdict::Unsatisfiable;
      bool hasGrown = world_.unfold(solver_.solution());
      hasGrown = requirements_.assumeDoubleCounting() || hasGrown;
      if (!hasGrown || round == budgets::roundsWithoutExtremes)
        hasGrown = requirements_.assumeExtremeWitnesses() || hasGrown;
      if (!hasGrown) break;
    }
    return false;
  }

  /// What the caps have had to allow.
  const ClassCounts& likelyCounts() const { return caps_; }

 private:
  /// Each object of a solution has all the invariants unfolded on it. So a witness exists, and a count grows, only once
  /// no solution can do without that.
  Verdict checkSmallest() {
    for (const Lit lit : world_.takeUnsent()) solver_.require(lit);
    for (const auto& [pool, count] : world_.countsInUse()) {
      if (pool < caps_.size() && capped_.insert(count).second)
        limits_.push_back({capOn({pool}, count), ClassId{pool}, count});
    }
    for (const Lit exists : world_.takeNewWitnesses()) limits_.push_back({!exists});
    budget_.effort -= std::min<Effort>(budget_.effort, circuit_.size());
    for (bool mayNeedMore = false;;) {
      const Verdict verdict = solver_.check(mapped(limits_, &Limit::holds), budget_.effort);
      if (verdict != Verdict::Unsatisfiable || solver_.core().empty()) return verdict;
      // The oldest gives way, since a young object escapes only by not having been unfolded yet.
      const auto blamed = std::ranges::find(limits_, solver_.core().front(), &Limit::holds);
      if (!blamed->cls || caps_[*blamed->cls] > budgets::largestLikelyCount) {
        limits_.erase(blamed);
        continue;
      }
      if (!std::exchange(mayNeedMore, true) && solver_.check({}, budget_.effort) == Verdict::Unsatisfiable)
        return verdict;
      const ClassId cls = *blamed->cls;
      caps_[cls] += 1 + caps_[cls] / 16;
      for (Limit& limit : limits_) {
        if (limit.cls == cls) limit.holds = capOn(cls, limit.count);
      }
    }
  }

  Lit capOn(ClassId cls, TermId count) {
    return !relateTerms(circuit_, Op::Less, circuit_.terms().integer(caps_[cls]), count);
  }

  /// That a witness does not exist, or that a count is within the cap of its class.
  struct Limit {
    Lit holds;
    std::optional<ClassId> cls;
    TermId count;
  };

  const ProofQuestion& question_;
  budgets::ProofBudget budget_;
  Circuit circuit_;
  OpenWorld world_;
  OpenModel objects_;
  Unfolder unfolder_;
  OpenRequirements requirements_;
  Solver solver_;
  std::vector<Limit> limits_;  ///< The oldest first.
  std::set<TermId> capped_;
  ClassCounts caps_;
};

bool needsSeveralPartners(const Demands& demands, const ProofQuestion& question) {
  return std::ranges::any_of(question.requirements, [&](const Requirement& each) {
    return each.need == Need::Multiplicity && demands.model().ends[each.id<EndId>()].multiplicity.lower() > 1;
  });
}

}  // namespace

ProofResult proveForAnySize(const Demands& demands, const ProofQuestion& question, const Control& control) {
  std::optional<Proof> proof;
  const auto succeeds = [&](bool (Proof::*refutes)()) {
    try {
      return (proof.emplace(demands, question, control).*refutes)();
    } catch (const LimitReached&) {
      return false;
    } catch (const Inexpressible&) {
      return false;
    }
  };
  const bool isRefuted = (needsSeveralPartners(demands, question) && succeeds(&Proof::refutesWithoutPartnerCounts)) ||
                         succeeds(&Proof::refutes);
  ClassCounts counts = proof ? proof->likelyCounts() : ClassCounts();
  // A cap that never had to give says nothing, and neither does one that never sufficed.
  std::ranges::replace_if(counts, [](std::int64_t cap) { return cap == 1 || cap > budgets::largestLikelyCount; }, 0);
  return {isRefuted, std::move(counts)};
}

}  // namespace specimen
