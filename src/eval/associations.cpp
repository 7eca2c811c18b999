#include <algorithm>
#include <array>
#include <set>

#include "base/combinations.hpp"
#include "base/diagnostic.hpp"
#include "eval/evaluation.hpp"
#include "eval/library/collection_builder.hpp"

namespace specimen {
namespace {

/// An object literal has only the references that it sets itself, and knows nothing of those that lead to it.
Value referenceOfLiteral(const Model& model, const Expr& expr, const Tuple& literal, EndId from, EndId to) {
  const Value* given = model.ends[to].isNavigable ? literal.find(model.ends[to].role) : nullptr;
  if (given == nullptr && (model.ends[from].isNavigable || model.isComputed(model.ends[to].association)))
    throw LimitReached("this goes back along a reference to an object literal, which Specimen does not track",
                       expr.span);
  if (!expr.type.is(TypeKind::Collection)) return given != nullptr ? *given : Value();
  const Collection* many = given != nullptr ? given->asCollection() : nullptr;
  return Value::collection(expr.type.collection, many != nullptr ? many->elements : std::vector<Value>());
}

}  // namespace

const Value& Evaluation::instances(ClassId cls) {
  if (const auto known = instances_.find(cls); known != instances_.end()) return known->second;
  std::vector<Value> found;
  for (const ClassId descendant : model_.classes[cls].descendants) {
    for (const ObjectId id : objects_.objectsOf(descendant)) found.push_back(valueOf(id));
  }
  return instances_[cls] = Value::collection(CollectionKind::Set, std::move(found));
}

std::vector<Partner> Evaluation::partners(EndId from, EndId to, ObjectId source) {
  const ClassId cls = objects_[source].identity->cls;
  const auto [routes, isNew] = routes_.try_emplace({from, to, cls});
  if (isNew) routes->second = routesOf(model_, from, to, cls);
  std::vector<Partner> found;
  for (const Route& route : routes->second) follow(route, source, found);
  return found;
}

const std::vector<Partner>& Evaluation::partnersUnder(std::span<const Value> qualifiers, EndId from, EndId to,
                                                      ObjectId source) {
  if (!qualified_.contains({from, to, source})) {
    PartnersByKey byKey;
    for (const Partner& partner : partners(from, to, source)) {
      byKey[{partner.qualifiers.begin(), partner.qualifiers.end()}].push_back(partner);
    }
    qualified_.try_emplace({from, to, source}, std::move(byKey));
  }
  return qualified_[{from, to, source}][{qualifiers.begin(), qualifiers.end()}];
}

std::vector<Link> Evaluation::links(AssociationId association) {
  std::vector<Link> found;
  if (!isUnion(model_, association)) {
    if (const auto derived = derivedEndOf(model_, association)) return derivedLinks(*derived).links;
    for (const Link* link : objects_.links(association)) found.push_back(*link);
    return found;
  }
  const auto& ends = model_.associations[association].ends;
  std::set<std::vector<ObjectId>> seen;
  for (const std::vector<EndId>& theirs : contributorsOf(model_, association)) {
    for (const Link& link : links(model_.ends[theirs.front()].association)) {
      std::vector<ObjectId> linked;
      linked.reserve(ends.size());
      for (std::size_t i = 0; i < ends.size(); ++i) linked.push_back(link.ends[model_.ends[theirs[i]].position]);
      if (seen.insert(linked).second) found.push_back({.ends = std::move(linked)});
    }
  }
  return found;
}

/// To the link objects, if there is no `to`.
Value Evaluation::navigate(const Expr& expr, EndId from, std::optional<EndId> to, std::span<const Value> operands) {
  if (to && operands[0].asTuple() != nullptr)
    return referenceOfLiteral(model_, expr, *operands[0].asTuple(), from, *to);
  const Identity* source = existing(operands[0]);
  if (source == nullptr) return failure();
  return remember(&expr, operands, [&] {
    const auto& ends = model_.associations[model_.ends[from].association].ends;
    const EndId far = to.value_or(ends[0] == from ? ends[1] : ends[0]);
    const auto qualifiers = operands.subspan(1);
    std::vector<Value> reached;
    for (const Partner& partner :
         qualifiers.empty() ? partners(from, far, source->id) : partnersUnder(qualifiers, from, far, source->id)) {
      if (to || partner.linkObject) reached.push_back(valueOf(to ? partner.object : *partner.linkObject));
    }
    if (expr.type.is(TypeKind::Collection)) return Value::collection(expr.type.collection, std::move(reached));
    const bool isOne = !reached.empty() && std::ranges::adjacent_find(reached, std::not_equal_to<>()) == reached.end();
    return isOne ? reached.front() : Value();
  });
}

Value Evaluation::linkEnd(EndId end, const Value& object) const {
  const Link* link = object.asObject() != nullptr ? objects_.linkOf(object.asObject()->id) : nullptr;
  return link != nullptr ? valueOf(link->ends[model_.ends[end].position]) : Value();
}

Value Evaluation::allLinks(const Expr& expr, AssociationId association) {
  return remember(&expr, {}, [&] {
    CollectionBuilder tuples;
    for (const Link& link : links(association)) {
      Tuple tuple{.names = expr.type.element().names, .dataTypeName = model_.associations[association].name};
      for (const ObjectId end : link.ends) tuple.parts.push_back(valueOf(end));
      tuples.add(Value::tuple(std::move(tuple)));
    }
    return std::move(tuples).finish(CollectionKind::Set);
  });
}

void Evaluation::follow(const Route& route, ObjectId source, std::vector<Partner>& found) {
  const End& from = model_.ends[route.from];
  const End& to = model_.ends[route.to];
  const auto derived = derivedEndOf(model_, from.association);
  if (!derived) {
    for (const Link* link : objects_.linksAt(route.from, source)) {
      const auto qualifiers = link->qualifiers.empty() ? std::span<const Value>() : link->qualifiers[from.position];
      found.push_back({link->ends[to.position], qualifiers, link->object});
    }
  } else if (to.derivation && model_.associations[from.association].ends.size() == 2) {
    for (const ObjectId target : derive(route.to, std::array{valueOf(source)})) found.push_back({target});
  } else {
    const DerivedLinks& all = derivedLinks(*derived);
    for (auto [next, past] = all.atEnd.equal_range({route.from, source}); next != past; ++next) {
      found.push_back({all.links[next->second].ends[to.position]});
    }
  }
}

/// The objects at a derived end, each once.
std::vector<ObjectId> Evaluation::derive(EndId end, std::span<const Value> others) {
  std::vector<ObjectId> targets;
  appendObjects(runBody(*model_.ends[end].derivation, others), targets);
  std::set<ObjectId> seen;
  std::erase_if(targets, [&](ObjectId target) { return !objects_.contains(target) || !seen.insert(target).second; });
  return targets;
}

const Evaluation::DerivedLinks& Evaluation::derivedLinks(EndId derived) {
  if (const auto known = derived_.find(derived); known != derived_.end()) return known->second;
  const End& end = model_.ends[derived];
  const auto& ends = model_.associations[end.association].ends;
  std::vector<std::vector<ObjectId>> choices;
  for (const EndId other : ends) {
    if (other != derived) appendObjects(instances(model_.ends[other].cls), choices.emplace_back());
  }
  DerivedLinks all;
  forEachCombination(choices, [&](const std::vector<ObjectId>& others) {
    Values arguments;
    for (const ObjectId other : others) arguments.push_back(valueOf(other));
    for (const ObjectId target : derive(derived, view(arguments))) {
      requireCollectionSize(all.links.size() + 1);
      Link link{.ends = others};
      link.ends.insert(link.ends.begin() + end.position, target);
      for (std::size_t i = 0; i < ends.size(); ++i)
        all.atEnd.emplace(std::pair(ends[i], link.ends[i]), all.links.size());
      all.links.push_back(std::move(link));
    }
  });
  return derived_.try_emplace(derived, std::move(all)).first->second;
}

}  // namespace specimen
