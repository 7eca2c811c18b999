#include "jobs/mutation/witness.hpp"

#include <fmt/format.h>

#include "formats/ocl/literal.hpp"
#include "formats/soil/write_script.hpp"

namespace specimen {

std::string witnessScript(const Witness& witness) {
  std::string script = soilScript(witness.before ? *witness.before : witness.objects);
  if (!witness.operation) return script;
  const Model& model = witness.objects.model();
  const Operation& operation = model.operations[*witness.operation];
  std::vector<std::string> arguments;
  arguments.reserve(operation.parameters.size());
  for (const Parameter& parameter : operation.parameters) {
    arguments.push_back(literalOf(model, witness.frame[arguments.size() + 1], parameter.type));
  }
  const std::string receiver = referenceTo(model, *witness.frame.front().asObject());
  const std::string call = fmt::format("{}({})", operation.name, fmt::join(arguments, ", "));
  if (operation.query) return script + fmt::format("!answer := {}.{}\n", receiver, call);
  if (operation.body) return script + fmt::format("!{}.{}\n", receiver, call);
  script += fmt::format("!openter {} {}\n", receiver, call);
  if (!witness.before) return script;
  const std::string result = operation.result ? " " + literalOf(model, witness.frame.back(), *operation.result) : "";
  return script + soilChanges(*witness.before, witness.objects) + fmt::format("!opexit{}\n", result);
}

}  // namespace specimen
