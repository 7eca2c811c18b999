#include "jobs/validate/class_mapping.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ground/comparison.hpp"
#include "search/search.hpp"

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

}  // namespace

std::string mapClasses(const Transformation& transformation, const Room& room, std::span<const Term> sourceTerms,
                       std::span<const Term> targetTerms, const SearchOptions& options, ClassMapping& mapping) {
  const std::vector<Term> terms = allTerms(sourceTerms, targetTerms);
  const Classification pairs =
      classify(pairProblem(transformation, room, terms, options.control), terms, options, {}, Representatives::AsFound);
  std::set<Values> reached;
  for (const EquivalenceClass& each : pairs.classes) {
    const auto split = each.values.begin() + std::ssize(sourceTerms);
    Values source(each.values.begin(), split);
    if (mapping.rows.empty() || mapping.rows.back().source != source) mapping.rows.push_back({std::move(source)});
    reached.insert(mapping.rows.back().targets.emplace_back(split, each.values.end()));
  }
  if (!pairs.outcome.exhaustive) return pairs.outcome.undecided;

  const Classification targets = classify(sourceProblem(reversed(transformation), targetTerms, options.control),
                                          targetTerms, options, {}, Representatives::AsFound);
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
  return "";
}

std::optional<EquivalenceClass> pairWhereTermsDiffer(const Transformation& transformation, const Room& room,
                                                     std::span<const Term> sourceTerms,
                                                     std::span<const Term> targetTerms, std::span<const Term> compared,
                                                     const SearchOptions& options) {
  const Problem problem = pairProblem(transformation, room, allTerms(sourceTerms, targetTerms), options.control);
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
