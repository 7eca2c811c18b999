// Object models into the heap, and out of it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>

#include "base/vectors.hpp"
#include "eval/atl/heap.hpp"
#include "model/objects/link_order.hpp"
#include "model/objects/object_names.hpp"

namespace specimen::atl {

Value Heap::imported(const Model& metamodel, const HeapModel* from, const Value& value) {
  if (const EnumLiteral* literal = value.asEnum())
    return enumLiteral(metamodel.metamodel->enums[literal->type->id].texts[literal->index]);
  if (const Identity* object = value.asObject()) return from->copies[object->id];
  if (value.asNumeric() != nullptr && !isInteger(value)) return javaReal(doubleOf(value));
  if (const Collection* many = value.asCollection())
    return sequenceOf(mapped(many->elements, [&](const Value& each) { return imported(metamodel, from, each); }));
  return value.isInvalid() ? Value() : value;
}

void Heap::load(HeapModel& model, const Input& input) {
  const ObjectModel& objects = *(model.given = input.objects);
  const Model& metamodel = *model.metamodel;
  const std::vector<ObjectId> ids = objects.objects();
  model.copies = Table<ObjectId, Value>(objects.idLimit());
  for (const ObjectId id : ids) {
    const Object& object = objects[id];
    const bool isOwn = input.file == nullptr || object.origin.file == input.file;
    Element& element = create(classOf(metamodel, object.identity->cls), isOwn ? &model : nullptr);
    element.readWith = &model;
    element.original = id;
    element.xmi = object.identity->xmi;
    model.copies[id] = element.self;
  }
  for (const ObjectId id : ids) {
    control_.throwIfStopped();
    Element& element = (*this)[model.copies[id]];
    for (std::size_t index = 0; index < element.fields.size(); ++index) {
      const EcoreFeature& feature = element.type->features()[index];
      if (feature.isComputed) continue;
      if (feature.attribute) {
        const Value value = imported(metamodel, &model, objects.field(id, *feature.attribute).value);
        if (!feature.isMany) put(element, index, value);
        if (!feature.isMany || value.isNull()) continue;
        for (const Value& each : value.asCollection()->elements) put(element, index, each);
        continue;
      }
      objects.forEachLinkAt(metamodel.opposite(*feature.end), id, [&](const Link& stored) {
        Element& partner = (*this)[model.copies[stored.ends[metamodel.ends[*feature.end].position]]];
        put(element, index, partner.self);
        if (!feature.isContainment) return;
        element.mayHaveParts = true;
        partner.container = &element;
        partner.containment = index;
      });
    }
  }
}

/// Without OCL to derive it, a feature is stored like any other, as in EMF without generated code.
std::optional<Value> Heap::derivedValue(const Element& holder, const EcoreFeature& feature) const {
  HeapModel* from = holder.readWith;
  if (from == nullptr) return std::nullopt;
  const Model& metamodel = *from->metamodel;
  if (!from->evaluator) from->evaluator = std::make_unique<Evaluator>(*from->given, control_);
  if (feature.end) {
    const std::vector<Value> partners =
        mapped(from->evaluator->partners(metamodel.opposite(*feature.end), *feature.end, holder.original),
               [&](const Partner& partner) { return from->copies[partner.object]; });
    if (feature.isMany) return sequenceOf(partners);
    return partners.empty() ? Value() : partners.front();
  }
  const std::optional<Expr>& derivation = metamodel.attributes[*feature.attribute].derivation;
  if (!derivation || derivation->as<node::Unknown>() != nullptr) return std::nullopt;
  const Value self((*from->given)[holder.original].identity);
  return imported(metamodel, from, from->evaluator->evaluateLasting(*derivation, {&self, 1}));
}

class Heap::Saver {
 public:
  Saver(const Heap& heap, const HeapModel& model)
      : heap_(heap), model_(*model.metamodel), objects_(model_), ids_(heap.size()), links_(model_.associations.size()) {
    for (const Element& element : heap.elements_) {
      if (element.model == &model && element.container == nullptr && !element.isDropped) addTree(element);
    }
  }

  ObjectModel save() && {
    // Objects of metamodels that are referred to come on top.
    const std::vector<const Element*> own = order_;
    for (const Element* element : own) {
      heap_.control_.throwIfStopped();
      for (std::size_t feature = 0; feature < element->fields.size(); ++feature) {
        const EcoreFeature& declared = element->type->features()[feature];
        if (!declared.isComputed) declared.end ? addLinks(*element, feature) : setAttribute(*element, feature);
      }
    }
    for (const AssociationId association : model_.associations.ids()) {
      renumberPlaces(links_[association]);
      for (Link& each : links_[association])
        objects_.insert(association, asInserted(objects_, association, std::move(each)));
    }
    return std::move(objects_);
  }

 private:
  /// In the order of the XMI's text, which so needs no list of their names.
  void addTree(const Element& root) {
    for (std::vector<const Element*> waiting{&root}; !waiting.empty();) {
      const Element& element = *waiting.back();
      waiting.pop_back();
      add(element);
      for (std::size_t feature = element.fields.size(); feature-- > 0;) {
        if (!element.type->features()[feature].isContainment) continue;
        for (const Value& part : std::views::reverse(valuesIn(element, feature))) waiting.push_back(&heap_[part]);
      }
    }
  }

  void add(const Element& element) {
    const std::string stem = objectStem(model_.classes[element.type->cls].name);
    Identity identity{{objects_.idLimit()}, element.type->cls, "", element.xmi};
    do {
      identity.name = stem + std::to_string(++counts_[stem]);
    } while (objects_.find(identity.name));
    ids_[element.id()] = identity.id;
    objects_.adopt(std::make_shared<const Identity>(std::move(identity)));
    order_.push_back(&element);
  }

  Value exported(const Type& type, const Value& value) const {
    if (const std::string* name = literalName(value)) {
      const std::vector<std::string>& texts = model_.metamodel->enums[type.enumId()].texts;
      const auto index = static_cast<std::uint32_t>(std::ranges::find(texts, *name) - texts.begin());
      return Value(EnumLiteral{&model_.enums[type.enumId()], index});
    }
    if (value.asNumeric() == nullptr || isInteger(value)) return value;
    const double real = doubleOf(value);
    if (std::isnan(real)) throw Failure{"an output has the number NaN, which Specimen cannot write"};
    return std::isinf(real) ? value : Value::real(*Number::parse(fmt::format("{}", real)));
  }

  void setAttribute(const Element& element, std::size_t feature) {
    const EcoreFeature& declared = element.type->features()[feature];
    const Type& type = model_.attributes[*declared.attribute].type;
    const auto convert = [&](const Value& value) { return exported(innermost(type), value); };
    objects_.set(*ids_[element.id()], *declared.attribute,
                 declared.isMany ? Value::collection(type.collection, mapped(valuesIn(element, feature), convert))
                                 : convert(element.fields[feature].value));
  }

  /// Nothing for one that was dropped.
  std::optional<ObjectId> idOf(const Element& partner) {
    if (!ids_[partner.id()] && partner.model == nullptr) {
      if (!partner.xmi || !partner.xmi->fragment)
        throw Failure{fmt::format("the output refers to {} in another file, which Specimen cannot write",
                                  heap_.describe(partner.self))};
      add(partner);
    }
    return ids_[partner.id()];
  }

  /// Each link is listed from one of its ends: the one that has many, or else the first.
  void addLinks(const Element& element, std::size_t feature) {
    const EcoreFeature& declared = element.type->features()[feature];
    const End& end = model_.ends[*declared.end];
    for (const Value& value : valuesIn(element, feature)) {
      const Element& partner = heap_[value];
      const std::optional<std::size_t> opposite = oppositeOf(element, feature, partner);
      const bool hasManyBack = opposite && partner.type->features()[*opposite].isMany;
      if (opposite && (declared.isMany == hasManyBack ? end.position == 0 : hasManyBack)) continue;
      const std::optional<ObjectId> far = idOf(partner);
      if (!far) continue;
      const ObjectId near = *ids_[element.id()];
      Link made{.ends = {end.position == 1 ? near : *far, end.position == 1 ? *far : near}};
      if (hasManyBack && hasTwoOrders(model_, end.association)) made.place = placeOf(element, partner, *opposite);
      links_[end.association].push_back(std::move(made));
    }
  }

  std::int64_t placeOf(const Element& element, const Element& holder, std::size_t feature) {
    auto& places = places_[&holder.fields[feature]];
    for (const Value& each : places.empty() ? valuesIn(holder, feature) : std::span<const Value>())
      places.emplace(&heap_[each], static_cast<std::int64_t>(places.size()) + 1);
    return places.at(&element);
  }

  const Heap& heap_;
  const Model& model_;
  ObjectModel objects_;
  Table<ObjectId, std::optional<ObjectId>> ids_;
  std::vector<const Element*> order_;
  std::unordered_map<std::string, std::size_t> counts_;
  Table<AssociationId, std::vector<Link>> links_;
  std::unordered_map<const Field*, std::unordered_map<const Element*, std::int64_t>> places_;
};

ObjectModel Heap::save(const HeapModel& model) const {
  return Saver(*this, model).save();
}

}  // namespace specimen::atl
