#include "engine/sampling/numbers/number_source.hpp"

#include <algorithm>
#include <cmath>

#include "base/overloaded.hpp"
#include "base/vectors.hpp"
#include "engine/sampling/numbers/usual_numbers.hpp"
#include "engine/sampling/permutation.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

constexpr double shareOfBoundaries = 0.03;
constexpr double shareOfWide = 0.07;
/// Sums and products of a few such doubles are finite.
constexpr double largestTarget = 1e100;

double nearTo(const Number& number) {
  return std::clamp(number.toDouble(), -largestTarget, largestTarget);
}

double lowEndOf(const Interval& interval) {
  return interval.lower ? nearTo(interval.lower->at) : -endless;
}

double highEndOf(const Interval& interval) {
  return interval.upper ? nearTo(interval.upper->at) : endless;
}

Number wholeNear(double number) {
  const double whole = std::round(std::clamp(number, -largestTarget, largestTarget));
  return std::abs(whole) < 0x1p62 ? Number(static_cast<std::int64_t>(whole)) : Number::fromDouble(whole);
}

/// The point, or else the one of the lattice that is nearest to it within the interval.
std::optional<Number> movedInto(const Interval& interval, const Lattice& lattice, Number point) {
  if (interval.contains(point)) return point;
  point = interval.isAboveLower(point) ? lattice.lastWithin(*interval.upper) : lattice.firstWithin(*interval.lower);
  return interval.contains(point) ? std::optional(std::move(point)) : std::nullopt;
}

/// Whether doubles cannot tell the numbers between these ends apart.
bool isBeyondDoubles(double low, double high) {
  const double magnitude = std::max(low, -high);
  return magnitude >= largestTarget || (magnitude > 1e15 && high - low < magnitude * 1e-9);
}

/// Exactly, in a stretch that lies on one side of 0.
Number nearSmallerEnd(const Stretch& stretch, double quantile) {
  const auto& [lower, upper] = stretch.interval;
  const Number step = stretch.lattice ? stretch.lattice->step : 1;
  Number room = step * 1'000'000;
  if (lower && upper) room = std::min(room, upper->at - lower->at);
  const Number part = Number(static_cast<std::int64_t>(quantile * 1'000'000) + 1) / 1'000'002;
  const Number distance = stretch.lattice ? (part * (room / step + 1)).floor() * step : part * room;
  return lower && lower->at.sign() > 0 ? lower->at + distance : upper->at - distance;
}

std::vector<Number> landmarksOf(const Subject& subject) {
  std::vector<Number> numbers;
  for (const Value& landmark : subject.landmarks) {
    if (landmark.asNumeric() != nullptr) numbers.push_back(landmark.asNumeric()->number);
  }
  return numbers;
}

/// The legal range without the ends that only a Java type sets, and that no real data comes near.
Interval statedRange(Interval range, const Subject& subject) {
  if (subject.ecore == nullptr || !subject.ecore->range) return range;
  if (range.lower && range.lower->at <= subject.ecore->range->first) range.lower.reset();
  if (range.upper && range.upper->at >= subject.ecore->range->second) range.upper.reset();
  return range;
}

}  // namespace

NumberSource::NumberSource(const Subject& subject, NumberSet allowed)
    : isReal_(subject.type.is(TypeKind::Real)), salt_(subject.salt), allowed_(std::move(allowed)) {
  const auto isValue = [](const Expr& expr) { return isVariable(expr, 0); };
  legal_ = commonPart(allowed_, numbersAllowedBy(subject.conditions, isValue));
  if (legal_.empty()) legal_ = allowed_;
  range_ = hullOf(legal_);
  chooseShapes(subject);
  listBoundaries(subject);
  if (subject.distribution != nullptr) follow(*subject.distribution);
  if (subject.isKey && !isAsked_) planKeys(subject.count);
}

void NumberSource::chooseShapes(const Subject& subject) {
  const Interval stated = statedRange(range_, subject);
  const double least = lowEndOf(stated);
  const double most = highEndOf(stated);
  const std::vector<double> landmarks = mapped(landmarksOf(subject), nearTo);
  UsualNumbers usual = usualNumbers(subject, least, most, landmarks);
  const bool isList = std::ranges::all_of(legal_, [](const Stretch& each) { return each.interval.isPoint(); });
  if (isList && least >= 0) usual.shape = Shape::flat(least, highEndOf(range_));
  if (subject.ecore != nullptr && subject.ecore->form == TextForm::Character && least <= 'a' && most >= 'z')
    usual = {Shape::flat('a', 'z'), 0};
  isRunning_ = usual.isRunning;
  Shape& shape = usual_.shape = usual.shape;
  shape.low = std::clamp(shape.low, least, most);
  shape.high = std::clamp(shape.high, least, most);
  chooseUnit(usual.decimals);

  Shape wide = Shape::flat(shape.low, shape.high);
  for (const double landmark : landmarks) {
    if (landmark <= least || landmark >= most) continue;
    if (landmark < wide.low && landmark != 0) wide.low = landmark - std::abs(landmark) / 2;
    if (landmark > 0.8 * wide.high) wide.high = std::max(wide.high, landmark + std::abs(landmark) / 2);
  }
  if (most - least <= 20 * (wide.high - wide.low)) {
    wide = Shape::flat(least, most);
  } else if (most < endless && least >= 0) {
    wide = Shape::logNormal(std::max(shape.high, nearUnit_), 1 + std::log1p(most / (shape.high + 1)) / 3, least, most);
  } else if (shape.family != Shape::Family::Flat && wide.high == shape.high && wide.low == shape.low) {
    wide = shape;
  }
  wide_ = cut(legal_, wide);
  usual_ = cut(legal_, Shape(shape));
}

void NumberSource::follow(const Distribution& distribution) {
  // A scale of 0 would make the distribution function undefined at the centre.
  const auto positive = [](double scale) { return std::max(scale, 1e-12); };
  Interval window;
  const std::optional<Shape> shape =
      std::visit(Overloaded{[&](const spread::Uniform& uniform) -> std::optional<Shape> {
                              window = {Interval::Bound{uniform.min}, Interval::Bound{uniform.max}};
                              return Shape::flat(nearTo(uniform.min), nearTo(uniform.max));
                            },
                            [&](const spread::Normal& normal) -> std::optional<Shape> {
                              return Shape::normal(normal.mean, positive(normal.deviation));
                            },
                            [&](const spread::Exponential& exponential) -> std::optional<Shape> {
                              return Shape::exponential(0, positive(exponential.mean));
                            },
                            [&](const spread::LogNormal& logNormal) -> std::optional<Shape> {
                              return Shape::logNormal(positive(logNormal.median), positive(logNormal.sigma));
                            },
                            [](const spread::Weighted&) -> std::optional<Shape> { return std::nullopt; }},
                 distribution);
  if (!shape) return;
  isAsked_ = true;
  usual_.shape = *shape;
  chooseUnit(isReal_ ? std::max(2, static_cast<int>(std::round(-std::log10(nearUnit_)))) : 0);
  usual_ = cut(legal_, *shape, window);
  if (usual_.pieces.empty()) usual_ = cut(legal_, *shape);
}

/// There should be some twenty round numbers where most values lie.
void NumberSource::chooseUnit(int decimals) {
  const Shape& shape = usual_.shape;
  const double width = shape.low < shape.high ? shape.quantile(0.99) - shape.quantile(0.01) : 0;
  if (width > 0) decimals = std::max(decimals, static_cast<int>(std::min(std::ceil(std::log10(15 / width)), 30.0)));
  if (!isReal_) decimals = std::min(decimals, 0);
  unit_ = *Number(10).power(-decimals);
  nearUnit_ = unit_.toDouble();
}

void NumberSource::listBoundaries(const Subject& subject) {
  const Interval stated = statedRange(range_, subject);
  const auto addEnd = [&](const Interval::Bound& end, bool isLower) {
    const Lattice round{0, unit_};
    Number number = !end.isOpen ? end.at : isLower ? round.firstWithin(end) : round.lastWithin(end);
    const auto hasIt = [&](const Stretch& each) { return each.contains(number); };
    if (std::ranges::any_of(legal_, hasIt) && std::ranges::count(boundaries_, number) == 0)
      boundaries_.push_back(std::move(number));
  };
  if (stated.lower) addEnd(*stated.lower, true);
  if (stated.upper) addEnd(*stated.upper, false);
  for (const Number& landmark : landmarksOf(subject)) {
    // What is compared with 0 must mostly be above it.
    if (landmark.sign() != 0) addEnd({landmark}, true);
  }
}

void NumberSource::planKeys(std::int64_t count) {
  const auto planFrom = [&](const Number& start) {
    keys_.clear();
    keyCount_ = 0;
    for (const Stretch& legal : legal_) {
      const bool isFine = !legal.lattice && !legal.interval.isPoint();
      // A narrow range of Reals has room for any number of keys.
      Number step = isReal_ ? unit_ : 1;
      const auto& [lower, upper] = legal.interval;
      while (isFine && lower && upper && upper->at - lower->at < step * 2 * count) step = step / 10;
      const Stretch onward{Interval{Interval::Bound{start}, std::nullopt},
                           isFine ? std::optional(Lattice{0, step}) : std::nullopt};
      const std::optional<Stretch> part = commonPart(legal, onward);
      if (!part) continue;
      Run run{part->interval.lower->at, part->lattice ? part->lattice->step : 1, largestWalk - keyCount_};
      if (const auto& last = part->interval.upper) {
        const Number size = (last->at - run.first) / run.step + 1;
        if (size < static_cast<std::int64_t>(run.size)) run.size = *size.floor().toInt();
      }
      keyCount_ += run.size;
      keys_.push_back(std::move(run));
    }
  };
  const Number low = wholeNear(std::floor(usual_.shape.low));
  planFrom(low);
  if (std::cmp_less(keyCount_, count)) planFrom(range_.lower ? range_.lower->at : low - 2 * count);
  if (keys_.empty()) return;
  const double usualCount = (usual_.shape.high - usual_.shape.low) / nearTo(keys_.front().step) + 1;
  const double block = std::max(usualCount, 4.0 * static_cast<double>(count));
  keyBlock_ = isRunning_ ? 1 : std::min(keyCount_, static_cast<std::uint64_t>(std::min(block, 0x1p62)));
}

Number NumberSource::keyAt(std::uint64_t ordinal) const {
  ordinal %= keyCount_;
  const std::uint64_t start = ordinal - ordinal % keyBlock_;
  std::uint64_t index = start + permuted(ordinal - start, std::min(keyBlock_, keyCount_ - start), salt_);
  const Run* run = keys_.data();
  for (; index >= run->size; ++run) index -= run->size;
  return run->first + static_cast<std::int64_t>(index) * run->step;
}

NumberSource::Cut NumberSource::cut(const NumberSet& set, const Shape& shape, const Interval& wanted) const {
  Cut made{shape};
  const Stretch limit{wanted};
  for (const Stretch& each : set) {
    std::optional<Stretch> part = commonPart(each, limit);
    if (!part) continue;
    Cut::Piece& piece = made.pieces.emplace_back();
    piece.stretch = std::move(*part);
    piece.low = lowEndOf(piece.stretch.interval);
    piece.high = highEndOf(piece.stretch.interval);
    if (const auto& lattice = piece.stretch.lattice) {
      piece.origin = nearTo(lattice->origin);
      piece.step = nearTo(lattice->step);
    }
    // Each value has the mass of all the numbers that round to it.
    const double half = std::max(piece.step, nearUnit_) / 2;
    const double from = std::max(piece.low, shape.low);
    const double to = std::min(piece.high, shape.high);
    piece.massBefore = made.mass;
    if (from > to) continue;
    piece.massBelow = shape.massBelow(from - half);
    made.mass += shape.massBelow(to + half) - piece.massBelow;
  }
  return made;
}

Number NumberSource::numberAt(const Cut& cut, double quantile) const {
  const Shape& shape = cut.shape;
  if (cut.pieces.size() == 1 && isBeyondDoubles(cut.pieces.front().low, cut.pieces.front().high))
    return nearSmallerEnd(cut.pieces.front().stretch, quantile);
  if (cut.mass > 1e-12 || (cut.mass > 0 && shape.family == Shape::Family::Flat)) {
    const double mass = quantile * cut.mass;
    const Cut::Piece& piece = *std::prev(std::ranges::upper_bound(cut.pieces, mass, {}, &Cut::Piece::massBefore));
    return roundNear(piece, shape.numberAt(piece.massBelow + mass - piece.massBefore));
  }
  // No usual value fits, so stay near the end that is nearest to them.
  const bool isWindow = shape.low < shape.high;
  const double middle = isWindow ? shape.quantile(0.5) : shape.low;
  const auto nearestIn = [&](const Cut::Piece& piece) { return std::clamp(middle, piece.low, piece.high); };
  const Cut::Piece& piece = *std::ranges::min_element(
      cut.pieces, {}, [&](const Cut::Piece& each) { return std::abs(nearestIn(each) - middle); });
  const double end = nearestIn(piece);
  const double spread = isWindow ? (shape.quantile(0.75) - shape.quantile(0.25)) / 4 : 0;
  const double scale = std::max({spread, 4 * nearUnit_, shape.family == Shape::Family::LogNormal ? end / 4 : 0});
  const double distance = quantile * std::min(scale, piece.high - piece.low);
  return roundNear(piece, end >= middle ? end + distance : end - distance);
}

Number NumberSource::roundNear(const Cut::Piece& piece, double target) const {
  const auto& [interval, lattice] = piece.stretch;
  if (piece.low == piece.high && interval.isPoint()) return interval.lower->at;
  if (!lattice || nearUnit_ > piece.step) {
    std::optional<Number> round = movedInto(interval, {0, unit_}, wholeNear(target / nearUnit_) * unit_);
    if (round && (!lattice || lattice->contains(*round))) return std::move(*round);
  }
  if (lattice) {
    return *movedInto(interval, *lattice,
                      lattice->origin + wholeNear((target - piece.origin) / piece.step) * lattice->step);
  }
  // The interval is narrower than a unit, and so has both ends.
  Lattice finer{0, unit_};
  double step = nearUnit_;
  for (int decimals = 0; decimals < 20; ++decimals) {
    finer.step = finer.step / 10;
    step /= 10;
    if (auto point = movedInto(interval, finer, wholeNear(target / step) * finer.step)) return std::move(*point);
  }
  return (interval.lower->at + interval.upper->at) / 2;
}

Shape NumberSource::widened(Random& random, int reach) const {
  const Shape& shape = usual_.shape;
  if (reach <= 0 || !random.chance(reach / (reach + 3.0))) return shape;
  const bool isFinite = shape.high - shape.low < endless;
  const double low = isFinite ? shape.low : shape.quantile(0.001);
  const double high = isFinite ? shape.high : shape.quantile(0.999);
  // Of any order of magnitude up to the reach, since it is not known how far the search must go.
  const double more =
      std::max(high - low, 4 * nearUnit_) * (std::exp2(random.fraction() * std::min(reach, 80) / 2) - 1);
  const bool staysPositive = low >= 0 && (reach < 6 || random.chance(0.8));
  return Shape::flat(staysPositive ? std::max(low - more, 0.0) : low - more, high + more);
}

Value NumberSource::draw(const Turn& turn, Random& random) const {
  if (!keys_.empty()) return valueOf(keyAt(turn.ordinal));
  if (isAsked_) return valueOf(numberAt(usual_, turn.quantile));
  const double share = boundaries_.size() == 1 ? shareOfBoundaries / 2 : shareOfBoundaries;
  if (turn.quantile < share && !boundaries_.empty()) {
    const double place = turn.quantile / share * static_cast<double>(boundaries_.size());
    return valueOf(boundaries_[std::min(static_cast<std::size_t>(place), boundaries_.size() - 1)]);
  }
  return valueOf(numberAt(turn.quantile > 1 - shareOfWide ? wide_ : usual_, random.fraction()));
}

Value NumberSource::drawOther(const Value& /*current*/, const Turn& turn, Random& random, int reach) const {
  if (reach <= 0 || (!keys_.empty() && random.chance(0.5))) return draw(turn, random);
  return valueOf(numberAt(cut(legal_, widened(random, reach)), random.fraction()));
}

std::optional<Value> NumberSource::drawWithin(const Interval& wanted, Random& random, int reach) const {
  const Shape shape = widened(random, reach);
  Cut fitting = cut(legal_, shape, wanted);
  if (fitting.pieces.empty()) fitting = cut(allowed_, shape, wanted);
  if (fitting.pieces.empty()) return std::nullopt;
  return valueOf(numberAt(fitting, random.fraction()));
}

}  // namespace specimen
