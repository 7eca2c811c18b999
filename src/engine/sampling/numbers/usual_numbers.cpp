#include "engine/sampling/numbers/usual_numbers.hpp"

#include <algorithm>
#include <cmath>

#include "engine/sampling/text/text_kinds.hpp"

namespace specimen {
namespace {

struct NumberKind {
  std::string_view words;
  Shape shape;
  int decimals = 2;
  bool isRunning = false;
};

constexpr Shape percentages = Shape::logNormal(15, 0.8, 0, 100);

// A plural is looked up as its singular unless it is listed, so rows that list plurals come first.
// clang-format off
constexpr NumberKind numberKinds[] = {
    {"years experience",                                               Shape::exponential(0, 6, 40), 1},
    {"days nights weeks months duration delay",                        Shape::logNormal(4, 0.8, 1, 60), 1},
    {"hours",                                                          Shape::logNormal(12, 0.8, 1, 60), 1},
    {"minutes seconds timeout interval period latency millis",         Shape::logNormal(45, 1.1, 1, 3'600), 1},
    {"age",                                                            Shape::normal(40, 18, 1, 95), 0},
    {"birthyear yearofbirth born",                                     Shape::normal(1982, 16, 1930, 2010), 0},
    {"year",                                                           Shape::normal(2022, 8, 1990, 2030), 0},
    {"month",                                                          Shape::flat(1, 12), 0},
    {"week",                                                           Shape::flat(1, 52), 0},
    {"quarter",                                                        Shape::flat(1, 4), 0},
    {"weekday",                                                        Shape::flat(1, 7), 0},
    {"day date arrival departure checkin checkout deadline due start end begin",
                                                                       Shape::flat(1, 365), 0},
    {"hour",                                                           Shape::normal(13, 4, 0, 23), 0},
    {"minute second",                                                  Shape::flat(0, 59), 0},
    {"timestamp epoch createdat updatedat",                            Shape::flat(1.6e9, 1.8e9), 0},
    {"time",                                                           Shape::flat(0, 1'439), 0},
    {"salary income wage",                                             Shape::logNormal(46'000, 0.45, 12'000, 250'000), -2},
    {"budget limit revenue capital turnover insured principal loan",   Shape::logNormal(25'000, 1.1, 500, 1e6), -2},
    {"deductible excess deposit",                                      Shape::logNormal(300, 0.8, 0, 5'000), -1},
    {"balance damage loss debt",                                       Shape::logNormal(1'500, 1.1, 10, 80'000)},
    {"amount total subtotal sum net gross premium payment rent value", Shape::logNormal(240, 1, 1, 10'000)},
    {"price cost fee charge surcharge fare fine tip hourlyrate",       Shape::logNormal(45, 1, 1, 2'000)},
    {"percent percentage pct",                                         percentages, 1},
    {"rate discount rebate interest tax vat commission margin",        Shape::logNormal(0.1, 0.7, 0, 0.5), 3},
    {"probability ratio fraction share confidence likelihood",         Shape::flat(0, 1)},
    {"factor multiplier coefficient",                                  Shape::logNormal(1.2, 0.35, 0.5, 3)},
    {"quantity qty persons guests adults children beds attempt retries copies", Shape::logNormal(1.8, 0.7, 1, 20), 1},
    {"count num numberof nrof stock likes views votes items",          Shape::logNormal(12, 1.1, 0, 500), 0},
    {"capacity seats size",                                            Shape::logNormal(50, 0.9, 2, 1'000), 0},
    {"pages",                                                          Shape::logNormal(280, 0.5, 20, 1'500), 0},
    {"population inhabitants",                                         Shape::logNormal(60'000, 1.5, 200, 1e7), 0},
    {"stars rating",                                                   Shape::normal(3.6, 1.1, 1, 5), 1},
    {"grade",                                                          Shape::normal(2.6, 1.1, 1, 6), 1},
    {"score points mark",                                              Shape::normal(65, 20, 0, 100), 1},
    {"credit",                                                         Shape::logNormal(6, 0.5, 1, 30), 0},
    {"level priority rank severity version semester",                  Shape::logNormal(3, 0.7, 1, 12), 0},
    {"floor storey",                                                   Shape::logNormal(4, 0.7, 0, 30), 0},
    {"latitude lat",                                                   Shape::normal(35, 22, -60, 75), 4},
    {"longitude lon lng",                                              Shape::flat(-180, 180), 4},
    {"angle bearing heading",                                          Shape::flat(0, 359), 1},
    {"temperature celsius",                                            Shape::normal(16, 9, -15, 42), 1},
    {"weight mass",                                                    Shape::logNormal(30, 0.9, 0.1, 500), 1},
    {"height width length depth radius",                               Shape::logNormal(90, 0.7, 1, 600), 1},
    {"distance mileage km miles area volume",                          Shape::logNormal(120, 1.2, 1, 10'000), 1},
    {"speed velocity",                                                 Shape::normal(70, 30, 0, 220), 1},
    {"port",                                                           Shape::flat(1'024, 49'151), 0},
    {"zip zipcode postcode postalcode",                                Shape::flat(10'000, 99'999), 0},
    {"pin",                                                            Shape::flat(1'000, 9'999), 0},
    {"phone phonenumber telephone",                                    Shape::flat(2e9, 9e9), 0},
    {"index position order sequence seq",                              Shape::flat(1, 50), 0, true},
    {"id number no nr serial",                                         Shape::flat(1, 9'999), 0, true},
};
constexpr NumberKind bodyMeasures[] = {
    {"height",                                                         Shape::normal(171, 10, 140, 205), 0},
    {"weight mass",                                                    Shape::logNormal(74, 0.2, 40, 160), 1},
};
// clang-format on

/// For a range that is closed at both ends.
Shape across(double least, double most, bool isSkewed) {
  if (!isSkewed || least < 0 || most < 8 * least) return Shape::flat(least, most);
  const double from = least > 0 ? least : most / 100;
  return Shape::logNormal(std::sqrt(from * most), std::log(most / from) / 4, least, most);
}

/// For a range in which no name is a guide.
Shape shapeWithin(double least, double most, double reach, bool isSkewed) {
  constexpr double widestPlausible = 1e7;
  if (most - least <= widestPlausible || (least > 0 && most < 1'000 * least)) return across(least, most, isSkewed);
  // The limits of machine integers say nothing of the data.
  if (least >= 0 && most < 2e9) return Shape::logNormal(std::sqrt(most), std::log(most) / 5, least, most);
  if (most <= 0) return Shape::flat(std::max(least, most - std::max(reach, -most)), most);
  if (least <= 0) return Shape::logNormal(reach / 4, 0.9, 0, std::min(most, 2 * reach));
  const double high = std::min(most, std::max(2 * reach, (isSkewed ? 100 : 10) * least));
  return across(least, high, true);
}

}  // namespace

UsualNumbers usualNumbers(const Subject& subject, double least, double most, std::span<const double> landmarks) {
  const bool isReal = subject.type.is(TypeKind::Real);
  double reach = 0;
  for (const double landmark : landmarks) {
    if (landmark > least && landmark < most) reach = std::max(reach, 2 * std::abs(landmark));
  }
  if (reach == 0) reach = isReal ? 500 : 100;
  const NumberKind* kind = isPerson(subject.owners) ? rowFor(subject.name, bodyMeasures) : nullptr;
  if (kind == nullptr) kind = rowFor(subject.name, numberKinds);
  if (kind == nullptr) return {shapeWithin(least, most, reach, false)};

  UsualNumbers usual{kind->shape, kind->decimals, kind->isRunning};
  if (usual.shape.high <= 1 && (!isReal || (most > 1 && most <= 100))) usual = {percentages, 1};
  const Shape& shape = usual.shape;
  const bool isSkewed = shape.family == Shape::Family::LogNormal;
  const bool isOutside = shape.shareBetween(least, most) < (isSkewed ? 0.3 : 0.05);
  // A `minute` below 525,600 is one of the year, not of the hour.
  const bool isAnotherUnit = shape.family == Shape::Family::Flat && most - least < 1e7 && most > 2 * shape.high;
  if (isOutside && !isSkewed && least > 0 && most == endless) {
    usual.shape = Shape::flat(least, least + shape.high - shape.low);
  } else if (isOutside || isAnotherUnit) {
    usual.shape = shapeWithin(least, most, reach, isSkewed);
  }
  return usual;
}

}  // namespace specimen
