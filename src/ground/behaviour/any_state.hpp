#pragma once

#include "ground/behaviour/snapshot.hpp"

namespace specimen {

/// A state for the solver to choose, valid or not.
struct OpenState {
  Content content;
  Lit isInBounds;         ///< Elsewhere the content means nothing.
  std::vector<Lit> soft;  ///< For few objects and links, and plain values.
};

/// It has the universe's given objects, up to `counts` more of each class, and values of the bounds.
OpenState anyState(RunContext& context, const ClassCounts& counts);

/// Any state with the objects, links and cases of values that `shapes` may have, however those depend on each other
/// there. `shapes` may be of another circuit.
OpenState anyStateLike(Circuit& circuit, const Content& shapes);

/// Where the two states differ in anything that a trace records.
Lit statesDiffer(Circuit& circuit, const Content& one, const Content& other);

}  // namespace specimen
