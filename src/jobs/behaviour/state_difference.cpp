#include "jobs/behaviour/state_difference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/net.hpp"

namespace specimen {
namespace {

using Found = std::optional<StateDifference>;

/// Exact, where USE's way of printing a Real is not.
std::string exactText(const Value& value, const Value& other) {
  const std::string text = toString(value);
  return value.asNumeric() != nullptr && text == toString(other) ? value.asNumeric()->number.toString() : text;
}

std::string presenceOf(const ObjectModel& state, const ObjectRef& object) {
  if (!object) return "absent";
  const Model& model = state.model();
  const std::optional<PlaceId> place = model.net ? placeOf(state, object->id) : std::nullopt;
  return place ? "in " + model.net->places[*place].name : "an object of " + model.classes[object->cls].name;
}

Found objectDifference(const ObjectModel& expected, const ObjectModel& actual, const std::string& name) {
  const Model& model = expected.model();
  const ObjectRef one = expected.find(name);
  const ObjectRef other = actual.find(name);
  if (!one || !other || one->cls != other->cls ||
      (model.net && placeOf(expected, one->id) != placeOf(actual, other->id))) {
    return {{name, presenceOf(expected, one), presenceOf(actual, other)}};
  }
  for (const AttributeId attribute : model.classes[one->cls].attributes) {
    const Value& wanted = expected.field(one->id, attribute).value;
    const Value& found = actual.field(other->id, attribute).value;
    if (equalByName(wanted, found)) continue;
    const std::string owner = isNetClass(model, one->cls) ? "" : name + ".";
    return {{owner + model.attributes[attribute].name, exactText(wanted, found), exactText(found, wanted)}};
  }
  for (const StateMachine* machine : model.stateMachinesOf(one->cls)) {
    const std::uint32_t wanted = expected.stateOf(one->id, *machine);
    const std::uint32_t found = actual.stateOf(other->id, *machine);
    if (wanted == found) continue;
    return {{fmt::format("the state of {} in {}", name, machine->name), machine->states[wanted].name,
             machine->states[found].name}};
  }
  return std::nullopt;
}

/// For each link in the order of insertion: what stands at each end, and then its object if it has one.
using NamedLinks = std::vector<std::vector<std::string>>;

NamedLinks namedLinks(const ObjectModel& state, const std::vector<const Link*>& links) {
  NamedLinks named;
  for (const Link* link : links) {
    std::vector<std::string>& ends = named.emplace_back();
    ends.reserve(link->ends.size() + 1);
    for (const ObjectId end : link->ends) ends.push_back(state[end].identity->name);
    for (std::size_t end = 0; end < link->qualifiers.size(); ++end) {
      for (const Value& key : link->qualifiers[end]) ends[end] += " {" + toString(key) + "}";
    }
    if (link->place != 0) ends[1] += fmt::format(" {{{}}}", link->place);
    if (link->object) ends.push_back("as " + state[*link->object].identity->name);
  }
  return named;
}

/// Keeps only what an ordered end can see: the order among the links that agree at all other ends.
NamedLinks orderedAt(NamedLinks links, const End& end, std::size_t ends) {
  std::ranges::stable_sort(links, {}, [&](std::vector<std::string> others) {
    others.resize(ends);
    others[end.position].clear();
    return others;
  });
  return links;
}

Found linkDifference(const ObjectModel& expected, const ObjectModel& actual, AssociationId id) {
  const Model& model = expected.model();
  const Association& association = model.associations[id];
  const NamedLinks wanted = namedLinks(expected, expected.links(id));
  const NamedLinks found = namedLinks(actual, actual.links(id));
  if (wanted == found) return std::nullopt;
  for (const bool isWanted : {true, false}) {
    NamedLinks others = isWanted ? found : wanted;
    std::ranges::sort(others);
    for (const std::vector<std::string>& link : isWanted ? wanted : found) {
      if (std::ranges::binary_search(others, link)) continue;
      return {{fmt::format("the link ({}) of {}", fmt::join(link, ", "), association.name),
               isWanted ? "present" : "absent", isWanted ? "absent" : "present"}};
    }
  }
  for (const EndId end : association.ends) {
    if (!model.ends[end].ordered) continue;
    const NamedLinks one = orderedAt(wanted, model.ends[end], association.ends.size());
    const NamedLinks other = orderedAt(found, model.ends[end], association.ends.size());
    const auto [first, second] = std::ranges::mismatch(one, other);
    if (first == one.end()) continue;
    return {{"the next link in the order of " + model.nameOf(end), fmt::format("({})", fmt::join(*first, ", ")),
             fmt::format("({})", fmt::join(*second, ", "))}};
  }
  return std::nullopt;
}

}  // namespace

bool equalByName(const Value& one, const Value& other) {
  if (one.asObject() != nullptr && other.asObject() != nullptr) return one.asObject()->name == other.asObject()->name;
  if (one.asCollection() != nullptr && other.asCollection() != nullptr) {
    return one.asCollection()->kind == other.asCollection()->kind &&
           std::ranges::equal(one.asCollection()->elements, other.asCollection()->elements, equalByName);
  }
  if (one.asTuple() == nullptr || other.asTuple() == nullptr) return one == other;
  const Tuple& left = *one.asTuple();
  const Tuple& right = *other.asTuple();
  return left.dataType == right.dataType && left.names.size() == right.names.size() &&
         std::ranges::all_of(left.names, [&](const std::string& name) {
           return right.find(name) != nullptr && equalByName(*left.find(name), *right.find(name));
         });
}

std::optional<StateDifference> firstDifference(const ObjectModel& expected, const ObjectModel& actual,
                                               const ObjectModel& origin) {
  const std::vector<ObjectId> unlike = actual.objectsUnlike(expected);
  for (const ObjectId id : unlike) {
    if (actual.contains(id) && !expected.find(actual[id].identity->name))
      return objectDifference(expected, actual, actual[id].identity->name);
  }
  for (const ObjectId id : unlike) {
    if (!expected.contains(id)) continue;
    if (Found found = objectDifference(expected, actual, expected[id].identity->name)) return found;
  }
  std::map<AssociationId, LinkChanges> wanted = expected.linkChangesSince(origin);
  std::map<AssociationId, LinkChanges> made = actual.linkChangesSince(origin);
  for (const auto& [id, changes] : made) wanted.try_emplace(id);
  for (const auto& [id, changes] : wanted) {
    const bool areAlike = changes.removed == made[id].removed &&
                          namedLinks(expected, changes.added) == namedLinks(actual, made[id].added);
    if (Found found = areAlike ? std::nullopt : linkDifference(expected, actual, id)) return found;
  }
  return std::nullopt;
}

}  // namespace specimen
