#include "model/variant.hpp"

namespace specimen {

bool Site::differs(const Value& one, const Value& other) const {
  return kind == SiteKind::Invariant || isContract() ? one.isTrue() != other.isTrue() : one != other;
}

Expr quantified(const Invariant& invariant, Expr body) {
  const Type context = Type::of(invariant.context);
  node::Loop loop{invariant.existential ? LoopKind::Exists : LoopKind::ForAll};
  for (Slot slot = 0; slot < invariant.variableCount; ++slot) loop.variables.push_back({"", context, slot});
  std::vector<Expr> operands;
  operands.push_back(makeExpr(node::AllInstances{invariant.context}, Type::of(CollectionKind::Set, context), {}));
  operands.push_back(std::move(body));
  return makeExpr(std::move(loop), Type::of(TypeKind::Boolean), {}, std::move(operands));
}

std::vector<ClassId> classesInSlot(const Model& model, const Site& site, Slot slot) {
  std::vector<ClassId> classes = model.classes[site.frame[slot].classId()].descendants;
  const bool isReceiver = slot == 0 && (site.isContract() || site.kind == SiteKind::Query);
  std::erase_if(classes, [&](ClassId cls) {
    return !model.classes[cls].hasObjects() || (isReceiver && model.dispatch(site.operation, cls) != site.operation);
  });
  return classes;
}

}  // namespace specimen
