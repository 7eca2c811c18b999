#include "engine/sampling/solved_example.hpp"

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "engine/search.hpp"
#include "normal/conditions.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

constexpr ClassId onlyClass{0};
constexpr AttributeId onlyAttribute{0};

/// One class with one attribute, and an invariant for each condition.
Model modelOfValue(const Subject& subject, const Conditions& conditions) {
  Model model;
  model.dialect = subject.model->dialect;
  model.enums = subject.model->enums;
  model.classes.add(
      {.name = "Holder", .ancestors = {onlyClass}, .descendants = {onlyClass}, .attributes = {onlyAttribute}});
  model.attributes.add({.name = "value", .owner = onlyClass, .type = subject.type});
  const Expr value = makeExpr(node::Attribute{onlyAttribute}, subject.type, {}, {variableOf(0, Type::of(onlyClass))});
  for (const Expr& each : conditions) {
    model.invariants.add(
        {.name = "condition" + std::to_string(model.invariants.size()),
         .context = onlyClass,
         .body = condition::let({"value", subject.type, 1}, value, withLowestSlots(each, 2, {{0, 1}}))});
  }
  return model;
}

}  // namespace

std::optional<Value> solvedExample(const Subject& subject, const Conditions& conditions) {
  if (!subject.type.is(TypeKind::String) && !subject.type.is(TypeKind::Integer) && !subject.type.is(TypeKind::Real))
    return std::nullopt;
  const Model model = modelOfValue(subject, conditions);
  Bounds bounds;
  bounds.classes.add({.count = {{1}, {1}}});
  bounds.attributes.add({});
  bounds.invariants = Table<InvariantId, Setting<InvariantUse>>(model.invariants.size(), {InvariantUse::Active});
  const Problem problem{&model, std::move(bounds), ObjectModel(model)};
  const SearchOptions options{.seed = subject.options->seed, .control = subject.options->control};
  try {
    const Demands demands(problem);
    Search search(demands, {}, options);
    if (search.next(budgets::effortForPrototype) != Answer::Found) return std::nullopt;
    const ObjectModel found = search.attempt().objectModel();
    return found.field(found.objects().front(), onlyAttribute).value;
  } catch (const LimitReached&) {
    return std::nullopt;
  }
}

}  // namespace specimen
