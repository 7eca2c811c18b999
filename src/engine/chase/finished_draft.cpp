#include "engine/chase/finished_draft.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/chase/chase.hpp"
#include "engine/sampling/own_constraints.hpp"
#include "engine/sampling/sampler.hpp"
#include "model/objects/instances.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

/// Deals out the objects at each end to those that still lack a mandatory partner there.
void addSharedPartners(const Model& model, Draft& draft) {
  for (const EndId to : model.ends.ids()) {
    const std::int64_t lower = model.ends[to].multiplicity.lower();
    if (lower == 0 || !draft.canLink(to)) continue;
    const EndId from = model.opposite(to);
    std::vector<ObjectId> partners = instancesOf(draft.objects(), model.ends[to].cls);
    std::size_t next = 0;
    for (const ObjectId object : instancesOf(draft.objects(), model.ends[from].cls)) {
      std::int64_t missing = lower - std::ssize(draft.partners(object, to));
      for (std::size_t refusals = 0; missing > 0 && refusals < std::min(partners.size(), budgets::draftTries);) {
        next %= partners.size();
        if (!draft.hasRoom(partners[next], from)) {
          partners[next] = partners.back();
          partners.pop_back();
          continue;
        }
        const std::size_t revision = draft.revision();
        draft.link(object, to, partners[next++]);
        if (draft.revision() != revision) --missing;
        if (draft.revision() == revision) ++refusals;
      }
    }
  }
}

/// The values of a domain, the plainest first. Empty past the last.
std::optional<Value> valueAt(const Domain& domain, std::int64_t place) {
  if (place < std::ssize(domain.values)) return domain.values[place];
  place -= std::ssize(domain.values);
  if (!domain.ranges.empty() && place < domain.ranges.front().count()) return plainValue(domain.ranges.front(), place);
  if (!domain.open.empty()) return domain.open.front().plainValue(place + 1);
  if (!domain.collections.empty() && place == 0) return Value::collection(domain.collections.front().kind, {});
  return std::nullopt;
}

/// Hands out the values of one attribute: the plainest that no other object has, while there are such, or else one
/// that is drawn within the attribute's own constraints.
class BlankFiller {
 public:
  BlankFiller(const Demands& demands, AttributeId attribute, Draft& draft, const SearchOptions& options)
      : demands_(demands),
        attribute_(attribute),
        draft_(draft),
        options_(options),
        tester_(demands.model(), options.control),
        random_(options.seed) {}

  void fill() {
    const Model& model = demands_.model();
    // XMI omits a default, so what a given object leaves unset should stay as it reads.
    const bool keepsDefaults =
        model.metamodel && (!model.attributes[attribute_].unsetValue.isNull() ||
                            demands_.bounds().attributes[attribute_].defined.min.value != unlimited);
    const std::vector<ObjectId> blanks = without(
        draft_.blanks(attribute_), [&](ObjectId object) { return keepsDefaults && demands_.facts().contains(object); });
    keys_.expected = ClassCounts(model.classes.size());
    for (const ObjectId object : blanks) ++keys_.expected[draft_.objects()[object].identity->cls];
    for (const ObjectId object : blanks) draft_.give(object, {Path{.attribute = attribute_}, valueFor(object)});
  }

 private:
  Value nextPlainValue() {
    const Domain& domain = draft_.domain(attribute_);
    std::optional<Value> value = valueAt(domain, place_++);
    while (value && !repeats_ && draft_.isTaken(attribute_, *value)) value = valueAt(domain, place_++);
    if (value) return *value;
    repeats_ = true;
    place_ = 1;
    return valueAt(domain, 0).value_or(Value());
  }

  Value valueFor(ObjectId object) {
    const ClassId cls = draft_.objects()[object].identity->cls;
    const auto [conditions, isNew] = conditions_.try_emplace(cls);
    if (isNew) conditions->second = ownConditions(demands_, cls, attribute_, tester_);
    if (Value plain = nextPlainValue(); tester_.meets(conditions->second, plain)) return plain;
    const Sampler& sampler =
        samplers_.try_emplace(cls, demands_, cls, attribute_, keys_.expected[cls], steering_, options_, &keys_)
            .first->second;
    const bool isKey = !keysWith(demands_, cls, attribute_).empty();
    Value drawn = sampler.draw(object, random_);
    for (std::size_t tries = 0; isKey && tries < budgets::draftTries && draft_.isTaken(attribute_, drawn); ++tries)
      drawn = sampler.draw(object, random_);
    return drawn;
  }

  const Demands& demands_;
  AttributeId attribute_;
  Draft& draft_;
  const SearchOptions& options_;
  std::map<ClassId, Conditions> conditions_;  ///< They must outlive the tester.
  ConditionTester tester_;
  Random random_;
  ValueSteering steering_;
  SharedKeys keys_;
  std::map<ClassId, Sampler> samplers_;
  std::int64_t place_ = 0;
  bool repeats_ = false;
};

}  // namespace

ObjectModel finishedDraft(const Demands& demands, const ClassCounts& least, const SearchOptions& options) {
  const Model& model = demands.model();
  const Relaxation none;
  Chase chase(demands, none, least, options.control);
  chase.run();
  const auto chaseAfter = [&](const auto& change) {
    const std::size_t revision = chase.draft().revision();
    change();
    if (chase.draft().revision() != revision) chase.run();
  };
  chaseAfter([&] { addSharedPartners(model, chase.draft()); });

  std::set<AttributeId> defined;
  for (const InvariantId id : model.invariants.ids()) {
    for (const Definition& definition : normalFormOf(model).facts(id).definitions) defined.insert(definition.attribute);
  }
  // The chase computes a defined attribute once those that it is made of have values.
  for (const bool isDefined : {false, true}) {
    chaseAfter([&] {
      for (const AttributeId attribute : demands.storedAttributes()) {
        if (isDefined == defined.contains(attribute)) BlankFiller(demands, attribute, chase.draft(), options).fill();
      }
    });
  }
  return chase.draft().objects();
}

}  // namespace specimen
