#include "engine/prove/unfolder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/budgets.hpp"
#include "base/hash.hpp"
#include "base/overloaded.hpp"
#include "base/vectors.hpp"
#include "ground/operations.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/invalid.hpp"
#include "ground/values/merge.hpp"
#include "model/metamodel.hpp"
#include "model/ocl/expr_shapes.hpp"
#include "normal/call_graph.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

/// What tells a node from others of its kind, apart from its type and operands.
std::string detailOf(const Model& model, Expr::Node node) {
  std::string detail = std::visit(
      Overloaded{
          [](const node::Literal& each) { return fmt::format("{}:{}", toString(each.value), ValueHash{}(each.value)); },
          [](const node::Variable& each) { return std::to_string(each.slot); },
          [](const node::Construct& each) { return std::to_string(each.constructor.index); },
          [](const node::Part& each) { return each.name; },
          [](const node::Attribute& each) { return std::to_string(each.attribute.index); },
          [](const node::Navigate& each) { return fmt::format("{} {}", each.from.index, each.to.index); },
          [](const node::LinkObjects& each) { return std::to_string(each.from.index); },
          [](const node::LinkEnd& each) { return std::to_string(each.end.index); },
          [](const node::AllInstances& each) { return std::to_string(each.cls.index); },
          [](const node::AllLinks& each) { return std::to_string(each.association.index); },
          [](const node::Builtin& each) { return std::to_string(static_cast<int>(each.op)); },
          [](const node::Call& each) { return std::to_string(each.operation.index); },
          [&](const node::TypeOp& each) {
            return fmt::format("{} {}", static_cast<int>(each.kind), toString(model, each.target));
          },
          [](const node::Loop& each) { return std::to_string(static_cast<int>(each.kind)); },
          [](const node::ObjectLiteral& each) { return fmt::to_string(fmt::join(each.features, " ")); },
          [](const node::Unknown& each) { return each.cause; }, [](const node::InState& each) { return each.state; },
          [](const auto&) { return std::string(); }},
      node);
  for (const Binding* binding : bindingsOf(node)) detail += fmt::format(" {}", binding->slot);
  return detail;
}

bool hasObjectLiteral(const Expr& expr) {
  return expr.as<node::ObjectLiteral>() != nullptr || std::ranges::any_of(expr.operands, hasObjectLiteral);
}

bool hasObjectLiterals(const Model& model) {
  return model.metamodel &&
         (std::ranges::any_of(model.invariants, hasObjectLiteral, &Invariant::body) ||
          std::ranges::any_of(bodiesOf(model), [](const Body& body) { return hasObjectLiteral(*body.expr); }));
}

}  // namespace

Unfolder::Unfolder(Circuit& circuit, OpenWorld& world, OpenModel& objects, const std::set<const Expr*>& loosened)
    : circuit_(circuit),
      world_(world),
      objects_(objects),
      model_(objects.model()),
      loosened_(loosened),
      meetsObjectLiterals_(hasObjectLiterals(model_)) {}

Unfolder::Frame Unfolder::Frame::with(Slot slot, Operand value) const {
  Frame inner = *this;
  if (inner.slots.size() <= slot) inner.slots.resize(slot + 1);
  inner.slots[slot] = std::move(value);
  return inner;
}

Truth Unfolder::truth(const Expr& condition, const Frame& frame) {
  return truthOf(value(condition, frame).value);
}

/// A free variable of the goal may have any value of its type, or none.
Lit Unfolder::isTrue(const Expr& goal) {
  meetsObjectLiterals_ = meetsObjectLiterals_ || hasObjectLiteral(goal);
  Frame frame;
  for (const Slot slot : goal.freeVariables) {
    const Expr* use = &goal;
    while (!use->operands.empty())
      use = &*std::ranges::find_if(use->operands, [&](const Expr& operand) { return operand.reads(slot); });
    const bool isExpressible =
        isScalarType(model_, use->type.is(TypeKind::Collection) ? use->type.element() : use->type);
    frame = frame.with(slot, isExpressible ? objects_.anyValue(use->type, true, false) : Operand());
  }
  return truth(loosened_.empty() ? goals_.emplace_back(normalise(model_, goal)) : goal, frame).yes;
}

/// What is loosened is a part of the text, which the normal form may have rewritten.
Lit Unfolder::holds(InvariantId id) {
  if (loosened_.empty()) return truth(normalFormOf(model_).invariant(id), {}).yes;
  const Invariant& invariant = model_.invariants[id];
  std::vector<Slot> variables(invariant.variableCount);
  std::iota(variables.begin(), variables.end(), 0);
  const Lit isDecided =
      some(objects_.instances(invariant.context), variables, {}, [this, &invariant](const Frame& frame) {
        const Lit isTrue = truth(invariant.body, frame).yes;
        return invariant.existential ? isTrue : !isTrue;
      });
  return invariant.existential ? isDecided : !isDecided;
}

Operand Unfolder::value(const Expr& expr, const Frame& frame) {
  circuit_.spend(1);
  if (loosened_.contains(&expr)) return unknown(expr, frame);
  try {
    return compute(expr, frame);
  } catch (const Inexpressible&) {
    return unknown(expr, frame);
  }
}

Operand Unfolder::compute(const Expr& expr, const Frame& frame) {
  const bool isMany = expr.type.is(TypeKind::Collection);
  if (!isScalarType(model_, isMany ? expr.type.element() : expr.type)) throw Inexpressible();
  const auto operand = [&](std::size_t index) { return value(expr.operands[index], frame); };
  return std::visit(
      Overloaded{
          [&](const node::Literal& node) { return objects_.operandOf(node.value); },
          [&](const node::Variable& node) { return frame.slots[node.slot]; },
          [&](const node::CollectionLiteral&) { return collectionLiteral(expr, frame); },
          [&](const node::Attribute& node) {
            const auto& derivation = model_.attributes[node.attribute].derivation;
            return forEachObject(operand(0).value, [&](const Member& object) {
              return derivation ? call(*derivation, {{object.value}}, frame) : objects_.field(object, node.attribute);
            });
          },
          [&](const node::Navigate& node) { return navigate(expr, node.from, node.to, frame); },
          [&](const node::LinkObjects& node) { return navigate(expr, node.from, std::nullopt, frame); },
          [&](const node::LinkEnd& node) {
            return forEachObject(operand(0).value,
                                 [&](const Member& object) { return Operand{objects_.linkEnd(object, node.end)}; });
          },
          [&](const node::AllInstances& node) { return Operand::of(objects_.instances(node.cls)); },
          [&](const node::Builtin& node) { return builtin(expr, node.op, frame); },
          [&](const node::Call& node) { return callOperation(expr, node.operation, frame); },
          [&](const node::TypeOp& node) {
            const Type& source = expr.operands[0].type;
            if (isObjectType(model_, source)) return Operand{applyTypeOp(circuit_, model_, node, operand(0).value)};
            const bool selects = node.kind == TypeOpKind::SelectByKind || node.kind == TypeOpKind::SelectByType;
            if (!selects || !isObjectType(model_, source.element()) || !isObjectType(model_, node.target))
              throw Inexpressible();
            const Operand all = operand(0);
            Operand kept = Operand::of(flatMapped(elementsOf(all), [this, &node](const Sym& element) {
              std::vector<Guarded<Sym>> passing;
              for (const Case& each : element.cases()) {
                if (!each.isNull() &&
                    hasType(model_, *each.value(), node.target, node.kind == TypeOpKind::SelectByType))
                  passing.push_back({each.guard, symOf(each)});
              }
              return listed(circuit_, std::move(passing));
            }));
            return mergeOperands(circuit_, {{isDefined(all), std::move(kept)}}, failure());
          },
          [&](const node::If&) {
            const Truth condition = truth(expr.operands[0], frame);
            std::vector<Guarded<Operand>> branches;
            if (condition.yes != never) branches.push_back({condition.yes, operand(1)});
            if (condition.no != never) branches.push_back({condition.no, operand(2)});
            return mergeOperands(circuit_, branches, failure());
          },
          [&](const node::Let& node) { return value(expr.operands[1], frame.with(node.variable.slot, operand(0))); },
          [&](const node::Loop& node) { return loop(expr, node, frame); },
          [&](const node::Iterate& node) { return iterate(expr, node, frame); },
          [](const auto&) -> Operand { throw Inexpressible(); }},
      expr.node);
}

Operand Unfolder::builtin(const Expr& expr, Op op, const Frame& frame) {
  if (op == Op::And || op == Op::Or || op == Op::Implies) {
    const Truth left = truth(expr.operands[0], frame);
    if ((op == Op::Or ? left.yes : left.no) == always) return boolean(Lit::of(op != Op::And));
    return boolean(connected(circuit_, op, left, truth(expr.operands[1], frame)));
  }
  if (readsOrderOfEnd(expr)) return readOrder(expr, frame);
  const std::vector<Operand> arguments =
      mapped(expr.operands, [&](const Expr& operand) { return value(operand, frame); });
  const Operand& first = arguments.front();
  if (op == Op::Resource) {
    const ObjectModel& given = objects_.demands().facts();
    for (const ObjectId id : given.objects()) {
      if (given[id].identity->xmi && given[id].identity->xmi->resource != 0) throw Inexpressible();
    }
    return {invalidWhere(circuit_, !isDefined(first), Sym(Value::integer(0)))};
  }
  if (op == Op::Not) return boolean(negated(truthOf(first.value)));
  if (op == Op::Xor) return boolean(connected(circuit_, op, truthOf(first.value), truthOf(arguments[1].value)));
  if (op == Op::IsTrue) return boolean(truthOf(first.value).yes);
  if (op == Op::IsInvalid) return boolean(isInvalid(first.value));
  if (op == Op::IsDefined || op == Op::IsUndefined)
    return boolean(op == Op::IsDefined ? isDefined(first) : !isDefined(first));
  const auto isMany = [](const Expr& each) { return each.type.is(TypeKind::Collection); };
  if (op >= Op::Size || isMany(expr) || std::ranges::any_of(expr.operands, isMany))
    return onCollection(expr, op, arguments, frame);
  if (op == Op::Equal || op == Op::NotEqual) {
    const Lit isEqual = objects_.equal(first.value, arguments[1].value);
    const Lit spoilt = circuit_.either(isInvalid(first.value), isInvalid(arguments[1].value));
    return {invalidWhere(circuit_, spoilt, boolean(op == Op::Equal ? isEqual : !isEqual).value)};
  }
  // These see the name of an object, or whether a Real is held as an Integer.
  const Type& receiver = expr.operands.front().type;
  if (isObjectType(model_, receiver) || (op == Op::ToString && receiver.is(TypeKind::Real))) throw Inexpressible();
  if (op >= Op::Less && op <= Op::GreaterEqual)
    return boolean(related(circuit_, op, first.value, arguments[1].value, model_.dialect));
  std::vector<Sym> values = mapped(arguments, &Operand::value);
  return {applySymbolic(circuit_, op, std::move(values), expr.type, model_.dialect)};
}

Operand Unfolder::call(const Expr& body, std::vector<Operand> arguments, const Frame& caller) {
  Frame frame{std::move(arguments), caller.active};
  if (std::ranges::count(frame.active, &body) > budgets::recursiveCalls) return unknown(body, frame);
  frame.active.push_back(&body);
  return value(loosened_.empty() ? normalFormOf(model_).body(body) : body, frame);
}

Operand Unfolder::callOperation(const Expr& expr, OperationId operation, const Frame& frame) {
  std::vector<Operand> arguments;
  std::vector<Lit> spoilt;
  for (const Expr& operand : expr.operands) {
    arguments.push_back(value(operand, frame));
    spoilt.push_back(invalidToNull(arguments.back().value));
  }
  if (model_.isFree(operation)) {
    const auto& query = model_.operations[operation].query;
    if (!query) throw Inexpressible();
    spoilt.push_back(takeNull(circuit_, arguments.front().value));
    if (spoilt.back() == always) return {failure()};
    Operand result = call(*query, arguments, frame);
    result.value = invalidWhere(circuit_, circuit_.any(std::move(spoilt)), result.value);
    return result;
  }
  Operand result = forEachObject(Sym(arguments.front().value), [&](const Member& object) {
    const auto& query = model_.operations[model_.dispatch(operation, {object.pool})].query;
    arguments.front().value = object.value;
    return query ? call(*query, arguments, frame) : throw Inexpressible();
  });
  result.value = invalidWhere(circuit_, circuit_.any(std::move(spoilt)), result.value);
  return result;
}

Operand Unfolder::forEachObject(const Sym& receiver, const std::function<Operand(const Member&)>& ofObject) {
  std::vector<Guarded<Operand>> branches;
  for (const Case& each : receiver.cases()) {
    if (const Member* object = objects_.objectIn(each)) branches.push_back({each.guard, ofObject(*object)});
  }
  if (branches.size() < receiver.cases().size()) return mergeOperands(circuit_, branches, failure());
  // The last one stands in where no other holds, which leaves no case of failure.
  const Sym last = branches.back().value.value;
  return mergeOperands(circuit_, branches, last);
}

Lit Unfolder::invalidToNull(Sym& sym) {
  const Lit invalid = takeInvalid(circuit_, sym);
  if (invalid != never) sym = choose(circuit_, invalid, Sym(), sym);
  return invalid;
}

Elements Unfolder::elementsOf(const Operand& collection) {
  return collection.elements ? *collection.elements : listed(circuit_, {});
}

Operand Unfolder::unknown(const Expr& expr, const Frame& frame, const std::function<Lit(const Operand&)>& lemma) {
  // An unknown object is one of the object model, which meets the invariants. An object literal is neither.
  if (meetsObjectLiterals_ && holdsObjects(model_, expr.type)) throw Inexpressible();
  const std::uint32_t instance = instanceOf(expr, frame);
  if (const auto known = unknowns_.find(instance); known != unknowns_.end()) return known->second;
  const bool isProbe = std::ranges::any_of(expr.freeVariables, [&](Slot slot) {
    return std::ranges::any_of(frame.slots[slot].value.cases(), [&](const Case& each) {
      return objects_.objectIn(each) != nullptr && objects_.objectIn(each)->isProbe;
    });
  });
  Operand any = objects_.anyValue(expr.type, true, isProbe);
  if (lemma && !isProbe) world_.assumeLater([lemma, any] { return lemma(any); });
  return unknowns_[instance] = any;
}

std::uint32_t Unfolder::instanceOf(const Expr& expr, const Frame& frame, std::optional<Slot> bound) {
  Instance instance{formOf(expr)};
  std::size_t hash = instance.form;
  for (const Slot slot : expr.freeVariables) {
    if (slot != bound) hash = mixHash(hash, hashOf(instance.variables.emplace_back(frame.slots[slot]).value));
  }
  const auto isSame = [](const Operand& one, const Operand& other) {
    return one.elements == other.elements && sameSym(one.value, other.value);
  };
  for (auto [known, past] = instances_.equal_range(hash); known != past; ++known) {
    const auto& [other, number] = known->second;
    if (other.form == instance.form && std::ranges::equal(other.variables, instance.variables, isSame)) return number;
  }
  return instances_.emplace(hash, std::pair{std::move(instance), instances_.size()})->second.second;
}

std::uint32_t Unfolder::formOf(const Expr& expr) {
  if (const auto known = formByAddress_.find(&expr); known != formByAddress_.end()) return known->second;
  std::string form = loosened_.contains(&expr) ? fmt::format("loosened {}", formByAddress_.size())
                                               : fmt::format("{} {} {}", expr.node.index(), toString(model_, expr.type),
                                                             detailOf(model_, expr.node));
  for (const Expr& operand : expr.operands) form += fmt::format("|{}", formOf(operand));
  return formByAddress_[&expr] = forms_.try_emplace(std::move(form), forms_.size()).first->second;
}

}  // namespace specimen
