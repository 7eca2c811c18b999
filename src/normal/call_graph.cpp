#include "normal/call_graph.hpp"

#include <algorithm>

#include "model/navigation.hpp"
#include "normal/trees.hpp"

namespace specimen {

std::vector<const Expr*> bodiesRunBy(const Model& model, const Expr& node) {
  std::vector<const Expr*> bodies;
  const auto addDerivations = [&](AssociationId association) {
    for (const auto& ends : contributorsOf(model, association)) {
      for (const EndId end : ends) {
        if (model.ends[end].derivation) bodies.push_back(&*model.ends[end].derivation);
      }
    }
  };
  if (const auto* read = node.as<node::Attribute>(); read != nullptr && model.attributes[read->attribute].derivation)
    bodies.push_back(&*model.attributes[read->attribute].derivation);
  if (const auto* navigation = node.as<node::Navigate>()) addDerivations(model.ends[navigation->to].association);
  if (const auto* links = node.as<node::AllLinks>()) addDerivations(links->association);
  if (const auto* call = node.as<node::Call>()) {
    for (const ClassId receiver : model.classes[model.operations[call->operation].owner].descendants) {
      const std::optional<Expr>& query = model.operations[model.dispatch(call->operation, receiver)].query;
      const Expr* body = query ? &*query : nullptr;
      if (std::ranges::find(bodies, body) == bodies.end()) bodies.push_back(body);
    }
  }
  return bodies;
}

const Expr* onlyQueryOf(const Model& model, OperationId operation) {
  const Operation& called = model.operations[operation];
  for (const ClassId receiver : model.classes[called.owner].descendants) {
    if (model.dispatch(operation, receiver) != operation) return nullptr;
  }
  return called.query ? &*called.query : nullptr;
}

std::vector<Body> bodiesOf(const Model& model) {
  std::vector<Body> bodies;
  for (const Attribute& attribute : model.attributes) {
    if (attribute.derivation) bodies.push_back({&*attribute.derivation});
  }
  for (const End& end : model.ends) {
    if (end.derivation) bodies.push_back({&*end.derivation, model.associations[end.association].ends.size() - 1});
  }
  for (const Operation& operation : model.operations) {
    if (operation.query) bodies.push_back({&*operation.query, 1, operation.parameters.size()});
  }
  return bodies;
}

/// A body gets its size once all that it runs have theirs, so those that lead to a cycle never do.
CallGraph::CallGraph(const Model& model) {
  // Sizes may double with each level of calls.
  constexpr std::size_t largest = std::size_t{1} << 30U;
  struct Waiting {
    std::size_t calls = 0;
    std::size_t size = 0;
  };
  std::unordered_map<const Expr*, Waiting> waiting;
  std::unordered_map<const Expr*, std::vector<const Expr*>> callers;
  std::vector<const Expr*> ready;
  for (const Body& body : bodiesOf(model)) {
    Waiting& own = waiting[body.expr] = {.size = nodeCount(*body.expr)};
    forEachNode(*body.expr, [&](const Expr& part) {
      for (const Expr* callee : bodiesRunBy(model, part)) {
        callers[callee].push_back(body.expr);
        ++own.calls;
      }
    });
    if (own.calls == 0) ready.push_back(body.expr);
  }
  while (!ready.empty()) {
    const Expr* body = ready.back();
    ready.pop_back();
    const std::size_t size = sizes_[body] = waiting[body].size;
    for (const Expr* caller : callers[body]) {
      Waiting& theirs = waiting[caller];
      theirs.size = std::min(largest, theirs.size + size);
      if (--theirs.calls == 0) ready.push_back(caller);
    }
  }
}

std::optional<std::size_t> CallGraph::unfoldedSize(const Expr* body) const {
  const auto found = sizes_.find(body);
  return found != sizes_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace specimen
