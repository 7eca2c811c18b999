#include "engine/prove/open_world.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "logic/justification.hpp"

namespace specimen {

OpenWorld::Pool OpenWorld::addPool(std::function<Sym(const Member&)> valueOf, bool isClosed) {
  pools_.push_back({std::move(valueOf), isClosed});
  return static_cast<Pool>(pools_.size() - 1);
}

const OpenWorld::Member& OpenWorld::add(Pool pool, Lit exists, bool isProbe) {
  Member& member = members_.emplace_back(
      Member{static_cast<std::uint32_t>(members_.size()), pool, exists, isProbe, exists.isConstant() ? 0 : level_ + 1});
  member.value = pools_[pool].valueOf(member);
  if (!isProbe) pools_[pool].members.push_back(&member);
  return member;
}

const OpenWorld::Member* OpenWorld::addWitness(Pool pool) {
  if (pools_[pool].isClosed) return nullptr;
  if (witnessesLeft_-- == 0) throw LimitReached("a proof needs too many witnesses");
  return &add(pool, newWitnesses_.emplace_back(circuit_.input()));
}

Lit OpenWorld::same(const Member& one, const Member& other) {
  if (one.id == other.id || one.pool != other.pool || (!one.isProbe && !other.isProbe))
    return Lit::of(one.id == other.id);
  const auto [entry, isNew] = identities_.try_emplace(std::minmax(one.id, other.id));
  if (isNew) entry->second = circuit_.input();
  return entry->second;
}

Lit OpenWorld::exists(Pool pool, Predicate holds) {
  circuit_.spend(4);
  if (pools_[pool].isClosed) {
    std::vector<Lit> ways;
    circuit_.spend(pools_[pool].members.size());
    for (const Member* member : pools_[pool].members) ways.push_back(circuit_.both(member->exists, holds(*member)));
    return circuit_.any(std::move(ways));
  }
  const Lit ofProbe = onProbe(pool, holds);
  if (ofProbe == never) return never;
  const auto [entry, isNew] = quantifierOf_.try_emplace({pool, ofProbe.isConstant() ? 0 : depth_, ofProbe});
  if (!isNew) return entry->second;
  entry->second = circuit_.input();
  quantifiers_.emplace(entry->second.gate(), Quantifier{pool, std::move(holds), level_, depth_ == 0 && isInQuestion_});
  return entry->second;
}

void OpenWorld::assume(Lit lit) {
  roots_.push_back(lit);
  require(lit);
}

void OpenWorld::onDemand(Lit trigger, std::function<Lit()> lemma) {
  onDemand_.emplace(trigger, std::pair{level_, std::move(lemma)});
}

void OpenWorld::assumeLater(std::function<Lit()> lemma) {
  const Lit trigger = circuit_.input();
  assume(trigger);
  onDemand(trigger, std::move(lemma));
}

void OpenWorld::imply(Lit trigger, Lit lemma) {
  if (lemma == always) return;
  lemmas_.emplace(trigger, lemma);
  require(circuit_.implies(trigger, lemma));
}

bool OpenWorld::unfold(const Assignment& solution) {
  std::vector<Lit> inputs;
  justify(circuit_, solution, roots_, true, [&](Lit leaf, std::vector<Lit>& more) {
    inputs.push_back(leaf);
    for (auto [lemma, past] = lemmas_.equal_range(leaf); lemma != past; ++lemma) more.push_back(lemma->second);
  });
  std::ranges::sort(inputs);
  totalsInUse_.clear();
  steps_.clear();
  for (const Lit input : inputs) {
    if (const auto found = onDemand_.find(input); found != onDemand_.end())
      plan(found->second.first, [this, input] { imply(input, onDemand_.extract(input).mapped().second()); });
    if (const auto found = quantifiers_.find(input.gate()); found != quantifiers_.end())
      planQuantifier(found->second, input, solution);
    if (const auto found = totalByUse_.find(input); found != totalByUse_.end()) planTotal(*found->second, solution);
  }
  for (const auto& [level, step] : steps_) {
    if (level > level_ && !unsent_.empty()) break;
    level_ = level;
    step();
  }
  level_ = 0;
  return !unsent_.empty();
}

void OpenWorld::planQuantifier(Quantifier& quantifier, Lit lit, const Assignment& solution) {
  if (!lit.negated()) {
    if (!quantifier.hasWitness)
      plan(quantifier.level, [=, this, &quantifier, &solution] { addWitnessOf(quantifier, lit, solution); });
    return;
  }
  for (const Member* member : membersOf(quantifier.pool)) {
    if (!solution[member->exists] || quantifier.instances.contains(member->id)) continue;
    plan(std::max(quantifier.level, member->level), [=, this, &quantifier] {
      quantifier.instances.insert(member->id);
      imply(lit, circuit_.implies(member->exists, !quantifier.holds(*member)));
    });
  }
}

void OpenWorld::addWitnessOf(Quantifier& quantifier, Lit lit, const Assignment& solution) {
  quantifier.hasWitness = true;
  const Member* witness = addWitness(quantifier.pool);
  std::vector<Lit> ways;
  for (const Member* member : std::vector(membersOf(quantifier.pool))) {
    // Asking about a member names its neighbours too, which is wasted on one that no solution has.
    const bool isLikely = member == witness || solution[member->exists];
    // Whichever member turns out to be the witness is as near to the question as a new one would be.
    members_[member->id].level = std::min(member->level, quantifier.level + 1);
    level_ = std::max(quantifier.level, member->level);
    const Lit holds = isLikely ? quantifier.holds(*member) : circuit_.input();
    if (!isLikely) onDemand(holds, [&quantifier, member] { return quantifier.holds(*member); });
    ways.push_back(circuit_.both(member->exists, holds));
  }
  level_ = quantifier.level;
  imply(lit, circuit_.any(std::move(ways)));
}

std::vector<std::pair<OpenWorld::Pool, OpenWorld::Predicate>> OpenWorld::outermostWitnessed() const {
  std::vector<std::pair<Pool, Predicate>> found;
  for (const auto& [input, quantifier] : quantifiers_) {
    if (quantifier.isOutermost && quantifier.hasWitness) found.emplace_back(quantifier.pool, quantifier.holds);
  }
  return found;
}

}  // namespace specimen
