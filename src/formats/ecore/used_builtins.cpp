#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <cctype>

#include "formats/ecore/ecore_draft.hpp"

namespace specimen {
namespace {

using NameSet = std::set<std::string>;

void addWordsOf(const std::string& text, NameSet& words) {
  std::vector<std::string> all;
  boost::split(all, text, [](unsigned char byte) { return std::isalnum(byte) == 0; }, boost::token_compress_on);
  words.insert(all.begin(), all.end());
}

/// The classes that a class of any model may extend without becoming a part of a metamodel.
bool isGeneral(std::string_view name) {
  return name == "EObject" || name == "EModelElement" || name == "ENamedElement";
}

class BuiltinUse {
 public:
  explicit BuiltinUse(EcoreDraft& draft) : draft_(draft), anywhere_{draft.metamodel->files.front()} {}

  NameSet find() {
    if (!draft_.files.builtinOf(package())) return {};
    NameSet declared;
    for (const XmlDocument* document : draft_.files.documents()) {
      if (!draft_.files.builtinOf(document->elements().front())) read(*document, declared);
    }
    for (const SourceFile* file : draft_.metamodel->files) {
      if (!isXml(*file)) addWordsOf(file->text, words_);
    }
    for (const std::string& name : declared) words_.erase(name);
    for (const XmlElement* cls : package().all("eClassifiers")) {
      const std::string name = cls->get("name");
      // Without a metamodel of its own, OCL is about Ecore.
      if (metaclassOf(*cls) == "EClass" && (declared.empty() || words_.contains(name)))
        wanted_.emplace_back(name, true);
    }
    const auto isMoreThanObject = [](const auto& each) { return each.first != "EObject"; };
    if (declared.empty() || needsFeatures_ || (std::ranges::any_of(wanted_, isMoreThanObject) && namesFeature()))
      draft_.files.useWholeEcore();
    for (const auto& [name, isReferred] : wanted_) use(name, isReferred);
    return std::move(used_);
  }

 private:
  const XmlElement& package() const { return draft_.files.resolve({std::string(ecoreUri), "", anywhere_}); }

  void read(const XmlDocument& document, NameSet& declared) {
    for (const XmlElement& element : document.elements()) {
      if (element.attribute("name") != nullptr) declared.insert(element.get("name"));
      for (const XmlElement* detail : oclDetailsOf(element)) addWordsOf(detail->get("value"), words_);
      for (const std::string_view feature : {"eType", "eClassifier", "eSuperTypes"}) {
        const bool isSupertype = feature == "eSuperTypes" || element.tag() == "eGenericSuperTypes";
        for (const XmiReference& reference : referencesOf(element, feature)) {
          if (builtinAt(reference.document) != Builtin::Ecore || !reference.fragment.starts_with("//")) continue;
          const std::string name = reference.fragment.substr(2);
          // As a supertype, EObject says nothing.
          if (isSupertype && name == "EObject") continue;
          wanted_.emplace_back(name, !isSupertype);
          const bool isHeld = isSupertype || element.get("containment") == "true";
          needsFeatures_ = needsFeatures_ || (isHeld && !isGeneral(name) && !name.ends_with("MapEntry"));
        }
      }
      if (element.tag() != "eGenericType" || metaclassOf(*element.parent) != "EReference") continue;
      if (referencesOf(element, "eClassifier").empty()) wanted_.emplace_back("EObject", false);
    }
    std::erase_if(wanted_, [&](const auto& each) { return classNamed(each.first) == nullptr; });
  }

  bool namesFeature() const {
    const XmlDocument whole(draft_.sources.add("(built in)", builtinText(Builtin::Ecore, EcoreFeatures::All)));
    return std::ranges::any_of(whole.elements(), [&](const XmlElement& element) {
      const std::string name = element.get("name");
      return (element.tag() == "eStructuralFeatures" || element.tag() == "eOperations") && words_.contains(name) &&
             name != "name" && name != "key" && name != "value";
    });
  }

  const XmlElement* classNamed(const std::string& name) const {
    for (const XmlElement* each : package().children) {
      if (each->get("name") == name) return metaclassOf(*each) == "EClass" ? each : nullptr;
    }
    return nullptr;
  }

  /// With its supertypes and the types of its features. A reference to an abstract class needs its subclasses too,
  /// unless the users' are meant.
  void use(const std::string& name, bool isReferred) {
    const XmlElement* own = classNamed(name);
    if (own == nullptr || !seen_.emplace(name, isReferred).second) return;
    used_.insert(name);
    for (const XmiReference& parent : referencesOf(*own, "eSuperTypes")) use(parent.fragment.substr(2), false);
    for (const XmlElement* member : own->children) {
      for (const XmiReference& type : referencesOf(*member, "eType")) use(type.fragment.substr(2), true);
    }
    const bool hasFeatures = !own->children.empty();
    if (!isReferred || isGeneral(name) || !(hasFeatures || draft_.flag(*own, "abstract"))) return;
    for (const XmlElement* heir : package().children) {
      if (heir->get("eSuperTypes") == "#//" + name) use(heir->get("name"), true);
    }
  }

  EcoreDraft& draft_;
  Span anywhere_;
  NameSet words_;                                     ///< Of the OCL, but for the names that the metamodels declare.
  std::vector<std::pair<std::string, bool>> wanted_;  ///< Each with whether it is referred to, and not only extended.
  bool needsFeatures_ = false;
  std::set<std::pair<std::string, bool>> seen_;
  NameSet used_;
};

}  // namespace

std::set<std::string> useEcoreClasses(EcoreDraft& draft) {
  return BuiltinUse(draft).find();
}

}  // namespace specimen
