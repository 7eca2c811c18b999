#include <fmt/format.h>

#include "formats/use/model_draft.hpp"

namespace specimen {

std::string ModelDraft::claimName(const Syntax& name) {
  if (name.text().find('#') != std::string_view::npos) errors.fail(name.span, "a name with '#' can only be imported");
  std::string meant = names.meant(name);
  if (names.type(meant) == nullptr && !names.association(meant)) return meant;
  errors.fail(name.span, fmt::format("the model already has a type or an association named '{}'", name.text()));
}

void readUse(ModelDraft& draft, const SourceFile& file, std::span<const SourceFile* const> constraints,
             Sources& sources) {
  const Dialect dialect = draft.model.dialect;
  std::vector<Syntax> files;
  files.push_back(parse(Language::Model, wholeOf(file), draft.errors, dialect));
  // Without a heading and a class, this is some other kind of file.
  if (!files.front().has(SyntaxKind::Name) && !files.front().has(SyntaxKind::Class)) return;
  for (const SourceFile* further : constraints)
    files.push_back(parse(Language::Constraints, wholeOf(*further), draft.errors, dialect));

  draft.model.name = modelNameOf(files.front());
  if (files.front().has(SyntaxKind::Import))
    draft.model.imports = addImports(files.front(), sources, draft.errors, dialect);
  draft.errors.throwIfImportSkipped();
  draft.names.excuseSkipped(draft.errors);
  declareClassifiers(draft, files.front());
  declareAssociations(draft, files.front());
  declareStates(draft);
  checkDefinitions(draft, files);
  checkStateMachines(draft);
}

}  // namespace specimen
