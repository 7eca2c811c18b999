#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "engine/prove/open_model.hpp"
#include "model/navigation.hpp"

namespace specimen {

/// Translates OCL to logic over an open model. It is exact for what it can express, and lets any other expression take
/// any value, the same one whenever it is met with the same variables.
///
/// unfolder.cpp has the dispatch and calls; the other members are in the files that their comments name.
class Unfolder {
 public:
  using Member = OpenWorld::Member;

  /// What the variables stand for. It is copied into each quantifier, whose body is translated later.
  struct Frame {
    std::vector<Operand> slots;
    std::vector<const Expr*> active;  ///< The bodies being called.

    Frame with(Slot slot, Operand value) const;
  };

  /// The `loosened` expressions may take any truth value.
  Unfolder(Circuit& circuit, OpenWorld& world, OpenModel& objects, const std::set<const Expr*>& loosened);

  Lit isTrue(const Expr& goal);
  Lit holds(InvariantId id);

  // unfold_navigation.cpp
  /// The objects that navigation reaches, each once.
  Elements partners(EndId from, EndId to, const Member& object, const Frame& caller = {});

  // unfold_collections.cpp
  TermId sizeOf(const Elements& elements);
  /// Whether two different elements meet the predicate.
  Lit hasTwo(const Elements& elements, const Elements::Predicate& holds);

 private:
  /// A closure's body, with what it leads to in one step or more.
  struct Relation {
    ClassId cls;
    std::function<Elements(const Sym&)> step;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Lit> reaches;
    bool hasEnds = false;
  };

  /// An expression with the values of its free variables.
  struct Instance {
    std::uint32_t form = 0;
    std::vector<Operand> variables;
  };

  bool isOmg() const { return model_.dialect == Dialect::Omg; }
  Sym failure() const { return Sym(Value::failure(model_.dialect)); }
  Operand boolean(Truth truth) { return {symOf(circuit_, truth)}; }
  Operand boolean(Lit holds) { return boolean(Truth::of(holds)); }

  /// Throws Inexpressible if not even its type can be expressed.
  Operand value(const Expr& expr, const Frame& frame);
  Truth truth(const Expr& condition, const Frame& frame);
  Operand compute(const Expr& expr, const Frame& frame);
  Operand builtin(const Expr& expr, Op op, const Frame& frame);
  Operand call(const Expr& body, std::vector<Operand> arguments, const Frame& caller);
  Operand callOperation(const Expr& expr, OperationId operation, const Frame& frame);
  Operand forEachObject(const Sym& receiver, const std::function<Operand(const Member&)>& ofObject);
  /// Any value. `lemma` says what is known of it.
  Operand unknown(const Expr& expr, const Frame& frame, const std::function<Lit(const Operand&)>& lemma = {});
  /// A number for the form of an expression and the values of its free variables, other than `bound`.
  std::uint32_t instanceOf(const Expr& expr, const Frame& frame, std::optional<Slot> bound = std::nullopt);
  std::uint32_t formOf(const Expr& expr);
  Lit isDefined(const Operand& operand) { return !circuit_.either(isNull(operand.value), isInvalid(operand.value)); }
  /// Says where it was invalid. Lemmas speak of the value there too, so it must have one.
  Lit invalidToNull(Sym& sym);
  /// None, for a value that is always undefined.
  Elements elementsOf(const Operand& collection);

  // unfold_navigation.cpp
  Operand navigate(const Expr& expr, EndId from, std::optional<EndId> to, const Frame& frame);
  Lit follows(Route route, const Member& source, const Member& target, const Frame& caller);
  Operand closure(const Expr& expr, const Binding& variable, const Elements& source, const Frame& frame);
  Lit reaches(Relation& relation, const Member& from, const Member& to);
  void assumeEnds(Relation& relation);

  // unfold_order.cpp
  /// Whether it is `first`, `last`, `at` or `indexOf` of an ordered end with plain links.
  bool readsOrderOfEnd(const Expr& expr) const;
  Operand readOrder(const Expr& expr, const Frame& frame);
  TermId positionOf(const node::Navigate& end, const Member& source, const Member& partner);
  Sym indexOf(const node::Navigate& end, const Member& source, const Sym& object);
  Sym partnerAt(const node::Navigate& end, const Member& source, TermId position);

  // unfold_collections.cpp
  /// Names the unknown result for defined operands. A lemma on it may speak of a collection that is undefined, and must
  /// then say nothing of the expression itself.
  const Expr& whereDefined(const Expr& expr);
  /// What a body's value adds to `collect` or `closure`: its elements, or else itself.
  Elements spliced(const Operand& value, const Type& type);
  Operand collectionLiteral(const Expr& expr, const Frame& frame);
  Operand rangeLiteral(const Expr& expr, const Frame& frame);
  Operand characters(const Sym& text);
  Operand onCollection(const Expr& expr, Op op, const std::vector<Operand>& arguments, const Frame& frame);
  Operand onElements(const Expr& expr, Op op, const Elements& elements, std::span<const Operand> rest,
                     const Frame& frame);
  Operand aggregate(const Expr& expr, Op op, const Elements& elements, const Frame& frame);
  Elements withoutRepeats(const Elements& elements, const Type& element);
  Lit includes(const Elements& elements, const Sym& element);
  Operand sumOver(const Elements& elements, const Type& result);

  // unfold_loops.cpp
  Operand loop(const Expr& expr, const node::Loop& loop, const Frame& frame);
  Operand loopOver(const Expr& expr, const node::Loop& loop, const Elements& source, const Frame& frame);
  /// Whether the test holds for some combination of elements in the variables.
  Lit some(const Elements& source, std::span<const Slot> variables, const Frame& frame,
           const std::function<Lit(const Frame&)>& test);
  Operand iterate(const Expr& expr, const node::Iterate& loop, const Frame& frame);

  Circuit& circuit_;
  OpenWorld& world_;
  OpenModel& objects_;
  const Model& model_;
  const std::set<const Expr*>& loosened_;
  bool meetsObjectLiterals_;
  std::deque<Expr> goals_;  ///< In normal form.
  std::map<const Expr*, std::uint32_t> formByAddress_;
  std::map<std::string, std::uint32_t> forms_;
  std::unordered_multimap<std::size_t, std::pair<Instance, std::uint32_t>> instances_;
  std::map<std::uint32_t, Operand> unknowns_;
  std::map<std::uint32_t, Relation> relations_;
  std::map<std::pair<EndId, std::uint32_t>, std::map<std::uint32_t, TermId>> positions_;
  std::map<std::tuple<EndId, std::uint32_t, TermId>, Sym> partnersAt_;
  // Expressions that are made up to name unknowns by.
  std::map<std::pair<EndId, std::optional<EndId>>, Expr> steps_;
  std::map<const Expr*, Expr> ofDefined_;
};

}  // namespace specimen
