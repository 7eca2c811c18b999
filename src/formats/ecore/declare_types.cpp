#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <ranges>

#include "base/limits.hpp"
#include "formats/ecore/ecore_draft.hpp"
#include "formats/ecore/facets.hpp"
#include "formats/syntax/spelling.hpp"

namespace specimen {
namespace {

class EcoreTypeDeclarer {
 public:
  explicit EcoreTypeDeclarer(EcoreDraft& draft) : draft_(draft), model_(draft.model), metamodel_(*draft.metamodel) {}

  void declare() {
    usedBuiltins_ = useEcoreClasses(draft_);
    for (const XmlDocument* document : draft_.files.documents()) {
      for (const XmlElement* root : document->roots()) attempt([&] { declarePackage(*root, std::nullopt); });
    }
    qualifyEqualNames();
    for (const ClassId id : model_.classes.ids()) findAncestors(id);
    for (const ClassId id : model_.classes.ids()) {
      for (const ClassId ancestor : model_.classes[id].ancestors) model_.classes[ancestor].descendants.push_back(id);
    }
  }

 private:
  void declarePackage(const XmlElement& element, std::optional<PackageId> outer) {
    const XmlAttribute& name = draft_.nameOf(element);
    const PackageId id = metamodel_.packages.nextId();
    const PackageId root = outer ? metamodel_.packages[*outer].root : id;
    metamodel_.packages.add({name.text(), (outer ? metamodel_.packages[*outer].qualifiedName + "::" : "") + name.text(),
                             element.get("nsURI"), element.get("nsPrefix"), name.value, root, root});
    metamodel_.packages[id].isBuiltIn = draft_.files.builtinOf(element).has_value();
    draft_.packages[&element] = id;
    for (const XmlElement* classifier : element.all("eClassifiers"))
      attempt([&] { declareClassifier(*classifier, id); });
    for (const XmlElement* inner : element.all("eSubpackages")) attempt([&] { declarePackage(*inner, id); });
  }

  DataType dataTypeOf(const XmlElement& element) {
    std::optional<DataType> type;
    for (const XmlElement* each : withBaseTypes(draft_.files, element) | std::views::reverse) {
      const std::string javaClass = each->get("instanceClassName", each->get("instanceTypeName"));
      // The text of a list or a union is that of its items or members, whatever holds it in Java.
      const bool isComposed = extendedMetaData(*each, "itemType") || extendedMetaData(*each, "memberTypes");
      type = isComposed && !type && (javaClass == "java.lang.Object" || javaClass == "java.util.List")
                 ? DataType{Type::of(TypeKind::String), {TextForm::Opaque}}
                 : dataTypeFor(each->get("name"), javaClass, type ? &*type : nullptr);
    }
    return *type;
  }

  void declareClassifier(const XmlElement& element, PackageId package) {
    const XmlAttribute& name = draft_.nameOf(element);
    const Declared declared{package, name.text()};
    const std::string metaclass = metaclassOf(element);
    const std::optional<Builtin> builtin = draft_.files.builtinOf(element);
    if (metaclass == "EDataType") {
      const DataType& type = draft_.types[&element] = dataTypeOf(element);
      if (builtin.value_or(Builtin::Ecore) == Builtin::Ecore) metamodel_.dataTypes.emplace_back(declared, type.type);
      return;
    }
    if (builtin && !usedBuiltins_.contains(declared.name)) return;
    if (metaclass != "EClass" && metaclass != "EEnum")
      draft_.errors.fail(element.name, "this needs an xsi:type of ecore:EClass, ecore:EEnum or ecore:EDataType");
    const auto [first, isNew] = places_.emplace(metamodel_.spellingsOf(declared).front(), name.value);
    if (!isNew) {
      draft_.errors.fail(name.value,
                         fmt::format("'{}' is already declared, at {}", first->first, locationOf(first->second)));
    }
    if (metaclass == "EEnum") return declareEnum(element, declared, name.value);
    const bool isAbstract = draft_.flag(element, "abstract") || draft_.flag(element, "interface");
    const ClassId id = model_.classes.add({declared.name, name.value, ClassKind::Class, isAbstract});
    metamodel_.classes[metamodel_.classes.add({declared})].xmlName = extendedMetaData(element, "name");
    draft_.classElements.add(&element);
    draft_.types[&element] = {Type::of(id)};
    if (builtin && declared.name == "EObject") anyObject_ = id;
  }

  void declareEnum(const XmlElement& element, const Declared& declared, Span span) {
    Enumeration type{model_.enums.nextId(), declared.name, span};
    EcoreEnum spelled{declared};
    std::set<std::string> seen;
    for (const XmlElement* literal : element.all("eLiterals")) {
      const XmlAttribute& name = draft_.nameOf(*literal);
      type.literals.push_back(madeSpellable(name.text()));
      if (!seen.insert(type.literals.back()).second)
        draft_.errors.fail(name.value, fmt::format("'{}' is declared twice", type.literals.back()));
      spelled.texts.push_back(literal->get("literal", name.text()));
    }
    draft_.types[&element] = {Type::of(type.id), {.mayBeNull = type.literals.empty()}};
    model_.enums.add(std::move(type));
    metamodel_.enums.add(std::move(spelled));
  }

  void qualifyEqualNames() {
    std::map<std::string, std::size_t> counts;
    for (const Class& cls : model_.classes) ++counts[cls.name];
    for (const Enumeration& type : model_.enums) ++counts[type.name];
    const auto qualify = [&](std::string& name, const Declared& declared) {
      if (counts[name] > 1) name = metamodel_.spellingsOf(declared).front();
    };
    for (const ClassId id : model_.classes.ids()) qualify(model_.classes[id].name, metamodel_.classes[id]);
    for (const EnumId id : model_.enums.ids()) qualify(model_.enums[id].name, metamodel_.enums[id]);
  }

  void addParent(ClassId id, const XmiReference& reference) {
    const XmlElement& element = draft_.files.resolve(reference);
    if (draft_.files.builtinOf(element) && element.get("name") == "EObject") return;
    const Type& type = draft_.typeOf(element, reference.span).type;
    if (!type.is(TypeKind::Class)) draft_.errors.fail(reference.span, "a supertype must be a class");
    if (heirs_.contains(type.classId()))
      draft_.errors.fail(reference.span, fmt::format("'{}' would inherit from itself", model_.classes[id].name));
    if (std::ranges::count(model_.classes[id].parents, type.classId()) == 0)
      model_.classes[id].parents.push_back(type.classId());
  }

  void findAncestors(ClassId id) {
    Class& cls = model_.classes[id];
    if (!cls.ancestors.empty()) return;
    heirs_.insert(id);
    std::vector<XmiReference> parents = referencesOf(*draft_.classElements[id], "eSuperTypes");
    for (const XmlElement* generic : draft_.classElements[id]->all("eGenericSuperTypes"))
      std::ranges::move(referencesOf(*generic, "eClassifier"), std::back_inserter(parents));
    for (const XmiReference& parent : parents) attempt([&] { addParent(id, parent); });
    if (anyObject_ && cls.parents.empty() && id != anyObject_) cls.parents.push_back(*anyObject_);
    std::set<ClassId> ancestors{id};
    for (const ClassId parent : cls.parents) {
      if (heirs_.size() <= limits::nesting) findAncestors(parent);
      ancestors.insert(model_.classes[parent].ancestors.begin(), model_.classes[parent].ancestors.end());
    }
    if (std::max(heirs_.size(), ancestors.size() - 1) > limits::nesting) {
      throw InputError(cls.span, fmt::format("the hierarchy has more than {} levels or ancestors, which is the limit",
                                             limits::nesting));
    }
    heirs_.erase(id);
    cls.ancestors.assign(ancestors.begin(), ancestors.end());
    draft_.parentsFirst.push_back(id);
  }

  EcoreDraft& draft_;
  Model& model_;
  Metamodel& metamodel_;
  std::set<std::string> usedBuiltins_;
  std::optional<ClassId> anyObject_;
  std::map<std::string, Span> places_;
  std::set<ClassId> heirs_;  ///< The classes whose ancestors wait for those of the present one.
};

void inheritEcoreFeatures(EcoreDraft& draft, ClassId id, std::span<const DeclaredFeature* const> own) {
  EcoreClass& cls = draft.metamodel->classes[id];
  std::map<std::string, std::size_t> places;
  const auto add = [&](const EcoreFeature& feature, Span span) {
    const auto [first, isNew] = places.emplace(feature.name, cls.features.size());
    if (isNew) return cls.features.push_back(feature);
    const EcoreFeature& other = cls.features[first->second];
    if (other.attribute == feature.attribute && other.end == feature.end) return;
    draft.errors.add(span, fmt::format("'{}' has two features named '{}'", draft.model.classes[id].name, feature.name));
  };
  for (const ClassId parent : draft.model.classes[id].parents) {
    for (const EcoreFeature& feature : draft.metamodel->classes[parent].features)
      add(feature, draft.model.classes[id].span);
    if (!cls.id) cls.id = draft.metamodel->classes[parent].id;
  }
  for (const DeclaredFeature* declared : own) {
    add(declared->feature, draft.nameOf(*declared->element).value);
    const bool isStoredValue = !declared->feature.isComputed && !declared->feature.isMany;
    if (!cls.id && isStoredValue && attempt([&] { return draft.flag(*declared->element, "iD"); }).value_or(false))
      cls.id = declared->feature.attribute;
  }
}

void groupPackages(EcoreDraft& draft) {
  Metamodel& metamodel = *draft.metamodel;
  boost::disjoint_sets_with_storage<> sets(metamodel.packages.size());
  const auto connect = [&](ClassId one, ClassId other) {
    if (draft.files.builtinOf(*draft.classElements[other])) return;
    const auto rootOf = [&](ClassId cls) { return metamodel.packages[metamodel.classes[cls].package].root.index; };
    sets.union_set<std::size_t>(rootOf(one), rootOf(other));
  };
  for (const ClassId id : draft.model.classes.ids()) {
    for (const ClassId parent : draft.model.classes[id].parents) connect(id, parent);
  }
  for (const auto& [element, owner, feature] : draft.features) {
    if (feature.isContainment) connect(owner, draft.model.ends[*feature.end].cls);
  }
  std::map<std::size_t, PackageId> groups;
  for (Package& package : metamodel.packages)
    package.group = groups.emplace(sets.find_set<std::size_t>(package.root.index), package.root).first->second;
  if (draft.model.classes.empty()) return;
  const PackageId first = metamodel.packages[metamodel.classes.begin()->package].group;
  for (const auto& [element, id] : draft.packages) {
    if (draft.files.builtinOf(*element)) metamodel.packages[id].group = first;
  }
}

}  // namespace

void declareEcoreTypes(EcoreDraft& draft) {
  EcoreTypeDeclarer(draft).declare();
}

void finishEcoreClasses(EcoreDraft& draft) {
  Table<ClassId, std::vector<const DeclaredFeature*>> own(draft.model.classes.size());
  for (const DeclaredFeature& declared : draft.features) own[declared.owner].push_back(&declared);
  for (const ClassId id : draft.parentsFirst) inheritEcoreFeatures(draft, id, own[id]);
  groupPackages(draft);
}

}  // namespace specimen
