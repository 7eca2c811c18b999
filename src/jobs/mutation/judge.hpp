#pragma once

#include <map>

#include "eval/evaluator.hpp"
#include "jobs/mutation/operators/mutants.hpp"
#include "jobs/suite/replay.hpp"

/// The kill rule: whether a test tells a variant from the original.
namespace specimen {

/// Judges by one state. Contracts never differ here, since they need calls.
class Judge {
 public:
  /// The object model and all variants must outlive the judge.
  Judge(const ObjectModel& objects, const Control& control) : evaluator_(objects, control) {}

  /// Empty if no difference showed and an evaluation reached a limit.
  std::optional<bool> tellsApart(const Variant& variant);

 private:
  struct Probe {
    std::vector<Value> frame;
    std::optional<Value> original;
  };

  const std::vector<Probe>& probesOf(const Site& site);
  std::vector<Value> valuesFor(const Site& site, const Type& type);
  std::optional<Value> valueOf(const Site& site, const Meaning& meaning, std::span<const Value> frame);

  Evaluator evaluator_;
  std::map<const Site*, std::vector<Probe>> probes_;
};

/// A test that has run on the original.
struct Trial {
  CaseResult result;
  bool isSource = false;
  std::string script;
  std::vector<bool> killsByCalls;  ///< One a mutant.

  /// Whether the site's verdict has a meaning in this test.
  bool counts(const Site& site) const;
};

Trial runTrial(Replayer& replayer, const TestCase& test, std::span<const Mutant* const> mutants);

/// For each mutant, whether the script kills it. Nothing if the script does not run; otherwise also its verdicts.
struct ScriptKills {
  std::vector<bool> kills;
  std::vector<ConstraintVerdict> verdicts;
  std::size_t objects = 0;
};
std::optional<ScriptKills> killsOf(const Model& model, const std::string& script,
                                   std::span<const Mutant* const> mutants, const Control& control);

}  // namespace specimen
