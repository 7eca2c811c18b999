#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "engine/sampling/sampler.hpp"
#include "eval/evaluator.hpp"
#include "puzzle.hpp"

namespace specimen {

/// The samplers of a model, with its invariants as their judge.
struct Sampled : Puzzle {
  ValueSteering steering;
  SearchOptions options;
  SharedKeys* keys = nullptr;

  explicit Sampled(const std::string& text, std::string_view bounds = "", std::string_view state = "")
      : Puzzle("model M " + text, bounds, state) {}
  /// Of the class `C` with one attribute.
  static std::string classWith(const std::string& attribute, const std::string& invariant) {
    return "class C attributes " + attribute + " end constraints context C inv rule: " + invariant;
  }

  AttributeId attributeOf(ClassId cls, std::string_view name) const {
    const auto& attributes = model.classes[cls].attributes;
    return name.empty()
               ? attributes.front()
               : *std::ranges::find(attributes, name, [&](AttributeId id) { return model.attributes[id].name; });
  }

  Sampler sampler(std::int64_t count, std::string_view cls = "C", std::string_view attribute = "") const {
    const ClassId id = model.findClass(cls).value();
    return {demands, id, attributeOf(id, attribute), count, steering, options, keys};
  }

  std::vector<Value> values(std::uint32_t count, std::string_view cls = "C", std::string_view attribute = "",
                            std::uint32_t firstId = 0) const {
    const Sampler source = sampler(count, cls, attribute);
    Random random(options.seed);
    std::vector<Value> drawn;
    drawn.reserve(count);
    for (std::uint32_t id = 0; id < count; ++id) drawn.push_back(source.draw({firstId + id}, random));
    return drawn;
  }

  /// Whether objects of `C` with these values meet all invariants.
  bool areValid(const std::vector<Value>& drawn) const {
    ObjectModel objects(model);
    const ClassId cls = model.findClass("C").value();
    for (const Value& value : drawn)
      objects.set(objects.create(cls, "c" + std::to_string(objects.size()))->id, attributeOf(cls, ""), value);
    Evaluator evaluator(objects, options.control);
    for (const InvariantId id : model.invariants.ids()) {
      if (!evaluator.holds(id)) return false;
    }
    return true;
  }
};

inline std::size_t distinctAmong(const std::vector<Value>& values) {
  return std::set(values.begin(), values.end()).size();
}

template <class Predicate>
double shareOf(const std::vector<Value>& values, const Predicate& isMeant) {
  return static_cast<double>(std::ranges::count_if(values, isMeant)) / static_cast<double>(values.size());
}

inline double shareOf(const std::vector<Value>& values, const Value& meant) {
  return shareOf(values, [&](const Value& value) { return value == meant; });
}

}  // namespace specimen
