#include "formats/ecore/ecore_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "base/vectors.hpp"

namespace specimen {

EcoreFiles::EcoreFiles(Sources& sources, Errors& errors) : sources_(sources), errors_(errors) {
  for (const Builtin builtin : {Builtin::Ecore, Builtin::XmlTypes, Builtin::UmlTypes})
    builtins_.push_back(std::make_unique<XmlDocument>(sources.add("(built in)", builtinText(builtin))));
}

void EcoreFiles::useWholeEcore() {
  byName_.clear();
  builtins_.front() =
      std::make_unique<XmlDocument>(sources_.add("(built in)", builtinText(Builtin::Ecore, EcoreFeatures::All)));
}

void EcoreFiles::add(const SourceFile& file) {
  if (addDocument(file)) named_.push_back(&file);
}

bool EcoreFiles::addDocument(const SourceFile& file) {
  if (packageIn(file.name) != nullptr) return false;
  const XmlDocument& document = own_.emplace_back(file);
  const std::vector<const XmlElement*> roots = document.roots();
  for (const XmlElement* root : roots.empty() ? std::vector{&document.elements().front()} : roots) {
    if (root->tag() == "EPackage") continue;
    throw InputError(root->name, fmt::format("expected an EPackage of Ecore, found '{}'", textOf(root->name)),
                     "a metamodel goes in MODEL, and an object model in --state");
  }
  for (const XmlElement& element : document.elements()) {
    const bool isPackage = element.tag() == "EPackage" || element.tag() == "eSubpackages";
    if (isPackage && !element.get("nsURI").empty()) byUri_.emplace(element.get("nsURI"), &element);
  }
  return true;
}

void EcoreFiles::addReferredFiles() {
  // Each file that is added may refer to more.
  for (std::size_t next = 0; next < own_.size(); ++next) {  // NOLINT(modernize-loop-convert)
    for (const XmlElement& element : own_[next].elements()) {
      for (const std::string_view feature : {"eType", "eSuperTypes", "eOpposite", "eClassifier"}) {
        for (const XmiReference& reference : referencesOf(element, feature)) load(reference.document, reference.span);
      }
      for (const XmlElement* detail : importsOf(element)) {
        const std::string uri = detail->get("value");
        load(uri.substr(0, uri.find('#')), detail->name);
      }
    }
  }
}

void EcoreFiles::load(const std::string& uri, Span from) {
  if (!sought_.emplace(from.file, uri).second || packageAt(uri, from) != nullptr) return;
  const std::optional<std::filesystem::path> path = movedFile(uri, *from.file);
  const SourceFile* file = path ? &sources_.load(*path, from) : nullptr;
  if (file != nullptr && isXml(*file)) addDocument(*file);
}

std::vector<const XmlDocument*> EcoreFiles::documents() const {
  auto all = mapped(own_, [](const XmlDocument& document) { return &document; });
  for (const auto& document : builtins_) all.push_back(document.get());
  return all;
}

std::optional<Builtin> EcoreFiles::builtinOf(const XmlElement& element) const {
  for (std::size_t index = 0; index < builtins_.size(); ++index) {
    if (&builtins_[index]->file() == element.name.file) return static_cast<Builtin>(index);
  }
  return std::nullopt;
}

const XmlDocument& EcoreFiles::documentOf(const SourceFile& file) const {
  const std::vector<const XmlDocument*> all = documents();
  return **std::ranges::find(all, &file, [](const XmlDocument* document) { return &document->file(); });
}

const XmlElement* EcoreFiles::packageAt(const std::string& uri, Span from) const {
  if (uri.empty()) return isXml(*from.file) ? documentOf(*from.file).roots().front() : nullptr;
  if (const auto named = byUri_.find(uri); named != byUri_.end()) return named->second;
  if (const std::optional<Builtin> builtin = builtinAt(uri)) {
    const XmlElement* package = builtins_[static_cast<std::size_t>(*builtin)]->roots().front();
    const auto given = byUri_.find(package->get("nsURI"));
    return given != byUri_.end() ? given->second : package;
  }
  if (const std::optional<std::filesystem::path> path = localFile(uri, *from.file)) return packageIn(*path);
  if (const SourceFile* named = namedFile(uri, from, named_, true)) return documentOf(*named).roots().front();
  const std::optional<std::filesystem::path> moved = movedFile(uri, *from.file);
  return moved ? packageIn(*moved) : nullptr;
}

const XmlElement* EcoreFiles::packageIn(const std::filesystem::path& path) const {
  for (const XmlDocument& document : own_) {
    if (isSameFile(path, document.file())) return document.roots().front();
  }
  return nullptr;
}

const XmlElement* EcoreFiles::follow(const XmlElement& from, const PathStep& step) {
  if (!step.feature.empty()) {
    const std::vector<const XmlElement*> children = from.all(step.feature);
    return step.index < children.size() ? children[step.index] : nullptr;
  }
  const auto [entry, isNew] = byName_.try_emplace(&from);
  for (std::size_t i = 0; isNew && i < from.children.size(); ++i)
    entry->second.emplace(from.children[i]->get("name"), from.children[i]);
  const auto [first, last] = entry->second.equal_range(step.name);
  if (static_cast<std::size_t>(std::distance(first, last)) <= step.index) return nullptr;
  return std::next(first, static_cast<std::ptrdiff_t>(step.index))->second;
}

const XmlElement* EcoreFiles::find(const XmlElement& package, const std::string& fragment) {
  if (fragment.empty()) return &package;
  const XmlDocument& document = documentOf(*package.name.file);
  const std::optional<std::vector<PathStep>> steps = stepsOf(fragment);
  if (!steps) {
    const auto found = std::ranges::find_if(document.elements(), [&](const XmlElement& element) {
      return element.xmiAttribute("id") != nullptr && element.xmiAttribute("id")->text() == fragment;
    });
    return found != document.elements().end() ? &*found : nullptr;
  }
  const std::vector<const XmlElement*> roots = document.roots();
  // Where the URI is that of a package, some tools begin the path there.
  for (const XmlElement* at : {steps->front().index < roots.size() ? roots[steps->front().index] : nullptr, &package}) {
    for (std::size_t next = 1; at != nullptr && next < steps->size(); ++next) at = follow(*at, (*steps)[next]);
    if (at != nullptr || steps->front().index > 0) return at;
  }
  return nullptr;
}

const XmlElement& EcoreFiles::resolve(const XmiReference& reference) {
  const XmlElement* package = packageAt(reference.document, reference.span);
  if (package == nullptr) {
    errors_.fail(reference.span, fmt::format("the metamodel '{}' is missing", reference.document),
                 "Specimen fetches nothing: name its .ecore file as a further MODEL");
  }
  if (const XmlElement* found = find(*package, reference.fragment)) return *found;
  const auto paths = mapped(package->children, [](const XmlElement* child) { return "//" + child->get("name"); });
  std::string suggestion = suggestName(reference.fragment, paths);
  const std::string cutName = reference.fragment.substr(reference.fragment.rfind('/') + 1) + " ";
  const auto isCut = [&](const XmlElement& element) { return element.get("name").starts_with(cutName); };
  if (std::ranges::any_of(documentOf(*package->name.file).elements(), isCut))
    suggestion = "a blank ends a reference, so write one within a name as %20";
  errors_.fail(reference.span, fmt::format("the reference '{}' leads nowhere", textOf(reference.span)),
               suggestion.empty() && builtinOf(*package)
                   ? "only a part of this metamodel is built in: name its .ecore file as a further MODEL"
                   : suggestion);
}

std::vector<XmiReference> referencesOf(const XmlElement& element, std::string_view feature) {
  const XmlAttribute* attribute = element.attribute(feature);
  std::vector<XmiReference> references = attribute != nullptr ? referencesIn(*attribute) : std::vector<XmiReference>();
  for (const XmlElement* child : element.all(feature)) {
    if (std::optional<XmiReference> reference = referenceOf(*child)) references.push_back(std::move(*reference));
  }
  return references;
}

std::string metaclassOf(const XmlElement& element) {
  if (const XmlAttribute* type = element.xmiAttribute("type")) return std::string(withoutPrefix(type->text()));
  constexpr std::pair<std::string_view, const char*> implied[] = {
      {"eAttributes", "EAttribute"}, {"eReferences", "EReference"},   {"EPackage", "EPackage"},
      {"eSubpackages", "EPackage"},  {"eOperations", "EOperation"},   {"eParameters", "EParameter"},
      {"eLiterals", "EEnumLiteral"}, {"eAnnotations", "EAnnotation"}, {"eTypeParameters", "ETypeParameter"}};
  const auto* found = std::ranges::find(implied, element.tag(), [](const auto& each) { return each.first; });
  return found != std::end(implied) ? found->second : "";
}

std::vector<const XmlElement*> detailsOf(const XmlElement& element, bool (*isWanted)(std::string_view source)) {
  std::vector<const XmlElement*> details;
  for (const XmlElement* annotation : element.all("eAnnotations")) {
    // A source is often pasted into Eclipse's editor with a quote or a blank.
    const std::string source =
        boost::trim_copy_if(annotation->get("source"), [](char letter) { return letter == '"' || letter == ' '; });
    if (isWanted(source)) std::ranges::copy(annotation->all("details"), std::back_inserter(details));
  }
  return details;
}

std::vector<const XmlElement*> importsOf(const XmlElement& package) {
  const auto isImport = [](std::string_view source) { return source == "http://www.eclipse.org/OCL/Import"; };
  return filtered(detailsOf(package, isImport),
                  [](const XmlElement* each) { return each->attribute("value") != nullptr; });
}

}  // namespace specimen
