// Taking objects away from an object model, with their links, never breaks what is said of all objects. It breaks only
// what needs a witness: a min, a lower multiplicity, an `exists`, a to-one navigation. So keep those witnesses, then
// theirs, and so on. Unless classes need each other in a circle, that ends after a number that can be told beforehand.

#include "search/small_model.hpp"

#include <algorithm>
#include <array>

namespace specimen {
namespace {

/// No space that is ever grounded is so large, and a circle of needs soon gets here.
constexpr std::int64_t tooMany = 1'000;
constexpr std::size_t followedExpressions = 20'000;

/// How a value may differ in the part from that in the whole, where false < undefined < true.
enum class Drift { Up, Down, None };

Drift flipped(Drift drift) {
  return drift == Drift::None ? drift : drift == Drift::Up ? Drift::Down : Drift::Up;
}

/// An expression is met once for each combination of kept objects of these classes. Empty if that is not bounded.
using Scope = std::optional<std::vector<ClassId>>;
const Scope once = std::vector<ClassId>{};

Scope within(Scope scope, ClassId cls, std::size_t variables) {
  if (scope) scope->insert(scope->end(), variables, cls);
  return scope;
}

/// Each member says whether it knows which witnesses preserve its argument, and notes them.
class Witnesses {
 public:
  Witnesses(const Demands& demands, const Requirements& requirements)
      : demands_(demands), model_(demands.model()), requirements_(requirements) {}

  bool preserve(const Requirement& requirement) {
    const Bounds& bounds = demands_.bounds();
    switch (requirement.need) {
      case Need::Invariant: {
        const Invariant& invariant = model_.invariants[requirement.id<InvariantId>()];
        const bool isNegated = bounds.invariants[requirement.id<InvariantId>()].value == InvariantUse::Negate;
        return preserveQuantifier(invariant.existential, invariant.context, invariant.variableCount, invariant.body,
                                  isNegated ? Drift::Down : Drift::Up, once);
      }
      case Need::Multiplicity: {
        const End& end = model_.ends[requirement.id<EndId>()];
        return isPlain(end.association) && end.multiplicity.ranges.size() == 1 &&
               keep(end.cls, end.multiplicity.lower(),
                    within(once, model_.ends[model_.opposite(requirement.id<EndId>())].cls, 1));
      }
      case Need::NonEmpty:
        // There is always one that stands for no link.
        ++ofAnyClass_;
        return true;
      case Need::ClassMin:
        return keep(requirement.id<ClassId>(), bounds.classes[requirement.id<ClassId>()].count.min.value, once);
      case Need::LinkMin: {
        const auto id = requirement.id<AssociationId>();
        return isPlain(id) && std::ranges::all_of(model_.associations[id].ends, [&](EndId end) {
                 return keep(model_.ends[end].cls, bounds.associations[id].count.min.value, once);
               });
      }
      case Need::DefinedMin:
      case Need::SizeMin: {
        const Attribute& attribute = model_.attributes[requirement.id<AttributeId>()];
        const std::int64_t holders = bounds.attributes[requirement.id<AttributeId>()].defined.min.value;
        return isPlain(attribute.type) && keep(attribute.owner, holders, once);
      }
      case Need::NoCycles:
      case Need::NoSharing:
      case Need::DefinedMax:
      case Need::SizeMax:
        return true;
      default:
        return requirement.isDomain();
    }
  }

  /// The objects in the value are kept, too.
  bool preserve(const Expr& expr, Drift drift, const Scope& scope) {
    if (++followed_ > followedExpressions) return false;
    const auto operand = [&](std::size_t index, Drift own) { return preserve(expr.operands[index], own, scope); };
    if (expr.is(Op::Not)) return operand(0, flipped(drift));
    if (expr.is(Op::IsTrue)) return operand(0, drift);
    if (expr.is(Op::And) || expr.is(Op::Or)) return operand(0, drift) && operand(1, drift);
    if (expr.is(Op::Implies)) return operand(0, flipped(drift)) && operand(1, drift);
    if (expr.as<node::If>() != nullptr) return operand(0, Drift::None) && operand(1, drift) && operand(2, drift);
    if (expr.as<node::Let>() != nullptr) return operand(0, Drift::None) && operand(1, drift);
    if (!expr.operands.empty() && isOfObjects(expr.operands[0].type)) return preserveQuery(expr, drift, scope);
    if (const auto size = sizeComparedIn(expr)) return preserveComparison(expr, *size, drift, scope);

    const bool binds = expr.as<node::Loop>() != nullptr || expr.as<node::Iterate>() != nullptr;
    for (const Expr& each : expr.operands) {
      if (!preserve(each, Drift::None, binds && &each == &expr.operands.back() ? Scope() : scope)) return false;
    }
    return preserveStep(expr, drift, scope);
  }

  std::optional<ClassCounts> counts() const {
    ClassCounts kept(model_.classes.size());
    for (;;) {
      ClassCounts next(model_.classes.size(), ofAnyClass_);
      for (const Wanted& wanted : wanted_) {
        std::int64_t count = std::min(wanted.count, tooMany);
        for (const ClassId cls : wanted.scope) count = std::min(count * kept[cls], tooMany);
        for (const ClassId cls : overlapping(wanted.cls)) next[cls] += count;
      }
      if (std::ranges::any_of(next, [](std::int64_t count) { return count >= tooMany; })) return std::nullopt;
      if (std::ranges::equal(next, kept)) break;
      kept = std::move(next);
    }
    for (const ClassId cls : model_.classes.ids()) {
      if (!model_.classes[cls].hasObjects()) kept[cls] = 0;
    }
    return kept;
  }

 private:
  /// So many objects of a class or its subclasses for each combination of the scope.
  struct Wanted {
    ClassId cls;
    std::int64_t count = 0;
    std::vector<ClassId> scope;
  };

  bool keep(ClassId cls, std::int64_t count, const Scope& scope) {
    if (count <= 0) return true;
    const auto standsForLink = [&](ClassId each) { return model_.classes[each].association.has_value(); };
    if (!scope || std::ranges::any_of(model_.classes[cls].descendants, standsForLink)) return false;
    wanted_.push_back({cls, count, *scope});
    return true;
  }

  /// In OMG's dialect one element can make a loop invalid, and it must go on doing so.
  bool keepSpoiler(ClassId cls, const Scope& scope) { return model_.dialect == Dialect::Use || keep(cls, 1, scope); }

  /// The classes of which an object of this one may be an instance.
  std::set<ClassId> overlapping(ClassId cls) const {
    std::set<ClassId> classes;
    for (const ClassId descendant : model_.classes[cls].descendants)
      classes.insert(model_.classes[descendant].ancestors.begin(), model_.classes[descendant].ancestors.end());
    return classes;
  }

  bool isPlain(const Type& type) const {
    return !type.is(TypeKind::Any) && !holdsObjects(model_, type) &&
           std::ranges::all_of(type.parts, [&](const Type& part) { return isPlain(part); });
  }
  bool isObject(const Type& type) const {
    return type.is(TypeKind::Class) && model_.classes[type.classId()].kind == ClassKind::Class;
  }
  bool isOfObjects(const Type& type) const { return type.is(TypeKind::Collection) && isObject(type.element()); }

  /// Whether its links are just stored pairs.
  bool isPlain(AssociationId id) const {
    const Association& association = model_.associations[id];
    return association.ends.size() == 2 && !association.linkClass && !model_.isComputed(id) &&
           std::ranges::all_of(association.ends, [&](EndId end) {
             return model_.ends[end].qualifiers.empty() && model_.ends[end].redefinedBy.empty();
           });
  }

  /// Of an expression whose operands are preserved.
  bool preserveStep(const Expr& expr, Drift drift, const Scope& scope) {
    if (const auto* navigation = expr.as<node::Navigate>()) {
      // Two partners make it undefined, and must go on doing so.
      const bool hasOne =
          std::ranges::binary_search(requirements_, Requirement{Need::Multiplicity, navigation->to.index});
      return isObject(expr.type) && isPlain(model_.ends[navigation->to].association) &&
             keep(model_.ends[navigation->to].cls, hasOne ? 1 : 2, scope);
    }
    if (const auto* attribute = expr.as<node::Attribute>()) {
      const auto& derivation = model_.attributes[attribute->attribute].derivation;
      return derivation ? preserveBody(*derivation, drift, scope) : isPlain(expr.type);
    }
    if (const auto* call = expr.as<node::Call>()) {
      return std::ranges::all_of(model_.classes[model_.operations[call->operation].owner].descendants,
                                 [&](ClassId cls) {
                                   const auto& query = model_.operations[model_.dispatch(call->operation, cls)].query;
                                   return query && preserveBody(*query, drift, scope);
                                 });
    }
    const bool seesOnlyIdentity = expr.as<node::Variable>() != nullptr || expr.as<node::TypeOp>() != nullptr ||
                                  expr.is(Op::Equal) || expr.is(Op::NotEqual) || expr.is(Op::IsDefined) ||
                                  expr.is(Op::IsUndefined) || expr.is(Op::IsInvalid);
    return seesOnlyIdentity ||
           (isPlain(expr.type) && expr.as<node::Construct>() == nullptr &&
            std::ranges::all_of(expr.operands, [&](const Expr& each) { return isPlain(each.type); }));
  }

  bool preserveBody(const Expr& body, Drift drift, const Scope& scope) {
    if (!active_.insert(&body).second) return false;
    const bool isPreserved = preserve(body, drift, scope);
    active_.erase(&body);
    return isPreserved;
  }

  /// Whether the collection has, in the part, just those of its objects that are kept, each once.
  bool isRestricted(const Expr& expr, const Scope& scope) {
    if (!isOfObjects(expr.type)) return false;
    if (expr.as<node::AllInstances>() != nullptr) return true;
    if (const auto* navigation = expr.as<node::Navigate>())
      return isPlain(model_.ends[navigation->to].association) && preserve(expr.operands[0], Drift::None, scope);
    if (expr.is(Op::SetOf)) return preserve(expr.operands[0], Drift::None, scope);
    if (expr.as<node::TypeOp>() != nullptr) return isRestricted(expr.operands[0], scope);
    return (expr.is(LoopKind::Select) || expr.is(LoopKind::Reject)) && isRestricted(expr.operands[0], scope) &&
           preserve(expr.operands[1], Drift::None, within(scope, expr.type.element().classId(), 1)) &&
           keepSpoiler(expr.type.element().classId(), scope);
  }

  bool preserveQuantifier(bool isExistential, ClassId cls, std::size_t variables, const Expr& body, Drift drift,
                          const Scope& scope) {
    // Neither direction tells null from invalid.
    if (drift == Drift::None && model_.dialect == Dialect::Omg) {
      return keep(cls, static_cast<std::int64_t>(variables), scope) &&
             preserve(body, drift, within(scope, cls, variables));
    }
    const Drift byWitness = isExistential ? Drift::Up : Drift::Down;
    if (drift != flipped(byWitness) &&
        !(keep(cls, static_cast<std::int64_t>(variables), scope) && preserve(body, byWitness, scope)))
      return false;
    return drift == byWitness || preserve(body, flipped(byWitness), within(scope, cls, variables));
  }

  /// Of an expression whose first operand is a collection of objects.
  bool preserveQuery(const Expr& expr, Drift drift, const Scope& scope) {
    if (!isRestricted(expr.operands[0], scope)) return false;
    const ClassId cls = expr.operands[0].type.element().classId();
    if (expr.is(Op::IsEmpty)) return drift == Drift::Up || keep(cls, 1, scope);
    if (expr.is(Op::NotEmpty)) return drift == Drift::Down || keep(cls, 1, scope);
    if (expr.is(Op::Includes) || expr.is(Op::Excludes)) return preserve(expr.operands[1], Drift::None, scope);
    const auto* loop = expr.as<node::Loop>();
    if (loop == nullptr) return false;
    const std::size_t variables = loop->variables.size();
    if (loop->kind == LoopKind::ForAll || loop->kind == LoopKind::Exists)
      return preserveQuantifier(loop->kind == LoopKind::Exists, cls, variables, expr.operands[1], drift, scope);
    const bool isByPairs = (loop->kind == LoopKind::IsUnique || loop->kind == LoopKind::One) && variables == 1;
    return isByPairs && preserve(expr.operands[1], Drift::None, within(scope, cls, 1)) &&
           (loop->kind == LoopKind::IsUnique && drift == Drift::Up ? keepSpoiler(cls, scope) : keep(cls, 2, scope));
  }

  /// The side that has the size, in a comparison of a number of objects with a literal.
  std::optional<std::size_t> sizeComparedIn(const Expr& expr) const {
    const bool compares =
        std::ranges::any_of(std::array{Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual},
                            [&](Op op) { return expr.is(op); });
    for (std::size_t side = 0; compares && side < 2; ++side) {
      const auto* literal = expr.operands[1 - side].as<node::Literal>();
      if (expr.operands[side].is(Op::Size) && isOfObjects(expr.operands[side].operands[0].type) && literal != nullptr &&
          literal->value.asNumeric() != nullptr && literal->value.asNumeric()->number.toInt())
        return side;
    }
    return std::nullopt;
  }

  bool preserveComparison(const Expr& expr, std::size_t side, Drift drift, const Scope& scope) {
    const Expr& collection = expr.operands[side].operands[0];
    if (!isRestricted(collection, scope)) return false;
    const bool isLess = expr.is(Op::Less) || expr.is(Op::LessEqual);
    const bool isOrdering = isLess || expr.is(Op::Greater) || expr.is(Op::GreaterEqual);
    const Drift byShrinking = isLess == (side == 0) ? Drift::Up : Drift::Down;
    const std::int64_t limit = *expr.operands[1 - side].as<node::Literal>()->value.asNumeric()->number.toInt();
    return (isOrdering && drift == byShrinking) ||
           keep(collection.type.element().classId(), std::min(limit, tooMany) + 1, scope);
  }

  const Demands& demands_;
  const Model& model_;
  const Requirements& requirements_;
  std::vector<Wanted> wanted_;
  std::int64_t ofAnyClass_ = 0;
  std::set<const Expr*> active_;
  std::size_t followed_ = 0;
};

}  // namespace

std::optional<ClassCounts> enoughObjects(const Demands& demands, const Requirements& requirements,
                                         std::span<const Term> goals) {
  Witnesses witnesses(demands, requirements);
  const bool isKnown =
      std::ranges::all_of(requirements, [&](const Requirement& each) { return witnesses.preserve(each); }) &&
      std::ranges::all_of(goals, [&](const Term& goal) { return witnesses.preserve(goal.expr, Drift::Up, once); });
  return isKnown ? witnesses.counts() : std::nullopt;
}

}  // namespace specimen
