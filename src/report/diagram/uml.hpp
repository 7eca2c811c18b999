#pragma once

#include <span>

#include "eval/violations.hpp"
#include "jobs/transformation/sides.hpp"
#include "report/diagram/diagram.hpp"

/// Class and object diagrams. One that would be too large keeps what is marked and what is near it, and says so.
/// A model that comes from a net is drawn as that net.
namespace specimen {

inline constexpr std::size_t defaultDiagramSize = 40;

struct ClassView {
  const Sides* sides = nullptr;  ///< Puts the source and the target side by side.
  std::vector<ClassId> focus;    ///< If there are any: only these and their neighbours.
  std::vector<ClassId> faultyClasses;
  std::vector<AssociationId> faultyAssociations;
  std::size_t most = defaultDiagramSize;  ///< Classes.
};

Diagram classDiagram(const Model& model, const ClassView& view = {});

struct ObjectView {
  const ObjectModel* given = nullptr;  ///< What the object model completes; the rest is marked as added.
  const Sides* sides = nullptr;
  std::span<const Violation> violations;
  std::vector<ObjectId> focus;            ///< If there are any: only these and their neighbours.
  std::size_t most = defaultDiagramSize;  ///< Objects.
};

Diagram objectDiagram(const ObjectModel& objects, const ObjectView& view = {});

/// Side by side, with a mark on what only one has. Objects are the same if their names and classes are.
Diagram differenceDiagram(const ObjectModel& one, const ObjectModel& other, std::string oneTitle = "one",
                          std::string otherTitle = "another", std::size_t most = defaultDiagramSize);

}  // namespace specimen
