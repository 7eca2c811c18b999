#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "engine/local/local_search.hpp"
#include "jobs/generate/order_text.hpp"

/// What the user asks of `generate`. docs/generate.md gives the meaning.
namespace specimen {

/// The result has exactly so many objects of these exact classes together, given ones included.
struct Quota {
  std::optional<ClassId> named;  ///< Empty for the number in all.
  std::vector<ClassId> classes;  ///< Ascending.
  std::int64_t count = 0;

  /// Then the bounds of the problem state it too.
  bool isOfOneClass() const { return named && classes.size() == 1; }
  bool covers(ClassId cls) const { return std::ranges::binary_search(classes, cls); }
};

/// The words for one of the steering's shares.
struct ShareLabel {
  std::string condition;
  bool isFromSample = false;
};

struct Order {
  std::vector<Quota> quotas;  ///< Those that cover fewer classes come first.
  Steering steering;
  std::vector<ShareLabel> labels;  ///< Parallel to the shares.
  /// Those of a sample, whose proportions the classes should have. Empty without one.
  ClassCounts sampleCounts;

  void addShare(Share share, ShareLabel label) {
    steering.shares.push_back(std::move(share));
    labels.push_back(std::move(label));
  }
};

/// `sources` gets the texts, into which the order points. Throws InputError.
Order readOrder(const Model& model, const OrderText& text, Sources& sources, std::vector<Diagnostic>& warnings);

/// Of the object in slot 0.
Expr attributeOfSelf(ClassId cls, AttributeId attribute, const Type& type);

/// Asks that this part of the attribute's values be `value`.
void addValueShare(Order& order, const Model& model, AttributeId id, const Value& value, double part,
                   bool isFromSample);

/// Adds all that a sample shows and that the order does not say yet. Its strings are withheld, but for those that
/// the model, the order or the bounds file spell out.
void imitate(Order& order, const ObjectModel& sample, const std::optional<Bounds>& file, const Control& control);

/// Any number of objects and links but for the quotas, with the values and switches of a bounds file if there is one.
Problem problemFor(const Order& order, ObjectModel given, const std::optional<Bounds>& file);

/// The quota as a cause of a conflict.
Cause causeOf(const Model& model, const Quota& quota);

}  // namespace specimen
