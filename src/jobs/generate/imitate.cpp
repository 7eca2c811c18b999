#include <cmath>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "formats/bounds/default_bounds.hpp"
#include "jobs/generate/order.hpp"
#include "jobs/generate/profile.hpp"
#include "model/objects/instances.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

void addStringsOf(const Value& value, std::unordered_set<std::string>& strings) {
  if (const std::string* text = value.asString()) strings.insert(*text);
  if (const Collection* collection = value.asCollection()) {
    for (const Value& element : collection->elements) addStringsOf(element, strings);
  }
  if (const Tuple* tuple = value.asTuple()) {
    for (const Value& part : tuple->parts) addStringsOf(part, strings);
  }
}

/// Numbers that recur are drawn as often as in the sample. Others stand for the stretches between them, with as many
/// decimals as they have.
spread::Weighted spreadOfNumbers(std::vector<Value> values, std::int64_t distinct) {
  constexpr std::int64_t finestScale = 10'000;
  std::ranges::sort(values);
  if (2 * distinct > std::ssize(values) || distinct > static_cast<std::int64_t>(budgets::interpolatedNumbers)) {
    Number scale = 1;
    for (const Value& value : values) {
      while (scale < finestScale && !(value.asNumeric()->number * scale).isWhole()) scale = scale * 10;
    }
    constexpr auto steps = static_cast<std::int64_t>(budgets::interpolatedNumbers) - 1;
    std::vector<Value> quantiles;
    for (std::int64_t step = 0; step <= steps; ++step) {
      const std::int64_t place = step * (std::ssize(values) - 1);
      const Numeric& below = *values[place / steps].asNumeric();
      const Numeric& above = *values[(place + steps - 1) / steps].asNumeric();
      const Number between = below.number + (above.number - below.number) * (place % steps) / steps;
      quantiles.emplace_back(Numeric{(between * scale + Number(1) / 2).floor() / scale, below.isReal || above.isReal});
    }
    values = std::move(quantiles);
  }
  spread::Weighted weighted;
  for (const Value& value : values) {
    if (weighted.values.empty() || weighted.values.back().first != value) weighted.values.emplace_back(value, 0);
    ++weighted.values.back().second;
  }
  return weighted;
}

class Imitator {
 public:
  Imitator(Order& order, const ObjectModel& sample)
      : order_(order), sample_(sample), model_(sample.model()), ownStrings_(literalsOf(model_, TypeKind::String)) {
    for (const Share& share : order.steering.shares) {
      forEachNode(share.condition, [&](const Expr& node) {
        if (const auto* read = node.as<node::Attribute>()) shared_.insert(read->attribute);
        if (const auto* literal = node.as<node::Literal>()) addStringsOf(literal->value, spared_);
      });
    }
    for (const Value& value : ownStrings_) addStringsOf(value, spared_);
  }

  void add(const AttributeProfile& profile) {
    const AttributeId id = profile.attribute;
    std::vector<Value> values;
    for (const ObjectId object : instancesOf(sample_, model_.attributes[id].owner)) {
      if (const Value value = sample_.field(object, id).value; !value.isNull()) values.push_back(value);
    }
    for (const Value& value : values) addStringsOf(value, order_.steering.values.withheldStrings);
    if (order_.steering.values.distributions.contains(id)) return;
    const auto all = static_cast<double>(profile.defined + profile.undefined);
    const auto ask = [&](const Value& value, std::int64_t count) {
      if (!shared_.contains(id)) addValueShare(order_, model_, id, value, static_cast<double>(count) / all, true);
    };
    if (profile.undefined > 0) ask(Value(), profile.undefined);
    spread::Weighted weighted;
    if (profile.measure == Measure::Literal) {
      const std::vector<Value> literals = literalValues(model_, model_.attributes[id].type);
      for (std::size_t index = 0; index < literals.size(); ++index) {
        const std::int64_t count = profile.histogram.bins[index].count;
        ask(literals[index], count);
        if (count > 0) weighted.values.emplace_back(literals[index], count);
      }
    } else if (profile.measure == Measure::Length) {
      // A string that the model spells out is no secret, and mostly stands for a literal of an enumeration.
      std::map<Value, std::int64_t> counts;
      for (const Value& value : values) {
        if (std::ranges::binary_search(ownStrings_, value)) ++counts[value];
      }
      for (const auto& [value, count] : counts) ask(value, count);
    } else if (profile.measure == Measure::Number && !values.empty() && !isKey(id)) {
      weighted = spreadOfNumbers(std::move(values), profile.distinct);
    }
    if (weighted.values.empty()) return;
    double sum = 0;
    for (const auto& entry : weighted.values) sum += entry.second;
    if (profile.undefined > 0)
      weighted.values.emplace_back(Value(),
                                   sum * static_cast<double>(profile.undefined) / static_cast<double>(profile.defined));
    order_.steering.values.distributions[id] = std::move(weighted);
  }

  /// The constraints, or the user's own options, may need these.
  void spareNamedStrings(const std::optional<Bounds>& file) {
    const auto spare = [&](const std::optional<Setting<std::vector<Value>>>& listed) {
      for (const Value& value : listed ? listed->value : std::vector<Value>()) addStringsOf(value, spared_);
    };
    if (file) {
      spare(file->strings);
      for (const AttributeBounds& bounds : file->attributes) spare(bounds.domain);
    }
    for (const std::string& text : spared_) order_.steering.values.withheldStrings.erase(text);
  }

 private:
  /// Its values cannot stay within those of a smaller sample.
  bool isKey(AttributeId id) const {
    return std::ranges::count(normalFormOf(model_).likelyKeys(), std::vector{id}) > 0;
  }

  Order& order_;
  const ObjectModel& sample_;
  const Model& model_;
  std::vector<Value> ownStrings_;
  std::unordered_set<std::string> spared_;
  std::set<AttributeId> shared_;  ///< Those that the user's own shares read.
};

}  // namespace

void imitate(Order& order, const ObjectModel& sample, const std::optional<Bounds>& file, const Control& control) {
  const Profile profile = profileOf(sample, control);
  order.sampleCounts = profile.objects;
  Imitator imitator(order, sample);
  for (const AttributeProfile& attribute : profile.attributes) {
    control.throwIfStopped();
    imitator.add(attribute);
  }
  imitator.spareNamedStrings(file);
  for (const EndProfile& end : profile.ends)
    order.steering.degrees[end.end].assign(end.objectsByLinks.begin(), end.objectsByLinks.end());
}

}  // namespace specimen
