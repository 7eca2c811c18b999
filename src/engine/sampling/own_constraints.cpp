#include "engine/sampling/own_constraints.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "normal/conditions.hpp"
#include "normal/normal_form.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

std::vector<InvariantId> activeInvariants(const Demands& demands) {
  std::vector<InvariantId> active;
  for (const InvariantId id : demands.model().invariants.ids()) {
    if (demands.bounds().invariants[id].value == InvariantUse::Active) active.push_back(id);
  }
  return active;
}

bool isReadOf(const Expr& expr, AttributeId attribute) {
  return expr.as<node::Attribute>() != nullptr && expr.as<node::Attribute>()->attribute == attribute;
}

template <class... Nodes>
bool isAnyOf(const Expr& expr) {
  return (std::holds_alternative<Nodes>(expr.node) || ...);
}

/// Whether the node's value follows from those of its operands and variables.
bool ignoresState(const Expr& expr) {
  return !expr.is(Op::Resource) &&
         isAnyOf<node::Literal, node::Variable, node::CollectionLiteral, node::Range, node::TupleLiteral, node::Part,
                 node::Builtin, node::TypeOp, node::If, node::Let, node::Loop, node::Iterate>(expr);
}

bool hasRange(const Expr& expr) {
  return expr.as<node::Range>() != nullptr || std::ranges::any_of(expr.operands, hasRange);
}

Expr conjunctionOf(Conditions conditions) {
  if (conditions.size() == 1) return std::move(conditions.front());
  // Balanced, so that long lists do not nest deeply.
  const auto middle = conditions.begin() + std::ssize(conditions) / 2;
  Expr left = conjunctionOf({std::make_move_iterator(conditions.begin()), std::make_move_iterator(middle)});
  conditions.erase(conditions.begin(), middle);
  return condition::both(std::move(left), conjunctionOf(std::move(conditions)));
}

/// Weakens a condition to one on the subject alone, by taking whatever else it says to be true.
class Projection {
 public:
  /// The subject is an expression of the variable in `slot`.
  Projection(Slot slot, IsSubject isSubject, ConditionTester& tester)
      : slot_(slot), isSubject_(std::move(isSubject)), tester_(tester) {}

  void add(const Expr& condition, Conditions& found) const {
    if (!condition.reads(slot_)) return;
    if (condition.is(Op::And) || condition.is(Op::IsTrue)) {
      for (const Expr& operand : condition.operands) add(operand, found);
    } else if (condition.is(Op::Or) && !isOwn(condition)) {
      addEither(condition.operands[0], condition.operands[1], found);
    } else if (isOwn(condition)) {
      found.push_back(withLowestSlots(onValue(condition), 1, {{slot_, 0}}));
    } else if (condition.as<node::If>() != nullptr) {
      addEither(condition.operands[1], condition.operands[2], found);
    } else if (condition.as<node::Let>() != nullptr) {
      add(condition.operands[1], found);
    }
  }

 private:
  void addEither(const Expr& one, const Expr& other, Conditions& found) const {
    Conditions left;
    Conditions right;
    add(one, left);
    if (!left.empty()) add(other, right);
    if (right.empty()) return;
    found.push_back(condition::either(conjunctionOf(std::move(left)), conjunctionOf(std::move(right))));
  }

  bool isOwn(const Expr& condition) const { return condition.freeVariables.size() == 1 && readsOnlySubject(condition); }

  bool readsOnlySubject(const Expr& expr) const {
    if (isSubject_(expr)) return true;
    return ignoresState(expr) && !isVariable(expr, slot_) &&
           std::ranges::all_of(expr.operands, [&](const Expr& operand) { return readsOnlySubject(operand); });
  }

  Expr onValue(const Expr& expr) const {
    if (isSubject_(expr)) return variableOf(slot_, expr.type);
    if (expr.freeVariables.empty() && !expr.operands.empty() && !hasRange(expr)) {
      if (Value value = tester_.valueOf(expr); !value.isUndefined()) return constantOf(std::move(value), expr.type);
    }
    return makeExpr(expr.node, expr.type, expr.span,
                    mapped(expr.operands, [&](const Expr& operand) { return onValue(operand); }));
  }

  Slot slot_;
  IsSubject isSubject_;
  ConditionTester& tester_;
};

/// Finds the quantifiers that reach each object of a class.
class OwnReader {
 public:
  OwnReader(const Model& model, ClassId cls, AttributeId attribute, ConditionTester& tester)
      : model_(model), cls_(cls), attribute_(attribute), tester_(tester) {}

  /// The condition is true for each object of its class in each of the `universals`.
  void read(const Expr& condition, const std::map<Slot, ClassId>& universals) {
    if (condition.is(Op::And) || condition.is(Op::IsTrue)) {
      for (const Expr& operand : condition.operands) read(operand, universals);
    } else if (condition.as<node::Let>() != nullptr) {
      read(condition.operands[1], universals);
    } else if (const auto covered =
                   condition.is(LoopKind::ForAll) ? classCoveredBy(condition.operands[0], universals) : std::nullopt) {
      const Slot slot = iteratorOf(condition).slot;
      if (model_.isKindOf(cls_, *covered)) project(condition.operands[1], slot);
      std::map<Slot, ClassId> inner = universals;
      inner[slot] = *covered;
      read(condition.operands[1], inner);
    }
  }

  Conditions conditions() && { return std::move(found_); }

 private:
  /// The class of which each object is in the collection, for some values of the universals.
  std::optional<ClassId> classCoveredBy(const Expr& source, const std::map<Slot, ClassId>& universals) const {
    if (const auto* instances = source.as<node::AllInstances>()) return instances->cls;
    if (const auto* variable = source.as<node::Variable>()) {
      const auto found = universals.find(variable->slot);
      return found != universals.end() ? std::optional(found->second) : std::nullopt;
    }
    const auto* step = source.as<node::Navigate>();
    if (step == nullptr || source.operands.size() != 1) return std::nullopt;
    const End& from = model_.ends[step->from];
    const auto start = classCoveredBy(source.operands[0], universals);
    const bool isBinary = model_.associations[from.association].ends.size() == 2;
    if (!start || !isBinary || !model_.isKindOf(from.cls, *start) || from.multiplicity.lower() == 0)
      return std::nullopt;
    return model_.ends[step->to].cls;
  }

  void project(const Expr& body, Slot self) {
    const auto isSubject = [&](const Expr& expr) {
      return isReadOf(expr, attribute_) && isVariable(expr.operands[0], self);
    };
    Projection(self, isSubject, tester_).add(body, found_);
    // A query that is overridden or large stays a call in the normal form, but here the receiver's class is known.
    for (const Expr* conjunct : chainOf(body, Op::And)) {
      const Expr& tested = conjunct->is(Op::IsTrue) ? conjunct->operands[0] : *conjunct;
      const auto* call = tested.as<node::Call>();
      if (call == nullptr || tested.operands.size() != 1 || !isVariable(tested.operands[0], self)) continue;
      const OperationId run = model_.dispatch(call->operation, cls_);
      const std::optional<Expr>& query = model_.operations[run].query;
      if (query && followed_.insert(run).second) project(normalFormOf(model_).body(*query), 0);
    }
  }

  const Model& model_;
  ClassId cls_;
  AttributeId attribute_;
  ConditionTester& tester_;
  std::set<OperationId> followed_;
  Conditions found_;
};

bool testsForUndefined(const Expr& condition) {
  return condition.is(Op::IsUndefined) && isVariable(condition.operands[0], 0);
}

void addGivenDefined(const Expr& condition, Conditions& found) {
  const std::vector<Expr>& operands = condition.operands;
  if (condition.is(Op::And) || condition.is(Op::IsTrue)) {
    for (const Expr& operand : operands) addGivenDefined(operand, found);
  } else if (condition.is(Op::Or) && std::ranges::any_of(operands, testsForUndefined)) {
    addGivenDefined(operands[testsForUndefined(operands[0]) ? 1 : 0], found);
  } else if (condition.is(LoopKind::ForAll) && operands[0].is(Op::SetOf) && isVariable(operands[0].operands[0], 0)) {
    addGivenDefined(withLowestSlots(operands[1], 1, {{0, 0}, {iteratorOf(condition).slot, 0}}), found);
  } else if (!condition.is(Op::Not) || !testsForUndefined(operands[0])) {
    found.push_back(condition);
  }
}

/// The numbers and strings of a literal, which may be negated or a collection.
std::vector<Value> constantsIn(const Expr& expr) {
  if (const auto* literal = expr.as<node::Literal>()) {
    const bool isBasic = literal->value.asNumeric() != nullptr || literal->value.asString() != nullptr;
    return isBasic ? std::vector{literal->value} : std::vector<Value>();
  }
  std::vector<Value> constants;
  if (!expr.is(Op::Negate) && expr.as<node::CollectionLiteral>() == nullptr) return constants;
  for (const Expr& operand : expr.operands) {
    for (const Value& value : constantsIn(operand))
      constants.push_back(expr.is(Op::Negate) ? Value::real(-value.asNumeric()->number) : value);
  }
  return constants;
}

void forEachStatedNode(const Demands& demands, const std::function<void(const Expr&)>& visit) {
  for (const InvariantId id : activeInvariants(demands)) {
    if (!demands.model().invariants[id].isImplied()) forEachNode(normalFormOf(demands.model()).invariant(id), visit);
  }
}

}  // namespace

ConditionTester::ConditionTester(const Model& model, const Control& control)
    : noObjects_(model), evaluator_(noObjects_, control) {}

bool ConditionTester::isTrue(const Expr& condition, const Value& value) {
  try {
    return evaluator_.evaluate(condition, std::span(&value, 1)).isTrue();
  } catch (const LimitReached&) {
    return false;
  }
}

bool ConditionTester::meets(const Conditions& conditions, const Value& value) {
  return std::ranges::all_of(conditions, [&](const Expr& condition) { return isTrue(condition, value); });
}

Value ConditionTester::valueOf(const Expr& constant) {
  try {
    return evaluator_.evaluate(withLowestSlots(constant, 0));
  } catch (const LimitReached&) {
    return {};
  }
}

Conditions ownConditions(const Demands& demands, ClassId cls, AttributeId attribute, ConditionTester& tester) {
  OwnReader reader(demands.model(), cls, attribute, tester);
  for (const InvariantId id : activeInvariants(demands)) reader.read(normalFormOf(demands.model()).invariant(id), {});
  return std::move(reader).conditions();
}

Conditions givenDefined(const Conditions& conditions) {
  Conditions found;
  for (const Expr& condition : conditions) addGivenDefined(condition, found);
  return found;
}

Conditions elementConditions(const Conditions& conditions, ConditionTester& tester) {
  Conditions found;
  for (const Expr& condition : conditions) {
    if (!condition.is(LoopKind::ForAll) || !isVariable(condition.operands[0], 0)) continue;
    const Slot each = iteratorOf(condition).slot;
    const auto isElement = [&](const Expr& expr) { return isVariable(expr, each); };
    Projection(each, isElement, tester).add(condition.operands[1], found);
  }
  return givenDefined(found);
}

Conditions partConditions(const Conditions& conditions, const std::string& part, ConditionTester& tester) {
  const auto isPart = [&](const Expr& expr) {
    return expr.as<node::Part>() != nullptr && expr.as<node::Part>()->name == part && isVariable(expr.operands[0], 0);
  };
  Conditions found;
  for (const Expr& condition : conditions) Projection(0, isPart, tester).add(condition, found);
  return givenDefined(found);
}

std::vector<Value> constantsComparedWith(const Demands& demands, AttributeId attribute) {
  constexpr Op comparisons[] = {Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual, Op::Includes, Op::Excludes};
  std::set<Value> constants;
  forEachStatedNode(demands, [&](const Expr& expr) {
    if (expr.operands.size() != 2 || std::ranges::none_of(comparisons, [&](Op op) { return expr.is(op); })) return;
    for (const std::size_t side : {0, 1}) {
      if (isReadOf(expr.operands[side], attribute))
        std::ranges::copy(constantsIn(expr.operands[1 - side]), std::inserter(constants, constants.end()));
    }
  });
  return {constants.begin(), constants.end()};
}

Conditions numeralsIn(const Demands& demands, AttributeId attribute) {
  Conditions found;
  if (!demands.model().attributes[attribute].type.is(TypeKind::String)) return found;
  forEachStatedNode(demands, [&](const Expr& expr) {
    if (!expr.is(Op::ToInteger) && !expr.is(Op::ToReal)) return;
    Expr numeral = expr.operands[0];
    const bool isPart = numeral.is(Op::Substring) || numeral.is(Op::CharacterAt);
    const auto isConstant = [](const Expr& position) { return smallInteger(position).has_value(); };
    if (!isReadOf(isPart ? numeral.operands[0] : numeral, attribute) ||
        (isPart && !std::all_of(numeral.operands.begin() + 1, numeral.operands.end(), isConstant)))
      return;
    (isPart ? numeral.operands[0] : numeral) = variableOf(0, numeral.type);
    Expr onValue = makeExpr(numeral.node, numeral.type, {}, std::move(numeral.operands));
    Expr number = builtinOf(Op::ToInteger, Type::of(TypeKind::Integer), movedOperands(std::move(onValue)));
    found.push_back(condition::negation(condition::isUndefined(std::move(number))));
  });
  return found;
}

std::vector<KeyFact> keysWith(const Demands& demands, ClassId cls, AttributeId attribute) {
  const Model& model = demands.model();
  const std::vector<AttributeId> alone{attribute};
  std::vector<KeyFact> keys;
  bool isStated = false;
  for (const InvariantId id : model.invariants.ids()) {
    for (const KeyFact& key : normalFormOf(model).facts(id).keys) {
      if (std::ranges::count(key.attributes, attribute) == 0) continue;
      isStated = isStated || key.attributes == alone;
      if (demands.bounds().invariants[id].value == InvariantUse::Active && model.isKindOf(cls, key.cls))
        keys.push_back(key);
    }
  }
  if (!isStated && std::ranges::count(normalFormOf(model).likelyKeys(), alone) > 0)
    keys.push_back({model.attributes[attribute].owner, alone});
  return keys;
}

}  // namespace specimen
