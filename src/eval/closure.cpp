#include <algorithm>
#include <array>
#include <bit>

#include "eval/evaluation.hpp"

namespace specimen {
namespace {

/// Whether it only follows links from a variable, and so can neither recurse nor take long.
bool isPath(const Expr& expr) {
  if (expr.as<node::Variable>() != nullptr) return true;
  return (expr.as<node::Navigate>() != nullptr || expr.is(Op::SetOf) || expr.is(Op::AsSet)) &&
         std::ranges::all_of(expr.operands, isPath);
}

bool isClosureOfPath(const std::optional<Expr>& body) {
  return body && body->is(LoopKind::Closure) && isPath(body->operands[0]);
}

}  // namespace

void Evaluation::closure(const Expr& expr, const ElementList& source, Frame& frame, ElementList& result) {
  const Expr& body = expr.operands[1];
  const bool flattens = isManyOf(model_, body.type, expr.type.element());
  // Equal objects are the same, so it does not matter which is met first.
  const Arrangement needed = expr.type.element().is(TypeKind::Class) ? Arrangement::Members : Arrangement::Ordered;
  result.start(CollectionKind::Set, Arrangement::Counted);
  Novelty novelty;
  const auto reach = [&](const Value& value) {
    if (novelty.isNew(value, result.items())) result.add(value);
  };
  std::ranges::for_each(source.items(), reach);
  const auto own = static_cast<std::ptrdiff_t>(result.items().size());
  const auto follow = [&](const Value& successor) {
    if (!isOmg() || !successor.isNull()) reach(successor);
  };

  Rebinding variable(frame, expr.as<node::Loop>()->variables[0].slot);
  // NOLINTNEXTLINE(modernize-loop-convert): the elements grow meanwhile.
  for (std::size_t next = 0; next < result.items().size(); ++next) {
    budget_.spend(1);
    variable.set(result.items()[next]);
    ElementList successors;
    gather(body, frame, needed, successors);
    if (flattens && successors.isCollection()) {
      chargeFor(successors);
      std::ranges::for_each(successors.items(), follow);
    } else if (successors.value().isInvalid()) {
      return result.assign(Value::invalid());
    } else {
      follow(successors.value());
    }
  }
  if (!isOrdered(expr.type.collection)) return;
  std::vector<Value> elements(result.items().begin(), result.items().end());
  std::sort(elements.begin() + own, elements.end());
  result.assign(Value::collection(CollectionKind::OrderedSet, std::move(elements)));
}

/// The navigation that a closure repeats, if that is all it does.
const Expr* Evaluation::repeatedStep(const Expr& closure) {
  const Expr* step = &closure.operands[1];
  while (step->is(Op::SetOf) || step->is(Op::AsSet)) step = &step->operands.front();
  if (simpleStep(*step) == nullptr) return nullptr;
  const auto* variable = step->operands[0].as<node::Variable>();
  const Expr& body = closure.operands[1];
  const bool givesObjects = !body.type.is(TypeKind::Collection) || isManyOf(model_, body.type, closure.type.element());
  return givesObjects && variable != nullptr && variable->slot == closure.as<node::Loop>()->variables[0].slot ? step
                                                                                                              : nullptr;
}

/// Of `includes` or `excludes`, if its receiver is a closure, or a query or derived attribute that is one.
std::optional<Value> Evaluation::closureMembership(const Expr& expr, Frame& frame) {
  const Expr& receiver = expr.operands[0];
  if (receiver.is(LoopKind::Closure)) {
    if (repeatedStep(receiver) == nullptr) return std::nullopt;
    return closureMembership(expr, frame, receiver, frame);
  }
  const auto* call = receiver.as<node::Call>();
  const auto* attribute = receiver.as<node::Attribute>();
  if (call == nullptr && attribute == nullptr) return std::nullopt;
  const auto& body =
      call != nullptr ? model_.operations[call->operation].query : model_.attributes[attribute->attribute].derivation;
  if (!isClosureOfPath(body) || repeatedStep(*body) == nullptr) return std::nullopt;

  const Values arguments = operandsOf(receiver, frame);
  const Identity* self = existing(arguments[0]);
  if (self == nullptr || std::ranges::any_of(arguments, &Value::isInvalid) ||
      (call != nullptr && model_.dispatch(call->operation, self->cls) != call->operation)) {
    return combine(expr, std::array{combine(receiver, view(arguments)), evaluate(expr.operands[1], frame)});
  }
  const Budget::Call depth(budget_, body->span);
  Frame inner(arguments.begin(), arguments.end());
  return closureMembership(expr, frame, *body, inner);
}

Value Evaluation::closureMembership(const Expr& expr, Frame& frame, const Expr& closure, Frame& closureFrame) {
  const Expr& step = *repeatedStep(closure);
  ElementList starts;
  gather(closure.operands[0], closureFrame, Arrangement::Counted, starts);
  Value sought = evaluate(expr.operands[1], frame);
  const std::size_t start = budget_.spent();
  // Many starts are worth a look only once. If they come again, their closure is built and remembered.
  const bool recurs = !starts.isListed() && isLarge(starts.whole()) && memo_.indexFor(&closure, starts.whole());
  const auto known = starts.isCollection() && !recurs ? reaches(step, starts, sought) : std::nullopt;
  ElementList all;
  if (!known) loopOver(closure, starts, closureFrame, Arrangement::Members, all);
  if (!isChanging_) walks_[step.as<node::Navigate>()->to].steps += budget_.spent() - start;
  return known ? Value::boolean(*known == expr.is(Op::Includes)) : lookUp(expr, all, std::move(sought));
}

/// Whether any number of steps lead from one of `starts` to `sought`, if that can be told without visiting all that
/// they lead to.
std::optional<bool> Evaluation::reaches(const Expr& step, const ElementList& starts, const Value& sought) {
  const Identity* target = existing(sought);
  chargeFor(starts);
  const auto exists = [&](const Value& value) { return existing(value) != nullptr; };
  if (target == nullptr || !std::ranges::all_of(starts.items(), exists)) return std::nullopt;
  if (starts.items().empty()) return false;

  const auto [from, to] = *step.as<node::Navigate>();
  const bool isToOne = !step.type.is(TypeKind::Collection);
  if (const Reachability* index = reachabilityOf(step)) {
    std::optional<bool> found = false;
    for (const Value& each : starts.items()) {
      const std::uint32_t own = each.asObject()->id.index;
      const auto leads = isToOne ? index->leads(target->id.index, own) : index->leads(own, target->id.index);
      if (leads == true) return true;
      if (!leads) found.reset();
    }
    if (found) return found;
  }

  const auto isStart = [&](ObjectId id) {
    if (starts.isListed() || isOrdered(starts.kind()))
      return std::ranges::any_of(starts.items(), [&](const Value& each) { return each.asObject()->id == id; });
    return std::ranges::binary_search(starts.items(), valueOf(id));
  };
  if (!isToOne) return model_.ends[from].multiplicity.isMany() ? std::nullopt : chainMeets(to, from, *target, isStart);
  if (starts.items().size() > 1) return std::nullopt;
  return chainMeets(from, to, *starts.items().front().asObject(), [&](ObjectId id) { return id == target->id; });
}

/// Follows a to-one end from `first` on. Nothing if an object on the way has several partners after all.
template <class IsGoal>
std::optional<bool> Evaluation::chainMeets(EndId from, EndId to, const Identity& first, const IsGoal& isGoal) {
  const Identity* object = &first;
  // Brent's way to notice a cycle without remembering the path.
  ObjectId mark = first.id;
  for (std::size_t length = 1; !isGoal(object->id); ++length) {
    budget_.spend(1);
    Partners next;
    if (model_.isKindOf(object->cls, model_.ends[from].cls)) state_.appendPartners(from, to, object->id, next);
    if (next.size() > 1) return std::nullopt;
    if (next.empty() || next.front().object == mark) return false;
    object = &state_.identityAt(next.front().object);
    if (std::has_single_bit(length)) mark = object->id;
  }
  return true;
}

/// Nullptr until the walks along the step have cost about as much as the index does. The arcs of a to-one step are
/// reversed, so that they make a forest.
const Reachability* Evaluation::reachabilityOf(const Expr& step) {
  if (isChanging_) return nullptr;
  const auto [from, to] = *step.as<node::Navigate>();
  Walks& walks = walks_[to];
  if (walks.index || walks.steps <= state_.size()) return walks.index.get();
  const bool isToOne = !step.type.is(TypeKind::Collection);
  Arcs arcs;
  for (const Value& each : instances(model_.ends[from].cls).asCollection()->elements) {
    budget_.spend(1);
    const ObjectId own = each.asObject()->id;
    Partners next;
    state_.appendPartners(from, to, own, next);
    if (!isToOne) {
      for (const Partner& partner : next) arcs.emplace_back(own.index, partner.object.index);
    } else if (next.size() == 1) {
      arcs.emplace_back(next.front().object.index, own.index);
    }
  }
  walks.index = std::make_unique<const Reachability>(arcs);
  return walks.index.get();
}

}  // namespace specimen
