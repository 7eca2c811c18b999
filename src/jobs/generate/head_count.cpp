#include "jobs/generate/head_count.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/explain/causes.hpp"
#include "engine/explain/core.hpp"
#include "engine/optimise/soft_constraints.hpp"

namespace specimen {
namespace {

constexpr auto mostGenerated = static_cast<std::int64_t>(limits::generatedObjects);

/// Not negative where `larger` is at least `smaller`.
Inequality notBelow(LinearSum larger, const LinearSum& smaller) {
  return {larger.add(smaller, -1)};
}

LinearSum scaled(const LinearSum& sum, std::int64_t factor) {
  return LinearSum().add(sum, factor);
}

std::int64_t wholeCount(double count) {
  return std::llround(std::min(count, static_cast<double>(mostGenerated)));
}

/// Counting takes the given objects of a class together, and the given links of an association.
Cause causeOfFacts(const Demands& demands, const Requirements& facts) {
  const Model& model = demands.model();
  const Requirement& first = facts.front();
  const bool areLinks = first.need == Need::GivenLink;
  const std::string& name = areLinks ? model.associations[first.id<AssociationId>()].name
                                     : model.classes[demands.facts()[first.id<ObjectId>()].identity->cls].name;
  return {CauseKind::Fact, name, fmt::format("{} {} are given", facts.size(), areLinks ? "links" : "objects"),
          causeOf(demands, first).span};
}

}  // namespace

HeadCount::HeadCount(const Demands& demands, const std::vector<Quota>& quotas,
                     const std::vector<KeyCapacity>& capacities, const Control& control)
    : demands_(demands), quotas_(quotas), system_(control), terms_(stateCounts(demands, {}, system_)) {
  const auto isLeftToQuota = [&](const Requirement& each) {
    if (each.need == Need::NonEmpty) return true;
    return (each.need == Need::ClassMin || each.need == Need::ClassMax) &&
           std::ranges::any_of(
               quotas, [&](const Quota& quota) { return quota.isOfOneClass() && quota.covers(each.id<ClassId>()); });
  };
  for (std::size_t group = 0; group < terms_.blamed.size(); ++group) {
    if (std::ranges::none_of(terms_.blamed[group], isLeftToQuota)) required_[group] = {terms_.blamed[group]};
  }
  for (const KeyCapacity& capacity : capacities) {
    Inequality fits = notBelow({.constant = capacity.values}, instancesOf(capacity.cls));
    for (const ClassId cls : capacity.unlessEmpty) fits.unless.push_back(scaled(instancesOf(cls), -1));
    required_[system_.addGroup({&fits, 1})] = {capacity.blamed};
  }
  for (const Quota& quota : quotas) required_[between(sumOf(quota.classes), quota.count, quota.count)].quota = &quota;
}

LinearSum HeadCount::sumOf(const std::vector<ClassId>& classes) const {
  LinearSum sum;
  for (const ClassId cls : classes) sum.add(terms_.objects[cls]);
  return sum;
}

std::size_t HeadCount::between(const LinearSum& count, std::int64_t least, std::int64_t most) {
  const std::vector<Inequality> both{notBelow(count, {.constant = least}), notBelow({.constant = most}, count)};
  return system_.addGroup(both);
}

Verdict HeadCount::check(const Groups& groups) {
  return system_.check(groups, budget_);
}

std::optional<Conflict> HeadCount::conflict() {
  budget_ = budgets::effortPerRareQuery;
  if (check(mapped(required_, [](const auto& entry) { return entry.first; })) != Verdict::Unsatisfiable)
    return std::nullopt;
  Conflict conflict;
  Groups suspects = system_.core();
  // What holds in every object model is no cause, and stays in force.
  for (const auto& [group, blame] : required_) {
    if (blame.requirements.empty() && blame.quota == nullptr) suspects.push_back(group);
  }
  // The quotas go first, since a conflict among the model's own rules says more.
  for (const auto& [group, blame] : required_ | std::views::reverse) {
    if (std::ranges::count(suspects, group) == 0 || (blame.requirements.empty() && blame.quota == nullptr)) continue;
    Groups rest = suspects;
    std::erase(rest, group);
    const Verdict verdict = check(rest);
    if (verdict == Verdict::Unsatisfiable) suspects = std::move(rest);
    if (verdict == Verdict::OutOfBudget) conflict.isMinimal = false;
  }
  std::ranges::sort(suspects);
  Requirements requirements;
  std::vector<Cause> given;
  for (const std::size_t group : suspects) {
    const Requirements& own = required_[group].requirements;
    if (own.size() > 1 && own.front().isGiven()) {
      given.push_back(causeOfFacts(demands_, own));
    } else {
      requirements = unionOf(requirements, own);
    }
  }
  conflict.causes = mapped(requirements, [&](const Requirement& each) { return causeOf(demands_, each); });
  std::ranges::move(given, std::back_inserter(conflict.causes));
  for (const std::size_t group : suspects) {
    if (const Quota* quota = required_[group].quota) conflict.causes.push_back(causeOf(demands_.model(), *quota));
  }
  return conflict;
}

void HeadCount::prefer(Groups soft) {
  const auto tryAll = [this](const Groups& all) { return check(all); };
  if (relaxByCores(system_, kept_, soft, GiveUp::Last, tryAll) == Verdict::Satisfiable)
    kept_.insert(kept_.end(), soft.begin(), soft.end());
}

/// If the objects have on average the fewest or the most partners that they may, all have the same number.
HeadCount::Groups HeadCount::roomForLinks() {
  constexpr std::int64_t fifths = 5;
  const Model& model = demands_.model();
  Groups groups;
  for (const PartnerBound& bound : partnerBoundsOf(demands_)) {
    if (bound.upper == bound.lower || std::max(bound.lower, bound.upper.value_or(0)) > mostGenerated) continue;
    const LinearSum links = scaled(terms_.links[model.ends[bound.end].association], fifths);
    const LinearSum sources = instancesOf(model.ends[model.opposite(bound.end)].cls);
    const std::int64_t width = bound.upper ? *bound.upper - bound.lower : mostGenerated;
    std::vector<Inequality> room;
    if (bound.lower > 0) room.push_back(notBelow(links, scaled(sources, fifths * bound.lower + (width > 1 ? 2 : 1))));
    if (bound.upper) room.push_back(notBelow(scaled(sources, fifths * *bound.upper - width), links));
    if (!room.empty()) groups.push_back(system_.addGroup(room));
  }
  return groups;
}

/// Asks for ever narrower bands around the wishes.
void HeadCount::approach(Proportions wished) {
  Table<ClassId, bool> isSettled(wished.size());
  const std::vector<ClassId> classes =
      filtered(wished.ids(), [&](ClassId cls) { return demands_.model().classes[cls].hasObjects(); });
  const auto bandOf = [&](ClassId cls, double factor) {
    const std::int64_t middle = wholeCount(wished[cls]);
    const std::int64_t slack = factor > 1 && middle > 0 ? 1 : 0;
    return between(terms_.objects[cls], std::min(wholeCount(wished[cls] / factor), middle - slack),
                   std::max(wholeCount(wished[cls] * factor), middle + slack));
  };
  for (const double factor : {4.0, 2.0, 1.3, 1.05, 1.0}) {
    budget_ = budgets::effortPerBand;
    const std::vector<ClassId> open = without(classes, [&](ClassId cls) { return isSettled[cls]; });
    const Groups bands = mapped(open, [&](ClassId cls) { return bandOf(cls, factor); });
    prefer(bands);
    if (factor < 2) continue;
    // A class that cannot come near its wish comes as near as it can, and the others share what it leaves.
    for (std::size_t index = 0; index < open.size(); ++index) {
      if (std::ranges::count(kept_, bands[index]) > 0) continue;
      const LinearSum& count = terms_.objects[open[index]];
      const std::int64_t present = system_.valueOf(count);
      const std::int64_t wish = wholeCount(wished[open[index]]);
      prefer({between(count, std::min(present, wish), std::max(present, wish))});
      system_.minimise(scaled(count, present < wish ? -1 : 1), budget_);
      const std::int64_t nearest = system_.valueOf(count);
      prefer({between(count, nearest, nearest)});
      wished[open[index]] = static_cast<double>(nearest);
      isSettled[open[index]] = true;
    }
    scaleToQuotas(wished, quotas_, isSettled);
  }
}

Census HeadCount::census(const ClassCounts& sample, const std::set<ClassId>& dead) {
  const Model& model = demands_.model();
  budget_ = budgets::effortPerRareQuery;
  kept_ = mapped(required_, [](const auto& entry) { return entry.first; });
  const LinearSum all = sumOf(filtered(model.classes.ids(), [](ClassId) { return true; }));
  kept_.push_back(between(all, 0, mostGenerated));
  const Verdict verdict = check(kept_);
  if (verdict == Verdict::OutOfBudget)
    throw LimitReached("no numbers of objects were found that fit the multiplicities");
  if (verdict == Verdict::Unsatisfiable)
    throw InputError({}, fmt::format("--objects needs more than the limit of {} objects in all", mostGenerated));

  Proportions wished = naturalProportions(demands_, quotas_, sample);
  for (const ClassId cls : dead) wished[cls] = 0;
  prefer(mapped(dead, [&](ClassId cls) { return between(terms_.objects[cls], 0, 0); }));
  const std::vector<ClassId> wanted = filtered(wished.ids(), [&](ClassId cls) { return wished[cls] > 0; });
  prefer(mapped(wanted, [&](ClassId cls) { return between(terms_.objects[cls], 1, mostGenerated); }));
  for (const ClassId cls : wanted)
    wished[cls] = system_.valueOf(terms_.objects[cls]) > 0 ? std::max(wished[cls], 1.0) : 0;
  scaleToQuotas(wished, quotas_, Table<ClassId, bool>(wished.size()));
  if (sample.empty()) prefer(roomForLinks());
  approach(std::move(wished));

  const ClassCounts none(model.classes.size());
  Census census{none, newObjectsNeeded(demands_, {}), none};
  const bool hasTotal = std::ranges::any_of(quotas_, [](const Quota& quota) { return !quota.named; });
  if (hasTotal) census.total = 0;
  for (const ClassId cls : model.classes.ids()) {
    const std::int64_t start = system_.valueOf(terms_.objects[cls]) - demands_.givenCount(cls);
    census.start[cls] = census.most[cls] = start;
    if (hasTotal) *census.total += start;
    const auto names = [&](const Quota& quota) { return quota.named && quota.covers(cls); };
    if (std::ranges::any_of(quotas_, names) || !isGuessed(demands_, {}, cls)) {
      census.least[cls] = start;
    } else if (!dead.contains(cls)) {
      census.most[cls] = std::min(budgets::roomToGrow * (start + budgets::amplestUnnamedClass), mostGenerated);
    }
  }
  return census;
}

}  // namespace specimen
