#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "base/limits.hpp"
#include "formats/bounds/bounds_values.hpp"
#include "formats/bounds/default_bounds.hpp"
#include "formats/bounds/named_objects.hpp"
#include "formats/bounds/properties.hpp"
#include "formats/read.hpp"
#include "formats/syntax/errors.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

using Count = Setting<std::int64_t>;

/// A key may qualify its class in any way that is clear.
std::string ownSpelling(const Model& model, std::string_view key) {
  for (std::size_t end = key.size(); end != std::string_view::npos && end > 0; end = key.rfind('_', end - 1)) {
    const std::optional<ClassId> cls =
        key.substr(0, end).find("::") != std::string_view::npos ? model.findClass(key.substr(0, end)) : std::nullopt;
    if (!cls) continue;
    std::string own = model.classes[*cls].name + std::string(key.substr(end));
    // The name of an association has no colons.
    std::string flat = boost::replace_all_copy(own, "::", "_");
    return model.findAssociation(flat) || model.findAssociation(flat.substr(0, flat.rfind("_m"))) ? flat : own;
  }
  return std::string(key);
}

/// Overrides the default bounds with the keys of one section.
class BoundsReader {
 public:
  BoundsReader(const Model& model, Properties& properties, Bounds& bounds, Errors& errors,
               std::vector<Diagnostic>& warnings)
      : model_(model), properties_(properties), warnings_(warnings), errors_(errors), bounds_(bounds) {}

  void read() {
    for (const ClassId id : model_.classes.ids()) readClass(id);
    for (const ClassId id : model_.classes.ids()) readFixedValues(id);
    for (const AssociationId id : model_.associations.ids()) readAssociation(id);
    for (const AttributeId id : model_.attributes.ids()) readAttribute(id);
    for (const InvariantId id : model_.invariants.ids()) readInvariant(id);
    readNumbers(TypeKind::Integer, bounds_.integers);
    readNumbers(TypeKind::Real, bounds_.reals);
    readStrings();
    readSwitch("aggregationcyclefreeness", bounds_.aggregationsAcyclic);
    readSwitch("forbiddensharing", bounds_.sharingForbidden);
    objects_.dropOptionalNames();
    for (const ClassId id : model_.classes.ids()) {
      ClassBounds& cls = bounds_.classes[id];
      makeRoom(cls.count.max, std::ssize(cls.names.value), "named objects");
    }
    properties_.finish();
  }

 private:
  void warn(Span span, std::string message) { warnings_.push_back({Severity::Warning, span, std::move(message)}); }

  /// A min or a max has one meaning, the first that is asked for: `String_max` counts the objects of a class `String`.
  template <class Convert>
  auto takeOnce(const std::string& key, const Convert& convert) {
    return claimed_.insert(key).second ? properties_.take(key, convert) : std::nullopt;
  }

  std::optional<Count> takeCount(const std::string& key) { return takeOnce(key, countOf); }

  std::optional<Setting<std::vector<Value>>> takeDomain(const std::string& key, const Type& type,
                                                        std::optional<AttributeId> attribute = {}) {
    return properties_.take(key, [&](const Syntax& set) { return domainOf(model_, set, type, attribute, lookup_); });
  }

  /// Where only one of the two is given, the other gives way.
  template <class T>
  void reconcile(Setting<T>& min, Setting<T>& max) {
    if (min.value <= max.value) return;
    if (!min.span) {
      min.value = max.value;
    } else if (!max.span) {
      max.value = min.value;
    } else {
      errors_.add(min.span, fmt::format("this minimum is above the maximum, '{}'", textOf(max.span)));
    }
  }

  void readCounts(CountBounds& count, const std::string& minKey, const std::string& maxKey) {
    count.min = takeCount(minKey).value_or(count.min);
    count.max = takeCount(maxKey).value_or(count.max);
    count.min.value = std::max<std::int64_t>(count.min.value, 0);
    if (count.max.value != unlimited) reconcile(count.min, count.max);
  }

  void makeRoom(Count& max, std::int64_t needed, std::string_view what) {
    if (max.value == unlimited || max.value >= needed) return;
    if (max.span) errors_.add(max.span, fmt::format("this leaves no room for the {} {}", needed, what));
    max.value = needed;
  }

  void readClass(ClassId id) {
    const Class& cls = model_.classes[id];
    const std::string namesKey = cls.association ? cls.name + "_ac" : cls.name;
    if (!cls.hasObjects()) {
      const std::string reason = fmt::format("'{}' has no objects of its own", cls.name);
      const auto min = properties_.take(cls.name + "_min", countOf);
      if (min && min->value > 0) warn(min->span, "this has no effect: " + reason);
      const auto max = properties_.take(cls.name + "_max", countOf);
      // Files for the Model Validator say 0, and mean the class's own objects.
      if (max && max->value > 0 && cls.kind == ClassKind::Class) bounds_.classes[id].maxTotal = *max;
      return properties_.dismiss(namesKey, reason);
    }
    ClassBounds& bounds = bounds_.classes[id];
    bounds.names =
        properties_.take(namesKey, [&](const Syntax& set) { return objects_.declare(id, set); }).value_or(bounds.names);
    const std::int64_t named = std::ssize(bounds.names.value);
    if (named > 0) bounds.count = {{named}, {named}};
    readCounts(bounds.count, cls.name + "_min", cls.name + "_max");
    Count& max = bounds.count.max;
    if (!max.span) max.value = std::max<std::int64_t>(bounds.count.min.value, 1);
    bounds.count.maxIsGuess = max.value == unlimited;
    if (max.value == unlimited) max = {std::max<std::int64_t>({bounds.count.min.value, named, 1})};
    if (max.value < named) {
      warn(bounds.names.span, fmt::format("not all of these can exist, since '{}_max' is {}", cls.name, max.value));
    }
  }

  void readFixedValues(ClassId cls) {
    // A value may name a numbered object, and so add to the names.
    const std::vector<std::string> names = bounds_.classes[cls].names.value;
    for (const std::string& name : names) {
      for (const AttributeId id : model_.classes[cls].attributes) {
        const Attribute& attribute = model_.attributes[id];
        const std::string key = name + "_" + attribute.name;
        if (attribute.derivation) {
          properties_.dismiss(key, "the attribute is derived");
          continue;
        }
        auto fixed = properties_.take(key, [&](const Syntax& value) {
          return requireHeld(model_, id, valueOf(model_, value, attribute.type, lookup_), value.span);
        });
        if (!fixed) continue;
        objects_.need(name);
        bounds_.fixedValues.push_back({name, id, std::move(fixed->value), fixed->span});
      }
    }
  }

  RequiredLink linkOf(const Association& association, const Syntax& syntax) {
    const std::size_t first = association.linkClass ? 1 : 0;
    if (!syntax.is(SyntaxKind::Participants) || syntax.children.size() != first + association.ends.size()) {
      throw InputError(syntax.span, fmt::format("expected {} objects in parentheses", first + association.ends.size()),
                       association.linkClass ? "the link's own object comes first" : "");
    }
    RequiredLink link{.span = syntax.span};
    if (association.linkClass) link.object = objects_.need(syntax[0], *association.linkClass)->name;
    for (const EndId end : association.ends) {
      link.ends.push_back(objects_.need(syntax[first + link.ends.size()], model_.ends[end].cls)->name);
    }
    return link;
  }

  std::vector<RequiredLink> linksOf(const Association& association, const Syntax& set) {
    std::vector<RequiredLink> links;
    std::set<std::pair<std::string, std::vector<std::string>>> seen;
    for (const Syntax& element : elementsOf(set)) {
      RequiredLink link = linkOf(association, element);
      if (seen.emplace(link.object, link.ends).second) links.push_back(std::move(link));
    }
    return links;
  }

  void readAssociation(AssociationId id) {
    const Association& association = model_.associations[id];
    AssociationBounds& bounds = bounds_.associations[id];
    auto links = properties_.take(association.name, [&](const Syntax& set) { return linksOf(association, set); });
    if (links) bounds.links = std::move(links->value);
    if (association.linkClass) return;
    readCounts(bounds.count, association.name + "_min", association.name + "_max");
    makeRoom(bounds.count.max, std::ssize(bounds.links), "required links");
  }

  void readDefinedCounts(CountBounds& defined, const std::string& key) {
    defined.min = takeCount(key + "_min").value_or(defined.min);
    defined.max = takeCount(key + "_max").value_or(defined.max);
    if (defined.max.value == unlimited) return;
    if (!defined.min.span) defined.min.value = 0;
    if (defined.min.value != unlimited) return reconcile(defined.min, defined.max);
    warn(defined.max.span,
         fmt::format("this has no effect: '{}' defines the attribute for all objects", textOf(defined.min.span)));
    defined.max = {unlimited};
  }

  void readSizes(AttributeBounds& bounds, const std::string& key) {
    const std::int64_t byDefault = bounds.size.max.value;
    readCounts(bounds.size, key + "_minSize", key + "_maxSize");
    Count& max = bounds.size.max;
    bounds.size.maxIsGuess = !max.span || max.value == unlimited;
    if (max.value == unlimited) max = {std::max(bounds.size.min.value, byDefault)};
  }

  void dismissAttributeKeys(const std::string& key, const std::string& reason) {
    properties_.dismiss(key, reason);
    for (const char* suffix : {"_min", "_max", "_minSize", "_maxSize"}) properties_.dismiss(key + suffix, reason);
  }

  void readAttribute(AttributeId id) {
    const Attribute& attribute = model_.attributes[id];
    const Class& owner = model_.classes[attribute.owner];
    const std::string key = owner.name + "_" + attribute.name;
    for (const ClassId heir : owner.descendants) {
      if (heir == attribute.owner) continue;
      dismissAttributeKeys(model_.classes[heir].name + "_" + attribute.name,
                           fmt::format("an attribute's keys name the class that declares it, as in '{}'", key));
    }
    if (attribute.derivation) return dismissAttributeKeys(key, "the attribute is derived");
    AttributeBounds& bounds = bounds_.attributes[id];
    if (auto domain = takeDomain(key, innermost(attribute.type), id)) {
      bounds.domain = std::move(domain);
      bounds.domainIsGuess = false;
    }
    readDefinedCounts(bounds.defined, key);
    if (attribute.type.is(TypeKind::Collection)) readSizes(bounds, key);
  }

  void readInvariant(InvariantId id) {
    const Invariant& invariant = model_.invariants[id];
    if (invariant.isImplied()) return;
    const auto use =
        properties_.take(model_.classes[invariant.context].name + "_" + invariant.name, [](const Syntax& word) {
          return std::array{InvariantUse::Active, InvariantUse::Inactive,
                            InvariantUse::Negate}[choiceOf(word, {"active", "inactive", "negate"})];
        });
    if (use) bounds_.invariants[id] = *use;
  }

  void readNumbers(TypeKind kind, NumberBounds& bounds) {
    const std::string name = toString(model_, Type::of(kind));
    const auto number = [kind](const Syntax& syntax) { return numberOf(syntax, kind == TypeKind::Real); };
    NumberBounds::Range& range = *bounds.range;
    range.min = takeOnce(name + "_min", number);
    range.max = takeOnce(name + "_max", number);
    if (range.min && range.max) reconcile(*range.min, *range.max);
    if (kind == TypeKind::Real) range.step = properties_.take("Real_step", number);
    if (range.step && range.step->value.sign() <= 0) errors_.add(range.step->span, "the step must be above 0");
    bounds.listed = takeDomain(name, Type::of(kind)).value_or(bounds.listed);
    if (bounds.listed.span && !range.min && !range.max) bounds.range.reset();
  }

  void readStrings() {
    const auto listed = takeDomain("String", Type::of(TypeKind::String));
    CountBounds count{{0}, {defaultStringCount}};
    readCounts(count, "String_min", "String_max");
    if (listed && !count.min.span && !count.max.span) {
      bounds_.strings = *listed;
      return;
    }
    if (!count.max.span || count.max.value == unlimited) return;
    const Span span = count.max.span;
    const auto size = static_cast<std::size_t>(count.max.value);
    if (size > limits::candidateValues) {
      throw LimitReached(
          fmt::format("'{}' asks for more than {} strings, which is the limit", textOf(span), limits::candidateValues),
          span);
    }
    bounds_.strings = {stringDomain(model_, size, listed ? listed->value : std::vector<Value>{}), span};
  }

  void readSwitch(const std::string& key, Setting<bool>& setting) {
    const auto isOn = [](const Syntax& word) { return choiceOf(word, {"on", "off"}) == 0; };
    setting = properties_.take(key, isOn).value_or(setting);
    if (!setting.value && model_.metamodel)
      errors_.add(setting.span, "Ecore does not allow this: an object has one container, and never itself");
  }

  const Model& model_;
  Properties& properties_;
  std::vector<Diagnostic>& warnings_;
  Errors& errors_;
  std::set<std::string> claimed_;
  Bounds& bounds_;
  NamedObjects objects_{model_, bounds_};
  ObjectLookup lookup_ = [this](const Syntax& name, ClassId cls) { return objects_.need(name, cls); };
};

/// Throws InputError if the bounds of a net allow a state that is no marking.
void requireMarkings(const Model& model, const Bounds& bounds) {
  const CountBounds& nets = bounds.classes[model.net->cls].count;
  for (const Setting<std::int64_t>& limit : {nets.min, nets.max}) {
    if (limit.value != 1)
      throw InputError(limit.span, fmt::format("'{}' is the net, of which there is one", model.name),
                       "remove the line");
  }
  for (const Net::TokenType& type : model.net->tokenTypes) {
    const CountBounds& placed = bounds.attributes[type.place].defined;
    for (const Setting<std::int64_t>& limit : {placed.min, placed.max}) {
      if (limit.value != unlimited) throw InputError(limit.span, "every token is in a place", "remove the line");
    }
  }
}

}  // namespace

Reading<Bounds> tryReadBounds(const Model& model, const SourceFile& file, const std::optional<std::string>& section,
                              std::vector<Diagnostic>& warnings) {
  Bounds bounds = defaultBounds(model);
  Errors errors;
  errors.collect([&] {
    Properties properties(file, section, errors, warnings);
    if (model.metamodel) properties.respell([&](std::string_view key) { return ownSpelling(model, key); });
    BoundsReader(model, properties, bounds, errors, warnings).read();
    if (model.net) requireMarkings(model, bounds);
  });
  return {std::move(bounds), errors.sorted()};
}

Bounds readBounds(const Model& model, const SourceFile& file, const std::optional<std::string>& section,
                  std::vector<Diagnostic>& warnings) {
  return tryReadBounds(model, file, section, warnings).sound();
}

}  // namespace specimen
