#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "formats/use/model_draft.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

struct UseFile;

/// A type or an association, with the contexts that its file has for it.
struct Element {
  const UseFile* file = nullptr;
  std::vector<const Syntax*> parts;  ///< The declaration first.
  bool isNeeded = false;
  std::string name;  ///< In the whole model.

  const Syntax& declaration() const { return *parts.front(); }
};

struct UseFile {
  const Syntax* tree = nullptr;
  std::filesystem::path identity;
  bool isBeingRead = true;
  std::vector<Element*> own;
  /// Its contexts for classes that it imports itself. Only `import *` brings them, as in USE.
  std::vector<Element*> foreign;
  ByName<Element*> visible;  ///< Its own elements and those that it imports, by their plain names.

  std::string modelName() const { return modelNameOf(*tree); }
};

bool isContext(const Syntax& part) {
  return part.is(SyntaxKind::Context) || part.is(SyntaxKind::Contract);
}

/// Resolves the imports, and then finds what the model needs of them.
class Importer {
 public:
  Importer(Sources& sources, Errors& errors, Dialect dialect) : sources_(sources), errors_(errors), dialect_(dialect) {}

  void read(const Syntax& model) {
    UseFile& main = add(model, identityOf(model.span.file->name), 0);
    for (Element* own : main.own) own->isNeeded = true;
    // These come first, so they keep their plain names.
    for (const auto& [name, element] : main.visible) element->name = *taken_.insert(name).first;
    for (Element* element : direct_) need(*element);
    needMentioned(model, main, false);
    while (needRolesAssociations()) {
    }
    for (Element& element : elements_) {
      if (!element.isNeeded || !element.name.empty() || isContext(element.declaration())) continue;
      const std::string plain = element.declaration().name().string();
      element.name = taken_.insert(plain).second ? plain : element.file->modelName() + "#" + plain;
    }
  }

  std::vector<Syntax> neededParts() const {
    std::vector<const Syntax*> needed;
    for (const UseFile& file : files_) {
      const auto first = static_cast<std::ptrdiff_t>(needed.size());
      for (const Element& element : elements_) {
        if (element.isNeeded && element.file == &file && &file != &files_.front())
          needed.insert(needed.end(), element.parts.begin(), element.parts.end());
      }
      std::ranges::sort(needed.begin() + first, needed.end(), {}, [](const Syntax* part) { return part->span.begin; });
    }
    return mapped(needed, [](const Syntax* part) { return *part; });
  }

  std::vector<ImportedFile> importedFiles() const {
    std::vector<ImportedFile> imported;
    for (const UseFile& file : files_) {
      if (&file == &files_.front()) continue;
      ImportedFile& entry = imported.emplace_back(ImportedFile{file.tree->span.file, file.modelName()});
      for (const auto& [name, element] : file.visible) {
        if (element->isNeeded && element->name != name) entry.renamed.emplace_back(name, element->name);
      }
    }
    return imported;
  }

 private:
  static std::filesystem::path identityOf(const std::filesystem::path& path) {
    std::error_code unknown;
    const std::filesystem::path canonical = std::filesystem::weakly_canonical(path, unknown);
    return unknown ? path : canonical;
  }

  UseFile& add(const Syntax& tree, std::filesystem::path identity, std::size_t depth) {
    UseFile& file = files_.emplace_back(UseFile{&tree, std::move(identity)});
    for (const Syntax& part : tree.children) {
      if (part.is(SyntaxKind::Import) || part.is(SyntaxKind::Name) || isContext(part)) continue;
      Element& element = elements_.emplace_back(Element{&file, {&part}});
      file.own.push_back(&element);
      file.visible.emplace(part.name().string(), &element);
      if (depth > 0) qualified_.emplace(file.modelName() + "#" + part.name().string(), &element);
    }
    for (const Syntax* import : tree.all(SyntaxKind::Import)) resolve(*import, file, depth);
    for (const Syntax& part : tree.children) {
      Element* context = depth > 0 && isContext(part) ? lookUp(file, part.find(SyntaxKind::Type)->text()) : nullptr;
      if (context != nullptr && context->file == &file) {
        context->parts.push_back(&part);
      } else if (depth > 0 && isContext(part)) {
        file.foreign.push_back(&elements_.emplace_back(Element{&file, {&part}}));
      }
    }
    file.isBeingRead = false;
    return file;
  }

  const UseFile& load(const Syntax& written, std::size_t depth) {
    std::string relative = written.string();
    std::ranges::replace(relative, '\\', '/');
    if (!relative.ends_with(".use")) relative += ".use";
    const auto path = (std::filesystem::path(written.span.file->name).parent_path() / relative).lexically_normal();
    std::filesystem::path identity = identityOf(path);
    if (const auto known = std::ranges::find(files_, identity, &UseFile::identity); known != files_.end()) {
      if (!known->isBeingRead) return *known;
      throw InputError(written.span, fmt::format("'{}' imports itself through this file", known->modelName()));
    }
    if (depth > limits::includeDepth) {
      throw InputError(written.span, fmt::format("models import each other more than {} deep, which is the limit",
                                                 limits::includeDepth));
    }
    const Syntax& tree =
        trees_.emplace_back(parse(Language::Model, wholeOf(sources_.load(path, written.span)), errors_, dialect_));
    if (!modelNames_.insert(modelNameOf(tree)).second)
      throw InputError(written.span, fmt::format("another imported model is named '{}' too", modelNameOf(tree)));
    return add(tree, std::move(identity), depth);
  }

  void resolve(const Syntax& import, UseFile& into, std::size_t depth) {
    const UseFile& from = load(import.last(), depth + 1);
    for (Element* element : import.has(SyntaxKind::Unlimited) ? from.own : std::vector<Element*>()) {
      into.visible.emplace(element->declaration().name().string(), element);
      if (depth == 0) direct_.push_back(element);
    }
    if (depth == 0 && import.has(SyntaxKind::Unlimited))
      direct_.insert(direct_.end(), from.foreign.begin(), from.foreign.end());
    for (const Syntax* name : import.all(SyntaxKind::Name)) {
      const std::string plain(unqualified(name->text()));
      const std::string full = from.modelName() + "#" + plain;
      const auto found = qualified_.find(name->text() == plain ? full : name->string());
      if (found == qualified_.end() && errors_.skippedNames().contains(plain)) continue;
      if (found == qualified_.end() || found->second->file != &from) {
        const auto names = mapped(from.own, [](const Element* own) { return own->declaration().name().string(); });
        throw InputError(name->span, fmt::format("the model '{}' declares no '{}'", from.modelName(), name->text()),
                         suggestName(plain, names));
      }
      if (name->text() == plain && into.visible.emplace(plain, found->second).first->second != found->second) {
        throw InputError(name->span, fmt::format("the model already has a type or an association named '{}'", plain),
                         fmt::format("import and use it as {}", full));
      }
      if (depth == 0) direct_.push_back(found->second);
    }
  }

  Element* lookUp(const UseFile& file, std::string_view name) const {
    const ByName<Element*>& table = name.find('#') != std::string_view::npos ? qualified_ : file.visible;
    const auto found = table.find(name);
    return found != table.end() ? found->second : nullptr;
  }

  void need(Element& element) {
    if (!std::exchange(element.isNeeded, true)) unread_.push_back(&element);
  }

  void needMentioned(const Syntax& syntax, const UseFile& file, bool notesRoles) {
    const bool mayNameRole =
        syntax.is(SyntaxKind::Feature) || syntax.is(SyntaxKind::Subsets) || syntax.is(SyntaxKind::Redefines);
    if (notesRoles && mayNameRole) roles_.emplace(&file, syntax.name().string());
    if (syntax.is(SyntaxKind::EnumLiteral) && syntax.children.size() == 1) needEnumerationsWith(syntax[0].text(), file);
    if (Element* named = syntax.is(SyntaxKind::Name) ? lookUp(file, syntax.text()) : nullptr) need(*named);
    for (const Syntax& child : syntax.children) needMentioned(child, file, notesRoles);
  }

  void needEnumerationsWith(std::string_view literal, const UseFile& file) {
    for (const auto& [name, element] : file.visible) {
      const Syntax& declaration = element->declaration();
      if (declaration.is(SyntaxKind::Enumeration) &&
          std::ranges::count(declaration.children, literal, &Syntax::text) > 0)
        need(*element);
    }
  }

  /// Whether a needed class may navigate it, under a role that the needed parts of this file name.
  bool isNavigated(const Element& association, const UseFile& file) const {
    const std::vector<const Syntax*> ends = association.declaration().all(SyntaxKind::End);
    const auto isNamed = [&](const Syntax* end) { return roles_.contains({&file, roleOf(*end)}); };
    const bool isLinkNamed = roles_.contains({&file, defaultRole(association.declaration().name().text())});
    return std::ranges::any_of(ends, [&](const Syntax* from) {
      const Element* cls = lookUp(*association.file, from->name().text());
      return cls != nullptr && cls->isNeeded &&
             (isLinkNamed || std::ranges::any_of(ends, [&](const Syntax* to) { return to != from && isNamed(to); }));
    });
  }

  /// Reads what is needed so far, and says whether its roles have made more so.
  bool needRolesAssociations() {
    while (!unread_.empty()) {
      const Element& element = *unread_.back();
      unread_.pop_back();
      for (const Syntax* part : element.parts) needMentioned(*part, *element.file, true);
    }
    for (const UseFile& file : files_) {
      for (const auto& [name, element] : file.visible) {
        if (!element->isNeeded && isNavigated(*element, file)) need(*element);
      }
    }
    return !unread_.empty();
  }

  Sources& sources_;
  Errors& errors_;
  Dialect dialect_;
  std::deque<Syntax> trees_;
  std::deque<UseFile> files_;  ///< The model's own first.
  std::deque<Element> elements_;
  ByName<Element*> qualified_;
  std::set<std::string> modelNames_;
  std::vector<Element*> direct_;
  std::vector<const Element*> unread_;
  std::set<std::pair<const UseFile*, std::string>> roles_;
  std::set<std::string> taken_;
};

}  // namespace

std::string modelNameOf(const Syntax& model) {
  return model.has(SyntaxKind::Name) ? model.name().string() : "";
}

std::vector<ImportedFile> addImports(Syntax& model, Sources& sources, Errors& errors, Dialect dialect) {
  Importer importer(sources, errors, dialect);
  importer.read(model);
  std::vector<ImportedFile> files = importer.importedFiles();
  std::ranges::move(importer.neededParts(), std::back_inserter(model.children));
  return files;
}

}  // namespace specimen
