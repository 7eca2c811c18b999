#include "ground/values/lift.hpp"

#include <fmt/format.h>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/sequences.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

using Choices = std::vector<Guarded<Value>>;
using Row = Guarded<std::vector<Value>>;

void requireListable(const Number& count) {
  if (count <= static_cast<std::int64_t>(limits::candidateValues)) return;
  throw LimitReached(
      fmt::format("an operand may have more than {} different values; try smaller domains", limits::candidateValues));
}

/// One row for each way to take a choice from each column.
std::vector<Row> combinations(Circuit& circuit, const std::vector<Choices>& columns) {
  Number count = 1;
  for (const Choices& column : columns) requireListable(count = count * std::ssize(column));
  std::vector<Row> rows{{always, {}}};
  for (const Choices& column : columns) {
    std::vector<Row> longer;
    for (const Row& row : rows) {
      for (const auto& [guard, value] : column) {
        circuit.spend(1);
        const Lit both = circuit.both(row.guard, guard);
        if (both == never) continue;
        longer.push_back({both, row.value});
        longer.back().value.push_back(value);
      }
    }
    rows = std::move(longer);
  }
  return rows;
}

std::vector<Row> combinationsOf(Circuit& circuit, std::span<const Sym> syms) {
  return combinations(circuit, mapped(syms, [&](const Sym& sym) { return choicesOf(circuit, sym); }));
}

Choices valuesOf(Circuit& circuit, const Word& word) {
  requireListable(word.high - word.low + 1);
  Choices choices;
  for (Number whole = word.low; whole <= word.high; whole = whole + 1) {
    choices.push_back({equal(circuit, word, Word::of(whole)), Value::integer(whole)});
  }
  return choices;
}

Choices valuesOf(Circuit& circuit, const Quantity& quantity) {
  Choices choices;
  for (const Row& row :
       combinations(circuit, {valuesOf(circuit, quantity.numerator), valuesOf(circuit, quantity.denominator)})) {
    const Number quotient = row.value[0].asNumeric()->number / row.value[1].asNumeric()->number;
    choices.push_back({row.guard, Value(Numeric{quotient, quantity.isReal})});
  }
  return choices;
}

Choices valuesOf(Circuit& circuit, const Tally& tally) {
  Choices choices;
  Lit reached = always;
  for (const Lit exceeds : unaryCount(circuit, tally.counted, tally.counted.size())) {
    choices.push_back({circuit.both(reached, !exceeds), Value::integer(std::ssize(choices))});
    reached = exceeds;
  }
  choices.push_back({reached, Value::integer(std::ssize(choices))});
  return choices;
}

Choices valuesOf(Circuit& /*circuit*/, const TheoryValue& /*value*/) {
  throw LimitReached("this operation needs a finite list of values for its operand; a bounds file can give one");
}

Choices valuesOf(Circuit& circuit, const Group& group) {
  const Value absent = Value::invalid();
  std::vector<Choices> columns;
  for (const Item& item : isOrdered(group.kind) ? inOrder(circuit, group) : group.items) {
    Choices column{{!item.guard, absent}};
    for (const auto& [guard, value] : choicesOf(circuit, item.value))
      column.push_back({circuit.both(item.guard, guard), value});
    std::erase_if(column, [](const auto& choice) { return choice.guard == never; });
    columns.push_back(std::move(column));
  }
  Choices choices;
  for (Row& row : combinations(circuit, columns)) {
    std::erase_if(row.value, [](const Value& element) { return element.isInvalid(); });
    choices.push_back({row.guard, Value::collection(group.kind, std::move(row.value))});
  }
  return choices;
}

Choices valuesOf(Circuit& circuit, const Record& record) {
  Choices choices;
  for (Row& row : combinationsOf(circuit, record.parts)) {
    Tuple tuple = record.form;
    tuple.parts = std::move(row.value);
    choices.push_back({row.guard, Value::tuple(std::move(tuple))});
  }
  return choices;
}

}  // namespace

std::vector<Guarded<Value>> choicesOf(Circuit& circuit, const Sym& sym) {
  Choices choices;
  for (const Case& each : sym.cases()) {
    std::visit(Overloaded{[&](const Value& value) { choices.push_back({each.guard, value}); },
                          [&](const auto& shape) {
                            for (auto& [guard, value] : valuesOf(circuit, *shape)) {
                              const Lit both = circuit.both(each.guard, guard);
                              if (both != never) choices.push_back({both, std::move(value)});
                            }
                          }},
               each.shape);
  }
  return choices;
}

Sym lift(Circuit& circuit, Op op, std::span<const Sym> arguments, const Type& result, Dialect dialect) {
  return merge(circuit, mapped(combinationsOf(circuit, arguments),
                               [&](const Row& row) { return Case{row.guard, apply(op, row.value, result, dialect)}; }));
}

}  // namespace specimen
