#include "ground/space/domain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "base/budgets.hpp"
#include "model/metamodel.hpp"
#include "model/values/date.hpp"

namespace specimen {
namespace {

void dropRepeats(std::vector<Value>& values) {
  std::unordered_set<Value, ValueHash> seen;
  std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
}

void append(std::vector<Value>& values, const std::vector<Value>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

/// The numbers and strings that the problem mentions.
struct Mentions {
  Number magnitude;
  Number denominator = 1;  ///< A common one of the literals.
  std::vector<Value> strings;

  void note(const Value& value) {
    if (value.asNumeric() != nullptr) magnitude = std::max(magnitude, value.asNumeric()->number.abs());
    if (value.asString() != nullptr) strings.push_back(value);
    if (value.asCollection() == nullptr) return;
    for (const Value& element : value.asCollection()->elements) note(element);
  }
};

Mentions givenMentions(const Demands& demands) {
  Mentions mentions;
  for (const ObjectId object : demands.facts().objects()) {
    for (const Field& field : demands.facts()[object].fields) mentions.note(field.value);
  }
  for (const AssociationId association : demands.model().associations.ids()) {
    for (const Link& link : demands.givenLinks(association)) {
      for (const Value& key : link.qualifiers | std::views::join) mentions.note(key);
    }
  }
  return mentions;
}

Mentions mentionsOf(const Demands& demands, std::span<const Term> terms) {
  Mentions mentions = givenMentions(demands);
  const auto noteLiterals = [&](const Expr& root) {
    forEachNode(root, [&](const Expr& expr) {
      const auto* literal = expr.as<node::Literal>();
      if (literal != nullptr) mentions.note(literal->value);
      if (literal == nullptr || literal->value.asNumeric() == nullptr) return;
      const Number own = literal->value.asNumeric()->number.denominator();
      mentions.denominator = mentions.denominator * own / greatestCommonDivisor(mentions.denominator, own);
    });
  };
  for (const Invariant& invariant : demands.model().invariants) {
    if (!isMadeUp(invariant)) noteLiterals(invariant.body);
  }
  for (const Term& term : terms) noteLiterals(term.expr);
  for (const Attribute& attribute : demands.model().attributes) {
    if (attribute.derivation) noteLiterals(*attribute.derivation);
  }
  for (const Operation& operation : demands.model().operations) {
    if (operation.query) noteLiterals(*operation.query);
  }
  for (const AttributeBounds& attribute : demands.bounds().attributes) {
    if (attribute.domain)
      std::ranges::for_each(attribute.domain->value, [&](const Value& value) { mentions.note(value); });
  }
  return mentions;
}

/// Lists the short ranges, and leaves out the listed values that a range has too.
Domain finished(Domain domain) {
  std::vector<Value> listed;
  std::erase_if(domain.ranges, [&](const Domain::Range& range) {
    if (range.count() > std::int64_t{budgets::shortList}) return false;
    for (std::int64_t place = 0; place < range.count(); ++place) listed.push_back(plainValue(range, place));
    return true;
  });
  const Domain unlisted{.ranges = domain.ranges, .open = domain.open, .objectsOf = domain.objectsOf};
  std::erase_if(domain.values, [&](const Value& value) { return unlisted.contains(value); });
  domain.values.insert(domain.values.begin(), listed.begin(), listed.end());
  dropRepeats(domain.values);
  return domain;
}

/// Around 0, since `balance + 500 < 0` needs the opposite of its literal, and with room for sums and for keys.
Domain::Range finitePartOf(const Domain::Open& numbers, const Mentions& mentions, std::size_t count) {
  const Number largest = -(-mentions.magnitude).floor();
  const Number reach =
      std::max<Number>(budgets::leastMagnitude, largest + std::max<Number>(largest, static_cast<std::int64_t>(count)));
  const Number step = numbers.step.value_or(1 / (mentions.denominator * 2));
  const Number low = numbers.min.value_or(std::min<Number>(numbers.max.value_or(0), 0) - reach);
  const Number high = numbers.max.value_or(std::max<Number>(low, 0) + reach);
  const Number origin = numbers.step ? numbers.origin : low;
  return {origin - ((origin - low) / step).floor() * step, high, step, numbers.sort == Sort::Real};
}

class DomainBuilder {
 public:
  DomainBuilder(const Demands& demands, const IsDropped& isDropped) : demands_(demands), isDropped_(isDropped) {}

  Domain of(const Type& type, std::optional<AttributeId> attribute) {
    const AttributeBounds* own = attribute ? &demands_.bounds().attributes[*attribute] : nullptr;
    if (type.is(TypeKind::Collection)) return ofCollections(type, attribute);
    Domain domain;
    if (own == nullptr || !own->domain) {
      addValuesOf(type, attribute, domain);
    } else if (!isDropped_({Need::OwnDomain, attribute->index})) {
      domain = {.values = own->domain->value, .isPartial = own->domainIsGuess};
    } else {
      // The type's bounds never applied to this attribute, so they must not take over now.
      const IsDropped everything = [](const Requirement&) { return true; };
      DomainBuilder(demands_, everything).addValuesOf(type, attribute, domain);
    }
    return finished(std::move(domain));
  }

 private:
  Domain ofCollections(const Type& type, std::optional<AttributeId> attribute) {
    const CountBounds* size = attribute ? &demands_.bounds().attributes[*attribute].size : nullptr;
    const bool isDropped = attribute && isDropped_({Need::SizeMax, attribute->index});
    const Domain element = of(type.element(), attribute);
    const bool isListed = element.ranges.empty() && element.objectsOf.empty() && element.isListable();
    Domain domain{.isPartial = element.isPartial};
    for (const auto kind :
         {CollectionKind::Set, CollectionKind::Bag, CollectionKind::Sequence, CollectionKind::OrderedSet}) {
      if (type.collection != kind && type.collection != CollectionKind::Collection) continue;
      Domain::Collections& collections =
          domain.collections.emplace_back(Domain::Collections{kind, budgets::sizeWithoutAttribute, element});
      if (size != nullptr) collections.maxSize = size->max.value + (isDropped ? budgets::extraWhenDropped : 0);
      if (size != nullptr && !size->maxIsGuess) continue;
      collections.sizeIsGuess =
          !isListed || !isUnique(kind) || std::ssize(element.values) > std::int64_t{budgets::shortList};
      if (!collections.sizeIsGuess) collections.maxSize = std::ssize(element.values);
      domain.isPartial = domain.isPartial || collections.sizeIsGuess;
    }
    return domain;
  }

  void addValuesOf(const Type& type, std::optional<AttributeId> attribute, Domain& domain) {
    const Model& model = demands_.model();
    switch (type.kind) {
      case TypeKind::Boolean:
      case TypeKind::Enum:
        append(domain.values, literalValues(model, type));
        break;
      case TypeKind::Integer:
      case TypeKind::Real:
        addNumbers(type.kind, domain);
        break;
      case TypeKind::UnlimitedNatural:
        addNumbers(TypeKind::Integer, domain);
        std::erase_if(domain.values, [](const Value& value) { return value < Value::integer(0); });
        for (Domain::Range& range : domain.ranges) range.min = std::max<Number>(range.min, 0);
        for (Domain::Open& open : domain.open) open.min = std::max<Number>(open.min.value_or(0), 0);
        domain.values.emplace_back(Unlimited{});
        break;
      case TypeKind::String:
        addStrings(attribute, domain);
        break;
      case TypeKind::Class:
        for (const ClassId cls : model.classes[type.classId()].descendants) addInstances(cls, domain);
        break;
      case TypeKind::Tuple:
        domain.tuples.push_back({{.names = type.names}});
        for (const Type& part : type.parts) domain.tuples.back().parts.push_back(of(part, std::nullopt));
        break;
      case TypeKind::Any:
        for (const auto kind : {TypeKind::Integer, TypeKind::String, TypeKind::Boolean, TypeKind::Real})
          addValuesOf(Type::of(kind), attribute, domain);
        for (const EnumId id : model.enums.ids()) addValuesOf(Type::of(id), attribute, domain);
        for (const ClassId cls : model.classes.ids()) addInstances(cls, domain);
        break;
      case TypeKind::Void:
      case TypeKind::Collection:
        break;
    }
    for (const Domain::Tuples& tuples : domain.tuples)
      domain.isPartial = domain.isPartial || std::ranges::any_of(tuples.parts, &Domain::isPartial);
  }

  void addInstances(ClassId id, Domain& domain) {
    const Class& cls = demands_.model().classes[id];
    if (cls.hasObjects()) domain.objectsOf.push_back(id);
    if (cls.kind != ClassKind::DataType || cls.isAbstract) return;
    // Where a data type contains itself, the inner value is null.
    if (std::ranges::find(enclosing_, id) != enclosing_.end()) {
      domain.values.emplace_back();
      return;
    }
    const auto& operations = demands_.model().operations;
    const auto constructor =
        std::ranges::find(cls.operations, cls.name, [&](OperationId own) { return operations[own].name; });
    if (constructor == cls.operations.end()) return;
    std::vector<Parameter> parts = operations[*constructor].parameters;
    std::ranges::sort(parts, {}, &Parameter::name);
    Domain::Tuples values{{.dataType = id, .dataTypeName = cls.name}};
    enclosing_.push_back(id);
    for (const Parameter& part : parts) {
      values.form.names.push_back(part.name);
      values.parts.push_back(of(part.type, std::nullopt));
    }
    enclosing_.pop_back();
    domain.tuples.push_back(std::move(values));
  }

  void addNumbers(TypeKind type, Domain& domain) {
    const bool isReal = type == TypeKind::Real;
    const NumberBounds& bounds = isReal ? demands_.bounds().reals : demands_.bounds().integers;
    const auto dropped = [&](Need need) { return isDropped_(numberRequirement(need, type)); };
    const auto kept = [&](const std::optional<Setting<Number>>& setting, Need need) {
      return setting && !dropped(need) ? std::optional(setting->value) : std::nullopt;
    };
    append(domain.values, bounds.listed.value);
    if (!bounds.range && !dropped(Need::NumberSet)) return;
    const NumberBounds::Range range = bounds.range.value_or(NumberBounds::Range{});
    Domain::Open numbers{isReal ? Sort::Real : Sort::Integer, kept(range.min, Need::NumberMin),
                         kept(range.max, Need::NumberMax), isReal ? kept(range.step, Need::NumberStep) : 1,
                         range.min ? range.min->value : 0};
    if (numbers.min && numbers.max && numbers.step)
      return domain.ranges.push_back({*numbers.min, *numbers.max, *numbers.step, isReal});
    domain.open.push_back(std::move(numbers));
  }

  void addStrings(std::optional<AttributeId> attribute, Domain& domain) {
    const Metamodel* metamodel = demands_.model().metamodel.get();
    if (const TextForm form =
            attribute && metamodel != nullptr ? metamodel->attributes[*attribute].form : TextForm::Any;
        isDate(form))
      return domain.open.push_back({.step = form == TextForm::XmlDate ? millisecondsPerDay : 1, .isDate = true});
    const auto& listed = demands_.bounds().strings;
    if (!listed || (attribute && demands_.problem().computedStrings.contains(*attribute)) ||
        isDropped_({Need::Strings}))
      return domain.open.push_back({.stem = attribute ? demands_.model().attributes[*attribute].name : "string"});
    append(domain.values, listed->value);
    append(domain.values, givenMentions(demands_).strings);
  }

  const Demands& demands_;
  const IsDropped& isDropped_;
  std::vector<ClassId> enclosing_;
};

}  // namespace

Value Domain::Open::plainValue(std::int64_t number) const {
  constexpr Instant lastDayOf1999 = 10'956 * millisecondsPerDay;
  if (isDate) return Value::string(dateText(lastDayOf1999 + number * millisecondsPerDay));
  return sort == Sort::String ? Value::string(fmt::format("{}{}", stem, number))
                              : Value(Numeric{number, sort == Sort::Real});
}

bool Domain::Open::contains(const Value& value) const {
  if (isDate && value.asString() != nullptr) {
    const std::optional<Instant> instant = instantOfExactText(*value.asString());
    return instant && (*instant / *step).isWhole();
  }
  if (sort == Sort::String || value.asNumeric() == nullptr) return sort == Sort::String && value.asString() != nullptr;
  const Number& number = value.asNumeric()->number;
  return number >= min.value_or(number) && number <= max.value_or(number) &&
         (!step || ((number - origin) / *step).isWhole());
}

bool Domain::isOpen() const {
  return !open.empty() ||
         std::ranges::any_of(collections, [](const Collections& each) { return each.element.isOpen(); }) ||
         std::ranges::any_of(tuples,
                             [](const Tuples& each) { return std::ranges::any_of(each.parts, &Domain::isOpen); });
}

void Domain::add(const Value& value) {
  if (std::ranges::any_of(open, [&](const Open& each) { return each.sort == sortOf(value) && each.contains(value); }))
    return;
  if (std::ranges::none_of(values, [&](const Value& listed) { return identical(listed, value); }))
    values.push_back(value);
}

bool Domain::contains(const Value& value) const {
  if (std::ranges::find(values, value) != values.end()) return true;
  if (std::ranges::any_of(open, [&](const Open& each) { return each.contains(value); })) return true;
  if (const Numeric* numeric = value.asNumeric()) {
    return std::ranges::any_of(ranges, [&](const Range& range) {
      return range.min <= numeric->number && numeric->number <= range.max &&
             ((numeric->number - range.min) / range.step).isWhole();
    });
  }
  if (const Identity* object = value.asObject()) return std::ranges::find(objectsOf, object->cls) != objectsOf.end();
  if (const Collection* collection = value.asCollection()) {
    return std::ranges::any_of(collections, [&](const Collections& allowed) {
      return allowed.kind == collection->kind && std::ranges::all_of(collection->elements, [&](const Value& element) {
               return allowed.element.contains(element);
             });
    });
  }
  const Tuple* tuple = value.asTuple();
  return tuple != nullptr && std::ranges::any_of(tuples, [&](const Tuples& allowed) {
           return allowed.form.dataType == tuple->dataType && allowed.form.names == tuple->names &&
                  std::ranges::equal(allowed.parts, tuple->parts,
                                     [](const Domain& part, const Value& own) { return part.contains(own); });
         });
}

Domain domainOf(const Demands& demands, AttributeId attribute, const IsDropped& isDropped) {
  return DomainBuilder(demands, isDropped).of(demands.model().attributes[attribute].type, attribute);
}

Domain domainOf(const Demands& demands, const Type& type, const IsDropped& isDropped) {
  return DomainBuilder(demands, isDropped).of(type, std::nullopt);
}

std::optional<Domain> domainUnder(const Demands& demands, AttributeId attribute, const Requirement& requirement) {
  bool hasSay = false;
  domainOf(demands, attribute, [&](const Requirement& asked) {
    hasSay = hasSay || asked == requirement;
    return false;
  });
  if (!hasSay) return std::nullopt;
  return domainOf(demands, attribute, [&](const Requirement& asked) { return asked != requirement; });
}

Domain finitePartOf(const Demands& demands, Domain domain, std::size_t count, std::span<const Term> terms) {
  for (Domain::Collections& each : domain.collections)
    each.element = finitePartOf(demands, std::move(each.element), count, terms);
  for (Domain::Tuples& each : domain.tuples) {
    for (Domain& part : each.parts) part = finitePartOf(demands, std::move(part), count, terms);
  }
  if (domain.open.empty()) return domain;
  const Mentions mentions = mentionsOf(demands, terms);
  for (const Domain::Open& open : std::exchange(domain.open, {})) {
    if (open.sort != Sort::String) domain.ranges.push_back(finitePartOf(open, mentions, count));
    if (open.sort != Sort::String) continue;
    const Domain::Open madeUp{.step = open.step, .stem = "string", .isDate = open.isDate};
    for (std::int64_t number = 1; std::cmp_less_equal(number, count); ++number)
      domain.values.push_back(madeUp.plainValue(number));
    std::ranges::copy_if(mentions.strings, std::back_inserter(domain.values),
                         [&](const Value& text) { return open.contains(text); });
  }
  return finished(std::move(domain));
}

std::vector<Value> literalValues(const Model& model, const Type& type) {
  if (type.is(TypeKind::Boolean)) return {Value::boolean(false), Value::boolean(true)};
  std::vector<Value> values;
  for (std::uint32_t i = 0; type.is(TypeKind::Enum) && i < model.enums[type.enumId()].literals.size(); ++i) {
    values.emplace_back(EnumLiteral{&model.enums[type.enumId()], i});
  }
  return values;
}

Value plainValue(const Domain::Range& range, std::int64_t place) {
  const Number count = range.count();
  const Number firstPositive = std::clamp<Number>((-range.min / range.step).floor() + 1, 0, count);
  const Number upward = firstPositive + place;
  return range.at(upward < count ? upward : count - 1 - place);
}

}  // namespace specimen
