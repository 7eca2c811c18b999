#include "search/counting.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "logic/linear.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

constexpr Effort countingEffort = 3'000'000;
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

/// `left op right`, as sums that are not negative.
std::vector<LinearSum> sumsFor(Op op, const LinearSum& left, const LinearSum& right) {
  switch (op) {
    case Op::Equal:
      return {excess(left, right), excess(right, left)};
    case Op::GreaterEqual:
      return {excess(left, right)};
    case Op::Greater:
      return {excess(left, right).add(constant(-1))};
    case Op::LessEqual:
      return {excess(right, left)};
    case Op::Less:
      return {excess(right, left).add(constant(-1))};
    default:
      return {};
  }
}

class CountingSystem {
 public:
  CountingSystem(const Demands& demands, const Relaxation& relaxation, const Control& control)
      : demands_(demands), model_(demands.model()), relaxation_(relaxation), system_(control) {
    for (const Class& cls : model_.classes) exact_.add(cls.hasObjects() ? system_.newVariable() : LinearSum{});
    for (const AssociationId association : model_.associations.ids()) links_.add(linkCountOf(association));
    addStructure();
    addFacts();
    for (const Requirement& requirement : demands.all()) {
      if (!requirement.isGiven() && relaxation.keeps(requirement)) add(requirement);
    }
  }

  Census solve(bool populate) {
    Census census{.newObjects = newObjectsNeeded(demands_, relaxation_)};
    std::vector<std::size_t> groups(blamed_.size());
    std::iota(groups.begin(), groups.end(), 0);
    Effort budget = countingEffort;
    const Verdict verdict = system_.check(groups, budget);
    if (verdict == Verdict::Unsatisfiable) {
      census.conflict.emplace();
      for (const std::size_t group : system_.core())
        std::ranges::copy(blamed_[group], std::back_inserter(*census.conflict));
      std::ranges::sort(*census.conflict);
    }
    if (verdict != Verdict::Satisfiable || (populate && !populateMost(groups, budget))) return census;
    LinearSum total;
    for (const LinearSum& count : exact_) total.add(count);
    system_.minimise(total, budget);
    for (const ClassId cls : model_.classes.ids()) {
      census.newObjects[cls] =
          std::max(census.newObjects[cls], system_.valueOf(exact_[cls]) - demands_.givenCount(cls));
    }
    return census;
  }

  ClassCounts most() {
    ClassCounts counts = newObjectsAllowed(demands_, relaxation_);
    std::vector<std::size_t> groups(blamed_.size() + 1);
    std::iota(groups.begin(), groups.end(), 0);
    Effort budget = countingEffort;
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
  bool populateMost(std::vector<std::size_t> groups, Effort& budget) {
    const std::size_t firstWish = groups.size();
    for (const ClassId cls : model_.classes.ids()) {
      if (model_.classes[cls].hasObjects())
        groups.push_back(system_.addGroup(std::array{Inequality{excess(exact_[cls], constant(1))}}));
    }
    Verdict verdict = Verdict::Unsatisfiable;
    while ((verdict = system_.check(groups, budget)) == Verdict::Unsatisfiable && system_.core().back() >= firstWish)
      std::erase(groups, system_.core().back());
    return verdict == Verdict::Satisfiable;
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
    const auto bound = [&](const LinearSum& count, Op op, std::int64_t limit) {
      inequalities.push_back({sumsFor(op, count, constant(limit)).front()});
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
        bound(std::accumulate(exact_.begin(), exact_.end(), LinearSum{},
                              [](LinearSum sum, const LinearSum& count) { return std::move(sum.add(count)); }),
              Op::GreaterEqual, 1);
        break;
      case Need::ClassMin:
        bound(exact_[cls], Op::GreaterEqual, bounds.classes[cls].count.min.value);
        break;
      case Need::ClassMax:
        bound(exact_[cls], Op::LessEqual, bounds.classes[cls].count.max.value);
        break;
      case Need::FrozenClass:
        bound(exact_[cls], Op::LessEqual, demands_.givenCount(cls));
        break;
      case Need::LinkMin:
        bound(links_[association], Op::GreaterEqual, bounds.associations[association].count.min.value);
        break;
      case Need::LinkMax:
        bound(links_[association], Op::LessEqual, bounds.associations[association].count.max.value);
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
      inequalities.push_back({excess(instancesOf(end.cls), constant(lower)), {isNone(sources)}});
    if (model_.isComputed(end.association) || !end.qualifiers.empty() || !opposite.qualifiers.empty())
      return inequalities;
    const LinearSum& links = links_[end.association];
    if (upper) inequalities.push_back({excess(times(sources, *upper), links)});
    const bool ownLinksOnly = end.redefinedBy.empty() && opposite.redefinedBy.empty() && !hasRivals;
    if (lower > 0 && ownLinksOnly) inequalities.push_back({excess(links, times(sources, lower))});
    return inequalities;
  }

  std::optional<LinearSum> sumOf(const Expr& expr) const {
    if (const auto* literal = expr.as<node::Literal>()) {
      const auto whole =
          literal->value.asNumeric() != nullptr ? literal->value.asNumeric()->number.toInt() : std::nullopt;
      return whole && std::abs(*whole) < std::int64_t{1} << 20U ? std::optional(constant(*whole)) : std::nullopt;
    }
    if (expr.is(Op::Size)) {
      const auto* instances = expr.operands[0].as<node::AllInstances>();
      return instances != nullptr ? std::optional(instancesOf(instances->cls)) : std::nullopt;
    }
    if (!expr.is(Op::Add) && !expr.is(Op::Subtract) && !expr.is(Op::Multiply)) return std::nullopt;
    auto left = sumOf(expr.operands[0]);
    const auto right = sumOf(expr.operands[1]);
    if (!left || !right) return std::nullopt;
    if (!expr.is(Op::Multiply)) return left->add(*right, expr.is(Op::Add) ? 1 : -1);
    const auto isFactor = [&](std::size_t side) {
      return expr.operands[side].as<node::Literal>() != nullptr && expr.operands[1 - side].is(Op::Size);
    };
    if (isFactor(0)) return times(*right, left->constant);
    return isFactor(1) ? std::optional(times(*left, right->constant)) : std::nullopt;
  }

  /// The end whose objects `self.role` holds, each once, if `self` ranges over all the objects that have that role.
  std::optional<EndId> ownEnd(const Expr& expr, ClassId context, Slot self) const {
    const auto* navigation = expr.as<node::Navigate>();
    const bool fits = navigation != nullptr && expr.operands.size() == 1 &&
                      expr.operands[0].as<node::Variable>() != nullptr && expr.reads(self) &&
                      model_.ends[navigation->from].cls == context && isUnique(expr.type.collection);
    return fits ? std::optional(navigation->to) : std::nullopt;
  }

  /// What a conjunct of a universal invariant says about counts.
  std::vector<Inequality> inequalitiesOf(const Expr& conjunct, ClassId context, Slot self) const {
    if (relaxation_.loosened.contains(&conjunct)) return {};
    const LinearSum noContext = isNone(instancesOf(context));
    if (conjunct.is(LoopKind::ForAll) && conjunct.operands[0].as<node::AllInstances>() != nullptr) {
      std::vector<Inequality> inner =
          inequalitiesOfAll(conjunct.operands[1], conjunct.operands[0].as<node::AllInstances>()->cls,
                            conjunct.as<node::Loop>()->variables.front().slot);
      for (Inequality& each : inner) each.unless.push_back(noContext);
      return inner;
    }
    const auto* builtin = conjunct.as<node::Builtin>();
    if (builtin == nullptr) return {};
    if (conjunct.is(Op::NotEmpty)) {
      if (const auto end = ownEnd(conjunct.operands[0], context, self)) return partnerBounds(*end, 1, std::nullopt);
      const auto* instances = conjunct.operands[0].as<node::AllInstances>();
      if (instances != nullptr) return {{excess(instancesOf(instances->cls), constant(1)), {noContext}}};
    }
    if (conjunct.operands.size() != 2) return {};
    const auto left = sumOf(conjunct.operands[0]);
    const auto right = sumOf(conjunct.operands[1]);
    std::vector<Inequality> inequalities;
    if (left && right) {
      for (LinearSum& sum : sumsFor(builtin->op, *left, *right)) inequalities.push_back({std::move(sum), {noContext}});
      return inequalities;
    }
    const Expr& size = conjunct.operands[left ? 1 : 0];
    const auto& limit = left ? left : right;
    const auto end = size.is(Op::Size) ? ownEnd(size.operands[0], context, self) : std::nullopt;
    if (!end || !limit || !limit->terms.empty()) return {};
    const LinearSum unknown{.terms = {{0, 1}}};
    for (const LinearSum& sum : sumsFor(builtin->op, left ? *limit : unknown, left ? unknown : *limit)) {
      const bool isLower = sum.terms.front().second > 0;
      std::ranges::move(
          isLower ? partnerBounds(*end, -sum.constant, std::nullopt) : partnerBounds(*end, 0, sum.constant),
          std::back_inserter(inequalities));
    }
    return inequalities;
  }

  /// What follows if the condition holds with each object of the class in the slot.
  std::vector<Inequality> inequalitiesOfAll(const Expr& condition, ClassId context, Slot self) const {
    std::vector<Inequality> inequalities;
    for (const Expr* conjunct : chainOf(condition, Op::And))
      std::ranges::move(inequalitiesOf(*conjunct, context, self), std::back_inserter(inequalities));
    return inequalities;
  }

  void addInvariant(const Requirement& requirement) {
    const Invariant& invariant = model_.invariants[requirement.id<InvariantId>()];
    const bool isNegated = demands_.bounds().invariants[requirement.id<InvariantId>()].value == InvariantUse::Negate;
    std::vector<Inequality> inequalities;
    if (invariant.existential != isNegated)
      inequalities.push_back({excess(instancesOf(invariant.context), constant(1))});
    if (!invariant.existential && !isNegated) {
      inequalities = inequalitiesOfAll(invariant.body, invariant.context, 0);
    }
    addGroup(inequalities, {requirement});
  }

  const Demands& demands_;
  const Model& model_;
  const Relaxation& relaxation_;
  LinearSystem system_;
  Table<ClassId, LinearSum> exact_;
  Table<AssociationId, LinearSum> links_;
  std::vector<std::vector<Requirement>> blamed_;  ///< By group.
};

}  // namespace

Census takeCensus(const Demands& demands, const Relaxation& relaxation, const Control& control, bool populate) {
  return CountingSystem(demands, relaxation, control).solve(populate);
}

ClassCounts mostNewObjects(const Demands& demands, const Relaxation& relaxation, const Control& control) {
  return CountingSystem(demands, relaxation, control).most();
}

}  // namespace specimen
