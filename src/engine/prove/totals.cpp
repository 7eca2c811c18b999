// The open world's rules for counts and sums.
#include <algorithm>

#include "base/budgets.hpp"
#include "engine/prove/open_world.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {
namespace {

/// That of a weight that is one of some constants.
std::optional<OpenWorld::WeightRange> rangeOf(const Terms& terms, TermId weight) {
  const TermNode& node = terms[weight];
  if (node.isConstant()) return {{node.constant.asNumeric()->number, node.constant.asNumeric()->number}};
  if (node.kind != TermKind::Choice) return std::nullopt;
  const auto one = rangeOf(terms, node.operands[0]);
  const auto other = one ? rangeOf(terms, node.operands[1]) : std::nullopt;
  if (!other) return std::nullopt;
  return {{std::min(one->least, other->least), std::max(one->most, other->most)}};
}

TermId sumOfTerms(Terms& terms, std::vector<TermId> parts) {
  const bool isReal = std::ranges::any_of(parts, [&](TermId part) { return terms[part].sort == Sort::Real; });
  return terms.apply(Op::Add, isReal ? Sort::Real : Sort::Integer, std::move(parts));
}

TermId lessParts(Terms& terms, TermId whole, const std::vector<TermId>& parts) {
  const TermId minusOne = terms.integer(-1);
  return sumOfTerms(terms, {whole, terms.times(minusOne, sumOfTerms(terms, parts))});
}

}  // namespace

Lit OpenWorld::isLess(TermId left, TermId right) {
  return relateTerms(circuit_, Op::Less, left, right);
}

TermId OpenWorld::count(Pool pool, const Predicate& isCounted) {
  return sum(pool, isCounted, [one = circuit_.terms().integer(1)](const Member&) { return one; });
}

TermId OpenWorld::sum(Pool pool, const Predicate& isCounted, Weight weight, const std::optional<WeightRange>& range) {
  Terms& terms = circuit_.terms();
  const TermId zero = terms.integer(0);
  const TermId one = terms.integer(1);
  if (pools_[pool].isClosed) {
    std::vector<TermId> parts;
    circuit_.spend(pools_[pool].members.size());
    for (const Member* member : pools_[pool].members) {
      const Lit counts = circuit_.both(member->exists, isCounted(*member));
      if (counts != never) parts.push_back(terms.choice(counts, weight(*member), zero));
    }
    return sumOfTerms(terms, std::move(parts));
  }
  const Lit countedProbe = onProbe(pool, isCounted);
  if (countedProbe == never) return zero;
  const TermId weightOfProbe = onProbe(pool, weight);
  Total& counted = totalOf(pool, countedProbe, one, isCounted, [one](const Member&) { return one; });
  if (terms[weightOfProbe].isConstant()) return terms.times(weightOfProbe, counted.value);
  Total& total = totalOf(pool, countedProbe, weightOfProbe, isCounted, std::move(weight));
  total.count = counted.value;
  if (range && !total.isStarted) total.range = range;
  return total.value;
}

OpenWorld::Total& OpenWorld::totalOf(Pool pool, Lit countedProbe, TermId weightOfProbe, const Predicate& isCounted,
                                     Weight weight) {
  Terms& terms = circuit_.terms();
  const bool isConstant = countedProbe.isConstant() && terms[weightOfProbe].isConstant();
  const auto [entry, isNew] = totals_.try_emplace({pool, isConstant ? 0 : depth_, countedProbe, weightOfProbe});
  Total& total = entry->second;
  if (!isNew) return total;
  total = {pool, countedProbe, isCounted, std::move(weight), rangeOf(terms, weightOfProbe), circuit_.input(), level_};
  // The choice is always the first. It makes whatever rests on the total rest on an input, which `unfold` sees.
  const TermId unknown = circuit_.variable(Value(Numeric{0, terms[weightOfProbe].sort == Sort::Real}));
  total.value = total.count = total.rest = terms.choice(total.isInUse, unknown, terms.integer(0));
  require(total.isInUse);
  totalByUse_.emplace(total.isInUse, &total);
  return total;
}

void OpenWorld::planTotal(Total& total, const Assignment& solution) {
  std::optional<Level> uncovered = total.isStarted ? std::nullopt : std::optional(total.level);
  for (const Member* member : membersOf(total.pool)) {
    if (solution[member->exists] && std::ranges::count(total.covered, member) == 0)
      uncovered = std::min(uncovered.value_or(member->level), member->level);
  }
  if (uncovered) {
    plan(std::max(total.level, *uncovered), [this, &total, &solution] { cover(total, solution); });
  } else if (solution[total.rest] > Value::integer(0) && total.witnesses < budgets::witnessesPerTotal) {
    plan(total.level + total.witnesses, [this, &total] { addWitnessOf(total); });
  }
  for (Total* other : totalsInUse_) {
    if (solution[total.value] > solution[other->value]) planComparison(total, *other);
    if (solution[total.value] < solution[other->value]) planComparison(*other, total);
  }
  totalsInUse_.push_back(&total);
}

void OpenWorld::cover(Total& total, const Assignment& solution) {
  Terms& terms = circuit_.terms();
  const TermId zero = terms.integer(0);
  for (const Member* member : std::vector(membersOf(total.pool))) {
    if (!solution[member->exists] || member->level > level_ || std::ranges::count(total.covered, member) > 0) continue;
    const Lit counts = circuit_.both(member->exists, total.isCounted(*member));
    total.covered.push_back(member);
    total.ones.push_back(terms.choice(counts, terms.integer(1), zero));
    total.weights.push_back(counts == never ? zero : terms.choice(counts, total.weight(*member), zero));
  }
  if (!std::exchange(total.isStarted, true)) startTotal(total);
  boundRest(total);
}

void OpenWorld::addWitnessOf(Total& total) {
  ++total.witnesses;
  const TermId zero = circuit_.terms().integer(0);
  const auto addsToRest = [this, &total, zero, named = total.covered](const Member& member) {
    std::vector<Lit> conditions{total.isCounted(member), isLess(zero, total.weight(member))};
    for (const Member* each : named) conditions.push_back(!same(member, *each));
    return circuit_.all(std::move(conditions));
  };
  const Lit hasRest = isLess(zero, total.rest);
  imply(total.isInUse, circuit_.implies(hasRest, exists(total.pool, addsToRest)));
}

void OpenWorld::startTotal(Total& total) {
  const Lit hasAny = isLess(circuit_.terms().integer(0), total.count);
  if (total.value == total.count) imply(total.isInUse, circuit_.same(hasAny, exists(total.pool, total.isCounted)));
  if (total.range) return;
  const Value plain(Numeric{0, circuit_.terms()[total.value].sort == Sort::Real});
  const TermId least = circuit_.variable(plain);
  total.extremes = {least, circuit_.variable(plain)};
  for (const TermId extreme : {least, total.extremes->second}) {
    const Lit isTaken = exists(total.pool, [this, &total, extreme](const Member& member) {
      const Lit counts = total.isCounted(member);
      return circuit_.both(counts, relateTerms(circuit_, Op::Equal, total.weight(member), extreme));
    });
    imply(total.isInUse, circuit_.implies(hasAny, isTaken));
  }
}

/// What is not covered lies between its number times the least weight and times the greatest.
void OpenWorld::boundRest(Total& total) {
  Terms& terms = circuit_.terms();
  const TermId others = lessParts(terms, total.count, total.ones);
  total.rest = lessParts(terms, total.value, total.weights);
  const auto constant = [&](const std::optional<Number>& number) {
    return number ? std::optional(terms.constant(Value(Numeric{*number, !number->isWhole()}))) : std::nullopt;
  };
  const std::optional<TermId> least = total.range ? constant(total.range->least) : total.extremes->first;
  const std::optional<TermId> most = total.range ? constant(total.range->most) : total.extremes->second;
  const TermId zero = terms.integer(0);
  std::vector<Lit> bounds{!isLess(others, zero)};
  if (least) bounds.push_back(!isLess(total.rest, terms.times(others, *least)));
  if (most) bounds.push_back(!isLess(terms.times(others, *most), total.rest));
  const Lit hasOthers = isLess(zero, others);
  if (!most) bounds.push_back(circuit_.either(hasOthers, !isLess(zero, total.rest)));
  imply(total.isInUse, circuit_.all(std::move(bounds)));
}

void OpenWorld::planComparison(Total& larger, const Total& smaller) {
  const bool isPart = smaller.countedProbe == always && smaller.range && larger.range;
  if (larger.pool != smaller.pool || (larger.countedProbe != smaller.countedProbe && !isPart) ||
      larger.compared.contains(&smaller))
    return;
  plan(std::max(larger.level, smaller.level), [this, &larger, &smaller] { compareTotals(larger, smaller); });
}

/// One total exceeds another only if some member adds more to it.
void OpenWorld::compareTotals(Total& larger, const Total& smaller) {
  larger.compared.insert(&smaller);
  const Lit addsMore = exists(larger.pool, [this, &larger, &smaller](const Member& member) {
    const auto share = [&](const Total& total) {
      const Lit counts = total.isCounted(member);
      const TermId weight = total.weight(member);
      return circuit_.terms().choice(counts, weight, circuit_.terms().integer(0));
    };
    const TermId less = share(smaller);
    return isLess(less, share(larger));
  });
  imply(larger.isInUse, circuit_.implies(isLess(smaller.value, larger.value), addsMore));
}

std::vector<OpenWorld::Pool> OpenWorld::poolsCountedWhole() const {
  std::vector<Pool> pools;
  for (const Total* total : totalsInUse_) {
    if (total->value == total->count && total->countedProbe == always) pools.push_back(total->pool);
  }
  return pools;
}

std::vector<std::pair<OpenWorld::Pool, TermId>> OpenWorld::countsInUse() const {
  std::vector<std::pair<Pool, TermId>> counts;
  for (const Total* total : totalsInUse_) {
    if (total->value == total->count) counts.emplace_back(total->pool, total->value);
  }
  return counts;
}

}  // namespace specimen
