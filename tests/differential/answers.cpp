#include "answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "../engine/minimality.hpp"
#include "brute_force.hpp"
#include "formats/soil/write_script.hpp"
#include "jobs/classify.hpp"
#include "jobs/find.hpp"
#include "model/objects/isomorphism.hpp"

namespace specimen {
namespace {

constexpr std::size_t largestBruteForce = 2'500;
/// Each class or model takes several calls to the solver.
constexpr std::size_t mostClasses = 40;
constexpr std::size_t mostModels = 40;

struct Switch {
  const char* name;
  bool Strategies::* isOn;
};
constexpr std::array<Switch, 7> switches{{{"counting", &Strategies::counting},
                                          {"smallestFirst", &Strategies::smallestFirst},
                                          {"sparseLinks", &Strategies::sparseLinks},
                                          {"seeding", &Strategies::seeding},
                                          {"symmetry", &Strategies::symmetry},
                                          {"deferring", &Strategies::deferring},
                                          {"splitting", &Strategies::splitting}}};

/// Setting 0 has all strategies on, and the last has none. The thresholds let them run on tiny problems.
std::pair<std::string, Strategies> strategiesOf(std::uint32_t setting, std::uint32_t seed) {
  Strategies strategies;
  strategies.smallProblem = 0;
  strategies.cheapGrounding = std::array<std::size_t, 3>{0, 30, 1'000}[seed % 3];
  if (setting == 0) return {"all strategies", strategies};
  if (setting <= switches.size()) {
    strategies.*switches[setting - 1].isOn = false;
    return {fmt::format("{} off", switches[setting - 1].name), strategies};
  }
  for (const Switch& each : switches) strategies.*each.isOn = false;
  return {"no strategy", strategies};
}

using Row = std::vector<Value>;

std::string textOf(const Row& row) {
  return toString(Value::collection(CollectionKind::Sequence, row));
}

class AnswerComparison {
 public:
  AnswerComparison(const Scenario& scenario, std::vector<ObjectModel> valid, Events& events)
      : problem_(scenario.problem), terms_(scenario.terms), events_(events), valid_(std::move(valid)) {
    for (const ObjectModel& objects : valid_) {
      Evaluator evaluator(objects, scenario.inputs.control);
      Row row;
      for (const Term& term : terms_) row.push_back(evaluator.evaluate(term.expr));
      classes_.emplace(std::move(row), &objects);
      if (shapes_.size() <= mostModels) shapes_.emplace(formOf(objects), &objects);
    }
  }

  std::string firstFault(const Strategies& strategies, std::uint32_t seed) {
    std::string fault;
    for (const auto job :
         {&AnswerComparison::checkFirstModel, &AnswerComparison::checkClasses, &AnswerComparison::checkAllModels}) {
      Statistics statistics;
      fault = (this->*job)({.seed = seed, .strategies = strategies, .statistics = &statistics});
      for (const std::string& strategy : statistics.answeredBy) ++events_["answered by " + strategy];
      if (!fault.empty() || valid_.empty()) break;
    }
    return fault;
  }

 private:
  CanonicalForm formOf(const ObjectModel& objects) const { return canonicalForm(objects, problem_.given.idLimit()); }

  FindResult findModels(std::optional<std::size_t> count, const SearchOptions& options) {
    const bool completes = problem_.given.size() > 0;
    ++events_[fmt::format("runs of {} {}", completes ? "complete" : "find", count ? "for one" : "--all")];
    if (!problem_.frozen.empty()) ++events_["runs with a freeze"];
    return completes ? complete(problem_, count, options) : find(problem_, count, options);
  }

  bool isUndecided(const Outcome& outcome) {
    if (!outcome.undecided.empty()) ++events_["undecided"];
    return !outcome.undecided.empty();
  }

  std::string checkFirstModel(const SearchOptions& options) {
    if (valid_.empty()) return checkConflict(options);
    const FindResult result = findModels(1, options);
    if (isUndecided(result.outcome)) return "";
    if (result.models.empty()) return "nothing is found, but this is valid:\n" + soilScript(valid_.front());
    if (options.statistics->clauses == 0 && needsClausesUnsplit(options)) ++events_["answered in parts"];
    return "";
  }

  /// The solver of the whole gets no clause if the parts are solved apart, but also if nothing is required.
  bool needsClausesUnsplit(SearchOptions options) const {
    Statistics statistics;
    options.statistics = &statistics;
    options.strategies.splitting = false;
    const FindResult result = problem_.given.size() > 0 ? complete(problem_, 1, options) : find(problem_, 1, options);
    return !result.models.empty() && statistics.clauses > 0;
  }

  std::string checkConflict(const SearchOptions& options) {
    const Demands demands(problem_);
    Search search(demands, {}, options);
    if (search.next() == Answer::Found)
      return "nothing is valid, but this is found:\n" +
             soilScript(search.attempt().objects().decode(search.attempt().solution()));
    const Core core = findCore(demands, search, options);
    ++events_[core.isMinimal ? "conflicts" : "conflicts not shown to be minimal"];
    return faultOfCore(demands, core);
  }

  std::string checkClasses(const SearchOptions& options) {
    if (terms_.empty() || classes_.size() > mostClasses) return "";
    const Classification result = classify(problem_, terms_, options);
    if (isUndecided(result.outcome)) return "";
    ++events_["runs of classify"];
    events_["classes"] += result.classes.size();
    std::set<Row> found;
    for (const EquivalenceClass& each : result.classes) {
      if (!found.insert(each.values).second) return "classify repeats " + textOf(each.values);
      if (!classes_.contains(each.values))
        return fmt::format("classify invents {} with\n{}", textOf(each.values), soilScript(each.representative));
    }
    for (const auto& [row, witness] : classes_) {
      if (!found.contains(row)) return fmt::format("classify misses {} of\n{}", textOf(row), soilScript(*witness));
    }
    return result.outcome.exhaustive ? "" : "classify is not exhaustive";
  }

  std::string checkAllModels(const SearchOptions& options) {
    if (shapes_.size() > mostModels) return "";
    const FindResult result = findModels(std::nullopt, options);
    if (isUndecided(result.outcome)) return "";
    events_["models"] += result.models.size();
    std::set<CanonicalForm> found;
    for (const ObjectModel& objects : result.models) {
      if (!shapes_.contains(formOf(objects))) return "--all invents\n" + soilScript(objects);
      if (!found.insert(formOf(objects)).second) return "--all repeats\n" + soilScript(objects);
    }
    for (const auto& [form, witness] : shapes_) {
      if (!found.contains(form)) return "--all misses\n" + soilScript(*witness);
    }
    return result.outcome.exhaustive ? "" : "--all is not exhaustive";
  }

  const Problem& problem_;
  std::span<const Term> terms_;
  Events& events_;
  std::vector<ObjectModel> valid_;
  std::map<Row, const ObjectModel*> classes_;
  std::map<CanonicalForm, const ObjectModel*> shapes_;  ///< Complete only if there are few.
};

}  // namespace

std::uint32_t strategySettings() {
  return switches.size() + 2;
}

std::string compareAnswers(const Scenario& scenario, std::uint32_t seed, Events& events) {
  auto valid = bruteForce(scenario.problem, largestBruteForce);
  if (!valid) ++events["problems too large for brute force"];
  // Most random rules leave no object model or just the empty one, and those would take most of the time.
  if (!valid || (valid->size() <= 1 && seed % 5 > 1)) return "";
  ++events["problems"];
  AnswerComparison comparison(scenario, std::move(*valid), events);
  for (const std::uint32_t setting : {0U, 1 + seed % (strategySettings() - 1)}) {
    const auto [name, strategies] = strategiesOf(setting, seed);
    ++events["with " + name];
    if (const std::string fault = comparison.firstFault(strategies, seed); !fault.empty())
      return fmt::format("with {}: {}", name, fault);
  }
  return "";
}

}  // namespace specimen
