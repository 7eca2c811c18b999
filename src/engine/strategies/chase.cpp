#include "engine/strategies/chase.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "eval/evaluator.hpp"
#include "model/objects/instances.hpp"
#include "model/ocl/join.hpp"
#include "normal/conversions.hpp"
#include "normal/normal_form.hpp"
#include "normal/obligations.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

using Frame = std::vector<Value>;

Frame withValue(Frame frame, Slot slot, Value value) {
  if (frame.size() <= slot) frame.resize(slot + 1);
  frame[slot] = std::move(value);
  return frame;
}

/// A condition on the element that a variable holds, with the values of the other variables.
struct Filter {
  const Expr* condition = nullptr;
  Slot variable = 0;
  Frame frame;
};

/// A path from a variable, or from the element that an `any` picks.
struct RootedPath {
  const Expr* root = nullptr;
  Path path;
};

/// An equation between an attribute of the object that asks for a witness and something of the witness.
struct Match {
  const Expr* askersValue = nullptr;
  const Frame* frame = nullptr;
  Path askersKey;
  Path key;
};

/// The elements for which the body of a `forAll` is not true.
Expr counterexamplesTo(const Expr& universal) {
  Expr holds = makeExpr(node::Builtin{Op::IsTrue}, universal.type, universal.span, {universal.operands[1]});
  return makeExpr(node::Loop{LoopKind::Reject, {iteratorOf(universal)}}, universal.operands[0].type, universal.span,
                  movedOperands(universal.operands[0], std::move(holds)));
}

/// One pass over the invariants. It evaluates in the draft as it was when the round began, so that the evaluator's
/// indexes last, and leaves the objects that it makes for the next round to look into.
class ChaseRound {
 public:
  ChaseRound(const Demands& demands, const ClassCounts& least, Draft& draft,
             std::map<std::vector<Value>, ObjectId>& assigned, const Control& control)
      : demands_(demands),
        model_(demands.model()),
        normal_(normalFormOf(model_)),
        least_(least),
        draft_(draft),
        assigned_(assigned),
        before_(draft.objects()),
        evaluator_(before_, control) {}

  /// An attribute that is no key may get its value through another invariant. So it takes that of some witness only
  /// once nothing else is left to do.
  void satisfy(std::span<const InvariantId> invariants) {
    const std::size_t revision = draft_.revision();
    for (const bool mayGuess : {false, true}) {
      mayGuess_ = mayGuess;
      for (const InvariantId invariant : invariants) {
        visitsLeft_ = budgets::visitsPerObject * (before_.size() + 50);
        satisfy(normal_.invariant(invariant), {});
      }
      if (!hasPostponed_ || draft_.revision() != revision) return;
    }
  }

 private:
  Value valueOf(const Expr& expr, const Frame& frame) { return evaluator_.evaluateLasting(expr, frame); }

  /// Tries to make the condition true.
  void satisfy(const Expr& condition, const Frame& frame) {
    if (visitsLeft_ == 0) return;
    --visitsLeft_;
    const auto [kind, parts] = obligationOf(condition);
    // The parts of these are evaluated one by one anyway.
    const bool isWalked = kind == ObligationKind::All || (kind == ObligationKind::Each && frame.empty());
    if (kind == ObligationKind::None || (!isWalked && valueOf(condition, frame).isTrue())) return;
    switch (kind) {
      case ObligationKind::All:
        for (const Expr* part : parts) satisfy(*part, frame);
        break;
      case ObligationKind::Any:
        // An option that is undefined may yet come true.
        if (std::all_of(parts.begin(), parts.end() - 1, [&](auto* part) { return valueOf(*part, frame).isFalse(); }))
          satisfy(*parts.back(), frame);
        break;
      case ObligationKind::Each:
        satisfyEach(*parts[0], frame);
        break;
      case ObligationKind::Witness:
        provideWitness(*parts[0], {}, {}, frame);
        break;
      case ObligationKind::Equation:
        equate(*parts[0], *parts[1], frame);
        equate(*parts[1], *parts[0], frame);
        break;
      case ObligationKind::Member:
        equate(*parts[0], *parts[1], frame);
        break;
      case ObligationKind::Nested:
        satisfyNested(*parts[0], frame);
        break;
      default:
        break;
    }
  }

  void satisfyNested(const Expr& condition, const Frame& frame) {
    if (condition.as<node::Call>() != nullptr) return satisfyCall(condition, frame);
    const auto& operands = condition.operands;
    Value first = valueOf(operands[0], frame);
    if (const auto* let = condition.as<node::Let>()) {
      if (first.isUndefined() && operands[0].is(LoopKind::Any)) return provideWitness(operands[0], {}, {}, frame);
      satisfy(operands[1], withValue(frame, let->variable.slot, std::move(first)));
    } else if (!first.isUndefined()) {
      satisfy(operands[first.isTrue() ? 1 : 2], frame);
    }
  }

  void satisfyCall(const Expr& call, const Frame& frame) {
    Frame arguments;
    for (const Expr& operand : call.operands) arguments.push_back(valueOf(operand, frame));
    if (arguments.front().asObject() == nullptr || callDepth_ == budgets::followedCalls) return;
    const auto& body =
        model_.operations[model_.dispatch(call.as<node::Call>()->operation, arguments.front().asObject()->cls)].query;
    ++callDepth_;
    if (body) satisfy(normal_.body(*body), arguments);
    --callDepth_;
  }

  void satisfyEach(const Expr& universal, const Frame& frame) {
    const Slot variable = iteratorOf(universal).slot;
    const auto* instances = universal.operands[0].as<node::AllInstances>();
    if (instances != nullptr && frame.empty()) {
      // In the order of their creation, which the order of names is not.
      for (const ObjectId object : instancesOf(before_, instances->cls))
        satisfy(universal.operands[1], withValue(frame, variable, Value(before_[object].identity)));
      return;
    }
    // The evaluator finds these by its indexes.
    if (!counterexamples_.contains(&universal)) counterexamples_.emplace(&universal, counterexamplesTo(universal));
    const Value elements = valueOf(counterexamples_.at(&universal), frame);
    if (elements.isUndefined()) return;
    for (const Value& element : elements.asCollection()->elements)
      satisfy(universal.operands[1], withValue(frame, variable, element));
  }

  /// Splits `root.end.end.attribute` into its root and its path.
  std::optional<RootedPath> pathIn(const Expr& written) const {
    const Expr& expr = withoutConversions(written);
    if (expr.as<node::Variable>() != nullptr || expr.is(LoopKind::Any)) return RootedPath{&expr};
    const auto* attribute = expr.as<node::Attribute>();
    const auto* navigation = expr.as<node::Navigate>();
    const bool stepsToOne = navigation != nullptr && expr.type.is(TypeKind::Class) && draft_.canLink(navigation->to);
    auto rooted = attribute != nullptr || stepsToOne ? pathIn(expr.operands[0]) : std::nullopt;
    if (!rooted || rooted->path.attribute) return std::nullopt;
    if (stepsToOne) rooted->path.ends.push_back(navigation->to);
    if (attribute != nullptr) rooted->path.attribute = attribute->attribute;
    return rooted;
  }

  std::optional<Path> pathFrom(Slot variable, const Expr& expr) const {
    const auto rooted = pathIn(expr);
    return rooted && isVariable(*rooted->root, variable) ? std::optional(rooted->path) : std::nullopt;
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
    if (const auto rooted = pathIn(target)) {
      const Value root = valueOf(*rooted->root, frame);
      if (root.asObject() != nullptr) draft_.give(root.asObject()->id, {rooted->path, *value});
      if (root.isUndefined()) provideWitness(*rooted->root, {}, {{rooted->path, *value}}, frame);
      return;
    }
    const Expr& whole = withoutConversions(target);
    const Expr* objects = &whole;
    Path path;
    if (const auto* attribute = whole.as<node::Attribute>()) {
      objects = &withoutConversions(whole.operands[0]);
      path.attribute = attribute->attribute;
    } else if (whole.is(LoopKind::Collect)) {
      const auto body = pathFrom(iteratorOf(whole).slot, whole.operands[1]);
      if (!body) return;
      objects = &withoutConversions(whole.operands[0]);
      path = *body;
    }
    for (const Value& element :
         value->asCollection() != nullptr ? value->asCollection()->elements : std::vector{*value}) {
      if (!element.isNull()) provideWitness(*objects, {}, {{path, element}}, frame);
    }
  }

  /// Adds what the filter's equations ask of its element. False if one of them cannot be known yet.
  bool addTraits(const Filter& filter, std::vector<Trait>& traits, std::optional<ClassId>& cls) {
    for (const auto& [kind, parts] : obligationsOf(*filter.condition)) {
      if (kind == ObligationKind::Kind && isVariable(parts[0]->operands[0], filter.variable)) {
        if (const Type& target = parts[0]->as<node::TypeOp>()->target; target.is(TypeKind::Class))
          cls = target.classId();
      }
      for (std::size_t side = 0; kind == ObligationKind::Equation && side < 2; ++side) {
        const auto path = pathFrom(filter.variable, *parts[side]);
        const Expr& other = *parts[1 - side];
        if (!path || other.reads(filter.variable)) continue;
        auto value = settledValueOf(other, filter.frame);
        if (value) traits.push_back({*path, std::move(*value)});
        if (!value && other.type.is(TypeKind::Class)) return false;
      }
    }
    return true;
  }

  /// Makes the collection, or to-one end, hold an object that has the traits and passes the filters.
  void provideWitness(const Expr& source, std::vector<Filter> filters, std::vector<Trait> traits, const Frame& frame,
                      std::optional<ClassId> cls = {}) {
    const auto* loop = source.as<node::Loop>();
    if (loop != nullptr && idleVerdict(loop->kind) == false && loop->variables.size() == 1) {
      filters.push_back({&source.operands[1], loop->variables.front().slot, frame});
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
    const std::optional<Match> match = owner ? std::nullopt : openMatchIn(filters);
    if (match && !isKey(*match->askersKey.attribute) && !mayGuess_) {
      hasPostponed_ = true;
      return;
    }
    std::optional<ObjectId> witness = match ? unclaimedWitness(*cls, *match) : std::nullopt;
    if (!witness)
      witness = traits.empty() ? anyWitness(source, *cls, owner, frame) : draft_.witness(*cls, traits, owner);
    if (!witness || !before_.contains(*witness)) return;
    for (const Filter& filter : filters)
      satisfy(*filter.condition, withValue(filter.frame, filter.variable, Value(before_[*witness].identity)));
  }

  bool isKey(AttributeId attribute) const {
    return std::ranges::any_of(normal_.likelyKeys(),
                               [&](const auto& key) { return std::ranges::count(key, attribute) > 0; });
  }

  /// The first of the filters' matches, keys before others, if the asker has no value for it yet.
  std::optional<Match> openMatchIn(const std::vector<Filter>& filters) {
    std::optional<Match> best;
    for (const Filter& filter : filters) {
      for (const auto& [kind, parts] : obligationsOf(*filter.condition)) {
        for (std::size_t side = 0; kind == ObligationKind::Equation && side < 2; ++side) {
          const auto key = pathFrom(filter.variable, *parts[side]);
          const auto askers = pathIn(*parts[1 - side]);
          if (!key || !askers || askers->root->reads(filter.variable) || !askers->path.attribute) continue;
          if (!best || (!isKey(*best->askersKey.attribute) && isKey(*askers->path.attribute)))
            best = Match{parts[1 - side], &filter.frame, askers->path, *key};
        }
      }
    }
    return best && valueOf(*best->askersValue, *best->frame).isUndefined() ? best : std::nullopt;
  }

  /// For an asker that is to take its key from its witness: an object whose key no other asker has taken.
  std::optional<ObjectId> unclaimedWitness(ClassId cls, const Match& match) {
    const auto [entry, isNew] = unclaimed_.try_emplace(match.askersValue);
    if (isNew) entry->second = instancesOf(before_, cls);
    for (std::vector<ObjectId>& left = entry->second; !left.empty(); left.pop_back()) {
      const std::optional<Value> value = draft_.read(left.back(), match.key);
      if (value && draft_.having({match.askersKey, *value}).empty()) return left.back();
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
  const NormalModel& normal_;
  const ClassCounts& least_;
  Draft& draft_;
  std::map<std::vector<Value>, ObjectId>& assigned_;
  const ObjectModel before_;
  std::map<const Expr*, Expr> counterexamples_;  ///< They must outlive the evaluator.
  Evaluator evaluator_;
  std::size_t visitsLeft_ = 0;
  int callDepth_ = 0;
  bool mayGuess_ = false;
  bool hasPostponed_ = false;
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
  std::vector<InvariantId> invariants;
  for (const InvariantId id : model.invariants.ids()) {
    if (demands.bounds().invariants[id].value == InvariantUse::Active &&
        relaxation.keeps({Need::Invariant, id.index}) && !model.invariants[id].existential)
      invariants.push_back(id);
  }
  std::map<std::vector<Value>, ObjectId> assigned;
  for (int count = 0; count < budgets::mostChaseRounds; ++count) {
    const std::size_t revision = draft.revision();
    ChaseRound(demands, least, draft, assigned, control).satisfy(invariants);
    if (draft.revision() == revision) addOwnPartners(model, draft);
    if (draft.revision() == revision) addCountedObjects(least, draft);
    if (draft.revision() == revision) return;
  }
}

}  // namespace specimen
