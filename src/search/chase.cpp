#include "search/chase.hpp"

#include <algorithm>

#include "eval/evaluator.hpp"
#include "model/instances.hpp"
#include "model/join.hpp"
#include "search/phrasing.hpp"

namespace specimen {
namespace {

constexpr int mostRounds = 40;
constexpr int deepestCall = 4;
/// An invariant visits each object a few times. Many more visits mean a nested loop that the solver had better handle.
constexpr std::size_t visitsPerObject = 30;

using Frame = std::vector<Value>;

Frame withValue(Frame frame, Slot slot, Value value) {
  if (frame.size() <= slot) frame.resize(slot + 1);
  frame[slot] = std::move(value);
  return frame;
}

/// A condition on the element that a variable holds, with the values of the other variables.
struct Filter {
  const Expr* condition = nullptr;
  bool truth = true;
  Slot variable = 0;
  Frame frame;
};

/// One pass over the invariants. It evaluates in the draft as it was when the round began, so that the evaluator's
/// indexes last, and leaves the objects that it makes for the next round to look into.
class ChaseRound {
 public:
  ChaseRound(const Demands& demands, const ClassCounts& least, Draft& draft,
             std::map<std::vector<Value>, ObjectId>& assigned, const Control& control)
      : demands_(demands),
        model_(demands.model()),
        least_(least),
        draft_(draft),
        assigned_(assigned),
        before_(draft.objects()),
        evaluator_(before_, control) {}

  void satisfy(const Invariant& invariant) {
    visitsLeft_ = visitsPerObject * (before_.size() + 50);
    for (const ObjectId self : instancesOf(before_, invariant.context))
      satisfy(invariant.body, true, {Value(before_[self].identity)});
  }

 private:
  Value valueOf(const Expr& expr, const Frame& frame) { return evaluator_.evaluateLasting(expr, frame); }

  /// Tries to give the condition this truth value.
  void satisfy(const Expr& condition, bool truth, const Frame& frame) {
    if (visitsLeft_ == 0) return;
    --visitsLeft_;
    const auto& operands = condition.operands;
    if (const std::vector<Claim> claims = claimsOf(condition, truth); claims.front().condition != &condition) {
      for (const Claim& claim : claims) satisfy(*claim.condition, claim.truth, frame);
    } else if (valueOf(condition, frame) == Value::boolean(truth)) {
      return;
    } else if (condition.is(Op::Or) || condition.is(Op::And) ||
               (condition.is(Op::Implies) && valueOf(operands[0], frame).isTrue())) {
      satisfy(operands[1], truth, frame);
    } else if (condition.as<node::If>() != nullptr) {
      if (const Value test = valueOf(operands[0], frame); !test.isUndefined())
        satisfy(operands[test.isTrue() ? 1 : 2], truth, frame);
    } else if (const auto* let = condition.as<node::Let>()) {
      Value value = valueOf(operands[0], frame);
      if (value.isUndefined() && operands[0].is(LoopKind::Any)) return provideWitness(operands[0], {}, {}, frame);
      satisfy(operands[1], truth, withValue(frame, let->variable.slot, std::move(value)));
    } else if (condition.as<node::Call>() != nullptr) {
      satisfyCall(condition, truth, frame);
    } else if (const std::optional<Occupancy> occupancy = occupancyOf(condition, truth)) {
      occupancy->isEmpty ? empty(*occupancy->of, frame) : provideWitness(*occupancy->of, {}, {}, frame);
    } else if (isEquation({&condition, truth})) {
      equate(operands[0], operands[1], frame);
      equate(operands[1], operands[0], frame);
    } else if (truth ? condition.is(Op::Includes) || condition.is(Op::IncludesAll) : condition.is(Op::Excludes)) {
      equate(operands[0], operands[1], frame);
    }
  }

  void satisfyCall(const Expr& call, bool truth, const Frame& frame) {
    Frame arguments;
    for (const Expr& operand : call.operands) arguments.push_back(valueOf(operand, frame));
    if (arguments.front().asObject() == nullptr || callDepth_ == deepestCall) return;
    const auto& body =
        model_.operations[model_.dispatch(call.as<node::Call>()->operation, arguments.front().asObject()->cls)].query;
    ++callDepth_;
    if (body) satisfy(*body, truth, arguments);
    --callDepth_;
  }

  /// Gives every element of a loop the verdict that lets it pass unnoticed.
  void empty(const Expr& loop, const Frame& frame) {
    const auto* node = loop.as<node::Loop>();
    if (node == nullptr || !idleVerdict(node->kind) || node->variables.size() != 1) return;
    const Value source = valueOf(loop.operands[0], frame);
    if (source.isUndefined()) return;
    for (const Value& element : source.asCollection()->elements)
      satisfy(loop.operands[1], *idleVerdict(node->kind), withValue(frame, node->variables.front().slot, element));
  }

  /// Splits `variable.end.end.attribute` into its variable and its path.
  std::optional<std::pair<Slot, Path>> pathIn(const Expr& written) const {
    const Expr& expr = withoutConversions(written);
    if (const auto* variable = expr.as<node::Variable>()) return std::pair{variable->slot, Path{}};
    const auto* attribute = expr.as<node::Attribute>();
    const auto* navigation = expr.as<node::Navigate>();
    const bool stepsToOne = navigation != nullptr && expr.type.is(TypeKind::Class) && draft_.canLink(navigation->to);
    auto path = attribute != nullptr || stepsToOne ? pathIn(expr.operands[0]) : std::nullopt;
    if (!path || path->second.attribute) return std::nullopt;
    if (stepsToOne) path->second.ends.push_back(navigation->to);
    if (attribute != nullptr) path->second.attribute = attribute->attribute;
    return path;
  }

  /// The value, unless it is undefined or is made from a collection that later rounds may add to.
  std::optional<Value> settledValueOf(const Expr& expr, const Frame& frame) {
    const bool readsOnlyGiven = std::ranges::all_of(expr.freeVariables, [&](Slot slot) {
      return frame[slot].asObject() == nullptr || demands_.facts().contains(frame[slot].asObject()->id);
    });
    bool summarises = false;
    forEachNode(expr, [&](const Expr& part) {
      summarises = summarises || part.is(Op::Size) || part.is(Op::Sum) || part.is(Op::IsEmpty) || part.is(Op::NotEmpty);
    });
    Value value = summarises && !readsOnlyGiven ? Value() : valueOf(expr, frame);
    return value.isUndefined() ? std::nullopt : std::optional(std::move(value));
  }

  /// Makes `target` have the value of `source` or, if it is a collection of objects or of their values, include it.
  void equate(const Expr& target, const Expr& source, const Frame& frame) {
    const auto value = settledValueOf(source, frame);
    if (!value) return;
    if (const auto path = pathIn(target)) {
      if (const Identity* root = frame[path->first].asObject()) draft_.give(root->id, {path->second, *value});
      return;
    }
    const Expr& whole = withoutConversions(target);
    const Expr* objects = &whole;
    Path path;
    if (const auto* attribute = whole.as<node::Attribute>()) {
      objects = &withoutConversions(whole.operands[0]);
      path.attribute = attribute->attribute;
    } else if (whole.is(LoopKind::Collect)) {
      const auto body = pathIn(whole.operands[1]);
      if (!body || body->first != whole.as<node::Loop>()->variables.front().slot) return;
      objects = &withoutConversions(whole.operands[0]);
      path = body->second;
    }
    for (const Value& element :
         value->asCollection() != nullptr ? value->asCollection()->elements : std::vector{*value}) {
      if (!element.isNull()) provideWitness(*objects, {}, {{path, element}}, frame);
    }
  }

  /// Adds what the filter's equations ask of its element. False if one of them cannot be known yet.
  bool addTraits(const Filter& filter, std::vector<Trait>& traits, std::optional<ClassId>& cls) {
    for (const Claim& claim : claimsOf(*filter.condition, filter.truth)) {
      const Expr& part = *claim.condition;
      if (!part.reads(filter.variable)) continue;
      const auto* test = part.as<node::TypeOp>();
      if (claim.truth && test != nullptr && test->target.is(TypeKind::Class) &&
          part.operands[0].as<node::Variable>() != nullptr)
        cls = test->target.classId();
      for (std::size_t side = 0; isEquation(claim) && side < 2; ++side) {
        const auto path = pathIn(part.operands[side]);
        const Expr& other = part.operands[1 - side];
        if (!path || path->first != filter.variable || other.reads(filter.variable)) continue;
        auto value = settledValueOf(other, filter.frame);
        if (value) traits.push_back({path->second, std::move(*value)});
        if (!value && other.type.is(TypeKind::Class)) return false;
      }
    }
    return true;
  }

  /// Makes the collection, or to-one end, hold an object that has the traits and passes the filters.
  void provideWitness(const Expr& source, std::vector<Filter> filters, std::vector<Trait> traits, const Frame& frame,
                      std::optional<ClassId> cls = {}) {
    const auto* loop = source.as<node::Loop>();
    if (loop != nullptr && idleVerdict(loop->kind) && loop->variables.size() == 1) {
      filters.push_back({&source.operands[1], !*idleVerdict(loop->kind), loop->variables.front().slot, frame});
      return provideWitness(withoutConversions(source.operands[0]), std::move(filters), std::move(traits), frame, cls);
    }
    if (const auto* selection = source.as<node::TypeOp>();
        selection != nullptr && selection->target.is(TypeKind::Class)) {
      return provideWitness(withoutConversions(source.operands[0]), std::move(filters), std::move(traits), frame,
                            cls.value_or(selection->target.classId()));
    }
    std::optional<std::pair<ObjectId, EndId>> owner;
    if (const auto* navigation = source.as<node::Navigate>(); navigation != nullptr && draft_.canLink(navigation->to)) {
      const Value object = valueOf(source.operands[0], frame);
      if (object.asObject() == nullptr) return;
      owner = {object.asObject()->id, navigation->to};
    } else if (source.as<node::AllInstances>() == nullptr) {
      return;
    }
    if (!std::ranges::all_of(filters, [&](const Filter& filter) { return addTraits(filter, traits, cls); })) return;
    if (!cls) cls = owner ? model_.ends[owner->second].cls : source.as<node::AllInstances>()->cls;
    std::optional<ObjectId> witness = owner ? std::nullopt : unclaimedWitness(*cls, filters);
    if (!witness)
      witness = traits.empty() ? anyWitness(source, *cls, owner, frame) : draft_.witness(*cls, traits, owner);
    if (!witness || !before_.contains(*witness)) return;
    for (const Filter& filter : filters)
      satisfy(*filter.condition, filter.truth,
              withValue(filter.frame, filter.variable, Value(before_[*witness].identity)));
  }

  /// For an asker that is to take its key from its witness: an object whose key no other asker has taken.
  std::optional<ObjectId> unclaimedWitness(ClassId cls, const std::vector<Filter>& filters) {
    for (const Filter& filter : filters) {
      for (const Claim& claim : claimsOf(*filter.condition, filter.truth)) {
        for (std::size_t side = 0; isEquation(claim) && side < 2; ++side) {
          const auto key = pathIn(claim.condition->operands[side]);
          const auto askersKey = pathIn(claim.condition->operands[1 - side]);
          if (!key || !askersKey || key->first != filter.variable || askersKey->first == filter.variable ||
              !askersKey->second.attribute)
            continue;
          if (!valueOf(claim.condition->operands[1 - side], filter.frame).isUndefined()) return std::nullopt;
          const auto [entry, isNew] = unclaimed_.try_emplace(claim.condition);
          if (isNew) entry->second = instancesOf(before_, cls);
          for (std::vector<ObjectId>& left = entry->second; !left.empty(); left.pop_back()) {
            const std::optional<Value> value = draft_.read(left.back(), key->second);
            if (value && draft_.having({askersKey->second, *value}).empty()) return left.back();
          }
          return std::nullopt;
        }
      }
    }
    return std::nullopt;
  }

  /// Where nothing tells witnesses apart, each asker gets its own for as long as counting expects more of them, or if
  /// it cannot share one.
  std::optional<ObjectId> anyWitness(const Expr& source, ClassId cls, std::optional<std::pair<ObjectId, EndId>> owner,
                                     const Frame& frame) {
    if (owner) {
      if (const auto linked = draft_.partners(owner->first, owner->second); !linked.empty()) return linked.front();
      if (model_.ends[model_.opposite(owner->second)].multiplicity.isMany()) return std::nullopt;
      const auto made = draft_.create(cls);
      if (made) draft_.link(owner->first, owner->second, *made);
      return made;
    }
    std::vector<Value> asker = frame;
    asker.push_back(Value::integer(source.span.begin));
    if (const auto known = assigned_.find(asker); known != assigned_.end()) return known->second;
    const std::vector<ObjectId> existing =
        draft_.newCount(cls) < least_[cls] ? std::vector<ObjectId>{} : draft_.objects().objectsOf(cls);
    const auto chosen = existing.empty() ? draft_.create(cls) : existing[assigned_.size() % existing.size()];
    if (chosen) assigned_.emplace(std::move(asker), *chosen);
    return chosen;
  }

  const Demands& demands_;
  const Model& model_;
  const ClassCounts& least_;
  Draft& draft_;
  std::map<std::vector<Value>, ObjectId>& assigned_;
  const ObjectModel before_;
  Evaluator evaluator_;
  std::size_t visitsLeft_ = 0;
  int callDepth_ = 0;
  std::map<const Expr*, std::vector<ObjectId>> unclaimed_;
};

/// Gives each object the partners that it must have to itself, as a trace link demands. Those that it may share are
/// left to the solver.
void addOwnPartners(const Model& model, Draft& draft) {
  for (const EndId to : model.ends.ids()) {
    const std::int64_t lower = model.ends[to].multiplicity.lower();
    if (lower == 0 || !draft.canLink(to) || model.ends[model.opposite(to)].multiplicity.isMany()) continue;
    const EndId from = model.opposite(to);
    std::vector<ObjectId> free = instancesOf(draft.objects(), model.ends[to].cls);
    std::erase_if(free, [&](ObjectId partner) { return !draft.hasRoom(partner, from); });
    auto next = free.begin();
    for (const ObjectId object : instancesOf(draft.objects(), model.ends[from].cls)) {
      for (std::int64_t missing = lower - std::ssize(draft.partners(object, to)); missing > 0; --missing) {
        const auto partner = next != free.end() ? *next++ : draft.create(model.ends[to].cls);
        if (!partner) break;
        draft.link(object, to, *partner);
      }
    }
  }
}

/// Fills the class that lacks the fewest objects: the one object that carries a transformation's invariants should
/// come before the many that those invariants will ask for.
void addCountedObjects(const ClassCounts& least, Draft& draft) {
  std::optional<ClassId> nearest;
  const auto lacking = [&](ClassId cls) { return least[cls] - draft.newCount(cls); };
  for (const ClassId cls : least.ids()) {
    if (lacking(cls) > 0 && !draft.objects().model().classes[cls].association &&
        (!nearest || lacking(cls) < lacking(*nearest)))
      nearest = cls;
  }
  for (std::int64_t left = nearest ? lacking(*nearest) : 0; left > 0 && draft.create(*nearest);) --left;
}

}  // namespace

void chase(const Demands& demands, const Relaxation& relaxation, const ClassCounts& least, Draft& draft,
           const Control& control) {
  const Model& model = demands.model();
  std::vector<Invariant> invariants;
  for (const InvariantId id : model.invariants.ids()) {
    const Invariant& invariant = model.invariants[id];
    if (demands.bounds().invariants[id].value == InvariantUse::Active &&
        relaxation.keeps({Need::Invariant, id.index}) && !invariant.existential && invariant.variableCount == 1)
      invariants.push_back({.context = invariant.context, .body = withQueriesInlined(model, invariant.body)});
  }
  std::map<std::vector<Value>, ObjectId> assigned;
  for (int count = 0; count < mostRounds; ++count) {
    const std::size_t revision = draft.revision();
    ChaseRound round(demands, least, draft, assigned, control);
    for (const Invariant& invariant : invariants) round.satisfy(invariant);
    if (draft.revision() == revision) addOwnPartners(model, draft);
    if (draft.revision() == revision) addCountedObjects(least, draft);
    if (draft.revision() == revision) return;
  }
}

}  // namespace specimen
