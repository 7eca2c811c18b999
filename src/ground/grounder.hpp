#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/control.hpp"
#include "ground/space/symbolic_model.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/paths.hpp"
#include "model/navigation.hpp"
#include "model/ocl/join.hpp"

namespace specimen {

/// A result that is right wherever `cutOff` is false. Where it is true, evaluation would go past what was unrolled.
template <class T>
struct Unrolled {
  T value;
  Lit cutOff;
};

/// Translates OCL to logic over one symbolic model. It mirrors the evaluator: under any assignment, a grounded
/// expression decodes to the value that the evaluator gives it in the decoded object model.
///
/// grounder.cpp has the dispatch, the memo and calls; the other members are in the files that their comments name.
class Grounder {
 public:
  /// Recursion is unrolled `unrolling` deep, and symbolic ranges and closures in proportion. To-one ends whose
  /// multiplicity `relaxation` keeps are taken to have at most one link, so the caller must require that.
  Grounder(Circuit& circuit, const SymbolicModel& objects, const Relaxation& relaxation, std::size_t unrolling,
           const Control& control);

  Circuit& circuit() { return circuit_; }
  const SymbolicModel& objects() const { return objects_; }
  const Relaxation& relaxation() const { return relaxation_; }

  /// Runs `grounding` and hands over its cut-offs rather than passing them up.
  template <class Grounding>
  auto noting(const Grounding& grounding) -> Unrolled<decltype(grounding())> {
    const std::size_t mark = cutOffs_.size();
    auto result = grounding();
    if (cutOffs_.size() == mark) return {std::move(result), never};
    const Lit cutOff = circuit_.any({cutOffs_.begin() + static_cast<std::ptrdiff_t>(mark), cutOffs_.end()});
    cutOffs_.resize(mark);
    return {std::move(result), cutOff};
  }

  /// Runs `grounding`, which may call the members below. If it throws, the grounder stays usable.
  template <class Grounding>
  auto run(const Grounding& grounding) {
    frame_.clear();
    varying_ = 0;
    active_.clear();
    fuel_ = unrolling_;
    cutOffs_.clear();
    return noting(grounding);
  }

  /// Runs `grounding` for what the evaluator reaches only where `condition` holds.
  template <class Grounding>
  auto under(Lit condition, const Grounding& grounding) {
    auto unrolled = noting(grounding);
    cutOffWhere(circuit_.both(condition, unrolled.cutOff));
    return std::move(unrolled.value);
  }

  /// For what can tell how often the links to these partners repeat.
  void cutOffRepeats(AssociationId association, const std::vector<Item>& partners);

  /// Grounds the normal form of an expression without free variables.
  Sym term(const Expr& expr);
  /// Grounds the expression as it stands.
  Sym value(const Expr& expr);
  /// `frame` holds the values of slots 0 and up. Of a query or derivation of the model, it grounds the normal form.
  Sym call(const Expr& body, std::vector<Sym> frame);
  Lit holds(InvariantId invariant);
  /// Where this is true, a loosened expression has its own value.
  Lit switchOf(const Expr& loosened);

  // two_states.cpp
  /// Lets postconditions be grounded: `before` has the state in which the operation began, over the same slots.
  void succeed(Grounder& before);

  // navigation.cpp
  const std::vector<Route>& routes(EndId from, EndId to, ClassId source);
  /// One item for each link of the route that has the object and, if any are given, the qualifier values.
  std::vector<Item> follow(Route route, const Identity& object, std::span<const Sym> qualifiers, bool toLinkObjects);
  /// One item for each link that leads from the object to `to`.
  std::vector<Item> partners(EndId from, EndId to, const Identity& object);
  /// Stored or computed.
  std::vector<Guarded<Link>> links(AssociationId association);

 private:
  /// Whether repeats and order matter to what reads a collection. Chains of navigation multiply a Bag's items, but
  /// never its distinct elements.
  enum class Detail : std::uint8_t { Exact, ElementsOnly };

  /// An expression with the values of its free variables.
  struct Instance {
    const Expr* expr = nullptr;
    Detail detail = Detail::Exact;
    std::vector<Sym> variables;

    bool operator==(const Instance& other) const;
  };
  struct InstanceHash {
    std::size_t operator()(const Instance& instance) const;
  };
  template <class T>
  using Memo = std::unordered_map<Instance, T, InstanceHash>;

  struct Remembered {
    Unrolled<Sym> result;
    std::size_t fuel = 0;
  };

  /// Runs `grounding` with one more variable.
  template <class Grounding>
  auto with(Slot slot, const Sym& variable, const Grounding& grounding) {
    if (frame_.size() <= slot) frame_.resize(slot + 1, variable);
    frame_[slot] = variable;
    ++varying_;
    auto result = grounding();
    --varying_;
    return result;
  }
  /// Loosened expressions are parts of what the user wrote, and have no counterpart in a normal form.
  bool groundsAsWritten() const { return !relaxation_.loosened.empty(); }
  bool isOmg() const { return model_.dialect == Dialect::Omg; }
  Sym failure() const { return Sym(Value::failure(model_.dialect)); }
  /// Merges what `ofObject` makes of each object that `receiver` may be. It fails for anything else.
  template <class OfObject>
  Sym forEachObject(const Sym& receiver, const OfObject& ofObject);

  /// What `ofValid` makes of the operands, or invalid where one of them is.
  template <class OfValid>
  Sym strictly(std::vector<Sym> operands, const OfValid& ofValid) {
    const Lit spoilt = isOmg() ? takeInvalid(circuit_, operands) : never;
    if (spoilt == never) return ofValid(std::move(operands));
    return invalidWhere(circuit_, spoilt, under(!spoilt, [&] { return ofValid(std::move(operands)); }));
  }

  void cutOffWhere(Lit condition);
  Instance instanceOf(const Expr& expr, std::span<const Slot> variables, Detail detail = Detail::Exact) const;
  Sym value(const Expr& expr, Detail detail);
  Sym remember(const Expr& expr, Detail detail);
  Sym compute(const Expr& expr, Detail detail);
  Sym computeNode(const Expr& expr, Detail detail);
  std::vector<Sym> values(std::span<const Expr> exprs);
  /// Cuts off the object models that get here: none of them is found, and no proof covers them.
  Sym noValue();
  Sym callOperation(OperationId operation, std::vector<Sym> arguments);
  Sym callOn(OperationId operation, std::vector<Sym> arguments, std::size_t firstOpen);
  Sym attribute(const Sym& receiver, AttributeId attribute);
  Sym part(const Sym& tuple, const std::string& name);
  Sym builtin(const Expr& expr, Op op);
  Sym conditional(const Expr& expr, Detail detail);
  Sym allInstances(ClassId cls);
  Sym objectNamed(const Expr& expr);
  Sym inState(const Sym& receiver, const std::string& state);

  // two_states.cpp
  Sym atPre(const Expr& expr);
  Sym isNew(const Expr& expr);
  Grounder& earlier(const Expr& expr) const;
  /// The receiver, with null for an object that exists only in the other state.
  Sym present(const Sym& receiver);

  // conditions.cpp
  static bool isCondition(const Expr& expr);
  Truth truth(const Expr& expr);
  Truth computeTruth(const Expr& expr);
  Truth computeCondition(const Expr& expr);
  Truth connect(const Expr& expr, Op op);

  // literals.cpp
  Sym collectionLiteral(const Expr& expr);
  std::vector<Item> range(Sym first, Sym last);
  /// The characters of an unknown string, or its pieces between separators.
  Sym partsOf(Sym text, const std::optional<std::string>& separator);
  Sym construct(OperationId constructor, std::vector<Sym> arguments);

  // navigation.cpp
  Sym navigate(const Expr& expr, EndId from, std::optional<EndId> to);
  Sym navigateFrom(const Expr& expr, EndId from, std::optional<EndId> to, const Identity& object,
                   std::span<const Sym> qualifiers);
  std::vector<Item> derivedObjects(EndId end, std::vector<Sym> others);
  std::vector<Guarded<Link>> derivedLinks(EndId end);
  Sym linkEnd(const Sym& linkObject, EndId end);
  Sym allLinks(const Expr& expr, AssociationId association);

  // loops.cpp
  using ItemIndex = std::unordered_map<Value, std::vector<std::uint32_t>, ValueHash>;
  /// The items of a loop's source, with what is worth keeping for the next loop over it.
  struct Source {
    Sym collection;
    Shared<Group> group;
    std::map<const Expr*, std::optional<ItemIndex>> indexes;
    std::map<const Shortcut*, std::vector<std::uint32_t>> survivors;  ///< By the first of a plan's filters.
  };
  /// A condition over all combinations of some variables, in which only verdicts other than `idle` matter.
  struct Quantifier {
    const Expr& condition;
    std::vector<Slot> variables;
    bool idle = false;
    bool stopsAtFirst = false;
    bool undefinedIsFalse = true;
  };
  /// What is known of a quantifier's condition before each of its variables is bound.
  struct Plan {
    std::optional<Join> join;
    std::vector<Shortcut> shortcuts;
    std::vector<Shortcut> filters;  ///< They read the variable and no other, so they settle the same items each time.
  };
  /// Each list has a literal for each combination that may be of its kind.
  struct Hits {
    std::vector<Guarded<std::uint32_t>> decisive;  ///< The verdict is the opposite of the idle one.
    // These stay empty if an undefined condition counts as false.
    std::vector<Lit> notIdle;
    std::vector<Lit> undefined;
    std::vector<Lit> invalid;
  };

  Sym loop(const Expr& expr, const node::Loop& loop, Detail detail);
  Sym loopOver(const Expr& expr, const node::Loop& loop, Source& source, Detail detail);
  Sym mapLoop(const Expr& expr, const node::Loop& loop, const Group& group, Detail detail);
  Sym searchLoop(const Expr& expr, const node::Loop& loop, Source& source);
  std::shared_ptr<Source> sourceOf(const Sym& collection, const Case& defined);
  std::vector<Item> bodies(const Expr& body, Slot variable, std::span<const Item> items, Detail detail);
  std::vector<Item> bodiesOfCombinations(const Expr& body, std::span<const Binding> variables,
                                         std::span<const Item> items);
  bool findHits(const Quantifier& quantifier, std::size_t level, Source& source, Lit reached, Hits& hits);
  bool noteHit(const Quantifier& quantifier, Lit present, std::uint32_t index, Hits& hits);
  const Plan& planOf(const Quantifier& quantifier, std::size_t level);
  bool isSettled(std::span<const Shortcut> shortcuts);
  std::optional<std::vector<std::uint32_t>> candidates(const Plan& plan, Slot variable, Source& source);
  std::optional<std::vector<std::uint32_t>> joined(const Join& join, Slot variable, Source& source);
  std::optional<ItemIndex> indexBy(const Expr& key, Slot variable, const Group& group);
  Sym iterate(const Expr& expr, const node::Iterate& loop, std::span<const Item> items, std::size_t level, Lit reached,
              Sym accumulator);

  // closure.cpp
  /// The values that a closure's body leads through.
  struct Successors {
    std::vector<Sym> nodes;
    std::unordered_map<Value, std::uint32_t, ValueHash> places;
    GuardedGraph edges;
    std::vector<Lit> cutOffs;   ///< By node.
    std::vector<Lit> failures;  ///< By node: where the body is invalid.
    std::optional<Paths> paths;

    std::vector<Guarded<std::uint32_t>> nodesOf(Circuit& circuit, std::span<const Item> items);
  };
  Sym closure(const Expr& expr, const Binding& variable, const Group& source);
  void explore(Successors& successors, const Expr& body, const Binding& variable);

  Circuit& circuit_;
  const SymbolicModel& objects_;
  const Model& model_;
  const NormalModel& normal_;
  const Relaxation& relaxation_;
  const Control& control_;
  std::size_t unrolling_;

  Grounder* before_ = nullptr;
  bool isOneOfTwo_ = false;
  std::map<const Expr*, Expr> earlierReads_;  ///< What each `@pre` reads, with its operands in slots.

  std::deque<Expr> terms_;  ///< Normal forms, which the memo points into.

  std::vector<Sym> frame_;
  /// How many variables have been bound since the innermost remembered expression began, with those that it reads.
  /// An expression that reads fewer will be met again with the same values, and so is worth remembering.
  std::size_t varying_ = 0;
  std::vector<const Expr*> active_;  ///< The bodies being called.
  std::size_t fuel_ = 0;             ///< How many more calls may recurse.
  std::vector<Lit> cutOffs_;
  std::size_t steps_ = 0;

  Memo<Remembered> memo_;
  Memo<std::shared_ptr<Successors>> closures_;
  std::map<ClassId, Sym> allInstances_;
  std::map<std::tuple<EndId, EndId, ClassId>, std::vector<Route>> routes_;
  std::map<std::tuple<EndId, std::optional<EndId>, CollectionKind, ObjectId>, Sym> navigations_;
  std::map<EndId, Unrolled<std::vector<Guarded<Link>>>> derivedLinks_;
  std::unordered_map<const void*, std::shared_ptr<Source>> sources_;
  std::map<std::pair<const Expr*, std::size_t>, Plan> plans_;
  std::map<const Expr*, Lit> switches_;
};

template <class OfObject>
Sym Grounder::forEachObject(const Sym& receiver, const OfObject& ofObject) {
  return mapCases(circuit_, present(receiver), [&](const Case& each) {
    const Identity* object = each.object();
    return object != nullptr ? under(each.guard, [&] { return ofObject(*object); }) : failure();
  });
}

}  // namespace specimen
