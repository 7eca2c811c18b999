#include <fmt/format.h>

#include "base/vectors.hpp"
#include "formats/ecore/ecore_draft.hpp"
#include "formats/ecore/facets.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/syntax/spelling.hpp"

namespace specimen {
namespace {

class ImpliedRules {
 public:
  explicit ImpliedRules(EcoreDraft& draft) : draft_(draft), model_(draft.model), metamodel_(*draft.metamodel) {
    for (const InvariantId id : model_.invariants.ids()) taken_.insert(model_.nameOf(id));
  }

  void addAll() {
    for (const DeclaredFeature& declared : draft_.features) {
      attempt([&] { declared.feature.attribute ? addForAttribute(declared) : addForReference(declared); });
      if (!declared.feature.featureMap.empty()) membersOfMaps_[declared.feature.featureMap].push_back(&declared);
    }
    for (const DeclaredFeature& declared : draft_.features) {
      if (membersOfMaps_.contains(declared.feature.name) && declared.feature.attribute)
        attempt([&] { addForFeatureMap(declared); });
    }
    for (const auto& [group, ids] : idsByGroup()) {
      for (std::size_t later = 0; later < ids.size(); ++later)
        attempt([&] { addForId(std::span(ids).first(later + 1)); });
    }
  }

 private:
  void add(ClassId cls, std::string name, Span span, std::string rule, Expr body) {
    if (!taken_.insert(model_.classes[cls].name + "::" + name).second) name += " declaration";
    model_.invariants.add(
        {.name = std::move(name), .span = span, .context = cls, .body = std::move(body), .rule = std::move(rule)});
  }

  void add(ClassId cls, std::string name, Span span, std::string rule, const std::string& ocl) {
    add(cls, std::move(name), span, std::move(rule), draft_.checkOwnText(cls, span, ocl));
  }

  std::string valueOf(const std::string& feature) const { return "self." + spelled(model_, feature); }

  /// A collection with the value or the values.
  std::string valuesOf(const EcoreFeature& feature) const {
    return valueOf(feature.name) + (feature.isMany ? "" : ".oclAsSet()");
  }

  void addForAttribute(const DeclaredFeature& declared) {
    const EcoreFeature& feature = declared.feature;
    const Attribute& attribute = model_.attributes[*feature.attribute];
    if (attribute.derivation && attribute.derivation->as<node::Unknown>() != nullptr) return;
    const EcoreAttribute& traits = metamodel_.attributes[*feature.attribute];
    const std::string value = valueOf(feature.name);
    if (feature.isMany) {
      std::vector<std::string> conditions;
      if (!feature.isComputed) conditions.push_back(value + " <> null");
      if (traits.count.lower > 0) conditions.push_back(fmt::format("{}->size() >= {}", value, traits.count.lower));
      if (traits.count.upper) conditions.push_back(fmt::format("{}->size() <= {}", value, *traits.count.upper));
      if (!conditions.empty()) {
        add(declared.owner, feature.name, attribute.span,
            fmt::format("needs {} {}", toString(Multiplicity{{traits.count}}), feature.name),
            fmt::to_string(fmt::join(conditions, " and ")));
      }
    } else if (traits.count.lower > 0 || (!traits.mayBeNull && !feature.isComputed)) {
      add(declared.owner, feature.name, attribute.span, fmt::format("needs a value for {}", feature.name),
          value + " <> null");
    }
    if (traits.range && !feature.isComputed) addRange(declared, attribute.span, *traits.range);
    if (!feature.isComputed) addFacets(declared, attribute.span);
    if (!feature.isComputed && !traits.isChangeable) addKeptDefault(declared, attribute);
    for (const WrittenOcl& invariant : draft_.invariantsOf(*draft_.classifierOf(*declared.element)))
      addOfDataType(declared, invariant);
  }

  std::string eachValue(const EcoreFeature& feature) const { return feature.isMany ? "each" : valueOf(feature.name); }

  /// `condition` speaks of `eachValue`.
  void addOnValues(const DeclaredFeature& declared, std::string_view name, Span span, std::string_view demand,
                   std::string_view condition) {
    const EcoreFeature& feature = declared.feature;
    const std::string holds = fmt::format("{} = null or ({})", eachValue(feature), condition);
    add(declared.owner, fmt::format("{} {}", feature.name, name), span,
        fmt::format("needs {} {}", feature.name, demand),
        feature.isMany ? fmt::format("{0} = null or {0}->forAll(each | {1})", valueOf(feature.name), holds) : holds);
  }

  void addFacets(const DeclaredFeature& declared, Span span) {
    const XmlElement& type = *draft_.classifierOf(*declared.element);
    try {
      for (const Facet& facet :
           facetsOf(draft_.files, type, model_, *declared.feature.attribute, eachValue(declared.feature)))
        addOnValues(declared, facet.name, span, facet.demand, facet.condition);
    } catch (const InputError& error) {
      draft_.errors.fail(error.diagnostics().front().span, error.diagnostics().front().message);
    }
  }

  /// EMF refuses a file that states another value.
  void addKeptDefault(const DeclaredFeature& declared, const Attribute& attribute) {
    Expr value = draft_.checkOwnText(declared.owner, attribute.span, valueOf(attribute.name));
    const Span span = value.span;
    const Type type = attribute.unsetValue.isNull() ? Type() : attribute.type;
    Expr kept = makeExpr(node::Literal{attribute.unsetValue}, type, span);
    add(declared.owner, attribute.name + " unchangeable", attribute.span,
        fmt::format("needs {} to be {}, since it cannot be set", attribute.name, toString(attribute.unsetValue)),
        makeExpr(node::Builtin{Op::Equal}, Type::of(TypeKind::Boolean), span,
                 operandsOf(std::move(value), std::move(kept))));
  }

  /// Its lower bound is on all its members together, which heirs may have more of.
  void addForFeatureMap(const DeclaredFeature& map) {
    const Multiplicity::Range& count = metamodel_.attributes[*map.feature.attribute].count;
    std::vector<std::string> sizes;
    for (const DeclaredFeature* member : membersOfMaps_[map.feature.name]) {
      if (!model_.isKindOf(member->owner, map.owner)) continue;
      if (member->owner != map.owner || member->feature.isComputed) return;
      sizes.push_back(valuesOf(member->feature) + "->size()");
    }
    if (sizes.empty() || count.lower == 0) return;
    add(map.owner, map.feature.name, model_.attributes[*map.feature.attribute].span,
        fmt::format("needs at least {} in {}", count.lower, map.feature.name),
        fmt::format("{} >= {}", fmt::join(sizes, " + "), count.lower));
  }

  void addRange(const DeclaredFeature& declared, Span span, const std::pair<Number, Number>& range) {
    const std::string min = range.first.toString();
    const std::string max = range.second.toString();
    addOnValues(declared, "range", span, fmt::format("from {} to {}", min, max),
                fmt::format("{0} >= {1} and {0} <= {2}", eachValue(declared.feature), min, max));
  }

  /// In the invariant of a data type, `self` is each value of the attribute.
  void addOfDataType(const DeclaredFeature& declared, const WrittenOcl& invariant) {
    const Attribute& attribute = model_.attributes[*declared.feature.attribute];
    const Type& single = declared.feature.isMany ? attribute.type.element() : attribute.type;
    if (single.is(TypeKind::Class) || faulty_.contains(&invariant)) return;
    faulty_.insert(&invariant);
    Expr values = draft_.checkOwnText(declared.owner, attribute.span, valuesOf(declared.feature));
    Scope scope = draft_.scopeOf(declared.owner);
    scope.variables.declare("", Type::of(declared.owner));
    const node::Loop each{LoopKind::ForAll, {scope.variables.declare(invariant.self, single, true)}};
    Expr condition = checkCondition(scope, *invariant.expression, "an invariant");
    const Span span = condition.span;
    add(declared.owner, attribute.name + " " + invariant.name, invariant.span,
        fmt::format("needs each {} to meet {}", attribute.name, invariant.name),
        makeExpr(each, Type::of(TypeKind::Boolean), span, operandsOf(std::move(values), std::move(condition))));
    faulty_.erase(&invariant);
  }

  std::vector<std::string> keysOf(const DeclaredFeature& declared, ClassId target) {
    std::vector<std::string> keys = declared.feature.keys;
    const bool isMap = draft_.classElements[target]->get("instanceClassName") == "java.util.Map$Entry";
    if (keys.empty() && isMap && metamodel_.classes[target].feature("key") != nullptr) keys.emplace_back("key");
    return keys;
  }

  bool isSetByOpposite(const EcoreFeature& feature) const {
    const End& opposite = model_.ends[model_.opposite(*feature.end)];
    return opposite.isNavigable && !feature.isContainment &&
           metamodel_.classes[model_.ends[*feature.end].cls].feature(opposite.role)->isChangeable;
  }

  void addForReference(const DeclaredFeature& declared) {
    const EcoreFeature& feature = declared.feature;
    const End& end = model_.ends[*feature.end];
    const std::vector<XmiReference> opposite = referencesOf(*declared.element, "eOpposite");
    if (!opposite.empty() && &draft_.files.resolve(opposite.front()) == declared.element) {
      add(declared.owner, feature.name + " opposite", end.span,
          fmt::format("needs each {0} to have it as its {0}", feature.name),
          fmt::format("{}->forAll(other | other.{}->includes(self))", valuesOf(feature),
                      spelled(model_, feature.name)));
    }
    if (!feature.isComputed && !feature.isChangeable && !isSetByOpposite(feature)) {
      add(declared.owner, feature.name + " unchangeable", end.span,
          fmt::format("needs no {}, since it cannot be set", feature.name), valueOf(feature.name) + " = null");
    }
    const std::vector<std::string> keys = feature.isMany ? keysOf(declared, end.cls) : std::vector<std::string>();
    if (keys.empty()) return;
    const auto parts = mapped(keys, [&](const std::string& key) { return "each." + spelled(model_, key); });
    add(declared.owner, feature.name + " keys", end.span,
        fmt::format("needs its {} to differ in {}", feature.name, fmt::join(keys, ", ")),
        fmt::format("{}->isUnique(each | Sequence{{{}}})", valueOf(feature.name), fmt::join(parts, ", ")));
  }

  /// An ID is unique within its XMI file, whatever the class.
  std::map<PackageId, std::vector<AttributeId>> idsByGroup() const {
    std::set<AttributeId> ids;
    for (const EcoreClass& cls : metamodel_.classes) {
      if (cls.id) ids.insert(*cls.id);
    }
    std::map<PackageId, std::vector<AttributeId>> groups;
    for (const AttributeId id : ids)
      groups[metamodel_.packages[metamodel_.classes[model_.attributes[id].owner].package].group].push_back(id);
    return groups;
  }

  /// The last of the attributes must differ from itself in other objects, and from those before it.
  void addForId(std::span<const AttributeId> ids) {
    const Attribute& own = model_.attributes[ids.back()];
    std::vector<std::string> conditions;
    for (const AttributeId id : ids) {
      const Attribute& other = model_.attributes[id];
      const char* const asText = other.type == own.type ? "" : "?.toString()";
      conditions.push_back(fmt::format(
          "{0}.allInstances()->forAll(other | other.{1}{3} = {2}{3} and "
          "other.xmiResource() = self.xmiResource() implies other = self)",
          spelled(model_, model_.classes[other.owner].name), spelled(model_, other.name), valueOf(own.name), asText));
    }
    const std::string unique = fmt::to_string(fmt::join(conditions, " and "));
    // For EMF, a number that is left at its default is no ID.
    const std::string absent = toString(own.unsetValue.asNumeric() != nullptr ? own.unsetValue : Value());
    add(own.owner, own.name + " unique", own.span, fmt::format("needs an ID, {}, that no other object has", own.name),
        fmt::format("{} = {} or ({})", valueOf(own.name), absent, unique));
  }

  EcoreDraft& draft_;
  Model& model_;
  const Metamodel& metamodel_;
  std::set<std::string> taken_;
  std::map<std::string, std::vector<const DeclaredFeature*>> membersOfMaps_;
  std::set<const WrittenOcl*> faulty_;  ///< Each is reported once, however many attributes have its data type.
};

}  // namespace

void addImpliedRules(EcoreDraft& draft) {
  ImpliedRules(draft).addAll();
}

}  // namespace specimen
