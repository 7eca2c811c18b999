#include "ground/values/sym.hpp"

#include <algorithm>
#include <functional>

#include "base/hash.hpp"
#include "base/overloaded.hpp"

namespace specimen {
namespace {

template <class T>
Sym unconditional(T shape) {
  return Sym(std::vector<Case>{{always, std::make_shared<const T>(std::move(shape))}});
}

bool isConstant(const Sym& sym) {
  return sym.constant() != nullptr;
}

/// Comparing collections would cost as much as they are long, at every look-up.
bool isPlain(const Case& each) {
  return each.value() != nullptr && each.value()->asCollection() == nullptr;
}

/// Lists the items in their order and builds the collection.
template <class ValueOf>
Value collectionOf(CollectionKind kind, const std::vector<const Item*>& items, const ValueOf& valueOf) {
  std::vector<std::pair<std::vector<Value>, Value>> keyed;
  for (const Item* item : items) {
    keyed.emplace_back(std::vector<Value>{}, valueOf(item->value));
    for (const Sym& key : item->keys) keyed.back().first.push_back(valueOf(key));
  }
  std::ranges::stable_sort(keyed, [](const auto& left, const auto& right) { return left.first < right.first; });
  std::vector<Value> elements;
  elements.reserve(keyed.size());
  for (auto& [keys, element] : keyed) elements.push_back(std::move(element));
  return Value::collection(kind, std::move(elements));
}

}  // namespace

Sym::Sym(Value constant) : Sym(std::vector<Case>{{always, std::move(constant)}}) {}

Sym::Sym(std::vector<Case> cases) : cases_(std::make_shared<const std::vector<Case>>(std::move(cases))) {}

const Value* Sym::constant() const {
  return cases_->size() == 1 ? cases_->front().value() : nullptr;
}

bool Sym::isChoice() const {
  return std::ranges::all_of(*cases_, [](const Case& each) { return each.value() != nullptr; });
}

std::optional<Sort> Case::sort() const {
  if (const Value* own = value())
    return own->asNumeric() != nullptr || own->asString() != nullptr ? std::optional(sortOf(*own)) : std::nullopt;
  if (const auto* quantity = as<Quantity>()) return quantity->isReal ? Sort::Real : Sort::Integer;
  if (const auto* term = as<TheoryValue>()) return term->sort;
  return as<Tally>() != nullptr ? std::optional(Sort::Integer) : std::nullopt;
}

Shared<Group> Case::group() const {
  if (const auto* symbolic = std::get_if<Shared<Group>>(&shape)) return *symbolic;
  const Collection* collection = value() != nullptr ? value()->asCollection() : nullptr;
  if (collection == nullptr) return nullptr;
  Group result{collection->kind};
  result.items.reserve(collection->elements.size());
  for (const Value& element : collection->elements) result.items.push_back({always, Sym(element)});
  return std::make_shared<const Group>(std::move(result));
}

Shared<Record> Case::record() const {
  if (const auto* symbolic = std::get_if<Shared<Record>>(&shape)) return *symbolic;
  const Tuple* tuple = value() != nullptr ? value()->asTuple() : nullptr;
  if (tuple == nullptr) return nullptr;
  Record result{*tuple};
  result.form.parts.clear();
  for (const Value& part : tuple->parts) result.parts.emplace_back(part);
  return std::make_shared<const Record>(std::move(result));
}

Sym symOf(Quantity quantity) {
  if (!quantity.numerator.isConstant() || !quantity.denominator.isConstant()) return unconditional(std::move(quantity));
  return Sym(Value(Numeric{quantity.numerator.low / quantity.denominator.low, quantity.isReal}));
}

Sym symOf(Tally tally) {
  std::erase(tally.counted, never);
  if (!std::ranges::all_of(tally.counted, &Lit::isConstant)) return unconditional(std::move(tally));
  return Sym(Value::integer(std::ssize(tally.counted)));
}

Sym symOf(const Terms& terms, TermId term) {
  return terms[term].isConstant() ? Sym(terms[term].constant) : unconditional(TheoryValue{term, terms[term].sort});
}

Sym symOf(Group group) {
  std::erase_if(group.items, [](const Item& item) { return item.guard == never; });
  if (!isOrdered(group.kind) || group.items.size() == 1) {
    for (Item& item : group.items) item.keys.clear();
  }
  std::vector<const Item*> items;
  for (const Item& item : group.items) {
    if (item.guard != always || !isConstant(item.value) || !std::ranges::all_of(item.keys, isConstant)) {
      return unconditional(std::move(group));
    }
    items.push_back(&item);
  }
  return Sym(collectionOf(group.kind, items, [](const Sym& sym) { return *sym.constant(); }));
}

Sym symOf(Record record) {
  if (!std::ranges::all_of(record.parts, isConstant)) return unconditional(std::move(record));
  for (const Sym& part : record.parts) record.form.parts.push_back(*part.constant());
  return Sym(Value::tuple(std::move(record.form)));
}

Sym symOf(Circuit& circuit, Truth truth) {
  const Lit null = circuit.both(circuit.both(!truth.yes, !truth.no), !truth.invalid);
  std::vector<Case> cases{{truth.yes, Value::boolean(true)}, {truth.no, Value::boolean(false)}, {null, Value()}};
  if (truth.invalid != never) cases.push_back({truth.invalid, Value::invalid()});
  if (const auto sure = std::ranges::find(cases, always, &Case::guard); sure != cases.end()) return symOf(*sure);
  std::erase_if(cases, [](const Case& each) { return each.guard == never; });
  return Sym(std::move(cases));
}

Sym symOf(const Case& oneCase) {
  return Sym(std::vector<Case>{{always, oneCase.shape}});
}

Truth truthOf(const Sym& sym) {
  Truth truth;
  for (const Case& each : sym.cases()) {
    if (each.value() == nullptr) continue;
    if (each.value()->isTrue()) truth.yes = each.guard;
    if (each.value()->isFalse()) truth.no = each.guard;
    if (each.isInvalid()) truth.invalid = each.guard;
  }
  return truth;
}

Lit isNull(const Sym& sym) {
  const auto found = std::ranges::find_if(sym.cases(), &Case::isNull);
  return found != sym.cases().end() ? found->guard : never;
}

Lit isInvalid(const Sym& sym) {
  const auto found = std::ranges::find_if(sym.cases(), &Case::isInvalid);
  return found != sym.cases().end() ? found->guard : never;
}

Value decode(const Sym& sym, const Assignment& assignment) {
  const auto holds = [&](Lit guard) { return assignment[guard]; };
  const auto decoded = [&](const Sym& part) { return decode(part, assignment); };
  const auto chosen = std::ranges::find_if(sym.cases(), holds, &Case::guard);
  if (chosen == sym.cases().end()) return {};
  return std::visit(
      Overloaded{
          [](const Value& value) { return value; },
          [&](const Shared<Quantity>& quantity) {
            return Value(Numeric{valueOf(quantity->numerator, assignment) / valueOf(quantity->denominator, assignment),
                                 quantity->isReal});
          },
          [&](const Shared<Tally>& tally) { return Value::integer(std::ranges::count_if(tally->counted, holds)); },
          [&](const Shared<TheoryValue>& own) { return assignment[own->term]; },
          [&](const Shared<Group>& group) {
            std::vector<const Item*> present;
            for (const Item& item : group->items) {
              if (holds(item.guard)) present.push_back(&item);
            }
            return collectionOf(group->kind, present, decoded);
          },
          [&](const Shared<Record>& record) {
            Tuple tuple = record->form;
            std::ranges::transform(record->parts, std::back_inserter(tuple.parts), decoded);
            return Value::tuple(std::move(tuple));
          }},
      chosen->shape);
}

std::size_t hashOf(const Sym& sym) {
  const auto cases = sym.cases();
  if (const auto* own = cases.back().as<TheoryValue>()) return mixHash(cases.back().guard.code(), own->term.index);
  if (!isPlain(cases.front())) return std::hash<const void*>{}(sym.address());
  std::size_t hash = cases.size();
  for (const Case* each : {&cases.front(), &cases.back()})
    hash = mixHash(mixHash(hash, each->guard.code()), isPlain(*each) ? ValueHash{}(*each->value()) : 0);
  return hash;
}

bool sameSym(const Sym& left, const Sym& right) {
  return left.address() == right.address() ||
         std::ranges::equal(left.cases(), right.cases(), [](const Case& one, const Case& other) {
           if (one.guard != other.guard) return false;
           if (one.as<TheoryValue>() != nullptr && other.as<TheoryValue>() != nullptr)
             return one.as<TheoryValue>()->term == other.as<TheoryValue>()->term;
           return isPlain(one) && isPlain(other) && identical(*one.value(), *other.value());
         });
}

}  // namespace specimen
