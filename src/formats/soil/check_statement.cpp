#include "formats/soil/check_statement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/net/net_names.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/ocl/feature.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

/// Appends typed statements to a block. A `new` or a call within a statement is appended before it, and leaves its
/// value in a nameless variable.
class StatementChecker {
 public:
  StatementChecker(Scope& scope, bool declaresByAssignment)
      : scope_(scope), declaresByAssignment_(declaresByAssignment) {}

  /// The variables that the statements declare stay in scope.
  soil::Block statements(const Syntax& block) {
    soil::Block outer = std::exchange(block_, {});
    bool isSound = true;
    // What follows a faulty declaration would only fail for want of its variable.
    for (const Syntax& child : block.children) {
      if (attempt([&] { statement(child); })) continue;
      isSound = false;
      if (declaresByAssignment_ || child.is(SyntaxKind::Declare)) break;
    }
    soil::Block checked = std::exchange(block_, std::move(outer));
    if (!isSound) throw Abandoned{};
    return checked;
  }

  soil::Enter enter(const Syntax& syntax) {
    const Feature feature(syntax[1], syntax.span);
    Expr receiver = object(syntax[0]);
    const OperationId id = operationOf(receiver, feature);
    if (model().operations[id].body || model().operations[id].query) {
      scope_.errors.fail(feature.name.span,
                         fmt::format("'{}' has a body, so 'openter' cannot enter it", feature.name.text()),
                         "call it instead");
    }
    return {id, callOperands(std::move(receiver), id, feature)};
  }

 private:
  const Model& model() const { return scope_.model; }
  void emit(Statement::Action action, Span span) { block_.statements.push_back({std::move(action), span}); }

  void statement(const Syntax& syntax) {
    switch (syntax.kind) {
      case SyntaxKind::Declare:
        return declare(syntax);
      case SyntaxKind::LetVariable: {
        Defined defined = checkDefinition(scope_, syntax[0]);
        return assign(syntax[0].name(), defined.type, std::move(defined.value), syntax.span);
      }
      case SyntaxKind::Create:
        return create(syntax);
      case SyntaxKind::CreateAndAssign:
        for (const Syntax& name : syntax[0].children) {
          assignWithin(name, syntax.span, [&] { return held(creation(syntax[1], syntax), syntax.span); });
        }
        return;
      case SyntaxKind::Assign:
        if (syntax[0].is(SyntaxKind::Feature) && syntax[0].children.size() == 1) {
          return assignWithin(syntax[0], syntax.span, [&] { return value(syntax[1]); });
        }
        [[fallthrough]];
      default: {
        const InnerScope inner(scope_.variables);
        action(syntax);
      }
    }
  }

  /// A statement that leaves no variable behind.
  void action(const Syntax& syntax) {
    switch (syntax.kind) {
      case SyntaxKind::Block:
        return emit(nested(syntax), syntax.span);
      case SyntaxKind::Assign:
        return setAttribute(syntax);
      case SyntaxKind::New:
        return emit(newObject(syntax), syntax.span);
      case SyntaxKind::Destroy:
        return destroy(syntax);
      case SyntaxKind::Insert:
        return insert(syntax);
      case SyntaxKind::Delete: {
        const AssociationId id = association(syntax[1]);
        return emit(soil::Delete{id, participants(id, syntax[0])}, syntax.span);
      }
      case SyntaxKind::Branch:
        return branch(syntax);
      case SyntaxKind::For:
      case SyntaxKind::While:
        return loop(syntax);
      case SyntaxKind::Execute:
        checkExpr(scope_, syntax[0]);
        return;
      default:
        return callStatement(syntax);
    }
  }

  // Variables.

  void declare(const Syntax& syntax) {
    for (Parameter& variable : checkParameters(scope_, syntax)) {
      if (scope_.variables.find(variable.name) != nullptr) {
        scope_.errors.fail(syntax.span, fmt::format("'{}' is already declared", variable.name));
      }
      const Binding binding = scope_.variables.declare(std::move(variable.name), std::move(variable.type));
      emit(soil::Assign{binding.slot, makeExpr(node::Literal{}, binding.type, syntax.span)}, syntax.span);
    }
  }

  /// The nameless variables of the right side go out of scope before a new variable comes into it.
  template <class RightSide>
  void assignWithin(const Syntax& name, Span span, const RightSide& rightSide) {
    Expr assigned = [&] {
      const InnerScope inner(scope_.variables);
      return rightSide();
    }();
    const Type type = assigned.type;
    assign(name, type, std::move(assigned), span);
  }

  void assign(const Syntax& name, const Type& type, Expr assigned, Span span) {
    const Binding* variable = scope_.variables.find(name.text());
    if (variable == nullptr && model().net) return emit(globalAssignment(scope_, name, std::move(assigned)), span);
    if (variable == nullptr && !declaresByAssignment_) {
      scope_.errors.fail(name.span, fmt::format("'{}' is not declared", name.text()),
                         fmt::format("write 'declare {0} : {1};' or, for an attribute, 'self.{0}'", name.text(),
                                     scope_.describe(type)));
    }
    if (variable == nullptr)
      return emit(soil::Assign{scope_.variables.declare(name.string(), type).slot, std::move(assigned)}, span);
    if (std::ranges::count(loopVariables_, variable->slot) > 0) {
      scope_.errors.fail(name.span, fmt::format("'{}' is the variable of a loop, and cannot be assigned", name.text()));
    }
    if (!declaresByAssignment_) {
      scope_.require(assigned, variable->type, fmt::format("the value of '{}'", name.text()));
    } else if (depth_ == 0) {
      scope_.variables.retype(variable->slot, type);
    } else if (!conforms(model(), type, variable->type)) {
      widen(*variable, assigned);
    }
    emit(soil::Assign{variable->slot, std::move(assigned)}, span);
  }

  /// After a branch or a loop, the variable holds either its old value or the new one.
  void widen(const Binding& variable, const Expr& assigned) {
    const auto common = commonSupertype(model(), variable.type, assigned.type);
    if (!common || typesAreFinal_)
      scope_.require(assigned, variable.type, fmt::format("the value of '{}'", variable.name));
    scope_.variables.retype(variable.slot, common.value_or(assigned.type));
    ++widenings_;
  }

  // Values.

  template <class Action>
  Expr held(Action producer, const Type& type, Span span) {
    const Binding holder = scope_.variables.declare("", type);
    producer.target = holder.slot;
    emit(std::move(producer), span);
    return variableExpr(holder, span);
  }

  Expr held(soil::New creation, Span span) {
    const Type type = Type::of(creation.cls);
    return held(std::move(creation), type, span);
  }

  Expr value(const Syntax& syntax) {
    if (syntax.is(SyntaxKind::New)) return held(newObject(syntax), syntax.span);
    auto call = bodyCall(syntax);
    if (!call) return checkExpr(scope_, syntax);
    const Operation& operation = model().operations[call->operation];
    if (!operation.result) scope_.errors.fail(syntax.span, fmt::format("'{}' has no result", operation.name));
    return held(std::move(*call), *operation.result, syntax.span);
  }

  Expr object(const Syntax& syntax) {
    Expr expr = checkExpr(scope_, syntax);
    if (!scope_.isObject(expr.type))
      scope_.errors.fail(expr.span, "expected an object, not " + scope_.describe(expr.type));
    return expr;
  }

  // Calls.

  OperationId operationOf(const Expr& receiver, const Feature& feature) const {
    const ClassId cls = receiver.type.classId();
    if (const auto id = scope_.names.operation(cls, feature.name.text())) return *id;
    scope_.failUnknown("operation", feature.name, scope_.names.memberNames(cls), " for " + model().classes[cls].name);
  }

  std::vector<Expr> callOperands(Expr receiver, OperationId id, const Feature& feature) {
    std::vector<Expr> operands = checkEach(scope_, feature.arguments());
    checkArguments(scope_, feature.name, model().operations[id].parameters, operands);
    operands.insert(operands.begin(), std::move(receiver));
    return operands;
  }

  /// The call, if this is one of an operation whose body is a statement.
  std::optional<soil::Call> bodyCall(const Syntax& syntax) {
    const bool hasReceiver = syntax.is(SyntaxKind::Dot);
    const Binding* self = scope_.variables.find("self");
    if (!hasReceiver && (!syntax.is(SyntaxKind::Feature) || self == nullptr)) return std::nullopt;
    const Feature feature(hasReceiver ? syntax[1] : syntax, syntax.span);
    if (!feature.isCall() || feature.is("allInstances") || feature.is("byUseId")) return std::nullopt;
    Expr receiver = hasReceiver ? checkExpr(scope_, syntax[0]) : variableExpr(*self, feature.name.span);
    if (!scope_.isObject(receiver.type)) return std::nullopt;
    const auto id = scope_.names.operation(receiver.type.classId(), feature.name.text());
    if (!id || !model().operations[*id].body) return std::nullopt;
    return soil::Call{*id, callOperands(std::move(receiver), *id, feature)};
  }

  void callStatement(const Syntax& syntax) {
    if (auto call = bodyCall(syntax)) return emit(std::move(*call), syntax.span);
    if (syntax.is(SyntaxKind::Feature)) {
      // These print for a person at USE's shell, and change nothing.
      const Feature feature(syntax, syntax.span);
      if (feature.isCall() && (feature.is("Write") || feature.is("WriteLine"))) {
        checkEach(scope_, feature.arguments());
        return;
      }
    }
    const Expr expr = checkExpr(scope_, syntax);
    scope_.errors.fail(syntax.span, "this is an expression, not a statement",
                       expr.is(Op::Equal) ? "write ':=' to assign" : "");
  }

  // Objects and links.

  void setAttribute(const Syntax& syntax) {
    const Syntax& target = syntax[0];
    if (!target.is(SyntaxKind::Dot) || target[1].children.size() != 1) {
      scope_.errors.fail(target.span, "only a variable or an attribute can be assigned");
    }
    Expr owner = object(target[0]);
    const ClassId cls = owner.type.classId();
    const Syntax& name = target[1][0];
    const auto id = scope_.names.attribute(cls, name.text());
    if (!id && scope_.names.role(cls, name.text())) {
      scope_.errors.fail(name.span, fmt::format("'{}' is a role, not an attribute", name.text()),
                         "links are made with 'insert (a, b) into Association'");
    }
    if (!id && scope_.names.isExcused(cls)) throw Abandoned{};
    if (!id) scope_.failUnknown("attribute", name, scope_.names.memberNames(cls), " for " + model().classes[cls].name);
    const Attribute& attribute = model().attributes[*id];
    Expr assigned = syntax[1].is(SyntaxKind::EnumLiteral) ? checkExpr(scope_, syntax[1], attribute.type, attribute.name)
                                                          : value(syntax[1]);
    scope_.require(assigned, attribute.type, attribute.name);
    emit(soil::SetAttribute{std::move(owner), *id, std::move(assigned)}, syntax.span);
  }

  soil::New creation(const Syntax& className, const Syntax& syntax) {
    const ClassId id = checkClass(scope_, className);
    const Class& cls = model().classes[id];
    if (!cls.hasObjects()) {
      scope_.errors.fail(className.span, fmt::format("'{}' is {}, so it has no objects of its own", cls.name,
                                                     cls.kind == ClassKind::Class ? "abstract" : "not a class"));
    }
    const Syntax* between = syntax.find(SyntaxKind::Participants);
    if ((between != nullptr) != cls.association.has_value()) {
      scope_.errors.fail(className.span,
                         fmt::format("'{}' is {}an association class", cls.name, cls.association ? "" : "not "),
                         cls.association ? "add 'between (a, b)'" : "leave out 'between'");
    }
    if (between == nullptr) return {id};
    return {id, std::nullopt, participants(*cls.association, *between)};
  }

  soil::New named(soil::New creation, Expr name) {
    const auto* literal = name.as<node::Literal>();
    if (declaresByAssignment_ && literal != nullptr && !literal->value.isNull()) {
      scope_.comingObjects.insert_or_assign(*literal->value.asString(), creation.cls);
    }
    creation.name = std::move(name);
    return creation;
  }

  soil::New newObject(const Syntax& syntax) {
    soil::New made = creation(syntax[0], syntax);
    const Syntax* name = syntax.find(SyntaxKind::Arguments);
    if (name == nullptr || name->children.empty()) return made;
    return named(std::move(made), checkExpr(scope_, name->last(), Type::of(TypeKind::String), "an object's name"));
  }

  void create(const Syntax& syntax) {
    for (const Syntax& name : syntax[0].children) {
      const Expr text = makeExpr(node::Literal{Value::string(name.string())}, Type::of(TypeKind::String), name.span);
      const auto made = [&] { return named(creation(syntax[1], syntax), text); };
      // USE keeps a link object in a variable too, which is null once the object is destroyed.
      if (declaresByAssignment_ && syntax.has(SyntaxKind::Participants)) {
        assignWithin(name, syntax.span, [&] { return held(made(), syntax.span); });
      } else {
        const InnerScope inner(scope_.variables);
        emit(made(), syntax.span);
      }
    }
  }

  void destroy(const Syntax& syntax) {
    for (Expr& objects : checkEach(scope_, syntax.children)) {
      const Type& type = objects.type.is(TypeKind::Collection) ? objects.type.element() : objects.type;
      if (!scope_.isObject(type) && !type.is(TypeKind::Void)) {
        scope_.errors.fail(objects.span, "expected objects to destroy, not " + scope_.describe(objects.type));
      }
      emit(soil::Destroy{std::move(objects)}, syntax.span);
    }
  }

  /// The class of that name, if it is an association class.
  const Class* linkClass(const Syntax& name) const {
    const Type* type = scope_.names.type(scope_.names.meant(name));
    const Class* cls = type != nullptr && type->is(TypeKind::Class) ? &model().classes[type->classId()] : nullptr;
    return cls != nullptr && cls->association ? cls : nullptr;
  }

  AssociationId association(const Syntax& name) const {
    if (const auto id = scope_.names.association(scope_.names.meant(name))) return *id;
    if (const Class* cls = linkClass(name)) return *cls->association;
    scope_.failUnknown("association", name, scope_.names.associationNames());
  }

  void insert(const Syntax& syntax) {
    if (linkClass(syntax[1]) != nullptr) return emit(creation(syntax[1], syntax), syntax.span);
    const AssociationId id = association(syntax[1]);
    emit(soil::Insert{id, participants(id, syntax[0])}, syntax.span);
  }

  std::vector<soil::Participant> participants(AssociationId id, const Syntax& list) {
    const Association& linked = model().associations[id];
    if (list.children.size() != linked.ends.size()) {
      scope_.errors.fail(list.span, fmt::format("'{}' links {} objects, not {}", linked.name, linked.ends.size(),
                                                list.children.size()));
    }
    std::vector<soil::Participant> checked;
    checked.reserve(linked.ends.size());
    for (const EndId end : linked.ends) checked.push_back(participant(model().ends[end], list[checked.size()]));
    return checked;
  }

  soil::Participant participant(const End& end, const Syntax& syntax) {
    soil::Participant checked{value(syntax[0])};
    scope_.require(checked.object, Type::of(end.cls), end.role);
    if (syntax.children.size() == 2 && takesPlace(model(), end)) {
      checked.qualifiers.push_back(checkExpr(scope_, syntax[1], Type::of(TypeKind::Integer), "the place of a link"));
      return checked;
    }
    if (syntax.children.size() - 1 != end.qualifiers.size()) {
      scope_.errors.fail(syntax.span, fmt::format("the end '{}' needs {} qualifier values in braces, not {}", end.role,
                                                  end.qualifiers.size(), syntax.children.size() - 1));
    }
    for (const Parameter& qualifier : end.qualifiers) {
      checked.qualifiers.push_back(value(syntax[checked.qualifiers.size() + 1]));
      scope_.require(checked.qualifiers.back(), qualifier.type, qualifier.name);
    }
    return checked;
  }

  // Control.

  soil::Block nested(const Syntax& block) {
    const InnerScope inner(scope_.variables);
    ++depth_;
    auto checked = attempt([&] { return statements(block); });
    --depth_;
    return required(std::move(checked));
  }

  void branch(const Syntax& syntax) {
    auto condition = attempt([&] { return checkCondition(scope_, syntax[0], "the condition"); });
    auto then = attempt([&] { return nested(syntax[1]); });
    soil::Block otherwise = syntax.children.size() > 2 ? nested(syntax[2]) : soil::Block{};
    emit(soil::If{required(std::move(condition)), required(std::move(then)), std::move(otherwise)}, syntax.span);
  }

  Statement::Action onePass(const Syntax& syntax) {
    if (syntax.is(SyntaxKind::While))
      return soil::While{checkCondition(scope_, syntax[0], "the condition"), nested(syntax[1])};
    Expr range = checkExpr(scope_, syntax[1]);
    if (!range.type.is(TypeKind::Collection)) {
      scope_.errors.fail(range.span, "'for' needs a collection, not " + scope_.describe(range.type));
    }
    const InnerScope inner(scope_.variables);
    const Slot slot = scope_.variables.declare(syntax[0].string(), range.type.element()).slot;
    loopVariables_.push_back(slot);
    auto body = attempt([&] { return nested(syntax[2]); });
    loopVariables_.pop_back();
    return soil::For{slot, std::move(range), required(std::move(body))};
  }

  /// If the body widens a variable's type, the next round sees the wider one; so it is checked once more.
  void loop(const Syntax& syntax) {
    const std::size_t before = widenings_;
    Statement::Action checked = onePass(syntax);
    if (widenings_ > before && !typesAreFinal_) {
      typesAreFinal_ = true;
      checked = onePass(syntax);
      typesAreFinal_ = false;
    }
    emit(std::move(checked), syntax.span);
  }

  Scope& scope_;
  bool declaresByAssignment_;
  soil::Block block_;
  std::size_t depth_ = 0;
  std::vector<Slot> loopVariables_;
  std::size_t widenings_ = 0;
  bool typesAreFinal_ = false;
};

}  // namespace

Statement checkBody(Scope& scope, const Syntax& block) {
  return {StatementChecker(scope, false).statements(block), block.span};
}

Statement checkCommand(Scope& scope, const Syntax& command) {
  if (!scope.isDryRun) scope.comingObjects.clear();
  StatementChecker checker(scope, true);
  if (command.is(SyntaxKind::Enter)) return {checker.enter(command), command.span};
  return {checker.statements(command), command.span};
}

void declareFrame(Scope& scope, const Operation& operation, bool withResult) {
  scope.variables.declare("self", Type::of(operation.owner), true);
  for (const Parameter& parameter : operation.parameters) scope.variables.declare(parameter.name, parameter.type);
  if (withResult && operation.result) scope.variables.declare("result", *operation.result);
}

}  // namespace specimen
