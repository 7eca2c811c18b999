#include "jobs/validate/exhaustive/skolem_function.hpp"

#include <algorithm>
#include <numeric>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "ground/values/comparison.hpp"

namespace specimen {
namespace {

constexpr std::uint32_t neverIndex = 0;
constexpr std::uint32_t alwaysIndex = 1;

/// High for a feature that is about these origins and no others.
std::int64_t fitOf(const Origins& about, const std::set<ObjectId>& origins) {
  std::int64_t fit = 0;
  for (const ObjectId slot : std::set(about.begin(), about.end())) fit += origins.contains(slot) ? 1 : -1;
  return fit;
}

Lit withTruth(Lit lit, bool truth) {
  return truth ? lit : !lit;
}

}  // namespace

Observation::Observation(const SourceFeatures& features, const Assignment& source) {
  for (const SourceFeatures::Condition& condition : features.conditions) conditions.push_back(source[condition.holds]);
  for (const SourceFeatures::Measure& measure : features.measures) {
    applies.push_back(source[measure.applies]);
    measures.push_back(applies.back() ? decode(measure.value, source) : Value());
  }
}

SkolemFunction::SkolemFunction(const AllPairs& pairs, const SourceFeatures& features, const SymbolicModel& completion)
    : pairs_(pairs), features_(features), completion_(completion) {
  for (const ObjectId slot : completion.space().slots.ids()) {
    if (!pairs.isSource(slot)) slots_[slot].exists = makeSwitch(completion.exists(slot), {});
  }
  for (const AssociationId association : completion.model().associations.ids()) {
    if (pairs.sides().associations[association] == Side::Source) continue;
    for (const SymbolicLink& link : completion.links(association)) {
      std::vector<ObjectId> needed = link.link->ends;
      if (link.link->object) needed.push_back(*link.link->object);
      links_[association].push_back(
          {makeSwitch(link.guard, std::move(needed)), std::vector<Sym>(link.keys.size(), Sym(Value::integer(0)))});
    }
  }
}

SkolemFunction::Switch SkolemFunction::makeSwitch(Lit actual, std::vector<ObjectId> needed) const {
  Switch part{actual, std::move(needed), Candidates(features_.conditions.size())};
  std::iota(part.candidates.begin(), part.candidates.end(), 0);
  return part;
}

Lit SkolemFunction::matters(Circuit& circuit, const std::vector<ObjectId>& needed) const {
  return circuit.all(mapped(needed, [&](ObjectId slot) { return completion_.exists(slot); }));
}

Lit SkolemFunction::canAgree(const Switch& part, const Observation& source) {
  const auto holding =
      std::ranges::count_if(part.candidates, [&](std::uint32_t each) { return source.conditions[each]; });
  return holding > 0 && holding < std::ssize(part.candidates) ? always : withTruth(part.actual, holding > 0);
}

SkolemFunction::Expectation SkolemFunction::expect(Circuit& circuit, const Observation& source) const {
  Expectation expectation;
  for (const auto& [slot, rule] : slots_) {
    for (const auto& [place, field] : rule.fields) expectOf(circuit, slot, field, source, expectation);
  }
  for (const auto& [association, rules] : links_) {
    for (const LinkRule& rule : rules) expectOf(circuit, rule.exists, source, expectation);
  }
  // A slot is to keep its role, and to play it whenever it may, so that no second slot takes a share of it.
  for (const auto& [slot, rule] : slots_) expectation.needs.push_back(canAgree(rule.exists, source));
  for (const bool wasSeen : {true, false}) {
    for (const auto& [slot, rule] : slots_) {
      if (rule.wasSeen == wasSeen) expectation.soft.push_back(withTruth(rule.exists.actual, wasSeen));
    }
  }
  return expectation;
}

void SkolemFunction::expectOf(Circuit& circuit, const Switch& part, const Observation& source,
                              Expectation& expectation) const {
  const Lit relevant = matters(circuit, part.needed);
  const Lit agrees = canAgree(part, source);
  if (agrees != always) {
    expectation.needs.push_back(circuit.implies(relevant, agrees));
  } else if (std::ranges::all_of(part.needed,
                                 [&](ObjectId slot) { return pairs_.isSource(slot) || slots_.at(slot).wasSeen; })) {
    expectation.soft.push_back(circuit.implies(relevant, withTruth(part.actual, source.conditions[part.likeliest])));
  }
}

void SkolemFunction::expectOf(Circuit& circuit, ObjectId slot, const Copy& field, const Observation& source,
                              Expectation& expectation) const {
  const auto takes = [&](const Value& value) { return equal(circuit, field.actual, Sym(value)); };
  std::vector<Lit> ways;
  for (const std::uint32_t candidate : field.candidates) {
    if (source.applies[candidate]) ways.push_back(takes(source.measures[candidate]));
  }
  if (field.constant) ways.push_back(takes(*field.constant));
  std::vector<Lit> optionsAgree{Lit::of(!field.options.empty())};
  for (const auto& [value, option] : field.options) optionsAgree.push_back(canAgree(option, source));
  ways.push_back(circuit.all(std::move(optionsAgree)));
  const Lit exists = completion_.exists(slot);
  expectation.needs.push_back(circuit.implies(exists, circuit.any(std::move(ways))));
  if (field.likeliest) {
    expectation.soft.push_back(
        circuit.implies(exists, source.applies[*field.likeliest] ? takes(source.measures[*field.likeliest]) : never));
  } else if (field.constant) {
    expectation.soft.push_back(circuit.implies(exists, takes(*field.constant)));
  }
}

void SkolemFunction::learn(const Observation& source, const Assignment& example) {
  for (auto& [slot, rule] : slots_) {
    filter(rule.exists, source, example);
    if (!example[rule.exists.actual]) continue;
    if (!rule.wasSeen) meet(slot, example);
    for (auto& [place, field] : rule.fields) filter(field, source, example);
  }
  chooseMeasures(source, example);
  tellTwinsApart(example);
  for (auto& [slot, rule] : slots_) {
    choose(rule.exists, {slot});
    for (auto& [place, field] : rule.fields) {
      for (auto& [value, option] : field.options) choose(option, {slot});
    }
  }
  for (auto& [association, rules] : links_) {
    for (std::size_t i = 0; i < rules.size(); ++i) {
      filter(rules[i].exists, source, example);
      choose(rules[i].exists, rules[i].exists.needed);
      for (Sym& key : rules[i].keys) key = Sym(decode(completion_.links(association)[i].keys.front(), example));
    }
  }
}

void SkolemFunction::filter(Switch& part, const Observation& source, const Assignment& example) const {
  if (!std::ranges::all_of(part.needed, [&](ObjectId slot) { return example[completion_.exists(slot)]; })) return;
  std::erase_if(part.candidates, [&](std::uint32_t each) { return source.conditions[each] != example[part.actual]; });
}

void SkolemFunction::filter(Copy& field, const Observation& source, const Assignment& example) const {
  const Value value = decode(field.actual, example);
  std::erase_if(field.candidates,
                [&](std::uint32_t each) { return !source.applies[each] || source.measures[each] != value; });
  if (field.constant != value) field.constant.reset();
  for (auto& [option, part] : field.options) filter(part, source, example);
  if (std::ranges::any_of(field.options, [](const auto& option) { return option.second.candidates.empty(); }))
    field.options.clear();
}

void SkolemFunction::meet(ObjectId slot, const Assignment& example) {
  const Model& model = completion_.model();
  SlotRule& rule = slots_[slot];
  rule.wasSeen = true;
  const std::vector<AttributeId>& attributes = model.classes[completion_.space().slots[slot].identity->cls].attributes;
  for (std::size_t place = 0; place < attributes.size(); ++place) {
    const Attribute& attribute = model.attributes[attributes[place]];
    if (attribute.derivation) continue;
    Copy& field = rule.fields[place] = {attributes[place], completion_.field(slot, attributes[place])};
    field.constant = decode(field.actual, example);
    for (std::uint32_t each = 0; each < features_.measures.size(); ++each) {
      if (conforms(model, features_.measures[each].type, attribute.type)) field.candidates.push_back(each);
    }
    if (!field.actual.isChoice() ||
        (field.actual.cases().size() > budgets::fewOptions && !holdsObjects(model, attribute.type)))
      continue;
    for (const Case& option : field.actual.cases())
      field.options.emplace_back(*option.value(), makeSwitch(option.guard, {slot}));
  }
}

/// The source objects that the transformation links the slot to, directly or through one of its own objects.
std::set<ObjectId> SkolemFunction::tracedFrom(ObjectId slot, const Assignment& example) const {
  std::set<ObjectId> reached{slot};
  std::set<ObjectId> sources;
  for (int steps = 0; steps < 2 && sources.empty(); ++steps) {
    const std::set<ObjectId> from = reached;
    for (const auto& [association, rules] : links_) {
      if (pairs_.sides().associations[association] != Side::Transformation) continue;
      for (const LinkRule& rule : rules) {
        const std::vector<ObjectId>& ends = rule.exists.needed;
        if (!example[rule.exists.actual] ||
            std::ranges::none_of(ends, [&](ObjectId end) { return from.contains(end); }))
          continue;
        for (const ObjectId end : ends) (pairs_.isSource(end) ? sources : reached).insert(end);
      }
    }
  }
  return sources;
}

/// In how many values the measures of one kind differ from the attribute, over the objects of the slot's class.
std::int64_t SkolemFunction::misfitOf(std::size_t kind, ObjectId slot, AttributeId attribute, const Observation& source,
                                      const Assignment& example) const {
  std::map<Value, std::int64_t> surplus;
  for (const Item& object : completion_.instances(completion_.space().slots[slot].identity->cls)) {
    if (example[object.guard]) ++surplus[decode(completion_.field(identityOf(object).id, attribute), example)];
  }
  for (std::size_t each = 0; each < features_.measures.size(); ++each) {
    if (features_.measures[each].kind == kind && source.applies[each]) --surplus[source.measures[each]];
  }
  return std::accumulate(surplus.begin(), surplus.end(), std::int64_t{0},
                         [](std::int64_t sum, const auto& entry) { return sum + std::abs(entry.second); });
}

/// Where several measures have a field's value, the likeliest is about the slot's origins, is of a kind that explains
/// the whole attribute, and is not copied by another slot.
void SkolemFunction::chooseMeasures(const Observation& source, const Assignment& example) {
  std::set<std::pair<AttributeId, std::uint32_t>> copied;
  for (auto& [slot, rule] : slots_) {
    if (!example[rule.exists.actual]) continue;
    rule.origins = tracedFrom(slot, example);
    for (auto& [place, field] : rule.fields) {
      std::optional<std::tuple<std::int64_t, bool, bool, std::int64_t, std::uint32_t>> best;
      for (const std::uint32_t each : field.candidates) {
        const SourceFeatures::Measure& measure = features_.measures[each];
        const std::tuple unlikeliness{-fitOf(measure.origins, rule.origins), field.likeliest != each,
                                      copied.contains({field.attribute, each}),
                                      misfitOf(measure.kind, slot, field.attribute, source, example), each};
        best = std::min(best.value_or(unlikeliness), unlikeliness);
      }
      field.likeliest = best ? std::optional(std::get<std::uint32_t>(*best)) : std::nullopt;
      if (!best) continue;
      copied.emplace(field.attribute, *field.likeliest);
      const Origins& origins = features_.measures[*field.likeliest].origins;
      if (rule.origins.empty()) rule.origins.insert(origins.begin(), origins.end());
    }
  }
}

/// Slots of a class that have the same origins, such as the columns for one inherited property, also come from what
/// their single partners in the target come from.
void SkolemFunction::tellTwinsApart(const Assignment& example) {
  const Model& model = completion_.model();
  const auto classOf = [&](ObjectId slot) { return completion_.space().slots[slot].identity->cls; };
  std::set<std::pair<ClassId, std::set<ObjectId>>> seen;
  for (const auto& [slot, rule] : slots_) {
    if (example[rule.exists.actual] && !seen.emplace(classOf(slot), rule.origins).second)
      withTwins_.insert(classOf(slot));
  }
  for (const auto& [association, rules] : links_) {
    const std::vector<EndId>& ends = model.associations[association].ends;
    if (pairs_.sides().associations[association] != Side::Target || ends.size() != 2) continue;
    for (const LinkRule& link : rules) {
      for (const std::size_t own : {0U, 1U}) {
        const ObjectId slot = link.exists.needed[own];
        if (!example[link.exists.actual] || !withTwins_.contains(classOf(slot)) ||
            model.ends[ends[1 - own]].multiplicity.isMany())
          continue;
        const std::set<ObjectId> inherited = slots_[link.exists.needed[1 - own]].origins;
        slots_[slot].origins.insert(inherited.begin(), inherited.end());
      }
    }
  }
}

void SkolemFunction::choose(Switch& part, const std::vector<ObjectId>& slots) const {
  std::set<ObjectId> origins;
  std::size_t mostOfOneSlot = 0;
  bool isTwin = false;
  for (const ObjectId slot : slots) {
    const std::set<ObjectId> own = pairs_.isSource(slot) ? std::set{slot} : slots_.at(slot).origins;
    origins.insert(own.begin(), own.end());
    mostOfOneSlot = std::max(mostOfOneSlot, own.size());
    isTwin = isTwin || withTwins_.contains(completion_.space().slots[slot].identity->cls);
  }
  const auto fit = [&](std::uint32_t each) { return fitOf(features_.conditions[each].origins, origins); };
  const std::uint32_t best = *std::ranges::max_element(part.candidates, {}, fit);
  // A link that is a part of a slot's role never changes. A feature that has never held may explain nothing.
  const bool isPartOfRole = slots.size() > 1 && (isTwin || origins.size() == mostOfOneSlot);
  const std::uint32_t plainest = part.candidates.front();
  const bool staysConstant = (plainest == neverIndex && fit(best) < 2) || (plainest <= alwaysIndex && isPartOfRole);
  part.likeliest = staysConstant ? plainest : best;
}

Sym SkolemFunction::valueOf(Circuit& circuit, const Copy& field) const {
  if (field.likeliest) return features_.measures[*field.likeliest].value;
  Sym value(field.constant.value_or(Value()));
  if (field.constant) return value;
  for (const auto& [option, part] : field.options)
    value = specimen::choose(circuit, features_.conditions[part.likeliest].holds, Sym(option), value);
  return value;
}

Content SkolemFunction::apply(Circuit& circuit, Content source) const {
  for (const auto& [slot, rule] : slots_) {
    source.exists[slot] = rule.wasSeen ? features_.conditions[rule.exists.likeliest].holds : never;
    std::ranges::fill(source.fields[slot], Sym());
    for (const auto& [place, field] : rule.fields) source.fields[slot][place] = valueOf(circuit, field);
  }
  for (const auto& [association, rules] : links_) {
    for (std::size_t i = 0; i < rules.size(); ++i) {
      const SourceFeatures::Condition& feature = features_.conditions[rules[i].exists.likeliest];
      std::vector<Lit> conditions{feature.holds};
      for (const ObjectId slot : rules[i].exists.needed) conditions.push_back(source.exists[slot]);
      SymbolicLink& link = source.links[association][i];
      link.guard = circuit.all(std::move(conditions));
      link.keys = feature.keys.size() == link.keys.size() ? feature.keys : rules[i].keys;
    }
  }
  return source;
}

}  // namespace specimen
