#include "engine/chase/chase_round.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/chase/inversion.hpp"
#include "model/objects/instances.hpp"
#include "model/ocl/join.hpp"
#include "normal/conversions.hpp"
#include "normal/normal_form.hpp"
#include "normal/obligations.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

using Frame = std::vector<Value>;

Frame withValue(Frame frame, Slot slot, Value value) {
  if (frame.size() <= slot) frame.resize(slot + 1);
  frame[slot] = std::move(value);
  return frame;
}

/// A condition on the element that a variable holds, with the values of the other variables.
struct Filter {
  const Expr* condition = nullptr;
  Slot variable = 0;
  const Frame* frame = nullptr;
  bool rejectsIf = false;  ///< The value of the condition for the elements that do not pass.
};

/// A value that a witness must have at the end of one of the paths.
struct Ask {
  std::span<const Path> paths;
  Value value;
};

/// What is asked of the objects that a collection must hold.
struct Wanted {
  std::vector<Ask> needs;
  std::size_t count = 1;
  std::vector<Filter> filters;
  std::optional<ClassId> cls;
};

/// An equation between an attribute of the object that asks for a witness and something of the witness.
struct Match {
  const Expr* askersValue = nullptr;
  const Frame* frame = nullptr;
  Path askersKey;
  Path key;
};

/// The elements for which the body of a `forAll` is not true.
Expr counterexamplesTo(const Expr& universal) {
  Expr holds = makeExpr(node::Builtin{Op::IsTrue}, universal.type, universal.span, {universal.operands[1]});
  return makeExpr(node::Loop{LoopKind::Reject, {iteratorOf(universal)}}, universal.operands[0].type, universal.span,
                  movedOperands(universal.operands[0], std::move(holds)));
}

/// What the chase reads off an expression, which it meets once for each object.
struct ExprReading {
  Obligation obligation;
  std::vector<Obligation> conjuncts;
  std::optional<RootedPath> rooted;
  std::vector<const Expr*> classTests;
  bool summarises = false;  ///< Its value may change as collections grow.
};

class ChaseRound {
 public:
  ChaseRound(const Demands& demands, std::span<ChaseRule> rules, const ClassCounts& least, Draft& draft,
             ChosenWitnesses& chosen, const Control& control)
      : demands_(demands),
        model_(demands.model()),
        normal_(normalFormOf(model_)),
        rules_(rules),
        least_(least),
        draft_(draft),
        chosen_(chosen),
        before_(draft.objects()),
        evaluator_(before_, control) {}

  /// What another invariant may yet settle is guessed only once nothing else is left to do.
  void run() {
    const std::size_t revision = draft_.revision();
    std::vector<ChaseRule*> due;
    for (ChaseRule& rule : rules_) {
      if (!rule.doneAt || draft_.lastChangeTo(rule.reads) > *rule.doneAt) due.push_back(&rule);
    }
    for (const bool mayGuess : {false, true}) {
      mayGuess_ = mayGuess;
      std::erase_if(due, [&](ChaseRule* rule) {
        rule_ = rule;
        visitsLeft_ = budgets::visitsPerObject * (before_.size() + 50);
        hasPostponed_ = false;
        satisfy(*rule->form, {});
        rule->doneAt = hasPostponed_ ? std::nullopt : std::optional(revision);
        return !hasPostponed_;
      });
      draft_.reclassify(std::exchange(reclassified_, {}));
      if (draft_.revision() != revision) return;
    }
  }

 private:
  Value valueOf(const Expr& expr, const Frame& frame) { return evaluator_.evaluateLasting(expr, frame); }

  const ExprReading& readingOf(const Expr& expr) {
    const auto [entry, isNew] = readings_.try_emplace(&expr);
    ExprReading& reading = entry->second;
    if (!isNew) return reading;
    reading = {obligationOf(expr), obligationsOf(expr), pathIn(draft_, expr), classTestsIn(expr)};
    forEachNode(expr, [&](const Expr& part) {
      reading.summarises |= part.is(Op::Size) || part.is(Op::Sum) || part.is(Op::IsEmpty) || part.is(Op::NotEmpty);
    });
    return reading;
  }

  /// Whether a guess has to wait.
  bool postpones() {
    hasPostponed_ = hasPostponed_ || !mayGuess_;
    return !mayGuess_;
  }

  /// Tries to make the condition true.
  void satisfy(const Expr& condition, const Frame& frame, bool isKnownToFail = false) {
    if (visitsLeft_ == 0) return;
    --visitsLeft_;
    const ExprReading& reading = readingOf(condition);
    const auto& [kind, parts] = reading.obligation;
    // The parts of these are evaluated one by one anyway.
    const bool isWalked = kind == ObligationKind::All || kind == ObligationKind::Each;
    if (kind == ObligationKind::None && reading.classTests.empty()) return;
    if (!isWalked && !isKnownToFail && valueOf(condition, frame).isTrue()) return;
    if (!isWalked && kind != ObligationKind::Nested && dependsOnClass(condition, frame)) return;
    switch (kind) {
      case ObligationKind::All:
        for (const Expr* part : parts) satisfy(*part, frame);
        break;
      case ObligationKind::Any:
        // An option that is undefined may yet come true.
        if (std::all_of(parts.begin(), parts.end() - 1, [&](auto* part) { return valueOf(*part, frame).isFalse(); }))
          satisfy(*parts.back(), frame, true);
        break;
      case ObligationKind::Each:
        satisfyEach(*parts[0], frame);
        break;
      case ObligationKind::Witness:
        provideWitness(*parts[0], {}, frame);
        break;
      case ObligationKind::Equation:
        equate(*parts[0], *parts[1], frame, true);
        equate(*parts[1], *parts[0], frame, true);
        break;
      case ObligationKind::Member:
        equate(*parts[0], *parts[1], frame, false);
        break;
      case ObligationKind::Nested:
        satisfyNested(*parts[0], frame);
        break;
      default:
        break;
    }
  }

  /// Whether the condition waits for an object whose class it tests, or holds once a new object has another class.
  bool dependsOnClass(const Expr& condition, const Frame& frame) {
    return std::ranges::any_of(readingOf(condition).classTests, [&](const Expr* tested) {
      const Value value = valueOf(*tested, frame);
      if (value.asObject() == nullptr) return value.isUndefined();
      const ObjectId object = value.asObject()->id;
      const auto kinds = draft_.untriedKinds(object);
      const auto better = std::ranges::find_if(
          kinds, [&](ClassId cls) { return truthSupposing({object, cls}, condition, frame, evaluator_) == true; });
      if (better != kinds.end()) reclassified_.emplace(object, *better);
      return better != kinds.end();
    });
  }

  void satisfyNested(const Expr& condition, const Frame& frame) {
    if (condition.as<node::Call>() != nullptr)
      return enter(condition, frame, [&](const Expr& body, const Frame& inner) { satisfy(body, inner); });
    const auto& operands = condition.operands;
    Value first = valueOf(operands[0], frame);
    if (const auto* let = condition.as<node::Let>()) {
      if (first.isUndefined() && operands[0].is(LoopKind::Any)) return provideWitness(operands[0], {}, frame);
      satisfy(operands[1], withValue(frame, let->variable.slot, std::move(first)));
    } else if (!first.isUndefined() && !dependsOnClass(condition, frame)) {
      satisfy(operands[first.isTrue() ? 1 : 2], frame);
    }
  }

  /// Goes on with the body of a query or a derived attribute, in its own frame.
  void enter(const Expr& call, const Frame& frame, const std::function<void(const Expr&, const Frame&)>& goOn) {
    Frame arguments;
    for (const Expr& operand : call.operands) arguments.push_back(valueOf(operand, frame));
    if (arguments.front().asObject() == nullptr || callDepth_ == budgets::followedCalls) return;
    const auto* query = call.as<node::Call>();
    const auto& body =
        query != nullptr ? model_.operations[model_.dispatch(query->operation, arguments.front().asObject()->cls)].query
                         : model_.attributes[call.as<node::Attribute>()->attribute].derivation;
    ++callDepth_;
    if (body) goOn(normal_.body(*body), arguments);
    --callDepth_;
  }

  void satisfyEach(const Expr& universal, const Frame& frame) {
    const Slot variable = iteratorOf(universal).slot;
    const Expr& body = universal.operands[1];
    const auto* instances = universal.operands[0].as<node::AllInstances>();
    if (instances != nullptr && frame.empty()) {
      // In the order of their creation, which the order of names is not.
      for (const ObjectId object : instancesOf(before_, instances->cls)) {
        const Frame inner = withValue(frame, variable, Value(before_[object].identity));
        satisfy(body, inner);
        leaveContext(object, instances->cls, body, inner);
      }
      return;
    }
    // The evaluator finds these by its indexes.
    if (!counterexamples_.contains(&universal)) counterexamples_.emplace(&universal, counterexamplesTo(universal));
    const Value elements = valueOf(counterexamples_.at(&universal), frame);
    if (elements.isUndefined()) return;
    for (const Value& element : elements.asCollection()->elements)
      satisfy(body, withValue(frame, variable, element), true);
  }

  /// A new object that breaks a rule of its class for good gets a class that does not have the rule.
  void leaveContext(ObjectId object, ClassId context, const Expr& body, const Frame& frame) {
    const auto kinds = draft_.untriedKinds(object);
    const auto other = std::ranges::find_if(kinds, [&](ClassId cls) { return !model_.isKindOf(cls, context); });
    if (other == kinds.end() || postpones() || draft_.objects().size() != before_.size()) return;
    const auto isFilled = [&](AttributeId attribute) { return draft_.blanks(attribute).empty(); };
    if (valueOf(body, frame).isFalse() && std::ranges::all_of(rule_->reads.attributes, isFilled))
      reclassified_.emplace(object, *other);
  }

  std::span<const Path> pathsFrom(Slot variable, const Expr& expr) {
    const auto& rooted = readingOf(expr).rooted;
    return rooted && isVariable(*rooted->root, variable) ? rooted->paths : std::span<const Path>();
  }

  /// The value, unless it is undefined or is made from a collection that later rounds may add to.
  std::optional<Value> settledValueOf(const Expr& expr, const Frame& frame) {
    const bool readsOnlyGiven = std::ranges::all_of(expr.freeVariables, [&](Slot slot) {
      return frame[slot].asObject() == nullptr || demands_.facts().contains(frame[slot].asObject()->id);
    });
    Value value = !readsOnlyGiven && readingOf(expr).summarises ? Value() : valueOf(expr, frame);
    return value.isUndefined() ? std::nullopt : std::optional(std::move(value));
  }

  /// Makes `target` have the value of `source` or, unless `isExact`, include it.
  void equate(const Expr& target, const Expr& source, const Frame& frame, bool isExact) {
    if (const auto value = settledValueOf(source, frame)) bringAbout(target, *value, frame, isExact);
  }

  void bringAbout(const Expr& target, const Value& value, const Frame& frame, bool isExact) {
    const auto& rooted = readingOf(target).rooted;
    if (!rooted && (target.as<node::Call>() != nullptr || bodyBehind(model_, target) != nullptr))
      return enter(target, frame, [&](const Expr& body, const Frame& own) { bringAbout(body, value, own, isExact); });
    if (target.is(Op::Concat)) {
      for (const Piece& piece : piecesOf(target, value, [&](const Expr& part) { return valueOf(part, frame); }))
        bringAbout(*piece.expr, piece.value, frame, true);
      return;
    }
    if (!rooted) return fill(target, value, frame, isExact);
    const Value root = valueOf(*rooted->root, frame);
    if (root.isUndefined()) return provideWitness(*rooted->root, {{Ask{rooted->paths, value}}}, frame);
    if (root.asObject() != nullptr)
      draft_.give(root.asObject()->id, {bestPathOf(*root.asObject(), rooted->paths), value});
  }

  /// The path that the object has started on, or else one that breaks the fewest rules of it and of its partners.
  const Path& bestPathOf(const Identity& object, std::span<const Path> paths) {
    if (paths.size() == 1) return paths.front();
    const auto started = std::ranges::find_if(
        paths, [&](const Path& path) { return !draft_.partners(object.id, path.ends[0]).empty(); });
    if (started != paths.end()) return *started;
    std::vector<ObjectId> concerned{object.id};
    for (const EndId to : model_.ends.ids()) {
      if (draft_.canLink(to) && !model_.ends[to].multiplicity.isMany())
        std::ranges::copy(draft_.partners(object.id, to), std::back_inserter(concerned));
    }
    std::erase_if(concerned, [&](ObjectId each) { return !before_.contains(each); });
    const std::vector<std::size_t> broken = mapped(paths, [&](const Path& path) {
      std::size_t count = 0;
      for (const ObjectId each : concerned) count += rulesBrokenBy(each, {object.id, object.cls, &path});
      return count;
    });
    return paths[std::ranges::min_element(broken) - broken.begin()];
  }

  /// Of the conjuncts of the invariants that have the object as their context.
  std::size_t rulesBrokenBy(ObjectId object, const Supposition& supposition) {
    std::size_t count = 0;
    for (const ChaseRule& rule : rules_) {
      const auto* context = rule.form->is(LoopKind::ForAll) ? rule.form->operands[0].as<node::AllInstances>() : nullptr;
      if (context == nullptr || !model_.isKindOf(before_[object].identity->cls, context->cls)) continue;
      const Frame frame = withValue({}, iteratorOf(*rule.form).slot, Value(before_[object].identity));
      count += std::ranges::count_if(chainOf(rule.form->operands[1], Op::And), [&](const Expr* part) {
        return truthSupposing(supposition, *part, frame, evaluator_) == false;
      });
    }
    return count;
  }

  /// Makes a collection of objects, or of their values, have the elements that it lacks.
  void fill(const Expr& target, const Value& value, const Frame& frame, bool isExact) {
    const Expr& whole = withoutConversions(target);
    const auto* attribute = whole.as<node::Attribute>();
    const bool collects = whole.is(LoopKind::Collect);
    const Expr& objects = attribute != nullptr || collects ? withoutConversions(whole.operands[0]) : whole;
    const Path direct{.attribute = attribute != nullptr ? std::optional(attribute->attribute) : std::nullopt};
    const std::span<const Value> elements =
        value.asCollection() != nullptr ? value.asCollection()->elements : std::span(&value, 1);

    struct Occurrences {
      std::size_t present = 0;
      std::size_t wanted = 0;
    };
    std::unordered_map<Value, Occurrences, ValueHash> occurrences;
    const Value present = isExact && value.asCollection() != nullptr ? valueOf(target, frame) : Value();
    if (present.asCollection() != nullptr) {
      for (const Value& element : present.asCollection()->elements) ++occurrences[element].present;
    }
    for (std::size_t i = 0; i < elements.size(); ++i) {
      Occurrences& own = occurrences[elements[i]];
      own.wanted = isExact ? own.wanted + 1 : 1;
      const bool isRepeated = i + 1 < elements.size() && elements[i + 1] == elements[i];
      if (isRepeated || own.wanted <= own.present || elements[i].isNull()) continue;
      Wanted wanted{.count = own.wanted};
      if (!collects) wanted.needs.push_back({std::span(&direct, 1), elements[i]});
      if (collects) addNeeds(whole.operands[1], elements[i], iteratorOf(whole).slot, frame, wanted.needs);
      if (!wanted.needs.empty()) provideWitness(objects, std::move(wanted), frame);
    }
  }

  /// Adds what the variable's object needs for the expression to have the value.
  void addNeeds(const Expr& expr, const Value& value, Slot variable, const Frame& frame, std::vector<Ask>& needs) {
    if (const Expr* body = bodyBehind(model_, expr); body != nullptr && isVariable(expr.operands[0], variable))
      return addNeeds(*body, value, 0, {Value()}, needs);
    const auto known = [&](const Expr& part) { return part.reads(variable) ? Value() : valueOf(part, frame); };
    for (Piece& piece : piecesOf(expr, value, known)) {
      if (const auto paths = pathsFrom(variable, *piece.expr); !paths.empty())
        needs.push_back({paths, std::move(piece.value)});
    }
  }

  /// Adds what the filter's equations ask of its element. False if one of them cannot be known yet.
  bool addNeeds(const Filter& filter, std::vector<Ask>& needs) {
    for (const auto& [kind, parts] : readingOf(*filter.condition).conjuncts) {
      for (std::size_t side = 0; kind == ObligationKind::Equation && side < 2; ++side) {
        const Expr& other = *parts[1 - side];
        if (other.reads(filter.variable)) continue;
        const bool mayBeSplit = parts[side]->is(Op::Concat) || bodyBehind(model_, *parts[side]) != nullptr;
        if (mayBeSplit ? !parts[side]->reads(filter.variable) : pathsFrom(filter.variable, *parts[side]).empty())
          continue;
        const auto value = settledValueOf(other, *filter.frame);
        if (value) addNeeds(*parts[side], *value, filter.variable, *filter.frame, needs);
        if (!value && other.type.is(TypeKind::Class)) return false;
      }
    }
    return true;
  }

  bool mayPass(std::span<const Filter> filters, std::optional<ClassId> cls, const Path* path) {
    return std::ranges::none_of(filters, [&](const Filter& filter) {
      return truthSupposing({filter.variable, cls, path}, *filter.condition, *filter.frame, evaluator_) ==
             filter.rejectsIf;
    });
  }

  /// Makes the collection, or to-one end, hold objects as they are wanted.
  void provideWitness(const Expr& source, Wanted wanted, const Frame& frame) {
    const auto* loop = source.as<node::Loop>();
    const bool rejects = source.is(LoopKind::Reject);
    if (loop != nullptr && (idleVerdict(loop->kind) == false || rejects) && loop->variables.size() == 1) {
      wanted.filters.push_back({&source.operands[1], loop->variables.front().slot, &frame, rejects});
      return provideWitness(withoutConversions(source.operands[0]), std::move(wanted), frame);
    }
    if (const auto* selection = source.as<node::TypeOp>();
        selection != nullptr && selection->target.is(TypeKind::Class)) {
      wanted.cls = wanted.cls.value_or(selection->target.classId());
      return provideWitness(withoutConversions(source.operands[0]), std::move(wanted), frame);
    }
    std::optional<Owner> owner;
    if (const auto* navigation = source.as<node::Navigate>(); navigation != nullptr && draft_.canLink(navigation->to)) {
      const Value object = valueOf(source.operands[0], frame);
      if (object.asObject() == nullptr) return;
      owner = Owner{object.asObject()->id, navigation->to};
    } else if (source.as<node::AllInstances>() == nullptr) {
      return;
    }
    if (!wanted.cls) wanted.cls = owner ? model_.ends[owner->end].cls : source.as<node::AllInstances>()->cls;
    provideIn(source, owner, std::move(wanted), frame);
  }

  /// The same for all instances of a class, or for an owner's partners.
  void provideIn(const Expr& source, std::optional<Owner> owner, Wanted wanted, const Frame& frame) {
    const std::vector<Filter> demanded = without(wanted.filters, &Filter::rejectsIf);
    if (!std::ranges::all_of(demanded, [&](const Filter& filter) { return addNeeds(filter, wanted.needs); })) return;
    Kinds kinds = kindsOf(model_, *wanted.cls);
    if (kinds.size() > 1) std::erase_if(kinds, [&](ClassId cls) { return !mayPass(wanted.filters, cls, nullptr); });
    std::vector<Trait> traits;
    for (Ask& need : wanted.needs) {
      const auto path = std::ranges::find_if(
          need.paths, [&](const Path& each) { return need.paths.size() == 1 || mayPass(wanted.filters, {}, &each); });
      if (path == need.paths.end()) return;
      traits.push_back({*path, std::move(need.value)});
    }
    // An attribute that is no key may get its value through another invariant.
    const std::optional<Match> match = owner ? std::nullopt : openMatchIn(demanded);
    if (kinds.empty() || (match && !isKey(*match->askersKey.attribute) && postpones())) return;
    std::optional<ObjectId> witness = match ? unclaimedWitness(*wanted.cls, *match) : std::nullopt;
    if (!witness) {
      witness =
          traits.empty() ? anyWitness(source, kinds, owner, frame) : draft_.witness(kinds, traits, owner, wanted.count);
    }
    if (!witness || !before_.contains(*witness)) return;
    for (const Filter& filter : demanded)
      satisfy(*filter.condition, withValue(*filter.frame, filter.variable, Value(before_[*witness].identity)));
  }

  bool isKey(AttributeId attribute) const {
    return std::ranges::any_of(normal_.likelyKeys(),
                               [&](const auto& key) { return std::ranges::count(key, attribute) > 0; });
  }

  /// The first of the filters' matches, keys before others, if the asker has no value for it yet.
  std::optional<Match> openMatchIn(const std::vector<Filter>& filters) {
    std::optional<Match> best;
    for (const Filter& filter : filters) {
      for (const auto& [kind, parts] : readingOf(*filter.condition).conjuncts) {
        for (std::size_t side = 0; kind == ObligationKind::Equation && side < 2; ++side) {
          const auto keys = pathsFrom(filter.variable, *parts[side]);
          const auto& askers = readingOf(*parts[1 - side]).rooted;
          if (keys.empty() || !askers || askers->root->reads(filter.variable)) continue;
          const Path& own = askers->paths.front();
          if (own.attribute && (!best || (!isKey(*best->askersKey.attribute) && isKey(*own.attribute))))
            best = Match{parts[1 - side], filter.frame, own, keys.front()};
        }
      }
    }
    return best && valueOf(*best->askersValue, *best->frame).isUndefined() ? best : std::nullopt;
  }

  /// For an asker that is to take its key from its witness: an object whose key no other asker has taken.
  std::optional<ObjectId> unclaimedWitness(ClassId cls, const Match& match) {
    const auto [entry, isNew] = unclaimed_.try_emplace(match.askersValue);
    if (isNew) entry->second = instancesOf(before_, cls);
    for (std::vector<ObjectId>& left = entry->second; !left.empty(); left.pop_back()) {
      const std::optional<Value> value = draft_.read(left.back(), match.key);
      if (value && draft_.having({match.askersKey, *value}).empty()) return left.back();
    }
    return std::nullopt;
  }

  /// Where nothing tells witnesses apart, each asker gets its own for as long as counting expects more of them, or if
  /// it cannot share one.
  std::optional<ObjectId> anyWitness(const Expr& source, const Kinds& kinds, std::optional<Owner> owner,
                                     const Frame& frame) {
    if (owner) {
      if (const auto linked = draft_.partners(owner->object, owner->end); !linked.empty()) return linked.front();
      if (model_.ends[model_.opposite(owner->end)].multiplicity.isMany()) return std::nullopt;
      const auto made = draft_.create(kinds);
      if (made) draft_.link(owner->object, owner->end, *made);
      return made;
    }
    std::vector<Value> asker = frame;
    asker.push_back(Value::integer(source.span.begin));
    if (const auto known = chosen_.find(asker); known != chosen_.end()) return known->second;
    const ClassId cls = kinds.front();
    const bool shares = draft_.newCount(cls) >= least_[cls];
    std::vector<ObjectId>& existing = shared_[cls];
    if (shares && existing.empty()) existing = draft_.objects().objectsOf(cls);
    const auto witness = existing.empty() ? draft_.create(kinds) : existing[chosen_.size() % existing.size()];
    if (witness) chosen_.emplace(std::move(asker), *witness);
    return witness;
  }

  const Demands& demands_;
  const Model& model_;
  const NormalModel& normal_;
  std::span<ChaseRule> rules_;
  const ClassCounts& least_;
  Draft& draft_;
  ChosenWitnesses& chosen_;
  const ObjectModel before_;
  std::map<const Expr*, Expr> counterexamples_;  ///< They must outlive the evaluator.
  Evaluator evaluator_;
  std::unordered_map<const Expr*, ExprReading> readings_;
  const ChaseRule* rule_ = nullptr;
  std::size_t visitsLeft_ = 0;
  int callDepth_ = 0;
  bool mayGuess_ = false;
  bool hasPostponed_ = false;
  std::map<const Expr*, std::vector<ObjectId>> unclaimed_;
  std::map<ClassId, std::vector<ObjectId>> shared_;
  std::map<ObjectId, ClassId> reclassified_;  ///< When the pass is over.
};

}  // namespace

void chaseOnce(const Demands& demands, std::span<ChaseRule> rules, const ClassCounts& least, Draft& draft,
               ChosenWitnesses& chosen, const Control& control) {
  ChaseRound(demands, rules, least, draft, chosen, control).run();
}

}  // namespace specimen
