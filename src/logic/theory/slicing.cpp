#include "logic/theory/slicing.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <set>

#include "base/vectors.hpp"

namespace specimen {

Slicing::Slicing(const Circuit& circuit, const Assignment& structure, std::span<const Lit> atoms)
    : circuit_(circuit), atoms_(atoms) {
  TermCopier choose(circuit.terms(), terms_, [&](const TermNode& node, TermCopier& copy) {
    return node.kind == TermKind::Choice ? std::optional(copy(node.operands[structure[node.condition] ? 0 : 1]))
                                         : std::nullopt;
  });
  for (const Lit atom : atoms) chosen_.push_back(choose(circuit.termOf(atom.gate())));
  for (const bool byConstant : {true, false}) {
    for (std::size_t place = 0; place < atoms.size(); ++place) define(place, byConstant);
  }
  TermCopier expand(terms_, terms_, [&](const TermNode& node, TermCopier& copy) {
    const auto found = node.kind == TermKind::Variable ? definitions_.find(node.variable) : definitions_.end();
    return found != definitions_.end() ? std::optional(copy(found->second.term)) : std::nullopt;
  });
  for (const auto& [variable, definition] : definitions_) computed_.emplace(variable, expand(definition.term));
  for (std::size_t place = 0; place < atoms.size(); ++place) {
    assertions_.push_back({expand(chosen_[place]), !atoms[place].negated()});
    variables_.push_back(variablesOf(terms_, assertions_.back().term));
  }
}

/// Linear arithmetic solves equations of numbers better than substitution does, so only a constant defines a number.
void Slicing::define(std::size_t place, bool byConstant) {
  const TermNode& equation = terms_[chosen_[place]];
  if (atoms_[place].negated() || !equation.is(Op::Equal)) return;
  for (const std::size_t side : {1, 0}) {
    const TermNode& defined = terms_[equation.operands[side]];
    TermId other = equation.operands[1 - side];
    if (defined.kind != TermKind::Variable || definitions_.contains(defined.variable)) continue;
    if (byConstant ? !terms_[other].isConstant() : defined.sort != Sort::String || dependsOn(other, defined.variable))
      continue;
    if (const Numeric* numeric = terms_[other].constant.asNumeric()) {
      if (defined.sort == Sort::Integer && !numeric->number.isWhole()) continue;
      other = terms_.constant(Value(Numeric{numeric->number, defined.sort == Sort::Real}));
    }
    definitions_.emplace(defined.variable, Definition{other, place});
    return;
  }
}

bool Slicing::dependsOn(TermId term, std::uint32_t variable) const {
  std::set<std::uint32_t> seen;
  for (std::vector<TermId> pending{term}; !pending.empty() && !seen.contains(variable);) {
    const std::vector<std::uint32_t> read = variablesOf(terms_, pending.back());
    pending.pop_back();
    for (const std::uint32_t each : read) {
      if (seen.insert(each).second && definitions_.contains(each)) pending.push_back(definitions_.at(each).term);
    }
  }
  return seen.contains(variable);
}

std::vector<Assertion> Slicing::at(const Places& places) const {
  return mapped(places, [&](std::size_t place) { return assertions_[place]; });
}

std::vector<Slicing::Places> Slicing::slicesOf(const Places& places) const {
  boost::disjoint_sets_with_storage<> sets(circuit_.plainValues().size());
  for (const std::size_t place : places) {
    for (const std::size_t variable : variables_[place])
      sets.union_set(variable, std::size_t{variables_[place].front()});
  }
  std::vector<Places> slices;
  std::map<std::size_t, std::size_t> sliceOf;
  for (const std::size_t place : places) {
    const std::size_t slice =
        variables_[place].empty()
            ? slices.size()
            : sliceOf.try_emplace(sets.find_set(std::size_t{variables_[place].front()}), slices.size()).first->second;
    if (slice == slices.size()) slices.emplace_back();
    slices[slice].push_back(place);
  }
  return slices;
}

std::vector<Lit> Slicing::atomsBehind(Places places) const {
  std::set<std::size_t> seen(places.begin(), places.end());
  std::vector<Lit> behind;
  for (std::size_t next = 0; next < places.size(); ++next) {
    behind.push_back(atoms_[places[next]]);
    for (const std::uint32_t variable : variablesOf(terms_, chosen_[places[next]])) {
      const auto found = definitions_.find(variable);
      if (found != definitions_.end() && seen.insert(found->second.place).second) places.push_back(found->second.place);
    }
  }
  return behind;
}

void Slicing::finish(Valuation& values) const {
  Valuation finished = circuit_.plainValues();
  for (const std::vector<std::uint32_t>& some : variables_) {
    for (const std::uint32_t variable : some) finished[variable] = values[variable];
  }
  TermValues known;
  for (const auto& [variable, term] : computed_) finished[variable] = evaluate(terms_, term, finished, known);
  values = std::move(finished);
}

}  // namespace specimen
