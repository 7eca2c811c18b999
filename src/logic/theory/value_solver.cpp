#include "logic/theory/value_solver.hpp"

#include <algorithm>
#include <numeric>

#include "base/budgets.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "logic/theory/automaton.hpp"
#include "logic/theory/plain_values.hpp"
#include "logic/theory/slicing.hpp"

namespace specimen {
namespace {

/// These would join all the strings of a key into one slice. Varying a solution of one mostly meets them.
bool tellsStringsApart(const Slicing& slicing, std::size_t place) {
  const TermNode& node = slicing.terms()[slicing[place].term];
  return !slicing[place].holds && node.is(Op::Equal) && std::ranges::all_of(node.operands, [&](TermId side) {
    return slicing.terms()[side].sort == Sort::String && !slicing.terms()[side].isConstant();
  });
}

/// Varies strings to meet the `deferred` assertions, while the `solved` ones go on holding. Moves each to those, and
/// says whether all are met.
bool tellApart(const Slicing& slicing, Slicing::Places& deferred, Slicing::Places& solved, Valuation& values) {
  std::map<std::uint32_t, std::vector<Assertion>> uses;
  const auto note = [&](std::size_t place) {
    for (const std::uint32_t variable : slicing.variablesAt(place)) uses[variable].push_back(slicing[place]);
  };
  std::ranges::for_each(solved, note);
  // By their last variable, so that a string is varied once, against all that come before it.
  const auto lastOf = [&](std::size_t place) { return std::ranges::max(slicing.variablesAt(place)); };
  std::ranges::stable_sort(deferred, {}, lastOf);
  std::map<Value, std::size_t> attempts;
  Slicing::Places unmet;
  for (auto first = deferred.begin(); first != deferred.end();) {
    const Slicing::Places group(first, std::ranges::upper_bound(first, deferred.end(), lastOf(*first), {}, lastOf));
    first += std::ssize(group);
    std::ranges::for_each(group, note);
    for (const std::size_t place : group) {
      if (allHold(slicing.terms(), {&slicing[place], 1}, values)) continue;
      std::vector<std::uint32_t> variables = slicing.variablesAt(place);
      std::ranges::sort(variables, std::greater<>());
      const auto mends = [&](std::uint32_t variable) {
        return values[variable].asString() != nullptr &&
               vary(slicing.terms(), uses[variable], variable, values, attempts[values[variable]]);
      };
      if (std::ranges::any_of(variables, mends)) continue;
      unmet.insert(unmet.end(), group.begin(), group.end());
      break;
    }
  }
  solved.insert(solved.end(), unmet.begin(), unmet.end());
  std::ranges::sort(unmet);
  std::erase_if(deferred, [&](std::size_t place) { return std::ranges::binary_search(unmet, place); });
  return unmet.empty();
}

/// A long pattern takes the solver far longer than it takes to spell a string out, and is mostly all that is asked.
bool isMetByShortestMatches(const Terms& terms, std::span<const Assertion> assertions, Valuation& values) {
  bool hasPattern = false;
  for (const auto& [term, holds] : assertions) {
    const TermNode& node = terms[term];
    if (!holds || node.kind != TermKind::Apply || node.op != Op::Matches) continue;
    const TermNode& text = terms[node.operands[0]];
    const std::string* pattern = terms[node.operands[1]].constant.asString();
    if (text.kind != TermKind::Variable || pattern == nullptr) continue;
    const std::optional<Automaton> automaton = automatonOf(*pattern);
    const std::optional<std::u32string> word = automaton ? shortestWordOf(*automaton) : std::nullopt;
    if (!word) return false;
    values[text.variable] = Value::string(utf8Of(*word));
    hasPattern = true;
  }
  return hasPattern && allHold(terms, assertions, values);
}

}  // namespace

std::vector<ValueSolver::Failure> ValueSolver::solve(const Assignment& structure, std::span<const Lit> atoms,
                                                     Valuation& values, Effort& budget) {
  const Slicing slicing(circuit_, structure, atoms);
  Slicing::Places deferred;
  Slicing::Places direct;
  for (std::size_t place = 0; place < atoms.size(); ++place)
    (tellsStringsApart(slicing, place) ? deferred : direct).push_back(place);
  std::vector<Failure> failures;
  do {
    for (const Slicing::Places& places : slicing.slicesOf(direct)) {
      const std::vector<Assertion> slice = slicing.at(places);
      if (allHold(slicing.terms(), slice, values)) continue;
      const Solved solved = solveSlice(slicing.terms(), slice, values, budget);
      if (solved.verdict == Verdict::OutOfBudget) failures.push_back({slicing.atomsBehind(places), false});
      for (Slicing::Places core : solved.cores) {
        for (std::size_t& each : core) each = places[each];
        failures.push_back({slicing.atomsBehind(std::move(core))});
      }
    }
  } while (failures.empty() && !tellApart(slicing, deferred, direct, values));
  if (failures.empty()) slicing.finish(values);
  return failures;
}

ValueSolver::Solved ValueSolver::solveSlice(const Terms& terms, std::span<const Assertion> slice, Valuation& values,
                                            Effort& budget) {
  if (terms[slice.front().term].isConstant()) return {.verdict = Verdict::Unsatisfiable, .cores = {{0}}};
  std::vector<std::uint32_t> variables;
  TermCopier renumber(terms, canonical_, [&](const TermNode& node, TermCopier&) -> std::optional<TermId> {
    if (node.kind != TermKind::Variable) return std::nullopt;
    variables.push_back(node.variable);
    return canonical_.variable(static_cast<std::uint32_t>(variables.size() - 1), node.sort);
  });
  std::vector<Assertion> form;
  for (const auto& [term, holds] : slice) form.push_back({renumber(term), holds});
  auto known = solved_.find(form);
  if (known == solved_.end()) {
    Valuation guess = mapped(variables, [&](std::uint32_t variable) { return values[variable]; });
    if (isMetByShortestMatches(canonical_, form, guess)) {
      makeStringsPlain(canonical_, form, guess);
      known = solved_.emplace(form, Solved{.verdict = Verdict::Satisfiable, .values = std::move(guess)}).first;
    }
  }
  if (known == solved_.end()) {
    Solved solved{.values = Valuation(variables.size())};
    SliceSolver solver(session_, canonical_, form);
    const Effort granted = std::min(budget, budgets::effortPerValueSlice);
    Effort left = granted;
    solved.verdict = solver.solve(solved.values, left);
    if (solved.verdict == Verdict::Unsatisfiable) {
      // Further cores are worth about what the first one cost.
      Effort forMore = std::min(left, granted - left);
      left -= forMore;
      solved.cores = solver.cores(forMore);
      left += forMore;
    }
    if (budget != anyEffort) budget -= granted - left;
    if (solved.verdict == Verdict::OutOfBudget && budget == 0) return solved;
    if (solved.verdict == Verdict::Satisfiable) makeStringsPlain(canonical_, form, solved.values);
    known = solved_.emplace(std::move(form), std::move(solved)).first;
  }
  for (std::size_t i = 0; i < variables.size() && known->second.verdict == Verdict::Satisfiable; ++i)
    values[variables[i]] = known->second.values[i];
  return known->second;
}

Valuation ValueSolver::plainValues(const Assignment& solution, std::span<const Lit> atoms) {
  const Slicing slicing(circuit_, solution, atoms);
  Slicing::Places all(atoms.size());
  std::iota(all.begin(), all.end(), 0);
  Valuation values = solution.variables();
  Effort budget = budgets::effortPerSoftSet;
  for (const Slicing::Places& places : slicing.slicesOf(all))
    makeNumbersPlain(session_, slicing.terms(), slicing.at(places), circuit_.plainValues(), values, budget);
  slicing.finish(values);
  return values;
}

}  // namespace specimen
