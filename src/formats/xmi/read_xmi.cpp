#include "formats/xmi/read_xmi.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <queue>
#include <unordered_set>

#include "formats/syntax/syntax.hpp"
#include "formats/xmi/outline.hpp"
#include "model/objects/link_order.hpp"
#include "model/objects/object_names.hpp"

namespace specimen {
namespace {

/// Those that a comment lists, or else the `xmi:id`s, as far as a script could use them. The rest are numbered.
Table<ObjectId, std::string> objectNamesFor(const Model& model, const XmiOutline& outline) {
  Table<ObjectId, std::string> names(outline.items().size());
  std::unordered_set<std::string_view> taken(names.size());
  const auto offer = [&](ObjectId id, const std::string& name) {
    if (!names[id].empty() || !isName(name)) return;
    names[id] = name;
    if (!taken.insert(names[id]).second) names[id].clear();
  };
  for (const XmiOutline::Document& document : outline.documents()) {
    for (const Span comment : document.xml != nullptr ? document.xml->comments() : std::vector<Span>()) {
      if (!textOf(comment).starts_with(objectNamesMark)) continue;
      const std::vector<std::string> listed = listItems(textOf(comment).substr(objectNamesMark.size()));
      if (listed.size() != document.objects.size()) continue;
      for (std::size_t index = 0; index < listed.size(); ++index) offer(document.objects[index], listed[index]);
    }
    for (const ObjectId id : document.objects) {
      if (const XmlAttribute* own = outline.items()[id].element->xmiAttribute("id")) offer(id, own->text());
    }
  }
  std::unordered_map<std::string, std::size_t> counts;
  for (const ObjectId id : names.ids()) {
    if (!names[id].empty()) continue;
    const std::string stem = objectStem(model.classes[outline.items()[id].cls].name);
    do {
      names[id] = stem + std::to_string(++counts[stem]);
    } while (!taken.insert(names[id]).second);
  }
  return names;
}

/// A path by positions, which EMF reads whatever the names are, or by names, as it writes them in metamodels.
std::string fragmentOf(const XmlElement& element) {
  if (element.parent == nullptr) return "/";
  const bool isRoot = element.parent->isOfXmi();
  const std::vector<const XmlElement*> siblings =
      isRoot ? element.parent->children : element.parent->all(element.tag());
  const std::string index = std::to_string(std::ranges::find(siblings, &element) - siblings.begin());
  if (isRoot) return "/" + index;
  const std::string name = element.get("name");
  const auto isNamedSo = [&](const XmlElement* each) { return each->get("name") == name; };
  const bool isPlain = isName(name) && std::ranges::count_if(element.parent->children, isNamedSo) == 1;
  return fragmentOf(*element.parent) + "/" + (isPlain ? name : fmt::format("@{}.{}", element.tag(), index));
}

/// For each document, a number of its own if it shares an ID with an earlier one that would go into the same file.
std::vector<std::uint32_t> resourcesOf(const Model& model, const XmiOutline& outline) {
  const Metamodel& metamodel = *model.metamodel;
  std::vector<std::uint32_t> resources;
  std::set<std::pair<PackageId, std::string_view>> taken;
  for (const XmiOutline::Document& document : outline.documents()) {
    std::vector<std::pair<PackageId, std::string_view>> ids;
    ids.reserve(document.byId.size());
    for (const auto& [text, id] : document.byId)
      ids.emplace_back(metamodel.packages[metamodel.classes[outline.items()[id].cls].package].group, text);
    const bool clashes = std::ranges::any_of(ids, [&](const auto& id) { return taken.contains(id); });
    resources.push_back(clashes ? static_cast<std::uint32_t>(resources.size()) : 0);
    if (!clashes && resources.size() < outline.documents().size()) taken.insert(ids.begin(), ids.end());
  }
  return resources;
}

/// Null for most objects, which have nothing to keep.
std::shared_ptr<const XmiOrigin> originOf(const XmiOutline& outline, const XmiOutline::Item& item,
                                          std::uint32_t resource) {
  const XmlAttribute* id = item.element->xmiAttribute("id");
  const bool isForeign = item.isFactory || outline.documents()[item.document].isMetamodel;
  if (id == nullptr && resource == 0 && !isForeign) return nullptr;
  XmiOrigin origin{id != nullptr && !item.isFactory ? id->text() : "", resource, item.element->name.file};
  if (item.isFactory) origin.fragment = "";
  if (isForeign && !item.isFactory) origin.fragment = id != nullptr ? id->text() : fragmentOf(*item.element);
  const XmlElement* package = item.element;
  while (package->parent != nullptr) package = package->parent;
  if (isForeign && builtinAt(package->get("nsURI"))) {
    origin.file = nullptr;
    origin.namespaceUri = package->get("nsURI");
  }
  return std::make_shared<const XmiOrigin>(std::move(origin));
}

/// The links of one association. A file may state each from both ends, and each end may have an order of its own.
class StatedLinks {
 public:
  /// The same index for a link, however often it is stated, unless it may repeat.
  std::size_t add(Link link, bool mayRepeat) {
    const auto [entry, isNew] =
        indices_.try_emplace(std::uint64_t{link.ends[0].index} << 32U | link.ends[1].index, links_.size());
    if (!isNew && !mayRepeat) return entry->second;
    if (!isNew) link.repeat = links_[std::exchange(entry->second, links_.size())].link.repeat + 1;
    links_.push_back({std::move(link)});
    return entry->second;
  }

  void order(std::size_t earlier, std::size_t later, std::uint32_t position) {
    links_[earlier].next[position] = later;
    links_[later].waits[position] = true;
    if (position == 0) links_[later].link.place = links_[earlier].link.place + 1;
  }

  /// In one order that suits both ends, as far as there is one. Places tell the rest.
  std::vector<Link> inOrder() && {
    indices_ = decltype(indices_)();
    std::vector<Link> ordered;
    ordered.reserve(links_.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t index = 0; index < links_.size(); ++index) {
      if (links_[index].isReady()) ready.push(index);
    }
    bool clashes = false;
    while (ordered.size() < links_.size()) {
      clashes = clashes || ready.empty();
      if (ready.empty()) ready.push(releaseOne());
      Stated& stated = links_[ready.top()];
      ready.pop();
      ordered.push_back(std::move(stated.link));
      for (const std::uint32_t position : {0U, 1U}) {
        if (!stated.next[position]) continue;
        Stated& next = links_[*stated.next[position]];
        if (std::exchange(next.waits[position], false) && next.isReady()) ready.push(*stated.next[position]);
      }
    }
    for (Link& link : ordered) link.place = clashes ? link.place : 0;
    renumberPlaces(ordered);
    return ordered;
  }

 private:
  struct Stated {
    Link link;
    std::array<std::optional<std::size_t>, 2> next;
    std::array<bool, 2> waits{};

    bool isReady() const { return !waits[0] && !waits[1]; }
  };

  /// Where the two orders clash, the links are inserted in that of the reference after which the association is named.
  std::size_t releaseOne() {
    while (!links_[cursor_].waits[0] || links_[cursor_].waits[1]) cursor_ = (cursor_ + 1) % links_.size();
    links_[cursor_].waits[0] = false;
    return cursor_;
  }

  std::deque<Stated> links_;
  std::unordered_map<std::uint64_t, std::size_t> indices_;
  std::size_t cursor_ = 0;
};

class XmiFiller {
 public:
  XmiFiller(const XmiOutline& outline, ObjectModel& objects, Errors& errors)
      : model_(objects.model()),
        outline_(outline),
        objects_(objects),
        errors_(errors),
        links_(model_.associations.size()) {}

  void fill(ObjectId id, bool isWhole) {
    const XmiOutline::Item& item = outline_.items()[id];
    for (const EcoreFeature& feature : model_.metamodel->classes[item.cls].features) {
      const Entries entries = item.entriesOf(feature);
      if (feature.end) {
        addLinks(id, feature, entries);
      } else if (!entries.empty()) {
        attempt([&] { objects_.set(id, *feature.attribute, valueOf(feature, entries), entries.front().span); });
      } else if (isWhole && !feature.isComputed) {
        objects_.set(id, *feature.attribute, model_.attributes[*feature.attribute].unsetValue, item.element->name);
      }
    }
  }

  void insertLinks(const Control& control) {
    for (const AssociationId id : model_.associations.ids()) {
      control.throwIfStopped();
      for (Link& link : std::exchange(links_[id], {}).inOrder()) objects_.insert(id, std::move(link));
    }
  }

 private:
  using Entries = std::span<const XmiOutline::Entry>;

  Value valueOf(const EcoreFeature& feature, Entries entries) {
    if (!feature.isMany) {
      if (entries.size() > 1) errors_.fail(entries[1].span, fmt::format("'{}' takes only one value", feature.name));
      return entries.front().value;
    }
    const CollectionKind kind = model_.attributes[*feature.attribute].type.collection;
    std::vector<Value> values;
    values.reserve(entries.size());
    std::unordered_set<Value, ValueHash> seen;
    for (const XmiOutline::Entry& entry : entries) {
      if (isUnique(kind) && !seen.insert(entry.value).second) {
        errors_.fail(entry.span, fmt::format("'{}' is unique, but has {} twice", feature.name, toString(entry.value)));
      }
      values.push_back(entry.value);
    }
    return Value::collection(kind, std::move(values));
  }

  Link linkFor(ObjectId id, const EcoreFeature& feature, const XmiOutline::Entry& entry) {
    const End& end = model_.ends[*feature.end];
    const ObjectId partner =
        entry.part ? *entry.part : outline_.resolve(referenceAt(entry.span), outline_.items()[id].document);
    for (const auto& [object, needed] :
         {std::pair(partner, end.cls), {id, model_.ends[model_.opposite(*feature.end)].cls}}) {
      const ClassId cls = outline_.items()[object].cls;
      if (model_.isKindOf(cls, needed)) continue;
      errors_.fail(entry.span, fmt::format("'{}' links objects of {}, not of {}", feature.name,
                                           model_.classes[needed].name, model_.classes[cls].name));
    }
    return {.ends = {end.position == 1 ? id : partner, end.position == 1 ? partner : id}, .origin = entry.span};
  }

  void addLinks(ObjectId id, const EcoreFeature& feature, Entries entries) {
    if (entries.empty()) return;
    const End& end = model_.ends[*feature.end];
    StatedLinks& links = links_[end.association];
    std::optional<std::size_t> previous;
    std::unordered_set<std::size_t> seen;
    for (const XmiOutline::Entry& entry : entries) {
      attempt([&] {
        const std::size_t index = links.add(linkFor(id, feature, entry), mayRepeatLinks(model_, end.association));
        if (entries.size() > 1 && !seen.insert(index).second) {
          errors_.fail(entry.span, fmt::format("'{}' refers to this object twice", feature.name),
                       end.isUnique ? "" : "for EMF, a containment and a reference with an opposite are always unique");
        }
        if (previous && end.ordered) links.order(*previous, index, end.position);
        previous = index;
      });
    }
  }

  const Model& model_;
  const XmiOutline& outline_;
  ObjectModel& objects_;
  Errors& errors_;
  Table<AssociationId, StatedLinks> links_;
};

}  // namespace

ObjectModel readXmi(const Model& model, std::span<const XmiFile> files, Sources& sources, const Control& control) {
  if (!model.metamodel)
    throw InputError({files.front().file}, "an XMI file needs a MODEL in Ecore", "give its .ecore file");
  Errors errors;
  XmiOutline outline(model, sources, control, errors);
  std::set<std::size_t> whole;
  for (const XmiFile& each : files) {
    if (const std::size_t document = outline.add(*each.file); each.isWhole) whole.insert(document);
  }
  outline.addReferredFiles();
  // With objects left out, paths would lead astray.
  errors.throwIfAny();

  ObjectModel objects(model);
  Table<ObjectId, std::string> names = objectNamesFor(model, outline);
  const std::vector<std::uint32_t> resources = resourcesOf(model, outline);
  for (const ObjectId id : names.ids()) {
    const XmiOutline::Item& item = outline.items()[id];
    Identity identity{id, item.cls, std::move(names[id]), originOf(outline, item, resources[item.document])};
    objects.adopt(std::make_shared<const Identity>(std::move(identity)), item.element->name);
  }
  XmiFiller filler(outline, objects, errors);
  for (const ObjectId id : names.ids()) {
    const std::size_t document = outline.items()[id].document;
    filler.fill(id, whole.contains(document) || outline.documents()[document].isMetamodel);
    control.throwIfStopped();
  }
  errors.throwIfAny();
  filler.insertLinks(control);
  return objects;
}

}  // namespace specimen
