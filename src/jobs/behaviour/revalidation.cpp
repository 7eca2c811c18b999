#include "jobs/behaviour/revalidation.hpp"

#include <algorithm>
#include <limits>

#include "engine/reachable_expressions.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

constexpr std::size_t anyDepth = std::numeric_limits<std::size_t>::max();

template <class... Nodes>
bool isAnyNodeOf(const Expr& expr) {
  return ((expr.as<Nodes>() != nullptr) || ...);
}

/// Whether the node has its value from its operands, and from the bodies that it runs.
bool readsNoState(const Expr& expr) {
  return isAnyNodeOf<node::Literal, node::Variable, node::CollectionLiteral, node::Range, node::TupleLiteral,
                     node::Construct, node::Part, node::Builtin, node::Call, node::TypeOp, node::If, node::Let,
                     node::Loop, node::Iterate>(expr);
}

}  // namespace

struct Revalidation::Changes {
  std::vector<ObjectId> created;
  std::set<ClassId> extents;  ///< With their superclasses.
  std::map<AttributeId, std::vector<ObjectId>> attributes;
  std::map<AssociationId, std::vector<ObjectId>> associations;  ///< The ends of the links that came or went.
  std::vector<ObjectId> states;
  std::set<ObjectId> parts;

  Changes(const ObjectModel& before, const ObjectModel& after) {
    for (const ObjectId id : after.objectsUnlike(before)) addObject(id, before, after);
    for (const auto& [association, links] : after.linkChangesSince(before)) {
      std::vector<ObjectId>& ends = associations[association];
      for (const Link* link : links.removed) ends.insert(ends.end(), link->ends.begin(), link->ends.end());
      for (const Link* link : links.added) {
        ends.insert(ends.end(), link->ends.begin(), link->ends.end());
        if (isPartWhole(after.model(), association)) parts.insert(link->ends[1]);
      }
    }
  }

  void addObject(ObjectId id, const ObjectModel& before, const ObjectModel& after) {
    if (!before.contains(id) && !after.contains(id)) return;
    const Model& model = after.model();
    const ClassId cls = (after.contains(id) ? after : before)[id].identity->cls;
    if (before.contains(id) != after.contains(id)) {
      extents.insert(model.classes[cls].ancestors.begin(), model.classes[cls].ancestors.end());
      if (after.contains(id)) created.push_back(id);
      return;
    }
    for (const AttributeId attribute : model.classes[cls].attributes) {
      if (!identical(before.field(id, attribute).value, after.field(id, attribute).value))
        attributes[attribute].push_back(id);
    }
    for (const StateMachine* machine : model.stateMachinesOf(cls)) {
      if (before.stateOf(id, *machine) != after.stateOf(id, *machine)) states.push_back(id);
    }
  }
};

Revalidation::Revalidation(const Model& model) : model_(model) {
  for (const EndId id : model.ends.ids()) ends_.emplace(id, readsOf(id));
  for (const InvariantId id : model.invariants.ids()) {
    const Invariant& invariant = model.invariants[id];
    Reads& reads = invariants_[id] = readsOf(invariant.context, {&invariant.body});
    if (!invariant.existential && invariant.variableCount == 1) continue;
    reads.extents.insert(invariant.context);
    reads.isLocal = false;
  }
  for (const ClassId id : model.classes.ids()) {
    std::vector<const Expr*> roots;
    for (const StateMachine& machine : model.classes[id].stateMachines) {
      for (const StateMachine::State& state : machine.states) {
        if (state.invariant) roots.push_back(&*state.invariant);
      }
    }
    if (!roots.empty()) (machines_[id] = readsOf(id, roots)).states = true;
  }
}

Revalidation::Reads Revalidation::readsOf(ClassId context, std::vector<const Expr*> roots) const {
  Reads reads{context};
  bool repeats = false;
  forEachRunBy(model_, std::move(roots), [&](const Expr& expr) {
    note(expr, reads);
    repeats = repeats || expr.is(LoopKind::Closure) || expr.as<node::Iterate>() != nullptr ||
              !bodiesRunBy(model_, expr).empty();
  });
  reads.depth = repeats ? anyDepth : reads.hops.size();
  return reads;
}

Revalidation::Reads Revalidation::readsOf(EndId end) const {
  const End& declared = model_.ends[end];
  const std::vector<EndId>& ends = model_.associations[declared.association].ends;
  std::vector<AssociationId> read{declared.association};
  for (const EndId superset : declared.subsets) read.push_back(model_.ends[superset].association);
  std::vector<const Expr*> derivations;
  for (const AssociationId association : read) {
    std::ranges::copy(bodiesRunBy(model_, makeExpr(node::AllLinks{association}, {}, {})),
                      std::back_inserter(derivations));
  }
  Reads reads = readsOf(model_.ends[ends[declared.position == 0 ? 1 : 0]].cls, derivations);
  for (const AssociationId association : read) noteLinks(association, reads);
  if (ends.size() == 2 && derivations.empty()) return reads;
  reads.isLocal = false;
  for (const EndId each : ends) reads.extents.insert(model_.ends[each].cls);
  return reads;
}

void Revalidation::note(const Expr& expr, Reads& reads) const {
  if (const auto* read = expr.as<node::Attribute>()) {
    const Attribute& attribute = model_.attributes[read->attribute];
    reads.attributes.insert(read->attribute);
    if (!attribute.derivation && holdsObjects(model_, attribute.type)) reads.isLocal = false;
  } else if (const auto* navigation = expr.as<node::Navigate>()) {
    noteHop(navigation->from, {navigation->from, navigation->to}, reads);
  } else if (const auto* toLinks = expr.as<node::LinkObjects>()) {
    noteHop(toLinks->from, {.from = toLinks->from}, reads);
  } else if (const auto* toEnd = expr.as<node::LinkEnd>()) {
    noteHop(toEnd->end, {.to = toEnd->end}, reads);
  } else if (const auto* instances = expr.as<node::AllInstances>()) {
    reads.extents.insert(instances->cls);
    reads.isLocal = false;
  } else if (const auto* links = expr.as<node::AllLinks>()) {
    noteLinks(links->association, reads);
    reads.isLocal = false;
  } else if (expr.as<node::InState>() != nullptr) {
    reads.states = true;
  } else if (!readsNoState(expr)) {
    reads.anything = true;
  }
}

/// The links of a derived association come from all the objects at its ends.
void Revalidation::noteLinks(AssociationId association, Reads& reads) const {
  for (const std::vector<EndId>& ends : contributorsOf(model_, association)) {
    const AssociationId contributor = model_.ends[ends.front()].association;
    reads.associations.insert(contributor);
    if (!derivedEndOf(model_, contributor)) continue;
    for (const EndId end : ends) reads.extents.insert(model_.ends[end].cls);
  }
}

/// `any` is one of the hop's ends.
void Revalidation::noteHop(EndId any, Hop hop, Reads& reads) const {
  for (const std::vector<EndId>& ends : contributorsOf(model_, model_.ends[any].association)) {
    const AssociationId contributor = model_.ends[ends.front()].association;
    const auto theirs = [&](std::optional<EndId> end) {
      return end ? std::optional(ends[model_.ends[*end].position]) : std::nullopt;
    };
    if (!derivedEndOf(model_, contributor)) {
      reads.associations.insert(contributor);
      reads.hops.push_back({theirs(hop.from), theirs(hop.to)});
    } else if (ends.size() != 2 || !hop.to || !model_.ends[*theirs(hop.to)].derivation) {
      noteLinks(contributor, reads);
      reads.isLocal = false;
    }
  }
}

/// Up to the first thing that has changed, a rule reads what it read before. So the way to that is still there.
void Revalidation::addReaders(const Reads& reads, const ObjectModel& state, std::set<ObjectId>& objects) const {
  std::vector<ObjectId> frontier(objects.begin(), objects.end());
  const auto goBack = [&](const Hop& hop, ObjectId reached) {
    for (const Link* link : hop.to ? state.linksAt(*hop.to, reached) : std::vector{state.linkOf(reached)}) {
      if (link == nullptr || (hop.from ? model_.ends[*hop.from].position >= link->ends.size() : !link->object))
        continue;
      const ObjectId source = hop.from ? link->ends[model_.ends[*hop.from].position] : *link->object;
      if (objects.insert(source).second) frontier.push_back(source);
    }
  };
  for (std::size_t depth = 0; depth < reads.depth && !frontier.empty(); ++depth) {
    for (const ObjectId reached : std::exchange(frontier, {})) {
      for (const Hop& hop : reads.hops) goBack(hop, reached);
    }
  }
}

Among Revalidation::readersOf(const Reads& reads, const Changes& changes, const ObjectModel& state) const {
  std::set<ObjectId> objects;
  const auto addRead = [&](const auto& read, const auto& changed) {
    for (const auto& [feature, owners] : changed) {
      if (read.contains(feature)) objects.insert(owners.begin(), owners.end());
    }
  };
  addRead(reads.attributes, changes.attributes);
  addRead(reads.associations, changes.associations);
  if (reads.states) objects.insert(changes.states.begin(), changes.states.end());
  if (reads.anything || (!reads.isLocal && !objects.empty()) ||
      std::ranges::any_of(changes.extents, [&](ClassId cls) { return reads.extents.contains(cls); })) {
    return std::nullopt;
  }
  addReaders(reads, state, objects);
  objects.insert(changes.created.begin(), changes.created.end());
  std::erase_if(objects, [&](ObjectId id) {
    return !state.contains(id) || !model_.isKindOf(state[id].identity->cls, reads.context);
  });
  return std::vector(objects.begin(), objects.end());
}

Suspects Revalidation::suspectsAfter(const ObjectModel& before, const ObjectModel& after) const {
  const Changes changes(before, after);
  Suspects suspects{.parts = {changes.parts.begin(), changes.parts.end()}};
  const auto add = [&](const auto& rules, auto& suspected) {
    for (const auto& [rule, reads] : rules) {
      if (Among among = readersOf(reads, changes, after); !among || !among->empty()) suspected[rule] = std::move(among);
    }
  };
  add(ends_, suspects.ends);
  add(invariants_, suspects.invariants);
  add(machines_, suspects.machines);
  return suspects;
}

}  // namespace specimen
