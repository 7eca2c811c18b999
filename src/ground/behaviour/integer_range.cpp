#include "ground/behaviour/integer_range.hpp"

#include <algorithm>
#include <unordered_map>

namespace specimen {
namespace {

/// An end that is missing is infinite.
struct Interval {
  std::optional<Number> low;
  std::optional<Number> high;

  bool isEmpty() const { return low && high && *high < *low; }

  Interval times(const Number& factor) const {
    const auto scaled = [&](const std::optional<Number>& end) { return end ? std::optional(*end * factor) : end; };
    return factor < 0 ? Interval{scaled(high), scaled(low)} : Interval{scaled(low), scaled(high)};
  }
  Interval plus(const Interval& other) const {
    return {low && other.low ? std::optional(*low + *other.low) : std::nullopt,
            high && other.high ? std::optional(*high + *other.high) : std::nullopt};
  }
  Interval hull(const Interval& other) const {
    if (isEmpty() || other.isEmpty()) return isEmpty() ? other : *this;
    return {low && other.low ? std::min(low, other.low) : std::nullopt,
            high && other.high ? std::max(high, other.high) : std::nullopt};
  }
  Interval overlap(const Interval& other) const {
    return {std::max(low, other.low), high && other.high ? std::min(high, other.high) : std::max(high, other.high)};
  }
};

Interval emptyInterval() {
  return {Number(1), Number(0)};
}

/// `slope` times the variable, plus something within `offset`.
struct AffineForm {
  bool isLinear = true;
  Number slope;
  Interval offset;

  bool isLevel() const { return isLinear && slope == 0; }
  AffineForm times(const Number& factor) const { return {isLinear, slope * factor, offset.times(factor)}; }
  AffineForm plus(const AffineForm& other) const {
    return {isLinear && other.isLinear, slope + other.slope, offset.plus(other.offset)};
  }
  /// Where it may be 0.
  Interval roots() const { return offset.times(-1 / slope); }
};

class RangeFinder {
 public:
  RangeFinder(const Circuit& circuit, TermId variable, std::uint32_t firstGate)
      : circuit_(circuit), variable_(variable), firstGate_(firstGate) {}

  /// Of a comparison, its left side less its right one.
  AffineForm ofAtom(std::uint32_t gate) {
    const TermNode& node = circuit_.terms()[circuit_.termOf(gate)];
    if (!node.is(Op::Less) && !node.is(Op::Equal)) return ofTerm(circuit_.termOf(gate));
    return ofTerm(node.operands[0]).plus(ofTerm(node.operands[1]).times(-1));
  }

  Interval whereTrue(Lit lit) {
    if (lit == never) return emptyInterval();
    if (lit.gate() < firstGate_ || !circuit_.reachesAtom(lit.gate())) return {};
    if (const auto known = intervals_.find(lit.code()); known != intervals_.end()) return known->second;
    Interval interval = circuit_.kind(lit.gate()) == GateKind::Atom ? whereAtomIs(lit) : whereGateIs(lit);
    return intervals_[lit.code()] = std::move(interval);
  }

 private:
  AffineForm ofTerm(TermId term) {
    if (term == variable_) return {true, 1, {Number(0), Number(0)}};
    if (const auto known = forms_.find(term.index); known != forms_.end()) return known->second;
    AffineForm form = ofNode(circuit_.terms()[term]);
    return forms_[term.index] = std::move(form);
  }

  AffineForm ofNode(const TermNode& node) {
    if (const Numeric* numeric = node.constant.asNumeric()) return {true, 0, {numeric->number, numeric->number}};
    if (node.kind == TermKind::Choice) {
      const AffineForm one = ofTerm(node.operands[0]);
      const AffineForm other = ofTerm(node.operands[1]);
      return {one.isLinear && other.isLinear && one.slope == other.slope, one.slope, one.offset.hull(other.offset)};
    }
    if (node.is(Op::Add)) {
      AffineForm sum{true, 0, {Number(0), Number(0)}};
      for (const TermId operand : node.operands) sum = sum.plus(ofTerm(operand));
      return sum;
    }
    if (node.is(Op::Multiply) && circuit_.terms()[node.operands[0]].isConstant())
      return ofTerm(node.operands[1]).times(circuit_.terms()[node.operands[0]].constant.asNumeric()->number);
    return {std::ranges::all_of(node.operands, [&](TermId operand) { return ofTerm(operand).isLevel(); })};
  }

  Interval whereAtomIs(Lit lit) {
    const AffineForm form = ofAtom(lit.gate());
    if (!form.isLinear || form.slope == 0) return {};
    const auto [low, high] = form.roots();
    const bool isEquation = circuit_.terms()[circuit_.termOf(lit.gate())].is(Op::Equal);
    if (isEquation && lit.negated()) return {};
    const bool isStrict = !isEquation && !lit.negated();
    const bool liesBelow = (form.slope > 0) != lit.negated();
    Interval whole;
    if (low && (isEquation || !liesBelow)) whole.low = isStrict ? low->floor() + 1 : -(-*low).floor();
    if (high && (isEquation || liesBelow)) whole.high = isStrict ? -(-*high).floor() - 1 : high->floor();
    return whole;
  }

  Interval whereGateIs(Lit lit) {
    const auto operands = circuit_.operands(lit.gate());
    const auto whereAlike = [&](Lit operand) { return whereTrue(lit.negated() ? !operand : operand); };
    if (circuit_.kind(lit.gate()) == GateKind::Choose) {
      return whereTrue(operands[0])
          .overlap(whereAlike(operands[1]))
          .hull(whereTrue(!operands[0]).overlap(whereAlike(operands[2])));
    }
    Interval interval = lit.negated() ? emptyInterval() : Interval{};
    for (const Lit operand : operands)
      interval = lit.negated() ? interval.hull(whereAlike(operand)) : interval.overlap(whereAlike(operand));
    return interval;
  }

  const Circuit& circuit_;
  TermId variable_;
  std::uint32_t firstGate_;
  std::unordered_map<std::uint32_t, AffineForm> forms_;    ///< By term.
  std::unordered_map<std::uint32_t, Interval> intervals_;  ///< By literal.
};

}  // namespace

std::optional<IntegerRange> rangeWhereTrue(const Circuit& circuit, Lit formula, TermId variable,
                                           std::uint32_t firstGate) {
  const auto [low, high] = RangeFinder(circuit, variable, firstGate).whereTrue(formula);
  return low && high ? std::optional(IntegerRange{*low, *high}) : std::nullopt;
}

std::optional<IntegerRange> rangeOfChanges(const Circuit& circuit, TermId variable, std::uint32_t firstGate) {
  RangeFinder finder(circuit, variable, firstGate);
  Interval roots = emptyInterval();
  for (std::uint32_t gate = firstGate; gate < circuit.size(); ++gate) {
    if (circuit.kind(gate) != GateKind::Atom) continue;
    const AffineForm form = finder.ofAtom(gate);
    if (!form.isLinear) return std::nullopt;
    if (form.slope != 0) roots = roots.hull(form.roots());
  }
  if (!roots.low || !roots.high) return std::nullopt;
  return IntegerRange{roots.low->floor() - 1, roots.high->floor() + 1};
}

}  // namespace specimen
