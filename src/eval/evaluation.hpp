#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <map>
#include <tuple>

#include "eval/budget.hpp"
#include "eval/memo.hpp"
#include "model/navigation.hpp"
#include "model/objects/state_view.hpp"
#include "model/ocl/join.hpp"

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

  /// Drops all that was learnt from the state, so that what follows reads it anew. Since such results do not last, only
  /// very costly ones are remembered from now on.
  void forgetState() {
    isChanging_ = true;
    if (!memo_.isEmpty()) memo_ = {};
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
  using VisitVerdict = std::function<bool(const Value&)>;
  using Values = boost::container::small_vector<Value, 3>;
  using PartnersByKey = std::map<std::vector<Value>, Partners>;

  /// How a search may skip values of one variable.
  struct Plan {
    std::vector<Shortcut> shortcuts;
    std::optional<Join> join;
    /// Set once it has met a limit. It evaluates parts out of turn, so the condition itself may never meet that limit.
    bool isGivenUp = false;
  };

  struct DerivedLinks {
    std::vector<Link> links;
    std::multimap<std::pair<EndId, ObjectId>, std::size_t> atEnd;
  };

  bool isOmg() const { return model_.dialect == Dialect::Omg; }
  Value failure() const { return Value::failure(model_.dialect); }
  static std::span<const Value> view(const Values& values) { return {values.data(), values.size()}; }

  /// The value at `site`, which depends on `inputs` alone: as remembered, or else computed and, if costly, remembered.
  template <class Compute>
  Value remember(Memo::Site site, std::span<const Value> inputs, const Compute& compute) {
    const std::size_t worthwhileSteps = isChanging_ ? 256 : 16;
    if (const Value* known = memo_.isEmpty() ? nullptr : memo_.find(site, inputs)) return *known;
    const std::size_t start = budget_.spent();
    Value result = compute();
    chargeFor(result);
    if (budget_.spent() - start >= worthwhileSteps || (!isChanging_ && isLarge(result)))
      memo_.store(site, inputs, result);
    return result;
  }

  // evaluation.cpp
  Value evaluateNode(const Expr& expr, Frame& frame);
  Values operandsOf(const Expr& expr, Frame& frame);
  /// For the nodes that evaluate all their operands first.
  Value combine(const Expr& expr, std::span<const Value> operands);
  Value connective(const Expr& expr, Op op, Frame& frame);
  Value builtin(const Expr& expr, Op op, std::span<const Value> arguments);
  Value collectionLiteral(const Expr& expr, Frame& frame);
  Value typeOp(const Expr& expr, const node::TypeOp& op, const Value& value);
  Value attribute(AttributeId id, const Value& owner);
  Value call(const Expr& expr, OperationId operation, std::span<const Value> arguments);
  Value runBody(const Expr& body, std::span<const Value> arguments);
  Value unknown(const Expr& expr, Frame& frame);
  Value atPre(const Expr& expr, Frame& frame);
  Value inState(const Value& object, const std::string& state) const;
  /// Counts the time that it takes to make or scan the value.
  void chargeFor(const Value& value);
  /// The object that the value is, if it exists in this state.
  const Identity* existing(const Value& value) const;

  // loops.cpp
  Value loop(const Expr& expr, Frame& frame);
  Value loopOver(const Expr& expr, const Value& source, Frame& frame);
  Value searchLoop(const Expr& expr, const Value& source, Frame& frame);
  /// Like `search`, but it visits every value of the condition that is not `idle` itself, unless a plan skips it.
  bool searchVerdicts(const Expr& condition, std::span<const Slot> slots, const Value& source, bool idle, Frame& frame,
                      const VisitVerdict& visit);
  Value mapLoop(const Expr& expr, const Value& source, Frame& frame);
  Value closure(const Expr& expr, const Value& source, Frame& frame);
  void forEach(std::span<const Binding> variables, const Collection& source, Frame& frame,
               const std::function<void()>& visit);
  Plan& planFor(const Expr& condition, std::span<const Slot> slots, bool idle);
  bool isVaryingFilter(const Expr& expr);
  Value narrow(Plan& plan, Slot slot, const Value& source, Frame& frame);
  Value narrowFiltered(Plan& plan, Slot slot, const Expr& source, Frame& frame);
  Value matches(const Join& join, Slot slot, const Value& source, Frame& frame);
  std::size_t hashOf(std::span<const Expr* const> parts, Frame& frame);

  // iterate.cpp
  class Accumulation;
  Value iterate(const Expr& expr, Frame& frame);

  // associations.cpp
  Value navigate(const Expr& expr, EndId from, std::optional<EndId> to, std::span<const Value> operands);
  Value linkEnd(EndId end, const Value& object) const;
  Value allLinks(const Expr& expr, AssociationId association);
  const Partners& partnersUnder(std::span<const Value> qualifiers, EndId from, EndId to, const Identity& source);
  /// Whether its links are stored, and no other association adds to them.
  bool isPlain(AssociationId association);
  void follow(const Route& route, ObjectId source, Partners& found);
  std::vector<ObjectId> derive(EndId end, std::span<const Value> others);
  const DerivedLinks& derivedLinks(EndId derived);
  Value valueOf(ObjectId id) const { return state_.objectAt(id); }

  const StateView& state_;
  const Model& model_;
  Budget& budget_;
  Evaluation* before_;
  std::optional<ObjectId> firstNew_;
  bool isChanging_ = false;

  Memo memo_;
  std::unordered_map<const Expr*, std::map<Slot, Plan>> plans_;  ///< By condition and variable.
  Table<AssociationId, std::optional<bool>> isPlain_;
  std::map<std::tuple<EndId, EndId, ClassId>, std::vector<Route>> routes_;
  std::map<std::tuple<EndId, EndId, ObjectId>, PartnersByKey> qualified_;
  std::map<EndId, DerivedLinks> derived_;
};

}  // namespace specimen
