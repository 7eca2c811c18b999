#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "report/diagram/excerpt.hpp"
#include "report/diagram/net.hpp"
#include "report/diagram/uml.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace drawing {
namespace {

using Names = std::set<std::string>;

/// Draws one object model into a diagram, with a mark on all that a reference lacks.
class ObjectDrawer {
 public:
  ObjectDrawer(const ObjectModel& objects, const ObjectModel* reference, Diagram::Mark mark)
      : objects_(objects), model_(objects.model()), reference_(reference), mark_(mark), ids_(objects.objects()) {
    web_.items.resize(ids_.size());
    for (const AssociationId association : model_.associations.ids()) {
      for (const Link* link : objects.links(association)) {
        links_.emplace_back(association, link);
        Web::Tie& tie = web_.ties.emplace_back(Web::Tie{.isUrgent = isNew(association, *link)});
        for (const ObjectId end : link->ends) tie.items.push_back(itemOf(end));
        if (link->object) tie.items.push_back(itemOf(*link->object));
      }
    }
  }

  /// The objects that have a mark, or a value or a link with one.
  Names marked() const {
    Names names;
    for (const ObjectId id : ids_) {
      const auto isNewValue = [&](AttributeId attribute) { return isNew(id, attribute); };
      if (isNew(id) || std::ranges::any_of(classOf(id).attributes, isNewValue)) names.insert(nameOf(id));
    }
    for (const Web::Tie& tie : web_.ties) {
      for (const std::size_t item : tie.items) {
        if (tie.isUrgent) names.insert(nameOf(ids_[item]));
      }
    }
    return names;
  }

  bool isNew(ObjectId id) const { return reference_ != nullptr && !counterpartOf(id); }

  void blame(std::span<const Violation> violations) {
    for (const Violation& violation : violations) {
      const std::string text = violation.detail.empty() ? violation.name : violation.detail;
      for (const std::string& name : violation.objects) {
        std::vector<std::string>& own = faults_[name];
        if (own.empty() || own.back() != text) own.push_back(text);
      }
    }
  }

  template <class FrameOf>
  void draw(Diagram& diagram, const Names& urgent, const ObjectView& view, const FrameOf& frameOf) {
    const std::set<ObjectId> focus(view.focus.begin(), view.focus.end());
    for (std::size_t item = 0; item < ids_.size(); ++item) {
      const ObjectId id = ids_[item];
      web_.items[item] = {frameOf(id), urgent.contains(nameOf(id)), focus.contains(id)};
    }
    const Excerpt excerpt = excerptOf(web_, view.most);
    const std::size_t first = diagram.nodes.size();
    for (std::size_t item = 0; item < ids_.size(); ++item) {
      if (excerpt.nodes[item]) diagram.nodes.push_back(nodeOf(ids_[item], web_.items[item].frame));
    }
    noteOmissions(diagram, web_, excerpt, "object", "link");
    for (const std::size_t tie : excerpt.ties)
      connect(diagram, connectionOf(tie, [&](ObjectId id) { return first + *excerpt.nodes[itemOf(id)]; }));
  }

 private:
  std::size_t itemOf(ObjectId id) const { return std::ranges::lower_bound(ids_, id) - ids_.begin(); }
  const std::string& nameOf(ObjectId id) const { return objects_[id].identity->name; }
  const Class& classOf(ObjectId id) const { return model_.classes[objects_[id].identity->cls]; }

  std::optional<ObjectId> counterpartOf(ObjectId id) const {
    const ObjectRef other = reference_->find(nameOf(id));
    return other && other->cls == objects_[id].identity->cls ? std::optional(other->id) : std::nullopt;
  }

  /// Values are compared as texts, since those that hold objects may come from two scripts.
  bool isNew(ObjectId id, AttributeId attribute) const {
    if (reference_ == nullptr || isNew(id)) return false;
    return toString(reference_->field(*counterpartOf(id), attribute).value) !=
           toString(objects_.field(id, attribute).value);
  }

  bool isNew(AssociationId association, const Link& link) const {
    if (reference_ == nullptr) return false;
    Link sought{.qualifiers = link.qualifiers};
    for (const ObjectId end : link.ends) {
      if (isNew(end)) return true;
      sought.ends.push_back(*counterpartOf(end));
    }
    const Link* found = reference_->findLink(association, sought);
    if (found == nullptr || mark_ == Diagram::Mark::Added) return found == nullptr;
    return std::ranges::any_of(model_.associations[association].ends, [&](EndId end) {
      return positionOf(objects_, end, link).value_or(1) != positionOf(*reference_, end, *found).value_or(1);
    });
  }

  /// From 1, among several at an ordered end of a binary association.
  std::optional<std::size_t> positionOf(const ObjectModel& objects, EndId end, const Link& link) const {
    if (!model_.ends[end].ordered || link.ends.size() != 2) return std::nullopt;
    if (!positions_.contains({&link, end})) {
      const std::vector<const Link*> all =
          objects.linksAt(model_.opposite(end), link.ends[1 - model_.ends[end].position]);
      for (std::size_t index = 0; index < all.size(); ++index)
        positions_[{all[index], end}] = all.size() > 1 ? std::optional(index + 1) : std::nullopt;
    }
    return positions_.at({&link, end});
  }

  Diagram::Node nodeOf(ObjectId id, std::optional<std::size_t> frame) const {
    Diagram::Node node{.mark = isNew(id) ? mark_ : Diagram::Mark::Plain,
                       .name = {.text = fmt::format("{} : {}", nameOf(id), classOf(id).name), .isUnderlined = true},
                       .frame = frame};
    node.compartments.resize(2);
    for (const AttributeId attribute : classOf(id).attributes) {
      if (model_.attributes[attribute].derivation) continue;
      const Field& field = objects_.field(id, attribute);
      const Diagram::Mark mark = field.value.isNull() ? Diagram::Mark::Faint : Diagram::Mark::Plain;
      node.compartments[0].push_back({fmt::format("{} = {}", model_.attributes[attribute].name, toString(field.value)),
                                      isNew(id, attribute) ? mark_ : mark});
    }
    for (const StateMachine* machine : model_.stateMachinesOf(objects_[id].identity->cls)) {
      node.compartments[0].push_back(
          {fmt::format("{} [{}]", machine->name, machine->states[objects_.stateOf(id, *machine)].name)});
    }
    if (const auto faults = faults_.find(nameOf(id)); faults != faults_.end()) {
      node.mark = Diagram::Mark::Faulty;
      for (const std::string& fault : faults->second) node.compartments[1].push_back({fault, Diagram::Mark::Faulty});
    }
    return node;
  }

  /// Whether the objects' classes leave open which is at this end.
  bool needsRole(const Association& association, const End& end) const {
    if (model_.metamodel) return end.isNavigable && (end.position > 0 || !model_.ends[association.ends[1]].isNavigable);
    if (association.ends.size() > 2) return true;
    const ClassId first = model_.ends[association.ends.front()].cls;
    return end.position > 0 && (model_.isKindOf(end.cls, first) || model_.isKindOf(first, end.cls));
  }

  template <class NodeOf>
  Connection connectionOf(std::size_t tie, const NodeOf& node) const {
    const auto [id, link] = links_[tie];
    const Association& association = model_.associations[id];
    Connection connection{association.kind, model_.metamodel ? "" : association.name};
    if (link->object) connection.linkNode = node(*link->object);
    if (web_.ties[tie].isUrgent) connection.mark = mark_;
    for (const EndId each : association.ends) {
      const End& end = model_.ends[each];
      Diagram::End drawn{node(link->ends[end.position]), tipAt(model_, each),
                         needsRole(association, end) ? end.role : ""};
      if (const auto position = positionOf(objects_, each, *link)) drawn.multiplicity = fmt::format("#{}", *position);
      if (!link->qualifiers.empty())
        drawn.qualifier = fmt::to_string(fmt::join(toStrings(link->qualifiers[end.position]), ", "));
      connection.ends.push_back(std::move(drawn));
    }
    return connection;
  }

  const ObjectModel& objects_;
  const Model& model_;
  const ObjectModel* reference_;
  Diagram::Mark mark_;
  std::vector<ObjectId> ids_;                                 ///< One an item.
  std::vector<std::pair<AssociationId, const Link*>> links_;  ///< One a tie.
  Web web_;
  std::map<std::string, std::vector<std::string>> faults_;
  mutable std::map<std::pair<const Link*, EndId>, std::optional<std::size_t>> positions_;
};

/// Whether a completion adds only objects of other classes, as a transformation does.
bool addsOtherClasses(const ObjectModel& objects, const ObjectDrawer& drawer) {
  std::set<ClassId> given;
  std::set<ClassId> added;
  for (const ObjectId id : objects.objects()) (drawer.isNew(id) ? added : given).insert(objects[id].identity->cls);
  return !given.empty() && !added.empty() &&
         std::ranges::none_of(added, [&](ClassId cls) { return given.contains(cls); });
}

}  // namespace
}  // namespace drawing

Diagram objectDiagram(const ObjectModel& objects, const ObjectView& view) {
  using namespace drawing;
  if (objects.model().net) return netDiagram(objects, {}, view.violations);
  Diagram diagram{
      .title = fmt::format("An object model of {}, with {}", objects.model().name, counted(objects.size(), "object"))};
  ObjectDrawer drawer(objects, view.given, Diagram::Mark::Added);
  drawer.blame(view.violations);
  Names urgent = drawer.marked();
  if (!urgent.empty()) diagram.notes = {{"given"}, {"added", Diagram::Mark::Added}};
  if (!view.violations.empty()) urgent.clear();
  for (const Violation& violation : view.violations) urgent.insert(violation.objects.begin(), violation.objects.end());
  noteViolations(diagram, view.violations);
  if (view.sides != nullptr) {
    diagram.frames = {"source", "target"};
  } else if (addsOtherClasses(objects, drawer)) {
    diagram.frames = {"given", "added"};
  }
  drawer.draw(diagram, urgent, view, [&](ObjectId id) -> std::optional<std::size_t> {
    if (view.sides != nullptr) return frameOf(view.sides->classes[objects[id].identity->cls]);
    return diagram.frames.empty() ? std::nullopt : std::optional<std::size_t>(drawer.isNew(id));
  });
  if (objects.size() == 0) diagram.notes.push_back({"There are no objects.", Diagram::Mark::Faint});
  return diagram;
}

Diagram differenceDiagram(const ObjectModel& one, const ObjectModel& other, std::string oneTitle,
                          std::string otherTitle, std::size_t most) {
  using namespace drawing;
  Diagram diagram{.title = fmt::format("Two object models of {}, and how they differ", one.model().name),
                  .frames = {std::move(oneTitle), std::move(otherTitle)}};
  std::array drawers{ObjectDrawer(one, &other, Diagram::Mark::Differs),
                     ObjectDrawer(other, &one, Diagram::Mark::Differs)};
  Names urgent = drawers[0].marked();
  urgent.merge(drawers[1].marked());
  diagram.notes = {urgent.empty() ? Diagram::Line{"They do not differ.", Diagram::Mark::Faint}
                                  : Diagram::Line{"only on this side", Diagram::Mark::Differs}};
  for (std::size_t side = 0; side < drawers.size(); ++side) {
    const std::size_t notes = diagram.notes.size();
    drawers[side].draw(diagram, urgent, {.most = (most + 1) / 2}, [&](ObjectId) { return std::optional(side); });
    if (diagram.notes.size() > notes) diagram.notes.back().text.insert(0, side == 0 ? "Left: " : "Right: ");
  }
  return diagram;
}

}  // namespace specimen
