#pragma once

#include <z3++.h>

#include <functional>
#include <set>
#include <unordered_map>

#include "logic/circuit.hpp"

namespace specimen {

/// What the solver of the structure knows of terms: linear arithmetic, and which strings are equal and how long they
/// are. Any other application is an unknown with a few axioms, so this is a relaxation.
class Abstraction {
 public:
  /// `conditionOf` gives a formula that is equivalent to the literal.
  Abstraction(const Circuit& circuit, z3::solver& solver, std::function<z3::expr(Lit)> conditionOf);

  /// Adds the axioms that it needs to the solver.
  z3::expr of(TermId term);
  /// The model's numbers. Other variables have their plain values.
  Valuation valuesIn(const z3::model& model) const;
  /// Makes each product with a whole factor exact where that has its value in the model, and bounds it elsewhere.
  void refineProducts(const z3::model& model);

 private:
  struct WholeMultiple {
    z3::expr product;
    z3::expr whole;
    z3::expr other;
    std::set<Number> exactAt;
  };

  z3::expr translate(const TermNode& node);
  z3::expr ofString(const TermNode& node, std::span<const z3::expr> operands);
  z3::expr ofNumber(const TermNode& node, std::span<const z3::expr> operands);
  z3::sort sortFor(Sort sort) const;

  const Circuit& circuit_;
  z3::solver& solver_;
  z3::context& context_;
  std::function<z3::expr(Lit)> conditionOf_;
  z3::sort strings_;
  z3::func_decl length_;
  z3::func_decl place_;  ///< Keeps the constant strings apart.
  int constants_ = 0;
  std::vector<WholeMultiple> multiples_;
  std::unordered_map<std::uint32_t, z3::expr> images_;
  std::vector<std::pair<std::uint32_t, z3::expr>> numbers_;  ///< The variables.
};

}  // namespace specimen
