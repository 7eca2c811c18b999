#pragma once

#include <map>

#include "model/objects/state_view.hpp"

namespace specimen {

/// An object model as evaluation reads it. The object model must outlive this, and not change meanwhile.
class ObjectModelView final : public StateView {
 public:
  explicit ObjectModelView(const ObjectModel& objects) : objects_(objects) {}

  const ObjectModel& objects() const { return objects_; }

  const Model& model() const override { return objects_.model(); }
  std::size_t size() const override { return objects_.size(); }
  bool contains(ObjectId id) const override {
    // Without gaps between the ids, the object need not be fetched.
    return objects_.size() == objects_.idLimit() ? id.index < objects_.idLimit() : objects_.contains(id);
  }
  Value objectAt(ObjectId id) const override { return Value(fetch(id).identity); }
  const Identity& identityAt(ObjectId id) const override { return *fetch(id).identity; }
  Value objectNamed(std::string_view name) const override { return Value(objects_.find(name)); }
  const Value& instances(ClassId cls) const override;
  const Value& valueOf(const Identity& object, AttributeId attribute) const override;
  void appendPartners(EndId from, EndId to, ObjectId source, Partners& found) const override;
  std::vector<Link> storedLinks(AssociationId association) const override;
  std::optional<ObjectId> linkEnd(ObjectId linkObject, EndId end) const override;
  std::uint32_t stateOf(ObjectId id, const StateMachine& machine) const override {
    return objects_.stateOf(id, machine);
  }
  std::optional<Value> valueOfUnknown(const Expr& /*expr*/, std::span<const Value> /*operands*/) const override {
    return std::nullopt;
  }
  bool mayKnowUnknowns() const override { return false; }
  void prefetch(std::span<const Value> values) const override;

 private:
  /// It starts to load the values, which are likely to be read next.
  const Object& fetch(ObjectId id) const;

  const ObjectModel& objects_;
  mutable std::map<ClassId, Value> instances_;
};

}  // namespace specimen
