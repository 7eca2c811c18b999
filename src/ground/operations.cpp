#include "ground/operations.hpp"

#include <algorithm>
#include <array>

#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "ground/collection_operations.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/lift.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/numbers.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {
namespace {

bool holdsUnlimited(const Sym& sym) {
  return std::ranges::any_of(sym.cases(), [](const Case& each) {
    return each.value() != nullptr && std::holds_alternative<Unlimited>(each.value()->data());
  });
}

/// The value as a Set, empty for null.
Sym setOf(const Sym& sym) {
  if (!sym.isChoice()) return symOf(Group{CollectionKind::Set, {{!isNull(sym), sym}}});
  Group set;
  for (const Case& each : sym.cases()) {
    if (!each.isNull()) set.items.push_back({each.guard, symOf(each)});
  }
  return symOf(std::move(set));
}

/// Where the Sym is defined and passes the type test.
Lit passes(Circuit& circuit, const Model& model, const Sym& sym, const Type& type, bool exactly) {
  std::vector<Lit> ways;
  for (const Case& each : sym.cases()) {
    if (each.isNull()) continue;
    if (each.sort() && each.value() == nullptr) {
      const Value sample = each.isNumber() ? Value(Numeric{1, each.sort() == Sort::Real}) : Value::string("");
      if (hasType(model, sample, type, exactly)) ways.push_back(each.guard);
    } else if (const auto* group = each.as<Group>(); group != nullptr && !exactly) {
      if (!hasType(model, Value::collection(group->kind, {}), type, false)) continue;
      std::vector<Lit> conditions{each.guard};
      for (const Item& item : type.is(TypeKind::Collection) ? group->items : std::vector<Item>{}) {
        const Lit fits = circuit.either(isNull(item.value), passes(circuit, model, item.value, type.element(), false));
        conditions.push_back(circuit.implies(item.guard, fits));
      }
      ways.push_back(circuit.all(std::move(conditions)));
    } else {
      for (const auto& [guard, value] : choicesOf(circuit, symOf(each))) {
        if (hasType(model, value, type, exactly)) ways.push_back(circuit.both(each.guard, guard));
      }
    }
  }
  return circuit.any(std::move(ways));
}

/// The Sym where it passes, and null elsewhere. Cases that plainly fail are left out, so that what follows a cast
/// never sees an object of the wrong class.
Sym cast(Circuit& circuit, const Model& model, const Sym& sym, const Type& type, bool exactly) {
  std::vector<Guarded<Sym>> kept;
  for (const Case& each : sym.cases()) {
    const Sym alone = sym.cases().size() == 1 ? sym : symOf(each);
    kept.push_back({circuit.both(each.guard, passes(circuit, model, alone, type, exactly)), alone});
  }
  return mergeOrNull(circuit, std::move(kept));
}

/// No argument is invalid.
Sym applyToValid(Circuit& circuit, Op op, std::span<const Sym> arguments, const Type& result, Dialect dialect) {
  if (std::ranges::all_of(arguments, [](const Sym& argument) { return argument.constant() != nullptr; })) {
    const std::vector<Value> values = mapped(arguments, [](const Sym& argument) { return *argument.constant(); });
    return Sym(apply(op, values, result, dialect));
  }
  switch (op) {
    case Op::Negate:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Div:
    case Op::Mod:
    case Op::Abs:
    case Op::Min:
    case Op::Max:
    case Op::Floor:
    case Op::Round:
      if (std::ranges::any_of(arguments, holdsUnlimited) || result.is(TypeKind::String)) break;
      return failingAs(dialect, circuit, arithmetic(circuit, op, arguments, result));
    case Op::Plus:
      return failingAs(dialect, circuit, arguments.front());
    case Op::SetOf:
      return setOf(arguments.front());
    default:
      if (isCollectionOperation(op)) return applyToCollection(circuit, op, arguments, result, dialect);
  }
  if (std::ranges::none_of(arguments, hasTerms)) return lift(circuit, op, arguments, result, dialect);
  if (op == Op::ToString && arguments.front().cases().size() > 1) {
    return mapCases(circuit, arguments.front(), [&](const Case& each) {
      return applyToValid(circuit, op, std::array{symOf(each)}, result, dialect);
    });
  }
  const std::optional<Sym> ofTerms = applyToTerms(circuit, op, arguments, dialect);
  return ofTerms ? failingAs(dialect, circuit, *ofTerms) : lift(circuit, op, arguments, result, dialect);
}

Sym applyTypeOpToValid(Circuit& circuit, const Model& model, const node::TypeOp& op, const Sym& operand) {
  const bool exactly = op.kind == TypeOpKind::IsTypeOf || op.kind == TypeOpKind::SelectByType;
  if (op.kind == TypeOpKind::AsType) return cast(circuit, model, operand, op.target, false);
  if (op.kind == TypeOpKind::IsKindOf || op.kind == TypeOpKind::IsTypeOf) {
    const Lit nullPasses = hasType(model, Value(), op.target, exactly) ? isNull(operand) : never;
    return symOf(circuit, Truth::of(circuit.either(nullPasses, passes(circuit, model, operand, op.target, exactly))));
  }
  return mapCases(circuit, operand, [&](const Case& each) {
    const auto group = each.group();
    if (!group) return Sym();
    Group kept{group->kind};
    for (const Item& item : group->items) {
      const Lit guard = circuit.both(item.guard, passes(circuit, model, item.value, op.target, exactly));
      if (guard != never)
        kept.items.push_back({guard, cast(circuit, model, item.value, op.target, exactly), item.keys});
    }
    return symOf(std::move(kept));
  });
}

}  // namespace

Sym applySymbolic(Circuit& circuit, Op op, std::vector<Sym> arguments, const Type& result, Dialect dialect) {
  const Lit spoilt = dialect == Dialect::Omg ? takeInvalid(circuit, arguments) : never;
  return invalidWhere(circuit, spoilt, applyToValid(circuit, op, arguments, result, dialect));
}

Sym applyTypeOp(Circuit& circuit, const Model& model, const node::TypeOp& op, Sym operand) {
  if (model.dialect == Dialect::Use) return applyTypeOpToValid(circuit, model, op, operand);
  const Lit invalid = isInvalid(operand);
  const Lit null = isNull(operand);
  takeInvalid(circuit, operand);
  takeNull(circuit, operand);
  const Sym ofDefined = failingAs(model.dialect, circuit, applyTypeOpToValid(circuit, model, op, operand));
  if (op.kind != TypeOpKind::AsType) return invalidWhere(circuit, circuit.either(invalid, null), ofDefined);
  return invalidWhere(circuit, invalid, choose(circuit, null, Sym(), ofDefined));
}

}  // namespace specimen
