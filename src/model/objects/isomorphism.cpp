#include "model/objects/isomorphism.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "model/objects/graph.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

using Vertex = std::uint32_t;
/// All that is known of a vertex without looking at others.
using Label = std::vector<Value>;

enum class VertexKind { Object, Link, Collection, Tuple, Plain };

Value tag(std::size_t number) {
  return Value::integer(static_cast<std::int64_t>(number));
}

Label labelOf(VertexKind kind, Value detail) {
  return {tag(static_cast<std::size_t>(kind)), std::move(detail)};
}

/// Draws object models side by side: a vertex for each object, each link and each piece of a value that holds objects.
class Drawing {
 public:
  void add(const ObjectModel& objects, std::uint32_t pinned) {
    vertexOf_.clear();
    for (const ObjectId id : objects.objects()) {
      vertexOf_[id.index] = addVertex(labelOf(VertexKind::Object, tag(objects[id].identity->cls.index)));
      labels_.back().push_back(id.index < pinned ? tag(id.index) : Value());
    }
    for (const ObjectId id : objects.objects()) {
      for (const Field& field : objects[id].fields) attach(vertexOf_[id.index], field.value);
    }
    for (const AssociationId association : objects.model().associations.ids()) addLinks(objects, association);
  }

  Vertex size() const { return static_cast<Vertex>(labels_.size()); }
  const Label& label(Vertex vertex) const { return labels_[vertex]; }

  ColouredGraph graph() const {
    std::map<Label, std::uint32_t> ranks;
    for (const Label& label : labels_) ranks.emplace(label, 0);
    std::uint32_t next = 0;
    for (auto& [label, rank] : ranks) rank = next++;
    ColouredGraph graph{.arcs = arcs_};
    for (const Label& label : labels_) graph.colours.push_back(ranks[label]);
    return graph;
  }

 private:
  Vertex addVertex(Label label) {
    labels_.push_back(std::move(label));
    arcs_.emplace_back();
    return size() - 1;
  }

  void connect(Vertex from, Vertex to, std::size_t role) {
    const auto label = static_cast<std::uint32_t>(2 * role);
    arcs_[from].push_back({to, label});
    arcs_[to].push_back({from, label + 1});
  }

  static bool holdsObjects(const Value& value) {
    std::vector<ObjectId> held;
    appendObjects(value, held);
    return !held.empty();
  }

  /// Gives the vertex its next component: in its label or, if it holds objects, at the end of an arc.
  void attach(Vertex owner, const Value& value) {
    const bool isDrawn = holdsObjects(value);
    if (isDrawn) connect(owner, draw(value), labels_[owner].size());
    labels_[owner].push_back(isDrawn ? Value() : value);
  }

  Vertex draw(const Value& value) {
    if (const auto* object = value.asObject(); object != nullptr && vertexOf_.contains(object->id.index)) {
      return vertexOf_[object->id.index];
    }
    if (const auto* collection = value.asCollection()) {
      const Vertex vertex = addVertex(labelOf(VertexKind::Collection, tag(static_cast<std::size_t>(collection->kind))));
      for (const Value& element : collection->elements) {
        if (isOrdered(collection->kind)) {
          attach(vertex, element);
        } else {
          connect(vertex, draw(element), 0);
        }
      }
      return vertex;
    }
    const Tuple* tuple = value.asTuple();
    if (tuple == nullptr) return addVertex(labelOf(VertexKind::Plain, value));
    const Vertex vertex = addVertex(labelOf(VertexKind::Tuple, Value::string(tuple->dataTypeName)));
    for (const std::string& name : std::set(tuple->names.begin(), tuple->names.end())) {
      attach(vertex, Value::string(name));
      attach(vertex, *tuple->find(name));
    }
    return vertex;
  }

  void addLinks(const ObjectModel& objects, AssociationId association) {
    const Model& model = objects.model();
    const auto& ends = model.associations[association].ends;
    std::map<std::pair<EndId, const Link*>, std::size_t> linksBefore;
    for (const EndId end : ends) {
      if (std::ranges::none_of(ends, [&](EndId to) { return to != end && model.ends[to].ordered; })) continue;
      for (const auto& [earlier, later] : successionsAt(objects, end))
        linksBefore[{end, later}] = linksBefore[{end, earlier}] + 1;
    }
    for (const Link* link : objects.links(association)) {
      const Vertex vertex = addVertex(labelOf(VertexKind::Link, tag(association.index)));
      for (const EndId end : ends) {
        const ObjectId object = link->ends[model.ends[end].position];
        const bool seesOrder = std::ranges::any_of(ends, [&](EndId to) { return to != end && model.ends[to].ordered; });
        attach(vertex, Value(objects[object].identity));
        if (seesOrder) attach(vertex, tag(linksBefore[{end, link}]));
      }
      for (const auto& values : link->qualifiers) {
        for (const Value& value : values) attach(vertex, value);
      }
      if (link->object) attach(vertex, Value(objects[*link->object].identity));
    }
  }

  std::vector<Label> labels_;
  std::vector<std::vector<ColouredGraph::Arc>> arcs_;
  std::unordered_map<std::uint32_t, Vertex> vertexOf_;  ///< For the object model that is being drawn.
};

}  // namespace

bool isomorphic(const ObjectModel& left, const ObjectModel& right, std::uint32_t pinned) {
  if (left.size() != right.size()) return false;
  Drawing drawing;
  drawing.add(left, pinned);
  const Vertex split = drawing.size();
  drawing.add(right, pinned);
  return halvesMatch(drawing.graph(), split);
}

std::map<ObjectId, ObjectId> renaming(const ObjectModel& left, const ObjectModel& right) {
  Drawing drawing;
  drawing.add(left, 0);
  const Vertex split = drawing.size();
  drawing.add(right, 0);
  const std::vector<Vertex> partners = partnersInHalves(drawing.graph(), split);
  // An object model's first vertices are its objects.
  const std::vector<ObjectId> images = right.objects();
  std::map<ObjectId, ObjectId> renamed;
  for (const ObjectId id : left.objects()) renamed.emplace(id, images[partners[renamed.size()] - split]);
  return renamed;
}

std::size_t shapeHash(const ObjectModel& objects, std::uint32_t pinned) {
  Drawing drawing;
  drawing.add(objects, pinned);
  ColouredGraph graph = drawing.graph();
  refine(graph);
  std::size_t sum = 0;
  for (Vertex vertex = 0; vertex < drawing.size(); ++vertex) {
    std::size_t hash = graph.colours[vertex];
    for (const Value& value : drawing.label(vertex)) hash = mixHash(hash, ValueHash()(value));
    for (const auto& arc : graph.arcs[vertex]) sum += mixHash(mixHash(hash, arc.label), graph.colours[arc.target]);
    sum += hash;
  }
  return sum;
}

}  // namespace specimen
