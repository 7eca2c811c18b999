#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/chase/draft.hpp"
#include "eval/evaluator.hpp"

/// Reading an expression backwards: what an object must be like for it to have a certain value.
namespace specimen {

/// For a derived attribute, or a query without arguments that does not recurse: the normal form of its body, which has
/// the receiver in slot 0. `cls` is the class of the receiver, if that is known.
const Expr* bodyBehind(const Model& model, const Expr& expr, std::optional<ClassId> cls = {});

/// A path from a variable, or from the element that an `any` picks.
struct RootedPath {
  const Expr* root = nullptr;
  /// Several if the expression takes whichever of some ends has a partner. Those that never run out of room are first.
  std::vector<Path> paths;
};

/// Splits `root.end.end.attribute` into its root and its path.
std::optional<RootedPath> pathIn(const Draft& draft, const Expr& expr);

/// An expression, and the value that it should have.
struct Piece {
  const Expr* expr = nullptr;
  Value value;
};

/// Divides a string among the parts of a concatenation, cutting it at those whose value is `known`. Any other
/// expression is its only piece. There are none if the value does not fit.
std::vector<Piece> piecesOf(const Expr& expr, const Value& value, const std::function<Value(const Expr&)>& known);

/// An object that is yet to be made or changed, and one way to do that.
struct Supposition {
  /// The variable that stands for it, or else the object itself.
  std::variant<Slot, ObjectId> subject;
  std::optional<ClassId> cls;
  const Path* path = nullptr;  ///< It has a partner at the first end, and none at the rivals.
};

/// The value that the condition would then have. Empty if that depends on more, or is undefined.
std::optional<bool> truthSupposing(const Supposition& supposition, const Expr& condition, std::span<const Value> frame,
                                   Evaluator& evaluator);

/// The values whose class the condition tests, outside any loop or `let`.
std::vector<const Expr*> classTestsIn(const Expr& condition);

}  // namespace specimen
