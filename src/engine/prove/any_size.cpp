#include "engine/prove/any_size.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "engine/prove/open_requirements.hpp"
#include "ground/theory_values.hpp"
#include "logic/solver.hpp"

namespace specimen {
namespace {

struct ProofBudget {
  int rounds = 0;
  std::size_t witnesses = 0;
  std::size_t gates = 0;
  Effort effort = 0;
};

constexpr ProofBudget quickProof{16, 150, 400'000, 1'000'000};
constexpr ProofBudget deepProof{40, 400, 2'000'000, 6'000'000};
/// Least and greatest objects are assumed once so many rounds have not sufficed.
constexpr int roundsWithoutExtremes = 8;
constexpr std::int64_t largestLikelyCount = 2'000;

class Proof {
 public:
  Proof(const Demands& demands, const ProofQuestion& question, const Control& control)
      : question_(question),
        budget_(question.isDeep ? deepProof : quickProof),
        circuit_(budget_.gates),
        world_(circuit_, budget_.witnesses),
        objects_(circuit_, world_, demands, question.requirements),
        unfolder_(circuit_, world_, objects_, question.loosened),
        requirements_(circuit_, world_, objects_, unfolder_, demands),
        solver_(circuit_, 0, control) {
    circuit_.obey(control);
  }

  bool refutes() {
    for (const Expr* goal : question_.goals) world_.assume(unfolder_.isTrue(*goal));
    for (const Requirement& requirement : question_.requirements) requirements_.assume(requirement);
    for (int round = 0; round < budget_.rounds; ++round) {
      for (const Lit lit : world_.takeUnsent()) solver_.require(lit);
      const Verdict verdict = solver_.check({}, budget_.effort);
      if (verdict != Verdict::Satisfiable) return verdict == Verdict::Unsatisfiable;
      bool hasGrown = world_.unfold(solver_.solution());
      hasGrown = requirements_.assumeDoubleCounting() || hasGrown;
      if (!hasGrown || round == roundsWithoutExtremes) hasGrown = requirements_.assumeExtremes(question_) || hasGrown;
      if (!hasGrown) break;
    }
    return false;
  }

  /// Caps what each class counts, and raises the caps that the solver blames.
  ClassCounts likelyCounts() {
    ClassCounts counts(objects_.model().classes.size());
    const std::vector<std::pair<OpenWorld::Pool, TermId>> inUse = world_.countsInUse();
    for (Effort effort = quickProof.effort; !inUse.empty();) {
      std::map<ClassId, Lit> caps;
      for (const auto& [pool, count] : inUse) {
        if (pool >= counts.size() || counts[{pool}] > largestLikelyCount) continue;
        Lit& cap = caps.try_emplace({pool}, always).first->second;
        cap = circuit_.both(cap, !relateTerms(circuit_, Op::Less, circuit_.terms().integer(counts[{pool}]), count));
      }
      std::vector<Lit> assumptions;
      assumptions.reserve(caps.size());
      for (const auto& [cls, cap] : caps) assumptions.push_back(cap);
      if (solver_.check(assumptions, effort) != Verdict::Unsatisfiable || solver_.core().empty()) break;
      for (const auto& [cls, cap] : caps) {
        if (std::ranges::count(solver_.core(), cap) > 0) counts[cls] += 1 + counts[cls] / 8;
      }
    }
    return counts;
  }

 private:
  const ProofQuestion& question_;
  ProofBudget budget_;
  Circuit circuit_;
  OpenWorld world_;
  OpenModel objects_;
  Unfolder unfolder_;
  OpenRequirements requirements_;
  Solver solver_;
};

}  // namespace

ProofResult proveForAnySize(const Demands& demands, const ProofQuestion& question, const Control& control) {
  ProofResult result;
  std::optional<Proof> proof;
  const auto withinLimits = [](const auto& work) {
    try {
      work();
      return true;
    } catch (const LimitReached&) {
      return false;
    } catch (const Inexpressible&) {
      return false;
    }
  };
  withinLimits([&] { result.isRefuted = proof.emplace(demands, question, control).refutes(); });
  if (proof && !result.isRefuted && question.wantsCounts) withinLimits([&] { result.counts = proof->likelyCounts(); });
  return result;
}

}  // namespace specimen
