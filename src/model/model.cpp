#include "model/model.hpp"

#include <algorithm>

#include "model/metamodel.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

template <class Key, class Row>
std::optional<Key> findByName(const Table<Key, Row>& table, std::string_view name) {
  for (const Key id : table.ids()) {
    if (table[id].name == name) return id;
  }
  return std::nullopt;
}

}  // namespace

bool Multiplicity::allows(std::int64_t count) const {
  return std::ranges::any_of(
      ranges, [&](const Range& range) { return range.lower <= count && count <= range.upper.value_or(count); });
}

std::int64_t Multiplicity::lower() const {
  return ranges.empty() ? 0 : std::ranges::min(ranges, {}, &Range::lower).lower;
}

std::optional<std::int64_t> Multiplicity::upper() const {
  std::int64_t largest = 0;
  for (const Range& range : ranges) {
    if (!range.upper) return std::nullopt;
    largest = std::max(largest, *range.upper);
  }
  return largest;
}

std::string toString(const Multiplicity& multiplicity) {
  std::string text;
  for (const auto& [lower, upper] : multiplicity.ranges) {
    if (!text.empty()) text += ",";
    if (lower != upper.value_or(0)) text += std::to_string(lower) + "..";
    text += upper ? std::to_string(*upper) : "*";
  }
  return text;
}

std::uint32_t StateMachine::startState() const {
  for (const Transition& transition : transitions) {
    if (states[transition.source].isInitial) return transition.target;
  }
  const auto initial = std::ranges::find_if(states, &State::isInitial);
  return initial == states.end() ? 0 : static_cast<std::uint32_t>(initial - states.begin());
}

bool Model::isKindOf(ClassId cls, ClassId ancestor) const {
  return cls == ancestor || std::ranges::binary_search(classes[cls].ancestors, ancestor);
}

EndId Model::opposite(EndId end) const {
  return associations[ends[end].association].ends[1 - ends[end].position];
}

bool Model::isComputed(AssociationId association) const {
  return isUnion(*this, association) || derivedEndOf(*this, association);
}

bool Model::isFree(OperationId operation) const {
  return metamodel && std::ranges::count(classes[operations[operation].owner].operations, operation) == 0;
}

OperationId Model::dispatch(OperationId operation, ClassId receiver) const {
  if (isFree(operation)) return operation;
  const Operation& called = operations[operation];
  OperationId chosen = operation;
  for (const ClassId ancestor : classes[receiver].ancestors) {
    if (ancestor == operations[chosen].owner || !isKindOf(ancestor, operations[chosen].owner)) continue;
    for (const OperationId candidate : classes[ancestor].operations) {
      const Operation& other = operations[candidate];
      if (other.name != called.name || other.parameters.size() != called.parameters.size()) continue;
      // In Ecore, other types of parameters make another operation.
      if (!metamodel || std::ranges::equal(other.parameters, called.parameters, {}, &Parameter::type, &Parameter::type))
        chosen = candidate;
    }
  }
  return chosen;
}

std::vector<const StateMachine*> Model::stateMachinesOf(ClassId cls) const {
  std::vector<const StateMachine*> machines;
  for (const ClassId ancestor : classes[cls].ancestors) {
    for (const StateMachine& machine : classes[ancestor].stateMachines) machines.push_back(&machine);
  }
  return machines;
}

std::optional<ClassId> Model::findClass(std::string_view className) const {
  std::optional<ClassId> found = findByName(classes, className);
  if (found || !metamodel || unqualified(className) == className) return found;
  for (const ClassId id : classes.ids()) {
    if (std::ranges::count(metamodel->spellingsOf(metamodel->classes[id]), className) == 0) continue;
    if (found) return std::nullopt;
    found = id;
  }
  return found;
}

std::optional<AssociationId> Model::findAssociation(std::string_view associationName) const {
  return findByName(associations, associationName);
}

std::string Model::nameOf(InvariantId invariant) const {
  return classes[invariants[invariant].context].name + "::" + invariants[invariant].name;
}

std::string Model::nameOf(EndId end) const {
  return associations[ends[end].association].name + "::" + ends[end].role;
}

}  // namespace specimen
