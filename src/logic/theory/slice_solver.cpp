#include "logic/theory/slice_solver.hpp"

#include <algorithm>

#include "logic/theory/arithmetic.hpp"
#include "logic/theory/slice_encoding.hpp"
#include "logic/z3_session.hpp"

namespace specimen {
namespace {

constexpr std::int64_t firstWindow = 12;
constexpr std::int64_t widestWindow = 400;
/// After so many refinements, Z3's non-linear arithmetic gets its turn.
constexpr int linearRounds = 8;
constexpr int mostRounds = 24;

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
      : SliceEncoding(slice.terms_, slice.session_.theorySolver(0), window) {
    for (const auto& [term, holds] : slice.assertions_) {
      const z3::expr& selector = selectors.emplace_back(freshConstant(solver().ctx().bool_sort()));
      solver().add(z3::implies(selector, holds ? of(term) : !of(term)));
    }
  }

  std::vector<z3::expr> selectors;
};

SliceSolver::SliceSolver(Z3Session& session, const Terms& terms, std::vector<Assertion> assertions)
    : session_(session),
      terms_(terms),
      assertions_(std::move(assertions)),
      encoding_(std::make_unique<Encoding>(*this, firstWindow)) {}

SliceSolver::~SliceSolver() = default;

Verdict SliceSolver::solve(Valuation& values, Effort& budget, const Pins& pins) {
  std::optional<z3::expr> exact;
  bool looksBeyondWindows = false;
  for (int round = 0; round < mostRounds;) {
    z3::solver& solver = encoding_->solver();
    z3::expr_vector assumptions(solver.ctx());
    for (const z3::expr& selector : encoding_->selectors) assumptions.push_back(selector);
    for (const auto& [variable, number] : pins) {
      const z3::expr pinned = encoding_->ofNumberVariable(variable);
      assumptions.push_back(pinned == numeral(solver.ctx(), number, pinned.is_int() ? Sort::Integer : Sort::Real));
    }
    if (exact) assumptions.push_back(*exact);
    encoding_->addGuesses(assumptions);
    const Verdict verdict = session_.check(solver, assumptions, budget);
    if (verdict == Verdict::OutOfBudget) return verdict;
    if (verdict == Verdict::Unsatisfiable) {
      bool blamesGuess = false;
      core_.clear();
      for (const z3::expr& blamed : solver.unsat_core()) {
        blamesGuess = encoding_->withdraw(blamed) || blamesGuess;
        const auto place = std::ranges::find(encoding_->selectors, blamed.id(), &z3::expr::id);
        if (place != encoding_->selectors.end()) core_.push_back(place - encoding_->selectors.begin());
      }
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
      if (window == widestWindow) break;
      encoding_ = std::make_unique<Encoding>(*this, std::min(widestWindow, 2 * window));
      looksBeyondWindows = false;
      exact.reset();
      continue;
    }
    if (!isRead || !encoding_->refine(model, found)) break;
    if (round >= linearRounds && !exact && encoding_->hasProducts()) {
      if (!pins.empty()) break;
      exact = encoding_->productsAreExact();
    }
  }
  return Verdict::OutOfBudget;
}

}  // namespace specimen
