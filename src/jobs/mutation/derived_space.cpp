#include "jobs/mutation/derived_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/limits.hpp"
#include "base/one_line.hpp"
#include "jobs/attribute_uses.hpp"
#include "jobs/mutation/sites.hpp"
#include "jobs/open_terms.hpp"
#include "jobs/setup.hpp"
#include "jobs/turning_points.hpp"

namespace specimen {
namespace {

constexpr std::int64_t mostDerivedObjects = 50;
/// The default scope has room for several counts that are compared with less.
constexpr std::int64_t leastNotableCount = 2;
/// Past any room, and small enough to multiply.
constexpr std::int64_t hugeCount = 1'000'000'000;

std::string outOfReach(std::string_view what, std::int64_t count) {
  return fmt::format("derived bounds do not reach past {} for {}; give --scope or --bounds", count, what);
}

/// What some expressions, which may have to hold together, ask of sizes.
class SizeNeeds {
 public:
  SizeNeeds(const Model& model, const AttributeUses& uses) : model_(model), uses_(uses) {}

  void add(const Expr& body) {
    const Expr closed = withVariablesBound(body);
    forEachScoped(model_, {&closed}, [this](const ScopedExpr& expr) { visit(expr); });
  }

  /// Counts of one class may be of different objects, such as the tokens of two places.
  std::map<ClassId, std::int64_t> objects() const {
    std::map<ClassId, std::int64_t> sums;
    for (const auto& [counted, count] : counts_) sums[counted.first] += count + 1;
    return sums;
  }
  const std::string& shortfall() const { return shortfall_; }

 private:
  void visit(const ScopedExpr& expr) {
    const auto isAnyOf = [&](auto... ops) { return (expr->is(ops) || ...); };
    if (isAnyOf(Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual, Op::Includes,
                Op::Excludes)) {
      compared(operandOf(expr, 0), operandOf(expr, 1));
      compared(operandOf(expr, 1), operandOf(expr, 0));
    } else if (isAnyOf(Op::At, Op::Slice)) {
      for (const Number& index : numbersBehind(operandOf(expr, expr->operands.size() - 1)))
        noteCount(operandOf(expr, 0), asCount(index), expr);
    }
  }

  static std::int64_t asCount(const Number& number) {
    return std::min(number.abs().floor().toInt().value_or(hugeCount), hugeCount);
  }

  /// Constants, and what the attributes among the origins are compared with elsewhere.
  std::vector<Number> numbersBehind(const ScopedExpr& expr) const {
    std::vector<Number> numbers;
    for (const ScopedExpr& origin : originsOf(model_, expr)) {
      const std::optional<Value> constant = constantOf(model_, origin);
      if (constant && constant->asNumeric() != nullptr) numbers.push_back(constant->asNumeric()->number);
      const std::optional<AttributeId> attribute = storedAttributeOf(model_, *origin.expr);
      if (attribute && uses_.contains(attribute))
        std::ranges::copy(uses_.at(attribute).turningPoints, std::back_inserter(numbers));
    }
    return numbers;
  }

  void compared(const ScopedExpr& side, const ScopedExpr& other) {
    for (const Number& number : numbersBehind(other)) {
      for (const TurningPoint& point : turningPointsOf(model_, side, number))
        noteTerm(point.subject, point.value, side);
    }
  }

  void noteTerm(const ScopedExpr& term, const Number& value, const ScopedExpr& whole) {
    const std::int64_t count = asCount(value);
    if (term->is(Op::Size) || term->is(Op::Count)) {
      noteCount(operandOf(term, 0), count, whole);
    } else if (term->is(Op::Length) && static_cast<std::size_t>(count) > limits::madeUpStringLength) {
      noteShortfall(term, count);
    } else if (term->is(Op::Add) || term->is(Op::Subtract) || term->is(Op::Min) || term->is(Op::Max)) {
      for (const std::size_t operand : {0, 1}) noteTerm(operandOf(term, operand), value, whole);
    }
  }

  void noteCount(const ScopedExpr& collection, std::int64_t count, const ScopedExpr& whole) {
    if (count < leastNotableCount) return;
    const std::vector<ScopedExpr> origins = originsOf(model_, collection);
    const auto isStored = [&](const ScopedExpr& origin) {
      return origin->type.is(TypeKind::Collection) && storedAttributeOf(model_, *origin.expr);
    };
    std::set<ClassId> classes;
    const auto noteClass = [&](const ScopedExpr& part) {
      // A variable counts as what it stands for, and a parameter stands for nothing.
      if (part->as<node::Variable>() == nullptr && part->type.is(TypeKind::Collection) &&
          part->type.element().is(TypeKind::Class))
        classes.insert(part->type.element().classId());
    };
    forEachScoped(model_, collection, noteClass);
    for (const ScopedExpr& origin : origins) forEachScoped(model_, origin, noteClass);
    // `deriveBounds` makes the values of an attribute large enough, but not those of a parameter.
    const bool hasRoom = classes.empty() ? count < defaultCollectionSize || std::ranges::any_of(origins, isStored)
                                         : count < mostDerivedObjects;
    if (!hasRoom) return noteShortfall(collection, count);
    for (const ClassId cls : classes) {
      std::int64_t& largest = counts_[{cls, std::string(textOf(whole->span))}];
      largest = std::max(largest, count);
    }
  }

  void noteShortfall(const ScopedExpr& subject, std::int64_t count) {
    shortfall_ = outOfReach(fmt::format("'{}'", onOneLine(textOf(subject->span))), count);
  }

  const Model& model_;
  const AttributeUses& uses_;
  std::map<std::pair<ClassId, std::string>, std::int64_t> counts_;  ///< By the text of what is compared.
  std::string shortfall_;
};

class SpaceDeriver {
 public:
  SpaceDeriver(const Model& model, std::span<const Site> sites)
      : model_(model),
        sites_(sites),
        terms_(termsFor(sites)),
        uses_(attributeUses(model_, terms_)),
        room_(model_.classes.size(), 0) {}

  MutationSpace run() && {
    std::string ofAll;
    for (const ClassId cls : model_.classes.ids()) {
      if (!makeRoom(cls, 1)) ofAll = outOfReach("the objects that the multiplicities need", mostDerivedObjects);
    }
    // Steps start from valid states only.
    std::string ofSteps = ofAll;
    for (const Site& site : sites_) {
      const std::string shortfall = site.kind == SiteKind::Multiplicity ? fitMultiplicity(site) : fitSizes(site);
      if (!shortfall.empty()) space_.shortfalls[site.name] = shortfall;
      if (!shortfall.empty() && site.kind == SiteKind::Invariant) ofSteps = shortfall;
    }
    for (const Site& site : sites_) {
      if (const std::string& shared = site.isOfSteps ? ofSteps : ofAll; !shared.empty())
        space_.shortfalls.emplace(site.name, shared);
    }
    bound();
    return std::move(space_);
  }

 private:
  static bool isOfOperation(const Site& site) { return site.isContract() || site.isOfBody(); }

  std::string fitMultiplicity(const Site& site) {
    std::string shortfall;
    for (const Multiplicity::Range& range : site.original.multiplicity.ranges) {
      const std::int64_t count = std::min(range.upper.value_or(range.lower), hugeCount);
      if (count >= leastNotableCount && !makeRoom(model_.ends[site.end].cls, count + 2))
        shortfall = outOfReach(site.name, count);
    }
    return shortfall;
  }

  std::string fitSizes(const Site& site) {
    SizeNeeds needs(model_, uses_);
    for (const Site& other : sites_) {
      if (&other == &site || (isOfOperation(site) && isOfOperation(other) && other.operation == site.operation))
        needs.add(other.original.body);
    }
    // `self` and the arguments need not be among those that are counted.
    const std::int64_t others =
        1 + (isOfOperation(site) ? std::ssize(model_.operations[site.operation].parameters) : 0);
    std::string shortfall = needs.shortfall();
    for (const auto& [cls, count] : needs.objects()) {
      if (!makeRoom(cls, count + others))
        shortfall = outOfReach(fmt::format("the objects that {} counts", site.name), mostDerivedObjects);
    }
    return shortfall;
  }

  /// For so many objects, and for the partners that they must have. False if those are too many.
  bool makeRoom(ClassId cls, std::int64_t count) {
    if (count > mostDerivedObjects) return false;
    const auto [known, isNew] = fitting_.emplace(std::pair(cls, count), true);
    bool& fits = known->second;
    if (!isNew) return fits;
    for (const ClassId each : model_.classes[cls].descendants) room_[each] = std::max(room_[each], count);
    path_.push_back(cls);
    for (const End& end : model_.ends) {
      const std::vector<EndId>& ends = model_.associations[end.association].ends;
      const End& from = model_.ends[ends[end.position == 0 ? 1 : 0]];
      const auto isPartner = [&](ClassId earlier) { return areRelated(earlier, end.cls); };
      if (ends.size() != 2 || !areRelated(cls, from.cls) || end.multiplicity.lower() == 0) continue;
      const std::int64_t each = std::min(end.multiplicity.lower(), hugeCount);
      const std::int64_t sharers = std::clamp<std::int64_t>(from.multiplicity.upper().value_or(count), 1, count);
      // Around a cycle, the objects that are there already can be the partners.
      const std::int64_t partners = std::ranges::any_of(path_, isPartner) ? each : (count * each - 1) / sharers + 1;
      fits = makeRoom(end.cls, partners) && fits;
    }
    path_.pop_back();
    return fits;
  }

  bool areRelated(ClassId one, ClassId other) const {
    return std::ranges::count(model_.classes[one].ancestors, other) > 0 ||
           std::ranges::count(model_.classes[other].ancestors, one) > 0;
  }

  /// The values are those for the largest class, and only the classes that need it get more objects.
  void bound() {
    std::int64_t largest = defaultScope;
    for (const std::int64_t room : room_) largest = std::max(largest, room);
    space_.bounds = deriveBounds(model_, ObjectModel(model_), terms_, largest);
    for (const ClassId cls : model_.classes.ids()) {
      std::int64_t& max = space_.bounds.classes[cls].count.max.value;
      max = std::min(max, std::max(room_[cls], defaultScope));
    }
  }

  const Model& model_;
  std::span<const Site> sites_;
  std::vector<Term> terms_;
  AttributeUses uses_;
  Table<ClassId, std::int64_t> room_;
  std::map<std::pair<ClassId, std::int64_t>, bool> fitting_;
  std::vector<ClassId> path_;
  MutationSpace space_;
};

}  // namespace

MutationSpace deriveMutationSpace(const Model& model, std::span<const Site> sites) {
  return SpaceDeriver(model, sites).run();
}

}  // namespace specimen
