#include "eval/atl/java_values.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "model/values/floating_point.hpp"

namespace specimen::atl {
namespace {

std::uint32_t hashCodeOf(const Value& value) {
  if (isInteger(value)) return static_cast<std::uint32_t>(value.asNumeric()->number.toInt().value_or(0));
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8(*value.asString());
  std::uint32_t hash = 0;
  for (std::int32_t i = 0; i < units.length(); ++i) hash = 31 * hash + units[i];
  return hash;
}

}  // namespace

Value javaInteger(std::int64_t whole) {
  return Value::integer(static_cast<std::int32_t>(whole));
}

Value javaReal(double real) {
  if (std::isnan(real)) return Value::real(infinity() + 1);
  if (std::isinf(real)) return Value::real(real < 0 ? -infinity() : infinity());
  return Value::real(Number::fromDouble(real));
}

double doubleOf(const Value& number) {
  const Number& exact = number.asNumeric()->number;
  if (!exact.isBig() || exact.abs() < infinity()) return exact.toDouble();
  if (exact > infinity()) return std::numeric_limits<double>::quiet_NaN();
  return exact.sign() * std::numeric_limits<double>::infinity();
}

bool isInteger(const Value& value) {
  return value.asNumeric() != nullptr && !value.asNumeric()->isReal;
}

std::string javaText(double real) {
  if (std::isnan(real)) return "NaN";
  if (std::isinf(real)) return real < 0 ? "-Infinity" : "Infinity";
  const auto withPoint = [](const std::string& digits) {
    return digits.find('.') == std::string::npos ? digits + ".0" : digits;
  };
  if (real == 0 || (std::abs(real) >= 1e-3 && std::abs(real) < 1e7)) return withPoint(fmt::format("{}", real));
  std::string text;
  for (int precision = 0; text.empty() || std::strtod(text.c_str(), nullptr) != real; ++precision)
    text = fmt::format("{:.{}e}", real, precision);
  const std::size_t mark = text.find('e');
  return fmt::format("{}E{}", withPoint(text.substr(0, mark)), std::stoi(text.substr(mark + 1)));
}

const std::string* literalName(const Value& value) {
  const Tuple* tuple = value.asTuple();
  return tuple != nullptr && tuple->dataTypeName == "EnumLiteral" ? tuple->parts[0].asString() : nullptr;
}

Value mapOf(std::vector<std::pair<Value, Value>> entries) {
  std::ranges::stable_sort(entries, {}, &std::pair<Value, Value>::first);
  std::vector<Value> keys;
  std::vector<Value> values;
  for (auto& [key, value] : entries) {
    if (keys.empty() || keys.back() != key) {
      keys.push_back(std::move(key));
      values.emplace_back();
    }
    values.back() = std::move(value);
  }
  std::vector<Value> parts{Value::collection(CollectionKind::Set, std::move(keys)), sequenceOf(std::move(values))};
  return Value::tuple({.names = {"keys", "values"}, .parts = std::move(parts), .dataTypeName = "Map"});
}

bool isMap(const Value& value) {
  return value.asTuple() != nullptr && value.asTuple()->dataTypeName == "Map";
}

std::vector<std::pair<Value, Value>> entriesOf(const Value& map) {
  const std::vector<Value>& keys = map.asTuple()->parts[0].asCollection()->elements;
  std::vector<std::pair<Value, Value>> entries;
  entries.reserve(keys.size() + 1);
  for (std::size_t i = 0; i < keys.size(); ++i)
    entries.emplace_back(keys[i], map.asTuple()->parts[1].asCollection()->elements[i]);
  return entries;
}

Value valueUnder(const Value& map, const Value& key) {
  const std::vector<Value>& keys = map.asTuple()->parts[0].asCollection()->elements;
  const auto found = std::ranges::lower_bound(keys, key);
  if (found == keys.end() || *found != key) return {};
  return map.asTuple()->parts[1].asCollection()->elements[found - keys.begin()];
}

Value inJavaOrder(const Value& collection) {
  const Collection& given = *collection.asCollection();
  if (isOrdered(given.kind)) return collection;
  const auto hasHashCode = [](const Value& element) { return isInteger(element) || element.asString() != nullptr; };
  if (given.kind != CollectionKind::Set || !std::ranges::all_of(given.elements, hasHashCode))
    return sequenceOf(given.elements);
  std::size_t buckets = 16;
  while (4 * given.elements.size() > 3 * buckets) buckets *= 2;
  std::multimap<std::size_t, Value> table;
  for (const Value& element : given.elements) {
    const std::uint32_t hash = hashCodeOf(element);
    table.emplace((hash ^ hash >> 16U) % buckets, element);
  }
  std::vector<Value> ordered;
  ordered.reserve(table.size());
  for (auto& [bucket, element] : table) ordered.push_back(std::move(element));
  return sequenceOf(std::move(ordered));
}

}  // namespace specimen::atl
