#pragma once

#include "jobs/transformation/transformation.hpp"
#include "jobs/validate/implementation/implementation.hpp"

namespace specimen {

struct ValidationPlan {
  struct Test {
    std::string name;
    ObjectModel objects;  ///< Only its source side counts.
  };

  std::vector<Term> sourceTerms;  ///< Without these and without tests, terms are derived from the model.
  std::vector<Term> targetTerms;
  std::optional<std::vector<Test>> tests;    ///< In place of one case for each class of the source terms.
  std::vector<std::string> correspondences;  ///< Each is "sourceTerm=targetTerm".
  bool exhaustive = false;
  bool bidirectional = false;     ///< What is wrong with the way back is a fault too.
  Implementation implementation;  ///< If set, it is tested on each case.
};

/// What was found so far is kept when the work is stopped. Throws InputError if a term reads the wrong side, a
/// correspondence names no terms, or no test is a well-formed source.
Validation validate(const Transformation& transformation, const ValidationPlan& plan, const SearchOptions& options);

bool isFault(const Finding& finding, const ValidationPlan& plan);
/// Whether it is about the implementation, and not about the transformation model.
bool isOfImplementation(const Finding& finding);

}  // namespace specimen
