#include <fmt/format.h>

#include "read/model_draft.hpp"
#include "read/net/read_net.hpp"
#include "read/read.hpp"

namespace specimen {

void ModelDraft::claimName(const Syntax& name) {
  if (names.type(name.text()) == nullptr && !names.association(name.text())) return;
  errors.fail(name.span, fmt::format("the model already has a type or an association named '{}'", name.text()));
}

Model readModel(const SourceFile& file, std::span<const SourceFile* const> constraints, Dialect dialect) {
  if (isNetFile(file)) return readNet(file, constraints);
  std::vector<Syntax> files;
  files.push_back(parse(Language::Model, wholeOf(file), dialect));
  for (const SourceFile* further : constraints)
    files.push_back(parse(Language::Constraints, wholeOf(*further), dialect));

  ModelDraft draft;
  draft.model.dialect = dialect;
  draft.model.name = files.front().name().string();
  declareClassifiers(draft, files.front());
  declareAssociations(draft, files.front());
  declareStates(draft);
  checkDefinitions(draft, files);
  checkStateMachines(draft);
  draft.errors.throwIfAny();
  return std::move(draft.model);
}

}  // namespace specimen
