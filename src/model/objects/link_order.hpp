#pragma once

#include <vector>

#include "model/objects/object_model.hpp"

/// What Ecore's references can do and USE's associations cannot: hold an object twice, and have an order at each end.
namespace specimen {

/// Whether two objects may be linked more than once: by a one-way reference that is not unique.
bool mayRepeatLinks(const Model& model, AssociationId association);

/// Whether the objects at the second end order their links in their own way, by `Link::place`.
bool hasTwoOrders(const Model& model, AssociationId association);

/// The link that an insertion adds. A script gives its place as the one qualifier value of its second end, and a link
/// that may repeat is numbered after those that are there.
Link asInserted(const ObjectModel& objects, AssociationId association, Link link);

/// The qualifier values from which `asInserted` makes this link.
std::vector<std::vector<Value>> writtenQualifiers(const Link& link);

/// Numbers the links of each object at the second end from 1, in the order that their places give, or clears the places
/// where the order of the list says the same.
void renumberPlaces(std::vector<Link>& links);

/// Two links that follow each other at an object.
struct Succession {
  const Link* earlier = nullptr;
  const Link* later = nullptr;
};

/// Those at this end, for all objects.
std::vector<Succession> successionsAt(const ObjectModel& objects, EndId from);

}  // namespace specimen
