#include "engine/strategies/class_slice.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/budgets.hpp"
#include "base/combinations.hpp"
#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "engine/reachable_expressions.hpp"
#include "model/navigation.hpp"
#include "normal/model_shapes.hpp"
#include "normal/normal_form.hpp"

namespace specimen {

PartnerNeeds::PartnerNeeds(const Demands& demands)
    : model_(demands.model()), requiredEnds_(model_.classes.size()), ownCosts_(model_.classes.size(), 1) {
  for (const End& end : model_.ends) ranges_.add({end.multiplicity.lower(), end.multiplicity.upper()});
  for (const InvariantId id : model_.invariants.ids()) {
    if (demands.bounds().invariants[id].value != InvariantUse::Active || model_.invariants[id].isImplied()) continue;
    for (const ClassId cls : model_.classes[model_.invariants[id].context].descendants) ++ownCosts_[cls];
    for (const PartnerBound& bound : normalFormOf(model_).facts(id).sizes.partners) {
      Range& range = ranges_[bound.end];
      range.lower = std::max(range.lower, bound.lower);
      if (bound.upper) range.upper = std::min(*bound.upper, range.upper.value_or(*bound.upper));
    }
  }
  for (const EndId end : model_.ends.ids()) {
    if (ranges_[end].lower == 0 || model_.associations[model_.ends[end].association].ends.size() != 2) continue;
    for (const ClassId cls : model_.classes[model_.ends[model_.opposite(end)].cls].descendants)
      requiredEnds_[cls].push_back(end);
  }
  findFoundedClasses(demands);
  for (const ClassId cls : ownCosts_.ids()) {
    if (isBottomless(cls)) ownCosts_[cls] = budgets::costOfAvoidedClass;
  }
  estimateCosts();
}

/// Parts are a least fixed point, as none may contain itself. Other partners may need each other.
void PartnerNeeds::findFoundedClasses(const Demands& demands) {
  const auto isRequired = [&](const Requirement& each) { return std::ranges::binary_search(demands.all(), each); };
  Table<EndId, bool> binds;
  Table<EndId, bool> isPart;
  for (const EndId id : model_.ends.ids()) {
    const End& end = model_.ends[id];
    const auto hasWholeFirst = [&](const std::vector<EndId>& theirs) {
      return isPartWhole(model_, model_.ends[theirs.front()].association) && model_.ends[theirs.front()].position == 0;
    };
    const std::vector<std::vector<EndId>> contributors = contributorsOf(model_, end.association);
    // Other associations' links may lead to objects of other classes.
    binds.add(end.multiplicity.lower() > 0 && isRequired({Need::Multiplicity, id.index}) && contributors.size() == 1 &&
              contributors.front() == model_.associations[end.association].ends && !model_.isComputed(end.association));
    isPart.add(binds[id] && end.position == 1 && isRequired({Need::NoCycles}) && hasWholeFirst(contributors.front()));
  }
  const auto hasPartners = [&](ClassId cls, const Table<EndId, bool>& counts) {
    return std::ranges::all_of(requiredEnds_[cls], [&](EndId end) {
      return !counts[end] || std::ranges::any_of(model_.classes[model_.ends[end].cls].descendants, [&](ClassId other) {
        return model_.classes[other].hasObjects() && isFounded_[other];
      });
    });
  };
  const auto flipWhile = [&](bool isFounded, const Table<EndId, bool>& counts) {
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
      for (const ClassId cls : isFounded_.ids()) {
        if (isFounded_[cls] != isFounded || hasPartners(cls, counts) == isFounded) continue;
        isFounded_[cls] = !isFounded;
        hasChanged = true;
      }
    }
  };
  isFounded_ = Table<ClassId, bool>(model_.classes.size());
  flipWhile(false, isPart);
  flipWhile(true, binds);
}

void PartnerNeeds::avoid(ClassId cls) {
  ownCosts_[cls] = budgets::costOfAvoidedClass;
  estimateCosts();
}

/// Partners are followed only so far, since they may need each other. A class that leads into such a cycle still comes
/// out dearer than one that does not.
void PartnerNeeds::estimateCosts() {
  costs_ = ownCosts_;
  for (std::size_t depth = 0; depth < budgets::partnersFollowed; ++depth) {
    Table<ClassId, double> cheapest(costs_.size(), std::numeric_limits<double>::infinity());
    for (const ClassId cls : costs_.ids()) {
      if (!model_.classes[cls].hasObjects()) continue;
      for (const ClassId ancestor : model_.classes[cls].ancestors)
        cheapest[ancestor] = std::min(cheapest[ancestor], costs_[cls]);
    }
    costs_ = ownCosts_;
    for (const ClassId cls : costs_.ids()) {
      for (const EndId end : requiredEnds_[cls])
        costs_[cls] += static_cast<double>(ranges_[end].lower) * cheapest[model_.ends[end].cls];
    }
  }
}

ClassSlice::ClassSlice(const Demands& demands, const PartnerNeeds& needs)
    : demands_(&demands),
      needs_(&needs),
      allowed_(newObjectsAllowed(
          demands, withRoom(demands, {}, ClassCounts(demands.model().classes.size(), budgets::largestClassSlice)))),
      counts_(allowed_.size()) {
  const ClassCounts needed = newObjectsNeeded(demands, {});
  for (const ClassId cls : needed.ids()) {
    while (counts_[cls] < needed[cls] && add(cls, std::nullopt)) continue;
  }
}

bool ClassSlice::operator==(const ClassSlice& other) const {
  return std::ranges::equal(counts_, other.counts_) && offered_ == other.offered_;
}

void ClassSlice::include(ClassId cls) {
  if (counts_[cls] == 0) add(cls, std::nullopt);
}

void ClassSlice::includeKindOf(ClassId cls, std::int64_t count) {
  while (countKindOf(cls) < count && addKindOf(cls)) continue;
}

std::int64_t ClassSlice::countKindOf(ClassId cls) const {
  std::int64_t count = 0;
  for (const ClassId exact : demands_->model().classes[cls].descendants)
    count += counts_[exact] + demands_->givenCount(exact);
  return count;
}

bool ClassSlice::addKindOf(ClassId cls, std::optional<EndId> served) {
  const std::vector<ClassId> open = filtered(demands_->model().classes[cls].descendants,
                                             [&](ClassId exact) { return counts_[exact] < allowed_[exact]; });
  return !open.empty() && add(std::ranges::min(open, {}, [&](ClassId exact) { return needs_->costOf(exact); }), served);
}

void ClassSlice::addOtherKindOf(ClassId cls) {
  const std::vector<ClassId> absent = filtered(demands_->model().classes[cls].descendants, [&](ClassId exact) {
    return counts_[exact] == 0 && allowed_[exact] > 0;
  });
  if (!absent.empty()) include(std::ranges::min(absent, {}, [&](ClassId exact) { return needs_->costOf(exact); }));
}

/// The object has a partner at the end `served` already: the one that it is added for.
bool ClassSlice::add(ClassId cls, std::optional<EndId> served) {
  if (counts_[cls] >= allowed_[cls] || size_ >= budgets::largestClassSlice) return false;
  ++counts_[cls];
  ++size_;
  const Model& model = demands_->model();
  if (const std::optional<AssociationId> association = model.classes[cls].association) {
    offer(*association);
    for (const EndId end : model.associations[*association].ends) includeKindOf(model.ends[end].cls);
  }
  for (const EndId end : needs_->of(cls)) addPartners(end, end == served);
  return true;
}

void ClassSlice::addPartners(EndId end, bool hasOne) {
  const Model& model = demands_->model();
  const End& target = model.ends[end];
  const EndId source = model.opposite(end);
  const Association& association = model.associations[target.association];
  const std::int64_t each = std::min(needs_->rangeAt(end).lower, budgets::largestClassSlice);
  offer(target.association);
  if (association.kind == AssociationKind::Composition && target.position == 1) {
    // No other whole shares its parts, whichever composition they are in.
    const bool isEndless = std::ranges::all_of(model.classes[target.cls].descendants, [&](ClassId cls) {
      return !model.classes[cls].hasObjects() || needs_->isBottomless(cls);
    });
    for (std::int64_t parts = hasOne ? 1 : 0; parts < each && !isEndless; ++parts) addKindOf(target.cls, source);
  }
  const std::int64_t links = each * countKindOf(model.ends[source].cls);
  const std::int64_t shared = std::clamp<std::int64_t>(needs_->rangeAt(source).upper.value_or(links), 1, links);
  while (countKindOf(target.cls) < std::max(each, (links + shared - 1) / shared) && addKindOf(target.cls, source))
    continue;
  if (association.linkClass) includeKindOf(*association.linkClass, links);
}

void ClassSlice::offer(AssociationId association) {
  if (!offered_.insert(association).second) return;
  const Model& model = demands_->model();
  for (const std::vector<EndId>& theirs : contributorsOf(model, association))
    offer(model.ends[theirs.front()].association);
  for (const EndId end : model.associations[association].ends) {
    for (const EndId superset : model.ends[end].subsets) offer(model.ends[superset].association);
  }
}

ClassSlice::Reads ClassSlice::readsOf(const Requirements& requirements, const Expr* goal) const {
  const Model& model = demands_->model();
  Reads reads;
  const auto readClass = [&](ClassId cls) {
    if (std::ranges::count(reads.classes, cls) == 0) reads.classes.push_back(cls);
  };
  const auto readLinks = [&](AssociationId id, std::optional<EndId> from = std::nullopt) {
    reads.associations.insert(id);
    for (const EndId end : model.associations[id].ends) {
      if (end != from) readClass(model.ends[end].cls);
    }
    if (const std::optional<ClassId> linkClass = model.associations[id].linkClass) readClass(*linkClass);
  };
  const auto readNode = [&](const Expr& expr) {
    std::optional<EndId> from;
    if (const auto* navigation = expr.as<node::Navigate>()) from = navigation->from;
    if (const auto* navigation = expr.as<node::LinkObjects>()) from = navigation->from;
    // What starts from a class that the slice lacks has its turn once that class is in.
    if (from && countKindOf(model.ends[*from].cls) > 0) readLinks(model.ends[*from].association, from);
    if (const auto* links = expr.as<node::AllLinks>()) readLinks(links->association);
    if (const auto* instances = expr.as<node::AllInstances>()) readClass(instances->cls);
    if (const auto* test = expr.as<node::TypeOp>(); test != nullptr && isObjectType(model, test->target))
      readClass(test->target.classId());
    if (expr.as<node::Attribute>() != nullptr && isObjectType(model, expr.type)) readClass(expr.type.classId());
  };
  if (goal != nullptr) forEachRunBy(model, {goal}, readNode);
  for (const Requirement& requirement : requirements) {
    if (requirement.need == Need::Invariant) {
      const Invariant& invariant = model.invariants[requirement.id<InvariantId>()];
      if (countKindOf(invariant.context) == 0) readClass(invariant.context);
      forEachRunBy(model, {&invariant.body}, readNode);
    } else if (requirement.need == Need::Multiplicity) {
      const End& end = model.ends[requirement.id<EndId>()];
      if (end.multiplicity.lower() == 0) continue;
      readClass(end.cls);
      reads.associations.insert(end.association);
      if (const std::optional<ClassId> linkClass = model.associations[end.association].linkClass) readClass(*linkClass);
      if (const std::optional<EndId> derived = derivedEndOf(model, end.association))
        forEachRunBy(model, {&*model.ends[*derived].derivation}, readNode);
    } else if (requirement.need == Need::LinkMin) {
      readLinks(requirement.id<AssociationId>());
    }
  }
  return reads;
}

bool ClassSlice::includeReadBy(const Requirements& requirements, const Expr* goal) {
  const Reads reads = readsOf(requirements, goal);
  const std::int64_t objects = size_;
  const std::size_t associations = offered_.size();
  for (const AssociationId association : reads.associations) offer(association);
  for (const ClassId cls : reads.classes) {
    if (size_ < objects + budgets::classSliceGrowth) includeKindOf(cls);
  }
  return size_ > objects || offered_.size() > associations;
}

void ClassSlice::enlarge(const Requirements& requirements, const Expr* goal) {
  const std::int64_t objects = size_;
  std::vector<ClassId> classes = readsOf(requirements, goal).classes;
  std::ranges::stable_sort(classes, {}, [&](ClassId cls) { return countKindOf(cls); });
  for (const ClassId cls : classes) {
    if (size_ >= objects + budgets::classSliceGrowth) return;
    addOtherKindOf(cls);
    addKindOf(cls);
  }
}

bool ClassSlice::isOverfull() const {
  return size_ >= budgets::largestClassSlice;
}

Space ClassSlice::space(const Relaxation& relaxation) const {
  if (isOverfull()) throw LimitReached("a class needs very many objects");
  SpaceBuilder builder(*demands_, relaxation, counts_);
  const auto isGiven = [&](ObjectId object) { return demands_->facts().contains(object); };
  for (const AssociationId association : offered_) {
    std::vector<std::vector<ObjectId>> columns = builder.openColumns(association);
    // Given objects come first in a column, and may be any number.
    for (std::vector<ObjectId>& column : columns) {
      const std::int64_t given = std::ranges::count_if(column, isGiven);
      column.erase(column.begin() + std::min(given, budgets::givenPartners), column.begin() + given);
    }
    forEachCombination(columns, [&](const std::vector<ObjectId>& objects) { builder.offer(association, objects); });
  }
  builder.space().isComplete = false;
  return std::move(builder.space());
}

}  // namespace specimen
