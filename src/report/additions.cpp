#include "report/additions.hpp"

namespace specimen {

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
