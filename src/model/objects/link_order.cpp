#include "model/objects/link_order.hpp"

#include <algorithm>
#include <map>

#include "base/limits.hpp"

namespace specimen {

bool mayRepeatLinks(const Model& model, AssociationId association) {
  const Association& declared = model.associations[association];
  return !model.ends[declared.ends[1]].isUnique && !model.ends[declared.ends[0]].isNavigable &&
         declared.kind == AssociationKind::Plain && !model.isComputed(association);
}

bool hasTwoOrders(const Model& model, AssociationId association) {
  return model.metamodel && !model.isComputed(association) &&
         std::ranges::all_of(model.associations[association].ends, [&](EndId end) { return model.ends[end].ordered; });
}

Link asInserted(const ObjectModel& objects, AssociationId association, Link link) {
  if (!link.qualifiers.empty() && hasTwoOrders(objects.model(), association)) {
    const std::vector<Value> keys = std::exchange(link.qualifiers, {}).back();
    if (!keys.empty() && keys.front().asNumeric() != nullptr)
      link.place = std::clamp<Number>(keys.front().asNumeric()->number, 0, limits::collectionSize).toInt().value_or(0);
  }
  if (mayRepeatLinks(objects.model(), association)) link.repeat = objects.countLinks(association, link);
  return link;
}

std::vector<std::vector<Value>> writtenQualifiers(const Link& link) {
  if (link.place == 0) return link.qualifiers;
  return {{}, {Value::integer(link.place)}};
}

void renumberPlaces(std::vector<Link>& links) {
  if (std::ranges::all_of(links, [](const Link& link) { return link.place == 0; })) return;
  std::map<ObjectId, std::vector<Link*>> lists;
  for (Link& link : links) lists[link.ends[1]].push_back(&link);
  for (auto& [object, list] : lists) {
    const bool isAsListed = std::ranges::is_sorted(list, {}, &Link::place);
    std::ranges::stable_sort(list, {}, &Link::place);
    std::int64_t place = 0;
    for (Link* link : list) link->place = isAsListed ? 0 : ++place;
  }
}

std::vector<Succession> successionsAt(const ObjectModel& objects, EndId from) {
  const End& end = objects.model().ends[from];
  std::vector<Succession> found;
  for (const ClassId cls : objects.model().classes[end.cls].descendants) {
    for (const ObjectId object : objects.objectsOf(cls)) {
      const std::vector<const Link*> links = objects.linksAt(from, object);
      for (std::size_t i = 1; i < links.size(); ++i) found.push_back({links[i - 1], links[i]});
    }
  }
  return found;
}

}  // namespace specimen
