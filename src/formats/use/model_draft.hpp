#pragma once

#include <vector>

#include "formats/ocl/scope.hpp"

namespace specimen {

/// A model while it is read. First all its names are declared, each part beside its syntax; only then are the
/// expressions checked, since they may name anything. Faults go to `errors`, and the work goes on.
struct ModelDraft {
  Model model;
  Names names{model};
  Errors errors;
  Table<ClassId, const Syntax*> classSyntax;
  Table<AttributeId, const Syntax*> attributeSyntax;
  Table<OperationId, const Syntax*> operationSyntax;
  Table<EndId, const Syntax*> endSyntax;
  std::vector<ClassId> parentsFirst;

  Scope scope() { return {model, names, errors}; }
  /// The name that the declaration has in the whole model. Fails if a type or an association has it already.
  std::string claimName(const Syntax& name);
};

/// A `.use` file, and files of further invariants. Files that it imports are loaded into `sources`.
void readUse(ModelDraft& draft, const SourceFile& file, std::span<const SourceFile* const> constraints,
             Sources& sources);

/// Adds to the tree of a `.use` model what it imports, and all that this names in turn, with the constraints on it.
/// Returns the files that were read. Throws InputError.
std::vector<ImportedFile> addImports(Syntax& model, Sources& sources, Errors& errors, Dialect dialect);

/// Empty if the heading has a syntax error.
std::string modelNameOf(const Syntax& model);

/// Enumerations, classes, their hierarchy, attributes and operations' signatures.
void declareClassifiers(ModelDraft& draft, const Syntax& file);
/// Associations, also those of association classes, with what their ends subset and redefine.
void declareAssociations(ModelDraft& draft, const Syntax& file);
void declareStates(ModelDraft& draft);

/// Derivations, initial values, operations' bodies and constraints, also those in further files.
void checkDefinitions(ModelDraft& draft, std::span<const Syntax> files);
void checkStateMachines(ModelDraft& draft);

}  // namespace specimen
