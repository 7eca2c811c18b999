#pragma once

#include <map>

#include "formats/variant_reader.hpp"

namespace specimen {

/// Tells whether a model stays well typed when an end gets another multiplicity. It checks only what navigates the
/// end's association, since to read the whole model for each end would take quadratic time.
class EndRetyping {
 public:
  /// `files` are those that the model was read from, its own first. The model must outlive this.
  EndRetyping(const Model& model, std::span<const SourceFile* const> files);

  /// Nothing if only reading the whole model can tell.
  std::optional<bool> tolerates(EndId end, const Multiplicity& multiplicity);

 private:
  void noteReader(const Expr& expr, const Site* site);
  bool suitsRelatedEnds(const End& end, const Multiplicity& multiplicity) const;
  bool areWellTyped(const std::vector<const Site*>& sites);

  const Model& model_;
  std::vector<Site> sites_;
  Sources sources_;
  Model trial_;  ///< The same model, whose multiplicities are changed and put back.
  Names names_{trial_};
  VariantReader reader_;
  /// What navigates each association. Nullptr stands for an expression that cannot be checked by itself.
  std::map<AssociationId, std::vector<const Site*>> readers_;
  std::map<std::pair<EndId, bool>, std::optional<bool>> known_;  ///< By whether the end is then to many.
};

}  // namespace specimen
