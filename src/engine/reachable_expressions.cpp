#include "engine/reachable_expressions.hpp"

#include <set>

#include "base/vectors.hpp"

namespace specimen {

std::vector<const Expr*> rootsOf(const Model& model, std::span<const Term> terms) {
  std::vector<const Expr*> roots = mapped(model.invariants, [](const Invariant& invariant) { return &invariant.body; });
  for (const Term& term : terms) roots.push_back(&term.expr);
  return roots;
}

void forEachRunBy(const Model& model, std::vector<const Expr*> roots, const std::function<void(const Expr&)>& visit) {
  std::set<const Expr*> seen(roots.begin(), roots.end());
  while (!roots.empty()) {
    const Expr* root = roots.back();
    roots.pop_back();
    forEachNode(*root, [&](const Expr& expr) {
      visit(expr);
      for (const Expr* body : bodiesRunBy(model, expr)) {
        if (body != nullptr && seen.insert(body).second) roots.push_back(body);
      }
    });
  }
}

void forEachReachable(const Model& model, std::vector<const Expr*> roots,
                      const std::function<void(const Expr&)>& visit) {
  for (const End& end : model.ends) {
    if (end.derivation) roots.push_back(&*end.derivation);
  }
  forEachRunBy(model, std::move(roots), visit);
}

}  // namespace specimen
