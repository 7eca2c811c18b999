#pragma once

#include <vector>

#include "ground/grounder.hpp"
#include "random.hpp"

namespace specimen {

struct Sample {
  Assignment assignment;
  ObjectModel objects;
};

/// A problem grounded without most of its rules, and some random solutions of that.
struct SampledSpace {
  Control control;
  Demands demands;
  Relaxation relaxation;
  Circuit circuit;
  SymbolicModel objects;
  Grounder grounder;
  std::vector<Sample> samples;

  /// It has fewer samples if the solver finds none.
  SampledSpace(const Problem& problem, std::size_t count, Dice& random);
};

/// Takes a term of the form `C.allInstances->collectNested(x | body)` out of the wrapping in which the generator
/// catches the invalid value of each object. Any other term stays as it is.
Expr unwrapped(const Expr& term);

}  // namespace specimen
