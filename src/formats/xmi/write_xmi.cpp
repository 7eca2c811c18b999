#include "formats/xmi/write_xmi.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "formats/syntax/syntax.hpp"
#include "formats/xmi/write_values.hpp"
#include "formats/xmi/xml.hpp"
#include "model/metamodel.hpp"
#include "model/objects/link_order.hpp"
#include "model/objects/object_names.hpp"

namespace specimen {
namespace {

[[noreturn]] void refuseXmi(const Identity& object, std::string_view cause) {
  throw InputError({}, fmt::format("XMI cannot hold '{}', which {}", object.name, cause), "write it as SOIL instead");
}

bool isPlainInXmi(unsigned char byte) {
  return std::isalnum(byte) != 0 || byte > 0x7F || byte == '_' || byte == '-' || byte == '.';
}

/// Java and Ecore allow names that XML does not, such as those with `$`.
std::string xmlName(const std::string& name) {
  const bool startsWell =
      std::isdigit(static_cast<unsigned char>(name.front())) == 0 && name.front() != '-' && name.front() != '.';
  if (startsWell && std::ranges::all_of(name, isPlainInXmi)) return name;
  throw InputError({}, fmt::format("XMI cannot hold the name '{}'", name), "write the object model as SOIL instead");
}

/// As a part of a URI.
std::string percentEncoded(std::string_view text) {
  std::string encoded;
  for (const char letter : text) {
    const bool isPlain = std::string_view(" #%:?").find(letter) == std::string_view::npos;
    encoded += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", letter);
  }
  return encoded;
}

std::string escapedForContent(std::string_view text) {
  std::string content = escapedForAttribute(text);
  for (const auto& [from, to] : {std::pair("&#xA;", "\n"), {"&#x9;", "\t"}, {"]]>", "]]&gt;"}})
    boost::replace_all(content, from, to);
  return content;
}

class XmiWriter {
 public:
  XmiWriter(const ObjectModel& objects, const XmiLayout& layout)
      : objects_(objects),
        model_(objects.model()),
        metamodel_(*model_.metamodel),
        layout_(layout),
        files_(layout.fileNames.size()),
        places_(objects.idLimit()) {
    Table<ObjectId, bool> isPart(objects.idLimit());
    for (const AssociationId id : model_.associations.ids()) {
      hasPlaces_.add(hasTwoOrders(model_, id) && std::ranges::any_of(objects.links(id), &Link::place));
      if (model_.associations[id].kind != AssociationKind::Composition) continue;
      for (const Link* link : objects.links(id)) {
        if (isPart[link->ends[1]]) refuseXmi(identityOf(link->ends[1]), "has two containers");
        isPart[link->ends[1]] = true;
      }
    }
    for (const ObjectId id : objects.objects()) {
      if (!isPart[id] && !isForeign(identityOf(id))) files_[layout.fileOf(identityOf(id))].roots.push_back(id);
    }
    for (std::size_t file = 0; file < files_.size(); ++file) {
      const std::vector<ObjectId>& roots = files_[file].roots;
      for (std::size_t index = 0; index < roots.size(); ++index)
        place(roots[index], {file, std::nullopt, roots.size() == 1 ? "" : std::to_string(index)},
              roots.size() == 1 ? 1 : 2);
    }
    for (const ObjectId id : objects.objects()) {
      if (!places_[id] && !isForeign(identityOf(id)))
        refuseXmi(identityOf(id), "lies within a cycle of containment, or within a metamodel that is only referred to");
    }
  }

  std::string write(std::size_t file) {
    file_ = file;
    constexpr std::string_view prolog = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    text_ = prolog;
    namespaces_.clear();
    usesXsi_ = false;
    const std::vector<ObjectId>& roots = files_[file].roots;
    const bool isWrapped = roots.size() != 1;
    if (isWrapped) text_ += roots.empty() ? "<xmi:XMI/>\n" : "<xmi:XMI>\n";
    for (const ObjectId root : roots) writeObject(root, nameOf(identityOf(root).cls), "", isWrapped ? 1 : 0);
    if (roots.size() > 1) text_ += "</xmi:XMI>\n";

    std::string declarations = R"( xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI")";
    if (usesXsi_) declarations += R"( xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance")";
    for (const auto& [prefix, uri] : namespaces_)
      declarations += fmt::format(" xmlns{}{}=\"{}\"", prefix.empty() ? "" : ":", prefix, escapedForAttribute(uri));
    text_.insert(text_.find_first_of(" />", prolog.size()), declarations);
    text_ += namesComment();
    requireReadable("the XMI", text_.size());
    return std::move(text_);
  }

 private:
  struct Place {
    std::size_t file = 0;
    std::optional<ObjectId> container;
    std::string step;
  };

  struct File {
    std::vector<ObjectId> roots;
    std::vector<ObjectId> objects;  ///< In the order of the text.
    std::unordered_map<std::string, std::size_t> idCounts;
  };

  const Identity& identityOf(ObjectId id) const { return *objects_[id].identity; }
  const EcoreClass& classOf(ObjectId id) const { return metamodel_.classes[identityOf(id).cls]; }

  std::vector<ObjectId> partners(ObjectId id, const EcoreFeature& feature) const {
    std::vector<ObjectId> found;
    objects_.forEachLinkAt(model_.opposite(*feature.end), id,
                           [&](const Link& link) { found.push_back(link.ends[model_.ends[*feature.end].position]); });
    std::erase_if(
        found, [&](ObjectId each) { return isForeign(identityOf(each)) && identityOf(each).xmi->fragment->empty(); });
    if (!feature.isMany && found.size() > 1)
      refuseXmi(identityOf(id), fmt::format("has more than one '{}'", feature.name));
    return found;
  }

  void place(ObjectId id, const Place& where, std::size_t depth) {
    // The elements of its values and references lie one deeper.
    if (depth >= limits::nesting)
      refuseXmi(identityOf(id), fmt::format("is nested {} deep, so that it could not be read back", depth));
    places_[id] = where;
    files_[where.file].objects.push_back(id);
    const std::string key = idOf(id);
    if (!key.empty()) ++files_[where.file].idCounts[key];
    if (const std::string own = xmiIdOf(id); !own.empty() && own != key) ++files_[where.file].idCounts[own];
    std::unordered_map<std::uint32_t, std::string> steps;
    for (const EcoreFeature& feature : classOf(id).features) {
      if (!feature.isContainment) continue;
      const std::vector<ObjectId> parts = partners(id, feature);
      const std::vector<std::string> selectors = selectorsFor(feature, parts);
      for (std::size_t index = 0; index < parts.size(); ++index)
        steps[parts[index].index] = "@" + feature.name + selectors[index];
    }
    for (const EcoreFeature& feature : classOf(id).features) {
      for (const auto& [containment, part] : partsWrittenAt(id, feature)) {
        if (!isForeign(identityOf(part))) place(part, {where.file, id, steps[part.index]}, depth + 1);
      }
    }
  }

  /// The members of a feature map are written together, at the first, and mixed as they were read.
  std::vector<std::pair<const EcoreFeature*, ObjectId>> partsWrittenAt(ObjectId id, const EcoreFeature& feature) const {
    std::vector<std::pair<const EcoreFeature*, ObjectId>> all;
    if (!feature.isContainment) return all;
    const auto placeAsRead = [&](const auto& part) {
      const Span origin = objects_[part.second].origin;
      return origin ? origin.begin : std::numeric_limits<std::uint32_t>::max();
    };
    for (const EcoreFeature& member : feature.featureMap.empty() ? std::span(&feature, 1) : classOf(id).features) {
      if (!member.isContainment || member.featureMap != feature.featureMap) continue;
      if (&member < &feature) return {};
      std::vector<std::pair<const EcoreFeature*, ObjectId>> mixed;
      auto next = all.begin();
      for (const ObjectId part : partners(id, member)) {
        const std::pair own(&member, part);
        while (next != all.end() && placeAsRead(*next) <= placeAsRead(own)) mixed.push_back(*next++);
        mixed.push_back(own);
      }
      mixed.insert(mixed.end(), next, all.end());
      all = std::move(mixed);
    }
    return all;
  }

  /// "[key='value']", or nothing if a value is not one plain word.
  std::string keysOf(ObjectId part, const EcoreFeature& containment) const {
    std::vector<std::string> keys;
    for (const std::string& name : containment.keys) {
      const EcoreFeature& key = *classOf(part).feature(name);
      const Value& value = objects_.field(part, *key.attribute).value;
      if (key.isMany || value.isNull()) return "";
      const std::string text = textOfValue(part, *key.attribute, value);
      if (!std::ranges::all_of(text, isPlainInXmi)) return "";
      keys.push_back(fmt::format("{}='{}'", name, text));
    }
    return fmt::format("[{}]", fmt::join(keys, ","));
  }

  /// What picks each part in a path: its keys where they can, and otherwise its index.
  std::vector<std::string> selectorsFor(const EcoreFeature& containment, const std::vector<ObjectId>& parts) const {
    std::vector<std::string> selectors(parts.size());
    std::set<std::string> taken;
    for (std::size_t index = 0; containment.isMany && index < parts.size(); ++index) {
      const std::string keys = containment.keys.empty() ? "" : keysOf(parts[index], containment);
      selectors[index] = !keys.empty() && taken.insert(keys).second ? keys : fmt::format(".{}", index);
    }
    return selectors;
  }

  /// Empty if it has none. One that is left at its default is none for EMF.
  std::string idOf(ObjectId id) const {
    const std::optional<AttributeId> attribute = classOf(id).id;
    const Value value = attribute ? objects_.field(id, *attribute).value : Value();
    if (value.isNull() || value == model_.attributes[*attribute].unsetValue) return "";
    return textOfValue(id, *attribute, value);
  }

  std::string xmiIdOf(ObjectId id) const { return identityOf(id).xmi ? identityOf(id).xmi->id : ""; }

  bool isOnlyOne(ObjectId id, const std::string& own) const {
    return !own.empty() && files_[places_[id]->file].idCounts.at(own) == 1;
  }

  std::string pathTo(ObjectId id) const {
    const Place& where = *places_[id];
    std::string path = where.container ? pathTo(*where.container) : "";
    (path += '/') += where.step;
    return path;
  }

  std::string fragmentOf(ObjectId id) const {
    for (const std::string& own : {xmiIdOf(id), idOf(id)}) {
      if (isOnlyOne(id, own) && own.find_first_of(" \t\n\r#:/?") == std::string::npos) return own;
    }
    return pathTo(id);
  }

  std::string uriOf(ObjectId id) const {
    if (!isForeign(identityOf(id))) {
      const std::size_t file = places_[id]->file;
      return (file == file_ ? "" : percentEncoded(layout_.fileNames[file])) + "#" + fragmentOf(id);
    }
    const XmiOrigin& origin = *identityOf(id).xmi;
    if (origin.file == nullptr) return origin.namespaceUri + "#" + *origin.fragment;
    const auto path = std::filesystem::proximate(origin.file->name, std::filesystem::absolute(layout_.folder));
    return percentEncoded(path.generic_string()) + "#" + *origin.fragment;
  }

  /// With the prefix of its package, which the root element will declare.
  std::string nameOf(ClassId cls) {
    const Package& package = metamodel_.packages[metamodel_.classes[cls].package];
    const std::string& uri = package.uri.empty() ? package.name : package.uri;
    const std::string wanted = std::ranges::all_of(package.prefix, isPlainInXmi) ? package.prefix : "_";
    std::string prefix = wanted;
    for (int number = 1; prefix == "xmi" || prefix == "xsi" || namespaces_.emplace(prefix, uri).first->second != uri;)
      prefix = fmt::format("{}_{}", wanted, number++);
    return (prefix.empty() ? "" : prefix + ":") + xmlName(metamodel_.classes[cls].name);
  }

  std::string typeOf(ObjectId id, const EcoreFeature& feature) {
    const ClassId cls = identityOf(id).cls;
    if (cls == model_.ends[*feature.end].cls) return "";
    usesXsi_ = true;
    return fmt::format(" xsi:type=\"{}\"", nameOf(cls));
  }

  std::string textOfValue(ObjectId holder, AttributeId attribute, const Value& value) const {
    std::string text = xmiTextOf(model_, attribute, value, objects_.field(holder, attribute).origin);
    const auto isControl = [](unsigned char byte) {
      return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
    };
    const bool hasNonCharacter = text.find("\uFFFE") != std::string::npos || text.find("\uFFFF") != std::string::npos;
    if (hasNonCharacter || std::ranges::any_of(text, isControl))
      refuseXmi(identityOf(holder), "has a control character in a text");
    return text;
  }

  /// The values that an attribute states: none if it has its default.
  std::vector<Value> statedValues(ObjectId id, const EcoreFeature& feature) const {
    const Value& value = objects_.field(id, *feature.attribute).value;
    if (feature.isMany) return value.asCollection() != nullptr ? value.asCollection()->elements : std::vector<Value>();
    const bool isDefault = value == model_.attributes[*feature.attribute].unsetValue;
    const bool statesDefault =
        feature.isChangeable && (feature.isUnsettable || metamodel_.attributes[*feature.attribute].statesDefault);
    return isDefault && (value.isNull() || !statesDefault) ? std::vector<Value>() : std::vector{value};
  }

  /// A reference that is transient or cannot be set is left out only if its opposite tells the same.
  bool isWritten(const EcoreFeature& feature) const {
    if (feature.isComputed || feature.isContainer) return false;
    if (!feature.end || feature.isContainment) return true;
    const End& end = model_.ends[model_.opposite(*feature.end)];
    if (!end.isNavigable) return true;
    const EcoreFeature& opposite = *metamodel_.classes[model_.ends[*feature.end].cls].feature(end.role);
    if (feature.isChangeable != opposite.isChangeable) return feature.isChangeable;
    // The opposite cannot tell this end's own order.
    return !feature.isTransient || opposite.isTransient || hasPlaces_[end.association];
  }

  /// Nothing if the feature is not written within the start tag.
  std::optional<std::string> attributeFor(ObjectId id, const EcoreFeature& feature) const {
    // As attributes, these two would make the element a reference, or declare its namespace.
    if (feature.name == "href" || feature.name == "xmlns" || !feature.featureMap.empty()) return std::nullopt;
    if (feature.attribute) {
      const std::vector<Value> values = feature.isMany ? std::vector<Value>() : statedValues(id, feature);
      return values.empty() || values.front().isNull()
                 ? std::nullopt
                 : std::optional(textOfValue(id, *feature.attribute, values.front()));
    }
    if (feature.isContainment) return std::nullopt;
    std::vector<std::string> fragments;
    for (const ObjectId partner : partners(id, feature)) {
      if (!places_[partner] || places_[partner]->file != file_) return std::nullopt;
      fragments.push_back(fragmentOf(partner));
    }
    return fragments.empty() ? std::nullopt : std::optional(fmt::to_string(fmt::join(fragments, " ")));
  }

  void writeValues(ObjectId id, const EcoreFeature& feature, const std::string& indent) {
    for (const Value& value : statedValues(id, feature)) {
      usesXsi_ = usesXsi_ || value.isNull();
      if (value.isNull()) {
        text_ += fmt::format("{}<{} xsi:nil=\"true\"/>\n", indent, xmlName(feature.name));
        continue;
      }
      text_ += fmt::format("{0}<{1}>{2}</{1}>\n", indent, xmlName(feature.name),
                           escapedForContent(textOfValue(id, *feature.attribute, value)));
    }
  }

  void writeElements(ObjectId id, const EcoreFeature& feature, std::size_t depth) {
    const std::string indent(2 * depth, ' ');
    if (feature.attribute) return writeValues(id, feature, indent);
    const auto writeReference = [&](const EcoreFeature& reference, ObjectId partner) {
      text_ += fmt::format("{}<{}{} href=\"{}\"/>\n", indent, xmlName(reference.name), typeOf(partner, reference),
                           escapedForAttribute(uriOf(partner)));
    };
    for (const ObjectId partner : feature.isContainment ? std::vector<ObjectId>() : partners(id, feature))
      writeReference(feature, partner);
    for (const auto& [containment, part] : partsWrittenAt(id, feature)) {
      if (isForeign(identityOf(part))) {
        writeReference(*containment, part);
      } else {
        writeObject(part, xmlName(containment->name), typeOf(part, *containment), depth);
      }
    }
  }

  void writeObject(ObjectId id, const std::string& tag, const std::string& type, std::size_t depth) {
    const std::string indent(2 * depth, ' ');
    requireReadable("the XMI", text_.size());
    text_.append(indent).append("<").append(tag).append(type);
    if (isOnlyOne(id, xmiIdOf(id))) text_ += fmt::format(" xmi:id=\"{}\"", escapedForAttribute(xmiIdOf(id)));
    std::vector<const EcoreFeature*> nested;
    for (const EcoreFeature& feature : classOf(id).features) {
      if (!isWritten(feature)) continue;
      if (const std::optional<std::string> value = attributeFor(id, feature)) {
        text_.append(" ").append(xmlName(feature.name)).append("=\"").append(escapedForAttribute(*value)) += '"';
      } else {
        nested.push_back(&feature);
      }
    }
    text_ += ">\n";
    const std::size_t empty = text_.size();
    for (const EcoreFeature* feature : nested) writeElements(id, *feature, depth + 1);
    if (text_.size() == empty) {
      text_.insert(empty - 2, "/");
    } else {
      text_ += indent + "</" + tag + ">\n";
    }
  }

  /// XMI has no names, but OCL can see their order. Empty if a reader would give the same ones anyway.
  std::string namesComment() const {
    constexpr std::size_t namesPerLine = 8;
    std::map<std::string, std::size_t> counts;
    bool areImplied = true;
    std::string comment = fmt::format("<!--{}", objectNamesMark);
    std::size_t written = 0;
    for (const ObjectId id : files_[file_].objects) {
      const std::string stem = objectStem(model_.classes[identityOf(id).cls].name);
      const bool hasOwn = isOnlyOne(id, xmiIdOf(id)) && isName(xmiIdOf(id));
      areImplied = areImplied && identityOf(id).name == (hasOwn ? xmiIdOf(id) : stem + std::to_string(++counts[stem]));
      comment += (written > 0 && written % namesPerLine == 0 ? "\n  " : " ") + identityOf(id).name;
      ++written;
    }
    return areImplied ? "" : comment + " -->\n";
  }

  const ObjectModel& objects_;
  const Model& model_;
  const Metamodel& metamodel_;
  const XmiLayout& layout_;
  std::vector<File> files_;
  Table<ObjectId, std::optional<Place>> places_;
  Table<AssociationId, bool> hasPlaces_;

  // Of the file that is being written.
  std::size_t file_ = 0;
  std::string text_;
  std::map<std::string, std::string> namespaces_;
  bool usesXsi_ = false;
};

}  // namespace

std::string xmiText(const ObjectModel& objects) {
  return xmiTexts(objects, {std::vector<std::string>(1)}).front();
}

std::vector<std::string> xmiTexts(const ObjectModel& objects, const XmiLayout& layout) {
  requireEcore(objects.model());
  XmiWriter writer(objects, layout);
  std::vector<std::string> texts;
  texts.reserve(layout.fileNames.size());
  for (std::size_t file = 0; file < layout.fileNames.size(); ++file) texts.push_back(writer.write(file));
  return texts;
}

bool isForeign(const Identity& object) {
  return object.xmi && object.xmi->fragment;
}

void requireEcore(const Model& model) {
  if (!model.metamodel)
    throw InputError({}, "XMI can be written only for a MODEL in Ecore", "use --format soil or json");
}

}  // namespace specimen
