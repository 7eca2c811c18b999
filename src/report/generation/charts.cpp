#include <fmt/format.h>

#include <cmath>

#include "base/vectors.hpp"
#include "report/generation/generation_report.hpp"

namespace specimen {
namespace {

std::string figureOf(double number) {
  constexpr double large = 1'000;
  constexpr double huge = 1e15;
  const bool needsNoDecimals = std::abs(number) < huge && (std::abs(number) >= large || number == std::floor(number));
  return needsNoDecimals ? fmt::format("{:.0f}", number) : fmt::format("{:.4g}", number);
}

std::string stretchOf(double from, double to) {
  return from == to ? figureOf(from) : figureOf(from) + " to " + figureOf(to);
}

Chart chartOfNumbers(std::string name, const Histogram& histogram, std::string_view unit) {
  Chart chart{std::move(name)};
  if (histogram.bins.empty()) return chart;
  chart.range = stretchOf(histogram.least, histogram.greatest) + std::string(unit);
  if (histogram.least < histogram.greatest) chart.range += ", mean " + figureOf(histogram.mean);
  for (const Bin& bin : histogram.bins) chart.bars.push_back({stretchOf(bin.from, bin.to), bin.count});
  return chart;
}

}  // namespace

Chart chartOf(const Model& model, const AttributeProfile& profile) {
  constexpr std::size_t namedLiterals = 4;
  const Attribute& attribute = model.attributes[profile.attribute];
  std::string name = model.classes[attribute.owner].name + "." + attribute.name;
  const auto percentOf = [&](std::int64_t count) {
    return fmt::format("{:.0f}%",
                       100 * static_cast<double>(count) / static_cast<double>(profile.defined + profile.undefined));
  };
  Chart chart{name};
  std::vector<std::string> parts;
  if (profile.measure == Measure::Literal) {
    for (const Value& literal : literalValues(model, attribute.type)) {
      const EnumLiteral* named = literal.asEnum();
      chart.bars.push_back({named != nullptr ? named->type->literals[named->index] : toString(literal),
                            profile.histogram.bins[chart.bars.size()].count});
      if (parts.size() < namedLiterals)
        parts.push_back(chart.bars.back().label + " " + percentOf(chart.bars.back().count));
    }
    if (chart.bars.size() > namedLiterals) parts.emplace_back("…");
  } else {
    chart = chartOfNumbers(std::move(name), profile.histogram,
                           profile.measure == Measure::Length ? " characters"
                           : profile.measure == Measure::Size ? " elements"
                                                              : "");
    if (!chart.range.empty()) parts.push_back(chart.range);
  }
  if (profile.undefined > 0) parts.push_back("undefined " + percentOf(profile.undefined));
  chart.range = fmt::to_string(fmt::join(parts, ", "));
  return chart;
}

Chart chartOf(const Model& model, const EndProfile& profile) {
  const ClassId source = model.ends[model.opposite(profile.end)].cls;
  return chartOfNumbers(model.classes[source].name + "." + model.ends[profile.end].role, profile.links, "");
}

}  // namespace specimen
