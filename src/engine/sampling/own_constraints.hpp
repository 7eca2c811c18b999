#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "eval/evaluator.hpp"
#include "ground/space/requirement.hpp"
#include "normal/facts.hpp"

/// What the invariants ask of one value, whatever else the object model holds.
namespace specimen {

/// All must be true. They are in normal form, with their constants folded, and read nothing but the value in slot 0.
using Conditions = std::vector<Expr>;
using IsSubject = std::function<bool(const Expr&)>;

/// Evaluates conditions, which must outlive it.
class ConditionTester {
 public:
  ConditionTester(const Model& model, const Control& control);

  /// False also where a limit is in the way.
  bool isTrue(const Expr& condition, const Value& value);
  bool meets(const Conditions& conditions, const Value& value);
  /// Of an expression that reads nothing.
  Value valueOf(const Expr& constant);

 private:
  ObjectModel noObjects_;
  Evaluator evaluator_;
};

/// What follows from the active invariants for the attribute in each object of exactly this class.
Conditions ownConditions(const Demands& demands, ClassId cls, AttributeId attribute, ConditionTester& tester);
/// The same conditions, simpler where the value is known to be defined.
Conditions givenDefined(const Conditions& conditions);
/// What follows for each element of a collection.
Conditions elementConditions(const Conditions& conditions, ConditionTester& tester);
/// What follows for one part of a tuple or of a data type's value.
Conditions partConditions(const Conditions& conditions, const std::string& part, ConditionTester& tester);

/// The numbers and strings that any active invariant compares the attribute with.
std::vector<Value> constantsComparedWith(const Demands& demands, AttributeId attribute);
/// That those parts of a string are numbers which any active invariant converts to one.
Conditions numeralsIn(const Demands& demands, AttributeId attribute);

/// The keys for the objects of this class that the attribute is a part of. Where none is stated, it may be a guess.
std::vector<KeyFact> keysWith(const Demands& demands, ClassId cls, AttributeId attribute);

}  // namespace specimen
