#include "engine/strategies/symmetry.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/budgets.hpp"
#include "engine/reachable_expressions.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

void markClassesIn(const Model& model, const Type& type, Table<ClassId, bool>& marked) {
  const bool mayHoldAnything =
      type.is(TypeKind::Any) ||
      (type.is(TypeKind::Class) && model.classes[type.classId()].kind != ClassKind::Class && holdsObjects(model, type));
  if (mayHoldAnything) std::fill(marked.begin(), marked.end(), true);
  if (type.is(TypeKind::Class)) {
    for (const ClassId cls : model.classes[type.classId()].descendants) marked[cls] = true;
  }
  for (const Type& part : type.parts) markClassesIn(model, part, marked);
}

void markUnorderedIn(const Model& model, const Type& type, Table<ClassId, bool>& marked) {
  // In OMG's dialect, an OclAny may be a Set.
  if (type.is(TypeKind::Any) && model.dialect == Dialect::Omg) markClassesIn(model, type, marked);
  if (!type.is(TypeKind::Collection)) return;
  (isOrdered(type.collection) ? markUnorderedIn : markClassesIn)(model, type.element(), marked);
}

bool hasDerivedLinks(const Model& model, EndId end) {
  return std::ranges::any_of(contributorsOf(model, model.ends[end].association), [&](const std::vector<EndId>& ends) {
    return model.isComputed(model.ends[ends.front()].association);
  });
}

void markRevealed(const Model& model, const Expr& expr, Table<ClassId, bool>& marked) {
  const bool mayBeOrdered = expr.type.is(TypeKind::Collection) && expr.type.collection != CollectionKind::Set &&
                            expr.type.collection != CollectionKind::Bag;
  const auto* navigation = expr.as<node::Navigate>();
  const bool ordersByName =
      expr.is(LoopKind::Closure) || (navigation != nullptr && hasDerivedLinks(model, navigation->to));
  if (expr.as<node::ObjectNamed>() != nullptr || (mayBeOrdered && ordersByName))
    markClassesIn(model, expr.type, marked);
  if (expr.is(Op::ToString)) markClassesIn(model, expr.operands[0].type, marked);
  if (expr.is(LoopKind::Any) || expr.as<node::Iterate>() != nullptr)
    markUnorderedIn(model, expr.operands[0].type, marked);
  if (!mayBeOrdered || (expr.as<node::Builtin>() == nullptr && expr.as<node::Loop>() == nullptr)) return;
  for (const Expr& operand : expr.operands) markUnorderedIn(model, operand.type, marked);
}

using Pairs = std::vector<std::pair<Lit, Lit>>;

/// The literals of a value that holds no objects and has a fixed layout, most telling first.
std::vector<Lit> literalsOf(const Sym& field) {
  std::vector<Lit> literals;
  for (const Case& each : field.cases()) {
    if (const auto* quantity = each.as<Quantity>()) {
      literals.push_back(each.guard);
      for (auto bit : std::ranges::reverse_view(quantity->numerator.bits)) literals.push_back(!bit);
    } else if (each.value() != nullptr && each.value()->asObject() == nullptr &&
               each.value()->asCollection() == nullptr && each.value()->asTuple() == nullptr) {
      literals.push_back(each.guard);
    } else {
      return {};
    }
  }
  return literals;
}

bool hasPlainKeys(const Model& model, const Association& association) {
  return std::ranges::all_of(association.ends, [&](EndId end) {
    return std::ranges::none_of(model.ends[end].qualifiers, [&](const Parameter& key) {
      return key.type.is(TypeKind::Any) || holdsObjects(model, key.type);
    });
  });
}

/// Each link that involves one of the two objects, with its image under their swap, if that comes later in the list.
void addLinkPairs(const SymbolicModel& objects, AssociationId association, ObjectId one, ObjectId other, Pairs& pairs) {
  const Association& declared = objects.model().associations[association];
  if (!hasPlainKeys(objects.model(), declared)) return;
  std::set<const SymbolicLink*> involved;
  for (const ObjectId object : {one, other}) {
    for (const EndId end : declared.ends)
      std::ranges::copy(objects.linksAt(end, object), std::inserter(involved, involved.end()));
    if (objects.model().classes[objects.space().slots[object].identity->cls].association == association) {
      std::ranges::copy(objects.linksOf(object), std::inserter(involved, involved.end()));
    }
  }
  const auto keyOf = [](const Link& link, const auto& rename) {
    std::vector<ObjectId> linked = link.ends;
    if (link.object) linked.push_back(*link.object);
    std::ranges::transform(linked, linked.begin(), rename);
    return std::tuple{linked, link.qualifiers, link.repeat};
  };
  std::map<std::tuple<std::vector<ObjectId>, std::vector<std::vector<Value>>, std::uint32_t>, const SymbolicLink*>
      byKey;
  for (const SymbolicLink* symbolic : involved) byKey.emplace(keyOf(*symbolic->link, std::identity{}), symbolic);
  for (const SymbolicLink* symbolic : involved) {
    const SymbolicLink* image = byKey.at(keyOf(*symbolic->link, [&](ObjectId id) {
      return id == one ? other : id == other ? one : id;
    }));
    if (symbolic < image) pairs.emplace_back(symbolic->guard, image->guard);
  }
}

/// All swaps compare literals in one order: existence, then values slot by slot, then links as they are listed.
Lit leadsItsSwap(Circuit& circuit, const SymbolicModel& objects, ObjectId one, ObjectId other) {
  const Model& model = objects.model();
  Pairs pairs{{objects.exists(one), objects.exists(other)}};
  for (const AttributeId attribute : model.classes[objects.space().slots[one].identity->cls].attributes) {
    if (model.attributes[attribute].derivation) continue;
    const std::vector<Lit> own = literalsOf(objects.field(one, attribute));
    const std::vector<Lit> theirs = literalsOf(objects.field(other, attribute));
    for (std::size_t i = 0; i < own.size(); ++i) pairs.emplace_back(own[i], theirs[i]);
  }
  for (const AssociationId association : model.associations.ids()) {
    if (pairs.size() < budgets::comparedLiterals) addLinkPairs(objects, association, one, other, pairs);
  }
  pairs.resize(std::min(pairs.size(), budgets::comparedLiterals));
  Lit leads = always;
  for (auto& pair : std::ranges::reverse_view(pairs)) {
    leads = circuit.both(circuit.implies(pair.second, pair.first),
                         circuit.any({circuit.both(pair.first, !pair.second), leads}));
  }
  return leads;
}

}  // namespace

Table<ClassId, bool> classesWhoseNamesMatter(const Model& model, std::span<const Term> terms) {
  Table<ClassId, bool> marked(model.classes.size());

  forEachReachable(model, rootsOf(model, terms), [&](const Expr& expr) { markRevealed(model, expr, marked); });
  return marked;
}

Lit isSymmetryLeader(Circuit& circuit, const SymbolicModel& objects, const Table<ClassId, bool>& namesMatter) {
  if (!objects.space().isUniform) return always;
  std::vector<Lit> conditions;
  for (const ClassId cls : objects.model().classes.ids()) {
    const std::vector<ObjectId>& slots = objects.space().newSlots[cls];
    for (std::size_t i = 1; i < slots.size() && !namesMatter[cls]; ++i)
      conditions.push_back(leadsItsSwap(circuit, objects, slots[i - 1], slots[i]));
  }
  return circuit.all(std::move(conditions));
}

}  // namespace specimen
