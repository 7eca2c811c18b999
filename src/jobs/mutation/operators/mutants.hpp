#pragma once

#include <span>

#include "base/control.hpp"
#include "model/variant.hpp"

namespace specimen {

/// One edit to a model's text, and what the edited site then means.
struct Mutant {
  std::string id;  ///< It follows from the site's name and text and from the edit, so other edits to the model keep it.
  std::string operatorName;
  Span span;
  std::string replacement;
  Variant variant;

  const Site& site() const { return *variant.site; }
  /// The edit as it stands in the file: with escapes, if the site is within XML.
  std::pair<Span, std::string> inFile() const;
  /// The whole file, with the edit.
  std::string editedFile() const;
};

/// The operators that these names of sets and operators stand for, or all, in a fixed order. Throws InputError.
std::vector<std::string> operatorsNamed(std::span<const std::string> names);

/// The well-typed mutants of the sites, no two with the same text, site by site. The sites must outlive them.
/// `files` are those of the model, its own first.
std::vector<Mutant> mutantsOf(const Model& model, std::span<const SourceFile* const> files, std::span<const Site> sites,
                              std::span<const std::string> operators, Sources& sources, const Control& control);

}  // namespace specimen
