#pragma once

#include <boost/container/small_vector.hpp>

#include "engine/sampling/number_set.hpp"
#include "engine/sampling/numbers/shape.hpp"
#include "engine/sampling/random.hpp"
#include "engine/sampling/subject.hpp"

namespace specimen {

/// Integers or Reals.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector cannot exceed its size limit.
class NumberSource {
 public:
  /// `allowed` is what the subject's domain allows, and is not empty.
  NumberSource(const Subject& subject, NumberSet allowed);

  Value draw(const Turn& turn, Random& random) const;
  Value drawOther(const Value& current, const Turn& turn, Random& random, int reach) const;
  std::optional<Value> drawWithin(const Interval& wanted, Random& random, int reach) const;
  const Interval& range() const { return range_; }

 private:
  /// A shape, cut to a set of numbers.
  // NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector cannot exceed its size limit.
  struct Cut {
    struct Piece {
      Stretch stretch;
      double low = 0;  ///< These four are near what the stretch has exactly.
      double high = 0;
      double origin = 0;
      double step = 0;
      double massBelow = 0;   ///< Under the shape.
      double massBefore = 0;  ///< Of the pieces before it.
    };

    Shape shape;
    boost::container::small_vector<Piece, 1> pieces;
    double mass = 0;
  };
  /// Evenly spaced values of a key.
  struct Run {
    Number first;
    Number step;
    std::uint64_t size = 0;
  };

  void chooseShapes(const Subject& subject);
  void follow(const Distribution& distribution);
  void chooseUnit(int decimals);
  void listBoundaries(const Subject& subject);
  void planKeys(std::int64_t count);

  Cut cut(const NumberSet& set, const Shape& shape, const Interval& wanted = {}) const;
  Number numberAt(const Cut& cut, double quantile) const;
  Number roundNear(const Cut::Piece& piece, double target) const;
  Number keyAt(std::uint64_t ordinal) const;
  Shape widened(Random& random, int reach) const;
  Value valueOf(Number number) const { return Value(Numeric{std::move(number), isReal_}); }

  bool isReal_;
  bool isAsked_ = false;  ///< The user gave the distribution.
  bool isRunning_ = false;
  std::uint64_t salt_;
  NumberSet allowed_;
  NumberSet legal_;  ///< What the own constraints leave of that.
  Interval range_;
  Number unit_ = 1;  ///< A round number is a multiple of it.
  double nearUnit_ = 1;
  Cut usual_;
  Cut wide_;
  std::vector<Number> boundaries_;
  std::vector<Run> keys_;
  std::uint64_t keyCount_ = 0;
  std::uint64_t keyBlock_ = 0;  ///< So many keys are shuffled among themselves.
};

}  // namespace specimen
