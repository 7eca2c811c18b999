#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "formats/reading.hpp"
#include "model/bounds.hpp"
#include "model/objects/object_model.hpp"

/// Text to typed data. Each `read` function throws one InputError with all the errors that it can find. Its `tryRead`
/// twin returns them instead, with all that was sound.
namespace specimen {

/// A `.use` or a `.net` file without imports, and files of further invariants. model_files.hpp reads any model.
Model readModel(const SourceFile& file, std::span<const SourceFile* const> constraints = {},
                Dialect dialect = Dialect::Use);

/// What a script leaves behind.
struct ScriptState {
  ObjectModel objects;
  std::vector<std::pair<Binding, Value>> variables;  ///< In slots 0 and up.
};

/// Runs a `.soil` or `.cmd` script from the empty state. Files that it opens are loaded into `sources`.
/// For a net, the file holds a marking.
ScriptState readScript(const Model& model, const SourceFile& file, Sources& sources, const Control& control,
                       std::vector<Diagnostic>& warnings);

/// An expression that may name the objects and variables of `state`. Its frame is the values of those variables.
Expr readExpression(const SourceFile& file, const ScriptState& state, std::vector<Diagnostic>* warnings = nullptr);

std::vector<Term> readTerms(const Model& model, const SourceFile& file, std::vector<Diagnostic>* warnings = nullptr);
Reading<std::vector<Term>> tryReadTerms(const Model& model, const SourceFile& file,
                                        std::vector<Diagnostic>* warnings = nullptr);

/// A `.properties` file: the named section or, by default, the first.
Bounds readBounds(const Model& model, const SourceFile& file, const std::optional<std::string>& section,
                  std::vector<Diagnostic>& warnings);
Reading<Bounds> tryReadBounds(const Model& model, const SourceFile& file, const std::optional<std::string>& section,
                              std::vector<Diagnostic>& warnings);

}  // namespace specimen
