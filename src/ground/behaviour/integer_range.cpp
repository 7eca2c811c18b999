#include "ground/behaviour/integer_range.hpp"

#include <algorithm>
#include <unordered_map>

namespace specimen {
namespace {

/// An end that is missing is infinite.
struct Spread {
  std::optional<Number> low;
  std::optional<Number> high;

  bool isEmpty() const { return low && high && *high < *low; }

  Spread times(const Number& factor) const {
    const auto scaled = [&](const std::optional<Number>& end) { return end ? std::optional(*end * factor) : end; };
    return factor < 0 ? Spread{scaled(high), scaled(low)} : Spread{scaled(low), scaled(high)};
  }
  Spread plus(const Spread& other) const {
    return {low && other.low ? std::optional(*low + *other.low) : std::nullopt,
            high && other.high ? std::optional(*high + *other.high) : std::nullopt};
  }
  Spread hull(const Spread& other) const {
    if (isEmpty() || other.isEmpty()) return isEmpty() ? other : *this;
    return {low && other.low ? std::min(low, other.low) : std::nullopt,
            high && other.high ? std::max(high, other.high) : std::nullopt};
  }
  Spread overlap(const Spread& other) const {
    return {std::max(low, other.low), high && other.high ? std::min(high, other.high) : std::max(high, other.high)};
  }
};

Spread emptySpread() {
  return {Number(1), Number(0)};
}

/// `slope` times the variable, plus something within `offset`.
struct Slant {
  bool isLinear = true;
  Number slope;
  Spread offset;

  bool isLevel() const { return isLinear && slope == 0; }
  Slant times(const Number& factor) const { return {isLinear, slope * factor, offset.times(factor)}; }
  Slant plus(const Slant& other) const {
    return {isLinear && other.isLinear, slope + other.slope, offset.plus(other.offset)};
  }
  /// Where it may be 0.
  Spread roots() const { return offset.times(-1 / slope); }
};

class RangeFinder {
 public:
  RangeFinder(const Circuit& circuit, TermId variable, std::uint32_t firstGate)
      : circuit_(circuit), variable_(variable), firstGate_(firstGate) {}

  /// Of a comparison, its left side less its right one.
  Slant ofAtom(std::uint32_t gate) {
    const TermNode& node = circuit_.terms()[circuit_.termOf(gate)];
    if (!node.is(Op::Less) && !node.is(Op::Equal)) return ofTerm(circuit_.termOf(gate));
    return ofTerm(node.operands[0]).plus(ofTerm(node.operands[1]).times(-1));
  }

  Spread whereTrue(Lit lit) {
    if (lit == never) return emptySpread();
    if (lit.gate() < firstGate_ || !circuit_.reachesAtom(lit.gate())) return {};
    if (const auto known = spreads_.find(lit.code()); known != spreads_.end()) return known->second;
    Spread spread = circuit_.kind(lit.gate()) == GateKind::Atom ? whereAtomIs(lit) : whereGateIs(lit);
    return spreads_[lit.code()] = std::move(spread);
  }

 private:
  Slant ofTerm(TermId term) {
    if (term == variable_) return {true, 1, {Number(0), Number(0)}};
    if (const auto known = slants_.find(term.index); known != slants_.end()) return known->second;
    Slant slant = ofNode(circuit_.terms()[term]);
    return slants_[term.index] = std::move(slant);
  }

  Slant ofNode(const TermNode& node) {
    if (const Numeric* numeric = node.constant.asNumeric()) return {true, 0, {numeric->number, numeric->number}};
    if (node.kind == TermKind::Choice) {
      const Slant one = ofTerm(node.operands[0]);
      const Slant other = ofTerm(node.operands[1]);
      return {one.isLinear && other.isLinear && one.slope == other.slope, one.slope, one.offset.hull(other.offset)};
    }
    if (node.is(Op::Add)) {
      Slant sum{true, 0, {Number(0), Number(0)}};
      for (const TermId operand : node.operands) sum = sum.plus(ofTerm(operand));
      return sum;
    }
    if (node.is(Op::Multiply) && circuit_.terms()[node.operands[0]].isConstant())
      return ofTerm(node.operands[1]).times(circuit_.terms()[node.operands[0]].constant.asNumeric()->number);
    return {std::ranges::all_of(node.operands, [&](TermId operand) { return ofTerm(operand).isLevel(); })};
  }

  Spread whereAtomIs(Lit lit) {
    const Slant slant = ofAtom(lit.gate());
    if (!slant.isLinear || slant.slope == 0) return {};
    const auto [low, high] = slant.roots();
    const bool isEquation = circuit_.terms()[circuit_.termOf(lit.gate())].is(Op::Equal);
    if (isEquation && lit.negated()) return {};
    const bool isStrict = !isEquation && !lit.negated();
    const bool liesBelow = (slant.slope > 0) != lit.negated();
    Spread whole;
    if (low && (isEquation || !liesBelow)) whole.low = isStrict ? low->floor() + 1 : -(-*low).floor();
    if (high && (isEquation || liesBelow)) whole.high = isStrict ? -(-*high).floor() - 1 : high->floor();
    return whole;
  }

  Spread whereGateIs(Lit lit) {
    const auto operands = circuit_.operands(lit.gate());
    const auto whereAlike = [&](Lit operand) { return whereTrue(lit.negated() ? !operand : operand); };
    if (circuit_.kind(lit.gate()) == GateKind::Choose) {
      return whereTrue(operands[0])
          .overlap(whereAlike(operands[1]))
          .hull(whereTrue(!operands[0]).overlap(whereAlike(operands[2])));
    }
    Spread spread = lit.negated() ? emptySpread() : Spread{};
    for (const Lit operand : operands)
      spread = lit.negated() ? spread.hull(whereAlike(operand)) : spread.overlap(whereAlike(operand));
    return spread;
  }

  const Circuit& circuit_;
  TermId variable_;
  std::uint32_t firstGate_;
  std::unordered_map<std::uint32_t, Slant> slants_;    ///< By term.
  std::unordered_map<std::uint32_t, Spread> spreads_;  ///< By literal.
};

}  // namespace

std::optional<IntegerRange> rangeWhereTrue(const Circuit& circuit, Lit formula, TermId variable,
                                           std::uint32_t firstGate) {
  const auto [low, high] = RangeFinder(circuit, variable, firstGate).whereTrue(formula);
  return low && high ? std::optional(IntegerRange{*low, *high}) : std::nullopt;
}

std::optional<IntegerRange> rangeOfChanges(const Circuit& circuit, TermId variable, std::uint32_t firstGate) {
  RangeFinder finder(circuit, variable, firstGate);
  Spread roots = emptySpread();
  for (std::uint32_t gate = firstGate; gate < circuit.size(); ++gate) {
    if (circuit.kind(gate) != GateKind::Atom) continue;
    const Slant slant = finder.ofAtom(gate);
    if (!slant.isLinear) return std::nullopt;
    if (slant.slope != 0) roots = roots.hull(slant.roots());
  }
  if (!roots.low || !roots.high) return std::nullopt;
  return IntegerRange{roots.low->floor() - 1, roots.high->floor() + 1};
}

}  // namespace specimen
