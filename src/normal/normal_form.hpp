#pragma once

#include <set>
#include <unordered_map>

#include "normal/call_graph.hpp"
#include "normal/facts.hpp"

/// One way to write each constraint. A normal form is an ordinary expression with the value of its original in every
/// object model, also where that is null or invalid. Each node has the span of the text that it stands for.
/// docs/architecture.md lists the rules.
namespace specimen {

/// The normal forms of a model's invariants, queries and derivations, and the facts that they state.
class NormalModel {
 public:
  explicit NormalModel(const Model& model);
  NormalModel(const NormalModel&) = delete;
  NormalModel& operator=(const NormalModel&) = delete;

  /// It has no free variables, and is true exactly where the invariant holds.
  const Expr& invariant(InvariantId id) const { return invariants_[id]; }
  /// What is so wherever the invariant holds.
  const Facts& facts(InvariantId id) const { return facts_[id]; }
  /// That of a query or derivation of the model, for the same frame. Any other expression stays as it is.
  const Expr& body(const Expr& written) const;
  /// The lists of attributes that some invariant compares across all objects of a class, most likely to keep them
  /// unique; short ones first. It is a guess, fit only for narrowing a space.
  const std::vector<std::vector<AttributeId>>& likelyKeys() const { return likelyKeys_; }
  const CallGraph& calls() const { return calls_; }

 private:
  void guessKeys(const Model& model);

  CallGraph calls_;
  Table<InvariantId, Expr> invariants_;
  Table<InvariantId, Facts> facts_;
  std::unordered_map<const Expr*, Expr> bodies_;
  std::vector<std::vector<AttributeId>> likelyKeys_;
};

/// It is made once, and lives as long as the model, which must not change from then on. Any thread may ask.
const NormalModel& normalFormOf(const Model& model);

/// That of any expression. Nothing is assumed of its free variables.
Expr normalise(const Model& model, const Expr& expr);

/// The sizes that an invariant states whatever is written in the place of the `unknown` Boolean sub-expressions of the
/// model.
Sizes sizesDespite(const Model& model, InvariantId invariant, const std::set<const Expr*>& unknown);

}  // namespace specimen
