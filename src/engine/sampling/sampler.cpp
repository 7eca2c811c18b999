#include "engine/sampling/sampler.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/vectors.hpp"
#include "engine/sampling/key_parts.hpp"
#include "engine/sampling/permutation.hpp"
#include "engine/sampling/value_source.hpp"
#include "engine/values/stored_values.hpp"

namespace specimen {
namespace {

constexpr double usualShareOfUndefined = 0.12;

/// Those of the class and its ancestors, the nearest first.
std::vector<NameWords> namesOfLineage(const Model& model, ClassId cls) {
  std::vector<ClassId> lineage = model.classes[cls].ancestors;
  std::ranges::stable_sort(lineage, std::greater(), [&](ClassId id) { return model.classes[id].ancestors.size(); });
  return mapped(lineage, [&](ClassId id) { return NameWords(unqualified(model.classes[id].name)); });
}

}  // namespace

struct Sampler::State {
  State(const Demands& demands, ClassId cls, AttributeId attribute, std::int64_t objects, const ValueSteering& steering,
        const SearchOptions& options, SharedKeys* shared)
      : tester(demands.model(), options.control),
        bounds(demands.bounds().attributes[attribute]),
        count(std::max<std::int64_t>(objects, 1)),
        salt(scrambled(scrambled(options.seed, attribute.index), cls.index)),
        ordinals(shared != nullptr ? shared->used[attribute] : ownOrdinals) {
    const Model& model = demands.model();
    const Conditions conditions = ownConditions(demands, cls, attribute, tester);
    const auto asked = steering.distributions.find(attribute);
    const ClassId owner = model.attributes[attribute].owner;
    std::int64_t holders = shared != nullptr ? 0 : objects;
    for (const ClassId id : model.classes[owner].descendants) holders += shared != nullptr ? shared->expected[id] : 0;
    const std::vector<NameWords> owners = namesOfLineage(model, cls);
    std::optional<ClassId> keyScope;
    std::vector<NameWords> keyPartners;
    for (const KeyFact& key : keysWith(demands, cls, attribute)) {
      if (distinctPartOf(key, demands, cls, owners, holders, tester) != attribute) continue;
      // Partners help only if they are in each of its keys.
      keyPartners.clear();
      for (const AttributeId part : key.attributes) {
        if (part != attribute && !keyScope) keyPartners.emplace_back(model.attributes[part].name);
      }
      if (!keyScope || model.isKindOf(*keyScope, key.cls)) keyScope = key.cls;
    }
    const bool standsAlone = keyScope && keyPartners.empty();
    source.emplace(Subject{.model = &model,
                           .options = &options,
                           .tester = &tester,
                           .steering = &steering,
                           .type = model.attributes[attribute].type,
                           .domain = domainOf(demands, attribute),
                           .size = bounds.size,
                           .conditions = givenDefined(conditions),
                           .hints = numeralsIn(demands, attribute),
                           .landmarks = constantsComparedWith(demands, attribute),
                           .distribution = asked != steering.distributions.end() ? &asked->second : nullptr,
                           .ecore = model.metamodel ? &model.metamodel->attributes[attribute] : nullptr,
                           .name = NameWords(model.attributes[attribute].name),
                           .owners = owners,
                           .salt = scrambled(options.seed, attribute.index),
                           .isKey = keyScope.has_value(),
                           .keyPartners = std::move(keyPartners),
                           .count = std::max<std::int64_t>(holders, 1)});
    mayBeUndefined = bounds.defined.min.value != unlimited && tester.meets(conditions, Value());
    chooseShareOfUndefined();
    if (asked != steering.distributions.end()) follow(asked->second, conditions);
    if (standsAlone) noteGivenKeys(demands.facts(), *keyScope, attribute);
  }

  void chooseShareOfUndefined() {
    if (!mayBeUndefined) return;
    const auto shareWithout = [&](std::int64_t defined) {
      return std::max(0.0, 1 - static_cast<double>(defined) / static_cast<double>(count));
    };
    // In a key, null agrees with null.
    shareOfUndefined = source->subject().isKey ? 0 : usualShareOfUndefined;
    shareOfUndefined = std::min(shareOfUndefined, shareWithout(bounds.defined.min.value));
    if (bounds.defined.max.value != unlimited)
      shareOfUndefined = std::max(shareOfUndefined, shareWithout(bounds.defined.max.value));
  }

  void follow(const Distribution& distribution, const Conditions& conditions) {
    const auto* weighted = std::get_if<spread::Weighted>(&distribution);
    if (weighted == nullptr) return;
    std::vector<std::pair<Value, double>> possible = filtered(weighted->values, [&](const auto& each) {
      return each.second > 0 && admits(each.first) && tester.meets(conditions, each.first);
    });
    for (auto& [value, weight] : possible) {
      if (value.asNumeric() != nullptr && source->subject().type.is(TypeKind::Real))
        value = Value::real(value.asNumeric()->number);
    }
    if (!possible.empty()) askedShares.emplace(possible);
  }

  void noteGivenKeys(const ObjectModel& given, ClassId scope, AttributeId attribute) {
    for (const ClassId cls : given.model().classes[scope].descendants) {
      for (const ObjectId object : given.objectsOf(cls)) takenKeys.insert(given.field(object, attribute).value);
    }
    takenKeys.erase(Value());
  }

  bool admits(const Value& value) const {
    if (value.isUndefined()) return value.isNull() && bounds.defined.min.value != unlimited;
    const Subject& subject = source->subject();
    if (!hasType(*subject.model, value, subject.type, false) || !subject.domain.contains(value)) return false;
    if (const Collection* collection = value.asCollection()) {
      const std::int64_t size = std::ssize(collection->elements);
      if (size < bounds.size.min.value || (!bounds.size.maxIsGuess && size > bounds.size.max.value)) return false;
    }
    const auto& withheld = subject.steering->withheldStrings;
    if (withheld.empty()) return true;
    bool isWithheld = false;
    forEachBasicValue(value, [&](const Value& basic) {
      isWithheld = isWithheld || (basic.asString() != nullptr && withheld.contains(*basic.asString()));
    });
    return !isWithheld;
  }

  /// Stratified sampling: each run of `count` draws has one quantile from each of `count` equal parts.
  double nextQuantile(Random& random) {
    const std::uint64_t turn = draws++;
    const std::uint64_t part = permuted(turn % count, count, salt + turn / count);
    return std::min((static_cast<double>(part) + random.fraction()) / static_cast<double>(count), 1 - 0x1p-53);
  }

  ConditionTester tester;
  const AttributeBounds& bounds;
  std::uint64_t count;
  std::uint64_t salt;
  std::optional<ValueSource> source;
  std::optional<Choice> askedShares;
  std::unordered_set<Value, ValueHash> takenKeys;
  bool mayBeUndefined = false;
  double shareOfUndefined = 0;
  std::uint64_t draws = 0;
  std::uint64_t ownOrdinals = 0;
  std::uint64_t& ordinals;
};

Sampler::Sampler(const Demands& demands, ClassId cls, AttributeId attribute, std::int64_t count,
                 const ValueSteering& steering, const SearchOptions& options, SharedKeys* shared)
    : state_(std::make_unique<State>(demands, cls, attribute, count, steering, options, shared)) {}

Sampler::Sampler(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

Value Sampler::draw(ObjectId object, Random& random) const {
  State& state = *state_;
  Turn turn{object, object.index, state.nextQuantile(random)};
  if (state.askedShares) return state.askedShares->draw(turn, random);
  if (turn.quantile < state.shareOfUndefined) return {};
  turn.quantile = (turn.quantile - state.shareOfUndefined) / (1 - state.shareOfUndefined);
  for (std::size_t skipped = 0;; ++skipped) {
    turn.ordinal = state.ordinals++;
    Value value = state.source->draw(turn, random);
    if (skipped == state.takenKeys.size() || !state.takenKeys.contains(value)) return value;
  }
}

Value Sampler::drawOther(const Value& current, Random& random, int reach) const {
  State& state = *state_;
  const Turn turn{anyObject(random), state.ordinals++, random.fraction()};
  if (state.askedShares && random.chance(4.0 / (reach + 4))) {
    if (Value asked = state.askedShares->drawOther(current, turn, random, reach); asked != current) return asked;
  }
  if (!current.isNull() && random.chance(std::min(state.shareOfUndefined, usualShareOfUndefined))) return {};
  Value other = state.source->drawOther(current, turn, random, reach);
  return other == current && state.mayBeUndefined ? Value() : other;
}

std::optional<Value> Sampler::drawWithin(const Interval& wanted, Random& random, int reach) const {
  return state_->source->drawWithin(wanted, random, reach);
}

const Interval& Sampler::range() const {
  static const Interval everything;
  const std::optional<NumberSource>& numbers = state_->source->numbers();
  return numbers ? numbers->range() : everything;
}

bool Sampler::admits(const Value& value) const {
  return state_->admits(value);
}

bool Sampler::mayBeUndefined() const {
  return state_->mayBeUndefined;
}

}  // namespace specimen
