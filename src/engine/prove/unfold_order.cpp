// The unfolder's rules for the order of the objects at an association end.
#include "engine/prove/unfolder.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {

bool Unfolder::readsOrderOfEnd(const Expr& expr) const {
  if (!expr.is(Op::First) && !expr.is(Op::Last) && !expr.is(Op::At) && !expr.is(Op::IndexOf)) return false;
  const Expr& source = expr.operands.front();
  const auto* navigation = source.as<node::Navigate>();
  return navigation != nullptr && source.operands.size() == 1 && source.type.is(TypeKind::Collection) &&
         isOrdered(source.type.collection) && objects_.hasPlainLinks(model_.ends[navigation->to].association) &&
         (expr.operands.size() == 1 || isScalarType(model_, expr.operands[1].type));
}

/// Counted from 1, and different for all partners. It means nothing for another object.
TermId Unfolder::positionOf(const node::Navigate& end, const Member& source, const Member& partner) {
  std::map<std::uint32_t, TermId>& positions = positions_[{end.to, source.id}];
  if (const auto known = positions.find(partner.id); known != positions.end()) return known->second;
  const TermId position = circuit_.variable(Value::integer(1));
  const Lit isPartner = objects_.linked(end.from, source, end.to, partner);
  if (!source.isProbe && !partner.isProbe) {
    const TermId size = sizeOf(partners(end.from, end.to, source));
    std::vector<Lit> conditions{relateTerms(circuit_, Op::Less, circuit_.terms().integer(0), position),
                                !relateTerms(circuit_, Op::Less, size, position)};
    for (const auto& [other, theirs] : positions) {
      if (world_[other].isProbe) continue;
      const Lit isPartnerToo = objects_.linked(end.from, source, end.to, world_[other]);
      conditions.push_back(circuit_.implies(isPartnerToo, !relateTerms(circuit_, Op::Equal, position, theirs)));
    }
    world_.assume(circuit_.implies(isPartner, circuit_.all(std::move(conditions))));
  }
  return positions[partner.id] = position;
}

/// Null if the object is no partner.
Sym Unfolder::indexOf(const node::Navigate& end, const Member& source, const Sym& object) {
  std::vector<Guarded<Sym>> found;
  for (const Case& each : object.cases()) {
    const Member* partner = objects_.objectIn(each);
    if (partner == nullptr || !model_.isKindOf({partner->pool}, model_.ends[end.to].cls)) continue;
    const Lit isPartner = circuit_.both(each.guard, objects_.linked(end.from, source, end.to, *partner));
    found.push_back({isPartner, symOf(circuit_.terms(), positionOf(end, source, *partner))});
  }
  return mergeOrNull(circuit_, std::move(found));
}

/// Null if there is no such position.
Sym Unfolder::partnerAt(const node::Navigate& end, const Member& source, TermId position) {
  if (const auto known = partnersAt_.find({end.to, source.id, position}); known != partnersAt_.end())
    return known->second;
  Sym& partner = partnersAt_[{end.to, source.id, position}];
  partner = objects_.anyValue(Type::of(model_.ends[end.to].cls), false, source.isProbe).value;
  if (source.isProbe) return partner;
  world_.assumeLater([=, this, &end, &source] {
    const TermId size = sizeOf(partners(end.from, end.to, source));
    const Lit isPositive = relateTerms(circuit_, Op::Less, circuit_.terms().integer(0), position);
    const Lit isInRange = circuit_.both(isPositive, !relateTerms(circuit_, Op::Less, size, position));
    return circuit_.choose(isInRange, objects_.equal(indexOf(end, source, partner), symOf(circuit_.terms(), position)),
                           isNull(partner));
  });
  return partner;
}

Operand Unfolder::readOrder(const Expr& expr, const Frame& frame) {
  const node::Navigate& end = *expr.operands.front().as<node::Navigate>();
  const Sym receiver = value(expr.operands.front().operands.front(), frame).value;
  const Sym argument = expr.operands.size() > 1 ? value(expr.operands[1], frame).value : Sym(Value::integer(1));
  return forEachObject(receiver, [&](const Member& source) {
    if (expr.is(Op::IndexOf)) return Operand{failingAs(model_.dialect, circuit_, indexOf(end, source, argument))};
    const auto [isNumber, position] = numberTermIn(circuit_, argument);
    const Sym found = partnerAt(end, source, expr.is(Op::Last) ? sizeOf(partners(end.from, end.to, source)) : position);
    return Operand{failingAs(model_.dialect, circuit_, choose(circuit_, isNumber, found, Sym()))};
  });
}

}  // namespace specimen
