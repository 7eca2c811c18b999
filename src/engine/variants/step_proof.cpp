// Both bodies run side by side. They are in one state for as long as each expression has one value in both, so it is
// enough to show that none can be the first to have two.
#include "engine/variants/step_proof.hpp"

#include <algorithm>
#include <deque>

#include "base/overloaded.hpp"
#include "base/vectors.hpp"
#include "engine/behaviour/footprint.hpp"
#include "engine/reachable_expressions.hpp"
#include "engine/variants/statement_effects.hpp"
#include "engine/variants/variant_proof.hpp"
#include "normal/conditions.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

using ExprPairs = std::vector<std::pair<const Expr*, const Expr*>>;

/// What all calls of one proof share.
struct StepQuestion {
  const Demands& demands;
  const Model& variant;
  ProofEffort effort;
  const Control& control;
  ClassCounts* likelyCounts;
  Regressor regressor;
  std::deque<Expr> invariantBodies;
  ExprPairs invariants;
};

/// The stored attributes and the associations that an expression may read.
std::set<std::pair<bool, std::uint32_t>> featuresReadBy(const Model& model, const Expr& root) {
  std::set<std::pair<bool, std::uint32_t>> features;
  forEachRunBy(model, {&root}, [&](const Expr& expr) {
    if (const auto* field = expr.as<node::Attribute>()) features.emplace(true, field->attribute.index);
    if (const auto* step = expr.as<node::Navigate>()) features.emplace(false, model.ends[step->to].association.index);
  });
  return features;
}

/// With the name of a new object.
std::vector<const Expr*> operandsOfStatement(const Statement& statement) {
  std::vector<const Expr*> operands = expressionsOf(statement);
  if (const auto* make = std::get_if<soil::New>(&statement.action); make != nullptr && make->name)
    operands.push_back(&*make->name);
  return operands;
}

/// What a statement does, apart from its expressions and the statements within it.
std::vector<std::int64_t> formOfStatement(const Statement& statement) {
  using Form = std::vector<std::int64_t>;
  const auto slot = [](std::optional<Slot> target) { return target ? std::int64_t{*target} : -1; };
  Form form =
      std::visit(Overloaded{[](const soil::Assign& each) { return Form{each.variable}; },
                            [](const soil::For& each) { return Form{each.variable}; },
                            [](const soil::SetAttribute& each) { return Form{each.attribute.index}; },
                            [](const soil::Insert& each) { return Form{each.association.index}; },
                            [](const soil::Delete& each) { return Form{each.association.index}; },
                            [&](const soil::New& each) { return Form{each.cls.index, slot(each.target)}; },
                            [&](const soil::Call& each) { return Form{each.operation.index, slot(each.target)}; },
                            [](const auto&) { return Form(); }},
                 statement.action);
  form.insert(form.end(),
              {static_cast<std::int64_t>(statement.action.index()), std::ssize(operandsOfStatement(statement))});
  return form;
}

void appendFlattened(const Statement& statement, std::vector<const Statement*>& statements) {
  const auto* block = std::get_if<soil::Block>(&statement.action);
  if (block == nullptr) return statements.push_back(&statement);
  for (const Statement& inner : block->statements) appendFlattened(inner, statements);
}

std::vector<const Statement*> flattened(std::span<const Statement> block) {
  std::vector<const Statement*> statements;
  for (const Statement& statement : block) appendFlattened(statement, statements);
  return statements;
}

bool haveSameHead(const Statement& one, const Statement& other) {
  return formOfStatement(one) == formOfStatement(other) &&
         std::ranges::equal(operandsOfStatement(one), operandsOfStatement(other),
                            [](const Expr* mine, const Expr* theirs) { return isSameExpr(*mine, *theirs); });
}

ExprPairs pairsOf(const std::vector<Condition>& mine, const std::vector<Condition>& theirs) {
  ExprPairs pairs;
  for (std::size_t index = 0; index < mine.size(); ++index) pairs.emplace_back(&mine[index].body, &theirs[index].body);
  return pairs;
}

/// The comparison of one call, or of no call.
class ProductProgram {
 public:
  /// A call that a body makes may start in any state, and with undefined arguments.
  ProductProgram(StepQuestion& question, const Operation* operation, bool startsValid)
      : question_(question),
        model_(question.demands.model()),
        regressor_(question.regressor),
        startsValid_(startsValid),
        effects_(model_, regressor_, operation != nullptr && operation->body ? &*operation->body : nullptr,
                 argumentsOf(operation)) {
    regressor_.moveOn();
    describeUnborn();
    if (!startsValid) return;
    listRequirements();
    for (const auto& [original, mutated] : question.invariants)
      background_.push_back(condition::isTrue(*regressor_.regress(*original, {}, {&model_, &effects_.start()})));
  }

  bool acceptsValidStates() { return agreeOn(question_.invariants, {}); }

  bool goesAlike(const Operation& original, const Operation& mutated) {
    if (original.preconditions.size() != mutated.preconditions.size() ||
        original.postconditions.size() != mutated.postconditions.size() ||
        original.body.has_value() != mutated.body.has_value() ||
        !std::ranges::equal(original.parameters, mutated.parameters, {}, &Parameter::type, &Parameter::type) ||
        !agreeOn(pairsOf(original.preconditions, mutated.preconditions), {}))
      return false;
    for (const Condition& each : original.preconditions) premises_.push_back(truthNow(each.body, model_));
    if (!original.body && !original.query) return true;
    if (original.query) effects_.bind(static_cast<Slot>(original.parameters.size() + 1), std::nullopt);
    if (original.body && !runAlike({&*original.body, 1}, {&*mutated.body, 1}, condition::constant(true))) return false;
    return agreeOn(pairsOf(original.postconditions, mutated.postconditions),
                   startsValid_ ? question_.invariants : ExprPairs());
  }

 private:
  Bindings argumentsOf(const Operation* operation) {
    Bindings arguments;
    for (Slot slot = 0; operation != nullptr && slot <= operation->parameters.size(); ++slot) {
      const Type type = slot == 0 ? Type::of(operation->owner) : operation->parameters[slot - 1].type;
      // A caller may pass on a collection with an object that it has destroyed.
      if (!startsValid_ && !type.is(TypeKind::Class) && !isBasicType(innermost(type))) {
        arguments[slot] = std::nullopt;
        continue;
      }
      arguments[slot] = regressor_.anyValue(type);
      if (slot == 0 || startsValid_) premises_.push_back(condition::negation(condition::isUndefined(*arguments[slot])));
    }
    return arguments;
  }

  void describeUnborn() {
    std::vector<Expr> others;
    for (const auto& [slot, argument] : effects_.bindings()) {
      if (argument && argument->type.is(TypeKind::Class)) others.push_back(*argument);
    }
    for (const auto& [guard, object] : effects_.unborn()) {
      premises_.push_back(condition::negation(condition::isUndefined(object)));
      premises_.push_back(makeExpr(node::TypeOp{TypeOpKind::IsTypeOf, object.type}, guard.type, {}, {object}));
      for (const Expr& other : others) {
        if (other.type == object.type) premises_.push_back(condition::negation(areSame(object, other)));
      }
      others.push_back(object);
    }
  }

  /// Those that hold of a valid state even with the unborn objects in it.
  void listRequirements() {
    const auto isOfUnborn = [&](const End& end) {
      return std::ranges::any_of(effects_.unborn(), [&](const StateDelta::Absence& each) {
        return !hasOnlyPairs(model_, end.association) ||
               std::ranges::any_of(model_.associations[end.association].ends, [&](EndId own) {
                 return model_.isKindOf(each.object.type.classId(), model_.ends[own].cls);
               });
      });
    };
    for (const Requirement& each : question_.demands.all()) {
      const bool holds =
          each.need == Need::Multiplicity
              ? !isOfUnborn(model_.ends[each.id<EndId>()])
              : each.need == Need::DefinedMin &&
                    question_.demands.bounds().attributes[each.id<AttributeId>()].defined.min.value == unlimited &&
                    isBasicType(innermost(model_.attributes[each.id<AttributeId>()].type));
      if (holds) requirements_.push_back(each);
    }
  }

  std::optional<Expr> valueNow(const Expr& expr, const Model& model) {
    return regressor_.regress(expr, effects_.bindings(), {&model, &effects_.now(), &effects_.start()});
  }

  Expr truthNow(const Expr& expr, const Model& model) {
    const std::optional<Expr> value = valueNow(expr, model);
    return condition::isTrue(value ? *value : regressor_.anyValue(Type::of(TypeKind::Boolean)));
  }

  /// Of the `background`, only what shares a feature with the rest is assumed, which keeps the proof small.
  bool isImpossible(std::vector<Expr> conditions, std::span<const Expr> background = {}) {
    conditions.insert(conditions.begin(), premises_.begin(), premises_.end());
    const auto features = featuresReadBy(model_, regressor_.goalOf(conditions));
    for (const std::span<const Expr> facts : {std::span<const Expr>(background_), background}) {
      std::ranges::copy_if(facts, std::back_inserter(conditions), [&](const Expr& fact) {
        const auto own = featuresReadBy(model_, fact);
        return question_.effort == ProofEffort::Deep || own.empty() ||
               std::ranges::any_of(own, [&](const auto& each) { return features.contains(each); });
      });
    }
    const Expr goal = regressor_.goalOf(std::move(conditions));
    return standingOf(question_.demands, {requirements_, {&goal}}, question_.effort, question_.control,
                      question_.likelyCounts) != Standing::Open;
  }

  bool cannotDiffer(const Expr& guard, const std::optional<Expr>& one, const std::optional<Expr>& other, bool onlyTruth,
                    std::span<const Expr> background = {}) {
    if (!one || !other) return isImpossible({guard});
    return std::ranges::all_of(waysToDiffer(*one, *other, onlyTruth),
                               [&](const Expr& way) { return isImpossible({guard, way}, background); });
  }

  bool agreeRegardless(const Expr& original, const Expr& mutated, bool onlyTruth) {
    if (regressor_.runsRedefined(original) || regressor_.runsRedefined(mutated)) return false;
    return isSameExpr(original, mutated) ||
           agreeAnywhere(question_.demands, original, mutated,
                         {onlyTruth, effects_.mayHaveDestroyed() || !startsValid_}, question_.control);
  }

  /// Whether all these conditions hold in the original just where they all do in the variant.
  bool agreeOn(const ExprPairs& conditions, const ExprPairs& invariants) {
    Expr mine = condition::constant(true);
    Expr theirs = mine;
    std::vector<const Expr*> common;
    for (const ExprPairs* pairs : {&conditions, &invariants}) {
      for (const auto& [original, mutated] : *pairs) {
        if (agreeRegardless(*original, *mutated, true)) {
          common.push_back(original);
          continue;
        }
        mine = condition::both(std::move(mine), truthNow(*original, model_));
        theirs = condition::both(std::move(theirs), truthNow(*mutated, question_.variant));
      }
    }
    if (common.size() == conditions.size() + invariants.size()) return true;
    const std::vector<Expr> shared = mapped(common, [&](const Expr* each) { return truthNow(*each, model_); });
    return cannotDiffer(condition::constant(true), mine, theirs, true, shared);
  }

  bool agreeWhere(const Expr& guard, const Expr& original, const Expr& mutated, bool onlyTruth) {
    if (agreeRegardless(original, mutated, onlyTruth)) return true;
    const std::optional<Expr> mine = valueNow(original, model_);
    const std::optional<Expr> theirs = valueNow(mutated, question_.variant);
    return cannotDiffer(guard, mine, theirs, onlyTruth);
  }

  bool changesNothing(const Statement& statement, const Expr& guard) {
    std::optional<Expr> target;
    const Expr* value = nullptr;
    Expr fails = condition::constant(false);
    if (const auto* assign = std::get_if<soil::Assign>(&statement.action)) {
      value = &assign->value;
      const auto bound = effects_.bindings().find(assign->variable);
      target = bound != effects_.bindings().end() ? bound->second : constantOf(Value(), value->type);
    } else if (const auto* set = std::get_if<soil::SetAttribute>(&statement.action)) {
      value = &set->value;
      target = effects_.valueOf(
          makeExpr(node::Attribute{set->attribute}, model_.attributes[set->attribute].type, {}, {set->object}));
      fails = truthNow(condition::isUndefined(set->object), model_);
    }
    return cannotDiffer(guard, target, target ? effects_.valueOf(*value) : std::nullopt, false) &&
           isImpossible({guard, fails});
  }

  bool runAlike(std::span<const Statement> originalBlock, std::span<const Statement> mutatedBlock, const Expr& guard) {
    std::vector<const Statement*> original = flattened(originalBlock);
    std::vector<const Statement*> mutated = flattened(mutatedBlock);
    if (original.size() == mutated.size() + 1) {
      const auto same = [](const Statement* one, const Statement* other) { return haveSameHead(*one, *other); };
      mutated.insert(std::ranges::mismatch(original, mutated, same).in2, nullptr);
    }
    if (original.size() != mutated.size()) return isImpossible({guard});
    for (std::size_t index = 0; index < original.size(); ++index) {
      if (!(mutated[index] != nullptr ? runAlike(*original[index], *mutated[index], guard)
                                      : changesNothing(*original[index], guard)))
        return false;
    }
    return true;
  }

  bool runAlike(const Statement& original, const Statement& mutated, const Expr& guard) {
    if (formOfStatement(original) != formOfStatement(mutated)) return isImpossible({guard});
    const auto* choice = std::get_if<soil::If>(&original.action);
    const auto* repetition = std::get_if<soil::While>(&original.action);
    if (repetition != nullptr) effects_.forget(original);
    const std::vector<const Expr*> mine = operandsOfStatement(original);
    const std::vector<const Expr*> theirs = operandsOfStatement(mutated);
    for (std::size_t index = 0; index < mine.size(); ++index) {
      if (!agreeWhere(guard, *mine[index], *theirs[index], choice != nullptr || repetition != nullptr)) return false;
    }
    if (choice != nullptr) {
      const auto& other = std::get<soil::If>(mutated.action);
      const Expr holds = truthNow(choice->condition, model_);
      return runAlike(choice->then.statements, other.then.statements, condition::both(guard, holds)) &&
             runAlike(choice->otherwise.statements, other.otherwise.statements,
                      condition::both(guard, condition::negation(holds)));
    }
    if (repetition != nullptr) {
      return loopAlike(original, repetition->body, std::get<soil::While>(mutated.action).body,
                       condition::both(guard, truthNow(repetition->condition, model_)));
    }
    if (const auto* loop = std::get_if<soil::For>(&original.action))
      return loopAlike(original, loop->body, std::get<soil::For>(mutated.action).body, enter(original, *loop, guard));
    effects_.apply(original, guard);
    return true;
  }

  /// Into any round of the loop. Returns the guard of its body.
  Expr enter(const Statement& statement, const soil::For& loop, const Expr& guard) {
    const std::optional<Expr> range = effects_.valueOf(loop.range);
    effects_.forget(statement);
    if (!range || !range->type.is(TypeKind::Collection) || effects_.mayHaveDestroyed()) return guard;
    const Expr element = regressor_.anyValue(range->type.element());
    effects_.bind(loop.variable, element);
    return condition::both(guard, condition::isTrue(builtinOf(Op::Includes, guard.type, {*range, element})));
  }

  bool loopAlike(const Statement& loop, const soil::Block& original, const soil::Block& mutated, const Expr& guard) {
    const bool isAlike = runAlike(original.statements, mutated.statements, guard);
    effects_.forget(loop);
    return isAlike;
  }

  StepQuestion& question_;
  const Model& model_;
  Regressor& regressor_;
  bool startsValid_;
  std::vector<Expr> premises_;
  Effects effects_;
  Requirements requirements_;
  std::vector<Expr> background_;
};

/// By name, since the receiver picks among those that have it.
std::set<std::string> operationsThatBodiesCall(const Model& model) {
  std::set<std::string> names;
  for (const Operation& operation : model.operations) {
    if (!operation.body) continue;
    forEachStatement(*operation.body, [&](const Statement& statement) {
      if (const auto* call = std::get_if<soil::Call>(&statement.action))
        names.insert(model.operations[call->operation].name);
    });
  }
  return names;
}

/// Notes the queries and derivations that may have other values. False if what is not compared may run one.
bool noteRedefinitions(StepQuestion& question) {
  const Model& model = question.demands.model();
  bool hasAny = false;
  const auto compare = [&](const std::optional<Expr>& original, const std::optional<Expr>& mutated) {
    if (!original || !mutated || isSameExpr(*original, *mutated) ||
        agreeAnywhere(question.demands, *original, *mutated, {}, question.control))
      return;
    question.regressor.noteRedefined(*original);
    hasAny = true;
  };
  for (const AttributeId id : model.attributes.ids())
    compare(model.attributes[id].derivation, question.variant.attributes[id].derivation);
  for (const OperationId id : model.operations.ids())
    compare(model.operations[id].query, question.variant.operations[id].query);
  if (!hasAny) return true;
  return std::ranges::all_of(model.classes, [](const Class& cls) { return cls.stateMachines.empty(); }) &&
         std::ranges::none_of(model.ends, [](const End& end) { return end.derivation.has_value(); }) &&
         std::ranges::none_of(
             model.attributes,
             [&](const Attribute& each) { return each.initial && question.regressor.runsRedefined(*each.initial); }) &&
         operationsThatBodiesCall(model).empty();
}

}  // namespace

Standing standingOfSteps(const Demands& demands, const Model& variant, std::optional<OperationId> changed,
                         ProofEffort effort, const Control& control, ClassCounts* likelyCounts) {
  const Model& model = demands.model();
  if (variant.invariants.size() != model.invariants.size()) return Standing::Open;
  StepQuestion question{demands, variant, effort, control, likelyCounts, Regressor(model)};
  for (const InvariantId id : model.invariants.ids()) {
    const auto closed = [&](const Invariant& invariant) {
      return &question.invariantBodies.emplace_back(quantified(invariant, invariant.body));
    };
    question.invariants.emplace_back(closed(model.invariants[id]), closed(variant.invariants[id]));
  }
  if (!changed && !(noteRedefinitions(question) && ProductProgram(question, nullptr, true).acceptsValidStates()))
    return Standing::Open;
  const std::vector<OperationId> callable = callableOperations(model);
  const std::set<std::string> called = operationsThatBodiesCall(model);
  for (const OperationId id : model.operations.ids()) {
    const Operation& operation = model.operations[id];
    const auto goesAlike = [&](bool startsValid) {
      return ProductProgram(question, &operation, startsValid).goesAlike(operation, variant.operations[id]);
    };
    if (changed.value_or(id) != id) continue;
    if ((std::ranges::binary_search(callable, id) && !goesAlike(true)) ||
        (called.contains(operation.name) && !goesAlike(false)))
      return Standing::Open;
  }
  return Standing::ForAnyNumber;
}

}  // namespace specimen
