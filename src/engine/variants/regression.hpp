#pragma once

#include <map>
#include <optional>
#include <set>

#include "model/model.hpp"
#include "normal/model_shapes.hpp"
#include "normal/trees.hpp"

/// A proof for any size sees one object model, the base. These say in terms of it what holds in other states.
namespace specimen {

/// How a state differs from the base. Each expression in it is read in the base, and no guard is ever undefined.
struct StateDelta {
  struct Write {
    Expr guard;
    Expr object;
    Expr value;
  };
  struct LinkEdit {
    Expr guard;
    std::vector<Expr> ends;
    bool inserts = false;
  };
  /// An object of the base that is not made yet, or is destroyed.
  struct Absence {
    Expr guard;
    Expr object;
  };

  std::map<AttributeId, std::vector<Write>> writes;
  std::map<AssociationId, std::vector<LinkEdit>> linkEdits;
  std::vector<Absence> absences;

  // What has changed in ways that are not known.
  std::set<AttributeId> lostAttributes;
  std::set<AssociationId> lostLinks;
  bool isAllLost = false;
  /// It is the state before a call that led to the base, so `@pre` reads it.
  bool precedesBase = false;
};

/// What the variables stand for, in the base. One without a value is unknown, and one without an entry is null.
using Bindings = std::map<Slot, std::optional<Expr>>;

/// Where an expression is read.
struct Viewpoint {
  const Model* model = nullptr;  ///< Its queries and derivations count.
  const StateDelta* now = nullptr;
  const StateDelta* before = nullptr;  ///< For `@pre`.
};

class Regressor {
 public:
  /// Proofs run the queries and derivations of `model`.
  explicit Regressor(const Model& model) : model_(model) {}

  /// A free variable, which a proof lets have any value or none.
  Expr anyValue(const Type& type) { return variableOf(nextSlot_++, type); }

  /// An expression that has the same value in the base, for some values of its free variables. It is empty only if
  /// the type is not a basic one.
  std::optional<Expr> regress(const Expr& expr, const Bindings& bindings, const Viewpoint& view);
  /// Must be called whenever the bindings or a delta change: until then, like unknowns have like values.
  void moveOn() { abstractTerms_.clear(); }

  /// Says that another model defines this query or derivation of the proofs' model otherwise.
  void noteRedefined(const Expr& definition) { redefined_.insert(&definition); }
  bool runsRedefined(const Expr& expr) const;

  /// The conjunction, with what is known of the unknowns in it, as a goal for a proof.
  Expr goalOf(std::vector<Expr> conditions) const;

 private:
  struct Scope {
    Bindings bindings;
    std::set<Slot> iterators;  ///< Their values vary within the expression, so no one unknown can depend on them.
    int depth = 0;
  };
  struct AbstractTerm {
    Expr original;
    Viewpoint view;
    Expr variable;
  };

  Expr regressed(const Expr& expr, const Scope& scope, const Viewpoint& view);
  Expr regressedExactly(const Expr& expr, const Scope& scope, const Viewpoint& view);
  Expr read(const Expr& expr, std::vector<Expr> operands, int depth, const Viewpoint& view);
  Expr inlined(const Expr& use, int depth, const Viewpoint& view);
  Expr withoutAbsent(Expr instances, const StateDelta& delta);
  Expr abstractionOf(const Expr& expr, Viewpoint view);

  const Model& model_;
  Slot nextSlot_ = 0;
  std::set<const Expr*> redefined_;
  std::vector<AbstractTerm> abstractTerms_;
  std::vector<Expr> sizes_;  ///< The unknowns that stand for one.
};

/// By the node itself.
std::optional<AssociationId> associationReadBy(const Model& model, const Expr& expr);
/// Whether the association's links are stored, are pairs of objects and nothing more, and count for no other.
bool hasOnlyPairs(const Model& model, AssociationId association);

/// `then` where the guard holds.
Expr guarded(const Expr& guard, Expr then, Expr otherwise, const Type& type);
/// Never undefined.
Expr areSame(Expr one, Expr other);

}  // namespace specimen
