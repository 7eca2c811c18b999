#include <fmt/format.h>

#include <algorithm>

#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_member.hpp"

namespace specimen {
namespace {

/// `keepsDuplicates`: the same object may be reached under several qualifier values.
Type endType(const Model& model, const End& from, const End& to, bool isQualified, ClassId cls, bool keepsDuplicates) {
  const Type element = Type::of(cls);
  const bool lacksKeys = !from.qualifiers.empty() && !isQualified;
  if (!lacksKeys && !to.multiplicity.isMany()) {
    return model.associations[to.association].ends.size() > 2 ? Type::of(CollectionKind::Set, element) : element;
  }
  if (lacksKeys || keepsDuplicates || !to.isUnique)
    return Type::of(to.ordered ? CollectionKind::Sequence : CollectionKind::Bag, element);
  return Type::of(to.ordered ? CollectionKind::OrderedSet : CollectionKind::Set, element);
}

/// The class at `to` for a source that is known to take part in a redefinition of that end.
ClassId narrowedClass(const Model& model, const End& from, const End& to, ClassId source) {
  ClassId cls = to.cls;
  ClassId sourceClass = from.cls;
  for (const EndId id : to.redefinedBy) {
    const Association& association = model.associations[model.ends[id].association];
    const EndId start = association.ends.size() == 2 ? model.opposite(id) : association.ends[from.position];
    const ClassId redefiner = model.ends[start].cls;
    const bool isWritten =
        std::ranges::any_of(model.ends[id].redefines, [&](EndId each) { return &model.ends[each] == &to; });
    if (redefiner == sourceClass || !isWritten) continue;
    if (model.isKindOf(source, redefiner) && model.isKindOf(redefiner, sourceClass)) {
      cls = model.ends[id].cls;
      sourceClass = redefiner;
    }
  }
  return cls;
}

Type targetType(const Model& model, const End& from, const End& to, bool isQualified, ClassId cls) {
  return endType(model, from, to, isQualified, cls, from.qualifiers.empty() && !to.qualifiers.empty());
}

Type linkObjectsType(const Model& model, EndId from, bool isQualified) {
  const Association& association = model.associations[model.ends[from].association];
  if (association.ends.size() > 2) return Type::of(CollectionKind::Set, Type::of(*association.linkClass));
  return endType(model, model.ends[from], model.ends[model.opposite(from)], isQualified, *association.linkClass, false);
}

/// The end at which the source stands. A role in brackets that picks it is taken off `keys`.
EndId sourceEnd(const Scope& scope, ClassId source, const Role& role, const Feature& feature,
                std::span<const Syntax* const>& keys) {
  std::vector<EndId> candidates;
  std::vector<std::string> roles;
  for (const EndId id : scope.model.associations[role.association].ends) {
    if (id == role.end || !scope.model.isKindOf(source, scope.model.ends[id].cls)) continue;
    candidates.push_back(id);
    roles.push_back(scope.model.ends[id].role);
  }
  const bool isClear = candidates.size() == 1;
  if (isClear && keys.size() == 1 && !scope.model.ends[candidates[0]].qualifiers.empty()) return candidates[0];
  if (!keys.empty() && keys[0]->children.size() == 1) {
    const auto named = std::ranges::find(roles, keys[0]->last().text());
    if (named != roles.end()) {
      keys = keys.subspan(1);
      return candidates[named - roles.begin()];
    }
  }
  if (isClear) return candidates[0];
  scope.errors.fail(feature.name.span, fmt::format("the way to '{}' is ambiguous", feature.name.text()),
                    fmt::format("name the role that the source plays: {0}[{1}] or {0}[{2}]", feature.name.text(),
                                roles.front(), roles.back()));
}

/// Whether a subclass of the association class puts objects of an unrelated class at this end.
bool admitsStrangers(const Model& model, const End& end) {
  const std::optional<ClassId> linkClass = model.associations[end.association].linkClass;
  return linkClass && std::ranges::any_of(model.classes[*linkClass].descendants, [&](ClassId heir) {
           const std::optional<AssociationId> own = model.classes[heir].association;
           if (!own || end.position >= model.associations[*own].ends.size()) return false;
           return !model.isKindOf(model.ends[model.associations[*own].ends[end.position]].cls, end.cls);
         });
}

/// Keeps such objects out, so that every value has its expression's type.
Expr withoutStrangers(const Model& model, const End& end, Expr objects) {
  if (!admitsStrangers(model, end)) return objects;
  Type type = objects.type;
  const Span span = objects.span;
  const TypeOpKind kind = type.is(TypeKind::Collection) ? TypeOpKind::SelectByKind : TypeOpKind::AsType;
  return makeExpr(node::TypeOp{kind, Type::of(end.cls)}, std::move(type), span, operandsOf(std::move(objects)));
}

}  // namespace

Type navigationType(const Model& model, EndId from, EndId to) {
  return targetType(model, model.ends[from], model.ends[to], false, model.ends[to].cls);
}

Expr linkEndExpr(const Model& model, Expr link, EndId end, Span span) {
  Expr object = makeExpr(node::LinkEnd{end}, Type::of(model.ends[end].cls), span, operandsOf(std::move(link)));
  return withoutStrangers(model, model.ends[end], std::move(object));
}

Expr checkNavigation(Scope& scope, Expr source, const Role& role, const Feature& feature) {
  const Model& model = scope.model;
  const ClassId cls = source.type.classId();
  std::span<const Syntax* const> keys = feature.keys;
  const EndId fromId = sourceEnd(scope, cls, role, feature, keys);
  const End& from = model.ends[fromId];

  const bool isQualified = !keys.empty();
  if (keys.size() > (from.qualifiers.empty() ? 0 : 1)) {
    scope.errors.fail(keys.back()->span, fmt::format("'{}' has no qualifiers for this", feature.name.text()));
  }
  std::vector<Expr> operands = isQualified ? checkEach(scope, keys[0]->children) : std::vector<Expr>{};
  if (isQualified) checkArguments(scope, feature.name, from.qualifiers, operands);
  operands.insert(operands.begin(), std::move(source));

  if (!role.end) {
    return makeExpr(node::LinkObjects{fromId}, linkObjectsType(model, fromId, isQualified), feature.span,
                    std::move(operands));
  }
  const End& to = model.ends[*role.end];
  Type type = targetType(model, from, to, isQualified, narrowedClass(model, from, to, cls));
  return withoutStrangers(
      model, to, makeExpr(node::Navigate{fromId, *role.end}, std::move(type), feature.span, std::move(operands)));
}

}  // namespace specimen
