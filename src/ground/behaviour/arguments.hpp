#pragma once

#include <optional>

#include "ground/behaviour/snapshot.hpp"

namespace specimen {

/// The frame of a call, for the solver to choose.
struct OpenArguments {
  std::vector<Sym> frame;
  Lit areValid;             ///< They are defined values of their domains. Elsewhere the frame means nothing.
  std::vector<Lit> wishes;  ///< For plain values.
};

enum class ArgumentValues {
  OfBounds,
  AlsoCompared,  ///< And those that the preconditions and guards compare an argument with.
};

/// A value in `fixed`, which goes by slot, is the only one of its argument.
OpenArguments anyArguments(const RunContext& context, Snapshot& state, OperationId operation, ArgumentValues values,
                           std::span<const std::optional<Value>> fixed = {});

/// The same frame wherever the preconditions hold, with fewer cases: all that follows from it is smaller.
std::vector<Sym> narrowed(Snapshot& state, OperationId operation, std::vector<Sym> frame);

}  // namespace specimen
