#pragma once

#include <map>

#include "base/diagnostic.hpp"
#include "eval/statements/contracts.hpp"
#include "formats/suite/suite.hpp"
#include "jobs/suite/verdicts.hpp"

namespace specimen {

/// One way in which a case differs from what was expected.
struct Change {
  enum class Kind { Constraint, Validity, Term, Script, Step };

  Kind kind = Kind::Constraint;
  std::string name;  ///< Of the constraint or term.
  std::string expected;
  std::string actual;
  Span span;
  std::string detail;
  std::size_t step = 0;  ///< Of a trace, from 1.
};

struct CaseResult {
  std::string name;
  std::optional<ObjectModel> objects;              ///< Empty if the script did not run.
  std::vector<ConstraintVerdict> verdicts;         ///< With those of the contracts that its calls met.
  std::vector<std::optional<std::string>> values;  ///< One a term; empty for one that no longer fits the model.
  std::vector<Change> changes;
  std::string undecided;  ///< Why something could not be compared.
};

/// Runs cases on a model, and compares them with their expectations. A case that states none should be valid.
class Replayer {
 public:
  Replayer(const Model& model, Sources& sources, const Control& control)
      : model_(model), sources_(sources), control_(control) {}

  /// Throws Stopped.
  CaseResult replay(const TestCase& test, const ContractObserver& observer = {});
  /// Of all scripts so far.
  const std::vector<Diagnostic>& warnings() const { return warnings_; }

 private:
  /// The expression, or why it no longer fits the model.
  using CheckedTerm = std::variant<Expr, std::string>;

  void run(const TestCase& test, const ContractObserver& observer, CaseResult& result);
  void compareValues(const Expectation& expectation, CaseResult& result);
  const CheckedTerm& checked(const TermText& term);

  const Model& model_;
  Sources& sources_;
  const Control& control_;
  std::vector<Diagnostic> warnings_;
  std::map<std::string, CheckedTerm> terms_;  ///< By their text.
};

}  // namespace specimen
