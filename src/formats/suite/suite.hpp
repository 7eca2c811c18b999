#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "eval/violations.hpp"

/// Test cases, with what is expected of them. docs/suites.md describes how a folder states that.
namespace specimen {

struct ConstraintVerdict {
  std::string constraint;
  std::optional<bool> holds;  ///< Empty if a limit was reached.
  Span span;
  std::string reason;  ///< Who violates it and how, or which limit was reached.
  std::vector<Violation> violations;
};

struct TermText {
  std::string name;
  std::string expression;
};

struct Expectation {
  enum class Kind {
    Unstated,
    Valid,
    Invalid,   ///< Any violation will do.
    Violates,  ///< Just the constraints in `verdicts` are violated.
    Recorded,  ///< Specimen wrote down `verdicts` and `values`.
  };

  Kind kind = Kind::Unstated;
  std::vector<ConstraintVerdict> verdicts;  ///< Their spans are where the expectation names them.
  std::vector<TermText> terms;
  std::vector<std::string> values;  ///< One a term.
};

struct TestCase {
  std::string name;                    ///< Its path within the suite.
  const SourceFile* script = nullptr;  ///< Null if the file is gone.
  Expectation expectation;
  /// It holds only the source side of a transformation, so only the recorded constraints count.
  bool isSource = false;
  std::vector<const SourceFile*> earlier;  ///< The other XMI or CSV files of the case, which are read first.
  std::string digest;                      ///< As a manifest records it.
  std::string listedAs;                    ///< Its name in that manifest, with which `name` ends.

  std::vector<const SourceFile*> files() const;
};

using Suite = std::vector<TestCase>;

/// What a script says of itself, by an `-- expect:` comment or else by its name. Throws InputError.
Expectation expectationOf(const SourceFile& script, const std::string& name);

}  // namespace specimen
