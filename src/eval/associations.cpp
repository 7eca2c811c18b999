#include <algorithm>
#include <array>
#include <set>

#include "base/combinations.hpp"
#include "base/diagnostic.hpp"
#include "eval/evaluation.hpp"
#include "eval/library/collection_builder.hpp"
#include "model/objects/link_order.hpp"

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

bool hasSimpleLinks(const Model& model, AssociationId association) {
  const std::vector<EndId>& ends = model.associations[association].ends;
  return ends.size() == 2 && model.ends[ends[0]].qualifiers.empty() && model.ends[ends[1]].qualifiers.empty() &&
         !model.isComputed(association) && !mayRepeatLinks(model, association) &&
         contributorsOf(model, association).size() == 1;
}

const Identity* Evaluation::sourceOf(const Expr& step, Frame& frame, ElementList& result) {
  Value other;
  const Identity* source = objectOf(step.operands[0], frame, other);
  result.assign(source != nullptr ? std::move(other) : combine(step, {&other, 1}));
  return source;
}

bool Evaluation::listPartners(const Expr& step, const Identity& source, Partners& partners, ElementList& result) {
  if (memo_.mayKnow(&step)) {
    if (const Value* known = memo_.find(&step, std::array{valueOf(source.id)})) {
      result.assign(*known);
      return false;
    }
  }
  state_.appendPartners(step.as<node::Navigate>()->from, step.as<node::Navigate>()->to, source.id, partners);
  const std::size_t bytes = partners.size() * sizeof(Value);
  if (!isLarge(bytes)) return true;
  budget_.spend(bytes / Budget::bytesPerStep);
  if (!memo_.wants(&step, 0, true)) return true;
  const Value key = valueOf(source.id);
  addPartners(step, partners, result);
  memo_.store(&step, {&key, 1}, result.value());
  return false;
}

void Evaluation::addPartners(const Expr& step, const Partners& partners, ElementList& result) {
  result.start(step.type.collection, isOrdered(step.type.collection) ? Arrangement::Ordered : Arrangement::Counted);
  for (const Partner& partner : partners) result.add(valueOf(partner.object));
}

void Evaluation::appendPartners(EndId from, EndId to, const Identity& source, Partners& found) {
  if (isSimple(from)) return state_.appendPartners(from, to, source.id, found);
  const auto [routes, isNew] = routes_.try_emplace({from, to, source.cls});
  if (isNew) routes->second = routesOf(model_, from, to, source.cls);
  for (const Route& route : routes->second) follow(route, source.id, found);
}

const Partners& Evaluation::partnersUnder(std::span<const Value> qualifiers, EndId from, EndId to,
                                          const Identity& source) {
  if (!qualified_.contains({from, to, source.id})) {
    Partners all;
    appendPartners(from, to, source, all);
    PartnersByKey byKey;
    for (const Partner& partner : all) byKey[{partner.qualifiers.begin(), partner.qualifiers.end()}].push_back(partner);
    qualified_.try_emplace({from, to, source.id}, std::move(byKey));
  }
  return qualified_[{from, to, source.id}][{qualifiers.begin(), qualifiers.end()}];
}

std::vector<Link> Evaluation::links(AssociationId association) {
  std::vector<Link> found;
  if (!isUnion(model_, association)) {
    if (const auto derived = derivedEndOf(model_, association)) return derivedLinks(*derived).links;
    return state_.storedLinks(association);
  }
  const auto& ends = model_.associations[association].ends;
  std::set<std::vector<ObjectId>> seen;
  for (const std::vector<EndId>& theirs : contributorsOf(model_, association)) {
    for (const Link& link : links(model_.ends[theirs.front()].association)) {
      std::vector<ObjectId> linked;
      linked.reserve(ends.size());
      for (std::size_t i = 0; i < ends.size(); ++i) linked.push_back(link.ends[model_.ends[theirs[i]].position]);
      if (seen.insert(linked).second) found.push_back({.ends = linked});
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
    Partners all;
    if (qualifiers.empty()) appendPartners(from, far, *source, all);
    std::vector<Value> reached;
    for (const Partner& partner : qualifiers.empty() ? all : partnersUnder(qualifiers, from, far, *source)) {
      if (to || partner.linkObject) reached.push_back(valueOf(to ? partner.object : *partner.linkObject));
    }
    if (expr.type.is(TypeKind::Collection)) return Value::collection(expr.type.collection, std::move(reached));
    const bool isOne = !reached.empty() && std::ranges::adjacent_find(reached, std::not_equal_to<>()) == reached.end();
    return isOne ? reached.front() : Value();
  });
}

Value Evaluation::linkEnd(EndId end, const Value& object) const {
  const auto found = object.asObject() != nullptr ? state_.linkEnd(object.asObject()->id, end) : std::nullopt;
  return found ? valueOf(*found) : Value();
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

void Evaluation::follow(const Route& route, ObjectId source, Partners& found) {
  const End& from = model_.ends[route.from];
  const End& to = model_.ends[route.to];
  const auto derived = derivedEndOf(model_, from.association);
  if (!derived) {
    state_.appendPartners(route.from, route.to, source, found);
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
  std::erase_if(targets, [&](ObjectId target) { return !state_.contains(target) || !seen.insert(target).second; });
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
