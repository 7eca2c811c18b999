#include "jobs/equated_values.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "base/limits.hpp"
#include "jobs/equations.hpp"
#include "jobs/possible_values.hpp"
#include "jobs/stored_values.hpp"
#include "read/default_bounds.hpp"

namespace specimen {
namespace {

using ValueSet = std::unordered_set<Value, ValueHash>;

/// The equations, by position, that a value has come through. None takes a value twice, or `x = x + 'a'` would
/// never end.
using Lineage = std::set<std::size_t>;

/// Values with their lineages, in the order of their discovery.
struct Pool {
  std::vector<Value> values;
  std::vector<Lineage> lineages;
  ValueSet members;

  void add(const Value& value, const Lineage& lineage) {
    if (!members.insert(value).second) return;
    values.push_back(value);
    lineages.push_back(lineage);
  }
};

/// The value as an attribute of this basic type would store it, if it can.
std::optional<Value> storedAs(TypeKind kind, const Value& value) {
  if (kind == TypeKind::String) return value.asString() != nullptr ? std::optional(value) : std::nullopt;
  const Numeric* numeric = value.asNumeric();
  if (numeric == nullptr || (kind == TypeKind::Integer && !numeric->number.isWhole())) return std::nullopt;
  return kind == TypeKind::Integer ? Value::integer(numeric->number) : Value::real(numeric->number);
}

bool isInRange(const NumberBounds::Range& range, const Number& number) {
  return number >= range.min.value && number <= range.max.value &&
         ((number - range.min.value) / range.step.value).isWhole();
}

/// A range is too wide to try whole. Conditions turn at the model's literals, so it is tried there, and near 0.
std::vector<Value> sampleOf(const Model& model, const NumberBounds& numbers, TypeKind kind) {
  std::vector<Value> sample = numbers.listed.value;
  if (!numbers.range) return sample;
  std::vector<Number> points{1, 2};
  for (const TypeKind literalKind : {TypeKind::Integer, TypeKind::Real}) {
    for (const Value& literal : literalsOf(model, literalKind)) points.push_back(literal.asNumeric()->number);
  }
  points.insert(points.end(), {numbers.range->min.value, numbers.range->max.value});
  const Number& step = numbers.range->step.value;
  for (const Number& offset : {Number(0), step, -step}) {
    for (const Number& point : points) {
      if (isInRange(*numbers.range, point + offset)) sample.push_back(*storedAs(kind, Value::real(point + offset)));
    }
  }
  return sample;
}

class Propagation {
 public:
  Propagation(const Problem& problem, const Control& control)
      : problem_(problem),
        model_(*problem.model),
        possible_(problem, control),
        equations_(equationsOf(model_, problem.bounds)),
        givenValues_(basicValuesOf(problem.given)),
        strings_(problem.bounds.strings.value.begin(), problem.bounds.strings.value.end()),
        pools_(model_.attributes.size()) {}

  Table<AttributeId, std::vector<Value>> run() {
    fromDomains(fromGivenObjects());
    Table<AttributeId, std::vector<Value>> result(model_.attributes.size());
    for (const AttributeId attribute : model_.attributes.ids()) {
      if (!isOpen(attribute)) continue;
      for (const Value& value : givenValues_) offer(attribute, value, {});
      std::ranges::copy_if(pools_[attribute].values, std::back_inserter(result[attribute]),
                           [&](const Value& value) { return !isInDomain(attribute, value); });
    }
    return result;
  }

 private:
  TypeKind kindOf(AttributeId attribute) const { return basicTypeOf(model_.attributes[attribute].type).kind; }

  bool isOpen(AttributeId attribute) const {
    if (model_.attributes[attribute].derivation || problem_.bounds.attributes[attribute].domain) return false;
    const TypeKind kind = kindOf(attribute);
    return kind == TypeKind::String ||
           (problem_.bounds.isDerived && (kind == TypeKind::Integer || kind == TypeKind::Real));
  }

  /// Of an open attribute, which has its type's.
  bool isInDomain(AttributeId attribute, const Value& value) const {
    if (value.asNumeric() == nullptr) return strings_.contains(value);
    const auto& range = numbersOf(problem_.bounds, kindOf(attribute)).range;
    return range && isInRange(*range, value.asNumeric()->number);
  }

  void offer(AttributeId attribute, const Value& value, const Lineage& lineage) {
    if (!isOpen(attribute)) return;
    forEachBasicValue(value, [&](const Value& basic) {
      if (const auto stored = storedAs(kindOf(attribute), basic)) pools_[attribute].add(*stored, lineage);
    });
  }

  /// Notes what an unset attribute of a given object comes to, for the equations that read it.
  void remember(ObjectId holder, AttributeId attribute, const Value& value) {
    if (value.isUndefined() || problem_.given.field(holder, attribute).isSet) return;
    if (model_.attributes[attribute].type.is(TypeKind::Collection)) return;
    std::vector<Value>& values = known_[{holder, attribute}];
    if (values.size() == limits::equatedCombinationsPerObject || std::ranges::count(values, value) > 0) return;
    values.push_back(value);
    learnt_ = true;
  }

  std::span<const Value> knownValues(ObjectId holder, AttributeId attribute) const {
    const auto found = known_.find({holder, attribute});
    return found != known_.end() ? found->second : std::span<const Value>();
  }

  /// Returns whether the given objects settled the equation.
  bool applyToGivenObjects(std::size_t index) {
    const Equation& equation = equations_[index];
    const std::optional<AttributeId> attribute = storedAttributeOf(model_, *equation.target.expr);
    if (attribute ? !isOpen(*attribute) : problem_.given.size() == 0 && !problem_.bounds.isDerived) return true;
    bool hasValue = false;
    const auto use = [&](const PossibleValues::Found& found) {
      hasValue = hasValue || !found.value.isUndefined();
      if (attribute) {
        offer(*attribute, found.value, {index});
        if (found.holder) remember(*found.holder, *attribute, found.value);
      } else if (const std::string* text = found.value.asString()) {
        for (const Piece& piece : piecesOf(model_, equation.target, *text))
          offer(piece.attribute, piece.value, {index});
      }
    };
    const ScopedExpr receiver = attribute ? operandOf(equation.target, 0) : ScopedExpr();
    const bool isComplete = possible_.enumerate(equation.value, receiver, {known()}, use);
    return !attribute || (isComplete && hasValue);
  }

  /// Returns the equations that the given objects leave unsettled.
  std::vector<std::size_t> fromGivenObjects() {
    std::vector<std::size_t> unsettled;
    unsettled.reserve(equations_.size());
    for (std::size_t index = 0; index < equations_.size(); ++index) unsettled.push_back(index);
    for (std::size_t round = 0; round < limits::unrollDepth; ++round) {
      learnt_ = false;
      std::erase_if(unsettled, [&](std::size_t index) { return applyToGivenObjects(index); });
      if (!learnt_) break;
    }
    return unsettled;
  }

  std::vector<Value> domainOf(AttributeId attribute) const {
    const Bounds& bounds = problem_.bounds;
    if (const auto& own = bounds.attributes[attribute].domain) return own->value;
    const Type& type = model_.attributes[attribute].type;
    if (type.is(TypeKind::String)) return bounds.strings.value;
    if (type.is(TypeKind::Boolean)) return {Value::boolean(false), Value::boolean(true)};
    if (type.is(TypeKind::Integer) || type.is(TypeKind::Real))
      return sampleOf(model_, numbersOf(bounds, type.kind), type.kind);
    std::vector<Value> literals;
    for (std::uint32_t index = 0; type.is(TypeKind::Enum) && index < model_.enums[type.enumId()].literals.size();
         ++index) {
      literals.emplace_back(EnumLiteral{&model_.enums[type.enumId()], index});
    }
    return literals;
  }

  Pool guessesFor(AttributeId attribute, std::size_t equation) const {
    Pool guesses;
    const Pool& pool = pools_[attribute];
    for (std::size_t index = 0; index < pool.values.size(); ++index) {
      if (!pool.lineages[index].contains(equation)) guesses.add(pool.values[index], pool.lineages[index]);
    }
    for (const Value& value : domainOf(attribute)) guesses.add(value, {});
    return guesses;
  }

  /// Returns the attributes that the equation read, each with the size that its pool had.
  std::map<AttributeId, std::size_t> applyToDomains(std::size_t index) {
    const AttributeId target = *storedAttributeOf(model_, *equations_[index].target.expr);
    std::map<AttributeId, std::size_t> read;
    std::map<AttributeId, Pool> guesses;
    const auto guess = [&](AttributeId attribute) -> std::span<const Value> {
      if (read.emplace(attribute, pools_[attribute].values.size()).second)
        guesses[attribute] = guessesFor(attribute, index);
      return guesses[attribute].values;
    };
    possible_.enumerate(equations_[index].value, {}, {known(), guess}, [&](const PossibleValues::Found& found) {
      if (isInDomain(target, found.value) || pools_[target].values.size() >= possible_.budget()) return;
      Lineage lineage{index};
      for (const auto& [attribute, position] : found.guesses)
        lineage.merge(Lineage(guesses[attribute].lineages[position]));
      offer(target, found.value, lineage);
    });
    return read;
  }

  /// Applies an equation again whenever an attribute that it reads has gained values.
  void fromDomains(const std::vector<std::size_t>& unsettled) {
    std::map<std::size_t, std::map<AttributeId, std::size_t>> reads;
    const auto hasGrown = [&](const auto& read) { return pools_[read.first].values.size() > read.second; };
    for (bool applied = true; applied;) {
      applied = false;
      for (const std::size_t index : unsettled) {
        if (reads.contains(index) && std::ranges::none_of(reads[index], hasGrown)) continue;
        reads[index] = applyToDomains(index);
        applied = true;
      }
    }
  }

  decltype(PossibleValues::Missing::known) known() const {
    return [this](ObjectId holder, AttributeId attribute) { return knownValues(holder, attribute); };
  }

  const Problem& problem_;
  const Model& model_;
  PossibleValues possible_;
  std::vector<Equation> equations_;
  std::vector<Value> givenValues_;
  ValueSet strings_;
  Table<AttributeId, Pool> pools_;
  std::map<std::pair<ObjectId, AttributeId>, std::vector<Value>> known_;
  bool learnt_ = false;
};

}  // namespace

Table<AttributeId, std::vector<Value>> equatedValues(const Problem& problem, const Control& control) {
  return Propagation(problem, control).run();
}

}  // namespace specimen
