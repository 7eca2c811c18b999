#include "jobs/validate/examiner.hpp"

#include <algorithm>

#include "jobs/stored_values.hpp"
#include "jobs/validate/ambiguity.hpp"
#include "jobs/validate/no_completion.hpp"
#include "search/causes.hpp"
#include "search/polish.hpp"
#include "search/verify.hpp"

namespace specimen {
namespace {

/// Only the whole space can show that a completion is the only one. Past this size, it is left to guesses.
constexpr double largestWholeSpace = 20'000;
/// Derived bounds that were too small grow by this much more than a completion needs, so that surplus objects show.
constexpr std::int64_t spareObjects = 2;

void admit(CountBounds& bounds, std::size_t actual) {
  const auto count = static_cast<std::int64_t>(actual);
  if (bounds.min.value != unlimited) bounds.min.value = std::min(bounds.min.value, count);
  if (bounds.max.value != unlimited) bounds.max.value = std::max(bounds.max.value, count);
}

void admit(std::vector<Value>& domain, const Value& value) {
  if (const Collection* collection = value.asCollection()) {
    for (const Value& element : collection->elements) admit(domain, element);
  } else if (!value.isNull() && std::ranges::count(domain, value) == 0) {
    domain.push_back(value);
  }
}

/// Widens the bounds of the target so that they hold this one.
void admit(Bounds& bounds, const Sides& sides, const ObjectModel& target) {
  const Model& model = target.model();
  for (const ClassId cls : model.classes.ids()) {
    if (sides.classes[cls] == Side::Target) admit(bounds.classes[cls].count, target.objectsOf(cls).size());
  }
  for (const AssociationId id : model.associations.ids()) {
    if (sides.associations[id] == Side::Target && !model.isComputed(id))
      admit(bounds.associations[id].count, target.links(id).size());
  }
  for (const ObjectId object : target.objects()) {
    for (const AttributeId id : model.classes[target[object].identity->cls].attributes) {
      const Value& value = target.field(object, id).value;
      AttributeBounds& attribute = bounds.attributes[id];
      if (value.isNull()) attribute.defined.min.value = 0;
      if (value.asCollection() != nullptr) admit(attribute.size, value.asCollection()->elements.size());
      if (attribute.domain) admit(attribute.domain->value, value);
    }
  }
  for (const Value& value : basicValuesOf(target)) {
    if (value.asString() != nullptr) admit(bounds.strings.value, value);
    if (value.asNumeric() != nullptr)
      admit((value.asNumeric()->isReal ? bounds.reals : bounds.integers).listed.value, value);
  }
}

double wholeSize(const Demands& demands) {
  return denseSize(demands, newObjectsAllowed(demands, {}));
}

/// The same object models in a smaller space.
Problem tightened(Problem problem, const SearchOptions& options) {
  const Demands demands(problem);
  if (!options.strategies.counting || wholeSize(demands) <= static_cast<double>(options.strategies.smallProblem))
    return problem;
  const ClassCounts most = mostNewObjects(demands, {}, options.control);
  for (const ClassId cls : most.ids()) {
    CountBounds& count = problem.bounds.classes[cls].count;
    count.max.value = std::max(count.min.value, most[cls] + demands.givenCount(cls));
  }
  return problem;
}

}  // namespace

Examiner::Examiner(Transformation transformation, Direction direction, const SearchOptions& options,
                   std::vector<Finding>& findings)
    : transformation_(std::move(transformation)), direction_(direction), options_(options), findings_(findings) {}

Examiner::Result Examiner::examine(std::size_t testCase, const ObjectModel& source, const ObjectModel* known) {
  Problem problem = completionProblem(transformation_, source, options_.control);
  if (known != nullptr) admit(problem.bounds, transformation_.sides, *known);
  Result result = examine(testCase, problem);
  if (result.count == Completions::None && makeRoom(problem)) result = examine(testCase, problem);
  if (result.count == Completions::None) noteNoCompletion(testCase, problem);
  if (result.count == Completions::Several) noteAmbiguity(testCase);
  return result;
}

Examiner::Result Examiner::examine(std::size_t testCase, Problem problem) {
  problem = tightened(std::move(problem), options_);
  const Demands demands(problem);
  SearchOptions options = options_;
  if (wholeSize(demands) <= largestWholeSpace)
    options.strategies.smallestFirst = options.strategies.sparseLinks = options.strategies.seeding =
        options.strategies.deferring = false;
  Search search(demands, {}, options);
  if (search.next() != Answer::Found) return {Completions::None};
  polish(search.attempt(), {});
  Result result{.pair = search.attempt().objects().decode(search.attempt().solution())};
  verify(demands, *result.pair, options);
  result.count = countCompletions(transformation_.sides, search, testCase, options, differences_);
  return result;
}

/// Bounds that nobody chose are no reason to fail.
bool Examiner::makeRoom(Problem& problem) const {
  if (transformation_.bounds) return false;
  const Demands demands(problem);
  const Requirements maxima =
      without(demands.all(), [](const Requirement& each) { return each.need != Need::ClassMax; });
  const WiderCompletion wider = completeInWiderBounds(demands, transformation_.sides, maxima, options_);
  if (!wider.pair) return false;
  admit(problem.bounds, transformation_.sides, projection(transformation_.sides, *wider.pair, Side::Target));
  for (const Requirement& bound : wider.exceeded) {
    if (bound.need == Need::ClassMax)
      problem.bounds.classes[bound.id<ClassId>()].count.max.value =
          std::ssize(wider.pair->objectsOf(bound.id<ClassId>())) + spareObjects;
  }
  return true;
}

void Examiner::noteNoCompletion(std::size_t testCase, const Problem& problem) {
  const Demands demands(problem);
  for (const auto& [conflict, place] : conflicts_) {
    if (sharesConflict(demands, transformation_.sides, conflict, options_))
      return findings_[place].cases.push_back(testCase);
  }
  // It counts even if the time runs out before it is explained.
  Finding& finding = findings_.emplace_back(Finding{FindingKind::NoCompletion, direction_, {testCase}});
  Search search(demands, {}, options_);
  search.next();
  conflicts_.emplace_back(explainNoCompletion(demands, transformation_.sides, search, options_, finding),
                          findings_.size() - 1);
}

void Examiner::noteAmbiguity(std::size_t testCase) {
  if (!ambiguity_) {
    ambiguity_ = findings_.size();
    findings_.push_back({FindingKind::Ambiguous, direction_});
  }
  findings_[*ambiguity_].cases.push_back(testCase);
  findings_[*ambiguity_].differences = differences_;
}

std::optional<Cause> faultOfSource(const Transformation& transformation, ObjectModel source, const Control& control) {
  const Sides& sides = transformation.sides;
  const Problem problem = completionProblem(transformation, source, control);
  const Demands demands(problem);
  // No script can give an object a name with a blank in it.
  for (const ClassId carrier : sides.carriers) source.create(carrier, "the " + source.model().classes[carrier].name);
  Evaluator evaluator(source, control);
  for (const Requirement& rule : demands.all()) {
    const Side side = sideOf(sides, demands, rule);
    if (rule.need < Need::NonEmpty && (side == Side::Source || side == Side::Each) && !isMet(demands, rule, evaluator))
      return causeOf(demands, rule);
  }
  return std::nullopt;
}

}  // namespace specimen
