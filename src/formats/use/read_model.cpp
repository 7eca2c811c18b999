#include <fmt/format.h>

#include "formats/net/read_net.hpp"
#include "formats/read.hpp"
#include "formats/use/imports.hpp"
#include "formats/use/model_draft.hpp"

namespace specimen {

std::string ModelDraft::claimName(const Syntax& name) {
  if (name.text().find('#') != std::string_view::npos) errors.fail(name.span, "a name with '#' can only be imported");
  std::string meant = names.meant(name);
  if (names.type(meant) == nullptr && !names.association(meant)) return meant;
  errors.fail(name.span, fmt::format("the model already has a type or an association named '{}'", name.text()));
}

Model readModel(const SourceFile& file, std::span<const SourceFile* const> constraints, Dialect dialect) {
  Sources nowhere([](const std::filesystem::path&, Span import) -> std::string {
    throw InputError(import, "this model is read on its own, so it cannot import files");
  });
  std::vector<Diagnostic> warnings;
  return readModel(file, constraints, dialect, nowhere, warnings);
}

Model readModel(const SourceFile& file, std::span<const SourceFile* const> constraints, Dialect dialect,
                Sources& sources, std::vector<Diagnostic>& warnings) {
  if (isNetFile(file)) return readNet(file, constraints, warnings);
  std::vector<Syntax> files;
  files.push_back(parse(Language::Model, wholeOf(file), dialect));
  for (const SourceFile* further : constraints)
    files.push_back(parse(Language::Constraints, wholeOf(*further), dialect));

  ModelDraft draft;
  draft.model.dialect = dialect;
  draft.model.name = files.front().name().string();
  if (files.front().has(SyntaxKind::Import)) draft.model.imports = addImports(files.front(), sources, dialect);
  declareClassifiers(draft, files.front());
  declareAssociations(draft, files.front());
  declareStates(draft);
  checkDefinitions(draft, files);
  checkStateMachines(draft);
  draft.errors.throwIfAny();
  draft.errors.moveWarningsTo(warnings);
  return std::move(draft.model);
}

}  // namespace specimen
