#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "logic/solver.hpp"

namespace specimen {

/// The sum of `constant` and each variable times its coefficient.
struct LinearSum {
  std::vector<std::pair<std::uint32_t, std::int64_t>> terms;  ///< Variable, coefficient.
  std::int64_t constant = 0;

  LinearSum& add(const LinearSum& other, std::int64_t factor = 1);
};

/// "`sum` is not negative, or one of `unless` is not."
struct Inequality {
  LinearSum sum;
  std::vector<LinearSum> unless;
};

/// Inequalities over natural numbers, in groups that each check switches on or off.
class LinearSystem {
 public:
  explicit LinearSystem(const Control& control);
  LinearSystem(const LinearSystem&) = delete;
  LinearSystem& operator=(const LinearSystem&) = delete;
  ~LinearSystem();

  LinearSum newVariable();
  /// Groups are numbered from 0 in the order in which they are added.
  std::size_t addGroup(std::span<const Inequality> inequalities);

  Verdict check(std::span<const std::size_t> groups, Effort& budget);
  /// After Satisfiable: moves on to a solution of the same groups with the least `objective` that the budget finds.
  void minimise(const LinearSum& objective, Effort& budget);
  /// After Satisfiable. Saturates at the largest std::int64_t.
  std::int64_t valueOf(const LinearSum& sum) const;
  /// After Unsatisfiable: groups that suffice for the contradiction.
  const std::vector<std::size_t>& core() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace specimen
