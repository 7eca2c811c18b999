#pragma once

#include <span>

#include "ground/grounder.hpp"

namespace specimen {

/// One of several object models that share a circuit, and so may depend on each other.
class ModelCopy {
 public:
  /// What they all have in common.
  struct Setting {
    const Demands& demands;
    Relaxation relaxation;
    Space space;
    std::size_t unrolling = 0;
    const Control& control;
  };

  /// Any object model of the space.
  ModelCopy(Circuit& circuit, const Setting& setting);
  ModelCopy(Circuit& circuit, const Setting& setting, const Content& content);

  const SymbolicModel& objects() const { return objects_; }
  /// Where it is well formed and meets all the requirements, as far as they were unrolled.
  Unrolled<Lit> meets(std::span<const Requirement> requirements);
  /// Arbitrary where evaluation would go past what was unrolled.
  Sym guessValue(const Expr& expr, std::vector<Sym> frame);

 private:
  SymbolicModel objects_;
  Grounder grounder_;
};

}  // namespace specimen
