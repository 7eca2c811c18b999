#include "ground/grounder.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/overloaded.hpp"
#include "base/vectors.hpp"
#include "ground/operations.hpp"
#include "ground/values/collections.hpp"
#include "ground/values/lift.hpp"
#include "ground/values/sequences.hpp"
#include "ground/values/theory_values.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

bool ignoresRepeats(Op op, std::size_t argument) {
  return op == Op::IncludesAll || op == Op::ExcludesAll ||
         (argument == 0 &&
          (op == Op::Includes || op == Op::Excludes || op == Op::IsEmpty || op == Op::NotEmpty || op == Op::AsSet));
}

/// As a Bag with each object once.
Sym withoutRepeatedObjects(Circuit& circuit, const Sym& collection) {
  return mapCases(circuit, collection, [&](const Case& each) {
    const auto* group = each.as<Group>();
    if (group == nullptr) return collection.cases().size() == 1 ? collection : symOf(each);
    return symOf(Group{CollectionKind::Bag, distinct(circuit, group->items)});
  });
}

bool mayRepeatObjects(const Type& type) {
  return type.is(TypeKind::Collection) && !isUnique(type.collection) && type.element().is(TypeKind::Class);
}

std::optional<ClassId> classOf(const Case& receiver) {
  if (receiver.object() != nullptr) return receiver.object()->cls;
  const auto record = receiver.record();
  return record ? record->form.dataType : std::nullopt;
}

}  // namespace

Grounder::Grounder(Circuit& circuit, const SymbolicModel& objects, const Relaxation& relaxation, std::size_t unrolling,
                   const Control& control)
    : circuit_(circuit),
      objects_(objects),
      model_(objects.model()),
      normal_(normalFormOf(model_)),
      relaxation_(relaxation),
      control_(control),
      unrolling_(unrolling) {}

bool Grounder::Instance::operator==(const Instance& other) const {
  return expr == other.expr && detail == other.detail && std::ranges::equal(variables, other.variables, sameSym);
}

std::size_t Grounder::InstanceHash::operator()(const Instance& instance) const {
  std::size_t hash = std::hash<const void*>{}(instance.expr);
  for (const Sym& variable : instance.variables) hash = mixHash(hash, hashOf(variable));
  return hash;
}

Grounder::Instance Grounder::instanceOf(const Expr& expr, std::span<const Slot> variables, Detail detail) const {
  Instance instance{&expr, detail};
  instance.variables.reserve(variables.size());
  for (const Slot slot : variables) instance.variables.push_back(frame_[slot]);
  return instance;
}

void Grounder::cutOffWhere(Lit condition) {
  if (condition != never) cutOffs_.push_back(condition);
}

Sym Grounder::noValue() {
  cutOffWhere(always);
  return Sym();
}

Sym Grounder::term(const Expr& expr) {
  return value(groundsAsWritten() ? expr : terms_.emplace_back(normalise(model_, expr)));
}

Sym Grounder::value(const Expr& expr) {
  return value(expr, Detail::Exact);
}

Sym Grounder::value(const Expr& expr, Detail detail) {
  if (const auto* variable = expr.as<node::Variable>()) return frame_[variable->slot];
  if (const auto* literal = expr.as<node::Literal>()) return Sym(literal->value);
  if (!mayRepeatObjects(expr.type)) detail = Detail::Exact;
  const auto* receiver = expr.operands.size() == 1 ? expr.operands.front().as<node::Variable>() : nullptr;
  const bool isLookUp = receiver != nullptr && frame_[receiver->slot].constant() != nullptr &&
                        (expr.as<node::Attribute>() != nullptr || expr.as<node::Navigate>() != nullptr);
  return expr.freeVariables.size() < varying_ && !isLookUp ? remember(expr, detail) : compute(expr, detail);
}

Sym Grounder::remember(const Expr& expr, Detail detail) {
  Instance instance = instanceOf(expr, expr.freeVariables, detail);
  auto found = memo_.find(instance);
  // A result that was cut off with less fuel is still right, but a new one is cut off in fewer object models.
  if (found == memo_.end() || (found->second.result.cutOff != never && found->second.fuel < fuel_)) {
    circuit_.spend(2);
    const std::size_t outer = std::exchange(varying_, expr.freeVariables.size());
    Unrolled<Sym> result = noting([&] { return compute(expr, detail); });
    varying_ = outer;
    found = memo_.insert_or_assign(std::move(instance), Remembered{std::move(result), fuel_}).first;
  }
  cutOffWhere(found->second.result.cutOff);
  return found->second.result.value;
}

std::vector<Sym> Grounder::values(std::span<const Expr> exprs) {
  return mapped(exprs, [&](const Expr& expr) { return value(expr); });
}

Sym Grounder::compute(const Expr& expr, Detail detail) {
  if (++steps_ % 1024 == 0) control_.throwIfStopped();
  if (isCondition(expr) || relaxation_.loosened.contains(&expr)) return symOf(circuit_, computeTruth(expr));
  return computeNode(expr, detail);
}

Sym Grounder::computeNode(const Expr& expr, Detail detail) {
  const auto operand = [&](std::size_t index) { return value(expr.operands[index]); };
  Sym result = std::visit(
      Overloaded{[&](const node::Literal&) { return value(expr); },
                 [&](const node::Variable&) { return value(expr); },
                 [&](const node::CollectionLiteral&) { return collectionLiteral(expr); },
                 [&](const node::TupleLiteral&) {
                   // If a later member throws, GCC 12 destroys an inner aggregate twice unless its type is spelled out.
                   return strictly(values(expr.operands), [&](std::vector<Sym> parts) {
                     return symOf(Record{Tuple{.names = expr.type.names}, std::move(parts)});
                   });
                 },
                 [&](const node::Construct& node) {
                   return strictly(values(expr.operands), [&](std::vector<Sym> parts) {
                     return construct(node.constructor, std::move(parts));
                   });
                 },
                 [&](const node::Part& node) { return part(operand(0), node.name); },
                 [&](const node::Attribute& node) { return attribute(operand(0), node.attribute); },
                 [&](const node::Navigate& node) { return navigate(expr, node.from, node.to); },
                 [&](const node::LinkObjects& node) { return navigate(expr, node.from, std::nullopt); },
                 [&](const node::LinkEnd& node) { return linkEnd(operand(0), node.end); },
                 [&](const node::AllInstances& node) { return allInstances(node.cls); },
                 [&](const node::AllLinks& node) { return allLinks(expr, node.association); },
                 [&](const node::ObjectNamed&) { return objectNamed(expr); },
                 [&](const node::Builtin& node) { return builtin(expr, node.op); },
                 [&](const node::Call& node) {
                   return strictly(values(expr.operands), [&](std::vector<Sym> arguments) {
                     return callOperation(node.operation, std::move(arguments));
                   });
                 },
                 [&](const node::TypeOp& node) { return applyTypeOp(circuit_, model_, node, operand(0)); },
                 [&](const node::If&) { return conditional(expr, detail); },
                 [&](const node::Let& node) {
                   return with(node.variable.slot, operand(0), [&] { return value(expr.operands[1], detail); });
                 },
                 [&](const node::Loop& node) { return loop(expr, node, detail); },
                 [&](const node::Iterate& node) {
                   return mapCases(circuit_, operand(0), [&](const Case& source) {
                     const auto group = source.group();
                     return group ? iterate(expr, node, inOrder(circuit_, *group), 0, source.guard,
                                            under(source.guard, [&] { return operand(1); }))
                                  : failure();
                   });
                 },
                 [&](const node::InState& node) { return inState(operand(0), node.state); },
                 [&](const node::AtPre&) { return atPre(expr); },
                 [&](const node::IsNew&) { return isNew(expr); },
                 [&](const node::ObjectLiteral&) { return noValue(); },
                 [&](const node::Unknown&) { return noValue(); },
                 [&](const node::Dynamic&) -> Sym { throw InternalError("ATL was grounded without its types"); },
                 [&](const node::Range&) -> Sym { throw InternalError("a range outside a collection literal"); }},
      expr.node);
  return detail == Detail::ElementsOnly ? withoutRepeatedObjects(circuit_, result) : result;
}

Sym Grounder::builtin(const Expr& expr, Op op) {
  std::vector<Sym> arguments;
  arguments.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) {
    arguments.push_back(value(operand, ignoresRepeats(op, arguments.size()) ? Detail::ElementsOnly : Detail::Exact));
  }
  const auto separator = op == Op::Split ? plainSeparator(arguments.back()) : std::nullopt;
  if ((op == Op::Characters || separator) && hasTerms(arguments.front()))
    return partsOf(std::move(arguments.front()), separator);
  try {
    return applySymbolic(circuit_, op, std::move(arguments), expr.type, model_.dialect);
  } catch (const LimitReached& limit) {
    throw LimitReached(limit.what(), expr.span);
  }
}

Sym Grounder::conditional(const Expr& expr, Detail detail) {
  const Truth condition = truth(expr.operands[0]);
  std::vector<Guarded<Sym>> branches;
  for (const auto& [guard, branch] :
       {std::pair{condition.yes, &expr.operands[1]}, std::pair{condition.no, &expr.operands[2]}}) {
    if (guard != never)
      branches.push_back({guard, under(guard, [&, taken = branch] { return value(*taken, detail); })});
  }
  return mergeOr(circuit_, std::move(branches), failure());
}

Sym Grounder::call(const Expr& body, std::vector<Sym> frame) {
  const bool recurses = std::ranges::find(active_, &body) != active_.end();
  if (recurses && fuel_ == 0) return noValue();
  fuel_ -= recurses ? 1 : 0;
  active_.push_back(&body);
  std::swap(frame_, frame);
  Sym result = remember(groundsAsWritten() ? body : normal_.body(body), Detail::Exact);
  std::swap(frame_, frame);
  active_.pop_back();
  fuel_ += recurses ? 1 : 0;
  return result;
}

Sym Grounder::callOperation(OperationId operation, std::vector<Sym> arguments) {
  if (model_.isFree(operation)) {
    const Lit isDefined = !takeNull(circuit_, arguments.front());
    if (isDefined == never) return failure();
    return mergeOr(circuit_, {{isDefined, under(isDefined, [&] { return callOn(operation, arguments, 0); })}},
                   failure());
  }
  const Sym receiver = present(arguments.front());
  const bool onlyReceiverVaries = std::ranges::all_of(
      std::span(arguments).subspan(1), [](const Sym& argument) { return argument.constant() != nullptr; });
  // Calls on one object after another can be remembered. With other arguments open they would not repeat, and one
  // call for all the objects that share a body is smaller.
  std::map<std::pair<OperationId, std::size_t>, std::vector<Case>> receivers;
  for (const Case& each : receiver.cases()) {
    const auto cls = classOf(each);
    if (cls) receivers[{model_.dispatch(operation, *cls), onlyReceiverVaries ? receivers.size() : 0}].push_back(each);
  }
  std::vector<Guarded<Sym>> branches;
  for (const auto& entry : receivers) {
    const Lit chosen = circuit_.any(guardsOf(entry.second));
    arguments.front() = entry.second.size() == receiver.cases().size() ? receiver : merge(circuit_, entry.second);
    branches.push_back({chosen, under(chosen, [&] { return callOn(entry.first.first, arguments, 0); })});
  }
  return mergeOr(circuit_, std::move(branches), failure());
}

Sym Grounder::callOn(OperationId operation, std::vector<Sym> arguments, std::size_t firstOpen) {
  const Operation& called = model_.operations[operation];
  // The evaluator has no value for this either.
  if (!called.query) return noValue();
  const bool recurses = std::ranges::find(active_, &*called.query) != active_.end();
  const bool canSplit = std::ranges::all_of(arguments, [](const Sym& argument) {
    return argument.isChoice() && argument.cases().size() <= budgets::fewArgumentValues;
  });
  if (!recurses || !canSplit || firstOpen == arguments.size()) return call(*called.query, std::move(arguments));
  const Sym open = arguments[firstOpen];
  return mapCases(circuit_, open, [&](const Case& each) {
    if (open.constant() == nullptr) arguments[firstOpen] = symOf(each);
    return under(each.guard, [&] { return callOn(operation, arguments, firstOpen + 1); });
  });
}

Sym Grounder::attribute(const Sym& receiver, AttributeId attribute) {
  const auto& derivation = model_.attributes[attribute].derivation;
  if (model_.classes[model_.attributes[attribute].owner].kind == ClassKind::DataType) {
    if (!derivation) return part(receiver, model_.attributes[attribute].name);
    return mapCases(circuit_, receiver, [&](const Case& each) {
      return each.isNull() || each.isInvalid() ? failure()
                                               : under(each.guard, [&] { return call(*derivation, {symOf(each)}); });
    });
  }
  return forEachObject(receiver, [&](const Identity& object) {
    if (derivation) return call(*derivation, {objects_.self(object.id)});
    cutOffWhere(objects_.exceedsDomain(object.id, attribute));
    return objects_.field(object.id, attribute);
  });
}

Sym Grounder::part(const Sym& tuple, const std::string& name) {
  return mapCases(circuit_, tuple, [&](const Case& each) {
    const auto record = each.record();
    if (!record) return failure();
    const auto found = std::ranges::find(record->form.names, partNameIn(model_, record->form, name));
    return found != record->form.names.end() ? record->parts[found - record->form.names.begin()] : Sym();
  });
}

Sym Grounder::allInstances(ClassId cls) {
  auto found = allInstances_.find(cls);
  if (found == allInstances_.end())
    found = allInstances_.emplace(cls, symOf(Group{CollectionKind::Set, objects_.allInstances(cls)})).first;
  return found->second;
}

Sym Grounder::objectNamed(const Expr& expr) {
  const std::vector<Item> candidates = objects_.allInstances(expr.type.classId());
  std::vector<Guarded<Sym>> found;
  for (const auto& [guard, name] : choicesOf(circuit_, value(expr.operands[0]))) {
    for (const Item& object : candidates) {
      if (name.asString() != nullptr && *name.asString() == identityOf(object).name)
        found.push_back({circuit_.both(guard, object.guard), object.value});
    }
  }
  return mergeOrNull(circuit_, std::move(found));
}

Sym Grounder::inState(const Sym& receiver, const std::string& state) {
  return forEachObject(receiver, [&](const Identity& object) {
    const std::vector<const StateMachine*> machines = model_.stateMachinesOf(object.cls);
    std::vector<Lit> ways;
    for (std::size_t index = 0; index < machines.size(); ++index) {
      if (machines[index]->states.empty()) continue;
      const Sym now = objects_.machineState(object.id, index);
      for (const Case& each : now.cases()) {
        if (machines[index]->states[*each.value()->asNumeric()->number.toInt()].name == state)
          ways.push_back(each.guard);
      }
    }
    return symOf(circuit_, Truth::of(circuit_.any(std::move(ways))));
  });
}

}  // namespace specimen
