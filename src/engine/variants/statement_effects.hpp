#pragma once

#include "engine/variants/regression.hpp"

namespace specimen {

/// What the statements of a body have done so far, in terms of the state at its start. It is true of each run that
/// has not failed. A guard says where a statement is reached.
class Effects {
 public:
  /// `body` may be null.
  Effects(const Model& model, Regressor& regressor, const Statement* body, Bindings arguments);

  const StateDelta& start() const { return start_; }
  const StateDelta& now() const { return now_; }
  const Bindings& bindings() const { return bindings_; }
  /// The objects that the body may make. The base has them already, without links.
  const std::vector<StateDelta::Absence>& unborn() const { return start_.absences; }
  bool mayHaveDestroyed() const { return mayHaveDestroyed_; }

  std::optional<Expr> valueOf(const Expr& expr);
  /// Of a statement that contains no others.
  void apply(const Statement& statement, const Expr& guard);
  /// Forgets all that the statement, with those within it, may change.
  void forget(const Statement& statement);
  void bind(Slot variable, std::optional<Expr> value);

 private:
  void assign(Slot variable, std::optional<Expr> value, const Expr& guard);
  void write(AttributeId attribute, const std::optional<Expr>& object, const std::optional<Expr>& value,
             const Expr& guard);
  void editLink(AssociationId association, const std::vector<soil::Participant>& ends, bool inserts, const Expr& guard);
  bool create(const soil::New& make, const Expr& guard);
  bool destroy(const Expr& objects, const Expr& guard);
  void forgetLinks(AssociationId association);
  void forgetAll();

  const Model& model_;
  Regressor& regressor_;
  StateDelta start_;
  StateDelta now_;
  Bindings bindings_;
  std::map<const soil::New*, std::size_t> absenceOf_;
  bool mayHaveDestroyed_ = false;
};

}  // namespace specimen
