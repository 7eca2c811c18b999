#pragma once

#include <optional>

#include "ground/behaviour/snapshot.hpp"

namespace specimen {

/// The frame of a call, for the solver to choose.
struct OpenArguments {
  std::vector<Sym> frame;
  Lit areValid;            ///< They are defined values of their domains. Elsewhere the frame means nothing.
  std::vector<Lit> soft;   ///< For plain values.
  bool isPartial = false;  ///< A collection may be larger than the frame has room for.
  Lit isOversized;         ///< Where the preconditions may accept such a collection.
};

enum class ArgumentValues { OfBounds, Any };

/// A value in `fixed`, which goes by slot, is the only one of its argument.
OpenArguments anyArguments(const RunContext& context, Snapshot& state, OperationId operation, ArgumentValues values,
                           std::span<const std::optional<Value>> fixed = {});

/// The calls that a question is about.
enum class Calls {
  Accepted,
  AlsoRefused,  ///< For each way in which the parts of the preconditions can turn out, one.
};

/// As `anyArguments`, but an Integer has only a few values where those are shown to give all these calls. The frame
/// is thus fit only for this state and this model.
OpenArguments relevantArguments(const RunContext& context, Snapshot& state, OperationId operation,
                                ArgumentValues values, Calls calls, std::span<const std::optional<Value>> fixed = {});

/// The same frame wherever the preconditions hold, with fewer cases: all that follows from it is smaller.
std::vector<Sym> narrowed(Snapshot& state, OperationId operation, std::vector<Sym> frame);

}  // namespace specimen
