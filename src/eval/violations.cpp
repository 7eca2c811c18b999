#include "eval/violations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/combinations.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "eval/evaluation.hpp"
#include "eval/indexes/reachability.hpp"
#include "model/navigation.hpp"
#include "model/net.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

using Violations = std::vector<Violation>;

void append(Violations& all, Violations more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

const std::string& nameOf(const Evaluator& evaluator, ObjectId id) {
  return evaluator.objects()[id].identity->name;
}

template <class Ids>
std::vector<std::string> namesOf(const Evaluator& evaluator, const Ids& ids) {
  return mapped(ids, [&](ObjectId id) { return nameOf(evaluator, id); });
}

Violation at(const Model& model, EndId end, ViolationKind kind, std::vector<std::string> objects, std::string detail) {
  return {kind, model.nameOf(end), model.ends[end].span, std::move(objects), std::move(detail)};
}

std::string countDetail(const End& end, const Multiplicity& multiplicity, std::size_t count, std::string_view where) {
  return fmt::format("has {} {}{}, needs {}", count, end.role, where, toString(multiplicity));
}

std::string underText(const std::vector<Value>& qualifiers) {
  const auto texts = mapped(qualifiers, [](const Value& value) { return toString(value); });
  return texts.empty() ? "" : fmt::format(" under [{}]", fmt::join(texts, ", "));
}

/// Those at the other end that may have a wrong number of partners. Simple links need only be counted.
Among suspectsOf(const ObjectModel& objects, EndId end, const Multiplicity& multiplicity) {
  const Model& model = objects.model();
  if (!hasSimpleLinks(model, model.ends[end].association)) return std::nullopt;
  const EndId from = model.opposite(end);
  std::vector<ObjectId> suspects;
  for (const ClassId cls : model.classes[model.ends[from].cls].descendants) {
    for (const ObjectId id : objects.objectsOf(cls)) {
      if (!multiplicity.allows(static_cast<std::int64_t>(objects.countAt(from, id)))) suspects.push_back(id);
    }
  }
  std::ranges::sort(suspects);
  return suspects;
}

/// Objects with the same fault share a violation.
Violations binaryViolations(Evaluator& evaluator, EndId end, const Multiplicity& multiplicity, const Among& among) {
  const Model& model = evaluator.objects().model();
  const EndId from = model.opposite(end);
  const bool countsRepeats = model.ends[end].position == 1 && mayRepeatLinks(model, model.ends[end].association);
  std::map<std::string, std::vector<std::string>> byDetail;
  const Among suspects = among ? among : suspectsOf(evaluator.objects(), end, multiplicity);
  for (const ObjectId source : instancesAmong(evaluator, model.ends[from].cls, suspects)) {
    std::map<std::vector<Value>, std::multiset<ObjectId>> byKey;
    for (const Partner& partner : evaluator.partners(from, end, source)) {
      auto& reached = byKey[{partner.qualifiers.begin(), partner.qualifiers.end()}];
      if (countsRepeats || !reached.contains(partner.object)) reached.insert(partner.object);
    }
    if (byKey.empty()) byKey.emplace();
    for (const auto& [qualifiers, reached] : byKey) {
      if (multiplicity.allows(std::ssize(reached))) continue;
      byDetail[countDetail(model.ends[end], multiplicity, reached.size(), underText(qualifiers))].push_back(
          nameOf(evaluator, source));
    }
  }
  Violations found;
  for (auto& [detail, names] : byDetail) {
    found.push_back(at(model, end, ViolationKind::Multiplicity, std::move(names), detail));
  }
  return found;
}

/// One violation a combination. Those without any link may be far more than the links, so only the first are listed.
Violations naryViolations(Evaluator& evaluator, EndId end, const Multiplicity& multiplicity) {
  const Model& model = evaluator.objects().model();
  const End& counted = model.ends[end];
  std::map<std::vector<ObjectId>, std::size_t> counts;
  for (Link& link : evaluator.links(counted.association)) {
    link.ends.erase(link.ends.begin() + counted.position);
    ++counts[link.ends];
  }
  Violations found;
  const auto report = [&](const std::vector<ObjectId>& others, std::size_t count) {
    found.push_back(at(model, end, ViolationKind::Multiplicity, namesOf(evaluator, others),
                       "the combination " + countDetail(counted, multiplicity, count, "")));
  };
  for (const auto& [others, count] : counts) {
    if (!multiplicity.allows(static_cast<std::int64_t>(count))) report(others, count);
  }
  if (multiplicity.allows(0)) return found;

  std::vector<std::vector<ObjectId>> choices;
  for (const EndId other : model.associations[counted.association].ends) {
    if (other != end) choices.push_back(evaluator.instances(model.ends[other].cls));
  }
  const std::size_t most = found.size() + limits::shownDiagnostics;
  forEachCombination(choices, [&](const std::vector<ObjectId>& others) {
    if (counts.contains(others)) return true;
    if (found.size() == most) {
      found.back().detail += "; so do further combinations";
      return false;
    }
    report(others, 0);
    return true;
  });
  return found;
}

Violations subsetViolationsAmong(Evaluator& evaluator, EndId end, const Among& among) {
  const Model& model = evaluator.objects().model();
  if (model.associations[model.ends[end].association].ends.size() != 2) return {};
  const EndId from = model.opposite(end);
  Violations found;
  for (const EndId superset : model.ends[end].subsets) {
    for (const ObjectId source : instancesAmong(evaluator, model.ends[from].cls, among)) {
      std::set<ObjectId> missing;
      for (const Partner& partner : evaluator.partners(from, end, source)) missing.insert(partner.object);
      if (missing.empty()) continue;
      for (const Partner& partner : evaluator.partners(model.opposite(superset), superset, source)) {
        missing.erase(partner.object);
      }
      if (missing.empty()) continue;
      found.push_back(at(model, end, ViolationKind::Subsets, namesOf(evaluator, missing),
                         fmt::format("in {0}.{1}, but not in {0}.{2}", nameOf(evaluator, source), model.ends[end].role,
                                     model.ends[superset].role)));
    }
  }
  return found;
}

struct PartLink {
  AssociationId association;
  ObjectId whole;
  ObjectId part;
};

std::vector<PartLink> partLinks(const ObjectModel& objects, bool withAggregations, const Among& parts) {
  const Model& model = objects.model();
  std::vector<PartLink> found;
  for (const AssociationId association : model.associations.ids()) {
    if (!isPartWhole(model, association)) continue;
    if (!withAggregations && model.associations[association].kind != AssociationKind::Composition) continue;
    const auto add = [&](const std::vector<const Link*>& links) {
      for (const Link* link : links) found.push_back({association, link->ends[0], link->ends[1]});
    };
    if (!parts) {
      add(objects.links(association));
      continue;
    }
    for (const ObjectId part : *parts) add(objects.linksAt(model.associations[association].ends[1], part));
  }
  return found;
}

/// With their wholes, at any remove.
std::vector<ObjectId> withWholes(const ObjectModel& objects, bool withAggregations, std::vector<ObjectId> parts) {
  std::set<ObjectId> all(parts.begin(), parts.end());
  while (!parts.empty()) {
    for (const PartLink& link : partLinks(objects, withAggregations, std::exchange(parts, {}))) {
      if (all.insert(link.whole).second) parts.push_back(link.whole);
    }
  }
  return {all.begin(), all.end()};
}

std::vector<ObjectId> violatorsAmong(Evaluator& evaluator, InvariantId invariant, const Among& among) {
  const Invariant& declared = evaluator.objects().model().invariants[invariant];
  if (!among || declared.existential || declared.variableCount != 1) return evaluator.violators(invariant);
  return without(instancesAmong(evaluator, declared.context, among), [&](ObjectId id) {
    const Value self(evaluator.objects()[id].identity);
    return evaluator.evaluateLasting(declared.body, {&self, 1}).isTrue();
  });
}

Violation ofParts(const Model& model, AssociationId association, std::vector<std::string> objects, std::string detail) {
  const Association& declared = model.associations[association];
  return {ViolationKind::Composition, declared.name, declared.span, std::move(objects), std::move(detail)};
}

}  // namespace

std::vector<ObjectId> instancesAmong(Evaluator& evaluator, ClassId cls, const Among& among) {
  if (!among) return evaluator.instances(cls);
  const ObjectModel& objects = evaluator.objects();
  auto ids = filtered(*among, [&](ObjectId id) { return objects.model().isKindOf(objects[id].identity->cls, cls); });
  std::ranges::sort(ids, {}, [&](ObjectId id) { return Value(objects[id].identity); });
  return ids;
}

Violations findViolations(Evaluator& evaluator, const Suspects& suspects) {
  Violations found;
  for (const auto& [end, among] : suspects.ends) {
    append(found, violationsOf(evaluator, end, evaluator.objects().model().ends[end].multiplicity, among));
    append(found, subsetViolationsAmong(evaluator, end, among));
  }
  if (!suspects.parts.empty()) {
    append(found, sharingViolations(evaluator, suspects.parts));
    append(found, cycleViolations(evaluator, true, suspects.parts));
  }
  for (const auto& [invariant, among] : suspects.invariants) append(found, violationsOf(evaluator, invariant, among));
  return found;
}

Violations findViolations(Evaluator& evaluator) {
  const Model& model = evaluator.objects().model();
  Violations found;
  for (const EndId end : model.ends.ids()) {
    append(found, multiplicityViolations(evaluator, end));
    append(found, subsetViolations(evaluator, end));
    append(found, redefinitionViolations(evaluator, end));
  }
  append(found, sharingViolations(evaluator));
  append(found, cycleViolations(evaluator, true));
  for (const InvariantId invariant : model.invariants.ids()) append(found, violationsOf(evaluator, invariant));
  return found;
}

Violations violationsOf(Evaluator& evaluator, InvariantId invariant, const Among& among) {
  const Model& model = evaluator.objects().model();
  const Invariant& declared = model.invariants[invariant];
  const auto violators = violatorsAmong(evaluator, invariant, among);
  if (declared.existential ? evaluator.holds(invariant) : violators.empty()) return {};
  if (isNetClass(model, declared.context)) return {{ViolationKind::Invariant, model.nameOf(invariant), declared.span}};
  if (declared.isImplied())
    return {{ViolationKind::Multiplicity, model.nameOf(invariant), declared.span, namesOf(evaluator, violators),
             declared.rule}};
  return {{ViolationKind::Invariant, model.nameOf(invariant), declared.span, namesOf(evaluator, violators),
           declared.existential ? "no object satisfies it" : ""}};
}

Violations multiplicityViolations(Evaluator& evaluator, EndId end) {
  return violationsOf(evaluator, end, evaluator.objects().model().ends[end].multiplicity);
}

Violations violationsOf(Evaluator& evaluator, EndId end, const Multiplicity& multiplicity, const Among& among) {
  const Model& model = evaluator.objects().model();
  const End& declared = model.ends[end];
  const auto isAnyNumber = [](const Multiplicity::Range& range) { return range.lower == 0 && !range.upper; };
  if (std::ranges::any_of(multiplicity.ranges, isAnyNumber)) return {};
  const bool isBinary = model.associations[declared.association].ends.size() == 2;
  return isBinary ? binaryViolations(evaluator, end, multiplicity, among)
                  : naryViolations(evaluator, end, multiplicity);
}

Violations subsetViolations(Evaluator& evaluator, EndId end) {
  return subsetViolationsAmong(evaluator, end, {});
}

Violations redefinitionViolations(Evaluator& evaluator, EndId end) {
  const ObjectModel& objects = evaluator.objects();
  const Model& model = objects.model();
  std::vector<ObjectId> misplaced;
  for (const ClassId cls : model.classes[model.ends[end].cls].descendants) {
    if (admits(model, end, cls)) continue;
    for (const ObjectId id : objects.objectsOf(cls)) {
      if (!objects.linksAt(end, id).empty()) misplaced.push_back(id);
    }
  }
  if (misplaced.empty()) return {};
  return {at(model, end, ViolationKind::Redefines, namesOf(evaluator, misplaced),
             "must be linked by the association that redefines this one")};
}

Violations sharingViolations(Evaluator& evaluator, const Among& among) {
  const Model& model = evaluator.objects().model();
  std::vector<PartLink> all = partLinks(evaluator.objects(), false, among);
  std::ranges::stable_sort(all, {}, &PartLink::part);
  Violations found;
  for (auto next = all.begin(); next != all.end();) {
    const ObjectId part = next->part;
    const std::span links(next, std::find_if(next, all.end(), [&](const PartLink& link) { return link.part != part; }));
    next += std::ssize(links);
    for (auto second = links.begin(); second != links.end(); ++second) {
      const auto first = std::find_if(links.begin(), second, [&](const PartLink& earlier) {
        return !mayShareParts(model, earlier.association, second->association);
      });
      if (first == second) continue;
      found.push_back(
          ofParts(model, second->association, {nameOf(evaluator, part)},
                  fmt::format("is part of both {} (by {}) and {}", nameOf(evaluator, first->whole),
                              model.associations[first->association].name, nameOf(evaluator, second->whole))));
      break;
    }
  }
  return found;
}

Violations cycleViolations(Evaluator& evaluator, bool withAggregations, const Among& among) {
  const Among parts = among ? Among(withWholes(evaluator.objects(), withAggregations, *among)) : std::nullopt;
  const auto links = partLinks(evaluator.objects(), withAggregations, parts);
  if (links.empty()) return {};
  const auto vertexOf = [&](ObjectId id) {
    return parts ? static_cast<std::uint32_t>(std::ranges::lower_bound(*parts, id) - parts->begin()) : id.index;
  };
  const Arcs arcs =
      mapped(links, [&](const PartLink& link) { return std::pair(vertexOf(link.whole), vertexOf(link.part)); });
  const auto component = strongComponentsOf(parts ? parts->size() : evaluator.objects().idLimit(), arcs);

  std::map<std::size_t, std::pair<AssociationId, std::set<ObjectId>>> cycles;
  for (const PartLink& link : links) {
    if (component[vertexOf(link.whole)] != component[vertexOf(link.part)]) continue;
    auto& [association, members] = cycles[component[vertexOf(link.part)]];
    association = link.association;
    members.insert(link.part);
  }
  Violations found;
  for (const auto& [index, cycle] : cycles) {
    found.push_back(ofParts(evaluator.objects().model(), cycle.first, namesOf(evaluator, cycle.second),
                            "is part of itself, directly or through others"));
  }
  return found;
}

}  // namespace specimen
