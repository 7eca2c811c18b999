#include "engine/values/value_windows.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/budgets.hpp"
#include "engine/reachable_expressions.hpp"
#include "engine/strategies/sparse.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

using ValueSet = std::unordered_set<Value, ValueHash>;

/// The objects whose value of one attribute is open, and what they may take.
struct Holders {
  std::vector<ObjectId> objects;
  Shared<Domain> domain;
  ValueSet taken;  ///< By the other objects.
};

class WindowCutter {
 public:
  WindowCutter(const Demands& demands, Space& space, std::size_t width)
      : model_(demands.model()), space_(space), width_(width), holders_(model_.attributes.size()) {
    for (const ObjectSlot& slot : space.slots) {
      for (std::size_t i = 0; i < slot.fields.size(); ++i)
        note(*slot.identity, model_.classes[slot.identity->cls].attributes[i], slot.fields[i]);
    }
    for (Holders& holders : holders_) {
      holders.objects = interleaved(space, std::move(holders.objects));
      longestLine_ = std::max(longestLine_, holders.objects.size());
    }
    forEachReachable(model_, rootsOf(model_), [&](const Expr& expr) {
      if (const auto* literal = expr.as<node::Literal>()) literals_.insert(literal->value);
    });
  }

  /// Counts through the key's values like the digits of a number, with as many attributes as it takes.
  void handOut(const std::vector<AttributeId>& key) {
    if (std::ranges::any_of(key, [&](AttributeId attribute) { return unique_.contains(attribute); })) return;
    std::size_t stride = 1;
    for (const AttributeId attribute : key) {
      Holders& holders = holders_[attribute];
      const std::size_t count = holders.objects.size();
      if (stride >= count) break;
      std::vector<Value> values = listOf(holders, true);
      if (values.empty()) continue;
      const bool suffices = stride == 1 && values.size() >= count;
      for (std::size_t place = 0; place < count; ++place) {
        // Spreading the values over the whole line puts equal values of joined attributes side by side.
        const std::size_t index = suffices ? place * values.size() / count : place / stride % values.size();
        set(holders.objects[place], attribute, std::make_shared<const Domain>(Domain{.values = {values[index]}}));
      }
      if (suffices) unique_.insert(attribute);
      holders.objects.clear();
      stride *= values.size();
    }
  }

  void narrow(AttributeId attribute) {
    const Holders& holders = holders_[attribute];
    if (holders.objects.empty() || !holders.domain->ranges.empty()) return;
    const std::vector<Value> values = listOf(holders, false);
    if (std::max(values.size(), holders.domain->values.size()) <= budgets::shortList) return;
    Domain common;
    for (const Value& value : holders.domain->values) {
      if (value.isNull() || (literals_.contains(value) && common.values.size() < budgets::literalsInEachWindow))
        common.values.push_back(value);
    }
    const std::size_t count = holders.objects.size();
    const std::size_t block = 2 * width_;
    for (std::size_t first = 0; first < count; first += block) {
      const std::size_t past = std::min(count, first + block);
      const std::size_t from = first * values.size() / count;
      const std::size_t length =
          std::clamp((past * values.size() + count - 1) / count - from, block, budgets::shortList + block);
      Domain window = common;
      for (std::size_t i = 0; i < length; ++i) window.add(values[(from + i) % values.size()]);
      const auto shared = std::make_shared<const Domain>(std::move(window));
      for (std::size_t place = first; place < past; ++place) set(holders.objects[place], attribute, shared);
    }
  }

 private:
  void note(const Identity& object, AttributeId attribute, const Shared<Domain>& domain) {
    if (!domain || !domain->isListable()) return;
    Holders& holders = holders_[attribute];
    if (domain->values.size() == 1 && domain->ranges.empty() && domain->objectsOf.empty()) {
      holders.taken.insert(domain->values.front());
    } else if (!holders.domain || holders.domain == domain) {
      holders.domain = domain;
      holders.objects.push_back(object.id);
    }
  }

  /// The first values of the domain, no more than any attribute has holders.
  std::vector<Value> listOf(const Holders& holders, bool untakenOnly) const {
    std::vector<Value> values = holders.domain->values;
    const auto wanted = static_cast<std::int64_t>(longestLine_ + holders.taken.size());
    for (const Domain::Range& range : holders.domain->ranges) {
      for (std::int64_t place = 0; place < wanted && place < range.count(); ++place)
        values.push_back(plainValue(range, place));
    }
    std::vector<ObjectId> objects;
    for (const ObjectSlot& slot : space_.slots) {
      if (slot.identity && std::ranges::count(holders.domain->objectsOf, slot.identity->cls) > 0)
        objects.push_back(slot.identity->id);
    }
    for (const ObjectId object : interleaved(space_, std::move(objects)))
      values.emplace_back(space_.slots[object].identity);
    std::erase_if(values,
                  [&](const Value& value) { return value.isNull() || (untakenOnly && holders.taken.contains(value)); });
    // An invariant that names a string may well want some object to have it.
    std::ranges::stable_partition(
        values, [&](const Value& value) { return value.asString() != nullptr && literals_.contains(value); });
    if (holders.domain->objectsOf.empty()) values.resize(std::min(values.size(), longestLine_));
    return values;
  }

  void set(ObjectId object, AttributeId attribute, Shared<Domain> domain) {
    fieldOf(model_, space_.slots[object], attribute) = std::move(domain);
  }

  const Model& model_;
  Space& space_;
  std::size_t width_;
  Table<AttributeId, Holders> holders_;
  std::size_t longestLine_ = 0;
  ValueSet literals_;
  std::set<AttributeId> unique_;
};

}  // namespace

void narrowValues(const Demands& demands, Space& space, std::size_t width) {
  space.isUniform = false;
  WindowCutter narrower(demands, space, width);
  for (const auto& key : normalFormOf(demands.model()).likelyKeys()) narrower.handOut(key);
  for (const AttributeId attribute : demands.storedAttributes()) narrower.narrow(attribute);
}

}  // namespace specimen
