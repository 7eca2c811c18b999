#include "jobs/open_terms.hpp"

#include <algorithm>
#include <array>

#include "search/reachable.hpp"

namespace specimen {

Expr withVariablesBound(Expr body) {
  if (body.freeVariables.empty()) return body;
  const Type any = Type::of(TypeKind::Any);
  const Type bag = Type::of(CollectionKind::Bag, any);
  node::Loop loop{LoopKind::CollectNested, {}};
  for (const Slot slot : body.freeVariables) loop.variables.push_back({"", any, slot});
  return makeExpr(std::move(loop), bag, {}, {makeExpr(node::CollectionLiteral{}, bag, {}), std::move(body)});
}

bool examinesText(const Model& model, const Expr& expr) {
  constexpr std::array examining{Op::Length,     Op::Substring,  Op::CharacterAt, Op::Find,   Op::FindLast,
                                 Op::Characters, Op::StartsWith, Op::EndsWith,    Op::Matches};
  bool examines = false;
  forEachRunBy(model, {&expr}, [&](const Expr& part) {
    examines = examines || std::ranges::any_of(examining, [&](Op op) { return part.is(op); });
  });
  return examines;
}

}  // namespace specimen
