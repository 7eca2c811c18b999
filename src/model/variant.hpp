#pragma once

#include "model/model.hpp"

/// A model with one of its parts replaced, without a copy of the model.
namespace specimen {

enum class SiteKind {
  Invariant,
  Precondition,
  Postcondition,
  Query,
  Attribute,
  DerivedEnd,
  Multiplicity,
  Actions,
  Arc
};

/// What a site says: a multiplicity or else a body. That of an invariant quantifies over its context.
struct Meaning {
  Expr body;
  Multiplicity multiplicity;
};

/// A constraint, a query's body, a derivation, an operation's actions or an arc of a net. Of the three ids, only the
/// one that the kind calls for has a meaning.
struct Site {
  SiteKind kind = SiteKind::Invariant;
  std::string name;
  Span span;  ///< Of the expression; of a multiplicity, that of its end.
  InvariantId invariant;
  OperationId operation;
  EndId end;
  std::vector<Type> frame;  ///< Of the body's free variables.
  Type type;                ///< That the body must have.
  Meaning original;
  bool isOfSteps = false;  ///< A trace of one step decides whether a variant is equivalent.
  bool isTextual = false;  ///< A variant has no meaning of its own, so only a model read from its text can be run.

  bool isOfBody() const { return kind == SiteKind::Actions || kind == SiteKind::Arc; }
  bool isContract() const { return kind == SiteKind::Precondition || kind == SiteKind::Postcondition; }
  /// Whether a difference may show only in a call with the right arguments.
  bool needsCall() const { return isContract() || (kind == SiteKind::Query && frame.size() > 1); }
  /// Whether the bodies differ where they have these values. Of a condition it counts only whether it is true.
  bool differs(const Value& one, const Value& other) const;
};

struct Variant {
  const Site* site = nullptr;
  Meaning meaning;
};

/// An expression without free variables that is true where the invariant, with this body, holds.
Expr quantified(const Invariant& invariant, Expr body);

/// The classes whose objects may be in this slot of the site's frame. A receiver must not override the operation.
std::vector<ClassId> classesInSlot(const Model& model, const Site& site, Slot slot);

}  // namespace specimen
