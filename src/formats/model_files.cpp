#include "formats/model_files.hpp"

#include <algorithm>

#include "formats/ecore/ecore_draft.hpp"
#include "formats/net/net_draft.hpp"
#include "formats/read.hpp"

namespace specimen {
namespace {

/// Parses the Complete OCL files and all that they import, and lists every file in the metamodel.
std::vector<const Syntax*> loadEcoreFiles(EcoreDraft& draft, std::span<const SourceFile* const> given) {
  std::vector<const SourceFile*>& files = draft.metamodel->files = {given.begin(), given.end()};
  for (const SourceFile* file : given) {
    if (isXml(*file)) draft.files.add(*file);
  }
  std::vector<const Syntax*> documents;
  for (std::size_t next = 0; next < files.size(); ++next) {
    const SourceFile& file = *files[next];
    if (isXml(file)) continue;
    const std::size_t earlier = draft.errors.found().size();
    documents.push_back(
        &draft.trees.emplace_back(parse(Language::CompleteOcl, wholeOf(file), draft.errors, Dialect::Omg)));
    draft.syntaxErrors += draft.errors.found().size() - earlier;
    draft.errors.throwIfImportSkipped();
    for (const Syntax* import : documents.back()->all(SyntaxKind::Import)) {
      const XmiReference uri = importedBy(*import);
      if (!uri.document.ends_with(".ocl")) {
        draft.files.load(uri.document, uri.span);
        continue;
      }
      if (!localFile(uri.document, file) && namedFile(uri.document, uri.span, given, true) != nullptr) continue;
      const std::optional<std::filesystem::path> path = movedFile(uri.document, file);
      if (!path) throw InputError(uri.span, "cannot find this file");
      if (std::ranges::none_of(files, [&](const SourceFile* known) { return isSameFile(*path, *known); }))
        files.push_back(&draft.sources.load(*path, uri.span));
    }
  }
  draft.files.addReferredFiles();
  for (const XmlDocument* document : draft.files.documents()) {
    if (!draft.files.builtinOf(document->elements().front()) && std::ranges::count(files, &document->file()) == 0)
      files.push_back(&document->file());
  }
  if (std::ranges::none_of(files, [](const SourceFile* file) { return isXml(*file); }) &&
      !documents.front()->has(SyntaxKind::Import))
    throw InputError({given.front()}, "this file imports no metamodel", "name its .ecore file as MODEL");
  return documents;
}

std::string nameOfEcoreModel(const EcoreDraft& draft) {
  const Metamodel& metamodel = *draft.metamodel;
  std::set<PackageId> roots;
  for (const ClassId id : metamodel.classes.ids()) {
    if (!draft.files.builtinOf(*draft.classElements[id]))
      roots.insert(metamodel.packages[metamodel.classes[id].package].root);
  }
  std::string name;
  for (const PackageId root : roots) name += (name.empty() ? "" : "+") + metamodel.packages[root].name;
  return name.empty() ? metamodel.packages.begin()->name : name;
}

void readEcore(EcoreDraft& draft, std::span<const SourceFile* const> files) {
  draft.model.dialect = Dialect::Omg;
  draft.model.metamodel = draft.metamodel;
  const std::vector<const Syntax*> documents = loadEcoreFiles(draft, files);
  declareEcoreTypes(draft);
  nameOclImports(draft, documents);
  // Without its types, all that follows would fail too.
  if (draft.errors.found().size() > draft.syntaxErrors) draft.errors.throwIfAny();
  draft.model.name = nameOfEcoreModel(draft);
  draft.names = Names(draft.model);
  draft.names.excuseSkipped(draft.errors);
  gatherFeatureContexts(draft, documents);
  declareEcoreFeatures(draft);
  finishEcoreClasses(draft);
  declareEcoreOperations(draft);
  declareOclContexts(draft, documents);
  declareHiddenOpposites(draft);
  checkEcoreOcl(draft);
  draft.errors.throwIfAny();
  warnOfJavaConstraints(draft);
  addImpliedRules(draft);
}

/// Runs the reader of one language on its draft.
template <class Draft, class Reader>
Reading<Model> readWith(Draft& draft, std::vector<Diagnostic>& warnings, const Reader& read) {
  draft.errors.collect(read);
  draft.errors.moveWarningsTo(warnings);
  return {std::move(draft.model), draft.errors.sorted()};
}

}  // namespace

Reading<Model> tryReadModelFiles(std::span<const SourceFile* const> files, Sources& sources,
                                 std::vector<Diagnostic>& warnings, Dialect dialect) {
  const SourceFile& first = *files.front();
  const auto refusal = [](const SourceFile* file, std::string message) {
    return Reading<Model>({}, {{Severity::Error, {file}, std::move(message)}});
  };
  if (first.name.ends_with(".ecore") && !isXml(first))
    return refusal(&first, "expected XML, as Eclipse saves an .ecore file");
  if (isXml(first) || first.name.ends_with(".ocl")) {
    EcoreDraft draft{sources, warnings};
    return readWith(draft, warnings, [&] { readEcore(draft, files); });
  }
  for (const SourceFile* file : files) {
    if (isXml(*file)) return refusal(file, "Ecore and USE cannot be mixed in one model");
  }
  if (first.name.ends_with(".net") || first.name.ends_with(".NET")) {
    NetDraft draft;
    return readWith(draft, warnings, [&] { readNet(draft, first, files.subspan(1)); });
  }
  ModelDraft draft;
  draft.model.dialect = dialect;
  return readWith(draft, warnings, [&] { readUse(draft, first, files.subspan(1), sources); });
}

Model readModelFiles(std::span<const SourceFile* const> files, Sources& sources, std::vector<Diagnostic>& warnings,
                     Dialect dialect) {
  return tryReadModelFiles(files, sources, warnings, dialect).sound();
}

Model readModel(const SourceFile& file, std::span<const SourceFile* const> constraints, Dialect dialect) {
  Sources nowhere([](const std::filesystem::path&, Span import, std::size_t) -> Sources::Bytes {
    throw InputError(import, "this model is read on its own, so it cannot import files");
  });
  std::vector<const SourceFile*> files{&file};
  files.insert(files.end(), constraints.begin(), constraints.end());
  std::vector<Diagnostic> warnings;
  return readModelFiles(files, nowhere, warnings, dialect);
}

}  // namespace specimen
