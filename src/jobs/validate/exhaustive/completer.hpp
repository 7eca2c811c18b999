#pragma once

#include "base/limits.hpp"
#include "jobs/validate/exhaustive/skolem_function.hpp"

namespace specimen {

/// Completes one source after another, as examples for Skolem functions.
class Completer {
 public:
  /// The features are those of `source`, in `ofSource`. They gain the measures that the examples turn out to need.
  Completer(const AllPairs& pairs, Circuit& ofSource, const SymbolicModel& source, SourceFeatures& features);

  const SymbolicModel& objects() const { return view_.objects(); }

  /// Whether the source, which `solution` picks, has a completion that the Skolem function could have made. If so, the
  /// Skolem function learns it.
  bool teach(SkolemFunction& skolemFunction, const ObjectModel& source, const Assignment& solution);

 private:
  /// A number or string of a slot that is a variable of the theories.
  struct OpenField {
    ObjectId slot;
    AttributeId attribute;
    Lit isInUse;
  };

  Content withAnySlots();
  /// Makes a measure of each value that the example computes from the source. Returns an example with those values.
  Assignment addMeasuresOf(const Assignment& example);
  void addMeasure(AttributeId attribute, TermId term);

  const AllPairs& pairs_;
  Circuit& ofSource_;
  const SymbolicModel& source_;
  SourceFeatures& features_;
  Circuit circuit_{limits::groundingSize};
  ModelCopy free_;
  ModelCopy view_;
  Solver solver_;
  Lit isRight_;
  std::map<std::uint32_t, OpenField> openFields_;  ///< By variable.
};

}  // namespace specimen
