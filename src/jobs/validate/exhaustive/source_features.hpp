#pragma once

#include "jobs/validate/exhaustive/all_pairs.hpp"

namespace specimen {

/// The source slots that a feature is about.
using Origins = std::vector<ObjectId>;

/// Functions of the source from which a completion may be made up.
struct SourceFeatures {
  struct Condition {
    Lit holds;
    Origins origins;
    std::vector<Sym> keys;  ///< If it is a link: its rank.
  };
  struct Measure {
    Sym value;
    Type type;
    Origins origins;
    Lit applies;           ///< Whether its origins exist.
    std::size_t kind = 0;  ///< The same for one attribute or expression at all the slots of a class.
  };

  std::vector<Condition> conditions;  ///< The plainest first: never, always, existence, links, and so on.
  std::vector<Measure> measures;
  /// That two slots have equal values. A source without these shows best what comes from what.
  std::vector<Lit> coincidences;
};

/// The source's objects, values and links, equalities among its values, and what the correspondence reads of it.
SourceFeatures featuresOf(Circuit& circuit, ModelCopy& source, const AllPairs& pairs);

}  // namespace specimen
