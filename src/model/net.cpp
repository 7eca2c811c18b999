#include "model/net.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "model/objects/object_model.hpp"

namespace specimen {

const Net::Transition* Net::transitionOf(OperationId operation) const {
  const auto found = std::ranges::find(transitions, operation, &Transition::operation);
  return found != transitions.end() ? &*found : nullptr;
}

const Net::TokenType* Net::tokenTypeOf(ClassId tokenClass) const {
  const auto found = std::ranges::find(tokenTypes, tokenClass, &TokenType::cls);
  return found != tokenTypes.end() ? &*found : nullptr;
}

bool isNetClass(const Model& model, ClassId cls) {
  return model.net && model.net->cls == cls;
}

std::size_t countObjects(const ObjectModel& state) {
  return state.size() - (state.model().net ? state.objectsOf(state.model().net->cls).size() : 0);
}

ObjectRef netObject(const ObjectModel& state) {
  const std::vector<ObjectId> ids = state.objectsOf(state.model().net->cls);
  if (ids.size() != 1) throw InternalError("a state of a net does not have one object for the net");
  return state[ids.front()].identity;
}

std::optional<PlaceId> placeOf(const ObjectModel& state, ObjectId token) {
  const Net& net = *state.model().net;
  const Net::TokenType* type = net.tokenTypeOf(state[token].identity->cls);
  if (type == nullptr) return std::nullopt;
  for (const PlaceId id : net.places.ids()) {
    if (net.places[id].holds.cls == type->cls && net.places[id].marker == state.field(token, type->place).value)
      return id;
  }
  return std::nullopt;
}

std::vector<ObjectRef> tokensIn(const ObjectModel& state, PlaceId place) {
  const Net::Place& declared = state.model().net->places[place];
  std::vector<ObjectRef> tokens;
  for (const ObjectId id : state.objectsOf(declared.holds.cls)) {
    if (state.field(id, declared.holds.place).value == declared.marker) tokens.push_back(state[id].identity);
  }
  std::ranges::sort(tokens, {}, [](const ObjectRef& token) { return Value(token); });
  return tokens;
}

std::vector<AttributeId> ownAttributes(const Model& model, ClassId cls) {
  const Net::TokenType* type = model.net->tokenTypeOf(cls);
  std::vector<AttributeId> own = model.classes[cls].attributes;
  std::erase_if(
      own, [&](AttributeId id) { return model.attributes[id].derivation || (type != nullptr && type->place == id); });
  return own;
}

}  // namespace specimen
