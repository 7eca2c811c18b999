#include "logic/theory/slice_solver.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/budgets.hpp"
#include "logic/theory/arithmetic.hpp"
#include "logic/theory/slice_encoding.hpp"
#include "logic/z3_session.hpp"

namespace specimen {
namespace {

constexpr std::array<unsigned, 3> bitsPerInteger{5, 9, 14};

bool isLinear(const Terms& terms, std::span<const Assertion> assertions) {
  std::set<TermId> seen;
  const std::function<bool(TermId)> multiplies = [&](TermId term) {
    const TermNode& node = terms[term];
    if (!seen.insert(term).second) return false;
    const bool isProduct = node.is(Op::Multiply) || node.is(Op::Divide) || node.is(Op::Div);
    return (isProduct && !terms[node.operands[node.is(Op::Multiply) ? 0 : 1]].isConstant()) ||
           std::ranges::any_of(node.operands, multiplies);
  };
  return std::ranges::none_of(assertions, multiplies, &Assertion::term);
}

}  // namespace

bool allHold(const Terms& terms, std::span<const Assertion> assertions, const Valuation& values) {
  TermValues known;
  return std::ranges::all_of(assertions, [&](const Assertion& each) {
    return evaluate(terms, each.term, values, known).isTrue() == each.holds;
  });
}

class SliceSolver::Encoding : public SliceEncoding {
 public:
  Encoding(const SliceSolver& slice, std::int64_t window)
      : SliceEncoding(slice.terms_, slice.session_.theorySolver(0, isLinear(slice.terms_, slice.assertions_)), window) {
    for (const auto& [term, holds] : slice.assertions_) {
      const z3::expr& selector = selectors.emplace_back(freshConstant(solver().ctx().bool_sort()));
      solver().add(z3::implies(selector, holds ? of(term) : !of(term)));
    }
  }

  std::vector<std::size_t> blamedAssertions() {
    std::vector<std::size_t> places;
    for (const z3::expr& blamed : solver().unsat_core()) {
      const auto place = std::ranges::find(selectors, blamed.id(), &z3::expr::id);
      if (place != selectors.end()) places.push_back(place - selectors.begin());
    }
    std::ranges::sort(places);
    return places;
  }

  std::vector<z3::expr> selectors;
};

SliceSolver::SliceSolver(Z3Session& session, const Terms& terms, std::vector<Assertion> assertions)
    : session_(session),
      terms_(terms),
      assertions_(std::move(assertions)),
      encoding_(std::make_unique<Encoding>(*this, budgets::firstWindow)) {}

SliceSolver::~SliceSolver() = default;

std::vector<std::vector<std::size_t>> SliceSolver::cores(Effort& budget) {
  std::vector<std::vector<std::size_t>> found{core_};
  z3::solver& solver = encoding_->solver();
  std::set<std::size_t> leftOut;
  while (found.size() < budgets::mostCores && !found.back().empty()) {
    leftOut.insert(found.back().back());
    z3::expr_vector assumptions(solver.ctx());
    for (std::size_t place = 0; place < assertions_.size(); ++place) {
      if (!leftOut.contains(place)) assumptions.push_back(encoding_->selectors[place]);
    }
    if (session_.check(solver, assumptions, budget) != Verdict::Unsatisfiable) break;
    found.push_back(encoding_->blamedAssertions());
  }
  return found;
}

Verdict SliceSolver::check(z3::solver& solver, const z3::expr_vector& assumptions, Effort most, Effort& budget) {
  const Effort granted = std::min(most, budget);
  Effort left = granted;
  const Verdict verdict = session_.check(solver, assumptions, left);
  budget -= granted - left;
  return verdict;
}

bool SliceSolver::isSolvedInBits(Valuation& values, Effort& budget) {
  return std::ranges::any_of(bitsPerInteger, [&](unsigned bits) {
    z3::solver solver = encoding_->inBits(bits);
    solver.set(session_.parameters());
    for (const auto& [term, holds] : assertions_) solver.add(holds ? encoding_->of(term) : !encoding_->of(term));
    if (check(solver, z3::expr_vector(solver.ctx()), budget / 2, budget) != Verdict::Satisfiable) return false;
    Valuation found = values;
    if (!encoding_->read(solver.get_model(), found) || !allHold(terms_, assertions_, found)) return false;
    values = std::move(found);
    return true;
  });
}

Verdict SliceSolver::solve(Valuation& values, Effort& budget, const Pins& pins) {
  std::optional<z3::expr> exact;
  bool looksBeyondWindows = false;
  for (int round = 0; round < budgets::mostRefinements;) {
    z3::solver& solver = encoding_->solver();
    z3::expr_vector assumptions(solver.ctx());
    for (const z3::expr& selector : encoding_->selectors) assumptions.push_back(selector);
    for (const auto& [variable, number] : pins) {
      const z3::expr pinned = encoding_->ofNumberVariable(variable);
      assumptions.push_back(pinned == numeral(solver.ctx(), number, pinned.is_int() ? Sort::Integer : Sort::Real));
    }
    if (exact) assumptions.push_back(*exact);
    encoding_->addGuesses(assumptions);
    const Verdict verdict = check(solver, assumptions, exact ? budgets::effortForNonLinear : budget, budget);
    if (verdict == Verdict::OutOfBudget) return verdict;
    if (verdict == Verdict::Unsatisfiable) {
      bool blamesGuess = false;
      for (const z3::expr& blamed : solver.unsat_core()) blamesGuess = encoding_->withdraw(blamed) || blamesGuess;
      core_ = encoding_->blamedAssertions();
      if (!blamesGuess) return verdict;
      continue;
    }
    ++round;
    const z3::model model = solver.get_model();
    Valuation found = values;
    const bool isRead = encoding_->read(model, found);
    if (isRead && allHold(terms_, assertions_, found)) {
      values = std::move(found);
      return verdict;
    }
    const std::int64_t window = encoding_->window();
    if (const std::int64_t longest = encoding_->strings().longestIn(model); longest > window) {
      if (!std::exchange(looksBeyondWindows, true)) {
        encoding_->strings().instantiateBeyondWindows();
        continue;
      }
      if (window == budgets::widestWindow) break;
      encoding_ = std::make_unique<Encoding>(*this, std::min(budgets::widestWindow, 2 * window));
      looksBeyondWindows = false;
      exact.reset();
      continue;
    }
    if (!isRead || !encoding_->refine(model, found)) break;
    if (round >= budgets::linearRounds && !exact && encoding_->hasProducts()) {
      if (!pins.empty()) break;
      if (encoding_->isOfIntegers() && isSolvedInBits(values, budget)) return verdict;
      exact = encoding_->productsAreExact();
    }
  }
  return Verdict::OutOfBudget;
}

}  // namespace specimen
