#include "engine/model_copy.hpp"

#include "ground/requirement_logic.hpp"

namespace specimen {

ModelCopy::ModelCopy(Circuit& circuit, const Setting& setting)
    : objects_(circuit, setting.demands, setting.space),
      grounder_(circuit, objects_, setting.relaxation, setting.unrolling, setting.control) {}

ModelCopy::ModelCopy(Circuit& circuit, const Setting& setting, const Content& content)
    : objects_(circuit, setting.demands, setting.space, content),
      grounder_(circuit, objects_, setting.relaxation, setting.unrolling, setting.control) {}

Unrolled<Lit> ModelCopy::meets(std::span<const Requirement> requirements) {
  Circuit& circuit = grounder_.circuit();
  std::vector<Lit> conditions{objects_.wellFormed()};
  std::vector<Lit> cutOffs;
  for (const Requirement& requirement : requirements) {
    const auto [holds, cutOff] = literalOf(grounder_, requirement);
    conditions.push_back(circuit.either(holds, cutOff));
    cutOffs.push_back(cutOff);
  }
  return {circuit.all(std::move(conditions)), circuit.any(std::move(cutOffs))};
}

Sym ModelCopy::guessValue(const Expr& expr, std::vector<Sym> frame) {
  return grounder_.run([&] { return grounder_.call(expr, std::move(frame)); }).value;
}

}  // namespace specimen
