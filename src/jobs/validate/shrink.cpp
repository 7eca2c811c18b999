#include "jobs/validate/shrink.hpp"

#include <algorithm>
#include <ranges>

#include "base/budgets.hpp"
#include "jobs/validate/rule_checks.hpp"

namespace specimen {
namespace {

class SourceShrinker {
 public:
  SourceShrinker(const Transformation& transformation, ObjectModel source, const Control& control,
                 const std::function<bool(const ObjectModel&)>& stillFails)
      : sides_(transformation.sides),
        control_(control),
        stillFails_(stillFails),
        problem_(completionProblem(transformation, source)),
        demands_(problem_),
        rules_(rulesOfSource(demands_, sides_)),
        source_(std::move(source)) {}

  void run() {
    removeObjects();
    // What could not go earlier may have been held by something that has gone since.
    while (removeLinks() + removeObjects() > 0) {
    }
  }

 private:
  /// Returns how often it succeeded. The runs of objects that it tries are halved down to single ones.
  std::size_t removeObjects() {
    std::size_t successes = 0;
    for (std::size_t run = source_.size(); run > 1;) {
      run = (run + 1) / 2;
      for (std::size_t start = 0; start < source_.size() && trials_ < budgets::shrinkingTrials;) {
        const std::vector<ObjectId> all = source_.objects();
        const auto doomed = std::span(all).subspan(start, std::min(run, all.size() - start));
        ObjectModel smaller = source_;
        smaller.destroyAll({doomed.begin(), doomed.end()});
        if (accept(std::move(smaller))) {
          ++successes;
        } else {
          start += run;
        }
      }
    }
    return successes;
  }

  std::size_t removeLinks() {
    std::size_t successes = 0;
    for (const AssociationId association : sides_.associations.ids()) {
      for (std::size_t place = 0; place < source_.links(association).size() && trials_ < budgets::shrinkingTrials;) {
        ObjectModel smaller = source_;
        smaller.erase(association, *source_.links(association)[place]);
        ++(accept(std::move(smaller)) ? successes : place);
      }
    }
    return successes;
  }

  bool accept(ObjectModel smaller) {
    control_.throwIfStopped();
    if (!makeWellFormed(smaller) || !isUntried(smaller)) return false;
    ++trials_;
    if (!stillFails_(smaller)) return false;
    source_ = std::move(smaller);
    return true;
  }

  /// Different removals often come to the same once the source is well formed again.
  bool isUntried(const ObjectModel& objects) {
    std::vector<std::vector<ObjectId>> parts{objects.objects()};
    for (const AssociationId association : sides_.associations.ids()) {
      std::vector<ObjectId>& ends = parts.emplace_back();
      for (const Link* link : objects.links(association)) ends.insert(ends.end(), link->ends.begin(), link->ends.end());
    }
    return tried_.insert(std::move(parts)).second;
  }

  /// Removes the objects at fault until there are none. False if that leaves nothing, or does not help.
  bool makeWellFormed(ObjectModel& objects) const {
    while (objects.size() > 0) {
      const std::vector<Violation> violations = firstViolations(objects);
      if (violations.empty()) return true;
      std::vector<ObjectId> culprits;
      for (const Violation& violation : violations) {
        for (const std::string& name : violation.objects) {
          if (const ObjectRef culprit = objects.find(name)) culprits.push_back(culprit->id);
        }
      }
      if (culprits.empty()) return false;
      objects.destroyAll(std::move(culprits));
    }
    return false;
  }

  /// Those of one rule. Multiplicities go first, since an invariant may fail on all objects for want of one link.
  std::vector<Violation> firstViolations(const ObjectModel& objects) const {
    const ObjectModel inForce = withCarriers(sides_, objects);
    Evaluator evaluator(inForce, control_);
    for (const auto& rule : rules_ | std::views::reverse) {
      std::vector<Violation> violations = violationsOfRule(demands_, rule, evaluator);
      if (!violations.empty()) return violations;
    }
    return {};
  }

  const Sides& sides_;
  const Control& control_;
  const std::function<bool(const ObjectModel&)>& stillFails_;
  Problem problem_;
  Demands demands_;
  Requirements rules_;
  ObjectModel source_;
  std::set<std::vector<std::vector<ObjectId>>> tried_;
  std::size_t trials_ = 0;
};

}  // namespace

void shrinkSource(const Transformation& transformation, ObjectModel source, const Control& control,
                  const std::function<bool(const ObjectModel&)>& stillFails) {
  SourceShrinker(transformation, std::move(source), control, stillFails).run();
}

}  // namespace specimen
