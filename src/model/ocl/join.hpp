#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/ocl/expr.hpp"

namespace specimen {

/// Says that most elements of a loop need no visit: unless each key equals its probe (by `=`, so null equals null),
/// the body's verdict is `otherwise`. The verdict is whether the body is true; null counts as false.
/// `forAll(b | a <> b implies a.id <> b.id)` has the key `b.id`, the probe `a.id`, and is otherwise true.
/// In OMG's dialect the body is then just `otherwise`, never null, provided that no key or probe is invalid.
struct Join {
  std::vector<const Expr*> keys;    ///< Each reads the loop's variable and no other.
  std::vector<const Expr*> probes;  ///< One a key. They read only variables that are bound before the loop's.
  bool otherwise = false;
};

/// The verdict of the elements that cannot affect a loop's value: true for forAll and reject, and false for exists,
/// one, any and select. Other loops have none.
std::optional<bool> idleVerdict(LoopKind kind);

/// The join by which a loop may skip values of its `variable`th variable, once the earlier ones are bound.
std::optional<Join> findJoin(const Expr& loop, std::size_t variable = 0);

/// The same for any condition, such as an invariant with several variables. `unbound` lists the variable in question
/// and then those that are bound after it.
std::optional<Join> findJoin(const Expr& condition, std::span<const Slot> unbound, bool otherwise,
                             Dialect dialect = Dialect::Use);

/// A part of a condition that can settle the whole: if it has the value `when`, the verdict is the one asked for.
struct Shortcut {
  const Expr* part = nullptr;
  bool when = false;
  bool alsoWhenNull = false;
};

/// The shortcuts to `verdict` that read none of the `unbound` variables, also from within nested quantifiers.
std::vector<Shortcut> findShortcuts(const Expr& condition, std::span<const Slot> unbound, bool verdict,
                                    Dialect dialect = Dialect::Use);

}  // namespace specimen
