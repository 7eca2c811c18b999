#include "ground/behaviour/open_effect.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "ground/behaviour/edits.hpp"
#include "ground/behaviour/guessed_sizes.hpp"
#include "ground/behaviour/hints.hpp"
#include "ground/values/comparison.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

Lit isFewer(Circuit& circuit, const std::vector<Lit>& one, const std::vector<Lit>& other) {
  std::vector<Lit> own = unaryCount(circuit, one, budgets::smallCost);
  std::vector<Lit> theirs = unaryCount(circuit, other, budgets::smallCost);
  own.resize(budgets::smallCost, never);
  theirs.resize(budgets::smallCost, never);
  std::vector<Lit> ways(budgets::smallCost);
  for (std::size_t digit = 0; digit < budgets::smallCost; ++digit)
    ways[digit] = circuit.both(!own[digit], theirs[digit]);
  if (own.back() != never)
    ways.push_back(circuit.both(own.back(), less(circuit, binaryCount(circuit, one), binaryCount(circuit, other))));
  return circuit.any(std::move(ways));
}

class EffectOpener {
 public:
  EffectOpener(RunContext& context, Snapshot& before, OperationId operation, const Footprint& footprint,
               std::vector<Sym> frame)
      : context_(context),
        circuit_(context.circuit),
        model_(context.model()),
        before_(before),
        operation_(operation),
        footprint_(footprint),
        facts_(footprint.values),
        frame_(std::move(frame)),
        state_(before.content()),
        isNew_(state_.exists.size()),
        isGone_(state_.exists.size()) {}

  OpenEffect open(std::span<const MachineMove> moves) && {
    openObjects();
    for (const AssociationId association : model_.associations.ids()) openLinks(association);
    const Content unchanged = state_;
    Snapshot shape(context_, state_);
    openResult(shape);
    for (const ObjectId slot : context_.universe.slots()) openFields(slot, shape);
    for (const ValueFacts::Definition& definition : facts_.definitions) define(definition);
    // A value may be given in terms of one that a later equation settles.
    for (std::size_t round = 0; round < std::min(hinted_.size() + 1, context_.unrolling); ++round)
      followHints(moves, round > 0);
    countValues(unchanged);

    Snapshot ended(context_, state_);
    const Unrolled<Lit> form = ended.hasForm();
    const Unrolled<Lit> contract = checkReturn(context_, before_, ended, operation_, frame_, moves, state_);
    rules_.insert(rules_.end(), {form.value, contract.value});
    effect_.after = std::make_shared<Snapshot>(context_, std::move(state_));
    effect_.result = model_.operations[operation_].result ? frame_.back() : Sym();
    effect_.cutOff = circuit_.either(form.cutOff, contract.cutOff);
    effect_.isAllowed = circuit_.all(std::move(rules_));
    noteGuesses(ended);
    effect_.soft.insert(effect_.soft.end(), plainness_.begin(), plainness_.end());
    return std::move(effect_);
  }

 private:
  Lit option() {
    effect_.soft.push_back(!circuit_.input());
    return !effect_.soft.back();
  }

  void count(ChangeCost::Kind kind, Lit happens) {
    if (happens != never) effect_.cost.counted[kind].push_back(happens);
  }

  void openObjects() {
    SlotSet isTaken = state_.exists;
    for (const ObjectId slot : context_.universe.slots()) {
      if (state_.exists[slot] != never && footprint_.destroyed.contains(context_.universe.identity(slot).cls))
        isGone_[slot] = circuit_.both(option(), state_.exists[slot]);
    }
    for (const Lit gone : isGone_) {
      for (const auto kind : {ChangeCost::Structure, ChangeCost::Objects}) count(kind, gone);
    }
    destroyObjects(context_, state_, isGone_);
    rules_.push_back(!isOneOf(circuit_, frame_.front(), isGone_));
    for (const ClassId cls : footprint_.created) {
      Lit isWanted = always;
      for (std::size_t made = 0; made < std::min(context_.unrolling, context_.universe.numbered(cls).size()); ++made) {
        isWanted = circuit_.both(isWanted, option());
        const NewSlot next = takeSlot(context_, isTaken, cls, isWanted);
        for (const auto& [guard, slot] : next.slots) isNew_[slot] = circuit_.either(isNew_[slot], guard);
        rules_.push_back(!next.isLacking);
        for (const auto kind : {ChangeCost::Structure, ChangeCost::Objects}) count(kind, isWanted);
      }
    }
    for (const ObjectId slot : context_.universe.slots()) {
      if (isNew_[slot] != never) bringIn(context_, state_, {isNew_[slot], slot});
    }
  }

  void openLinks(AssociationId association) {
    const bool isRead = footprint_.associations.contains(association);
    if (!isRead && !footprint_.attachments.contains(association)) return;
    for (SymbolicLink& symbolic : state_.links[association]) {
      const Link& link = *symbolic.link;
      Lit hasEnds = always;
      Lit isAtNew = never;
      for (const ObjectId end : link.ends) {
        hasEnds = circuit_.both(hasEnds, state_.exists[end]);
        isAtNew = circuit_.either(isAtNew, isNew_[end]);
      }
      // A link of an association class comes and goes with its object.
      if (link.object) isAtNew = isNew_[*link.object];
      const Lit mayChange = circuit_.both(hasEnds, isRead && !link.object ? always : isAtNew);
      if (mayChange == never) continue;
      const Lit changes = circuit_.both(mayChange, option());
      const Lit was = symbolic.guard;
      symbolic.guard = circuit_.both(was, !changes);
      insertLink(context_, symbolic, circuit_.both(!was, changes));
      count(ChangeCost::Structure, circuit_.both(changes, !isAtNew));
      count(ChangeCost::Attachments, circuit_.both(changes, isAtNew));
    }
  }

  Sym anyValue(Lit isUsed, const Domain& domain, const Snapshot& shape) {
    const auto [isValid, value] = anyChoiceIn(circuit_, shape.objects(), domain);
    rules_.push_back(circuit_.implies(isUsed, isValid));
    addPlainness(circuit_, value, plainness_);
    return value;
  }

  Domain valuesOf(AttributeId attribute) const { return choicesFrom(context_, context_.universe.domainOf(attribute)); }
  Domain valuesOfResult() const {
    return choicesFrom(context_, context_.universe.domainOf(*model_.operations[operation_].result));
  }

  /// The theories need no hint for a number or a string that nothing limits.
  static bool needsHints(const Domain& domain) {
    return domain.open.empty() ||
           std::ranges::any_of(domain.open,
                               [](const Domain::Open& each) {
                                 return each.min || each.max || (each.sort == Sort::Real && each.step);
                               }) ||
           !domain.objectsOf.empty();
  }

  void openResult(const Snapshot& shape) {
    if (!model_.operations[operation_].result) return;
    frame_.emplace_back();
    if (facts_.definesResult) return;
    Domain domain = valuesOfResult();
    isResultHinted_ = needsHints(domain);
    domain.add(Value());
    frame_.back() = anyValue(always, domain, shape);
    plainness_.insert(plainness_.begin(), !isNull(frame_.back()));
  }

  /// Where the postconditions may read the attribute of this object, and leave its value open.
  Lit isLeftOpen(ObjectId slot, AttributeId attribute) {
    const auto holders = facts_.holders.find(attribute);
    if (holders == facts_.holders.end()) return always;
    Lit isHolder = never;
    for (const Slot holder : facts_.defined.contains(attribute) ? std::set<Slot>() : holders->second) {
      for (const auto& [guard, object] : objectsIn(frame_[holder])) {
        if (object == slot) isHolder = circuit_.either(isHolder, guard);
      }
    }
    return isHolder;
  }

  void openFields(ObjectId slot, Snapshot& shape) {
    if (state_.exists[slot] == never) return;
    for (const AttributeId attribute : model_.classes[context_.universe.identity(slot).cls].attributes) {
      const Attribute& declared = model_.attributes[attribute];
      if (declared.derivation) continue;
      Sym& field = fieldIn(context_.universe, state_, slot, attribute);
      if (declared.initial && isNew_[slot] != never) {
        field = choose(circuit_, isNew_[slot],
                       valueIn(shape.grounder(), *declared.initial, {shape.objects().self(slot)}).value, field);
      }
      const bool isRead = footprint_.attributes.contains(attribute);
      const Lit mayChange = isRead             ? circuit_.either(isNew_[slot], isLeftOpen(slot, attribute))
                            : declared.initial ? never
                                               : isNew_[slot];
      if (mayChange == never) continue;
      const Lit changes = circuit_.both(mayChange, option());
      Domain domain = valuesOf(attribute);
      if (domain.isPartial) makesPartial_ = circuit_.either(makesPartial_, isNew_[slot]);
      if (isRead && !facts_.defined.contains(attribute) && needsHints(domain)) hinted_.insert(attribute);
      if (isRead) domain.add(Value());
      field = choose(circuit_, changes, anyValue(changes, domain, shape), field);
    }
  }

  void define(const ValueFacts::Definition& definition) {
    const Snapshot present(context_, state_);
    TwoStateGrounder twoStates(context_, before_, present);
    Sym value = withoutObjects(circuit_, valueIn(twoStates.grounder(), *definition.source, frame_).value, isGone_);
    takeInvalid(circuit_, value);
    if (const auto* attribute = definition.target->as<node::Attribute>()) {
      const Slot holder = definition.target->operands[0].as<node::Variable>()->slot;
      setField(context_, state_, frame_[holder], attribute->attribute, value);
    } else {
      frame_.back() = std::move(value);
    }
  }

  /// For each number of new objects, where some class has no room for more, though the user allows more.
  std::vector<Lit> shortages() {
    std::vector<Lit> isShort(context_.unrolling + 1, never);
    const Bounds& bounds = context_.universe.demands().bounds();
    for (const ClassId cls : footprint_.created) {
      if (hasNoLimit(bounds, cls) ||
          static_cast<std::int64_t>(context_.unrolling) < bounds.classes[cls].count.max.value)
        isShort.back() = always;
      SlotSet isTaken = before_.content().exists;
      for (std::size_t made = 0; made < context_.unrolling && hasNoLimit(bounds, cls); ++made)
        isShort[made] = circuit_.either(isShort[made], takeSlot(context_, isTaken, cls, always).isLacking);
    }
    return isShort;
  }

  void noteGuesses(const Snapshot& ended) {
    TwoStateGrounder twoStates(context_, before_, ended);
    const auto mayHold = [&](const Domain& domain, const std::function<bool(const Expr&)>& isSubject) {
      return mayHoldIfLarger(twoStates.grounder(), model_.operations[operation_].postconditions, frame_, domain,
                             isSubject, [&](const Expr& expr) { return facts_.local.contains(&expr); });
    };
    const auto localPartsHold = [&] { return mayHold({}, [](const Expr&) { return false; }); };

    std::vector<Lit> ways{circuit_.both(effect_.isAllowed, makesPartial_)};
    for (const AttributeId attribute : footprint_.attributes) {
      const Domain domain = valuesOf(attribute);
      if (!domain.isPartial || facts_.defined.contains(attribute)) continue;
      if (!facts_.holders.contains(attribute)) {
        ways.push_back(localPartsHold());
        continue;
      }
      for (const Slot holder : facts_.holders.at(attribute))
        ways.push_back(mayHold(domain, [&](const Expr& expr) { return isAttributeOf(expr, attribute, holder); }));
    }
    if (model_.operations[operation_].result && !facts_.definesResult && valuesOfResult().isPartial)
      ways.push_back(mayHold(valuesOfResult(), [&](const Expr& expr) { return isResult(expr); }));
    for (const AssociationId association : model_.associations.ids()) {
      const auto hasUnlistedKeys = [&](EndId end) { return context_.universe.hasUnlistedKeys(model_.ends[end]); };
      if (std::ranges::none_of(model_.associations[association].ends, hasUnlistedKeys)) continue;
      if (footprint_.associations.contains(association)) ways.push_back(localPartsHold());
      if (footprint_.attachments.contains(association))
        ways.push_back(circuit_.both(effect_.isAllowed, circuit_.any({isNew_.begin(), isNew_.end()})));
    }
    effect_.isOversized = circuit_.any(std::move(ways));

    // Each new object counts, so a change of at most n is less than any that makes more than n.
    std::vector<Lit> isShort = shortages();
    const Lit isAnyShort = circuit_.any(isShort);
    std::vector<Lit> exceeds = unaryCount(circuit_, effect_.cost.counted[ChangeCost::Structure], isShort.size());
    exceeds.resize(isShort.size(), never);
    for (std::size_t most = 0; most < isShort.size(); ++most)
      isShort[most] = circuit_.both(isShort[most], exceeds[most]);
    effect_.mayNotBeLeast = circuit_.both(effect_.isAllowed, circuit_.any(std::move(isShort)));
    if (hinted_.size() >= context_.unrolling && context_.unrolling < budgets::deepestEffect) {
      effect_.mayExistBeyond = always;
    } else if (isAnyShort != never) {
      effect_.mayExistBeyond = circuit_.both(isAnyShort, localPartsHold());
    }
  }

  /// Whether the value may differ once more hints are followed.
  bool readsOpenValues(const Expr& expr) const {
    const auto reads = [&](const Expr& operand) { return readsOpenValues(operand); };
    if (expr.as<node::AtPre>() != nullptr) return std::ranges::any_of(expr.operands.front().operands, reads);
    const auto* attribute = expr.as<node::Attribute>();
    return (attribute != nullptr && (footprint_.attributes.contains(attribute->attribute) ||
                                     model_.attributes[attribute->attribute].derivation)) ||
           expr.as<node::Call>() != nullptr || isResult(expr) || std::ranges::any_of(expr.operands, reads);
  }

  bool isResult(const Expr& expr) const {
    const auto* variable = expr.as<node::Variable>();
    return variable != nullptr && model_.operations[operation_].result && variable->slot + 1 == frame_.size();
  }

  /// Lets attributes and the result take the values that the postconditions compute for them.
  void followHints(std::span<const MachineMove> moves, bool isRepeat) {
    std::optional<Snapshot> snapshot;
    std::optional<TwoStateGrounder> twoStates;
    const auto present = [&]() -> Grounder& {
      if (!twoStates) twoStates.emplace(context_, before_, snapshot.emplace(context_, state_));
      return twoStates->grounder();
    };
    const auto isWanted = [&](const Expr& target, const Expr& source) {
      const auto* attribute = target.as<node::Attribute>();
      const bool isOpen =
          attribute != nullptr ? hinted_.contains(attribute->attribute) : isResultHinted_ && isResult(target);
      // The domain has all single objects, enumeration literals and truth values. A hint for them still says how the
      // effect follows from the call, so that what is learnt of one call holds for others.
      return isOpen && (!isRepeat || readsOpenValues(source));
    };
    const auto follow = [&](const Hint& hint) {
      Sym value = withoutObjects(circuit_, hint.value, isGone_);
      const Lit isUsed = circuit_.both(option(), !takeInvalid(circuit_, value));
      if (isResult(*hint.target)) {
        frame_.back() = choose(circuit_, isUsed, value, frame_.back());
        return;
      }
      setField(context_, state_, choose(circuit_, isUsed, hint.object, Sym()),
               hint.target->as<node::Attribute>()->attribute, value);
      twoStates.reset();
    };
    for (const Condition& condition : model_.operations[operation_].postconditions)
      forEachHint(model_, condition.body, frame_, present, isWanted, follow);
    for (const MachineMove& move : moves) {
      std::vector<Sym> frame = frame_;
      frame.front() = before_.objects().self(move.object);
      for (const auto& [isOpen, transition] : move.options) {
        if (transition->postcondition)
          forEachHint(model_, *transition->postcondition, frame, present, isWanted, follow);
      }
    }
  }

  void countValues(const Content& unchanged) {
    for (const ObjectId slot : context_.universe.slots()) {
      const Lit stays = circuit_.both(before_.content().exists[slot], !isGone_[slot]);
      const std::vector<AttributeId>& attributes = model_.classes[context_.universe.identity(slot).cls].attributes;
      for (std::size_t i = 0; i < attributes.size() && stays != never; ++i) {
        if (footprint_.attributes.contains(attributes[i]))
          count(ChangeCost::Values,
                circuit_.both(stays, !equal(circuit_, state_.fields[slot][i], unchanged.fields[slot][i])));
      }
    }
  }

  RunContext& context_;
  Circuit& circuit_;
  const Model& model_;
  Snapshot& before_;
  OperationId operation_;
  const Footprint& footprint_;
  const ValueFacts& facts_;
  std::vector<Sym> frame_;  ///< Ends with the result, if there is one.
  Content state_;
  SlotSet isNew_;
  SlotSet isGone_;
  std::set<AttributeId> hinted_;
  bool isResultHinted_ = false;
  Lit makesPartial_;  ///< Where a new object has a collection whose size is a guess.
  std::vector<Lit> rules_;
  std::vector<Lit> plainness_;
  OpenEffect effect_;
};

}  // namespace

Lit costsLess(Circuit& circuit, const ChangeCost& one, const ChangeCost& other) {
  Lit isLess = never;
  for (std::size_t kind = ChangeCost::Kinds; kind-- > 0;) {
    isLess = circuit.either(isFewer(circuit, one.counted[kind], other.counted[kind]),
                            circuit.both(isLess, !isFewer(circuit, other.counted[kind], one.counted[kind])));
  }
  return isLess;
}

OpenEffect anyEffect(RunContext& context, Snapshot& before, OperationId operation, const Footprint& footprint,
                     std::vector<Sym> frame, std::span<const MachineMove> moves) {
  return EffectOpener(context, before, operation, footprint, std::move(frame)).open(moves);
}

}  // namespace specimen
