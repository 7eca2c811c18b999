#include "report/wording/prose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/objects/link_order.hpp"
#include "model/values/value_text.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

std::string describeObject(const ObjectModel& objects, ObjectId id) {
  const Model& model = objects.model();
  const Class& cls = model.classes[objects[id].identity->cls];
  std::vector<std::string> values;
  for (const AttributeId attribute : cls.attributes) {
    if (!model.attributes[attribute].derivation)
      values.push_back(
          fmt::format("{} = {}", model.attributes[attribute].name, toExactString(objects.field(id, attribute).value)));
  }
  return fmt::format("{} {}{}{}", cls.name, objects[id].identity->name, values.empty() ? "" : " with ",
                     fmt::join(values, ", "));
}

std::vector<std::string> describeLinks(const ObjectModel& objects, AssociationId association) {
  std::vector<std::string> texts;
  for (const Link* link : objects.links(association)) {
    const std::vector<std::vector<Value>> qualifiers = writtenQualifiers(*link);
    std::vector<std::string> ends;
    for (const ObjectId end : link->ends) {
      const bool hasKeys = !qualifiers.empty() && !qualifiers[ends.size()].empty();
      const std::string keys = hasKeys ? fmt::format("[{}]", fmt::join(toStrings(qualifiers[ends.size()]), ", ")) : "";
      ends.push_back(objects[end].identity->name + keys);
    }
    texts.push_back(
        fmt::format("{}({})", link->object ? objects[*link->object].identity->name : "", fmt::join(ends, ", ")));
  }
  return texts;
}

std::vector<std::string> onlyIn(std::vector<std::string> some, const std::vector<std::string>& rest) {
  std::multiset<std::string> others(rest.begin(), rest.end());
  // A link that repeats counts each time.
  std::erase_if(some, [&](const std::string& each) {
    const auto found = others.find(each);
    if (found == others.end()) return false;
    others.erase(found);
    return true;
  });
  return some;
}

void addLinkChanges(const ObjectModel& one, const ObjectModel& other, AssociationId id,
                    std::vector<std::string>& lines) {
  const Association& association = one.model().associations[id];
  const std::vector<std::string> before = describeLinks(one, id);
  const std::vector<std::string> after = describeLinks(other, id);
  const std::vector<std::string> added = onlyIn(after, before);
  const std::vector<std::string> removed = onlyIn(before, after);
  const bool isOrdered =
      std::ranges::any_of(association.ends, [&](EndId end) { return one.model().ends[end].ordered; });
  if (!added.empty() && !removed.empty()) {
    lines.push_back(
        fmt::format("{} has {} in place of {}", association.name, fmt::join(added, " "), fmt::join(removed, " ")));
  } else if (!added.empty()) {
    lines.push_back(fmt::format("{} also has {}", association.name, fmt::join(added, " ")));
  } else if (!removed.empty()) {
    lines.push_back(fmt::format("{} lacks {}", association.name, fmt::join(removed, " ")));
  } else if (isOrdered && before != after) {
    lines.push_back(
        fmt::format("{} has the order {}, not {}", association.name, fmt::join(after, " "), fmt::join(before, " ")));
  }
}

}  // namespace

std::vector<std::string> outline(const ObjectModel& objects) {
  std::vector<std::string> lines;
  for (const ObjectId id : objects.objects()) lines.push_back(describeObject(objects, id));
  for (const AssociationId id : objects.model().associations.ids()) {
    const std::vector<std::string> links = describeLinks(objects, id);
    if (!links.empty())
      lines.push_back(fmt::format("{}: {}", objects.model().associations[id].name, fmt::join(links, " ")));
  }
  return lines;
}

std::vector<std::string> changesBetween(const ObjectModel& one, const ObjectModel& other) {
  const Model& model = one.model();
  std::vector<std::string> lines;
  for (const ObjectId id : other.objects()) {
    if (!one.contains(id)) lines.push_back("there is also the " + describeObject(other, id));
  }
  for (const ObjectId id : one.objects()) {
    if (!other.contains(id)) {
      lines.push_back("there is no " + describeObject(one, id));
      continue;
    }
    for (const AttributeId attribute : model.classes[one[id].identity->cls].attributes) {
      const Value& before = one.field(id, attribute).value;
      const Value& after = other.field(id, attribute).value;
      if (before != after)
        lines.push_back(fmt::format("{}.{} is {}, not {}", one[id].identity->name, model.attributes[attribute].name,
                                    toExactString(after), toExactString(before)));
    }
  }
  for (const AssociationId id : model.associations.ids()) addLinkChanges(one, other, id, lines);
  return lines;
}

Additions additionsTo(const ObjectModel& given, const ObjectModel& completed) {
  const Model& model = completed.model();
  Additions added;
  for (const ObjectId id : completed.objects()) {
    if (!given.contains(id)) {
      added.objects.push_back(id);
      continue;
    }
    for (const AttributeId attribute : model.classes[given[id].identity->cls].attributes) {
      const Field& before = given.field(id, attribute);
      if (!before.isSet && completed.field(id, attribute).value != before.value) {
        added.values.push_back({id, attribute});
      }
    }
  }
  for (const AssociationId association : model.associations.ids()) {
    added.links += completed.links(association).size() - given.links(association).size();
  }
  return added;
}

}  // namespace specimen
