#include "search/reachable.hpp"

#include <set>

#include "model/navigation.hpp"

namespace specimen {

std::vector<const Expr*> rootsOf(const Model& model, std::span<const Term> terms) {
  std::vector<const Expr*> roots;
  roots.reserve(model.invariants.size() + terms.size());
  for (const Invariant& invariant : model.invariants) roots.push_back(&invariant.body);
  for (const Term& term : terms) roots.push_back(&term.expr);
  return roots;
}

void forEachRunBy(const Model& model, std::vector<const Expr*> roots, const std::function<void(const Expr&)>& visit) {
  std::set<const Expr*> seen(roots.begin(), roots.end());
  const auto reach = [&](const std::optional<Expr>& body) {
    if (body && seen.insert(&*body).second) roots.push_back(&*body);
  };
  while (!roots.empty()) {
    const Expr* root = roots.back();
    roots.pop_back();
    forEachNode(*root, [&](const Expr& expr) {
      visit(expr);
      if (const auto* attribute = expr.as<node::Attribute>()) reach(model.attributes[attribute->attribute].derivation);
      if (const auto* navigation = expr.as<node::Navigate>()) {
        for (const auto& ends : contributorsOf(model, model.ends[navigation->to].association)) {
          for (const EndId end : ends) reach(model.ends[end].derivation);
        }
      }
      if (const auto* call = expr.as<node::Call>()) {
        for (const ClassId receiver : model.classes[model.operations[call->operation].owner].descendants) {
          reach(model.operations[model.dispatch(call->operation, receiver)].query);
        }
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

const Expr* onlyQueryOf(const Model& model, OperationId operation) {
  const Operation& called = model.operations[operation];
  for (const ClassId receiver : model.classes[called.owner].descendants) {
    if (model.dispatch(operation, receiver) != operation) return nullptr;
  }
  return called.query ? &*called.query : nullptr;
}

}  // namespace specimen
