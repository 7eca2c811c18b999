#include "search/reachable.hpp"

#include <set>

namespace specimen {

void forEachReachable(const Model& model, std::vector<const Expr*> roots,
                      const std::function<void(const Expr&)>& visit) {
  std::set<const Expr*> seen(roots.begin(), roots.end());
  const auto reach = [&](const std::optional<Expr>& body) {
    if (body && seen.insert(&*body).second) roots.push_back(&*body);
  };
  for (const End& end : model.ends) reach(end.derivation);
  while (!roots.empty()) {
    const Expr* root = roots.back();
    roots.pop_back();
    forEachNode(*root, [&](const Expr& expr) {
      visit(expr);
      if (const auto* attribute = expr.as<node::Attribute>()) reach(model.attributes[attribute->attribute].derivation);
      if (const auto* call = expr.as<node::Call>()) {
        for (const ClassId receiver : model.classes[model.operations[call->operation].owner].descendants) {
          reach(model.operations[model.dispatch(call->operation, receiver)].query);
        }
      }
    });
  }
}

}  // namespace specimen
