#include "ground/domain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "model/metamodel.hpp"

namespace specimen {
namespace {

// The steps by which explaining widens a dropped bound. docs/conflicts.md states them.
constexpr std::int64_t numberMargin = 100;
constexpr std::int64_t realStepDivisor = 10;
constexpr std::int64_t extraStrings = 10;
constexpr std::int64_t extraElements = 2;

/// Up to this many values, a range is listed, and each of its values gets a literal.
constexpr std::int64_t shortRange = 32;

void dropRepeats(std::vector<Value>& values) {
  std::unordered_set<Value, ValueHash> seen;
  std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
}

void append(std::vector<Value>& values, const std::vector<Value>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

/// The numbers and strings that the problem mentions, which a widened domain must reach.
struct Mentions {
  Number magnitude;
  std::vector<Value> strings;

  void note(const Value& value) {
    if (value.asNumeric() != nullptr) magnitude = std::max(magnitude, value.asNumeric()->number.abs());
    if (value.asString() != nullptr) strings.push_back(value);
  }
};

Mentions mentionsOf(const Demands& demands) {
  Mentions mentions;
  const auto noteLiterals = [&](const Expr& root) {
    forEachNode(root, [&](const Expr& expr) {
      if (const auto* literal = expr.as<node::Literal>()) mentions.note(literal->value);
    });
  };
  for (const Invariant& invariant : demands.model().invariants) {
    if (!isMadeUp(invariant)) noteLiterals(invariant.body);
  }
  for (const Operation& operation : demands.model().operations) {
    if (operation.query) noteLiterals(*operation.query);
  }
  for (const AttributeBounds& attribute : demands.bounds().attributes) {
    for (const Value& value : attribute.domain ? attribute.domain->value : std::vector<Value>{}) mentions.note(value);
  }
  for (const ObjectId object : demands.facts().objects()) {
    for (const Field& field : demands.facts()[object].fields) mentions.note(field.value);
  }
  for (const NumberBounds* numbers : {&demands.bounds().integers, &demands.bounds().reals}) {
    for (const Value& value : numbers->listed.value) mentions.note(value);
  }
  return mentions;
}

class DomainBuilder {
 public:
  DomainBuilder(const Demands& demands, const IsDropped& isDropped) : demands_(demands), isDropped_(isDropped) {}

  Domain of(const Type& type, std::optional<AttributeId> attribute) {
    const AttributeBounds* own = attribute ? &demands_.bounds().attributes[*attribute] : nullptr;
    if (type.is(TypeKind::Collection)) return ofCollections(type, attribute);
    Domain domain;
    if (own != nullptr && own->domain) {
      domain.values = own->domain->value;
      if (!isDropped_({Need::OwnDomain, attribute->index})) return finished(std::move(domain));
      // The type's bounds never applied to this attribute, so they must not take over now.
      const IsDropped everything = [](const Requirement&) { return true; };
      DomainBuilder(demands_, everything).addValuesOf(type, domain);
    } else {
      addValuesOf(type, domain);
    }
    if (attribute && !demands_.problem().equatedValues.empty())
      append(domain.values, demands_.problem().equatedValues[*attribute]);
    return finished(std::move(domain));
  }

 private:
  static Domain finished(Domain domain) {
    std::vector<Value> listed;
    std::erase_if(domain.ranges, [&](const Domain::Range& range) {
      if (range.count() > shortRange) return false;
      for (std::int64_t place = 0; place < range.count(); ++place) listed.push_back(plainValue(range, place));
      return true;
    });
    const Domain unlisted{.ranges = domain.ranges, .objectsOf = domain.objectsOf};
    std::erase_if(domain.values, [&](const Value& value) { return unlisted.contains(value); });
    domain.values.insert(domain.values.begin(), listed.begin(), listed.end());
    dropRepeats(domain.values);
    return domain;
  }

  Domain ofCollections(const Type& type, std::optional<AttributeId> attribute) {
    std::int64_t maxSize = sizeWithoutAttribute;
    if (attribute) {
      const CountBounds& size = demands_.bounds().attributes[*attribute].size;
      maxSize = size.max.value + (isDropped_({Need::SizeMax, attribute->index}) ? extraElements : 0);
    }
    Domain domain;
    const Domain element = of(type.element(), attribute);
    for (const auto kind :
         {CollectionKind::Set, CollectionKind::Bag, CollectionKind::Sequence, CollectionKind::OrderedSet}) {
      if (type.collection == kind || type.collection == CollectionKind::Collection)
        domain.collections.push_back({kind, maxSize, element});
    }
    return domain;
  }

  void addValuesOf(const Type& type, Domain& domain) {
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
        domain.values.emplace_back(Unlimited{});
        break;
      case TypeKind::String:
        addStrings(domain);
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
          addValuesOf(Type::of(kind), domain);
        for (const EnumId id : model.enums.ids()) addValuesOf(Type::of(id), domain);
        for (const ClassId cls : model.classes.ids()) addInstances(cls, domain);
        break;
      case TypeKind::Void:
      case TypeKind::Collection:
        break;
    }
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
    const auto reach = [&] { return mentionsOf(demands_).magnitude.floor() + numberMargin; };
    append(domain.values, bounds.listed.value);
    if (!bounds.range) {
      if (dropped(Need::NumberSet))
        domain.ranges.push_back({-reach(), reach(), Number(1) / (isReal ? realStepDivisor : 1), isReal});
      return;
    }
    Domain::Range range{bounds.range->min.value, bounds.range->max.value, bounds.range->step.value, isReal};
    // By whole steps, so that the values that were allowed stay on the grid.
    if (dropped(Need::NumberMin))
      range.min = range.min - ((std::max<Number>(range.min, 0) + reach()) / range.step).floor() * range.step;
    if (dropped(Need::NumberMax)) range.max = std::max<Number>(range.max, 0) + reach();
    if (isReal && dropped(Need::NumberStep)) range.step = range.step / realStepDivisor;
    domain.ranges.push_back(std::move(range));
  }

  void addStrings(Domain& domain) {
    append(domain.values, demands_.bounds().strings.value);
    if (!isDropped_({Need::Strings})) return;
    append(domain.values, mentionsOf(demands_).strings);
    append(domain.values, demands_.problem().spareStrings);
    for (std::int64_t i = 1; i <= extraStrings; ++i) domain.values.push_back(Value::string(fmt::format("other{}", i)));
  }

  /// Of a collection inside a tuple, or as a qualifier, which no key bounds.
  static constexpr std::int64_t sizeWithoutAttribute = 3;

  const Demands& demands_;
  const IsDropped& isDropped_;
  std::vector<ClassId> enclosing_;
};

}  // namespace

void Domain::add(const Value& value) {
  if (std::ranges::none_of(values, [&](const Value& listed) { return identical(listed, value); }))
    values.push_back(value);
}

bool Domain::contains(const Value& value) const {
  if (std::ranges::find(values, value) != values.end()) return true;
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
