#include "read/xmi/read_xmi.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <queue>
#include <sstream>
#include <unordered_set>

#include "model/object_names.hpp"
#include "read/syntax.hpp"
#include "read/xmi/outline.hpp"

namespace specimen {
namespace {

/// Those that a comment lists, or else the `xmi:id`s, as far as a script could use them. The rest are numbered.
Table<ObjectId, std::string> objectNamesFor(const Model& model, const XmiOutline& outline) {
  Table<ObjectId, std::string> names(outline.items().size());
  std::unordered_set<std::string> taken;
  const auto offer = [&](ObjectId id, const std::string& name) {
    if (names[id].empty() && isName(name) && taken.insert(name).second) names[id] = name;
  };
  for (const XmiOutline::Document& document : outline.documents()) {
    for (const Span comment : document.xml->comments()) {
      if (!textOf(comment).starts_with(objectNamesMark)) continue;
      std::istringstream words(std::string(textOf(comment).substr(objectNamesMark.size())));
      const std::vector<std::string> listed(std::istream_iterator<std::string>(words), {});
      if (listed.size() != document.objects.size()) continue;
      for (std::size_t index = 0; index < listed.size(); ++index) offer(document.objects[index], listed[index]);
    }
    for (const ObjectId id : document.objects) {
      if (const XmlAttribute* own = outline.items()[id].element->xmiAttribute("id")) offer(id, own->text());
    }
  }
  std::unordered_map<std::string, std::size_t> counts;
  for (const ObjectId id : names.ids()) {
    const std::string stem = objectStem(model.classes[outline.items()[id].cls].name);
    while (names[id].empty()) {
      std::string name = stem + std::to_string(++counts[stem]);
      if (taken.insert(name).second) names[id] = std::move(name);
    }
  }
  return names;
}

/// The links of one association. A file may state each from both ends, and each end may have an order of its own.
class StatedLinks {
 public:
  /// The same index for a link, however often it is stated.
  std::size_t add(Link link) {
    const auto [entry, isNew] =
        indices_.emplace(std::uint64_t{link.ends[0].index} << 32U | link.ends[1].index, links_.size());
    if (isNew) links_.push_back({std::move(link)});
    return entry->second;
  }

  void order(std::size_t earlier, std::size_t later, std::uint32_t position) {
    links_[earlier].next[position] = later;
    links_[later].waits[position] = true;
  }

  /// Inserts them in one order that suits both ends. Returns the place of a link for which there is none.
  Span insertInto(ObjectModel& objects, AssociationId association) {
    Span clash;
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t index = 0; index < links_.size(); ++index) {
      if (links_[index].isReady()) ready.push(index);
    }
    for (std::size_t inserted = 0; inserted < links_.size(); ++inserted) {
      if (ready.empty()) {
        ready.push(releaseOne());
        clash = links_[ready.top()].link.origin;
      }
      Stated& stated = links_[ready.top()];
      ready.pop();
      objects.insert(association, stated.link);
      for (const std::uint32_t position : {0U, 1U}) {
        if (!stated.next[position]) continue;
        Stated& next = links_[*stated.next[position]];
        if (std::exchange(next.waits[position], false) && next.isReady()) ready.push(*stated.next[position]);
      }
    }
    return clash;
  }

 private:
  struct Stated {
    Link link;
    std::array<std::optional<std::size_t>, 2> next;
    std::array<bool, 2> waits{};

    bool isReady() const { return !waits[0] && !waits[1]; }
  };

  /// Where the two orders clash, that of the second end, after which the association is named, is kept.
  std::size_t releaseOne() {
    while (!links_[cursor_].waits[0] || links_[cursor_].waits[1]) cursor_ = (cursor_ + 1) % links_.size();
    links_[cursor_].waits[0] = false;
    return cursor_;
  }

  std::vector<Stated> links_;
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

  void insertLinks(std::vector<Diagnostic>& warnings) {
    for (const AssociationId id : model_.associations.ids()) {
      const Span clash = links_[id].insertInto(objects_, id);
      if (!clash) continue;
      const std::vector<EndId>& ends = model_.associations[id].ends;
      warnings.push_back(
          {Severity::Warning, clash,
           fmt::format("no one order of links gives the orders of both '{0}' and '{1}', so '{0}' is reordered",
                       model_.ends[ends[0]].role, model_.ends[ends[1]].role)});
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
        entry.part ? *entry.part : outline_.resolve(*entry.reference, outline_.items()[id].document);
    for (const auto& [object, needed] :
         {std::pair(partner, end.cls), {id, model_.ends[model_.opposite(*feature.end)].cls}}) {
      const ClassId cls = outline_.items()[object].cls;
      if (model_.isKindOf(cls, needed)) continue;
      errors_.fail(entry.span, fmt::format("'{}' links objects of {}, not of {}", feature.name,
                                           model_.classes[needed].name, model_.classes[cls].name));
    }
    return {.ends = end.position == 1 ? std::vector{id, partner} : std::vector{partner, id}, .origin = entry.span};
  }

  void addLinks(ObjectId id, const EcoreFeature& feature, Entries entries) {
    const End& end = model_.ends[*feature.end];
    StatedLinks& links = links_[end.association];
    std::optional<std::size_t> previous;
    std::unordered_set<std::size_t> seen;
    for (const XmiOutline::Entry& entry : entries) {
      attempt([&] {
        const std::size_t index = links.add(linkFor(id, feature, entry));
        if (entries.size() > 1 && !seen.insert(index).second) {
          errors_.fail(
              entry.span, fmt::format("'{}' refers to this object twice", feature.name),
              end.isUnique ? "" : "Specimen links two objects only once, even by a reference that is not unique");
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

ObjectModel readXmi(const Model& model, std::span<const XmiFile> files, Sources& sources, const Control& control,
                    std::vector<Diagnostic>& warnings) {
  if (!model.metamodel)
    throw InputError({files.front().file}, "an XMI file needs a MODEL in Ecore", "give its .ecore file");
  Errors errors;
  XmiOutline outline(model, sources, control, errors);
  for (const XmiFile& each : files) outline.add(*each.file);
  outline.addReferredFiles();
  // With objects left out, paths would lead astray.
  errors.throwIfAny();

  ObjectModel objects(model);
  Table<ObjectId, std::string> names = objectNamesFor(model, outline);
  for (const ObjectId id : names.ids())
    objects.create(outline.items()[id].cls, std::move(names[id]), outline.items()[id].element->name);
  XmiFiller filler(outline, objects, errors);
  for (const ObjectId id : names.ids()) {
    const std::size_t document = outline.items()[id].document;
    filler.fill(id, document < files.size() && files[document].isWhole);
    control.throwIfStopped();
  }
  errors.throwIfAny();
  filler.insertLinks(warnings);
  return objects;
}

}  // namespace specimen
