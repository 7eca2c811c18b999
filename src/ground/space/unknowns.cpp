#include "ground/space/unknowns.hpp"

#include <unordered_set>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "ground/values/collections.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/numbers.hpp"
#include "ground/values/theory_values.hpp"
#include "logic/counting.hpp"
#include "model/values/date.hpp"

namespace specimen {
namespace {

Lit isWithin(Circuit& circuit, const Sym& sym, const Domain::Open& open) {
  const Case& only = sym.cases().front();
  if (open.isDate && only.sort() == Sort::String) {
    const std::optional<TermId> instant = circuit.terms().instantIn(termOf(circuit, only));
    return instant ? isOnGrid(circuit, *instant, 0, *open.step) : never;
  }
  if (open.sort == Sort::String || !only.isNumber()) return Lit::of(open.sort == only.sort());
  std::vector<Lit> conditions;
  if (open.min)
    conditions.push_back(!numbersLess(circuit, sym, Sym(Value(Numeric{*open.min, open.sort == Sort::Real}))));
  if (open.max)
    conditions.push_back(!numbersLess(circuit, Sym(Value(Numeric{*open.max, open.sort == Sort::Real})), sym));
  if (open.step) {
    conditions.push_back(only.as<Quantity>() != nullptr
                             ? isOnGrid(circuit, *only.as<Quantity>(), open.origin, *open.step)
                             : isOnGrid(circuit, termOf(circuit, only), open.origin, *open.step));
  }
  return circuit.all(std::move(conditions));
}

Lit scalarIsWithin(Circuit& circuit, const Case& scalar, const Domain& domain) {
  const Sym sym = symOf(scalar);
  std::vector<Lit> ways = mapped(domain.values, [&](const Value& value) { return equal(circuit, sym, Sym(value)); });
  for (const auto& [min, max, step, isReal] : domain.ranges)
    ways.push_back(isWithin(circuit, sym, Domain::Open{isReal ? Sort::Real : Sort::Integer, min, max, step, min}));
  for (const Domain::Open& open : domain.open) ways.push_back(isWithin(circuit, sym, open));
  return circuit.any(std::move(ways));
}

Lit groupIsWithin(Circuit& circuit, const Group& group, const Domain& domain) {
  std::vector<Lit> ways;
  for (const Domain::Collections& allowed : domain.collections) {
    if (allowed.kind != group.kind) continue;
    std::vector<Lit> conditions = mapped(group.items, [&](const Item& item) {
      return circuit.implies(item.guard, isWithin(circuit, item.value, allowed.element));
    });
    ways.push_back(circuit.all(std::move(conditions)));
  }
  return circuit.any(std::move(ways));
}

Lit recordIsWithin(Circuit& circuit, const Record& record, const Domain& domain) {
  std::vector<Lit> ways;
  for (const Domain::Tuples& allowed : domain.tuples) {
    if (allowed.form.dataType != record.form.dataType || allowed.form.names != record.form.names) continue;
    std::vector<Lit> conditions;
    conditions.reserve(record.parts.size());
    for (std::size_t i = 0; i < record.parts.size(); ++i)
      conditions.push_back(isWithin(circuit, record.parts[i], allowed.parts[i]));
    ways.push_back(circuit.all(std::move(conditions)));
  }
  return circuit.any(std::move(ways));
}

}  // namespace

std::vector<Guarded<Sym>> Unknowns::listedIn(const Domain& domain) const {
  std::vector<Guarded<Sym>> listed;
  for (const Value& value : domain.values) {
    std::vector<ObjectId> held;
    appendObjects(value, held);
    std::vector<Lit> exist = mapped(held, [&](ObjectId object) { return exists_[object]; });
    listed.push_back({circuit_.all(std::move(exist)), Sym(value)});
  }
  for (const ClassId cls : domain.objectsOf) {
    for (const Item& object : instances_[cls]) listed.push_back({object.guard, object.value});
  }
  return listed;
}

Guarded<Sym> Unknowns::anyOf(const Domain& domain) {
  std::vector<Guarded<Sym>> options = listedIn(domain);
  for (const Domain::Range& range : domain.ranges) options.push_back({always, anyOf(range)});
  for (const Domain::Open& open : domain.open) options.push_back(anyOf(open));
  for (const Domain::Collections& collections : domain.collections) options.push_back(anyOf(collections));
  for (const Domain::Tuples& tuples : domain.tuples) options.push_back(anyOf(tuples));
  if (options.size() <= 1) return options.empty() ? Guarded<Sym>{never, Sym()} : options.front();

  std::vector<Lit> picks;
  std::vector<Lit> valid;
  for (auto& option : options) {
    picks.push_back(options.size() == 2 && !picks.empty() ? !picks.front() : circuit_.input());
    valid.push_back(circuit_.implies(picks.back(), option.guard));
    option.guard = picks.back();
  }
  constraints_.push_back(exactly(circuit_, picks, 1));
  return {circuit_.all(std::move(valid)), merge(circuit_, options)};
}

Sym Unknowns::anyOf(const Domain::Range& range) {
  const Number denominator = range.min.denominator() * range.step.denominator() /
                             greatestCommonDivisor(range.min.denominator(), range.step.denominator());
  const Number first = range.min * denominator;
  const Number stride = range.step * denominator;
  const Number last = range.count() - 1;
  Lit& inRange = constraints_.emplace_back();
  const Word numerator = stride == 1 ? freshWord(circuit_, first, first + last, inRange)
                                     : add(circuit_, Word::of(first),
                                           multiply(circuit_, freshWord(circuit_, 0, last, inRange), Word::of(stride)));
  return symOf(Quantity{numerator, Word::of(denominator), range.isReal});
}

Guarded<Sym> Unknowns::anyOf(const Domain::Open& open) {
  const Value plain = open.plainValue(++drawn_[&open]);
  if (open.isDate) {
    Terms& terms = circuit_.terms();
    const TermId steps = circuit_.variable(Value::integer(*instantOf(*plain.asString()) / *open.step));
    const TermId instant = terms.apply(Op::Multiply, Sort::Integer, {terms.integer(*open.step), steps});
    const Domain::Open years{Sort::Integer, firstInstant, lastInstant};
    return {isWithin(circuit_, symOf(terms, instant), years),
            symOf(terms, terms.apply(Op::DateText, Sort::String, {instant}))};
  }
  const Sym unknown = symOf(circuit_.terms(), circuit_.variable(plain));
  return {isWithin(circuit_, unknown, open), unknown};
}

Guarded<Sym> Unknowns::anyOf(const Domain::Collections& collections) {
  const std::int64_t maxSize = collections.maxSize * (collections.sizeIsGuess ? growth_ : 1);
  const Domain& element = collections.element;
  Group group{collections.kind};
  std::vector<Lit> valid;
  const auto listed = listedIn(element);
  if (collections.kind == CollectionKind::Set && listed.size() <= budgets::fewElements && element.ranges.empty() &&
      element.isListable()) {
    for (const auto& [isValid, value] : listed) {
      group.items.push_back({circuit_.input(), value});
      valid.push_back(circuit_.implies(group.items.back().guard, isValid));
    }
    valid.push_back(atMost(circuit_, guardsOf(group.items), maxSize));
  } else {
    Lit present = always;
    for (std::int64_t place = 0; place < maxSize; ++place) {
      present = circuit_.both(present, circuit_.input());
      auto [isValid, value] = anyOf(element);
      group.items.push_back({present, std::move(value)});
      valid.push_back(circuit_.implies(present, isValid));
    }
    if (isUnique(collections.kind)) valid.push_back(allDiffer(circuit_, group.items));
  }
  return {circuit_.all(std::move(valid)), symOf(std::move(group))};
}

Guarded<Sym> Unknowns::anyOf(const Domain::Tuples& tuples) {
  Record record{tuples.form};
  std::vector<Lit> valid;
  for (const Domain& part : tuples.parts) {
    auto [isValid, value] = anyOf(part);
    record.parts.push_back(std::move(value));
    valid.push_back(isValid);
  }
  return {circuit_.all(std::move(valid)), symOf(std::move(record))};
}

Guarded<Sym> anyValueIn(Circuit& circuit, const SymbolicModel& objects, const Domain& domain) {
  Table<ObjectId, Lit> exists;
  for (const ObjectId id : objects.space().slots.ids()) exists.add(objects.exists(id));
  Table<ClassId, std::vector<Item>> instances;
  for (const ClassId cls : objects.model().classes.ids()) instances.add(objects.instances(cls));
  Unknowns unknowns(circuit, exists, instances);
  Guarded<Sym> chosen = unknowns.anyOf(domain);
  chosen.guard = circuit.both(chosen.guard, circuit.all(unknowns.constraints()));
  return chosen;
}

Lit isWithin(Circuit& circuit, const Sym& sym, const Domain& domain) {
  const std::unordered_set<Value, ValueHash> listed(domain.values.begin(), domain.values.end());
  std::vector<Lit> conditions;
  for (const Case& each : sym.cases()) {
    Lit fits;
    if (each.value() != nullptr) {
      fits = Lit::of(listed.contains(*each.value()) || domain.contains(*each.value()));
    } else if (const auto* group = each.as<Group>()) {
      fits = groupIsWithin(circuit, *group, domain);
    } else if (const auto* record = each.as<Record>()) {
      fits = recordIsWithin(circuit, *record, domain);
    } else {
      fits = scalarIsWithin(circuit, each, domain);
    }
    conditions.push_back(circuit.implies(each.guard, fits));
  }
  return circuit.all(std::move(conditions));
}

}  // namespace specimen
