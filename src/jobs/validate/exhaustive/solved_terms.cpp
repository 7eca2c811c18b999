#include "jobs/validate/exhaustive/solved_terms.hpp"

#include <algorithm>

#include "logic/justification.hpp"

namespace specimen {
namespace {

class Isolator {
 public:
  Isolator(Circuit& circuit, Lit formula, const Assignment& solution, const std::set<std::uint32_t>& unknown,
           const std::set<std::uint32_t>& known)
      : terms_(circuit.terms()), formula_(formula), unknown_(unknown), known_(known), result_{{}, solution} {
    for (const Lit atom : justifyingAtoms(circuit, solution, {&formula, 1})) {
      const TermId term = circuit.termOf(atom.gate());
      if (terms_[term].is(Op::Equal) && !atom.negated()) equations_.push_back(term);
      if (terms_[term].is(Op::Less)) inequalities_.push_back(term);
    }
  }

  SolvedTerms run() && {
    for (const std::uint32_t variable : unknown_) {
      while (solveAny(equations_) || solveAny(inequalities_)) {
      }
      // What is left is a free choice, from which others may follow.
      result_.terms.try_emplace(variable, terms_.constant(result_.solution.variables()[variable]));
    }
    return std::move(result_);
  }

 private:
  /// With the choices of the solution, and with `values` in place of their variables.
  TermId resolved(TermId term, const std::map<std::uint32_t, TermId>& values) {
    return TermCopier(terms_, terms_, [&](const TermNode& node, TermCopier& copy) -> std::optional<TermId> {
      if (node.kind == TermKind::Choice) return copy(node.operands[result_.solution[node.condition] ? 0 : 1]);
      if (node.kind == TermKind::Variable && values.contains(node.variable)) return values.at(node.variable);
      return std::nullopt;
    })(term);
  }

  /// Uses up the relations that have no more than one unknown left.
  bool solveAny(std::vector<TermId>& relations) {
    const std::size_t before = result_.terms.size();
    std::vector<TermId> waiting;
    for (const TermId original : relations) {
      const TermId relation = resolved(original, result_.terms);
      std::vector<std::uint32_t> open = variablesOf(terms_, relation);
      std::erase_if(open, [&](std::uint32_t each) { return known_.contains(each); });
      if (open.size() > 1) waiting.push_back(original);
      if (open.size() == 1 && unknown_.contains(open.front())) solve(terms_[relation], open.front());
    }
    relations = std::move(waiting);
    return result_.terms.size() > before;
  }

  void solve(const TermNode& relation, std::uint32_t variable) {
    const Sort sort = sortOf(result_.solution.variables()[variable]);
    const TermId left = relation.operands[0];
    const TermId right = relation.operands[1];
    if ((sort == Sort::String) != (terms_[left].sort == Sort::String)) return;
    if (sort == Sort::String) {
      const auto text = reads(left, variable) ? peeled(left, right, variable) : peeled(right, left, variable);
      if (text && relation.is(Op::Equal)) adopt(variable, *text);
      return;
    }
    const std::optional<TermId> root = rootOf(left, right, variable, sort);
    if (!root || (relation.is(Op::Less) && terms_[*root].isConstant())) return;
    for (const int offset : {0, 1, -1}) {
      if (adopt(variable, terms_.apply(Op::Add, sort, {*root, terms_.integer(offset)}))) return;
    }
  }

  bool reads(TermId term, std::uint32_t variable) const {
    return std::ranges::count(variablesOf(terms_, term), variable) > 0;
  }

  /// Where the two sides are equal, if they are linear in the variable.
  std::optional<TermId> rootOf(TermId left, TermId right, std::uint32_t variable, Sort sort) {
    const auto at = [&](TermId side, int value) {
      return resolved(side, {{variable, terms_.constant(Value(Numeric{value, sort == Sort::Real}))}});
    };
    const auto slopeOf = [&](TermId side) {
      const Value one = result_.solution[at(side, 1)];
      const Value zero = result_.solution[at(side, 0)];
      return one.asNumeric()->number - zero.asNumeric()->number;
    };
    const Number slope = slopeOf(left) - slopeOf(right);
    if (slope == 0) return std::nullopt;
    if (slope < 0) std::swap(left, right);
    const Sort wider = std::max(terms_[left].sort, terms_[right].sort);
    TermId root = terms_.apply(Op::Add, wider,
                               {at(right, 0), terms_.apply(Op::Multiply, wider, {terms_.integer(-1), at(left, 0)})});
    if (slope.abs() != 1)
      root = terms_.apply(Op::Divide, Sort::Real, {root, terms_.constant(Value::real(slope.abs()))});
    return sort == Sort::Integer && terms_[root].sort == Sort::Real ? terms_.apply(Op::Floor, sort, {root}) : root;
  }

  /// What is left of `whole` without the texts that `side` joins to the variable.
  std::optional<TermId> peeled(TermId side, TermId whole, std::uint32_t variable) {
    const TermNode& node = terms_[side];
    if (reads(whole, variable)) return std::nullopt;
    if (node.kind == TermKind::Variable) return whole;
    if (!node.is(Op::Concat)) return std::nullopt;
    const bool isInFront = reads(node.operands[0], variable);
    const TermId length = terms_.apply(Op::Length, Sort::Integer, {whole});
    const TermId cut = terms_.apply(Op::Length, Sort::Integer, {node.operands[isInFront ? 1 : 0]});
    const TermId first = isInFront ? terms_.integer(1) : terms_.plus(cut, terms_.integer(1));
    const TermId last = isInFront ? terms_.plus(length, terms_.times(terms_.integer(-1), cut)) : length;
    return peeled(node.operands[isInFront ? 0 : 1], terms_.apply(Op::Substring, Sort::String, {whole, first, last}),
                  variable);
  }

  /// Only if the formula still holds with the term's value.
  bool adopt(std::uint32_t variable, TermId term) {
    if (Value value = result_.solution[term]; value != result_.solution.variables()[variable]) {
      Valuation values = result_.solution.variables();
      values[variable] = std::move(value);
      Assignment changed = result_.solution.with(std::move(values));
      if (!changed[formula_]) return false;
      result_.solution = std::move(changed);
    }
    result_.terms.emplace(variable, term);
    return true;
  }

  Terms& terms_;
  Lit formula_;
  const std::set<std::uint32_t>& unknown_;
  const std::set<std::uint32_t>& known_;
  SolvedTerms result_;
  std::vector<TermId> equations_;
  std::vector<TermId> inequalities_;
};

}  // namespace

SolvedTerms solveFor(Circuit& circuit, Lit formula, const Assignment& solution, const std::set<std::uint32_t>& unknown,
                     const std::set<std::uint32_t>& known) {
  return Isolator(circuit, formula, solution, unknown, known).run();
}

}  // namespace specimen
