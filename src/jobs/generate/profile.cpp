#include "jobs/generate/profile.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/utf8.hpp"

namespace specimen {
namespace {

constexpr double mostBins = 16;

Histogram histogramOf(const std::vector<double>& numbers) {
  if (numbers.empty()) return {};
  const auto [least, greatest] = std::ranges::minmax(numbers);
  Histogram histogram{least, 0, greatest};
  const bool isWhole = std::ranges::all_of(numbers, [](double number) { return number == std::floor(number); });
  const double span = greatest - least + (isWhole ? 1 : 0);
  const double width = span == 0 ? 1 : isWhole ? std::ceil(span / mostBins) : span / mostBins;
  const auto count = static_cast<std::size_t>(std::clamp(std::ceil(span / width), 1.0, mostBins));
  for (std::size_t index = 0; index < count; ++index) {
    const double from = least + static_cast<double>(index) * width;
    histogram.bins.push_back({from, std::min(greatest, from + width - (isWhole ? 1 : 0))});
  }
  for (const double number : numbers) {
    ++histogram.bins[std::min(count - 1, static_cast<std::size_t>((number - least) / width))].count;
    histogram.mean += number;
  }
  histogram.mean /= static_cast<double>(numbers.size());
  return histogram;
}

Measure measureOf(const Type& type) {
  if (type.is(TypeKind::Boolean) || type.is(TypeKind::Enum)) return Measure::Literal;
  if (type.is(TypeKind::Integer) || type.is(TypeKind::Real)) return Measure::Number;
  if (type.is(TypeKind::String)) return Measure::Length;
  return type.is(TypeKind::Collection) ? Measure::Size : Measure::None;
}

double magnitudeOf(const Value& value) {
  // Sums and differences of these stay finite.
  constexpr double largest = 1e290;
  if (const Numeric* numeric = value.asNumeric()) return std::clamp(numeric->number.toDouble(), -largest, largest);
  if (const Collection* collection = value.asCollection()) return static_cast<double>(collection->elements.size());
  return value.asString() != nullptr ? static_cast<double>(countCodePoints(*value.asString())) : 0;
}

/// Takes the values of one attribute, one by one.
class AttributeTally {
 public:
  AttributeTally(const Model& model, AttributeId id)
      : profile_{.attribute = id, .measure = measureOf(model.attributes[id].type)} {
    profile_.histogram.bins.resize(literalValues(model, model.attributes[id].type).size());
  }

  void add(const Value& value) {
    ++(value.isNull() ? profile_.undefined : profile_.defined);
    if (value.isNull()) return;
    if (profile_.measure == Measure::Literal) {
      const EnumLiteral* literal = value.asEnum();
      ++profile_.histogram.bins[literal != nullptr ? literal->index : static_cast<std::uint32_t>(value.isTrue())].count;
      return;
    }
    hashes_.push_back(ValueHash()(value));
    if (profile_.measure != Measure::None) magnitudes_.push_back(magnitudeOf(value));
  }

  AttributeProfile finish() {
    if (profile_.measure == Measure::Literal) {
      profile_.distinct = std::ranges::count_if(profile_.histogram.bins, [](const Bin& bin) { return bin.count > 0; });
      return profile_;
    }
    std::ranges::sort(hashes_);
    profile_.distinct = std::ranges::unique(hashes_).begin() - hashes_.begin();
    profile_.histogram = histogramOf(magnitudes_);
    return profile_;
  }

 private:
  AttributeProfile profile_;
  std::vector<std::size_t> hashes_;
  std::vector<double> magnitudes_;
};

}  // namespace

Profile profileOf(const ObjectModel& objects, const Control& control) {
  const Model& model = objects.model();
  Profile profile;
  Table<ClassId, std::vector<ObjectId>> members;
  for (const ClassId cls : model.classes.ids())
    profile.objects.add(std::ssize(members[members.add(objects.objectsOf(cls))]));
  const auto forEachInstance = [&](ClassId cls, const auto& visit) {
    control.throwIfStopped();
    for (const ClassId exact : model.classes[cls].descendants) std::ranges::for_each(members[exact], visit);
  };
  for (const AttributeId id : model.attributes.ids()) {
    if (model.attributes[id].derivation) continue;
    AttributeTally tally(model, id);
    forEachInstance(model.attributes[id].owner, [&](ObjectId object) { tally.add(objects.field(object, id).value); });
    if (AttributeProfile own = tally.finish(); own.defined + own.undefined > 0)
      profile.attributes.push_back(std::move(own));
  }
  for (const AssociationId id : model.associations.ids()) {
    const std::vector<EndId>& ends = model.associations[id].ends;
    if (ends.size() != 2 || model.isComputed(id)) continue;
    for (const std::size_t source : {0, 1}) {
      EndProfile end{ends[1 - source]};
      std::vector<double> numbers;
      forEachInstance(model.ends[ends[source]].cls, [&](ObjectId object) {
        const std::size_t degree = objects.countAt(ends[source], object);
        if (degree >= end.objectsByLinks.size()) end.objectsByLinks.resize(degree + 1);
        ++end.objectsByLinks[degree];
        numbers.push_back(static_cast<double>(degree));
      });
      end.links = histogramOf(numbers);
      if (!numbers.empty()) profile.ends.push_back(std::move(end));
    }
  }
  return profile;
}

}  // namespace specimen
