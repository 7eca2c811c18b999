#include "search/chase.hpp"

#include <algorithm>

#include "eval/evaluator.hpp"
#include "model/join.hpp"

namespace specimen {
namespace {

constexpr int mostRounds = 40;
constexpr int deepestCall = 4;
/// A round visits each object a few times. Many more visits mean a nested loop that the solver had better handle.
constexpr std::size_t visitsPerObject = 200;

using Frame = std::vector<Value>;

Frame bound(Frame frame, Slot slot, Value value) {
  if (frame.size() <= slot) frame.resize(slot + 1);
  frame[slot] = std::move(value);
  return frame;
}

bool isLiteral(const Expr& expr, std::int64_t whole) {
  return expr.as<node::Literal>() != nullptr && expr.as<node::Literal>()->value == Value::integer(whole);
}

const Expr& withoutConversions(const Expr& expr) {
  const auto* cast = expr.as<node::TypeOp>();
  const bool converts = expr.is(Op::AsSet) || expr.is(Op::AsBag) || expr.is(Op::AsSequence) ||
                        expr.is(Op::AsOrderedSet) || expr.is(Op::SetOf) ||
                        (cast != nullptr && cast->kind == TypeOpKind::AsType);
  return converts ? withoutConversions(expr.operands[0]) : expr;
}

/// The collection or value that the condition says is not empty, in any of the ways to say so.
const Expr* wantedBy(const Expr& condition) {
  if (condition.is(Op::NotEmpty) || condition.is(Op::IsDefined)) return &condition.operands.front();
  if (condition.is(Op::Not) && (condition.operands[0].is(Op::IsEmpty) || condition.operands[0].is(Op::IsUndefined))) {
    return &condition.operands[0].operands.front();
  }
  if (condition.as<node::Builtin>() == nullptr || condition.operands.size() != 2) return nullptr;
  for (const std::size_t side : {0, 1}) {
    const Expr& own = condition.operands[side];
    const Expr& other = condition.operands[1 - side];
    if (condition.is(Op::NotEqual) && other.type.is(TypeKind::Void)) return &own;
    const bool exceedsZero =
        isLiteral(other, 0) && (condition.is(side == 0 ? Op::Greater : Op::Less) || condition.is(Op::NotEqual));
    const bool reachesOne =
        isLiteral(other, 1) && (condition.is(side == 0 ? Op::GreaterEqual : Op::LessEqual) || condition.is(Op::Equal));
    if (own.is(Op::Size) && (exceedsZero || reachesOne)) return &own.operands.front();
  }
  return nullptr;
}

/// A condition on the element that a variable holds.
struct Filter {
  const Expr* condition = nullptr;
  Slot variable = 0;
};

/// One pass over the invariants. It evaluates in the draft as it was when the round began, so that the evaluator's
/// indexes last, and leaves the objects that it makes for the next round to look into.
class Round {
 public:
  Round(const Demands& demands, const ClassCounts& least, Draft& draft,
        std::map<std::vector<Value>, ObjectId>& assigned, const Control& control)
      : demands_(demands),
        model_(demands.model()),
        least_(least),
        draft_(draft),
        assigned_(assigned),
        before_(draft.objects()),
        evaluator_(before_, control),
        visitsLeft_(visitsPerObject * (before_.size() + 10)) {}

  void satisfy(const Invariant& invariant) {
    if (invariant.existential || invariant.variableCount != 1) return;
    for (const ClassId cls : model_.classes[invariant.context].descendants) {
      for (const ObjectId self : before_.objectsOf(cls)) satisfy(invariant.body, {Value(before_[self].identity)});
    }
  }

 private:
  Value valueOf(const Expr& expr, const Frame& frame) { return evaluator_.evaluateLasting(expr, frame); }

  void satisfy(const Expr& condition, const Frame& frame) {
    if (visitsLeft_ == 0) return;
    --visitsLeft_;
    const auto& operands = condition.operands;
    if (condition.is(Op::And)) {
      for (const Expr& conjunct : operands) satisfy(conjunct, frame);
    } else if (valueOf(condition, frame).isTrue()) {
      return;
    } else if (condition.is(Op::Or) || (condition.is(Op::Implies) && valueOf(operands[0], frame).isTrue())) {
      satisfy(operands[1], frame);
    } else if (condition.as<node::If>() != nullptr) {
      if (const Value test = valueOf(operands[0], frame); !test.isNull())
        satisfy(operands[test.isTrue() ? 1 : 2], frame);
    } else if (const auto* let = condition.as<node::Let>()) {
      satisfyUnder(*let, condition, frame);
    } else if (const auto* call = condition.as<node::Call>()) {
      satisfyCall(call->operation, operands, frame);
    } else if (condition.is(LoopKind::ForAll)) {
      satisfyAll(condition, frame);
    } else if (condition.is(LoopKind::Exists) || condition.is(LoopKind::One)) {
      provideWitness(condition, {}, {}, frame);
    } else if (const Expr* wanted = wantedBy(condition)) {
      provideWitness(withoutConversions(*wanted), {}, {}, frame);
    } else if (condition.is(Op::Equal)) {
      equate(operands[0], operands[1], frame);
      equate(operands[1], operands[0], frame);
    } else if (condition.is(Op::Includes) || condition.is(Op::IncludesAll)) {
      equate(operands[0], operands[1], frame);
    }
  }

  void satisfyUnder(const node::Let& let, const Expr& expr, const Frame& frame) {
    Value value = valueOf(expr.operands[0], frame);
    if (value.isNull() && expr.operands[0].is(LoopKind::Any)) return provideWitness(expr.operands[0], {}, {}, frame);
    satisfy(expr.operands[1], bound(frame, let.variable.slot, std::move(value)));
  }

  void satisfyCall(OperationId operation, std::span<const Expr> operands, const Frame& frame) {
    Frame arguments;
    for (const Expr& operand : operands) arguments.push_back(valueOf(operand, frame));
    if (arguments.front().asObject() == nullptr || callDepth_ == deepestCall) return;
    const auto& body = model_.operations[model_.dispatch(operation, arguments.front().asObject()->cls)].query;
    ++callDepth_;
    if (body) satisfy(*body, arguments);
    --callDepth_;
  }

  void satisfyAll(const Expr& loop, const Frame& frame) {
    const auto& variables = loop.as<node::Loop>()->variables;
    const Value source = valueOf(loop.operands[0], frame);
    if (variables.size() != 1 || source.isNull()) return;
    for (const Value& element : source.asCollection()->elements)
      satisfy(loop.operands[1], bound(frame, variables.front().slot, element));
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
    return value.isNull() ? std::nullopt : std::optional(std::move(value));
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
  bool addTraits(const Filter& filter, const Frame& frame, std::vector<Trait>& traits, std::optional<ClassId>& cls) {
    for (const Expr* conjunct : chainOf(*filter.condition, Op::And)) {
      const auto* test = conjunct->as<node::TypeOp>();
      if (test != nullptr && test->target.is(TypeKind::Class) &&
          conjunct->operands[0].as<node::Variable>() != nullptr && conjunct->reads(filter.variable)) {
        cls = test->target.classId();
      }
      for (std::size_t side = 0; conjunct->is(Op::Equal) && side < 2; ++side) {
        const auto path = pathIn(conjunct->operands[side]);
        const Expr& other = conjunct->operands[1 - side];
        if (!path || path->first != filter.variable || other.reads(filter.variable)) continue;
        auto value = settledValueOf(other, frame);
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
    if (loop != nullptr && idleVerdict(loop->kind) == false && loop->variables.size() == 1) {
      filters.push_back({&source.operands[1], loop->variables.front().slot});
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
    if (!std::ranges::all_of(filters, [&](const Filter& filter) { return addTraits(filter, frame, traits, cls); }))
      return;
    if (!cls) cls = owner ? model_.ends[owner->second].cls : source.as<node::AllInstances>()->cls;
    const auto witness = traits.empty() ? anyWitness(source, *cls, owner, frame) : draft_.witness(*cls, traits, owner);
    if (!witness || !before_.contains(*witness)) return;
    for (const Filter& filter : filters)
      satisfy(*filter.condition, bound(frame, filter.variable, Value(before_[*witness].identity)));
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
  std::size_t visitsLeft_;
  int callDepth_ = 0;
};

std::vector<ObjectId> instancesOf(const ObjectModel& objects, ClassId cls) {
  std::vector<ObjectId> found;
  for (const ClassId exact : objects.model().classes[cls].descendants)
    std::ranges::copy(objects.objectsOf(exact), std::back_inserter(found));
  return found;
}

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
  std::map<std::vector<Value>, ObjectId> assigned;
  for (int count = 0; count < mostRounds; ++count) {
    const std::size_t revision = draft.revision();
    Round round(demands, least, draft, assigned, control);
    for (const InvariantId id : model.invariants.ids()) {
      if (demands.bounds().invariants[id].value == InvariantUse::Active &&
          relaxation.keeps({Need::Invariant, id.index}))
        round.satisfy(model.invariants[id]);
    }
    if (draft.revision() == revision) addOwnPartners(model, draft);
    if (draft.revision() == revision) addCountedObjects(least, draft);
    if (draft.revision() == revision) return;
  }
}

}  // namespace specimen
