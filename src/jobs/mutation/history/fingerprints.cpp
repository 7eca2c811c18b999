#include "jobs/mutation/history/fingerprints.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "engine/reachable_expressions.hpp"
#include "ground/space/domain.hpp"
#include "specimen/version.hpp"

namespace specimen {
namespace {

/// The solver's results in a history serve only under the same edition. In the first, "equivalent" could rest on
/// guessed sizes and values.
constexpr int editionOfRulings = 2;

class Fingerprint {
 public:
  explicit Fingerprint(const Model& model) : model_(model) {}

  template <class... Parts>
  void add(const Parts&... parts) {
    (take(parts), ...);
    text_ += '\n';
  }
  /// With all that they may run.
  void addBodies(std::vector<const Expr*> bodies) {
    forEachReachable(model_, std::move(bodies), [&](const Expr& expr) {
      const bool namesSomething = expr.as<node::Builtin>() == nullptr && expr.as<node::Loop>() == nullptr;
      add(expr.node.index(), expr.operands.size(), namesSomething ? textOf(expr.span) : "");
      if (const auto* builtin = expr.as<node::Builtin>()) add(builtin->op);
      if (const auto* loop = expr.as<node::Loop>()) add(loop->kind, loop->variables.size());
      if (const auto* variable = expr.as<node::Variable>()) add(variable->slot);
      if (const auto* instances = expr.as<node::AllInstances>()) add(instances->cls);
    });
  }
  std::string digest() const { return digestOf(text_); }

 private:
  template <class Part>
  void take(const Part& part) {
    if constexpr (std::is_enum_v<Part>) {
      take(static_cast<int>(part));
    } else {
      fmt::format_to(std::back_inserter(text_), "{}\t", part);
    }
  }
  template <class Tag>
  void take(Id<Tag> id) {
    take(id.index);
  }
  template <class Part>
  void take(const std::vector<Part>& parts) {
    take(parts.size());
    for (const Part& part : parts) take(part);
  }
  template <class Part>
  void take(const std::optional<Part>& part) {
    part ? take(*part) : take('-');
  }
  void take(const Type& type) { take(toString(model_, type)); }
  void take(const Value& value) { take(toString(value)); }
  void take(const Parameter& parameter) { add(parameter.name, parameter.type); }
  void take(const CountBounds& count) { add(count.min.value, count.max.value, count.maxIsGuess); }
  void take(const RequiredLink& link) { add(link.ends, link.object); }
  void take(const FixedValue& fixed) { add(fixed.object, fixed.attribute, fixed.value); }
  void take(const Domain& domain) {
    add(domain.values, domain.ranges, domain.open, domain.objectsOf, domain.collections, domain.tuples,
        domain.isPartial);
  }
  void take(const Number& number) { take(number.toString()); }
  void take(const Domain::Open& open) { add(open.sort, open.min, open.max, open.step, open.origin); }
  void take(const Domain::Range& range) { add(range.min, range.max, range.step); }
  void take(const Domain::Collections& collections) { add(collections.maxSize, collections.element); }
  void take(const Domain::Tuples& tuples) { add(tuples.parts); }
  void take(const StateMachine& machine) {
    for (const StateMachine::State& state : machine.states) add(state.name);
    for (const StateMachine::Transition& step : machine.transitions)
      add(step.source, step.target, step.trigger, step.guard, step.postcondition);
  }
  void take(const Expr& expr) { addBodies({&expr}); }

  const Model& model_;
  std::string text_;
};

}  // namespace

std::string fingerprintOfDiagram(const Model& model) {
  Fingerprint print(model);
  print.add(version());
  for (const Enumeration& type : model.enums) print.add(type.name, type.literals);
  for (const Class& cls : model.classes) print.add(cls.name, cls.kind, cls.isAbstract, cls.parents, cls.stateMachines);
  for (const Attribute& attribute : model.attributes)
    print.add(attribute.name, attribute.owner, attribute.type, attribute.derivation.has_value());
  for (const Association& association : model.associations)
    print.add(association.name, association.kind, association.linkClass);
  for (const End& end : model.ends) {
    print.add(end.role, end.association, end.cls, end.multiplicity.isMany(), end.ordered, end.isUnion, end.qualifiers,
              end.subsets, end.redefines);
  }
  for (const Operation& operation : model.operations)
    print.add(operation.name, operation.owner, operation.parameters, operation.result);
  return print.digest();
}

std::string fingerprintOf(const Model& model, const Variant& variant) {
  const Site& site = *variant.site;
  Fingerprint print(model);
  print.add(toString(site.original.multiplicity), toString(variant.meaning.multiplicity));
  print.addBodies({&site.original.body, &variant.meaning.body});
  return print.digest();
}

std::string fingerprintOfBehaviour(const Model& model) {
  Fingerprint print(model);
  for (const Operation& operation : model.operations) {
    print.add(operation.query, operation.body ? textOf(operation.body->span) : "");
    for (const Condition& condition : operation.preconditions) print.add(condition.body);
    for (const Condition& condition : operation.postconditions) print.add(condition.body);
  }
  for (const Attribute& attribute : model.attributes) print.add(attribute.initial, attribute.derivation);
  return print.digest();
}

std::string fingerprintOfSpace(const Demands& demands) {
  const Bounds& bounds = demands.bounds();
  Fingerprint print(demands.model());
  print.add(editionOfRulings);
  for (const End& end : demands.model().ends) {
    print.add(toString(end.multiplicity));
    for (const Parameter& qualifier : end.qualifiers) print.add(domainOf(demands, qualifier.type));
  }
  for (const Operation& operation : demands.model().operations) {
    for (const Parameter& parameter : operation.parameters) print.add(domainOf(demands, parameter.type));
    if (operation.result && !operation.postconditions.empty()) print.add(domainOf(demands, *operation.result));
  }
  for (const ClassBounds& cls : bounds.classes) print.add(cls.count, cls.names.value, cls.maxTotal.value);
  for (const AssociationBounds& association : bounds.associations) print.add(association.count, association.links);
  for (const AttributeId id : demands.storedAttributes())
    print.add(domainOf(demands, id), bounds.attributes[id].defined, bounds.attributes[id].size);
  print.add(bounds.fixedValues, bounds.aggregationsAcyclic.value, bounds.sharingForbidden.value, bounds.isDerived,
            demands.problem().frozen);
  return print.digest();
}

std::string fingerprintOfInvariants(const Demands& demands) {
  Fingerprint print(demands.model());
  for (const InvariantId id : demands.model().invariants.ids()) {
    const Invariant& invariant = demands.model().invariants[id];
    print.add(demands.bounds().invariants[id].value, quantified(invariant, invariant.body));
  }
  return print.digest();
}

}  // namespace specimen
