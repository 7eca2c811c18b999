#include "formats/xmi/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/vectors.hpp"
#include "formats/xmi/read_values.hpp"

namespace specimen {

std::span<const XmiOutline::Entry> XmiOutline::Item::entriesOf(const EcoreFeature& feature) const {
  const auto range = std::ranges::equal_range(entries, &feature, {}, &Entry::feature);
  return {range.begin(), range.end()};
}

XmiOutline::XmiOutline(const Model& model, Sources& sources, const Control& control, Errors& errors)
    : model_(model), metamodel_(*model.metamodel), sources_(sources), control_(control), errors_(errors) {
  // Older tools, ATL among them, write a package's name for its URI.
  for (const auto spelling : {&Package::uri, &Package::name}) {
    for (const ClassId id : metamodel_.classes.ids()) {
      const EcoreClass& cls = metamodel_.classes[id];
      classes_.emplace(std::pair(metamodel_.packages[cls.package].*spelling, cls.name), id);
    }
  }
  // XML Schema has names of its own for types and for root elements.
  for (const ClassId id : metamodel_.classes.ids()) {
    const EcoreClass& cls = metamodel_.classes[id];
    const std::string& uri = metamodel_.packages[cls.package].uri;
    if (cls.xmlName) classes_.emplace(std::pair(uri, *cls.xmlName), id);
    for (const EcoreFeature& root : cls.xmlName == "" ? cls.features : std::vector<EcoreFeature>()) {
      if (root.isContainment) classes_.emplace(std::pair(uri, root.xmlName), model.ends[*root.end].cls);
    }
  }
}

std::size_t XmiOutline::add(const SourceFile& file) {
  const std::size_t known = documents_.size();
  const std::size_t index = addDocument(file, false);
  if (index == known) named_.push_back(&file);
  return index;
}

std::size_t XmiOutline::addDocument(const SourceFile& file, bool isMetamodel) {
  for (std::size_t index = 0; index < documents_.size(); ++index) {
    const XmlDocument* known = documents_[index].xml;
    if (known != nullptr && (&known->file() == &file || isSameFile(file.name, known->file()))) return index;
  }
  documents_.push_back({.xml = &(isMetamodel ? xml_.emplace_back(file) : xml_.emplace_back(file, control_)),
                        .isMetamodel = isMetamodel});
  for (const XmlElement* root : xml_.back().roots()) {
    if (const auto id = attempt([&] { return addObject(*root, std::nullopt); })) documents_.back().roots.push_back(*id);
  }
  for (const ObjectId id : documents_.back().objects) noteIds(id);
  return documents_.size() - 1;
}

ClassId XmiOutline::classNamed(const XmlElement& element, Span name) const {
  const std::string uri = element.namespaceOf(name);
  const std::string local(withoutPrefix(textOf(name)));
  if (const auto found = classes_.find({uri, local}); found != classes_.end()) return found->second;
  if (const auto found = uri.empty() ? model_.findClass(local) : std::nullopt) return *found;
  std::vector<std::string> names;
  std::set<std::string> uris;
  for (const auto& [key, cls] : classes_) {
    if (key.first == uri) names.push_back(key.second);
    const Package& package = metamodel_.packages[metamodel_.classes[cls].package];
    uris.insert(package.uri.empty() ? package.name : package.uri);
  }
  if (names.empty()) {
    throw InputError(
        name, fmt::format("the metamodel '{}' is missing", uri),
        fmt::format("name its .ecore file as a further MODEL; those given have '{}'", fmt::join(uris, "', '")));
  }
  errors_.fail(name, fmt::format("'{}' has no class '{}'", uri, local), suggestName(local, names));
}

ClassId XmiOutline::classOf(const XmlElement& element, std::optional<ClassId> expected) const {
  const XmlAttribute* type = element.xmiAttribute("type");
  const Span place = type != nullptr ? type->value : element.name;
  const ClassId cls = type != nullptr || !expected ? classNamed(element, place) : *expected;
  const std::string& name = model_.classes[cls].name;
  if (expected && !model_.isKindOf(cls, *expected)) {
    errors_.fail(
        place, fmt::format("'{}' takes objects of {}, not of {}", element.tag(), model_.classes[*expected].name, name));
  }
  if (!model_.classes[cls].hasObjects()) {
    errors_.fail(place, fmt::format("'{}' is abstract, so it has no objects of its own", name),
                 "name a subclass with xsi:type");
  }
  return cls;
}

const EcoreFeature& XmiOutline::featureNamed(ClassId cls, std::string_view name, Span place) const {
  if (const EcoreFeature* feature = metamodel_.classes[cls].feature(name)) return *feature;
  std::vector<std::string> names;
  for (const EcoreFeature& feature : metamodel_.classes[cls].features) {
    if (feature.xmlName == name) return feature;
    names.push_back(feature.name);
  }
  errors_.fail(place, fmt::format("'{}' has no attribute or reference '{}'", model_.classes[cls].name, name),
               suggestName(name, names));
}

ObjectId XmiOutline::addObject(const XmlElement& element, std::optional<ClassId> expected) {
  constexpr std::size_t objectsPerPoll = 1024;
  if (items_.size() % objectsPerPoll == 0) control_.throwIfStopped();
  Item item{&element, classOf(element, expected), documents_.size() - 1};
  const ObjectId id = items_.add({});
  documents_.back().objects.push_back(id);
  item.entries.reserve(element.attributes.size() + element.children.size());
  for (const XmlAttribute& attribute : element.attributes) attempt([&] { readAttribute(item, attribute); });
  for (const XmlElement* child : element.children) attempt([&] { readChild(item, *child); });
  const std::vector<EcoreFeature>& features = metamodel_.classes[item.cls].features;
  if (element.content().find_first_not_of(" \t\n\r") != std::string::npos) {
    // XML Schema's simple content goes by this name.
    const auto simple = std::ranges::find(features, ":0", &EcoreFeature::xmlName);
    if (simple != features.end() && simple->attribute && !simple->isComputed) {
      attempt([&] { item.entries.push_back(valueEntry(*simple, element.content(), element.name)); });
    } else {
      errors_.add(element.name, "this object holds text, which belongs to none of its attributes");
    }
  }
  addFactory(item);
  if (!std::ranges::is_sorted(item.entries, {}, &Entry::feature))
    std::ranges::stable_sort(item.entries, {}, &Entry::feature);
  item.entries.shrink_to_fit();
  items_[id] = std::move(item);
  return id;
}

/// EMF gives each package one, which no file states.
void XmiOutline::addFactory(Item& package) {
  const EcoreFeature* feature = metamodel_.classes[package.cls].feature("eFactoryInstance");
  if (feature == nullptr || !feature->end || std::ranges::count(package.entries, feature, &Entry::feature) > 0) return;
  const ClassId cls = model_.ends[*feature->end].cls;
  if (metamodel_.packages[metamodel_.classes[cls].package].uri != ecoreUri) return;
  const ObjectId factory = items_.add({package.element, cls, package.document, {}, true});
  package.entries.push_back({.feature = feature, .span = package.element->name, .part = factory});
}

XmiOutline::Entry XmiOutline::valueEntry(const EcoreFeature& feature, std::string_view text, Span place) const {
  try {
    return {&feature, place, valueOfXmiText(model_, *feature.attribute, text, place)};
  } catch (const InputError& error) {
    errors_.fail(place, error.diagnostics().front().message, error.diagnostics().front().hint);
  }
}

void XmiOutline::readAttribute(Item& item, const XmlAttribute& attribute) {
  const std::string_view name = textOf(attribute.name);
  if (name == "xmlns" || name.starts_with("xmlns:") || name.starts_with("xml:")) return;
  if (withoutPrefix(name) != name && item.element->xmiAttribute(withoutPrefix(name)) != nullptr) return;
  const EcoreFeature& feature = featureNamed(item.cls, withoutPrefix(name), attribute.name);
  if (feature.isComputed) return;
  if (feature.end) {
    for (const XmiReference& reference : referencesIn(attribute)) item.entries.push_back({&feature, reference.span});
  } else if (feature.isMany) {
    for (const std::string& word : listItems(attribute.text()))
      item.entries.push_back(valueEntry(feature, word, attribute.value));
  } else {
    item.entries.push_back(valueEntry(feature, attribute.text(), attribute.value));
  }
}

void XmiOutline::readChild(Item& item, const XmlElement& child) {
  if (child.isOfXmi()) return;
  const EcoreFeature& feature = featureNamed(item.cls, child.tag(), child.name);
  if (feature.isComputed) {
    // What is computed is stated only for the reader, unless EMF never states it: then it is nowhere else.
    const bool holdsObjects = feature.end || innermost(model_.attributes[*feature.attribute].type).is(TypeKind::Class);
    if (!feature.isTransient || !holdsObjects || referenceOf(child)) return;
    errors_.fail(child.name, fmt::format("'{}' is derived, so no object can stand within it", feature.name),
                 "put the object into a containment that is stored");
  }
  const XmlAttribute* nil = child.xmiAttribute("nil");
  const bool isNull = nil != nullptr && nil->text() == "true";
  if (feature.attribute) {
    if (!child.children.empty()) errors_.fail(child.name, fmt::format("'{}' takes a text, not elements", feature.name));
    const Span place = child.texts.size() == 1 ? child.texts.front().span : child.name;
    return item.entries.push_back(isNull ? Entry{&feature, place} : valueEntry(feature, child.content(), place));
  }
  if (isNull) return;
  const ClassId expected = model_.ends[*feature.end].cls;
  const std::optional<XmiReference> reference = referenceOf(child);
  // A class may have an attribute that is itself called `href`.
  const bool ownsHref =
      reference && feature.isContainment && std::ranges::any_of(model_.classes[expected].descendants, [&](ClassId cls) {
        return metamodel_.classes[cls].feature("href") != nullptr;
      });
  if (reference && !ownsHref) return item.entries.push_back({&feature, reference->span});
  if (!feature.isContainment) {
    errors_.fail(child.name, fmt::format("'{}' is no containment, so no object can stand within it", feature.name),
                 "refer to the object by its path or ID");
  }
  item.entries.push_back({.feature = &feature, .span = child.name, .part = addObject(child, expected)});
}

void XmiOutline::noteIds(ObjectId id) {
  const Item& item = items_[id];
  auto& byId = documents_.back().byId;
  if (const XmlAttribute* own = item.element->xmiAttribute("id")) {
    const auto [first, isNew] = byId.emplace(own->text(), id);
    if (!isNew && items_[first->second].element->xmiAttribute("id") != nullptr &&
        items_[first->second].element->xmiAttribute("id")->text() == first->first) {
      errors_.add(own->value, fmt::format("another object has the xmi:id '{}'", first->first));
    }
    first->second = id;
  }
  const std::optional<AttributeId> key = metamodel_.classes[item.cls].id;
  for (const Entry& entry : item.entries) {
    if (!key || entry.feature->attribute != key || entry.value.isNull()) continue;
    const EnumLiteral* literal = entry.value.asEnum();
    if (literal != nullptr) byId.emplace(metamodel_.enums[literal->type->id].texts[literal->index], id);
    byId.emplace(entry.value.asString() != nullptr ? *entry.value.asString() : toString(entry.value), id);
  }
}

std::optional<std::size_t> XmiOutline::documentFor(const XmiReference& reference) {
  const std::optional<std::filesystem::path> path = localFile(reference.document, *reference.span.file);
  const SourceFile* file =
      path ? &sources_.loadData(*path, reference.span) : namedFile(reference.document, reference.span, named_, false);
  if (file == nullptr || !isXml(*file)) return std::nullopt;
  const bool isMetamodel = file->name.ends_with(".ecore") && std::ranges::none_of(named_, [&](const SourceFile* each) {
                             return isSameFile(file->name, *each);
                           });
  const auto package = classes_.find({std::string(ecoreUri), "EPackage"});
  const bool readsPackages =
      package != classes_.end() && metamodel_.classes[package->second].feature("eClassifiers") != nullptr;
  return !isMetamodel || readsPackages ? std::optional(addDocument(*file, isMetamodel)) : std::nullopt;
}

EcoreFiles& XmiOutline::metamodelFiles() {
  if (metamodelFiles_) return *metamodelFiles_;
  EcoreFiles& files = metamodelFiles_.emplace(sources_, errors_);
  files.useWholeEcore();
  for (const SourceFile* file : metamodel_.files) {
    // The user's copy of Ecore may lack parts, and EMF has its own anyway.
    const auto isEcore = [&](const Package& each) { return each.span.file == file && each.uri == ecoreUri; };
    if (isXml(*file) && std::ranges::none_of(metamodel_.packages, isEcore)) files.add(*file);
  }
  return files;
}

/// With its attribute values and its containers, as far as the model has those features.
std::optional<ObjectId> XmiOutline::addPartOfMetamodel(const XmlElement& element) {
  if (const auto known = partsOfMetamodels_.find(&element); known != partsOfMetamodels_.end()) return known->second;
  const auto cls = classes_.find({std::string(ecoreUri), metaclassOf(element)});
  if (cls == classes_.end()) return std::nullopt;
  if (documents_.back().xml != nullptr) documents_.push_back({.isMetamodel = true});
  Item item{&element, cls->second, documents_.size() - 1};
  for (const XmlAttribute& attribute : element.attributes) {
    const EcoreFeature* feature = metamodel_.classes[item.cls].feature(textOf(attribute.name));
    if (feature != nullptr && feature->attribute) readAttribute(item, attribute);
  }
  addFactory(item);
  std::ranges::stable_sort(item.entries, {}, &Entry::feature);
  const ObjectId id = partsOfMetamodels_[&element] = items_.add(std::move(item));
  const auto outer =
      element.parent != nullptr ? classes_.find({std::string(ecoreUri), metaclassOf(*element.parent)}) : classes_.end();
  const EcoreFeature* containment =
      outer != classes_.end() ? metamodel_.classes[outer->second].feature(element.tag()) : nullptr;
  if (containment != nullptr && containment->isContainment) {
    const ObjectId container = *addPartOfMetamodel(*element.parent);
    std::vector<Entry>& entries = items_[container].entries;
    entries.insert(std::ranges::upper_bound(entries, containment, {}, &Entry::feature),
                   Entry{.feature = containment, .span = element.name, .part = id});
  }
  return id;
}

void XmiOutline::followReference(ObjectId from, std::size_t entry) {
  const Entry& stated = items_[from].entries[entry];
  // Only a reference to another file has a '#', which an escape may spell too.
  if (!stated.feature->end || stated.part || textOf(stated.span).find('#') == std::string_view::npos) return;
  const XmiReference reference = referenceAt(stated.span);
  if (reference.document.empty()) return;
  const auto [document, isNew] = referred_.try_emplace({items_[from].document, reference.document});
  if (isNew) document->second = documentFor(reference);
  const ClassId expected = model_.ends[*items_[from].entries[entry].feature->end].cls;
  const bool isFile = reference.document.find(':') == std::string::npos || reference.document.starts_with("platform:");
  if (document->second || metamodel_.packages[metamodel_.classes[expected].package].uri != ecoreUri ||
      (isFile && !reference.document.ends_with(".ecore")))
    return;
  metamodelFiles().load(reference.document, reference.span);
  const XmlElement& element = metamodelFiles().resolve(reference);
  const std::optional<ObjectId> part = addPartOfMetamodel(element);
  if (!part) {
    errors_.fail(reference.span, fmt::format("this is an {}, which '{}' cannot hold", metaclassOf(element),
                                             items_[from].entries[entry].feature->name));
  }
  items_[from].entries[entry].part = part;
}

void XmiOutline::addReferredFiles() {
  // Each file that is added brings more objects.
  for (ObjectId id; id < items_.nextId(); ++id.index) {
    for (std::size_t entry = 0; entry < items_[id].entries.size(); ++entry)
      attempt([&] { followReference(id, entry); });
  }
}

const XmiOutline::KeyIndex& XmiOutline::keyIndexOf(std::span<const Entry> entries,
                                                   const std::vector<std::string>& keys) const {
  const auto [index, isNew] = keyIndices_.try_emplace({entries.data(), entries.size(), keys});
  for (std::size_t place = 0; isNew && place < entries.size(); ++place) {
    if (!entries[place].part) continue;
    const Item& part = items_[*entries[place].part];
    std::vector<AttributeId> attributes;
    std::vector<Value> values;
    for (const std::string& key : keys) {
      const EcoreFeature* feature = metamodel_.classes[part.cls].feature(key);
      if (feature == nullptr || !feature->attribute || feature->isComputed) break;
      const std::span<const Entry> own = part.entriesOf(*feature);
      attributes.push_back(*feature->attribute);
      values.push_back(own.empty() ? model_.attributes[*feature->attribute].unsetValue : own.front().value);
    }
    if (values.size() == keys.size())
      index->second[attributes][Value::collection(CollectionKind::Sequence, std::move(values))].push_back(place);
  }
  return index->second;
}

std::optional<ObjectId> XmiOutline::follow(ObjectId from, const PathStep& step) const {
  const Item& item = items_[from];
  const EcoreFeature* feature = metamodel_.classes[item.cls].feature(step.feature);
  if (feature == nullptr && !step.feature.empty()) return std::nullopt;
  const std::span<const Entry> entries = feature != nullptr ? item.entriesOf(*feature) : std::span(item.entries);
  if (feature != nullptr && step.keys.empty())
    return step.index < entries.size() ? entries[step.index].part : std::nullopt;
  // A bare name is how a subclass of ENamedElement is reached.
  const auto keys = feature != nullptr ? step.keys : decltype(step.keys){{"name", step.name}};
  std::vector<std::size_t> places;
  for (const auto& [attributes, parts] : keyIndexOf(entries, mapped(keys, [](const auto& key) { return key.first; }))) {
    std::vector<Value> values;
    try {
      for (const auto& [name, text] : keys)
        values.push_back(text ? valueOfXmiText(model_, attributes[values.size()], *text, {}) : Value());
    } catch (const InputError&) {
      continue;
    }
    const auto found = parts.find(Value::collection(CollectionKind::Sequence, std::move(values)));
    if (found != parts.end()) places.insert(places.end(), found->second.begin(), found->second.end());
  }
  std::ranges::sort(places);
  return step.index < places.size() ? entries[places[step.index]].part : std::nullopt;
}

ObjectId XmiOutline::resolve(const XmiReference& reference, std::size_t document) const {
  const auto index = reference.document.empty() ? document : referred_.at({document, reference.document});
  if (!index) {
    errors_.fail(reference.span, fmt::format("cannot find the XMI file '{}'", reference.document),
                 reference.document.find(':') == std::string::npos
                     ? "its path starts from the folder of the file that refers to it"
                     : "Specimen reads only files of this machine; name it with a further --state");
  }
  const Document& target = documents_[*index];
  std::optional<ObjectId> found;
  if (const auto steps = stepsOf(reference.fragment)) {
    if (steps->front().index < target.roots.size()) found = target.roots[steps->front().index];
    for (std::size_t next = 1; found && next < steps->size(); ++next) found = follow(*found, (*steps)[next]);
  } else if (const auto byId = target.byId.find(reference.fragment); byId != target.byId.end()) {
    found = byId->second;
  }
  if (!found)
    errors_.fail(reference.span, fmt::format("the reference '{}' leads to no object", textOf(reference.span)));
  return *found;
}

}  // namespace specimen
