#include "jobs/classify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/cut_short.hpp"
#include "base/vectors.hpp"
#include "engine/optimise/agreement.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/refutation.hpp"
#include "engine/values/possible_values.hpp"
#include "engine/verify.hpp"
#include "jobs/conclude.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

bool covers(const Combination& combination, const std::vector<Value>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (combination[i] && *combination[i] != values[i]) return false;
  }
  return true;
}

/// Walks the tree of the Boolean and enum terms' values, and lists each branch that no class lies under.
class MissingCombinations {
 public:
  MissingCombinations(const Model& model, std::span<const Term> terms, const std::vector<EquivalenceClass>& classes)
      : classes_(classes) {
    for (const Term& term : terms) options_.push_back(literalValues(model, term.expr.type));
    const std::vector<const EquivalenceClass*> all =
        mapped(classes, [](const EquivalenceClass& each) { return &each; });
    Combination prefix(terms.size());
    walk(prefix, 0, all);
  }

  std::vector<Combination> take() && { return std::move(missing_); }

 private:
  void walk(Combination& prefix, std::size_t term, const std::vector<const EquivalenceClass*>& under) {
    if (under.empty()) return note(prefix);
    if (term == options_.size()) return;
    if (options_[term].empty()) return walk(prefix, term + 1, under);
    for (const Value& value : options_[term]) {
      const std::vector<const EquivalenceClass*> matching =
          filtered(under, [&](const EquivalenceClass* each) { return each->values[term] == value; });
      prefix[term] = value;
      walk(prefix, term + 1, matching);
    }
    prefix[term].reset();
  }

  /// Keeps only the values that are to blame, so that one line stands for many branches.
  void note(Combination combination) {
    const auto isImpliedBy = [&](const Combination& known) {
      return std::ranges::equal(known, combination,
                                [](const auto& wide, const auto& narrow) { return !wide || wide == narrow; });
    };
    if (std::ranges::any_of(missing_, isImpliedBy)) return;
    for (std::optional<Value>& entry : combination) {
      std::optional<Value> value = std::exchange(entry, std::nullopt);
      if (value &&
          std::ranges::any_of(classes_, [&](const EquivalenceClass& each) { return covers(combination, each.values); }))
        entry = std::move(value);
    }
    missing_.push_back(std::move(combination));
  }

  const std::vector<EquivalenceClass>& classes_;
  std::vector<std::vector<Value>> options_;
  std::vector<Combination> missing_;
};

/// How many lists of values the terms' types allow.
double combinationsOf(const Demands& demands, std::span<const Term> terms) {
  double count = 1;
  for (const Term& term : terms) {
    const std::optional<Domain> values = possibleValues(demands, {}, term.expr);
    count *= values ? static_cast<double>(values->values.size()) : std::numeric_limits<double>::infinity();
  }
  return count;
}

}  // namespace

EquivalenceClass classOfSolution(const Demands& demands, Attempt& attempt, std::span<const Term> terms,
                                 const SearchOptions& options, Representatives representatives) {
  std::vector<Value> values;
  for (const Term& term : terms) values.push_back(decode(attempt.valueOf(term.expr).value, attempt.solution()));
  if (representatives == Representatives::Polished) polish(attempt, {hasValues(attempt, terms, values)});
  ObjectModel objects = attempt.objectModel();
  verify(demands, demands.all(), objects, options, terms, values);
  return {std::move(values), std::move(objects)};
}

Classification classify(const Problem& problem, std::span<const Term> terms, const SearchOptions& options,
                        const std::function<void(const EquivalenceClass&)>& onClass, Representatives representatives) {
  Classification result;
  const Demands demands(problem);
  result.outcome.undecided = reasonIfCutShort([&] {
    Search search(demands, {}, options, terms);
    const double mostClasses = combinationsOf(demands, terms);
    while (static_cast<double>(result.classes.size()) < mostClasses && search.next() == Answer::Found) {
      result.classes.push_back(classOfSolution(demands, search.attempt(), terms, options, representatives));
      result.outcome.status = Status::Satisfiable;
      if (onClass) onClass(result.classes.back());
      options.control.progress(fmt::format("{} classes found", result.classes.size()));
      search.exclude({result.classes.back().values.begin(), result.classes.back().values.end()});
      if (std::isinf(mostClasses)) requireEnd(demands, result.classes.size(), "classes");
    }
    concludeNoMore(demands, search, options, result.outcome);
    if (static_cast<double>(result.classes.size()) == mostClasses) result.outcome.forAnyNumber = true;
  });
  std::ranges::sort(result.classes, {}, &EquivalenceClass::values);
  if (result.outcome.exhaustive && !result.classes.empty())
    result.impossible = MissingCombinations(*problem.model, terms, result.classes).take();
  return result;
}

void explainImpossible(const Problem& problem, std::span<const Term> terms, const SearchOptions& options,
                       Classification& classification) {
  const Demands demands(problem);
  for (const Combination& combination : classification.impossible) {
    options.control.throwIfStopped();
    Expr hasValues = condition::constant(true);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (combination[i])
        hasValues = condition::both(std::move(hasValues), condition::equals(terms[i].expr, *combination[i]));
    }
    const Premises premises{.goal = std::make_shared<const Term>(Term{"a class", std::move(hasValues)})};
    classification.reasons.push_back(
        reasonOf(demands, minimise(demands, {demands.all(), false, premises}, options), options));
  }
}

}  // namespace specimen
