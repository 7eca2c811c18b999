#include "logic/solver.hpp"

#include <z3++.h>

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "base/budgets.hpp"
#include "logic/justification.hpp"
#include "logic/theory/abstraction.hpp"
#include "logic/theory/arithmetic.hpp"
#include "logic/theory/value_solver.hpp"
#include "logic/z3_session.hpp"

namespace specimen {

/// Gates become clauses here rather than in Z3, in only the direction in which they are used, and only once however
/// many later requirements share them.
struct Solver::State {
  const Circuit& circuit;
  const Control& control;
  Z3Session session{control};
  z3::context& context{session.context()};
  // Both this and QF_FD lead to Z3's SAT core, but QF_FD first rewrites each clause three times and keeps the results.
  z3::solver solver{context, "QF_BV"};
  z3::sort boolean{context.bool_sort()};
  z3::expr_vector keptAlive{context};
  std::vector<Z3_ast> terms;   ///< By literal.
  std::vector<bool> defined;   ///< By literal: its term implies what its gate says.
  std::vector<bool> required;  ///< By literal.
  std::vector<Lit> undefined;  ///< Used in a clause, and not yet defined.
  std::vector<std::uint32_t> inputs;
  std::vector<Lit> core;
  std::size_t clauses = 0;
  std::size_t checkedClauses = 0;
  std::uint32_t seed;

  struct Theories {
    Abstraction abstraction;
    ValueSolver values;
    /// Assumed by each check. It switches on the clauses that steer away from what could not be decided.
    z3::expr avoidsUndecided;
    Valuation solution;
  };
  std::optional<Theories> theories;
  std::vector<Lit> roots;

  State(const Circuit& gates, std::uint32_t randomSeed, const Control& stop)
      : circuit(gates), control(stop), seed(randomSeed) {
    z3::params parameters = session.parameters();
    parameters.set("random_seed", seed);
    // The first of a logic's two solvers is not incremental.
    parameters.set("ignore_solver1", true);
    solver.set(parameters);
  }

  /// The SAT core is far quicker, so it serves until the first atom comes.
  void prepareFor(std::span<const Lit> lits) {
    makeRoom();
    if (theories || std::ranges::none_of(lits, [&](Lit lit) { return circuit.reachesAtom(lit.gate()); })) return;
    solver = session.theorySolver(seed, true);
    const auto conditionOf = [this](Lit lit) {
      use(!lit);
      return z3::expr(context, use(lit));
    };
    theories.emplace(Abstraction(circuit, solver, conditionOf), ValueSolver(circuit, session), freshConstant(boolean));
    defined.assign(defined.size(), false);
    required.assign(required.size(), false);
    clauses = checkedClauses = 0;
    for (const Lit root : std::exchange(roots, {})) require(root);
  }

  void makeRoom() {
    terms.resize(2 * circuit.size());
    defined.resize(terms.size());
    required.resize(terms.size());
  }

  Z3_ast termOf(Lit lit) {
    Z3_ast& term = terms[lit.code()];
    if (term != nullptr) return term;
    if (lit.negated()) {
      term = Z3_mk_not(context, termOf(!lit));
    } else if (lit.isConstant()) {
      term = Z3_mk_false(context);
    } else {
      term = Z3_mk_const(context, Z3_mk_int_symbol(context, static_cast<int>(lit.gate())), boolean);
      if (circuit.operands(lit.gate()).empty()) inputs.push_back(lit.gate());
    }
    context.check_error();
    Z3_ast_vector_push(context, keptAlive, term);
    context.check_error();
    return term;
  }

  Z3_ast use(Lit lit) {
    if (!defined[lit.code()]) {
      defined[lit.code()] = true;
      undefined.push_back(lit);
    }
    return termOf(lit);
  }

  /// Adds "`premise` implies one of `conclusions`".
  void addClause(Lit premise, std::span<const Lit> conclusions) {
    std::vector<Z3_ast> disjuncts;
    if (premise != always) disjuncts.push_back(termOf(!premise));
    for (const Lit conclusion : conclusions) disjuncts.push_back(use(conclusion));
    Z3_ast clause = Z3_mk_or(context, static_cast<unsigned>(disjuncts.size()), disjuncts.data());
    context.check_error();
    solver.add(z3::expr(context, clause));
    if (++clauses % 4096 == 0) control.throwIfStopped();
  }

  /// Adds the clauses for "`premise` implies `lit`", where `lit` is a gate.
  void expand(Lit premise, Lit lit) {
    const auto operands = circuit.operands(lit.gate());
    const auto withSign = [lit](Lit operand) { return lit.negated() ? !operand : operand; };
    if (circuit.kind(lit.gate()) == GateKind::Choose) {
      addClause(premise, std::array{!operands[0], withSign(operands[1])});
      addClause(premise, std::array{operands[0], withSign(operands[2])});
    } else if (lit.negated()) {
      std::vector<Lit> conclusions(operands.size());
      std::ranges::transform(operands, conclusions.begin(), withSign);
      addClause(premise, conclusions);
    } else {
      for (const Lit operand : operands) addClause(premise, std::array{operand});
    }
  }

  void defineAllUsed() {
    while (!undefined.empty()) {
      const Lit lit = undefined.back();
      undefined.pop_back();
      if (!circuit.operands(lit.gate()).empty()) expand(lit, lit);
      if (circuit.kind(lit.gate()) != GateKind::Atom) continue;
      const z3::expr holds = theories->abstraction.of(circuit.termOf(lit.gate()));
      solver.add(z3::expr(context, termOf(!lit)) || (lit.negated() ? !holds : holds));
      ++clauses;
    }
  }

  void require(Lit root) {
    prepareFor({&root, 1});
    roots.push_back(root);
    std::vector<Lit> pending{root};
    while (!pending.empty()) {
      const Lit lit = pending.back();
      pending.pop_back();
      if (lit == always || required[lit.code()]) continue;
      required[lit.code()] = true;
      const auto operands = circuit.operands(lit.gate());
      if (circuit.kind(lit.gate()) == GateKind::And && !lit.negated()) {
        pending.insert(pending.end(), operands.rbegin(), operands.rend());
      } else if (operands.empty() || defined[lit.code()]) {
        addClause(always, std::array{lit});
      } else {
        expand(always, lit);
      }
    }
    defineAllUsed();
  }

  /// If so, sets the core. Z3 4.8.12 would give an empty one for a literal and its negation.
  bool isPlainlyContradictory(std::span<const Lit> assumptions) {
    std::unordered_set<std::uint32_t> earlier;
    for (const Lit lit : assumptions) {
      if (lit == never || earlier.contains((!lit).code())) {
        core = lit == never ? std::vector{never} : std::vector{!lit, lit};
        return true;
      }
      earlier.insert(lit.code());
    }
    return false;
  }

  Verdict check(std::span<const Lit> assumptions, Effort& budget) {
    core.clear();
    if (isPlainlyContradictory(assumptions)) return Verdict::Unsatisfiable;
    prepareFor(assumptions);
    z3::expr_vector assumed(context);
    for (const Lit lit : assumptions) {
      if (lit != always) assumed.push_back(z3::expr(context, use(lit)));
    }
    defineAllUsed();

    // Z3 counts taking clauses in as work too. It would start on them afresh after each budget that ran out.
    const Effort intake = budgets::effortPerClause * (clauses - std::exchange(checkedClauses, clauses));
    Effort total = budget == anyEffort || budget == 0 ? budget : budget + intake;
    const Verdict verdict =
        theories ? checkWithValues(assumptions, assumed, total) : session.check(solver, assumed, total);
    budget = std::min(budget, total);
    if (verdict == Verdict::Unsatisfiable) readCore(assumptions);
    return verdict;
  }

  Verdict checkWithValues(std::span<const Lit> assumptions, z3::expr_vector& assumed, Effort& budget) {
    std::vector<Lit> all = roots;
    all.insert(all.end(), assumptions.begin(), assumptions.end());
    assumed.push_back(theories->avoidsUndecided);
    for (int undecided = 0; undecided < budgets::undecidedTries;) {
      const Verdict verdict = session.check(solver, assumed, budget);
      if (verdict == Verdict::Unsatisfiable) {
        for (const z3::expr& blamed : solver.unsat_core()) {
          if (z3::eq(blamed, theories->avoidsUndecided)) return Verdict::OutOfBudget;
        }
      }
      if (verdict != Verdict::Satisfiable) return verdict;
      const z3::model model = solver.get_model();
      const Assignment structure(circuit, trueInputsOf(model));
      theories->solution = theories->abstraction.valuesIn(model);
      const std::vector<ValueSolver::Failure> failures =
          theories->values.solve(structure, justifyingAtoms(circuit, structure, all), theories->solution, budget);
      if (failures.empty()) return verdict;
      if (budget != anyEffort) budget -= std::min<Effort>(budget, clauses);
      if (budget == 0) break;
      theories->abstraction.refineProducts(model);
      for (const ValueSolver::Failure& failure : failures) learn(structure, failure);
      if (std::ranges::none_of(failures, &ValueSolver::Failure::isProved)) ++undecided;
    }
    return Verdict::OutOfBudget;
  }

  void learn(const Assignment& structure, const ValueSolver::Failure& failure) {
    std::vector<Lit> together = failure.atoms;
    for (const Lit atom : failure.atoms) addConditions(circuit, structure, atom, together);
    z3::expr_vector ways(context);
    if (!failure.isProved) ways.push_back(!theories->avoidsUndecided);
    for (const Lit lit : together) ways.push_back(z3::expr(context, use(!lit)));
    solver.add(z3::mk_or(ways));
    defineAllUsed();
  }

  void readCore(std::span<const Lit> assumptions) {
    std::unordered_set<Z3_ast> blamed;
    for (const z3::expr& term : solver.unsat_core()) blamed.insert(term);
    for (const Lit lit : assumptions) {
      if (blamed.contains(terms[lit.code()])) core.push_back(lit);
    }
  }

  std::vector<std::uint32_t> trueInputsOf(const z3::model& model) {
    std::vector<std::uint32_t> result;
    for (const std::uint32_t input : inputs) {
      Z3_func_decl constant = Z3_get_app_decl(context, Z3_to_app(context, terms[Lit(input, false).code()]));
      Z3_ast value = Z3_model_get_const_interp(context, model, constant);
      context.check_error();
      if (value != nullptr && Z3_get_bool_value(context, value) == Z3_L_TRUE) result.push_back(input);
    }
    return result;
  }
};

Solver::Solver(const Circuit& circuit, std::uint32_t seed, const Control& control)
    : state_(std::make_unique<State>(circuit, seed, control)) {}

Solver::~Solver() = default;

void Solver::require(Lit lit) {
  state_->session.guarded([&] { state_->require(lit); });
}

void Solver::requireAny(std::span<const Lit> lits) {
  state_->session.guarded([&] {
    state_->makeRoom();
    state_->addClause(always, lits);
    state_->defineAllUsed();
  });
}

Verdict Solver::check(std::span<const Lit> assumptions, Effort& budget) {
  return state_->session.guarded([&] { return state_->check(assumptions, budget); });
}

std::vector<std::uint32_t> Solver::trueInputs() const {
  return state_->session.guarded([&] { return state_->trueInputsOf(state_->solver.get_model()); });
}

Assignment Solver::solution() const {
  return {state_->circuit, trueInputs(), state_->theories ? state_->theories->solution : Valuation()};
}

Assignment Solver::withPlainValues(const Assignment& solution, std::span<const Lit> kept) {
  if (!state_->theories) return solution;
  std::vector<Lit> all = state_->roots;
  all.insert(all.end(), kept.begin(), kept.end());
  const std::vector<Lit> atoms = justifyingAtoms(state_->circuit, solution, all);
  return solution.with(state_->session.guarded([&] { return state_->theories->values.plainValues(solution, atoms); }));
}

const std::vector<Lit>& Solver::core() const {
  return state_->core;
}

std::size_t Solver::clauseCount() const {
  return state_->clauses;
}

}  // namespace specimen
