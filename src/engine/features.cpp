#include "engine/features.hpp"

#include "engine/reachable_expressions.hpp"
#include "model/navigation.hpp"

namespace specimen {

Features featuresReadBy(const Model& model, const Expr& root) {
  Features features;
  const auto addLinks = [&](AssociationId association) {
    for (const std::vector<EndId>& ends : contributorsOf(model, association))
      features.associations.insert(model.ends[ends.front()].association);
  };
  forEachRunBy(model, {&root}, [&](const Expr& expr) {
    if (const auto* read = expr.as<node::Attribute>()) features.attributes.insert(read->attribute);
    if (const auto* navigation = expr.as<node::Navigate>()) addLinks(model.ends[navigation->to].association);
    if (const auto* links = expr.as<node::AllLinks>()) addLinks(links->association);
    if (const auto* all = expr.as<node::AllInstances>())
      features.classes.insert(model.classes[all->cls].descendants.begin(), model.classes[all->cls].descendants.end());
  });
  return features;
}

}  // namespace specimen
