#include "jobs/mutation/operators/end_retyping.hpp"

#include <algorithm>

#include "engine/behaviour/footprint.hpp"
#include "formats/bounds/default_bounds.hpp"
#include "formats/soil/check_statement.hpp"
#include "jobs/mutation/operators/sites.hpp"

namespace specimen {
namespace {

/// All whole expressions but those in statements.
std::vector<const Expr*> declaredExpressionsOf(const Model& model) {
  std::vector<const Expr*> all;
  const auto add = [&](const std::optional<Expr>& expr) {
    if (expr) all.push_back(&*expr);
  };
  forEachExpression(model, [&](const Expr& expr) { all.push_back(&expr); });
  for (const Operation& operation : model.operations) {
    for (const Condition& condition : operation.preconditions) all.push_back(&condition.body);
    for (const Condition& condition : operation.postconditions) all.push_back(&condition.body);
  }
  for (const Class& cls : model.classes) {
    for (const StateMachine& machine : cls.stateMachines) {
      for (const StateMachine::State& state : machine.states) add(state.invariant);
      for (const StateMachine::Transition& transition : machine.transitions) {
        add(transition.guard);
        add(transition.postcondition);
      }
    }
  }
  return all;
}

}  // namespace

EndRetyping::EndRetyping(const Model& model, std::span<const SourceFile* const> files)
    : model_(model),
      sites_(sitesOf(model, files, true)),
      trial_(readEdited({files.begin(), files.end()}, model.dialect, {files.front()}, "", sources_)),
      reader_(trial_, {files.begin(), files.end()}, sources_) {
  std::map<std::pair<const SourceFile*, std::uint32_t>, const Site*> byPlace;
  std::map<OperationId, const Site*> actions;
  for (const Site& site : sites_) {
    if (site.kind == SiteKind::Actions) actions[site.operation] = &site;
    byPlace[{site.span.file, site.span.begin}] = &site;
  }
  for (const Expr* expr : declaredExpressionsOf(model)) noteReader(*expr, byPlace[{expr->span.file, expr->span.begin}]);
  for (const OperationId id : model.operations.ids()) {
    if (!model.operations[id].body) continue;
    forEachStatement(*model.operations[id].body, [&](const Statement& statement) {
      for (const Expr* expr : expressionsOf(statement)) noteReader(*expr, actions[id]);
    });
  }
  // The type that a derivation must have follows from its end's multiplicity.
  for (const End& end : model.ends) {
    if (end.derivation) readers_[end.association].push_back(nullptr);
  }
}

void EndRetyping::noteReader(const Expr& expr, const Site* site) {
  const auto note = [&](EndId end) {
    std::vector<const Site*>& sites = readers_[model_.ends[end].association];
    if (sites.empty() || sites.back() != site) sites.push_back(site);
  };
  forEachNode(expr, [&](const Expr& part) {
    if (const auto* navigation = part.as<node::Navigate>()) note(navigation->to);
    if (const auto* links = part.as<node::LinkObjects>()) note(links->from);
  });
}

/// An end allows no more objects than one that it subsets or redefines.
bool EndRetyping::suitsRelatedEnds(const End& end, const Multiplicity& multiplicity) const {
  const auto mostOf = [](const Multiplicity& each) { return each.upper().value_or(INT64_MAX); };
  const auto allowsFewer = [&](EndId other) { return mostOf(model_.ends[other].multiplicity) < mostOf(multiplicity); };
  const auto allowsMore = [&](EndId other) { return mostOf(model_.ends[other].multiplicity) > mostOf(multiplicity); };
  return std::ranges::none_of(end.subsets, allowsFewer) && std::ranges::none_of(end.redefines, allowsFewer) &&
         std::ranges::none_of(end.subsettedBy, allowsMore) && std::ranges::none_of(end.redefinedBy, allowsMore);
}

bool EndRetyping::areWellTyped(const std::vector<const Site*>& sites) {
  return std::ranges::all_of(sites, [&](const Site* site) {
    if (site == nullptr) return false;
    if (site->kind != SiteKind::Actions) return reader_.bodyFrom(*site, textOf(site->span)).has_value();
    Errors errors;
    Scope scope{trial_, names_, errors};
    declareFrame(scope, trial_.operations[site->operation], true);
    return attempt([&] { checkBody(scope, reader_.syntaxOf(*site)); }) && errors.found().empty();
  });
}

std::optional<bool> EndRetyping::tolerates(EndId end, const Multiplicity& multiplicity) {
  const End& original = model_.ends[end];
  if (!suitsRelatedEnds(original, multiplicity)) return model_.metamodel ? std::nullopt : std::optional(false);
  if (multiplicity.isMany() == original.multiplicity.isMany()) return true;
  const auto [known, isNew] = known_.try_emplace({end, multiplicity.isMany()});
  const std::vector<const Site*>& sites = readers_[original.association];
  if (isNew && areWellTyped(sites)) {
    trial_.ends[end].multiplicity = multiplicity;
    known->second = areWellTyped(sites);
    trial_.ends[end].multiplicity = original.multiplicity;
  }
  return known->second;
}

}  // namespace specimen
