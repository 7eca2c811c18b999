#pragma once

#include "engine/outcome.hpp"
#include "engine/sampling/distribution.hpp"
#include "engine/sampling/name_words.hpp"
#include "engine/sampling/own_constraints.hpp"
#include "engine/sampling/random.hpp"
#include "ground/space/domain.hpp"
#include "model/metamodel.hpp"

namespace specimen {

/// What values are wanted for: an attribute, the elements of one, or a part of one. It speaks of defined values only.
struct Subject {
  const Model* model = nullptr;
  const SearchOptions* options = nullptr;
  ConditionTester* tester = nullptr;
  const ValueSteering* steering = nullptr;

  Type type;
  Domain domain;
  CountBounds size;  ///< Of a collection.
  Conditions conditions;
  Conditions hints;              ///< What constraints on several values probably need of this one.
  std::vector<Value> landmarks;  ///< The constants that it is compared with.
  const Distribution* distribution = nullptr;
  const EcoreAttribute* ecore = nullptr;

  NameWords name;
  std::vector<NameWords> owners;  ///< The names of the class and its ancestors, the nearest first.
  std::uint64_t salt = 0;         ///< From the seed, and alike in all classes that have the attribute.
  bool isKey = false;
  std::vector<NameWords> keyPartners;  ///< The other attributes of that key.
  bool isElement = false;              ///< Then one object has several.
  std::int64_t count = 1;              ///< About so many ordinals will be used.
};

/// Which value is drawn.
struct Turn {
  ObjectId object;
  std::uint64_t ordinal = 0;  ///< Different ones give different values of a key.
  double quantile = 0;        ///< From 0 to 1, and evenly spread over the objects.
};

/// Stands in for the object where it is not known, or where its own strings will not do.
inline ObjectId anyObject(Random& random) {
  return {static_cast<std::uint32_t>(random.next() >> 44U)};
}

}  // namespace specimen
