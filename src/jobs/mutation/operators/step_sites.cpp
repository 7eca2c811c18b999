#include <fmt/core.h>

#include <algorithm>

#include "engine/behaviour/footprint.hpp"
#include "jobs/mutation/operators/sites.hpp"
#include "model/net.hpp"
#include "model/objects/trace.hpp"

namespace specimen {
namespace {

/// The operators look up the type of a piece of text in the site's body, so that is a list of all its expressions.
void addActions(const Model& model, OperationId id, std::vector<Site>& sites) {
  Site site{
      .kind = SiteKind::Actions, .name = nameOf(model, id), .operation = id, .isOfSteps = true, .isTextual = true};
  std::vector<Expr> evaluated;
  forEachStatement(*model.operations[id].body, [&](const Statement& statement) {
    if (!statement.span) return;
    if (!site.span) site.span = statement.span;
    for (const Expr* expr : expressionsOf(statement)) evaluated.push_back(*expr);
  });
  if (evaluated.empty()) return;
  site.original.body = makeExpr(node::CollectionLiteral{}, Type::of(CollectionKind::Bag, Type::of(TypeKind::Any)), {},
                                std::move(evaluated));
  sites.push_back(std::move(site));
}

void addArcs(const Model& model, const Net::Transition& transition, std::vector<Site>& sites) {
  for (const bool isInput : {true, false}) {
    for (const Net::Arc& arc : isInput ? transition.inputs : transition.outputs) {
      sites.push_back({.kind = SiteKind::Arc,
                       .name = fmt::format("{}::{} {} {}", nameOf(model, transition.operation), arc.token.name,
                                           isInput ? "from" : "to", model.net->places[arc.place].name),
                       .span = arc.span,
                       .operation = transition.operation,
                       .isOfSteps = true,
                       .isTextual = true});
    }
  }
}

/// A constrained type is one site, however often it is used. Its text is what the translation wrapped last.
void addTypeConstraint(std::string name, Span span, const Expr& wrapped, std::vector<Site>& sites) {
  const Expr* written = &wrapped;
  const auto wraps = [](const Expr& expr) {
    return (expr.as<node::Let>() != nullptr || expr.as<node::Loop>() != nullptr) && !expr.operands.back().span;
  };
  while (wraps(*written)) written = &written->operands.back();
  if (std::ranges::any_of(sites, [&](const Site& site) { return site.span.begin == span.begin; })) return;
  Site& site = sites.emplace_back(Site{.name = std::move(name), .span = span, .original = {*written}});
  site.original.body.span = span;
}

void adaptToNet(const Model& model, std::vector<Site>& sites) {
  std::erase_if(sites, [](const Site& site) { return !site.span; });
  for (Site& site : sites) {
    if (site.name.starts_with(model.name + "::")) site.name.erase(0, model.name.size() + 2);
  }
  for (const InvariantId id : model.net->typeConstraints)
    addTypeConstraint(model.nameOf(id), model.invariants[id].span, model.invariants[id].body, sites);
  for (const Net::Transition& transition : model.net->transitions) {
    const std::span preconditions(model.operations[transition.operation].preconditions);
    for (const Condition& condition : preconditions.subspan(transition.inputs.size(), transition.typeConstraints))
      addTypeConstraint(nameOf(model, transition.operation) + "::" + condition.name, condition.span, condition.body,
                        sites);
    addArcs(model, transition, sites);
  }
  for (Site& site : sites) site.isOfSteps = site.isTextual = true;
}

}  // namespace

void adaptToSteps(const Model& model, std::vector<Site>& sites) {
  if (model.net) adaptToNet(model, sites);
  for (Site& site : sites) {
    if (!site.isContract()) continue;
    // A trace cannot show a weaker postcondition of an operation without a body, but a script can.
    const Operation& operation = model.operations[site.operation];
    if (site.kind == SiteKind::Precondition ? !operation.query : operation.body.has_value()) site.isOfSteps = true;
  }
  for (const OperationId id : model.operations.ids()) {
    if (model.operations[id].body && model.classes[model.operations[id].owner].kind == ClassKind::Class)
      addActions(model, id, sites);
  }
}

}  // namespace specimen
