#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "formats/ecore/ecore_draft.hpp"
#include "formats/ecore/facets.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/xmi/read_values.hpp"

namespace specimen {
namespace {

/// What is known of a feature before it is declared.
struct FeatureFacts {
  const XmlElement* element = nullptr;
  ClassId owner;
  std::string name;
  Span span;
  Type type;
  Multiplicity::Range count;
  std::optional<WrittenOcl> derivation;
  std::optional<WrittenOcl> initial;
  bool isComputed = false;  ///< By its derivation or, without one, by Java code.
  std::string featureMap;
  std::optional<EndId> end;

  const Type& single() const { return type.is(TypeKind::Collection) ? type.element() : type; }
};

class EcoreFeatureDeclarer {
 public:
  explicit EcoreFeatureDeclarer(EcoreDraft& draft) : draft_(draft), model_(draft.model) {}

  void declare() {
    std::vector<const XmlElement*> order;
    for (const ClassId id : model_.classes.ids()) {
      for (const XmlElement* child : draft_.classElements[id]->children) {
        if (child->tag() != "eStructuralFeatures" && child->tag() != "eAttributes" && child->tag() != "eReferences")
          continue;
        if (isHidden(*child, id)) continue;
        order.push_back(child);
        if (!attempt([&] { facts_.emplace(child, factsOf(*child, id)); })) draft_.names.excuse(child->get("name"));
      }
    }
    for (const XmlElement* element : order) {
      if (facts_.contains(element) && !attempt([&] { declareFeature(facts_.at(element)); }))
        draft_.names.excuse(element->get("name"));
    }
  }

 private:
  /// EMF loads a class that declares an inherited feature again, as KM3 allows. The name then means the inherited one.
  bool isHidden(const XmlElement& feature, ClassId owner) {
    const XmlAttribute* name = feature.attribute("name");
    if (name == nullptr || !oclDetailsOf(feature).empty()) return false;
    for (const ClassId ancestor : model_.classes[owner].ancestors) {
      const XmlAttribute* inherited = ancestor != owner ? featureNamesOf(ancestor)[name->text()] : nullptr;
      if (inherited == nullptr) continue;
      draft_.warnings.push_back({Severity::Warning, name->value,
                                 fmt::format("this has no effect: for EMF, '{}' is the one that is inherited from {}",
                                             name->text(), locationOf(inherited->value))});
      hidden_.insert(&feature);
      return true;
    }
    return false;
  }

  std::map<std::string, const XmlAttribute*>& featureNamesOf(ClassId cls) {
    const auto [names, isNew] = featureNames_.try_emplace(cls);
    for (const XmlElement* each :
         isNew ? draft_.classElements[cls]->all("eStructuralFeatures") : std::vector<const XmlElement*>())
      names->second.emplace(each->get("name"), each->attribute("name"));
    return names->second;
  }

  /// The name of the feature map that holds the feature's values: its group's, or else that of mixed content.
  std::string featureMapOf(const XmlElement& feature, ClassId owner) const {
    std::string group = extendedMetaData(feature, "group").value_or("");
    if (group.empty() && extendedMetaData(feature, "kind") == "element" &&
        extendedMetaData(*draft_.classElements[owner], "kind") == "mixed")
      group = ":mixed";
    group.erase(0, group.find('#') + 1);
    for (const ClassId ancestor : group.empty() ? std::vector<ClassId>() : model_.classes[owner].ancestors) {
      for (const XmlElement* each : draft_.classElements[ancestor]->all("eStructuralFeatures")) {
        if (each != &feature && extendedMetaData(*each, "name") == group) return each->get("name");
      }
    }
    return "";
  }

  FeatureFacts factsOf(const XmlElement& element, ClassId owner) {
    const XmlAttribute& name = draft_.nameOf(element);
    const std::optional<Type> type = draft_.fullTypeOf(element);
    if (!type) draft_.errors.fail(name.value, fmt::format("'{}' has no eType", name.text()));
    FeatureFacts facts{&element, owner, name.text(), name.value, *type, draft_.boundsOf(element)};
    const bool isReference = facts.single().is(TypeKind::Class);
    if (metaclassOf(element) != (isReference ? "EReference" : "EAttribute")) {
      draft_.errors.fail(name.value,
                         fmt::format("'{}' has a {} as its type, so its xsi:type must be ecore:{}", facts.name,
                                     isReference ? "class" : "data type", isReference ? "EReference" : "EAttribute"));
    }
    gatherOcl(facts);
    const bool isDerived = draft_.flag(element, "derived") || draft_.flag(element, "volatile");
    // Eclipse derives the value of such a feature from an initial one.
    if (isDerived && !facts.derivation) std::swap(facts.derivation, facts.initial);
    // The members of a feature map are stored here, and so it is the map that follows from them.
    if (!facts.derivation) facts.featureMap = featureMapOf(element, owner);
    const XmlElement& classifier = *draft_.classifierOf(element);
    const bool isFeatureMap = classifier.get("name") == "EFeatureMapEntry" && draft_.files.builtinOf(classifier);
    facts.isComputed = facts.derivation || isFeatureMap ||
                       (isDerived && draft_.flag(element, "transient") && facts.featureMap.empty());
    return facts;
  }

  void gatherOcl(FeatureFacts& facts) {
    const auto take = [&](WrittenOcl ocl, bool isDerivation) {
      std::optional<WrittenOcl>& place = isDerivation ? facts.derivation : facts.initial;
      if (place)
        draft_.errors.fail(ocl.span, fmt::format("{} already says this of '{}'", locationOf(place->span), facts.name));
      place = std::move(ocl);
    };
    for (const XmlElement* detail : oclDetailsOf(*facts.element)) {
      WrittenOcl ocl = draft_.oclOf(*detail);
      const bool isDerivation = ocl.name == "derivation" || ocl.name == "derive" || ocl.name == "derived" ||
                                ocl.name == "get" || ocl.name == "body";
      if (!isDerivation && ocl.name != "initial" && ocl.name != "init")
        draft_.errors.fail(ocl.span,
                           fmt::format("the OCL of a feature is a 'derivation' or an 'initial', not '{}'", ocl.name));
      take(std::move(ocl), isDerivation);
    }
    while (auto entry = draft_.ocl.ofFeatures.extract({facts.owner, facts.name})) {
      const auto& [ocl, type, isDerivation] = entry.mapped();
      if (type != nullptr) requireLike(facts, *type);
      take(ocl, isDerivation);
    }
  }

  /// As in Eclipse, the kind of a collection need not be repeated exactly.
  void requireLike(const FeatureFacts& facts, const Syntax& written) {
    const Scope scope = draft_.scopeOf(facts.owner);
    const Type type = checkType(scope, written);
    const bool isMany = type.is(TypeKind::Collection);
    if (isMany == facts.type.is(TypeKind::Collection) &&
        conforms(model_, facts.single(), isMany ? type.element() : type))
      return;
    draft_.errors.fail(written.span, fmt::format("'{}' is of type {}", facts.name, scope.describe(facts.type)));
  }

  /// Nullptr for a one-way reference, and for one that is its own opposite.
  FeatureFacts* oppositeOf(const FeatureFacts& facts) {
    const std::vector<XmiReference> written = referencesOf(*facts.element, "eOpposite");
    if (written.empty()) return nullptr;
    const Span place = written.front().span;
    const XmlElement& element = draft_.files.resolve(written.front());
    if (metaclassOf(element) != "EReference") draft_.errors.fail(place, "an eOpposite must be a reference");
    if (hidden_.contains(&element)) return nullptr;
    const auto found = facts_.find(&element);
    if (found == facts_.end() || !found->second.single().is(TypeKind::Class)) throw Abandoned{};
    FeatureFacts& other = found->second;
    const std::vector<XmiReference> back = referencesOf(element, "eOpposite");
    if (back.empty() || &draft_.files.resolve(back.front()) != facts.element) {
      draft_.errors.fail(place, fmt::format("the eOpposite of '{}' must in turn be '{}'", other.name, facts.name));
    }
    if (!model_.isKindOf(facts.single().classId(), other.owner) ||
        !model_.isKindOf(other.single().classId(), facts.owner)) {
      draft_.errors.fail(
          place, fmt::format("'{}' and '{}' must each be a feature of the other's type", facts.name, other.name));
    }
    return &other == &facts ? nullptr : &other;
  }

  void declareFeature(FeatureFacts& facts) {
    EcoreFeature feature{.name = facts.name,
                         .isMany = facts.count.upper != 1,
                         .isComputed = facts.isComputed,
                         .isTransient = draft_.flag(*facts.element, "transient"),
                         .isUnsettable = draft_.flag(*facts.element, "unsettable"),
                         .isChangeable = draft_.flag(*facts.element, "changeable", true) || facts.count.upper != 1,
                         .xmlName = extendedMetaData(*facts.element, "name").value_or(""),
                         .featureMap = facts.featureMap};
    const bool isReference = facts.single().is(TypeKind::Class);
    FeatureFacts* opposite = isReference ? oppositeOf(facts) : nullptr;
    // A stored reference gives the value of its opposite, and so does the only derivation of a pair.
    const bool isPair = opposite != nullptr && (!facts.isComputed || !opposite->isComputed ||
                                                facts.derivation.has_value() != opposite->derivation.has_value());
    if (!isReference || (facts.isComputed && !isPair)) {
      feature.attribute = declareAttribute(facts);
    } else {
      if (!facts.end) declareAssociation(facts, isPair ? opposite : nullptr);
      const End& end = model_.ends[*facts.end];
      const bool isComposition = model_.associations[end.association].kind == AssociationKind::Composition;
      feature.end = facts.end;
      feature.isContainment = isComposition && end.position == 1;
      feature.isContainer = isComposition && end.position == 0;
      feature.isComputed = model_.isComputed(end.association);
      for (const XmiReference& key : referencesOf(*facts.element, "eKeys")) {
        const XmlElement& attribute = draft_.files.resolve(key);
        const auto known = facts_.find(&attribute);
        if (known == facts_.end() || known->second.single().is(TypeKind::Class) ||
            !model_.isKindOf(end.cls, known->second.owner))
          draft_.errors.fail(key.span, fmt::format("a key must be an attribute of '{}'", model_.classes[end.cls].name));
        feature.keys.push_back(known->second.name);
      }
    }
    draft_.features.push_back({facts.element, facts.owner, std::move(feature)});
  }

  AttributeId declareAttribute(const FeatureFacts& facts) {
    EcoreAttribute traits = draft_.typeOf(*draft_.classifierOf(*facts.element), facts.span).traits;
    traits.count = facts.count;
    traits.isChangeable = draft_.flag(*facts.element, "changeable", true) || facts.count.upper != 1 || facts.initial;
    // No Real is NaN, and the default that comes closest is null.
    traits.mayBeNull = traits.mayBeNull || facts.element->get("defaultValueLiteral") == "NaN";
    const AttributeId id =
        addEcoreAttribute(draft_, {facts.name, facts.span, facts.owner, facts.type}, std::move(traits));
    if (facts.derivation) {
      draft_.ocl.derivations[id] = *facts.derivation;
    } else if (facts.isComputed) {
      model_.attributes[id].derivation = unknownValue(facts);
    } else {
      model_.attributes[id].unsetValue = defaultOf(facts, id);
      if (facts.initial) draft_.ocl.initials[id] = *facts.initial;
    }
    return id;
  }

  Expr unknownValue(const FeatureFacts& facts) const {
    const node::Unknown value{fmt::format("{}::{} is derived but has no OCL, so its value is unknown",
                                          model_.classes[facts.owner].name, facts.name)};
    return makeExpr(value, facts.type, facts.span, {makeExpr(node::Variable{0}, Type::of(facts.owner), facts.span)});
  }

  Value defaultOf(const FeatureFacts& facts, AttributeId id) {
    if (facts.type.is(TypeKind::Collection)) return Value::collection(facts.type.collection, {});
    // For EMF, the default does not count as the value that such an attribute needs.
    if (facts.count.lower > 0 && draft_.flag(*facts.element, "unsettable")) return {};
    // Eclipse's editor leaves an empty literal where one was removed.
    const XmlAttribute* written = facts.element->attribute("defaultValueLiteral");
    if (written != nullptr && facts.type.is(TypeKind::Real) && written->text() == "NaN") return {};
    const bool isText = facts.type.is(TypeKind::String) && !isDate(draft_.metamodel->attributes[id].form);
    if (written != nullptr && (!written->text().empty() || isText)) {
      try {
        Value value = valueOfXmiText(model_, id, written->text(), written->value);
        if (!heldValue(model_, id, value)) throw InputError(written->value, "it is no date");
        return value;
      } catch (const InputError& error) {
        // EMF loads such a file too.
        draft_.warnings.push_back(
            {Severity::Warning, written->value, "this default has no effect: " + error.diagnostics().front().message});
      }
    }
    if (facts.type.is(TypeKind::Enum) && !model_.enums[facts.type.enumId()].literals.empty())
      return Value(EnumLiteral{&model_.enums[facts.type.enumId()], 0});
    return draft_.typeOf(*draft_.classifierOf(*facts.element), facts.span).unsetValue;
  }

  static End endOf(const FeatureFacts& facts) {
    const bool isMany = facts.type.is(TypeKind::Collection);
    return {.role = facts.name,
            .span = facts.span,
            .cls = facts.single().classId(),
            .multiplicity = {{facts.count}},
            .ordered = isMany && isOrdered(facts.type.collection),
            .isUnique = !isMany || isUnique(facts.type.collection)};
  }

  /// The end at which a one-way reference starts.
  End startOf(const FeatureFacts& facts, bool isContainment) const {
    std::string role = defaultRole(unqualified(model_.classes[facts.owner].name));
    return {.role = role == facts.name ? role + "Source" : role,
            .span = facts.span,
            .cls = facts.owner,
            .multiplicity = {{{0, isContainment ? std::optional<std::int64_t>(1) : std::nullopt}}},
            .isNavigable = false};
  }

  std::string associationName(const FeatureFacts& facts) const {
    std::string name = model_.classes[facts.owner].name + "_" + facts.name;
    for (std::size_t at = 0; (at = name.find("::")) != std::string::npos;) name.replace(at, 2, "_");
    std::ranges::replace_if(name, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '_');
    while (draft_.names.type(name) != nullptr || draft_.names.association(name)) name += '_';
    return name;
  }

  /// It is named after the containment or, without one, after the first reference. That one's objects are at end 1.
  void declareAssociation(FeatureFacts& first, FeatureFacts* second) {
    const auto contains = [&](const FeatureFacts* facts) {
      return facts != nullptr && draft_.flag(*facts->element, "containment");
    };
    // EMF loads two opposite containments, and KM3 has them. Only one can be used: a container is one object.
    const bool isSecond =
        contains(second) && (!contains(&first) || (second->count.upper != 1 && first.count.upper == 1));
    const std::array<FeatureFacts*, 2> sides = isSecond ? std::array{&first, second} : std::array{second, &first};
    if (contains(&first) && contains(second)) {
      draft_.warnings.push_back({Severity::Warning, sides[0]->span,
                                 fmt::format("'{}' and its opposite cannot both be containments, so only '{}' is one",
                                             sides[0]->name, sides[1]->name)});
    }
    const bool isDerived = first.derivation || (second != nullptr && second->derivation);
    const bool isContainment = contains(sides[1]) && !isDerived;
    const AssociationId id =
        model_.associations.add({associationName(*sides[1]), sides[1]->span,
                                 isContainment ? AssociationKind::Composition : AssociationKind::Plain});
    for (const std::uint32_t position : {0U, 1U}) {
      FeatureFacts* facts = sides[position];
      End end = facts != nullptr ? endOf(*facts) : startOf(first, isContainment);
      end.association = id;
      end.position = position;
      if (facts != nullptr && facts->derivation) {
        end.derivation.emplace();
        draft_.ocl.endDerivations[model_.ends.nextId()] = *facts->derivation;
      }
      if (facts != nullptr && facts->initial) draft_.ocl.initialLinks[model_.ends.nextId()] = *facts->initial;
      if (facts != nullptr) facts->end = model_.ends.nextId();
      model_.associations[id].ends.push_back(model_.ends.add(std::move(end)));
    }
    draft_.names.add(id);
  }

  EcoreDraft& draft_;
  Model& model_;
  std::map<const XmlElement*, FeatureFacts> facts_;
  std::map<ClassId, std::map<std::string, const XmlAttribute*>> featureNames_;
  std::set<const XmlElement*> hidden_;
};

}  // namespace

void declareEcoreFeatures(EcoreDraft& draft) {
  EcoreFeatureDeclarer(draft).declare();
}

}  // namespace specimen
