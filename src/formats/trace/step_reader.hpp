#pragma once

#include <optional>
#include <vector>

#include "base/control.hpp"
#include "formats/ocl/names.hpp"
#include "model/objects/trace.hpp"

namespace specimen {

/// A call of which some arguments may be left open.
struct OpenCall {
  OperationId operation;
  std::vector<std::optional<Value>> arguments;  ///< Receiver first, which is never open.
};

/// Reads the parts of a trace, and the simulator's commands, in the state whose objects they name.
/// All functions throw InputError. The model and the control must outlive it.
class StepReader {
 public:
  StepReader(const Model& model, const Control& control) : model_(model), control_(control), names_(model) {}

  /// The receiver may be left out where only one object has the operation.
  OpenCall openCall(Span text, const ObjectModel& state) const;
  Call call(Span text, const ObjectModel& state) const;
  Value value(Span text, const ObjectModel& state) const;
  /// Lines of SOIL or, for a net, of a marking. The empty span changes nothing.
  void apply(Span changes, ObjectModel& state) const;

 private:
  const Model& model_;
  const Control& control_;
  Names names_;
};

}  // namespace specimen
