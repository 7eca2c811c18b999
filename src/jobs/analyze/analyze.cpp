#include "jobs/analyze/analyze.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>

#include "base/budgets.hpp"
#include "base/cut_short.hpp"
#include "base/vectors.hpp"
#include "engine/explain/all_conflicts.hpp"
#include "engine/explain/explain.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/optimise/populate_in_parts.hpp"
#include "engine/query_batch.hpp"
#include "engine/refutation.hpp"
#include "engine/strategies/relevance.hpp"
#include "engine/verify.hpp"
#include "jobs/analyze/probes.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

using Depth = QueryBatch::Depth;

std::shared_ptr<const Term> goalOf(const std::string& name, Expr expr) {
  return std::make_shared<const Term>(Term{name, std::move(expr)});
}

/// The checks of a model that has an object model.
class Examination {
 public:
  Examination(const Demands& demands, const SearchOptions& options, Analysis& analysis)
      : demands_(demands),
        model_(demands.model()),
        options_(options),
        analysis_(analysis),
        queries_(demands, options),
        withoutObjects_(model_.classes.size()) {}

  void plan(std::span<const Term> properties) {
    for (std::size_t i = 0; i < properties.size(); ++i) planImplication(properties[i], analysis_.implications[i]);
    for (const ClassId cls : model_.classes.ids()) planClass(cls);
    for (const AssociationId association : model_.associations.ids()) planAssociation(association);
    const std::vector<InvariantId> active = filtered(model_.invariants.ids(), [&](InvariantId id) {
      return demands_.bounds().invariants[id].value == InvariantUse::Active && !model_.invariants[id].isImplied();
    });
    planNavigations(active);
    for (const InvariantId id : active) planVacuity(id);
    for (const InvariantId id : active) planRedundancy(id);
  }

  /// Each check gets a quick try before any gets a thorough one.
  void run(ObjectModel valid) {
    queries_.addExample(std::move(valid), true);
    for (const Depth depth : {Depth::Quick, Depth::Thorough}) {
      int fruitless = 0;
      for (auto check = checks_.begin(); check != checks_.end() && fruitless < budgets::fruitlessTries;) {
        options_.control.progress(fmt::format("analyzing {}, {} checks left", check->name, checks_.size()));
        const bool isDone = check->attempt(depth);
        if (!isDone && depth == Depth::Thorough) ++fruitless;
        check = isDone ? checks_.erase(check) : std::next(check);
      }
    }
  }

  /// Finds the dead classes that have no cause of their own, so that a cause is shown once.
  void traceDeadClasses() {
    std::vector<ClassId> dead = filtered(model_.classes.ids(), [&](ClassId cls) { return withoutObjects_[cls]; });
    std::ranges::stable_sort(dead, {}, [&](ClassId cls) { return withoutObjects_[cls]->requirements.size(); });
    for (auto cls = dead.begin(); cls != dead.end(); ++cls) {
      const auto cause =
          std::find_if(dead.begin(), cls, [&](ClassId other) { return isDead(other) && isDeadThrough(*cls, other); });
      if (cause != cls) deadThrough_.emplace(*cls, *cause);
    }
  }

  void conclude() {
    for (const Check& check : checks_) {
      if (!check.kind) continue;
      const Analysis::Open open{*check.kind, check.name};
      if (std::ranges::count(analysis_.open, open) == 0) analysis_.open.push_back(open);
    }
    for (const ClassId id : model_.classes.ids()) {
      const Class& cls = model_.classes[id];
      if (const auto cause = deadThrough_.find(id); cause != deadThrough_.end() && isDead(id)) {
        analysis_.flaws.push_back(
            {FlawKind::DeadClass, cls.name, cls.span, std::nullopt, {model_.classes[cause->second].name}});
        continue;
      }
      if (cls.kind != ClassKind::Class || !isDead(id)) continue;
      Flaw& flaw = analysis_.flaws.emplace_back(Flaw{FlawKind::DeadClass, cls.name, cls.span, withoutObjects_[id]});
      for (const ClassId descendant : cls.descendants) {
        if (!flaw.reason && model_.classes[descendant].hasObjects())
          flaw.deadClasses.push_back(model_.classes[descendant].name);
      }
    }
  }

 private:
  struct Check {
    std::optional<FlawKind> kind;  ///< Empty for an implication.
    std::string name;
    std::function<bool(Depth)> attempt;  ///< Says whether the check is done.
  };

  /// Passes an answer on, if there is one.
  bool ask(const Question& question, Depth depth, const std::function<void(Reply&)>& onAnswer) {
    Reply reply = queries_.ask(question, depth);
    if (reply.answer != Answer::Found && reply.answer != Answer::None) return false;
    onAnswer(reply);
    return true;
  }

  bool isDead(ClassId cls) const {
    return std::ranges::all_of(model_.classes[cls].descendants, [&](ClassId each) {
      return !model_.classes[each].hasObjects() || withoutObjects_[each].has_value();
    });
  }

  /// Whether the class needs an object of the other, whatever the invariants say that keep that one from having any.
  bool isDeadThrough(ClassId cls, ClassId other) {
    const Requirements& own = withoutObjects_[cls]->requirements;
    const Requirements& theirs = withoutObjects_[other]->requirements;
    if (differenceOf(own, theirs) == own) return false;
    const auto goal =
        goalOf("", condition::both(condition::hasObjects(cls), condition::negation(condition::hasObjects(other))));
    const Requirements rest =
        differenceOf(own, without(theirs, [](const Requirement& each) { return each.need == Need::Multiplicity; }));
    if (rest == own) return true;
    if (!relevantClasses(demands_, rest, std::array{Term{"", condition::hasObjects(cls)}})[other]) return false;
    return !queries_.hasPlainExample(cls, rest, goal) &&
           isQuicklyProved(demands_, {rest, {&goal->expr}}, options_.control);
  }

  bool has(FlawKind kind, const std::string& name) const {
    return std::ranges::any_of(analysis_.flaws,
                               [&](const Flaw& flaw) { return flaw.kind == kind && flaw.name == name; });
  }

  /// Reports the flaw if one of the classes is dead, or else if the question has no object model.
  void planAbsence(const Flaw& flaw, const std::vector<ClassId>& classes, const std::optional<Question>& question) {
    const auto attempt = [=, this](Depth depth) {
      Flaw found = flaw;
      if (const auto dead = std::ranges::find_if(classes, [&](ClassId cls) { return isDead(cls); });
          dead != classes.end()) {
        found.deadClasses = {model_.classes[*dead].name};
        analysis_.flaws.push_back(std::move(found));
        return true;
      }
      if (!question) return depth == Depth::Thorough || !isOpen(FlawKind::DeadClass);
      return ask(*question, depth, [&](Reply& reply) {
        found.reason = std::move(reply.reason);
        if (reply.answer == Answer::None) analysis_.flaws.push_back(std::move(found));
      });
    };
    checks_.push_back({flaw.kind, flaw.name, attempt});
  }

  bool isOpen(FlawKind kind) const { return std::ranges::count(checks_, std::optional(kind), &Check::kind) > 0; }

  void planImplication(const Term& property, Implication& implication) {
    const Question question{
        .goal = goalOf(property.name, condition::isNotTrue(property.expr)), .wantsExample = true, .isFromModel = false};
    const auto record = [&implication](Reply& reply) {
      implication.follows = reply.answer == Answer::None;
      if (reply.answer == Answer::None) implication.reason = std::move(reply.reason);
      if (reply.answer == Answer::Found) implication.counterexample = std::move(reply.example);
    };
    // The user asked for it, so it gets its one thorough try before all else.
    checks_.push_back({std::nullopt, property.name, [=, this](Depth) {
                         ask(question, Depth::Thorough, record);
                         return true;
                       }});
  }

  void planClass(ClassId id) {
    const Class& cls = model_.classes[id];
    if (!cls.hasObjects()) return;
    const Question question{.goal = goalOf(cls.name, condition::hasObjects(id)),
                            .asMinimum = Requirement{Need::ClassMin, id.index},
                            .subject = id};
    checks_.push_back({FlawKind::DeadClass, cls.name, [this, id, question](Depth depth) {
                         return ask(question, depth, [&](Reply& reply) {
                           if (reply.answer == Answer::None) withoutObjects_[id] = std::move(reply.reason);
                         });
                       }});
  }

  void planAssociation(AssociationId id) {
    const Association& association = model_.associations[id];
    // An association class is examined as a class.
    if (association.linkClass) return;
    const std::vector<ClassId> classes = mapped(association.ends, [&](EndId end) { return model_.ends[end].cls; });
    planAbsence({FlawKind::DeadAssociation, association.name, association.span}, classes,
                Question{.goal = goalOf(association.name, condition::hasLinks(model_, id)),
                         .asMinimum = Requirement{Need::LinkMin, id.index},
                         .subject = classes.front()});
  }

  void planVacuity(InvariantId id) {
    const Invariant& invariant = model_.invariants[id];
    if (invariant.existential) return;
    std::optional<Question> question;
    if (auto passes = getsPastGuards(invariant))
      question = Question{.goal = goalOf(model_.nameOf(id), std::move(*passes)), .subject = invariant.context};
    planAbsence({FlawKind::Vacuous, model_.nameOf(id), invariant.span}, {invariant.context}, question);
  }

  void planRedundancy(InvariantId id) {
    const std::string name = model_.nameOf(id);
    const Question question{.goal = goalOf(name, condition::negation(condition::holds(model_.invariants[id]))),
                            .setAside = {{Need::Invariant, id.index}},
                            .subject = model_.invariants[id].context};
    const auto report = [=, this](Reply& reply) {
      if (reply.answer != Answer::None) return;
      const std::vector<Cause>& causes = reply.reason.conflict.causes;
      const auto isBound = [](const Cause& cause) { return cause.kind == CauseKind::Bound; };
      const bool isByBounds = reply.wider != Answer::None || (!causes.empty() && std::ranges::all_of(causes, isBound));
      if (isByBounds && !hasUpperBounds(demands_)) return;
      (isByBounds ? analysis_.unchallenged : analysis_.flaws)
          .push_back({FlawKind::Redundant, name, model_.invariants[id].span, std::move(reply.reason)});
    };
    checks_.push_back({FlawKind::Redundant, name, [=, this](Depth depth) {
                         return has(FlawKind::Vacuous, name) || ask(question, depth, report);
                       }});
  }

  void planNavigations(const std::vector<InvariantId>& active) {
    std::map<EndId, std::map<InvariantId, std::vector<RiskyNavigation>>> byEnd;
    for (const InvariantId id : active) {
      for (RiskyNavigation& navigation : riskyNavigations(model_, model_.invariants[id]))
        byEnd[navigation.end][id].push_back(std::move(navigation));
    }
    for (const auto& [end, byInvariant] : byEnd) {
      // Two invariants with the same slip must not hide each other, so the others may fail by this end too.
      Requirements setAside;
      Expr othersAllow = condition::constant(true);
      for (const auto& [id, navigations] : byInvariant) {
        setAside.push_back({Need::Invariant, id.index});
        Expr allows = condition::holds(model_.invariants[id]);
        for (const RiskyNavigation& each : navigations)
          allows = condition::either(std::move(allows), each.spoilsInvariant);
        othersAllow = condition::both(std::move(othersAllow), std::move(allows));
      }
      for (const auto& [id, navigations] : byInvariant) planNavigation(id, navigations, othersAllow, setAside);
    }
  }

  /// All the navigations lead to one end, which is reported once.
  void planNavigation(InvariantId id, const std::vector<RiskyNavigation>& navigations, const Expr& othersAllow,
                      const Requirements& setAside) {
    const std::string name = model_.nameOf(id);
    Expr anySpoils = condition::constant(false);
    for (const RiskyNavigation& each : navigations)
      anySpoils = condition::either(std::move(anySpoils), each.spoilsInvariant);
    const Question question{.goal = goalOf(name, condition::both(std::move(anySpoils), othersAllow)),
                            .setAside = setAside,
                            .wantsExample = true,
                            .wantsReason = false,
                            .subject = model_.invariants[id].context};
    const auto report = [=, this](Reply& reply) {
      if (reply.answer != Answer::Found) return;
      Flaw flaw{.kind = FlawKind::Undefined, .name = name, .example = reply.example};
      Evaluator evaluator(*reply.example, options_.control);
      for (const RiskyNavigation& each : navigations) {
        if (!flaw.span && evaluator.evaluate(each.spoilsInvariant).isTrue()) flaw.span = each.span;
      }
      for (const ObjectId object : evaluator.violators(id))
        flaw.violators.push_back((*reply.example)[object].identity->name);
      analysis_.flaws.push_back(std::move(flaw));
    };
    checks_.push_back({FlawKind::Undefined, name, [=, this](Depth depth) { return ask(question, depth, report); }});
  }

  const Demands& demands_;
  const Model& model_;
  const SearchOptions& options_;
  Analysis& analysis_;
  QueryBatch queries_;
  std::list<Check> checks_;  ///< Those that are not done.
  std::map<ClassId, ClassId> deadThrough_;
  Table<ClassId, std::optional<Reason>> withoutObjects_;  ///< Of exactly the class.
};

void reportContradictions(const Demands& demands, const Search& search, const SearchOptions& options,
                          Analysis& analysis) {
  analysis.status = Status::Unsatisfiable;
  Contradictions found;
  analysis.undecided =
      reasonIfCutShort([&] { findAllConflicts(demands, findCore(demands, search, options), options, found); });
  for (Reason& reason : found.reasons) {
    const std::vector<std::string> names = mapped(reason.conflict.causes, &Cause::name);
    analysis.flaws.push_back({.name = fmt::to_string(fmt::join(names, ", ")), .reason = std::move(reason)});
  }
  // Those that no bound can cure come first.
  std::ranges::sort(analysis.flaws, {}, [](const Flaw& flaw) {
    return std::tuple{!flaw.reason->holdsForAnyNumber, flaw.reason->conflict.causes.size(), flaw.name};
  });
  analysis.forAnyNumber = !analysis.flaws.empty() && analysis.flaws.front().reason->holdsForAnyNumber;
  analysis.repairs = std::move(found.repairs);
  analysis.hasAllConflicts = found.isComplete;
  for (Implication& implication : analysis.implications) {
    implication.follows = true;
    if (!analysis.flaws.empty()) implication.reason = analysis.flaws.front().reason;
  }
}

void examine(const Demands& demands, ObjectModel valid, std::span<const Term> properties, const SearchOptions& options,
             Analysis& analysis) {
  analysis.status = Status::Satisfiable;
  Examination examination(demands, options, analysis);
  examination.plan(properties);
  analysis.undecided = reasonIfCutShort([&] {
    examination.run(std::move(valid));
    examination.traceDeadClasses();
  });
  examination.conclude();
  std::ranges::sort(analysis.flaws, {}, [](const Flaw& flaw) {
    return std::tuple{flaw.kind, flaw.span.file != nullptr ? flaw.span.file->name : "", flaw.span.begin, flaw.name};
  });
  const bool mayHideFault = !analysis.isFaulty() && std::ranges::any_of(analysis.open, [](const Analysis::Open& open) {
    return open.kind <= FlawKind::DeadAssociation;
  });
  const bool lacksAnswer =
      std::ranges::any_of(analysis.implications, [](const Implication& each) { return !each.follows; });
  if (analysis.undecided.empty() && (mayHideFault || lacksAnswer))
    analysis.undecided = "a check needs more than its budget";
}

}  // namespace

Analysis analyze(const Problem& problem, std::span<const Term> properties, const SearchOptions& options) {
  Analysis analysis;
  for (const Term& property : properties) analysis.implications.push_back({property.expr.span});
  const std::string cutShort = reasonIfCutShort([&] {
    const Demands demands(problem);
    if (std::optional<ObjectModel> valid =
            isTooLargeToPopulateAtOnce(demands) ? anyPart(demands, options) : std::nullopt)
      return examine(demands, std::move(*valid), properties, options, analysis);
    Search search(demands, {}, options);
    if (search.next() != Answer::Found) return reportContradictions(demands, search, options, analysis);
    if (hasGuessedClass(demands, {})) polish(search.attempt(), {});
    examine(demands, checkedSolution(search.attempt(), options), properties, options, analysis);
  });
  if (!cutShort.empty()) analysis.undecided = cutShort;
  return analysis;
}

}  // namespace specimen
