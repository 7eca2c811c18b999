#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <map>
#include <tuple>

#include "eval/budget.hpp"
#include "eval/element_list.hpp"
#include "eval/indexes/memo.hpp"
#include "eval/indexes/plan.hpp"
#include "eval/indexes/reachability.hpp"
#include "eval/late_binding.hpp"
#include "model/navigation.hpp"
#include "model/objects/state_view.hpp"

namespace specimen {

/// The values of variables, by slot. It grows as needed.
using Frame = std::vector<Value>;

inline Value& slotIn(Frame& frame, Slot slot) {
  if (slot >= frame.size()) frame.resize(std::size_t{slot} + 1);
  return frame[slot];
}

/// Gives a slot back its value when a binder ends: the frame may be a script's, with variables out of scope in it.
class Rebinding {
 public:
  Rebinding(Frame& frame, Slot slot) : frame_(frame), slot_(slot), old_(std::move(slotIn(frame, slot))) {}
  Rebinding(const Rebinding&) = delete;
  Rebinding& operator=(const Rebinding&) = delete;
  ~Rebinding() { set(std::move(old_)); }

  void set(Value value) { frame_[slot_] = std::move(value); }

 private:
  Frame& frame_;
  Slot slot_;
  Value old_;
};

/// Whether the association is binary, and each partner of an object is so by exactly one stored link of it alone.
bool hasSimpleLinks(const Model& model, AssociationId association);

/// Whether it is no collection or tuple, and so short that no operation on it is worth a step.
inline bool isSmallScalar(const Value& value) {
  constexpr std::size_t shortText = 256;
  if (const Numeric* numeric = value.asNumeric()) return !numeric->number.isBig();
  if (const std::string* text = value.asString()) return text->size() <= shortText;
  return value.asCollection() == nullptr && value.asTuple() == nullptr;
}

/// The work behind Evaluator and Interpreter: evaluation in one state, which must outlive it, and may change only
/// before a call of `forgetState`. It is cheap to make.
class Evaluation {
 public:
  /// Returns whether to go on.
  using Visit = std::function<bool()>;

  /// For a postcondition, `before` evaluates in the state in which the operation began, and objects from `firstNew`
  /// on were made since.
  Evaluation(const StateView& state, Budget& budget, Evaluation* before = nullptr,
             std::optional<ObjectId> firstNew = std::nullopt)
      : state_(state), model_(state.model()), budget_(budget), before_(before), firstNew_(firstNew) {}

  /// For ATL's dialect.
  Evaluation(const StateView& state, Budget& budget, LateBinding& late) : Evaluation(state, budget) { late_ = &late; }

  /// Drops all that was learnt from the state, so that what follows reads it anew. Since such results do not last, only
  /// very costly ones are remembered from now on.
  void forgetState() {
    isChanging_ = true;
    memo_.restartShortLived();
    if (!walks_.empty()) walks_.clear();
    if (!qualified_.empty()) qualified_.clear();
    if (!derived_.empty()) derived_.clear();
  }

  // evaluation.cpp
  Value evaluate(const Expr& expr, Frame& frame);
  /// Drops what was learnt about expressions that once lay at the addresses of this one's nodes.
  void forget(const Expr& expr);

  // loops.cpp
  /// Binds `slots` to each combination of the source's elements on which the verdict of `condition` is not `idle`.
  /// Returns false if `visit` ended the search.
  bool search(const Expr& condition, std::span<const Slot> slots, const Value& source, bool idle, Frame& frame,
              const Visit& visit);

  // associations.cpp
  const Value& instances(ClassId cls) const { return state_.instances(cls); }
  /// One for each link that a navigation follows, as model/navigation.hpp has it.
  void appendPartners(EndId from, EndId to, const Identity& source, Partners& found);
  std::vector<Link> links(AssociationId association);

 private:
  using Values = boost::container::small_vector<Value, 3>;
  using PartnersByKey = std::map<std::vector<Value>, Partners>;

  /// Of the closures that repeat one navigation.
  struct Walks {
    std::size_t steps = 0;
    std::unique_ptr<const Reachability> index;
  };

  struct DerivedLinks {
    std::vector<Link> links;
    std::multimap<std::pair<EndId, ObjectId>, std::size_t> atEnd;
  };

  bool isOmg() const { return model_.dialect == Dialect::Omg; }
  Value failure() const { return Value::failure(model_.dialect); }
  /// Whether an `if` on this value has no value. In ATL it takes `else`.
  bool failsIf(const Value& condition) const { return late_ == nullptr && condition.isUndefined(); }
  static std::span<const Value> view(const Values& values) { return {values.data(), values.size()}; }

  /// The value at `site`, which depends on `inputs` alone: as remembered, or else computed and, if costly, remembered.
  template <class Compute>
  Value remember(Memo::Site site, std::span<const Value> inputs, const Compute& compute) {
    if (const Value* known = memo_.mayKnow(site) ? memo_.find(site, inputs) : nullptr) return *known;
    const std::size_t start = budget_.spent();
    Value result = compute();
    const bool isSmall = isSmallScalar(result);
    if (!isSmall) chargeFor(result);
    if (late_ == nullptr && memo_.wants(site, budget_.spent() - start, !isSmall && isLarge(result)))
      memo_.store(site, inputs, result);
    return result;
  }

  /// The same where `compute` fills `result`, and the inputs are listed only if they are needed.
  template <class Inputs, class Compute>
  void remember(Memo::Site site, const Inputs& inputs, ElementList& result, const Compute& compute) {
    if (const Value* known = memo_.mayKnow(site) ? memo_.find(site, view(inputs())) : nullptr)
      return result.assign(*known);
    const std::size_t start = budget_.spent();
    compute();
    chargeFor(result);
    const bool isLargeResult =
        result.isListed() ? isLarge(result.listedBytes()) : !isSmallScalar(result.whole()) && isLarge(result.whole());
    if (late_ == nullptr && memo_.wants(site, budget_.spent() - start, isLargeResult))
      memo_.store(site, view(inputs()), result.value());
  }

  /// The expression's value where it lies, or else in `made`. That of a variable lasts until the frame changes.
  const Value& read(const Expr& expr, Frame& frame, Value& made) {
    if (const auto* variable = expr.as<node::Variable>()) return slotIn(frame, variable->slot);
    if (const auto* literal = expr.as<node::Literal>()) return literal->value;
    if (expr.as<node::Attribute>() != nullptr) return readAttribute(expr, frame, made);
    return made = evaluate(expr, frame);
  }

  /// The expression's node, if it navigates an association with simple links.
  const node::Navigate* simpleStep(const Expr& expr) {
    const auto* step = expr.as<node::Navigate>();
    return step != nullptr && expr.operands.size() == 1 && isSimple(step->from) ? step : nullptr;
  }

  bool isSimple(EndId end) {
    if (isSimple_.empty()) isSimple_ = Table<EndId, std::optional<bool>>(model_.ends.size());
    std::optional<bool>& known = isSimple_[end];
    if (!known) known = hasSimpleLinks(model_, model_.ends[end].association);
    return *known;
  }

  /// One step of a loop.
  void advanceTo(std::size_t position, std::span<const Value> source, Rebinding& variable) {
    constexpr std::size_t batch = 32;
    // A loop that has got this far is likely to go on.
    if (position % batch == 0 && position > 0)
      state_.prefetch(source.subspan(position, std::min(batch, source.size() - position)));
    budget_.spend(1);
    variable.set(source[position]);
  }

  template <class VisitAll>
  void forEach(std::span<const Binding> variables, std::span<const Value> source, Frame& frame, const VisitAll& visit) {
    if (variables.empty()) return visit();
    Rebinding variable(frame, variables.front().slot);
    for (std::size_t position = 0; position < source.size(); ++position) {
      advanceTo(position, source, variable);
      variables.size() == 1 ? visit() : forEach(variables.subspan(1), source, frame, visit);
    }
  }

  // evaluation.cpp
  const Value& readAttribute(const Expr& expr, Frame& frame, Value& made);
  /// The existing object that the expression gives, which lasts as long as `other`; or else nullptr, with the value in
  /// `other`. No object on the way is copied.
  const Identity* objectOf(const Expr& expr, Frame& frame, Value& other);
  Value attributeValue(const Expr& expr, Frame& frame);
  Value navigation(const Expr& expr, Frame& frame);
  Value conditional(const Expr& expr, Frame& frame);
  Value let(const Expr& expr, Frame& frame);
  Value eager(const Expr& expr, Frame& frame);
  Values operandsOf(const Expr& expr, Frame& frame);
  /// For the nodes that evaluate all their operands first.
  Value combine(const Expr& expr, std::span<const Value> operands);
  Value builtin(const Expr& expr, Op op, std::span<const Value> arguments);
  Value typeOp(const Expr& expr, const node::TypeOp& op, const Value& value);
  bool fits(const Value& value, const node::TypeOp& op) const;
  static bool isSelection(const node::TypeOp& op) {
    return op.kind == TypeOpKind::SelectByKind || op.kind == TypeOpKind::SelectByType;
  }
  Value attribute(AttributeId id, const Value& owner);
  Value call(const Expr& expr, OperationId operation, std::span<const Value> arguments);
  Value runBody(const Expr& body, std::span<const Value> arguments);
  Value unknown(const Expr& expr, Frame& frame);
  Value atPre(const Expr& expr, Frame& frame);
  Value inState(const Value& object, const std::string& state) const;
  /// Counts the time that it takes to make or scan the value.
  void chargeFor(const Value& value);
  void chargeFor(const ElementList& elements);
  /// The object that the value is, if it exists in this state.
  const Identity* existing(const Value& value) const;

  // scalar_operations.cpp
  Value operation(const Expr& expr, Op op, Frame& frame);
  Value libraryCall(const Expr& expr, Op op, Frame& frame);
  Value connective(const Expr& expr, Op op, Frame& frame);
  Value negation(const Expr& expr, Frame& frame);
  Value definedness(const Expr& expr, Op op, Frame& frame);
  Value sameObject(const Expr& expr, Op op, Frame& frame);
  Value binary(const Expr& expr, Op op, Frame& frame);

  // collection_operations.cpp
  /// Like `evaluate`, but a collection is only listed if it can be, and arranged only as far as `needed`.
  void gather(const Expr& expr, Frame& frame, Arrangement needed, ElementList& result);
  Value gathered(const Expr& expr, Frame& frame);
  void collectionLiteral(const Expr& expr, Frame& frame, ElementList& result);
  void selectByType(const Expr& expr, Frame& frame, Arrangement needed, ElementList& result);
  void listParts(const Expr& expr, Frame& frame, ElementList& result);
  Value sizeQuery(const Expr& expr, Op op, Frame& frame);
  Value memberQuery(const Expr& expr, Op op, Frame& frame);
  Value partnerQuery(const Expr& expr, Op op, Frame& frame);
  /// Of `count`, `includes` or `excludes`.
  Value lookUp(const Expr& expr, ElementList& all, Value sought);
  Value subsetQuery(const Expr& expr, Op op, Frame& frame);
  Value sum(const Expr& expr, Frame& frame);

  // loops.cpp
  void loop(const Expr& expr, Frame& frame, Arrangement needed, ElementList& result);
  void loopOver(const Expr& expr, const ElementList& source, Frame& frame, Arrangement needed, ElementList& result);
  /// Like `search`, but it visits every value of the condition that is not `idle` itself, unless a plan skips it.
  template <class VisitVerdict>
  bool searchVerdicts(const Expr& condition, std::span<const Slot> slots, const ElementList& source, bool idle,
                      Frame& frame, const VisitVerdict& visit);
  void searchLoop(const Expr& expr, const ElementList& source, Frame& frame, ElementList& result);
  void collect(const Expr& expr, const ElementList& source, Frame& frame, Arrangement needed, ElementList& result);
  void mapLoop(const Expr& expr, const ElementList& source, Frame& frame, ElementList& result);

  // atl/eager_loops.cpp
  Value eagerLoop(const Expr& expr, Frame& frame);
  Value eagerFilter(const Expr& expr, const Value& source, Frame& frame);

  // narrowing.cpp
  LoopPlan& planFor(const Expr& condition, std::span<const Slot> slots, bool idle);
  bool isVaryingFilter(const Expr& expr);
  bool mayNarrowSourceOf(const Expr& loop, Frame& frame);
  /// The values of the first slot that need a visit, or nothing if all do.
  std::optional<JoinMatches> candidates(const Expr& condition, std::span<const Slot> slots, bool idle,
                                        const ElementList& source, Frame& frame);
  std::optional<JoinMatches> narrow(LoopPlan& plan, Slot slot, const ElementList& source, Frame& frame);
  void narrowFiltered(LoopPlan& plan, Slot slot, const Expr& source, Frame& frame, ElementList& result);
  bool gatherMatching(const Expr& collect, const Expr& sought, Frame& frame, ElementList& result);
  std::optional<JoinMatches> matches(const LoopPlan& plan, Slot slot, const Value& source, Frame& frame);
  JoinIndex indexOf(const LoopPlan& plan, Slot slot, std::span<const Value> source, Frame& frame);
  std::size_t hashOf(std::span<const Expr* const> parts, Frame& frame);

  // closure.cpp
  void closure(const Expr& expr, const ElementList& source, Frame& frame, ElementList& result);
  const Expr* repeatedStep(const Expr& closure);
  std::optional<Value> closureMembership(const Expr& expr, Frame& frame);
  Value closureMembership(const Expr& expr, Frame& frame, const Expr& closure, Frame& closureFrame);
  std::optional<bool> reaches(const Expr& step, const ElementList& starts, const Value& sought);
  template <class IsGoal>
  std::optional<bool> chainMeets(EndId from, EndId to, const Identity& first, const IsGoal& isGoal);
  const Reachability* reachabilityOf(const Expr& step);

  // iterate.cpp
  class Accumulation;
  Value iterate(const Expr& expr, Frame& frame);

  // associations.cpp
  Value navigate(const Expr& expr, EndId from, std::optional<EndId> to, std::span<const Value> operands);
  // These three are for simple steps to many.
  /// The object that the step starts from, which lasts until `result` changes; or else nullptr, with the step's value
  /// in `result`.
  const Identity* sourceOf(const Expr& step, Frame& frame, ElementList& result);
  /// Returns false if they are so many that `result` has them instead, as a value that is remembered.
  bool listPartners(const Expr& step, const Identity& source, Partners& partners, ElementList& result);
  void addPartners(const Expr& step, const Partners& partners, ElementList& result);
  Value linkEnd(EndId end, const Value& object) const;
  Value allLinks(const Expr& expr, AssociationId association);
  const Partners& partnersUnder(std::span<const Value> qualifiers, EndId from, EndId to, const Identity& source);
  void follow(const Route& route, ObjectId source, Partners& found);
  std::vector<ObjectId> derive(EndId end, std::span<const Value> others);
  const DerivedLinks& derivedLinks(EndId derived);
  Value valueOf(ObjectId id) const { return state_.objectAt(id); }

  const StateView& state_;
  const Model& model_;
  Budget& budget_;
  Evaluation* before_;
  std::optional<ObjectId> firstNew_;
  LateBinding* late_ = nullptr;
  bool isChanging_ = false;

  Memo memo_;
  std::unordered_map<const Expr*, std::map<Slot, LoopPlan>> plans_;  ///< By condition and variable.
  Table<EndId, std::optional<bool>> isSimple_;
  std::vector<Frame> spareFrames_;
  std::map<EndId, Walks> walks_;  ///< By the end that is navigated to.
  std::map<std::tuple<EndId, EndId, ClassId>, std::vector<Route>> routes_;
  std::map<std::tuple<EndId, EndId, ObjectId>, PartnersByKey> qualified_;
  std::map<EndId, DerivedLinks> derived_;
};

}  // namespace specimen
