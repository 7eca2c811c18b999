#include "engine/local/repairer.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/budgets.hpp"

namespace specimen {
namespace {

/// Less is rounding, and no progress.
constexpr double leastGain = 1e-9;

/// For the n-th chain of an instance's first visit.
Freedom freedomOfTry(int n) {
  constexpr std::array order{Freedom::Newest, Freedom::Newest, Freedom::Newest, Freedom::Values,
                             Freedom::Links,  Freedom::Links,  Freedom::Erasing};
  return order[std::min<std::size_t>(n, order.size() - 1)];
}

}  // namespace

bool Repairer::moveFor(Instance instance, const Chain& chain) {
  for (auto freedom = static_cast<int>(chain.freedom); freedom <= static_cast<int>(chain.most); ++freedom) {
    context_.freedom = static_cast<Freedom>(freedom);
    if (mover_.mend(instance)) return true;
  }
  return false;
}

bool Repairer::run(const Chain& chain, const Move& first) {
  constexpr std::uint64_t chainsBetweenLooks = 256;
  if (++chains_ % chainsBetweenLooks == 0) control_.throwIfStopped();
  const Monitor::Mark start = monitor_.mark();
  const std::size_t evaluations =
      std::min(budgets::evaluationsPerMove << (2U * static_cast<unsigned>(std::min(chain.reach, 8))),
               budgets::evaluationsPerMove + 8 * context_.state.size());
  const double before = chain.target ? monitor_.penaltyOf(*chain.target) : 0;
  // An instance that is very wrong must not buy its repair with a plain rule, such as by an interval that ends before
  // it starts, and so overlaps with no other.
  const auto excessOfGain = [&] {
    return std::max(0.0, before - monitor_.penaltyOf(*chain.target) - 1) * (1 + monitor_.failuresOf(*chain.target));
  };
  context_.tabus.clear();
  context_.reach = chain.reach;
  context_.crowding = chain.crowding;
  context_.freedom = chain.freedom;
  bool isDone = false;
  for (int left = first() && monitor_.propagate(evaluations) ? chain.moves : -1; left >= 0; --left) {
    if (chain.target) monitor_.refresh(*chain.target);
    monitor_.listWorsened(worsened_);
    const bool hasGained = !chain.target || monitor_.penaltyOf(*chain.target) < before - leastGain;
    isDone = (worsened_.empty() && hasGained) ||
             (chain.mayBreak && left <= chain.moves / 2 && monitor_.cost() + excessOfGain() < -leastGain);
    if (isDone || left == 0) break;
    const bool isTargetsTurn = worsened_.empty() || (!hasGained && context_.random.chance(0.3));
    const Instance next = isTargetsTurn ? *chain.target : context_.random.pick(worsened_);
    const Monitor::Mark step = monitor_.mark();
    const std::size_t tabus = context_.tabus.size();
    // Mostly a move must not make things worse, but some faults are mended only through others.
    const double slack = context_.random.chance(0.3) ? 2.5 : 0.5;
    if (!moveFor(next, chain) || !monitor_.propagate(evaluations) || monitor_.total() > step.total + slack) {
      monitor_.rollBack(step);
      context_.tabus.resize(tabus);
    }
  }
  isDone ? monitor_.commit() : monitor_.rollBack(start);
  context_.tabus.clear();
  matchmaker_.learn();
  return isDone;
}

bool Repairer::visit(Instance instance) {
  const int failures = monitor_.failuresOf(instance);
  Experience& experience = experience_[instance.rule];
  for (int n = 0; n < budgets::chainsPerVisit; ++n) {
    Chain chain{.target = instance,
                .freedom = freedomOfTry(n),
                .moves = budgets::movesPerChain + 2 * std::min(failures, 8),
                .reach = static_cast<int>(std::bit_width(static_cast<unsigned>(failures))),
                .crowding = experience.crowding,
                .mayBreak = failures == 0 || n >= budgets::chainsPerVisit - 2};
    if (failures > 0)
      chain.freedom = static_cast<Freedom>(context_.random.below(static_cast<int>(Freedom::Objects) + 1));
    if (failures > 0) chain.most = Freedom::Objects;
    Record& record = experience.byFreedom[static_cast<std::size_t>(chain.freedom)];
    const bool isHopeless = failures == 0 && chain.freedom < Freedom::Erasing &&
                            record.chains > budgets::chainsToJudge &&
                            record.successes < budgets::leastSuccess * record.chains;
    if (isHopeless && !context_.random.chance(budgets::leastSuccess / 4)) continue;
    const bool isMended = run(chain, [&] { return moveFor(instance, chain); });
    if (failures == 0) record = {record.chains + 1, record.successes + (isMended ? 1 : 0)};
    if (isMended) return true;
  }
  return false;
}

bool Repairer::mendAll(Persistence persistence) {
  budgets::Work largestGroup = 0;
  for (const RuleId id : context_.rules.ids()) {
    if (monitor_.isActive(id)) largestGroup = std::max<budgets::Work>(largestGroup, context_.rules[id].groupSize);
  }
  const budgets::Work patience = (persistence == Persistence::Full ? budgets::patience : budgets::briefPatience) +
                                 budgets::patiencePerObject * context_.state.size() + 8 * largestGroup * largestGroup;
  const budgets::Work start = context_.gauge.work();
  budgets::Work lastProgress = start;
  experience_ = decltype(experience_)(context_.rules.size());
  const std::size_t brokenAtFirst = monitor_.agenda().size();
  std::size_t idleVisits = 0;
  double lowest = monitor_.total();
  while (const auto instance = monitor_.nextBroken()) {
    const bool hasGained = visit(*instance);
    if (!hasGained) monitor_.noteFailure(*instance);
    // Where the usual values are too crowded for many, each need not find that out by failing.
    Experience& experience = experience_[instance->rule];
    const bool isCrowded =
        context_.rules[instance->rule].kind == RuleKind::Pairwise && monitor_.penaltyOf(*instance) > 0;
    experience.balance += !hasGained ? 3 : isCrowded ? 1 : -1;
    if (std::abs(experience.balance) >= budgets::chainsToJudge)
      experience.crowding = std::clamp(experience.crowding + (std::exchange(experience.balance, 0) > 0 ? 1 : -1), 0, 8);
    monitor_.putOnAgenda(*instance, hasGained);
    const budgets::Work work = context_.gauge.work();
    if (constexpr double leastProgress = 1e-3; monitor_.total() < lowest - leastProgress) {
      lowest = monitor_.total();
      lastProgress = work;
      idleVisits = 0;
    }
    const bool isNearlyDone = budgets::finalSpurt * monitor_.agenda().size() < brokenAtFirst;
    // Bolder moves come only after failures, so each instance must have had a few.
    const bool isStuck = ++idleVisits > 4 * monitor_.agenda().size() &&
                         work - lastProgress > (isNearlyDone ? budgets::finalSpurt : 1) * patience;
    if (isStuck || work - start > budgets::longestStage * patience) return monitor_.agenda().empty();
  }
  return true;
}

bool Repairer::prefer(Instance instance, int mostFailures, Freedom most) {
  for (int failures = 0; failures < mostFailures && monitor_.penaltyOf(instance) > 0;) {
    const Chain chain{.target = instance,
                      .freedom = std::min(freedomOfTry(failures % budgets::chainsPerVisit), most),
                      .most = most,
                      .moves = budgets::movesPerChain + std::min(failures / 2, 40),
                      .reach = std::min(failures / 32, 3)};
    failures = run(chain, [&] { return moveFor(instance, chain); }) ? 0 : failures + 1;
  }
  return monitor_.penaltyOf(instance) == 0;
}

bool Repairer::tryMove(const Move& move, Freedom freedom, int moves) {
  return run(
      {.freedom = std::min(freedom, Freedom::Erasing), .most = std::max(freedom, Freedom::Values), .moves = moves},
      [&] {
        context_.freedom = freedom;
        return move();
      });
}

}  // namespace specimen
