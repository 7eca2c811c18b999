#include "engine/variants/miter.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "engine/verify.hpp"
#include "ground/requirement_logic.hpp"
#include "ground/space/unknowns.hpp"
#include "ground/structure.hpp"
#include "ground/values/comparison.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// What is cut off counts as met, so that no proof rests on it.
Lit mayHold(Grounder& grounder, const Requirement& requirement) {
  const auto [holds, cutOff] = literalOf(grounder, requirement);
  return grounder.circuit().either(holds, cutOff);
}

/// Bounds are for stored values, so an argument or result may also be at or beside a literal that the site has.
Domain domainOfSlot(const Demands& demands, const Site& site, Slot slot) {
  const Model& model = demands.model();
  if (slot == 0) return {.objectsOf = classesInSlot(model, site, slot)};
  Domain domain = domainOf(demands, site.frame[slot]);
  const auto add = [&](const Value& value) {
    if (!value.isUndefined() && hasType(model, value, site.frame[slot], false) && !domain.contains(value))
      domain.add(value);
  };
  const auto addLiteral = [&](const Expr& expr) {
    const auto* literal = expr.as<node::Literal>();
    if (literal == nullptr) return;
    add(literal->value);
    const Numeric* numeric = literal->value.asNumeric();
    if (numeric == nullptr) return;
    for (const Number& near : {numeric->number - 1, numeric->number, numeric->number + 1}) {
      for (const Number& signedNear : {near, -near}) add(Value(Numeric{signedNear, numeric->isReal}));
    }
  };
  forEachNode(site.original.body, addLiteral);
  if (site.kind != SiteKind::Postcondition) return domain;
  for (const Condition& condition : model.operations[site.operation].preconditions)
    forEachNode(condition.body, addLiteral);
  return domain;
}

/// Any of its new slots may be empty, so that a call can both destroy and make objects of one class.
Space inAnyOrder(Space space) {
  for (std::vector<ObjectId>& slots : space.newSlots) {
    for (const ObjectId slot : std::exchange(slots, {})) space.slots[slot].mustExist = false;
  }
  return space;
}

/// Each object's existence and each link's presence, then each stored value, in an order that only the space decides.
std::vector<Sym> partsOf(Circuit& circuit, const SymbolicModel& objects) {
  const Model& model = objects.model();
  std::vector<Sym> parts;
  for (const ObjectId id : objects.space().slots.ids()) parts.push_back(symOf(circuit, Truth::of(objects.exists(id))));
  for (const AssociationId association : model.associations.ids()) {
    for (const SymbolicLink& link : objects.links(association)) parts.push_back(symOf(circuit, Truth::of(link.guard)));
  }
  for (const ObjectSlot& slot : objects.space().slots) {
    for (std::size_t index = 0; index < slot.fields.size(); ++index) {
      if (!slot.fields[index]) continue;
      const Sym& field = objects.field(slot.identity->id, model.classes[slot.identity->cls].attributes[index]);
      parts.push_back(choose(circuit, objects.exists(slot.identity->id), field, Sym()));
    }
  }
  return parts;
}

/// No statement moves a link object to another link.
Lit linkObjectsStay(Circuit& circuit, const SymbolicModel& before, const SymbolicModel& after) {
  std::vector<Lit> conditions;
  for (const AssociationId association : before.model().associations.ids()) {
    for (std::size_t index = 0; index < before.links(association).size(); ++index) {
      const SymbolicLink& old = before.links(association)[index];
      if (!old.link->object) continue;
      conditions.push_back(
          circuit.any({!old.guard, !after.exists(*old.link->object), after.links(association)[index].guard}));
    }
  }
  return circuit.all(std::move(conditions));
}

}  // namespace

bool isOf(const Requirement& requirement, const Site& site) {
  if (site.kind == SiteKind::Invariant) return requirement == Requirement{Need::Invariant, site.invariant.index};
  return site.kind == SiteKind::Multiplicity && requirement == Requirement{Need::Multiplicity, site.end.index};
}

bool leadsToOtherState(const Model& model, const Site& site) {
  return site.kind == SiteKind::Postcondition && !model.operations[site.operation].query;
}

bool tracksObjects(const Model& model, const Site& site) {
  if (!leadsToOtherState(model, site)) return false;
  const auto holds = [&](const Type& type) { return holdsObjects(model, type) || innermost(type).is(TypeKind::Any); };
  bool tracks = false;
  forEachNode(site.original.body, [&](const Expr& expr) {
    const auto* variable = expr.as<node::Variable>();
    const auto isOtherObject = [&](const Expr& operand) { return holds(operand.type) && !isVariable(operand, 0); };
    const bool isArgument = variable != nullptr && variable->slot > 0 &&
                            variable->slot <= model.operations[site.operation].parameters.size();
    tracks = tracks || expr.as<node::IsNew>() != nullptr || (isArgument && holds(expr.type)) ||
             (expr.as<node::AtPre>() != nullptr &&
              (holds(expr.type) || std::ranges::any_of(expr.operands.front().operands, isOtherObject)));
  });
  return tracks;
}

/// The state after a call is the attempt's own. For a query, so is the state before it.
struct Miter::TwoStates {
  std::unique_ptr<SymbolicModel> start;
  Grounder before;
  Grounder after;

  TwoStates(Miter& miter, bool mayDiffer)
      : start(mayDiffer ? std::make_unique<SymbolicModel>(miter.attempt_.circuit(), miter.demands_,
                                                          inAnyOrder(miter.attempt_.objects().space()),
                                                          growthFor(miter.unrolling_))
                        : nullptr),
        before(miter.attempt_.circuit(), start ? *start : miter.attempt_.objects(), miter.relaxation_, miter.unrolling_,
               miter.options_.control),
        after(miter.attempt_.circuit(), miter.attempt_.objects(), miter.relaxation_, miter.unrolling_,
              miter.options_.control) {
    after.succeed(before);
  }
};

Miter::Miter(const Demands& demands, const Relaxation& relaxation, Space space, std::size_t unrolling,
             const SearchOptions& options)
    : demands_(demands),
      model_(demands.model()),
      relaxation_(relaxation),
      unrolling_(unrolling),
      options_(options),
      attempt_(demands, relaxation, std::move(space), unrolling, limits::groundingSize, options),
      grounder_(attempt_.circuit(), attempt_.objects(), relaxation, unrolling, options.control) {
  for (const Requirement& requirement : demands.all()) {
    if (relaxation.keeps(requirement)) {
      attempt_.require(attempt_.literalOf(requirement));
    } else if (requirement.need != Need::Invariant) {
      dropped_[requirement] = attempt_.literalOf(requirement);
    }
  }
}

Miter::~Miter() = default;

Miter::TwoStates& Miter::twoStates(const Site& site) {
  std::unique_ptr<TwoStates>& states = twoStates_[changesState(site)];
  if (!states) states = std::make_unique<TwoStates>(*this, changesState(site));
  return *states;
}

std::vector<Requirement> Miter::structureFor(const Site& site) const {
  return without(demands_.all(),
                 [&](const Requirement& one) { return one.need == Need::Invariant || isOf(one, site); });
}

Lit Miter::chooseFrame(const Site& site, GroundSite& grounded) {
  Circuit& circuit = attempt_.circuit();
  std::vector<Sym>& frame = grounded.frame;
  const bool isPost = site.kind == SiteKind::Postcondition;
  std::vector<Lit> conditions;
  for (Slot slot = 0; slot < site.frame.size(); ++slot) {
    const bool isResult = isPost && slot > model_.operations[site.operation].parameters.size();
    if (isResult && !changesState(site)) {
      const Unrolled<Sym> result =
          grounder_.run([&] { return grounder_.call(*model_.operations[site.operation].query, frame); });
      frame.push_back(result.value);
      grounded.resultIsCutOff = result.cutOff;
      continue;
    }
    Domain domain = domainOfSlot(demands_, site, slot);
    grounded.coversCalls = grounded.coversCalls && !domain.isPartial;
    for (Domain::Collections& each : domain.collections) each.maxSize *= each.sizeIsGuess ? growthFor(unrolling_) : 1;
    if (relaxation_.listsValues) domain = finitePartOf(demands_, std::move(domain), site.frame.size());
    const auto [isValid, value] =
        anyValueIn(circuit, isPost && !isResult ? twoStates(site).before.objects() : attempt_.objects(), domain);
    conditions.push_back(isValid);
    frame.push_back(value);
  }
  return circuit.all(std::move(conditions));
}

Miter::GroundSite& Miter::groundSiteOf(const Site& site) {
  if (const auto known = sites_.find(&site); known != sites_.end()) return known->second;
  Circuit& circuit = attempt_.circuit();
  GroundSite grounded;
  std::vector<Lit> conditions{chooseFrame(site, grounded)};
  for (const Requirement& requirement : structureFor(site)) {
    if (!relaxation_.keeps(requirement)) conditions.push_back(dropped_.at(requirement));
    if (changesState(site)) conditions.push_back(mayHold(twoStates(site).before, requirement));
  }
  if (site.kind == SiteKind::Postcondition)
    std::ranges::copy(conditionsHold(site, SiteKind::Precondition, grounded.frame), std::back_inserter(conditions));
  if (changesState(site)) {
    const SymbolicModel& start = *twoStates(site).start;
    conditions.insert(conditions.end(), {start.wellFormed(), linkObjectsStay(circuit, start, attempt_.objects())});
    for (const Case& receiver : grounded.frame.front().cases()) {
      if (!receiver.isNull())
        conditions.push_back(
            circuit.implies(receiver.guard, attempt_.objects().exists(receiver.value()->asObject()->id)));
    }
  }
  grounded.isInOrder = circuit.all(std::move(conditions));
  return sites_[&site] = std::move(grounded);
}

/// Those of this kind, but for the site itself.
std::vector<Lit> Miter::conditionsHold(const Site& site, SiteKind kind, const std::vector<Sym>& frame) {
  const Operation& operation = model_.operations[site.operation];
  const bool isPost = kind == SiteKind::Postcondition;
  Grounder& grounder = site.kind == SiteKind::Precondition ? grounder_
                       : isPost                            ? twoStates(site).after
                                                           : twoStates(site).before;
  std::vector<Lit> hold;
  for (const Condition& condition : isPost ? operation.postconditions : operation.preconditions) {
    if (condition.body.span.file == site.span.file && condition.body.span.begin == site.span.begin) continue;
    const Unrolled<Sym> result = grounder.run([&] { return grounder.call(condition.body, frame); });
    hold.push_back(attempt_.circuit().either(truthOf(result.value).yes, result.cutOff));
  }
  return hold;
}

Unrolled<Sym> Miter::ground(const Site& site, const Meaning& meaning, const std::vector<Sym>& frame) {
  Circuit& circuit = attempt_.circuit();
  Grounder& grounder = site.kind == SiteKind::Postcondition ? twoStates(site).after : grounder_;
  return grounder.run([&] {
    if (site.kind == SiteKind::Multiplicity)
      return symOf(circuit, Truth::of(multiplicityHolds(grounder, site.end, meaning.multiplicity)));
    const Sym value = grounder.call(meaning.body, frame);
    return site.kind == SiteKind::Invariant || site.isContract() ? symOf(circuit, Truth::of(truthOf(value).yes))
                                                                 : value;
  });
}

Lit Miter::admits(const Site& site) {
  return groundSiteOf(site).isInOrder;
}

Unrolled<Lit> Miter::differs(const Variant& variant) {
  Circuit& circuit = attempt_.circuit();
  const Site& site = *variant.site;
  GroundSite& grounded = groundSiteOf(site);
  if (!grounded.original) grounded.original = ground(site, site.original, grounded.frame);
  const Unrolled<Sym> mutated = ground(site, variant.meaning, grounded.frame);
  return {!equal(circuit, grounded.original->value, mutated.value),
          circuit.any({grounded.resultIsCutOff, grounded.original->cutOff, mutated.cutOff})};
}

std::vector<Lit> Miter::otherConstraints(const Site& site) {
  std::vector<Lit> others;
  if (site.isContract()) others = conditionsHold(site, site.kind, groundSiteOf(site).frame);
  for (const Requirement& requirement : demands_.all()) {
    if (requirement.need != Need::Invariant || isOf(requirement, site)) continue;
    if (!dropped_.contains(requirement)) dropped_.emplace(requirement, mayHold(grounder_, requirement));
    others.push_back(dropped_.at(requirement));
    if (changesState(site)) others.push_back(mayHold(twoStates(site).before, requirement));
  }
  return others;
}

std::vector<Lit> Miter::sameness(const Site& site) {
  if (!changesState(site)) return {};
  Circuit& circuit = attempt_.circuit();
  const std::vector<Sym> before = partsOf(circuit, *twoStates(site).start);
  const std::vector<Sym> after = partsOf(circuit, attempt_.objects());
  std::vector<Lit> same(before.size());
  std::ranges::transform(before, after, same.begin(),
                         [&](const Sym& old, const Sym& now) { return equal(circuit, old, now); });
  return same;
}

Lit Miter::startsElsewhere(const Site& site) {
  Circuit& circuit = attempt_.circuit();
  std::vector<Sym> parts = partsOf(circuit, changesState(site) ? *twoStates(site).start : attempt_.objects());
  if (site.needsCall()) {
    std::ranges::copy(
        std::span(groundSiteOf(site).frame).first(model_.operations[site.operation].parameters.size() + 1),
        std::back_inserter(parts));
  }
  return !circuit.all(
      mapped(parts, [&](const Sym& part) { return equal(circuit, part, Sym(decode(part, attempt_.solution()))); }));
}

Witness Miter::witness(const Site& site) {
  const Assignment& solution = attempt_.solution();
  Witness found{attempt_.objectModel()};
  verify(demands_, structureFor(site), found.objects, options_);
  if (!site.needsCall()) return found;
  found.operation = site.operation;
  for (const Sym& variable : groundSiteOf(site).frame) found.frame.push_back(decode(variable, solution));
  if (changesState(site)) found.before = twoStates(site).start->decode(solution);
  return found;
}

}  // namespace specimen
