#include "ground/values/invalid.hpp"

#include <algorithm>

#include "ground/values/merge.hpp"

namespace specimen {
namespace {

Lit takeCase(Circuit& circuit, Sym& sym, bool (Case::*isTaken)() const) {
  const auto found = std::ranges::find_if(sym.cases(), isTaken);
  if (found == sym.cases().end()) return never;
  const Lit guard = found->guard;
  std::vector<Case> rest;
  std::ranges::remove_copy_if(sym.cases(), std::back_inserter(rest), isTaken);
  sym = merge(circuit, std::move(rest));
  return guard;
}

}  // namespace

Lit takeInvalid(Circuit& circuit, Sym& sym) {
  return takeCase(circuit, sym, &Case::isInvalid);
}

Lit takeNull(Circuit& circuit, Sym& sym) {
  return takeCase(circuit, sym, &Case::isNull);
}

Lit takeInvalid(Circuit& circuit, std::span<Sym> syms) {
  Lit anyInvalid = never;
  for (Sym& sym : syms) anyInvalid = circuit.either(anyInvalid, takeInvalid(circuit, sym));
  return anyInvalid;
}

Lit takeInvalid(Circuit& circuit, std::span<Item> items) {
  std::vector<Lit> ways;
  for (Item& item : items) {
    const Lit invalid = takeInvalid(circuit, item.value);
    ways.push_back(circuit.both(item.guard, invalid));
    if (invalid == always) item.guard = never;
  }
  return circuit.any(std::move(ways));
}

Sym invalidWhere(Circuit& circuit, Lit condition, const Sym& otherwise) {
  return condition == never ? otherwise : choose(circuit, condition, Sym(Value::invalid()), otherwise);
}

Sym failingAs(Dialect dialect, Circuit& circuit, const Sym& sym) {
  if (dialect == Dialect::Use || isNull(sym) == never) return sym;
  std::vector<Case> cases(sym.cases().begin(), sym.cases().end());
  std::ranges::find_if(cases, &Case::isNull)->shape = Value::invalid();
  return merge(circuit, std::move(cases));
}

}  // namespace specimen
