#include "engine/sampling/value_source.hpp"

#include <algorithm>

#include "base/vectors.hpp"
#include "engine/sampling/permutation.hpp"

namespace specimen {
namespace {

constexpr int trialDraws = 48;
constexpr int drawsPerValue = 40;
constexpr std::int64_t usualExtraElements = 4;

Turn anotherTurn(const Turn& turn, Random& random) {
  return {turn.object, turn.ordinal, random.fraction()};
}

/// What a part or an element has in common with the whole.
Subject within(const Subject& whole, const Type& type, const Domain& domain, Conditions conditions) {
  Subject inner = whole;
  inner.type = type;
  inner.domain = domain;
  inner.conditions = std::move(conditions);
  inner.landmarks.clear();
  inner.size = {{0}, {unlimited}, true};
  return inner;
}

Type typeOfPart(const Subject& whole, const Tuple& form, const std::string& name) {
  if (!form.dataType) return whole.type.parts[std::ranges::find(whole.type.names, name) - whole.type.names.begin()];
  const Class& dataType = whole.model->classes[*form.dataType];
  for (const OperationId id : dataType.operations) {
    const Operation& operation = whole.model->operations[id];
    const auto parameter = std::ranges::find(operation.parameters, name, &Parameter::name);
    if (operation.name == dataType.name && parameter != operation.parameters.end()) return parameter->type;
  }
  return Type::of(TypeKind::Any);
}

}  // namespace

ValueSource::ValueSource(Subject subject) : subject_(std::move(subject)) {
  const Domain& domain = subject_.domain;
  NumberSet numbers = subject_.type.is(TypeKind::Any) && domain.open.empty() ? NumberSet() : numbersOf(domain);
  const bool hasNumbers = !numbers.empty();
  if (hasNumbers) kinds_.emplace_back(NumberSource(subject_, std::move(numbers)));
  if (std::ranges::count(domain.open, Sort::String, &Domain::Open::sort) > 0) kinds_.emplace_back(TextSource(subject_));
  for (const Domain::Collections& each : domain.collections) addCollections(each);
  for (const Domain::Tuples& each : domain.tuples) addTuples(each);
  // `*` is no plausible number, and null only ends a data type that contains itself.
  if (kinds_.empty() || subject_.type.is(TypeKind::Any)) addListed(hasNumbers);
  if (!subject_.conditions.empty() && !kinds_.empty()) tryOut();
}

void ValueSource::addListed(bool hasNumbers) {
  std::vector<Value> values = filtered(subject_.domain.values, [&](const Value& value) {
    if (value.asString() != nullptr) return !subject_.steering->withheldStrings.contains(*value.asString());
    return value.asNumeric() == nullptr || !hasNumbers;
  });
  std::vector<Value> legal =
      filtered(values, [&](const Value& value) { return subject_.tester->meets(subject_.conditions, value); });
  if (!values.empty()) kinds_.emplace_back(Choice(subject_, std::move(legal.empty() ? values : legal)));
}

void ValueSource::addCollections(const Domain::Collections& domain) {
  const Multiplicity::Range legal = sizesAllowedBy(subject_.conditions);
  const CountBounds& bounds = subject_.size;
  Collections made{domain.kind, std::max(legal.lower, bounds.min.value)};
  made.mostSize = std::min(legal.upper.value_or(made.leastSize + usualExtraElements), made.leastSize + 20);
  if (!bounds.maxIsGuess && bounds.max.value != unlimited) made.mostSize = std::min(made.mostSize, bounds.max.value);
  made.leastSize = std::min(made.leastSize, made.mostSize);
  Subject element = within(subject_, subject_.type.element(), domain.element,
                           elementConditions(subject_.conditions, *subject_.tester));
  element.isKey = false;
  element.isElement = true;
  made.element = std::make_unique<ValueSource>(std::move(element));
  kinds_.emplace_back(std::move(made));
}

void ValueSource::addTuples(const Domain::Tuples& domain) {
  Tuples made{domain.form};
  for (std::size_t place = 0; place < domain.parts.size(); ++place) {
    const std::string& name = domain.form.names[place];
    Subject part = within(subject_, typeOfPart(subject_, domain.form, name), domain.parts[place],
                          partConditions(subject_.conditions, name, *subject_.tester));
    part.owners.insert(part.owners.begin(), domain.form.dataType ? NameWords(domain.form.dataTypeName) : subject_.name);
    part.name = NameWords(name);
    part.salt = scrambled(subject_.salt, place);
    part.distribution = nullptr;
    part.ecore = nullptr;
    made.parts.emplace_back(std::move(part));
  }
  kinds_.emplace_back(std::move(made));
}

/// If a good number of draws all meet the conditions, the few that will not are left to the search.
void ValueSource::tryOut() {
  Random random(subject_.salt);
  for (std::uint32_t trial = 0; trial < trialDraws; ++trial) {
    Value value = drawUnchecked({ObjectId{trial}, trial, (trial + random.fraction()) / trialDraws}, random);
    if (subject_.tester->meets(subject_.conditions, value)) {
      examples_.push_back(std::move(value));
    } else {
      needsChecking_ = true;
    }
  }
}

ValueSource::Kind& ValueSource::anyKind(Random& random) {
  return kinds_.size() == 1 ? kinds_.front() : kinds_[random.below(kinds_.size())];
}

Value ValueSource::drawUnchecked(const Turn& turn, Random& random) {
  return std::visit([&](auto& kind) { return kind.draw(turn, random); }, anyKind(random));
}

bool ValueSource::isAccepted(const Value& value) const {
  return !needsChecking_ || subject_.tester->meets(subject_.conditions, value);
}

Value ValueSource::draw(const Turn& turn, Random& random) {
  if (kinds_.empty()) return {};
  Value value = drawUnchecked(turn, random);
  return isAccepted(value) ? value : drawOther(value, anotherTurn(turn, random), random, 0);
}

Value ValueSource::drawOther(const Value& current, const Turn& turn, Random& random, int reach) {
  if (kinds_.empty()) return {};
  Value value;
  Turn next = turn;
  for (int tries = 0; tries < drawsPerValue; ++tries) {
    const int wider = reach + std::max(0, tries - drawsPerValue / 2);
    value = std::visit([&](auto& kind) { return kind.drawOther(current, next, random, wider); }, anyKind(random));
    if (value != current && isAccepted(value)) return value;
    next = {turn.object, random.below(subject_.count * std::uint64_t{4}), random.fraction()};
  }
  return examples_.empty() ? value : random.pick(examples_);
}

const NumberSource* ValueSource::numbers() const {
  return kinds_.empty() ? nullptr : std::get_if<NumberSource>(&kinds_.front());
}

std::optional<Value> ValueSource::drawWithin(const Interval& wanted, Random& random, int reach) {
  if (numbers() == nullptr) return std::nullopt;
  std::optional<Value> value = numbers()->drawWithin(wanted, random, reach);
  for (int tries = 0; value && !wanted.isPoint() && tries < drawsPerValue && !isAccepted(*value); ++tries)
    value = numbers()->drawWithin(wanted, random, reach);
  return value;
}

Value ValueSource::Collections::draw(const Turn& turn, Random& random) const {
  // Small ones are commoner, but for the empty one.
  const auto choices = static_cast<double>(mostSize - leastSize + 1);
  std::int64_t size = leastSize + static_cast<std::int64_t>(choices * turn.quantile * (1 + turn.quantile) / 2);
  if (size == 0 && mostSize > 0 && random.chance(0.5)) size = 1;
  std::vector<Value> elements;
  for (std::int64_t tries = 0; std::ssize(elements) < size && tries < 4 * size + 8; ++tries) {
    Value next = element->draw(anotherTurn(turn, random), random);
    const auto isRepeat = [&] { return isUnique(kind) && std::ranges::count(elements, next) > 0; };
    if (isRepeat()) next = element->drawOther(next, anotherTurn(turn, random), random, static_cast<int>(tries / size));
    if (!next.isNull() && !isRepeat()) elements.push_back(std::move(next));
  }
  return Value::collection(kind, std::move(elements));
}

Value ValueSource::Collections::drawOther(const Value& current, const Turn& turn, Random& random, int reach) const {
  const Collection* held = current.asCollection();
  if (held == nullptr || held->elements.empty() || random.chance(0.5)) return draw(turn, random);
  std::vector<Value> elements = held->elements;
  Value& changed = elements[random.below(elements.size())];
  if (Value other = element->drawOther(changed, turn, random, reach); !other.isNull()) changed = std::move(other);
  Value made = Value::collection(kind, std::move(elements));
  return made.asCollection()->elements.size() == held->elements.size() ? made : draw(turn, random);
}

Value ValueSource::Tuples::draw(const Turn& turn, Random& random) {
  Tuple made = form;
  for (ValueSource& part : parts) made.parts.push_back(part.draw(anotherTurn(turn, random), random));
  return Value::tuple(std::move(made));
}

Value ValueSource::Tuples::drawOther(const Value& current, const Turn& turn, Random& random, int reach) {
  const Tuple* held = current.asTuple();
  if (held == nullptr || held->names != form.names || parts.empty() || random.chance(0.3)) return draw(turn, random);
  Tuple made = form;
  made.parts = held->parts;
  const std::size_t place = random.below(parts.size());
  made.parts[place] = parts[place].drawOther(made.parts[place], turn, random, reach);
  return Value::tuple(std::move(made));
}

}  // namespace specimen
