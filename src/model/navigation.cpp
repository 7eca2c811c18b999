#include "model/navigation.hpp"

#include <algorithm>

#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

/// Which kinds of refinement count.
enum class Refiners { Subsetting, Redefining, Both };
/// The ends of an association, each in the position of the end that it stands for.
using Ends = std::vector<EndId>;

template <class T>
bool addNew(std::vector<T>& items, const T& item) {
  if (std::ranges::find(items, item) != items.end()) return false;
  items.push_back(item);
  return true;
}

/// The associations that directly refine the one with these ends.
std::vector<Ends> refining(const Model& model, const Ends& ends, Refiners refiners) {
  std::vector<Ends> found;
  for (std::size_t position = 0; position < ends.size(); ++position) {
    const End& end = model.ends[ends[position]];
    Ends direct = refiners != Refiners::Redefining ? end.subsettedBy : Ends();
    if (refiners != Refiners::Subsetting) direct.insert(direct.end(), end.redefinedBy.begin(), end.redefinedBy.end());
    for (const EndId refiner : direct) {
      Ends theirs = model.associations[model.ends[refiner].association].ends;
      if (theirs.size() != ends.size()) continue;
      std::swap(theirs[position], theirs[model.ends[refiner].position]);
      addNew(found, theirs);
    }
  }
  return found;
}

/// Those that refine it at any remove.
std::vector<Ends> allRefining(const Model& model, const Ends& ends, Refiners refiners) {
  std::vector<Ends> found{ends};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Ends& theirs : refining(model, found[next], refiners)) addNew(found, theirs);
  }
  found.erase(found.begin());
  return found;
}

std::vector<AssociationId> associationsOf(const Model& model, const std::vector<ClassId>& classes,
                                          AssociationId except) {
  std::vector<AssociationId> found;
  for (const ClassId cls : classes) {
    const auto association = model.classes[cls].association;
    if (association && *association != except) addNew(found, *association);
  }
  return found;
}

/// The associations whose links count as those of the one with these ends, at the first remove.
std::vector<Ends> contributing(const Model& model, const Ends& ends) {
  const AssociationId association = model.ends[ends.front()].association;
  if (isUnion(model, association)) return refining(model, ends, Refiners::Subsetting);

  std::vector<Ends> found;
  if (const auto linkClass = model.associations[association].linkClass) {
    for (const AssociationId child : associationsOf(model, model.classes[*linkClass].descendants, association)) {
      Ends& theirs = found.emplace_back();
      for (const EndId end : ends) theirs.push_back(model.associations[child].ends[model.ends[end].position]);
    }
  }
  for (const Ends& theirs : allRefining(model, ends, Refiners::Redefining)) addNew(found, theirs);
  return found;
}

void collectContributors(const Model& model, const Ends& ends, std::vector<Ends>& visited) {
  if (!addNew(visited, ends)) return;
  for (const Ends& theirs : contributing(model, ends)) collectContributors(model, theirs, visited);
}

/// The ends of `child` in the positions of those of `parent` that they stand for, if it refines that.
std::optional<Ends> refinement(const Model& model, AssociationId child, AssociationId parent, Refiners refiners) {
  for (Ends& ends : allRefining(model, model.associations[parent].ends, refiners)) {
    if (model.ends[ends.front()].association == child) return std::move(ends);
  }
  return std::nullopt;
}

bool refines(const Model& model, AssociationId child, AssociationId parent) {
  return refinement(model, child, parent, Refiners::Subsetting) ||
         refinement(model, child, parent, Refiners::Redefining);
}

bool isNarrower(const Model& model, const Ends& narrow, const Ends& wide) {
  const auto classOf = [&](EndId end) { return model.ends[end].cls; };
  const auto isKindOf = [&](ClassId cls, ClassId ancestor) { return model.isKindOf(cls, ancestor); };
  return std::ranges::equal(narrow, wide, isKindOf, classOf, classOf) &&
         !std::ranges::equal(narrow, wide, {}, classOf, classOf);
}

}  // namespace

void addImpliedRedefinitions(Model& model) {
  std::vector<std::pair<EndId, EndId>> implied;
  for (const Association& general : model.associations) {
    const std::vector<Ends> siblings = allRefining(model, general.ends, Refiners::Redefining);
    for (const Ends& wide : siblings) {
      for (const Ends& narrow : siblings) {
        if (!isNarrower(model, narrow, wide)) continue;
        // One pair of ends stands for all. It must be one that has changed places, if any has.
        const auto positionOf = [&](EndId end) { return model.ends[end].position; };
        const auto moved = std::ranges::mismatch(wide, narrow, {}, positionOf, positionOf);
        implied.push_back(moved.in1 != wide.end() ? std::pair(*moved.in1, *moved.in2) : std::pair(wide[0], narrow[0]));
      }
    }
  }
  for (const auto& [wide, narrow] : implied) addNew(model.ends[wide].redefinedBy, narrow);
}

bool specialises(const Model& model, AssociationId child, AssociationId parent) {
  return child == parent || refinement(model, child, parent, Refiners::Both);
}

std::string partNameIn(const Model& model, const Tuple& form, const std::string& name) {
  if (!form.isLink() || std::ranges::count(form.names, name) > 0) return name;
  const AssociationId own = model.findAssociation(form.dataTypeName).value();
  for (const End& general : model.ends) {
    if (general.role != name) continue;
    if (const auto ends = refinement(model, own, general.association, Refiners::Both))
      return model.ends[(*ends)[general.position]].role;
  }
  return name;
}

std::vector<Route> routesOf(const Model& model, EndId from, EndId to, ClassId source) {
  std::vector<Route> routes;
  for (const Ends& ends : contributorsOf(model, model.ends[from].association)) {
    const Route route{ends[model.ends[from].position], ends[model.ends[to].position]};
    if (model.isKindOf(source, model.ends[route.from].cls)) addNew(routes, route);
  }
  return routes;
}

std::vector<Ends> contributorsOf(const Model& model, AssociationId association) {
  std::vector<Ends> found;
  collectContributors(model, model.associations[association].ends, found);
  std::erase_if(found, [&](const Ends& ends) { return isUnion(model, model.ends[ends.front()].association); });
  return found;
}

std::optional<EndId> derivedEndOf(const Model& model, AssociationId association) {
  for (const EndId end : model.associations[association].ends) {
    if (model.ends[end].derivation) return end;
  }
  return std::nullopt;
}

bool isUnion(const Model& model, AssociationId association) {
  return std::ranges::any_of(model.associations[association].ends, [&](EndId end) { return model.ends[end].isUnion; });
}

bool admits(const Model& model, EndId end, ClassId cls) {
  const End& own = model.ends[end];
  const auto claims = [&](const Ends& theirs) {
    const ClassId narrowed = model.ends[theirs[own.position]].cls;
    return narrowed != own.cls && model.isKindOf(cls, narrowed);
  };
  return model.isKindOf(cls, own.cls) &&
         std::ranges::none_of(allRefining(model, model.associations[own.association].ends, Refiners::Redefining),
                              claims);
}

bool takesPlace(const Model& model, const End& end) {
  return end.position == 1 && hasTwoOrders(model, end.association);
}

std::vector<AssociationId> rivalsOf(const Model& model, AssociationId association) {
  const auto linkClass = model.associations[association].linkClass;
  if (!linkClass) return {};
  std::vector<ClassId> relatives = model.classes[*linkClass].ancestors;
  for (const ClassId descendant : model.classes[*linkClass].descendants) relatives.push_back(descendant);
  return associationsOf(model, relatives, association);
}

bool isPartWhole(const Model& model, AssociationId association) {
  const Association& declared = model.associations[association];
  return declared.kind != AssociationKind::Plain && !declared.linkClass && !model.isComputed(association);
}

bool mayShareParts(const Model& model, AssociationId first, AssociationId second) {
  return first != second && (refines(model, first, second) || refines(model, second, first));
}

}  // namespace specimen
