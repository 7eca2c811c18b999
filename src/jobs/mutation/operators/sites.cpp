#include "jobs/mutation/operators/sites.hpp"

#include <algorithm>

#include "jobs/suite/verdicts.hpp"

namespace specimen {
namespace {

/// The expression within a loop that binds its free variables to nothing in particular. It is never evaluated.
Expr withVariablesBound(Expr body) {
  if (body.freeVariables.empty()) return body;
  const Type any = Type::of(TypeKind::Any);
  const Type bag = Type::of(CollectionKind::Bag, any);
  node::Loop loop{LoopKind::CollectNested, {}};
  for (const Slot slot : body.freeVariables) loop.variables.push_back({"", any, slot});
  return makeExpr(std::move(loop), bag, {}, {makeExpr(node::CollectionLiteral{}, bag, {}), std::move(body)});
}

Site siteOf(SiteKind kind, std::string name, const Expr& body, std::vector<Type> frame, Type type) {
  return {.kind = kind,
          .name = std::move(name),
          .span = body.span,
          .frame = std::move(frame),
          .type = std::move(type),
          .original = {body}};
}

void addOperation(const Model& model, OperationId id, std::vector<Site>& sites) {
  const Operation& operation = model.operations[id];
  std::vector<Type> frame{Type::of(operation.owner)};
  for (const Parameter& parameter : operation.parameters) frame.push_back(parameter.type);
  const auto add = [&](SiteKind kind, std::string name, const Expr& body, const Type& type) {
    sites.emplace_back(siteOf(kind, std::move(name), body, frame, type)).operation = id;
  };
  if (operation.query)
    add(SiteKind::Query, model.classes[operation.owner].name + "::" + operation.name, *operation.query,
        *operation.result);
  for (const Condition& condition : operation.preconditions) {
    add(SiteKind::Precondition, nameOf(model, id, condition), condition.body, Type::of(TypeKind::Boolean));
  }
  if (operation.result) frame.push_back(*operation.result);
  for (const Condition& condition : operation.postconditions) {
    add(SiteKind::Postcondition, nameOf(model, id, condition), condition.body, Type::of(TypeKind::Boolean));
  }
}

void addEnd(const Model& model, EndId id, std::vector<Site>& sites) {
  const End& end = model.ends[id];
  if (!end.isNavigable) return;
  sites.push_back({.kind = SiteKind::Multiplicity,
                   .name = multiplicityName(model, id),
                   .span = end.span,
                   .end = id,
                   .original = {.multiplicity = end.multiplicity}});
  if (!end.derivation) return;
  std::vector<Type> others;
  for (const EndId other : model.associations[end.association].ends) {
    if (other != id) others.push_back(Type::of(model.ends[other].cls));
  }
  sites.emplace_back(siteOf(SiteKind::DerivedEnd, model.nameOf(id), *end.derivation, others, end.derivation->type))
      .end = id;
}

}  // namespace

std::vector<Site> sitesOf(const Model& model, std::span<const SourceFile* const> files, bool withTraces) {
  const auto isClass = [&](ClassId cls) { return model.classes[cls].kind == ClassKind::Class; };
  std::vector<Site> sites;
  for (const InvariantId id : model.invariants.ids()) {
    const Invariant& invariant = model.invariants[id];
    if (!isClass(invariant.context) || invariant.isImplied()) continue;
    sites.push_back({.name = model.nameOf(id),
                     .span = invariant.body.span,
                     .invariant = id,
                     .type = Type::of(TypeKind::Boolean),
                     .original = {quantified(invariant, invariant.body)}});
  }
  for (const Attribute& attribute : model.attributes) {
    if (!attribute.derivation || !isClass(attribute.owner)) continue;
    sites.push_back(siteOf(SiteKind::Attribute, model.classes[attribute.owner].name + "::" + attribute.name,
                           *attribute.derivation, {Type::of(attribute.owner)}, attribute.type));
  }
  for (const OperationId id : model.operations.ids()) {
    if (isClass(model.operations[id].owner) && !model.isFree(id)) addOperation(model, id, sites);
  }
  for (const EndId id : model.ends.ids()) addEnd(model, id, sites);
  if (withTraces || model.net) adaptToSteps(model, sites);
  // An unknown value has no meaning to change, and an imported file is not the model under test.
  std::erase_if(sites, [&](const Site& site) {
    return site.original.body.as<node::Unknown>() != nullptr ||
           std::ranges::count(model.imports, site.span.file, &ImportedFile::file) > 0;
  });

  const auto placeOf = [&](const Site& site) {
    const Span place = inHost(site.span);
    return std::pair(std::ranges::find(files, place.file) - files.begin(), place.begin);
  };
  std::ranges::sort(sites, {}, [&](const Site& site) { return std::pair(placeOf(site), site.end); });
  // An association class may inherit its ends, and with them their text.
  sites.erase(std::ranges::unique(sites, {}, placeOf).begin(), sites.end());
  return sites;
}

std::vector<Term> termsFor(std::span<const Site> sites) {
  std::vector<Term> terms;
  for (const Site& site : sites) {
    if (site.isTextual || !site.frame.empty()) terms.push_back({site.name, withVariablesBound(site.original.body)});
  }
  return terms;
}

}  // namespace specimen
