#include "eval/atl/heap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"

namespace specimen::atl {
namespace {

constexpr auto basicNames = std::to_array<std::string_view>(
    {"OclAny", "OclUndefined", "Boolean", "Integer", "Real", "String", "Collection", "Sequence", "Set", "OrderedSet",
     "Bag", "Map", "TupleType", "EnumLiteral", "OclType", "Module"});

/// Depth first, and the last supertype first.
void appendLineage(const Model& model, ClassId cls, std::vector<ClassId>& lineage) {
  if (std::ranges::count(lineage, cls) > 0) return;
  lineage.push_back(cls);
  for (const ClassId parent : std::views::reverse(model.classes[cls].parents)) appendLineage(model, parent, lineage);
}

}  // namespace

bool RuntimeType::conformsTo(const RuntimeType& other) const {
  return other.basic == Basic::Any || std::ranges::find(lineage, &other) != lineage.end();
}

std::span<const EcoreFeature> RuntimeType::features() const {
  return model != nullptr ? std::span(model->metamodel->classes[cls].features) : std::span<const EcoreFeature>();
}

std::optional<std::size_t> RuntimeType::featureNamed(std::string_view wanted) const {
  const std::span<const EcoreFeature> all = features();
  const auto found = std::ranges::find(all, wanted, &EcoreFeature::name);
  return found != all.end() ? std::optional<std::size_t>(found - all.begin()) : std::nullopt;
}

const std::vector<Value>& Heap::Many::items() {
  if (removed_.empty()) return items_;
  std::erase_if(items_, [&](const Value& item) { return removed_.contains(item); });
  removed_.clear();
  return items_;
}

bool Heap::Many::contains(const Value& value) {
  if (members_.empty() && items().size() <= longestSearch) return std::ranges::find(items_, value) != items_.end();
  if (members_.empty()) members_.insert(items_.begin(), items_.end());
  return members_.contains(value);
}

void Heap::Many::add(const Value& value) {
  if (removed_.contains(value)) items();
  items_.push_back(value);
  if (!members_.empty()) members_.insert(value);
}

void Heap::Many::remove(const Value& value) {
  removed_.insert(value);
  members_.erase(value);
}

Heap::Heap(const Program& program, const Control& control) : program_(program), control_(control) {
  for (const std::string_view name : basicNames)
    types_.push_back({.name = std::string(name), .basic = static_cast<Basic>(types_.size())});
  for (RuntimeType& type : types_) {
    if (type.basic != Basic::Any) type.lineage = {&type};
    if (type.basic == Basic::Integer) type.lineage.push_back(&basic(Basic::Real));
    if (type.basic >= Basic::Sequence && type.basic <= Basic::Bag) type.lineage.push_back(&basic(Basic::Collection));
  }
  for (const auto& [name, model] : program.metamodels) addClasses(name, *model);
  for (RuntimeType& type : types_) {
    Element& element = addElement(basic(Basic::Type));
    element.denoted = &type;
    type.value = element.self;
  }
  module_ = addElement(basic(Basic::Module)).self;
}

void Heap::addClasses(const std::string& name, const Model& model) {
  const auto [entry, isNew] = classes_.try_emplace(&model);
  if (!isNew) return;
  const std::size_t first = types_.size();
  for (const ClassId cls : model.classes.ids()) {
    types_.push_back({.name = model.metamodel->classes[cls].name, .metamodel = name, .model = &model, .cls = cls});
    entry->second.add(&types_.back());
  }
  for (const ClassId cls : model.classes.ids()) {
    std::vector<ClassId> lineage;
    appendLineage(model, cls, lineage);
    for (const ClassId each : lineage) types_[first + cls.index].lineage.push_back(entry->second[each]);
  }
}

const RuntimeType& Heap::typeOf(const Value& value) const {
  if (value.asObject() != nullptr) return *(*this)[value].type;
  if (value.asString() != nullptr) return basic(Basic::String);
  if (value.asBoolean() != nullptr) return basic(Basic::Boolean);
  if (const Numeric* numeric = value.asNumeric()) return basic(numeric->isReal ? Basic::Real : Basic::Integer);
  if (const Collection* collection = value.asCollection()) {
    constexpr std::array byKind{Basic::Set, Basic::Bag, Basic::Sequence, Basic::OrderedSet};
    return basic(byKind.at(static_cast<std::size_t>(collection->kind)));
  }
  if (value.asTuple() == nullptr) return basic(Basic::Undefined);
  if (isMap(value)) return basic(Basic::Map);
  return basic(literalName(value) != nullptr ? Basic::EnumLiteral : Basic::Tuple);
}

const RuntimeType& Heap::typeNamed(const std::string& metamodel, const std::string& name) const {
  if (metamodel.empty()) return types_[std::ranges::find(basicNames, name) - basicNames.begin()];
  const auto known = program_.metamodels.find(metamodel);
  if (known == program_.metamodels.end()) {
    throw Failure{fmt::format("there is no metamodel '{}'", metamodel),
                  fmt::format("give it with --metamodel {}=FILE", metamodel)};
  }
  const Metamodel& ecore = *known->second->metamodel;
  std::vector<std::string> names;
  for (const ClassId cls : ecore.classes.ids()) {
    if (std::ranges::count(ecore.spellingsOf(ecore.classes[cls]), name) > 0) return classOf(*known->second, cls);
    names.push_back(ecore.classes[cls].name);
  }
  throw Failure{fmt::format("the metamodel {} has no class '{}'", metamodel, name), suggestName(name, names)};
}

HeapModel& Heap::modelNamed(const std::string& name) {
  const auto found = std::ranges::find(models_, name, &HeapModel::name);
  if (found == models_.end()) throw Failure{fmt::format("there is no model '{}'", name)};
  return *found;
}

HeapModel& Heap::addModel(const ModelDeclaration& declared) {
  HeapModel& model = models_.emplace_back();
  model.name = declared.name;
  model.metamodel = program_.metamodels.at(declared.metamodel);
  model.byClass = Table<ClassId, std::vector<ObjectId>>(model.metamodel->classes.size());
  return model;
}

Heap::Element& Heap::addElement(const RuntimeType& type) {
  // Without names, the objects in a Set go by their ids.
  const ObjectId id{static_cast<std::uint32_t>(elements_.size())};
  Element& element = elements_.emplace_back();
  element.self = Value(std::make_shared<const Identity>(Identity{id, type.cls}));
  element.type = &type;
  return element;
}

Heap::Element& Heap::create(const RuntimeType& type, HeapModel* model) {
  if (type.model->classes[type.cls].isAbstract)
    throw Failure{fmt::format("{} is abstract, so it cannot have objects", type.fullName())};
  if (elements_.size() >= limits::collectionSize)
    throw LimitReached(fmt::format("the transformation has more than {} objects", limits::collectionSize));
  Element& element = addElement(type);
  element.model = model;
  element.fields.resize(type.features().size());
  for (std::size_t feature = 0; feature < element.fields.size(); ++feature) {
    if (type.features()[feature].attribute) clear(element, feature);
  }
  if (model != nullptr) {
    model->byClass[type.cls].push_back(element.id());
    ++model->size;
  }
  return element;
}

Value Heap::instances(const RuntimeType& type, const HeapModel& model) {
  auto& [known, size] = instances_[{&type, &model}];
  if (!known.isNull() && size == model.size) return known;
  std::vector<ObjectId> ids;
  if (type.model == model.metamodel) {
    for (const ClassId cls : type.model->classes[type.cls].descendants)
      ids.insert(ids.end(), model.byClass[cls].begin(), model.byClass[cls].end());
  }
  size = model.size;
  if (!known.isNull() && known.asCollection()->elements.size() == ids.size()) return known;
  std::ranges::sort(ids);
  return known = Value::collection(CollectionKind::OrderedSet,
                                   mapped(ids, [&](ObjectId id) { return elements_[id.index].self; }));
}

std::span<const Value> Heap::valuesIn(const Element& holder, std::size_t feature) {
  const Field& field = holder.fields[feature];
  if (holder.type->features()[feature].isMany) return field.many ? field.many->items() : std::span<const Value>();
  return {&field.value, field.value.isNull() ? 0U : 1U};
}

Value Heap::read(Element& holder, std::size_t feature) {
  const EcoreFeature& declared = holder.type->features()[feature];
  if (declared.isComputed) {
    if (std::optional<Value> derived = derivedValue(holder, declared)) return *derived;
  }
  Field& field = holder.fields[feature];
  if (declared.isMany && field.value.isNull())
    field.value = sequenceOf(field.many ? field.many->items() : std::vector<Value>());
  return field.value;
}

std::optional<std::size_t> Heap::oppositeOf(const Element& holder, std::size_t feature, const Element& partner) {
  const Model& model = *holder.type->model;
  const EndId end = model.opposite(*holder.type->features()[feature].end);
  if (!model.ends[end].isNavigable) return std::nullopt;
  const std::span<const EcoreFeature> all = partner.type->features();
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (all[index].end == end) return index;
  }
  return std::nullopt;
}

bool Heap::holds(Element& holder, std::size_t feature, const Value& value) {
  const Field& field = holder.fields[feature];
  return field.many ? field.many->contains(value) : field.value == value;
}

void Heap::put(Element& holder, std::size_t feature, const Value& value) {
  Field& field = holder.fields[feature];
  const bool isMany = holder.type->features()[feature].isMany;
  field.value = isMany ? Value() : value;
  if (!isMany) return;
  if (!field.many) field.many = std::make_unique<Many>();
  field.many->add(value);
}

void Heap::take(Element& holder, std::size_t feature, const Value& value) {
  Field& field = holder.fields[feature];
  field.value = Value();
  if (field.many) field.many->remove(value);
}

void Heap::unlink(Element& holder, std::size_t feature, Element& partner) {
  const EcoreFeature& declared = holder.type->features()[feature];
  take(holder, feature, partner.self);
  if (const auto opposite = oppositeOf(holder, feature, partner)) take(partner, *opposite, holder.self);
  if (declared.isContainment) partner.container = nullptr;
  if (declared.isContainer) holder.container = nullptr;
}

void Heap::link(Element& holder, std::size_t feature, Element& partner) {
  const EcoreFeature& declared = holder.type->features()[feature];
  const std::optional<std::size_t> opposite = oppositeOf(holder, feature, partner);
  if (declared.isContainer && opposite) return link(partner, *opposite, holder);
  const bool mayRepeat = !holder.type->model->ends[*declared.end].isUnique && !opposite;
  if (declared.isContainment) {
    if (partner.container == &holder && partner.containment == feature) return;
    for (const Element* whole = &holder; whole != nullptr; whole = partner.mayHaveParts ? whole->container : nullptr) {
      if (whole == &partner) throw Failure{fmt::format("{} would contain itself", describe(partner.self))};
    }
    if (partner.container != nullptr) unlink(*partner.container, partner.containment, partner);
  } else if (!mayRepeat && holds(holder, feature, partner.self)) {
    return;
  }
  if (!declared.isMany) clear(holder, feature);
  if (opposite) {
    if (!partner.type->features()[*opposite].isMany) clear(partner, *opposite);
    put(partner, *opposite, holder.self);
  }
  put(holder, feature, partner.self);
  if (!declared.isContainment) return;
  holder.mayHaveParts = true;
  partner.container = &holder;
  partner.containment = feature;
}

Value Heap::fitted(const Element& holder, const EcoreFeature& feature, const Value& value) const {
  const Model& model = *holder.type->model;
  const Type type =
      feature.end ? Type::of(model.ends[*feature.end].cls) : innermost(model.attributes[*feature.attribute].type);
  if (type.is(TypeKind::Class) && typeOf(value).conformsTo(classOf(model, type.classId()))) return value;
  if (type.is(TypeKind::Real) && value.asNumeric() != nullptr) return javaReal(doubleOf(value));
  if ((type.is(TypeKind::Integer) && isInteger(value)) || (type.is(TypeKind::String) && value.asString() != nullptr) ||
      (type.is(TypeKind::Boolean) && value.asBoolean() != nullptr))
    return value;
  const std::string* name = value.asString() != nullptr ? value.asString() : literalName(value);
  if (type.is(TypeKind::Enum) && name != nullptr) {
    const std::vector<std::string>& texts = model.metamodel->enums[type.enumId()].texts;
    for (const std::vector<std::string>* spellings : {&texts, &model.enums[type.enumId()].literals}) {
      const auto found = std::ranges::find(*spellings, *name);
      if (found != spellings->end()) return enumLiteral(texts[found - spellings->begin()]);
    }
  }
  throw Failure{fmt::format("'{}' of {} is of type {}, and cannot hold {}", feature.name, holder.type->fullName(),
                            toString(model, type), describe(value))};
}

void Heap::write(Element& holder, std::size_t feature, const Value& value) {
  const EcoreFeature& declared = holder.type->features()[feature];
  if (!declared.isChangeable) throw Failure{fmt::format("'{}' is not changeable", declared.name)};
  const Value held = fitted(holder, declared, value);
  if (declared.end) return link(holder, feature, (*this)[held]);
  const bool isSet = declared.isMany && isUnique(holder.type->model->attributes[*declared.attribute].type.collection);
  if (!isSet || !holds(holder, feature, held)) put(holder, feature, held);
}

void Heap::clear(Element& holder, std::size_t feature) {
  const EcoreFeature& declared = holder.type->features()[feature];
  Field old = std::exchange(holder.fields[feature], {});
  if (declared.attribute) {
    const Model& model = *holder.type->model;
    if (!declared.isMany)
      put(holder, feature, imported(model, nullptr, model.attributes[*declared.attribute].unsetValue));
  } else if (old.many) {
    for (const Value& partner : old.many->items()) unlink(holder, feature, (*this)[partner]);
  } else if (old.value.asObject() != nullptr) {
    unlink(holder, feature, (*this)[old.value]);
  }
}

void Heap::drop(Element& element) {
  if (element.container != nullptr) unlink(*element.container, element.containment, element);
  element.isDropped = true;
}

const std::string* Heap::nameOf(const Element& element) const {
  const std::optional<std::size_t> feature = element.type->featureNamed("name");
  return feature ? element.fields[*feature].value.asString() : nullptr;
}

std::string Heap::print(const Value& value) const {
  if (const std::string* text = value.asString()) return "'" + *text + "'";
  if (const std::string* name = literalName(value)) return "#" + *name;
  if (value.isNull()) return "OclUndefined";
  if (value.asNumeric() != nullptr && !isInteger(value)) return javaText(doubleOf(value));
  if (value.asObject() != nullptr) {
    const Element& element = (*this)[value];
    if (element.type->model == nullptr) return element.denoted != nullptr ? element.denoted->fullName() : "thisModule";
    const std::string* name = nameOf(element);
    return fmt::format("{}!{}", element.model != nullptr ? element.model->name : "<unknown>",
                       name != nullptr ? *name : "<unnamed>");
  }
  std::vector<std::string> parts;
  if (value.asCollection() != nullptr) {
    const Value ordered = inJavaOrder(value);
    for (const Value& element : ordered.asCollection()->elements) parts.push_back(print(element));
  } else if (isMap(value)) {
    for (const auto& [key, held] : entriesOf(value)) parts.push_back(fmt::format("({}, {})", print(key), print(held)));
  } else if (const Tuple* tuple = value.asTuple()) {
    for (std::size_t i = 0; i < tuple->parts.size(); ++i)
      parts.push_back(tuple->names[i] + " = " + print(tuple->parts[i]));
  } else {
    return toString(value);
  }
  const RuntimeType& type = typeOf(value);
  return fmt::format("{} {{{}}}", type.basic == Basic::Tuple ? "Tuple" : type.name, fmt::join(parts, ", "));
}

std::string Heap::describe(const Value& value) const {
  const RuntimeType& type = typeOf(value);
  if (type.model != nullptr) {
    const std::string* name = nameOf((*this)[value]);
    return name != nullptr ? fmt::format("the {} '{}'", type.fullName(), *name) : "an object of " + type.fullName();
  }
  if (value.isNull() || type.basic == Basic::Module || type.basic == Basic::EnumLiteral) return print(value);
  if (const Collection* collection = value.asCollection())
    return fmt::format("the {} of size {}", type.name, collection->elements.size());
  if (value.asTuple() != nullptr) return isMap(value) ? "a Map" : "a Tuple";
  return fmt::format("the {} {}", type.name, print(value));
}

Culprit Heap::culprit(const Value& object) const {
  const Element& element = (*this)[object];
  Culprit found{element.model != nullptr ? element.model->name : "", describe(object)};
  if (element.readWith == nullptr) return found;
  found.id = element.original;
  found.origin = (*element.readWith->given)[element.original].origin;
  return found;
}

}  // namespace specimen::atl
