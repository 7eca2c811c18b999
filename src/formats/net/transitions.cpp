#include <fmt/format.h>

#include <algorithm>

#include "base/overloaded.hpp"
#include "formats/net/net_draft.hpp"
#include "formats/net/net_names.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/soil/check_statement.hpp"

namespace specimen {
namespace {

class TransitionReader {
 public:
  TransitionReader(NetDraft& draft, const Syntax& syntax)
      : draft_(draft),
        net_(*draft.net),
        syntax_(syntax),
        scope_(draft.scope()),
        operation_{syntax.name().string(), syntax.name().span, net_.cls} {
    scope_.variables.declare("self", Type::of(net_.cls), true);
  }

  void read(TypeConstraints& types) {
    for (const Syntax* arc : syntax_.all(SyntaxKind::InputArc)) readInput(*arc);
    if (const Syntax* arguments = syntax_.find(SyntaxKind::Parameters)) readArguments(*arguments, types);
    readConditions(SyntaxKind::Precondition, "pre", operation_.preconditions);
    for (const Syntax* arc : syntax_.all(SyntaxKind::OutputArc)) readOutput(*arc);
    attempt([&] { readBody(); });
    scope_.isPostcondition = true;
    readConditions(SyntaxKind::Postcondition, "post", operation_.postconditions);

    transition_.operation = draft_.model.operations.add(std::move(operation_));
    draft_.model.classes[net_.cls].operations.push_back(transition_.operation);
    net_.transitions.push_back(std::move(transition_));
  }

 private:
  Binding declare(const Syntax& name, const Type& type) {
    if (scope_.variables.find(name.text()) != nullptr) {
      draft_.errors.fail(
          name.span, fmt::format("'{}' already has a token or an argument named '{}'", operation_.name, name.text()));
    }
    return scope_.variables.declare(name.string(), type);
  }

  Net::Arc& arcWithNewVariable(const Syntax& arc, std::vector<Net::Arc>& arcs) {
    const PlaceId place = placeNamed(scope_, arc.last());
    tokens_.push_back(declare(arc.name(), Type::of(net_.places[place].holds.cls)));
    return arcs.emplace_back(Net::Arc{tokens_.back(), place, arc.span, arc.last().span});
  }

  void readInput(const Syntax& syntax) {
    const Net::Arc& arc = arcWithNewVariable(syntax, transition_.inputs);
    const Type boolean = Type::of(TypeKind::Boolean);
    Expr isThere = isInPlace(draft_.model, arc.token, net_.places[arc.place]);
    for (const Net::Arc& earlier : transition_.inputs) {
      if (&earlier == &arc || earlier.place != arc.place) continue;
      Expr isAnother = makeExpr(node::Builtin{Op::NotEqual}, boolean, {},
                                operandsOf(variableExpr(arc.token, {}), variableExpr(earlier.token, {})));
      isThere = makeExpr(node::Builtin{Op::And}, boolean, {}, operandsOf(std::move(isThere), std::move(isAnother)));
    }
    operation_.parameters.push_back({arc.token.name, arc.token.type});
    operation_.preconditions.push_back(
        {fmt::format("{} from {}", arc.token.name, net_.places[arc.place].name), arc.span, std::move(isThere)});
  }

  void readArguments(const Syntax& list, TypeConstraints& types) {
    const std::vector<Parameter> arguments = checkParameters(scope_, list);
    const auto firstFree = static_cast<Slot>(scope_.variables.nextSlot() + arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Binding argument = declare(list[i][0], arguments[i].type);
      operation_.parameters.push_back(arguments[i]);
      std::ranges::move(types.onArgument(list[i][0].span, argument, firstFree),
                        std::back_inserter(operation_.preconditions));
    }
    transition_.typeConstraints = operation_.preconditions.size() - transition_.inputs.size();
  }

  void readOutput(const Syntax& syntax) {
    if (syntax.has(SyntaxKind::New)) {
      arcWithNewVariable(syntax, transition_.outputs);
      return;
    }
    const Syntax& name = syntax.name();
    const PlaceId place = placeNamed(scope_, syntax.last());
    const auto input =
        std::ranges::find(transition_.inputs, name.text(), [](const Net::Arc& arc) { return arc.token.name; });
    if (input == transition_.inputs.end()) {
      draft_.errors.fail(name.span,
                         fmt::format("no input arc of '{}' takes a token '{}'", operation_.name, name.text()),
                         fmt::format("to make a token, write 'out new {}'", name.text()));
    }
    if (std::exchange(input->isPaired, true)) {
      draft_.errors.fail(name.span, fmt::format("the token '{}' already has an output arc", name.text()));
    }
    requireHolds(scope_, place, input->token.type.classId(), syntax.last());
    transition_.outputs.push_back({input->token, place, syntax.span, syntax.last().span, true});
  }

  void readConditions(SyntaxKind kind, std::string_view prefix, std::vector<Condition>& conditions) {
    std::size_t unnamed = 0;
    for (const Syntax* condition : syntax_.all(kind)) {
      const Syntax* written = condition->find(SyntaxKind::Name);
      std::string name = written != nullptr ? written->string() : fmt::format("{}{}", prefix, ++unnamed);
      const Span span = written != nullptr ? written->span : condition->span;
      if (std::ranges::count(operation_.preconditions, name, &Condition::name) +
              std::ranges::count(operation_.postconditions, name, &Condition::name) >
          0) {
        draft_.errors.add(span, fmt::format("'{}' already has a condition named '{}'", operation_.name, name));
      }
      const std::string subject = fmt::format("a {}condition", prefix);
      if (auto body = attempt([&] { return checkCondition(scope_, condition->last(), subject); })) {
        conditions.push_back({std::move(name), span, std::move(*body)});
      }
    }
  }

  Statement putIn(const Net::Arc& arc, const Value& marker) const {
    const AttributeId place = net_.places[arc.place].holds.place;
    return {soil::SetAttribute{variableExpr(arc.token, {}), place,
                               makeExpr(node::Literal{marker}, draft_.model.attributes[place].type, {})}};
  }

  /// The actions see the marking that the arcs lead to, and can still read the tokens that are consumed.
  void readBody() {
    std::vector<Statement> body;
    const Syntax* actions = syntax_.find(SyntaxKind::Block);
    for (const Net::Arc& arc : transition_.outputs) {
      if (!arc.isPaired) body.push_back({soil::New{.cls = arc.token.type.classId(), .target = arc.token.slot}});
      body.push_back(putIn(arc, net_.places[arc.place].marker));
    }
    if (actions != nullptr) {
      for (const Net::Arc& arc : transition_.inputs) {
        if (!arc.isPaired) body.push_back(putIn(arc, {}));
      }
      const InnerScope locals(scope_.variables);
      body.push_back(checkBody(scope_, *actions));
      checkActions(draft_, body.back(), tokens_);
    }
    for (const Net::Arc& arc : transition_.inputs) {
      if (!arc.isPaired) body.push_back({soil::Destroy{variableExpr(arc.token, {})}});
    }
    operation_.body = Statement{soil::Block{std::move(body)}};
  }

  NetDraft& draft_;
  Net& net_;
  const Syntax& syntax_;
  Scope scope_;
  Operation operation_;
  Net::Transition transition_;
  std::vector<Binding> tokens_;
};

}  // namespace

void addTransition(NetDraft& draft, TypeConstraints& types, const Syntax& syntax) {
  const std::vector<Net::Transition>& earlier = draft.net->transitions;
  const auto hasName = [&](const Net::Transition& other) {
    return draft.model.operations[other.operation].name == syntax.name().text();
  };
  if (std::ranges::any_of(earlier, hasName) || draft.names.operation(draft.net->cls, syntax.name().text())) {
    draft.errors.fail(syntax.name().span,
                      fmt::format("the net already has a transition or an operation named '{}'", syntax.name().text()));
  }
  TransitionReader(draft, syntax).read(types);
}

void checkActions(NetDraft& draft, const Statement& actions, std::span<const Binding> tokens) {
  const auto within = [&](const soil::Block& block) {
    for (const Statement& statement : block.statements) checkActions(draft, statement, tokens);
  };
  const auto refuse = [&](std::string_view deed, std::string hint) {
    draft.errors.add(actions.span, fmt::format("only an arc can {} a token", deed), std::move(hint));
  };
  const auto assignment = [&](const soil::SetAttribute& set) {
    const Attribute& attribute = draft.model.attributes[set.attribute];
    if (std::ranges::count(draft.net->tokenTypes, set.attribute, &Net::TokenType::place) > 0 ||
        std::ranges::count(draft.net->places, set.attribute, &Net::Place::tokens) > 0) {
      refuse("move", "write 'in TOKEN from PLACE' and 'out TOKEN to PLACE'");
    } else if (attribute.derivation) {
      draft.errors.add(actions.span, fmt::format("'{}' is derived, so it cannot be assigned", attribute.name));
    }
  };
  std::visit(
      Overloaded{within, assignment,
                 [&](const soil::If& branch) {
                   within(branch.then);
                   within(branch.otherwise);
                 },
                 [&](const soil::For& loop) { within(loop.body); }, [&](const soil::While& loop) { within(loop.body); },
                 [&](const soil::New&) { refuse("make", "write 'out new TOKEN to PLACE'"); },
                 [&](const soil::Destroy&) { refuse("consume", "give it an input arc and no output arc"); },
                 [&](const soil::Assign& assign) {
                   if (std::ranges::count(tokens, assign.variable, &Binding::slot) > 0) refuse("bind", "");
                 },
                 [](const auto&) {}},
      actions.action);
}

}  // namespace specimen
