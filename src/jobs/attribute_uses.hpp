#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace specimen {

/// What invariants and terms ask of an attribute's values, as far as that shows which values it should have.
struct AttributeUse {
  /// A text that is looked for in the value, at this offset in code points or anywhere.
  struct Fragment {
    std::string text;
    std::optional<std::size_t> offset;

    bool operator==(const Fragment&) const = default;
  };

  bool testedForNull = false;
  bool comparedWithItself = false;  ///< In other objects, as a key is.
  bool changesCase = false;
  bool readAsNumber = false;
  std::int64_t largestSize = 0;   ///< That a collection's size is compared with, or that its use needs.
  std::set<std::size_t> lengths;  ///< That a String's length is compared with, or that an index into it needs.
  std::vector<Fragment> fragments;
  std::set<std::string> endings;
  std::set<std::string> patterns;  ///< The regular expressions that a String is matched against.
  std::set<char> alphabet;         ///< The ASCII characters that a String's characters are compared with.
  std::set<Number> turningPoints;  ///< The values of a number at which a comparison changes its answer.
};

/// Under the empty key are the uses of values that stem from no attribute of an object, such as a tuple's parts.
using AttributeUses = std::map<std::optional<AttributeId>, AttributeUse>;

AttributeUses attributeUses(const Model& model, std::span<const Term> terms);

}  // namespace specimen
