#pragma once

#include <optional>
#include <vector>

#include "base/control.hpp"
#include "ground/space/space.hpp"

/// What an object model is like, in a few figures. It takes linear time, but for sorting one word for each value.
namespace specimen {

/// How often the numbers from `from` to `to` occur. Where all are whole, so are these, and both are included.
struct Bin {
  double from = 0;
  double to = 0;
  std::int64_t count = 0;
};

struct Histogram {
  double least = 0;
  double mean = 0;
  double greatest = 0;
  std::vector<Bin> bins;  ///< Of equal width. Empty if there are no numbers.
};

/// What an attribute's histogram is of.
enum class Measure { Literal, Number, Length, Size, None };

struct AttributeProfile {
  AttributeId attribute;
  std::int64_t undefined = 0;
  std::int64_t defined = 0;
  std::int64_t distinct = 0;  ///< Of the defined values.
  Measure measure = Measure::None;
  Histogram histogram;  ///< For Literal, it has a bin for each of `literalValues`.
};

/// How many links the objects at the opposite end have.
struct EndProfile {
  EndId end;
  std::vector<std::int64_t> objectsByLinks;  ///< Of those with 0, 1, 2… links. The last is not 0.
  Histogram links;
};

struct Profile {
  ClassCounts objects;
  std::vector<AttributeProfile> attributes;  ///< The stored ones that some object has.
  std::vector<EndProfile> ends;              ///< Of stored binary associations, if there is an object to start from.
};

/// Throws Stopped.
Profile profileOf(const ObjectModel& objects, const Control& control);

}  // namespace specimen
