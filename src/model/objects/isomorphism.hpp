#pragma once

#include <array>

#include "model/objects/object_model.hpp"

namespace specimen {

/// An object model without the names of its objects. Two have the same form just if renaming objects turns one into
/// the other, with the order of ordered ends.
struct CanonicalForm {
  /// All that is known of a vertex without looking at others.
  using Label = std::vector<Value>;
  /// From a vertex to another, in a role.
  using Arc = std::array<std::uint32_t, 3>;

  std::vector<Label> labels;
  std::vector<Arc> arcs;

  friend auto operator<=>(const CanonicalForm&, const CanonicalForm&) = default;
};

/// Objects with an id below `pinned` keep their identity.
CanonicalForm canonicalForm(const ObjectModel& objects, std::uint32_t pinned);
bool isomorphic(const ObjectModel& left, const ObjectModel& right, std::uint32_t pinned);

/// For isomorphic object models: the object of `right` that each of `left` becomes.
std::map<ObjectId, ObjectId> renaming(const ObjectModel& left, const ObjectModel& right);

}  // namespace specimen
