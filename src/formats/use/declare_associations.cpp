#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/ocl/check_type.hpp"
#include "formats/use/model_draft.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

std::optional<std::int64_t> checkBound(ModelDraft& draft, const Syntax& bound) {
  if (bound.is(SyntaxKind::Unlimited)) return std::nullopt;
  constexpr std::size_t mostDigits = 18;
  if (bound.text().size() > mostDigits) draft.errors.fail(bound.span, "this multiplicity is too large", "write '*'");
  return std::stoll(bound.string());
}

Multiplicity checkMultiplicity(ModelDraft& draft, const Syntax& syntax) {
  Multiplicity multiplicity;
  for (const Syntax& range : syntax.children) {
    const auto lower = checkBound(draft, range[0]);
    const auto upper = checkBound(draft, range.last());
    if (upper && (!lower || *lower > *upper)) draft.errors.fail(range.span, "the lower bound is above the upper bound");
    multiplicity.ranges.push_back({lower.value_or(0), upper});
  }
  return multiplicity;
}

End checkEnd(ModelDraft& draft, const Syntax& syntax) {
  const Scope scope = draft.scope();
  const Syntax* role = syntax.find(SyntaxKind::Role);
  End end{.role = roleOf(syntax),
          .span = (role != nullptr ? *role : syntax).name().span,
          .cls = checkClass(scope, syntax.name()),
          .multiplicity = checkMultiplicity(draft, *syntax.find(SyntaxKind::Multiplicity)),
          .isUnion = syntax.has(SyntaxKind::Union)};
  if (draft.model.classes[end.cls].kind != ClassKind::Class) {
    draft.errors.fail(syntax.name().span, fmt::format("'{}' is not a class", syntax.name().text()));
  }
  end.ordered = syntax.has(SyntaxKind::Ordered) && end.multiplicity.isMany();
  if (const Syntax* qualifiers = syntax.find(SyntaxKind::Parameters))
    end.qualifiers = checkParameters(scope, *qualifiers);
  // Its expression comes later, but checkShape must know of it.
  if (syntax.has(SyntaxKind::Derivation)) end.derivation.emplace();
  return end;
}

void checkShape(ModelDraft& draft, const Association& association, const std::vector<End>& ends) {
  const auto refuse = [&](std::string message) { draft.errors.fail(association.span, std::move(message)); };
  if (ends.size() < 2) refuse("an association needs at least two ends");
  if (ends.size() > 2 && association.kind != AssociationKind::Plain)
    refuse("an aggregation or composition has two ends");
  if (std::ranges::count_if(ends, [](const End& end) { return end.derivation.has_value(); }) > 1) {
    refuse("only one end of an association can be derived");
  }
  ByName<ClassId> roles;
  for (const End& end : ends) {
    if (ends.size() > 2 && !end.qualifiers.empty()) refuse("only a binary association can have qualifiers");
    if (end.cls == association.linkClass) refuse("an association class cannot be one of its own ends");
    const auto [first, isNew] = roles.emplace(end.role, end.cls);
    if (!isNew && (ends.size() > 2 || first->second == end.cls)) {
      draft.errors.fail(end.span, fmt::format("two ends of '{}' have the role '{}'", association.name, end.role),
                        "name each end with 'role'");
    }
    if (association.linkClass && draft.names.attribute(*association.linkClass, end.role)) {
      draft.errors.fail(end.span,
                        fmt::format("'{}' is both a role and an attribute of '{}'", end.role, association.name));
    }
  }
}

bool extendsLinkClass(const Model& model, const Association& association, AssociationId other) {
  const std::optional<ClassId> parent = model.associations[other].linkClass;
  return association.linkClass && parent && model.isKindOf(*association.linkClass, *parent);
}

/// No class may reach two associations by one name. This runs before the names learn of the association.
void checkRoleClashes(ModelDraft& draft, const Association& association) {
  const Model& model = draft.model;
  for (const EndId from : association.ends) {
    for (const auto& [name, role] : rolesFrom(model, from)) {
      for (const ClassId cls : model.classes[model.ends[from].cls].descendants) {
        const auto other = draft.names.role(cls, name);
        if (!other || extendsLinkClass(model, association, other->association)) continue;
        draft.errors.add(role.end ? model.ends[*role.end].span : association.span,
                         fmt::format("'{}' already has a role '{}', through '{}'", model.classes[cls].name, name,
                                     model.associations[other->association].name),
                         "give one of the ends another name with 'role'");
        draft.names.excuse(name);
        break;
      }
    }
  }
}

AssociationKind kindOf(const Syntax& syntax) {
  if (syntax.has(SyntaxKind::Composition)) return AssociationKind::Composition;
  return syntax.has(SyntaxKind::Aggregation) ? AssociationKind::Aggregation : AssociationKind::Plain;
}

AssociationId addAssociation(ModelDraft& draft, const Syntax& syntax, std::optional<ClassId> linkClass) {
  Association association{linkClass ? draft.model.classes[*linkClass].name : draft.claimName(syntax.name()),
                          syntax.name().span,
                          kindOf(syntax),
                          {},
                          linkClass};
  const std::vector<const Syntax*> written = syntax.all(SyntaxKind::End);
  std::vector<End> ends;
  for (const Syntax* end : written) attempt([&] { ends.push_back(checkEnd(draft, *end)); });
  if (ends.size() < written.size()) throw Abandoned{};
  checkShape(draft, association, ends);

  for (End& end : ends) {
    end.association = draft.model.associations.nextId();
    end.position = static_cast<std::uint32_t>(association.ends.size());
    draft.endSyntax.add(written[end.position]);
    association.ends.push_back(draft.model.ends.add(std::move(end)));
  }
  const AssociationId id = draft.model.associations.add(std::move(association));
  checkRoleClashes(draft, draft.model.associations[id]);
  draft.names.add(id);
  return id;
}

std::optional<AssociationId> declareAssociation(ModelDraft& draft, const Syntax& syntax,
                                                std::optional<ClassId> linkClass) {
  const auto id = attempt([&] { return addAssociation(draft, syntax, linkClass); });
  if (id) return id;
  draft.names.excuse(syntax.name().text());
  draft.names.excuse(defaultRole(syntax.name().text()));
  for (const Syntax* end : syntax.all(SyntaxKind::End)) draft.names.excuse(roleOf(*end));
  return std::nullopt;
}

// Subsetting and redefining.

/// Whether `from` is `to`, or one of its ends subsets or redefines an end of an association that leads to `to`.
bool specializes(const Model& model, AssociationId from, AssociationId to) {
  std::set<AssociationId> seen{from};
  for (std::vector<AssociationId> open{from}; !open.empty();) {
    const Association& association = model.associations[open.back()];
    open.pop_back();
    for (const EndId end : association.ends) {
      for (const std::vector<EndId>* generals : {&model.ends[end].subsets, &model.ends[end].redefines}) {
        for (const EndId general : *generals) {
          if (seen.insert(model.ends[general].association).second) open.push_back(model.ends[general].association);
        }
      }
    }
  }
  return seen.contains(to);
}

void relate(Model& model, EndId special, EndId general, bool redefines) {
  std::vector<EndId>& generals = redefines ? model.ends[special].redefines : model.ends[special].subsets;
  if (std::ranges::count(generals, general) > 0) return;
  generals.push_back(general);
  (redefines ? model.ends[general].redefinedBy : model.ends[general].subsettedBy).push_back(special);
}

/// Why the objects at `special` cannot also be at `general`, or "".
std::string misfit(const Model& model, const End& special, const End& general) {
  std::vector<EndId> ends = model.associations[special.association].ends;
  const std::vector<EndId>& others = model.associations[general.association].ends;
  if (ends.size() != others.size()) return "the two associations have different numbers of ends";
  std::swap(ends[special.position], ends[general.position]);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const ClassId own = model.ends[ends[i]].cls;
    const ClassId other = model.ends[others[i]].cls;
    if (model.isKindOf(own, other)) continue;
    return fmt::format("'{}' is not a kind of '{}'", model.classes[own].name, model.classes[other].name);
  }
  if (specializes(model, general.association, special.association)) return "that end already depends on this one";
  const auto most = general.multiplicity.upper();
  if (most && special.multiplicity.upper().value_or(*most + 1) > *most) return "that end allows fewer objects";
  return "";
}

void declareSpecialization(ModelDraft& draft, EndId id, const Syntax& property,
                           const ByName<std::vector<EndId>>& endsByRole) {
  Model& model = draft.model;
  const Syntax& name = property.name();
  const auto named = endsByRole.find(name.text());
  if (named == endsByRole.end()) {
    std::vector<std::string> roles;
    for (const auto& entry : endsByRole) roles.push_back(entry.first);
    draft.scope().failUnknown("role", name, roles);
  }
  const bool redefines = property.is(SyntaxKind::Redefines);
  std::string reason = "no other end with that role is at this class or a superclass";
  bool isRelated = false;
  for (const EndId general : named->second) {
    if (general == id || !model.isKindOf(model.ends[id].cls, model.ends[general].cls)) continue;
    reason = misfit(model, model.ends[id], model.ends[general]);
    if (!reason.empty()) continue;
    relate(model, id, general, redefines);
    isRelated = true;
  }
  if (isRelated) return;
  draft.errors.fail(name.span, fmt::format("'{}' cannot {} '{}': {}", model.ends[id].role,
                                           redefines ? "redefine" : "subset", name.text(), reason));
}

void declareSpecializations(ModelDraft& draft) {
  ByName<std::vector<EndId>> endsByRole;
  for (const EndId id : draft.model.ends.ids()) endsByRole[draft.model.ends[id].role].push_back(id);
  for (const EndId id : draft.model.ends.ids()) {
    for (const Syntax& property : draft.endSyntax[id]->children) {
      if (!property.is(SyntaxKind::Subsets) && !property.is(SyntaxKind::Redefines)) continue;
      attempt([&] { declareSpecialization(draft, id, property, endsByRole); });
    }
  }
}

/// A subclass without ends shares its superclass's association. One with ends has an association of its own, whose
/// links are also found through the superclass's ends.
void declareAssociationClass(ModelDraft& draft, ClassId id) {
  Model& model = draft.model;
  Class& cls = model.classes[id];
  std::vector<AssociationId> inherited;
  for (const ClassId parent : cls.parents) {
    if (model.classes[parent].association) inherited.push_back(*model.classes[parent].association);
  }
  if (!draft.classSyntax[id]->has(SyntaxKind::End) && (!inherited.empty() || draft.names.isExcused(id))) {
    if (!inherited.empty()) cls.association = inherited.front();
    return;
  }
  cls.association = declareAssociation(draft, *draft.classSyntax[id], id);
  if (!cls.association) return draft.names.excuse(id);
  // USE does not ask that the classes at the ends conform, and real models rely on that.
  for (const AssociationId parent : inherited) {
    const Association& general = model.associations[parent];
    if (general.ends.size() == model.associations[*cls.association].ends.size()) continue;
    draft.errors.add(cls.span, fmt::format("'{}' must have as many ends as '{}'", cls.name, general.name));
  }
}

}  // namespace

void declareAssociations(ModelDraft& draft, const Syntax& file) {
  for (const Syntax* syntax : file.all(SyntaxKind::Association)) declareAssociation(draft, *syntax, std::nullopt);
  for (const ClassId id : draft.parentsFirst) {
    if (draft.classSyntax[id]->is(SyntaxKind::AssociationClass)) declareAssociationClass(draft, id);
  }
  declareSpecializations(draft);
  addImpliedRedefinitions(draft.model);
}

}  // namespace specimen
