#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "formats/ecore/builtins.hpp"
#include "formats/syntax/errors.hpp"
#include "formats/xmi/references.hpp"

namespace specimen {

/// The `.ecore` files of a model, and the references within and between them.
class EcoreFiles {
 public:
  EcoreFiles(Sources& sources, Errors& errors);

  /// One that the user names. Throws InputError unless it is an Ecore file. One that is there already is left out.
  void add(const SourceFile& file);
  /// Adds the files that those here refer to, as far as they can be found.
  void addReferredFiles();
  /// Adds the file that a URI in `from` stands for, unless it is here or cannot be found.
  void load(const std::string& uri, Span from);

  /// Gives Ecore's classes all their features. Elements of the built-in Ecore that were found before are then stale.
  void useWholeEcore();

  /// The users' first, then those that come with Eclipse.
  std::vector<const XmlDocument*> documents() const;
  std::optional<Builtin> builtinOf(const XmlElement& element) const;
  /// Whether the file that it refers to is here.
  bool has(const XmiReference& reference) const { return packageAt(reference.document, reference.span) != nullptr; }
  /// Fails if it leads nowhere. Without a fragment, it leads to a package.
  const XmlElement& resolve(const XmiReference& reference);

 private:
  bool addDocument(const SourceFile& file);
  const XmlElement* packageAt(const std::string& uri, Span from) const;
  const XmlElement* packageIn(const std::filesystem::path& path) const;
  const XmlDocument& documentOf(const SourceFile& file) const;
  const XmlElement* follow(const XmlElement& from, const PathStep& step);
  const XmlElement* find(const XmlElement& package, const std::string& fragment);

  Sources& sources_;
  Errors& errors_;
  std::deque<XmlDocument> own_;
  std::vector<const SourceFile*> named_;
  std::vector<std::unique_ptr<XmlDocument>> builtins_;
  std::map<std::string, const XmlElement*> byUri_;
  std::set<std::pair<const SourceFile*, std::string>> sought_;
  std::map<const XmlElement*, std::multimap<std::string, const XmlElement*>> byName_;
};

/// What a feature of Ecore such as `eType` refers to, whether it is written as an attribute or as elements.
std::vector<XmiReference> referencesOf(const XmlElement& element, std::string_view feature);

/// "EClass", for instance.
std::string metaclassOf(const XmlElement& element);

/// The `details` of those of the element's annotations whose source passes the test.
std::vector<const XmlElement*> detailsOf(const XmlElement& element, bool (*isWanted)(std::string_view source));

/// The `details` by which a package imports others for its OCL. Each has a `value`.
std::vector<const XmlElement*> importsOf(const XmlElement& package);

}  // namespace specimen
