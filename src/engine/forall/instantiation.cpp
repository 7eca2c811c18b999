#include "engine/forall/instantiation.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/budgets.hpp"

namespace specimen {
namespace {

class Isolator {
 public:
  Isolator(Terms& terms, TermId variable, const Assignment& solution)
      : terms_(terms), variable_(variable), solution_(solution) {}

  /// The variable's value at which the two terms are equal, if they are linear in it.
  std::optional<TermId> root(TermId left, TermId right) {
    if (terms_[left].sort == Sort::String) {
      if (chosenIn(left) != variable_) std::swap(left, right);
      return chosenIn(left) == variable_ && !mentions(right) ? std::optional(right) : std::nullopt;
    }
    if (terms_[variable_].sort == Sort::String) return std::nullopt;
    const std::optional<Line> line = lineOf(terms_.plus(left, times(-1, right)));
    if (!line || line->slope == 0) return std::nullopt;
    const TermId exact = times(-1 / line->slope, line->offset);
    if (terms_[exact].sort == terms_[variable_].sort) return exact;
    return terms_[exact].sort == Sort::Real ? terms_.apply(Op::Floor, Sort::Integer, {exact})
                                            : terms_.apply(Op::Add, Sort::Real, {exact});
  }

  /// The constants that the variable is divided by within the term.
  void addDivisors(TermId term, std::set<Number>& divisors, std::set<TermId>& seen) {
    if (!mentions(term) || !seen.insert(term).second) return;
    const TermNode& node = terms_[term];
    if (node.is(Op::Div) && terms_[node.operands[1]].isConstant())
      divisors.insert(terms_[node.operands[1]].constant.asNumeric()->number.abs());
    for (const TermId operand : node.operands) addDivisors(operand, divisors, seen);
  }

  /// The largest number up to `end` that leaves the same remainder as the variable does.
  TermId alignedBelow(TermId end, const Number& divisor) {
    const Number value = solution_[variable_].asNumeric()->number;
    const Number remainder = value - (value / divisor).floor() * divisor;
    const TermId quotient = times(1 / divisor, terms_.plus(end, terms_.integer(-remainder)));
    return terms_.plus(times(divisor, terms_.apply(Op::Floor, Sort::Integer, {quotient})), terms_.integer(remainder));
  }

  TermId times(const Number& factor, TermId term) {
    const Sort sort = factor.isWhole() ? terms_[term].sort : Sort::Real;
    return terms_.apply(Op::Multiply, sort, {terms_.constant(Value(Numeric{factor, sort == Sort::Real})), term});
  }

 private:
  struct Line {
    Number slope;
    TermId offset;
  };

  bool mentions(TermId term) {
    if (term <= variable_) return term == variable_;
    if (const auto known = mentions_.find(term.index); known != mentions_.end()) return known->second;
    const bool does = std::ranges::any_of(terms_[term].operands, [&](TermId each) { return mentions(each); });
    return mentions_[term.index] = does;
  }

  TermId chosenIn(TermId term) {
    while (terms_[term].kind == TermKind::Choice && mentions(term))
      term = terms_[term].operands[solution_[terms_[term].condition] ? 0 : 1];
    return term;
  }

  std::optional<Line> lineOf(TermId term) {
    term = chosenIn(term);
    if (term == variable_) return Line{1, terms_.integer(0)};
    if (!mentions(term)) return Line{0, term};
    const TermNode& node = terms_[term];
    if (node.is(Op::Multiply) && terms_[node.operands[0]].isConstant()) {
      const Number& factor = terms_[node.operands[0]].constant.asNumeric()->number;
      const std::optional<Line> line = lineOf(node.operands[1]);
      return line ? std::optional(Line{factor * line->slope, times(factor, line->offset)}) : line;
    }
    if (!node.is(Op::Add)) return std::nullopt;
    Line sum{0, terms_.integer(0)};
    for (const TermId operand : node.operands) {
      const std::optional<Line> line = lineOf(operand);
      if (!line) return std::nullopt;
      sum = {sum.slope + line->slope, terms_.plus(sum.offset, line->offset)};
    }
    return sum;
  }

  Terms& terms_;
  TermId variable_;
  const Assignment& solution_;
  std::unordered_map<std::uint32_t, bool> mentions_;
};

}  // namespace

std::vector<TermId> instantiationsFor(Circuit& circuit, TermId variable, std::span<const TermId> atoms,
                                      const Assignment& solution) {
  Terms& terms = circuit.terms();
  Isolator isolator(terms, variable, solution);
  std::vector<TermId> instances;
  std::vector<TermId> ends;
  std::set<Number> divisors;
  std::set<TermId> seen;
  for (const TermId atom : atoms) {
    if (terms[variable].sort == Sort::Integer) isolator.addDivisors(atom, divisors, seen);
    const TermNode& node = terms[atom];
    if (!node.is(Op::Equal) && !node.is(Op::Less)) continue;
    const std::optional<TermId> root = isolator.root(node.operands[0], node.operands[1]);
    if (root) (node.is(Op::Equal) && solution[atom].isTrue() ? instances : ends).push_back(*root);
  }
  for (const TermId end : ends) {
    instances.push_back(end);
    if (terms[variable].sort == Sort::String) {
      instances.push_back(terms.apply(Op::Concat, Sort::String, {end, terms.constant(Value::string("a"))}));
      continue;
    }
    for (const int step : {1, -1}) instances.push_back(terms.plus(end, terms.integer(step)));
    for (const Number& divisor : divisors) {
      if (divisor <= 1) continue;
      const TermId aligned = isolator.alignedBelow(end, divisor);
      for (const Number& step : {Number(0), divisor, -divisor})
        instances.push_back(terms.plus(aligned, terms.integer(step)));
    }
  }
  for (std::size_t i = 0; terms[variable].sort == Sort::Real && i < std::min(ends.size(), budgets::boundsToPair); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      instances.push_back(isolator.times(Number(1) / 2, terms.plus(ends[i], ends[j])));
  }
  return instances;
}

}  // namespace specimen
