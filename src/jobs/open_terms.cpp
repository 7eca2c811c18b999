#include "jobs/open_terms.hpp"

namespace specimen {

Expr withVariablesBound(Expr body) {
  if (body.freeVariables.empty()) return body;
  const Type any = Type::of(TypeKind::Any);
  const Type bag = Type::of(CollectionKind::Bag, any);
  node::Loop loop{LoopKind::CollectNested, {}};
  for (const Slot slot : body.freeVariables) loop.variables.push_back({"", any, slot});
  return makeExpr(std::move(loop), bag, {}, {makeExpr(node::CollectionLiteral{}, bag, {}), std::move(body)});
}

}  // namespace specimen
