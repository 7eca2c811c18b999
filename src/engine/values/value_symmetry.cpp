#include "engine/values/value_symmetry.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/vectors.hpp"
#include "engine/reachable_expressions.hpp"

namespace specimen {
namespace {

bool mayHoldStrings(const Model& model, const Type& type) {
  const bool isDataType = type.is(TypeKind::Class) && model.classes[type.classId()].kind != ClassKind::Class;
  return type.is(TypeKind::String) || type.is(TypeKind::Any) || isDataType ||
         std::ranges::any_of(type.parts, [&](const Type& part) { return mayHoldStrings(model, part); });
}

/// Whether it makes no String, and looks at none but to compare it for equality.
bool treatsStringsAlike(const Model& model, const Expr& expr) {
  const auto holdsStrings = [&](const Expr& each) { return mayHoldStrings(model, each.type); };
  if (!holdsStrings(expr) && std::ranges::none_of(expr.operands, holdsStrings)) return true;
  if (holdsStrings(expr) && expr.type.is(TypeKind::Collection) && expr.type.collection != CollectionKind::Set &&
      expr.type.collection != CollectionKind::Bag)
    return false;
  static constexpr std::array blind{
      Op::Equal,     Op::NotEqual,  Op::IsDefined, Op::IsUndefined,  Op::Size,        Op::IsEmpty, Op::NotEmpty,
      Op::Includes,  Op::Excludes,  Op::Count,     Op::IncludesAll,  Op::ExcludesAll, Op::AsSet,   Op::AsBag,
      Op::Including, Op::Excluding, Op::Union,     Op::Intersection, Op::Difference,  Op::SetOf,   Op::IsInvalid};
  if (const auto* builtin = expr.as<node::Builtin>()) return std::ranges::count(blind, builtin->op) > 0;
  if (const auto* loop = expr.as<node::Loop>()) return loop->kind != LoopKind::Any && loop->kind != LoopKind::SortedBy;
  return expr.as<node::Literal>() != nullptr || expr.as<node::Variable>() != nullptr ||
         expr.as<node::Attribute>() != nullptr || expr.as<node::Let>() != nullptr || expr.as<node::If>() != nullptr ||
         expr.as<node::Call>() != nullptr;
}

/// The Strings that an expression or a fact names, unless all may be told apart.
std::optional<std::set<Value>> singledOutStrings(const Demands& demands, std::span<const Term> terms) {
  const Model& model = demands.model();
  bool areAlike = std::ranges::all_of(model.attributes,
                                      [&](const Attribute& each) {
                                        return each.type.is(TypeKind::String) || !mayHoldStrings(model, each.type);
                                      }) &&
                  std::ranges::all_of(model.ends, [](const End& end) { return end.qualifiers.empty(); });

  std::set<Value> named;
  forEachReachable(model, rootsOf(model, terms), [&](const Expr& expr) {
    areAlike = areAlike && treatsStringsAlike(model, expr);
    if (const auto* literal = expr.as<node::Literal>()) named.insert(literal->value);
  });
  for (const ObjectId object : demands.facts().objects()) {
    for (const Field& field : demands.facts()[object].fields) named.insert(field.value);
  }
  return areAlike ? std::optional(std::move(named)) : std::nullopt;
}

/// Where a String may stand.
struct Uses {
  std::vector<std::size_t> fields;
  std::vector<std::pair<std::size_t, Lit>>
      cases;  ///< For each of those: its place among the field's cases, and its guard.
};

std::map<Value, Uses> usesOfStrings(const SymbolicModel& objects) {
  std::map<Value, Uses> uses;
  std::size_t fields = 0;
  for (const std::vector<Sym>& ofSlot : objects.content().fields) {
    for (const Sym& field : ofSlot) {
      for (const Case& each : field.cases()) {
        if (each.value() == nullptr || each.value()->asString() == nullptr) continue;
        uses[*each.value()].fields.push_back(fields);
        uses[*each.value()].cases.emplace_back(&each - field.cases().data(), each.guard);
      }
      ++fields;
    }
  }
  return uses;
}

/// The first field that has either String has the one that it lists first.
Lit usesLeadTheirSwap(Circuit& circuit, const Uses& one, const Uses& other) {
  Lit leads = always;
  for (std::size_t i = one.cases.size(); i-- > 0;) {
    const auto [first, second] = std::minmax(one.cases[i], other.cases[i]);
    leads = circuit.either(first.second, circuit.both(!second.second, leads));
  }
  return leads;
}

}  // namespace

Lit usesStringsInOrder(Circuit& circuit, const SymbolicModel& objects, std::span<const Requirement> selectable,
                       std::span<const Term> terms) {
  const Demands& demands = objects.demands();
  const std::optional<std::set<Value>> singledOut = singledOutStrings(demands, terms);
  if (!singledOut) return always;
  // The space may be wider than a domain that can be switched on.
  std::vector<std::set<Value>> domains;
  for (const AttributeId attribute : demands.storedAttributes()) {
    if (!demands.model().attributes[attribute].type.is(TypeKind::String)) continue;
    for (const Requirement& bound : {Requirement{Need::OwnDomain, attribute.index}, Requirement{Need::Strings}}) {
      if (std::ranges::count(selectable, bound) == 0) continue;
      if (const auto domain = domainUnder(demands, attribute, bound))
        domains.emplace_back(domain->values.begin(), domain->values.end());
    }
  }
  const std::map<Value, Uses> uses = usesOfStrings(objects);
  std::map<std::pair<std::vector<std::size_t>, std::vector<bool>>, std::vector<const Uses*>> alike;
  for (const auto& [value, where] : uses) {
    std::vector<bool> isWithin = mapped(domains, [&](const std::set<Value>& domain) { return domain.contains(value); });
    if (!singledOut->contains(value)) alike[{where.fields, std::move(isWithin)}].push_back(&where);
  }
  std::vector<Lit> conditions;
  for (auto& [signature, strings] : alike) {
    std::ranges::sort(strings, {}, [](const Uses* each) { return each->cases.front().first; });
    for (std::size_t i = 1; i < strings.size(); ++i)
      conditions.push_back(usesLeadTheirSwap(circuit, *strings[i - 1], *strings[i]));
  }
  return circuit.all(std::move(conditions));
}

}  // namespace specimen
