#include "brute_force.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/combinations.hpp"
#include "base/diagnostic.hpp"
#include "eval/violations.hpp"

namespace specimen {
namespace {

/// Goes through every sequence of choices that a function can make, by running it again and again.
class Odometer {
 public:
  std::size_t choose(std::size_t options) {
    if (next_ == digits_.size()) digits_.emplace_back(0, options);
    return digits_[next_++].first;
  }

  bool advance() {
    next_ = 0;
    while (!digits_.empty() && ++digits_.back().first >= digits_.back().second) digits_.pop_back();
    return !digits_.empty();
  }

 private:
  std::vector<std::pair<std::size_t, std::size_t>> digits_;  ///< The choice, and how many there are.
  std::size_t next_ = 0;
};

/// The bounds allow endlessly many object models.
struct Endless : std::exception {};

template <class T>
const T& stated(const std::optional<Setting<T>>& setting) {
  if (!setting) throw Endless();
  return setting->value;
}

bool isFrozen(const Problem& problem, ClassId cls) {
  return std::ranges::find(problem.frozen, cls) != problem.frozen.end();
}

bool isSettled(const Problem& problem, const Identity& object, AttributeId attribute) {
  return problem.given.contains(object.id) &&
         (isFrozen(problem, object.cls) || problem.given.field(object.id, attribute).isSet);
}

bool isWithin(std::int64_t count, const CountBounds& bounds) {
  return count >= bounds.min.value && (bounds.max.value == unlimited || count <= bounds.max.value);
}

/// Writes out the one object model that the odometer's choices lead to.
class Writer {
 public:
  Writer(const Problem& problem, Odometer& odometer)
      : problem_(problem), model_(*problem.model), given_(problem.given), odometer_(odometer), objects_(model_) {}

  /// Empty if the choices lead nowhere.
  std::optional<ObjectModel> write() && {
    for (const ObjectId id : given_.objects()) objects_.adopt(given_[id].identity);
    for (const ClassId cls : model_.classes.ids()) addObjects(cls);
    for (const AssociationId association : model_.associations.ids()) {
      if (!model_.isComputed(association) && !isDeadEnd_) addLinks(association);
    }
    for (const ObjectId id : objects_.objects()) setAttributes(*objects_[id].identity);
    return isDeadEnd_ ? std::nullopt : std::optional(std::move(objects_));
  }

 private:
  template <class T>
  T pick(const std::vector<T>& options) {
    isDeadEnd_ = isDeadEnd_ || options.empty();
    return isDeadEnd_ ? T{} : options[odometer_.choose(options.size())];
  }

  std::int64_t pickBetween(std::int64_t least, std::int64_t most) {
    isDeadEnd_ = isDeadEnd_ || least > most;
    return isDeadEnd_ ? 0 : least + static_cast<std::int64_t>(odometer_.choose(most - least + 1));
  }

  void addObjects(ClassId cls) {
    if (!model_.classes[cls].hasObjects()) return;
    const auto& [min, max, maxIsGuess] = problem_.bounds.classes[cls].count;
    if (maxIsGuess) throw Endless();
    const std::int64_t given = std::ssize(given_.objectsOf(cls));
    std::int64_t missing =
        pickBetween(std::max(min.value, given), isFrozen(problem_, cls) ? std::min(given, max.value) : max.value) -
        given;
    std::string stem = model_.classes[cls].name;
    stem.front() = static_cast<char>(std::tolower(stem.front()));
    if (std::isdigit(stem.back()) != 0) stem += '_';
    for (int number = 1; missing > 0; ++number) {
      if (objects_.find(stem + std::to_string(number))) continue;
      objects_.create(cls, stem + std::to_string(number));
      --missing;
    }
  }

  std::vector<Value> instancesOf(ClassId cls) const {
    std::vector<Value> instances;
    for (const ClassId exact : model_.classes[cls].descendants) {
      for (const ObjectId id : objects_.objectsOf(exact)) instances.emplace_back(objects_[id].identity);
    }
    return instances;
  }

  /// The defined values of any type but a collection.
  std::vector<Value> valuesOf(const Type& type) const {
    std::vector<Value> values;
    if (type.is(TypeKind::Boolean)) return {Value::boolean(false), Value::boolean(true)};
    if (type.is(TypeKind::String)) return stated(problem_.bounds.strings);
    if (type.is(TypeKind::Enum)) {
      const Enumeration& enumeration = model_.enums[type.enumId()];
      for (std::uint32_t i = 0; i < enumeration.literals.size(); ++i) values.emplace_back(EnumLiteral{&enumeration, i});
    } else if (type.is(TypeKind::Integer) || type.is(TypeKind::Real)) {
      const auto& [min, max, step] =
          *(type.is(TypeKind::Real) ? problem_.bounds.reals : problem_.bounds.integers).range;
      const Number stride = type.is(TypeKind::Real) ? stated(step) : 1;
      for (Number next = stated(min); next <= stated(max); next = next + stride)
        values.emplace_back(Numeric{next, type.is(TypeKind::Real)});
    } else if (type.is(TypeKind::Class)) {
      const bool isData = model_.classes[type.classId()].kind == ClassKind::DataType;
      return isData ? dataValuesOf(type.classId()) : instancesOf(type.classId());
    } else {
      throw InternalError("brute force cannot list the values of " + toString(model_, type));
    }
    return values;
  }

  std::vector<Value> dataValuesOf(ClassId dataType) const {
    Tuple tuple{.dataType = dataType, .dataTypeName = model_.classes[dataType].name};
    std::vector<Parameter> parts = model_.operations[model_.classes[dataType].operations.front()].parameters;
    std::ranges::sort(parts, {}, &Parameter::name);
    std::vector<std::vector<Value>> columns;
    for (const Parameter& part : parts) {
      tuple.names.push_back(part.name);
      columns.push_back(valuesOf(part.type));
    }
    std::vector<Value> values;
    forEachCombination(columns, [&](const std::vector<Value>& row) {
      tuple.parts = row;
      values.push_back(Value::tuple(tuple));
    });
    return values;
  }

  std::vector<Value> valuesOf(AttributeId attribute) const {
    const Type& type = model_.attributes[attribute].type;
    const AttributeBounds& bounds = problem_.bounds.attributes[attribute];
    const bool isCollection = type.is(TypeKind::Collection);
    std::vector<Value> elements = bounds.domain ? bounds.domain->value : valuesOf(isCollection ? type.element() : type);
    if (!isCollection) return elements;
    if (bounds.size.maxIsGuess) throw Endless();
    std::set<Value> collections;
    for (std::int64_t size = bounds.size.min.value; size <= bounds.size.max.value; ++size) {
      forEachCombination(std::vector(size, elements), [&](const std::vector<Value>& row) {
        const Value collection = Value::collection(type.collection, row);
        if (collection.asCollection()->elements.size() == row.size()) collections.insert(collection);
      });
    }
    return {collections.begin(), collections.end()};
  }

  void setAttributes(const Identity& object) {
    for (const AttributeId attribute : model_.classes[object.cls].attributes) {
      if (model_.attributes[attribute].derivation) continue;
      if (isSettled(problem_, object, attribute)) {
        objects_.set(object.id, attribute, given_.field(object.id, attribute).value);
        continue;
      }
      std::vector<Value> values = valuesOf(attribute);
      if (problem_.bounds.attributes[attribute].defined.min.value != unlimited) values.emplace_back();
      objects_.set(object.id, attribute, pick(values));
    }
  }

  bool isAmongFrozen(const Link& link) const {
    return std::ranges::all_of(link.ends,
                               [&](ObjectId end) { return isFrozen(problem_, objects_[end].identity->cls); });
  }

  std::vector<Link> newLinksOf(AssociationId association) const {
    const std::vector<EndId>& ends = model_.associations[association].ends;
    std::vector<std::vector<Value>> columns;
    columns.reserve(ends.size());
    for (const EndId end : ends) columns.push_back(instancesOf(model_.ends[end].cls));
    for (const EndId end : ends) {
      for (const Parameter& qualifier : model_.ends[end].qualifiers) columns.push_back(valuesOf(qualifier.type));
    }
    std::vector<Link> links;
    forEachCombination(columns, [&](const std::vector<Value>& row) {
      Link link;
      auto key = row.begin() + std::ssize(ends);
      for (const EndId end : ends) {
        link.ends.push_back(row[model_.ends[end].position].asObject()->id);
        const auto past = key + std::ssize(model_.ends[end].qualifiers);
        if (row.size() > ends.size()) link.qualifiers.emplace_back(std::exchange(key, past), past);
      }
      if (given_.findLink(association, link) == nullptr && !isAmongFrozen(link)) links.push_back(std::move(link));
    });
    return links;
  }

  void addLinks(AssociationId association) {
    std::vector<Link> links;
    for (const Link* link : given_.links(association)) links.push_back(*link);
    std::vector<Link> open = newLinksOf(association);
    if (const auto linkClass = model_.associations[association].linkClass) {
      for (const ObjectId object : objects_.objectsOf(*linkClass)) {
        if (given_.contains(object)) continue;
        const std::int64_t chosen = pickBetween(0, std::ssize(open) - 1);
        if (isDeadEnd_) return;
        links.push_back(open[chosen]);
        links.back().object = object;
        open.erase(open.begin() + chosen);
      }
    } else {
      const std::int64_t max = problem_.bounds.associations[association].count.max.value;
      for (const Link& link : open) {
        if ((max == unlimited || std::ssize(links) < max) && pickBetween(0, 1) == 1) links.push_back(link);
      }
    }
    insertInAnyOrder(association, std::move(links));
  }

  /// Links among frozen objects keep their order.
  void insertInAnyOrder(AssociationId association, std::vector<Link> links) {
    const bool mayShowOrder = std::ranges::any_of(model_.associations[association].ends, [&](EndId id) {
      const End& end = model_.ends[id];
      return end.ordered || !end.subsets.empty() || !end.redefines.empty();
    });
    const auto isFixed = [&](const Link& link) { return isAmongFrozen(link); };
    while (!links.empty()) {
      const auto next = links.begin() + (mayShowOrder ? pickBetween(0, std::ssize(links) - 1) : 0);
      isDeadEnd_ = isDeadEnd_ || (isFixed(*next) && std::any_of(links.begin(), next, isFixed));
      objects_.insert(association, *next);
      links.erase(next);
    }
  }

  const Problem& problem_;
  const Model& model_;
  const ObjectModel& given_;
  Odometer& odometer_;
  ObjectModel objects_;
  bool isDeadEnd_ = false;
};

bool countsFit(const Problem& problem, Evaluator& evaluator) {
  const Model& model = *problem.model;
  for (const AssociationId association : model.associations.ids()) {
    if (!isWithin(std::ssize(evaluator.links(association)), problem.bounds.associations[association].count))
      return false;
  }
  for (const AttributeId attribute : model.attributes.ids()) {
    const Attribute& declared = model.attributes[attribute];
    if (declared.derivation || model.classes[declared.owner].kind != ClassKind::Class) continue;
    const auto isDefined = [&](ObjectId id) { return !evaluator.objects().field(id, attribute).value.isNull(); };
    if (!isWithin(std::ranges::count_if(evaluator.instances(declared.owner), isDefined),
                  problem.bounds.attributes[attribute].defined))
      return false;
  }
  return true;
}

bool isValid(const Problem& problem, const ObjectModel& objects) {
  const Control control;
  Evaluator evaluator(objects, control);
  for (const EndId end : problem.model->ends.ids()) {
    if (std::ranges::count(problem.waivedEnds, end) > 0) continue;
    if (!multiplicityViolations(evaluator, end).empty() || !subsetViolations(evaluator, end).empty() ||
        !redefinitionViolations(evaluator, end).empty())
      return false;
  }
  if (problem.bounds.sharingForbidden.value && !sharingViolations(evaluator).empty()) return false;
  if (problem.bounds.aggregationsAcyclic.value && !cycleViolations(evaluator, true).empty()) return false;
  for (const InvariantId invariant : problem.model->invariants.ids()) {
    const InvariantUse use = problem.bounds.invariants[invariant].value;
    if (use != InvariantUse::Inactive && evaluator.holds(invariant) != (use == InvariantUse::Active)) return false;
  }
  return countsFit(problem, evaluator);
}

}  // namespace

std::optional<std::vector<ObjectModel>> bruteForce(const Problem& problem, std::size_t limit) {
  std::vector<ObjectModel> models;
  Odometer odometer;
  try {
    do {
      if (limit-- == 0) return std::nullopt;
      if (auto objects = Writer(problem, odometer).write()) models.push_back(std::move(*objects));
    } while (odometer.advance());
  } catch (const Endless&) {
    return std::nullopt;
  }
  std::erase_if(models, [&](const ObjectModel& objects) { return !isValid(problem, objects); });
  return models;
}

}  // namespace specimen
