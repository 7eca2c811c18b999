#include "engine/sampling/value_source.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/sampling/permutation.hpp"
#include "engine/sampling/solved_example.hpp"
#include "engine/sampling/text/text_facts.hpp"

namespace specimen {
namespace {

constexpr std::int64_t usualExtraElements = 4;

Turn anotherTurn(const Turn& turn, Random& random) {
  return {turn.object, turn.ordinal, random.fraction()};
}

/// From the least to the greatest of some numbers, without the negative ones if there are others.
Stretch spanOf(const std::vector<Value>& examples) {
  std::vector<Number> numbers;
  for (const Value& example : examples) {
    if (example.asNumeric() != nullptr) numbers.push_back(example.asNumeric()->number);
  }
  if (numbers.empty()) return {};
  if (std::ranges::max(numbers) >= 0) std::erase_if(numbers, [](const Number& number) { return number < 0; });
  return {Interval{Interval::Bound{std::ranges::min(numbers)}, Interval::Bound{std::ranges::max(numbers)}}};
}

/// What a part or an element has in common with the whole.
Subject within(const Subject& whole, const Type& type, const Domain& domain, Conditions conditions) {
  Subject inner = whole;
  inner.type = type;
  inner.domain = domain;
  inner.conditions = std::move(conditions);
  inner.hints.clear();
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
  if (NumberSet numbers = numbersOf(domain); !numbers.empty())
    kinds_.emplace_back(numbers_.emplace(subject_, std::move(numbers)));
  std::vector<Value> listed = domain.values;
  if (const auto texts = std::ranges::find(domain.open, Sort::String, &Domain::Open::sort);
      texts != domain.open.end()) {
    if (const auto named = listedStrings(subject_.conditions)) {
      std::ranges::copy_if(*named, std::back_inserter(listed),
                           [&](const Value& text) { return texts->contains(text); });
    } else {
      kinds_.emplace_back(TextSource(subject_, *texts));
    }
  }
  for (const Domain::Collections& each : domain.collections) addCollections(each);
  for (const Domain::Tuples& each : domain.tuples) addTuples(each);
  // `*` is no plausible number, and null only ends a data type that contains itself.
  if (kinds_.empty() || subject_.type.is(TypeKind::Any)) addListed(listed);
  if (!subject_.conditions.empty() && !kinds_.empty()) tryOut();
}

void ValueSource::addListed(const std::vector<Value>& listed) {
  std::vector<Value> values = filtered(
      listed, [&](const Value& value) { return !isWithheld(value) && (value.asNumeric() == nullptr || !numbers_); });
  std::vector<Value> legal =
      filtered(values, [&](const Value& value) { return subject_.tester->meets(subject_.conditions, value); });
  if (!values.empty()) kinds_.emplace_back(Choice(subject_, std::move(legal.empty() ? values : legal)));
}

void ValueSource::addCollections(const Domain::Collections& domain) {
  const Multiplicity::Range legal = sizesAllowedBy(subject_.conditions);
  const CountBounds& bounds = subject_.size;
  Collections made{domain.kind, std::max(legal.lower, bounds.min.value)};
  made.mostSize = legal.upper.value_or(std::numeric_limits<std::int64_t>::max());
  if (!bounds.maxIsGuess && bounds.max.value != unlimited) made.mostSize = std::min(made.mostSize, bounds.max.value);
  made.leastSize = std::min(made.leastSize, made.mostSize);
  const std::int64_t room = made.mostSize - made.leastSize;
  made.usualRoom = room <= 5 * usualExtraElements ? room : usualExtraElements;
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
  std::size_t legal = countLegalDraws(random);
  needsChecking_ = legal < budgets::trialDraws;
  if (legal == 0) {
    collectRareValues(random);
    if (numbers_ && !examples_.empty()) {
      kinds_.front() = NumberSource(subject_, commonPart(numbersOf(subject_.domain), {spanOf(examples_)}));
      legal = countLegalDraws(random);
    }
  }
  hasOnlyExamples_ = legal == 0;
}

Turn ValueSource::trialTurn(std::size_t trial, Random& random) const {
  const auto ordinal = static_cast<std::uint32_t>(random.below(subject_.count));
  const double quantile = (static_cast<double>(trial % budgets::trialDraws) + random.fraction()) / budgets::trialDraws;
  return {ObjectId{ordinal}, ordinal, quantile};
}

std::size_t ValueSource::countLegalDraws(Random& random) {
  std::size_t legal = 0;
  for (std::size_t trial = 0; trial < budgets::trialDraws; ++trial) {
    if (keepIfLegal(drawUnchecked(trialTurn(trial, random), random))) ++legal;
  }
  return legal;
}

void ValueSource::collectRareValues(Random& random) {
  for (std::size_t trial = 0; trial < budgets::drawsForRareValues; ++trial)
    keepIfLegal(drawOtherUnchecked(Value(), trialTurn(trial, random), random, static_cast<int>(trial % 80)));
  if (!examples_.empty()) return;
  // Strings have been to the solver already, but a format is never empty.
  const std::optional<Value> last = numbers_ ? solvedExample(subject_, subject_.conditions) : Value::string("");
  if (last && subject_.domain.contains(*last)) keepIfLegal(*last);
}

bool ValueSource::keepIfLegal(Value value) {
  const bool isLegal = subject_.tester->meets(subject_.conditions, value);
  if (isLegal && !isWithheld(value)) examples_.push_back(std::move(value));
  return isLegal;
}

ValueSource::Kind& ValueSource::anyKind(Random& random) {
  return kinds_.size() == 1 ? kinds_.front() : kinds_[random.below(kinds_.size())];
}

Value ValueSource::drawUnchecked(const Turn& turn, Random& random) {
  return std::visit([&](auto& kind) { return kind.draw(turn, random); }, anyKind(random));
}

Value ValueSource::drawOtherUnchecked(const Value& current, const Turn& turn, Random& random, int reach) {
  return std::visit([&](auto& kind) { return kind.drawOther(current, turn, random, reach); }, anyKind(random));
}

bool ValueSource::isWithheld(const Value& value) const {
  const auto& withheld = subject_.steering->withheldStrings;
  return !withheld.empty() && value.asString() != nullptr && withheld.contains(*value.asString());
}

bool ValueSource::isAccepted(const Value& value, int reach) const {
  // The trial draws were usual ones.
  const bool isTrusted = !needsChecking_ && reach == 0;
  return !isWithheld(value) && (isTrusted || subject_.tester->meets(subject_.conditions, value));
}

Value ValueSource::draw(const Turn& turn, Random& random) {
  if (kinds_.empty()) return {};
  Value value = drawUnchecked(turn, random);
  if (isAccepted(value, 0)) return value;
  return drawOther(Value(), {turn.object, turn.ordinal + subject_.count, random.fraction()}, random, 0);
}

Value ValueSource::drawOther(const Value& current, Turn turn, Random& random, int reach) {
  if (kinds_.empty()) return {};
  Value fallback;
  const int attempts = hasOnlyExamples_ ? 2 : budgets::drawsPerValue;
  for (int attempt = 1; attempt <= attempts || (fallback.isNull() && attempt <= budgets::drawsPerValue); ++attempt) {
    Value value = drawOtherUnchecked(current, turn, random, reach);
    if (value != current && isAccepted(value, reach)) return value;
    const bool wasWithheld = isWithheld(value);
    // Another word comes first, since a variant of a withheld one would show it.
    if (attempt > (wasWithheld ? 3 : attempts / 2)) ++reach;
    turn.object = anyObject(random);
    if (!wasWithheld) fallback = std::move(value);
    // No other object has this ordinal.
    turn.ordinal += subject_.count;
    turn.quantile = random.fraction();
  }
  return examples_.empty() ? fallback : random.pick(examples_);
}

std::optional<Value> ValueSource::drawWithin(const Interval& wanted, Random& random, int reach) {
  if (!numbers_) return std::nullopt;
  std::optional<Value> value = numbers_->drawWithin(wanted, random, reach);
  for (int tries = 0; value && !wanted.isPoint() && tries < budgets::drawsPerValue && !isAccepted(*value, 0); ++tries)
    value = numbers_->drawWithin(wanted, random, reach);
  return value;
}

Value ValueSource::Collections::draw(const Turn& turn, Random& random, int reach) const {
  // Small ones are commoner, but for the empty one.
  const auto choices = static_cast<double>(std::min(usualRoom + reach / 2, mostSize - leastSize) + 1);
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
  if (held == nullptr || held->elements.empty() || random.chance(0.5)) return draw(turn, random, reach);
  std::vector<Value> elements = held->elements;
  Value& changed = elements[random.below(elements.size())];
  if (Value other = element->drawOther(changed, turn, random, reach); !other.isNull()) changed = std::move(other);
  Value made = Value::collection(kind, std::move(elements));
  return made.asCollection()->elements.size() == held->elements.size() ? made : draw(turn, random, reach);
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
