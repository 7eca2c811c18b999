#include "logic/linear.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "logic/z3_session.hpp"

namespace specimen {

LinearSum& LinearSum::add(const LinearSum& other, std::int64_t factor) {
  for (const auto& [variable, coefficient] : other.terms) terms.emplace_back(variable, coefficient * factor);
  constant += other.constant * factor;
  return *this;
}

struct LinearSystem::State {
  Z3Session session;
  z3::context& context{session.context()};
  z3::solver solver{context, z3::solver::simple()};
  z3::expr_vector variables{context};
  z3::expr_vector switches{context};
  std::unordered_map<unsigned, std::size_t> groupOfSwitch;
  z3::expr_vector assumed{context};
  std::optional<z3::model> solution;
  std::vector<std::size_t> core;

  explicit State(const Control& control) : session(control) { solver.set(session.parameters()); }

  z3::expr fresh(const z3::sort& sort) { return {context, Z3_mk_fresh_const(context, "n", sort)}; }

  z3::expr termOf(const LinearSum& sum) {
    z3::expr_vector parts(context);
    parts.push_back(context.int_val(sum.constant));
    for (const auto& [variable, coefficient] : sum.terms) {
      parts.push_back(context.int_val(coefficient) * variables[static_cast<int>(variable)]);
    }
    return z3::sum(parts);
  }

  Verdict check(Effort& budget) {
    const Verdict verdict = session.check(solver, assumed, budget);
    if (verdict == Verdict::Satisfiable) solution = solver.get_model();
    return verdict;
  }
};

LinearSystem::LinearSystem(const Control& control) : state_(std::make_unique<State>(control)) {}

LinearSystem::~LinearSystem() = default;

LinearSum LinearSystem::newVariable() {
  return state_->session.guarded([this] {
    state_->variables.push_back(state_->fresh(state_->context.int_sort()));
    state_->solver.add(state_->variables.back() >= 0);
    return LinearSum{.terms = {{state_->variables.size() - 1, 1}}};
  });
}

std::size_t LinearSystem::addGroup(std::span<const Inequality> inequalities) {
  return state_->session.guarded([&] {
    const z3::expr isOn = state_->fresh(state_->context.bool_sort());
    for (const Inequality& inequality : inequalities) {
      z3::expr holds = state_->termOf(inequality.sum) >= 0;
      for (const LinearSum& excuse : inequality.unless) holds = holds || state_->termOf(excuse) >= 0;
      state_->solver.add(z3::implies(isOn, holds));
    }
    const std::size_t group = state_->switches.size();
    state_->switches.push_back(isOn);
    state_->groupOfSwitch[isOn.id()] = group;
    return group;
  });
}

Verdict LinearSystem::check(std::span<const std::size_t> groups, Effort& budget) {
  return state_->session.guarded([&] {
    state_->assumed.resize(0);
    for (const std::size_t group : groups) state_->assumed.push_back(state_->switches[static_cast<int>(group)]);
    const Verdict verdict = state_->check(budget);
    state_->core.clear();
    if (verdict == Verdict::Unsatisfiable) {
      for (const z3::expr& isOn : state_->solver.unsat_core())
        state_->core.push_back(state_->groupOfSwitch.at(isOn.id()));
      std::ranges::sort(state_->core);
    }
    return verdict;
  });
}

void LinearSystem::minimise(const LinearSum& objective, Effort& budget) {
  state_->session.guarded([&] {
    // The first solution is mostly the least already, so step down from it in growing strides.
    for (std::int64_t stride = 1; stride > 0 && budget > 0;) {
      state_->solver.push();
      state_->solver.add(state_->termOf(objective) <= state_->context.int_val(valueOf(objective) - stride));
      stride = state_->check(budget) == Verdict::Satisfiable ? 2 * stride : stride / 2;
      state_->solver.pop();
    }
  });
}

std::int64_t LinearSystem::valueOf(const LinearSum& sum) const {
  return state_->session.guarded([&] {
    std::int64_t value = 0;
    const bool fits = state_->solution->eval(state_->termOf(sum), true).is_numeral_i64(value);
    return fits ? value : std::numeric_limits<std::int64_t>::max();
  });
}

const std::vector<std::size_t>& LinearSystem::core() const {
  return state_->core;
}

}  // namespace specimen
