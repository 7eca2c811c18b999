#include "support/inputs.hpp"

namespace specimen {

Model Inputs::model(std::string_view text, Dialect dialect) {
  return readModel(sources.add("model.use", text), {}, dialect);
}

ScriptState Inputs::state(const Model& model, std::string_view script) {
  return readScript(model, sources.add("state.soil", script), sources, control, warnings);
}

Expr Inputs::expression(const ScriptState& state, std::string_view text) {
  return readExpression(sources.add("--expr", text), state);
}

Bounds Inputs::bounds(const Model& model, std::string_view text, const std::optional<std::string>& section) {
  return readBounds(model, sources.add("bounds.properties", text), section, warnings);
}

std::vector<Term> Inputs::terms(const Model& model, std::string_view text) {
  return readTerms(model, sources.add("terms.ct", text));
}

std::filesystem::path projectPath(std::string_view relative) {
  return std::filesystem::path(SPECIMEN_ROOT) / relative;
}

}  // namespace specimen
