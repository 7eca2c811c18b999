#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "base/control.hpp"
#include "formats/ecore/ecore_files.hpp"
#include "formats/syntax/errors.hpp"
#include "formats/xmi/references.hpp"
#include "model/metamodel.hpp"

namespace specimen {

/// The objects of XMI files, with what each says of its features, and the ways in which references reach them.
class XmiOutline {
 public:
  /// One value of a feature. A reference's is the text of an XmiReference or, if nested, a `part`.
  struct Entry {
    const EcoreFeature* feature = nullptr;
    Span span;
    Value value;
    std::optional<ObjectId> part;
  };

  struct Item {
    const XmlElement* element = nullptr;
    ClassId cls;
    std::size_t document = 0;
    std::vector<Entry> entries;  ///< By feature, and for each in the written order.
    bool isFactory = false;      ///< Then `element` is its package.

    std::span<const Entry> entriesOf(const EcoreFeature& feature) const;
  };

  struct Document {
    const XmlDocument* xml = nullptr;
    std::vector<ObjectId> roots;
    std::vector<ObjectId> objects;
    std::unordered_map<std::string, ObjectId> byId;
    bool isMetamodel = false;  ///< One that is only referred to. Without `xml`, it has single parts of such files.
  };

  /// Faults go to `errors`. Malformed XML throws InputError.
  XmiOutline(const Model& model, Sources& sources, const Control& control, Errors& errors);

  /// One that the user names. Returns its place among the documents, which is the old one if it is there already.
  std::size_t add(const SourceFile& file);
  /// Adds the files, and the parts of metamodels, that references lead to.
  void addReferredFiles();

  const Table<ObjectId, Item>& items() const { return items_; }
  const std::vector<Document>& documents() const { return documents_; }
  /// Fails if the reference, which that document holds, leads nowhere.
  ObjectId resolve(const XmiReference& reference, std::size_t document) const;

 private:
  /// The places of a container's parts, by the attributes that hold their keys and by the Sequence of their values.
  using KeyIndex = std::map<std::vector<AttributeId>, std::unordered_map<Value, std::vector<std::size_t>, ValueHash>>;

  ClassId classNamed(const XmlElement& element, Span name) const;
  ClassId classOf(const XmlElement& element, std::optional<ClassId> expected) const;
  const EcoreFeature& featureNamed(ClassId cls, std::string_view name, Span place) const;
  std::size_t addDocument(const SourceFile& file, bool isMetamodel);
  void addFactory(Item& package);
  std::optional<ObjectId> addPartOfMetamodel(const XmlElement& element);
  void followReference(ObjectId from, std::size_t entry);
  EcoreFiles& metamodelFiles();
  ObjectId addObject(const XmlElement& element, std::optional<ClassId> expected);
  void readAttribute(Item& item, const XmlAttribute& attribute);
  void readChild(Item& item, const XmlElement& child);
  Entry valueEntry(const EcoreFeature& feature, std::string_view text, Span place) const;
  void noteIds(ObjectId id);
  std::optional<std::size_t> documentFor(const XmiReference& reference);
  std::optional<ObjectId> follow(ObjectId from, const PathStep& step) const;
  const KeyIndex& keyIndexOf(std::span<const Entry> entries, const std::vector<std::string>& keys) const;

  const Model& model_;
  const Metamodel& metamodel_;
  Sources& sources_;
  const Control& control_;
  Errors& errors_;
  std::map<std::pair<std::string, std::string>, ClassId> classes_;  ///< By namespace and name.
  std::deque<XmlDocument> xml_;
  std::vector<const SourceFile*> named_;
  std::optional<EcoreFiles> metamodelFiles_;
  std::map<const XmlElement*, ObjectId> partsOfMetamodels_;
  std::vector<Document> documents_;
  std::map<std::pair<std::size_t, std::string>, std::optional<std::size_t>> referred_;  ///< By who refers, and the URI.
  Table<ObjectId, Item> items_;
  mutable std::map<std::tuple<const Entry*, std::size_t, std::vector<std::string>>, KeyIndex> keyIndices_;
};

}  // namespace specimen
