#include "formats/ocl/names.hpp"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "formats/syntax/errors.hpp"
#include "formats/syntax/syntax.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

template <class T>
std::optional<T> lookUp(const ByName<T>& table, std::string_view name) {
  const auto found = table.find(name);
  return found != table.end() ? std::optional(found->second) : std::nullopt;
}

template <class T>
std::vector<std::string> withKeys(std::vector<std::string> names, const ByName<T>& table) {
  for (const auto& entry : table) names.push_back(entry.first);
  return names;
}

}  // namespace

std::string defaultRole(std::string_view className) {
  className = unqualified(className);
  const std::string_view initial = firstCodePoints(className, 1);
  std::string role;
  icu::UnicodeString::fromUTF8(initial).toLower(icu::Locale::getRoot()).toUTF8String(role);
  return role.append(className.substr(initial.size()));
}

std::string roleOf(const Syntax& end) {
  const Syntax* role = end.find(SyntaxKind::Role);
  return role != nullptr ? role->name().string() : defaultRole(end.name().text());
}

std::vector<std::pair<std::string, Role>> rolesFrom(const Model& model, EndId end) {
  const AssociationId id = model.ends[end].association;
  const Association& association = model.associations[id];
  std::vector<std::pair<std::string, Role>> roles;
  for (const EndId other : association.ends) {
    if (other != end && model.ends[other].isNavigable) roles.emplace_back(model.ends[other].role, Role{id, other});
  }
  if (association.linkClass) roles.emplace_back(defaultRole(association.name), Role{id, std::nullopt});
  return roles;
}

Names::Names(const Model& model) : model_(&model) {
  for (const TypeKind kind : {TypeKind::Void, TypeKind::Any, TypeKind::Boolean, TypeKind::UnlimitedNatural,
                              TypeKind::Integer, TypeKind::Real, TypeKind::String}) {
    predefined_.emplace(toString(model, Type::of(kind)), Type::of(kind));
  }
  for (const EnumId id : model.enums.ids()) add(id);
  for (const ClassId id : model.classes.ids()) add(id);
  for (std::size_t i = 0; model.metamodel && i < model.metamodel->dataTypes.size(); ++i) {
    const auto& [declared, type] = model.metamodel->dataTypes[i];
    for (std::string& spelling : model.metamodel->spellingsOf(declared)) types_.emplace(std::move(spelling), type);
  }
  for (const AttributeId id : model.attributes.ids()) add(id);
  for (const Class& cls : model.classes) {
    for (const OperationId id : cls.operations) add(id);
  }
  for (const AssociationId id : model.associations.ids()) add(id);
}

void Names::add(EnumId id) {
  types_.emplace(model_->enums[id].name, Type::of(id));
  types_.emplace(withModelName(model_->enums[id].name, model_->enums[id].span), Type::of(id));
  if (model_->metamodel) addSpellings(model_->metamodel->enums[id], Type::of(id));
  for (const std::string& literal : model_->enums[id].literals) literals_[literal].push_back(id);
}

void Names::add(ClassId id) {
  types_.emplace(model_->classes[id].name, Type::of(id));
  types_.emplace(withModelName(model_->classes[id].name, model_->classes[id].span), Type::of(id));
  if (model_->metamodel) addSpellings(model_->metamodel->classes[id], Type::of(id));
  members_.add({});
}

std::string Names::withModelName(const std::string& name, Span declaration) const {
  const auto imported = std::ranges::find(model_->imports, declaration.file, &ImportedFile::file);
  return imported != model_->imports.end() ? imported->name + "#" + std::string(unqualified(name)) : name;
}

std::string Names::meant(const Syntax& name) const {
  std::string written = qualifiedName(name);
  const auto imported = std::ranges::find(model_->imports, name.span.file, &ImportedFile::file);
  if (imported == model_->imports.end()) return written;
  const auto renamed = std::ranges::find(imported->renamed, written, &std::pair<std::string, std::string>::first);
  return renamed != imported->renamed.end() ? renamed->second : written;
}

void Names::addSpellings(const Declared& declared, const Type& type) {
  for (const std::string& spelling : model_->metamodel->spellingsOf(declared)) {
    if (types_.emplace(spelling, type).first->second != type) ambiguous_.insert(spelling);
  }
}

void Names::lookFrom(ClassId cls) {
  if (model_->metamodel) package_ = model_->metamodel->packages[model_->metamodel->classes[cls].package].qualifiedName;
}

void Names::add(AttributeId id) {
  members_[model_->attributes[id].owner].attributes.emplace(model_->attributes[id].name, id);
}

void Names::add(OperationId id) {
  members_[model_->operations[id].owner].operations.emplace(model_->operations[id].name, id);
}

void Names::add(AssociationId id) {
  const Association& association = model_->associations[id];
  associations_.emplace(association.name, id);
  associations_.emplace(withModelName(association.name, association.span), id);
  for (const EndId endId : association.ends) {
    const End& end = model_->ends[endId];
    if (association.linkClass) members_[*association.linkClass].linkEnds.emplace(end.role, endId);
    for (auto& [name, target] : rolesFrom(*model_, endId)) {
      // A subclass of an association class may repeat a role, which then still leads along the superclass's links.
      const auto known = role(end.cls, name);
      if (!known || known->association == id) members_[end.cls].roles.emplace(std::move(name), target);
    }
  }
}

template <class T>
std::optional<T> Names::inherited(ByName<T> Members::* table, ClassId cls, std::string_view name) const {
  std::optional<T> nearest;
  ClassId owner;
  for (const ClassId ancestor : model_->classes[cls].ancestors) {
    const auto member = lookUp(members_[ancestor].*table, name);
    if (member && (!nearest || model_->isKindOf(ancestor, owner))) {
      nearest = member;
      owner = ancestor;
    }
  }
  return nearest;
}

const Type* Names::type(std::string_view name) const {
  const auto named = [&](std::string_view spelling) {
    const auto found = types_.find(spelling);
    return found != types_.end() && !ambiguous_.contains(spelling) ? &found->second : nullptr;
  };
  for (std::string around = package_; !around.empty();) {
    if (const Type* own = named(around + "::" + std::string(name))) return own;
    const std::size_t last = around.rfind("::");
    around.resize(last == std::string::npos ? 0 : last);
  }
  return named(name);
}

const Type* Names::predefinedOrDeclaredType(std::string_view name) const {
  const auto found = predefined_.find(name);
  return found != predefined_.end() ? &found->second : type(name);
}

std::optional<AssociationId> Names::association(std::string_view name) const {
  return lookUp(associations_, name);
}

std::vector<EnumId> Names::enumsWith(std::string_view literal) const {
  return lookUp(literals_, literal).value_or(std::vector<EnumId>{});
}

std::optional<AttributeId> Names::attribute(ClassId cls, std::string_view name) const {
  return inherited(&Members::attributes, cls, name);
}

std::optional<OperationId> Names::operation(ClassId cls, std::string_view name) const {
  return inherited(&Members::operations, cls, name);
}

std::vector<OperationId> Names::overloads(ClassId cls, std::string_view name) const {
  std::vector<OperationId> found;
  for (const ClassId ancestor : model_->classes[cls].ancestors) {
    for (const OperationId id : model_->classes[ancestor].operations) {
      if (model_->operations[id].name == name) found.push_back(id);
    }
  }
  const auto depthOf = [&](OperationId id) { return model_->classes[model_->operations[id].owner].ancestors.size(); };
  std::ranges::stable_sort(found, std::greater(), depthOf);
  return found;
}

std::optional<Role> Names::role(ClassId cls, std::string_view name) const {
  return inherited(&Members::roles, cls, name);
}

std::optional<EndId> Names::linkEnd(ClassId cls, std::string_view name) const {
  return inherited(&Members::linkEnds, cls, name);
}

std::vector<std::string> Names::typeNames() const {
  return withKeys(withKeys({}, predefined_), types_);
}

std::vector<std::string> Names::associationNames() const {
  return withKeys({}, associations_);
}

std::vector<std::string> Names::memberNames(ClassId cls) const {
  std::vector<std::string> names;
  for (const ClassId ancestor : model_->classes[cls].ancestors) {
    const Members& members = members_[ancestor];
    names = withKeys(withKeys(std::move(names), members.attributes), members.operations);
    names = withKeys(withKeys(std::move(names), members.roles), members.linkEnds);
  }
  return names;
}

void Names::excuseSkipped(const Errors& errors) {
  for (const std::string_view name : errors.skippedNames()) {
    excuse(name);
    excuse(defaultRole(name));
  }
}

bool Names::isExcused(ClassId cls) const {
  return std::ranges::any_of(model_->classes[cls].ancestors, [&](ClassId id) { return excusedClasses_.contains(id); });
}

}  // namespace specimen
