#include "ground/values/comparison.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "ground/values/collections.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/lift.hpp"
#include "ground/values/numbers.hpp"
#include "ground/values/sequences.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {
namespace {

bool isOpenNumber(const Case& each) {
  return each.value() == nullptr && each.isNumber();
}
bool isCompound(const Case& each) {
  return each.as<Group>() != nullptr || each.as<Record>() != nullptr;
}
bool hasOpenNumber(const Sym& sym) {
  return std::ranges::any_of(sym.cases(), isOpenNumber);
}

bool isNumberOrNull(const Sym& sym) {
  return std::ranges::all_of(sym.cases(), [](const Case& each) { return each.isNumber() || each.isNull(); });
}

bool isStringOrNull(const Sym& sym) {
  return std::ranges::all_of(sym.cases(),
                             [](const Case& each) { return each.sort() == Sort::String || each.isNull(); });
}

/// Whether both are strings, and so related.
Lit stringsRelate(Circuit& circuit, Op op, const Sym& left, const Sym& right) {
  const Guarded<TermId> one = stringTermIn(circuit, left);
  const Guarded<TermId> other = stringTermIn(circuit, right);
  if (one.guard == never || other.guard == never) return never;
  return circuit.all({one.guard, other.guard, relateTerms(circuit, op, one.value, other.value)});
}

Lit recordsEqual(Circuit& circuit, const Record& left, const Record& right) {
  if (left.form.dataTypeName != right.form.dataTypeName || left.parts.size() != right.parts.size()) return never;
  std::vector<Lit> agreements;
  for (std::size_t i = 0; i < left.parts.size(); ++i) {
    const auto match = std::ranges::find(right.form.names, left.form.names[i]);
    if (match == right.form.names.end()) return never;
    agreements.push_back(equal(circuit, left.parts[i], right.parts[match - right.form.names.begin()]));
  }
  return circuit.all(std::move(agreements));
}

Lit compoundsEqual(Circuit& circuit, const Case& left, const Case& right) {
  if (const auto leftGroup = left.group()) {
    const auto rightGroup = right.group();
    if (!rightGroup || leftGroup->kind != rightGroup->kind) return never;
    return (isOrdered(leftGroup->kind) ? sameOrder : sameElements)(circuit, *leftGroup, *rightGroup);
  }
  const auto leftRecord = left.record();
  const auto rightRecord = right.record();
  return leftRecord && rightRecord ? recordsEqual(circuit, *leftRecord, *rightRecord) : never;
}

/// Adds a literal for each concrete value that both sides may have.
void matchValues(Circuit& circuit, std::span<const Case> few, std::span<const Case> many, std::vector<Lit>& ways) {
  if (few.size() > many.size()) std::swap(few, many);
  circuit.spend(many.size() / 8);
  if (few.size() <= 4) {
    for (const Case& left : few) {
      for (const Case& right : many) {
        if (left.value() != nullptr && right.value() != nullptr && *left.value() == *right.value()) {
          ways.push_back(circuit.both(left.guard, right.guard));
        }
      }
    }
    return;
  }
  std::unordered_map<Value, Lit, ValueHash> guards;
  for (const Case& left : few) {
    if (left.value() == nullptr) continue;
    Lit& guard = guards[*left.value()];
    guard = circuit.either(guard, left.guard);
  }
  for (const Case& right : many) {
    const auto found = right.value() != nullptr ? guards.find(*right.value()) : guards.end();
    if (found != guards.end()) ways.push_back(circuit.both(found->second, right.guard));
  }
}

/// Linear in the choices: for each left one, "the right one is greater" is one more step along a chain.
Lit choicesPrecede(Circuit& circuit, std::vector<Guarded<Value>> left, std::vector<Guarded<Value>> right) {
  circuit.spend((left.size() + right.size()) / 4);
  const auto descending = [](const auto& one, const auto& other) { return one.value > other.value; };
  std::ranges::stable_sort(left, descending);
  std::ranges::stable_sort(right, descending);
  std::vector<Lit> ways;
  Lit rightIsGreater = never;
  auto next = right.begin();
  for (const auto& [guard, value] : left) {
    for (; next != right.end() && next->value > value; ++next)
      rightIsGreater = circuit.either(rightIsGreater, next->guard);
    ways.push_back(circuit.both(guard, next == right.end() ? always : rightIsGreater));
  }
  return circuit.any(std::move(ways));
}

}  // namespace

Lit equal(Circuit& circuit, const Sym& left, const Sym& right) {
  if (left.address() == right.address()) return always;
  std::vector<Lit> ways;
  matchValues(circuit, left.cases(), right.cases(), ways);
  if (hasOpenNumber(left) || hasOpenNumber(right)) ways.push_back(numbersEqual(circuit, left, right));
  if (hasTerms(left) || hasTerms(right)) ways.push_back(stringsRelate(circuit, Op::Equal, left, right));
  if (std::ranges::any_of(left.cases(), isCompound) || std::ranges::any_of(right.cases(), isCompound)) {
    for (const Case& one : left.cases()) {
      for (const Case& other : right.cases()) {
        if (!isCompound(one) && !isCompound(other)) continue;
        ways.push_back(circuit.all({one.guard, other.guard, compoundsEqual(circuit, one, other)}));
      }
    }
  }
  return circuit.any(std::move(ways));
}

Truth compare(Circuit& circuit, Op op, const Sym& left, const Sym& right) {
  if (!(isNumberOrNull(left) && isNumberOrNull(right)) && !(isStringOrNull(left) && isStringOrNull(right))) {
    return truthOf(lift(circuit, op, std::array{left, right}, Type::of(TypeKind::Boolean)));
  }
  const bool swapped = op == Op::Greater || op == Op::LessEqual;
  const Lit isLess = precedes(circuit, swapped ? right : left, swapped ? left : right);
  const Lit holds = op == Op::Less || op == Op::Greater ? isLess : !isLess;
  const Lit defined = circuit.both(!isNull(left), !isNull(right));
  return {circuit.both(defined, holds), circuit.both(defined, !holds)};
}

Truth related(Circuit& circuit, Op op, Sym left, Sym right, Dialect dialect) {
  const bool orders = op != Op::Equal && op != Op::NotEqual;
  Lit spoilt = never;
  if (dialect == Dialect::Omg) {
    spoilt = takeInvalid(circuit, left);
    spoilt = circuit.either(spoilt, takeInvalid(circuit, right));
    if (orders) spoilt = circuit.any({spoilt, isNull(left), isNull(right)});
  }
  const Truth own = orders ? compare(circuit, op, left, right) : Truth::of(equal(circuit, left, right));
  const Truth result{circuit.both(own.yes, !spoilt), circuit.both(own.no, !spoilt), spoilt};
  return op == Op::NotEqual ? negated(result) : result;
}

Truth connected(Circuit& circuit, Op op, Truth left, Truth right) {
  if (op == Op::Xor) {
    const Lit leftIsDefined = circuit.either(left.yes, left.no);
    const Lit defined = circuit.both(leftIsDefined, circuit.either(right.yes, right.no));
    const Lit differ = circuit.differ(left.yes, right.yes);
    return {circuit.both(defined, differ), circuit.both(defined, !differ), circuit.either(left.invalid, right.invalid)};
  }
  // The others are Kleene's `and` with some negations.
  if (op != Op::And) return negated(connected(circuit, Op::And, op == Op::Or ? negated(left) : left, negated(right)));
  const Lit yes = circuit.both(left.yes, right.yes);
  const Lit no = circuit.either(left.no, right.no);
  return {yes, no, circuit.both(!no, circuit.either(left.invalid, right.invalid))};
}

Lit precedes(Circuit& circuit, const Sym& left, const Sym& right) {
  if (left.address() == right.address()) return never;
  if ((hasOpenNumber(left) || hasOpenNumber(right)) && isNumberOrNull(left) && isNumberOrNull(right)) {
    return circuit.either(circuit.both(isNull(left), !isNull(right)), numbersLess(circuit, left, right));
  }
  if ((hasTerms(left) || hasTerms(right)) && isStringOrNull(left) && isStringOrNull(right)) {
    const Lit isLess = stringsRelate(circuit, Op::Less, left, right);
    return circuit.either(circuit.both(isNull(left), !isNull(right)), isLess);
  }
  return choicesPrecede(circuit, choicesOf(circuit, left), choicesOf(circuit, right));
}

}  // namespace specimen
