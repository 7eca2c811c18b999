#include "model/objects/isomorphism.hpp"

#include <algorithm>

#include "model/objects/graph.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

using Vertex = std::uint32_t;
using Label = CanonicalForm::Label;

enum class VertexKind { Object, Link, Collection, Tuple, Plain };

Value tag(std::size_t number) {
  return Value::integer(static_cast<std::int64_t>(number));
}

Label labelOf(VertexKind kind, Value detail) {
  return {tag(static_cast<std::size_t>(kind)), std::move(detail)};
}

/// An object model as a graph: a vertex for each object, each link and each piece of a value that holds objects.
class Drawing {
 public:
  Drawing(const ObjectModel& objects, std::uint32_t pinned) {
    for (const ObjectId id : objects.objects()) {
      vertexOf_[id.index] = addVertex(labelOf(VertexKind::Object, tag(objects[id].identity->cls.index)));
      labels_.back().push_back(id.index < pinned ? tag(id.index) : Value());
    }
    for (const ObjectId id : objects.objects()) {
      for (const Field& field : objects[id].fields) attach(vertexOf_[id.index], field.value);
    }
    for (const AssociationId association : objects.model().associations.ids()) addLinks(objects, association);
  }

  /// The canonical number of each vertex. The first vertices are the objects.
  std::vector<Vertex> numbers() const {
    std::vector<Vertex> numbers(labels_.size());
    for (Vertex next = 0; const int vertex : canonicalOrder(undirected())) {
      if (vertex < std::ssize(labels_)) numbers[vertex] = next++;
    }
    return numbers;
  }

  CanonicalForm form() && {
    const std::vector<Vertex> numberOf = numbers();
    CanonicalForm form{.labels = std::vector<Label>(labels_.size())};
    for (Vertex vertex = 0; vertex < labels_.size(); ++vertex)
      form.labels[numberOf[vertex]] = std::move(labels_[vertex]);
    for (const auto& [from, to, role] : arcs_) form.arcs.push_back({numberOf[from], numberOf[to], role});
    std::ranges::sort(form.arcs);
    return form;
  }

 private:
  /// An arc becomes a path whose colours tell its role and its direction. No arc leads to a link, so one that leaves a
  /// link needs no mark for its direction.
  ColouredGraph undirected() const {
    std::map<Label, std::vector<Vertex>> alike;
    for (Vertex vertex = 0; vertex < labels_.size(); ++vertex) alike[labels_[vertex]].push_back(vertex);
    ColouredGraph graph{std::vector<std::size_t>(labels_.size()), std::vector<std::vector<int>>(labels_.size())};
    for (std::size_t colour = 0; const auto& [label, vertices] : alike) {
      for (const Vertex vertex : vertices) graph.colours[vertex] = colour;
      ++colour;
    }
    const auto join = [&](int one, int other) {
      graph.neighbours[one].push_back(other);
      graph.neighbours[other].push_back(one);
    };
    const auto extend = [&](int last, std::size_t colour) {
      const auto next = static_cast<int>(graph.colours.size());
      graph.colours.push_back(colour);
      graph.neighbours.emplace_back().reserve(2);
      join(last, next);
      return next;
    };
    const Value link = tag(static_cast<std::size_t>(VertexKind::Link));
    for (const auto& [from, to, role] : arcs_) {
      const int tail = extend(static_cast<int>(from), alike.size() + 1 + role);
      join(labels_[from].front() == link ? tail : extend(tail, alike.size()), static_cast<int>(to));
    }
    return graph;
  }

  Vertex addVertex(Label label) {
    labels_.push_back(std::move(label));
    return static_cast<Vertex>(labels_.size() - 1);
  }

  void connect(Vertex from, Vertex to, std::size_t role) {
    arcs_.push_back({from, to, static_cast<std::uint32_t>(role)});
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
  std::vector<CanonicalForm::Arc> arcs_;
  std::unordered_map<std::uint32_t, Vertex> vertexOf_;
};

}  // namespace

CanonicalForm canonicalForm(const ObjectModel& objects, std::uint32_t pinned) {
  return Drawing(objects, pinned).form();
}

bool isomorphic(const ObjectModel& left, const ObjectModel& right, std::uint32_t pinned) {
  return left.size() == right.size() && canonicalForm(left, pinned) == canonicalForm(right, pinned);
}

std::map<ObjectId, ObjectId> renaming(const ObjectModel& left, const ObjectModel& right) {
  const std::vector<Vertex> onLeft = Drawing(left, 0).numbers();
  const std::vector<Vertex> onRight = Drawing(right, 0).numbers();
  std::map<Vertex, ObjectId> images;
  for (const ObjectId id : right.objects()) images.emplace(onRight[images.size()], id);
  std::map<ObjectId, ObjectId> renamed;
  for (const ObjectId id : left.objects()) renamed.emplace(id, images.at(onLeft[renamed.size()]));
  return renamed;
}

}  // namespace specimen
