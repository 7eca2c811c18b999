#pragma once

#include <functional>
#include <map>

#include "formats/ecore/multiplicity_edits.hpp"
#include "formats/ocl/scope.hpp"
#include "model/variant.hpp"

namespace specimen {

/// The model of these files, with `text` in place of `span`. Throws InputError.
Model readEdited(std::vector<const SourceFile*> files, Dialect dialect, Span span, std::string_view text,
                 Sources& sources);

/// Reads other texts in the places of a model's sites, without reading the model again.
class VariantReader {
 public:
  /// `files` are those that the model was read from, its own first.
  VariantReader(const Model& model, std::vector<const SourceFile*> files, Sources& sources);

  Dialect dialect() const { return model_.dialect; }
  const Model& model() const { return model_; }
  /// The site's expression, block or arc, or its Multiplicity node.
  const Syntax& syntaxOf(const Site& site);
  /// The place and the text that give the site this multiplicity.
  std::pair<Span, std::string> editFor(const Site& site, const Multiplicity& multiplicity);
  /// The body, if `text` is well typed in the site's place.
  std::optional<Expr> bodyFrom(const Site& site, std::string_view text);
  /// Whether the whole model is still well typed with `text` in place of `span`. This does read it again.
  bool toleratesEdit(Span span, std::string_view text) const;
  /// The attributes and roles that an object of the class has, by name.
  const std::map<std::string, Type>& propertiesOf(ClassId cls);

 private:
  /// From the file's root down to the outermost node that has just this span.
  std::vector<const Syntax*> pathTo(Span span);
  void declareVariables(Scope& scope, const Site& site);
  std::optional<Expr> read(std::string_view text, const std::function<void(Scope&)>& declare,
                           const Type* type = nullptr);

  const Model& model_;
  std::vector<const SourceFile*> files_;
  Sources& sources_;
  Names names_;
  std::map<const SourceFile*, Syntax> trees_;
  MultiplicityEdits ecoreBounds_;
  std::map<ClassId, std::map<std::string, Type>> properties_;
};

}  // namespace specimen
