#include "engine/chase/chase.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "engine/strategies/counting.hpp"
#include "model/objects/instances.hpp"
#include "normal/normal_form.hpp"

namespace specimen {

Chase::Chase(const Demands& demands, const Relaxation& relaxation, ClassCounts least, const Control& control)
    : demands_(demands),
      relaxation_(relaxation),
      model_(demands.model()),
      least_(std::move(least)),
      control_(control),
      draft_(demands, relaxation) {
  for (const InvariantId id : model_.invariants.ids()) {
    if (demands.bounds().invariants[id].value != InvariantUse::Active ||
        !relaxation.keeps({Need::Invariant, id.index}) || model_.invariants[id].existential)
      continue;
    const Expr& form = normalFormOf(model_).invariant(id);
    rules_.push_back({&form, featuresReadBy(model_, form)});
  }
}

void Chase::run() {
  for (; rounds_ < budgets::mostChaseRounds; ++rounds_) {
    const std::size_t revision = draft_.revision();
    chaseOnce(demands_, rules_, least_, draft_, chosen_, control_);
    if (draft_.revision() == revision) addOwnPartners();
    if (draft_.revision() == revision) addCountedObjects();
    if (draft_.revision() == revision) return;
  }
}

/// Gives each object the partners that it must have to itself, as a trace link demands. Which of those that it may
/// share it gets is left open.
void Chase::addOwnPartners() {
  for (const EndId to : model_.ends.ids()) {
    const std::int64_t lower = model_.ends[to].multiplicity.lower();
    if (lower == 0 || !draft_.canLink(to) || model_.ends[model_.opposite(to)].multiplicity.isMany()) continue;
    const EndId from = model_.opposite(to);
    const Kinds kinds = kindsOf(model_, model_.ends[to].cls);
    std::vector<ObjectId> free = instancesOf(draft_.objects(), model_.ends[to].cls);
    std::erase_if(free, [&](ObjectId partner) { return !draft_.hasRoom(partner, from); });
    auto next = free.begin();
    for (const ObjectId object : instancesOf(draft_.objects(), model_.ends[from].cls)) {
      for (std::int64_t missing = lower - std::ssize(draft_.partners(object, to)); missing > 0; --missing) {
        const auto partner = next != free.end() ? *next++ : draft_.create(kinds);
        if (!partner) break;
        draft_.link(object, to, *partner);
      }
    }
  }
}

/// The guess is one solution of many. Where the draft has more of one class, it may need fewer of another.
void Chase::recount() {
  bool hasMore = false;
  bool hasFewer = false;
  for (const ClassId cls : least_.ids()) {
    hasMore = hasMore || draft_.newCount(cls) > least_[cls];
    hasFewer = hasFewer || draft_.newCount(cls) < least_[cls];
  }
  if (!hasMore || !hasFewer) return;
  Problem problem = demands_.problem();
  Relaxation relaxation = relaxation_;
  for (const ClassId cls : least_.ids()) {
    std::int64_t& min = problem.bounds.classes[cls].count.min.value;
    if (relaxation.dropped.erase({Need::ClassMin, cls.index}) > 0) min = 0;
    if (draft_.newCount(cls) > 0) min = std::max(min, demands_.givenCount(cls) + draft_.newCount(cls));
    least_[cls] = std::max(least_[cls], draft_.newCount(cls));
  }
  CountingResult counting = solveByCounting(Demands(problem), relaxation, control_);
  if (!counting.conflict) least_ = std::move(counting.newObjects);
}

/// Fills the class that lacks the fewest objects: the one object that carries a transformation's invariants should
/// come before the many that those invariants will ask for.
void Chase::addCountedObjects() {
  recount();
  std::optional<ClassId> nearest;
  const auto lacking = [&](ClassId cls) { return least_[cls] - draft_.newCount(cls); };
  for (const ClassId cls : least_.ids()) {
    if (lacking(cls) > 0 && !model_.classes[cls].association && (!nearest || lacking(cls) < lacking(*nearest)))
      nearest = cls;
  }
  for (std::int64_t left = nearest ? lacking(*nearest) : 0; left > 0 && draft_.create({*nearest});) --left;
}

}  // namespace specimen
