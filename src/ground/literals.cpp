// The grounder's rules for values that are built from their parts.

#include <algorithm>
#include <array>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "ground/grounder.hpp"
#include "ground/values/collections.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/numbers.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {
namespace {

/// The least and the greatest that an Integer may be, if it has any.
std::optional<std::pair<Number, Number>> intervalOf(Circuit& circuit, const Sym& integer) {
  const std::vector<Case> numbers = filtered(integer.cases(), &Case::isNumber);
  if (numbers.empty() || hasTerms(integer)) return std::nullopt;
  const Word word = selectQuantity(circuit, numbers).numerator;
  return std::pair{word.low, word.high};
}

/// Where an Integer is undefined or `*`.
Lit isNoNumber(Circuit& circuit, const Sym& integer) {
  return circuit.any(guardsOf(filtered(integer.cases(), std::not_fn(&Case::isNumber))));
}

}  // namespace

Sym Grounder::collectionLiteral(const Expr& expr) {
  std::vector<Item> items;
  for (const Expr& item : expr.operands) {
    if (item.as<node::Range>() == nullptr) {
      items.push_back({always, value(item)});
      continue;
    }
    const Sym first = value(item.operands[0]);
    std::ranges::move(range(first, value(item.operands[1])), std::back_inserter(items));
  }
  const Lit spoilt = isOmg() ? takeInvalid(circuit_, items) : never;
  return invalidWhere(circuit_, spoilt,
                      expr.operands.size() == 1 ? symOf(Group{expr.type.collection, std::move(items)})
                                                : collect(circuit_, expr.type.collection, std::move(items)));
}

std::vector<Item> Grounder::range(Sym first, Sym last) {
  const Lit isBroken = circuit_.either(isNoNumber(circuit_, first), isNoNumber(circuit_, last));
  takeInvalid(circuit_, first);
  takeInvalid(circuit_, last);
  std::vector<Item> items{{isBroken, failure()}};
  if (isBroken == always) return items;
  const auto firsts = intervalOf(circuit_, first);
  const auto lasts = intervalOf(circuit_, last);
  const auto isAtMost = [&](const Sym& left, const Sym& right) {
    return circuit_.both(!isBroken, compare(circuit_, Op::LessEqual, left, right).yes);
  };
  const Number width = firsts && lasts ? lasts->second - firsts->first + 1 : 0;
  const auto unrolled = static_cast<std::int64_t>(budgets::valuesPerLevel * unrolling_);
  if (firsts && lasts && (width <= unrolled || (first.constant() != nullptr && last.constant() != nullptr))) {
    const std::int64_t count = std::max<Number>(width, 0).toInt().value_or(std::numeric_limits<std::int64_t>::max());
    requireCollectionSize(count);
    circuit_.spend(count);
    for (std::int64_t offset = 0; offset < count; ++offset) {
      const Sym element(Value::integer(firsts->first + offset));
      items.push_back({circuit_.both(isAtMost(first, element), isAtMost(element, last)), element});
    }
    return items;
  }
  for (std::int64_t offset = 0; offset <= unrolled; ++offset) {
    const Sym element =
        arithmetic(circuit_, Op::Add, std::array{first, Sym(Value::integer(offset))}, Type::of(TypeKind::Integer));
    items.push_back({isAtMost(element, last), element});
  }
  cutOffWhere(items.back().guard);
  return items;
}

Sym Grounder::partsOf(Sym text, const std::optional<std::string>& separator) {
  return strictly({std::move(text)}, [&](const std::vector<Sym>& valid) {
    const auto levels = static_cast<std::int64_t>(unrolling_);
    const auto [hasMore, first] = separator
                                      ? piecesOf(circuit_, valid.front(), *separator, levels)
                                      : charactersOf(circuit_, valid.front(), budgets::charactersPerLevel * levels);
    cutOffWhere(hasMore);
    return failingAs(model_.dialect, circuit_, first);
  });
}

Sym Grounder::construct(OperationId constructor, std::vector<Sym> arguments) {
  const Operation& operation = model_.operations[constructor];
  const Class& dataType = model_.classes[operation.owner];
  std::map<std::string, Sym> parts;
  for (std::size_t i = 0; i < arguments.size(); ++i) parts[operation.parameters[i].name] = std::move(arguments[i]);
  Record record{{.dataType = operation.owner, .dataTypeName = dataType.name}};
  for (auto& [name, value] : parts) {
    record.form.names.push_back(name);
    record.parts.push_back(std::move(value));
  }
  return symOf(std::move(record));
}

}  // namespace specimen
