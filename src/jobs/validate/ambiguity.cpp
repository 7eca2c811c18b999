#include "jobs/validate/ambiguity.hpp"

#include <algorithm>
#include <map>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "engine/strategies/symmetry.hpp"
#include "engine/verify.hpp"
#include "ground/values/comparison.hpp"
#include "jobs/validate/alignment.hpp"
#include "jobs/validate/side_agreement.hpp"
#include "logic/counting.hpp"
#include "model/objects/isomorphism.hpp"

namespace specimen {
namespace {

using Lits = std::vector<Lit>;

std::vector<Agreement> agreementsOfTarget(const Sides& sides, Attempt& attempt, const ObjectModel& target) {
  return agreementsOn(Side::Target, sides, attempt.circuit(), attempt.objects(), target);
}

Lit hasOtherTarget(const Sides& sides, Attempt& attempt, const ObjectModel& target) {
  return !attempt.circuit().all(mapped(agreementsOfTarget(sides, attempt, target), &Agreement::holds));
}

/// Takes the place of the attempt's own symmetry breaking in the classes that it aligns.
Lit alignWith(const Sides& sides, Attempt& attempt, const ObjectModel& target) {
  Table<ClassId, bool> pinned = classesWhoseNamesMatter(target.model(), {});
  const std::vector<ClassId> classes = classesToAlign(sides, attempt.objects(), pinned);
  if (classes.empty()) return always;
  attempt.breakSymmetry(pinned);
  return isAligned(attempt.circuit(), attempt.objects(), classes, [&](ObjectId id, AttributeId attribute) {
    return target.contains(id) ? std::optional(Sym(target.field(id, attribute).value)) : std::nullopt;
  });
}

ObjectModel targetOf(const Sides& sides, const Attempt& attempt) {
  return projection(sides, attempt.objectModel(), Side::Target);
}

/// Looks for each kind of difference from one target, among the solutions of one attempt.
class Differences {
 public:
  Differences(const Sides& sides, Attempt& attempt, const ObjectModel& target, std::size_t testCase,
              const SearchOptions& options, std::vector<Difference>& known)
      : sides_(sides),
        attempt_(attempt),
        circuit_(attempt.circuit()),
        model_(target.model()),
        target_(target),
        testCase_(testCase),
        options_(options),
        known_(known),
        agreements_(agreementsOfTarget(sides, attempt, target)) {}

  /// Whether there is any.
  bool findAll() {
    for (const ClassId cls : model_.classes.ids()) {
      const std::string& name = model_.classes[cls].name;
      seek(DifferenceKind::SurplusObjects, name, {Aspect::Present}, differsIn({Aspect::Absent}, cls.index));
      seek(DifferenceKind::OtherObjects, name, {}, differsIn({Aspect::Present}, cls.index));
    }
    for (const AttributeId attribute : model_.attributes.ids()) seekValues(attribute);
    for (const AssociationId id : model_.associations.ids()) {
      const std::string& name = model_.associations[id].name;
      seek(DifferenceKind::MovableLink, name, {Aspect::Present, Aspect::Absent, Aspect::Value},
           differsIn({Aspect::Linked, Aspect::Unlinked}, id.index));
      seek(DifferenceKind::FreeOrder, name,
           {Aspect::Present, Aspect::Absent, Aspect::Value, Aspect::Linked, Aspect::Unlinked},
           differsIn({Aspect::Order}, id.index));
    }
    // Values that change places among the objects, or that change together with links, are all that is left.
    for (const AttributeId attribute : model_.attributes.ids()) {
      if (!foundAny_)
        seek(DifferenceKind::FreeAttribute, nameOf(attribute), {}, differsIn({Aspect::Value}, attribute.index));
    }
    return foundAny_;
  }

 private:
  using Aspects = std::initializer_list<Aspect>;

  std::string nameOf(AttributeId attribute) const {
    return model_.classes[model_.attributes[attribute].owner].name + "." + model_.attributes[attribute].name;
  }

  Lits sameIn(Aspects aspects, std::optional<std::uint32_t> subject = {}) const {
    Lits lits;
    for (const Aspect aspect : aspects) {
      for (const Agreement& each : agreements_) {
        if (each.aspect == aspect && each.subject == subject.value_or(each.subject)) lits.push_back(each.holds);
      }
    }
    return lits;
  }

  Lit differsIn(Aspects aspects, std::uint32_t subject) { return !circuit_.all(sameIn(aspects, subject)); }

  void seekValues(AttributeId attribute) {
    std::map<Value, std::int64_t> counts;
    for (const Agreement& each : agreements_) {
      if (each.aspect == Aspect::Value && each.subject == attribute.index)
        ++counts[target_.field(each.object, attribute).value];
    }
    Lits rarer;
    Lits repeated;
    for (const auto& [value, count] : counts) {
      Lits holders;
      for (const Item& object : attempt_.objects().allInstances(model_.attributes[attribute].owner)) {
        if (sides_.classes[identityOf(object).cls] != Side::Target) continue;
        holders.push_back(circuit_.both(
            object.guard, equal(circuit_, attempt_.objects().field(identityOf(object).id, attribute), Sym(value))));
      }
      rarer.push_back(!atLeast(circuit_, holders, count));
      repeated.push_back(atLeast(circuit_, holders, 2));
    }
    const bool isFree = seek(DifferenceKind::FreeAttribute, nameOf(attribute),
                             {Aspect::Present, Aspect::Absent, Aspect::Linked, Aspect::Unlinked}, circuit_.any(rarer));
    const bool looksLikeKey = literalValues(model_, model_.attributes[attribute].type).empty() &&
                              std::ranges::all_of(counts, [](const auto& entry) { return entry.second == 1; });
    if (!isFree && looksLikeKey) seek(DifferenceKind::RepeatedValue, nameOf(attribute), {}, circuit_.any(repeated));
  }

  bool seek(DifferenceKind kind, const std::string& subject, Aspects unchanged, Lit changed) {
    if (changed == never) return false;
    const auto known = std::ranges::find_if(
        known_, [&](const Difference& each) { return each.kind == kind && each.subject == subject; });
    Lits assumptions = sameIn(unchanged);
    assumptions.push_back(changed);
    Effort budget = budgets::effortPerFrequentQuery;
    for (int tries = 0;
         tries < budgets::renamingsPerDifference && attempt_.improve(assumptions, budget) == Verdict::Satisfiable;
         ++tries) {
      if (known == known_.end()) {
        Lits kept = assumptions;
        satisfyMost(attempt_, kept, sameIn({Aspect::Present, Aspect::Value, Aspect::Linked}), budget);
        satisfyMost(attempt_, kept, sameIn({Aspect::Absent, Aspect::Unlinked, Aspect::Order}), budget);
        attempt_.makeValuesPlain(std::move(kept));
      }
      ObjectModel other = targetOf(sides_, attempt_);
      if (isomorphic(target_, other, 0)) {
        attempt_.require(hasOtherTarget(sides_, attempt_, other));
        continue;
      }
      checkedSolution(attempt_, options_);
      if (known == known_.end()) {
        known_.push_back({kind, subject, target_, std::move(other), {testCase_}});
      } else {
        known->cases.push_back(testCase_);
      }
      return foundAny_ = true;
    }
    return false;
  }

  const Sides& sides_;
  Attempt& attempt_;
  Circuit& circuit_;
  const Model& model_;
  const ObjectModel& target_;
  std::size_t testCase_;
  const SearchOptions& options_;
  std::vector<Difference>& known_;
  std::vector<Agreement> agreements_;
  bool foundAny_ = false;
};

/// Where the space lacks values, the search must stay in it: any other has other candidates for links.
Completions countInWholeSpace(const Sides& sides, Search& search, bool hasAllValues, const ObjectModel& target,
                              const SearchOptions& options) {
  if (options.strategies.symmetry)
    search.require([&sides, target](Attempt& attempt) { return alignWith(sides, attempt, target); });
  ObjectModel latest = target;
  for (int renamings = 0; renamings < budgets::renamingsOfATarget; ++renamings) {
    search.require([&sides, latest](Attempt& attempt) { return hasOtherTarget(sides, attempt, latest); });
    Effort budget = budgets::effortPerTarget;
    const Answer answer = hasAllValues ? search.next(budget) : search.attempt().check({}, budget);
    if (answer == Answer::OutOfBudget) throw LimitReached("it could not be shown that the completion is the only one");
    if (answer != Answer::Found) return hasAllValues ? Completions::One : Completions::OneFound;
    const Attempt& attempt = search.attempt();
    latest = targetOf(sides, attempt);
    if (isomorphic(target, latest, 0)) continue;
    checkedSolution(attempt, options);
    return Completions::Several;
  }
  return Completions::Undecided;
}

}  // namespace

Completions countCompletions(const Sides& sides, Search& search, bool hasAllValues, const ObjectModel& pair,
                             std::size_t testCase, const SearchOptions& options, std::vector<Difference>& differences) {
  const ObjectModel target = projection(sides, pair, Side::Target);
  const Completions count = hasAllValues || search.isWhole()
                                ? countInWholeSpace(sides, search, hasAllValues, target, options)
                                : Completions::Undecided;
  if (count == Completions::One || count == Completions::OneFound) return count;
  return Differences(sides, search.attempt(), target, testCase, options, differences).findAll() ? Completions::Several
                                                                                                : count;
}

}  // namespace specimen
