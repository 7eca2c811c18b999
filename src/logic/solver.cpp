#include "logic/solver.hpp"

#include <z3++.h>

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "logic/z3_session.hpp"

namespace specimen {

constexpr Effort effortPerClause = 8;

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

  State(const Circuit& gates, const Control& stop) : circuit(gates), control(stop) {}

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
      if (circuit.kind(lit.gate()) == GateKind::Input) inputs.push_back(lit.gate());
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
    }
  }

  void require(Lit root) {
    makeRoom();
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
    makeRoom();
    z3::expr_vector assumed(context);
    for (const Lit lit : assumptions) {
      if (lit != always) assumed.push_back(z3::expr(context, use(lit)));
    }
    defineAllUsed();

    // Z3 counts taking clauses in as work too. It would start on them afresh after each budget that ran out.
    const Effort intake = effortPerClause * (clauses - std::exchange(checkedClauses, clauses));
    Effort total = budget == anyEffort || budget == 0 ? budget : budget + intake;
    const Verdict verdict = session.check(solver, assumed, total);
    budget = std::min(budget, total);
    if (verdict == Verdict::Unsatisfiable) readCore(assumptions);
    return verdict;
  }

  void readCore(std::span<const Lit> assumptions) {
    std::unordered_set<Z3_ast> blamed;
    for (const z3::expr& term : solver.unsat_core()) blamed.insert(term);
    for (const Lit lit : assumptions) {
      if (blamed.contains(terms[lit.code()])) core.push_back(lit);
    }
  }

  std::vector<std::uint32_t> trueInputs() {
    const z3::model model = solver.get_model();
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
    : state_(std::make_unique<State>(circuit, control)) {
  z3::params parameters = state_->session.parameters();
  parameters.set("random_seed", seed);
  // The first of a logic's two solvers is not incremental.
  parameters.set("ignore_solver1", true);
  state_->solver.set(parameters);
}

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
  return state_->session.guarded([&] { return state_->trueInputs(); });
}

const std::vector<Lit>& Solver::core() const {
  return state_->core;
}

std::size_t Solver::clauseCount() const {
  return state_->clauses;
}

}  // namespace specimen
