#include "engine/behaviour/footprint.hpp"

#include <algorithm>
#include <cctype>

#include "base/overloaded.hpp"
#include "engine/behaviour/contract_facts.hpp"
#include "engine/reachable_expressions.hpp"
#include "eval/statements/step.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

/// Returns whether it added one.
bool addKindsOf(const Model& model, ClassId cls, std::set<ClassId>& classes) {
  const std::size_t known = classes.size();
  for (const ClassId exact : model.classes[cls].descendants) {
    if (model.classes[exact].hasObjects()) classes.insert(exact);
  }
  return classes.size() > known;
}

void addClassesIn(const Model& model, const Type& type, std::set<ClassId>& classes) {
  if (type.is(TypeKind::Class)) addKindsOf(model, type.classId(), classes);
  for (const Type& part : type.parts) addClassesIn(model, part, classes);
}

bool hasKindOf(const Model& model, const std::set<ClassId>& classes, ClassId ancestor) {
  return std::ranges::any_of(classes, [&](ClassId cls) { return model.isKindOf(cls, ancestor); });
}

bool isAsciiName(const std::string& text) {
  const auto isLetter = [](unsigned char each) { return std::isalpha(each) != 0 || each == '_'; };
  return !text.empty() && isLetter(text.front()) &&
         std::ranges::all_of(text, [&](unsigned char each) { return isLetter(each) || std::isdigit(each) != 0; });
}

std::vector<Value> madeUpNames() {
  return {Value::string("string1"), Value::string("string2"), Value::string("string3")};
}

void noteCreation(const Model& model, const Bounds& bounds, const soil::New& make, Footprint& footprint) {
  if (!model.classes[make.cls].hasObjects()) return;
  if (const auto association = model.classes[make.cls].association) footprint.associations.insert(*association);
  if (!make.name) {
    footprint.created.insert(make.cls);
    return;
  }
  const auto* literal = make.name->as<node::Literal>();
  for (const Value& name : literal != nullptr ? std::vector{literal->value}
                           : bounds.strings   ? bounds.strings->value
                                              : madeUpNames()) {
    if (name.asString() != nullptr && isAsciiName(*name.asString()))
      footprint.names.emplace(make.cls, *name.asString());
  }
}

void noteRead(const Model& model, AssociationId association, Footprint& footprint) {
  for (const std::vector<EndId>& ends : contributorsOf(model, association)) {
    const AssociationId stored = model.ends[ends.front()].association;
    if (model.isComputed(stored)) continue;
    footprint.associations.insert(stored);
    if (const auto cls = model.associations[stored].linkClass) addKindsOf(model, *cls, footprint.created);
  }
}

void noteRead(const Model& model, const Expr& expr, Footprint& footprint) {
  const auto readsObjects = [&] { addClassesIn(model, expr.type, footprint.created); };
  const auto readsLinks = [&](EndId end) {
    noteRead(model, model.ends[end].association, footprint);
    readsObjects();
  };
  std::visit(Overloaded{[&](const node::Attribute& read) {
                          const Attribute& attribute = model.attributes[read.attribute];
                          if (!attribute.derivation && model.classes[attribute.owner].kind == ClassKind::Class)
                            footprint.attributes.insert(read.attribute);
                          readsObjects();
                        },
                        [&](const node::Navigate& read) { readsLinks(read.from); },
                        [&](const node::LinkObjects& read) { readsLinks(read.from); },
                        [&](const node::AllLinks& read) { noteRead(model, read.association, footprint); },
                        [&](const node::AllInstances&) { readsObjects(); },
                        [&](const node::IsNew&) { addClassesIn(model, expr.operands[0].type, footprint.created); },
                        [](const auto&) {}},
             expr.node);
}

/// A new object may need a partner of its own, and one that goes takes along those that need it.
void addDependents(const Model& model, Footprint& footprint) {
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const EndId id : model.ends.ids()) {
      const End& end = model.ends[id];
      if (model.associations[end.association].ends.size() != 2 || end.multiplicity.lower() == 0) continue;
      const End& opposite = model.ends[model.opposite(id)];
      if (!opposite.multiplicity.isMany() && hasKindOf(model, footprint.created, opposite.cls))
        hasGrown = addKindsOf(model, end.cls, footprint.created) || hasGrown;
      if (hasKindOf(model, footprint.destroyed, end.cls))
        hasGrown = addKindsOf(model, opposite.cls, footprint.destroyed) || hasGrown;
    }
  }
}

std::vector<const Expr*> promisesOf(const Model& model, OperationId operation) {
  std::vector<const Expr*> promises;
  for (const Condition& condition : model.operations[operation].postconditions) promises.push_back(&condition.body);
  for (const ClassId cls : model.classes[model.operations[operation].owner].descendants) {
    for (const StateMachine* machine : model.stateMachinesOf(cls)) {
      for (const StateMachine::Transition& transition : machine->transitions) {
        if (!transition.trigger || model.dispatch(*transition.trigger, cls) != operation) continue;
        if (transition.postcondition) promises.push_back(&*transition.postcondition);
        if (const auto& invariant = machine->states[transition.target].invariant) promises.push_back(&*invariant);
      }
    }
  }
  return promises;
}

}  // namespace

std::vector<OperationId> callableOperations(const Model& model) {
  std::set<OperationId> operations;
  for (const ClassId cls : model.classes.ids()) {
    if (!model.classes[cls].hasObjects()) continue;
    for (const OperationId operation : stepOperations(model, cls)) operations.insert(operation);
  }
  return {operations.begin(), operations.end()};
}

void forEachStatement(const Statement& statement, const std::function<void(const Statement&)>& visit) {
  visit(statement);
  const auto within = [&](const soil::Block& block) {
    for (const Statement& inner : block.statements) forEachStatement(inner, visit);
  };
  std::visit(Overloaded{[&](const soil::Block& block) { within(block); },
                        [&](const soil::If& choice) {
                          within(choice.then);
                          within(choice.otherwise);
                        },
                        [&](const soil::For& loop) { within(loop.body); },
                        [&](const soil::While& loop) { within(loop.body); }, [](const auto&) {}},
             statement.action);
}

std::vector<const Expr*> expressionsOf(const Statement& statement) {
  std::vector<const Expr*> found;
  const auto addAll = [&](const std::vector<Expr>& exprs) {
    for (const Expr& expr : exprs) found.push_back(&expr);
  };
  const auto addLink = [&](const std::vector<soil::Participant>& participants) {
    for (const soil::Participant& participant : participants) {
      found.push_back(&participant.object);
      addAll(participant.qualifiers);
    }
  };
  std::visit(Overloaded{[&](const soil::Assign& assign) { found = {&assign.value}; },
                        [&](const soil::SetAttribute& set) { found = {&set.object, &set.value}; },
                        [&](const soil::New& make) { addLink(make.between); },
                        [&](const soil::Destroy& destroy) { found = {&destroy.objects}; },
                        [&](const soil::Insert& insert) { addLink(insert.participants); },
                        [&](const soil::Delete& erase) { addLink(erase.participants); },
                        [&](const soil::If& choice) { found = {&choice.condition}; },
                        [&](const soil::For& loop) { found = {&loop.range}; },
                        [&](const soil::While& loop) { found = {&loop.condition}; },
                        [&](const soil::Call& call) { addAll(call.arguments); }, [](const auto&) {}},
             statement.action);
  return found;
}

Footprint footprintOfBodies(const Model& model, const Bounds& bounds) {
  Footprint footprint;
  const auto note = [&](const Statement& statement) {
    if (const auto* make = std::get_if<soil::New>(&statement.action)) noteCreation(model, bounds, *make, footprint);
    if (const auto* destroy = std::get_if<soil::Destroy>(&statement.action))
      addClassesIn(model, destroy->objects.type, footprint.destroyed);
    if (const auto* insert = std::get_if<soil::Insert>(&statement.action)) {
      footprint.associations.insert(insert->association);
      if (const auto cls = model.associations[insert->association].linkClass)
        noteCreation(model, bounds, {*cls}, footprint);
    }
  };
  for (const Operation& operation : model.operations) {
    if (operation.body) forEachStatement(*operation.body, note);
  }
  for (const Association& association : model.associations) {
    if (association.linkClass) addKindsOf(model, *association.linkClass, footprint.destroyed);
  }
  return footprint;
}

Footprint footprintOfContract(const Model& model, OperationId operation) {
  Footprint footprint;
  std::set<const Expr*> earlierReads;
  forEachRunBy(model, promisesOf(model, operation), [&](const Expr& expr) {
    if (expr.as<node::AtPre>() != nullptr) earlierReads.insert(&expr.operands.front());
    if (!earlierReads.contains(&expr)) noteRead(model, expr, footprint);
  });
  footprint.values = valueFactsOf(model, operation, promisesOf(model, operation), footprint.attributes);
  footprint.destroyed = footprint.created;
  addDependents(model, footprint);
  for (const AssociationId id : model.associations.ids()) {
    const Association& association = model.associations[id];
    const auto isAtNew = [&](EndId end) { return hasKindOf(model, footprint.created, model.ends[end].cls); };
    const bool mayAttach = association.linkClass ? hasKindOf(model, footprint.created, *association.linkClass)
                                                 : std::ranges::any_of(association.ends, isAtNew);
    if (mayAttach && !model.isComputed(id)) footprint.attachments.insert(id);
  }
  return footprint;
}

}  // namespace specimen
