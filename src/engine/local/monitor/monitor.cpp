#include "engine/local/monitor/monitor.hpp"

#include <algorithm>
#include <limits>

#include "base/budgets.hpp"
#include "base/hash.hpp"

namespace specimen {
namespace {

std::uint64_t packed(Cell cell) {
  return std::uint64_t{cell.feature.index} << 32U | cell.holder;
}

double degreeShortfall(const Multiplicity& multiplicity, std::int64_t degree) {
  auto nearest = std::numeric_limits<std::int64_t>::max();
  for (const Multiplicity::Range& range : multiplicity.ranges)
    nearest = std::min(nearest, std::max({range.lower - degree, degree - range.upper.value_or(degree), 0L}));
  return static_cast<double>(nearest);
}

}  // namespace

Monitor::Monitor(WorkingState& state, const RuleBook& rules, Aggregates& aggregates, Gauge& gauge, Samplers& samplers)
    : state_(state),
      rules_(rules),
      aggregates_(aggregates),
      gauge_(gauge),
      samplers_(samplers),
      ownReaders_(state.existence().index + 1),
      firstReaders_(state.existence().index + 1) {}

template <class Visit>
void Monitor::forEachInstance(RuleId rule, const Visit& visit) {
  const auto cls = rules_[rule].cls;
  if (!cls) return visit(Instance{rule});
  for (const ClassId exact : state_.model().classes[*cls].descendants) {
    for (const ObjectId object : state_.rowsOf(exact)) visit(Instance{rule, object});
  }
}

bool Monitor::activate(RuleId rule) {
  while (watches_.size() < rules_.size()) watches_.add({});
  Watch& watch = watches_[rule];
  watch.isActive = true;
  watch.cls = rules_[rule].cls;
  if (watch.cls) {
    for (const ClassId cls : state_.model().classes.ids())
      watch.appliesTo.push_back(static_cast<char>(state_.model().isKindOf(cls, *watch.cls)));
    watch.readsOwn.resize(ownReaders_.size());
    watch.readsOwn[state_.existence().index] = 1;
    ownReaders_[state_.existence()].push_back(rule);
  }
  bool isAtRest = true;
  forEachInstance(rule, [&](Instance instance) {
    if (!isAtRest) return;
    const std::size_t readersBefore = readers_.size();
    evaluate(instance);
    isAtRest = propagate(budgets::evaluationsPerMove * (state_.size() + 1));
    for (const auto& [broken, old] : raised_) putOnAgenda(broken, false);
    neededReaders_ += readers_.size() - readersBefore;
    commitQuietly();
  });
  return isAtRest;
}

void Monitor::invert(Instance instance, bool isInverted) {
  statusOf(instance).isInverted = isInverted;
  evaluate(instance);
  commitQuietly();
}

void Monitor::wake(Instance instance) {
  Status& status = statusOf(instance);
  if (status.isStale) return;
  status.isStale = true;
  rules_[instance.rule].writes() ? staleWriters_.push_back(instance) : staleOthers_.push_back(instance);
}

void Monitor::wakeReadersOf(Cell cell) {
  std::uint32_t next = 0;
  if (state_.belongsToObjects(cell.feature)) {
    const ObjectId object{cell.holder};
    if (!state_.hasEverHad(object)) return;
    const Seat seat = state_.seatOf(object);
    for (const RuleId rule : ownReaders_[cell.feature]) {
      if (watches_[rule].appliesTo[seat.cls.index] != 0) wake({rule, object});
    }
    next = firstReaders_[cell.feature].at(seat);
  } else if (const auto found = firstOtherReaders_.find(packed(cell)); found != firstOtherReaders_.end()) {
    next = found->second;
  }
  for (; next != 0; next = readers_[next].next) wake(readers_[next].instance);
}

bool Monitor::propagate(std::size_t evaluations) {
  upToDate_.clear();
  while (true) {
    for (const Cell cell : state_.changes()) wakeReadersOf(cell);
    state_.changes().clear();
    const std::size_t stale = staleWriters_.size() + staleOthers_.size();
    if (stale == 0) return true;
    if (stale > evaluations) break;
    --evaluations;
    const bool writes = !staleWriters_.empty();
    const Instance next = writes ? staleWriters_.front() : staleOthers_.back();
    writes ? staleWriters_.pop_front() : staleOthers_.pop_back();
    statusOf(next).isStale = false;
    evaluate(next);
  }
  for (const Instance instance : staleWriters_) statusOf(instance).isStale = false;
  for (const Instance instance : staleOthers_) statusOf(instance).isStale = false;
  staleWriters_.clear();
  staleOthers_.clear();
  return false;
}

void Monitor::evaluate(Instance instance) {
  const Rule& rule = rules_[instance.rule];
  gauge_.restart();
  double penalty = 0;
  if (rule.cls && !state_.contains(instance.object)) {
    if (rule.kind == RuleKind::Sum) aggregates_.setTerm(instance.rule, instance.object, 0);
    file(instance, rule, Aggregates::nowhere);
  } else {
    try {
      penalty = measure(instance, rule);
    } catch (const LimitReached&) {
      // Such as a recursion along a cycle of links, which the search can then break.
      penalty = 2;
    }
    penalty = countedPenalty(instance, penalty);
  }
  setPenalty(instance, penalty);
  noteReads(instance);
}

double Monitor::measure(Instance instance, const Rule& rule) {
  if (rule.kind == RuleKind::Degree) {
    const EndId from = state_.model().opposite(rule.end);
    state_.noteRead({instance.object.index, state_.featureOf(from)});
    return degreeShortfall(state_.model().ends[rule.end].multiplicity,
                           std::ssize(state_.linksAt(from, instance.object)));
  }
  if (rule.cls) slotIn(frame_, rule.self) = state_.objectAt(instance.object);
  if (rule.kind == RuleKind::Definition && !isWaived(instance)) return define(instance, rule);
  if (rule.kind == RuleKind::Pairwise) {
    const double penalty = gauge_.shortfall(rule.expr, frame_);
    if (upToDate_.size() < budgets::shortList) upToDate_.push_back(instance);
    gauge_.restart();
    for (const Expr& term : rule.keys) gauge_.evaluate(term, frame_);
    return penalty;
  }
  if (rule.kind <= RuleKind::Definition) return gauge_.shortfall(rule.expr, frame_);

  const Value value = gauge_.evaluate(rule.expr, frame_);
  if (rule.kind == RuleKind::Shared) {
    aggregates_.setShared(instance.rule, value);
  } else if (rule.kind == RuleKind::Sum) {
    aggregates_.setTerm(instance.rule, instance.object, value.asNumeric() != nullptr ? value.asNumeric()->number : 0);
    return value.asNumeric() != nullptr ? 0 : 1;
  } else if (rule.kind == RuleKind::Count) {
    file(instance, rule, value.isTrue() ? Aggregates::counted : Aggregates::uncounted);
  } else if (!value.isTrue()) {
    file(instance, rule, Aggregates::nowhere);
  } else {
    boost::container::small_vector<Value, 3> keys;
    for (const Expr& key : rule.keys) keys.push_back(gauge_.evaluate(key, frame_));
    const Aggregates::Hash hash = Aggregates::hashOf({keys.data(), keys.size()});
    file(instance, rule, hash);
    if (rule.kind == RuleKind::Key && aggregates_.bucket(instance.rule, hash).front() != instance.object) return 1;
  }
  return 0;
}

double Monitor::define(Instance instance, const Rule& rule) {
  if (std::ranges::any_of(rule.unless, [&](const Expr& option) { return gauge_.evaluate(option, frame_).isTrue(); }))
    return 0;
  Value value = gauge_.evaluate(*rule.value, frame_);
  const Type& type = state_.model().attributes[rule.attribute].type;
  if (const Numeric* number = value.asNumeric()) {
    if (type.is(TypeKind::Real)) value = Value::real(number->number);
    if (type.is(TypeKind::Integer) && value.asNumeric()->number.isWhole())
      value = Value::integer(value.asNumeric()->number);
  }
  const Cell cell{instance.object.index, WorkingState::featureOf(rule.attribute)};
  state_.noteRead(cell);
  const bool isEqual = state_.value(instance.object, rule.attribute) == value;
  if (state_.isSettled(instance.object, rule.attribute)) return isEqual ? 0 : gauge_.shortfall(rule.expr, frame_);
  if (isEqual && !value.isNull()) return 0;
  const Sampler& sampler = samplers_.of(state_.classOf(instance.object), rule.attribute);
  if (value.isUndefined() ? value.isInvalid() || !sampler.mayBeUndefined() : !sampler.admits(value))
    return value.isUndefined() ? 3 : std::max(1.0, gauge_.shortfall(rule.expr, frame_));
  if (isEqual) return 0;
  state_.set(instance.object, rule.attribute, std::move(value));
  // It need not wake itself, unless it reads its own result through links.
  if (std::ranges::count(state_.reads(), cell) == 1 && !statusOf(instance).isStale) {
    statusOf(instance).isStale = true;
    for (const Cell changed : state_.changes()) wakeReadersOf(changed);
    state_.changes().clear();
    statusOf(instance).isStale = false;
  }
  return 0;
}

void Monitor::file(Instance instance, const Rule& rule, Aggregates::Hash hash) {
  const Aggregates::Hash old = aggregates_.bucketOf(instance.rule, instance.object);
  if (old == hash) return;
  aggregates_.file(instance.rule, instance.object, hash);
  if (rule.kind != RuleKind::Key || old == Aggregates::nowhere) return;
  // The first object with a key is in the right, and that may now be another.
  if (const auto rest = aggregates_.bucket(instance.rule, old); !rest.empty()) {
    const Instance first{instance.rule, rest.front()};
    setPenalty(first, countedPenalty(first, 0));
  }
}

double Monitor::countedPenalty(Instance instance, double penalty) const {
  if (!isWaived(instance)) return penalty;
  return isInverted(instance) && penalty == 0 ? 1 : 0;
}

void Monitor::setPenalty(Instance instance, double penalty) {
  Status& status = statusOf(instance);
  if (status.penalty == penalty) return;
  trail_.push_back({instance, status.penalty, status.reads});
  if (penalty > status.penalty) raised_.emplace_back(instance, status.penalty);
  cost_ += (penalty - status.penalty) * (1 + status.failures);
  total_ += penalty - status.penalty;
  status.penalty = penalty;
}

std::uint32_t& Monitor::firstReaderOf(Cell cell) {
  return state_.belongsToObjects(cell.feature) ? firstReaders_[cell.feature][state_.seatOf({cell.holder})]
                                               : firstOtherReaders_[packed(cell)];
}

void Monitor::noteReads(Instance instance) {
  Watch& watch = watches_[instance.rule];
  const auto isOwn = [&](Cell cell) {
    return watch.cls && cell.holder == instance.object.index && state_.belongsToObjects(cell.feature);
  };
  std::size_t hash = 0;
  for (const Cell cell : state_.reads()) {
    if (!isOwn(cell)) {
      hash = mixHash(hash, packed(cell));
    } else if (std::exchange(watch.readsOwn[cell.feature.index], 1) == 0) {
      ownReaders_[cell.feature].push_back(instance.rule);
    }
  }
  if (hash == 0) return;
  Status& status = statusOf(instance);
  if (status.reads == static_cast<std::uint32_t>(hash)) return;
  trail_.push_back({instance, status.penalty, std::exchange(status.reads, static_cast<std::uint32_t>(hash))});
  for (const Cell cell : state_.reads()) {
    if (isOwn(cell)) continue;
    std::uint32_t& first = firstReaderOf(cell);
    std::uint32_t known = first;
    for (int left = budgets::readersCompared; known != 0 && readers_[known].instance != instance; --left)
      known = left > 0 ? readers_[known].next : 0;
    if (known != 0) continue;
    readers_.push_back({instance, first});
    first = static_cast<std::uint32_t>(readers_.size() - 1);
    readerTrail_.push_back(cell);
  }
}

Monitor::Mark Monitor::mark() const {
  return {state_.mark(), aggregates_.mark(), trail_.size(), readerTrail_.size(), raised_.size(), cost_, total_};
}

void Monitor::rollBack(const Mark& mark) {
  for (; trail_.size() > mark.trail; trail_.pop_back()) {
    Status& status = statusOf(trail_.back().instance);
    status.penalty = trail_.back().penalty;
    status.reads = trail_.back().reads;
  }
  for (; readerTrail_.size() > mark.readers; readerTrail_.pop_back()) {
    firstReaderOf(readerTrail_.back()) = readers_.back().next;
    readers_.pop_back();
  }
  raised_.resize(mark.raised);
  upToDate_.clear();
  cost_ = mark.cost;
  total_ = mark.total;
  aggregates_.rollBack(mark.aggregates);
  state_.rollBack(mark.state);
  state_.changes().clear();
}

void Monitor::commit() {
  for (const auto& [instance, old] : raised_) putOnAgenda(instance, true);
  if (readers_.size() > 2 * neededReaders_ + budgets::spareReaders) relist();
  commitQuietly();
}

void Monitor::commitQuietly() {
  state_.commit();
  aggregates_.commit();
  trail_.clear();
  readerTrail_.clear();
  raised_.clear();
  cost_ = 0;
}

void Monitor::relist() {
  firstReaders_ = decltype(firstReaders_)(firstReaders_.size());
  firstOtherReaders_.clear();
  readers_.resize(1);
  for (const RuleId rule : watches_.ids()) {
    if (!watches_[rule].isActive) continue;
    forEachInstance(rule, [&](Instance instance) {
      statusOf(instance).reads = 0;
      evaluate(instance);
      trail_.clear();
      readerTrail_.clear();
    });
  }
  neededReaders_ = readers_.size();
}

void Monitor::refresh(Instance instance) {
  if (rules_[instance.rule].kind == RuleKind::Pairwise && std::ranges::count(upToDate_, instance) == 0)
    evaluate(instance);
}

void Monitor::listWorsened(std::vector<Instance>& worsened) {
  worsened.clear();
  // NOLINTNEXTLINE(modernize-loop-convert): it may grow meanwhile.
  for (std::size_t i = 0; i < raised_.size(); ++i) {
    const auto [instance, old] = raised_[i];
    if (penaltyOf(instance) > old) refresh(instance);
    if (penaltyOf(instance) > old) worsened.push_back(instance);
  }
}

void Monitor::noteFailure(Instance instance) {
  Status& status = statusOf(instance);
  if (status.failures < std::numeric_limits<std::uint16_t>::max()) ++status.failures;
}

std::optional<Instance> Monitor::nextBroken() {
  while (!agenda_.empty()) {
    const Instance next = agenda_.front();
    agenda_.pop_front();
    statusOf(next).isOnAgenda = false;
    if (penaltyOf(next) > 0) refresh(next);
    commitQuietly();
    if (penaltyOf(next) > 0) return next;
  }
  return std::nullopt;
}

void Monitor::putOnAgenda(Instance instance, bool asFirst) {
  Status& status = statusOf(instance);
  if (status.isOnAgenda || status.penalty == 0) return;
  status.isOnAgenda = true;
  asFirst ? agenda_.push_front(instance) : agenda_.push_back(instance);
}

}  // namespace specimen
