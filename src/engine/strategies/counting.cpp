#include "engine/strategies/counting.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/budgets.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "logic/linear.hpp"
#include "model/metamodel.hpp"
#include "model/navigation.hpp"
#include "model/objects/link_order.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

/// Larger constants are left to the grounder, so that no coefficient overflows.
constexpr std::int64_t largestConstant = std::int64_t{1} << 40U;

LinearSum constant(std::int64_t value) {
  return {.constant = value};
}
LinearSum times(const LinearSum& sum, std::int64_t factor) {
  return LinearSum{}.add(sum, factor);
}
/// Not negative where `larger` is at least `smaller`.
LinearSum excess(LinearSum larger, const LinearSum& smaller) {
  return larger.add(smaller, -1);
}
/// Not negative where the count is 0.
LinearSum isNone(const LinearSum& count) {
  return times(count, -1);
}

class CountingSystem {
 public:
  CountingSystem(const Demands& demands, const Relaxation& relaxation, LinearSystem& system)
      : demands_(demands), model_(demands.model()), relaxation_(relaxation), system_(system) {
    for (const Class& cls : model_.classes) exact_.add(cls.hasObjects() ? system_.newVariable() : LinearSum{});
    for (const AssociationId association : model_.associations.ids()) links_.add(linkCountOf(association));
    addStructure();
    addFacts();
    for (const Requirement& requirement : demands.all()) {
      if (!requirement.isGiven() && relaxation.keeps(requirement)) add(requirement);
    }
  }

  CountingTerms terms() const { return {exact_, links_, blamed_}; }

  void addGoal(const Expr& goal) { addGroup(inequalitiesOf(factsOf(model_, normalise(model_, goal)).sizes), {}); }

  CountingResult solve(bool populate) {
    CountingResult counting{.newObjects = newObjectsNeeded(demands_, relaxation_)};
    std::vector<std::size_t> groups(blamed_.size());
    std::iota(groups.begin(), groups.end(), 0);
    Effort budget = budgets::effortPerFrequentQuery;
    const Verdict verdict = system_.check(groups, budget);
    if (verdict == Verdict::Unsatisfiable) {
      counting.conflict.emplace();
      for (const std::size_t group : system_.core())
        std::ranges::copy(blamed_[group], std::back_inserter(*counting.conflict));
      std::ranges::sort(*counting.conflict);
    }
    if (verdict != Verdict::Satisfiable || (populate && !populateMost(groups, budget))) return counting;
    LinearSum total;
    for (const LinearSum& count : exact_) total.add(count);
    system_.minimise(total, budget);
    for (const ClassId cls : model_.classes.ids()) {
      counting.newObjects[cls] =
          std::max(counting.newObjects[cls], system_.valueOf(exact_[cls]) - demands_.givenCount(cls));
    }
    return counting;
  }

  ClassCounts most() {
    ClassCounts counts = newObjectsAllowed(demands_, relaxation_);
    std::vector<std::size_t> groups(blamed_.size() + 1);
    std::iota(groups.begin(), groups.end(), 0);
    Effort budget = budgets::effortPerFrequentQuery;
    for (const ClassId cls : model_.classes.ids()) {
      // The answer is mostly the bound itself, or else small.
      for (std::int64_t possible = 0, guess = counts[cls]; possible < counts[cls] && budget > 0;) {
        groups.back() =
            system_.addGroup(std::array{Inequality{excess(exact_[cls], constant(guess + demands_.givenCount(cls)))}});
        const Verdict verdict = system_.check(groups, budget);
        if (verdict == Verdict::OutOfBudget) break;
        if (verdict == Verdict::Unsatisfiable) counts[cls] = guess - 1;
        if (verdict == Verdict::Satisfiable) possible = system_.valueOf(exact_[cls]) - demands_.givenCount(cls);
        guess = std::min(2 * possible + 1, (possible + counts[cls] + 1) / 2);
      }
    }
    return counts;
  }

 private:
  bool populateMost(const std::vector<std::size_t>& groups, Effort& budget) {
    std::vector<std::size_t> soft;
    for (const ClassId cls : model_.classes.ids()) {
      if (isWorthPopulating(model_, cls))
        soft.push_back(system_.addGroup(std::array{Inequality{excess(exact_[cls], constant(1))}}));
    }
    const auto check = [&](const std::vector<std::size_t>& all) { return system_.check(all, budget); };
    return relaxByCores(system_, groups, soft, GiveUp::Last, check) == Verdict::Satisfiable;
  }

  LinearSum instancesOf(ClassId cls) const {
    LinearSum sum;
    for (const ClassId descendant : model_.classes[cls].descendants) sum.add(exact_[descendant]);
    return sum;
  }

  LinearSum linkCountOf(AssociationId association) {
    if (!model_.associations[association].linkClass) return system_.newVariable();
    LinearSum sum;
    for (const ClassId cls : model_.classes.ids()) {
      if (model_.classes[cls].association == association) sum.add(exact_[cls]);
    }
    return sum;
  }

  void addGroup(std::span<const Inequality> inequalities, std::vector<Requirement> blamed) {
    if (inequalities.empty()) return;
    system_.addGroup(inequalities);
    blamed_.push_back(std::move(blamed));
  }

  /// What holds in every object model of the space, whichever requirements are kept.
  void addStructure() {
    std::vector<Inequality> inequalities;
    for (const End& end : model_.ends)
      inequalities.push_back({excess(instancesOf(end.cls), constant(1)), {isNone(links_[end.association])}});
    for (const Requirement& dropped : relaxation_.dropped) {
      if (dropped.need != Need::ClassMax) continue;
      const auto cls = dropped.id<ClassId>();
      const std::int64_t max = std::max(demands_.bounds().classes[cls].count.max.value, demands_.givenCount(cls));
      inequalities.push_back(
          {excess(constant(std::min(max, largestConstant) + relaxation_.extraObjects[cls]), exact_[cls])});
    }
    addGroup(inequalities, {});
  }

  void addFacts() {
    Table<ClassId, std::vector<Requirement>> objects(model_.classes.size());
    Table<AssociationId, std::vector<Requirement>> links(model_.associations.size());
    for (const Requirement& requirement : demands_.all()) {
      if (!relaxation_.keeps(requirement)) continue;
      if (requirement.need == Need::GivenObject)
        objects[demands_.facts()[requirement.id<ObjectId>()].identity->cls].push_back(requirement);
      if (requirement.need == Need::GivenLink) links[requirement.id<AssociationId>()].push_back(requirement);
    }
    const auto addLowerBound = [&](const LinearSum& count, const std::vector<Requirement>& facts) {
      if (!facts.empty()) addGroup(std::array{Inequality{excess(count, constant(std::ssize(facts)))}}, facts);
    };
    for (const ClassId cls : model_.classes.ids()) addLowerBound(exact_[cls], objects[cls]);
    for (const AssociationId association : model_.associations.ids())
      addLowerBound(links_[association], links[association]);
  }

  void add(const Requirement& requirement) {
    const Bounds& bounds = demands_.bounds();
    const auto cls = requirement.id<ClassId>();
    const auto association = requirement.id<AssociationId>();
    std::vector<Inequality> inequalities;
    const auto atLeast = [&](const LinearSum& count, std::int64_t limit) {
      inequalities.push_back({excess(count, constant(limit))});
    };
    const auto atMost = [&](const LinearSum& count, std::int64_t limit) {
      inequalities.push_back({excess(constant(limit), count)});
    };
    switch (requirement.need) {
      case Need::Invariant:
        addInvariant(requirement);
        return;
      case Need::Multiplicity: {
        const Multiplicity& multiplicity = model_.ends[requirement.id<EndId>()].multiplicity;
        inequalities = partnerBounds(requirement.id<EndId>(), multiplicity.lower(), multiplicity.upper());
        break;
      }
      case Need::NonEmpty:
        atLeast(std::accumulate(exact_.begin(), exact_.end(), LinearSum{},
                                [](LinearSum sum, const LinearSum& count) { return std::move(sum.add(count)); }),
                1);
        break;
      case Need::ClassMin:
        atLeast(exact_[cls], bounds.classes[cls].count.min.value);
        break;
      case Need::ClassMax:
        atMost(exact_[cls], bounds.classes[cls].count.max.value);
        break;
      case Need::TotalMax:
        atMost(instancesOf(cls), bounds.classes[cls].maxTotal.value);
        break;
      case Need::FrozenClass:
        atMost(exact_[cls], demands_.givenCount(cls));
        break;
      case Need::LinkMin:
        atLeast(links_[association], bounds.associations[association].count.min.value);
        break;
      case Need::LinkMax:
        atMost(links_[association], bounds.associations[association].count.max.value);
        break;
      default:
        break;
    }
    addGroup(inequalities, {requirement});
  }

  /// What follows if every object at the opposite end has between `lower` and `upper` different objects at this one.
  std::vector<Inequality> partnerBounds(EndId id, std::int64_t lower, std::optional<std::int64_t> upper) const {
    const End& end = model_.ends[id];
    if (model_.associations[end.association].ends.size() != 2 || std::max(lower, upper.value_or(0)) > largestConstant)
      return {};
    const End& opposite = model_.ends[model_.opposite(id)];
    const LinearSum sources = instancesOf(opposite.cls);
    std::vector<Inequality> inequalities;
    // The links of an association class's subclasses count too, and they may lead to objects of any class.
    const bool hasRivals = !rivalsOf(model_, end.association).empty();
    if (lower > 0 && !hasRivals)
      inequalities.push_back(
          {excess(instancesOf(end.cls), constant(mayRepeatLinks(model_, end.association) ? 1 : lower)),
           {isNone(sources)}});
    if (model_.isComputed(end.association) || !end.qualifiers.empty() || !opposite.qualifiers.empty())
      return inequalities;
    const LinearSum& links = links_[end.association];
    if (upper) inequalities.push_back({excess(times(sources, *upper), links)});
    const bool ownLinksOnly = end.redefinedBy.empty() && opposite.redefinedBy.empty() && !hasRivals;
    if (lower > 0 && ownLinksOnly) inequalities.push_back({excess(links, times(sources, lower))});
    return inequalities;
  }

  std::vector<Inequality> inequalitiesOf(const Sizes& sizes) const {
    std::vector<Inequality> inequalities;
    const auto add = [&](Inequality inequality, const std::vector<ClassId>& unlessEmpty) {
      for (const ClassId cls : unlessEmpty) inequality.unless.push_back(isNone(instancesOf(cls)));
      inequalities.push_back(std::move(inequality));
    };
    for (const PartnerBound& bound : sizes.partners) {
      for (Inequality& each : partnerBounds(bound.end, bound.lower, bound.upper))
        add(std::move(each), bound.unlessEmpty);
    }
    for (const CountBound& bound : sizes.counts) {
      LinearSum sum = constant(bound.constant);
      for (const auto& [cls, factor] : bound.factors) sum.add(instancesOf(cls), factor);
      add({std::move(sum)}, bound.unlessEmpty);
    }
    return inequalities;
  }

  void addInvariant(const Requirement& requirement) {
    const Invariant& invariant = model_.invariants[requirement.id<InvariantId>()];
    const bool isNegated = demands_.bounds().invariants[requirement.id<InvariantId>()].value == InvariantUse::Negate;
    std::vector<Inequality> inequalities;
    if (invariant.existential != isNegated)
      inequalities.push_back({excess(instancesOf(invariant.context), constant(1))});
    if (!invariant.existential && !isNegated)
      inequalities = inequalitiesOf(sizesDespite(model_, requirement.id<InvariantId>(), relaxation_.loosened));
    addGroup(inequalities, {requirement});
  }

  const Demands& demands_;
  const Model& model_;
  const Relaxation& relaxation_;
  LinearSystem& system_;
  Table<ClassId, LinearSum> exact_;
  Table<AssociationId, LinearSum> links_;
  std::vector<std::vector<Requirement>> blamed_;  ///< By group.
};

}  // namespace

CountingResult solveByCounting(const Demands& demands, const Relaxation& relaxation, const Control& control,
                               bool populate, std::span<const Expr* const> goals) {
  LinearSystem inequalities(control);
  CountingSystem system(demands, relaxation, inequalities);
  for (const Expr* goal : goals) system.addGoal(*goal);
  return system.solve(populate);
}

ClassCounts mostNewObjects(const Demands& demands, const Relaxation& relaxation, const Control& control) {
  LinearSystem inequalities(control);
  return CountingSystem(demands, relaxation, inequalities).most();
}

CountingTerms stateCounts(const Demands& demands, const Relaxation& relaxation, LinearSystem& system) {
  return CountingSystem(demands, relaxation, system).terms();
}

}  // namespace specimen
