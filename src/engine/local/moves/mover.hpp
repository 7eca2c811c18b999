#pragma once

#include "engine/local/moves/matchmaker.hpp"

namespace specimen {

/// What the value of an expression should become.
struct Want {
  enum class Aim {
    Be,      ///< `value`
    Avoid,   ///< Anything but `value`; for null, anything defined.
    Within,  ///< A number of `range`.
    Hold,    ///< A collection that has `value`.
    Lack,    ///< One that has not.
    Grow,    ///< One with a further element.
    Shrink,  ///< One with an element less.
  };

  Aim aim = Aim::Be;
  Value value;
  Interval range;

  static Want be(Value value);
  static Want truth(bool wanted) { return {Aim::Be, Value::boolean(wanted)}; }
  static Want avoid(Value value) { return {Aim::Avoid, std::move(value)}; }
  static Want defined() { return {Aim::Avoid}; }
  static Want within(Interval range) { return {Aim::Within, {}, std::move(range)}; }
  /// To be the value or, if the expression is a collection, to have it.
  static Want reach(const Expr& expr, Value value);
  static Want miss(const Expr& expr, Value value);

  bool is(Aim other) const { return aim == other; }
  bool isDefinedness() const { return is(Aim::Avoid) && value.isNull(); }
  /// Of a condition: whether it should be true.
  bool asTruth() const { return is(Aim::Be) ? value.isTrue() : !value.isTrue(); }
  /// False for Grow and Shrink.
  bool isMetBy(const Value& candidate) const;
};

/// Makes *moves*: small changes of the state that are likely to mend an instance. It pursues what is wanted of an
/// expression down one of its operands, chosen at random, to an attribute or a link. Its reasoning may be rough, since
/// the monitor judges each move.
class Mover {
 public:
  Mover(LocalContext& context, Linker& linker, Matchmaker& matchmaker)
      : context_(context),
        model_(context.model),
        state_(context.state),
        random_(context.random),
        linker_(linker),
        matchmaker_(matchmaker) {}

  /// False, with nothing changed, if the context's freedom allows no such move.
  bool mend(Instance instance);
  /// The same for a move that gives a defined attribute a value, through what defines it.
  bool steer(RuleId definition, ObjectId object, const Want& want);

 private:
  using Aim = Want::Aim;
  using Test = Matchmaker::Test;

  /// Where a variable's value comes from: the value of its `let`, or the source of its loop.
  struct Origin {
    const Expr* expr = nullptr;
    bool isElement = false;
  };
  struct Scope {
    Frame frame;
    std::vector<Origin> origins;
  };
  /// A variable, for as long as it lives.
  class Bound {
   public:
    Bound(Mover& mover, Slot slot, Value value, Origin origin);
    Bound(const Bound&) = delete;
    Bound& operator=(const Bound&) = delete;
    ~Bound();
    void set(Value value) { mover_.scope_.frame[slot_] = std::move(value); }

   private:
    Mover& mover_;
    Slot slot_;
    Value oldValue_;
    Origin oldOrigin_;
  };
  /// A loop of one variable, or a condition on the objects of a class.
  struct Quantified {
    const Expr& source;
    Slot variable;
    const Expr& body;
  };

  /// Takes back what `move` did, unless it returns true.
  template <class Move>
  bool attempt(const Move& move) {
    const std::size_t changes = state_.mark();
    const std::size_t tabus = context_.tabus.size();
    if (move()) return true;
    state_.rollBack(changes);
    context_.tabus.resize(tabus);
    return false;
  }
  /// The one with this probability, and else the other; if that fails, the remaining one.
  template <class First, class Second>
  bool either(double probability, const First& first, const Second& second) {
    return random_.chance(probability) ? attempt(first) || attempt(second) : attempt(second) || attempt(first);
  }
  /// The first of the numbers below `count`, from a random one on, for which the move succeeds.
  template <class Move>
  bool anyOf(std::size_t count, const Move& move) {
    const std::size_t start = count > 1 ? random_.below(count) : 0;
    for (std::size_t i = 0; i < count && pursuitsLeft_ > 0; ++i) {
      if (attempt([&] { return move((start + i) % count); })) return true;
    }
    return false;
  }
  Value evaluate(const Expr& expr) { return context_.gauge.evaluate(expr, scope_.frame); }
  bool isTrue(const Expr& expr) { return evaluate(expr).isTrue(); }

  // mover.cpp
  template <class Move>
  bool guarded(const Move& move);
  bool mendKey(Instance instance, const Rule& rule, bool isInverted);
  /// Gives the object the own values and partners that the rule reads of another, for which it holds.
  bool imitate(Instance instance, const Rule& rule);
  bool pursue(const Expr& expr, const Want& want);
  bool pursueNode(const Expr& expr, const Want& want);
  bool pursueVariable(Slot slot, const Want& want);
  bool pursueIf(const Expr& expr, const Want& want);
  bool pursueCall(const Expr& expr, const Want& want);
  bool pursueBody(const Expr& body, Frame frame, const Want& want);
  bool pursueTypeOp(const Expr& expr, const Want& want);
  bool pursueAggregate(const Expr& expr, RuleId id, const Want& want);
  bool pursueBuiltin(const Expr& expr, const Want& want);
  /// Changes anything that the expression reads, at random.
  bool perturb(const Expr& expr);

  // move_conditions.cpp
  bool pursueCondition(const Expr& expr, Op op, bool truth);
  bool makeEqual(const Expr& left, const Expr& right);
  bool makeLess(const Expr& left, const Expr& right, bool isStrict);
  bool pursueMembership(const Expr& collection, const Expr& element, bool isMember);
  bool pursueInclusion(const Expr& collection, const Expr& others, bool areMembers, bool ofAll);

  // move_features.cpp
  bool pursueAttribute(const Expr& expr, AttributeId attribute, const Want& want);
  bool changeAttribute(ObjectId object, AttributeId attribute, const Want& want);
  std::optional<Value> numberFor(const Sampler& sampler, Cell cell, const Interval& wanted);
  std::optional<Value> valueFor(const Sampler& sampler, ObjectId object, AttributeId attribute, const Want& want);
  bool pursueNavigation(const Expr& expr, const node::Navigate& way, const Want& want);
  bool changeLinks(const Route& route, ObjectId source, const Want& want);
  bool addPartner(const Route& route, ObjectId source);
  bool removePartner(const Route& route, ObjectId source, LinkId link, bool mayReplace);
  bool pursueLinkEnd(const Expr& expr, EndId end, const Want& want);
  bool pursueLinkObjects(const Expr& expr, EndId from, const Want& want);
  /// Makes the expression give another object, one that passes the test.
  bool redirect(const Expr& expr, const Test& fits);
  /// An object that the expression might give or hold, and does not.
  std::optional<ObjectId> candidateFor(const Expr& expr, ClassId cls, const Test& fits);
  /// If the expression follows stored links from an object: one of its routes, and that object.
  std::optional<std::pair<Route, ObjectId>> storedRouteOf(const Expr& expr);
  const std::vector<Route>& routesFor(const node::Navigate& way, ObjectId source);

  // move_collections.cpp
  bool pursueLoop(const Expr& expr, const Want& want);
  /// Gives the source one more element for which the body has this truth.
  bool addWitness(const Quantified& loop, bool truth);
  /// One less, and this one if it is not null.
  bool removeWitness(const Quantified& loop, bool truth, const Value& chosen = {});
  bool pursueSelection(const Quantified& loop, bool truth, const Want& want);
  bool pursueUniqueness(const Quantified& loop, bool truth);
  bool pursueCollect(const Quantified& loop, const Want& want);
  bool pursueClosure(const Expr& expr, const Quantified& loop, const Want& want);
  bool pursueCollectionOperation(const Expr& expr, Op op, const Want& want);
  bool pursueCollectionValue(const Expr& expr, const Want& want);
  bool pursueExtent(ClassId cls, const Want& want);
  bool mergeValues(const Expr& collection);
  /// The collection that a lookup narrows; any other source itself.
  const Expr& wholeOf(const Expr& source) const;
  /// Calls the move for some elements of the source, each in turn bound to the variable, until it succeeds.
  bool forSomeElement(const Quantified& loop, const Expr& source, const std::function<bool(const Value&)>& move);

  // move_numbers.cpp
  bool pursueNumber(const Expr& expr, Op op, const Interval& range);
  bool pursueOperand(const Expr& expr, Op op, std::size_t side, const Interval& range);
  bool pursueSum(const Expr& collection, const Number& sum, const Interval& range);
  bool pursueExtreme(const Expr& collection, bool isLargest, const Interval& range);
  /// A whole number of the range, which is near `near` if the range is endless.
  std::optional<std::int64_t> integerIn(const Interval& range, std::int64_t near);

  // move_strings.cpp
  bool pursueString(const Expr& expr, Op op, const Want& want);
  bool pursueMeasureOfString(const Expr& expr, Op op, const Interval& range);
  bool pursueCharacter(const Expr& text, const Want& want);
  std::string mutated(const std::string& text);

  LocalContext& context_;
  const Model& model_;
  WorkingState& state_;
  Random& random_;
  Linker& linker_;
  Matchmaker& matchmaker_;
  Scope scope_;
  std::size_t pursuitsLeft_ = 0;
  bool mayLeaveRanges_ = false;  ///< Of an attribute's own constraints, which are being broken on purpose.
  std::map<std::tuple<EndId, EndId, ClassId>, std::vector<Route>> routes_;
};

}  // namespace specimen
