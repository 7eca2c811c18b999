#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/objects/object_model.hpp"

namespace specimen {

/// What one link leads to.
struct Partner {
  ObjectId object;
  std::span<const Value> qualifiers;  ///< Those at the end that the navigation starts from.
  std::optional<ObjectId> linkObject;
};

using Partners = boost::container::small_vector<Partner, 4>;

/// All that evaluation reads of a state. An object model is one kind. The local search has another, which changes in
/// place and notes what is read.
class StateView {
 public:
  StateView() = default;
  StateView(const StateView&) = delete;
  StateView& operator=(const StateView&) = delete;
  virtual ~StateView() = default;

  virtual const Model& model() const = 0;
  /// The number of objects, by which budgets grow.
  virtual std::size_t size() const = 0;
  virtual bool contains(ObjectId id) const = 0;
  virtual Value objectAt(ObjectId id) const = 0;
  /// Null if there is no such object.
  virtual Value objectNamed(std::string_view name) const = 0;
  /// The Set of the objects of the class and its subclasses.
  virtual const Value& instances(ClassId cls) const = 0;
  /// Of a stored attribute.
  virtual const Value& valueOf(const Identity& object, AttributeId attribute) const = 0;
  /// One for each stored link that has `source` at `from`, in the order in which it has them.
  virtual void appendPartners(EndId from, EndId to, ObjectId source, Partners& found) const = 0;
  virtual std::vector<Link> storedLinks(AssociationId association) const = 0;
  /// Of an object of an association class.
  virtual std::optional<ObjectId> linkEnd(ObjectId linkObject, EndId end) const = 0;
  virtual std::uint32_t stateOf(ObjectId id, const StateMachine& machine) const = 0;
  /// The value of a `node::Unknown`, if this state knows it.
  virtual std::optional<Value> valueOfUnknown(const Expr& expr, std::span<const Value> operands) const = 0;
  /// If not, the operands of a `node::Unknown` are not even evaluated.
  virtual bool mayKnowUnknowns() const { return true; }
  /// What `objectAt` holds, without a copy. It is valid until the state changes.
  virtual const Identity& identityAt(ObjectId id) const { return *objectAt(id).asObject(); }
  /// A hint that those of them which are objects will soon be read.
  virtual void prefetch(std::span<const Value> /*values*/) const {}
};

}  // namespace specimen
