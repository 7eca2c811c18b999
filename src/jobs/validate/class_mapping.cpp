#include "jobs/validate/class_mapping.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/budgets.hpp"
#include "base/cut_short.hpp"
#include "engine/search.hpp"
#include "ground/values/comparison.hpp"
#include "jobs/validate/exhaustive/exhaustive.hpp"
#include "jobs/validate/guesses.hpp"

namespace specimen {
namespace {

using Values = ClassMapping::Values;

std::vector<Term> allTerms(std::span<const Term> sourceTerms, std::span<const Term> targetTerms) {
  std::vector<Term> terms(sourceTerms.begin(), sourceTerms.end());
  terms.insert(terms.end(), targetTerms.begin(), targetTerms.end());
  return terms;
}

std::optional<ClassMapping::Dependency> dependencyOf(const ClassMapping& mapping, std::size_t targetTerm,
                                                     std::size_t sourceTerm) {
  std::map<Value, Value> images;
  for (const auto& [source, targets] : mapping.rows) {
    for (const Values& target : targets) {
      if (images.emplace(source[sourceTerm], target[targetTerm]).first->second != target[targetTerm])
        return std::nullopt;
    }
  }
  // A target term that has only one value follows nothing.
  if (std::ranges::all_of(images, [&](const auto& entry) { return entry.second == images.begin()->second; }))
    return std::nullopt;
  return ClassMapping::Dependency{targetTerm, sourceTerm, std::ranges::all_of(images, [](const auto& entry) {
                                    return entry.first == entry.second;
                                  })};
}

/// A space that is known to hold all the pairs can be searched whole, which decides more than a proof for any size.
Problem problemOfPairs(const Transformation& transformation, Room room, std::span<const Term> terms,
                       const SearchOptions& options) {
  for (int rooms = 0; rooms < budgets::mostLargerRooms && !transformation.isUnbounded(); ++rooms) {
    room = room.withSpare();
    Problem problem = pairProblem(transformation, room, terms);
    const Beyond beyond = lookBeyondGuessedPairs(problem, transformation.sides, options);
    if (beyond.exceeded.empty()) return withinGuesses(std::move(problem));
    if (!beyond.example) break;
    room.growFor(*beyond.example);
  }
  return pairProblem(transformation, room, terms);
}

/// Says why, if the rows are not complete.
std::string findRows(const Transformation& transformation, const Room& room, std::span<const Term> terms,
                     std::size_t sourceTerms, const SearchOptions& options, std::vector<ClassMapping::Row>& rows) {
  const Classification pairs =
      classify(problemOfPairs(transformation, room, terms, options), terms, options, {}, Representatives::AsFound);
  rows.clear();
  for (const EquivalenceClass& each : pairs.classes) {
    const auto split = each.values.begin() + static_cast<std::ptrdiff_t>(sourceTerms);
    Values source(each.values.begin(), split);
    if (rows.empty() || rows.back().source != source) rows.push_back({std::move(source)});
    rows.back().targets.emplace_back(split, each.values.end());
  }
  return pairs.outcome.undecided;
}

/// Without a bounds file, a target's attribute may be undefined if some source needs that. Where that could add a row,
/// only a look at every source tells which are.
std::string findRowsWithNeededGaps(const Transformation& transformation, Room& room, std::span<const Term> terms,
                                   std::size_t sourceTerms, const SearchOptions& options,
                                   std::vector<ClassMapping::Row>& rows) {
  std::string gap = findRows(transformation, room, terms, sourceTerms, options, rows);
  if (!gap.empty() || transformation.bounds) return gap;
  std::vector<ClassMapping::Row> withGaps;
  gap = findRows(transformation, room.withUndefined(), terms, sourceTerms, options, withGaps);
  if (gap.empty() && withGaps == rows) return gap;
  const std::set<AttributeId> before = room.undefined;
  std::optional<ObjectModel> withoutCompletion;
  gap = reasonIfCutShort([&] {
    askOfAllSources(transformation, options, withoutCompletion, [&](const Transformation& finite, Purpose purpose) {
      findSourceWithoutCompletion(finite, purpose, room, options, withoutCompletion);
    });
  });
  std::string again = room.undefined == before ? "" : findRows(transformation, room, terms, sourceTerms, options, rows);
  if (gap.empty() && !withoutCompletion) return again;
  return "some source may need undefined values in its target, which would add to the class mapping; a bounds file "
         "settles it";
}

}  // namespace

std::string mapClasses(const Transformation& transformation, Room& room, std::span<const Term> sourceTerms,
                       std::span<const Term> targetTerms, const SearchOptions& options, ClassMapping& mapping) {
  if (std::string gap = findRowsWithNeededGaps(transformation, room, allTerms(sourceTerms, targetTerms),
                                               sourceTerms.size(), options, mapping.rows);
      !gap.empty())
    return gap;
  std::set<Values> reached;
  for (const ClassMapping::Row& row : mapping.rows) reached.insert(row.targets.begin(), row.targets.end());

  const Classification targets = classify(sourceProblem(reversed(transformation), targetTerms), targetTerms, options,
                                          {}, Representatives::AsFound);
  if (!targets.outcome.exhaustive) return targets.outcome.undecided;
  for (const EquivalenceClass& each : targets.classes) {
    if (!reached.contains(each.values)) mapping.unreached.push_back(each.values);
  }
  for (std::size_t targetTerm = 0; targetTerm < targetTerms.size(); ++targetTerm) {
    for (std::size_t sourceTerm = 0; sourceTerm < sourceTerms.size(); ++sourceTerm) {
      if (const auto dependency = dependencyOf(mapping, targetTerm, sourceTerm))
        mapping.dependencies.push_back(*dependency);
    }
  }
  mapping.isComplete = true;
  mapping.forAnyNumber = transformation.isUnbounded();
  return "";
}

std::optional<EquivalenceClass> pairWhereTermsDiffer(const Transformation& transformation, const Room& room,
                                                     std::span<const Term> sourceTerms,
                                                     std::span<const Term> targetTerms, std::span<const Term> compared,
                                                     const SearchOptions& options) {
  const Problem problem = problemOfPairs(transformation, room, allTerms(sourceTerms, targetTerms), options);
  const Demands demands(problem);
  Search search(demands, {}, options, compared);
  search.require([&](Attempt& attempt) {
    const auto& [left, leftCutOff] = attempt.valueOf(compared[0].expr);
    const auto& [right, rightCutOff] = attempt.valueOf(compared[1].expr);
    return attempt.circuit().any({leftCutOff, rightCutOff, !equal(attempt.circuit(), left, right)});
  });
  if (search.next() != Answer::Found) return std::nullopt;
  return classOfSolution(demands, search.attempt(), compared, options);
}

}  // namespace specimen
