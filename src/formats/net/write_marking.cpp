#include <fmt/format.h>

#include "formats/net/marking.hpp"
#include "formats/ocl/literal.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

std::vector<std::string> changedSettings(const ObjectModel& state, ObjectId id, const ObjectModel* before) {
  const Model& model = state.model();
  const bool isOld = before != nullptr && before->contains(id);
  std::vector<std::string> settings;
  for (const AttributeId attribute : ownAttributes(model, state[id].identity->cls)) {
    const Value& value = state.field(id, attribute).value;
    if (isOld && identical(value, before->field(id, attribute).value)) continue;
    const Attribute& declared = model.attributes[attribute];
    settings.push_back(fmt::format("{} = {}", declared.name, literalOf(model, value, declared.type)));
  }
  return settings;
}

}  // namespace

std::string markingText(const ObjectModel& state, const ObjectModel* before) {
  const Net& net = *state.model().net;
  std::string text;
  for (const ObjectId id : state.objectsOf(net.cls)) {
    for (const std::string& global : changedSettings(state, id, before)) text += global + "\n";
  }
  for (const PlaceId place : net.places.ids()) {
    for (const ObjectRef& token : tokensIn(state, place)) {
      const std::vector<std::string> settings = changedSettings(state, token->id, before);
      const bool stayed = before != nullptr && before->contains(token->id) && placeOf(*before, token->id) == place;
      if (stayed && settings.empty()) continue;
      text += fmt::format("{} in {}", token->name, net.places[place].name);
      text += settings.empty() ? "\n" : fmt::format(" ({})\n", fmt::join(settings, ", "));
    }
  }
  if (before == nullptr) return text;
  for (const ObjectId id : before->objects()) {
    if (!state.contains(id)) text += (*before)[id].identity->name + " gone\n";
  }
  return text;
}

}  // namespace specimen
